/* shorthand.c - the short names of build.h for common instructions.  They are called from hundreds
 * of places, so they are not inline. */
#include "exec/lanes/build.h"

#include <assert.h>

uint32_t lane_known_uint(const LaneBuilder *b, LaneValue constant)
{
    assert(lane_is_constant(b, constant));
    return (uint32_t)lane_inst(b, constant)->bits;
}

#define BINARY(name, op)                                                                           \
    LaneValue name(LaneBuilder *b, LaneValue x, LaneValue y)                                       \
    {                                                                                              \
        return lane_binary(b, op, x, y);                                                           \
    }
BINARY(lane_add, LANE_ADD)
BINARY(lane_sub, LANE_SUB)
BINARY(lane_mul, LANE_MUL)
BINARY(lane_div, LANE_DIV)
BINARY(lane_min, LANE_MIN)
BINARY(lane_max, LANE_MAX)
BINARY(lane_umin, LANE_UMIN)
BINARY(lane_and, LANE_AND)
BINARY(lane_or, LANE_OR)
BINARY(lane_xor, LANE_XOR)
BINARY(lane_and_not, LANE_AND_NOT)
BINARY(lane_equal, LANE_EQUAL)
BINARY(lane_not_equal, LANE_NOT_EQUAL)
BINARY(lane_less, LANE_LESS)
BINARY(lane_less_equal, LANE_LESS_EQUAL)
BINARY(lane_uless, LANE_ULESS)

LaneValue lane_fma(LaneBuilder *b, LaneValue x, LaneValue y, LaneValue z)
{
    return lane_ternary(b, LANE_FMA, x, y, z);
}

LaneValue lane_select(LaneBuilder *b, LaneValue condition, LaneValue if_true, LaneValue if_false)
{
    return lane_ternary(b, LANE_SELECT, if_true, if_false, condition);
}

LaneValue lane_clamp(LaneBuilder *b, LaneValue x, LaneValue low, LaneValue high)
{
    return lane_min(b, lane_max(b, x, low), high);
}

LaneValue lane_convert(LaneBuilder *b, LaneType type, LaneValue x)
{
    return lane_cast(b, LANE_CONVERT, type, x);
}

LaneValue lane_bitcast(LaneBuilder *b, LaneType type, LaneValue x)
{
    return lane_cast(b, LANE_BITCAST, type, x);
}

LaneValue lane_not(LaneBuilder *b, LaneValue x)
{
    return lane_xor(b, x, lane_constant(b, lane_type(b, x), UINT64_MAX));
}

LaneValue lane_shift(LaneBuilder *b, LaneOp op, LaneValue x, uint32_t count)
{
    return lane_binary(b, op, x, lane_constant(b, lane_type(b, x), count));
}

LaneValue lane_field(LaneBuilder *b, LaneType format, LaneValue pointer, size_t offset)
{
    return lane_load(b, format, pointer, lane_uint(b, (uint32_t)offset), LANE_FIXED);
}

LaneValue lane_scale(LaneBuilder *b, LaneValue index, uint32_t factor)
{
    return lane_mul(b, index, lane_uint(b, factor));
}

LaneValue lane_zero_or_one(LaneBuilder *b, LaneValue condition)
{
    return lane_select(b, condition, lane_int(b, 1), lane_int(b, 0));
}
