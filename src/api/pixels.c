/* pixels.c - work on pixels that needs no shader: reading, filling and making mipmaps. */
#include "api/texture.h"

#include "api/run.h"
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

/* The rows of all planes are counted in one run, and each band of them is filled on its own. */
typedef struct Filling {
    ShaleSurface surface;
    uint32_t row_count;
    uint32_t band_rows;
    float pixel[4]; /* room for any format */
} Filling;

static bool filling_open(Filling *filling, const ShaleSurface *surface, const double rgba[4])
{
    ShaleSurface whole = surface ? *surface : (ShaleSurface){0};
    if (!surface_complete(&whole)) return false;
    uint32_t row_count = whole.height * whole.layers * whole.samples;
    *filling = (Filling){whole, row_count, .band_rows = row_count};
    return shale_pixel_encode(whole.format, rgba, filling->pixel) == SHALE_OK;
}

static char *row_of_run(const ShaleSurface *surface, uint32_t row)
{
    return row_at(surface, row % surface->height, row / surface->height);
}

static void fill_band(const Filling *filling, uint32_t band)
{
    const ShaleSurface *surface = &filling->surface;
    uint32_t start = band * filling->band_rows;
    char *first = row_of_run(surface, start);
    size_t done = shale_pixel_size(surface->format);
    size_t row_size = done * surface->width;
    memcpy(first, filling->pixel, done);
    for (; done < row_size; done *= 2)
        memcpy(first + done, first, MIN(done, row_size - done));
    for (uint32_t row = start + 1; row < MIN(start + filling->band_rows, filling->row_count); row++)
        memcpy(row_of_run(surface, row), first, row_size);
}

ShaleStatus shale_surface_fill(const ShaleSurface *surface, const double rgba[4])
{
    Filling filling;
    if (!filling_open(&filling, surface, rgba)) return SHALE_ERROR_ARGUMENT;
    fill_band(&filling, 0);
    return SHALE_OK;
}

static void fill_band_as_task(Worker *worker, void *data, uint32_t index)
{
    (void)worker;
    fill_band(data, index);
}

static void share_bands(Worker *worker, void *data)
{
    enum { BAND_PIXELS = 1 << 15 };
    Filling *filling = data;
    filling->band_rows = BAND_PIXELS / filling->surface.width + 1;
    uint32_t count = (filling->row_count - 1) / filling->band_rows + 1;
    device_share_in_runs(worker->device, count, fill_band_as_task, filling);
}

ShaleStatus shale_device_fill(ShaleDevice *device, const ShaleSurface *surface,
                              const double rgba[4])
{
    Filling filling;
    if (!device || !filling_open(&filling, surface, rgba)) return SHALE_ERROR_ARGUMENT;
    device->device.is_serial = false;
    Failure failure = device_run(&device->device, SIZE_MAX, share_bands, &filling);
    return failure ? SHALE_ERROR_CANCELLED : SHALE_OK;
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
