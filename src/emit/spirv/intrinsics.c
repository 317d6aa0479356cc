/* intrinsics.c - the built-in functions that write their arguments, or reach outside the
 * invocation: derivatives, atomics, barriers, primitives, subgroups and printing. */
#include "emit/spirv/writer.h"

#include "lang/print_format.h"

/* ---- Two results ---- */

/* These give a struct of two values, of which GLSL returns the first and stores the second. */
static Id write_pair(Writer *w, const Inst *inst)
{
    const Type *first = spirv_arg_type(w, inst, 0);
    Ref last = inst->arg[inst->arg_count - 1];
    const Type *second = spirv_inst(w, last)->type;
    Id members[2] = {spirv_type(w, first)};
    members[1] = spirv_type(w, second);
    Id type = spirv_intern(w, SpvOpTypeStruct, 0, members, 2);
    Id x = spirv_value(w, inst->arg[0]);
    Id pair;
    if (inst->op == OP_MODF || inst->op == OP_FREXP) {
        uint32_t op = inst->op == OP_MODF ? GLSLstd450ModfStruct : GLSLstd450FrexpStruct;
        pair = spirv_raw(w, SpvOpExtInst, type, WORDS(spirv_standard_import(w), op, x));
    } else {
        SpvOp op = inst->op == OP_ADD_CARRY      ? SpvOpIAddCarry
                   : inst->op == OP_SUB_BORROW   ? SpvOpISubBorrow
                   : first->scalar == SCALAR_INT ? SpvOpSMulExtended
                                                 : SpvOpUMulExtended;
        pair = spirv_raw(w, op, type, WORDS(x, spirv_value(w, inst->arg[1])));
    }
    Id result = spirv_op(w, SpvOpCompositeExtract, first, WORDS(pair, 0));
    Id other = spirv_op(w, SpvOpCompositeExtract, second, WORDS(pair, 1));
    if (inst->op != OP_MUL_EXTENDED) {
        spirv_store(w, last, SWIZZLE_EMPTY, other);
        return result;
    }
    spirv_store(w, inst->arg[2], SWIZZLE_EMPTY, other);
    spirv_store(w, last, SWIZZLE_EMPTY, result);
    return 0;
}

/* ---- Fragments ---- */

/* The opcodes run x, y and width: plain, then fine, then coarse. */
static Id write_derivative(Writer *w, const Inst *inst)
{
    Derivative variant = (Derivative)inst->builtin->variant;
    if (variant != DERIVATIVE_ANY) spirv_require(w, SpvCapabilityDerivativeControl);
    return spirv_op(w, SpvOpDPdx + (inst->op - OP_DFDX) + 3 * variant, inst->type,
                    WORDS(spirv_value(w, inst->arg[0])));
}

static Id write_interpolation(Writer *w, const Inst *inst)
{
    spirv_require(w, SpvCapabilityInterpolationFunction);
    Id args[2] = {spirv_pointer(w, inst->arg[0]).id};
    if (inst->arg_count > 1) args[1] = spirv_value(w, inst->arg[1]);
    return spirv_standard(w,
                          GLSLstd450InterpolateAtCentroid + (inst->op - OP_INTERPOLATE_AT_CENTROID),
                          inst->type, args, inst->arg_count);
}

/* ---- Atomics ---- */

