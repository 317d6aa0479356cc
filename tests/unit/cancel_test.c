/* cancel_test.c - work that would not end, or not soon, is cancelled from another thread.  If it
 * cannot be, the test hangs until the alarm ends it. */
#include "base/text.h"
#include "exec/pool.h"
#include "support/errand.h"
#include "support/ledger.h"
#include "support/rig.h"
#include "support/unit.h"

#include <unistd.h>

enum { PATIENCE_SECONDS = 120, HEAD_START_NANOSECONDS = 5000000, STACK_SIZE = 1 << 20 };

/* Two billion rounds of a slow body.  The store before them shows that the kernel has begun. */
static const char ENDLESS[] =
    "layout(local_size_x = 64) in; layout(std430) buffer Data { uint has_begun; float x[64]; };\n"
    "void main() {\n"
    "    atomicAdd(has_begun, 1);\n"
    "    float y = x[gl_LocalInvocationIndex];\n"
    "    while (y < 2) y = sin(exp(sin(exp(sin(exp(sin(exp(y))))))));\n"
    "    x[gl_LocalInvocationIndex] = y;\n"
    "}\n";

typedef struct Canceller {
    pthread_t thread;
    ShaleProgram *program;
    ShaleDevice *device;
    const atomic_uint *has_begun;
} Canceller;

static void *cancel_once(void *data)
{
    const Canceller *canceller = data;
    do
        clock_sleep(HEAD_START_NANOSECONDS);
    while (canceller->has_begun && !*canceller->has_begun);
    shale_program_cancel(canceller->program);
    shale_device_cancel(canceller->device);
    return NULL;
}

static void start(Canceller *canceller)
{
    assert_true(thread_start(&canceller->thread, STACK_SIZE, cancel_once, canceller));
}

static ShaleStatus compile(ShaleProgram *program, const char *text)
{
    return compile_fragment(program, text, strlen(text));
}

static void a_compilation_stops_and_stays_stopped_until_a_reset(void **state)
{
    Text text = text_open(&((Context *)*state)->arena);
    text_add(&text, "#define M0 ;\n");
    for (unsigned i = 0; i < 60; i++)
        text_format(&text, "#define M%u M%u M%u\n", i + 1, i, i);
    text_add(&text, "void main() { M60 }");

    ShaleProgram *program = shale_program_new(NULL);
    shale_set_limit(program, "MaxMacroTokens", INT32_MAX);
    Canceller canceller = {.program = program};
    start(&canceller);
    assert_int_equal(compile(program, text_string(&text)), SHALE_ERROR_CANCELLED);
    pthread_join(canceller.thread, NULL);

    ShaleText messages;
    assert_string_equal(shale_last_error(program), "cancelled");
    assert_int_equal(shale_error_count(program), 0);
    assert_int_equal(shale_render_diagnostics(program, NULL, &messages), SHALE_OK);
    assert_int_equal(compile(program, "void main() {}"), SHALE_ERROR_CANCELLED);
    assert_int_equal(shale_link(program, NULL), SHALE_ERROR_CANCELLED);
    shale_program_reset(program);
    assert_int_equal(compile(program, "void main() {}"), SHALE_OK);
    shale_program_free(program);
}

/* An allocator that cancels its program, so that it happens at a known point of the work. */
typedef struct Tripwire {
    Ledger ledger;
    ShaleProgram *program;
    size_t request;
} Tripwire;

static void *allocate_and_trip(void *user, size_t size)
{
    Tripwire *wire = user;
    if (wire->ledger.requests + 1 == wire->request) shale_program_cancel(wire->program);
    return ledger_allocate(&wire->ledger, size);
}

static void every_step_stops_at_its_next_block(void **state)
{
    Text text = text_open(&((Context *)*state)->arena);
    text_add(&text, "uniform float u; void main() { float x = u;");
    for (unsigned i = 0; i < 500; i++)
        text_format(&text, "if (x > %u.0) x = sin(x);", i);
    text_add(&text, "gl_FragColor = vec4(x); }");

    size_t request = 1;
    for (ShaleStatus status = SHALE_ERROR_CANCELLED; status != SHALE_OK;) {
        Tripwire wire = {.request = ++request};
        wire.program =
            shale_program_new(&(ShaleProgramOptions){sizeof(ShaleProgramOptions), allocate_and_trip,
                                                     ledger_release, .allocator_user = &wire});
        ShaleText output;
        compile(wire.program, text_string(&text));
        shale_link(wire.program, NULL);
        shale_optimize(wire.program, NULL);
        status = shale_emit(wire.program, SHALE_STAGE_FRAGMENT, NULL, &output);
        assert_int_equal(status, wire.ledger.requests < request ? SHALE_OK : SHALE_ERROR_CANCELLED);
        assert_in_range(wire.ledger.requests, request - 1, request);
        shale_program_free(wire.program);
        assert_int_equal(wire.ledger.bytes_held, 0);
    }
    assert_true(request > 10);
}

static void every_errand_is_refused_afterwards(void **state)
{
    (void)state;
    Errand errand;
    for (size_t i = 0; errand_at(i, &errand); i++) {
        ShaleProgram *program = rig_compile((RigShaders){.fragment = "void main() {}"});
        shale_program_cancel(program);
        if (errand.run(&errand, program, SHALE_STAGE_FRAGMENT).status != SHALE_ERROR_CANCELLED)
            fail_msg("%s went on", errand.name);
        shale_program_free(program);
    }
}

static void a_kernel_stops_inside_its_loop(void **state)
{
    (void)state;
    for (ShaleEngine engine = SHALE_ENGINE_AUTO; engine <= SHALE_ENGINE_JIT; engine++) {
        ShaleDeviceOptions options = {sizeof options, engine, .threads = 2,
                                      .step_limit = INT32_MAX};
        Rig rig = rig_open_on(&options, (RigShaders){.compute = ENDLESS});
        struct {
            atomic_uint has_begun;
            float x[64];
        } data = {0};
        shale_set_buffer(rig.pipeline, "Data", &data, sizeof data);
        Canceller canceller = {.device = rig.device, .has_begun = &data.has_begun};
        start(&canceller);
        ShaleStatus status = shale_dispatch(rig.pipeline, 1, 1, 1);
        data.has_begun = 1;
        pthread_join(canceller.thread, NULL);
        if (engine != SHALE_ENGINE_JIT || status != SHALE_ERROR_UNSUPPORTED) {
            assert_int_equal(status, SHALE_ERROR_CANCELLED);
            for (size_t i = 0; i < COUNT_OF(data.x); i++)
                data.x[i] = 2;
            assert_int_equal(shale_dispatch(rig.pipeline, 1, 1, 1), SHALE_OK);
        }
        rig_close(&rig);
    }
}

int main(void)
{
    alarm(PATIENCE_SECONDS);
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(a_compilation_stops_and_stays_stopped_until_a_reset),
        CONTEXT_TEST(every_step_stops_at_its_next_block),
        cmocka_unit_test(every_errand_is_refused_afterwards),
        cmocka_unit_test(a_kernel_stops_inside_its_loop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
