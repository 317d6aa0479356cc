/* fold_arithmetic.c - rules for the operators.
 *
 * Integers wrap, so their identities are exact.  For floats, each rule that is not exact asks
 * may_round(), and none cancels a term that an author may have added on purpose. */
#include "ir/fold.h"

static bool is_integer(const Inst *in)
{
    return scalar_is_integer(in->type->scalar);
}

static Ref negated(Builder *b, Ref value)
{
    return build_unary(b, OP_NEG, value);
}

static bool may_reassociate(const Builder *b, const Inst *in)
{
    return rules_allow(b->rules, OPT_REASSOCIATE) && may_round(b, in);
}

static Ref fold_negation(Builder *b, const Inst *in)
{
    Ref x = in->arg[0];
    const Inst *inner = match(b, x, OP_NEG);
    if (inner) return inner->arg[0];
    /* -(p - q) -> q - p.  Inexact: the sign of a zero. */
    inner = match_unshared(b, x, OP_SUB);
    if (inner && may_round(b, in)) return build_binary(b, OP_SUB, inner->arg[1], inner->arg[0]);
    /* -(p * k) -> p * -k */
    inner = match_unshared(b, x, OP_MUL);
    if (inner && builder_constant(b, inner->arg[1]))
        return build_binary(b, OP_MUL, inner->arg[0], negated(b, inner->arg[1]));
    return REF_NONE;
}

/* ---- Sums ---- */

/* A value as `sign * term + offset`, with a constant offset. */
typedef struct Offset {
    Ref term;
    bool is_negated;
    Ref offset;
} Offset;

static bool split_offset(Builder *b, const Inst *sum, Offset *split)
{
    if (sum->op != OP_ADD && sum->op != OP_SUB) return false;
    bool subtracts = sum->op == OP_SUB;
    if (builder_constant(b, sum->arg[1]))
        *split = (Offset){sum->arg[0], false, subtracts ? negated(b, sum->arg[1]) : sum->arg[1]};
    else if (builder_constant(b, sum->arg[0]))
        *split = (Offset){sum->arg[1], subtracts, sum->arg[0]};
    else
        return false;
    return builder_constant(b, split->offset);
}

static Ref join_offset(Builder *b, Offset split)
{
    if (split.is_negated) return build_binary(b, OP_SUB, split.offset, split.term);
    return build_binary(b, OP_ADD, split.term, split.offset);
}

/* Adding a large constant and taking it off again is a way to round, so floats merge only offsets
 * too small for that. */
static bool is_small_offset(const Builder *b, const Inst *in, Ref offset)
{
    Precision precision = b->site.precision;
    double limit = precision == PRECISION_LOW ? 1 : precision == PRECISION_MEDIUM ? 4 : 256;
    return is_integer(in) || is_constant_within(b, offset, -limit, limit);
}

/* (x + j) + k -> x + (j + k), and (x + j) * m + k -> x * m + (j * m + k); likewise with minus. */
static Ref merge_offsets(Builder *b, const Inst *in)
{
    Offset outer;
    Offset inner;
    if (!may_reassociate(b, in) || !split_offset(b, in, &outer)) return REF_NONE;
    const Inst *product = match_unshared(b, outer.term, OP_MUL);
    Ref scale = product && is_moderate_constant(b, product->arg[1]) ? product->arg[1] : REF_NONE;
    Ref sum = scale ? product->arg[0] : outer.term;
    if (!match(b, sum, OP_ADD) && !match(b, sum, OP_SUB)) return REF_NONE;
    if (!split_offset(b, builder_inst(b, sum), &inner) || !is_small_offset(b, in, inner.offset))
        return REF_NONE;

    if (scale) inner.offset = build_binary(b, OP_MUL, inner.offset, scale);
    if (!is_small_offset(b, in, inner.offset) || !is_small_offset(b, in, outer.offset))
        return REF_NONE;
    if (scale) inner.term = build_binary(b, OP_MUL, inner.term, scale);
    Ref offset = build_binary(b, outer.is_negated ? OP_SUB : OP_ADD, outer.offset, inner.offset);
    return as_result(
        b, in, join_offset(b, (Offset){inner.term, inner.is_negated != outer.is_negated, offset}));
}

/* So that `x + -1.0` reads `x - 1.0`, and both get one number. */
static bool is_negative_constant(const Builder *b, Ref value)
{
    return is_constant_within(b, value, -1e9, 0) && !is_number(b, value, 0);
}

static Ref fold_add(Builder *b, const Inst *in)
{
    Ref x = in->arg[0];
    Ref y = in->arg[1];
    /* Inexact: -0 + 0 is +0. */
    if (is_number(b, y, 0) && may_round(b, in)) return as_result(b, in, x);
    if (is_negative_constant(b, y)) return build_binary(b, OP_SUB, x, negated(b, y));
    for (uint32_t i = 0; i < 2; i++) {
        Ref other = in->arg[i];
        const Inst *inner = match(b, in->arg[!i], OP_NEG);
        if (inner) return build_binary(b, OP_SUB, other, inner->arg[0]);
        inner = match(b, in->arg[!i], OP_SUB);
        if (inner && inner->arg[1] == other && is_integer(in))
            return as_result(b, in, inner->arg[0]);
    }
    return merge_offsets(b, in);
}

