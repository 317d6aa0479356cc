/* debug_test.c - the debugger as a C program uses it.  tests/cases/debug/ has what it reports. */
#include "shale/debug.h"

#include "support/unit.h"

#include <math.h>
#include <string.h>

enum { SIDE = 5 };

typedef struct Session {
    ShaleDevice *device;
    ShaleProgram *program;
    ShaleDebugger *debugger;
} Session;

static Session session_open(const char *text, const char *entry, uint32_t notes, uint32_t bits)
{
    Session session = {.program = shale_program_new(NULL)};
    ShaleSource source = {sizeof source, SHALE_STAGE_FRAGMENT, "a.frag", text, strlen(text)};
    ShaleDeviceOptions device = {sizeof device, .is_exact = true, .mediump_bits = bits};
    ShaleDebugOptions options = {sizeof options, notes, .width = SIDE, .height = SIDE};
    assert_int_equal(shale_device_new(&device, &session.device), SHALE_OK);
    assert_int_equal(entry ? shale_compile_entry(session.program, &source, NULL, entry)
                           : shale_compile(session.program, &source, NULL),
                     SHALE_OK);
    assert_int_equal(shale_link(session.program, NULL), SHALE_OK);
    assert_int_equal(
        shale_debugger_new(session.device, session.program, &options, &session.debugger), SHALE_OK);
    return session;
}

static void session_close(const Session *session)
{
    shale_debugger_free(session->debugger);
    shale_program_free(session->program);
    shale_device_free(session->device);
}

static void draw(ShalePipeline *pipeline, void *pixels, const ShaleRect *only)
{
    ShaleSurface surface = {pixels, SHALE_PIXEL_RGBA32F, .width = SIDE, .height = SIDE};
    ShaleDrawState state = {sizeof state, .scissors = only, .scissor_count = only != NULL};
    assert_int_equal(shale_draw_frame(pipeline,
                                      &(ShaleTarget){sizeof(ShaleTarget), .colors = {&surface}},
                                      &state),
                     SHALE_OK);
}

static const char WAVES[] = "#version 330\n"
                            "out vec4 color;\n"
                            "void main() {\n"
                            "    vec2 p = gl_FragCoord.xy;\n"
                            "    for (int i = 0; i < int(gl_FragCoord.x); i++)\n"
                            "        p = sin(p.yx * 3.7 + 0.1) * 1.3;\n"
                            "    color = vec4(p, fwidth(p));\n"
                            "}\n";

static void each_trace_ends_on_the_color_that_is_drawn(void **state)
{
    (void)state;
    Session session = session_open(WAVES, NULL, SHALE_DEBUG_TRACE, 0);
    float drawn[SIDE][SIDE][4];
    float scratch[SIDE][SIDE][4];
    ShalePipeline *plain;
    assert_int_equal(shale_pipeline_new(session.device, session.program, &plain), SHALE_OK);
    draw(plain, drawn, NULL);
    shale_pipeline_free(plain);

    for (uint32_t pixel = 0; pixel < SIDE * SIDE; pixel++) {
        uint32_t x = pixel % SIDE;
        uint32_t y = pixel / SIDE;
        shale_debugger_follow(session.debugger, SHALE_STAGE_FRAGMENT, x, y, 0);
        draw(shale_debugger_pipeline(session.debugger), scratch,
             &(ShaleRect){(int32_t)x, (int32_t)y, 1, 1});
        size_t count = shale_debugger_event_count(session.debugger, SHALE_DEBUG_TRACE);
        ShaleEvent last = {.size = sizeof last};
        assert_int_equal(
            shale_debugger_get_event(session.debugger, SHALE_DEBUG_TRACE, count - 1, &last),
            SHALE_OK);
        assert_int_equal(last.kind, SHALE_EVENT_OUTPUT);
        assert_string_equal(last.name, "color");
        assert_int_equal(last.value.count, 4);
        for (size_t i = 0; i < 4; i++)
            assert_true(last.value.numbers[i] == drawn[y][x][i]);
    }
    session_close(&session);
}

static void the_costs_of_pixels_and_of_lines_add_up_alike(void **state)
{
    (void)state;
    Session session = session_open(WAVES, NULL, SHALE_DEBUG_COSTS, 0);
    float pixels[SIDE][SIDE][4];
    draw(shale_debugger_pipeline(session.debugger), pixels, NULL);
    const uint64_t *costs = shale_debugger_pixel_costs(session.debugger);
    uint64_t total = 0;
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) {
        assert_true(costs[i] == costs[0] + i % SIDE * (costs[1] - costs[0]));
        total += costs[i];
    }
    ShaleEvent line = {.size = sizeof line};
    for (size_t i = 0; !shale_debugger_get_event(session.debugger, SHALE_DEBUG_COSTS, i, &line);
         i++) {
        assert_true(i || line.line == 6);
        total -= line.count;
    }
    assert_true(total == 0 && costs[1] > costs[0]);
    shale_debugger_forget(session.debugger, SHALE_DEBUG_COSTS);
    assert_true(!costs[0] && !shale_debugger_event_count(session.debugger, SHALE_DEBUG_COSTS));
    session_close(&session);
}

