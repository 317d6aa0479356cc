/* tessellate.c - cuts a triangle, a square or a set of lines into primitives.
 *
 * The inside of a patch is regular: a grid for a square, and concentric rings for a triangle.  Each
 * outer edge is cut by its own level and then stitched to the side that faces it.  All sides run
 * counter-clockwise.
 *
 * Cuts lie on a grid of 2^-23 and mirror about one half, so x and 1 - x are both exact: two patches
 * that share an edge meet without cracks, whichever way each runs along it. */
#include "exec/raster/tessellate.h"

#include <math.h>

enum { ONE = 1 << 23 };

/* Where an edge is cut, from 0 to ONE. */
typedef struct Cuts {
    uint32_t segments;
    int32_t at[TESSELLATION_MAX_LEVEL + 1];
} Cuts;

/* The points along one side of a ring, with both its corners. */
typedef struct Side {
    uint32_t segments;
    uint32_t point[TESSELLATION_MAX_LEVEL + 1];
} Side;

typedef struct Tessellator {
    Arena *arena;
    Tessellation *out;
    const TessellationMode *mode;
} Tessellator;

static Cuts cut_edge(float level, Spacing spacing)
{
    double least = spacing == SPACING_FRACTIONAL_EVEN ? 2 : 1;
    double most = TESSELLATION_MAX_LEVEL - (spacing == SPACING_FRACTIONAL_ODD);
    double clamped = level > least ? MIN(level, most) : least;
    uint32_t segments = (uint32_t)ceil(clamped);
    if (spacing == SPACING_EQUAL) clamped = segments;
    if (spacing == SPACING_FRACTIONAL_EVEN) segments += segments % 2;
    if (spacing == SPACING_FRACTIONAL_ODD) segments |= 1;

    /* The two segments that may be shorter are the middle ones, or lie beside the middle one. */
    Cuts cuts = {.segments = segments};
    for (uint32_t i = 0; i <= segments / 2; i++) {
        double at = i < segments / 2 ? i / clamped : 0.5 - (segments % 2) * 0.5 / clamped;
        cuts.at[i] = (int32_t)(at * ONE + 0.5);
        cuts.at[segments - i] = ONE - cuts.at[i];
    }
    return cuts;
}

/* An inner level of one counts as just over one, unless the patch is not cut at all. */
static Cuts cut_inside(float level, Spacing spacing)
{
    return cut_edge(level > 1 ? level : 1.00001F, spacing);
}

static bool is_uncut(const float *levels, uint32_t count, Spacing spacing)
{
    for (uint32_t i = 0; i < count; i++)
        if (levels[i] > 1) return false;
    return spacing != SPACING_FRACTIONAL_EVEN;
}

static uint32_t add_point(const Tessellator *t, int32_t u, int32_t v, int32_t w)
{
    uint32_t index = t->out->points.count;
    ARRAY_PUSH(t->arena, &t->out->points,
               (DomainPoint){{(float)u / ONE, (float)v / ONE, (float)w / ONE}});
    if (t->mode->makes_points) ARRAY_PUSH(t->arena, &t->out->indices, index);
    return index;
}

static void add_index(const Tessellator *t, uint32_t point)
{
    if (!t->mode->makes_points) ARRAY_PUSH(t->arena, &t->out->indices, point);
}

static void add_triangle(const Tessellator *t, uint32_t a, uint32_t b, uint32_t c)
{
    bool flips = t->mode->winding == WINDING_CW;
    add_index(t, a);
    add_index(t, flips ? c : b);
    add_index(t, flips ? b : c);
}

/* Fills the strip between two sides, always taking the segment whose middle comes first. */
static void stitch(const Tessellator *t, const Side *outer, const Side *inner)
{
    uint32_t i = 0;
    uint32_t j = 0;
    while (i < outer->segments || j < inner->segments) {
        bool outer_is_behind = (2 * i + 1) * (inner->segments + 2) <= (2 * j + 3) * outer->segments;
        if (j == inner->segments || (i < outer->segments && outer_is_behind)) {
            add_triangle(t, outer->point[i], outer->point[i + 1], inner->point[j]);
            i++;
        } else {
            add_triangle(t, outer->point[i], inner->point[j + 1], inner->point[j]);
            j++;
        }
    }
}

/* Each side ends at the corner where the next begins. */
static void close_ring(Side *ring, uint32_t side_count)
{
    for (uint32_t s = 0; s < side_count; s++)
        ring[s].point[ring[s].segments] = ring[(s + 1) % side_count].point[0];
}

/* Side `s` of the ring that is `depth` cuts inside the triangle.  Its points lie on the
 * perpendiculars through the cuts of the outer edge. */
static void triangle_side(const Tessellator *t, Side *side, uint32_t s, const Cuts *cuts,
                          uint32_t depth)
{
    int32_t inset = cuts->at[depth] / 3;
    side->segments = cuts->segments - 2 * depth;
    for (uint32_t i = 0; i < side->segments; i++) {
        int32_t at[3];
        at[s] = ONE - cuts->at[depth + i] - inset;
        at[(s + 1) % 3] = cuts->at[depth + i] - inset;
        at[(s + 2) % 3] = 2 * inset;
        side->point[i] = add_point(t, at[0], at[1], at[2]);
    }
}

