/* compiler.c - the JIT's thread, and the choice of when to call on it.
 *
 * With SHALE_ENGINE_AUTO a variant starts in the interpreter, whose batches are timed.  The JIT is
 * asked for once the time spent, plus what the rest of the job is on course to take, is more than
 * compiling would cost: so the total is never much over twice that of the better engine.  The JIT
 * always has a thread to itself, for LLVM needs more stack than the library asks of its callers. */
#include "exec/pipeline/compiler.h"

#include "exec/jit_loader.h"

enum {
    JIT_LOAD_NANOSECONDS = 20000000,
    JIT_KERNEL_NANOSECONDS = 3000000,
    JIT_INSTRUCTION_NANOSECONDS = 60000,
    JIT_STACK_SIZE = 16 << 20,
    JIT_POLL_NANOSECONDS = 200000,
    LEAST_EVIDENCE_NANOSECONDS = 2000000, /* less could be a page fault or another process */
};

const LaneProgram *variant_build_for_jit(Arena *arena, const Variant *variant, const Jit *jit,
                                         Limit *passed)
{
    const LaneProgram *program = variant_build(arena, variant, jit_width(jit), passed);
    if (!program) return NULL;
    *passed = LIMIT_MAX_JIT_SIZE;
    if (program->count - program->body > (uint32_t)variant->shader->module->limits->value[*passed])
        return NULL;
    uint32_t width = jit_best_width(jit, program);
    return width == program->width ? program : variant_build(arena, variant, width, passed);
}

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
    variant->compiled = variant_code(kernel, program);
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

void kernel_compiler_demand(Worker *worker, Variant *variant)
{
    Compiler *compiler = &variant->shader->pipeline->compiler;
    await_compiler(worker, compiler); /* which a cancelled draw may have left at work */
    if (variant->best) return;
    compiler_start(compiler, variant);
    await_compiler(worker, compiler);
    if (!variant->best && compiler->failure)
        worker_fail(worker, compiler->failure, SOURCE_POS_NONE);
}

void kernel_compiler_consider(Worker *worker, Variant *variant, uint64_t elapsed, uint64_t in_draw)
{
    Compiler *compiler = &variant->shader->pipeline->compiler;
    uint64_t spent = atomic_fetch_add(&variant->nanoseconds_interpreted, elapsed) + elapsed;
    float to_come = (float)in_draw * (worker->outlook - 1);
    uint64_t cost = (compiler->is_loaded ? 0 : JIT_LOAD_NANOSECONDS) + JIT_KERNEL_NANOSECONDS +
                    (uint64_t)variant->interpreted.size * JIT_INSTRUCTION_NANOSECONDS;
    if (spent < LEAST_EVIDENCE_NANOSECONDS || (float)spent + to_come < (float)cost) return;

    if (compiler->is_busy || atomic_exchange(&compiler->is_being_started, true)) return;
    if (!compiler->is_busy && !atomic_exchange(&variant->has_asked_for_jit, true))
        compiler_start(compiler, variant);
    compiler->is_being_started = false;
    if (worker->device->pool.thread_count == 1) await_compiler(worker, compiler);
}
