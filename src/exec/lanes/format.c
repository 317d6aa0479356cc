/* format.c - the table of pixel formats. */
#include "exec/lanes/format.h"

#define EVEN(kind, channels, bits)                                                                 \
    {                                                                                              \
        CHANNEL_##kind, channels, (channels) * (bits) / 8,                                         \
        {                                                                                          \
            bits, bits, bits, bits                                                                 \
        }                                                                                          \
    }

static const FormatInfo FORMATS[PIXEL_FORMAT_COUNT] = {
#define IMAGE_FORMAT(id, word, channels, bits, kind) [PIXEL_##id] = EVEN(kind, channels, bits),
#include "lang/image_formats.def"
#undef IMAGE_FORMAT
    [PIXEL_RGB32F] = EVEN(FLOAT, 3, 32),   [PIXEL_RGB32I] = EVEN(INT, 3, 32),
    [PIXEL_RGB32UI] = EVEN(UINT, 3, 32),   [PIXEL_SRGB8_ALPHA8] = EVEN(SRGB, 4, 8),
    [PIXEL_DEPTH32F] = EVEN(FLOAT, 1, 32),
};

FormatInfo format_info(PixelFormat format)
{
    switch (format) {
    case PIXEL_R11F_G11F_B10F: return (FormatInfo){CHANNEL_FLOAT, 3, 4, {11, 11, 10}};
    case PIXEL_RGB10_A2: return (FormatInfo){CHANNEL_UNORM, 4, 4, {10, 10, 10, 2}};
    case PIXEL_RGB10_A2UI: return (FormatInfo){CHANNEL_UINT, 4, 4, {10, 10, 10, 2}};
    default: return FORMATS[format];
    }
}