static void a_function_is_called_with_any_arguments(void **state)
{
    (void)state;
    static const char TEXT[] = "#version 330\n"
                               "struct Pair { int count; vec2 at; };\n"
                               "float f(float x) { return x; }\n"
                               "bool f(Pair p, out vec2 sum, inout int calls) {\n"
                               "    sum = p.at * float(p.count); calls++; return p.count > 1;\n"
                               "}\n";
    Session session = session_open(TEXT, "f(Pair, vec2, int)", 0, 0);
    ShaleValue results[4];
    for (int count = 1; count <= 2; count++) {
        const double arguments[] = {count, 0.5, 2, 10};
        assert_int_equal(shale_debugger_call(session.debugger, arguments, 4, results, 4), SHALE_OK);
        assert_string_equal(results[0].text, count > 1 ? "true" : "false");
        assert_true(results[1].count == 2 && results[1].numbers[1] == 2 * count);
        assert_string_equal(results[2].text, "11");
        assert_null(results[3].type);
    }
    assert_int_equal(shale_debugger_call(session.debugger, NULL, 0, results, 1),
                     SHALE_ERROR_ARGUMENT);
    assert_string_equal(shale_pipeline_error(shale_debugger_pipeline(session.debugger)),
                        "'f' takes 4 numbers, not 0");
    session_close(&session);
}

static double called_with(const Session *session, double argument)
{
    ShaleValue result;
    assert_int_equal(shale_debugger_call(session->debugger, &argument, 1, &result, 1), SHALE_OK);
    return result.numbers[0];
}

/* Ties go to the even one of two neighbours, and all else to the nearer. */
static void mediump_rounds_as_half_floats_do(void **state)
{
    (void)state;
    Session session =
        session_open("#version 100\nmediump float f(mediump float x) { return x; }", "f", 0, 16);
    for (int bits = 0x7BFF; bits >= 0; bits -= 77) {
        int exponent = bits >> 10;
        double step = ldexp(1, (exponent ? exponent : 1) - 25);
        double low = ((bits & 0x3FF) + (exponent ? 0x400 : 0)) * step;
        double high = bits == 0x7BFF ? INFINITY : low + step;
        assert_true(called_with(&session, low + 0.49 * step) == low);
        assert_true(called_with(&session, low + 0.5 * step) == (bits % 2 ? high : low));
        assert_true(called_with(&session, -low - 0.51 * step) == -high);
    }
    assert_true(isnan(called_with(&session, NAN)) && isinf(called_with(&session, 1e38)));
    session_close(&session);
}

static void mistakes_are_refused(void **state)
{
    (void)state;
    Session session = session_open(WAVES, NULL, SHALE_DEBUG_FAULTS, 0);
    ShaleDebugger *debugger = session.debugger;
    ShaleText text;
    assert_int_equal(shale_debugger_follow(debugger, SHALE_STAGE_COMPUTE, 0, 0, 0),
                     SHALE_ERROR_ARGUMENT);
    assert_int_equal(
        shale_debugger_report(debugger, SHALE_DEBUG_TRACE | SHALE_DEBUG_FAULTS, NULL, &text),
        SHALE_ERROR_ARGUMENT);
    assert_int_equal(shale_debugger_report(NULL, SHALE_DEBUG_TRACE, NULL, &text),
                     SHALE_ERROR_ARGUMENT);
    assert_int_equal(shale_debugger_call(debugger, NULL, 0, NULL, 0), SHALE_ERROR_ORDER);
    assert_null(shale_debugger_pixel_costs(debugger));
    shale_debugger_free(debugger);

    ShaleDebugOptions options = {sizeof options, .notes = SHALE_DEBUG_TRACE};
    assert_int_equal(shale_optimize(session.program, NULL), SHALE_OK);
    assert_int_equal(
        shale_debugger_new(session.device, session.program, &options, &session.debugger),
        SHALE_ERROR_ORDER);
    assert_null(session.debugger);
    session_close(&session);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_trace_ends_on_the_color_that_is_drawn),
        cmocka_unit_test(the_costs_of_pixels_and_of_lines_add_up_alike),
        cmocka_unit_test(a_function_is_called_with_any_arguments),
        cmocka_unit_test(mediump_rounds_as_half_floats_do),
        cmocka_unit_test(mistakes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
