/* emit_arithmetic.c - lane arithmetic as LLVM IR, with the results of lanes/evaluate.c.
 *
 * No instruction has a fast-math flag, and every case that LLVM leaves undefined is guarded. */
#include "exec/jit/emit.h"

static bool is_vector(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVectorTypeKind;
}

/* A constant of the given type, in the shape of `model`. */
static LLVMValueRef constant(const Emitter *e, LLVMValueRef model, LaneType type, double value)
{
    LLVMTypeRef scalar = emit_type(e, type, false);
    LLVMValueRef number = lane_type_is_float(type)
                              ? LLVMConstReal(scalar, value)
                              : LLVMConstInt(scalar, (uint64_t)(int64_t)value, true);
    return is_vector(model) ? emit_splat(e, number) : number;
}

LLVMValueRef emit_intrinsic(const Emitter *e, const char *name, LLVMTypeRef overload,
                            LLVMValueRef *args, unsigned count)
{
    unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    size_t overloads = overload != NULL;
    return LLVMBuildCall2(e->ir, LLVMIntrinsicGetType(e->context, id, &overload, overloads),
                          LLVMGetIntrinsicDeclaration(e->module, id, &overload, overloads), args,
                          count, "");
}

static LLVMValueRef unary(const Emitter *e, const char *name, LLVMValueRef x)
{
    return emit_intrinsic(e, name, LLVMTypeOf(x), &x, 1);
}

static LLVMValueRef binary(const Emitter *e, const char *name, LLVMValueRef x, LLVMValueRef y)
{
    return emit_intrinsic(e, name, LLVMTypeOf(x), (LLVMValueRef[]){x, y}, 2);
}

static LLVMValueRef choose(const Emitter *e, LLVMValueRef condition, LLVMValueRef x, LLVMValueRef y)
{
    return LLVMBuildSelect(e->ir, condition, x, y, "");
}

static LLVMValueRef boolean(const Emitter *e, LLVMValueRef condition)
{
    return LLVMBuildSExt(e->ir, condition, emit_type(e, LANE_BOOL, is_vector(condition)), "");
}

/* x86 has an instruction that does just this.  Elsewhere LLVM 14 would pick one that orders -0
 * before 0, so it is shown a choice between integers. */
static LLVMValueRef extreme(const Emitter *e, LLVMRealPredicate order, LLVMValueRef x,
                            LLVMValueRef y)
{
    LLVMValueRef is_first = LLVMBuildFCmp(e->ir, order, x, y, "");
#if defined(__x86_64__)
    return choose(e, is_first, x, y);
#else
    bool is_single = LLVMTypeOf(x) == emit_type(e, LANE_F32, is_vector(x));
    LLVMTypeRef bits = emit_type(e, is_single ? LANE_I32 : LANE_I64, is_vector(x));
    LLVMValueRef chosen = choose(e, is_first, LLVMBuildBitCast(e->ir, x, bits, ""),
                                 LLVMBuildBitCast(e->ir, y, bits, ""));
    return LLVMBuildBitCast(e->ir, chosen, LLVMTypeOf(x), "");
#endif
}

