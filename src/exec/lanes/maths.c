/* maths.c - elementary functions: an exact reduction of the argument, then a polynomial.
 *
 * The coefficients, lowest power first, are minimax fits for relative error, each rounded to a
 * float before the rest were fitted again.  Nothing here branches or reads a table. */
#include "exec/lanes/maths.h"

#include <float.h>
#include <math.h>

#define PI 3.14159265358979323846F
#define LN_2 0.693147180559945309417F
#define SIGN_BIT 0x80000000U

/* Adding this to a float below 2^22 rounds it to an integer, which is left in the low bits. */
#define ROUNDER 0x1.8p23F

enum { MANTISSA_BITS = 23, EXPONENT_BIAS = 127 };

#define POLYNOMIAL(b, x, coefficients) polynomial(b, x, coefficients, COUNT_OF(coefficients))
#define ODD_SERIES(b, x, square, coefficients)                                                     \
    lane_fma(b, lane_mul(b, x, square), POLYNOMIAL(b, square, coefficients), x)

static LaneValue polynomial(LaneBuilder *b, LaneValue x, const float *coefficients, size_t count)
{
    LaneValue sum = lane_float(b, coefficients[--count]);
    while (count--)
        sum = lane_fma(b, sum, x, lane_float(b, coefficients[count]));
    return sum;
}

static LaneValue bits_of(LaneBuilder *b, LaneValue x)
{
    return lane_bitcast(b, LANE_I32, x);
}

static LaneValue float_of(LaneBuilder *b, LaneValue bits)
{
    return lane_bitcast(b, LANE_F32, bits);
}

static LaneValue plus(LaneBuilder *b, LaneValue x, float addend)
{
    return lane_add(b, x, lane_float(b, addend));
}

static LaneValue times(LaneBuilder *b, LaneValue x, float factor)
{
    return lane_mul(b, x, lane_float(b, factor));
}

static LaneValue linear(LaneBuilder *b, LaneValue x, float factor, float addend)
{
    return lane_fma(b, x, lane_float(b, factor), lane_float(b, addend));
}

static LaneValue is_below(LaneBuilder *b, LaneValue x, float limit)
{
    return lane_less(b, x, lane_float(b, limit));
}

static LaneValue flip_sign(LaneBuilder *b, LaneValue x, LaneValue sign)
{
    return float_of(b, lane_xor(b, bits_of(b, x), sign));
}

/* For an odd function that has been worked out on |x|. */
static LaneValue with_sign_of(LaneBuilder *b, LaneValue magnitude, LaneValue x)
{
    return flip_sign(b, magnitude, lane_and(b, bits_of(b, x), lane_uint(b, SIGN_BIT)));
}

/* NaN stays NaN. */
static LaneValue limit(LaneBuilder *b, LaneValue x, float low, float high)
{
    return lane_min(b, lane_float(b, high), lane_max(b, lane_float(b, low), x));
}

/* Exponentials and logarithms.  Subnormals count as zero here, as GLSL allows. */

/* 2^(whole + fraction), for a whole number from -127 to 128 and a fraction from 0 to 1. */
static LaneValue power_of_two(LaneBuilder *b, LaneValue whole, LaneValue fraction)
{
    static const float TERMS[] = {
        1, 0.693151295F, 0.240164593F, 0.0557995141F, 0.00901748054F, 0.00186695252F};
    LaneValue exponent = bits_of(b, plus(b, whole, ROUNDER + EXPONENT_BIAS));
    LaneValue scale = float_of(b, lane_shift(b, LANE_SHL, exponent, MANTISSA_BITS));
    return lane_mul(b, POLYNOMIAL(b, fraction, TERMS), scale);
}

LaneValue lane_exp2(LaneBuilder *b, LaneValue x)
{
    x = limit(b, x, -EXPONENT_BIAS, EXPONENT_BIAS + 1);
    LaneValue whole = lane_unary(b, LANE_FLOOR, x);
    return power_of_two(b, whole, lane_sub(b, x, whole));
}

LaneValue lane_exp(LaneBuilder *b, LaneValue x)
{
    LaneValue log2_e = lane_float(b, 0x1.715476p+0F);
    LaneValue log2_e_rest = lane_float(b, 0x1.4ae0cp-26F);
    x = limit(b, x, -88, 89);
    LaneValue whole = lane_unary(b, LANE_FLOOR, lane_mul(b, x, log2_e));
    LaneValue fraction = lane_ternary(b, LANE_FMS, x, log2_e, whole);
    return power_of_two(b, whole, lane_fma(b, x, log2_e_rest, fraction));
}

