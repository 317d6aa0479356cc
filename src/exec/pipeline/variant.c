/* variant.c - the cache of a stage's kernels, and the frames in which each worker runs them. */
#include "exec/pipeline/variant.h"

#include "exec/pipeline/compiler.h"
#include "exec/pipeline/host.h"

/* What one worker holds to run one stage. */
typedef struct Runner {
    Row *rows;
    const Code *code;
    ARRAY(KernelFrame *) frames; /* one for each part of a batch that can wait at a barrier */
    uint64_t nanoseconds_interpreted;
} Runner;

const LaneProgram *variant_build(Arena *arena, const Variant *variant, uint32_t width,
                                 Limit *passed)
{
    Arena scratch = arena_open(arena->heap);
    Host host;
    host_open(&host, lane_builder_new(&scratch, width), variant);
    host.hooks.passed_limit = passed;
    const LaneProgram *program = variant->recipe.emit(&host) ? lane_finish(host.b, arena) : NULL;
    arena_close(&scratch);
    return program;
}

Code variant_code(const Kernel *kernel, const LaneProgram *program)
{
    Code code = {kernel, program->width, program->count, false, false};
    for (LaneValue at = program->body; at < program->count; at++) {
        const LaneInst *inst = &program->insts[at];
        code.suspends |= inst->op == LANE_SUSPEND && inst->bits == LANE_SUSPENDED;
        code.crosses_lanes |= inst->op == LANE_QUAD;
    }
    return code;
}

/* ---- Variants ---- */

typedef struct Request {
    Shader *shader;
    const Recipe *recipe;
    const TextureKey *textures;
    size_t textures_size;
    Limit passed_limit;
} Request;

static bool variant_fits(const Variant *variant, const Request *request)
{
    const Recipe *recipe = request->recipe;
    return variant->recipe.emit == recipe->emit &&
           (!recipe->state || !memcmp(variant->recipe.state, recipe->state, recipe->state_size)) &&
           !memcmp(variant->textures, request->textures, request->textures_size);
}

static Variant *find_or_add_variant(const Request *request)
{
    Shader *shader = request->shader;
    ARRAY_FOR(i, &shader->variants)
        if (variant_fits(shader->variants.items[i], request)) return shader->variants.items[i];

    Arena *arena = &shader->pipeline->arena;
    Variant *variant = ARENA_NEW(arena, Variant);
    variant->shader = shader;
    variant->recipe = *request->recipe;
    variant->recipe.state = arena_copy(arena, request->recipe->state, request->recipe->state_size);
    variant->textures = arena_copy(arena, request->textures, request->textures_size);
    ARRAY_PUSH(arena, &shader->variants, variant);
    return variant;
}

static void select_variant(void *data)
{
    const Request *request = data;
    request->shader->variant = find_or_add_variant(request);
}

static void translate_variant(void *data)
{
    Request *request = data;
    Pipeline *pipeline = request->shader->pipeline;
    Variant *variant = request->shader->variant;
    const LaneProgram *program =
        variant_build(&pipeline->arena, variant, INTERPRETER_WIDTH, &request->passed_limit);
    if (!program) return;
    ShaleVectors vectors = pipeline->device->vectors;
    const Kernel *kernel = vectors == SHALE_VECTORS_128 || vectors == SHALE_VECTORS_BASELINE
                               ? kernel_interpret_portably(&pipeline->arena, program)
                               : kernel_interpret(&pipeline->arena, program);
    variant->interpreted = variant_code(kernel, program);
    variant->best = &variant->interpreted;
}

/* The pipeline's heap outlives the draw, so it watches for a cancellation only meanwhile. */
static void work_on_pipeline(Worker *worker, void (*work)(void *data), Request *request)
{
    Heap *heap = &request->shader->pipeline->heap;
    heap->halt = worker->heap.halt;
    Outcome outcome = heap_guard(heap, work, request);
    heap->halt = NULL;
    if (outcome != OUTCOME_FINISHED) worker_fail(worker, memory_failure(heap), SOURCE_POS_NONE);
}

