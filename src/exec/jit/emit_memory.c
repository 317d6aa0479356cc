/* emit_memory.c - loads, stores and atomics as LLVM IR. */
#include "exec/jit/emit.h"

enum { BLOCK_RUN = 4, LANES_OF_TWO_RUNS = 8, PIXEL_SIZE = 4 };

LLVMValueRef emit_offset(const Emitter *e, LLVMValueRef pointer, LLVMValueRef offset)
{
    return LLVMBuildGEP2(e->ir, emit_type(e, LANE_U8, false), pointer, &offset, 1, "");
}

LLVMValueRef emit_load(const Emitter *e, LLVMTypeRef type, LLVMValueRef pointer)
{
    pointer = LLVMBuildPointerCast(e->ir, pointer, LLVMPointerType(type, 0), "");
    LLVMValueRef load = LLVMBuildLoad2(e->ir, type, pointer, "");
    LLVMSetAlignment(load, 1);
    return load;
}

LLVMValueRef emit_store(const Emitter *e, LLVMValueRef value, LLVMValueRef pointer)
{
    pointer = LLVMBuildPointerCast(e->ir, pointer, LLVMPointerType(LLVMTypeOf(value), 0), "");
    LLVMValueRef store = LLVMBuildStore(e->ir, value, pointer);
    LLVMSetAlignment(store, 1);
    return store;
}

static LLVMValueRef load_scalar(const Emitter *e, const LaneInst *inst, LLVMValueRef pointer)
{
    LLVMValueRef value = emit_load(e, emit_type(e, inst->format, false), pointer);
    return LLVMBuildZExtOrBitCast(e->ir, value, emit_type(e, inst->type, false), "");
}

static void store_scalar(const Emitter *e, const LaneInst *inst, LLVMValueRef value,
                         LLVMValueRef pointer)
{
    if (inst->format >= LANE_U8)
        value = LLVMBuildTrunc(e->ir, value, emit_type(e, inst->format, false), "");
    emit_store(e, value, pointer);
}

/* Whole values in a row. */

static LLVMValueRef part_address(const Emitter *e, LLVMValueRef row, LaneType type, uint32_t part)
{
    return emit_offset(e, row, emit_int(e, part * e->lanes * lane_type_size(type)));
}

static void load_row(const Emitter *e, LLVMValueRef row, LaneType type, LLVMValueRef *result)
{
    for (uint32_t part = 0; part < e->parts; part++)
        result[part] = emit_load(e, emit_type(e, type, true), part_address(e, row, type, part));
}

static void store_row(const Emitter *e, LLVMValueRef row, LaneValue value)
{
    for (uint32_t part = 0; part < e->parts; part++)
        emit_store(e, emit_part(e, value, part), part_address(e, row, e->insts[value].type, part));
}

static LLVMValueRef stack_row(Emitter *e, uint32_t number)
{
    if (!e->rows[number]) {
        LLVMValueRef size = emit_int(e, e->parts * e->lanes * lane_type_size(LANE_I64));
        e->rows[number] = LLVMBuildArrayAlloca(e->entry, emit_type(e, LANE_U8, false), size, "");
        LLVMSetAlignment(e->rows[number], e->lanes * PIXEL_SIZE);
    }
    return e->rows[number];
}

/* Gathers. */

static LLVMValueRef join_halves(const Emitter *e, LLVMValueRef low, LLVMValueRef high,
                                LaneType type)
{
    uint32_t picks[2 * MAX_VECTOR_LANES];
    for (uint32_t i = 0; i < 2 * e->lanes; i++)
        picks[i] = i / 2 + i % 2 * e->lanes;
    return LLVMBuildBitCast(e->ir, emit_shuffle(e, low, high, picks, 2 * e->lanes),
                            emit_type(e, type, true), "");
}

