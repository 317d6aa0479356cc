/* float4.h - four floats or integers at once: a position, or one value for each pixel of a quad.
 *
 * Only operations that IEEE 754 defines exactly are used on these, so every processor agrees. */
#ifndef SHALE_EXEC_RASTER_FLOAT4_H
#define SHALE_EXEC_RASTER_FLOAT4_H

#include "base/attributes.h"

#include <string.h>

#if defined(__SSE__)
#include <xmmintrin.h>
#endif

/* Aligned as their elements are, so they can live in an arena. */
typedef float Float4 __attribute__((vector_size(16), aligned(4), may_alias));
typedef int32_t Int4 __attribute__((vector_size(16), aligned(4), may_alias));

static inline Float4 float4_splat(float value)
{
    return (Float4){value, value, value, value};
}

static inline Int4 int4_splat(int32_t value)
{
    return (Int4){value, value, value, value};
}

/* A bit for each negative element, as the true ones of a comparison are. */
static inline uint32_t int4_signs(Int4 value)
{
#if defined(__SSE__)
    return (uint32_t)_mm_movemask_ps((__m128)value);
#else
    Int4 bits = (value >> 31) & (Int4){1, 2, 4, 8};
    return (uint32_t)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

/* The reverse of int4_signs(). */
static inline Int4 int4_from_signs(uint32_t bits)
{
    return (int4_splat((int32_t)bits) & (Int4){1, 2, 4, 8}) > 0;
}

static inline Int4 int4_select(Int4 mask, Int4 if_set, Int4 otherwise)
{
    return (mask & if_set) | (~mask & otherwise);
}

/* NaN gives `low`. */
static inline Float4 float4_clamp(Float4 value, float low, float high)
{
#if defined(__SSE__)
    return _mm_min_ps(_mm_max_ps(value, _mm_set1_ps(low)), _mm_set1_ps(high));
#else
    value = (Float4)int4_select(value > low, (Int4)value, (Int4)float4_splat(low));
    return (Float4)int4_select(value < high, (Int4)value, (Int4)float4_splat(high));
#endif
}

static inline void float4_transpose(Float4 block[4])
{
#if defined(__SSE__)
    _MM_TRANSPOSE4_PS(block[0], block[1], block[2], block[3]);
#else
    Int4 given[4] = {(Int4)block[0], (Int4)block[1], (Int4)block[2], (Int4)block[3]};
    for (uint32_t i = 0; i < 4; i++)
        block[i] = (Float4)(Int4){given[0][i], given[1][i], given[2][i], given[3][i]};
#endif
}

static inline float float_from_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint32_t float_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

#endif
