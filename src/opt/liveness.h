/* liveness.h - which instructions matter, and which components of them. */
#ifndef SHALE_OPT_LIVENESS_H
#define SHALE_OPT_LIVENESS_H

#include "opt/passes.h"

/* A bit for each component of a vector.  Anything else that matters has just the first. */
typedef uint8_t Demand;

typedef struct Liveness {
    /* By instruction.  Of a STORE to a vector: the components of the stored value that matter. */
    Demand *demand;
    uint8_t *uses; /* by live instructions; counts no further than 2 */
    bool has_slots;
} Liveness;

static inline Demand demand_all(const Type *type)
{
    return (Demand)(1 + (type->kind == TYPE_VECTOR) * ((1U << type->rows) - 2));
}

/* Whether each component of the result depends on that component of the operands alone. */
static inline bool works_by_component(const Inst *inst)
{
    bool is_derivative = inst->op == OP_DFDX || inst->op == OP_DFDY || inst->op == OP_FWIDTH;
    return inst->type->kind == TYPE_VECTOR && (op_is_by_component(inst->op) || is_derivative);
}

/* The rules are those of the copy that follows: they say whether components and uses matter. */
Liveness liveness_find(const Optimizer *o, const Func *func, Rules rules, Arena *arena);

/* For each STORE, the components of its value that are stored again before anything reads them.
 * NULL if there can be none. */
const Demand *dead_stores_find(const Optimizer *o, const Func *func, Arena *arena);

#endif
