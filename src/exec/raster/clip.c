/* clip.c - Sutherland-Hodgman clipping, of positions alone.
 *
 * The sides of the view are left to the viewport's box, so only primitives that cross the near or
 * far plane, a user's plane or the distant guard band are cut.  A new corner records how much of
 * each original vertex it holds.  It is always found from the inner end of an edge, so neighbours
 * agree on it to the bit. */
#include "exec/raster/clip.h"

#include "exec/pipeline/ports.h"
#include "exec/raster/prefetch.h"

#include <math.h>

enum {
    VIEW_PLANES = 7, /* the low x, y and z, then w, then the high x, y and z */
    PLANE_W = 3,
    /* Each plane adds one corner to a convex polygon; the rest is room for rounding. */
    POLYGON_MAX_CORNERS = 2 * (3 + VIEW_PLANES + USER_CLIP_PLANES),
    MAX_POINT_SIZE = 2048,
    SHAPES_RESERVED = 512,
};

/* Keeps 1/w finite. */
#define LEAST_W 1e-30F

typedef struct ClipVertex {
    Float4 position;
    Float4 weights; /* the first two elements, as in PlaneIndex */
    Float4 distances[USER_CLIP_PLANES / 4];
} ClipVertex;

typedef struct Polygon {
    ClipVertex corners[POLYGON_MAX_CORNERS];
    uint32_t count;
} Polygon;

/* A stream on its way.  The viewport and the face are those of the primitive at hand. */
typedef struct Clipping {
    const Clipper *clipper;
    const Viewport *viewport;
    Arena *arena;
    Shapes *shapes;
    Face face;
} Clipping;

static const Float4 VERTEX_WEIGHTS[3] = {{0, 0, 0, 0}, {1, 0, 0, 0}, {0, 1, 0, 0}};

static int32_t pixel_bound(float position)
{
    return (int32_t)ceilf(fminf(fmaxf(position - 0.5F, 0), TARGET_MAX_SIZE));
}

Viewport viewport_make(const ShaleViewport *viewport, Box scissor, bool z_starts_at_zero)
{
    float near = fminf(fmaxf(viewport->near_depth, 0), 1);
    float far = fminf(fmaxf(viewport->far_depth, 0), 1);
    Float4 scale = {viewport->width / 2, viewport->height / 2, (far - near) / 2, 0};
    Float4 center = scale + (Float4){viewport->x, viewport->y, near, 0};
    if (z_starts_at_zero) {
        scale[2] = far - near;
        center[2] = near;
    }
    Float4 to_subpixels = {SUBPIXELS, SUBPIXELS, 1, 1};
    Box box = {
        {pixel_bound(viewport->x), pixel_bound(viewport->y)},
        {pixel_bound(viewport->x + viewport->width), pixel_bound(viewport->y + viewport->height)}};
    Viewport made = {.scale = scale * to_subpixels,
                     .center = center * to_subpixels,
                     .guard_low = {-1, -1, z_starts_at_zero ? 0 : -1, 0},
                     .guard_high = {1, 1, 1, 1},
                     .depth_low = MIN(near, far),
                     .depth_high = MAX(near, far),
                     .scissor = scissor,
                     .bounds = box_intersect(box, scissor)};
    for (uint32_t axis = 0; axis < 2 && !box_is_empty(box); axis++) {
        made.guard_low[axis] = (-GUARD_BAND - center[axis]) / scale[axis];
        made.guard_high[axis] = (TARGET_MAX_SIZE + GUARD_BAND - center[axis]) / scale[axis];
    }
    return made;
}

static Float4 words_at(const uint32_t *vertex, uint32_t word)
{
    return *(const Float4 *)(vertex + word);
}

static float user_distance(const UserPlane *plane, const uint32_t *vertex)
{
    if (!plane->has_equation) return float_from_bits(vertex[plane->word]);
    Float4 terms = plane->equation * words_at(vertex, plane->word);
    return (terms[0] + terms[1]) + (terms[2] + terms[3]);
}