/* With x = m * 2^e and m near 1, log(m) = 2 atanh(s), where s = (m - 1) / (m + 1). */
LaneValue lane_log2(LaneBuilder *b, LaneValue x)
{
    static const float TERMS[] = {2.88539004F, 0.961821795F, 0.574606538F, 0.479871631F};
    LaneValue root_half = lane_uint(b, 0x3F3504F3);
    LaneValue shifted = lane_sub(b, bits_of(b, x), root_half);
    LaneValue e = lane_convert(b, LANE_F32, lane_shift(b, LANE_SHR, shifted, MANTISSA_BITS));
    LaneValue mantissa = lane_and(b, shifted, lane_uint(b, (1U << MANTISSA_BITS) - 1));
    LaneValue m = float_of(b, lane_add(b, mantissa, root_half));
    LaneValue s = lane_div(b, plus(b, m, -1), plus(b, m, 1));
    LaneValue result = lane_fma(b, s, POLYNOMIAL(b, lane_mul(b, s, s), TERMS), e);

    /* The exceptions are worked out beside the polynomial, not after it.  Only +inf and NaN can
     * win the first maximum, and all bits set are a NaN. */
    result = lane_max(b, result, plus(b, x, -FLT_MAX));
    LaneValue nan_if_negative = bits_of(b, is_below(b, x, 0));
    LaneValue lowest =
        float_of(b, lane_or(b, bits_of(b, lane_float(b, -INFINITY)), nan_if_negative));
    return lane_select(b, is_below(b, x, FLT_MIN), lowest, result);
}

LaneValue lane_log(LaneBuilder *b, LaneValue x)
{
    return times(b, lane_log2(b, x), LN_2);
}

LaneValue lane_pow(LaneBuilder *b, LaneValue x, LaneValue y)
{
    return lane_exp2(b, lane_mul(b, y, lane_log2(b, x)));
}

/* log(1 + x), corrected for what rounding the sum has lost. */
static LaneValue log_one_plus(LaneBuilder *b, LaneValue x)
{
    LaneValue sum = plus(b, x, 1);
    LaneValue lost = lane_div(b, lane_sub(b, x, plus(b, sum, -1)), sum);
    return lane_add(b, lane_log(b, sum), lane_max(b, lost, lane_float(b, -1)));
}

/* Circular functions. */

/* sin(x - turns * pi), negated if the lowest bit of `parity` is set.  Three floats hold pi to 72
 * bits.  Past 2^22 turns the count is wrong, and the clamp keeps the result a possible one. */
static LaneValue reduced_sine(LaneBuilder *b, LaneValue x, LaneValue turns, LaneValue parity)
{
    static const float PI_PARTS[] = {0x1.921fb6p+1F, -0x1.777a5cp-24F, -0x1.ee59dap-49F};
    static const float TERMS[] = {-0.166666597F, 0.00833306741F, -0.000198095455F, 2.60542402e-06F};
    for (size_t i = 0; i < COUNT_OF(PI_PARTS); i++)
        x = lane_fma(b, turns, lane_float(b, -PI_PARTS[i]), x);
    LaneValue square = lane_mul(b, x, x);
    x = flip_sign(b, x, lane_shift(b, LANE_SHL, bits_of(b, parity), 31));
    return limit(b, ODD_SERIES(b, x, square, TERMS), -1, 1);
}

LaneValue lane_sin(LaneBuilder *b, LaneValue x)
{
    LaneValue rounded = linear(b, x, 1 / PI, ROUNDER);
    return reduced_sine(b, x, plus(b, rounded, -ROUNDER), rounded);
}

LaneValue lane_cos(LaneBuilder *b, LaneValue x)
{
    LaneValue rounded = plus(b, linear(b, x, 1 / PI, 0.5F), ROUNDER);
    return reduced_sine(b, x, plus(b, plus(b, rounded, -ROUNDER), -0.5F), rounded);
}

LaneValue lane_tan(LaneBuilder *b, LaneValue x)
{
    return lane_div(b, lane_sin(b, x), lane_cos(b, x));
}