static SpvOp atomic_opcode(Writer *w, AtomicKind kind, ScalarKind scalar)
{
    static const uint8_t FOR_UNSIGNED[] = {
        [ATOMIC_ADD] = SpvOpAtomicIAdd,
        [ATOMIC_SUBTRACT] = SpvOpAtomicISub,
        [ATOMIC_MIN] = SpvOpAtomicUMin,
        [ATOMIC_MAX] = SpvOpAtomicUMax,
        [ATOMIC_AND] = SpvOpAtomicAnd,
        [ATOMIC_OR] = SpvOpAtomicOr,
        [ATOMIC_XOR] = SpvOpAtomicXor,
        [ATOMIC_EXCHANGE] = SpvOpAtomicExchange,
        [ATOMIC_COMPARE_SWAP] = SpvOpAtomicCompareExchange,
        [ATOMIC_READ] = SpvOpAtomicLoad,
        [ATOMIC_INCREMENT] = SpvOpAtomicIIncrement,
        [ATOMIC_DECREMENT] = SpvOpAtomicIDecrement,
    };
    bool is_min = kind == ATOMIC_MIN;
    if (scalar == SCALAR_INT && (is_min || kind == ATOMIC_MAX))
        return is_min ? SpvOpAtomicSMin : SpvOpAtomicSMax;
    if (scalar != SCALAR_FLOAT || kind == ATOMIC_EXCHANGE) return FOR_UNSIGNED[kind];
    if (kind == ATOMIC_COMPARE_SWAP)
        spirv_refuse(w->plan, span_at(w->pos), "'atomicCompSwap' of a float");
    spirv_require(w, kind == ATOMIC_ADD ? SpvCapabilityAtomicFloat32AddEXT
                                        : SpvCapabilityAtomicFloat32MinMaxEXT);
    if (kind == ATOMIC_ADD) return SpvOpAtomicFAddEXT;
    return is_min ? SpvOpAtomicFMinEXT : SpvOpAtomicFMaxEXT;
}

static Id atomic_pointer(Writer *w, const Inst *inst, SpvScope *scope)
{
    *scope = SpvScopeDevice;
    if (inst->op == OP_IMAGE_ATOMIC) return spirv_texel_pointer(w, inst);
    bool is_counter = inst->op == OP_COUNTER_ATOMIC;
    if (is_counter && inst->arg_count > 1 && !w->plan->is_vulkan)
        spirv_require(w, SpvCapabilityAtomicStorageOps);
    Pointer pointer =
        spirv_pointer(w, is_counter ? spirv_inst(w, inst->arg[0])->arg[0] : inst->arg[0]);
    if (pointer.root->qualifiers.storage == STORAGE_SHARED) *scope = SpvScopeWorkgroup;
    return pointer.id;
}

/* GLSL's atomics order no other memory. */
static Id write_atomic(Writer *w, const Inst *inst)
{
    AtomicKind kind = (AtomicKind)inst->builtin->variant;
    SpvScope scope;
    Id words[6] = {atomic_pointer(w, inst, &scope)};
    words[1] = spirv_uint(w, scope);
    words[2] = words[3] = spirv_uint(w, SpvMemorySemanticsMaskNone);
    uint32_t count = kind == ATOMIC_COMPARE_SWAP ? 4 : 3;
    const Ref *last = &inst->arg[inst->arg_count - 1];
    if (kind < ATOMIC_READ) words[count++] = spirv_value(w, last[0]);
    if (kind == ATOMIC_COMPARE_SWAP) words[count++] = spirv_value(w, last[-1]);

    w->is_relaxed = false;
    Id old = spirv_op(w, atomic_opcode(w, kind, inst->type->scalar), inst->type, words, count);
    if (kind != ATOMIC_DECREMENT) return old;
    return spirv_binary(w, OP_SUB, inst->type, old, spirv_uint(w, 1));
}

/* ---- Barriers (GL_KHR_vulkan_glsl and ARB_gl_spirv, "Mapping of barriers") ---- */

uint32_t spirv_fence_semantics(const Writer *w, Fence fence)
{
    uint32_t buffers = SpvMemorySemanticsUniformMemoryMask;
    uint32_t counters = w->plan->is_vulkan ? buffers : SpvMemorySemanticsAtomicCounterMemoryMask;
    switch (fence) {
    case FENCE_COUNTERS: return counters;
    case FENCE_BUFFERS: return buffers;
    case FENCE_IMAGES: return SpvMemorySemanticsImageMemoryMask;
    case FENCE_SHARED: return SpvMemorySemanticsWorkgroupMemoryMask;
    default:
        return counters | buffers | SpvMemorySemanticsImageMemoryMask |
               SpvMemorySemanticsWorkgroupMemoryMask;
    }
}

