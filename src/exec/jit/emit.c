/* emit.c - the function, its values and variables, and its control flow. */
#include "exec/jit/emit.h"

#include <stdlib.h>

enum { FRAME_PARAM, CALL_PARAM, RESUME_PARAM, HALT_PARAM };

LLVMTypeRef emit_type(const Emitter *e, LaneType type, bool is_vector)
{
    LLVMTypeRef scalar = LLVMIntTypeInContext(e->context, 8 * lane_type_size(type));
    if (type == LANE_F32) scalar = LLVMFloatTypeInContext(e->context);
    if (type == LANE_F64) scalar = LLVMDoubleTypeInContext(e->context);
    if (type == LANE_POINTER) scalar = LLVMPointerType(LLVMInt8TypeInContext(e->context), 0);
    return is_vector ? LLVMVectorType(scalar, e->lanes) : scalar;
}

LLVMValueRef emit_int(const Emitter *e, uint64_t value)
{
    return LLVMConstInt(LLVMInt32TypeInContext(e->context), value, false);
}

static LLVMValueRef index_vector(const Emitter *e, const uint32_t *values, uint32_t count)
{
    LLVMValueRef elements[2 * MAX_VECTOR_LANES];
    for (uint32_t i = 0; i < count; i++)
        elements[i] = emit_int(e, values[i]);
    return LLVMConstVector(elements, count);
}

LLVMValueRef emit_shuffle(const Emitter *e, LLVMValueRef x, LLVMValueRef y, const uint32_t *picks,
                          uint32_t count)
{
    return LLVMBuildShuffleVector(e->ir, x, y, index_vector(e, picks, count), "");
}

LLVMValueRef emit_splat(const Emitter *e, LLVMValueRef scalar)
{
    if (LLVMIsConstant(scalar)) {
        LLVMValueRef elements[MAX_VECTOR_LANES];
        for (uint32_t i = 0; i < e->lanes; i++)
            elements[i] = scalar;
        return LLVMConstVector(elements, e->lanes);
    }
    LLVMValueRef unset = LLVMGetUndef(LLVMVectorType(LLVMTypeOf(scalar), e->lanes));
    LLVMValueRef first = LLVMBuildInsertElement(e->ir, unset, scalar, emit_int(e, 0), "");
    return emit_shuffle(e, first, unset, (uint32_t[MAX_VECTOR_LANES]){0}, e->lanes);
}

/* By the sign, which is the bit that x86 blends and tests on. */
LLVMValueRef emit_is_true(const Emitter *e, LLVMValueRef boolean)
{
    bool is_scalar = LLVMGetTypeKind(LLVMTypeOf(boolean)) == LLVMIntegerTypeKind;
    if (is_scalar && LLVMIsASExtInst(boolean)) return LLVMGetOperand(boolean, 0);
    return LLVMBuildICmp(e->ir, LLVMIntSLT, boolean, LLVMConstNull(LLVMTypeOf(boolean)), "");
}

LLVMValueRef emit_any_lane(const Emitter *e, LLVMValueRef truths)
{
    LLVMTypeRef bits = LLVMIntTypeInContext(e->context, e->lanes);
    return LLVMBuildIsNotNull(e->ir, LLVMBuildBitCast(e->ir, truths, bits, ""), "");
}

LLVMBasicBlockRef emit_new_block(const Emitter *e)
{
    return LLVMAppendBasicBlockInContext(e->context, e->function, "");
}

/* Values. */

static LLVMValueRef in_frame(const Emitter *e, uint32_t home, LaneType type, uint32_t part)
{
    return emit_offset(e, e->frame, emit_int(e, home + part * e->lanes * lane_type_size(type)));
}

static LLVMValueRef from_bits(const Emitter *e, LaneType type, LLVMValueRef bits)
{
    LLVMOpcode cast = type == LANE_POINTER ? LLVMIntToPtr : LLVMBitCast;
    return LLVMBuildCast(e->ir, cast, bits, emit_type(e, type, false), "");
}

static LLVMValueRef setup_value(const Emitter *e, LaneValue value)
{
    const LaneInst *inst = &e->insts[value];
    LLVMTypeRef bits = emit_type(e, lane_type_is_wide(inst->type) ? LANE_I64 : LANE_I32, false);
    if (inst->op == LANE_CONSTANT)
        return from_bits(e, inst->type, LLVMConstInt(bits, inst->bits, false));
    return emit_load(e, emit_type(e, inst->type, false),
                     in_frame(e, e->request->homes[value], inst->type, 0));
}

static LLVMValueRef body_value(const Emitter *e, LaneValue value, uint32_t part)
{
    const LaneInst *inst = &e->insts[value];
    uint32_t home = e->request->homes[value];
    if (home == JIT_NO_HOME) return e->values[value * e->parts + part];
    return emit_load(e, emit_type(e, inst->type, inst->is_varying),
                     in_frame(e, home, inst->type, part));
}

