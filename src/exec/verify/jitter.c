/* jitter.c - makes a shader round as another correct implementation might.
 *
 * A value that is the rounded result of arithmetic moves by a few units in the last place.  One
 * that looks exact, as 3.0 does, stays: otherwise no comparison with a loop counter could be
 * trusted.  In the reference shader, what GLSL leaves undefined becomes an arbitrary number.  An
 * output that moves with any of this is one on which two correct programs may disagree. */
#include "exec/verify/harness.h"

/* A float whose last bits are all zero is taken to be exact. */
enum { INEXACT_BITS = 0xFF };

static bool rounds(Op op)
{
    if (op == OP_NEG || op == OP_SELECT || op == OP_BITCAST || op == OP_TRANSPOSE) return false;
    if (op >= OP_ABS && op <= OP_CEIL) return false;
    return op != OP_STEP && (op < OP_MIN || op > OP_CLAMP) && (op < OP_MIN3 || op > OP_MID3);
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

/* Half of the time an infinity or a NaN is passed on, for a later operation to replace: a number in
 * its place could be multiplied by zero, and hide that the result depends on it. */
static LaneValue arbitrary(Harness *harness, LaneValue value)
{
    LaneBuilder *b = harness->b;
    LaneType type = lane_type(b, value);
    LaneValue number = lane_div(b, lane_number(b, type, 0.25), noise_for(harness, value));
    LaneValue stays = lane_less(b, noise_for(harness, value), lane_number(b, type, 0));
    return lane_select(b, stays, value, number);
}

LaneValue harness_jitter(void *user, const Inst *inst, LaneValue value, bool is_result,
                         LaneValue mask)
{
    Harness *harness = user;
    LaneBuilder *b = harness->b;
    if (!(is_result ? rounds(inst->op) : rounds_inside(inst->op))) return value;

    LaneType type = lane_type(b, value);
    LaneValue noise = noise_for(harness, value);
    LaneValue ulps =
        lane_convert(b, type, harness_uniform(harness, LANE_I32, lane_uint(b, JITTER_ULPS)));
    LaneValue reach = lane_mul(b, ulps, lane_number(b, type, type == LANE_F32 ? 0x1p-23 : 0x1p-52));
    LaneValue moved = lane_fma(b, value, lane_mul(b, noise, reach), value);
    LaneValue last_bits = lane_and(b, low_bits(b, value), lane_uint(b, INEXACT_BITS));
    /* mix() may scale even exact ends by a weight that it has rounded. */
    if (is_result || inst->op != OP_MIX)
        moved = lane_select(b, lane_equal(b, last_bits, lane_uint(b, 0)), value, moved);
    if (!is_result || harness->subject->side != FIRST) return moved;

    return lane_select(b, is_defined(b, inst, value, mask), moved, arbitrary(harness, value));
}
