/* pixels.c - work on pixels that needs no shader: reading, filling and making mipmaps. */
#include "api/texture.h"

#include "base/float_mode.h"

#include <string.h>

ShaleStatus shale_pixel_decode(ShalePixelFormat format, const void *pixel, double rgba[4])
{
    if (!shale_pixel_size(format) || !pixel || !rgba) return SHALE_ERROR_ARGUMENT;
    FloatMode hosts;
    float_mode_enter(&hosts);
    format_decode(pixel_format(format), pixel, rgba);
    float_mode_leave(&hosts);
    return SHALE_OK;
}

ShaleStatus shale_pixel_encode(ShalePixelFormat format, const double rgba[4], void *pixel)
{
    if (!shale_pixel_size(format) || !pixel || !rgba) return SHALE_ERROR_ARGUMENT;
    FloatMode hosts;
    float_mode_enter(&hosts);
    format_encode(pixel_format(format), rgba, pixel);
    float_mode_leave(&hosts);
    return SHALE_OK;
}

static char *row_at(const ShaleSurface *surface, uint32_t y, uint32_t plane)
{
    return (char *)surface->pixels + plane * surface->plane_pitch + y * surface->row_pitch;
}

ShaleStatus shale_surface_fill(const ShaleSurface *surface, const double rgba[4])
{
    ShaleSurface whole = surface ? *surface : (ShaleSurface){0};
    if (!surface_complete(&whole) || !rgba) return SHALE_ERROR_ARGUMENT;

    char *first = whole.pixels;
    size_t done = shale_pixel_size(whole.format);
    size_t row_size = done * whole.width;
    shale_pixel_encode(whole.format, rgba, first);
    for (; done < row_size; done *= 2)
        memcpy(first + done, first, MIN(done, row_size - done));
    for (uint32_t plane = 0; plane < whole.layers * whole.samples; plane++)
        for (uint32_t y = plane == 0; y < whole.height; y++)
            memcpy(row_at(&whole, y, plane), first, row_size);
    return SHALE_OK;
}

/* The texels of a level, along one axis, that lie under one texel of a smaller level. */
typedef struct Footprint {
    uint32_t first, end;
} Footprint;

static Footprint footprint(uint32_t index, uint32_t small_size, uint32_t large_size)
{
    return (Footprint){(uint32_t)((uint64_t)index * large_size / small_size),
                       (uint32_t)((index + UINT64_C(1)) * large_size / small_size)};
}

static void average(const ShaleSurface *level, Footprint xs, Footprint ys, Footprint zs,
                    void *texel)
{
    PixelFormat format = pixel_format(level->format);
    size_t size = shale_pixel_size(level->format);
    double count = (xs.end - xs.first) * (ys.end - ys.first) * (zs.end - zs.first);
    double mean[4] = {0};
    for (uint32_t z = zs.first; z < zs.end; z++) {
        for (uint32_t y = ys.first; y < ys.end; y++) {
            for (uint32_t x = xs.first; x < xs.end; x++) {
                double rgba[4];
                format_decode(format, row_at(level, y, z) + x * size, rgba);
                for (size_t i = 0; i < 4; i++)
                    mean[i] += rgba[i] / count;
            }
        }
    }
    format_encode(format, mean, texel);
}

static void shrink(const ShaleSurface *large, const ShaleSurface *small)
{
    size_t size = shale_pixel_size(small->format);
    for (uint32_t z = 0; z < small->layers; z++)
        for (uint32_t y = 0; y < small->height; y++)
            for (uint32_t x = 0; x < small->width; x++)
                average(large, footprint(x, small->width, large->width),
                        footprint(y, small->height, large->height),
                        footprint(z, small->layers, large->layers), row_at(small, y, z) + x * size);
}

ShaleStatus shale_texture_make_mipmaps(const ShaleTexture *texture)
{
    ShaleSurface large = shale_texture_level(texture, 0);
    if (!large.pixels || large.samples > 1) return SHALE_ERROR_ARGUMENT;
    for (uint32_t level = 1;; level++) {
        ShaleSurface small = shale_texture_level(texture, level);
        if (!small.pixels) return SHALE_OK;
        FloatMode hosts;
        float_mode_enter(&hosts);
        shrink(&large, &small);
        float_mode_leave(&hosts);
        large = small;
    }
}
