/* format.h - how the texels of textures, images and colour targets lie in memory.
 *
 * A texel is a run of little-endian channels, red first and lowest.  No channel straddles a 32-bit
 * word, so a texel is always read and written as one to four words, or as a byte or two. */
#ifndef SHALE_EXEC_LANES_FORMAT_H
#define SHALE_EXEC_LANES_FORMAT_H

#include "lang/layout.h"

/* Each ImageFormat is the PixelFormat of the same value. */
typedef enum PixelFormat {
#define IMAGE_FORMAT(id, ...) PIXEL_##id,
#include "lang/image_formats.def"
#undef IMAGE_FORMAT
    PIXEL_RGB32F,
    PIXEL_RGB32I,
    PIXEL_RGB32UI,
    PIXEL_SRGB8_ALPHA8,
    PIXEL_DEPTH32F,
    PIXEL_FORMAT_COUNT
} PixelFormat;

typedef enum ChannelKind {
    CHANNEL_FLOAT, /* of 32 or 16 bits, or of 11 or 10 with no sign */
    CHANNEL_UNORM,
    CHANNEL_SNORM,
    CHANNEL_SRGB, /* alpha is UNORM */
    CHANNEL_INT,
    CHANNEL_UINT,
} ChannelKind;

typedef struct FormatInfo {
    ChannelKind kind;
    uint8_t channels;
    uint8_t size;    /* of a texel, in bytes */
    uint8_t bits[4]; /* of each channel */
} FormatInfo;

FormatInfo format_info(PixelFormat format);

static inline bool format_is_integer(PixelFormat format)
{
    ChannelKind kind = format_info(format).kind;
    return kind == CHANNEL_INT || kind == CHANNEL_UINT;
}

static inline uint32_t format_word_count(PixelFormat format)
{
    return (format_info(format).size + 3U) / 4;
}

/* A mask of 1 to 32 bits. */
static inline uint32_t low_bits(uint32_t count)
{
    return UINT32_MAX >> (32 - count);
}

/* Floats of 16, 11 and 10 bits all have five bits of exponent; only the first has a sign. */
static inline uint32_t small_float_mantissa_bits(uint32_t bits)
{
    return bits == 16 ? 10 : bits - 5;
}

/* Whether a channel goes through the sRGB curve. */
static inline bool format_channel_is_srgb(FormatInfo info, uint32_t channel)
{
    return info.kind == CHANNEL_SRGB && channel < 3;
}

/* Between one texel and four numbers, on the host; texel.h does the same in generated code.
 * Missing channels read as in (0, 0, 0, 1), and values that do not fit are clamped. */
void format_decode(PixelFormat format, const void *texel, double rgba[4]);
void format_encode(PixelFormat format, const double rgba[4], void *texel);

#endif
