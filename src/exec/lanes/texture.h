/* texture.h - a bound texture or image, in the two halves that generated code needs.
 *
 * Code is specialized on a TextureKey, so a new key means new code.  It reads a TextureView as it
 * runs, so other texels, sizes, borders and level ranges cost nothing.  The shape (2D, cube, array)
 * is in neither: it comes from the sampler's type, and every view is safe under every shape. */
#ifndef SHALE_EXEC_LANES_TEXTURE_H
#define SHALE_EXEC_LANES_TEXTURE_H

#include "exec/lanes/format.h"

enum {
    TEXTURE_MAX_LEVELS = 16,
    TEXTURE_USUAL_SIZE = 1 << 16,
    TEXTURE_MAX_BYTES = INT32_MAX, /* generated code has 32-bit offsets */
};

typedef enum Wrap {
    WRAP_REPEAT,
    WRAP_MIRRORED_REPEAT,
    WRAP_CLAMP_TO_EDGE,
    WRAP_CLAMP_TO_BORDER,
    WRAP_MIRROR_CLAMP_TO_EDGE,
} Wrap;

typedef enum Filter { FILTER_NEAREST, FILTER_LINEAR } Filter;
typedef enum Mipmap { MIPMAP_NONE, MIPMAP_NEAREST, MIPMAP_LINEAR } Mipmap;

/* In OpenGL's order: bits 0, 1 and 2 accept less, equal and greater. */
typedef enum Comparison {
    COMPARISON_NEVER,
    COMPARISON_LESS,
    COMPARISON_EQUAL,
    COMPARISON_LESS_EQUAL,
    COMPARISON_GREATER,
    COMPARISON_NOT_EQUAL,
    COMPARISON_GREATER_EQUAL,
    COMPARISON_ALWAYS,
} Comparison;

/* Where a component of a lookup's result comes from. */
typedef enum Channel {
    CHANNEL_OWN,
    CHANNEL_RED,
    CHANNEL_GREEN,
    CHANNEL_BLUE,
    CHANNEL_ALPHA,
    CHANNEL_ZERO,
    CHANNEL_ONE,
} Channel;

/* Bytes with no padding, so keys can be hashed and compared whole.  A zeroed key is an empty unit:
 * lookups give (0, 0, 0, 1), image loads and queries zero, and the view is not read. */
typedef struct TextureKey {
    bool is_bound;
    uint8_t format;      /* PixelFormat */
    uint8_t wrap[3];     /* Wrap */
    uint8_t magnify;     /* Filter */
    uint8_t minify;      /* Filter */
    uint8_t mipmap;      /* Mipmap */
    uint8_t comparison;  /* Comparison; shadow samplers always compare, and others never do */
    uint8_t swizzle[4];  /* Channel; shadow2D() swizzles (r, r, r, 1) */
    bool is_seamless;    /* a cube map is filtered across its faces */
    bool is_3d;          /* slices halve from level to level */
    bool has_usual_size; /* the base level is at least 2 wide, and within TEXTURE_USUAL_SIZE */
} TextureKey;

/* A texture's key, with the filtering of another.  Integers are never blended. */
static inline TextureKey texture_key_with_sampler(TextureKey key, const TextureKey *sampler)
{
    bool can_filter = !format_is_integer(key.format);
    memcpy(key.wrap, sampler->wrap, sizeof key.wrap);
    key.magnify = can_filter ? sampler->magnify : FILTER_NEAREST;
    key.minify = can_filter ? sampler->minify : FILTER_NEAREST;
    key.mipmap = can_filter ? sampler->mipmap : MIN(sampler->mipmap, MIPMAP_NEAREST);
    key.comparison = sampler->comparison;
    key.is_seamless = sampler->is_seamless;
    return key;
}

/* Rows run from t = 0 up.  The slices are those of a 3D texture, the layers of an array (of a 1D
 * array too), or the faces +X, -X, +Y, -Y, +Z, -Z of each cube.  Offsets and pitches are in bytes.
 * The sizes and pitches are the base level's; a later level halves its way from there, and has no
 * gaps between rows or slices. */
typedef struct TextureView {
    void *texels;     /* of the base level */
    uint32_t size[3]; /* width, height and slices, each at least 1 */
    uint32_t row_pitch, slice_pitch;
    uint32_t sample_count, sample_pitch;
    uint32_t last_level; /* counted from the base level */
    uint32_t level_offsets[TEXTURE_MAX_LEVELS];
    float lod_bias, min_lod, max_lod;
    uint32_t border[4]; /* the bits of floats, or integers for an integer format */
} TextureView;

#endif