/* A bit for each plane that a vertex is outside; NaN is outside all. */
static inline uint32_t planes_outside(const Clipping *clipping, const uint32_t *vertex)
{
    const Viewport *viewport = clipping->viewport;
    Float4 position = words_at(vertex, VERTEX_POSITION);
    Float4 low = viewport->guard_low * position[3] + (Float4){0, 0, 0, LEAST_W};
    uint32_t inside = int4_signs(position >= low) |
                      int4_signs(position <= viewport->guard_high * position[3]) << 4;
    uint32_t outside = ~inside & ((1U << VIEW_PLANES) - 1);
    for (uint32_t i = 0; i < clipping->clipper->plane_count; i++)
        if (!(user_distance(&clipping->clipper->planes[i], vertex) >= 0))
            outside |= 1U << (VIEW_PLANES + i);
    return outside;
}

static float distance_inside(const Viewport *viewport, const ClipVertex *vertex, uint32_t plane)
{
    Float4 at = vertex->position;
    if (plane < PLANE_W) return at[plane] - viewport->guard_low[plane] * at[3];
    if (plane == PLANE_W) return at[3] - LEAST_W;
    if (plane < VIEW_PLANES) return viewport->guard_high[plane - 4] * at[3] - at[plane - 4];
    return vertex->distances[(plane - VIEW_PLANES) / 4][(plane - VIEW_PLANES) % 4];
}

static Float4 blend(Float4 from, Float4 to, double amount)
{
    Float4 result;
    for (uint32_t i = 0; i < 4; i++)
        result[i] = (float)(from[i] + ((double)to[i] - from[i]) * amount);
    return result;
}

static ClipVertex crossing(const ClipVertex *inner, double inner_distance, const ClipVertex *outer,
                           double outer_distance)
{
    double amount = inner_distance / (inner_distance - outer_distance);
    ClipVertex made = {.position = blend(inner->position, outer->position, amount),
                       .weights = blend(inner->weights, outer->weights, amount)};
    for (uint32_t i = 0; i < COUNT_OF(made.distances); i++)
        made.distances[i] = blend(inner->distances[i], outer->distances[i], amount);
    return made;
}

/* Two corners are a line, which has no edge back to its start. */
static void cut_polygon(const Viewport *viewport, const Polygon *in, uint32_t plane, Polygon *out)
{
    out->count = 0;
    for (uint32_t i = 0; i < in->count && out->count + 2 <= POLYGON_MAX_CORNERS; i++) {
        const ClipVertex *from = &in->corners[i];
        const ClipVertex *to = &in->corners[(i + 1) % in->count];
        float from_distance = distance_inside(viewport, from, plane);
        float to_distance = distance_inside(viewport, to, plane);
        if (from_distance >= 0) out->corners[out->count++] = *from;
        if (in->count == 2 && i == 1) break;
        if (from_distance > 0 && to_distance < 0)
            out->corners[out->count++] = crossing(from, from_distance, to, to_distance);
        else if (from_distance < 0 && to_distance > 0)
            out->corners[out->count++] = crossing(to, to_distance, from, from_distance);
    }
}

static inline Corner project(const Viewport *viewport, Float4 position, Float4 weights)
{
    const float low = -(GUARD_BAND + 1.0F) * SUBPIXELS;
    const float high = (TARGET_MAX_SIZE + GUARD_BAND + 1.0F) * SUBPIXELS;
    float inverse_w = 1 / position[3];
    Float4 window = position * inverse_w * viewport->scale + viewport->center;
    Int4 doubled = __builtin_convertvector(float4_clamp(window, low, high) * 2.0F, Int4);
    Int4 rounded = (doubled + 1 + (doubled >> 31)) >> 1;
    Float4 values = weights * inverse_w;
    return (Corner){{rounded[0], rounded[1]}, {values[0], values[1], window[2], inverse_w}};
}

