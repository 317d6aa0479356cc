/* functions.c - the IR's by-component operations, as vec4 arithmetic. */
#include "emit/vec4/compute.h"

#define PI 3.14159265358979F
#define LOG2_E 1.44269504088896F

static Vec scaled(Generator *g, Vec x, float factor)
{
    return vec_mul(g, x, vec_number(g, factor));
}

static Vec plus(Generator *g, Vec x, float term)
{
    return vec_add(g, x, vec_number(g, term));
}

static Vec is_negative(Generator *g, Vec x)
{
    return vec_compare(g, OP_LESS, x, vec_number(g, 0));
}

/* The magnitude, negated where `sign` is negative. */
static Vec signed_as(Generator *g, Vec magnitude, Vec sign)
{
    return vec_select(g, is_negative(g, sign), vec_negated(g, magnitude), magnitude);
}

static Vec floored(Generator *g, Vec x)
{
    return vec_unary(g, SHALE_VEC4_FLR, x);
}

/* Unlike x * RSQ(x), this is right at zero. */
static Vec square_root(Generator *g, Vec x)
{
    return vec_unary(g, SHALE_VEC4_RCP, vec_unary(g, SHALE_VEC4_RSQ, x));
}

/* ---- Transcendentals ---- */

/* The highest coefficient comes first. */
static Vec polynomial(Generator *g, Vec x, const float *coefficients, size_t count)
{
    Vec sum = vec_number(g, coefficients[0]);
    for (size_t i = 1; i < count; i++)
        sum = vec_mad(g, sum, x, vec_number(g, coefficients[i]));
    return sum;
}

/* Without the opcode: a triangle wave between -pi/2 and pi/2, through the sine's Taylor series. */
static Vec wave(Generator *g, ShaleVec4Opcode opcode, Vec x)
{
    static const float SERIES[] = {-1 / 39916800.F, 1 / 362880.F, -1 / 5040.F,
                                   1 / 120.F,       -1 / 6.F,     1};
    if (generator_has(g, opcode)) return vec_unary(g, opcode, x);
    Vec turns = plus(g, scaled(g, x, 0.5F / PI), opcode == SHALE_VEC4_SIN ? -0.25F : 0);
    Vec folded = vec_abs(g, plus(g, vec_unary(g, SHALE_VEC4_FRC, turns), -0.5F));
    Vec angle = plus(g, scaled(g, folded, 2 * PI), -PI / 2);
    return vec_mul(g, angle, polynomial(g, vec_mul(g, angle, angle), SERIES, COUNT_OF(SERIES)));
}

/* Abramowitz and Stegun, formula 4.4.46. */
static Vec arc_cosine(Generator *g, Vec x)
{
    static const float SERIES[] = {-0.0012624911F, 0.0066700901F, -0.0170881256F, 0.0308918810F,
                                   -0.0501743046F, 0.0889789874F, -0.2145988016F, 1.5707963050F};
    Vec size = vec_abs(g, x);
    Vec root = square_root(g, plus(g, vec_negated(g, size), 1));
    Vec angle = vec_mul(g, root, polynomial(g, size, SERIES, COUNT_OF(SERIES)));
    Vec opposite = plus(g, vec_negated(g, angle), PI);
    return vec_select(g, is_negative(g, x), opposite, angle);
}

/* Formula 4.4.49 gives the angle in the first octant, which is then mirrored. */
static Vec arc_tangent(Generator *g, Vec y, Vec x)
{
    static const float SERIES[] = {0.0028662257F,  -0.0161657367F, 0.0429096138F,
                                   -0.0752896400F, 0.1065626393F,  -0.1420889944F,
                                   0.1999355085F,  -0.3333314528F, 1};
    Vec rise = vec_abs(g, y);
    Vec run = atom_is(x->at[0], 1) && x->size == 1 ? x : vec_abs(g, x);
    Vec lesser = vec_binary(g, SHALE_VEC4_MIN, rise, run);
    Vec slope = vec_div(g, lesser, vec_binary(g, SHALE_VEC4_MAX, rise, run));
    Vec angle =
        vec_mul(g, slope, polynomial(g, vec_mul(g, slope, slope), SERIES, COUNT_OF(SERIES)));
    Vec mirrored = plus(g, vec_negated(g, angle), PI / 2);
    angle = vec_select(g, vec_compare(g, OP_LESS, run, rise), mirrored, angle);
    if (!atoms_equal(run->at[0], x->at[0])) {
        mirrored = plus(g, vec_negated(g, angle), PI);
        angle = vec_select(g, is_negative(g, x), mirrored, angle);
    }
    return signed_as(g, angle, y);
}

