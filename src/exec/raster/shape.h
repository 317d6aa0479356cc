/* shape.h - a point, line or triangle made ready to be scanned.
 *
 * All three become the same thing: a box of pixels, cut by up to three edges in fixed point, with
 * planes that say how much of each vertex a pixel takes.  The values to be interpolated stay in the
 * vertices that the last shader made.  Clipping changes the planes, and never those values. */
#ifndef SHALE_EXEC_RASTER_SHAPE_H
#define SHALE_EXEC_RASTER_SHAPE_H

#include "base/array.h"
#include "exec/raster/float4.h"

enum {
    SUBPIXEL_BITS = 8,
    SUBPIXELS = 1 << SUBPIXEL_BITS,
    TILE_BITS = 6,
    TILE_SIZE = 1 << TILE_BITS,
    /* Corners lie within GUARD_BAND of a target this large, so an edge function changes by less
     * than 2^30 across a tile. */
    TARGET_MAX_SIZE = 16384,
    GUARD_BAND = 8000,
};

/* The pixels from `low` up to, but not including, `high`. */
typedef struct Box {
    int32_t low[2], high[2];
} Box;

static inline Box box_intersect(Box a, Box b)
{
    return (Box){{MAX(a.low[0], b.low[0]), MAX(a.low[1], b.low[1])},
                 {MIN(a.high[0], b.high[0]), MIN(a.high[1], b.high[1])}};
}

static inline bool box_is_empty(Box box)
{
    return box.low[0] >= box.high[0] || box.low[1] >= box.high[1];
}

/* Empty, and changes no box that it is joined with. */
#define BOX_NONE ((Box){{INT32_MAX, INT32_MAX}, {0, 0}})

static inline Box box_join(Box a, Box b)
{
    return (Box){{MIN(a.low[0], b.low[0]), MIN(a.low[1], b.low[1])},
                 {MAX(a.high[0], b.high[0]), MAX(a.high[1], b.high[1])}};
}

static inline uint32_t box_area(Box box)
{
    return box_is_empty(box) ? 0 : (box.high[0] - box.low[0]) * (box.high[1] - box.low[1]);
}

/* Keeps the points, in subpixels, where a * x + b * y + c >= 0.  A zeroed edge keeps all. */
typedef struct Edge {
    int32_t a, b;
    int64_t c;
} Edge;

/* Four values that are linear on the screen.  The weights are those of the second and third
 * vertex, divided by w. */
typedef enum PlaneIndex { PLANE_WEIGHT_1, PLANE_WEIGHT_2, PLANE_DEPTH, PLANE_INVERSE_W } PlaneIndex;

typedef struct Planes {
    Float4 at_origin; /* the centre of the box's lowest pixel */
    Float4 per_x, per_y;
} Planes;

/* What the pieces of one primitive have in common. */
typedef struct Face {
    const uint32_t *vertices[3]; /* a line repeats its first, and a point its only one */
    const uint32_t *provoking;
    uint32_t primitive_id;
    uint16_t layer;
    uint8_t viewport;
    bool is_back;
} Face;

typedef struct Shape {
    Box box;
    Edge edges[3];
    Planes planes;
    Face face;
} Shape;

typedef ARRAY(const Shape *) ShapeList;

/* False if some edge cuts off the whole of the box. */
bool shape_may_touch(const Shape *shape, Box box);

/* A corner on the screen. */
typedef struct Corner {
    int32_t at[2]; /* in subpixels */
    Float4 values; /* by PlaneIndex */
} Corner;

/* Twice the area; positive if the corners run counter-clockwise. */
static inline int64_t corners_area(const Corner *a, const Corner *b, const Corner *c)
{
    return (int64_t)(b->at[0] - a->at[0]) * (c->at[1] - a->at[1]) -
           (int64_t)(c->at[0] - a->at[0]) * (b->at[1] - a->at[1]);
}

/* Each fills in all but the face, or returns false if no pixel of `bounds` can be touched.  A
 * triangle's corners run counter-clockwise, and `reach` is how far, in subpixels, a sample may lie
 * from the centre of its pixel.  Widths and sizes are in subpixels too. */
bool shape_triangle(Shape *shape, const Corner *const corners[3], Box bounds, int32_t reach);
bool shape_line(Shape *shape, const Corner *from, const Corner *to, Box bounds, int32_t width);

/* The weights of a point are gl_PointCoord. */
bool shape_point(Shape *shape, const Corner *center, Box bounds, int32_t size);

#endif
