/* eval_packing.c - the functions of GLSL 4.60 section 8.4, on constants.  Ties round to even. */
#include "lang/eval_real.h"

enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7C00, HALF_NAN = 0x7E00, HALF_ONE_PLACE = 0x400 };

static uint32_t half_from_float(float value)
{
    if (isnan(value)) return HALF_NAN;
    uint32_t sign = signbit(value) ? HALF_SIGN : 0;
    double size = fabs((double)value);
    if (size >= 65520) return sign | HALF_INFINITY;
    /* The leading one, and any carry out of the rounding, add into the exponent field. */
    int exponent = size < 0x1p-14 ? -14 : ilogb(size);
    uint32_t digits = (uint32_t)rint(ldexp(size, 10 - exponent));
    return sign | ((uint32_t)(exponent + 14) * HALF_ONE_PLACE + digits);
}

static double half_to_real(uint32_t half)
{
    int exponent = (int)((half & HALF_INFINITY) / HALF_ONE_PLACE);
    uint32_t digits = half % HALF_ONE_PLACE;
    double size = ldexp(exponent ? digits + HALF_ONE_PLACE : digits, MAX(exponent, 1) - 25);
    if ((half & HALF_INFINITY) == HALF_INFINITY) size = digits ? NAN : INFINITY;
    return half & HALF_SIGN ? -size : size;
}

/* `count` fields fill 32 bits, the first lowest. */
static Scalar pack_normalized(const Scalar *arg, uint32_t count, bool is_signed)
{
    uint32_t width = 32 / count;
    uint32_t mask = (1U << width) - 1;
    uint32_t packed = 0;
    for (uint32_t i = 0; i < count; i++) {
        double clamped = real_clamp(scalar_float(arg[i]), is_signed ? -1 : 0, 1);
        double scaled = rint(real_round(SCALAR_FLOAT, clamped * (mask >> is_signed)));
        packed |= ((uint32_t)(int32_t)scaled & mask) << (i * width);
    }
    return scalar_from_uint(packed);
}

static void unpack_normalized(Scalar packed, uint32_t count, bool is_signed, Scalar *result)
{
    uint32_t width = 32 / count;
    uint32_t mask = (1U << width) - 1;
    uint32_t largest = mask >> is_signed;
    for (uint32_t i = 0; i < count; i++) {
        double field = scalar_uint(packed) >> (i * width) & mask;
        if (field > largest) field -= mask + 1;
        result[i] = real_to_scalar(SCALAR_FLOAT, real_max(field / largest, -1));
    }
}

bool eval_packing(Op op, const Scalar *arg, Scalar *result)
{
    switch (op) {
    case OP_PACK_UNORM_2X16: *result = pack_normalized(arg, 2, false); break;
    case OP_PACK_SNORM_2X16: *result = pack_normalized(arg, 2, true); break;
    case OP_PACK_UNORM_4X8: *result = pack_normalized(arg, 4, false); break;
    case OP_PACK_SNORM_4X8: *result = pack_normalized(arg, 4, true); break;
    case OP_UNPACK_UNORM_2X16: unpack_normalized(*arg, 2, false, result); break;
    case OP_UNPACK_SNORM_2X16: unpack_normalized(*arg, 2, true, result); break;
    case OP_UNPACK_UNORM_4X8: unpack_normalized(*arg, 4, false, result); break;
    case OP_UNPACK_SNORM_4X8: unpack_normalized(*arg, 4, true, result); break;
    case OP_PACK_HALF_2X16:
        *result = scalar_from_uint(half_from_float(scalar_float(arg[0])) |
                                   half_from_float(scalar_float(arg[1])) << 16);
        break;
    case OP_UNPACK_HALF_2X16:
        result[0] = real_to_scalar(SCALAR_FLOAT, half_to_real(scalar_uint(*arg) & 0xFFFF));
        result[1] = real_to_scalar(SCALAR_FLOAT, half_to_real(scalar_uint(*arg) >> 16));
        break;
    case OP_PACK_DOUBLE_2X32:
    case OP_PACK_INT_2X32:
    case OP_PACK_UINT_2X32: result->bits = arg[0].bits | arg[1].bits << 32; break;
    case OP_UNPACK_DOUBLE_2X32:
    case OP_UNPACK_INT_2X32:
    case OP_UNPACK_UINT_2X32:
        result[0].bits = (uint32_t)arg->bits;
        result[1].bits = arg->bits >> 32;
        break;
    default: return false;
    }
    return true;
}