static Shape *next_shape(const Clipping *clipping)
{
    enum { AHEAD = 12 };
    Shapes *shapes = clipping->shapes;
    ARRAY_RESERVE(clipping->arena, shapes, 1);
    Shape *next = &shapes->items[shapes->count];
    if (shapes->count + AHEAD < shapes->capacity) prefetch_to_write(next + AHEAD, sizeof *next);
    return next;
}

static void keep_shape(const Clipping *clipping)
{
    clipping->shapes->items[clipping->shapes->count++].face = clipping->face;
}

static int32_t size_in_subpixels(float size)
{
    return (int32_t)(fminf(fmaxf(size, 1), MAX_POINT_SIZE) * SUBPIXELS);
}

static void add_point(const Clipping *clipping, const uint32_t *vertex)
{
    Float4 position = words_at(vertex, VERTEX_POSITION);
    if (!(fabsf(position[0]) <= position[3] && fabsf(position[1]) <= position[3])) return;

    Clipping point = *clipping;
    point.face.vertices[0] = point.face.vertices[1] = point.face.vertices[2] = vertex;
    float size = clipping->clipper->point_size;
    if (!(size > 0)) size = float_from_bits(vertex[VERTEX_POINT_SIZE]);
    Corner center = project(point.viewport, position, VERTEX_WEIGHTS[0]);
    if (shape_point(next_shape(&point), &center, point.viewport->scissor, size_in_subpixels(size)))
        keep_shape(&point);
}

static void add_line(const Clipping *clipping, const Corner *from, const Corner *to)
{
    int32_t width = size_in_subpixels(roundf(clipping->clipper->line_width));
    if (shape_line(next_shape(clipping), from, to, clipping->viewport->bounds, width))
        keep_shape(clipping);
}

static inline void add_triangle(const Clipping *clipping, const Corner *a, const Corner *b,
                                const Corner *c)
{
    int64_t area = corners_area(a, b, c);
    const Corner *corners[3] = {a, area > 0 ? b : c, area > 0 ? c : b};
    if (area != 0 && shape_triangle(next_shape(clipping), corners, clipping->viewport->bounds,
                                    clipping->clipper->sample_reach))
        keep_shape(clipping);
}

static bool is_back(const Clipper *clipper, int64_t area)
{
    return clipper->front_is_clockwise ? area >= 0 : area <= 0;
}

static bool is_culled(const Clipper *clipper, int64_t area)
{
    return clipper->cull & (is_back(clipper, area) ? SHALE_CULL_BACK : SHALE_CULL_FRONT);
}

static void add_polygon(Clipping *clipping, const Corner *corners, uint32_t count)
{
    const Clipper *clipper = clipping->clipper;
    int64_t area = 0;
    for (uint32_t i = 2; i < count; i++)
        area += corners_area(&corners[0], &corners[i - 1], &corners[i]);
    if (is_culled(clipper, area)) return;
    clipping->face.is_back = is_back(clipper, area);

    switch (clipper->polygon_mode) {
    case SHALE_POLYGON_FILL:
        for (uint32_t i = 2; i < count; i++)
            add_triangle(clipping, &corners[0], &corners[i - 1], &corners[i]);
        break;
    case SHALE_POLYGON_LINE:
        for (uint32_t i = 0; i < count; i++)
            add_line(clipping, &corners[i], &corners[(i + 1) % count]);
        break;
    case SHALE_POLYGON_POINT:
        for (uint32_t i = 0; i < 3; i++)
            if (!planes_outside(clipping, clipping->face.vertices[i]))
                add_point(clipping, clipping->face.vertices[i]);
        break;
    }
}

