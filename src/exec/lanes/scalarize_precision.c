/* scalarize_precision.c - gives mediump and lowp values the 16 bits that they have on most phones,
 * which ES 3.20 section 4.7.1 allows.  They stay in 32-bit lanes, and are rounded or wrapped. */
#include "exec/lanes/scalarizer.h"
#include "ir/narrow.h"

#include <math.h>

enum { SIGN_SHIFT = 31, EXPONENT_FIELD = 0x7F800000 };

static LaneValue bits_of(LaneBuilder *b, float value)
{
    return lane_uint(b, scalar_uint(scalar_from_float(value)));
}

/* A half float has 13 fewer bits of mantissa.  Adding 2^13 times a number's own power of two rounds
 * those bits away, to even; below 2^-14 the step stays that of the subnormals. */
static LaneValue round_to_half(LaneBuilder *b, LaneValue x)
{
    LaneValue bits = lane_bitcast(b, LANE_I32, x);
    LaneValue power = lane_clamp(b, lane_and(b, bits, lane_uint(b, EXPONENT_FIELD)),
                                 bits_of(b, 0x1p-14F), bits_of(b, 0x1p16F));
    LaneValue big = lane_mul(b, lane_bitcast(b, LANE_F32, power), lane_float(b, 0x1p13F));
    LaneValue size = lane_sub(b, lane_add(b, lane_unary(b, LANE_ABS, x), big), big);
    size = lane_select(b, lane_less(b, lane_float(b, 65504), size), lane_float(b, INFINITY), size);
    LaneValue sign = lane_and(b, bits, lane_uint(b, 1U << SIGN_SHIFT));
    return lane_bitcast(b, LANE_F32, lane_or(b, lane_bitcast(b, LANE_I32, size), sign));
}

LaneValue scalarize_narrow(LaneShader *s, ScalarKind scalar, LaneValue x)
{
    if (scalar == SCALAR_FLOAT) return round_to_half(s->b, x);
    if (scalar != SCALAR_INT && scalar != SCALAR_UINT) return x;
    return lane_shift(s->b, scalar == SCALAR_INT ? LANE_SHR : LANE_USHR,
                      lane_shift(s->b, LANE_SHL, x, 16), 16);
}

const LaneValue *scalarize_at_precision(LaneShader *s, Precision precision, LaneOperand operand)
{
    const Type *basic = type_innermost(operand.type);
    if (!scalarizer_narrows(s, precision) || !type_is_basic(basic)) return operand.value;
    LaneValue *value = scalarizer_new_value(s, operand.type);
    for (uint32_t i = 0; i < operand.type->components; i++)
        value[i] = scalarize_narrow(s, basic->scalar, operand.value[i]);
    return value;
}

Precision scalarize_operand_precision(const LaneShader *s, const Inst *inst, uint32_t arg)
{
    if (inst->op == OP_STORE && arg == 1) return scalarizer_inst(s, inst->arg[0])->precision;
    return narrow_is_arithmetic(inst->op) ? inst->precision : PRECISION_NONE;
}

Precision scalarize_result_precision(const Inst *inst)
{
    bool is_rounded = narrow_is_arithmetic(inst->op) || inst->op == OP_LOAD ||
                      inst->op == OP_EXTRACT || inst->op == OP_TEXTURE ||
                      inst->op == OP_IMAGE_LOAD ||
                      (inst->op >= OP_UNPACK_UNORM_2X16 && inst->op <= OP_UNPACK_HALF_2X16);
    return is_rounded ? inst->precision : PRECISION_NONE;
}
