/* fold_range.c - rules that drop what the range of a float makes needless.
 *
 * A range is worked out when a rule asks, from a few levels of operands, and covers every
 * component. The rules are inexact, since they assume that inputs are finite.  But they leave alone
 * whatever may have become NaN on the way, as by 0/0: authors clamp to get rid of those.  Integers
 * are left alone too, since a clamp on a loop's bound may be there for a driver's sake. */
#include "ir/fold.h"

#include <math.h>

enum { MAX_RANGE_DEPTH = 5 };

typedef struct Range {
    double low;
    double high;
} Range;

static const Range ANY_NUMBER = {-INFINITY, INFINITY};
static const Range NOT_NEGATIVE = {0, INFINITY};
static const Range UNIT = {0, 1};

static Range range_within(const Builder *b, Ref value, uint32_t depth);

/* Of sqrt() or pow().  pow(0, y) is undefined unless y > 0 (GLSL 4.60 section 8.2). */
static bool may_leave_domain(const Builder *b, const Inst *inst, uint32_t depth)
{
    double least = range_within(b, inst->arg[0], depth).low;
    if (least != 0 || inst->op == OP_SQRT) return least < 0;
    return range_within(b, inst->arg[1], depth).low <= 0;
}

static bool may_be_nan(const Builder *b, Ref value, uint32_t depth)
{
    const Inst *inst = builder_inst(b, value);
    if (!scalar_is_float(inst->type->scalar) || inst->op == OP_TEXTURE) return false;
    /* What the shader can write is no input, and may hold any result. */
    if (inst->op == OP_LOAD) return inst->flags & INST_READS_MEMORY;
    if (inst->op == OP_CONSTANT) return !is_constant_within(b, value, -INFINITY, INFINITY);
    if (!depth) return true;
    switch (inst->op) {
    case OP_STEP: return false;
    case OP_MIN:
    case OP_MAX:
    case OP_CLAMP:
        return may_be_nan(b, inst->arg[1], depth - 1) && may_be_nan(b, inst->arg[0], depth - 1);
    case OP_SQRT:
    case OP_POW:
        if (may_leave_domain(b, inst, depth - 1)) return true;
        break;
    case OP_SWIZZLE:
    case OP_CONSTRUCT:
    case OP_CONVERT:
    case OP_SELECT:
    case OP_NEG:
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_ABS:
    case OP_SIGN:
    case OP_FLOOR:
    case OP_FRACT:
    case OP_MIX:
    case OP_SMOOTHSTEP:
    case OP_SIN:
    case OP_COS:
    case OP_EXP:
    case OP_EXP2:
    case OP_DOT:
    case OP_LENGTH:
    case OP_DISTANCE: break;
    default: return true;
    }
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        if (may_be_nan(b, inst->arg[i], depth - 1)) return true;
    }
    return false;
}

static bool is_any(Range range)
{
    return range.low == -INFINITY && range.high == INFINITY;
}

static Range joined(Range x, Range y)
{
    return (Range){MIN(x.low, y.low), MAX(x.high, y.high)};
}

static Range constant_range(const Inst *constant)
{
    Range range = {INFINITY, -INFINITY};
    for (uint32_t i = 0; i < constant->type->components; i++) {
        double number = scalar_as_double(constant->type->scalar, constant->value[i]);
        if (isnan(number)) return ANY_NUMBER;
        range = joined(range, (Range){number, number});
    }
    return range;
}

/* The result may be rounded either way, and to as few as 8 bits. */
static Range rounded(Range range)
{
    if (isnan(range.low) || isnan(range.high)) return ANY_NUMBER;
    return (Range){floor(range.low * 256) / 256, ceil(range.high * 256) / 256};
}

static double product(double x, double y)
{
    return x == 0 || y == 0 ? 0 : x * y;
}

static Range product_range(Range x, Range y)
{
    double corners[4] = {product(x.low, y.low), product(x.low, y.high), product(x.high, y.low),
                         product(x.high, y.high)};
    Range range = {corners[0], corners[0]};
    for (uint32_t i = 1; i < 4; i++)
        range = joined(range, (Range){corners[i], corners[i]});
    return rounded(range);
}

static Range magnitude(Range x)
{
    return (Range){MAX(0, MAX(x.low, -x.high)), MAX(-x.low, x.high)};
}

static Range binary_range(const Inst *inst, Range x, Range y)
{
    switch (inst->op) {
    case OP_ADD: return rounded((Range){x.low + y.low, x.high + y.high});
    case OP_SUB: return rounded((Range){x.low - y.high, x.high - y.low});
    case OP_MUL:
        return inst->arg[0] == inst->arg[1] ? product_range(magnitude(x), magnitude(x))
                                            : product_range(x, y);
    case OP_MIN: return (Range){MIN(x.low, y.low), MIN(x.high, y.high)};
    case OP_MAX: return (Range){MAX(x.low, y.low), MAX(x.high, y.high)};
    default: return joined(x, y);
    }
}