/* Returns how many corners are left of a line or triangle that is outside some planes. */
NO_INLINE static uint32_t cut_and_project(const Clipping *clipping, uint32_t arity, uint32_t planes,
                                          Corner *corners)
{
    Polygon polygons[2];
    Polygon *polygon = &polygons[0];
    polygon->count = arity;
    for (uint32_t i = 0; i < arity; i++) {
        const uint32_t *vertex = clipping->face.vertices[i];
        ClipVertex *corner = &polygon->corners[i];
        *corner = (ClipVertex){.position = words_at(vertex, VERTEX_POSITION),
                               .weights = VERTEX_WEIGHTS[i]};
        for (uint32_t p = 0; p < clipping->clipper->plane_count; p++)
            corner->distances[p / 4][p % 4] = user_distance(&clipping->clipper->planes[p], vertex);
    }
    /* The near and far planes go first: they leave little for the others to do. */
    static const uint8_t VIEW_ORDER[VIEW_PLANES] = {2, 6, 0, 1, 4, 5, PLANE_W};
    for (uint32_t i = 0; i < VIEW_PLANES + USER_CLIP_PLANES; i++) {
        uint32_t plane = i < VIEW_PLANES ? VIEW_ORDER[i] : i;
        if (!(planes >> plane & 1)) continue;
        Polygon *cut = &polygons[polygon == polygons];
        cut_polygon(clipping->viewport, polygon, plane, cut);
        polygon = cut;
        if (polygon->count < arity) return 0;
    }
    for (uint32_t i = 0; i < polygon->count; i++) {
        const ClipVertex *corner = &polygon->corners[i];
        if (!(corner->position[3] > 0)) return 0;
        corners[i] = project(clipping->viewport, corner->position, corner->weights);
    }
    return polygon->count;
}

static bool is_culled_by_distance(const Clipper *clipper, const uint32_t *const *vertices,
                                  uint32_t arity)
{
    for (uint32_t word = clipper->cull_word; word < clipper->cull_word + clipper->cull_count;
         word++) {
        uint32_t outside = 0;
        for (uint32_t i = 0; i < arity; i++)
            outside += float_from_bits(vertices[i][word]) < 0;
        if (outside == arity) return true;
    }
    return false;
}

static inline void set_face(Face *face, const Clipper *clipper, const uint32_t *const *vertices,
                            uint32_t arity)
{
    const uint32_t *provoking = vertices[clipper->first_vertex_provokes ? 0 : arity - 1];
    uint32_t layer = provoking[VERTEX_LAYER];
    uint32_t viewport = provoking[VERTEX_VIEWPORT];
    for (uint32_t i = 0; i < 3; i++)
        face->vertices[i] = vertices[i < arity ? i : 0];
    face->provoking = provoking;
    face->layer = (uint16_t)(layer < clipper->layer_count ? layer : 0);
    face->viewport = (uint8_t)(viewport < clipper->viewport_count ? viewport : 0);
}

static void add_primitive(Clipping *clipping, const uint32_t *const *vertices, uint32_t arity)
{
    const Clipper *clipper = clipping->clipper;
    set_face(&clipping->face, clipper, vertices, arity);
    clipping->face.is_back = false;
    clipping->viewport = &clipper->viewports[clipping->face.viewport];
    uint32_t some_outside = 0;
    uint32_t all_outside = UINT32_MAX;
    for (uint32_t i = 0; i < arity; i++) {
        uint32_t outside = planes_outside(clipping, vertices[i]);
        some_outside |= outside;
        all_outside &= outside;
    }
    if (all_outside || is_culled_by_distance(clipper, vertices, arity)) return;
    if (arity == 1) {
        add_point(clipping, vertices[0]);
        return;
    }

    Corner corners[POLYGON_MAX_CORNERS];
    uint32_t count = some_outside ? cut_and_project(clipping, arity, some_outside, corners) : arity;
    for (uint32_t i = 0; i < arity && !some_outside; i++)
        corners[i] =
            project(clipping->viewport, words_at(vertices[i], VERTEX_POSITION), VERTEX_WEIGHTS[i]);
    if (count == 0) return;
    if (arity == 2)
        add_line(clipping, &corners[0], &corners[1]);
    else
        add_polygon(clipping, corners, count);
}