static Vec exponential(Generator *g, Vec x)
{
    return vec_unary(g, SHALE_VEC4_EX2, scaled(g, x, LOG2_E));
}

static Vec logarithm(Generator *g, Vec x)
{
    return scaled(g, vec_unary(g, SHALE_VEC4_LG2, x), 1 / LOG2_E);
}

static Vec hyperbolic(Generator *g, Op op, Vec x)
{
    /* Beyond 10, tanh rounds to 1; the clamp keeps the exponentials finite. */
    Vec up =
        exponential(g, op == OP_TANH ? vec_clamp(g, x, vec_number(g, -10), vec_number(g, 10)) : x);
    Vec down = vec_unary(g, SHALE_VEC4_RCP, up);
    Vec difference = vec_sub(g, up, down);
    Vec sum = vec_add(g, up, down);
    return op == OP_TANH ? vec_div(g, difference, sum)
                         : scaled(g, op == OP_SINH ? difference : sum, 0.5F);
}

/* log(x + sqrt(x * x + term)) */
static Vec area(Generator *g, Vec x, float term)
{
    return logarithm(g, vec_add(g, x, square_root(g, vec_mad(g, x, x, vec_number(g, term)))));
}

static Vec transcendental(Generator *g, Op op, Vec x, Vec y)
{
    switch (op) {
    case OP_RADIANS: return scaled(g, x, PI / 180);
    case OP_DEGREES: return scaled(g, x, 180 / PI);
    case OP_SIN: return wave(g, SHALE_VEC4_SIN, x);
    case OP_COS: return wave(g, SHALE_VEC4_COS, x);
    case OP_TAN: y = wave(g, SHALE_VEC4_COS, x); return vec_div(g, wave(g, SHALE_VEC4_SIN, x), y);
    case OP_ASIN: return plus(g, vec_negated(g, arc_cosine(g, x)), PI / 2);
    case OP_ACOS: return arc_cosine(g, x);
    case OP_ATAN: return arc_tangent(g, x, vec_number(g, 1));
    case OP_ATAN2: return arc_tangent(g, x, y);
    case OP_ASINH: return signed_as(g, area(g, vec_abs(g, x), 1), x);
    case OP_ACOSH: return area(g, x, -1);
    case OP_ATANH:
        y = plus(g, vec_negated(g, x), 1);
        return scaled(g, logarithm(g, vec_div(g, plus(g, x, 1), y)), 0.5F);
    case OP_POW: return vec_binary(g, SHALE_VEC4_POW, x, y);
    case OP_EXP: return exponential(g, x);
    case OP_LOG: return logarithm(g, x);
    case OP_EXP2: return vec_unary(g, SHALE_VEC4_EX2, x);
    case OP_LOG2: return vec_unary(g, SHALE_VEC4_LG2, x);
    case OP_SQRT: return square_root(g, x);
    case OP_INVERSE_SQRT: return vec_unary(g, SHALE_VEC4_RSQ, x);
    default: return hyperbolic(g, op, x);
    }
}

/* ---- The rest ---- */

/* The half keeps the reciprocal's rounding from crossing a whole number. */
static Vec integer_quotient(Generator *g, Vec x, Vec y)
{
    Vec divisor = vec_abs(g, y);
    Vec size = floored(g, vec_div(g, plus(g, vec_abs(g, x), 0.5F), divisor));
    return signed_as(g, size, vec_mul(g, x, y));
}

/* A tie goes up only from an odd number. */
static Vec round_to_even(Generator *g, Vec x)
{
    Vec below = floored(g, x);
    Vec rest = vec_sub(g, x, below);
    Vec is_odd = vec_unary(g, SHALE_VEC4_FRC, scaled(g, below, 0.5F));
    Vec if_tie = vec_compare(g, OP_GREATER, is_odd, vec_number(g, 0));
    Vec is_tie = vec_compare(g, OP_EQUAL, rest, vec_number(g, 0.5F));
    Vec is_above = vec_compare(g, OP_GREATER, rest, vec_number(g, 0.5F));
    return vec_add(g, below, vec_mad(g, is_tie, if_tie, is_above));
}

