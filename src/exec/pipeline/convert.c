/* convert.c - every stored number goes through one form, which holds it exactly. */
#include "exec/pipeline/convert.h"

#include "exec/lanes/format.h"

#include <math.h>

typedef struct Number {
    double real;
    uint64_t integer; /* sign-extended */
    uint32_t bits;    /* of an integer; 0 for a float */
    bool is_signed;
} Number;

#define READ(T, data, index)                                                                       \
    (*(T *)memcpy(&(T){0}, (const char *)(data) + (index) * sizeof(T), sizeof(T)))

static Number signed_number(int64_t value, uint32_t bits)
{
    return (Number){(double)value, (uint64_t)value, bits, true};
}

static Number unsigned_number(uint64_t value, uint32_t bits)
{
    return (Number){(double)value, value, bits, false};
}

static Number half_number(uint16_t half)
{
    double rgba[4];
    format_decode(PIXEL_R16F, &half, rgba);
    return (Number){.real = rgba[0]};
}

static Number packed_number(uint32_t word, size_t index, bool is_signed)
{
    uint32_t bits = index == 3 ? 2 : 10;
    uint32_t field = word >> (10 * index) & ((1U << bits) - 1);
    if (!is_signed) return unsigned_number(field, bits);
    return signed_number((int64_t)field - (field >> (bits - 1) << bits), bits);
}

static Number read_number(const void *data, size_t index, ShaleDataType type)
{
    switch (type) {
    case SHALE_DATA_FLOAT: return (Number){.real = READ(float, data, index)};
    case SHALE_DATA_DOUBLE: return (Number){.real = READ(double, data, index)};
    case SHALE_DATA_HALF: return half_number(READ(uint16_t, data, index));
    case SHALE_DATA_INT8: return signed_number(READ(int8_t, data, index), 8);
    case SHALE_DATA_UINT8: return unsigned_number(READ(uint8_t, data, index), 8);
    case SHALE_DATA_INT16: return signed_number(READ(int16_t, data, index), 16);
    case SHALE_DATA_UINT16: return unsigned_number(READ(uint16_t, data, index), 16);
    case SHALE_DATA_INT32: return signed_number(READ(int32_t, data, index), 32);
    case SHALE_DATA_UINT32: return unsigned_number(READ(uint32_t, data, index), 32);
    case SHALE_DATA_INT64: return signed_number(READ(int64_t, data, index), 64);
    case SHALE_DATA_UINT64: return unsigned_number(READ(uint64_t, data, index), 64);
    default:
        return packed_number(READ(uint32_t, data, 0), index, type == SHALE_DATA_INT_2_10_10_10);
    }
}

/* OpenGL 4.6 section 2.3.5.1. */
static double normalize(Number number)
{
    return fmax(number.real / (ldexp(1, (int)number.bits - number.is_signed) - 1), -1);
}

static uint64_t truncate_to(double real, ScalarKind wanted)
{
    bool is_signed = scalar_is_signed_integer(wanted);
    int bits = (scalar_is_64_bit(wanted) ? 64 : 32) - is_signed;
    double end = ldexp(1, bits);
    if (real >= end) return UINT64_MAX >> (64 - bits);
    if (real > 0) return (uint64_t)real;
    return is_signed && real < 0 ? (uint64_t)(int64_t)fmax(real, -end) : 0;
}

bool convert_is_copy(ShaleDataType type, ScalarKind wanted)
{
    if (wanted == SCALAR_FLOAT) return type == SHALE_DATA_FLOAT;
    return (wanted == SCALAR_INT || wanted == SCALAR_UINT) &&
           (type == SHALE_DATA_INT32 || type == SHALE_DATA_UINT32);
}

Scalar convert_number(const void *data, size_t index, ShaleDataType type, bool is_normalized,
                      ScalarKind wanted)
{
    if (convert_is_copy(type, wanted)) return scalar_from_uint(READ(uint32_t, data, index));
    Number number = read_number(data, index, type);
    if (wanted == SCALAR_BOOL) return scalar_from_bool(number.real != 0);
    if (scalar_is_float(wanted)) {
        double real = is_normalized && number.bits ? normalize(number) : number.real;
        return wanted == SCALAR_FLOAT ? scalar_from_float((float)real) : scalar_from_double(real);
    }
    uint64_t bits = number.bits ? number.integer : truncate_to(number.real, wanted);
    return (Scalar){scalar_is_64_bit(wanted) ? bits : (uint32_t)bits};
}