static void tessellate_triangle(const Tessellator *t, const TessellationLevels *levels)
{
    Spacing spacing = t->mode->spacing;
    Side rings[2][3];
    Side *ring = rings[0];
    for (uint32_t s = 0; s < 3; s++) {
        Cuts cuts = cut_edge(levels->outer[(s + 2) % 3], spacing);
        triangle_side(t, &ring[s], s, &cuts, 0);
    }
    close_ring(ring, 3);

    bool is_whole = is_uncut(levels->outer, 3, spacing) && is_uncut(levels->inner, 1, spacing);
    Cuts cuts = is_whole ? cut_edge(1, spacing) : cut_inside(levels->inner[0], spacing);
    for (uint32_t depth = 1; 2 * depth <= cuts.segments; depth++) {
        Side *inner = rings[depth % 2];
        for (uint32_t s = 0; s < 3; s++)
            triangle_side(t, &inner[s], s, &cuts, depth);
        if (inner[0].segments == 0)
            inner[0].point[0] = inner[1].point[0] = inner[2].point[0] =
                add_point(t, ONE / 3, ONE / 3, ONE - 2 * (ONE / 3));
        close_ring(inner, 3);
        for (uint32_t s = 0; s < 3; s++)
            stitch(t, &ring[s], &inner[s]);
        ring = inner;
    }
    if (cuts.segments % 2) add_triangle(t, ring[0].point[0], ring[1].point[0], ring[2].point[0]);
}

/* The sides of a square, from the corner at the origin. */
static const struct {
    int8_t start[2], direction[2];
    uint8_t level;
} SQUARE_SIDES[4] = {
    {{0, 0}, {1, 0}, 1},
    {{1, 0}, {0, 1}, 2},
    {{1, 1}, {-1, 0}, 3},
    {{0, 1}, {0, -1}, 0},
};

static void square_outline(const Tessellator *t, Side ring[4], const TessellationLevels *levels)
{
    for (uint32_t s = 0; s < 4; s++) {
        const int8_t *start = SQUARE_SIDES[s].start;
        const int8_t *direction = SQUARE_SIDES[s].direction;
        Cuts cuts = cut_edge(levels->outer[SQUARE_SIDES[s].level], t->mode->spacing);
        ring[s].segments = cuts.segments;
        for (uint32_t i = 0; i < cuts.segments; i++)
            ring[s].point[i] = add_point(t, start[0] * ONE + direction[0] * cuts.at[i],
                                         start[1] * ONE + direction[1] * cuts.at[i], 0);
    }
    close_ring(ring, 4);
}

static void tessellate_square(const Tessellator *t, const TessellationLevels *levels)
{
    Spacing spacing = t->mode->spacing;
    Side ring[4];
    square_outline(t, ring, levels);
    if (is_uncut(levels->outer, 4, spacing) && is_uncut(levels->inner, 2, spacing)) {
        add_triangle(t, ring[0].point[0], ring[1].point[0], ring[2].point[0]);
        add_triangle(t, ring[0].point[0], ring[2].point[0], ring[3].point[0]);
        return;
    }

    Cuts across = cut_inside(levels->inner[0], spacing);
    Cuts up = cut_inside(levels->inner[1], spacing);
    uint32_t cells[2] = {across.segments - 2, up.segments - 2};
    uint32_t pitch = cells[0] + 1;
    uint32_t first = t->out->points.count;
    for (uint32_t y = 0; y <= cells[1]; y++) {
        for (uint32_t x = 0; x <= cells[0]; x++) {
            uint32_t point = add_point(t, across.at[x + 1], up.at[y + 1], 0);
            if (x == 0 || y == 0) continue;
            add_triangle(t, point - pitch - 1, point - pitch, point);
            add_triangle(t, point - pitch - 1, point, point - 1);
        }
    }
    for (uint32_t s = 0; s < 4; s++) {
        const int8_t *start = SQUARE_SIDES[s].start;
        const int8_t *direction = SQUARE_SIDES[s].direction;
        Side inner = {.segments = cells[s % 2]};
        for (uint32_t i = 0; i <= inner.segments; i++)
            inner.point[i] = first + start[0] * cells[0] + direction[0] * i +
                             (start[1] * cells[1] + direction[1] * i) * pitch;
        stitch(t, &ring[s], &inner);
    }
}

static void tessellate_isolines(const Tessellator *t, const TessellationLevels *levels)
{
    Cuts lines = cut_edge(levels->outer[0], SPACING_EQUAL);
    Cuts along = cut_edge(levels->outer[1], t->mode->spacing);
    for (uint32_t line = 0; line < lines.segments; line++) {
        for (uint32_t i = 0; i <= along.segments; i++) {
            uint32_t point = add_point(t, along.at[i], lines.at[line], 0);
            if (i == 0) continue;
            add_index(t, point - 1);
            add_index(t, point);
        }
    }
}

void tessellate(Arena *arena, Tessellation *out, const TessellationMode *mode,
                const TessellationLevels *levels)
{
    Primitive domain = mode->domain;
    uint32_t edges = domain == PRIMITIVE_ISOLINES ? 2 : domain == PRIMITIVE_TRIANGLES ? 3 : 4;
    for (uint32_t i = 0; i < edges; i++)
        if (!(levels->outer[i] > 0)) return; /* NaN too */

    Tessellator t = {arena, out, mode};
    if (domain == PRIMITIVE_ISOLINES)
        tessellate_isolines(&t, levels);
    else if (domain == PRIMITIVE_TRIANGLES)
        tessellate_triangle(&t, levels);
    else
        tessellate_square(&t, levels);
}