static void write_barrier(Writer *w, const Inst *inst)
{
    bool waits = inst->op == OP_BARRIER;
    Fence fence = waits ? FENCE_SHARED : (Fence)inst->builtin->variant;
    SpvScope scope = waits || fence == FENCE_GROUP ? SpvScopeWorkgroup : SpvScopeDevice;
    uint32_t semantics = SpvMemorySemanticsAcquireReleaseMask | spirv_fence_semantics(w, fence);
    if (waits && w->stage == STAGE_TESS_CONTROL) {
        scope = SpvScopeInvocation;
        semantics = SpvMemorySemanticsMaskNone;
    }
    if (semantics & SpvMemorySemanticsAtomicCounterMemoryMask)
        spirv_require(w, SpvCapabilityAtomicStorage);
    Id words[3] = {waits ? spirv_uint(w, SpvScopeWorkgroup) : 0};
    words[1] = spirv_uint(w, scope);
    words[2] = spirv_uint(w, semantics);
    spirv_do(w, waits ? SpvOpControlBarrier : SpvOpMemoryBarrier, words + !waits, 2 + waits);
}

/* ---- Primitives ---- */

/* Stream 0 needs no capability. */
static void write_emission(Writer *w, const Inst *inst)
{
    bool emits = inst->op == OP_EMIT_VERTEX;
    const Inst *stream = inst->arg_count ? spirv_inst(w, inst->arg[0]) : NULL;
    if (stream && stream->op != OP_CONSTANT)
        spirv_refuse(w->plan, span_at(w->pos), "a stream that is not a plain constant");
    if (!stream || !stream->value->bits) {
        spirv_do(w, emits ? SpvOpEmitVertex : SpvOpEndPrimitive, NO_WORDS);
        return;
    }
    spirv_require(w, SpvCapabilityGeometryStreams);
    spirv_do(w, emits ? SpvOpEmitStreamVertex : SpvOpEndStreamPrimitive,
             WORDS(spirv_value(w, inst->arg[0])));
}

/* ---- Subgroups ---- */

typedef struct GroupOperation {
    uint16_t op;
    uint16_t capability;
} GroupOperation;

/* From OP_VOTE_ANY on, and then OP_READ_INVOCATION with an index: before SPIR-V 1.3, and since. */
static const GroupOperation GROUP_OPERATIONS[][2] = {
    {{SpvOpSubgroupAnyKHR, SpvCapabilitySubgroupVoteKHR},
     {SpvOpGroupNonUniformAny, SpvCapabilityGroupNonUniformVote}},
    {{SpvOpSubgroupAllKHR, SpvCapabilitySubgroupVoteKHR},
     {SpvOpGroupNonUniformAll, SpvCapabilityGroupNonUniformVote}},
    {{SpvOpSubgroupAllEqualKHR, SpvCapabilitySubgroupVoteKHR},
     {SpvOpGroupNonUniformAllEqual, SpvCapabilityGroupNonUniformVote}},
    {{SpvOpSubgroupBallotKHR, SpvCapabilitySubgroupBallotKHR},
     {SpvOpGroupNonUniformBallot, SpvCapabilityGroupNonUniformBallot}},
    {{SpvOpSubgroupFirstInvocationKHR, SpvCapabilitySubgroupBallotKHR},
     {SpvOpGroupNonUniformBroadcastFirst, SpvCapabilityGroupNonUniformBallot}},
    {{SpvOpSubgroupReadInvocationKHR, SpvCapabilitySubgroupBallotKHR},
     {SpvOpGroupNonUniformShuffle, SpvCapabilityGroupNonUniformShuffle}},
};

