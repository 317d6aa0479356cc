/* quads.c - scans a shape within a tile, four pixels at a time.
 *
 * Quads from many shapes are packed into one batch, so tiny triangles fill the lanes as well as
 * large ones do.  Their inputs are interpolated here, where one vector is one quad and a vertex's
 * values are plain scalars: in the kernel each would be a gather.  Results go to the target in the
 * order that the quads came.  Where the kernel reads the target, a quad that overlaps one already
 * in the batch sends that batch off first. */
#include "exec/raster/quads.h"

enum {
    BATCH_QUADS = BATCH_LANES / 4,
    TILE_QUADS = TILE_SIZE / 2, /* along a side */
    EDGE_LIMIT = 1 << 30,
};

/* An interpolant across one shape.  A flat one has only the bits of `first`. */
typedef struct Gradient {
    Float4 first, to_second, to_third;
} Gradient;

struct FragmentBatch {
    Worker *worker;
    const FragmentPlan *plan;
    Row *rows;
    Row *own_rows;
    Box tile;
    uint32_t sample;
    int32_t sample_at[2]; /* within a pixel, in subpixels */
    Int4 passes_less, passes_equal, passes_greater;

    Gradient *gradients;
    uint32_t count;
    Quad quads[BATCH_QUADS];
    uint8_t viewports[BATCH_QUADS];
    uint8_t pending[TILE_QUADS * TILE_QUADS];    /* the pixels of the tile that the batch holds */
    uint32_t found[TILE_QUADS * TILE_QUADS + 1]; /* see scan() */
};

static const Int4 QUAD_X = {0, 1, 0, 1};
static const Int4 QUAD_Y = {0, 0, 1, 1};

static inline Float4 *floats_at(Row *rows, uint32_t row, uint32_t slot)
{
    return (Float4 *)&rows[row][(size_t)4 * slot];
}

static inline Int4 *words_at(Row *rows, uint32_t row, uint32_t slot)
{
    return (Int4 *)&rows[row][(size_t)4 * slot];
}

static uint8_t *pending_of(FragmentBatch *batch, Quad quad)
{
    return &batch->pending[quad.y % TILE_SIZE / 2 * TILE_QUADS + quad.x % TILE_SIZE / 2];
}

/* ---- The target ---- */

/* Returns those of the pixels that pass. */
static inline Int4 test_depth(const FragmentBatch *batch, Quad quad, Float4 depth, Int4 pixels)
{
    const ShaleSurface *surface = &batch->plan->target->depth;
    Float4 stored = (Float4)quad_load(surface, quad);
    pixels &= ((depth < stored) & batch->passes_less) | ((depth == stored) & batch->passes_equal) |
              ((depth > stored) & batch->passes_greater);
    if (batch->plan->writes_depth)
        quad_store(surface, quad, int4_select(pixels, (Int4)depth, (Int4)stored));
    return pixels;
}

static void load_colors(FragmentBatch *batch, uint32_t target)
{
    const ShaleSurface *surface = &batch->plan->target->colors[target];
    size_t size = format_info(batch->plan->colors->formats[target]).size;
    Row *rows = batch->own_rows + ROW_COLORS + (size_t)4 * target;
    for (uint32_t slot = 0; slot < batch->count; slot++) {
        Quad quad = batch->quads[slot];
        if (size == 4) *words_at(rows, 0, slot) = quad_load(surface, quad);
        for (uint32_t pixel = 0; pixel < 4 && size != 4; pixel++) {
            uint32_t words[4] = {0};
            if (quad.present >> pixel & 1)
                memcpy(words, quad_pixel(surface, quad, size, pixel), size);
            for (uint32_t word = 0; word < 4; word++)
                rows[word][4 * slot + pixel] = words[word];
        }
    }
}

static void store_colors(FragmentBatch *batch, uint32_t target)
{
    const ShaleSurface surface = batch->plan->target->colors[target];
    size_t size = format_info(batch->plan->colors->formats[target]).size;
    Row *rows = batch->own_rows + ROW_COLORS + (size_t)4 * target;
    for (uint32_t slot = 0; slot < batch->count; slot++) {
        Quad quad = batch->quads[slot];
        Int4 kept = *words_at(batch->own_rows, ROW_SURVIVORS, slot);
        if (size == 4) {
            quad_store(&surface, quad,
                       int4_select(kept, *words_at(rows, 0, slot), quad_load(&surface, quad)));
            continue;
        }
        for (uint32_t pixel = 0; pixel < 4; pixel++) {
            uint32_t lane = 4 * slot + pixel;
            uint32_t words[4] = {rows[0][lane], rows[1][lane], rows[2][lane], rows[3][lane]};
            if (kept[pixel]) memcpy(quad_pixel(&surface, quad, size, pixel), words, size);
        }
    }
}

