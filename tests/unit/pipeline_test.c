/* pipeline_test.c - bindings, compute, and every way that a call of run.h can fail. */
#include "support/ledger.h"
#include "support/rig.h"
#include "support/unit.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#define ONE_INVOCATION "layout(local_size_x = 1) in;"

static void dispatch(const Rig *rig, uint32_t x, uint32_t y, uint32_t z)
{
    if (shale_dispatch(rig->pipeline, x, y, z) != SHALE_OK)
        fail_msg("%s", shale_pipeline_error(rig->pipeline));
}

static void set_buffer(const Rig *rig, const char *name, void *data, size_t size)
{
    assert_int_equal(shale_set_buffer(rig->pipeline, name, data, size), SHALE_OK);
}

static ShaleStatus set_ints(const Rig *rig, const char *name, const int32_t *values, size_t count)
{
    return shale_set_uniform(rig->pipeline, name, SHALE_DATA_INT32, values, count);
}

static void uniforms_are_found_by_path_and_location(void **state)
{
    (void)state;
    Rig rig = rig_open((RigShaders){
        .compute = ONE_INVOCATION
        "struct Light { bool on; dvec2 at; float power[3]; };"
        "layout(location = 10) uniform Light lights[2]; uniform int preset = 7; uniform mat2 m;"
        "layout(std430) buffer Out { float got[6]; };"
        "void main() { got = float[](float(lights[1].on), float(lights[1].at.y), "
        "lights[0].power[2],"
        "                            lights[1].power[1], preset, m[1][0]); }"});
    float got[6];
    set_buffer(&rig, "Out", got, sizeof got);
    assert_int_equal(set_ints(&rig, "lights[1]", (int32_t[]){5, 0, -3}, 3), SHALE_OK);
    assert_int_equal(set_ints(&rig, "lights[0].power[1]", (int32_t[]){1, 2}, 2), SHALE_OK);
    assert_int_equal(set_ints(&rig, "m", (int32_t[]){1, 2, 3, 4}, 4), SHALE_OK);
    assert_int_equal(shale_set_uniform_at(rig.pipeline, 18, SHALE_DATA_DOUBLE, &(double){0.5}, 1),
                     SHALE_OK);

    const char *const wrong[] = {"",          "light",
                                 "lights[2]", "lights[",
                                 "lights[]",  "lights[0]on",
                                 "lights.on", "lights[0].off",
                                 "preset[0]", "lights[99999999999999999999]"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_int_equal(set_ints(&rig, wrong[i], (int32_t[]){0}, 1), SHALE_ERROR_ARGUMENT);
    assert_int_equal(set_ints(&rig, "lights[0].power[1]", (int32_t[]){0, 0, 0}, 3),
                     SHALE_ERROR_ARGUMENT);
    assert_string_equal(shale_pipeline_error(rig.pipeline),
                        "'lights' takes at most 2 values, not 3");
    dispatch(&rig, 1, 1, 1);
    assert_memory_equal(got, ((float[]){1, -3, 2, 0.5F, 7, 3}), sizeof got);
    rig_close(&rig);
}

static void built_in_matrices_are_derived(void **state)
{
    (void)state;
    Rig rig = rig_open((RigShaders){
        .fragment = "#version 120\n"
                    "void main() { gl_FragColor = vec4(gl_ModelViewProjectionMatrix[3].x,"
                    "  gl_ModelViewMatrixInverseTranspose[0].w, gl_NormalMatrix[1].y,"
                    "  gl_LightSource[0].diffuse.r + gl_TextureMatrixInverse[2][1].y); }"});
    set_ints(&rig, "gl_ModelViewMatrix[1]", (int32_t[]){0, 4, 0, 0}, 4);
    set_ints(&rig, "gl_ModelViewMatrix[3]", (int32_t[]){5, 0, 0, 1}, 4);
    set_ints(&rig, "gl_ProjectionMatrix", (int32_t[]){3}, 1);
    float got[4];
    ShaleSurface surface = {got, SHALE_PIXEL_RGBA32F, .width = 1, .height = 1};
    ShaleTarget target = {sizeof target, .colors = {&surface}};
    assert_int_equal(shale_draw_frame(rig.pipeline, &target, NULL), SHALE_OK);
    assert_memory_equal(got, ((float[]){15, -5, 0.25F, 2}), sizeof got);
    rig_close(&rig);
}

static void attributes_follow_indices_and_instances(void **state)
{
    (void)state;
    Rig rig = rig_open((RigShaders){
        .vertex = "in vec4 own; in ivec2 each; layout(std430) buffer Out { vec4 got[4][4]; };"
                  "void main() { got[gl_InstanceID][gl_VertexID] = vec4(own.x, own.w, each); }"});
    float got[4][4][4] = {0};
    set_buffer(&rig, "Out", got, sizeof got);
    ShaleAttribute own = {sizeof own, (uint8_t[]){0, 0, 255}, 3, 1, SHALE_DATA_UINT8, 1, 0, true};
    ShaleAttribute each = {
        sizeof each, (int16_t[]){1, 2, -3, 4, 5, 6}, 3, 4, SHALE_DATA_INT16, 2, 2, false};
    assert_int_equal(shale_set_attribute(rig.pipeline, "own", &own), SHALE_OK);
    assert_int_equal(shale_set_attribute(rig.pipeline, "each", &each), SHALE_OK);
    ShaleDraw draw = {sizeof draw,
                      SHALE_TOPOLOGY_POINTS,
                      .first = 1,
                      .count = 2,
                      .instance_count = 4,
                      .first_instance = 1,
                      .indices = (uint8_t[]){9, 1, 2},
                      .index_type = SHALE_DATA_UINT8,
                      .base_vertex = 1};
    ShaleTarget nothing = {sizeof nothing, .width = 1, .height = 1};
    assert_int_equal(shale_draw(rig.pipeline, &nothing, NULL, &draw), SHALE_OK);
    assert_memory_equal(got[1][2], ((float[]){1, 1, -3, 4}), sizeof got[0][0]);
    assert_memory_equal(got[2][3], ((float[]){0, 1, 5, 6}), sizeof got[0][0]); /* past the end */
    assert_true(got[0][1][1] == 0);
    rig_close(&rig);
}

static void every_invocation_runs_once(void **state)
{
    (void)state;
    Rig rig = rig_open((RigShaders){
        .compute =
            "layout(local_size_x = 3, local_size_y = 2) in;"
            "layout(std430) buffer Out { uint got[2][6][150]; };"
            "layout(binding = 1, offset = 4) uniform atomic_uint count;"
            "void main() { uvec3 id = gl_GlobalInvocationID; atomicCounterIncrement(count);"
            "  got[id.z][id.y][id.x] += 1 + gl_LocalInvocationIndex + 10 * gl_WorkGroupID.x; }"});
    static uint32_t got[2][6][150];
    uint32_t counters[2] = {0};
    set_buffer(&rig, "Out", got, sizeof got);
    shale_bind_buffer(rig.pipeline, SHALE_BUFFER_ATOMIC_COUNTER, 1, counters, sizeof counters);
    dispatch(&rig, 50, 3, 2);
    dispatch(&rig, 50, 0, 2);
    assert_int_equal(counters[1], 1800);
    for (uint32_t i = 0; i < 1800; i++) {
        uint32_t x = i % 150;
        uint32_t y = i / 150 % 6;
        assert_int_equal(got[i / 900][y][x], 1 + x % 3 + 3 * (y % 2) + 10 * (x / 3));
    }
    rig_close(&rig);
}

static void barriers_order_shared_memory(void **state)
{
    (void)state;
    Rig rig = rig_open((RigShaders){
        .compute = "layout(local_size_x = 150) in; shared uint ring[150]; uniform uint turns;"
                   "layout(std430) buffer Out { uint got[]; };"
                   "void main() { uint i = gl_LocalInvocationIndex, own = gl_GlobalInvocationID.x;"
                   "  for (uint t = 0; t < turns; t++) {"
                   "    ring[i] = own; barrier(); own = ring[(i + 37) % 150]; barrier(); }"
                   "  got[gl_GlobalInvocationID.x] = own; }"});
    uint32_t got[750];
    set_buffer(&rig, "Out", got, sizeof got);
    set_ints(&rig, "turns", (int32_t[]){3}, 1);
    dispatch(&rig, 5, 1, 1);
    for (uint32_t i = 0; i < COUNT_OF(got); i++)
        assert_int_equal(got[i], i / 150 * 150 + (i + 111) % 150);
    rig_close(&rig);
}

static void buffers_are_never_overrun(void **state)
{
    (void)state;
    Rig rig = rig_open((RigShaders){.compute = ONE_INVOCATION
                                    "uniform int index; uniform Unbound { double nothing; };"
                                    "layout(std430) buffer Data { int read; int items[]; };"
                                    "void main() { read = items[index] + atomicAdd(items[index], "
                                    "1) + int(nothing) + items.length();"
                                    "  items[index] = 9; }"});
    const int32_t outside[] = {2, -1, -2, 1 << 30, (1 << 30) - 1, INT32_MIN, INT32_MAX};
    for (size_t i = 0; i < COUNT_OF(outside); i++) {
        int32_t memory[5] = {1, 1, 1, 1, 1};
        set_buffer(&rig, "Data", memory + 1, 3 * sizeof *memory + 3);
        set_ints(&rig, "index", &outside[i], 1);
        dispatch(&rig, 1, 1, 1);
        assert_memory_equal(memory, ((int32_t[]){1, 2, 1, 1, 1}), sizeof memory);
    }
    rig_close(&rig);
}

static void assert_stops(const char *compute, const char *error)
{
    Rig rig = rig_open((RigShaders){.compute = compute});
    for (int attempt = 0; attempt < 2; attempt++) {
        assert_int_equal(shale_dispatch(rig.pipeline, 4, 1, 1), SHALE_ERROR_SHADER);
        assert_string_equal(shale_pipeline_error(rig.pipeline), error);
    }
    rig_close(&rig);
}

static void stopped_shaders_name_their_line(void **state)
{
    (void)state;
    assert_stops(ONE_INVOCATION
                 "uniform int n; shared int x;\nvoid main() {\nwhile (n == 0) x++; }",
                 "a.comp:3: this loop may never end: it ran past the limit MaxSteps (100000)");
    assert_stops(
        "layout(local_size_x = 8) in; void main() {\nif (gl_LocalInvocationIndex < 3) barrier(); }",
        "a.comp:2: not all invocations of the group reach this barrier");
    assert_stops("layout(local_size_x = 128) in; void main() {\nif (gl_LocalInvocationIndex < 64) "
                 "return;\nbarrier(); }",
                 "a.comp:3: not all invocations of the group reach this barrier");
}

typedef struct Canceller {
    ShaleDevice *device;
    atomic_bool is_done;
} Canceller;

static void *cancel_until_done(void *data)
{
    Canceller *canceller = data;
    while (!canceller->is_done) {
        shale_device_cancel(canceller->device);
        sched_yield();
    }
    return NULL;
}

static void another_thread_can_cancel(void **state)
{
    (void)state;
    Rig rig =
        rig_open((RigShaders){.compute = ONE_INVOCATION "shared int x; void main() { x++; }"});
    Canceller canceller = {.device = rig.device};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, cancel_until_done, &canceller), 0);
    ShaleStatus status = shale_dispatch(rig.pipeline, 65535, 65535, 65535);
    canceller.is_done = true;
    pthread_join(thread, NULL);
    assert_int_equal(status, SHALE_ERROR_CANCELLED);
    dispatch(&rig, 1, 1, 1);
    rig_close(&rig);
}

