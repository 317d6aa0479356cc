/* interpret.c - fuzzes the interpreter and the pipeline round it.
 *
 * Whatever the shader declares is bound to a small block of its own, so that an index which is not
 * bounded runs off its end.  The input's length seeds the contents.  The program is run twice,
 * with the widest vectors and with the narrowest, and must leave the same bits; so must the JIT,
 * if it is asked for.  One that is not optimized also runs in the debugger. */
#include "targets/input.h"

#include "shale/debug.h"
#include "shale/reflect.h"
#include "shale/verify.h"

#include <math.h>
#include <stdlib.h>

enum {
    SIDE = 4,
    STEP_LIMIT = 64,
    VERTICES = 6,
    BUFFER_BYTES = 200,
    MOST_BOUND = 12,
    TRACE_LINES = 40
};

typedef struct Scene {
    ShaleProgram *program;
    ShalePipeline *pipeline;
    Random random;
    Slice *blocks;
    size_t block_count;
} Scene;

static float any_float(Scene *scene)
{
    static const float VALUES[] = {0, 1, -1, 0.5f, -0.75f, 0.25f, 2, 3, 1, 0, 100, -3e9f, 1e-40f};
    return VALUES[random_below(&scene->random, LENGTH_OF(VALUES))];
}

static void *new_block(Scene *scene, size_t size)
{
    char *bytes = memory_new(size, 1);
    for (size_t at = 0; at + sizeof(float) <= size; at += sizeof(float))
        memcpy(bytes + at, &(float){any_float(scene)}, sizeof(float));
    scene->blocks = memory_grow(scene->blocks, scene->block_count, sizeof(Slice));
    scene->blocks[scene->block_count++] = (Slice){bytes, size};
    return bytes;
}

static uint32_t any_below(Scene *scene, uint32_t bound)
{
    return (uint32_t)random_below(&scene->random, bound);
}

/* Now and then it does not suit the resource, which must be safe too. */
static ShaleTexture new_texture(Scene *scene, const ShaleResource *resource)
{
    ShaleTexture texture = {.size = sizeof texture};
    texture.format = !any_below(scene, 3) ? any_below(scene, SHALE_PIXEL_DEPTH32F + 1)
                     : resource->base_type == SHALE_TYPE_INT  ? SHALE_PIXEL_R32I
                     : resource->base_type == SHALE_TYPE_UINT ? SHALE_PIXEL_R32UI
                                                              : SHALE_PIXEL_RGBA8;
    texture.width = 1 + any_below(scene, 5);
    bool is_cube = resource->dimension == SHALE_DIMENSION_CUBE;
    texture.height = is_cube ? texture.width : 1 + any_below(scene, 4);
    texture.layers = is_cube && any_below(scene, 8) ? 6 : 1 + any_below(scene, 3);
    texture.is_3d = resource->dimension == SHALE_DIMENSION_3D;
    if (resource->dimension == SHALE_DIMENSION_2D_MULTISAMPLE)
        texture.samples = 2;
    else
        texture.levels = 1 + any_below(scene, shale_texture_full_levels(&texture));
    texture.texels = new_block(scene, shale_texture_bytes(&texture));
    return texture;
}

static void bind_sampler(Scene *scene, const ShaleResource *resource)
{
    ShaleTexture texture = new_texture(scene, resource);
    ShaleSampler sampler = {.size = sizeof sampler};
    sampler.magnify = any_below(scene, 2);
    sampler.minify = any_below(scene, 2);
    sampler.mipmap = any_below(scene, SHALE_MIPMAP_LINEAR + 1);
    for (size_t i = 0; i < LENGTH_OF(sampler.wrap); i++)
        sampler.wrap[i] = any_below(scene, SHALE_WRAP_MIRROR_CLAMP_TO_EDGE + 1);
    sampler.compare = any_below(scene, SHALE_COMPARE_ALWAYS + 1);
    sampler.is_seamless = any_below(scene, 2);
    shale_set_texture(scene->pipeline, resource->name, &texture, &sampler);
}

static void bind_image(Scene *scene, const ShaleResource *resource)
{
    ShaleTexture texture = new_texture(scene, resource);
    ShaleSurface image = shale_texture_level(&texture, 0);
    shale_set_image(scene->pipeline, resource->name, &image);
}

static void bind_block(Scene *scene, const ShaleResource *resource)
{
    size_t size = any_below(scene, BUFFER_BYTES);
    shale_set_buffer(scene->pipeline, resource->name, new_block(scene, size), size);
}

static void bind_counter(Scene *scene, const ShaleResource *resource)
{
    size_t size = any_below(scene, 16);
    shale_bind_buffer(scene->pipeline, SHALE_BUFFER_ATOMIC_COUNTER, (uint32_t)resource->binding,
                      new_block(scene, size), size);
}

static void set_uniform(Scene *scene, const ShaleResource *resource)
{
    size_t count = (size_t)resource->rows * resource->columns;
    shale_set_uniform(scene->pipeline, resource->name, SHALE_DATA_FLOAT,
                      new_block(scene, count * sizeof(float)), count);
}