/* ---- Plain triangles ----
 *
 * Most draws are of filled triangles in one viewport, which share their vertices, and of which few
 * are cut.  There each vertex is tested and projected once. */

typedef struct Projection {
    Corner corner; /* with both weights 1 */
    uint32_t planes_outside;
} Projection;

/* NULL if the stream is not of that kind. */
static const Projection *project_vertices(const Clipping *clipping, const Stream *stream)
{
    const Clipper *clipper = clipping->clipper;
    if (stream->arity != 3 || clipper->viewport_count != 1 || clipper->cull_count ||
        clipper->polygon_mode != SHALE_POLYGON_FILL)
        return NULL;
    Projection *projections = ARENA_TAKE_N(clipping->arena, Projection, stream->vertex_count);
    for (size_t i = 0; i < stream->vertex_count; i++) {
        const uint32_t *vertex = stream->vertices + i * clipper->record_words;
        projections[i].corner =
            project(clipping->viewport, words_at(vertex, VERTEX_POSITION), (Float4){1, 1, 0, 0});
        projections[i].planes_outside = planes_outside(clipping, vertex);
    }
    return projections;
}

/* Returns false, and does nothing, if the triangle is outside some plane. */
static inline bool add_plain_triangle(Clipping *clipping, const Stream *stream,
                                      const Projection *projections, const uint32_t indices[3])
{
    static const Int4 KEPT_VALUES[3] = {{0, 0, -1, -1}, {-1, 0, -1, -1}, {0, -1, -1, -1}};
    const Clipper *clipper = clipping->clipper;
    const Projection *at[3] = {&projections[indices[0]], &projections[indices[1]],
                               &projections[indices[2]]};
    if (at[0]->planes_outside | at[1]->planes_outside | at[2]->planes_outside) return false;
    int64_t area = corners_area(&at[0]->corner, &at[1]->corner, &at[2]->corner);
    if (is_culled(clipper, area)) return true;

    const uint32_t *vertices[3];
    Corner corners[3];
    for (size_t i = 0; i < 3; i++) {
        vertices[i] = stream->vertices + (size_t)indices[i] * clipper->record_words;
        corners[i] = at[i]->corner;
        corners[i].values = (Float4)((Int4)at[i]->corner.values & KEPT_VALUES[i]);
    }
    set_face(&clipping->face, clipper, vertices, 3);
    clipping->face.is_back = is_back(clipper, area);
    add_triangle(clipping, &corners[0], &corners[1], &corners[2]);
    return true;
}

Shapes clip_stream(const Clipper *clipper, Arena *arena, const Stream *stream)
{
    Shapes shapes = {0};
    Clipping clipping = {clipper, clipper->viewports, arena, .shapes = &shapes};
    const Projection *projections = project_vertices(&clipping, stream);
    ARRAY_RESERVE(arena, &shapes, MIN(stream->count, SHAPES_RESERVED));

    /* Adjacent vertices are the outer two of four, or the odd ones of six. */
    uint32_t arity = stream->arity > 3 ? stream->arity / 2 : stream->arity;
    size_t skip = stream->arity == 4;
    size_t step = stream->arity == 6 ? 2 : 1;
    for (size_t i = 0; i < stream->count; i++) {
        const uint32_t *indices = &stream->indices[i * stream->arity];
        clipping.face.primitive_id = stream->ids[i];
        if (projections && add_plain_triangle(&clipping, stream, projections, indices)) continue;
        const uint32_t *vertices[3] = {0};
        for (size_t v = 0; v < arity; v++)
            vertices[v] =
                stream->vertices + (size_t)indices[skip + v * step] * clipper->record_words;
        add_primitive(&clipping, vertices, arity);
    }
    return shapes;
}