static void an_exact_device_rounds_each_product(void **state)
{
    (void)state;
    for (int is_exact = 0; is_exact < 2; is_exact++) {
        ShaleDeviceOptions options = {sizeof options, .is_exact = is_exact};
        Rig rig = rig_open_on(
            &options, (RigShaders){.compute = ONE_INVOCATION
                                   "buffer Data { float x; }; void main() { x = x * x - 1; }"});
        float x = 1 + 0x1p-15F;
        set_buffer(&rig, "Data", &x, sizeof x);
        dispatch(&rig, 1, 1, 1);
        assert_true(x == (is_exact ? 0x1p-14F : 0x1p-14F + 0x1p-30F));
        rig_close(&rig);
    }
}

static void wrong_draws_are_refused(void **state)
{
    (void)state;
    Rig rig = rig_open((RigShaders){
        "void main() {}",
        .geometry = "layout(lines) in; layout(points, max_vertices = 1) out; void main() {}"});
    ShalePipeline *pipeline = rig.pipeline;
    ShaleTarget target = {sizeof target, .width = 4, .height = 4};
    ShaleDraw lines = {sizeof lines, SHALE_TOPOLOGY_LINES, .count = 2};
    assert_int_equal(shale_draw(pipeline, &target, NULL, &lines), SHALE_OK);

    ShaleSurface no_pixels = {.width = 4, .height = 4};
    ShaleViewport negative = {0, 0, -1, 1, 0, 1};
    const ShaleStatus statuses[] = {
        shale_draw(NULL, &target, NULL, &lines),
        shale_draw(pipeline, NULL, NULL, &lines),
        shale_draw(pipeline, &target, NULL, NULL),
        shale_draw(pipeline, &target, NULL, &(ShaleDraw){sizeof lines, .count = 3}),
        shale_draw(pipeline, &target, NULL,
                   &(ShaleDraw){sizeof lines, .topology = SHALE_TOPOLOGY_PATCHES}),
        shale_draw(pipeline, &target, NULL, &(ShaleDraw){sizeof lines, .topology = 99}),
        shale_draw(pipeline, &target, NULL,
                   &(ShaleDraw){sizeof lines, lines.topology, .indices = ""}),
        shale_draw_frame(pipeline, &(ShaleTarget){sizeof target, .colors = {&no_pixels}}, NULL),
        shale_draw_frame(pipeline, &(ShaleTarget){sizeof target, .width = 1 << 15}, NULL),
        shale_draw_frame(pipeline, &target, &(ShaleDrawState){sizeof(ShaleDrawState), .cull = 9}),
        shale_draw_frame(pipeline, &target,
                         &(ShaleDrawState){sizeof(ShaleDrawState), .scissor_count = 1}),
        shale_draw_frame(pipeline, &target,
                         &(ShaleDrawState){sizeof(ShaleDrawState), &negative, .viewport_count = 1}),
        shale_dispatch(pipeline, 1, 1, 1),
        shale_set_texture(pipeline, "absent", NULL, NULL),
        shale_bind_image(pipeline, SHALE_IMAGE_UNITS, NULL),
        shale_set_buffer(pipeline, "absent", NULL, 0),
        shale_set_attribute(pipeline, "absent", NULL),
        shale_bind_attribute(pipeline, 0,
                             &(ShaleAttribute){sizeof(ShaleAttribute), "", .components = 5}),
    };
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        if (statuses[i] != SHALE_ERROR_ARGUMENT) fail_msg("call %d gave %d", (int)i, statuses[i]);
    rig_close(&rig);
}

