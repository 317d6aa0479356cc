/* interpolate.h - fills the rows of a fragment shader's inputs, for the quads of one shape. */
#ifndef SHALE_EXEC_RASTER_INTERPOLATE_H
#define SHALE_EXEC_RASTER_INTERPOLATE_H

#include "exec/raster/plan.h"

/* An interpolant across one shape. */
typedef struct Gradient {
    Float4 first, to_second, to_third;
} Gradient;

/* Neighbours in a batch, from slot `first` up to `end`. */
typedef struct QuadRun {
    const Shape *shape;
    const Quad *quads;
    uint32_t first, end;
    const float *within; /* where in its pixel each fragment's inputs are taken */
} QuadRun;

/* The four lanes of a row that belong to a quad. */
static inline Float4 *row_floats(Row *rows, uint32_t row, uint32_t slot)
{
    return (Float4 *)&rows[row][(size_t)4 * slot];
}

static inline Int4 *row_words(Row *rows, uint32_t row, uint32_t slot)
{
    return (Int4 *)&rows[row][(size_t)4 * slot];
}

/* One of a shape's planes, ready to be taken at quads. */
typedef struct QuadPlane {
    Float4 start, per_x, per_y;
} QuadPlane;

static inline QuadPlane quad_plane(const Shape *shape, PlaneIndex index, const float within[2])
{
    float per_x = shape->planes.per_x[index];
    float per_y = shape->planes.per_y[index];
    float start = shape->planes.at_origin[index];
    if (within[0] != 0.5F || within[1] != 0.5F)
        start += per_x * (within[0] - 0.5F) + per_y * (within[1] - 0.5F);
    return (QuadPlane){float4_splat(start), float4_splat(per_x), float4_splat(per_y)};
}

/* How far each pixel of a quad is from `origin`. */
typedef struct QuadOffsets {
    Float4 x, y;
} QuadOffsets;

static inline QuadOffsets quad_offsets(Quad quad, int32_t origin_x, int32_t origin_y)
{
    return (QuadOffsets){__builtin_convertvector(QUAD_X + (quad.x - origin_x), Float4),
                         __builtin_convertvector(QUAD_Y + (quad.y - origin_y), Float4)};
}

/* The offsets are from the lowest pixel of the shape's box. */
static inline Float4 plane_at(const QuadPlane *plane, QuadOffsets offsets)
{
    return plane->start + (plane->per_x * offsets.x + plane->per_y * offsets.y);
}

/* Fills the rows of gl_FragCoord from window coordinates, depth and 1/w. */
static inline void store_coordinate(const FragmentPlan *plan, Row *rows, uint32_t slot,
                                    const Float4 at[4])
{
    Float4 y = at[1];
    if (plan->counts_from_top) y = (float)plan->target->height - y;
    rows += plan->coordinate_row;
    *row_floats(rows, 0, slot) = at[0] + plan->coordinate_offset;
    *row_floats(rows, 1, slot) = y + plan->coordinate_offset;
    *row_floats(rows, 2, slot) = at[2];
    *row_floats(rows, 3, slot) = at[3];
}

/* ROW_DEPTH is already filled.  `gradients` is room for one of each of the plan's interpolants. */
void interpolate_run(const FragmentPlan *plan, Row *rows, Gradient *gradients, const QuadRun *run);

#endif
