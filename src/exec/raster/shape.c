/* shape.c - set-up: from corners on the screen to a box, edges and planes.
 *
 * Coverage is decided in integers alone.  A sample exactly on an edge belongs to the shape if that
 * is a left edge, or a level one on the side of row 0: the top-left rule, in the order that rows
 * lie in memory.  So shapes that share an edge cover each sample on it exactly once. */
#include "exec/raster/shape.h"

#include <stdlib.h>

enum { HALF_PIXEL = SUBPIXELS / 2 };

/* The first pixel whose centre is at or past a position. */
static int32_t pixel_from(int32_t position)
{
    return (position + HALF_PIXEL - 1) >> SUBPIXEL_BITS;
}

/* Keeps what lies to the left of the way from `start` along (dx, dy). */
static Edge edge_along(const int32_t start[2], int32_t dx, int32_t dy)
{
    bool owns_ties = dy < 0 || (dy == 0 && dx > 0);
    return (Edge){-dy, dx, (int64_t)dy * start[0] - (int64_t)dx * start[1] - !owns_ties};
}

bool shape_may_touch(const Shape *shape, Box box)
{
    for (const Edge *edge = shape->edges; edge < shape->edges + COUNT_OF(shape->edges); edge++) {
        int64_t x = edge->a > 0 ? box.high[0] : box.low[0];
        int64_t y = edge->b > 0 ? box.high[1] : box.low[1];
        if ((edge->a * x + edge->b * y) * SUBPIXELS + edge->c < 0) return false;
    }
    return true;
}

static float in_pixels(int32_t subpixels)
{
    return (float)subpixels * (1.0F / SUBPIXELS);
}

/* Completes planes whose slopes are set, given their values at one corner. */
static void anchor_planes(Shape *shape, const int32_t at[2], Float4 values)
{
    Planes *planes = &shape->planes;
    float dx = in_pixels(shape->box.low[0] * SUBPIXELS + HALF_PIXEL - at[0]);
    float dy = in_pixels(shape->box.low[1] * SUBPIXELS + HALF_PIXEL - at[1]);
    planes->at_origin = values + (planes->per_x * dx + planes->per_y * dy);
}

bool shape_triangle(Shape *shape, const Corner *const corners[3], Box bounds, int32_t reach)
{
    const Corner *a = corners[0];
    const Corner *b = corners[1];
    const Corner *c = corners[2];
    Box box;
    for (uint32_t axis = 0; axis < 2; axis++) {
        box.low[axis] = pixel_from(MIN(a->at[axis], MIN(b->at[axis], c->at[axis])) - reach);
        box.high[axis] = pixel_from(MAX(a->at[axis], MAX(b->at[axis], c->at[axis])) + reach);
    }
    shape->box = box_intersect(box, bounds);
    if (box_is_empty(shape->box)) return false;

    int32_t ab[2] = {b->at[0] - a->at[0], b->at[1] - a->at[1]};
    int32_t ac[2] = {c->at[0] - a->at[0], c->at[1] - a->at[1]};
    shape->edges[0] = edge_along(a->at, ab[0], ab[1]);
    shape->edges[1] = edge_along(b->at, ac[0] - ab[0], ac[1] - ab[1]);
    shape->edges[2] = edge_along(c->at, -ac[0], -ac[1]);

    double scale = SUBPIXELS / (double)corners_area(a, b, c);
    Float4 to_b = b->values - a->values;
    Float4 to_c = c->values - a->values;
    shape->planes.per_x = to_b * (float)(ac[1] * scale) - to_c * (float)(ab[1] * scale);
    shape->planes.per_y = to_c * (float)(ab[0] * scale) - to_b * (float)(ac[0] * scale);
    anchor_planes(shape, a->at, a->values);
    return true;
}

/* OpenGL 4.6 section 14.5.1.  Along its longer axis a line takes the pixels whose centres it
 * passes, from its start up to but not including its end, and across that axis a run of
 * its width. */
bool shape_line(Shape *shape, const Corner *from, const Corner *to, Box bounds, int32_t width)
{
    int32_t delta[2] = {to->at[0] - from->at[0], to->at[1] - from->at[1]};
    uint32_t major = abs(delta[1]) > abs(delta[0]);
    uint32_t minor = 1 - major;
    int32_t backward = delta[major] < 0;
    Box box;
    box.low[major] = pixel_from(MIN(from->at[major], to->at[major]) + backward);
    box.high[major] = pixel_from(MAX(from->at[major], to->at[major]) + backward);
    box.low[minor] = pixel_from(MIN(from->at[minor], to->at[minor]) - width / 2);
    box.high[minor] = pixel_from(MAX(from->at[minor], to->at[minor]) + width / 2);
    shape->box = box_intersect(box, bounds);
    if (box_is_empty(shape->box)) return false;

    int32_t leftward = (major == 0) == (delta[major] > 0) ? width / 2 : -width / 2;
    int32_t right[2] = {from->at[0], from->at[1]};
    int32_t left[2] = {from->at[0], from->at[1]};
    right[minor] -= leftward;
    left[minor] += leftward;
    shape->edges[0] = edge_along(right, delta[0], delta[1]);
    shape->edges[1] = edge_along(left, -delta[0], -delta[1]);
    shape->edges[2] = (Edge){0};

    double scale = SUBPIXELS / ((double)delta[0] * delta[0] + (double)delta[1] * delta[1]);
    Float4 change = to->values - from->values;
    shape->planes.per_x = change * (float)(delta[0] * scale);
    shape->planes.per_y = change * (float)(delta[1] * scale);
    anchor_planes(shape, from->at, from->values);
    return true;
}

bool shape_point(Shape *shape, const Corner *center, Box bounds, int32_t size)
{
    Box box;
    for (uint32_t axis = 0; axis < 2; axis++) {
        box.low[axis] = pixel_from(center->at[axis] - size / 2);
        box.high[axis] = pixel_from(center->at[axis] - size / 2 + size);
    }
    shape->box = box_intersect(box, bounds);
    if (box_is_empty(shape->box)) return false;
    memset(shape->edges, 0, sizeof shape->edges);

    Float4 values = center->values;
    float slope = values[PLANE_INVERSE_W] / in_pixels(size);
    values[PLANE_WEIGHT_1] = values[PLANE_WEIGHT_2] = 0.5F * values[PLANE_INVERSE_W];
    shape->planes.per_x = (Float4){slope, 0, 0, 0};
    shape->planes.per_y = (Float4){0, -slope, 0, 0}; /* t is 0 at the top */
    anchor_planes(shape, center->at, values);
    return true;
}