static LLVMValueRef emit_float(const Emitter *e, LaneOp op, const LLVMValueRef *args)
{
    LLVMBuilderRef ir = e->ir;
    LLVMValueRef x = args[0];
    LLVMValueRef y = args[1];
    switch (op) {
    case LANE_ADD: return LLVMBuildFAdd(ir, x, y, "");
    case LANE_SUB: return LLVMBuildFSub(ir, x, y, "");
    case LANE_MUL: return LLVMBuildFMul(ir, x, y, "");
    case LANE_DIV: return LLVMBuildFDiv(ir, x, y, "");
    case LANE_MIN: return extreme(e, LLVMRealOLT, x, y);
    case LANE_MAX: return extreme(e, LLVMRealOGT, x, y);
    case LANE_NEG: return LLVMBuildFNeg(ir, x, "");
    case LANE_ABS: return unary(e, "llvm.fabs", x);
    case LANE_FMA: return emit_fma(e, x, y, args[2]);
    case LANE_FMS: return emit_fma(e, x, y, LLVMBuildFNeg(ir, args[2], ""));
    case LANE_FNMA: return emit_fma(e, LLVMBuildFNeg(ir, x, ""), y, args[2]);
    case LANE_SQRT: return unary(e, "llvm.sqrt", x);
    case LANE_FLOOR: return unary(e, "llvm.floor", x);
    case LANE_CEIL: return unary(e, "llvm.ceil", x);
    case LANE_TRUNC: return unary(e, "llvm.trunc", x);
    case LANE_ROUND: return unary(e, "llvm.nearbyint", x);
    case LANE_EQUAL: return boolean(e, LLVMBuildFCmp(ir, LLVMRealOEQ, x, y, ""));
    case LANE_NOT_EQUAL: return boolean(e, LLVMBuildFCmp(ir, LLVMRealUNE, x, y, ""));
    case LANE_LESS: return boolean(e, LLVMBuildFCmp(ir, LLVMRealOLT, x, y, ""));
    default: return boolean(e, LLVMBuildFCmp(ir, LLVMRealOLE, x, y, ""));
    }
}

/* No processor divides vectors of integers, but doubles hold 32-bit quotients exactly enough. */
static LLVMValueRef quotient(const Emitter *e, LaneType type, bool is_signed, LLVMValueRef x,
                             LLVMValueRef y)
{
    if (type != LANE_I32 || !is_vector(x) || LLVMIsConstant(y))
        return LLVMBuildBinOp(e->ir, is_signed ? LLVMSDiv : LLVMUDiv, x, y, "");
    LLVMTypeRef doubles = emit_type(e, LANE_F64, true);
    LLVMOpcode widen = is_signed ? LLVMSIToFP : LLVMUIToFP;
    LLVMValueRef ratio = LLVMBuildFDiv(e->ir, LLVMBuildCast(e->ir, widen, x, doubles, ""),
                                       LLVMBuildCast(e->ir, widen, y, doubles, ""), "");
    return LLVMBuildCast(e->ir, is_signed ? LLVMFPToSI : LLVMFPToUI, ratio, LLVMTypeOf(x), "");
}

/* The divisors that could trap, 0 and -1, are replaced by 1; then x * y is their quotient. */
static LLVMValueRef divide(const Emitter *e, LaneOp op, LaneType type, LLVMValueRef x,
                           LLVMValueRef y)
{
    LLVMBuilderRef ir = e->ir;
    bool is_signed = op == LANE_DIV || op == LANE_REM;
    LLVMValueRef traps = LLVMBuildIsNull(ir, y, "");
    if (is_signed)
        traps = LLVMBuildOr(ir, traps,
                            LLVMBuildICmp(ir, LLVMIntEQ, y, constant(e, x, type, -1), ""), "");
    LLVMValueRef divisor = choose(e, traps, constant(e, x, type, 1), y);
    LLVMValueRef whole = quotient(e, type, is_signed, x, divisor);
    if (op == LANE_REM || op == LANE_UREM)
        return LLVMBuildSub(ir, x, LLVMBuildMul(ir, whole, divisor, ""), "");
    return choose(e, traps, LLVMBuildMul(ir, x, y, ""), whole);
}

static LLVMValueRef shift(const Emitter *e, LLVMOpcode opcode, LaneType type, LLVMValueRef x,
                          LLVMValueRef count)
{
    count = LLVMBuildAnd(e->ir, count, constant(e, x, type, 8 * lane_type_size(type) - 1), "");
    return LLVMBuildBinOp(e->ir, opcode, x, count, "");
}

static bool has_intrinsics(const Emitter *e, LLVMValueRef x)
{
    return is_vector(x) && (e->vectors == VECTORS_SSE2 || e->vectors == VECTORS_AVX2);
}

