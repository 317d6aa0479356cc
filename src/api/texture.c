/* texture.c - lays out a texture's levels, and checks descriptions on their way to the sampler. */
#include "api/texture.h"

#include "api/program.h"

#include <float.h>
#include <string.h>

typedef struct PublicFormat {
    PixelFormat pixel;
    char name[16];
} PublicFormat;

#define FORMAT(id, name) [SHALE_PIXEL_##id] = {PIXEL_##id, name}
static const PublicFormat FORMATS[] = {
    FORMAT(RGBA8, "rgba8"),
    FORMAT(RG8, "rg8"),
    FORMAT(R8, "r8"),
    FORMAT(RGBA16, "rgba16"),
    FORMAT(RG16, "rg16"),
    FORMAT(R16, "r16"),
    FORMAT(RGBA8_SNORM, "rgba8_snorm"),
    FORMAT(RG8_SNORM, "rg8_snorm"),
    FORMAT(R8_SNORM, "r8_snorm"),
    FORMAT(RGBA16_SNORM, "rgba16_snorm"),
    FORMAT(RG16_SNORM, "rg16_snorm"),
    FORMAT(R16_SNORM, "r16_snorm"),
    FORMAT(RGBA16F, "rgba16f"),
    FORMAT(RG16F, "rg16f"),
    FORMAT(R16F, "r16f"),
    FORMAT(RGBA32F, "rgba32f"),
    FORMAT(RGB32F, "rgb32f"),
    FORMAT(RG32F, "rg32f"),
    FORMAT(R32F, "r32f"),
    FORMAT(RGBA8I, "rgba8i"),
    FORMAT(RG8I, "rg8i"),
    FORMAT(R8I, "r8i"),
    FORMAT(RGBA16I, "rgba16i"),
    FORMAT(RG16I, "rg16i"),
    FORMAT(R16I, "r16i"),
    FORMAT(RGBA32I, "rgba32i"),
    FORMAT(RGB32I, "rgb32i"),
    FORMAT(RG32I, "rg32i"),
    FORMAT(R32I, "r32i"),
    FORMAT(RGBA8UI, "rgba8ui"),
    FORMAT(RG8UI, "rg8ui"),
    FORMAT(R8UI, "r8ui"),
    FORMAT(RGBA16UI, "rgba16ui"),
    FORMAT(RG16UI, "rg16ui"),
    FORMAT(R16UI, "r16ui"),
    FORMAT(RGBA32UI, "rgba32ui"),
    FORMAT(RGB32UI, "rgb32ui"),
    FORMAT(RG32UI, "rg32ui"),
    FORMAT(R32UI, "r32ui"),
    FORMAT(R11F_G11F_B10F, "r11f_g11f_b10f"),
    FORMAT(RGB10_A2, "rgb10_a2"),
    FORMAT(RGB10_A2UI, "rgb10_a2ui"),
    FORMAT(SRGB8_ALPHA8, "srgb8_alpha8"),
    FORMAT(DEPTH32F, "depth32f"),
};
#undef FORMAT

PixelFormat pixel_format(ShalePixelFormat format)
{
    return FORMATS[format].pixel;
}

const char *shale_pixel_format_name(ShalePixelFormat format)
{
    return (size_t)format < COUNT_OF(FORMATS) ? FORMATS[format].name : NULL;
}

size_t shale_pixel_size(ShalePixelFormat format)
{
    return shale_pixel_format_name(format) ? format_info(pixel_format(format)).size : 0;
}

/* Whether `count` runs of `size` bytes stay within what generated code can address. */
static bool fits(size_t count, size_t size)
{
    return size && count <= TEXTURE_MAX_BYTES / size;
}

static bool complete_layout(ShaleSurface *surface)
{
    surface->height = MAX(surface->height, 1);
    surface->layers = MAX(surface->layers, 1);
    surface->samples = MAX(surface->samples, 1);
    size_t pixel_size = shale_pixel_size(surface->format);
    if (!surface->width || !fits(surface->width, pixel_size)) return false;

    size_t row_size = surface->width * pixel_size;
    if (!surface->row_pitch) surface->row_pitch = row_size;
    if (surface->row_pitch < row_size || !fits(surface->height, surface->row_pitch)) return false;

    size_t plane_size = surface->height * surface->row_pitch;
    if (!surface->plane_pitch) surface->plane_pitch = plane_size;
    return surface->plane_pitch >= plane_size && fits(surface->samples, surface->plane_pitch) &&
           fits(surface->layers, surface->samples * surface->plane_pitch);
}

bool surface_complete(ShaleSurface *surface)
{
    return surface->pixels && complete_layout(surface);
}

/* What cannot be read has no width, which no later check accepts. */
static ShaleTexture read_texture(const ShaleTexture *given)
{
    ShaleTexture texture;
    if (!api_read_struct(&texture, sizeof texture, given)) texture = (ShaleTexture){0};
    texture.levels = MAX(texture.levels, 1);
    return texture;
}

uint32_t shale_texture_full_levels(const ShaleTexture *texture)
{
    ShaleTexture read = read_texture(texture);
    uint32_t levels = 1;
    for (uint32_t extent = read.width | read.height | (read.is_3d ? read.layers : 0); extent > 1;
         extent /= 2)
        levels++;
    return levels;
}

/* The surfaces of all levels, with no pixels yet, and where each starts. */
typedef struct Chain {
    ShaleSurface levels[TEXTURE_MAX_LEVELS];
    size_t offsets[TEXTURE_MAX_LEVELS + 1];
} Chain;

