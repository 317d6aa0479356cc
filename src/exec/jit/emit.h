/* emit.h - from a lane program to LLVM IR.
 *
 * A varying value is several of the host's vectors, called parts, and each instruction is emitted
 * once for each: that interleaves independent chains of work.  A uniform value is a scalar.  A
 * boolean is an i32 of all ones or none, since vectors of i1 get packed where they cross blocks. */
#ifndef SHALE_EXEC_JIT_EMIT_H
#define SHALE_EXEC_JIT_EMIT_H

#include "exec/jit/module.h"

#include <llvm-c/Core.h>

enum { MAX_VECTOR_LANES = 16 };

/* The x86 instructions that take one whole part, if there are any.  SSE2 and AVX2 have intrinsics
 * that beat plain IR.  AVX-512 is given plain IR, so that any processor can run and test it. */
typedef enum VectorSet { VECTORS_PLAIN, VECTORS_SSE2, VECTORS_AVX2, VECTORS_AVX512 } VectorSet;

typedef struct VectorShape {
    uint32_t lanes;
    VectorSet set;
    bool has_fma;
} VectorShape;

typedef struct RegionBlocks {
    LLVMBasicBlockRef top; /* of a loop */
    LLVMBasicBlockRef end;
} RegionBlocks;

typedef struct Emitter {
    const JitRequest *request;
    const LaneInst *insts;
    VectorSet vectors;
    bool has_fma;
    uint32_t lanes; /* of one part */
    uint32_t parts;

    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMValueRef function;
    LLVMBuilderRef ir;
    LLVMBuilderRef entry; /* for allocas */
    LLVMValueRef frame;
    LLVMValueRef resumption; /* the switch that starts the function */

    LLVMValueRef *values;    /* `parts` for each instruction */
    LLVMValueRef *variables; /* likewise, made on first use */
    RegionBlocks *regions;
    LaneValue straight_since;         /* the first instruction after the last branch or label */
    LLVMValueRef rows[LANE_MAX_ARGS]; /* room for a whole value, for loops over lanes */
} Emitter;

/* Defines the JitCode `name`.  NULL if memory runs out. */
LLVMModuleRef emit_module(LLVMContextRef context, const JitRequest *request, VectorShape shape,
                          const char *name);

/* emit.c */
LLVMTypeRef emit_type(const Emitter *e, LaneType type, bool is_vector);
LLVMValueRef emit_int(const Emitter *e, uint64_t value);
LLVMValueRef emit_splat(const Emitter *e, LLVMValueRef scalar);
LLVMValueRef emit_shuffle(const Emitter *e, LLVMValueRef x, LLVMValueRef y, const uint32_t *picks,
                          uint32_t count);
LLVMValueRef emit_is_true(const Emitter *e, LLVMValueRef boolean); /* gives i1 */
LLVMValueRef emit_any_lane(const Emitter *e, LLVMValueRef truths); /* of a vector of i1 */
void emit_never_unwinds(const Emitter *e, LLVMValueRef function);
LLVMBasicBlockRef emit_new_block(const Emitter *e);
LLVMValueRef emit_scalar(const Emitter *e, LaneValue uniform);
LLVMValueRef emit_part(const Emitter *e, LaneValue value, uint32_t part); /* always a vector */

/* emit_arithmetic.c: a LANE_FOLDS instruction, on scalars or on vectors. */
LLVMValueRef emit_arithmetic(const Emitter *e, const LaneInst *inst, const LLVMValueRef *args);

/* `overload` is NULL for an intrinsic that has only one type. */
LLVMValueRef emit_intrinsic(const Emitter *e, const char *name, LLVMTypeRef overload,
                            LLVMValueRef *args, unsigned count);

/* emit_fma.c: x * y + z, rounded once. */
LLVMValueRef emit_fma(const Emitter *e, LLVMValueRef x, LLVMValueRef y, LLVMValueRef z);

/* emit_memory.c.  A pointer is to bytes, and an offset is an i32. */
LLVMValueRef emit_offset(const Emitter *e, LLVMValueRef pointer, LLVMValueRef offset);
LLVMValueRef emit_load(const Emitter *e, LLVMTypeRef type, LLVMValueRef pointer);
LLVMValueRef emit_store(const Emitter *e, LLVMValueRef value, LLVMValueRef pointer);
LLVMValueRef emit_half(const Emitter *e, LLVMValueRef wide_vector, bool is_high);
void emit_memory(Emitter *e, const LaneInst *inst, LLVMValueRef *result);

#endif
