/* format.c - the table of pixel formats, and single texels to and from numbers.
 *
 * OpenGL 4.6 section 2.3.4 defines the small floats, and section 2.3.5 the normalized integers. */
#include "exec/lanes/format.h"

#include <math.h>
#include <string.h>

/* clang-format off */
#define EVEN(kind, channels, bits) \
    {CHANNEL_##kind, channels, (channels) * (bits) / 8, {bits, bits, bits, bits}}

static const FormatInfo FORMATS[PIXEL_FORMAT_COUNT] = {
#define IMAGE_FORMAT(id, word, channels, bits, kind) [PIXEL_##id] = EVEN(kind, channels, bits),
#include "lang/image_formats.def"
#undef IMAGE_FORMAT
    [PIXEL_RGB32F] = EVEN(FLOAT, 3, 32),
    [PIXEL_RGB32I] = EVEN(INT, 3, 32),
    [PIXEL_RGB32UI] = EVEN(UINT, 3, 32),
    [PIXEL_SRGB8_ALPHA8] = EVEN(SRGB, 4, 8),
    [PIXEL_DEPTH32F] = EVEN(FLOAT, 1, 32),
};
/* clang-format on */

/* The table has no bits for the formats whose channels differ in size. */
FormatInfo format_info(PixelFormat format)
{
    switch (format) {
    case PIXEL_R11F_G11F_B10F: return (FormatInfo){CHANNEL_FLOAT, 3, 4, {11, 11, 10}};
    case PIXEL_RGB10_A2: return (FormatInfo){CHANNEL_UNORM, 4, 4, {10, 10, 10, 2}};
    case PIXEL_RGB10_A2UI: return (FormatInfo){CHANNEL_UINT, 4, 4, {10, 10, 10, 2}};
    default: return FORMATS[format];
    }
}

static double decode_float(uint32_t field, uint32_t bits)
{
    if (bits == 32) {
        float value;
        memcpy(&value, &field, sizeof value);
        return value;
    }
    int mantissa_bits = (int)small_float_mantissa_bits(bits);
    int exponent = (int)(field >> mantissa_bits & 31);
    double mantissa = ldexp(field & ((1U << mantissa_bits) - 1), -mantissa_bits);
    double magnitude = exponent == 0   ? ldexp(mantissa, -14)
                       : exponent < 31 ? ldexp(1 + mantissa, exponent - 15)
                       : mantissa == 0 ? INFINITY
                                       : NAN;
    return field >> 15 ? -magnitude : magnitude;
}

static uint32_t encode_float(double value, uint32_t bits)
{
    if (bits == 32) {
        float narrow = (float)value;
        uint32_t field;
        memcpy(&field, &narrow, sizeof field);
        return field;
    }
    int mantissa_bits = (int)small_float_mantissa_bits(bits);
    uint32_t infinity = 31U << mantissa_bits;
    if (isnan(value)) return infinity | 1U << (mantissa_bits - 1);
    if (signbit(value) && bits < 16) return 0;

    /* The leading one of a normal mantissa carries into the exponent, as does rounding up. */
    double magnitude = fmin(fabs(value), 0x1p16);
    int exponent = ilogb(fmax(magnitude, 0x1p-14));
    uint32_t field = (uint32_t)rint(ldexp(magnitude, mantissa_bits - exponent)) +
                     ((uint32_t)(exponent + 14) << mantissa_bits);
    return (signbit(value) ? 1U << 15 : 0) | MIN(field, infinity);
}

static double decode_channel(FormatInfo info, uint32_t channel, uint32_t field)
{
    uint32_t bits = info.bits[channel];
    double range = ldexp(1, (int)bits);
    double as_signed = field >> (bits - 1) ? field - range : field;
    switch (info.kind) {
    case CHANNEL_FLOAT: return decode_float(field, bits);
    case CHANNEL_SNORM: return fmax(as_signed / (range / 2 - 1), -1);
    case CHANNEL_INT: return as_signed;
    case CHANNEL_UINT: return field;
    default: break;
    }
    double value = field / (range - 1);
    if (!format_channel_is_srgb(info, channel)) return value;
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static uint32_t round_into(double value, double low, double high)
{
    return isnan(value) ? 0 : (uint32_t)(int64_t)rint(fmin(fmax(value, low), high));
}

static uint32_t encode_channel(FormatInfo info, uint32_t channel, double value)
{
    double range = ldexp(1, info.bits[channel]);
    double most = range / 2 - 1;
    switch (info.kind) {
    case CHANNEL_FLOAT: return encode_float(value, info.bits[channel]);
    case CHANNEL_SNORM: return round_into(value * most, -most, most);
    case CHANNEL_INT: return round_into(value, -most - 1, most);
    case CHANNEL_UINT: return round_into(value, 0, range - 1);
    default: break;
    }
    if (format_channel_is_srgb(info, channel))
        value = value <= 0.0031308 ? value * 12.92 : 1.055 * pow(value, 1 / 2.4) - 0.055;
    return round_into(value * (range - 1), 0, range - 1);
}

void format_decode(PixelFormat format, const void *texel, double rgba[4])
{
    FormatInfo info = format_info(format);
    uint32_t words[4] = {0};
    memcpy(words, texel, info.size);
    for (uint32_t i = 0, at = 0; i < 4; at += info.bits[i++])
        rgba[i] = i < info.channels
                      ? decode_channel(info, i, words[at / 32] >> at % 32 & low_bits(info.bits[i]))
                      : i == 3;
}

void format_encode(PixelFormat format, const double rgba[4], void *texel)
{
    FormatInfo info = format_info(format);
    uint32_t words[4] = {0};
    for (uint32_t i = 0, at = 0; i < info.channels; at += info.bits[i++])
        words[at / 32] |= (encode_channel(info, i, rgba[i]) & low_bits(info.bits[i])) << at % 32;
    memcpy(texel, words, info.size);
}