static LLVMValueRef as_halves(const Emitter *e, LLVMValueRef x)
{
    uint32_t count = is_vector(x) ? 2 * e->lanes : 2;
    return LLVMBuildBitCast(e->ir, x, LLVMVectorType(emit_type(e, LANE_U16, false), count), "");
}

/* The first or the second 16 bits of each word, with their sign. */
static LLVMValueRef signed_half(const Emitter *e, LLVMValueRef x, uint32_t which)
{
    uint32_t picks[MAX_VECTOR_LANES];
    for (uint32_t i = 0; i < e->lanes; i++)
        picks[i] = 2 * i + which;
    LLVMValueRef halves = as_halves(e, x);
    LLVMValueRef half = is_vector(x)
                            ? emit_shuffle(e, halves, halves, picks, e->lanes)
                            : LLVMBuildExtractElement(e->ir, halves, emit_int(e, which), "");
    return LLVMBuildSExt(e->ir, half, LLVMTypeOf(x), "");
}

/* The plain form is the one in which LLVM finds x86's instruction, only more slowly. */
static LLVMValueRef dot2(const Emitter *e, LLVMValueRef x, LLVMValueRef y)
{
    if (has_intrinsics(e, x)) {
        bool is_avx2 = e->vectors == VECTORS_AVX2;
        return emit_intrinsic(e, is_avx2 ? "llvm.x86.avx2.pmadd.wd" : "llvm.x86.sse2.pmadd.wd",
                              NULL, (LLVMValueRef[]){as_halves(e, x), as_halves(e, y)}, 2);
    }
    LLVMValueRef products[2];
    for (uint32_t i = 0; i < 2; i++)
        products[i] = LLVMBuildMul(e->ir, signed_half(e, x, i), signed_half(e, y, i), "");
    return LLVMBuildAdd(e->ir, products[0], products[1], "");
}

static LLVMValueRef emit_integer(const Emitter *e, LaneOp op, LaneType type, LLVMValueRef x,
                                 LLVMValueRef y)
{
    LLVMBuilderRef ir = e->ir;
    switch (op) {
    case LANE_ADD: return LLVMBuildAdd(ir, x, y, "");
    case LANE_SUB: return LLVMBuildSub(ir, x, y, "");
    case LANE_MUL: return LLVMBuildMul(ir, x, y, "");
    case LANE_MIN: return binary(e, "llvm.smin", x, y);
    case LANE_MAX: return binary(e, "llvm.smax", x, y);
    case LANE_UMIN: return binary(e, "llvm.umin", x, y);
    case LANE_UMAX: return binary(e, "llvm.umax", x, y);
    case LANE_NEG: return LLVMBuildNeg(ir, x, "");
    case LANE_ABS:
        return binary(e, "llvm.abs", x, LLVMConstNull(LLVMInt1TypeInContext(e->context)));
    case LANE_SHL: return shift(e, LLVMShl, type, x, y);
    case LANE_SHR: return shift(e, LLVMAShr, type, x, y);
    case LANE_USHR: return shift(e, LLVMLShr, type, x, y);
    case LANE_DOT2: return dot2(e, x, y);
    case LANE_AND: return LLVMBuildAnd(ir, x, y, "");
    case LANE_OR: return LLVMBuildOr(ir, x, y, "");
    case LANE_XOR: return LLVMBuildXor(ir, x, y, "");
    case LANE_AND_NOT: return LLVMBuildAnd(ir, x, LLVMBuildNot(ir, y, ""), "");
    case LANE_EQUAL: return boolean(e, LLVMBuildICmp(ir, LLVMIntEQ, x, y, ""));
    case LANE_NOT_EQUAL: return boolean(e, LLVMBuildICmp(ir, LLVMIntNE, x, y, ""));
    case LANE_LESS: return boolean(e, LLVMBuildICmp(ir, LLVMIntSLT, x, y, ""));
    case LANE_LESS_EQUAL: return boolean(e, LLVMBuildICmp(ir, LLVMIntSLE, x, y, ""));
    case LANE_ULESS: return boolean(e, LLVMBuildICmp(ir, LLVMIntULT, x, y, ""));
    default: return divide(e, op, type, x, y);
    }
}