LLVMValueRef emit_scalar(const Emitter *e, LaneValue uniform)
{
    return uniform < e->request->program->body ? setup_value(e, uniform)
                                               : body_value(e, uniform, 0);
}

/* AVX-512 needs no whole vector in memory, since each instruction can broadcast an operand. */
static bool is_whole_in_frame(const Emitter *e, LaneValue value)
{
    return e->lanes <= JIT_SETUP_LANES && value < e->request->program->body &&
           !lane_type_is_wide(e->insts[value].type);
}

/* The set-up leaves whole vectors.  `volatile` keeps each load at its one use, where it becomes a
 * memory operand; shared, they would crowd the values of the shader out of the registers. */
static LLVMValueRef read_whole(const Emitter *e, LaneValue value)
{
    LaneType type = e->insts[value].type;
    LLVMValueRef load =
        emit_load(e, emit_type(e, type, true), in_frame(e, e->request->homes[value], type, 0));
    LLVMSetVolatile(load, true);
    LLVMSetAlignment(load, e->lanes * lane_type_size(type));
    return load;
}

/* LLVM is shown an integer constant, which it may turn into a shift or a shuffle. */
LLVMValueRef emit_part(const Emitter *e, LaneValue value, uint32_t part)
{
    const LaneInst *inst = &e->insts[value];
    if (inst->is_varying) return body_value(e, value, part);
    bool is_shown = inst->op == LANE_CONSTANT && (inst->type != LANE_F32 || inst->bits == 0);
    if (is_shown || !is_whole_in_frame(e, value)) return emit_splat(e, emit_scalar(e, value));
    return read_whole(e, value);
}

/* In a sum or a mask it is hidden after all, since LLVM would search long for a better instruction
 * and find none.  The exception is a mask of half of each word, which becomes a blend. */
static LLVMValueRef operand_part(const Emitter *e, const LaneInst *user, LaneValue value,
                                 uint32_t part)
{
    const LaneInst *inst = &e->insts[value];
    bool is_simple = user->op == LANE_ADD || user->op == LANE_SUB || user->op == LANE_OR ||
                     (user->op == LANE_AND && inst->bits != 0xFFFF && inst->bits != 0xFFFF0000);
    bool is_hidden = is_simple && inst->type == LANE_I32 && is_whole_in_frame(e, value);
    return is_hidden ? read_whole(e, value) : emit_part(e, value, part);
}

static uint32_t part_count(const Emitter *e, bool is_varying)
{
    return is_varying ? e->parts : 1;
}

/* One load of a uniform operand serves every part if there are many, or if x86 could not take it
 * straight from memory anyway. */
static bool is_loaded_once(const Emitter *e, const LaneInst *inst, uint32_t arg)
{
    LaneOp op = inst->op;
    bool has_order = op == LANE_SUB || op == LANE_DIV || op == LANE_MIN || op == LANE_MAX ||
                     op == LANE_LESS || op == LANE_LESS_EQUAL;
    return !e->insts[inst->arg[arg]].is_varying && (e->parts > 2 || (arg == 0 && has_order));
}

static void emit_operation(const Emitter *e, const LaneInst *inst, LLVMValueRef *result)
{
    LLVMValueRef args[3] = {0};
    for (uint32_t part = 0; part < part_count(e, inst->is_varying); part++) {
        for (uint32_t i = 0; i < COUNT_OF(args) && inst->arg[i]; i++) {
            if (!inst->is_varying)
                args[i] = emit_scalar(e, inst->arg[i]);
            else if (part == 0 || !is_loaded_once(e, inst, i))
                args[i] = operand_part(e, inst, inst->arg[i], part);
        }
        result[part] = emit_arithmetic(e, inst, args);
    }
}

/* Across lanes. */

static void emit_lane_pattern(const Emitter *e, const LaneInst *inst, LLVMValueRef *result)
{
    for (uint32_t part = 0; part < e->parts; part++) {
        uint32_t picks[MAX_VECTOR_LANES];
        for (uint32_t i = 0; i < e->lanes; i++)
            picks[i] = inst->op == LANE_INDEX ? part * e->lanes + i
                                              : (i & ~3U) | (inst->bits >> 2 * (i & 3) & 3);
        if (inst->op == LANE_INDEX) {
            result[part] = index_vector(e, picks, e->lanes);
        } else {
            LLVMValueRef x = emit_part(e, inst->arg[0], part);
            result[part] = emit_shuffle(e, x, x, picks, e->lanes);
        }
    }
}