/* asin(|x|) up to one half; and beyond that, half of acos(|x|). */
static LaneValue reduced_arcsine(LaneBuilder *b, LaneValue x, LaneValue *is_small)
{
    static const float TERMS[] = {0.166667536F, 0.0749525204F, 0.0454760417F, 0.0241520908F,
                                  0.0422118045F};
    LaneValue size = lane_unary(b, LANE_ABS, x);
    *is_small = is_below(b, size, 0.5F);
    LaneValue square = lane_select(b, *is_small, lane_mul(b, x, x), linear(b, size, -0.5F, 0.5F));
    LaneValue root = lane_select(b, *is_small, size, lane_unary(b, LANE_SQRT, square));
    return ODD_SERIES(b, root, square, TERMS);
}

LaneValue lane_asin(LaneBuilder *b, LaneValue x)
{
    LaneValue is_small;
    LaneValue angle = reduced_arcsine(b, x, &is_small);
    return with_sign_of(b, lane_select(b, is_small, angle, linear(b, angle, -2, PI / 2)), x);
}

LaneValue lane_acos(LaneBuilder *b, LaneValue x)
{
    LaneValue is_small;
    LaneValue angle = with_sign_of(b, reduced_arcsine(b, x, &is_small), x);
    LaneValue start = lane_select(b, is_below(b, x, 0), lane_float(b, PI), lane_float(b, 0));
    return lane_select(b, is_small, lane_sub(b, lane_float(b, PI / 2), angle),
                       lane_fma(b, angle, lane_float(b, 2), start));
}

/* The angle of (x, y), neither negative, from the ratio of the lesser to the greater. */
static LaneValue first_quadrant_angle(LaneBuilder *b, LaneValue y, LaneValue x, LaneValue ratio)
{
    static const float TERMS[] = {-0.333331525F,  0.199937671F,  -0.14211002F,   0.106657512F,
                                  -0.0755155608F, 0.0432025157F, -0.0163611509F, 0.00291873305F};
    LaneValue square = lane_mul(b, ratio, ratio);
    LaneValue angle = ODD_SERIES(b, ratio, square, TERMS);
    return lane_select(b, lane_less(b, x, y), lane_sub(b, lane_float(b, PI / 2), angle), angle);
}

LaneValue lane_atan(LaneBuilder *b, LaneValue x)
{
    LaneValue size = lane_unary(b, LANE_ABS, x);
    LaneValue one = lane_float(b, 1);
    LaneValue ratio = lane_div(b, lane_min(b, one, size), lane_max(b, size, one));
    return with_sign_of(b, first_quadrant_angle(b, size, one, ratio), x);
}

LaneValue lane_atan2(LaneBuilder *b, LaneValue y, LaneValue x)
{
    LaneValue rise = lane_unary(b, LANE_ABS, y);
    LaneValue run = lane_unary(b, LANE_ABS, x);
    /* The ratio is NaN if an operand is, but neither at the origin nor for two infinities. */
    LaneValue lesser = lane_min(b, lane_float(b, FLT_MAX), lane_min(b, run, rise));
    LaneValue greater = lane_max(b, lane_float(b, FLT_TRUE_MIN), lane_max(b, rise, run));
    LaneValue angle = first_quadrant_angle(b, rise, run, lane_div(b, lesser, greater));
    angle = lane_select(b, is_below(b, x, 0), lane_sub(b, lane_float(b, PI), angle), angle);
    return with_sign_of(b, angle, y);
}

/* Hyperbolic functions.  Near zero their definitions would cancel, so series are used there. */

/* (e^x + sign * e^-x) / 2 */
static LaneValue mean_of_exponentials(LaneBuilder *b, LaneValue x, float sign)
{
    LaneValue power = lane_exp(b, x);
    return lane_fma(b, power, lane_float(b, 0.5F), lane_div(b, lane_float(b, sign / 2), power));
}

LaneValue lane_sinh(LaneBuilder *b, LaneValue x)
{
    static const float TERMS[] = {0.166667178F, 0.00833022315F, 0.000203766336F};
    LaneValue size = lane_unary(b, LANE_ABS, x);
    LaneValue square = lane_mul(b, x, x);
    return lane_select(b, is_below(b, size, 1), ODD_SERIES(b, x, square, TERMS),
                       with_sign_of(b, mean_of_exponentials(b, size, -1), x));
}

LaneValue lane_cosh(LaneBuilder *b, LaneValue x)
{
    return mean_of_exponentials(b, lane_unary(b, LANE_ABS, x), 1);
}