static void test_depth_late(FragmentBatch *batch)
{
    for (uint32_t slot = 0; slot < batch->count; slot++) {
        const Viewport *viewport = &batch->plan->viewports[batch->viewports[slot]];
        Float4 depth = float4_clamp(*floats_at(batch->own_rows, ROW_DEPTH, slot),
                                    viewport->depth_low, viewport->depth_high);
        Int4 *survivors = words_at(batch->own_rows, ROW_SURVIVORS, slot);
        *survivors = test_depth(batch, batch->quads[slot], depth, *survivors);
    }
}

void quads_flush(FragmentBatch *batch)
{
    const FragmentPlan *plan = batch->plan;
    if (!batch->count) return;
    for (uint32_t target = 0; plan->colors->read >> target; target++)
        if (plan->colors->read >> target & 1) load_colors(batch, target);
    shader_run(batch->worker, plan->shader,
               &(Batch){.end = 4 * batch->count, .sample = batch->sample});
    if (plan->tests_depth_late) test_depth_late(batch);
    for (uint32_t target = 0; plan->colors->written >> target; target++)
        if (plan->colors->written >> target & 1) store_colors(batch, target);

    for (uint32_t slot = 0; slot < batch->count && plan->colors->read; slot++)
        *pending_of(batch, batch->quads[slot]) = 0;
    batch->count = 0;
}

/* ---- Interpolation ---- */

static void find_gradients(FragmentBatch *batch, const Face *face)
{
    const FragmentPlan *plan = batch->plan;
    const Interpolant *interpolants = plan->interpolants.items;
    const Face own = *face; /* which the stores then cannot alias */
    Gradient *gradients = batch->gradients;
    uint32_t i = 0;
    for (uint32_t end = plan->linear_end; i < end; i++) {
        uint32_t word = interpolants[i].word[own.is_back];
        Float4 first = float4_splat(float_from_bits(own.vertices[0][word]));
        gradients[i] = (Gradient){first, float_from_bits(own.vertices[1][word]) - first,
                                  float_from_bits(own.vertices[2][word]) - first};
    }
    for (; i < plan->interpolants.count; i++)
        gradients[i].first =
            (Float4)int4_splat((int32_t)own.provoking[interpolants[i].word[own.is_back]]);
}

static inline void interpolate(FragmentBatch *batch, uint32_t first, uint32_t end, Float4 second,
                               Float4 third)
{
    const Interpolant *interpolants = batch->plan->interpolants.items;
    const Gradient *gradients = batch->gradients;
    Row *rows = batch->rows;
    uint32_t slot = batch->count;
    for (uint32_t i = first; i < end; i++)
        *floats_at(rows, interpolants[i].row, slot) =
            gradients[i].first + (gradients[i].to_second * second + gradients[i].to_third * third);
}

static float vertex_w(const Face *face, uint32_t index)
{
    return float_from_bits(face->vertices[index][VERTEX_POSITION + 3]);
}

/* The planes of a shape at the four pixels of a quad. */
typedef struct QuadValues {
    Float4 of[4]; /* by PlaneIndex */
} QuadValues;

static void set_builtins(FragmentBatch *batch, const Face *face, Quad quad,
                         const QuadValues *values)
{
    const FragmentPlan *plan = batch->plan;
    Row *rows = batch->rows;
    uint32_t slot = batch->count;
    if (plan->coordinate_row != WORD_NONE) {
        float within[2] = {0.5F, 0.5F};
        for (uint32_t axis = 0; axis < 2 && plan->is_per_sample; axis++)
            within[axis] = (float)batch->sample_at[axis] / SUBPIXELS;
        Float4 x = __builtin_convertvector(QUAD_X + quad.x, Float4) + within[0];
        Float4 y = __builtin_convertvector(QUAD_Y + quad.y, Float4) + within[1];
        if (plan->counts_from_top) y = (float)plan->target->height - y;
        *floats_at(rows, plan->coordinate_row, slot) = x + plan->coordinate_offset;
        *floats_at(rows, plan->coordinate_row + 1, slot) = y + plan->coordinate_offset;
        *floats_at(rows, plan->coordinate_row + 2, slot) = values->of[PLANE_DEPTH];
        *floats_at(rows, plan->coordinate_row + 3, slot) = values->of[PLANE_INVERSE_W];
    }
    for (uint32_t axis = 0; axis < 2 && plan->point_coord_row != WORD_NONE; axis++)
        *floats_at(rows, plan->point_coord_row + axis, slot) =
            values->of[PLANE_WEIGHT_1 + axis] / values->of[PLANE_INVERSE_W];
    if (plan->facing_row != WORD_NONE)
        *words_at(rows, plan->facing_row, slot) = int4_splat(!face->is_back);
    if (plan->primitive_id_row != WORD_NONE)
        *words_at(rows, plan->primitive_id_row, slot) = int4_splat((int32_t)face->primitive_id);
}

