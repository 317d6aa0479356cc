/* run.c - the lives of devices and pipelines.  Each lies in a heap of its own, and goes with it. */
#include "api/run.h"

#include "base/float_mode.h"
#include "exec/pipeline/compute.h"

#include <stdio.h>

/* OpenGL's fixed functions with lighting and texturing off.  The first is made only when a draw
 * needs it, so it keeps to the uniforms that every pipeline has. */
static const char VERTEX_STAND_IN[] =
    "void main() {\n"
    "  gl_Position = (gl_ProjectionMatrix * gl_ModelViewMatrix) * gl_Vertex;\n"
    "  gl_FrontColor = gl_BackColor = gl_Color;\n"
    "  gl_FrontSecondaryColor = gl_BackSecondaryColor = gl_SecondaryColor;\n"
    "  gl_ClipVertex = gl_ModelViewMatrix * gl_Vertex;\n"
    "  gl_FogFragCoord = abs(gl_ClipVertex.z);\n"
    "#define COORDINATES(i) gl_TexCoord[i] = gl_TextureMatrix[i] * gl_MultiTexCoord##i;\n"
    "  COORDINATES(0) COORDINATES(1) COORDINATES(2) COORDINATES(3)\n"
    "  COORDINATES(4) COORDINATES(5) COORDINATES(6) COORDINATES(7)\n"
    "}\n";
static const char FRAGMENT_STAND_IN[] = "void main() { gl_FragColor = gl_Color; }\n";

enum { STAND_IN_VERSION = 130, MAX_WORK_GROUPS = 65535 /* along y and z */ };

typedef struct Housing {
    Heap heap;
    size_t size;
    void *object;
} Housing;

static void take_object(void *data)
{
    Housing *housing = data;
    Arena arena = arena_open(&housing->heap);
    housing->object = arena_take_zeroed(&arena, housing->size, 1);
}

/* Zeroed memory in a new heap, which the caller then moves into it; NULL if there is none. */
static void *house(Heap *heap, const Allocator *allocator, size_t size)
{
    Housing housing = {.size = size};
    heap_init(&housing.heap, allocator);
    heap_guard(&housing.heap, take_object, &housing);
    *heap = housing.heap;
    return housing.object;
}

static void destroy_own_heap(const Heap *heap)
{
    Heap copy = *heap;
    heap_destroy(&copy);
}

/* ---- Devices ---- */

static void take_workers(void *data)
{
    Device *device = data;
    Arena arena = arena_open(&device->heap);
    device->workers = ARENA_NEW_N(&arena, Worker, device->pool.thread_count);
    for (uint32_t i = 0; i < device->pool.thread_count; i++) {
        device->workers[i].device = device;
        heap_init(&device->workers[i].heap, &device->heap.allocator);
    }
}

ShaleStatus shale_device_new(const ShaleDeviceOptions *options, ShaleDevice **device)
{
    ShaleDeviceOptions given;
    if (device) *device = NULL;
    if (!device || !api_read_struct(&given, sizeof given, options) ||
        (unsigned)given.engine > SHALE_ENGINE_JIT || (unsigned)given.vectors > SHALE_VECTORS_512 ||
        !given.allocate != !given.release ||
        (given.mediump_bits && given.mediump_bits != 16 && given.mediump_bits != 32))
        return SHALE_ERROR_ARGUMENT;

    Heap heap;
    Allocator allocator = {given.allocate, given.release, .user = given.allocator_user};
    ShaleDevice *made = house(&heap, given.allocate ? &allocator : NULL, sizeof *made);
    if (!made) return SHALE_ERROR_MEMORY;
    Device *inner = &made->device;
    inner->heap = heap;
    inner->engine = given.engine;
    inner->vectors = given.vectors;
    inner->is_exact = given.is_exact;
    inner->narrows = given.mediump_bits == 16;
    inner->step_limit = (uint32_t)MIN(given.step_limit, INT32_MAX);
    if (!pool_open(&inner->pool, given.threads)) {
        destroy_own_heap(&inner->heap);
        return SHALE_ERROR_MEMORY;
    }
    if (heap_guard(&inner->heap, take_workers, inner) != OUTCOME_FINISHED) {
        shale_device_free(made);
        return SHALE_ERROR_MEMORY;
    }
    *device = made;
    return SHALE_OK;
}

void shale_device_free(ShaleDevice *device)
{
    if (!device) return;
    Device *inner = &device->device;
    pool_close(&inner->pool);
    for (uint32_t i = 0; inner->workers && i < inner->pool.thread_count; i++)
        heap_destroy(&inner->workers[i].heap);
    destroy_own_heap(&inner->heap);
}

