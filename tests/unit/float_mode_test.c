/* float_mode_test.c - the host's floating-point mode changes no result, and is left as found. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for feenableexcept */
#include "support/errand.h"
#include "support/unit.h"

#include <fenv.h>

#if defined(__SSE__)
#include <xmmintrin.h>
#endif

/* It folds and computes results that are inexact, subnormal, infinite and invalid. */
static const char SHADER[] =
    "#version 450\nuniform float u; out vec4 color;\n"
    "const float THIRD = 1.0 / 3.0, TINY = 1e-30 * 1e-10, HUGE = 1e30 * 1e30;\n"
    "void main() {\n"
    "    float x = u * gl_FragCoord.x;\n"
    "    color = vec4(x * THIRD + 0.1, x * TINY, x / sin(0.7), float(16777217));\n"
    "    if (sqrt(-x) > 0.0 || x * 1e38 * x * 1e38 < HUGE) color.w += 1.0 / (x - x);\n"
    "}\n";

typedef enum Mode { STANDARD, UPWARD, DOWNWARD, FLUSHING, TRAPPING, MODE_COUNT } Mode;

static void flush_subnormals(void)
{
#if defined(__SSE__)
    enum { FLUSH_RESULTS = 1 << 15, FLUSH_OPERANDS = 1 << 6 };
    _mm_setcsr(_mm_getcsr() | FLUSH_RESULTS | FLUSH_OPERANDS);
#elif defined(__aarch64__)
    enum { FLUSH = 1 << 24 };
    __asm__ volatile("msr fpcr, %0" : : "r"((uint64_t)FLUSH));
#endif
}

static void set_mode(Mode mode)
{
    fesetenv(FE_DFL_ENV);
    if (mode == UPWARD) fesetround(FE_UPWARD);
    if (mode == DOWNWARD) fesetround(FE_DOWNWARD);
    if (mode == FLUSHING) flush_subnormals();
#if defined(__GLIBC__)
    if (mode == TRAPPING) feenableexcept(FE_ALL_EXCEPT);
#endif
}

/* All of the mode that can be read, and the flags. */
static uint64_t read_mode(void)
{
    uint64_t mode = (uint64_t)(fegetround() | fetestexcept(FE_ALL_EXCEPT)) << 32;
#if defined(__SSE__)
    mode |= _mm_getcsr();
#elif defined(__aarch64__)
    uint64_t control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    mode |= control;
#endif
    return mode;
}

static ErrandResult run_in_mode(const Errand *errand, Mode mode)
{
    set_mode(mode);
    uint64_t before = read_mode();
    ShaleProgram *program = shale_program_new(NULL);
    ShaleSource source = {sizeof source, SHALE_STAGE_FRAGMENT, "a.frag", SHADER, strlen(SHADER)};
    shale_compile(program, &source, NULL);
    ShaleStatus status = shale_link(program, NULL);
    if (!errand->debugs) status = shale_optimize(program, NULL);
    ErrandResult result = errand->run(errand, program, SHALE_STAGE_FRAGMENT);
    shale_program_free(program);
    uint64_t after = read_mode();
    set_mode(STANDARD);
    assert_int_equal(status, SHALE_OK);
    if (after != before) fail_msg("%s changed mode %d", errand->name, mode);
    return result;
}

static void in_every_errand(void **state)
{
    (void)state;
    Errand errand;
    for (size_t i = 0; errand_at(i, &errand); i++) {
        ErrandResult expected = run_in_mode(&errand, STANDARD);
        for (Mode mode = UPWARD; mode < MODE_COUNT; mode++) {
            ErrandResult result = run_in_mode(&errand, mode);
            if (result.status != expected.status || result.digest != expected.digest)
                fail_msg("%s gave another result in mode %d", errand.name, mode);
        }
    }
}

static void in_work_on_pixels(void **state)
{
    (void)state;
    static const double COLOR[4] = {0.1, 1e-40, -0.7, 1e300};
    struct {
        float texels[3 + 1][4];
        double decoded[4];
    } results[MODE_COUNT] = {0};
    for (Mode mode = STANDARD; mode < MODE_COUNT; mode++) {
        ShaleTexture texture = {sizeof texture, results[mode].texels, SHALE_PIXEL_RGBA32F,
                                .width = 3, .levels = 2};
        ShaleSurface top = shale_texture_level(&texture, 0);
        set_mode(mode);
        uint64_t before = read_mode();
        shale_surface_fill(&top, COLOR);
        shale_texture_make_mipmaps(&texture);
        shale_pixel_decode(SHALE_PIXEL_RGBA8, "\x01\x33\x77\xFE", results[mode].decoded);
        uint64_t after = read_mode();
        set_mode(STANDARD);
        assert_int_equal(after, before);
        assert_true(results[mode].texels[3][1] > 0);
        assert_memory_equal(&results[mode], &results[STANDARD], sizeof results[mode]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_every_errand),
        cmocka_unit_test(in_work_on_pixels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