static inline void add_quad(FragmentBatch *batch, const Face *face, Quad quad, Int4 pixels,
                            const QuadValues *values)
{
    const FragmentPlan *plan = batch->plan;
    uint32_t slot = batch->count;
    Float4 second = values->of[PLANE_WEIGHT_1];
    Float4 third = values->of[PLANE_WEIGHT_2];
    Float4 w = 1.0F / values->of[PLANE_INVERSE_W];
    interpolate(batch, 0, plan->perspective_end, second * w, third * w);
    if (plan->linear_end > plan->perspective_end)
        interpolate(batch, plan->perspective_end, plan->linear_end, second * vertex_w(face, 1),
                    third * vertex_w(face, 2));
    for (uint32_t i = plan->linear_end; i < plan->interpolants.count; i++)
        *floats_at(batch->rows, plan->interpolants.items[i].row, slot) = batch->gradients[i].first;
    set_builtins(batch, face, quad, values);

    *words_at(batch->own_rows, ROW_COVERAGE, slot) = pixels;
    *floats_at(batch->own_rows, ROW_INVERSE_W, slot) = values->of[PLANE_INVERSE_W];
    *floats_at(batch->own_rows, ROW_DEPTH, slot) = values->of[PLANE_DEPTH];
    batch->quads[slot] = quad;
    batch->viewports[slot] = face->viewport;
    batch->count++;
}

/* ---- Scanning ---- */

/* An edge function in whole pixels, which keeps its sign at every sample of the tile. */
typedef struct EdgeWalk {
    Int4 row_start;
    int32_t per_column, per_row; /* of quads */
} EdgeWalk;

static inline EdgeWalk edge_walk(const Edge *edge, const int32_t sample[2])
{
    int64_t exact =
        ((int64_t)edge->a * sample[0] + (int64_t)edge->b * sample[1] + edge->c) >> SUBPIXEL_BITS;
    int32_t start = (int32_t)MAX(MIN(exact, EDGE_LIMIT), -EDGE_LIMIT);
    return (EdgeWalk){start + (-QUAD_X & edge->a) + (-QUAD_Y & edge->b), 2 * edge->a, 2 * edge->b};
}

/* Lists the quads of the box that the shape touches, and returns how many.  Each is its mask, then
 * its x and its y in 14 bits each.  No branch depends on coverage. */
static inline uint32_t scan(FragmentBatch *batch, const Shape *shape, Box box)
{
    int32_t left = box.low[0] & ~1;
    int32_t bottom = box.low[1] & ~1;
    int32_t sample[2] = {left * SUBPIXELS + batch->sample_at[0],
                         bottom * SUBPIXELS + batch->sample_at[1]};
    EdgeWalk a = edge_walk(&shape->edges[0], sample);
    EdgeWalk b = edge_walk(&shape->edges[1], sample);
    EdgeWalk c = edge_walk(&shape->edges[2], sample);
    uint32_t count = 0;
    for (int32_t y = bottom; y < box.high[1]; y += 2) {
        Int4 off_rows = (QUAD_Y + (y - box.low[1])) | (box.high[1] - 1 - y - QUAD_Y);
        Int4 at_a = a.row_start;
        Int4 at_b = b.row_start;
        Int4 at_c = c.row_start;
        Int4 from_left = QUAD_X + (left - box.low[0]);
        Int4 to_right = box.high[0] - 1 - left - QUAD_X;
        for (int32_t x = left; x < box.high[0]; x += 2) {
            uint32_t mask =
                int4_signs(at_a | at_b | at_c | off_rows | from_left | to_right) ^ WHOLE_QUAD;
            batch->found[count] = mask | (uint32_t)x << 4 | (uint32_t)y << 18;
            count += mask != 0;
            at_a += a.per_column;
            at_b += b.per_column;
            at_c += c.per_column;
            from_left += 2;
            to_right -= 2;
        }
        a.row_start += a.per_row;
        b.row_start += b.per_row;
        c.row_start += c.per_row;
    }
    return count;
}