static Range operation_range(const Builder *b, const Inst *inst, uint32_t depth)
{
    Range x = range_within(b, inst->arg[0], depth);
    switch (inst->op) {
    case OP_NEG: return (Range){-x.high, -x.low};
    case OP_ABS: return magnitude(x);
    case OP_FLOOR: return (Range){floor(x.low), floor(x.high)};
    case OP_SWIZZLE: return x;
    case OP_CONSTRUCT:
        for (uint32_t i = 1; i < inst->arg_count; i++)
            x = joined(x, range_within(b, inst->arg[i], depth));
        return x;
    default: break;
    }
    if (is_any(x) && inst->op != OP_MIN && inst->op != OP_MAX && inst->arg[0] != inst->arg[1])
        return ANY_NUMBER;
    Range y = range_within(b, inst->arg[1], depth);
    Range range = binary_range(inst, x, y);
    /* Given a NaN, min() and max() pick their other operand. */
    if (inst->op != OP_MIN && inst->op != OP_MAX) return range;
    if (may_be_nan(b, inst->arg[0], depth)) range = joined(range, y);
    return may_be_nan(b, inst->arg[1], depth) ? joined(range, x) : range;
}

static Range range_within(const Builder *b, Ref value, uint32_t depth)
{
    const Inst *inst = builder_inst(b, value);
    if (inst->op == OP_CONSTANT) return constant_range(inst);
    if (!depth || inst->flags & INST_PRECISE) return ANY_NUMBER;
    switch (inst->op) {
    case OP_FRACT:
    case OP_STEP:
    case OP_SMOOTHSTEP: return UNIT;
    case OP_SIGN: return (Range){-1, 1};
    case OP_LENGTH:
    case OP_DISTANCE:
    case OP_EXP:
    case OP_EXP2:
    case OP_SQRT:
    case OP_FWIDTH: return NOT_NEGATIVE;
    case OP_POW:
        return range_within(b, inst->arg[0], depth - 1).low >= 0 ? NOT_NEGATIVE : ANY_NUMBER;
    case OP_DOT: return inst->arg[0] == inst->arg[1] ? NOT_NEGATIVE : ANY_NUMBER;
    case OP_CONVERT:
        return builder_type(b, inst->arg[0])->scalar == SCALAR_BOOL ? UNIT : ANY_NUMBER;
    case OP_CLAMP:
        return joined(range_within(b, inst->arg[1], depth - 1),
                      range_within(b, inst->arg[2], depth - 1));
    case OP_NEG:
    case OP_ABS:
    case OP_FLOOR:
    case OP_SWIZZLE:
    case OP_CONSTRUCT:
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_MIN:
    case OP_MAX:
    case OP_SELECT: return operation_range(b, inst, depth - 1);
    default: return ANY_NUMBER;
    }
}

static Range range_of(const Builder *b, Ref value)
{
    return range_within(b, value, MAX_RANGE_DEPTH);
}

static bool is_never_nan(const Builder *b, Ref value)
{
    return !may_be_nan(b, value, MAX_RANGE_DEPTH);
}

static Ref fold_order(Builder *b, const Inst *in, Ref lesser, Ref greater, bool allows_equal)
{
    Range x = range_of(b, lesser);
    if (is_any(x)) return REF_NONE;
    Range y = range_of(b, greater);
    bool holds = allows_equal ? x.high <= y.low : x.high < y.low;
    bool fails = allows_equal ? x.low > y.high : x.low >= y.high;
    if (holds == fails || !is_never_nan(b, lesser) || !is_never_nan(b, greater)) return REF_NONE;
    return build_number(b, in->type, holds);
}

static Ref fold_extreme(Builder *b, const Inst *in)
{
    Range x = range_of(b, in->arg[0]);
    if (is_any(x)) return REF_NONE;
    Range y = range_of(b, in->arg[1]);
    if (x.high > y.low && y.high > x.low) return REF_NONE;
    Ref chosen = in->arg[(x.high <= y.low) == (in->op == OP_MAX)];
    return is_never_nan(b, chosen) ? as_result(b, in, chosen) : REF_NONE;
}

/* A clamp to 0 and 1 is free on most hardware, so half of one is not worth a min or a max. */
static Ref fold_clamp(Builder *b, const Inst *in)
{
    Range x = range_of(b, in->arg[0]);
    if (is_any(x)) return REF_NONE;
    bool is_above = x.low >= range_of(b, in->arg[1]).high;
    bool is_below = x.high <= range_of(b, in->arg[2]).low;
    if ((!is_above && !is_below) || !is_never_nan(b, in->arg[0])) return REF_NONE;
    if (is_above && is_below) return as_result(b, in, in->arg[0]);
    if (is_number(b, in->arg[1], 0) && is_number(b, in->arg[2], 1)) return REF_NONE;
    if (is_above && may_call(b, OP_MIN))
        return as_result(b, in, build_binary(b, OP_MIN, in->arg[0], in->arg[2]));
    if (is_below && may_call(b, OP_MAX))
        return as_result(b, in, build_binary(b, OP_MAX, in->arg[0], in->arg[1]));
    return REF_NONE;
}

Ref fold_range(Builder *b, const Inst *in)
{
    const Ref *arg = in->arg;
    if (in->op < OP_LESS || !may_round_floats(b) ||
        !scalar_is_float(builder_type(b, arg[0])->scalar))
        return REF_NONE;
    switch (in->op) {
    case OP_ABS: return range_of(b, arg[0]).low >= 0 ? arg[0] : REF_NONE;
    case OP_MIN:
    case OP_MAX: return fold_extreme(b, in);
    case OP_CLAMP: return fold_clamp(b, in);
    case OP_LESS: return fold_order(b, in, arg[0], arg[1], false);
    case OP_GREATER: return fold_order(b, in, arg[1], arg[0], false);
    case OP_STEP:
    case OP_LESS_EQUAL: return fold_order(b, in, arg[0], arg[1], true);
    case OP_GREATER_EQUAL: return fold_order(b, in, arg[1], arg[0], true);
    default: return REF_NONE;
    }
}
