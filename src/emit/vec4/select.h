/* select.h - what the files that turn IR into steps share.
 *
 * A value is an array of atoms, one for each component in the flat order of constants.  Its atoms
 * do not change while it is visible. */
#ifndef SHALE_EMIT_VEC4_SELECT_H
#define SHALE_EMIT_VEC4_SELECT_H

#include "emit/vec4/compute.h"

/* What a variable holds.  Outside the hardware's own branches and loops, a store only changes
 * `atoms`.  Inside them, a variable that is stored to is housed in mutable cells. */
typedef struct Store {
    Atom *atoms;       /* ATOM_NONE where it was never set */
    const Atom *ports; /* of an output */
    uint32_t count;
    bool is_read_only;
    bool is_housed;
    bool is_addressable;
} Store;

typedef struct Place {
    const struct Place *whole; /* NULL for a variable */
    Store *store;
    const Type *type;
    uint32_t offset; /* in components, as if each variable index were 0 */
    Atom index;      /* ATOM_NONE unless it is variable */
    bool varies;     /* by this index, or by one of `whole` */
} Place;

/* What an instruction or a leaf gave. */
typedef union Meaning {
    const Atom *value;
    const Place *place;
} Meaning;

typedef struct Selector {
    Generator *g;
    const Func *func;
    Meaning *meanings; /* by instruction of `func` */
    Meaning *leaves;
    ARRAY(Store *) outputs;
    ARRAY(Store *) housed;
    Atom active; /* 1 if the source would run the current instruction, and else 0 */
} Selector;

static inline const Inst *selector_inst(const Selector *s, Ref ref)
{
    return ir_inst(s->g->module, s->func, ref);
}

/* operations.c */

void select_constant(Generator *g, const Type *type, const Scalar *value, Atom *result);
const Atom *select_value(Selector *s, Ref ref);

/* Any instruction but control and calls. */
Meaning select_operation(Selector *s, const Inst *inst);

/* linear.c: false unless the operation is one of geometry or on matrices. */
bool select_linear(Selector *s, const Inst *inst, Atom *result);

/* lookups.c */
void select_lookup(Selector *s, const Inst *inst, Atom *result);

/* places.c */

const Place *select_place(Selector *s, Ref ref);
const Place *place_part(Selector *s, const Place *whole, Atom index);
const Atom *place_load(Selector *s, const Place *place);

/* Leaves the components that are ATOM_NONE in the value as they are. */
void place_store(Selector *s, const Place *place, const Atom *value);

/* A part of a value.  An index out of range gives the first. */
const Atom *value_part(Generator *g, const Type *type, const Atom *value, Atom index);

/* atoms_select(), a column at a time. */
void values_select(Generator *g, const Type *type, Atom condition, const Atom *if_true,
                   const Atom *if_false, Atom *result);

/* Houses a variable until places_release().  An unset output is left so if `may_stay_unset`. */
void place_house(Selector *s, Ref variable, bool may_stay_unset);
void places_release(Selector *s);
void places_write_outputs(Selector *s);

#endif