void shale_device_cancel(ShaleDevice *device)
{
    if (device) device_fail(&device->device, FAILURE_CANCELLED, SOURCE_POS_NONE);
}

/* ---- Pipelines ---- */

typedef struct Opening {
    Pipeline *pipeline;
    ShaleProgram *program;
    const Module *modules[STAGE_COUNT];
} Opening;

static void lower_stages(void *data)
{
    Opening *opening = data;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        if (opening->program->linked.stages[stage])
            opening->modules[stage] = program_module(opening->program, stage);
}

static ShaleStatus add_modules(Opening *opening, ShaleProgram *program)
{
    opening->program = program;
    return program_run(program, lower_stages, opening);
}

static ShaleStatus add_stand_in(ShalePipeline *pipeline, Opening *opening, Stage stage)
{
    const Allocator *allocator = &pipeline->pipeline.heap.allocator;
    ShaleProgram **program = &pipeline->stand_ins[stage == STAGE_FRAGMENT];
    shale_program_free(*program); /* of an attempt that ran out of memory */
    *program = program_new(allocator);
    if (!*program) return SHALE_ERROR_MEMORY;

    const char *text = stage == STAGE_VERTEX ? VERTEX_STAND_IN : FRAGMENT_STAND_IN;
    ShaleSource source = {sizeof source, (ShaleStage)stage, NULL, text, strlen(text)};
    ShaleCompileOptions options = {sizeof options, .default_version = STAND_IN_VERSION};
    shale_compile(*program, &source, &options);
    ShaleStatus status = shale_link(*program, NULL);
    return status == SHALE_OK ? add_modules(opening, *program) : status;
}

static void open_vertex_shader(void *data)
{
    Opening *opening = data;
    pipeline_add_vertex_shader(opening->pipeline, opening->modules[STAGE_VERTEX]);
}

ShaleStatus pipeline_require_vertex_shader(ShalePipeline *pipeline)
{
    Pipeline *inner = &pipeline->pipeline;
    if (inner->shaders[STAGE_VERTEX].module) return SHALE_OK;
    Opening opening = {.pipeline = inner};
    if (add_stand_in(pipeline, &opening, STAGE_VERTEX) != SHALE_OK)
        return pipeline_report(pipeline, FAILURE_MEMORY);
    if (heap_guard(&inner->heap, open_vertex_shader, &opening) != OUTCOME_FINISHED)
        return pipeline_report(pipeline, memory_failure(&inner->heap));
    return SHALE_OK;
}

static void open_pipeline(void *data)
{
    Opening *opening = data;
    pipeline_open(opening->pipeline, opening->modules);
}

/* There is no pipeline yet to hold the text of a failure, so the program gets it. */
static ShaleStatus open_guarded(Opening *opening, ShaleProgram *program)
{
    Heap *heap = &opening->pipeline->heap;
    FloatMode hosts;
    float_mode_enter(&hosts);
    Outcome outcome = heap_guard(heap, open_pipeline, opening);
    float_mode_leave(&hosts);
    return outcome == OUTCOME_FINISHED ? SHALE_OK : program_refuse_memory(program, heap);
}

ShaleStatus pipeline_new(ShaleDevice *device, ShaleProgram *program,
                         const Module *const modules[STAGE_COUNT], ShalePipeline **pipeline)
{
    Heap heap;
    ShalePipeline *made = house(&heap, &device->device.heap.allocator, sizeof *made);
    if (!made) return SHALE_ERROR_MEMORY;
    Pipeline *inner = &made->pipeline;
    inner->device = &device->device;
    inner->heap = heap;
    inner->heap.byte_limit = program->heap.byte_limit;
    inner->arena = arena_open(&inner->heap);
    made->program = program;

    Opening opening = {.pipeline = inner};
    memcpy(opening.modules, modules, sizeof opening.modules);
    ShaleStatus status = SHALE_OK;
    if (!opening.modules[STAGE_FRAGMENT] && !opening.modules[STAGE_COMPUTE])
        status = add_stand_in(made, &opening, STAGE_FRAGMENT);
    if (status == SHALE_OK) status = open_guarded(&opening, program);
    if (status == SHALE_OK)
        *pipeline = made;
    else
        shale_pipeline_free(made);
    return status;
}