static inline Quad quad_found(const FragmentBatch *batch, uint32_t found, uint32_t layer)
{
    const Target *target = batch->plan->target;
    Quad quad = {.x = found >> 4 & (TARGET_MAX_SIZE - 1),
                 .y = (uint16_t)(found >> 18),
                 .plane = (uint16_t)(layer * target->samples + batch->sample),
                 .mask = found & WHOLE_QUAD};
    quad.present = (quad.x + 1U < target->width ? 15 : 5) & (quad.y + 1U < target->height ? 15 : 3);
    return quad;
}

/* The planes at the quad that starts at the lowest pixel of the shape's box. */
static inline QuadValues first_quad(const FragmentBatch *batch, const Planes *planes)
{
    Float4 start = planes->at_origin;
    if (batch->plan->target->samples > 1) {
        Float4 at_sample = start + planes->per_x * ((float)batch->sample_at[0] / SUBPIXELS - 0.5F) +
                           planes->per_y * ((float)batch->sample_at[1] / SUBPIXELS - 0.5F);
        start[PLANE_DEPTH] = at_sample[PLANE_DEPTH];
        if (batch->plan->is_per_sample) start = at_sample;
    }
    return (QuadValues){{float4_splat(start[0]), float4_splat(start[1]), float4_splat(start[2]),
                         float4_splat(start[3])}};
}

void quads_draw(FragmentBatch *batch, const Shape *shape)
{
    const FragmentPlan *plan = batch->plan;
    const Viewport *viewport = &plan->viewports[shape->face.viewport];
    uint32_t count = scan(batch, shape, box_intersect(shape->box, batch->tile));
    if (!count) return;
    QuadValues start = first_quad(batch, &shape->planes);
    Float4 per_x = shape->planes.per_x;
    Float4 per_y = shape->planes.per_y;
    find_gradients(batch, &shape->face);
    for (uint32_t i = 0; i < count; i++) {
        Quad quad = quad_found(batch, batch->found[i], shape->face.layer);
        Float4 dx = __builtin_convertvector(QUAD_X + (quad.x - shape->box.low[0]), Float4);
        Float4 dy = __builtin_convertvector(QUAD_Y + (quad.y - shape->box.low[1]), Float4);
        QuadValues values;
#pragma GCC unroll 4
        for (uint32_t p = 0; p < 4; p++)
            values.of[p] = start.of[p] + (per_x[p] * dx + per_y[p] * dy);
        values.of[PLANE_DEPTH] =
            float4_clamp(values.of[PLANE_DEPTH], viewport->depth_low, viewport->depth_high);

        Int4 pixels = int4_from_signs(quad.mask);
        if (plan->tests_depth_early)
            pixels = test_depth(batch, quad, values.of[PLANE_DEPTH], pixels);
        if (!int4_signs(pixels)) continue;
        if (plan->colors->read) {
            if (*pending_of(batch, quad) & quad.mask) quads_flush(batch);
            *pending_of(batch, quad) |= quad.mask;
        }
        add_quad(batch, &shape->face, quad, pixels, &values);
        if (batch->count == BATCH_QUADS) quads_flush(batch);
    }
}

static FragmentBatch *batch_new(Worker *worker, const FragmentPlan *plan)
{
    FragmentBatch *batch = worker_take_aligned(worker, sizeof *batch);
    batch->worker = worker;
    batch->plan = plan;
    batch->rows = shader_rows(worker, plan->shader);
    batch->own_rows = batch->rows + shader_own_row(plan->shader, 0);
    batch->gradients = worker_take_aligned(worker, plan->interpolants.count * sizeof(Gradient));
    batch->passes_less = int4_splat(plan->depth_compare & SHALE_COMPARE_LESS ? -1 : 0);
    batch->passes_equal = int4_splat(plan->depth_compare & SHALE_COMPARE_EQUAL ? -1 : 0);
    batch->passes_greater = int4_splat(plan->depth_compare & SHALE_COMPARE_GREATER ? -1 : 0);
    return batch;
}

FragmentBatch *quads_begin(Worker *worker, const FragmentPlan *plan, Box tile, uint32_t sample)
{
    if (!worker->fragments) worker->fragments = batch_new(worker, plan);
    FragmentBatch *batch = worker->fragments;
    const Environment *environment = plan->shader->pipeline->bindings.environment;
    batch->tile = tile;
    batch->sample = sample;
    for (uint32_t axis = 0; axis < 2; axis++)
        batch->sample_at[axis] = (int32_t)(environment->sample_positions[sample][axis] * SUBPIXELS);
    return batch;
}