void shader_prepare(Worker *worker, Shader *shader, const Recipe *recipe)
{
    Pipeline *pipeline = shader->pipeline;
    uint32_t count = pipeline->bindings.resources.count;
    TextureKey *textures = ARENA_TAKE_N(&worker->arena, TextureKey, count);
    bindings_resolve(&pipeline->bindings, shader->stage, textures);
    Request request = {shader, recipe, textures, count * sizeof *textures, LIMIT_NONE};
    work_on_pipeline(worker, select_variant, &request);
    Variant *variant = shader->variant;
    if (!variant->best && pipeline_engine(pipeline) == SHALE_ENGINE_JIT)
        kernel_compiler_demand(worker, variant);
    if (!variant->best) work_on_pipeline(worker, translate_variant, &request);
    if (variant->best) return;
    bool is_code = request.passed_limit != LIMIT_MAX_PRIVATE_COMPONENTS;
    worker_fail(worker, is_code ? FAILURE_TOO_LARGE : FAILURE_TOO_MANY_PRIVATES,
                shader->module->main->signature->span.begin);
}

/* ---- Running ---- */

static Runner *runner_of(Worker *worker, const Shader *shader)
{
    Runner *runner = worker->runners[shader->stage];
    if (runner) return runner;
    runner = ARENA_NEW(&worker->arena, Runner);
    runner->rows = worker_take_aligned(worker, shader->variant->recipe.row_count * sizeof(Row));
    return worker->runners[shader->stage] = runner;
}

Row *shader_rows(Worker *worker, const Shader *shader)
{
    return runner_of(worker, shader)->rows;
}

static KernelFrame *frame_at(Worker *worker, const Shader *shader, uint32_t index)
{
    Runner *runner = worker->runners[shader->stage];
    if (index == runner->frames.count) {
        KernelFrame *frame = kernel_frame_new(&worker->arena, runner->code->kernel);
        kernel_begin(frame, shader->pipeline->bindings.environment);
        ARRAY_PUSH(&worker->arena, &runner->frames, frame);
    }
    return runner->frames.items[index];
}

static KernelResult run_kernel(Worker *worker, Pipeline *pipeline, KernelFrame *frame, Batch *batch)
{
    worker_stop_if_failed(worker);
    KernelResult result;
    while ((result = kernel_run(frame, batch)).reason == LANE_PROBED)
        if (!observer_look(pipeline->observer, &pipeline->heap, frame))
            worker_fail(worker, memory_failure(&pipeline->heap), SOURCE_POS_NONE);
    if (result.reason == LANE_OUT_OF_STEPS) worker_fail(worker, FAILURE_OUT_OF_STEPS, result.pos);
    if (result.reason == LANE_BARRIER_MISSED)
        worker_fail(worker, FAILURE_BARRIER_MISSED, result.pos);
    return result;
}

/* Takes each part of the batch to the next barrier in turn, which must be the same one for all. */
static void run_in_step(Worker *worker, const Shader *shader, const Batch *batch, uint32_t width)
{
    Batch part = *batch;
    for (bool is_waiting = true; is_waiting;) {
        KernelResult leader = {0};
        for (uint32_t index = 0; index * width < batch->end; index++) {
            part.first = index * width;
            part.end = MIN(part.first + width, batch->end);
            KernelResult result =
                run_kernel(worker, shader->pipeline, frame_at(worker, shader, index), &part);
            if (result.reason == LANE_FINISHED) result.pos = SOURCE_POS_NONE;
            if (index == 0) leader = result;
            if (result.reason != leader.reason || result.pos != leader.pos)
                worker_fail(worker, FAILURE_BARRIER_MISSED, leader.pos ? leader.pos : result.pos);
        }
        is_waiting = leader.reason == LANE_SUSPENDED;
    }
}

void shader_run(Worker *worker, const Shader *shader, Batch *batch)
{
    Runner *runner = runner_of(worker, shader);
    Variant *variant = shader->variant;
    const Code *code = variant->best;
    if (code != runner->code) runner->frames.count = 0;
    runner->code = code;
    batch->rows = runner->rows;

    bool is_timed =
        pipeline_engine(shader->pipeline) == SHALE_ENGINE_AUTO && !variant->has_asked_for_jit;
    uint64_t start = is_timed ? clock_now() : 0;
    if (code->suspends)
        run_in_step(worker, shader, batch, code->width);
    else
        run_kernel(worker, shader->pipeline, frame_at(worker, shader, 0), batch);
    if (!is_timed) return;
    uint64_t elapsed = clock_now() - start;
    runner->nanoseconds_interpreted += elapsed;
    kernel_compiler_consider(worker, variant, elapsed, runner->nanoseconds_interpreted);
}
