/* api_test.c - what shale.h promises, tested through it alone. */
#include "shale/shale.h"
#include "support/errand.h"
#include "support/ledger.h"
#include "support/unit.h"

#include <pthread.h>

static const char VERTEX[] = "#version 330\n"
                             "in vec4 position; uniform mat4 view; out vec2 uv;\n"
                             "void main() { uv = position.xy; gl_Position = view * position; }\n";

static const char FRAGMENT[] =
    "#version 330\n"
    "#extension GL_GOOGLE_include_directive : enable\n"
    "#include \"light.glsl\"\n"
    "uniform sampler2D image; uniform Light lights[COUNT]; in vec2 uv; out vec4 color;\n"
    "void main() {\n"
    "    vec3 sum = vec3(0);\n"
    "    for (int i = 0; i < COUNT; i++) shine(lights[i], uv, sum);\n"
    "    if (sum.x > 4.0) discard;\n"
    "    color = texture(image, uv) * vec4(sum, 1);\n"
    "}\n";

static const char LIGHT[] =
    "struct Light { vec2 at; vec3 tint; };\n"
    "void shine(Light l, vec2 p, inout vec3 sum) { sum += l.tint / distance(l.at, p); }\n";

static bool find_light(void *user, ShaleInclude *include)
{
    (void)user;
    include->name = "lib/light.glsl";
    include->text = LIGHT;
    include->length = strlen(LIGHT);
    return strcmp(include->path, "light.glsl") == 0;
}

static ShaleStatus compile(ShaleProgram *program, ShaleStage stage, const char *text)
{
    static const char *const defines[] = {"COUNT=8"};
    ShaleSource source = {sizeof source, stage, "test.glsl", text, strlen(text)};
    ShaleCompileOptions options = {
        .size = sizeof options, .defines = defines, .define_count = 1, .include = find_light};
    return shale_compile(program, &source, &options);
}

/* Only the last status is tested, as shale.h allows. */
static ShaleStatus build(ShaleProgram *program, ShaleText *output)
{
    compile(program, SHALE_STAGE_VERTEX, VERTEX);
    compile(program, SHALE_STAGE_FRAGMENT, FRAGMENT);
    shale_link(program, NULL);
    for (ShaleFormat format = SHALE_FORMAT_GLSL; format <= SHALE_FORMAT_AST; format++) {
        ShaleEmitOptions options = {
            .size = sizeof options, .flags = SHALE_EMIT_MINIFY, .format = format};
        shale_emit(program, SHALE_STAGE_FRAGMENT, &options, output);
    }
    shale_optimize(program, NULL);
    shale_get_statistics(program, SHALE_STAGE_VERTEX, &(ShaleStatistics){.size = sizeof(size_t)});
    return shale_emit(program, SHALE_STAGE_FRAGMENT, NULL, output);
}

static ShaleProgram *new_program_on(Ledger *ledger, size_t memory_limit)
{
    ShaleProgramOptions options = {sizeof options, ledger_allocate, ledger_release, ledger,
                                   memory_limit};
    return shale_program_new(&options);
}

static int program_setup(void **state)
{
    *state = shale_program_new(NULL);
    return *state == NULL;
}

static int program_teardown(void **state)
{
    shale_program_free(*state);
    return 0;
}

#define PROGRAM_TEST(test) cmocka_unit_test_setup_teardown(test, program_setup, program_teardown)

static void output_compiles_again(void **state)
{
    ShaleText output;
    assert_int_equal(build(*state, &output), SHALE_OK);
    assert_int_equal(strlen(output.bytes), output.length);
    assert_int_equal(shale_diagnostic_count(*state), 0);
    assert_true(shale_has_stage(*state, SHALE_STAGE_VERTEX));
    assert_false(shale_has_stage(*state, SHALE_STAGE_COMPUTE));
    assert_null(strstr(output.bytes, "shine"));

    ShaleProgram *again = shale_program_new(NULL);
    assert_int_equal(compile(again, SHALE_STAGE_FRAGMENT, output.bytes), SHALE_OK);
    shale_program_free(again);
}