ShaleStatus shale_pipeline_new(ShaleDevice *device, ShaleProgram *program, ShalePipeline **pipeline)
{
    if (pipeline) *pipeline = NULL;
    if (!device || !pipeline) return SHALE_ERROR_ARGUMENT;
    Opening opening = {0};
    ShaleStatus status = program_require_whole(program);
    if (status == SHALE_OK) status = add_modules(&opening, program);
    return status == SHALE_OK ? pipeline_new(device, program, opening.modules, pipeline) : status;
}

void shale_pipeline_free(ShalePipeline *pipeline)
{
    if (!pipeline) return;
    pipeline_close(&pipeline->pipeline);
    for (size_t i = 0; i < COUNT_OF(pipeline->stand_ins); i++)
        shale_program_free(pipeline->stand_ins[i]);
    destroy_own_heap(&pipeline->pipeline.heap);
}

const char *shale_pipeline_error(const ShalePipeline *pipeline)
{
    return pipeline ? pipeline->last_error : "the pipeline is null";
}

ShaleStatus pipeline_refuse(ShalePipeline *pipeline, ShaleStatus status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(pipeline->last_error, sizeof pipeline->last_error, format, arguments);
    va_end(arguments);
    return status;
}

static ShaleStatus report_stop(ShalePipeline *pipeline, const char *reason)
{
    SourcePos pos = pipeline->pipeline.device->failure_pos;
    Location where = source_locate(&pipeline->program->context.sources, pos);
    if (!where.file) return pipeline_refuse(pipeline, SHALE_ERROR_SHADER, "%s", reason);
    return pipeline_refuse(pipeline, SHALE_ERROR_SHADER, "%s:%u: %s", where.file,
                           (unsigned)where.line, reason);
}

static ShaleStatus report_limit(ShalePipeline *pipeline, const char *subject, Limit limit)
{
    int32_t value = pipeline->program->settings.limits.value[limit];
    uint32_t devices_steps = pipeline->pipeline.device->step_limit;
    if (limit == LIMIT_MAX_STEPS && devices_steps) value = (int32_t)devices_steps;
    char reason[LAST_ERROR_SIZE];
    snprintf(reason, sizeof reason, "%s past " LIMIT_FORMAT, subject, limit_name(limit),
             (int)value);
    return report_stop(pipeline, reason);
}

ShaleStatus pipeline_report(ShalePipeline *pipeline, Failure failure)
{
    const Limits *limits = &pipeline->program->settings.limits;
    switch (failure) {
    case FAILURE_NONE: break;
    case FAILURE_MEMORY: return pipeline_refuse(pipeline, SHALE_ERROR_MEMORY, "out of memory");
    case FAILURE_MEMORY_LIMIT:
        return pipeline_refuse(pipeline, SHALE_ERROR_MEMORY, API_PAST_MEMORY_LIMIT(limits));
    case FAILURE_CANCELLED: return pipeline_refuse(pipeline, SHALE_ERROR_CANCELLED, "cancelled");
    case FAILURE_OUT_OF_STEPS:
        return report_limit(pipeline, "this loop may never end: it ran", LIMIT_MAX_STEPS);
    case FAILURE_BARRIER_MISSED:
        return report_stop(pipeline, "not all invocations of the group reach this barrier");
    case FAILURE_TOO_LARGE:
        return report_limit(pipeline, "with every call inlined, the shader is",
                            LIMIT_MAX_EXPANDED_SIZE);
    case FAILURE_TOO_MANY_PRIVATES:
        return report_limit(pipeline, "the shader's variables are", LIMIT_MAX_PRIVATE_COMPONENTS);
    case FAILURE_NO_JIT:
        return pipeline_refuse(pipeline, SHALE_ERROR_UNSUPPORTED,
                               "the JIT is not built, or cannot be used on this machine");
    }
    return SHALE_OK;
}

ShaleStatus shale_dispatch(ShalePipeline *pipeline, uint32_t x, uint32_t y, uint32_t z)
{
    if (!pipeline) return SHALE_ERROR_ARGUMENT;
    if (!pipeline->pipeline.shaders[STAGE_COMPUTE].module)
        return pipeline_refuse(pipeline, SHALE_ERROR_ARGUMENT, "the program has no compute shader");
    if (x > INT32_MAX || y > MAX_WORK_GROUPS || z > MAX_WORK_GROUPS)
        return pipeline_refuse(pipeline, SHALE_ERROR_ARGUMENT, "too many work groups");
    return pipeline_report(pipeline, pipeline_dispatch(&pipeline->pipeline, (uint32_t[]){x, y, z}));
}