/* Sees through join_halves(), which makes the only shuffle of twice a part's length. */
LLVMValueRef emit_half(const Emitter *e, LLVMValueRef wide_vector, bool is_high)
{
    LLVMValueRef source = LLVMIsABitCastInst(wide_vector) ? LLVMGetOperand(wide_vector, 0) : NULL;
    if (source && LLVMIsAShuffleVectorInst(source) &&
        LLVMGetNumMaskElements(source) == 2 * e->lanes)
        return LLVMGetOperand(source, is_high);
    LLVMValueRef shift = LLVMConstInt(emit_type(e, LANE_I64, false), is_high ? 32 : 0, false);
    LLVMValueRef shifted = LLVMBuildLShr(e->ir, wide_vector, emit_splat(e, shift), "");
    return LLVMBuildTrunc(e->ir, shifted, emit_type(e, LANE_I32, true), "");
}

/* One load for each lane: AVX2's gathers measured slower on Zen 3, and microcode slows Intel's.
 * Leaving a vector is the slow part, so offsets do that two at a time. */
static LLVMValueRef gathered_address(const Emitter *e, LLVMValueRef base, LLVMValueRef offsets,
                                     uint32_t lane)
{
    LLVMTypeRef wide = emit_type(e, LANE_I64, false);
    LLVMValueRef pairs = LLVMBuildBitCast(e->ir, offsets, LLVMVectorType(wide, e->lanes / 2), "");
    LLVMValueRef pair = LLVMBuildExtractElement(e->ir, pairs, emit_int(e, lane / 2), "");
    LLVMValueRef offset =
        lane % 2 ? LLVMBuildLShr(e->ir, pair, LLVMConstInt(wide, 32, false), "")
                 : LLVMBuildAnd(e->ir, pair, LLVMConstInt(wide, UINT32_MAX, false), "");
    return emit_offset(e, base, offset);
}

/* Neighbouring texels come in pairs of words.  They are loaded in the order that lets one shuffle,
 * within 128 bits, collect all the low words, and another the high. */
static LLVMValueRef gather_pairs(const Emitter *e, LaneType type, LLVMValueRef base,
                                 LLVMValueRef offsets)
{
    LLVMTypeRef pair = emit_type(e, LANE_F64, false);
    LLVMValueRef loaded[2];
    loaded[0] = loaded[1] = LLVMGetUndef(LLVMVectorType(pair, e->lanes / 2));
    uint32_t picks[2][MAX_VECTOR_LANES];
    for (uint32_t i = 0; i < e->lanes; i++) {
        uint32_t which = i / 2 % 2;
        uint32_t position = i % 2 + i / 4 * 2;
        LLVMValueRef value = emit_load(e, pair, gathered_address(e, base, offsets, i));
        loaded[which] =
            LLVMBuildInsertElement(e->ir, loaded[which], value, emit_int(e, position), "");
        picks[0][i] = which * e->lanes + 2 * position;
        picks[1][i] = picks[0][i] + 1;
    }
    for (uint32_t i = 0; i < 2; i++)
        loaded[i] = LLVMBuildBitCast(e->ir, loaded[i], emit_type(e, LANE_I32, true), "");
    return join_halves(e, emit_shuffle(e, loaded[0], loaded[1], picks[0], e->lanes),
                       emit_shuffle(e, loaded[0], loaded[1], picks[1], e->lanes), type);
}

/* Slower than that, but a fraction of the code.  Offsets are under 2 GB, so their sign is moot. */
static LLVMValueRef gather_compactly(const Emitter *e, LLVMValueRef base, LLVMValueRef offsets)
{
    LLVMTypeRef words = LLVMTypeOf(offsets);
    LLVMValueRef scale = LLVMConstInt(emit_type(e, LANE_U8, false), 1, false);
    LLVMValueRef args[] = {LLVMConstNull(words), base, offsets, LLVMConstAllOnes(words), scale};
    return emit_intrinsic(e, "llvm.x86.avx2.gather.d.d.256", NULL, args, COUNT_OF(args));
}

