/* fold.c - builds arithmetic, and simplifies it by rules that keep every bit of every number.
 *
 * Each rule returns LANE_NONE if it does not apply.  A constant operand is on the right of an
 * operation that commutes, so rules look for it only there. */
#include "exec/lanes/builder.h"
#include "exec/lanes/evaluate.h"

#include <assert.h>

static LaneInst inst_of(const LaneBuilder *b, LaneValue value)
{
    return b->insts.items[value];
}

static bool has_bits(const LaneBuilder *b, LaneValue value, uint64_t bits)
{
    const LaneInst *inst = &b->insts.items[value];
    return inst->op == LANE_CONSTANT && inst->bits == (bits & lane_type_mask(inst->type));
}

static bool is_float_one(const LaneBuilder *b, LaneValue value)
{
    bool is_wide = lane_type_is_wide(lane_type(b, value));
    return has_bits(b, value, is_wide ? UINT64_C(0x3FF0000000000000) : 0x3F800000);
}

LaneValue lane_negated_operand(const LaneBuilder *b, LaneValue value)
{
    const LaneInst *inst = lane_inst(b, value);
    return inst->op == LANE_XOR && has_bits(b, inst->arg[1], UINT64_MAX) ? inst->arg[0] : LANE_NONE;
}

/* x / 2^n -> x * 2^-n, where both powers are normal. */
static LaneValue fold_float_division(LaneBuilder *b, LaneValue x, LaneInst divisor)
{
    if (divisor.op != LANE_CONSTANT || divisor.type != LANE_F32) return LANE_NONE;
    uint64_t exponent = divisor.bits >> 23 & 0xFF;
    if (divisor.bits & 0x7FFFFF || exponent == 0 || exponent > 253) return LANE_NONE;
    uint64_t reciprocal = (divisor.bits & 0x80000000) | (254 - exponent) << 23;
    return lane_mul(b, x, lane_constant(b, LANE_F32, reciprocal));
}

static LaneValue fold_float(LaneBuilder *b, LaneOp op, LaneValue x, LaneValue y)
{
    LaneInst left = inst_of(b, x);
    LaneInst right = inst_of(b, y);
    switch (op) {
    case LANE_ADD:
        if (right.op == LANE_NEG) return lane_sub(b, x, right.arg[0]);
        return left.op == LANE_NEG ? lane_sub(b, y, left.arg[0]) : LANE_NONE;
    case LANE_SUB:
        if (right.op == LANE_NEG) return lane_add(b, x, right.arg[0]);
        return has_bits(b, y, 0) ? x : LANE_NONE;
    case LANE_MUL:
        if (left.op == LANE_NEG && left.is_varying && !right.is_varying)
            return lane_mul(b, left.arg[0], lane_unary(b, LANE_NEG, y));
        return is_float_one(b, y) ? x : LANE_NONE;
    case LANE_DIV: return fold_float_division(b, x, right);
    case LANE_MIN:
    case LANE_MAX: return x == y ? x : LANE_NONE;
    default: return LANE_NONE;
    }
}

static LaneValue fold_same_operands(LaneBuilder *b, LaneOp op, LaneValue x)
{
    switch (op) {
    case LANE_AND:
    case LANE_OR:
    case LANE_MIN:
    case LANE_MAX:
    case LANE_UMIN:
    case LANE_UMAX: return x;
    case LANE_SUB:
    case LANE_XOR:
    case LANE_AND_NOT: return lane_constant(b, lane_type(b, x), 0);
    case LANE_EQUAL:
    case LANE_LESS_EQUAL: return lane_bool(b, true);
    case LANE_NOT_EQUAL:
    case LANE_LESS:
    case LANE_ULESS: return lane_bool(b, false);
    default: return LANE_NONE;
    }
}

static LaneValue fold_with_zero(LaneBuilder *b, LaneOp op, LaneValue x, LaneValue zero)
{
    switch (op) {
    case LANE_ADD:
    case LANE_OR:
    case LANE_XOR:
    case LANE_UMAX:
    case LANE_SHL:
    case LANE_SHR:
    case LANE_USHR: return x;
    case LANE_MUL:
    case LANE_DIV:
    case LANE_UDIV:
    case LANE_REM:
    case LANE_UREM:
    case LANE_AND:
    case LANE_UMIN: return zero;
    case LANE_ULESS: return lane_bool(b, false);
    default: return LANE_NONE;
    }
}