static LLVMValueRef float_to_integer(const Emitter *e, const LaneInst *inst, LaneType from,
                                     LLVMValueRef x)
{
    static const char X86_NAMES[][2][32] = {
        [VECTORS_SSE2] = {"llvm.x86.sse2.cvttps2dq", "llvm.x86.sse2.cvtps2dq"},
        [VECTORS_AVX2] = {"llvm.x86.avx.cvtt.ps2dq.256", "llvm.x86.avx.cvt.ps2dq.256"},
    };
    LLVMBuilderRef ir = e->ir;
    bool is_signed = inst->op != LANE_UCONVERT;
    if (has_intrinsics(e, x) && is_signed && from == LANE_F32 && inst->type == LANE_I32)
        return emit_intrinsic(e, X86_NAMES[e->vectors][inst->op == LANE_NEAREST], NULL, &x, 1);

    if (inst->op == LANE_NEAREST) x = unary(e, "llvm.nearbyint", x);
    LLVMTypeRef type = emit_type(e, inst->type, is_vector(x));
    double half_range = inst->type == LANE_I64 ? 0x1p63 : 0x1p31;
    LLVMValueRef whole = LLVMBuildFPToSI(ir, x, type, "");
    if (!is_signed)
        whole = choose(e, LLVMBuildFCmp(ir, LLVMRealOLT, x, constant(e, x, from, 0), ""), whole,
                       LLVMBuildFPToUI(ir, x, type, ""));
    LLVMValueRef end = constant(e, x, from, is_signed ? half_range : 2 * half_range);
    LLVMValueRef fits =
        LLVMBuildAnd(ir, LLVMBuildFCmp(ir, LLVMRealOGE, x, constant(e, x, from, -half_range), ""),
                     LLVMBuildFCmp(ir, LLVMRealOLT, x, end, ""), "");
    return choose(e, fits, whole, constant(e, x, inst->type, -half_range));
}

static LLVMValueRef convert(const Emitter *e, const LaneInst *inst, LaneType from, LLVMValueRef x)
{
    LLVMTypeRef type = emit_type(e, inst->type, is_vector(x));
    bool is_signed = inst->op == LANE_CONVERT;
    if (lane_type_is_float(from))
        return lane_type_is_float(inst->type) ? LLVMBuildFPCast(e->ir, x, type, "")
                                              : float_to_integer(e, inst, from, x);
    if (lane_type_is_float(inst->type))
        return LLVMBuildCast(e->ir, is_signed ? LLVMSIToFP : LLVMUIToFP, x, type, "");
    bool takes_half = from == LANE_I64 && inst->type == LANE_I32;
    if (takes_half && is_vector(x)) return emit_half(e, x, inst->op == LANE_HIGH);
    if (inst->op == LANE_HIGH) x = LLVMBuildLShr(e->ir, x, constant(e, x, from, 32), "");
    return LLVMBuildIntCast2(e->ir, x, type, is_signed, "");
}

LLVMValueRef emit_arithmetic(const Emitter *e, const LaneInst *inst, const LLVMValueRef *args)
{
    LaneType from = e->insts[inst->arg[0]].type;
    switch (inst->op) {
    case LANE_SELECT: return choose(e, emit_is_true(e, args[2]), args[0], args[1]);
    case LANE_BITCAST:
        return LLVMBuildBitCast(e->ir, args[0], emit_type(e, inst->type, inst->is_varying), "");
    case LANE_CONVERT:
    case LANE_UCONVERT:
    case LANE_NEAREST:
    case LANE_HIGH: return convert(e, inst, from, args[0]);
    default:
        return lane_type_is_float(from) ? emit_float(e, inst->op, args)
                                        : emit_integer(e, inst->op, from, args[0], args[1]);
    }
}