LaneValue lane_tanh(LaneBuilder *b, LaneValue x)
{
    static const float TERMS[] = {-0.333332777F, 0.133313119F, -0.0537278131F, 0.0205975156F,
                                  -0.00565606728F};
    LaneValue size = lane_unary(b, LANE_ABS, x);
    LaneValue square = lane_mul(b, x, x);
    LaneValue lack = lane_div(b, lane_float(b, -2), plus(b, lane_exp(b, times(b, size, 2)), 1));
    return lane_select(b, is_below(b, square, 0.4F), ODD_SERIES(b, x, square, TERMS),
                       with_sign_of(b, plus(b, lack, 1), x));
}

/* log(1 + excess); or, where squaring x to find that may have overflowed, log(2 x). */
static LaneValue inverse_hyperbolic(LaneBuilder *b, LaneValue x, LaneValue excess)
{
    LaneValue is_moderate = is_below(b, x, 0x1p30F);
    LaneValue logarithm = log_one_plus(b, lane_select(b, is_moderate, excess, x));
    return lane_select(b, is_moderate, logarithm, plus(b, logarithm, LN_2));
}

LaneValue lane_asinh(LaneBuilder *b, LaneValue x)
{
    LaneValue size = lane_unary(b, LANE_ABS, x);
    LaneValue square = lane_mul(b, x, x);
    LaneValue root = lane_unary(b, LANE_SQRT, plus(b, square, 1));
    LaneValue excess = lane_add(b, size, lane_div(b, square, plus(b, root, 1)));
    return with_sign_of(b, inverse_hyperbolic(b, size, excess), x);
}

LaneValue lane_acosh(LaneBuilder *b, LaneValue x)
{
    LaneValue above_one = plus(b, x, -1);
    LaneValue root = lane_unary(b, LANE_SQRT, lane_mul(b, above_one, plus(b, x, 1)));
    return inverse_hyperbolic(b, x, lane_add(b, above_one, root));
}

LaneValue lane_atanh(LaneBuilder *b, LaneValue x)
{
    LaneValue size = lane_unary(b, LANE_ABS, x);
    LaneValue ratio = lane_div(b, times(b, size, 2), lane_sub(b, lane_float(b, 1), size));
    return with_sign_of(b, times(b, log_one_plus(b, ratio), 0.5F), x);
}

/* Half floats have 13 fewer bits of mantissa, and an exponent whose bias is less by 112. */

enum { HALF_SHIFT = 13, HALF_INFINITY = 0x7C00, HALF_NAN = 0x7E00, HALF_SIGN = 0x8000 };

LaneValue lane_float_to_half(LaneBuilder *b, LaneValue x)
{
    LaneValue size = lane_unary(b, LANE_ABS, x);
    LaneValue bits = bits_of(b, size);
    LaneValue is_odd = lane_and(b, lane_shift(b, LANE_USHR, bits, HALF_SHIFT), lane_int(b, 1));
    LaneValue rebiased = lane_sub(b, bits, lane_uint(b, (112U << MANTISSA_BITS) - 0xFFF));
    LaneValue normal = lane_shift(b, LANE_USHR, lane_add(b, rebiased, is_odd), HALF_SHIFT);
    LaneValue subnormal = lane_cast(b, LANE_NEAREST, LANE_I32, times(b, size, 0x1p24F));
    LaneValue half = lane_select(b, is_below(b, size, 0x1p-14F), subnormal,
                                 lane_umin(b, normal, lane_int(b, HALF_INFINITY)));
    LaneValue sign = lane_shift(b, LANE_USHR, bits_of(b, x), 16);
    half = lane_or(b, half, lane_and(b, sign, lane_int(b, HALF_SIGN)));
    /* The sign of a NaN depends on the processor, so it is dropped. */
    return lane_select(b, lane_equal(b, x, x), half, lane_int(b, HALF_NAN));
}

LaneValue lane_half_to_float(LaneBuilder *b, LaneValue half)
{
    LaneValue size = lane_and(b, half, lane_int(b, HALF_SIGN - 1));
    LaneValue shifted = lane_shift(b, LANE_SHL, size, HALF_SHIFT);
    LaneValue finite = bits_of(b, times(b, float_of(b, shifted), 0x1p112F));
    LaneValue bits = lane_select(b, lane_less(b, size, lane_int(b, HALF_INFINITY)), finite,
                                 lane_or(b, shifted, bits_of(b, lane_float(b, INFINITY))));
    LaneValue sign = lane_shift(b, LANE_SHL, lane_and(b, half, lane_int(b, HALF_SIGN)), 16);
    return float_of(b, lane_or(b, bits, sign));
}