/* (x + k) - (y + k) -> x - y */
static Ref cancel_offsets(Builder *b, const Inst *in)
{
    const Inst *x = match(b, in->arg[0], OP_ADD);
    const Inst *y = match(b, in->arg[1], OP_ADD);
    if (!x || !y || x->arg[1] != y->arg[1] || !may_reassociate(b, in) ||
        !is_small_offset(b, in, x->arg[1]))
        return REF_NONE;
    return as_result(b, in, build_binary(b, OP_SUB, x->arg[0], y->arg[0]));
}

static Ref fold_subtract(Builder *b, const Inst *in)
{
    Ref x = in->arg[0];
    Ref y = in->arg[1];
    if (may_round(b, in)) {
        if (is_number(b, y, 0)) return as_result(b, in, x);
        if (is_number(b, x, 0)) return as_result(b, in, negated(b, y));
        if (x == y) return ir_zero(b->module, in->type); /* inexact: infinities and NaN */
    }
    if (is_negative_constant(b, y)) return build_binary(b, OP_ADD, x, negated(b, y));
    const Inst *inner = match(b, y, OP_NEG);
    if (inner) return build_binary(b, OP_ADD, x, inner->arg[0]);
    inner = match(b, x, OP_NEG);
    if (inner && builder_constant(b, y))
        return build_binary(b, OP_SUB, negated(b, y), inner->arg[0]);
    inner = match(b, x, OP_ADD);
    if (inner && is_integer(in) && (inner->arg[0] == y || inner->arg[1] == y))
        return as_result(b, in, inner->arg[inner->arg[0] == y]);
    Ref folded = cancel_offsets(b, in);
    return folded ? folded : merge_offsets(b, in);
}

/* ---- Products ---- */

/* j * k, or REF_NONE if that or either of them is too large or small to be safe. */
static Ref combine_scales(Builder *b, const Inst *in, Op op, Ref j, Ref k)
{
    if (!builder_constant(b, j) || !builder_constant(b, k)) return REF_NONE;
    if (is_integer(in)) return op == OP_MUL ? build_binary(b, op, j, k) : REF_NONE;
    if (!is_moderate_constant(b, j) || !is_moderate_constant(b, k)) return REF_NONE;
    Ref scale = build_binary(b, op, j, k);
    return is_moderate_constant(b, scale) ? scale : REF_NONE;
}

/* (x * j) * k -> x * (j * k), with a division on either side too. */
static Ref merge_scales(Builder *b, const Inst *in)
{
    Ref k = in->arg[1];
    if (!builder_constant(b, k) || !may_reassociate(b, in)) return REF_NONE;
    const Inst *product = match(b, in->arg[0], OP_MUL);
    Ref scale = product ? combine_scales(b, in, in->op, product->arg[1], k) : REF_NONE;
    if (scale) return as_result(b, in, build_binary(b, OP_MUL, product->arg[0], scale));

    const Inst *quotient = match(b, in->arg[0], OP_DIV);
    if (!quotient || is_integer(in)) return REF_NONE;
    scale = combine_scales(b, in, in->op, quotient->arg[0], k);
    if (scale) return as_result(b, in, build_binary(b, OP_DIV, scale, quotient->arg[1]));
    scale = in->op == OP_DIV ? combine_scales(b, in, OP_MUL, quotient->arg[1], k)
                             : combine_scales(b, in, OP_DIV, k, quotient->arg[1]);
    if (!scale) return REF_NONE;
    return as_result(b, in, build_binary(b, in->op, quotient->arg[0], scale));
}

/* (x * j + m) * k -> x * (j * k) + m * k */
static Ref distribute_scale(Builder *b, const Inst *in)
{
    Ref k = in->arg[1];
    Offset sum;
    if (!builder_constant(b, k) || !may_reassociate(b, in) ||
        !(match_unshared(b, in->arg[0], OP_ADD) || match_unshared(b, in->arg[0], OP_SUB)) ||
        !split_offset(b, builder_inst(b, in->arg[0]), &sum))
        return REF_NONE;
    const Inst *product = match_unshared(b, sum.term, OP_MUL);
    if (!product || !is_small_offset(b, in, sum.offset)) return REF_NONE;
    Ref scale = combine_scales(b, in, OP_MUL, product->arg[1], k);
    sum.offset = combine_scales(b, in, OP_MUL, sum.offset, k);
    if (!scale || !sum.offset || !is_small_offset(b, in, sum.offset)) return REF_NONE;
    sum.term = build_binary(b, OP_MUL, product->arg[0], scale);
    return as_result(b, in, join_offset(b, sum));
}

