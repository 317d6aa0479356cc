/* target.h - the surfaces of a draw, and quads of pixels in them.
 *
 * A quad is 2x2 pixels at even coordinates, in the order (0, 0), (1, 0), (0, 1), (1, 1).  A tile
 * holds whole quads and one thread has it, so a quad may be rewritten whole. */
#ifndef SHALE_EXEC_RASTER_TARGET_H
#define SHALE_EXEC_RASTER_TARGET_H

#include "exec/lanes/format.h"
#include "exec/raster/float4.h"
#include "shale/run.h"

/* Every count and pitch is filled in.  A surface that is absent has no pixels. */
typedef struct Target {
    ShaleSurface colors[SHALE_COLOR_TARGETS];
    PixelFormat formats[SHALE_COLOR_TARGETS];
    ShaleSurface depth;
    uint32_t width, height, layers, samples;
} Target;

typedef struct Quad {
    uint16_t x, y;
    uint16_t plane;
    uint16_t present; /* a bit for each pixel that the target has */
} Quad;

enum { WHOLE_QUAD = 15 };

/* Where each pixel is in its quad. */
#define QUAD_X ((Int4){0, 1, 0, 1})
#define QUAD_Y ((Int4){0, 0, 1, 1})

static inline char *quad_pixel(const ShaleSurface *surface, Quad quad, size_t size, uint32_t pixel)
{
    return (char *)surface->pixels + quad.plane * surface->plane_pitch +
           (quad.y + pixel / 2) * surface->row_pitch + (quad.x + pixel % 2) * size;
}

/* These two are for pixels of 32 bits. */
static inline Int4 quad_load(const ShaleSurface *surface, Quad quad)
{
    typedef uint64_t Pairs __attribute__((vector_size(16)));
    if (LIKELY(quad.present == WHOLE_QUAD)) {
        const char *at = quad_pixel(surface, quad, 4, 0);
        uint64_t low;
        uint64_t high;
        memcpy(&low, at, 8);
        memcpy(&high, at + surface->row_pitch, 8);
        return (Int4)(Pairs){low, high};
    }
    int32_t values[4] = {0};
    for (uint32_t i = 0; i < 4; i++)
        if (quad.present >> i & 1) memcpy(&values[i], quad_pixel(surface, quad, 4, i), 4);
    return *(Int4 *)values;
}

static inline void quad_store(const ShaleSurface *surface, Quad quad, Int4 values)
{
    typedef uint64_t Pairs __attribute__((vector_size(16)));
    if (LIKELY(quad.present == WHOLE_QUAD)) {
        char *at = quad_pixel(surface, quad, 4, 0);
        size_t pitch = surface->row_pitch;
        memcpy(at, &(uint64_t){((Pairs)values)[0]}, 8);
        memcpy(at + pitch, &(uint64_t){((Pairs)values)[1]}, 8);
        return;
    }
    for (uint32_t i = 0; i < 4; i++)
        if (quad.present >> i & 1)
            memcpy(quad_pixel(surface, quad, 4, i), &(int32_t){values[i]}, 4);
}

#endif
