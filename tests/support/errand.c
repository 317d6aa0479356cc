/* errand.c - the list: each format that shale_emit() knows, and then a table of the rest. */
#include "support/errand.h"

#include "api/run.h"
#include "shale/debug.h"
#include "shale/reflect.h"
#include "shale/spirv.h"
#include "shale/vec4.h"
#include "shale/verify.h"

#include <stdio.h>

enum { SIDE = 4, PIXELS = SIDE * SIDE };

/* FNV-1a. */
static uint64_t digest_of(const void *bytes, size_t length)
{
    uint64_t digest = UINT64_C(0xCBF29CE484222325);
    for (size_t i = 0; i < length; i++)
        digest = (digest ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001B3);
    return digest;
}

static ErrandResult result_of(ShaleStatus status, const void *bytes, size_t length)
{
    return (ErrandResult){status, status == SHALE_OK ? digest_of(bytes, length) : 0};
}

/* ---- Printing and measuring ---- */

static ErrandResult emit(const Errand *errand, ShaleProgram *program, ShaleStage stage)
{
    ShaleEmitOptions options = errand->emit;
    ShaleText text;
    ShaleText renames = {0};
    ShaleText moves;
    options.size = sizeof options;
    if (options.flags & SHALE_EMIT_MINIFY) options.renames = &renames;
    if (options.version) options.moves = &moves;
    ShaleStatus status = shale_emit(program, stage, &options, &text);
    return result_of(status, text.bytes, text.length);
}

static ErrandResult reflect(const Errand *errand, ShaleProgram *program, ShaleStage stage)
{
    (void)errand;
    (void)stage;
    ShaleText text;
    ShaleStatus status = shale_reflect_json(program, &text);
    return result_of(status, text.bytes, text.length);
}

static ErrandResult place_for_vulkan(const Errand *errand, ShaleProgram *program, ShaleStage stage)
{
    (void)errand;
    (void)stage;
    ShaleText text;
    ShaleStatus status = shale_spirv_places_json(program, NULL, &text);
    if (status == SHALE_OK) status = shale_make_c_array(program, "places", text, &text);
    return result_of(status, text.bytes, text.length);
}

static ErrandResult count(const Errand *errand, ShaleProgram *program, ShaleStage stage)
{
    (void)errand;
    ShaleCounts counts = {.size = sizeof counts};
    ShaleStatus status = shale_get_counts(program, stage, &counts);
    return result_of(status, &counts.operations, sizeof counts.operations);
}

static ErrandResult bind_for_metal(const Errand *errand, ShaleProgram *program, ShaleStage stage)
{
    (void)errand;
    const ShaleMetalBinding *first;
    return result_of(shale_metal_bindings(program, stage, &first), NULL, 0);
}

static ErrandResult generate_vec4(const Errand *errand, ShaleProgram *program, ShaleStage stage)
{
    (void)errand;
    ShaleVec4Options options = {sizeof options, .lacks = SHALE_VEC4_LACKS_LOOPS};
    const ShaleVec4Code *code;
    return result_of(shale_vec4_generate(program, stage, &options, &code), NULL, 0);
}

/* ---- Running ---- */

static ErrandResult verify(const Errand *errand, ShaleProgram *program, ShaleStage stage)
{
    (void)errand;
    ShaleVerifyOptions options = {sizeof options, .rounds = 1};
    ShaleVerification found = {.size = sizeof found};
    ShaleStatus status = shale_verify(program, program, stage, &options, &found);
    return result_of(status, &found.branches_reached, sizeof found.branches_reached);
}

typedef struct Scene {
    ShaleProgram *program;
    ShaleEngine engine;
    ShaleDevice *device;
    ShalePipeline *pipeline;
    ShaleDebugger *debugger;
    float pixels[PIXELS][4];
} Scene;