static bool lay_out(const ShaleTexture *texture, Chain *chain)
{
    if (!texture->width || texture->levels > TEXTURE_MAX_LEVELS) return false;
    chain->offsets[0] = 0;
    for (uint32_t i = 0; i < texture->levels; i++) {
        ShaleSurface *level = &chain->levels[i];
        *level = (ShaleSurface){
            .format = texture->format,
            .width = MAX(texture->width >> i, 1),
            .height = texture->height >> i,
            .layers = texture->is_3d ? texture->layers >> i : texture->layers,
            .samples = texture->samples,
        };
        if (!complete_layout(level)) return false;
        chain->offsets[i + 1] =
            chain->offsets[i] + level->plane_pitch * level->layers * level->samples;
        if (chain->offsets[i + 1] > TEXTURE_MAX_BYTES) return false;
    }
    return true;
}

size_t shale_texture_bytes(const ShaleTexture *texture)
{
    ShaleTexture read = read_texture(texture);
    Chain chain;
    return lay_out(&read, &chain) ? chain.offsets[read.levels] : 0;
}

ShaleSurface shale_texture_level(const ShaleTexture *texture, uint32_t level)
{
    ShaleTexture read = read_texture(texture);
    Chain chain;
    if (!read.texels || level >= read.levels || !lay_out(&read, &chain)) return (ShaleSurface){0};
    chain.levels[level].pixels = (char *)read.texels + chain.offsets[level];
    return chain.levels[level];
}

static TextureView view_of(const ShaleSurface *base)
{
    return (TextureView){
        .texels = base->pixels,
        .size = {base->width, base->height, base->layers},
        .row_pitch = (uint32_t)base->row_pitch,
        .slice_pitch = (uint32_t)(base->plane_pitch * base->samples),
        .sample_count = base->samples,
        .sample_pitch = (uint32_t)base->plane_pitch,
    };
}

static bool sampler_is_valid(const ShaleSampler *sampler)
{
    for (size_t axis = 0; axis < COUNT_OF(sampler->wrap); axis++)
        if ((unsigned)sampler->wrap[axis] > SHALE_WRAP_MIRROR_CLAMP_TO_EDGE) return false;
    return (unsigned)sampler->magnify <= SHALE_FILTER_NEAREST &&
           (unsigned)sampler->minify <= SHALE_FILTER_NEAREST &&
           (unsigned)sampler->mipmap <= SHALE_MIPMAP_LINEAR &&
           (unsigned)sampler->compare <= SHALE_COMPARE_ALWAYS;
}

static bool swizzle_is_valid(const ShaleTexture *texture)
{
    for (size_t i = 0; i < COUNT_OF(texture->swizzle); i++)
        if ((unsigned)texture->swizzle[i] > SHALE_CHANNEL_ONE) return false;
    return true;
}

/* Wrap, Mipmap, Comparison and Channel number their values as the public enums do. */
bool sampler_describe(const ShaleSampler *sampler, TextureKey *key, TextureView *view)
{
    ShaleSampler state;
    if (!api_read_struct(&state, sizeof state, sampler) || !sampler_is_valid(&state)) return false;
    *key = (TextureKey){
        .is_bound = true,
        .magnify = state.magnify == SHALE_FILTER_LINEAR ? FILTER_LINEAR : FILTER_NEAREST,
        .minify = state.minify == SHALE_FILTER_LINEAR ? FILTER_LINEAR : FILTER_NEAREST,
        .mipmap = (uint8_t)state.mipmap,
        .comparison = (uint8_t)state.compare,
        .is_seamless = state.is_seamless,
    };
    for (size_t axis = 0; axis < COUNT_OF(key->wrap); axis++)
        key->wrap[axis] = (uint8_t)state.wrap[axis];
    view->lod_bias = state.lod_bias;
    view->min_lod = state.clamps_lod ? state.min_lod : -FLT_MAX;
    view->max_lod = state.clamps_lod ? state.max_lod : FLT_MAX;
    memcpy(view->border, &state.border, sizeof view->border);
    return true;
}

static TextureKey make_key(const ShaleTexture *texture)
{
    TextureKey key = {.is_bound = true,
                      .format = (uint8_t)pixel_format(texture->format),
                      .is_3d = texture->is_3d};
    key.has_usual_size = texture->width >> texture->base_level > 1 &&
                         MAX(texture->width, texture->height) <= TEXTURE_USUAL_SIZE;
    for (size_t i = 0; i < COUNT_OF(key.swizzle); i++)
        key.swizzle[i] = (uint8_t)texture->swizzle[i];
    return key;
}

bool texture_describe(const ShaleTexture *texture, const ShaleSampler *sampler, TextureKey *key,
                      TextureView *view)
{
    ShaleTexture read = read_texture(texture);
    *key = (TextureKey){0};
    Chain chain;
    if (!read.texels || read.base_level >= read.levels || !lay_out(&read, &chain) ||
        !swizzle_is_valid(&read))
        return false;

    const size_t *offsets = &chain.offsets[read.base_level];
    *view = view_of(&chain.levels[read.base_level]);
    view->texels = (char *)read.texels + offsets[0];
    view->last_level = read.levels - read.base_level - 1;
    for (uint32_t i = 1; i <= view->last_level; i++)
        view->level_offsets[i] = (uint32_t)(offsets[i] - offsets[0]);
    TextureKey filtering;
    if (!sampler_describe(sampler, &filtering, view)) return false;
    *key = texture_key_with_sampler(make_key(&read), &filtering);
    return true;
}

bool image_describe(const ShaleSurface *surface, TextureKey *key, TextureView *view)
{
    ShaleSurface complete = surface ? *surface : (ShaleSurface){0};
    *key = (TextureKey){0};
    if (!surface_complete(&complete)) return false;

    *key = (TextureKey){.is_bound = true, .format = (uint8_t)pixel_format(complete.format)};
    *view = view_of(&complete);
    return true;
}
