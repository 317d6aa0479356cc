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
 * lookups give (0, 0, 0, 1), loads and sizes zero, and the view is not read. */
typedef struct TextureKey {
    bool is_bound;
    uint8_t format;     /* PixelFormat */
    uint8_t wrap[3];    /* Wrap */
    uint8_t magnify;    /* Filter */
    uint8_t minify;     /* Filter */
    uint8_t mipmap;     /* Mipmap */
    uint8_t comparison; /* Comparison; shadow samplers always compare, and others never do */
    uint8_t swizzle[4]; /* Channel; applies to a comparison's (result, 0, 0, 1) too */
    bool is_seamless;   /* a cube map is filtered across its faces */
    bool is_wide;       /* each level that can be filtered has two texels or more in a row */
} TextureKey;

/* Every size is at least 1.  Rows run from t = 0 up.  The slices are those of a 3D texture, the
 * layers of an array (of a 1D array too), or the faces +X, -X, +Y, -Y, +Z, -Z of each cube. */
typedef struct TextureLevel {
    uint32_t offset; /* in bytes, as are the pitches */
    uint32_t width, height, slices;
    uint32_t row_pitch, slice_pitch;
} TextureLevel;

typedef struct TextureView {
    void *texels;
    uint32_t level_count;  /* from the base level, which is levels[0]; an image has one */
    uint32_t sample_count; /* at least 1 */
    uint32_t sample_pitch; /* bytes from a texel's sample to its next */
    float lod_bias, min_lod, max_lod;
    uint32_t border[4]; /* the bits of floats, or integers for an integer format */
    TextureLevel levels[TEXTURE_MAX_LEVELS];
} TextureView;

#endif
