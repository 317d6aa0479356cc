/* texture.h - pictures in the caller's memory: textures, images and the targets of a draw.
 *
 * These are plain descriptions.  shale never owns, copies or frees the pixels. */
#ifndef SHALE_TEXTURE_H
#define SHALE_TEXTURE_H

#include "shale.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Named as GLSL's image formats.  Channels are little-endian, with red first and lowest. */
typedef enum ShalePixelFormat {
    SHALE_PIXEL_RGBA8,
    SHALE_PIXEL_RG8,
    SHALE_PIXEL_R8,
    SHALE_PIXEL_RGBA16,
    SHALE_PIXEL_RG16,
    SHALE_PIXEL_R16,
    SHALE_PIXEL_RGBA8_SNORM,
    SHALE_PIXEL_RG8_SNORM,
    SHALE_PIXEL_R8_SNORM,
    SHALE_PIXEL_RGBA16_SNORM,
    SHALE_PIXEL_RG16_SNORM,
    SHALE_PIXEL_R16_SNORM,
    SHALE_PIXEL_RGBA16F,
    SHALE_PIXEL_RG16F,
    SHALE_PIXEL_R16F,
    SHALE_PIXEL_RGBA32F,
    SHALE_PIXEL_RGB32F,
    SHALE_PIXEL_RG32F,
    SHALE_PIXEL_R32F,
    SHALE_PIXEL_RGBA8I,
    SHALE_PIXEL_RG8I,
    SHALE_PIXEL_R8I,
    SHALE_PIXEL_RGBA16I,
    SHALE_PIXEL_RG16I,
    SHALE_PIXEL_R16I,
    SHALE_PIXEL_RGBA32I,
    SHALE_PIXEL_RGB32I,
    SHALE_PIXEL_RG32I,
    SHALE_PIXEL_R32I,
    SHALE_PIXEL_RGBA8UI,
    SHALE_PIXEL_RG8UI,
    SHALE_PIXEL_R8UI,
    SHALE_PIXEL_RGBA16UI,
    SHALE_PIXEL_RG16UI,
    SHALE_PIXEL_R16UI,
    SHALE_PIXEL_RGBA32UI,
    SHALE_PIXEL_RGB32UI,
    SHALE_PIXEL_RG32UI,
    SHALE_PIXEL_R32UI,
    SHALE_PIXEL_R11F_G11F_B10F,
    SHALE_PIXEL_RGB10_A2,
    SHALE_PIXEL_RGB10_A2UI,
    SHALE_PIXEL_SRGB8_ALPHA8,
    SHALE_PIXEL_DEPTH32F,
} ShalePixelFormat;

/* The bytes of one pixel, or 0 if `format` is no format. */
SHALE_API size_t shale_pixel_size(ShalePixelFormat format);

/* As in a layout qualifier, "rgba8"; NULL past the last format. */
SHALE_API const char *shale_pixel_format_name(ShalePixelFormat format);

/* One level of a texture, an image, or the target of a draw.  Row 0 is the bottom, where t and
 * gl_FragCoord.y are least.  The pixels are planes of rows: sample s of layer l is plane
 * l * samples + s.  Counts of 0 mean 1, and pitches of 0 mean that nothing lies in between. */
typedef struct ShaleSurface {
    void *pixels;
    ShalePixelFormat format;
    uint32_t width, height;
    uint32_t layers; /* of an array, also a 1D one; the depth in 3D; six for each cube */
    uint32_t samples;
    size_t row_pitch, plane_pitch; /* in bytes */
} ShaleSurface;

/* Single pixels as numbers: 0 to 1 in a normalized format, linear in an sRGB one, and whole in an
 * integer one.  Missing channels read as in (0, 0, 0, 1), and values that do not fit are
 * clamped. */
SHALE_API ShaleStatus shale_pixel_decode(ShalePixelFormat format, const void *pixel,
                                         double rgba[4]);
SHALE_API ShaleStatus shale_pixel_encode(ShalePixelFormat format, const double rgba[4],
                                         void *pixel);