static Id write_group_operation(Writer *w, const Inst *inst)
{
    bool is_core = w->plan->version >= SPIRV_1_3;
    GroupOperation row = GROUP_OPERATIONS[inst->op - OP_VOTE_ANY + inst->arg_count - 1][is_core];
    spirv_require(w, row.capability);
    Id words[3];
    uint32_t count = 0;
    if (is_core) words[count++] = spirv_uint(w, SpvScopeSubgroup);
    for (uint32_t i = 0; i < inst->arg_count; i++)
        words[count++] = spirv_value(w, inst->arg[i]);
    if (inst->op != OP_BALLOT) return spirv_op(w, row.op, inst->type, words, count);

    const Type *wide = type_vector(SCALAR_UINT, 4);
    Id low = spirv_swizzle(w, wide, spirv_op(w, row.op, wide, words, count), swizzle_range(0, 2));
    return spirv_op(w, SpvOpBitcast, inst->type, &low, 1);
}

/* ---- Printing ---- */

/* The validation layer takes no bool. */
static Id printed_value(Writer *w, Ref ref)
{
    const Type *type = spirv_inst(w, ref)->type;
    Id value = spirv_value(w, ref);
    return type->scalar == SCALAR_BOOL ? spirv_bool_to_uint(w, type, value) : value;
}

static void write_print(Writer *w, const Inst *inst)
{
    enum { DEBUG_PRINTF = 1 };
    spirv_need_vulkan(w->plan, span_at(w->pos), "'debugPrintfEXT'");
    if (w->plan->version < SPIRV_1_6) spirv_require_extension(w, "SPV_KHR_non_semantic_info");
    Id *words = ARENA_TAKE_N(w->arena, Id, 3 + inst->arg_count);
    words[0] = spirv_import(w, "NonSemantic.DebugPrintf");
    words[1] = DEBUG_PRINTF;
    words[2] = spirv_string(w, print_format_unescape(w->arena, inst->format));
    for (uint32_t i = 0; i < inst->arg_count; i++)
        words[3 + i] = printed_value(w, inst->arg[i]);
    spirv_op(w, SpvOpExtInst, type_void(), words, 3 + inst->arg_count);
}

Id spirv_intrinsic(Writer *w, const Inst *inst)
{
    Op op = inst->op;
    if (op >= OP_MODF && op <= OP_MUL_EXTENDED) return write_pair(w, inst);
    if (op >= OP_DFDX && op <= OP_FWIDTH) return write_derivative(w, inst);
    if (op >= OP_INTERPOLATE_AT_CENTROID && op <= OP_INTERPOLATE_AT_OFFSET)
        return write_interpolation(w, inst);
    if (op >= OP_IMAGE_ATOMIC && op <= OP_COUNTER_ATOMIC) return write_atomic(w, inst);
    if (op >= OP_VOTE_ANY && op <= OP_READ_INVOCATION) return write_group_operation(w, inst);
    switch (op) {
    case OP_BARRIER:
    case OP_MEMORY_BARRIER: write_barrier(w, inst); return 0;
    case OP_EMIT_VERTEX:
    case OP_END_PRIMITIVE: write_emission(w, inst); return 0;
    case OP_DEBUG_PRINT: write_print(w, inst); return 0;
    case OP_DEMOTE:
        spirv_require(w, SpvCapabilityDemoteToHelperInvocation);
        spirv_do(w, SpvOpDemoteToHelperInvocation, NO_WORDS);
        return 0;
    case OP_SUBGROUP: return spirv_subgroup(w, inst);
    case OP_IS_HELPER:
        spirv_require(w, SpvCapabilityDemoteToHelperInvocation);
        return spirv_op(w, SpvOpIsHelperInvocationEXT, inst->type, NO_WORDS);
    case OP_CLOCK:
        spirv_require(w, SpvCapabilityShaderClockKHR);
        return spirv_op(w, SpvOpReadClockKHR, inst->type, WORDS(spirv_uint(w, SpvScopeSubgroup)));
    case OP_NONUNIFORM:
        spirv_need_vulkan(w->plan, span_at(w->pos), "'nonuniformEXT'");
        w->is_nonuniform = true;
        return spirv_op(w, SpvOpCopyObject, inst->type, WORDS(spirv_value(w, inst->arg[0])));
    default: return spirv_image_operation(w, inst);
    }
}
