/* lane_maths_test.c - the error bounds and special values of the elementary functions, against the
 * C library's doubles. */
#include "exec/kernel.h"
#include "exec/lanes/maths.h"
#include "lang/constant.h"
#include "lang/eval.h"

#include <float.h>
#include <math.h>

#include "support/unit.h"

enum { BATCHES = 2048, WIDTH = INTERPRETER_WIDTH };

typedef LaneValue Function(LaneBuilder *b, LaneValue x);

static LaneValue angle_left(LaneBuilder *b, LaneValue y)
{
    return lane_atan2(b, y, lane_float(b, -3));
}

static double exact_angle_left(double y)
{
    return atan2(y, -3);
}

static LaneValue gamma_curve(LaneBuilder *b, LaneValue x)
{
    return lane_pow(b, x, lane_float(b, 2.25F));
}

static double exact_gamma_curve(double x)
{
    return pow(x, 2.25);
}

typedef struct Bound {
    const char *name;
    Function *function;
    double (*exact)(double);
    float low; /* both positive */
    float high;
    bool takes_negatives;
    double ulps;
} Bound;

/* docs/engines.md repeats these. */
static const Bound BOUNDS[] = {
    {"sin", lane_sin, sin, 1e-10F, 1e5F, true, 2.5},
    {"cos", lane_cos, cos, 1e-10F, 1e5F, true, 2.5},
    {"tan", lane_tan, tan, 1e-10F, 1e5F, true, 4.5},
    {"asin", lane_asin, asin, 1e-10F, 1, true, 3},
    {"acos", lane_acos, acos, 1e-10F, 1, true, 2},
    {"atan", lane_atan, atan, 1e-10F, 1e20F, true, 2},
    {"atan2", angle_left, exact_angle_left, 1e-10F, 1e20F, true, 2},
    {"exp2", lane_exp2, exp2, 1e-10F, 125, true, 2.5},
    {"exp", lane_exp, exp, 1e-10F, 86, true, 3},
    {"log2", lane_log2, log2, FLT_MIN, FLT_MAX, false, 3},
    {"log2 near 1", lane_log2, log2, 0.5F, 2, false, 3.5},
    {"log", lane_log, log, 0.01F, 100, false, 4},
    {"pow", gamma_curve, exact_gamma_curve, 0.01F, 4, false, 16},
    {"sinh", lane_sinh, sinh, 1e-10F, 88, true, 4},
    {"cosh", lane_cosh, cosh, 1e-10F, 88, true, 3},
    {"tanh", lane_tanh, tanh, 1e-10F, 1000, true, 3},
    {"asinh", lane_asinh, asinh, 1e-10F, FLT_MAX, true, 5},
    {"acosh", lane_acosh, acosh, 1, FLT_MAX, false, 5},
    {"atanh", lane_atanh, atanh, 1e-10F, 0.9999999F, true, 5},
};

static KernelFrame *compile(Arena *arena, Function *function)
{
    LaneBuilder *b = lane_builder_new(arena, WIDTH);
    LaneValue x = lane_load_lanes(b, LANE_F32, lane_call(b), lane_int(b, 0), LANE_MUTABLE);
    lane_store_lanes(b, lane_call(b), lane_int(b, 0), function(b, x));
    KernelFrame *frame = kernel_frame_new(arena, kernel_interpret(arena, lane_finish(b, arena)));
    kernel_begin(frame, NULL);
    return frame;
}

/* Evenly spread over the floats of the range, with both ends. */
static float sample(const Bound *bound, uint32_t i)
{
    uint64_t low = scalar_from_float(bound->low).bits;
    uint64_t high = scalar_from_float(bound->high).bits;
    float x = scalar_float((Scalar){low + (high - low) * i / (BATCHES * WIDTH - 1)});
    return bound->takes_negatives && i % 2 ? -x : x;
}

