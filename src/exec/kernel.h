/* kernel.h - a lane program made ready to run, by either engine.
 *
 * A kernel is fixed once made, and threads share it.  All that changes is in a frame: one for each
 * thread, or, where a kernel suspends at barriers, one for each batch of a work group.  Kernels
 * are made and run in the default floating-point mode. */
#ifndef SHALE_EXEC_KERNEL_H
#define SHALE_EXEC_KERNEL_H

#include "exec/jit/module.h"

typedef struct Kernel Kernel;
typedef struct KernelFrame KernelFrame;
typedef struct Jit Jit;

typedef struct KernelResult {
    LaneExit reason;
    SourcePos pos; /* of the loop or barrier, unless finished */
} KernelResult;

enum { INTERPRETER_WIDTH = 64 };

/* The program has INTERPRETER_WIDTH lanes, and lasts as long as the kernel. */
NEVER_NULL Kernel *kernel_interpret(Arena *arena, const LaneProgram *program);

/* The same, without any vector instructions that only some processors have. */
NEVER_NULL Kernel *kernel_interpret_portably(Arena *arena, const LaneProgram *program);

/* Loads the JIT's module, which takes some milliseconds the first time.  NULL if it was not built
 * or cannot be used here.  One thread at a time uses a Jit, but any may run its kernels. */
Jit *jit_open(Arena *arena);
Jit *jit_open_with(Arena *arena, JitVectors vectors);

/* Frees the code of every kernel that it compiled.  NULL is allowed. */
void jit_close(Jit *jit);

/* A good width for any program; and the best for one that has been built once, to be
 * built again. */
uint32_t jit_width(const Jit *jit);
uint32_t jit_best_width(const Jit *jit, const LaneProgram *program);

/* False if native code for the program might need more stack than the library may use. */
bool kernel_fits_stack(Heap *heap, const LaneProgram *program);

/* The program may have any width, and lasts as long as the kernel.  NULL if the JIT fails, as
 * it does where executable memory is denied. */
Kernel *kernel_compile(Arena *arena, Jit *jit, const LaneProgram *program);

/* Adds the LLVM IR that kernel_compile() would compile.  False on failure. */
bool kernel_print_llvm(Text *out, Jit *jit, const LaneProgram *program);

/* Its loops watch the `halt` that the arena's heap has now, and end as if out of steps. */
NEVER_NULL KernelFrame *kernel_frame_new(Arena *arena, const Kernel *kernel);

/* Where the offsets of the program's SCRATCH instructions count from. */
const unsigned char *kernel_frame_scratch(const KernelFrame *frame);

/* Runs the set-up, which is needed again whenever LANE_FIXED memory has changed, and forgets any
 * suspended call.  Neither this nor kernel_run() takes memory. */
void kernel_begin(KernelFrame *frame, const void *draw);

/* Runs the body.  A suspended call is resumed, and must be given the same `call`. */
KernelResult kernel_run(KernelFrame *frame, void *call);

#endif
