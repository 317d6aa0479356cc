/* deferred.c - shades each pixel of a tile once, with every lane at work.
 *
 * A triangle of a few pixels leaves most lanes of its quads idle, and may then be hidden.  Where no
 * fragment needs its neighbours or the target, all shapes are first scanned for depth alone, and
 * each pixel notes the last that passed.  Those pixels are then packed into batches.  Their lanes
 * come from different shapes, so a vector here is four values of one pixel, and four such are
 * transposed into rows.  The arithmetic on each value is that of interpolate.c. */
#include "exec/raster/deferred.h"

#include "exec/raster/interpolate.h"
#include "exec/raster/prefetch.h"
#include "exec/raster/scan.h"

enum {
    SPAN = 4, /* pixels side by side that are scanned at once */
    TILE_PIXELS = TILE_SIZE * TILE_SIZE,
    MOST_MEAN_AREA = 256, /* of the shapes' boxes; quads are faster for larger ones */
};

#define SPAN_X ((Int4){0, 1, 2, 3})

/* One batch.  A place is a pixel's index in its tile. */
typedef struct Fragments {
    const uint16_t *places;
    uint32_t count;
    uint32_t slots; /* of four lanes */
    const Shape *shapes[BATCH_LANES];
    Float4 planes[BATCH_LANES]; /* for each slot, four vectors by PlaneIndex */
} Fragments;

typedef struct DeferredTile {
    uint32_t owners[TILE_PIXELS];        /* 0, or 1 more than the index of the shape seen there */
    uint16_t places[TILE_PIXELS + SPAN]; /* those that have an owner */
    const FragmentPlan *plan;
    Row *rows;
    const Shape *const *shapes;
    Box box;
    DepthTest depth;
    Fragments fragments;
} Tile;

/* ---- Finding the owners ---- */

static inline uint16_t place_of(int32_t x, int32_t y)
{
    return (uint16_t)((y & (TILE_SIZE - 1)) * TILE_SIZE + (x & (TILE_SIZE - 1)));
}

/* Small shapes reach rows in no order that the processor could foresee. */
static void prefetch_pixels(const ShaleSurface *surface, size_t size, Box box)
{
    const char *left = (const char *)surface->pixels + box.low[0] * size;
    for (int32_t y = box.low[1]; y < box.high[1]; y++)
        prefetch_to_write(left + y * surface->row_pitch, (box.high[0] - box.low[0]) * size);
}

static inline Int4 span_of_edge(const Edge *edge, const int32_t sample[2])
{
    return edge_at(edge, sample) + (Int4){0, edge->a, 2 * edge->a, 3 * edge->a};
}

/* All is copied first, for a store to a pixel may alias anything. */
static inline void claim_pixels(Tile *tile, const Shape *shape, uint32_t owner, bool tests_depth)
{
    static const float CENTER[2] = {0.5F, 0.5F};
    const Box box = box_intersect(shape->box, tile->box);
    const int32_t left = box.low[0] & -SPAN;
    const int32_t origin_y = shape->box.low[1];
    const int32_t sample[2] = {left * SUBPIXELS + SUBPIXELS / 2,
                               box.low[1] * SUBPIXELS + SUBPIXELS / 2};
    const Edge edges[3] = {shape->edges[0], shape->edges[1], shape->edges[2]};
    const QuadPlane plane = quad_plane(shape, PLANE_DEPTH, CENTER);
    const Viewport *viewport = &tile->plan->viewports[shape->face.viewport];
    const float depth_low = viewport->depth_low;
    const float depth_high = viewport->depth_high;
    const DepthTest test = tile->depth;
    Int4 first[3];
    for (size_t i = 0; i < 3; i++)
        first[i] = span_of_edge(&edges[i], sample);

    Int4 xs = SPAN_X + left;
    const Int4 origin_x = int4_splat(shape->box.low[0]);
    for (int32_t x = left; x < box.high[0]; x += SPAN, xs += SPAN) {
        Int4 off_columns = (xs - box.low[0]) | (box.high[0] - 1 - xs);
        Int4 at[3] = {first[0], first[1], first[2]};
        QuadOffsets offsets = {__builtin_convertvector(xs - origin_x, Float4),
                               float4_splat((float)(box.low[1] - origin_y))};
        uint32_t *owners = &tile->owners[place_of(x, box.low[1])];
        for (int32_t y = box.low[1]; y < box.high[1]; y++, owners += TILE_SIZE) {
            Int4 pixels = (at[0] | at[1] | at[2] | off_columns) >= 0;
            if (tests_depth) {
                char *address =
                    (char *)test.surface.pixels + y * test.surface.row_pitch + x * sizeof(float);
                Float4 depth = float4_clamp(plane_at(&plane, offsets), depth_low, depth_high);
                Float4 stored;
                memcpy(&stored, address, sizeof stored);
                pixels &= depth_passes(&test, depth, stored);
                Int4 kept = int4_select(pixels, (Int4)depth, (Int4)stored);
                if (test.writes) memcpy(address, &kept, sizeof kept);
            }
            *(Int4 *)owners = int4_select(pixels, int4_splat((int32_t)owner), *(Int4 *)owners);
            for (size_t i = 0; i < 3; i++)
                at[i] += edges[i].b;
            offsets.y += 1.0F;
        }
        for (size_t i = 0; i < 3; i++)
            first[i] += SPAN * edges[i].a;
    }
}

