/* scalarize_component.c - the operations that work by component, for one component.
 *
 * The formulas and the undefined cases are those of lang/eval.c.  Unless the operation is precise,
 * an addition takes in the multiplication before it. */
#include "exec/lanes/maths.h"
#include "exec/lanes/scalarizer.h"

#include <assert.h>
#include <float.h>
#include <math.h>

#define PI 3.14159265358979323846

enum { NAN_SEARCH_DEPTH = 4 };

static LaneValue like(LaneBuilder *b, LaneValue x, double value)
{
    return lane_number(b, lane_type(b, x), value);
}

/* Fusing. */

/* A product that is computed once for many lanes is better left alone.  So is one that is also used
 * elsewhere, or meets itself or its own floor: the author counts on its having one value. */
static bool should_fuse(const LaneShader *s, LaneValue product, LaneValue other)
{
    const LaneInst *inst = lane_inst(s->b, product);
    const LaneInst *addend = lane_inst(s->b, other);
    bool is_rounded = addend->op >= LANE_FLOOR && addend->op <= LANE_ROUND;
    return s->fuses && product != s->shared[0] && product != s->shared[1] && inst->op == LANE_MUL &&
           lane_type_is_float(inst->type) && product != other &&
           (inst->is_varying || !addend->is_varying) && !(is_rounded && addend->arg[0] == product);
}

static LaneValue fuse(LaneBuilder *b, LaneOp op, LaneValue product, LaneValue other)
{
    const LaneInst *inst = lane_inst(b, product);
    return lane_ternary(b, op, inst->arg[0], inst->arg[1], other);
}

LaneValue scalarize_add(LaneShader *s, LaneValue x, LaneValue y)
{
    if (should_fuse(s, y, x)) return fuse(s->b, LANE_FMA, y, x);
    return should_fuse(s, x, y) ? fuse(s->b, LANE_FMA, x, y) : lane_add(s->b, x, y);
}

LaneValue scalarize_subtract(LaneShader *s, LaneValue x, LaneValue y)
{
    if (should_fuse(s, y, x)) return fuse(s->b, LANE_FNMA, y, x);
    return should_fuse(s, x, y) ? fuse(s->b, LANE_FMS, x, y) : lane_sub(s->b, x, y);
}

/* Minimum and maximum. */

static bool is_never_nan(const LaneBuilder *b, LaneValue x, uint32_t depth)
{
    const LaneInst *inst = lane_inst(b, x);
    if (depth == NAN_SEARCH_DEPTH) return false;
    switch (inst->op) {
    case LANE_CONSTANT:
        return inst->type == LANE_F32 ? !isnan(scalar_float((Scalar){inst->bits}))
                                      : !isnan(scalar_double((Scalar){inst->bits}));
    case LANE_CONVERT:
    case LANE_UCONVERT: return !lane_type_is_float(lane_type(b, inst->arg[0]));
    case LANE_NEG:
    case LANE_ABS: return is_never_nan(b, inst->arg[0], depth + 1);
    case LANE_MIN:
    case LANE_MAX: return is_never_nan(b, inst->arg[1], depth + 1);
    default: return false;
    }
}

/* The lane operation gives its second operand if either is NaN; GLSL's gives the number. */
static LaneValue extreme(LaneShader *s, LaneOp op, ScalarKind kind, LaneValue x, LaneValue y)
{
    LaneBuilder *b = s->b;
    if (scalar_is_signed_integer(kind)) return lane_binary(b, op, x, y);
    if (!scalar_is_float(kind)) return lane_binary(b, op == LANE_MIN ? LANE_UMIN : LANE_UMAX, x, y);
    if (is_never_nan(b, x, 0)) return lane_binary(b, op, y, x);
    if (s->fuses && is_never_nan(b, y, 0)) return lane_binary(b, op, x, y); /* may swap zeros */
    return lane_select(b, lane_equal(b, x, x), lane_binary(b, op, y, x), y);
}

static LaneValue clamp(LaneShader *s, ScalarKind kind, LaneValue x, LaneValue low, LaneValue high)
{
    return extreme(s, LANE_MIN, kind, extreme(s, LANE_MAX, kind, x, low), high);
}

static LaneValue less(LaneBuilder *b, ScalarKind kind, LaneValue x, LaneValue y)
{
    bool is_unsigned = kind == SCALAR_UINT || kind == SCALAR_UINT64;
    return is_unsigned ? lane_uless(b, x, y) : lane_less(b, x, y);
}

static LaneValue less_equal(LaneBuilder *b, ScalarKind kind, LaneValue x, LaneValue y)
{
    return scalar_is_float(kind) ? lane_less_equal(b, x, y) : lane_not(b, less(b, kind, y, x));
}