static ShaleStatus draw_on_ledger(ShaleProgram *program, Ledger *ledger)
{
    ShaleDeviceOptions options = {sizeof options,
                                  SHALE_ENGINE_INTERPRETER,
                                  1,
                                  0,
                                  .allocate = ledger_allocate,
                                  .release = ledger_release,
                                  .allocator_user = ledger};
    uint32_t pixels[64];
    ShaleSurface surface = {pixels, SHALE_PIXEL_RGBA8, .width = 8, .height = 8};
    ShaleDevice *device = NULL;
    ShalePipeline *pipeline = NULL;
    ShaleStatus status = shale_device_new(&options, &device);
    if (status == SHALE_OK) status = shale_pipeline_new(device, program, &pipeline);
    for (uint32_t unit = 0; unit < 100 && status == SHALE_OK; unit++)
        status = shale_bind_image(pipeline, unit, &surface);
    if (status == SHALE_OK)
        status = shale_draw(pipeline, &(ShaleTarget){sizeof(ShaleTarget), .colors = {&surface}},
                            &(ShaleDrawState){sizeof(ShaleDrawState),
                                              .tessellation_levels = (float[]){9, 9, 9, 9, 9, 9}},
                            &(ShaleDraw){sizeof(ShaleDraw), SHALE_TOPOLOGY_PATCHES, .count = 30});
    shale_pipeline_free(pipeline);
    shale_device_free(device);
    return status;
}