static void bind_input(Scene *scene, const ShaleResource *resource)
{
    ShaleAttribute attribute = {sizeof attribute, .count = VERTICES - 1};
    attribute.components = 2 + any_below(scene, 3);
    attribute.stride = attribute.components * sizeof(float);
    attribute.data = new_block(scene, attribute.count * attribute.stride);
    shale_set_attribute(scene->pipeline, resource->name, &attribute);
}

static void bind_all(Scene *scene)
{
    static const struct {
        ShaleResourceList list;
        void (*bind)(Scene *scene, const ShaleResource *resource);
    } BINDERS[] = {
        {SHALE_RESOURCES_UNIFORMS, set_uniform}, {SHALE_RESOURCES_SAMPLERS, bind_sampler},
        {SHALE_RESOURCES_IMAGES, bind_image},    {SHALE_RESOURCES_ATOMIC_COUNTERS, bind_counter},
        {SHALE_RESOURCES_BLOCKS, bind_block},    {SHALE_RESOURCES_INPUTS, bind_input},
    };
    for (size_t i = 0; i < LENGTH_OF(BINDERS); i++) {
        ShaleResource resource = {.size = sizeof resource};
        for (size_t n = 0; n < MOST_BOUND; n++) {
            if (shale_get_resource(scene->program, BINDERS[i].list, n, &resource) != SHALE_OK)
                break;
            BINDERS[i].bind(scene, &resource);
        }
    }
}

static ShaleTopology any_topology(Scene *scene)
{
    if (shale_has_stage(scene->program, SHALE_STAGE_TESS_EVALUATION)) return SHALE_TOPOLOGY_PATCHES;
    return any_below(scene, 2) ? SHALE_TOPOLOGY_TRIANGLE_STRIP
                               : any_below(scene, SHALE_TOPOLOGY_QUAD_STRIP + 1);
}

static ShaleStatus draw(Scene *scene)
{
    ShaleSurface color = {new_block(scene, SIDE * SIDE * 16), SHALE_PIXEL_RGBA8, .width = SIDE,
                          .height = SIDE};
    ShaleSurface depth = {new_block(scene, SIDE * SIDE * 4), SHALE_PIXEL_DEPTH32F, .width = SIDE,
                          .height = SIDE};
    if (!any_below(scene, 4)) color.format = any_below(scene, SHALE_PIXEL_DEPTH32F);
    ShaleTarget target = {sizeof target, {&color}, .depth = &depth};
    ShaleDrawState state = {sizeof state, .depth_compare = SHALE_COMPARE_NOT_EQUAL};
    state.depth_test = any_below(scene, 2);
    state.clip_planes = any_below(scene, 4) ? 0 : 3;
    ShaleDraw vertices = {sizeof vertices, any_topology(scene), .count = VERTICES};
    ShaleStatus status = SHALE_OK;
    if (shale_has_stage(scene->program, SHALE_STAGE_VERTEX))
        status = shale_draw(scene->pipeline, &target, &state, &vertices);
    if (status == SHALE_OK && shale_has_stage(scene->program, SHALE_STAGE_FRAGMENT))
        status = shale_draw_frame(scene->pipeline, &target, &state);
    return status;
}

/* Adds all the memory that the run could write to `memory`. */
static ShaleStatus play(Scene scene, Buffer *memory)
{
    bind_all(&scene);
    ShaleStatus status = shale_has_stage(scene.program, SHALE_STAGE_COMPUTE)
                             ? shale_dispatch(scene.pipeline, 2, 1, 1)
                             : draw(&scene);
    if (status != SHALE_OK && !*shale_pipeline_error(scene.pipeline))
        fuzz_fail("a run fails, and gives no reason");
    for (size_t i = 0; i < scene.block_count; i++) {
        buffer_add(memory, scene.blocks[i].bytes, scene.blocks[i].length);
        buffer_add_zeroes(memory, -memory->length % sizeof(float));
        free((void *)scene.blocks[i].bytes);
    }
    free(scene.blocks);
    return status;
}

/* NULL if the JIT is asked for in a build that has none. */
static ShaleDevice *new_device(ShaleEngine engine, ShaleVectors vectors)
{
    ShaleDeviceOptions options = {sizeof options, engine, .threads = 1, .step_limit = STEP_LIMIT,
                                  .vectors = vectors};
    ShaleDevice *device;
    if (shale_device_new(&options, &device) == SHALE_OK) return device;
    if (engine != SHALE_ENGINE_JIT) fuzz_fail("there is no device");
    return NULL;
}

/* Frees the device. */
static bool run_once(Scene scene, ShaleDevice *device, Buffer *memory)
{
    bool has_run = shale_pipeline_new(device, scene.program, &scene.pipeline) == SHALE_OK &&
                   play(scene, memory) == SHALE_OK;
    shale_pipeline_free(scene.pipeline);
    shale_device_free(device);
    return has_run;
}

