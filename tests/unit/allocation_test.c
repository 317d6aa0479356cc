/* allocation_test.c - each allocation fails in turn, in every step and every errand.  The call must
 * say so, and leave nothing behind.
 *
 * An allocator usually sees only the large blocks that arenas cut up.  Here the heap is told to
 * show it each object, so every place that allocates is a place that fails.  Work that loads LLVM
 * takes a thousand times as long, and is sampled unless the program is given an argument. */
#include "api/program.h"
#include "shale/debug.h"
#include "shale/source.h"
#include "support/errand.h"
#include "support/ledger.h"
#include "support/unit.h"

enum { SAMPLES_WITH_LLVM = 8 };

typedef struct Subject {
    const char *texts[SHALE_STAGE_COUNT];
    ShaleStage printed;
} Subject;

static const char LIGHT[] =
    "#pragma once\n"
    "#define SCALED(x, by) ((x) * by##.0)\n"
    "struct Light { vec2 at; float power[2]; };\n"
    "void shine(Light l, vec2 p, inout float sum) { sum += l.power[1] / distance(l.at, p); }\n";

/* Every back end takes the first. */
static const Subject DRAWING = {
    {[SHALE_STAGE_VERTEX] = "#version 300 es\n"
                            "layout(location = 0) in vec4 at; out vec2 uv; uniform float gain;\n"
                            "void main() { uv = at.xy * gain; gl_Position = at; }\n",
     [SHALE_STAGE_FRAGMENT] = "#version 300 es\n"
                              "precision mediump float;\n"
                              "#include \"light.glsl\"\n"
                              "uniform sampler2D image; uniform Light light; uniform float u;\n"
                              "in vec2 uv; out vec4 color;\n"
                              "void main() {\n"
                              "    float sum = 0.5, unused;\n"
                              "    for (int i = 0; i < COUNT; i++) shine(light, uv + u, sum);\n"
                              "    if (sum > 4.0) discard;\n"
                              "    color = SCALED(texture(image, uv), 2) * sum;\n"
                              "}\n"},
    SHALE_STAGE_FRAGMENT,
};

static const Subject COMPUTING = {
    {[SHALE_STAGE_COMPUTE] = "#version 450\n"
                             "layout(local_size_x = 2) in; shared uint total; uniform float gain;\n"
                             "layout(binding = 0) buffer Data { uint words[]; };\n"
                             "void main() {\n"
                             "    while (atomicAdd(total, 1) < 3) words[total]++;\n"
                             "    barrier();\n"
                             "    switch (total) { case 5: words[0] = 7; default: words[1]++; }\n"
                             "}\n"},
    SHALE_STAGE_COMPUTE,
};

/* It needs both stand-ins. */
static const Subject TESSELLATING = {
    {[SHALE_STAGE_TESS_EVALUATION] = "#version 450\n"
                                     "layout(quads) in; uniform float gain;\n"
                                     "void main() { gl_Position = vec4(gl_TessCoord, 1); }\n",
     [SHALE_STAGE_GEOMETRY] =
         "#version 450\n"
         "layout(triangles) in; layout(points, max_vertices = 1) out;\n"
         "void main() { gl_Position = gl_in[1].gl_Position; EmitVertex(); }\n"},
    SHALE_STAGE_GEOMETRY,
};

static bool tries_everything;

static bool find_light(void *user, ShaleInclude *include)
{
    (void)user;
    include->text = LIGHT;
    include->length = strlen(LIGHT);
    return true;
}

static const ShaleCompileOptions OPTIONS = {sizeof OPTIONS, .defines = (const char *[]){"COUNT=2"},
                                            .define_count = 1, .include = find_light};

static ShaleSource source_of(ShaleStage stage, const char *text)
{
    return (ShaleSource){sizeof(ShaleSource), stage, "a.glsl", text, strlen(text)};
}

/* Only the last status is tested, as shale.h allows. */
static ShaleStatus build(ShaleProgram *program, const Subject *subject, bool optimizes)
{
    for (ShaleStage stage = 0; stage < SHALE_STAGE_COUNT; stage++) {
        if (!subject->texts[stage]) continue;
        ShaleSource source = source_of(stage, subject->texts[stage]);
        shale_compile(program, &source, &OPTIONS);
    }
    ShaleStatus status = shale_link(program, NULL);
    if (!optimizes) return status;
    shale_specialize(program, "gain", "0.5");
    return shale_optimize(program, &(ShaleOptimizeOptions){sizeof(ShaleOptimizeOptions),
                                                           .flags = SHALE_OPTIMIZE_ACROSS_STAGES});
}

/* One run of an errand.  Failures are counted from where it starts. */
typedef struct Trial {
    const Errand *errand;
    const Subject *subject;
    bool starts_built;
} Trial;

/* Returns how many allocations it asked for. */
static size_t try_failing(const Trial *trial, size_t failing, ErrandResult *result)
{
    Ledger ledger = {0};
    ShaleProgram *program = shale_program_new(&(ShaleProgramOptions){
        sizeof(ShaleProgramOptions), ledger_allocate, ledger_release, .allocator_user = &ledger});
    if (trial->starts_built)
        assert_int_equal(build(program, trial->subject, !trial->errand->debugs), SHALE_OK);

    program->heap.allocator.sees_each_object = true;
    program->context.arena.room = 0;
    ledger.requests = 0;
    ledger.failing_request = failing;
    *result = trial->errand->run(trial->errand, program, trial->subject->printed);
    size_t requests = ledger.requests;

    ledger.failing_request = 0;
    ShaleText messages;
    assert_int_equal(shale_render_diagnostics(program, NULL, &messages), SHALE_OK);
    shale_program_free(program);
    assert_int_equal(ledger.bytes_held, 0);
    return requests;
}