static Vec smoothstep(Generator *g, Vec low, Vec high, Vec x)
{
    Vec width = vec_sub(g, high, low);
    Vec t = vec_clamp(g, vec_div(g, vec_sub(g, x, low), width), vec_number(g, 0), vec_number(g, 1));
    Vec square = vec_mul(g, t, t);
    return vec_mul(g, square, plus(g, scaled(g, t, -2), 3));
}

static Vec least(Generator *g, Vec x, Vec y)
{
    return vec_binary(g, SHALE_VEC4_MIN, x, y);
}

static Vec greatest(Generator *g, Vec x, Vec y)
{
    return vec_binary(g, SHALE_VEC4_MAX, x, y);
}

_Noreturn static void refuse_operation(Generator *g, Op op)
{
    const char *spelling = op == OP_BITCAST ? "a cast of bits" : op_spelling(op);
    if (op == OP_IS_NAN || op == OP_IS_INF)
        REFUSE(g, "a vec4 target promises no infinity or NaN, which '%s' needs", spelling);
    REFUSE(g, "a vec4 target has no bit operations, such as '%s'", spelling);
}

/* Operands are computed into variables first wherever two make steps: C leaves their order open. */
Vec vec_operate(Generator *g, Op op, ScalarKind scalar, const Vec *args)
{
    Vec x = args[0];
    Vec y = args[1];
    Vec z = args[2];
    if (op_is_comparison(op)) return vec_compare(g, op, x, y);
    if (op >= OP_RADIANS && op <= OP_INVERSE_SQRT) return transcendental(g, op, x, y);
    switch (op) {
    case OP_NEG: return vec_negated(g, x);
    case OP_ADD: return vec_add(g, x, y);
    case OP_SUB: return vec_sub(g, x, y);
    case OP_AND:
    case OP_MUL: return vec_mul(g, x, y);
    case OP_DIV: return scalar == SCALAR_FLOAT ? vec_div(g, x, y) : integer_quotient(g, x, y);
    case OP_REM: return vec_mad(g, vec_negated(g, y), integer_quotient(g, x, y), x);
    case OP_MOD: return vec_mad(g, vec_negated(g, y), floored(g, vec_div(g, x, y)), x);
    case OP_NOT: return vec_sub(g, vec_number(g, 1), x);
    case OP_XOR: return vec_compare(g, OP_NOT_EQUAL, x, y);
    case OP_SELECT: return vec_select(g, z, y, x);
    case OP_ABS: return vec_abs(g, x);
    case OP_SIGN: y = is_negative(g, x); return vec_sub(g, is_negative(g, vec_negated(g, x)), y);
    case OP_FLOOR: return floored(g, x);
    case OP_CEIL: return vec_negated(g, floored(g, vec_negated(g, x)));
    case OP_TRUNC: return signed_as(g, floored(g, vec_abs(g, x)), x);
    case OP_ROUND: return floored(g, plus(g, x, 0.5F));
    case OP_ROUND_EVEN: return round_to_even(g, x);
    case OP_FRACT: return vec_unary(g, SHALE_VEC4_FRC, x);
    case OP_MIN: return least(g, x, y);
    case OP_OR:
    case OP_MAX: return greatest(g, x, y);
    case OP_CLAMP: return vec_clamp(g, x, y, z);
    case OP_MIX: return vec_mix(g, x, y, z);
    case OP_STEP: return vec_compare(g, OP_GREATER_EQUAL, y, x);
    case OP_SMOOTHSTEP: return smoothstep(g, x, y, z);
    case OP_FMA: return vec_mad(g, x, y, z);
    case OP_LDEXP: return vec_mul(g, x, vec_unary(g, SHALE_VEC4_EX2, y));
    case OP_MIN3: return least(g, least(g, x, y), z);
    case OP_MAX3: return greatest(g, greatest(g, x, y), z);
    case OP_MID3: z = least(g, greatest(g, x, y), z); return greatest(g, least(g, x, y), z);
    default: refuse_operation(g, op);
    }
}
