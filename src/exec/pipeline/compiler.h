/* compiler.h - gives variants native code, on a thread that each pipeline has for that. */
#ifndef SHALE_EXEC_PIPELINE_COMPILER_H
#define SHALE_EXEC_PIPELINE_COMPILER_H

#include "exec/pipeline/variant.h"

/* The kernel at the width that suits it, or NULL if it is past a limit. */
const LaneProgram *variant_build_for_jit(Arena *arena, const Variant *variant, const Jit *jit,
                                         Limit *passed);

/* Its heap gets the allocator and the limit of `like`. */
void kernel_compiler_open(Compiler *compiler, const Heap *like);

/* Both wait for a compilation that is under way. */
void kernel_compiler_wait(Compiler *compiler);
void kernel_compiler_close(Compiler *compiler);

/* Compiles the variant, and waits.  It is left with no code if the interpreter should take over. */
void kernel_compiler_demand(Worker *worker, Variant *variant);

/* Starts to compile the variant if that would now pay.  The worker has just interpreted it for
 * `elapsed` nanoseconds, and for `in_draw` in all since the draw began. */
void kernel_compiler_consider(Worker *worker, Variant *variant, uint64_t elapsed, uint64_t in_draw);

#endif