static LaneValue fold_with_power_of_two(LaneBuilder *b, LaneOp op, LaneValue x, uint64_t power)
{
    uint32_t exponent = 0;
    while (power >> exponent != 1)
        exponent++;
    switch (op) {
    case LANE_MUL: return lane_shift(b, LANE_SHL, x, exponent);
    case LANE_UDIV: return lane_shift(b, LANE_USHR, x, exponent);
    case LANE_UREM: return lane_and(b, x, lane_constant(b, lane_type(b, x), power - 1));
    default: return LANE_NONE;
    }
}

static LaneValue fold_with_constant(LaneBuilder *b, LaneOp op, LaneValue x, LaneValue y)
{
    LaneInst left = inst_of(b, x);
    uint64_t bits = inst_of(b, y).bits;
    if (op == LANE_SUB) return lane_add(b, x, lane_unary(b, LANE_NEG, y));
    if (op == LANE_AND_NOT) return lane_and(b, x, lane_not(b, y));
    if (bits == 0) return fold_with_zero(b, op, x, y);
    if (bits == lane_type_mask(left.type) && (op == LANE_AND || op == LANE_OR))
        return op == LANE_AND ? x : y;
    bool associates = op == LANE_ADD || op == LANE_AND || op == LANE_OR || op == LANE_XOR;
    if (associates && left.op == op && lane_is_constant(b, left.arg[1]))
        return lane_binary(b, op, left.arg[0], lane_binary(b, op, left.arg[1], y));
    return bits & (bits - 1) ? LANE_NONE : fold_with_power_of_two(b, op, x, bits);
}

/* Masks are split by conditions and joined again, and these rules see through that. */
static LaneValue fold_logic(LaneBuilder *b, LaneOp op, LaneValue x, LaneValue y)
{
    LaneValue not_x = lane_negated_operand(b, x);
    LaneValue not_y = lane_negated_operand(b, y);
    LaneInst left = inst_of(b, x);
    if (op == LANE_AND && not_y) return lane_and_not(b, x, not_y);
    if (op == LANE_AND && not_x) return lane_and_not(b, y, not_x);
    if (op != LANE_AND_NOT) return LANE_NONE;
    if (not_y) return lane_and(b, x, not_y);
    if (left.op == LANE_CONSTANT && left.bits == 0) return x;
    if (has_bits(b, x, UINT64_MAX)) return lane_not(b, y);
    LaneInst right = inst_of(b, y);
    if (right.op == LANE_AND_NOT && right.arg[0] == x) return lane_and(b, x, right.arg[1]);
    if (right.op == LANE_AND && (right.arg[0] == x || right.arg[1] == x))
        return lane_and_not(b, x, right.arg[right.arg[0] == x]);
    return LANE_NONE;
}

static LaneValue fold_binary(LaneBuilder *b, LaneOp op, LaneValue x, LaneValue y)
{
    if (lane_type_is_float(lane_type(b, x))) return fold_float(b, op, x, y);
    if (x == y) return fold_same_operands(b, op, x);
    if (lane_is_constant(b, y)) return fold_with_constant(b, op, x, y);
    return fold_logic(b, op, x, y);
}

static LaneValue fold_select(LaneBuilder *b, LaneValue x, LaneValue y, LaneValue condition)
{
    assert(lane_type(b, condition) == LANE_BOOL);
    if (x == y || has_bits(b, condition, UINT64_MAX)) return x;
    if (has_bits(b, condition, 0)) return y;
    LaneValue negated = lane_negated_operand(b, condition);
    if (negated) return lane_select(b, negated, y, x);

    LaneInst left = inst_of(b, x);
    LaneInst right = inst_of(b, y);
    if (left.op == LANE_SELECT && left.arg[2] == condition)
        return lane_select(b, condition, left.arg[0], y);
    if (right.op == LANE_SELECT && right.arg[2] == condition)
        return lane_select(b, condition, x, right.arg[1]);
    if (left.type != LANE_BOOL) return LANE_NONE;
    if (has_bits(b, y, 0)) return lane_and(b, x, condition);
    if (has_bits(b, x, 0)) return lane_and_not(b, y, condition);
    return has_bits(b, x, UINT64_MAX) ? lane_or(b, y, condition) : LANE_NONE;
}

static LaneValue fold_fused(LaneBuilder *b, LaneOp op, LaneValue x, LaneValue y, LaneValue z)
{
    if (is_float_one(b, y))
        return op == LANE_FNMA ? lane_sub(b, z, x)
                               : lane_binary(b, op == LANE_FMA ? LANE_ADD : LANE_SUB, x, z);
    LaneOp other_product = op == LANE_FMA ? LANE_FNMA : LANE_FMA;
    if (op != LANE_FMS && inst_of(b, x).op == LANE_NEG)
        return lane_ternary(b, other_product, inst_of(b, x).arg[0], y, z);
    if (op != LANE_FMS && inst_of(b, y).op == LANE_NEG)
        return lane_ternary(b, other_product, x, inst_of(b, y).arg[0], z);
    if (op != LANE_FNMA && inst_of(b, z).op == LANE_NEG)
        return lane_ternary(b, op == LANE_FMA ? LANE_FMS : LANE_FMA, x, y, inst_of(b, z).arg[0]);
    return LANE_NONE;
}