/* Lists the places in the box that have an owner, and repeats the last to fill a span. */
static uint32_t list_places(Tile *tile, Box box)
{
    /* For each set of a span's pixels, their columns, and then how many there are. */
    static const uint16_t SETS[1 << SPAN][SPAN + 1] = {
        {0, 0, 0, 0, 0}, {0, 0, 0, 0, 1}, {1, 0, 0, 0, 1}, {0, 1, 0, 0, 2},
        {2, 0, 0, 0, 1}, {0, 2, 0, 0, 2}, {1, 2, 0, 0, 2}, {0, 1, 2, 0, 3},
        {3, 0, 0, 0, 1}, {0, 3, 0, 0, 2}, {1, 3, 0, 0, 2}, {0, 1, 3, 0, 3},
        {2, 3, 0, 0, 2}, {0, 2, 3, 0, 3}, {1, 2, 3, 0, 3}, {0, 1, 2, 3, 4}};
    typedef uint16_t Places __attribute__((vector_size(2 * SPAN), aligned(2), may_alias));
    uint32_t count = 0;
    for (int32_t y = box.low[1]; y < box.high[1]; y++) {
        for (int32_t x = box.low[0] & -SPAN; x < box.high[0]; x += SPAN) {
            uint16_t place = place_of(x, y);
            const uint16_t *set = SETS[int4_signs(*(Int4 *)&tile->owners[place] > 0)];
            *(Places *)&tile->places[count] = *(const Places *)set + place;
            count += set[SPAN];
        }
    }
    for (uint32_t i = count; i % SPAN; i++)
        tile->places[i] = tile->places[count - 1];
    return count;
}

/* ---- Shading ----
 *
 * Each step goes through a whole batch.  Short loops let the processor overlap their rounds. */

static void find_planes(const Tile *tile, Fragments *fragments)
{
    const uint32_t end = 4 * fragments->slots;
    const uint16_t *places = fragments->places;
    const Box box = tile->box;
    for (uint32_t lane = 0; lane < end; lane++) {
        const Shape *shape = tile->shapes[tile->owners[places[lane]] - 1];
        int32_t x = box.low[0] + places[lane] % TILE_SIZE - shape->box.low[0];
        int32_t y = box.low[1] + places[lane] / TILE_SIZE - shape->box.low[1];
        fragments->shapes[lane] = shape;
        fragments->planes[lane] = shape->planes.at_origin +
                                  (shape->planes.per_x * (float)x + shape->planes.per_y * (float)y);
    }
    for (Float4 *planes = fragments->planes; planes < fragments->planes + end; planes += 4) {
        float4_transpose(planes);
        Float4 w = 1.0F / planes[PLANE_INVERSE_W];
        planes[PLANE_WEIGHT_1] *= w;
        planes[PLANE_WEIGHT_2] *= w;
    }
}

static void fill_bundle(Row *rows, const Fragments *fragments, Bundle bundle)
{
    for (uint32_t slot = 0, end = fragments->slots; slot < end; slot++) {
        const Float4 *weights = &fragments->planes[(size_t)4 * slot];
        Float4 values[4];
#pragma GCC unroll 4
        for (uint32_t i = 0; i < 4; i++) {
            const uint32_t *const *vertices = fragments->shapes[4 * slot + i]->face.vertices;
            Float4 first = *(const Float4 *)&vertices[0][bundle.word];
            Float4 to_second = *(const Float4 *)&vertices[1][bundle.word] - first;
            Float4 to_third = *(const Float4 *)&vertices[2][bundle.word] - first;
            values[i] = first + (to_second * weights[PLANE_WEIGHT_1][i] +
                                 to_third * weights[PLANE_WEIGHT_2][i]);
        }
        float4_transpose(values);
#pragma GCC unroll 4
        for (size_t i = 0; i < 4; i++)
            *row_floats(rows, bundle.rows[i], slot) = values[i];
    }
}

static void fill_flat_rows(const FragmentPlan *plan, Row *rows, const Fragments *fragments)
{
    const Shape *const *shapes = fragments->shapes;
    const uint32_t count = fragments->count;
    for (uint32_t i = plan->linear_end; i < plan->interpolants.count; i++) {
        const Interpolant flat = plan->interpolants.items[i];
        for (uint32_t lane = 0; lane < count; lane++)
            rows[flat.row][lane] =
                shapes[lane]->face.provoking[flat.word[shapes[lane]->face.is_back]];
    }
    for (uint32_t lane = 0; lane < count && plan->facing_row != WORD_NONE; lane++)
        rows[plan->facing_row][lane] = !shapes[lane]->face.is_back;
    for (uint32_t lane = 0; lane < count && plan->primitive_id_row != WORD_NONE; lane++)
        rows[plan->primitive_id_row][lane] = shapes[lane]->face.primitive_id;
}