static void a_null_program_is_refused(void **state)
{
    (void)state;
    ShaleText output;
    assert_int_equal(build(NULL, &output), SHALE_ERROR_ARGUMENT);
    assert_string_equal(output.bytes, "");
    assert_int_equal(compile(NULL, SHALE_STAGE_VERTEX, VERTEX), SHALE_ERROR_ARGUMENT);
    assert_int_equal(shale_set_limit(NULL, "MaxLights", 1), SHALE_ERROR_ARGUMENT);
    assert_int_equal(shale_get_limit(NULL, "MaxLights", &(int64_t){0}), SHALE_ERROR_ARGUMENT);
    assert_int_equal(shale_set_minimum_limits(NULL, 100), SHALE_ERROR_ARGUMENT);
    assert_int_equal(shale_set_warning(NULL, "all", true), SHALE_ERROR_ARGUMENT);
    assert_int_equal(shale_get_diagnostic(NULL, 0, NULL), SHALE_ERROR_ARGUMENT);
    assert_int_equal(shale_render_diagnostics(NULL, NULL, &output), SHALE_ERROR_ARGUMENT);
    assert_int_equal(shale_error_count(NULL), 0);
    assert_false(shale_has_stage(NULL, SHALE_STAGE_VERTEX));
    assert_non_null(shale_last_error(NULL));
    shale_program_reset(NULL);
    shale_program_free(NULL);
}

static void bad_arguments_change_nothing(void **state)
{
    ShaleProgram *program = *state;
    const ShaleSource sources[] = {
        {.size = 0, .text = ""},
        {.size = sizeof(ShaleSource), .stage = (ShaleStage)SHALE_STAGE_COUNT},
        {.size = sizeof(ShaleSource), .length = 1},
    };
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        assert_int_equal(shale_compile(program, &sources[i], NULL), SHALE_ERROR_ARGUMENT);

    const ShaleSource empty = {.size = sizeof empty};
    const ShaleCompileOptions options[] = {
        {.size = SIZE_MAX},
        {.size = sizeof(ShaleCompileOptions), .flags = 1U << 31},
        {.size = sizeof(ShaleCompileOptions), .default_version = 200},
        {.size = sizeof(ShaleCompileOptions), .define_count = 1},
    };
    for (size_t i = 0; i < COUNT_OF(options); i++)
        assert_int_equal(shale_compile(program, &empty, &options[i]), SHALE_ERROR_ARGUMENT);

    assert_int_equal(shale_compile(program, NULL, NULL), SHALE_ERROR_ARGUMENT);
    assert_int_equal(shale_preprocess(program, &empty, NULL, NULL), SHALE_ERROR_ARGUMENT);
    assert_int_equal(shale_set_extension(program, NULL, true), SHALE_ERROR_ARGUMENT);
    assert_null(shale_program_new(
        &(ShaleProgramOptions){.size = sizeof(ShaleProgramOptions), .allocate = ledger_allocate}));

    ShaleText output;
    assert_int_equal(build(program, &output), SHALE_OK);
    assert_int_equal(shale_emit(program, SHALE_STAGE_GEOMETRY, NULL, &output),
                     SHALE_ERROR_ARGUMENT);
    assert_int_equal(shale_emit(program, SHALE_STAGE_VERTEX, NULL, NULL), SHALE_ERROR_ARGUMENT);
    assert_int_equal(shale_emit(program, SHALE_STAGE_VERTEX, NULL, &output), SHALE_OK);
}

static void calls_out_of_order_change_nothing(void **state)
{
    ShaleProgram *program = *state;
    ShaleText output;
    assert_int_equal(shale_link(program, NULL), SHALE_ERROR_ORDER);
    assert_int_equal(compile(program, SHALE_STAGE_VERTEX, VERTEX), SHALE_OK);
    assert_int_equal(shale_set_limit(program, "MaxLights", 1), SHALE_ERROR_ORDER);
    assert_int_equal(shale_optimize(program, NULL), SHALE_ERROR_ORDER);
    assert_int_equal(shale_emit(program, SHALE_STAGE_VERTEX, NULL, &output), SHALE_ERROR_ORDER);
    assert_string_equal(shale_last_error(program), "call shale_link() first");
    assert_int_equal(shale_link(program, NULL), SHALE_OK);
    assert_int_equal(shale_link(program, NULL), SHALE_ERROR_ORDER);
    assert_int_equal(compile(program, SHALE_STAGE_FRAGMENT, FRAGMENT), SHALE_ERROR_ORDER);
    assert_int_equal(shale_optimize(program, NULL), SHALE_OK);
    assert_int_equal(shale_optimize(program, NULL), SHALE_ERROR_ORDER);
    assert_int_equal(shale_emit(program, SHALE_STAGE_VERTEX, NULL, &output), SHALE_OK);
}

