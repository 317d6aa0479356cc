/* emit_fma.c - fused multiply-adds of floats, for a processor that has no such instruction.
 *
 * LLVM would call the C library for each lane, which is slow to compile and to run.  So the module
 * gets a function of its own for whole vectors, which works as the interpreter's does: see
 * vector_fma() in interp/execute_portable.c. */
#include "exec/jit/emit.h"

#define FUNCTION_NAME "multiply_add"

static LLVMValueRef word(const Emitter *e, uint32_t value)
{
    return emit_splat(e, emit_int(e, value));
}

/* Whether any lane of a sum of doubles may have been rounded twice on its way to `rounded`. */
static LLVMValueRef is_in_doubt(const Emitter *e, LLVMValueRef sum, LLVMValueRef rounded)
{
    LLVMBuilderRef ir = e->ir;
    LLVMTypeRef words = emit_type(e, LANE_I32, true);
    LLVMValueRef bits = LLVMBuildBitCast(ir, sum, emit_type(e, LANE_I64, true), "");
    LLVMValueRef lost =
        LLVMBuildAnd(ir, LLVMBuildTrunc(ir, bits, words, ""), word(e, 0x1FFFFFFF), "");
    LLVMValueRef is_halfway = LLVMBuildICmp(ir, LLVMIntEQ, lost, word(e, 0x10000000), "");
    LLVMValueRef size =
        LLVMBuildAnd(ir, LLVMBuildBitCast(ir, rounded, words, ""), word(e, INT32_MAX), "");
    LLVMValueRef is_subnormal = LLVMBuildICmp(
        ir, LLVMIntULT, LLVMBuildSub(ir, size, word(e, 1), ""), word(e, 0x800000), "");
    return emit_any_lane(e, LLVMBuildOr(ir, is_halfway, is_subnormal, ""));
}

static LLVMValueRef define_function(const Emitter *e, LLVMTypeRef type)
{
    LLVMBuilderRef ir = e->ir;
    LLVMTypeRef floats = LLVMGetReturnType(type);
    LLVMValueRef function = LLVMAddFunction(e->module, FUNCTION_NAME, type);
    LLVMSetLinkage(function, LLVMInternalLinkage);
    emit_never_unwinds(e, function);
    LLVMBasicBlockRef caller = LLVMGetInsertBlock(ir);
    LLVMBasicBlockRef start = LLVMAppendBasicBlockInContext(e->context, function, "");
    LLVMBasicBlockRef sure = LLVMAppendBasicBlockInContext(e->context, function, "");
    LLVMBasicBlockRef doubtful = LLVMAppendBasicBlockInContext(e->context, function, "");

    LLVMPositionBuilderAtEnd(ir, start);
    LLVMValueRef args[3];
    LLVMValueRef wide[3];
    LLVMGetParams(function, args);
    for (size_t i = 0; i < COUNT_OF(args); i++)
        wide[i] = LLVMBuildFPExt(ir, args[i], emit_type(e, LANE_F64, true), "");
    LLVMValueRef sum = LLVMBuildFAdd(ir, LLVMBuildFMul(ir, wide[0], wide[1], ""), wide[2], "");
    LLVMValueRef rounded = LLVMBuildFPTrunc(ir, sum, floats, "");
    LLVMBuildCondBr(ir, is_in_doubt(e, sum, rounded), doubtful, sure);

    LLVMPositionBuilderAtEnd(ir, sure);
    LLVMBuildRet(ir, rounded);
    LLVMPositionBuilderAtEnd(ir, doubtful);
    LLVMBuildRet(ir, emit_intrinsic(e, "llvm.fma", floats, args, COUNT_OF(args)));
    LLVMPositionBuilderAtEnd(ir, caller);
    return function;
}

LLVMValueRef emit_fma(const Emitter *e, LLVMValueRef x, LLVMValueRef y, LLVMValueRef z)
{
    LLVMValueRef args[] = {x, y, z};
    LLVMTypeRef floats = emit_type(e, LANE_F32, true);
    if (e->has_fma || LLVMTypeOf(x) != floats)
        return emit_intrinsic(e, "llvm.fma", LLVMTypeOf(x), args, COUNT_OF(args));

    LLVMTypeRef params[] = {floats, floats, floats};
    LLVMTypeRef type = LLVMFunctionType(floats, params, COUNT_OF(params), false);
    LLVMValueRef function = LLVMGetNamedFunction(e->module, FUNCTION_NAME);
    if (!function) function = define_function(e, type);
    return LLVMBuildCall2(e->ir, type, function, args, COUNT_OF(args), "");
}