static void fill_coordinates(const Tile *tile, const Fragments *fragments)
{
    for (uint32_t slot = 0; slot < fragments->slots; slot++) {
        const Float4 *planes = &fragments->planes[(size_t)4 * slot];
        Float4 at[4] = {{0}, {0}, planes[PLANE_DEPTH], planes[PLANE_INVERSE_W]};
        for (uint32_t i = 0, lane = 4 * slot; i < 4; i++, lane++) {
            const Viewport *viewport =
                &tile->plan->viewports[fragments->shapes[lane]->face.viewport];
            int32_t x = tile->box.low[0] + fragments->places[lane] % TILE_SIZE;
            int32_t y = tile->box.low[1] + fragments->places[lane] / TILE_SIZE;
            at[0][i] = (float)x + 0.5F;
            at[1][i] = (float)y + 0.5F;
            at[2][i] = float4_clamp(at[2], viewport->depth_low, viewport->depth_high)[i];
        }
        store_coordinate(tile->plan, tile->rows, slot, at);
    }
}

static void store_colors(const Tile *tile, uint32_t target, const uint16_t *places, uint32_t count)
{
    const FragmentPlan *plan = tile->plan;
    const ShaleSurface *surface = &plan->target->colors[target];
    const size_t size = format_info(plan->colors->formats[target]).size;
    const size_t pitch = surface->row_pitch;
    char *origin = (char *)surface->pixels + tile->box.low[1] * pitch + tile->box.low[0] * size;
    Row *rows = tile->rows + shader_own_row(plan->shader, ROW_COLORS + 4 * target);
    for (uint32_t lane = 0; lane < count; lane++) {
        char *row = origin + places[lane] / TILE_SIZE * pitch;
        size_t column = places[lane] % TILE_SIZE;
        if (LIKELY(size == 4))
            memcpy(row + 4 * column, &rows[0][lane], 4);
        else
            memcpy(row + size * column,
                   (uint32_t[]){rows[0][lane], rows[1][lane], rows[2][lane], rows[3][lane]}, size);
    }
}

static void shade_batch(Worker *worker, Tile *tile, const uint16_t *places, uint32_t count)
{
    const FragmentPlan *plan = tile->plan;
    Fragments *fragments = &tile->fragments;
    fragments->places = places;
    fragments->count = count;
    fragments->slots = (count + 3) / 4;
    find_planes(tile, fragments);
    ARRAY_FOR(i, &plan->bundles)
        fill_bundle(tile->rows, fragments, plan->bundles.items[i]);
    fill_flat_rows(plan, tile->rows, fragments);
    if (plan->coordinate_row != WORD_NONE) fill_coordinates(tile, fragments);
    shader_run(worker, plan->shader, &(Batch){.end = count});
    for (uint32_t target = 0; plan->colors->written >> target; target++)
        if (plan->colors->written >> target & 1) store_colors(tile, target, places, count);
}

/* ---- A tile ---- */

static Tile *tile_open(Worker *worker, const FragmentPlan *plan)
{
    if (!worker->deferred) {
        worker->deferred = worker_take_aligned(worker, sizeof(Tile));
        worker->deferred->plan = plan;
        worker->deferred->rows = shader_rows(worker, plan->shader);
        worker->deferred->depth = depth_test_of(plan);
    }
    Tile *tile = worker->deferred;
    memset(tile->rows[shader_own_row(plan->shader, ROW_COVERAGE)], UINT8_MAX, sizeof(Row));
    return tile;
}

bool deferred_draw(Worker *worker, const FragmentPlan *plan, Box box, const ShapeList *shapes)
{
    if (!plan->may_defer) return false;
    Box touched = BOX_NONE;
    uint64_t area = 0;
    ARRAY_FOR(i, shapes) {
        Box part = box_intersect(shapes->items[i]->box, box);
        touched = box_join(touched, part);
        area += box_area(part);
    }
    bool spans_fit = (uint32_t)((touched.high[0] + SPAN - 1) & -SPAN) <= plan->target->width;
    if (area > (uint64_t)shapes->count * MOST_MEAN_AREA || !spans_fit) return false;

    Tile *tile = tile_open(worker, plan);
    tile->box = box;
    if (plan->tests_depth_early) prefetch_pixels(&plan->target->depth, sizeof(float), touched);
    if (plan->colors->written & 1)
        prefetch_pixels(&plan->target->colors[0], format_info(plan->colors->formats[0]).size,
                        touched);
    tile->shapes = shapes->items;
    ARRAY_FOR(i, shapes) {
        if (plan->tests_depth_early)
            claim_pixels(tile, shapes->items[i], i + 1, true);
        else
            claim_pixels(tile, shapes->items[i], i + 1, false);
    }
    uint32_t seen = list_places(tile, touched);
    for (uint32_t done = 0; done < seen; done += BATCH_LANES)
        shade_batch(worker, tile, tile->places + done, MIN(seen - done, BATCH_LANES));
    memset(&tile->owners[place_of(0, touched.low[1])], 0,
           sizeof(uint32_t) * TILE_SIZE * (touched.high[1] - touched.low[1]));
    return true;
}
