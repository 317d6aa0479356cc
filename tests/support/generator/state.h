/* state.h - what the generator's expressions and statements share. */
#ifndef SHALE_TESTS_SUPPORT_GENERATOR_STATE_H
#define SHALE_TESTS_SUPPORT_GENERATOR_STATE_H

#include "lang/variable.h"
#include "support/generator/generator.h"

/* Each has all that the ones before it have. */
typedef enum Level {
    LEVEL_ES_100,
    LEVEL_120, /* whole arrays */
    LEVEL_300, /* unsigned integers, bits, `switch` */
    LEVEL_450, /* buffers, and the functions on bit fields */
} Level;

typedef struct Named {
    const char *name;
    const Type *type;
    bool is_writable;
    bool is_global;
    bool is_small_index; /* a loop counter that stays within 0 and 1 */
} Named;

enum { MAX_PARAMS = 3 };

typedef struct Routine {
    const char *name;
    const Type *result;
    const Type *params[MAX_PARAMS];
    Storage directions[MAX_PARAMS];
    uint32_t param_count;
    bool has_effects; /* it writes a parameter or a global, or discards */
    uint32_t cost;    /* about how many statements a call runs */
} Routine;

typedef struct Generator {
    Context *context;
    Types types;
    const Recipe *recipe;
    uint64_t random;
    Level level;
    Text out;
    uint32_t piece_count;
    uint32_t name_count;
    ARRAY(const Type *) structs;
    ARRAY(Named) scope;
    ARRAY(Routine) routines;

    /* Of the code being written. */
    Routine current;
    uint32_t indent;
    uint32_t repeats; /* how often the loops around it run it */
    bool is_in_loop;
    bool is_in_switch;
} Generator;

uint32_t pick(Generator *g, uint32_t count);

static inline bool one_in(Generator *g, uint32_t odds)
{
    return pick(g, odds) == 0;
}

/* A piece is written, and then taken back if the recipe drops it, so that it draws the same random
 * numbers either way. */
typedef struct Piece {
    uint32_t number;
    size_t start;
} Piece;

Piece piece_begin(Generator *g);
bool piece_end_is_dropped(Generator *g, Piece piece);

const Type *random_vector_type(Generator *g);
const Type *random_type(Generator *g);

/* Whether a value of the type may be assigned, compared and returned as a whole. */
static inline bool is_first_class(const Generator *g, const Type *type)
{
    return g->level >= LEVEL_120 || !(type->traits & HOLDS_ARRAY);
}

/* See patterns.c. */
const char *random_pattern(Generator *g, const Type *type);

/* An expression with no effects. */
void write_expression(Generator *g, const Type *type, uint32_t depth);

/* A variable in scope that has a part of the type, or NULL. */
const Named *find_holder(Generator *g, const Type *type, bool to_write);
void write_part(Generator *g, const Named *holder, const Type *type, bool to_write, uint32_t depth);

/* An expression that assigns to a variable, if one fits. */
void write_effect(Generator *g, const Type *type);

/* False, with nothing written, if the routine costs too much here or has nothing to write to.  The
 * arguments may have effects if `stands_alone`: they are evaluated from left to right. */
bool write_call(Generator *g, const Routine *routine, uint32_t depth, bool stands_alone);

#endif