static LaneValue convert(LaneBuilder *b, ScalarKind to, ScalarKind from, LaneValue x)
{
    LaneType type = lane_type_of_scalar(to);
    if (to == from) return x;
    if (to == SCALAR_BOOL) return lane_not_equal(b, x, like(b, x, 0));
    if (from == SCALAR_BOOL)
        return lane_select(b, x, lane_number(b, type, 1), lane_number(b, type, 0));
    ScalarKind integer = scalar_is_float(from) ? to : from;
    bool is_unsigned = integer == SCALAR_UINT || integer == SCALAR_UINT64;
    return lane_cast(b, is_unsigned ? LANE_UCONVERT : LANE_CONVERT, type, x);
}

/* Integers. */

static LaneValue masked_shift(LaneBuilder *b, LaneValue x, uint32_t count, uint32_t mask)
{
    return lane_and(b, lane_shift(b, LANE_USHR, x, count), lane_uint(b, mask));
}

static LaneValue count_bits(LaneBuilder *b, LaneValue x)
{
    x = lane_sub(b, x, masked_shift(b, x, 1, 0x55555555));
    x = lane_add(b, masked_shift(b, x, 0, 0x33333333), masked_shift(b, x, 2, 0x33333333));
    x = masked_shift(b, lane_add(b, x, lane_shift(b, LANE_USHR, x, 4)), 0, 0x0F0F0F0F);
    return lane_shift(b, LANE_USHR, lane_mul(b, x, lane_uint(b, 0x01010101)), 24);
}

static LaneValue highest_bit(LaneBuilder *b, LaneValue x)
{
    for (uint32_t count = 1; count < 32; count *= 2)
        x = lane_or(b, x, lane_shift(b, LANE_USHR, x, count));
    return lane_sub(b, count_bits(b, x), lane_int(b, 1));
}

static LaneValue reverse_bits(LaneBuilder *b, LaneValue x)
{
    uint32_t mask = UINT32_MAX;
    for (uint32_t count = 16; count; count /= 2) {
        mask ^= mask << count;
        x = lane_or(b, masked_shift(b, x, count, mask),
                    lane_shift(b, LANE_SHL, masked_shift(b, x, 0, mask), count));
    }
    return x;
}

static LaneValue field_mask(LaneBuilder *b, LaneValue bits)
{
    LaneValue all = lane_int(b, -1);
    return lane_select(b, lane_uless(b, bits, lane_int(b, 32)),
                       lane_not(b, lane_binary(b, LANE_SHL, all, bits)), all);
}

static LaneValue extract_field(LaneBuilder *b, bool is_signed, const LaneValue *x)
{
    LaneValue mask = field_mask(b, x[2]);
    LaneValue field =
        lane_and(b, lane_binary(b, is_signed ? LANE_SHR : LANE_USHR, x[0], x[1]), mask);
    if (!is_signed) return field;
    LaneValue sign = lane_and_not(b, mask, lane_shift(b, LANE_USHR, mask, 1));
    return lane_sub(b, lane_xor(b, field, sign), sign);
}

static LaneValue insert_field(LaneBuilder *b, const LaneValue *x)
{
    LaneValue mask = lane_binary(b, LANE_SHL, field_mask(b, x[3]), x[2]);
    return lane_or(b, lane_and_not(b, x[0], mask),
                   lane_and(b, lane_binary(b, LANE_SHL, x[1], x[2]), mask));
}

static LaneValue shift(LaneBuilder *b, LaneOp op, const LaneValue *x)
{
    return lane_binary(b, op, x[0], lane_cast(b, LANE_UCONVERT, lane_type(b, x[0]), x[1]));
}