static LaneValue fold_unary(LaneBuilder *b, LaneOp op, LaneType type, LaneValue x)
{
    LaneInst inner = inst_of(b, x);
    bool is_whole = inner.op >= LANE_FLOOR && inner.op <= LANE_ROUND;
    switch (op) {
    case LANE_NEG: return inner.op == LANE_NEG ? inner.arg[0] : LANE_NONE;
    case LANE_ABS:
        if (inner.op == LANE_ABS) return x;
        return inner.op == LANE_NEG ? lane_unary(b, op, inner.arg[0]) : LANE_NONE;
    case LANE_FLOOR:
    case LANE_CEIL:
    case LANE_TRUNC:
    case LANE_ROUND: return is_whole ? x : LANE_NONE;
    case LANE_CONVERT:
    case LANE_UCONVERT: return inner.type == type ? x : LANE_NONE;
    case LANE_BITCAST:
        assert(lane_type_is_wide(type) == lane_type_is_wide(inner.type));
        if (inner.type == type) return x;
        return inner.op == LANE_BITCAST ? lane_bitcast(b, type, inner.arg[0]) : LANE_NONE;
    default: return LANE_NONE;
    }
}

static LaneValue fold_constants(LaneBuilder *b, const LaneInst *inst)
{
    uint64_t args[3] = {0};
    for (uint32_t i = 0; i < LANE_OP_TABLE[inst->op].arg_count; i++) {
        if (!lane_is_constant(b, inst->arg[i])) return LANE_NONE;
        args[i] = inst_of(b, inst->arg[i]).bits;
    }
    LaneType from = lane_type(b, inst->arg[0]);
    return lane_constant(b, inst->type, lane_evaluate(inst->op, inst->type, from, args));
}

static LaneValue build(LaneBuilder *b, LaneOp op, LaneType type, LaneValue x, LaneValue y,
                       LaneValue z)
{
    assert(lane_op_has(op, LANE_FOLDS) && (!y || lane_type(b, x) == lane_type(b, y)));
    bool swaps = lane_op_has(op, LANE_COMMUTES) && !lane_is_constant(b, y) &&
                 (lane_is_constant(b, x) || x > y);
    LaneInst inst = {.op = op, .type = type, .arg = {swaps ? y : x, swaps ? x : y, z}};
    LaneValue value = fold_constants(b, &inst);
    if (value) return value;
    if (op == LANE_SELECT)
        value = fold_select(b, x, y, z);
    else if (z)
        value = fold_fused(b, op, inst.arg[0], inst.arg[1], z);
    else if (y)
        value = fold_binary(b, op, inst.arg[0], inst.arg[1]);
    else
        value = fold_unary(b, op, type, x);
    return value ? value : lane_number_value(b, inst);
}

LaneValue lane_unary(LaneBuilder *b, LaneOp op, LaneValue x)
{
    return build(b, op, lane_type(b, x), x, LANE_NONE, LANE_NONE);
}

LaneValue lane_binary(LaneBuilder *b, LaneOp op, LaneValue x, LaneValue y)
{
    LaneType type = LANE_OP_TABLE[op].result == LANE_RESULT_BOOL ? LANE_BOOL : lane_type(b, x);
    return build(b, op, type, x, y, LANE_NONE);
}

LaneValue lane_ternary(LaneBuilder *b, LaneOp op, LaneValue x, LaneValue y, LaneValue z)
{
    return build(b, op, lane_type(b, x), x, y, z);
}

LaneValue lane_cast(LaneBuilder *b, LaneOp op, LaneType type, LaneValue x)
{
    return build(b, op, type, x, LANE_NONE, LANE_NONE);
}

LaneValue lane_low(LaneBuilder *b, LaneValue x)
{
    return lane_cast(b, LANE_UCONVERT, LANE_I32, x);
}

LaneValue lane_high(LaneBuilder *b, LaneValue x)
{
    return lane_cast(b, LANE_HIGH, LANE_I32, x);
}

LaneValue lane_join(LaneBuilder *b, LaneValue low, LaneValue high)
{
    LaneValue top = lane_shift(b, LANE_SHL, lane_cast(b, LANE_UCONVERT, LANE_I64, high), 32);
    return lane_or(b, lane_cast(b, LANE_UCONVERT, LANE_I64, low), top);
}