static void structs_of_older_and_newer_callers_are_read(void **state)
{
    ShaleProgram *program = *state;
    ShaleText output;
    assert_int_equal(build(program, &output), SHALE_OK);

    ShaleEmitOptions older = {.size = sizeof(size_t), .flags = UINT32_MAX};
    assert_int_equal(shale_emit(program, SHALE_STAGE_VERTEX, &older, &output), SHALE_OK);

    struct {
        ShaleEmitOptions known;
        uint64_t added;
    } newer = {.known.size = sizeof newer};
    assert_int_equal(shale_emit(program, SHALE_STAGE_VERTEX, &newer.known, &output), SHALE_OK);
    newer.added = 1;
    assert_int_equal(shale_emit(program, SHALE_STAGE_VERTEX, &newer.known, &output),
                     SHALE_ERROR_ARGUMENT);

    ShaleStatistics partial = {.size = offsetof(ShaleStatistics, branches), .branches = 99};
    assert_int_equal(shale_get_statistics(program, SHALE_STAGE_FRAGMENT, &partial), SHALE_OK);
    assert_int_equal(partial.lookups, 1);
    assert_int_equal(partial.branches, 99);
}

static void an_error_is_placed_and_spoils_the_later_steps(void **state)
{
    ShaleProgram *program = *state;
    const char *wrong = "void main() {\n    gl_FragColor = missing;\n}\n";
    assert_int_equal(compile(program, SHALE_STAGE_FRAGMENT, wrong), SHALE_ERROR_SHADER);
    assert_int_equal(compile(program, SHALE_STAGE_VERTEX, VERTEX), SHALE_OK);
    assert_int_equal(shale_link(program, NULL), SHALE_ERROR_SHADER);
    assert_int_equal(shale_error_count(program), 1);

    ShaleDiagnostic diagnostic = {.size = sizeof diagnostic};
    assert_int_equal(shale_get_diagnostic(program, 0, &diagnostic), SHALE_OK);
    assert_int_equal(diagnostic.severity, SHALE_SEVERITY_ERROR);
    assert_non_null(strstr(diagnostic.message, "'missing'"));
    assert_string_equal(diagnostic.file, "test.glsl");
    assert_int_equal(diagnostic.line, 2);
    assert_int_equal(diagnostic.column, 20);
    assert_int_equal(diagnostic.end_column, 27);
    assert_int_equal(shale_get_diagnostic(program, shale_diagnostic_count(program), &diagnostic),
                     SHALE_ERROR_ARGUMENT);
}

static void every_listed_name_can_be_set(void **state)
{
    ShaleProgram *program = *state;
    ShaleStatus (*const switches[])(ShaleProgram *, const char *, bool) = {
        [SHALE_NAMES_WARNINGS] = shale_set_warning,
        [SHALE_NAMES_EXTENSIONS] = shale_set_extension,
        [SHALE_NAMES_PASSES] = shale_set_pass,
    };
    const char *name;
    for (ShaleNameList list = SHALE_NAMES_WARNINGS; list <= SHALE_NAMES_PASSES; list++) {
        assert_non_null(shale_name_at(list, 0));
        for (size_t i = 0; (name = shale_name_at(list, i)) != NULL; i++)
            assert_int_equal(switches[list](program, name, false), SHALE_OK);
    }
    for (size_t i = 0; (name = shale_name_at(SHALE_NAMES_LIMITS, i)) != NULL; i++) {
        int64_t value;
        assert_int_equal(shale_get_limit(program, name, &value), SHALE_OK);
        assert_int_equal(shale_set_limit(program, name, value), SHALE_OK);
        assert_int_equal(shale_set_limit(program, name, INT64_MAX), SHALE_ERROR_ARGUMENT);
    }
}

static void a_reset_keeps_the_settings_and_forgets_the_rest(void **state)
{
    ShaleProgram *program = *state;
    const char *needs_three = "float fits[gl_MaxDrawBuffers == 3 ? 1 : -1];";
    assert_int_equal(shale_set_limit(program, "MaxDrawBuffers", 3), SHALE_OK);
    assert_int_equal(compile(program, SHALE_STAGE_VERTEX, "wrong"), SHALE_ERROR_SHADER);
    shale_program_reset(program);
    assert_int_equal(shale_diagnostic_count(program), 0);
    assert_false(shale_has_stage(program, SHALE_STAGE_VERTEX));
    assert_int_equal(compile(program, SHALE_STAGE_FRAGMENT, needs_three), SHALE_OK);
}

static void a_batch_gives_the_same_bytes_and_stops_growing(void **state)
{
    ShaleText expected;
    assert_int_equal(build(*state, &expected), SHALE_OK);
    Ledger ledger = {0};
    ShaleProgram *program = new_program_on(&ledger, 0);
    size_t first_requests = 0;
    for (int round = 0; round < 20; round++) {
        ShaleText output;
        assert_int_equal(build(program, &output), SHALE_OK);
        assert_string_equal(output.bytes, expected.bytes);
        shale_program_reset(program);
        if (round == 0) first_requests = ledger.requests;
    }
    assert_int_equal(ledger.requests, first_requests);
    shale_program_free(program);
}