static LLVMValueRef emit_any(const Emitter *e, LaneValue mask)
{
    LLVMValueRef any = emit_part(e, mask, 0);
    for (uint32_t part = 1; part < e->parts; part++)
        any = LLVMBuildOr(e->ir, any, emit_part(e, mask, part), "");
    any = emit_any_lane(e, emit_is_true(e, any));
    return LLVMBuildSExt(e->ir, any, emit_type(e, LANE_BOOL, false), "");
}

/* Variables are allocas, for LLVM to turn into phis, unless they must outlive the call. */

static LLVMValueRef variable_address(const Emitter *e, uint64_t number, uint32_t part)
{
    LaneVariableInfo info = e->request->program->variables[number];
    uint32_t home = e->request->variable_homes[number];
    if (home != JIT_NO_HOME) return in_frame(e, home, info.type, part);
    LLVMValueRef *address = &e->variables[number * e->parts + part];
    if (!*address)
        *address = LLVMBuildAlloca(e->entry, emit_type(e, info.type, info.is_varying), "");
    return *address;
}

static void emit_variable_access(const Emitter *e, const LaneInst *inst, LLVMValueRef *result)
{
    LaneVariableInfo info = e->request->program->variables[inst->bits];
    for (uint32_t part = 0; part < part_count(e, info.is_varying); part++) {
        LLVMValueRef address = variable_address(e, inst->bits, part);
        if (inst->op == LANE_GET)
            result[part] = emit_load(e, emit_type(e, info.type, info.is_varying), address);
        else if (info.is_varying)
            emit_store(e, emit_part(e, inst->arg[0], part), address);
        else
            emit_store(e, emit_scalar(e, inst->arg[0]), address);
    }
}

/* Control. */

static void continue_in(const Emitter *e, LLVMBasicBlockRef block)
{
    LLVMMoveBasicBlockAfter(block, LLVMGetInsertBlock(e->ir));
    LLVMPositionBuilderAtEnd(e->ir, block);
}

/* LLVM sinks an instruction past a branch if only later blocks use it, and then its operands too,
 * until every texel of a long filter is alive at once.  A use that is no instruction stops that. */
static void pin_values(Emitter *e, LaneValue branch)
{
    char constraint[] = {e->vectors == VECTORS_AVX512 ? 'v' : 'x', '\0'}; /* any vector register */
    for (LaneValue at = e->straight_since; e->vectors != VECTORS_PLAIN && at < branch; at++) {
        const LaneInst *inst = &e->insts[at];
        if (!inst->is_varying || inst->type != LANE_F32 || inst->op >= LANE_QUAD ||
            e->request->last_uses[at] <= branch)
            continue;
        LLVMTypeRef vector = emit_type(e, inst->type, true);
        LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(e->context), &vector, 1, false);
        LLVMValueRef use = LLVMGetInlineAsm(type, constraint + 1, 0, constraint, 1, true, false,
                                            LLVMInlineAsmDialectATT, false);
        for (uint32_t part = 0; part < e->parts; part++)
            LLVMBuildCall2(e->ir, type, use, &e->values[at * e->parts + part], 1, "");
    }
    e->straight_since = branch;
}

static void emit_branch(const Emitter *e, const LaneInst *inst, LLVMBasicBlockRef target)
{
    LLVMValueRef condition = emit_is_true(e, emit_scalar(e, inst->arg[0]));
    LLVMBasicBlockRef rest = emit_new_block(e);
    if (LLVMIsConstant(condition))
        LLVMBuildBr(e->ir, target);
    else if (inst->op == LANE_BREAK_UNLESS)
        LLVMBuildCondBr(e->ir, condition, rest, target);
    else
        LLVMBuildCondBr(e->ir, condition, target, rest);
    continue_in(e, rest);
}

static void branch_if_halted(const Emitter *e, LLVMBasicBlockRef target)
{
    LLVMValueRef halt =
        emit_load(e, emit_type(e, LANE_I32, false), LLVMGetParam(e->function, HALT_PARAM));
    LLVMSetAlignment(halt, sizeof(atomic_int));
    LLVMSetOrdering(halt, LLVMAtomicOrderingMonotonic);
    LLVMBasicBlockRef rest = emit_new_block(e);
    LLVMBuildCondBr(e->ir, LLVMBuildIsNull(e->ir, halt, ""), rest, target);
    continue_in(e, rest);
}

static void emit_exit(const Emitter *e, LaneValue at)
{
    const LaneInst *inst = &e->insts[at];
    LLVMBasicBlockRef other = emit_new_block(e);
    if (inst->op == LANE_SUSPEND) {
        LLVMBuildRet(e->ir, emit_int(e, at));
        LLVMAddCase(e->resumption, emit_int(e, at), other);
        continue_in(e, other);
        return;
    }
    emit_branch(e, inst, other);
    branch_if_halted(e, other);
    LLVMBasicBlockRef rest = LLVMGetInsertBlock(e->ir);
    LLVMPositionBuilderAtEnd(e->ir, other);
    LLVMBuildRet(e->ir, emit_int(e, at));
    LLVMPositionBuilderAtEnd(e->ir, rest);
}