/* Returns how the errand ends if nothing fails. */
static ShaleStatus fail_each(const Trial *trial)
{
    ErrandResult whole;
    size_t count = try_failing(trial, 0, &whole);
    bool is_sampled = trial->errand->uses_llvm && !tries_everything;
    size_t stride = is_sampled ? count / SAMPLES_WITH_LLVM + 1 : 1;
    for (size_t failing = 1; failing <= count; failing += stride) {
        ErrandResult result;
        try_failing(trial, failing, &result);
        if (result.status != SHALE_ERROR_MEMORY || (result.digest && result.digest != whole.digest))
            fail_msg("%s gave status %d, or other output, when allocation %u of %u failed",
                     trial->errand->name, result.status, (unsigned)failing, (unsigned)count);
    }
    if (tries_everything)
        print_message("%s: %u allocations\n", trial->errand->name, (unsigned)count);
    return whole.status;
}

static ErrandResult build_subject(const Errand *errand, ShaleProgram *program, ShaleStage stage)
{
    (void)errand;
    const Subject *subject = stage == DRAWING.printed     ? &DRAWING
                             : stage == COMPUTING.printed ? &COMPUTING
                                                          : &TESSELLATING;
    return (ErrandResult){.status = build(program, subject, true)};
}

static void in_building(void **state)
{
    Errand errand = {"building", .run = build_subject};
    assert_int_equal(fail_each(&(Trial){&errand, *state, false}), SHALE_OK);
}

static void in_every_errand(void **state)
{
    Errand errand;
    for (size_t i = 0; errand_at(i, &errand); i++) {
        ShaleStatus status = fail_each(&(Trial){&errand, *state, true});
        bool lacks_llvm = errand.uses_llvm && status == SHALE_ERROR_UNSUPPORTED;
        bool may_refuse = *state != &DRAWING && status == SHALE_ERROR_SHADER && !errand.engine;
        if (status != SHALE_OK && !lacks_llvm && !may_refuse)
            fail_msg("%s gave status %d", errand.name, status);
    }
}

static ErrandResult work_on_text(const Errand *errand, ShaleProgram *program, ShaleStage stage)
{
    (void)errand;
    ShaleSource toy = source_of(stage, "void mainImage(out vec4 c, vec2 p) { c = vec4(iTime); }");
    ShaleSource source = source_of(stage, DRAWING.texts[stage]);
    ShaleSource wrong =
        source_of(stage, "#define F(x) x.q\nvoid main() { F(gl_FragColour); sin(); }");
    ShaleText text;
    ShaleStatus status = shale_wrap_shadertoy(program, &toy, NULL, &text);
    if (status == SHALE_OK) status = shale_preprocess(program, &source, &OPTIONS, &text);
    if (status == SHALE_OK) status = shale_compile(program, &wrong, NULL);
    for (ShaleRenderStyle style = 0; style <= SHALE_RENDER_JSON && status <= SHALE_ERROR_SHADER;
         style++)
        status = shale_render_diagnostics(
            program, &(ShaleRenderOptions){sizeof(ShaleRenderOptions), .style = style}, &text);
    return (ErrandResult){.status = status};
}

static void in_preprocessing_and_messages(void **state)
{
    (void)state;
    Errand errand = {"text", .run = work_on_text};
    assert_int_equal(fail_each(&(Trial){&errand, &DRAWING, false}), SHALE_OK);
}

static ErrandResult evaluate(const Errand *errand, ShaleProgram *program, ShaleStage stage)
{
    (void)errand;
    ShaleSource source =
        source_of(stage, "float twice(float x, out int y) { y = 1; return x + x; }");
    ShaleDevice *device = NULL;
    ShaleDebugger *debugger = NULL;
    ShaleValue results[2];
    shale_compile_entry(program, &source, NULL, "twice");
    ShaleStatus status = shale_link(program, NULL);
    if (status == SHALE_OK) status = errand_open_device(program, SHALE_ENGINE_INTERPRETER, &device);
    if (status == SHALE_OK) status = shale_debugger_new(device, program, NULL, &debugger);
    if (status == SHALE_OK) status = shale_debugger_call(debugger, &(double){2}, 1, results, 2);
    shale_debugger_free(debugger);
    shale_device_free(device);
    return (ErrandResult){.status = status};
}

static void in_calling_a_function(void **state)
{
    (void)state;
    Errand errand = {"a call", .run = evaluate};
    assert_int_equal(fail_each(&(Trial){&errand, &DRAWING, false}), SHALE_OK);
}

int main(int argument_count, char **arguments)
{
    (void)arguments;
    tries_everything = argument_count > 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_preprocessing_and_messages),
        cmocka_unit_test(in_calling_a_function),
        cmocka_unit_test_prestate(in_building, (void *)&DRAWING),
        cmocka_unit_test_prestate(in_building, (void *)&COMPUTING),
        cmocka_unit_test_prestate(in_building, (void *)&TESSELLATING),
        cmocka_unit_test_prestate(in_every_errand, (void *)&DRAWING),
        cmocka_unit_test_prestate(in_every_errand, (void *)&COMPUTING),
        cmocka_unit_test_prestate(in_every_errand, (void *)&TESSELLATING),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