/* The engines may differ in the sign and payload of a NaN. */
static bool are_alike(const Buffer *a, const Buffer *b)
{
    for (size_t at = 0; at < a->length; at += sizeof(float)) {
        float pair[2];
        memcpy(&pair[0], a->bytes + at, sizeof(float));
        memcpy(&pair[1], b->bytes + at, sizeof(float));
        if (memcmp(a->bytes + at, b->bytes + at, sizeof(float)) != 0 &&
            !(isnan(pair[0]) && isnan(pair[1])))
            return false;
    }
    return true;
}

static bool runs_alike(Scene scene, ShaleDevice *device, const Buffer *expected)
{
    Buffer memory = {0};
    bool is_alike = run_once(scene, device, &memory) && are_alike(expected, &memory);
    buffer_free(&memory);
    return is_alike;
}

/* Whether invocations share memory that they can write, so that their order may show. */
static bool may_race(ShaleProgram *program)
{
    ShaleResource resource = {.size = sizeof resource};
    for (size_t n = 0;
         shale_get_resource(program, SHALE_RESOURCES_BLOCKS, n, &resource) == SHALE_OK; n++)
        if (resource.flags & SHALE_RESOURCE_STORAGE) return true;
    return shale_get_resource(program, SHALE_RESOURCES_IMAGES, 0, &resource) == SHALE_OK ||
           shale_get_resource(program, SHALE_RESOURCES_ATOMIC_COUNTERS, 0, &resource) == SHALE_OK;
}

static void run_in_jit(const Input *input, Scene scene, const Buffer *expected)
{
    static const ShaleVectors VECTORS[] = {SHALE_VECTORS_WIDEST, SHALE_VECTORS_128,
                                           SHALE_VECTORS_BASELINE, SHALE_VECTORS_512};
    ShaleDevice *jit = new_device(SHALE_ENGINE_JIT, VECTORS[input->length % LENGTH_OF(VECTORS)]);
    if (jit && !runs_alike(scene, jit, expected) && !may_race(scene.program))
        fuzz_fail("the result depends on the engine");
}

static bool run_in_engines(const Input *input, Scene scene)
{
    Buffer first = {0};
    bool has_run =
        run_once(scene, new_device(SHALE_ENGINE_INTERPRETER, SHALE_VECTORS_WIDEST), &first);
    if (has_run &&
        !runs_alike(scene, new_device(SHALE_ENGINE_INTERPRETER, SHALE_VECTORS_BASELINE), &first))
        fuzz_fail("the result depends on the width of the vectors");
    if (has_run && input_has(input, "jit")) run_in_jit(input, scene, &first);
    buffer_free(&first);
    return has_run;
}

static void run_in_debugger(Scene scene)
{
    ShaleDebugOptions options = {sizeof options,
                                 SHALE_DEBUG_PRINTS | SHALE_DEBUG_TRACE | SHALE_DEBUG_FAULTS |
                                     SHALE_DEBUG_COSTS,
                                 SIDE, SIDE, .most_lines = TRACE_LINES};
    ShaleDevice *device = new_device(SHALE_ENGINE_INTERPRETER, SHALE_VECTORS_WIDEST);
    ShaleDebugger *debugger = NULL;
    if (shale_debugger_new(device, scene.program, &options, &debugger) == SHALE_OK) {
        Buffer memory = {0};
        scene.pipeline = shale_debugger_pipeline(debugger);
        play(scene, &memory);
        buffer_free(&memory);
        for (uint32_t notes = 1; notes & options.notes; notes <<= 1) {
            ShaleText report;
            if (shale_debugger_report(debugger, notes, NULL, &report) == SHALE_OK)
                check_printable(report);
        }
    }
    shale_debugger_free(debugger);
    shale_device_free(device);
}

/* A mutant's result is often undefined, so only its own twin must agree with it. */
static void run_in_verifier(const Input *input, ShaleProgram *program)
{
    ShaleProgram *twin = input_link(input);
    if (!twin || !input_optimize(input, twin)) fuzz_fail("an input compiles once, but not twice");
    for (ShaleStage stage = 0; stage < SHALE_STAGE_COUNT; stage++) {
        ShaleVerifyOptions options = {.size = sizeof options, .rounds = 2};
        ShaleVerification result = {.size = sizeof result};
        if (shale_verify(program, twin, stage, &options, &result) == SHALE_OK &&
            result.difference.length)
            fuzz_fail("a shader differs from itself: %s", result.difference.bytes);
    }
    shale_program_free(twin);
}

static bool run(const char *text, size_t length)
{
    Input input = input_split(text, length);
    Scene scene = {.program = input_link(&input), .random = {length}};
    if (!scene.program) return false;
    bool is_built = input_optimize(&input, scene.program);
    bool has_run = is_built && run_in_engines(&input, scene);
    if (is_built && input_has(&input, "verify")) run_in_verifier(&input, scene.program);
    if (input_has(&input, "O0")) run_in_debugger(scene);
    checked_program_free(scene.program);
    return has_run;
}

const FuzzTarget FUZZ_INTERPRET = {"interpret", run, LANGUAGE_GLSL};