ShaleStatus errand_open_device(const ShaleProgram *program, ShaleEngine engine,
                               ShaleDevice **device)
{
    const Allocator *allocator = &program->heap.allocator;
    ShaleDeviceOptions options = {sizeof options,
                                  engine,
                                  .threads = 1,
                                  .allocate = allocator->allocate,
                                  .release = allocator->release,
                                  .allocator_user = allocator->user};
    ShaleStatus status = shale_device_new(&options, device);
    if (status != SHALE_OK) return status;
    /* For `sees_each_object`, which is not public. */
    (*device)->device.heap.allocator = *allocator;
    (*device)->device.workers[0].heap.allocator = *allocator;
    return SHALE_OK;
}

static ShaleStatus open_device(Scene *scene)
{
    return errand_open_device(scene->program, scene->engine, &scene->device);
}

static ShaleStatus open_pipeline(Scene *scene)
{
    return shale_pipeline_new(scene->device, scene->program, &scene->pipeline);
}

/* The program need not use any of it. */
static ShaleStatus bind_inputs(Scene *scene)
{
    static const float CORNERS[][2] = {{-1, -1}, {3, -1}, {-1, 3}};
    static const uint32_t TEXELS[] = {0xFF204060, 0x80FF1030, 0x10C0FFE0, 0xFFFFFF07};
    ShaleTexture texture = {sizeof texture, .texels = (void *)TEXELS, .width = 2, .height = 2};
    ShaleAttribute corners = {sizeof corners, CORNERS, COUNT_OF(CORNERS), sizeof CORNERS[0],
                              .components = 2};
    shale_set_uniform(scene->pipeline, "u", SHALE_DATA_DOUBLE, &(double){0.3}, 1);
    shale_set_attribute(scene->pipeline, "gl_Vertex", &corners);
    shale_bind_attribute(scene->pipeline, 0, &corners);
    shale_bind_buffer(scene->pipeline, SHALE_BUFFER_STORAGE, 0, scene->pixels,
                      sizeof scene->pixels);
    return shale_bind_texture(scene->pipeline, 0, &texture, NULL);
}

static ShaleStatus draw_or_dispatch(Scene *scene)
{
    memset(scene->pixels, 0, sizeof scene->pixels);
    if (shale_has_stage(scene->program, SHALE_STAGE_COMPUTE))
        return shale_dispatch(scene->pipeline, 1, 1, 1);
    ShaleSurface surface = {scene->pixels, SHALE_PIXEL_RGBA32F, .width = SIDE, .height = SIDE};
    ShaleTarget target = {sizeof target, .colors = {&surface}};
    if (scene->program->stages == STAGE_BIT(STAGE_FRAGMENT))
        return shale_draw_frame(scene->pipeline, &target, NULL);
    ShaleDraw draw = {sizeof draw, .count = 3};
    if (shale_has_stage(scene->program, SHALE_STAGE_TESS_EVALUATION))
        draw.topology = SHALE_TOPOLOGY_PATCHES;
    return shale_draw(scene->pipeline, &target, NULL, &draw);
}

static ErrandResult run(const Errand *errand, ShaleProgram *program, ShaleStage stage)
{
    static ShaleStatus (*const STEPS[])(Scene *) = {open_device, open_pipeline, bind_inputs,
                                                    draw_or_dispatch};
    (void)stage;
    Scene scene = {.program = program, .engine = errand->engine};
    ShaleStatus first = SHALE_OK;
    ShaleStatus status = SHALE_OK;
    for (size_t i = 0; i < COUNT_OF(STEPS) && status == SHALE_OK; i++) {
        status = STEPS[i](&scene);
        if (first == SHALE_OK) first = status;
        if (status == SHALE_ERROR_MEMORY) status = STEPS[i](&scene);
    }
    shale_pipeline_free(scene.pipeline);
    shale_device_free(scene.device);
    return (ErrandResult){first, result_of(status, scene.pixels, sizeof scene.pixels).digest};
}

