/* quads.c - scans a shape within a tile, four pixels at a time.
 *
 * Quads from many shapes are packed into one batch, so tiny triangles fill the lanes as well as
 * large ones do.  Results go to the target in the order that the quads came.  Where the kernel
 * reads the target, a quad that overlaps one already in the batch sends that batch off first. */
#include "exec/raster/quads.h"

#include "exec/raster/interpolate.h"
#include "exec/raster/scan.h"

enum {
    BATCH_QUADS = BATCH_LANES / 4,
    TILE_QUADS = TILE_SIZE / 2, /* along a side */
    BLOCK_SIZE = 16,
};

typedef struct FragmentBatch {
    Worker *worker;
    const FragmentPlan *plan;
    Row *rows;
    Row *own_rows;
    Box tile;
    uint32_t sample;
    const float *sample_at; /* within a pixel */
    DepthTest depth;

    Gradient *gradients;
    uint32_t count;
    Quad quads[BATCH_QUADS];
    uint8_t viewports[BATCH_QUADS];
    uint8_t pending[TILE_QUADS * TILE_QUADS];    /* the pixels of the tile that the batch holds */
    uint32_t found[TILE_QUADS * TILE_QUADS + 1]; /* see scan() */
} FragmentBatch;

static uint8_t *pending_of(FragmentBatch *batch, Quad quad)
{
    return &batch->pending[quad.y % TILE_SIZE / 2 * TILE_QUADS + quad.x % TILE_SIZE / 2];
}

/* ---- The target ---- */

/* Returns those of the pixels that pass. */
static inline Int4 test_depth(const DepthTest *test, Quad quad, Float4 depth, Int4 pixels)
{
    Float4 stored = (Float4)quad_load(&test->surface, quad);
    pixels &= depth_passes(test, depth, stored);
    if (test->writes)
        quad_store(&test->surface, quad, int4_select(pixels, (Int4)depth, (Int4)stored));
    return pixels;
}

