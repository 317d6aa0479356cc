/* constant.h - values known at compile time, and swizzles. */
#ifndef SHALE_LANG_CONSTANT_H
#define SHALE_LANG_CONSTANT_H

#include "lang/type.h"

/* One component.  A constant is an array of `type->components` of these: columns, elements and
 * members in order.  Unused bits are zero and true is 1, so equal values have equal `bits`. */
typedef struct Scalar {
    uint64_t bits;
} Scalar;

static inline Scalar scalar_from_bool(bool value)
{
    return (Scalar){value};
}

static inline Scalar scalar_from_uint(uint32_t value)
{
    return (Scalar){value};
}

static inline Scalar scalar_from_int(int32_t value)
{
    return (Scalar){(uint32_t)value};
}

static inline Scalar scalar_from_float(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (Scalar){bits};
}

static inline Scalar scalar_from_double(double value)
{
    Scalar scalar;
    memcpy(&scalar.bits, &value, sizeof value);
    return scalar;
}

static inline uint32_t scalar_uint(Scalar scalar)
{
    return (uint32_t)scalar.bits;
}

static inline int32_t scalar_int(Scalar scalar)
{
    return (int32_t)(uint32_t)scalar.bits;
}

static inline float scalar_float(Scalar scalar)
{
    uint32_t bits = (uint32_t)scalar.bits;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline double scalar_double(Scalar scalar)
{
    double value;
    memcpy(&value, &scalar.bits, sizeof value);
    return value;
}

/* Of a float or a double. */
static inline double scalar_real(ScalarKind kind, Scalar value)
{
    return kind == SCALAR_FLOAT ? scalar_float(value) : scalar_double(value);
}

/* Without its type: `1.5`, `(1, 2)`. */
void constant_print(Text *out, const Type *type, const Scalar *value);

/* Picks up to four components: two bits for each, the first lowest, and then their count. */
typedef uint16_t Swizzle;
#define SWIZZLE_EMPTY ((Swizzle)0)

static inline uint32_t swizzle_count(Swizzle swizzle)
{
    return swizzle >> 8U;
}

static inline uint32_t swizzle_get(Swizzle swizzle, uint32_t position)
{
    return swizzle >> (2 * position) & 3U;
}

static inline Swizzle swizzle_append(Swizzle swizzle, uint32_t component)
{
    return (Swizzle)((swizzle | component << (2 * swizzle_count(swizzle))) + 0x100U);
}

/* `count` components in a row; swizzle_range(0, n) changes nothing in a vector of n. */
static inline Swizzle swizzle_range(uint32_t first, uint32_t count)
{
    return (Swizzle)(count << 8U | (0xE4U >> (2 * first) & ((1U << (2 * count)) - 1)));
}

/* The one swizzle that does `inner` and then `outer`. */
static inline Swizzle swizzle_compose(Swizzle inner, Swizzle outer)
{
    Swizzle result = SWIZZLE_EMPTY;
    for (uint32_t i = 0; i < swizzle_count(outer); i++)
        result = swizzle_append(result, swizzle_get(inner, swizzle_get(outer, i)));
    return result;
}

/* A bit for each component that is picked. */
static inline uint32_t swizzle_mask(Swizzle swizzle)
{
    uint32_t mask = 0;
    for (uint32_t i = 0; i < swizzle_count(swizzle); i++)
        mask |= 1U << swizzle_get(swizzle, i);
    return mask;
}

/* Prints the letters, from `xyzw`. */
static inline void swizzle_print(Text *out, Swizzle swizzle)
{
    char *letters = text_room(out, 4);
    for (uint32_t i = 0; i < 4; i++)
        letters[i] = "xyzw"[swizzle_get(swizzle, i)];
    out->length += swizzle_count(swizzle);
}

#endif
