/* fold_idiom.c - rules that recognize a built-in function in the arithmetic that spells it out.
 *
 * Hardware has instructions for most of these, and drivers do not always find them.  Each is
 * inexact: the function may round differently, or treat a NaN differently. */
#include "ir/fold.h"

static bool is_one_minus(const Builder *b, Ref value, Ref weight)
{
    const Inst *difference = match(b, value, OP_SUB);
    return difference && is_number(b, difference->arg[0], 1) && difference->arg[1] == weight;
}

/* mix() takes a weight that is a scalar or as wide as its ends, and no matrices. */
static Ref build_mix(Builder *b, const Inst *in, Ref x, Ref y, Ref weight)
{
    if (!may_call(b, OP_MIX) || builder_constant(b, x) || builder_constant(b, y) ||
        builder_type(b, x) != in->type || builder_type(b, y) != in->type)
        return REF_NONE;
    return build_ternary(b, OP_MIX, x, y, weight);
}

/* x * (1 - t) + y * t, or x + (y - x) * t, with `weighted` as the last product. */
static Ref recognize_mix(Builder *b, const Inst *in, Ref rest, const Inst *weighted)
{
    const Inst *other = match_unshared(b, rest, OP_MUL);
    for (uint32_t i = 0; i < 2; i++) {
        Ref weight = weighted->arg[i];
        const Inst *span = match_unshared(b, weighted->arg[!i], OP_SUB);
        if (span && span->arg[1] == rest) return build_mix(b, in, rest, span->arg[0], weight);
        for (uint32_t j = 0; other && j < 2; j++) {
            if (is_one_minus(b, other->arg[j], weight) && builder_is_unshared(b, other->arg[j]))
                return build_mix(b, in, other->arg[!j], weighted->arg[!i], weight);
        }
    }
    return REF_NONE;
}

/* The factors of a scalar product or a dot product. */
typedef struct Terms {
    Component x[4];
    Component y[4];
    uint32_t count;
} Terms;

static bool add_terms(const Builder *b, Terms *terms, Ref value)
{
    const Inst *inst = match_unshared(b, value, OP_MUL);
    if (!inst) inst = match_unshared(b, value, OP_DOT);
    if (!inst || terms->count + builder_type(b, inst->arg[0])->rows > 4) return false;
    for (uint32_t i = 0; i < builder_type(b, inst->arg[0])->rows; i++) {
        Component x = component_of(b, inst->arg[0], i);
        Component y = component_of(b, inst->arg[1], i);
        bool is_swapped = terms->count && x.source != terms->x[0].source;
        terms->x[terms->count] = is_swapped ? y : x;
        terms->y[terms->count++] = is_swapped ? x : y;
    }
    return true;
}

/* Whether these are constants, or different components of one vector. */
static bool form_a_vector(const Builder *b, const Component *components, uint32_t count)
{
    uint32_t constants = 0;
    uint32_t seen = 0;
    uint32_t distinct = 0;
    for (uint32_t i = 0; i < count; i++) {
        constants += component_constant(b, components[i]) != NULL;
        distinct +=
            components[i].source == components[0].source && !(seen >> components[i].index & 1);
        seen |= 1U << components[i].index;
    }
    return constants == count || distinct == count;
}

/* x.x * y.x + x.y * y.y -> dot(x.xy, y.xy), and on from there. */
static Ref recognize_dot(Builder *b, const Inst *in)
{
    Terms terms = {0};
    if (in->type->kind != TYPE_SCALAR || !add_terms(b, &terms, in->arg[0]) ||
        !add_terms(b, &terms, in->arg[1]) || !form_a_vector(b, terms.x, terms.count) ||
        !form_a_vector(b, terms.y, terms.count) || !may_call(b, OP_DOT))
        return REF_NONE;
    Ref args[2];
    args[0] = build_from_components(b, terms.x, terms.count);
    args[1] = build_from_components(b, terms.y, terms.count);
    return build_op(b, OP_DOT, in->type, args, 2);
}

static Ref fold_sum(Builder *b, const Inst *in)
{
    for (uint32_t i = 0; i < 2; i++) {
        const Inst *product = match_unshared(b, in->arg[i], OP_MUL);
        Ref mix = product ? recognize_mix(b, in, in->arg[!i], product) : REF_NONE;
        if (mix) return mix;
    }
    return recognize_dot(b, in);
}

/* x - floor(x) -> fract(x) */
static Ref fold_difference(Builder *b, const Inst *in)
{
    const Inst *floor = match_unshared(b, in->arg[1], OP_FLOOR);
    if (!floor || floor->arg[0] != in->arg[0] || !may_call(b, OP_FRACT)) return REF_NONE;
    return build_unary(b, OP_FRACT, in->arg[0]);
}

/* The vector in dot(v, v), or REF_NONE. */
static Ref squared_vector(const Builder *b, Ref value)
{
    const Inst *dot = match_unshared(b, value, OP_DOT);
    return dot && dot->arg[0] == dot->arg[1] ? dot->arg[0] : REF_NONE;
}

