/* conversion.h - implicit conversions, and the choice among overloads that follows from them.
 *
 * A call is resolved by offering it every function of its name, the user's and the built-in ones:
 *
 *     Resolution call;
 *     resolution_open(&call, arena, dialect, argument_types, count);
 *     resolution_offer_signature(&call, &function->signature);
 *     builtin_offer(&call, builtin_find(name));
 *     const Candidate *chosen = resolution_choose(&call);
 *
 * The first exact match wins, and takes no memory. */
#ifndef SHALE_LANG_CONVERSION_H
#define SHALE_LANG_CONVERSION_H

#include "lang/variable.h"

/* GLSL 4.60 section 4.1.10.  Also true of equal types. */
bool conversion_exists(const Dialect *dialect, const Type *from, const Type *to);

/* The kind that both operands of an operator convert to, or SCALAR_NONE. */
ScalarKind conversion_common_scalar(const Dialect *dialect, ScalarKind a, ScalarKind b);

/* A function that a call fits: a user's has `signature`, and a built-in one has `builtin`. */
typedef struct Candidate {
    const Signature *signature;
    const struct Builtin *builtin;
    const Type *result;
    const Type *const *params; /* one for each argument; valid as long as the call's `args` */
    uint8_t builtin_outputs;   /* a bit for each `out` parameter of a built-in */
} Candidate;

/* STORAGE_PARAM_IN or _OUT, or for a user's function _INOUT. */
static inline Storage candidate_direction(const Candidate *candidate, uint32_t param)
{
    if (candidate->signature) return candidate->signature->params[param]->qualifiers.storage;
    return candidate->builtin_outputs >> param & 1 ? STORAGE_PARAM_OUT : STORAGE_PARAM_IN;
}

typedef struct Resolution {
    Arena *arena;
    const Dialect *dialect;
    const Type *const *args; /* none is the error type */
    uint32_t arg_count;
    Candidate exact;          /* if it has a `result` */
    ARRAY(Candidate) inexact; /* those that need conversions */
    /* A built-in that would have fitted, had the dialect had it. */
    const struct Builtin *unavailable;
} Resolution;

static inline void resolution_open(Resolution *call, Arena *arena, const Dialect *dialect,
                                   const Type *const *args, uint32_t arg_count)
{
    *call = (Resolution){.arena = arena, .dialect = dialect, .args = args, .arg_count = arg_count};
}

void resolution_offer_signature(Resolution *call, const Signature *signature);

/* Whether the arguments convert to the candidate's parameters, which are as many. */
bool resolution_fits(const Resolution *call, const Candidate *candidate);

/* Keeps a copy of a candidate that fits. */
void resolution_add(Resolution *call, const Candidate *candidate);

/* The best candidate (GLSL 4.60 section 6.1).  With NULL, the call is ambiguous if `inexact` has
 * any, needs another dialect if `unavailable` is set, and otherwise fits nothing. */
const Candidate *resolution_choose(const Resolution *call);

/* As in a note: `vec3 mix(vec3, vec3, float)`. */
void candidate_print(Text *out, const Candidate *candidate, const char *name, uint32_t param_count);

#endif