static LaneValue scalarize_integer(LaneBuilder *b, Op op, bool is_signed, const LaneValue *x)
{
    switch (op) {
    case OP_DIV: return lane_binary(b, is_signed ? LANE_DIV : LANE_UDIV, x[0], x[1]);
    case OP_REM: return lane_binary(b, is_signed ? LANE_REM : LANE_UREM, x[0], x[1]);
    case OP_NOT:
    case OP_BIT_NOT: return lane_not(b, x[0]);
    case OP_AND:
    case OP_BIT_AND: return lane_and(b, x[0], x[1]);
    case OP_OR:
    case OP_BIT_OR: return lane_or(b, x[0], x[1]);
    case OP_XOR:
    case OP_BIT_XOR: return lane_xor(b, x[0], x[1]);
    case OP_SHIFT_LEFT: return shift(b, LANE_SHL, x);
    case OP_SHIFT_RIGHT: return shift(b, is_signed ? LANE_SHR : LANE_USHR, x);
    case OP_ABS: return is_signed ? lane_unary(b, LANE_ABS, x[0]) : x[0];
    case OP_SIGN: return lane_clamp(b, x[0], like(b, x[0], -1), like(b, x[0], 1));
    case OP_BITFIELD_EXTRACT: return extract_field(b, is_signed, x);
    case OP_BITFIELD_INSERT: return insert_field(b, x);
    case OP_BITFIELD_REVERSE: return reverse_bits(b, x[0]);
    case OP_BIT_COUNT: return count_bits(b, x[0]);
    case OP_FIND_LSB: return highest_bit(b, lane_and(b, x[0], lane_unary(b, LANE_NEG, x[0])));
    default:
        assert(op == OP_FIND_MSB);
        return highest_bit(
            b, lane_xor(b, x[0], is_signed ? lane_shift(b, LANE_SHR, x[0], 31) : lane_int(b, 0)));
    }
}

/* Floats. */

static LaneValue mix(LaneShader *s, LaneValue x, LaneValue y, LaneValue a)
{
    LaneBuilder *b = s->b;
    if (s->fuses) return lane_fma(b, y, a, lane_ternary(b, LANE_FNMA, x, a, x));
    return lane_add(b, lane_mul(b, x, lane_sub(b, like(b, a, 1), a)), lane_mul(b, y, a));
}

static LaneValue smoothstep(LaneBuilder *b, LaneValue low, LaneValue high, LaneValue x)
{
    LaneValue ratio = lane_div(b, lane_sub(b, x, low), lane_sub(b, high, low));
    LaneValue t = lane_clamp(b, ratio, like(b, x, 0), like(b, x, 1));
    return lane_mul(b, lane_mul(b, t, t), lane_fma(b, t, like(b, x, -2), like(b, x, 3)));
}

static LaneValue sign(LaneBuilder *b, LaneValue x)
{
    LaneValue zero = like(b, x, 0);
    return lane_select(b, lane_less(b, x, zero), like(b, x, -1),
                       lane_select(b, lane_less(b, zero, x), like(b, x, 1), zero));
}

/* Three normal powers of two reach from the least float to the greatest.  A subnormal result
 * is flushed to zero. */
static LaneValue scale_by_power(LaneBuilder *b, LaneValue x, LaneValue exponent)
{
    bool is_wide = lane_type(b, x) == LANE_F64;
    int32_t bias = is_wide ? 1023 : 127;
    LaneValue factors[3];
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        LaneValue part = lane_clamp(b, exponent, lane_int(b, 1 - bias), lane_int(b, bias));
        exponent = lane_sub(b, exponent, part);
        LaneValue field =
            lane_convert(b, is_wide ? LANE_I64 : LANE_I32, lane_add(b, part, lane_int(b, bias)));
        factors[i] =
            lane_bitcast(b, lane_type(b, x), lane_shift(b, LANE_SHL, field, is_wide ? 52 : 23));
    }
    x = lane_mul(b, lane_mul(b, lane_mul(b, x, factors[2]), factors[1]), factors[0]);
    LaneValue is_tiny =
        lane_less(b, lane_unary(b, LANE_ABS, x), like(b, x, is_wide ? DBL_MIN : FLT_MIN));
    return lane_select(b, is_tiny, lane_mul(b, x, like(b, x, 0)), x);
}

static LaneValue scalarize_elementary(LaneBuilder *b, Op op, const LaneValue *x)
{
    switch (op) {
    case OP_SIN: return lane_sin(b, x[0]);
    case OP_COS: return lane_cos(b, x[0]);
    case OP_TAN: return lane_tan(b, x[0]);
    case OP_ASIN: return lane_asin(b, x[0]);
    case OP_ACOS: return lane_acos(b, x[0]);
    case OP_ATAN: return lane_atan(b, x[0]);
    case OP_ATAN2: return lane_atan2(b, x[0], x[1]);
    case OP_SINH: return lane_sinh(b, x[0]);
    case OP_COSH: return lane_cosh(b, x[0]);
    case OP_TANH: return lane_tanh(b, x[0]);
    case OP_ASINH: return lane_asinh(b, x[0]);
    case OP_ACOSH: return lane_acosh(b, x[0]);
    case OP_ATANH: return lane_atanh(b, x[0]);
    case OP_POW: return lane_pow(b, x[0], x[1]);
    case OP_EXP: return lane_exp(b, x[0]);
    case OP_LOG: return lane_log(b, x[0]);
    case OP_EXP2: return lane_exp2(b, x[0]);
    default: assert(op == OP_LOG2); return lane_log2(b, x[0]);
    }
}