static Ref fold_product(Builder *b, const Inst *in)
{
    for (uint32_t i = 0; i < 2; i++) {
        const Inst *factor = builder_inst(b, in->arg[i]);
        Ref other = in->arg[!i];
        /* v * inversesqrt(dot(v, v)) -> normalize(v) */
        if (match_unshared(b, in->arg[i], OP_INVERSE_SQRT) &&
            squared_vector(b, factor->arg[0]) == other && may_call(b, OP_NORMALIZE))
            return build_op(b, OP_NORMALIZE, in->type, &other, 1);
        /* x * float(c) -> c ? x : 0.0 */
        if (match_unshared(b, in->arg[i], OP_CONVERT) &&
            builder_type(b, factor->arg[0]) == type_scalar(SCALAR_BOOL))
            return build_select(b, factor->arg[0], other, ir_zero(b->module, in->type));
    }
    return REF_NONE;
}

static Ref fold_quotient(Builder *b, const Inst *in)
{
    const Inst *root = match_unshared(b, in->arg[1], OP_SQRT);
    if (root && may_call(b, OP_INVERSE_SQRT))
        return build_binary(b, OP_MUL, in->arg[0], build_unary(b, OP_INVERSE_SQRT, root->arg[0]));
    const Inst *length = match_unshared(b, in->arg[1], OP_LENGTH);
    if (length && length->arg[0] == in->arg[0] && may_call(b, OP_NORMALIZE))
        return build_op(b, OP_NORMALIZE, in->type, length->arg, 1);
    return REF_NONE;
}

/* min(max(x, low), high) -> clamp(x, low, high), which is defined only if low <= high. */
static Ref fold_bounds(Builder *b, const Inst *in)
{
    const Inst *inner = match_unshared(b, in->arg[0], OP_MAX);
    if (!inner || !builder_constant(b, in->arg[1]) || !builder_constant(b, inner->arg[1]))
        return REF_NONE;
    Ref low = inner->arg[1];
    Ref high = in->arg[1];
    if (!is_number(b, build_binary(b, OP_LESS_EQUAL, low, high), 1) || !may_call(b, OP_CLAMP))
        return REF_NONE;
    return build_ternary(b, OP_CLAMP, inner->arg[0], low, high);
}

/* x < y ? x : y -> min(x, y), and its mirror images. */
static Ref fold_choice(Builder *b, const Inst *in)
{
    const Inst *test = match_unshared(b, in->arg[2], builder_inst(b, in->arg[2])->op);
    if (!test || test->op < OP_LESS || test->op > OP_GREATER_EQUAL) return REF_NONE;
    bool picks_first = in->arg[1] == test->arg[0] && in->arg[0] == test->arg[1];
    if (!picks_first && !(in->arg[1] == test->arg[1] && in->arg[0] == test->arg[0]))
        return REF_NONE;
    Op op = (test->op == OP_LESS || test->op == OP_LESS_EQUAL) == picks_first ? OP_MIN : OP_MAX;
    return may_call(b, op) ? build_binary(b, op, test->arg[0], test->arg[1]) : REF_NONE;
}

/* v.x || v.y -> any(v.xy), v.x && v.y -> all(v.xy), and on from there.  This one is exact. */
static Ref recognize_reduction(Builder *b, const Inst *in)
{
    Op reduction = in->op == OP_OR ? OP_ANY : OP_ALL;
    Component components[8];
    uint32_t count = 0;
    for (uint32_t i = 0; i < 2; i++) {
        const Inst *inner = builder_inst(b, in->arg[i]);
        Ref part = inner->op == reduction ? inner->arg[0] : in->arg[i];
        for (uint32_t j = 0; j < builder_type(b, part)->rows; j++)
            components[count++] = component_of(b, part, j);
    }
    if (count > 4 || !form_a_vector(b, components, count) || !may_call(b, reduction))
        return REF_NONE;
    return build_op(b, reduction, in->type, (Ref[]){build_from_components(b, components, count)},
                    1);
}

Ref fold_idiom(Builder *b, const Inst *in)
{
    if (in->op == OP_OR || in->op == OP_AND) return recognize_reduction(b, in);
    if (!scalar_is_float(in->type->scalar) || !type_is_vector_or_scalar(in->type) ||
        !may_round(b, in))
        return REF_NONE;
    switch (in->op) {
    case OP_ADD: return fold_sum(b, in);
    case OP_SUB: return fold_difference(b, in);
    case OP_MUL: return fold_product(b, in);
    case OP_DIV: return fold_quotient(b, in);
    case OP_MIN: return fold_bounds(b, in);
    case OP_SELECT: return fold_choice(b, in);
    case OP_SQRT: {
        Ref vector = squared_vector(b, in->arg[0]);
        return vector && may_call(b, OP_LENGTH) ? build_op(b, OP_LENGTH, in->type, &vector, 1)
                                                : REF_NONE;
    }
    default: return REF_NONE;
    }
}
