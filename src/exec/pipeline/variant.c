/* variant.c - the cache of kernels, and the choice of engine.
 *
 * With SHALE_ENGINE_AUTO a variant starts in the interpreter, whose batches are timed.  The JIT is
 * asked for once the time spent, plus what the rest of the job is on course to take, is more than
 * compiling would cost: so the total is never much over twice that of the better engine.  The JIT
 * always has a thread to itself, for LLVM needs more stack than the library asks of its callers. */
#include "exec/pipeline/variant.h"

#include "exec/jit_loader.h"
#include "exec/pipeline/host.h"

enum {
    JIT_LOAD_NANOSECONDS = 20000000,
    JIT_KERNEL_NANOSECONDS = 3000000,
    JIT_INSTRUCTION_NANOSECONDS = 60000,
    JIT_STACK_SIZE = 16 << 20,
    JIT_POLL_NANOSECONDS = 200000,
    LEAST_EVIDENCE_NANOSECONDS = 2000000, /* less could be a page fault or another process */
};

/* What one worker holds to run one stage. */
typedef struct Runner {
    Row *rows;
    const Code *code;
    ARRAY(KernelFrame *) frames; /* one for each part of a batch that can wait at a barrier */
    uint64_t nanoseconds_interpreted;
} Runner;

/* NULL if the shader is too large; `passed` then says for which limit. */
static const LaneProgram *build_program(Arena *arena, const Variant *variant, uint32_t width,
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

const LaneProgram *variant_build_for_jit(Arena *arena, const Variant *variant, const Jit *jit,
                                         Limit *passed)
{
    const LaneProgram *program = build_program(arena, variant, jit_width(jit), passed);
    if (!program) return NULL;
    *passed = LIMIT_MAX_JIT_SIZE;
    if (program->count - program->body > (uint32_t)variant->shader->module->limits->value[*passed])
        return NULL;
    uint32_t width = jit_best_width(jit, program);
    return width == program->width ? program : build_program(arena, variant, width, passed);
}

static Code code_of(const Kernel *kernel, const LaneProgram *program)
{
    Code code = {kernel, program->width, program->count, false, false};
    for (LaneValue at = program->body; at < program->count; at++) {
        const LaneInst *inst = &program->insts[at];
        code.suspends |= inst->op == LANE_SUSPEND && inst->bits == LANE_SUSPENDED;
        code.crosses_lanes |= inst->op == LANE_QUAD;
    }
    return code;
}

/* ---- The JIT's thread ---- */

static void compile(void *data)
{
    static const JitVectors VECTORS[] = {[SHALE_VECTORS_WIDEST] = JIT_VECTORS_WIDEST,
                                         [SHALE_VECTORS_128] = JIT_VECTORS_128,
                                         [SHALE_VECTORS_BASELINE] = JIT_VECTORS_BASELINE,
                                         [SHALE_VECTORS_256] = JIT_VECTORS_256,
                                         [SHALE_VECTORS_512] = JIT_VECTORS_512};
    Compiler *compiler = data;
    Variant *variant = compiler->variant;
    JitVectors vectors = VECTORS[variant->shader->pipeline->device->vectors];
    if (jit_is_denied()) {
        compiler->failure = FAILURE_NONE;
        return;
    }
    if (!compiler->is_loaded) compiler->jit = jit_open_with(&compiler->arena, vectors);
    compiler->is_loaded = true;
    if (!compiler->jit) return;

    Limit passed;
    const LaneProgram *program =
        variant_build_for_jit(&compiler->arena, variant, compiler->jit, &passed);
    if (!program || !kernel_fits_stack(&compiler->heap, program)) {
        compiler->failure = FAILURE_NONE;
        return;
    }
    const Kernel *kernel = kernel_compile(&compiler->arena, compiler->jit, program);
    if (!kernel) return;
    variant->compiled = code_of(kernel, program);
    variant->best = &variant->compiled;
}

static void *compiler_main(void *data)
{
    Compiler *compiler = data;
    if (heap_guard(&compiler->heap, compile, compiler) == OUTCOME_OUT_OF_MEMORY)
        compiler->failure = memory_failure(&compiler->heap);
    compiler->is_busy = false;
    return NULL;
}

void kernel_compiler_wait(Compiler *compiler)
{
    if (compiler->has_thread) pthread_join(compiler->thread, NULL);
    compiler->has_thread = false;
}

/* LLVM cannot be interrupted, but a draw that is cancelled need not wait for it. */
static void await_compiler(Worker *worker, const Compiler *compiler)
{
    while (compiler->is_busy) {
        worker_stop_if_failed(worker);
        clock_sleep(JIT_POLL_NANOSECONDS);
    }
}

/* Starts on a variant, and returns at once. */
static void compiler_start(Compiler *compiler, Variant *variant)
{
    kernel_compiler_wait(compiler);
    compiler->variant = variant;
    compiler->failure = FAILURE_NO_JIT;
    compiler->is_busy = true;
    compiler->has_thread = thread_start(&compiler->thread, JIT_STACK_SIZE, compiler_main, compiler);
    if (!compiler->has_thread) compiler->is_busy = false;
}

void kernel_compiler_open(Compiler *compiler, const Heap *like)
{
    heap_init(&compiler->heap, &like->allocator);
    compiler->heap.byte_limit = like->byte_limit;
    compiler->arena = arena_open(&compiler->heap);
}

void kernel_compiler_close(Compiler *compiler)
{
    kernel_compiler_wait(compiler);
    jit_close(compiler->jit);
    heap_destroy(&compiler->heap);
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
        build_program(&pipeline->arena, variant, INTERPRETER_WIDTH, &request->passed_limit);
    if (!program) return;
    ShaleVectors vectors = pipeline->device->vectors;
    const Kernel *kernel = vectors == SHALE_VECTORS_128 || vectors == SHALE_VECTORS_BASELINE
                               ? kernel_interpret_portably(&pipeline->arena, program)
                               : kernel_interpret(&pipeline->arena, program);
    variant->interpreted = code_of(kernel, program);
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

static void compile_variant(Worker *worker, Variant *variant)
{
    Compiler *compiler = &variant->shader->pipeline->compiler;
    await_compiler(worker, compiler); /* which a cancelled draw may have left at work */
    if (variant->best) return;
    compiler_start(compiler, variant);
    await_compiler(worker, compiler);
    if (!variant->best && compiler->failure)
        worker_fail(worker, compiler->failure, SOURCE_POS_NONE);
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
        compile_variant(worker, variant);
    if (!variant->best) work_on_pipeline(worker, translate_variant, &request);
    if (variant->best) return;
    bool is_code = request.passed_limit != LIMIT_MAX_PRIVATE_COMPONENTS;
    worker_fail(worker, is_code ? FAILURE_TOO_LARGE : FAILURE_TOO_MANY_PRIVATES,
                shader->module->main->signature->span.begin);
}

static void consider_jit(Worker *worker, Runner *runner, Variant *variant, uint64_t elapsed)
{
    Compiler *compiler = &variant->shader->pipeline->compiler;
    uint64_t spent = atomic_fetch_add(&variant->nanoseconds_interpreted, elapsed) + elapsed;
    runner->nanoseconds_interpreted += elapsed;
    float to_come = (float)runner->nanoseconds_interpreted * (worker->outlook - 1);
    uint64_t cost = (compiler->is_loaded ? 0 : JIT_LOAD_NANOSECONDS) + JIT_KERNEL_NANOSECONDS +
                    (uint64_t)variant->interpreted.size * JIT_INSTRUCTION_NANOSECONDS;
    if (spent < LEAST_EVIDENCE_NANOSECONDS || (float)spent + to_come < (float)cost) return;

    if (compiler->is_busy || atomic_exchange(&compiler->is_being_started, true)) return;
    if (!compiler->is_busy && !atomic_exchange(&variant->has_asked_for_jit, true))
        compiler_start(compiler, variant);
    compiler->is_being_started = false;
    if (worker->device->pool.thread_count == 1) await_compiler(worker, compiler);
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
    if (is_timed) consider_jit(worker, runner, variant, clock_now() - start);
}