static LLVMValueRef gather(const Emitter *e, const LaneInst *inst, LLVMValueRef base, uint32_t part)
{
    LLVMValueRef offsets = emit_part(e, inst->arg[1], part);
    if (lane_type_is_wide(inst->type)) return gather_pairs(e, inst->type, base, offsets);
    if (inst->bits == LANE_GATHER_RARE && inst->format == LANE_I32 && e->vectors == VECTORS_AVX2)
        return gather_compactly(e, base, offsets);
    LLVMValueRef result = LLVMGetUndef(emit_type(e, inst->type, true));
    for (uint32_t i = 0; i < e->lanes; i++) {
        LLVMValueRef value = load_scalar(e, inst, gathered_address(e, base, offsets, i));
        result = LLVMBuildInsertElement(e->ir, result, value, emit_int(e, i), "");
    }
    return result;
}

/* Blocks of pixels.  Eight lanes are two runs of four pixels, one above the other. */

static LLVMValueRef run_address(const Emitter *e, LLVMValueRef corner, LaneValue stride,
                                uint32_t first_lane)
{
    LLVMValueRef down =
        LLVMBuildMul(e->ir, emit_scalar(e, stride), emit_int(e, lane_row(first_lane)), "");
    return emit_offset(e, emit_offset(e, corner, down),
                       emit_int(e, lane_column(first_lane) * PIXEL_SIZE));
}

static void store_block(const Emitter *e, const LaneInst *inst, LLVMValueRef corner)
{
    for (uint32_t first = 0; first < e->parts * e->lanes; first += LANES_OF_TWO_RUNS) {
        LLVMValueRef left = emit_part(e, inst->arg[2], first / e->lanes);
        LLVMValueRef right = emit_part(e, inst->arg[2], (first + BLOCK_RUN) / e->lanes);
        for (uint32_t row = 0; row <= 2; row += 2) {
            uint32_t at = first % e->lanes + row;
            const uint32_t picks[] = {at, at + 1, at + BLOCK_RUN, at + BLOCK_RUN + 1};
            emit_store(e, emit_shuffle(e, left, right, picks, BLOCK_RUN),
                       run_address(e, corner, inst->arg[3], first + row));
        }
    }
}

/* Scatters and atomics go through their lanes in order, in a loop. */

static LLVMValueRef lane_address(Emitter *e, uint32_t row, LaneType type, LLVMValueRef lane)
{
    LLVMValueRef offset = LLVMBuildMul(e->ir, lane, emit_int(e, lane_type_size(type)), "");
    return emit_offset(e, stack_row(e, row), offset);
}

static LLVMValueRef lane_operand(Emitter *e, const LaneInst *inst, uint32_t arg, LLVMValueRef lane)
{
    LaneType type = e->insts[inst->arg[arg]].type;
    if (!e->insts[inst->arg[arg]].is_varying) return emit_scalar(e, inst->arg[arg]);
    return emit_load(e, emit_type(e, type, false), lane_address(e, arg, type, lane));
}

static void call_atomic(Emitter *e, const LaneInst *inst, LLVMValueRef address, LLVMValueRef lane)
{
    LLVMTypeRef word = emit_type(e, LANE_I32, false);
    LLVMTypeRef wide = emit_type(e, LANE_I64, false);
    LLVMTypeRef bits = lane_type_is_wide(inst->type) ? wide : word;
    LLVMTypeRef params[] = {LLVMTypeOf(address), word, word, wide, wide};
    LLVMValueRef args[] = {address, emit_int(e, inst->type), emit_int(e, inst->bits),
                           lane_operand(e, inst, 2, lane), lane_operand(e, inst, 4, lane)};
    for (uint32_t i = 3; i < COUNT_OF(args); i++)
        args[i] =
            LLVMBuildZExtOrBitCast(e->ir, LLVMBuildBitCast(e->ir, args[i], bits, ""), wide, "");
    LLVMTypeRef type = LLVMFunctionType(wide, params, COUNT_OF(params), false);
    LLVMValueRef callee =
        LLVMBuildIntToPtr(e->ir, LLVMConstInt(wide, (uintptr_t)e->request->atomic, false),
                          LLVMPointerType(type, 0), "");
    LLVMValueRef old = LLVMBuildCall2(e->ir, type, callee, args, COUNT_OF(args), "");
    emit_store(e, LLVMBuildTruncOrBitCast(e->ir, old, bits, ""),
               lane_address(e, 0, inst->type, lane));
}

