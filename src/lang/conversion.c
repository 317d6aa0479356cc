/* conversion.c - which scalar kinds convert in which dialect, and how overloads are ranked. */
#include "lang/conversion.h"

/* Whether int converts to uint; overloads are ranked in the same dialects. */
static bool has_integer_conversion(const Dialect *dialect)
{
    return dialect_since(dialect, 400, 0) || dialect_enables(dialect, ARB_gpu_shader5) ||
           dialect_enables(dialect, MESA_shader_integer_functions) ||
           dialect_enables(dialect, EXT_shader_implicit_conversions);
}

static bool conversion_exists_for_scalar(const Dialect *dialect, ScalarKind from, ScalarKind to)
{
    if (from == to) return true;
    /* ScalarKind lists every kind before those that it converts to. */
    if (from == SCALAR_BOOL || from > to) return false;
    if (!dialect_since(dialect, 120, 0) &&
        !dialect_enables(dialect, EXT_shader_implicit_conversions))
        return false;

    switch (to) {
    case SCALAR_UINT: return has_integer_conversion(dialect);
    case SCALAR_INT64: return from == SCALAR_INT && dialect_enables(dialect, ARB_gpu_shader_int64);
    case SCALAR_UINT64: return dialect_enables(dialect, ARB_gpu_shader_int64);
    case SCALAR_FLOAT: return !scalar_is_64_bit(from);
    case SCALAR_DOUBLE:
        return dialect_since(dialect, 400, 0) || dialect_enables(dialect, ARB_gpu_shader_fp64);
    default: return false;
    }
}

bool conversion_exists(const Dialect *dialect, const Type *from, const Type *to)
{
    if (from == to) return true;
    return type_is_basic(from) && from->columns == to->columns && from->rows == to->rows &&
           conversion_exists_for_scalar(dialect, from->scalar, to->scalar);
}

ScalarKind conversion_common_scalar(const Dialect *dialect, ScalarKind a, ScalarKind b)
{
    ScalarKind wider = MAX(a, b);
    return conversion_exists_for_scalar(dialect, MIN(a, b), wider) ? wider : SCALAR_NONE;
}

static bool argument_fits(const Dialect *dialect, const Type *arg, const Type *param,
                          Storage direction)
{
    if (arg == param) return true;
    if (direction == STORAGE_PARAM_OUT) return conversion_exists(dialect, param, arg);
    /* No two types convert both ways, as `inout` would need. */
    return direction != STORAGE_PARAM_INOUT && conversion_exists(dialect, arg, param);
}

bool resolution_fits(const Resolution *call, const Candidate *candidate)
{
    for (uint32_t i = 0; i < call->arg_count; i++) {
        if (!argument_fits(call->dialect, call->args[i], candidate->params[i],
                           candidate_direction(candidate, i)))
            return false;
    }
    return true;
}

static bool are_same_types(const Type *const *a, const Type *const *b, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (a[i] != b[i]) return false;
    return true;
}

void resolution_add(Resolution *call, const Candidate *candidate)
{
    if (call->exact.result) return;
    if (are_same_types(candidate->params, call->args, call->arg_count)) {
        call->exact = *candidate;
        call->exact.params = call->args;
        return;
    }
    /* Two generic rows may yield one overload, and a user's function hides a built-in twin. */
    ARRAY_FOR(i, &call->inexact)
        if (are_same_types(candidate->params, call->inexact.items[i].params, call->arg_count))
            return;
    Candidate copy = *candidate;
    copy.params = arena_copy(call->arena, copy.params, call->arg_count * sizeof(const Type *));
    ARRAY_PUSH(call->arena, &call->inexact, copy);
}

void resolution_offer_signature(Resolution *call, const Signature *signature)
{
    if (call->exact.result || signature->param_count != call->arg_count) return;
    bool is_exact = true;
    for (uint32_t i = 0; i < call->arg_count; i++) {
        const Variable *param = signature->params[i];
        if (!argument_fits(call->dialect, call->args[i], param->type, param->qualifiers.storage))
            return;
        is_exact &= call->args[i] == param->type;
    }

    Candidate candidate = {.signature = signature, .result = signature->result};
    if (is_exact) {
        candidate.params = call->args;
        call->exact = candidate;
        return;
    }
    const Type **params = ARENA_TAKE_N(call->arena, const Type *, call->arg_count);
    for (uint32_t i = 0; i < call->arg_count; i++)
        params[i] = signature->params[i]->type;
    candidate.params = params;
    ARRAY_PUSH(call->arena, &call->inexact, candidate);
}

/* The conversions that section 6.1 tells apart. */
typedef enum Match {
    MATCH_EXACT,
    MATCH_FLOAT_TO_DOUBLE,
    MATCH_INTEGER_TO_FLOAT,
    MATCH_INTEGER_TO_DOUBLE,
    MATCH_OTHER,
} Match;

static Match match_of(const Resolution *call, const Candidate *candidate, uint32_t index)
{
    const Type *arg = call->args[index];
    const Type *param = candidate->params[index];
    if (arg == param) return MATCH_EXACT;
    ScalarKind from = MIN(arg->scalar, param->scalar);
    ScalarKind to = MAX(arg->scalar, param->scalar);
    if (to == SCALAR_FLOAT) return MATCH_INTEGER_TO_FLOAT;
    if (to != SCALAR_DOUBLE) return MATCH_OTHER;
    return from == SCALAR_FLOAT ? MATCH_FLOAT_TO_DOUBLE : MATCH_INTEGER_TO_DOUBLE;
}

static bool match_is_better(Match a, Match b)
{
    if (b == MATCH_OTHER) return a <= MATCH_FLOAT_TO_DOUBLE;
    return a < b;
}

/* Better for some argument, and worse for none. */
static bool candidate_is_better(const Resolution *call, const Candidate *a, const Candidate *b)
{
    bool is_better = false;
    for (uint32_t i = 0; i < call->arg_count; i++) {
        Match of_a = match_of(call, a, i);
        Match of_b = match_of(call, b, i);
        if (match_is_better(of_b, of_a)) return false;
        is_better |= match_is_better(of_a, of_b);
    }
    return is_better;
}

const Candidate *resolution_choose(const Resolution *call)
{
    if (call->exact.result) return &call->exact;
    const Candidate *candidates = call->inexact.items;
    if (call->inexact.count <= 1) return candidates;
    /* Before GLSL 4.00, any two that fit are ambiguous.  Doubles cannot do without the ranking. */
    if (!has_integer_conversion(call->dialect) &&
        !dialect_enables(call->dialect, ARB_gpu_shader_fp64))
        return NULL;

    const Candidate *best = candidates;
    ARRAY_FOR(i, &call->inexact)
        if (candidate_is_better(call, &candidates[i], best)) best = &candidates[i];
    ARRAY_FOR(i, &call->inexact)
        if (best != &candidates[i] && !candidate_is_better(call, best, &candidates[i])) return NULL;
    return best;
}

void candidate_print(Text *out, const Candidate *candidate, const char *name, uint32_t param_count)
{
    type_print(out, candidate->result);
    text_format(out, " %s(", name);
    for (uint32_t i = 0; i < param_count; i++) {
        if (i) text_add(out, ", ");
        Storage direction = candidate_direction(candidate, i);
        if (direction == STORAGE_PARAM_OUT) text_add(out, "out ");
        if (direction == STORAGE_PARAM_INOUT) text_add(out, "inout ");
        type_print(out, candidate->params[i]);
    }
    text_add_char(out, ')');
}