/* A minus goes where it costs least: nowhere, into a constant, or onto a scalar. */
static Ref move_negation(Builder *b, const Inst *in)
{
    for (uint32_t i = 0; i < 2; i++) {
        const Inst *inner = match(b, in->arg[i], OP_NEG);
        if (!inner) continue;
        Ref other = in->arg[!i];
        bool is_narrower = builder_type(b, other)->components < inner->type->components;
        if (!builder_constant(b, other) && !match(b, other, OP_NEG) &&
            !(is_narrower && match_unshared(b, in->arg[i], OP_NEG)))
            continue;
        Ref args[2];
        args[i] = inner->arg[0];
        args[!i] = negated(b, other);
        return build_binary(b, in->op, args[0], args[1]);
    }
    return REF_NONE;
}

static Ref fold_multiply(Builder *b, const Inst *in)
{
    Ref x = in->arg[0];
    Ref y = in->arg[1];
    if (is_number(b, y, 1)) return as_result(b, in, x);
    if (is_number(b, y, -1)) return as_result(b, in, negated(b, x));
    /* Inexact: infinity times zero is NaN. */
    if (is_number(b, y, 0) && may_round(b, in)) return ir_zero(b->module, in->type);
    Ref folded = move_negation(b, in);
    if (!folded) folded = merge_scales(b, in);
    return folded ? folded : distribute_scale(b, in);
}

/* Whether a float constant's reciprocal is exact, and no smaller than a normal number. */
static bool has_exact_reciprocal(const Builder *b, Ref value)
{
    const Type *type = builder_type(b, value);
    if (!is_moderate_constant(b, value)) return false;
    for (uint32_t i = 0; i < type->components; i++) {
        double number = scalar_as_double(type->scalar, builder_constant(b, value)[i]);
        uint64_t fraction = scalar_from_double(number).bits << 12;
        if (number == 0 || fraction) return false;
    }
    return true;
}

static Ref fold_divide(Builder *b, const Inst *in)
{
    Ref x = in->arg[0];
    Ref y = in->arg[1];
    if (is_number(b, y, 1)) return as_result(b, in, x);
    if (is_integer(in)) return REF_NONE;
    if (has_exact_reciprocal(b, y)) {
        Ref one = build_number(b, type_scalar(in->type->scalar), 1);
        return build_binary(b, OP_MUL, x, build_binary(b, OP_DIV, one, y));
    }
    Ref folded = move_negation(b, in);
    if (folded || !may_round(b, in)) return folded;
    if (is_number(b, x, 0) && !builder_constant(b, y)) return ir_zero(b->module, in->type);
    /* x / (1 / y) -> x * y */
    const Inst *divisor = match(b, y, OP_DIV);
    if (divisor && is_number(b, divisor->arg[0], 1))
        return as_result(b, in, build_binary(b, OP_MUL, x, divisor->arg[1]));
    return merge_scales(b, in);
}

/* ---- Bits ---- */

static bool is_all_ones(const Builder *b, Ref value)
{
    return builder_type(b, value)->scalar == SCALAR_UINT ? is_number(b, value, UINT32_MAX)
                                                         : is_number(b, value, -1);
}

static Ref fold_bitwise(Builder *b, const Inst *in)
{
    Ref x = in->arg[0];
    Ref y = in->arg[1];
    if (x == y) return in->op == OP_BIT_XOR ? ir_zero(b->module, in->type) : x;
    if (is_number(b, y, 0)) return as_result(b, in, in->op == OP_BIT_AND ? y : x);
    if (is_all_ones(b, y) && in->op != OP_BIT_XOR)
        return as_result(b, in, in->op == OP_BIT_AND ? x : y);
    const Inst *inner = match(b, x, in->op);
    if (!inner || !builder_constant(b, y) || !builder_constant(b, inner->arg[1])) return REF_NONE;
    return build_binary(b, in->op, inner->arg[0], build_binary(b, in->op, inner->arg[1], y));
}

static Ref fold_shift(Builder *b, const Inst *in)
{
    if (is_number(b, in->arg[1], 0) || is_number(b, in->arg[0], 0))
        return as_result(b, in, in->arg[0]);
    return REF_NONE;
}

Ref fold_arithmetic(Builder *b, const Inst *in)
{
    /* A constant goes second, so that every rule need look only there. */
    if (op_has(in->op, OPF_COMMUTES) && builder_constant(b, in->arg[0]) &&
        !builder_constant(b, in->arg[1]))
        return build_binary(b, in->op, in->arg[1], in->arg[0]);
    switch (in->op) {
    case OP_NEG: return fold_negation(b, in);
    case OP_ADD: return fold_add(b, in);
    case OP_SUB: return fold_subtract(b, in);
    case OP_MUL: return fold_multiply(b, in);
    case OP_DIV: return fold_divide(b, in);
    case OP_REM: return is_number(b, in->arg[1], 1) ? ir_zero(b->module, in->type) : REF_NONE;
    case OP_BIT_NOT:
        return match(b, in->arg[0], OP_BIT_NOT) ? builder_inst(b, in->arg[0])->arg[0] : REF_NONE;
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT: return fold_shift(b, in);
    default: return fold_bitwise(b, in);
    }
}