/* Returns how many requests were failed. */
static size_t fail_each_request(size_t memory_limit, ShaleText expected)
{
    Ledger ledger = {.failing_request = 1};
    assert_null(new_program_on(&ledger, memory_limit));

    for (size_t failing = 2; ledger.requests >= ledger.failing_request; failing++) {
        ledger = (Ledger){.failing_request = failing};
        ShaleProgram *program = new_program_on(&ledger, memory_limit);
        ShaleText output;
        ShaleStatus status = build(program, &output);
        assert_int_equal(status, ledger.requests < failing ? SHALE_OK : SHALE_ERROR_MEMORY);

        shale_program_reset(program);
        assert_int_equal(build(program, &output), SHALE_OK);
        assert_string_equal(output.bytes, expected.bytes);
        shale_program_free(program);
        assert_int_equal(ledger.bytes_held, 0);
    }
    return ledger.failing_request - 1;
}

static void each_allocation_may_fail(void **state)
{
    enum { TOO_TIGHT_FOR_A_SLAB = 512 << 10 };
    ShaleText expected;
    assert_int_equal(build(*state, &expected), SHALE_OK);
    assert_true(fail_each_request(TOO_TIGHT_FOR_A_SLAB, expected) >= 5);
    assert_true(fail_each_request(0, expected) >= 2);
}

static void a_unit_that_waits_for_others_is_never_run(void **state)
{
    static const char *const TEXTS[] = {"float half_of(float x) { return x / 2.0; }",
                                        "float other(); void main() { gl_FragDepth = other(); }"};
    Errand errand;
    for (size_t i = 0; errand_at(i / 2, &errand); i++) {
        shale_program_reset(*state);
        compile(*state, SHALE_STAGE_FRAGMENT, TEXTS[i % 2]);
        shale_link(*state, &(ShaleLinkOptions){sizeof(ShaleLinkOptions), SHALE_LINK_OPEN});
        ShaleStatus status = errand.run(&errand, *state, SHALE_STAGE_FRAGMENT).status;
        if (status == SHALE_OK && (errand.engine || errand.uses_llvm))
            fail_msg("%s ran it", errand.name);
    }
}

static void the_memory_limit_holds(void **state)
{
    (void)state;
    enum { LIMIT = 16384, PROGRAM_ITSELF = 8192 };
    Ledger ledger = {0};
    ShaleProgram *program = new_program_on(&ledger, LIMIT);
    ShaleText output;
    assert_int_equal(build(program, &output), SHALE_ERROR_MEMORY);
    assert_non_null(strstr(shale_last_error(program), "MaxMemoryMegabytes"));
    assert_in_range(ledger.bytes_held, 1, LIMIT + PROGRAM_ITSELF);
    shale_program_free(program);
}

static void *build_repeatedly(void *expected)
{
    bool is_same = true;
    for (int round = 0; round < 20; round++) {
        ShaleProgram *program = shale_program_new(NULL);
        ShaleText output;
        is_same &= build(program, &output) == SHALE_OK && strcmp(output.bytes, expected) == 0;
        shale_program_free(program);
    }
    return is_same ? expected : NULL;
}

static void programs_on_several_threads_share_nothing(void **state)
{
    ShaleText expected;
    assert_int_equal(build(*state, &expected), SHALE_OK);
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(
            pthread_create(&threads[i], NULL, build_repeatedly, (void *)expected.bytes), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *result;
        pthread_join(threads[i], &result);
        assert_non_null(result);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(output_compiles_again),
        cmocka_unit_test(a_null_program_is_refused),
        PROGRAM_TEST(bad_arguments_change_nothing),
        PROGRAM_TEST(calls_out_of_order_change_nothing),
        PROGRAM_TEST(structs_of_older_and_newer_callers_are_read),
        PROGRAM_TEST(an_error_is_placed_and_spoils_the_later_steps),
        PROGRAM_TEST(every_listed_name_can_be_set),
        PROGRAM_TEST(a_reset_keeps_the_settings_and_forgets_the_rest),
        PROGRAM_TEST(a_batch_gives_the_same_bytes_and_stops_growing),
        PROGRAM_TEST(each_allocation_may_fail),
        PROGRAM_TEST(a_unit_that_waits_for_others_is_never_run),
        cmocka_unit_test(the_memory_limit_holds),
        PROGRAM_TEST(programs_on_several_threads_share_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