static void each_allocation_may_fail(void **state)
{
    (void)state;
    ShaleProgram *program = rig_compile((RigShaders){
        .evaluation = "layout(quads) in; void main() { gl_Position = vec4(gl_TessCoord, 1); }",
        .geometry = "layout(triangles) in; layout(points, max_vertices = 1) out;"
                    "void main() { gl_Position = gl_in[1].gl_Position; EmitVertex(); }"});
    Ledger whole = {0};
    assert_int_equal(draw_on_ledger(program, &whole), SHALE_OK);
    assert_true(whole.requests > 10);
    for (size_t request = 1; request <= whole.requests; request++) {
        Ledger ledger = {.failing_request = request};
        assert_int_equal(draw_on_ledger(program, &ledger), SHALE_ERROR_MEMORY);
        assert_int_equal(ledger.bytes_held, 0);
    }
    shale_program_free(program);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(uniforms_are_found_by_path_and_location),
        cmocka_unit_test(built_in_matrices_are_derived),
        cmocka_unit_test(attributes_follow_indices_and_instances),
        cmocka_unit_test(every_invocation_runs_once),
        cmocka_unit_test(barriers_order_shared_memory),
        cmocka_unit_test(buffers_are_never_overrun),
        cmocka_unit_test(stopped_shaders_name_their_line),
        cmocka_unit_test(another_thread_can_cancel),
        cmocka_unit_test(an_exact_device_rounds_each_product),
        cmocka_unit_test(wrong_draws_are_refused),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
