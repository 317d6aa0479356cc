/* operations.c - arithmetic, conversions, composites and calls.  Most are one row of a table. */
#include "emit/spirv/writer.h"

#include "emit/survey.h"

/* An opcode, or with this bit an instruction of GLSL.std.450. */
enum { STANDARD = 1 << 15 };

/* By the kind of the first operand. */
typedef struct Spelling {
    uint16_t for_float, for_signed, for_unsigned, for_bool;
} Spelling;

/* clang-format off */
#define CORE(name) {SpvOp##name, SpvOp##name, SpvOp##name, SpvOp##name}
#define CORE_FI(name) {SpvOpF##name, SpvOpI##name, SpvOpI##name, 0}
#define CORE_ORDER(name) {SpvOpFOrd##name, SpvOpS##name, SpvOpU##name, 0}
#define STD_BY_KIND(f, s, u) \
    {STANDARD | GLSLstd450##f, STANDARD | GLSLstd450##s, STANDARD | GLSLstd450##u, 0}
#define STD(name) STD_BY_KIND(name, name, name)
#define STD_FSU(name) STD_BY_KIND(F##name, S##name, U##name)

static const Spelling SPELLINGS[OP_FIND_MSB + 1] = {
    [OP_NEG] = {SpvOpFNegate, SpvOpSNegate, SpvOpSNegate, 0},
    [OP_ADD] = CORE_FI(Add),
    [OP_SUB] = CORE_FI(Sub),
    [OP_MUL] = CORE_FI(Mul),
    [OP_DIV] = {SpvOpFDiv, SpvOpSDiv, SpvOpUDiv, 0},
    [OP_REM] = {0, SpvOpSRem, SpvOpUMod, 0},
    [OP_BIT_NOT] = CORE(Not),
    [OP_BIT_AND] = CORE(BitwiseAnd),
    [OP_BIT_OR] = CORE(BitwiseOr),
    [OP_BIT_XOR] = CORE(BitwiseXor),
    [OP_SHIFT_LEFT] = CORE(ShiftLeftLogical),
    [OP_SHIFT_RIGHT] = {0, SpvOpShiftRightArithmetic, SpvOpShiftRightLogical, 0},
    [OP_NOT] = CORE(LogicalNot),
    [OP_AND] = CORE(LogicalAnd),
    [OP_OR] = CORE(LogicalOr),
    [OP_XOR] = CORE(LogicalNotEqual),
    [OP_ANY] = CORE(Any),
    [OP_ALL] = CORE(All),
    [OP_LESS] = CORE_ORDER(LessThan),
    [OP_LESS_EQUAL] = CORE_ORDER(LessThanEqual),
    [OP_GREATER] = CORE_ORDER(GreaterThan),
    [OP_GREATER_EQUAL] = CORE_ORDER(GreaterThanEqual),
    [OP_EQUAL] = {SpvOpFOrdEqual, SpvOpIEqual, SpvOpIEqual, SpvOpLogicalEqual},
    [OP_NOT_EQUAL] = {SpvOpFUnordNotEqual, SpvOpINotEqual, SpvOpINotEqual, SpvOpLogicalNotEqual},
    [OP_BITCAST] = CORE(Bitcast),

    [OP_RADIANS] = STD(Radians),  [OP_DEGREES] = STD(Degrees),
    [OP_SIN] = STD(Sin),          [OP_COS] = STD(Cos),          [OP_TAN] = STD(Tan),
    [OP_ASIN] = STD(Asin),        [OP_ACOS] = STD(Acos),        [OP_ATAN] = STD(Atan),
    [OP_SINH] = STD(Sinh),        [OP_COSH] = STD(Cosh),        [OP_TANH] = STD(Tanh),
    [OP_ASINH] = STD(Asinh),      [OP_ACOSH] = STD(Acosh),      [OP_ATANH] = STD(Atanh),
    [OP_ATAN2] = STD(Atan2),      [OP_POW] = STD(Pow),
    [OP_EXP] = STD(Exp),          [OP_EXP2] = STD(Exp2),
    [OP_LOG] = STD(Log),          [OP_LOG2] = STD(Log2),
    [OP_SQRT] = STD(Sqrt),        [OP_INVERSE_SQRT] = STD(InverseSqrt),
    [OP_ABS] = STD_BY_KIND(FAbs, SAbs, SAbs),
    [OP_SIGN] = STD_BY_KIND(FSign, SSign, SSign),
    [OP_FLOOR] = STD(Floor),      [OP_CEIL] = STD(Ceil),        [OP_TRUNC] = STD(Trunc),
    [OP_ROUND] = STD(Round),      [OP_ROUND_EVEN] = STD(RoundEven),
    [OP_FRACT] = STD(Fract),      [OP_MOD] = CORE(FMod),
    [OP_MIN] = STD_FSU(Min),      [OP_MAX] = STD_FSU(Max),      [OP_CLAMP] = STD_FSU(Clamp),
    [OP_MIX] = STD(FMix),         [OP_STEP] = STD(Step),        [OP_SMOOTHSTEP] = STD(SmoothStep),
    [OP_IS_NAN] = CORE(IsNan),    [OP_IS_INF] = CORE(IsInf),
    [OP_FMA] = STD(Fma),          [OP_LDEXP] = STD(Ldexp),

    [OP_PACK_UNORM_2X16] = STD(PackUnorm2x16),    [OP_UNPACK_UNORM_2X16] = STD(UnpackUnorm2x16),
    [OP_PACK_SNORM_2X16] = STD(PackSnorm2x16),    [OP_UNPACK_SNORM_2X16] = STD(UnpackSnorm2x16),
    [OP_PACK_UNORM_4X8] = STD(PackUnorm4x8),      [OP_UNPACK_UNORM_4X8] = STD(UnpackUnorm4x8),
    [OP_PACK_SNORM_4X8] = STD(PackSnorm4x8),      [OP_UNPACK_SNORM_4X8] = STD(UnpackSnorm4x8),
    [OP_PACK_HALF_2X16] = STD(PackHalf2x16),      [OP_UNPACK_HALF_2X16] = STD(UnpackHalf2x16),
    [OP_PACK_DOUBLE_2X32] = STD(PackDouble2x32),  [OP_UNPACK_DOUBLE_2X32] = STD(UnpackDouble2x32),
    [OP_PACK_INT_2X32] = CORE(Bitcast),           [OP_UNPACK_INT_2X32] = CORE(Bitcast),
    [OP_PACK_UINT_2X32] = CORE(Bitcast),          [OP_UNPACK_UINT_2X32] = CORE(Bitcast),

    [OP_LENGTH] = STD(Length),    [OP_DISTANCE] = STD(Distance),
    [OP_DOT] = CORE(Dot),         [OP_CROSS] = STD(Cross),
    [OP_NORMALIZE] = STD(Normalize),              [OP_FACEFORWARD] = STD(FaceForward),
    [OP_REFLECT] = STD(Reflect),                  [OP_REFRACT] = STD(Refract),
    [OP_OUTER_PRODUCT] = CORE(OuterProduct),      [OP_TRANSPOSE] = CORE(Transpose),
    [OP_DETERMINANT] = STD(Determinant),          [OP_INVERSE] = STD(MatrixInverse),

    [OP_BITFIELD_EXTRACT] = {0, SpvOpBitFieldSExtract, SpvOpBitFieldUExtract, 0},
    [OP_BITFIELD_INSERT] = CORE(BitFieldInsert),
    [OP_BITFIELD_REVERSE] = CORE(BitReverse),
    [OP_BIT_COUNT] = CORE(BitCount),
    [OP_FIND_LSB] = STD(FindILsb),
    [OP_FIND_MSB] = STD_BY_KIND(FindSMsb, FindSMsb, FindUMsb),
};
/* clang-format on */

uint32_t spirv_opcode(Op op, ScalarKind kind)
{
    const Spelling *row = &SPELLINGS[op];
    if (kind == SCALAR_BOOL) return row->for_bool;
    if (scalar_is_float(kind)) return row->for_float;
    return scalar_is_signed_integer(kind) ? row->for_signed : row->for_unsigned;
}

static Id spell(Writer *w, Op op, ScalarKind kind, const Type *type, const Id *args, size_t count)
{
    uint32_t code = spirv_opcode(op, kind);
    if (code & STANDARD) return spirv_standard(w, code - STANDARD, type, args, count);
    return spirv_op(w, code, type, args, count);
}

Id spirv_binary(Writer *w, Op op, const Type *operand_type, Id x, Id y)
{
    const Type *type =
        op_is_comparison(op) ? type_with_scalar(operand_type, SCALAR_BOOL) : operand_type;
    return spell(w, op, operand_type->scalar, type, WORDS(x, y));
}

/* The place and the width of a bit field are scalars, whatever is cut. */
static bool stays_scalar(const Inst *inst, uint32_t index)
{
    bool is_field = inst->op == OP_BITFIELD_EXTRACT || inst->op == OP_BITFIELD_INSERT;
    return !op_is_by_component(inst->op) || (is_field && index + 2 >= inst->arg_count);
}

static Id write_by_table(Writer *w, const Inst *inst)
{
    Id args[4];
    for (uint32_t i = 0; i < inst->arg_count; i++)
        args[i] =
            spirv_value_of_size(w, inst->arg[i], stays_scalar(inst, i) ? 1 : inst->type->rows);
    /* RelaxedPrecision would also let the operand be cut, which has a precision of its own. */
    if (inst->op >= OP_BIT_COUNT || (inst->op >= OP_PACK_UNORM_2X16 && inst->op < OP_LENGTH))
        w->is_relaxed = false;
    return spell(w, inst->op, spirv_arg_type(w, inst, 0)->scalar, inst->type, args,
                 inst->arg_count);
}

/* ---- Products ---- */

static Id write_two(Writer *w, SpvOp op, const Inst *inst, uint32_t first)
{
    Id x = spirv_value(w, inst->arg[first]);
    return spirv_op(w, op, inst->type, WORDS(x, spirv_value(w, inst->arg[1 - first])));
}

static Id write_multiply(Writer *w, const Inst *inst)
{
    const Type *x = spirv_arg_type(w, inst, 0);
    if (!scalar_is_float(x->scalar) || x == spirv_arg_type(w, inst, 1))
        return write_by_table(w, inst);
    SpvOp op = inst->type->kind == TYPE_MATRIX ? SpvOpMatrixTimesScalar : SpvOpVectorTimesScalar;
    return write_two(w, op, inst, x->kind == TYPE_SCALAR);
}

static Id write_matrix_product(Writer *w, const Inst *inst)
{
    SpvOp op = spirv_arg_type(w, inst, 0)->kind == TYPE_VECTOR   ? SpvOpVectorTimesMatrix
               : spirv_arg_type(w, inst, 1)->kind == TYPE_VECTOR ? SpvOpMatrixTimesVector
                                                                 : SpvOpMatrixTimesMatrix;
    return write_two(w, op, inst, 0);
}

/* ---- Conversions ---- */

static Id convert_integer(Writer *w, const Type *to, ScalarKind from, Id value)
{
    if (scalar_is_64_bit(from) == scalar_is_64_bit(to->scalar))
        return spirv_op(w, SpvOpBitcast, to, &value, 1);
    if (scalar_is_signed_integer(from)) return spirv_op(w, SpvOpSConvert, to, &value, 1);
    /* OpUConvert gives only unsigned types. */
    const Type *resized = type_with_scalar(to, from == SCALAR_UINT ? SCALAR_UINT64 : SCALAR_UINT);
    value = spirv_op(w, SpvOpUConvert, resized, &value, 1);
    return resized == to ? value : spirv_op(w, SpvOpBitcast, to, &value, 1);
}

/* Booleans have been expanded. */
static Id write_conversion(Writer *w, const Inst *inst)
{
    ScalarKind from = spirv_arg_type(w, inst, 0)->scalar;
    ScalarKind to = inst->type->scalar;
    Id value = spirv_value(w, inst->arg[0]);
    if (from == to) return value;
    if (scalar_is_integer(from) && scalar_is_integer(to))
        return convert_integer(w, inst->type, from, value);
    SpvOp op = scalar_is_signed_integer(from) ? SpvOpConvertSToF
               : scalar_is_integer(from)      ? SpvOpConvertUToF
               : scalar_is_signed_integer(to) ? SpvOpConvertFToS
               : scalar_is_integer(to)        ? SpvOpConvertFToU
                                              : SpvOpFConvert;
    return spirv_op(w, op, inst->type, &value, 1);
}

/* ---- Composites ---- */

Id spirv_swizzle(Writer *w, const Type *vector, Id value, Swizzle swizzle)
{
    uint32_t count = swizzle_count(swizzle);
    const Type *type = type_vector(vector->scalar, count);
    if (swizzle == swizzle_range(0, vector->rows)) return value;
    if (count == 1)
        return spirv_op(w, SpvOpCompositeExtract, type, WORDS(value, swizzle_get(swizzle, 0)));
    uint32_t words[6] = {value, value};
    for (uint32_t i = 0; i < count; i++)
        words[2 + i] = swizzle_get(swizzle, i);
    return spirv_op(w, SpvOpVectorShuffle, type, words, 2 + count);
}

static Id write_construct(Writer *w, const Inst *inst)
{
    if (inst->type->kind == TYPE_VECTOR && inst->arg_count == 1)
        return spirv_value_of_size(w, inst->arg[0], inst->type->rows);
    Id *parts = ARENA_TAKE_N(w->arena, Id, inst->arg_count);
    for (uint32_t i = 0; i < inst->arg_count; i++)
        parts[i] = spirv_value(w, inst->arg[i]);
    return spirv_op(w, SpvOpCompositeConstruct, inst->type, parts, inst->arg_count);
}

static Id write_select(Writer *w, const Inst *inst)
{
    uint32_t rows = inst->type->kind == TYPE_VECTOR ? inst->type->rows : 1;
    Id condition = spirv_value_of_size(w, inst->arg[2], w->plan->version >= SPIRV_1_4 ? 1 : rows);
    Id if_true = spirv_value_of_size(w, inst->arg[1], rows);
    Id if_false = spirv_value_of_size(w, inst->arg[0], rows);
    return spirv_op(w, SpvOpSelect, inst->type, WORDS(condition, if_true, if_false));
}

static Id write_array_length(Writer *w, const Inst *inst)
{
    const Inst *array = spirv_inst(w, inst->arg[0]);
    Id block = spirv_pointer(w, array->arg[0]).id;
    Id length = spirv_op(w, SpvOpArrayLength, type_scalar(SCALAR_UINT), WORDS(block, array->index));
    return spirv_op(w, SpvOpBitcast, inst->type, &length, 1);
}

/* ---- Calls ---- */

/* A pointer that is passed must be a whole variable, and would alias where GLSL copies. */
static bool can_pass_directly(const Writer *w, const Inst *call, uint32_t index)
{
    const Inst *place = spirv_inst(w, call->arg[index]);
    if (place->op != OP_VARIABLE || !variable_is_local(place->variable) ||
        place->precision !=
            ir_precision(w->module, call->callee->signature->params[index]->qualifiers.precision))
        return false;
    for (uint32_t i = 0; i < call->arg_count; i++) {
        bool is_other_place = i != index && ir_is_place(spirv_inst(w, call->arg[i]));
        if (is_other_place && ir_place_root(w->func, call->arg[i]) == call->arg[index])
            return false;
    }
    return true;
}

static Id write_call(Writer *w, const Inst *call)
{
    Variable *const *params = call->callee->signature->params;
    Id *words = ARENA_TAKE_N(w->arena, Id, 1 + call->arg_count);
    Id *copies = ARENA_NEW_N(w->arena, Id, call->arg_count);
    words[0] = w->func_ids[call->callee->index];
    w->is_relaxed = false;
    for (uint32_t i = 0; i < call->arg_count; i++) {
        Storage storage = params[i]->qualifiers.storage;
        if (storage == STORAGE_PARAM_IN) {
            words[1 + i] = spirv_value(w, call->arg[i]);
        } else if (can_pass_directly(w, call, i)) {
            words[1 + i] = spirv_pointer(w, call->arg[i]).id;
        } else {
            words[1 + i] = copies[i] = spirv_local(w, params[i]->type);
            if (storage == STORAGE_PARAM_INOUT)
                spirv_do(w, SpvOpStore, WORDS(copies[i], spirv_load(w, call->arg[i])));
        }
    }
    Id result = spirv_op(w, SpvOpFunctionCall, call->type, words, 1 + call->arg_count);
    for (uint32_t i = 0; i < call->arg_count; i++) {
        if (!copies[i]) continue;
        Id value = spirv_op(w, SpvOpLoad, params[i]->type, &copies[i], 1);
        spirv_store(w, call->arg[i], SWIZZLE_EMPTY, value);
    }
    return result;
}

Id spirv_operation(Writer *w, const Inst *inst)
{
    switch (inst->op) {
    case OP_LOAD: return spirv_load(w, inst->arg[0]);
    case OP_STORE:
        spirv_store(w, inst->arg[0], (Swizzle)inst->index, spirv_value(w, inst->arg[1]));
        return 0;
    case OP_ARRAY_LENGTH: return write_array_length(w, inst);
    case OP_CONSTRUCT: return write_construct(w, inst);
    case OP_SWIZZLE:
        return spirv_swizzle(w, spirv_arg_type(w, inst, 0), spirv_value(w, inst->arg[0]),
                             (Swizzle)inst->index);
    case OP_EXTRACT:
        return spirv_op(w, SpvOpCompositeExtract, inst->type,
                        WORDS(spirv_value(w, inst->arg[0]), inst->index));
    case OP_INDEX: return spirv_index(w, inst);
    case OP_CALL: return write_call(w, inst);
    case OP_MUL: return write_multiply(w, inst);
    case OP_MATMUL: return write_matrix_product(w, inst);
    case OP_SELECT: return write_select(w, inst);
    case OP_CONVERT: return write_conversion(w, inst);
    default:
        if (inst->op < OP_NEG || inst->op > OP_FIND_MSB) return spirv_intrinsic(w, inst);
        return write_by_table(w, inst);
    }
}