static void loop_over_lanes(Emitter *e, const LaneInst *inst, LLVMValueRef base)
{
    LLVMBuilderRef ir = e->ir;
    for (uint32_t i = 1; i < LANE_MAX_ARGS; i++)
        if (e->insts[inst->arg[i]].is_varying) store_row(e, stack_row(e, i), inst->arg[i]);
    LLVMBasicBlockRef from[] = {LLVMGetInsertBlock(ir), NULL};
    LLVMBasicBlockRef top = emit_new_block(e);
    LLVMBasicBlockRef access = emit_new_block(e);
    LLVMBasicBlockRef bottom = from[1] = emit_new_block(e);
    LLVMBasicBlockRef done = emit_new_block(e);
    LLVMBuildBr(ir, top);

    LLVMPositionBuilderAtEnd(ir, top);
    LLVMValueRef lane = LLVMBuildPhi(ir, emit_type(e, LANE_I32, false), "");
    LLVMBuildCondBr(ir, emit_is_true(e, lane_operand(e, inst, 3, lane)), access, bottom);

    LLVMPositionBuilderAtEnd(ir, access);
    LLVMValueRef address = emit_offset(e, base, lane_operand(e, inst, 1, lane));
    if (inst->op == LANE_ATOMIC)
        call_atomic(e, inst, address, lane);
    else
        store_scalar(e, inst, lane_operand(e, inst, 2, lane), address);
    LLVMBuildBr(ir, bottom);

    LLVMPositionBuilderAtEnd(ir, bottom);
    LLVMValueRef lanes[] = {emit_int(e, 0), LLVMBuildAdd(ir, lane, emit_int(e, 1), "")};
    LLVMAddIncoming(lane, lanes, from, COUNT_OF(from));
    LLVMValueRef width = emit_int(e, e->request->program->width);
    LLVMBuildCondBr(ir, LLVMBuildICmp(ir, LLVMIntEQ, lanes[1], width, ""), done, top);
    LLVMPositionBuilderAtEnd(ir, done);
}

static void atomic(Emitter *e, const LaneInst *inst, LLVMValueRef base, LLVMValueRef *result)
{
    LLVMValueRef zero = LLVMConstNull(emit_type(e, inst->type, true));
    for (uint32_t part = 0; part < e->parts; part++)
        emit_store(e, zero, part_address(e, stack_row(e, 0), inst->type, part));
    loop_over_lanes(e, inst, base);
    load_row(e, stack_row(e, 0), inst->type, result);
}

static void access_at(const Emitter *e, const LaneInst *inst, LLVMValueRef address,
                      LLVMValueRef *result)
{
    switch (inst->op) {
    case LANE_OFFSET: *result = address; break;
    case LANE_LOAD: *result = load_scalar(e, inst, address); break;
    case LANE_LOAD_LANES: load_row(e, address, inst->type, result); break;
    case LANE_STORE: store_scalar(e, inst, emit_scalar(e, inst->arg[2]), address); break;
    case LANE_STORE_LANES: store_row(e, address, inst->arg[2]); break;
    default: store_block(e, inst, address);
    }
}

void emit_memory(Emitter *e, const LaneInst *inst, LLVMValueRef *result)
{
    LLVMValueRef base = emit_scalar(e, inst->arg[0]);
    switch (inst->op) {
    case LANE_GATHER:
        for (uint32_t part = 0; part < e->parts; part++)
            result[part] = gather(e, inst, base, part);
        break;
    case LANE_SCATTER: loop_over_lanes(e, inst, base); break;
    case LANE_ATOMIC: atomic(e, inst, base, result); break;
    default: access_at(e, inst, emit_offset(e, base, emit_scalar(e, inst->arg[1])), result);
    }
}
