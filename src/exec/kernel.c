/* kernel.c - kernels and their frames, for both engines.
 *
 * The set-up is always interpreted, since it runs once; the JIT compiles only the body, which
 * reads the set-up's registers.  A frame holds those, then any other homes, then scratch memory. */
#include "exec/kernel.h"

#include "exec/interp/interp.h"
#include "exec/jit_loader.h"
#include "exec/lanes/evaluate.h"

#include <assert.h>

enum { FRAME_ALIGNMENT = 64, MOST_SPILLED_BYTES = 192 << 10 };

_Static_assert(4 * JIT_SETUP_LANES == UNIFORM_PLANE_SIZE, "native code reads these registers");

struct Kernel {
    const Bytecode *bytecode;
    const uint32_t *native_homes;
    JitCode *native; /* NULL if the body is interpreted */
    size_t homes_size;
};

struct KernelFrame {
    const Kernel *kernel;
    Machine machine;
    const Step *next_step; /* where an interpreted call starts */
    LaneValue suspended;   /* or a native one */
};

static size_t aligned(size_t size)
{
    return (size + FRAME_ALIGNMENT - 1) & ~(size_t)(FRAME_ALIGNMENT - 1);
}

static Kernel *kernel_new(Arena *arena, const LaneProgram *program, LaneValue end,
                          Executor executor)
{
    Kernel *kernel = ARENA_NEW(arena, Kernel);
    kernel->bytecode = interp_translate(arena, program, end, executor);
    kernel->homes_size = aligned(kernel->bytecode->register_size);
    return kernel;
}

Kernel *kernel_interpret(Arena *arena, const LaneProgram *program)
{
    assert(program->width == INTERP_LANES);
    return kernel_new(arena, program, program->count, interp_best_executor());
}

Kernel *kernel_interpret_portably(Arena *arena, const LaneProgram *program)
{
    assert(program->width == INTERP_LANES);
    return kernel_new(arena, program, program->count, interp_portable_executor());
}

static uint32_t add_home(Kernel *kernel, LaneType type, size_t count)
{
    size_t home = kernel->homes_size;
    kernel->homes_size += aligned(count * lane_type_size(type));
    return (uint32_t)home;
}

/* Native code wants a 64-bit value of the set-up in one piece, and not as two planes. */
static void join_wide_values(const Kernel *kernel, const Machine *machine)
{
    const LaneProgram *program = kernel->bytecode->program;
    for (LaneValue at = 1; at < program->body; at++) {
        uint32_t home = kernel->native_homes[at];
        if (home == kernel->bytecode->homes[at]) continue;
        uint64_t bits = interp_uniform_bits(machine, at);
        memcpy(machine->registers + home, &bits, sizeof bits);
    }
}

static JitRequest lay_out_frame(Arena *arena, Arena *scratch, Kernel *kernel)
{
    const LaneProgram *program = kernel->bytecode->program;
    const LaneValue *last_use = lane_last_uses(scratch, program);
    uint32_t *homes = arena_copy(arena, kernel->bytecode->homes, program->count * sizeof *homes);
    kernel->native_homes = homes;
    for (LaneValue at = 1; at < program->body; at++)
        if (lane_type_is_wide(program->insts[at].type) && last_use[at] >= program->body)
            homes[at] = add_home(kernel, LANE_I64, 1);
    LaneValue next_suspend = program->count;
    for (LaneValue at = program->count - 1; at >= program->body; at--) {
        const LaneInst *inst = &program->insts[at];
        homes[at] = last_use[at] > next_suspend ? add_home(kernel, inst->type, program->width)
                                                : JIT_NO_HOME;
        if (inst->op == LANE_SUSPEND) next_suspend = at;
    }
    uint32_t *variables = ARENA_TAKE_N(scratch, uint32_t, program->variable_count);
    for (uint32_t i = 0; i < program->variable_count; i++)
        variables[i] = program->suspends
                           ? add_home(kernel, program->variables[i].type, program->width)
                           : JIT_NO_HOME;
    return (JitRequest){program, last_use, homes, variables, lane_evaluate_atomic};
}