/* Sets every pixel of every plane.  A depth is the first of the four numbers. */
SHALE_API ShaleStatus shale_surface_fill(const ShaleSurface *surface, const double rgba[4]);

/* Where a component of a lookup's result comes from. */
typedef enum ShaleChannel {
    SHALE_CHANNEL_OWN,
    SHALE_CHANNEL_RED,
    SHALE_CHANNEL_GREEN,
    SHALE_CHANNEL_BLUE,
    SHALE_CHANNEL_ALPHA,
    SHALE_CHANNEL_ZERO,
    SHALE_CHANNEL_ONE,
} ShaleChannel;

/* A chain of levels in one block of under 2 GB, each packed right after the one before.  The
 * shader's sampler type says whether it is read as 1D, 2D, a cube or an array.  A cube's faces are
 * the layers +X, -X, +Y, -Y, +Z and -Z. */
typedef struct ShaleTexture {
    size_t size; /* sizeof(ShaleTexture) */
    void *texels;
    ShalePixelFormat format;
    uint32_t width, height, layers, samples; /* of level 0, as in ShaleSurface */
    bool is_3d;                              /* the layers halve from level to level too */
    uint32_t levels;                         /* 0 means 1 */
    uint32_t base_level;                     /* the first level that shaders see */
    ShaleChannel swizzle[4];
} ShaleTexture;

/* The bytes that `texels` must hold, or 0 if the description is invalid or too large. */
SHALE_API size_t shale_texture_bytes(const ShaleTexture *texture);

/* How many levels lead from level 0 down to a single texel. */
SHALE_API uint32_t shale_texture_full_levels(const ShaleTexture *texture);

/* One level, with every count and pitch filled in; all zero if there is no such level. */
SHALE_API ShaleSurface shale_texture_level(const ShaleTexture *texture, uint32_t level);

/* Fills each level after the first with averages of the one before.  Not for several samples. */
SHALE_API ShaleStatus shale_texture_make_mipmaps(const ShaleTexture *texture);

typedef enum ShaleFilter { SHALE_FILTER_LINEAR, SHALE_FILTER_NEAREST } ShaleFilter;

typedef enum ShaleMipmap {
    SHALE_MIPMAP_NONE,
    SHALE_MIPMAP_NEAREST,
    SHALE_MIPMAP_LINEAR,
} ShaleMipmap;

typedef enum ShaleWrap {
    SHALE_WRAP_REPEAT,
    SHALE_WRAP_MIRRORED_REPEAT,
    SHALE_WRAP_CLAMP_TO_EDGE,
    SHALE_WRAP_CLAMP_TO_BORDER,
    SHALE_WRAP_MIRROR_CLAMP_TO_EDGE,
} ShaleWrap;

/* In OpenGL's order. */
typedef enum ShaleCompare {
    SHALE_COMPARE_NEVER,
    SHALE_COMPARE_LESS,
    SHALE_COMPARE_EQUAL,
    SHALE_COMPARE_LESS_EQUAL,
    SHALE_COMPARE_GREATER,
    SHALE_COMPARE_NOT_EQUAL,
    SHALE_COMPARE_GREATER_EQUAL,
    SHALE_COMPARE_ALWAYS,
} ShaleCompare;

/* How a texture is read.  Zeroes, like a null pointer, mean linear filtering, repeat and no
 * mipmaps.  Integer textures are never filtered, and rectangle textures clamp where
 * others repeat. */
typedef struct ShaleSampler {
    size_t size; /* sizeof(ShaleSampler) */
    ShaleFilter magnify, minify;
    ShaleMipmap mipmap;
    ShaleWrap wrap[3];
    ShaleCompare compare; /* for shadow samplers: the reference is on the left */
    bool is_seamless;     /* filter cube maps across their faces */
    bool clamps_lod;      /* to min_lod and max_lod */
    float min_lod, max_lod, lod_bias;
    union {
        float f[4];
        int32_t i[4];
        uint32_t u[4];
    } border;
} ShaleSampler;

#ifdef __cplusplus
}
#endif

#endif