static LaneValue scalarize_float(LaneShader *s, Op op, const LaneValue *x)
{
    LaneBuilder *b = s->b;
    switch (op) {
    case OP_DIV: return lane_div(b, x[0], x[1]);
    case OP_RADIANS: return lane_mul(b, x[0], like(b, x[0], PI / 180));
    case OP_DEGREES: return lane_mul(b, x[0], like(b, x[0], 180 / PI));
    case OP_SQRT: return lane_unary(b, LANE_SQRT, x[0]);
    case OP_INVERSE_SQRT: return lane_div(b, like(b, x[0], 1), lane_unary(b, LANE_SQRT, x[0]));
    case OP_ABS: return lane_unary(b, LANE_ABS, x[0]);
    case OP_SIGN: return sign(b, x[0]);
    case OP_FLOOR: return lane_unary(b, LANE_FLOOR, x[0]);
    case OP_TRUNC: return lane_unary(b, LANE_TRUNC, x[0]);
    case OP_ROUND:
    case OP_ROUND_EVEN: return lane_unary(b, LANE_ROUND, x[0]);
    case OP_CEIL: return lane_unary(b, LANE_CEIL, x[0]);
    case OP_FRACT: return lane_sub(b, x[0], lane_unary(b, LANE_FLOOR, x[0]));
    case OP_MOD: /* unfused, or a quotient that rounds up would leave a negative remainder */
        return lane_sub(b, x[0],
                        lane_mul(b, x[1], lane_unary(b, LANE_FLOOR, lane_div(b, x[0], x[1]))));
    case OP_MIX: return mix(s, x[0], x[1], x[2]);
    case OP_STEP:
        return lane_select(b, lane_less(b, x[1], x[0]), like(b, x[0], 0), like(b, x[0], 1));
    case OP_SMOOTHSTEP: return smoothstep(b, x[0], x[1], x[2]);
    case OP_IS_NAN: return lane_not_equal(b, x[0], x[0]);
    case OP_IS_INF: return lane_equal(b, lane_unary(b, LANE_ABS, x[0]), like(b, x[0], INFINITY));
    case OP_FMA: return lane_fma(b, x[0], x[1], x[2]);
    case OP_LDEXP: return scale_by_power(b, x[0], x[1]);
    default: return scalarize_elementary(b, op, x);
    }
}

LaneValue scalarize_component(LaneShader *s, Op op, ScalarKind to, ScalarKind kind,
                              const LaneValue *x)
{
    LaneBuilder *b = s->b;
    switch (op) {
    case OP_NEG: return lane_unary(b, LANE_NEG, x[0]);
    case OP_ADD: return scalarize_add(s, x[0], x[1]);
    case OP_SUB: return scalarize_subtract(s, x[0], x[1]);
    case OP_MUL: return lane_mul(b, x[0], x[1]);
    case OP_LESS: return less(b, kind, x[0], x[1]);
    case OP_LESS_EQUAL: return less_equal(b, kind, x[0], x[1]);
    case OP_GREATER: return less(b, kind, x[1], x[0]);
    case OP_GREATER_EQUAL: return less_equal(b, kind, x[1], x[0]);
    case OP_EQUAL: return lane_equal(b, x[0], x[1]);
    case OP_NOT_EQUAL: return lane_not_equal(b, x[0], x[1]);
    case OP_SELECT: return lane_select(b, x[2], x[1], x[0]);
    case OP_CONVERT: return convert(b, to, kind, x[0]);
    case OP_BITCAST: return lane_bitcast(b, lane_type_of_scalar(to), x[0]);
    case OP_MIN: return extreme(s, LANE_MIN, kind, x[0], x[1]);
    case OP_MAX: return extreme(s, LANE_MAX, kind, x[0], x[1]);
    case OP_CLAMP: return clamp(s, kind, x[0], x[1], x[2]);
    case OP_MIN3: return extreme(s, LANE_MIN, kind, extreme(s, LANE_MIN, kind, x[0], x[1]), x[2]);
    case OP_MAX3: return extreme(s, LANE_MAX, kind, extreme(s, LANE_MAX, kind, x[0], x[1]), x[2]);
    case OP_MID3:
        return extreme(s, LANE_MAX, kind, extreme(s, LANE_MIN, kind, x[0], x[1]),
                       extreme(s, LANE_MIN, kind, extreme(s, LANE_MAX, kind, x[0], x[1]), x[2]));
    default:
        return scalar_is_float(kind) ? scalarize_float(s, op, x)
                                     : scalarize_integer(b, op, scalar_is_signed_integer(kind), x);
    }
}