static void load_colors(FragmentBatch *batch, uint32_t target)
{
    const ShaleSurface *surface = &batch->plan->target->colors[target];
    size_t size = format_info(batch->plan->colors->formats[target]).size;
    Row *rows = batch->own_rows + ROW_COLORS + (size_t)4 * target;
    for (uint32_t slot = 0; slot < batch->count; slot++) {
        Quad quad = batch->quads[slot];
        if (size == 4) *row_words(rows, 0, slot) = quad_load(surface, quad);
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
        Int4 kept = *row_words(batch->own_rows, ROW_SURVIVORS, slot);
        if (size == 4) {
            quad_store(&surface, quad,
                       int4_select(kept, *row_words(rows, 0, slot), quad_load(&surface, quad)));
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
        Float4 depth = float4_clamp(*row_floats(batch->own_rows, ROW_DEPTH, slot),
                                    viewport->depth_low, viewport->depth_high);
        Int4 *survivors = row_words(batch->own_rows, ROW_SURVIVORS, slot);
        *survivors = test_depth(&batch->depth, batch->quads[slot], depth, *survivors);
    }
}

static void flush(FragmentBatch *batch)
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

/* ---- Scanning ---- */

typedef struct EdgeWalk {
    Int4 row_start;
    int32_t per_column, per_row; /* of quads */
} EdgeWalk;

static inline EdgeWalk edge_walk(const Edge *edge, const int32_t sample[2])
{
    int32_t start = edge_at(edge, sample);
    return (EdgeWalk){start + (-QUAD_X & edge->a) + (-QUAD_Y & edge->b), 2 * edge->a, 2 * edge->b};
}

/* Adds the quads of the box that the shape touches to the `count` found, and returns the total.
 * Each is its mask, then its x and its y in 14 bits each.  No branch depends on coverage. */
static inline uint32_t scan(FragmentBatch *batch, const Shape *shape, Box box, uint32_t count)
{
    int32_t left = box.low[0] & ~1;
    int32_t bottom = box.low[1] & ~1;
    int32_t sample[2] = {left * SUBPIXELS + (int32_t)(batch->sample_at[0] * SUBPIXELS),
                         bottom * SUBPIXELS + (int32_t)(batch->sample_at[1] * SUBPIXELS)};
    EdgeWalk a = edge_walk(&shape->edges[0], sample);
    EdgeWalk b = edge_walk(&shape->edges[1], sample);
    EdgeWalk c = edge_walk(&shape->edges[2], sample);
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

/* A long, thin shape misses most of its box, so a large box is tried a block at a time. */
static uint32_t find_quads(FragmentBatch *batch, const Shape *shape)
{
    Box box = box_intersect(shape->box, batch->tile);
    if (box.high[0] - box.low[0] <= BLOCK_SIZE || box.high[1] - box.low[1] <= BLOCK_SIZE)
        return scan(batch, shape, box, 0);
    if (!shape_may_touch(shape, box)) return 0;
    uint32_t count = 0;
    for (int32_t y = box.low[1] & -BLOCK_SIZE; y < box.high[1]; y += BLOCK_SIZE) {
        for (int32_t x = box.low[0] & -BLOCK_SIZE; x < box.high[0]; x += BLOCK_SIZE) {
            Box block = box_intersect(box, (Box){{x, y}, {x + BLOCK_SIZE, y + BLOCK_SIZE}});
            if (shape_may_touch(shape, block)) count = scan(batch, shape, block, count);
        }
    }
    return count;
}

/* Moves quads that were found, from `next` on, into the batch, but for those that fail an early
 * depth test.  Returns the first that must wait until the batch has been flushed. */
static inline uint32_t admit(FragmentBatch *batch, const Shape *shape, uint32_t next,
                             uint32_t count)
{
    /* All is copied first, for a store to a row or a pixel may alias anything. */
    const FragmentPlan *plan = batch->plan;
    const Target *target = plan->target;
    const DepthTest test = batch->depth;
    const QuadPlane depth_plane = quad_plane(shape, PLANE_DEPTH, batch->sample_at);
    const Box box = shape->box;
    const uint8_t viewport = shape->face.viewport;
    const float depth_low = plan->viewports[viewport].depth_low;
    const float depth_high = plan->viewports[viewport].depth_high;
    const uint32_t last[2] = {target->width - 1, target->height - 1};
    const uint16_t plane = (uint16_t)(shape->face.layer * target->samples + batch->sample);
    const bool tests_depth = plan->tests_depth_early;
    const bool reads_colors = plan->colors->read;
    Row *own_rows = batch->own_rows;
    uint32_t slot = batch->count;

    for (; next < count && slot < BATCH_QUADS; next++) {
        uint32_t found = batch->found[next];
        Quad quad = {found >> 4 & (TARGET_MAX_SIZE - 1), (uint16_t)(found >> 18), plane, 0};
        quad.present = (quad.x < last[0] ? WHOLE_QUAD : 5) & (quad.y < last[1] ? WHOLE_QUAD : 3);
        if (reads_colors && (*pending_of(batch, quad) & found & WHOLE_QUAD)) break;

        Float4 depth = plane_at(&depth_plane, quad_offsets(quad, box.low[0], box.low[1]));
        depth = float4_clamp(depth, depth_low, depth_high);
        Int4 pixels = int4_from_signs(found);
        if (tests_depth) pixels = test_depth(&test, quad, depth, pixels);
        if (reads_colors) *pending_of(batch, quad) |= (uint8_t)int4_signs(pixels);
        *row_words(own_rows, ROW_COVERAGE, slot) = pixels;
        *row_floats(own_rows, ROW_DEPTH, slot) = depth;
        batch->quads[slot] = quad;
        batch->viewports[slot] = viewport;
        slot += int4_signs(pixels) != 0;
    }
    batch->count = slot;
    return next;
}

static void add_shape(FragmentBatch *batch, const Shape *shape)
{
    static const float CENTER[2] = {0.5F, 0.5F};
    const FragmentPlan *plan = batch->plan;
    uint32_t count = find_quads(batch, shape);
    for (uint32_t next = 0; next < count;) {
        QuadRun run = {shape, batch->quads, batch->count,
                       .within = plan->is_per_sample ? batch->sample_at : CENTER};
        next = admit(batch, shape, next, count);
        run.end = batch->count;
        if (run.end > run.first) interpolate_run(plan, batch->rows, batch->gradients, &run);
        if (next < count) flush(batch);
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
    batch->depth = depth_test_of(plan);
    return batch;
}

void quads_draw(Worker *worker, const FragmentPlan *plan, Box tile, const ShapeList *shapes)
{
    if (!worker->fragments) worker->fragments = batch_new(worker, plan);
    FragmentBatch *batch = worker->fragments;
    batch->tile = tile;
    for (uint32_t sample = 0; sample < plan->target->samples; sample++) {
        batch->sample = sample;
        batch->sample_at = plan->shader->pipeline->bindings.environment->sample_positions[sample];
        ARRAY_FOR(i, shapes)
            add_shape(batch, shapes->items[i]);
        flush(batch);
    }
}