static void emit_marker(const Emitter *e, const LaneInst *inst)
{
    RegionBlocks *region = &e->regions[inst->bits];
    if (inst->op == LANE_END) {
        LLVMBuildBr(e->ir, region->top ? region->top : region->end);
        continue_in(e, region->end);
        return;
    }
    region->end = emit_new_block(e);
    if (inst->op == LANE_LOOP) {
        region->top = emit_new_block(e);
        LLVMBuildBr(e->ir, region->top);
        continue_in(e, region->top);
    }
}

static void emit_inst(Emitter *e, LaneValue at)
{
    const LaneInst *inst = &e->insts[at];
    LLVMValueRef *result = &e->values[at * e->parts];
    if (inst->op >= LANE_BLOCK) pin_values(e, at);
    switch (inst->op) {
    case LANE_CALL: *result = LLVMGetParam(e->function, CALL_PARAM); break;
    case LANE_INDEX:
    case LANE_QUAD: emit_lane_pattern(e, inst, result); break;
    case LANE_ANY: *result = emit_any(e, inst->arg[0]); break;
    case LANE_GET:
    case LANE_SET: emit_variable_access(e, inst, result); break;
    case LANE_BLOCK:
    case LANE_LOOP:
    case LANE_END: emit_marker(e, inst); break;
    case LANE_BREAK_IF:
    case LANE_BREAK_UNLESS: emit_branch(e, inst, e->regions[inst->bits].end); break;
    case LANE_STOP_IF:
    case LANE_SUSPEND: emit_exit(e, at); break;
    default:
        if (inst->op < LANE_OFFSET)
            emit_operation(e, inst, result);
        else
            emit_memory(e, inst, result);
    }
    uint32_t home = e->request->homes[at];
    for (uint32_t part = 0; home != JIT_NO_HOME && part < part_count(e, inst->is_varying); part++)
        emit_store(e, result[part], in_frame(e, home, inst->type, part));
}

void emit_never_unwinds(const Emitter *e, LLVMValueRef function)
{
    unsigned kind = LLVMGetEnumAttributeKindForName("nounwind", strlen("nounwind"));
    LLVMAddAttributeAtIndex(function, (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(e->context, kind, 0));
}

static void emit_function(Emitter *e, const char *name)
{
    LLVMTypeRef pointer = emit_type(e, LANE_POINTER, false);
    LLVMTypeRef params[] = {pointer, pointer, emit_type(e, LANE_I32, false), pointer};
    e->function = LLVMAddFunction(
        e->module, name, LLVMFunctionType(params[RESUME_PARAM], params, COUNT_OF(params), false));
    emit_never_unwinds(e, e->function);
    e->frame = LLVMGetParam(e->function, FRAME_PARAM);

    LLVMPositionBuilderAtEnd(e->ir, emit_new_block(e));
    LLVMBasicBlockRef start = emit_new_block(e);
    e->resumption = LLVMBuildSwitch(e->ir, LLVMGetParam(e->function, RESUME_PARAM), start, 0);
    LLVMPositionBuilderBefore(e->entry, e->resumption);
    continue_in(e, start);
    for (LaneValue at = e->request->program->body; at < e->request->program->count; at++)
        emit_inst(e, at);
    LLVMBuildRet(e->ir, emit_int(e, LANE_NONE));
}

LLVMModuleRef emit_module(LLVMContextRef context, const JitRequest *request, VectorShape shape,
                          const char *name)
{
    const LaneProgram *program = request->program;
    Emitter e = {.request = request,
                 .insts = program->insts,
                 .vectors = shape.set,
                 .has_fma = shape.has_fma,
                 .lanes = shape.lanes,
                 .parts = program->width / shape.lanes,
                 .context = context,
                 .straight_since = program->body};
    e.values = calloc((size_t)program->count + program->variable_count, e.parts * sizeof *e.values);
    e.regions = calloc(program->region_count, sizeof *e.regions);
    if (e.values && e.regions) {
        e.variables = e.values + (size_t)program->count * e.parts;
        e.module = LLVMModuleCreateWithNameInContext("shale", context);
        e.ir = LLVMCreateBuilderInContext(context);
        e.entry = LLVMCreateBuilderInContext(context);
        emit_function(&e, name);
        LLVMDisposeBuilder(e.ir);
        LLVMDisposeBuilder(e.entry);
    }
    free(e.values);
    free(e.regions);
    return e.module;
}