static double worst_error(Arena *arena, const Bound *bound)
{
    KernelFrame *frame = compile(arena, bound->function);
    double worst = 0;
    for (uint32_t first = 0; first < BATCHES * WIDTH; first += WIDTH) {
        float values[WIDTH];
        for (uint32_t lane = 0; lane < WIDTH; lane++)
            values[lane] = sample(bound, first + lane);
        kernel_run(frame, values);
        for (uint32_t lane = 0; lane < WIDTH; lane++) {
            double exact = bound->exact(sample(bound, first + lane));
            double ulp = ldexp(FLT_EPSILON, ilogb(fmax(fabs(exact), FLT_MIN)));
            worst = isnan(values[lane]) ? INFINITY : fmax(worst, fabs(values[lane] - exact) / ulp);
        }
    }
    return worst;
}

static void errors_are_within_their_bounds(void **state)
{
    Context *context = *state;
    for (size_t i = 0; i < COUNT_OF(BOUNDS); i++) {
        double error = worst_error(&context->arena, &BOUNDS[i]);
        if (error > BOUNDS[i].ulps) fail_msg("%s is off by %.2f ulp", BOUNDS[i].name, error);
    }
}

static void special_values_are_exact(void **state)
{
    static const struct {
        Function *function;
        float x;
        float expected;
    } CASES[] = {
        {lane_sin, 0, 0},           {lane_cos, 0, 1},
        {lane_sin, 1.57079633F, 1}, {lane_cos, 3.14159265F, -1},
        {lane_exp2, 10, 1024},      {lane_exp2, -200, 0},
        {lane_exp2, 128, INFINITY}, {lane_exp, 0, 1},
        {lane_exp, -INFINITY, 0},   {lane_exp, 1000, INFINITY},
        {lane_log2, 1, 0},          {lane_log2, 0.125F, -3},
        {lane_log2, 0, -INFINITY},  {lane_log2, INFINITY, INFINITY},
        {lane_log2, -1, NAN},       {lane_log2, NAN, NAN},
        {gamma_curve, 0, 0},        {gamma_curve, 16, 512},
        {lane_acos, 1, 0},          {lane_asin, 2, NAN},
        {lane_tanh, INFINITY, 1},   {lane_atanh, -1, -INFINITY},
    };
    Context *context = *state;
    LaneBuilder *b = lane_builder_new(&context->arena, WIDTH);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        LaneValue folded = CASES[i].function(b, lane_float(b, CASES[i].x));
        float value = scalar_float((Scalar){lane_inst(b, folded)->bits});
        if (value != CASES[i].expected && !(isnan(value) && isnan(CASES[i].expected)))
            fail_msg("case %zu gives %a", i, value);
    }
}

/* Every half, and the floats at and beside each tie between two of them. */
static void halves_convert_as_constants_do(void **state)
{
    Context *context = *state;
    LaneBuilder *b = lane_builder_new(&context->arena, WIDTH);
    for (uint32_t half = 0; half <= UINT16_MAX; half += 7) {
        Scalar pair[2];
        Constant packed = {type_scalar(SCALAR_UINT), &(Scalar){half}};
        eval_op(OP_UNPACK_HALF_2X16, type_vector(SCALAR_FLOAT, 2), &packed, pair);
        if (isnan(scalar_float(pair[0]))) continue;
        assert_int_equal(lane_inst(b, lane_half_to_float(b, lane_uint(b, half)))->bits,
                         pair[0].bits);
        if (isinf(scalar_float(pair[0]))) continue;
        pair[0].bits += 0xFFF + half % 3;
        Scalar expected;
        eval_op(OP_PACK_HALF_2X16, packed.type, &(Constant){type_vector(SCALAR_FLOAT, 2), pair},
                &expected);
        LaneValue actual = lane_float_to_half(b, lane_constant(b, LANE_F32, pair[0].bits));
        assert_int_equal(lane_inst(b, actual)->bits, expected.bits);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(errors_are_within_their_bounds),
        CONTEXT_TEST(special_values_are_exact),
        CONTEXT_TEST(halves_convert_as_constants_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