static ShaleStatus take_notes(Scene *scene, uint32_t notes)
{
    ShaleDebugOptions options = {sizeof options, notes, SIDE, SIDE, .most_lines = 20};
    ShaleStatus status = open_device(scene);
    if (status == SHALE_OK)
        status = shale_debugger_new(scene->device, scene->program, &options, &scene->debugger);
    scene->pipeline = shale_debugger_pipeline(scene->debugger);
    if (status == SHALE_OK) status = bind_inputs(scene);
    return status == SHALE_OK ? draw_or_dispatch(scene) : status;
}

static ErrandResult debug(const Errand *errand, ShaleProgram *program, ShaleStage stage)
{
    (void)stage;
    uint32_t notes = SHALE_DEBUG_PRINTS;
    if (program->phase < PHASE_OPTIMIZED)
        notes |= SHALE_DEBUG_TRACE | SHALE_DEBUG_FAULTS | SHALE_DEBUG_COSTS;
    Scene scene = {.program = program, .engine = errand->engine};
    ErrandResult result = {.status = take_notes(&scene, notes)};
    for (uint32_t kind = 1; kind <= notes && result.status == SHALE_OK; kind *= 2) {
        ShaleText text;
        ShaleStatus status = shale_debugger_report(scene.debugger, kind, NULL, &text);
        uint64_t earlier = result.digest;
        result = result_of(status, text.bytes, text.length);
        if (status == SHALE_OK) result.digest ^= earlier;
    }
    shale_debugger_free(scene.debugger);
    shale_device_free(scene.device);
    return result;
}

/* ---- The list ---- */

static const ShaleSpirvOptions OPENGL_SPIRV = {sizeof OPENGL_SPIRV, SHALE_SPIRV_OPENGL,
                                               .flags = SHALE_SPIRV_LINES};

static const Errand OTHERS[] = {
    {"minified GLSL", emit, .emit.flags = SHALE_EMIT_MINIFY},
    {"narrowed IR", emit, .emit = {.flags = SHALE_EMIT_LOWER_PRECISION, .format = SHALE_FORMAT_IR}},
    {"GLSL ES 1.00", emit, .emit.version = "100es"},
    {"GLSL 3.30", emit, .emit = {.version = "330", .flags = SHALE_EMIT_FLATTEN_BLOCKS}},
    {"SPIR-V for OpenGL", emit, .emit = {.format = SHALE_FORMAT_SPIRV, .spirv = &OPENGL_SPIRV}},
    {"Vulkan GLSL", emit, .emit.version = "450vulkan"},
    {"Vulkan's places, as C", .run = place_for_vulkan},
    {"reflection", .run = reflect},
    {"counts", .run = count},
    {"Metal's bindings", .run = bind_for_metal},
    {"vec4 with no loops", .run = generate_vec4},
    {"verification", .run = verify},
    {"the interpreter", run, .engine = SHALE_ENGINE_INTERPRETER},
    {"the JIT", run, .engine = SHALE_ENGINE_JIT, .uses_llvm = true},
    {"the debugger", debug, .engine = SHALE_ENGINE_INTERPRETER, .debugs = true},
};

/* An empty program refuses a format that exists for being empty, and any other for not existing. */
static size_t format_count(void)
{
    ShaleProgram *program = shale_program_new(NULL);
    ShaleEmitOptions options = {.size = sizeof options};
    ShaleText text;
    while (shale_emit(program, SHALE_STAGE_FRAGMENT, &options, &text) == SHALE_ERROR_ORDER)
        options.format++;
    shale_program_free(program);
    return options.format;
}

bool errand_at(size_t index, Errand *errand)
{
    size_t formats = format_count();
    if (index >= formats + COUNT_OF(OTHERS)) return false;
    if (index >= formats) {
        *errand = OTHERS[index - formats];
        return true;
    }
    *errand = (Errand){
        .run = emit, .emit.format = (ShaleFormat)index, .uses_llvm = index == SHALE_FORMAT_LLVM};
    snprintf(errand->name, sizeof errand->name, "format %u", (unsigned)index);
    return true;
}
