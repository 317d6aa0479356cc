/* jitter.c - makes a shader round as another correct implementation might.
 *
 * A value that is the rounded result of arithmetic moves by a few units in the last place.  One
 * that looks exact, as 3.0 does, stays: otherwise no comparison with a loop counter could be
 * trusted.  In the reference shader, what GLSL leaves undefined becomes an arbitrary number; or, if
 * JITTER_ULPS is zero, a NaN that not even min() or clamp() stops.  An output that moves with any
 * of this is one on which two correct programs may disagree. */
#include "exec/verify/harness.h"

#include <math.h>

/* A float whose last bits are all zero is taken to be exact. */
enum { INEXACT_BITS = 0xFF };

static bool picks_an_operand(Op op)
{
    return (op >= OP_MIN && op <= OP_CLAMP) || (op >= OP_MIN3 && op <= OP_MID3);
}

static bool hides_nan(Op op)
{
    return picks_an_operand(op) || op == OP_STEP || op == OP_SMOOTHSTEP || op == OP_SIGN;
}

static bool rounds(Op op)
{
    if (op == OP_NEG || op == OP_SELECT || op == OP_BITCAST || op == OP_TRANSPOSE) return false;
    if (op >= OP_ABS && op <= OP_CEIL) return false;
    return op != OP_STEP && !picks_an_operand(op);
}

/* These round on the way too, and may cancel most of what they have rounded. */
static bool rounds_inside(Op op)
{
    return op == OP_MOD || op == OP_MIX || op == OP_SMOOTHSTEP || op == OP_POW || op == OP_FMA ||
           (op >= OP_LENGTH && op <= OP_INVERSE && op != OP_TRANSPOSE);
}

static LaneValue low_bits(LaneBuilder *b, LaneValue value)
{
    if (lane_type(b, value) == LANE_F32) return lane_bitcast(b, LANE_I32, value);
    return lane_low(b, lane_bitcast(b, LANE_I64, value));
}

/* From -1 to 1.  It depends on the value and not on the lane, so what is uniform stays so. */
static LaneValue noise_for(Harness *harness, LaneValue value)
{
    LaneBuilder *b = harness->b;
    LaneValue seed = harness_uniform(harness, LANE_I32, lane_uint(b, JITTER_SEED));
    LaneValue site = harness_scramble(b, lane_add(b, seed, lane_uint(b, harness->jitter_sites++)));
    LaneValue fraction =
        harness_fraction(b, harness_scramble(b, lane_xor(b, site, low_bits(b, value))));
    LaneValue noise = lane_fma(b, fraction, lane_float(b, 2), lane_float(b, -1));
    return lane_convert(b, lane_type(b, value), noise);
}

static LaneValue whole_quads(LaneBuilder *b, LaneValue mask)
{
    mask = lane_and(b, mask, lane_quad(b, mask, LANE_QUAD_PATTERN(1, 0, 3, 2)));
    return lane_and(b, mask, lane_quad(b, mask, LANE_QUAD_PATTERN(2, 3, 0, 1)));
}

static LaneValue is_defined(LaneBuilder *b, const Inst *inst, LaneValue value, LaneValue mask)
{
    LaneValue zero = lane_number(b, lane_type(b, value), 0);
    LaneValue is_finite = lane_equal(b, lane_mul(b, value, zero), zero);
    if (!op_has(inst->op, OPF_READS_QUAD) || !lane_is_varying(b, value)) return is_finite;
    return lane_and(b, is_finite, whole_quads(b, mask));
}

static LaneValue jitter_ulps(Harness *harness)
{
    return harness_uniform(harness, LANE_I32, lane_uint(harness->b, JITTER_ULPS));
}

static LaneValue moved(Harness *harness, LaneValue value, bool even_if_exact)
{
    LaneBuilder *b = harness->b;
    LaneType type = lane_type(b, value);
    LaneValue ulp = lane_number(b, type, type == LANE_F32 ? 0x1p-23 : 0x1p-52);
    LaneValue reach = lane_mul(b, lane_convert(b, type, jitter_ulps(harness)), ulp);
    LaneValue result = lane_fma(b, value, lane_mul(b, noise_for(harness, value), reach), value);
    if (even_if_exact) return result;
    LaneValue last_bits = lane_and(b, low_bits(b, value), lane_uint(b, INEXACT_BITS));
    return lane_select(b, lane_equal(b, last_bits, lane_uint(b, 0)), value, result);
}

static LaneValue spreads_nan(Harness *harness)
{
    return lane_equal(harness->b, jitter_ulps(harness), lane_uint(harness->b, 0));
}

static LaneValue undefined_value(Harness *harness, LaneValue value)
{
    LaneBuilder *b = harness->b;
    LaneType type = lane_type(b, value);
    /* Half are small whole numbers, as 0 / x and x / x are folded to.  The others are high powers,
     * often huge, as suits an infinity. */
    LaneValue base = lane_div(b, lane_number(b, type, 0.5), noise_for(harness, value));
    LaneValue cube = lane_mul(b, base, lane_mul(b, base, base));
    LaneValue is_mild = lane_less(b, noise_for(harness, value), lane_number(b, type, 0));
    LaneValue arbitrary = lane_select(b, is_mild, lane_unary(b, LANE_TRUNC, base),
                                      lane_mul(b, cube, lane_mul(b, cube, cube)));
    return lane_select(b, spreads_nan(harness), lane_number(b, type, NAN), arbitrary);
}

/* Sees all the operands of an operation that would hide a NaN, and then each of its results. */
static LaneValue keep_nan(Harness *harness, LaneValue value, bool is_result)
{
    LaneBuilder *b = harness->b;
    bool is_first_operand = !is_result && !harness->is_among_operands;
    harness->is_among_operands = !is_result;
    if (is_result)
        return lane_select(b, lane_and(b, harness->took_nan, spreads_nan(harness)),
                           lane_number(b, lane_type(b, value), NAN), value);
    LaneValue is_nan = lane_not_equal(b, value, value);
    harness->took_nan = is_first_operand ? is_nan : lane_or(b, harness->took_nan, is_nan);
    return value;
}

LaneValue harness_jitter(void *user, const Inst *inst, LaneValue value, bool is_result,
                         LaneValue mask)
{
    Harness *harness = user;
    LaneBuilder *b = harness->b;
    bool is_reference = harness->subject->side == FIRST;
    if (is_reference && hides_nan(inst->op)) value = keep_nan(harness, value, is_result);
    /* mix() may scale even exact ends by a weight that it has rounded. */
    if (!is_result)
        return rounds_inside(inst->op) ? moved(harness, value, inst->op == OP_MIX) : value;
    if (!rounds(inst->op)) return value;

    LaneValue result = moved(harness, value, false);
    if (!is_reference) return result;
    return lane_select(b, is_defined(b, inst, value, mask), result,
                       undefined_value(harness, value));
}