/* An upper bound on what native code spills to the stack. */
static size_t most_live_bytes(Arena *scratch, const LaneProgram *program)
{
    const LaneValue *last_use = lane_last_uses(scratch, program);
    size_t *dying = ARENA_NEW_N(scratch, size_t, program->count);
    bool *is_counted = ARENA_NEW_N(scratch, bool, program->variable_count);
    size_t variables = 0;
    size_t live = 0;
    size_t most = 0;
    for (LaneValue at = program->body; at < program->count; at++) {
        const LaneInst *inst = &program->insts[at];
        size_t size = (size_t)lane_type_size(inst->type) * (inst->is_varying ? program->width : 1);
        if (inst->op == LANE_GET && !is_counted[inst->bits]) variables += size;
        if (inst->op == LANE_GET) is_counted[inst->bits] = true;
        dying[last_use[at]] += size;
        live = live + size - dying[at];
        most = MAX(most, live);
    }
    return variables + most;
}

bool kernel_fits_stack(Heap *heap, const LaneProgram *program)
{
    Arena scratch = arena_open(heap);
    size_t stack_size = most_live_bytes(&scratch, program);
    arena_close(&scratch);
    return stack_size <= MOST_SPILLED_BYTES;
}

Kernel *kernel_compile(Arena *arena, Jit *jit, const LaneProgram *program)
{
    Kernel *kernel = kernel_new(arena, program, program->body, interp_best_executor());
    Arena scratch = arena_open(arena->heap);
    JitRequest request = lay_out_frame(arena, &scratch, kernel);
    kernel->native = jit->module->compile(jit->session, &request);
    arena_close(&scratch);
    return kernel->native ? kernel : NULL;
}

bool kernel_print_llvm(Text *out, Jit *jit, const LaneProgram *program)
{
    Arena scratch = arena_open(out->arena->heap);
    Kernel *kernel = kernel_new(&scratch, program, program->body, interp_best_executor());
    JitRequest request = lay_out_frame(&scratch, &scratch, kernel);
    const char *text = jit->module->print(jit->session, &request);
    if (text) text_add(out, text);
    arena_close(&scratch);
    return text != NULL;
}

KernelFrame *kernel_frame_new(Arena *arena, const Kernel *kernel)
{
    static const atomic_int NEVER_HALTED = 0;
    size_t size = kernel->homes_size + kernel->bytecode->program->scratch_size;
    unsigned char *memory = arena_take_zeroed(arena, 1, size + 2 * FRAME_ALIGNMENT);
    memory += aligned((uintptr_t)memory) - (uintptr_t)memory;
    KernelFrame *frame = ARENA_NEW(arena, KernelFrame);
    frame->kernel = kernel;
    frame->machine = (Machine){.code = kernel->bytecode,
                               .registers = memory,
                               .scratch = memory + kernel->homes_size,
                               .halt = arena->heap->halt ? arena->heap->halt : &NEVER_HALTED};
    return frame;
}

const unsigned char *kernel_frame_scratch(const KernelFrame *frame)
{
    return frame->machine.scratch;
}

void kernel_begin(KernelFrame *frame, const void *draw)
{
    const Bytecode *code = frame->kernel->bytecode;
    frame->machine.draw = draw;
    frame->next_step = code->body;
    frame->suspended = LANE_NONE;
    code->executor.execute(&frame->machine, code->steps);
    if (frame->kernel->native) join_wide_values(frame->kernel, &frame->machine);
}

/* Returns the instruction that has ended the call, if any. */
static LaneValue run_body(KernelFrame *frame, void *call)
{
    const Bytecode *code = frame->kernel->bytecode;
    if (frame->kernel->native)
        return frame->kernel->native(frame->machine.registers, call, frame->suspended,
                                     frame->machine.halt);
    frame->machine.call = call;
    const Step *last = code->executor.execute(&frame->machine, frame->next_step);
    frame->next_step = last + 1;
    return last->inst;
}

KernelResult kernel_run(KernelFrame *frame, void *call)
{
    LaneValue last = run_body(frame, call);
    const LaneInst *inst = &frame->kernel->bytecode->program->insts[last];
    frame->suspended = inst->op == LANE_SUSPEND ? last : LANE_NONE;
    if (!frame->suspended) frame->next_step = frame->kernel->bytecode->body;
    return (KernelResult){(LaneExit)inst->bits, inst->pos};
}
