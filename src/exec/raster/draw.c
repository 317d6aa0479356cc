/* draw.c - a draw goes in rounds, each of two jobs for the threads.
 *
 * First, each stretch of primitives goes through the vertex stages, is set up as shapes, and is
 * sorted into the tiles that they touch.  Then each tile draws its shapes from every stretch, in
 * order.  No pixel depends on which thread did what, or on where a round ends; and a round's memory
 * is bounded, however long the draw.  Both jobs are shared in runs, and tiles come in the order of
 * the stretches, so a tile mostly goes to the thread whose caches hold its shapes. */
#include "exec/raster/draw.h"

#include "exec/pipeline/legacy.h"
#include "exec/raster/bins.h"
#include "exec/raster/deferred.h"
#include "exec/raster/frame.h"
#include "exec/raster/quads.h"
#include "exec/raster/stream.h"
#include "exec/raster/vertex_kernel.h"

enum { STRETCHES_PER_THREAD = 24 };

typedef struct Drawing {
    Pipeline *pipeline;
    const Target *target;
    const ShaleDrawState *state;
    const ShaleDraw *draw;
    const Shader *last_vertex_stage;
    ColorState colors;
    Clipper clipper;
    FragmentPlan plan;
    StreamSource source;

    uint32_t stretch;
    uint64_t round_start; /* its first primitive */
    uint64_t round_end;
    Bins *bins;
    uint32_t bins_count;
    TileList tiles; /* that the round touches */
} Drawing;

/* The standard patterns for 1, 2, 4, 8 and 16 samples, in sixteenths of a pixel.  That for n starts
 * at n - 1. */
static const uint8_t SAMPLE_PATTERNS[2 * MAX_SAMPLES - 1][2] = {
    {8, 8},  {12, 12}, {4, 4},  {6, 2},  {14, 6},  {2, 10},  {10, 14}, {9, 5},
    {7, 11}, {13, 9},  {5, 3},  {3, 13}, {1, 7},   {11, 15}, {15, 1},  {9, 9},
    {7, 5},  {5, 10},  {12, 7}, {3, 6},  {10, 13}, {13, 11}, {11, 3},  {6, 14},
    {8, 1},  {4, 2},   {2, 12}, {0, 8},  {15, 4},  {14, 15}, {1, 0},
};

/* ---- The two jobs ---- */

static void fill_bins(Worker *worker, void *data, uint32_t index)
{
    const Drawing *drawing = data;
    Bins bins = {.arena = arena_open(&worker->heap)};
    uint64_t first = drawing->round_start + (uint64_t)index * drawing->stretch;
    uint32_t count = (uint32_t)MIN(drawing->stretch, drawing->round_end - first);
    Stream stream = stream_make(worker, &bins.arena, &drawing->source, first, count);
    bins.shapes = clip_stream(&drawing->clipper, &bins.arena, &stream);
    bins_sort(&bins);
    drawing->bins[index] = bins;
}

static void draw_tile(Worker *worker, void *data, uint32_t index)
{
    const Drawing *drawing = data;
    TilePlace tile = drawing->tiles.items[index];
    Box pixels = {{tile.x * TILE_SIZE, tile.y * TILE_SIZE},
                  {(tile.x + 1) * TILE_SIZE, (tile.y + 1) * TILE_SIZE}};
    Arena scratch = arena_open(&worker->heap);
    ShapeList shapes = bins_list_shapes(&scratch, drawing->bins, drawing->bins_count, tile);
    if (!deferred_draw(worker, &drawing->plan, pixels, &shapes))
        quads_draw(worker, &drawing->plan, pixels, &shapes);
    arena_close(&scratch);
}

static void draw_bins(Worker *worker, Drawing *drawing)
{
    Arena scratch = arena_open(&worker->heap);
    drawing->tiles = bins_list_tiles(&scratch, drawing->bins, drawing->bins_count);
    device_share_in_runs(worker->device, drawing->tiles.count, draw_tile, drawing);
    arena_close(&scratch);
    for (uint32_t i = 0; i < drawing->bins_count; i++)
        arena_close(&drawing->bins[i].arena);
}

/* ---- Setting up ---- */

static void set_viewports(Clipper *clipper, const Target *target, const ShaleDrawState *state,
                          bool is_vulkan)
{
    Box whole = {{0, 0}, {(int32_t)target->width, (int32_t)target->height}};
    clipper->viewport_count = MAX(state->viewport_count, state->scissor_count);
    for (uint32_t i = 0; i < clipper->viewport_count; i++) {
        Box scissor = whole;
        if (state->scissor_count) {
            ShaleRect rect = state->scissors[i < state->scissor_count ? i : 0];
            scissor = (Box){{MAX(rect.x, 0), MAX(rect.y, 0)},
                            {(int32_t)MIN((int64_t)rect.x + rect.width, whole.high[0]),
                             (int32_t)MIN((int64_t)rect.y + rect.height, whole.high[1])}};
        }
        clipper->viewports[i] =
            viewport_make(&state->viewports[i < state->viewport_count ? i : 0], scissor, is_vulkan);
    }
}

/* GLSL 1.30 section 7.1: a shader that writes neither gl_ClipDistance nor gl_ClipVertex is clipped
 * by its position. */
static void set_user_planes(Drawing *drawing)
{
    Clipper *clipper = &drawing->clipper;
    const Ports *outputs = &drawing->last_vertex_stage->outputs;
    bool has_distances = ports_count(outputs, BUILTIN_CLIP_DISTANCE) != 0;
    uint32_t clip_vertex = ports_find(outputs, HOME_VERTEX, (SignalName){BUILTIN_CLIP_VERTEX, 0});
    for (uint32_t i = 0; i < USER_CLIP_PLANES; i++) {
        /* In Vulkan every distance that a shader writes clips, and nothing else does. */
        if (!(drawing->pipeline->is_vulkan ? has_distances : drawing->state->clip_planes >> i & 1))
            continue;
        UserPlane plane = {
            .word = ports_find(outputs, HOME_VERTEX, (SignalName){BUILTIN_CLIP_DISTANCE, i})};
        if (!has_distances)
            plane =
                (UserPlane){clip_vertex == WORD_NONE ? VERTEX_POSITION : clip_vertex, true,
                            *(const Float4 *)legacy_clip_plane(&drawing->pipeline->bindings, i)};
        if (plane.word != WORD_NONE) clipper->planes[clipper->plane_count++] = plane;
    }
    clipper->cull_word = ports_find(outputs, HOME_VERTEX, (SignalName){BUILTIN_CULL_DISTANCE, 0});
    clipper->cull_count = ports_count(outputs, BUILTIN_CULL_DISTANCE);
}

static void set_clipper(Drawing *drawing)
{
    Clipper *clipper = &drawing->clipper;
    const ShaleDrawState *state = drawing->state;
    clipper->record_words = shader_record_words(drawing->last_vertex_stage);
    clipper->layer_count = drawing->target->layers;
    clipper->cull = state->cull;
    clipper->polygon_mode = state->polygon_mode;
    clipper->front_is_clockwise = state->front_is_clockwise;
    clipper->first_vertex_provokes = state->first_vertex_provokes;
    clipper->point_size = state->point_size;
    clipper->line_width = state->line_width;
    clipper->sample_reach = drawing->target->samples > 1 ? SUBPIXELS / 2 : 0;
    set_user_planes(drawing);
}

static void set_environment(const Drawing *drawing)
{
    Bindings *bindings = &drawing->pipeline->bindings;
    Environment *environment = bindings->environment;
    uint32_t samples = drawing->target->samples;
    memcpy(environment->blend_color, drawing->state->blend_color, sizeof environment->blend_color);
    for (uint32_t i = 0; i < MAX_SAMPLES; i++)
        for (uint32_t axis = 0; axis < 2; axis++)
            environment->sample_positions[i][axis] =
                (float)SAMPLE_PATTERNS[samples - 1 + (i & (samples - 1))][axis] / 16;
    legacy_derive(bindings, drawing->state->viewports, samples);
}

static void prepare_fragments(Worker *worker, Drawing *drawing, const Ports *vertex_outputs)
{
    Shader *shader = &drawing->pipeline->shaders[STAGE_FRAGMENT];
    Recipe recipe = fragment_recipe(shader, &drawing->colors);
    shader_prepare(worker, shader, &recipe);
    drawing->plan = (FragmentPlan){.shader = shader,
                                   .target = drawing->target,
                                   .colors = &drawing->colors,
                                   .viewports = drawing->clipper.viewports};
    fragment_plan(&drawing->plan, &worker->arena, vertex_outputs, drawing->state);
}

static void prepare_vertices(Worker *worker, Drawing *drawing)
{
    const ShaleDrawState *state = drawing->state;
    for (Stage stage = 0; stage < STAGE_FRAGMENT; stage++) {
        Shader *shader = &drawing->pipeline->shaders[stage];
        if (!shader->module) continue;
        Recipe recipe = vertex_recipe(shader);
        shader_prepare(worker, shader, &recipe);
        drawing->last_vertex_stage = shader;
    }
    drawing->source =
        (StreamSource){drawing->pipeline,
                       feed_open(&worker->arena, drawing->draw, state->first_vertex_provokes),
                       {{1, 1, 1, 1}, {1, 1}}};
    if (state->tessellation_levels)
        memcpy(&drawing->source.levels, state->tessellation_levels, sizeof drawing->source.levels);
    drawing->stretch = stream_stretch(drawing->pipeline);
}

static void begin_drawing(Drawing *drawing)
{
    drawing->colors =
        color_state(&drawing->pipeline->shaders[STAGE_FRAGMENT], drawing->target, drawing->state);
    set_viewports(&drawing->clipper, drawing->target, drawing->state, drawing->pipeline->is_vulkan);
    set_environment(drawing);
}

static void draw_primitives(Worker *worker, void *data)
{
    Drawing *drawing = data;
    begin_drawing(drawing);
    prepare_vertices(worker, drawing);
    prepare_fragments(worker, drawing, &drawing->last_vertex_stage->outputs);
    set_clipper(drawing);

    uint32_t most_bins = STRETCHES_PER_THREAD * worker->device->pool.thread_count;
    uint64_t total = drawing->source.feed.primitive_count;
    drawing->bins = ARENA_TAKE_N(&worker->arena, Bins, most_bins);
    while (drawing->round_end < total) {
        uint64_t count = MIN(total - drawing->round_end, (uint64_t)most_bins * drawing->stretch);
        drawing->round_start = drawing->round_end;
        drawing->round_end += count;
        drawing->bins_count = (uint32_t)((count - 1) / drawing->stretch + 1);
        device_share_in_runs(worker->device, drawing->bins_count, fill_bins, drawing);
        draw_bins(worker, drawing);
    }
}

static void draw_frame(Worker *worker, void *data)
{
    Drawing *drawing = data;
    begin_drawing(drawing);
    Shader *shader = &drawing->pipeline->shaders[STAGE_FRAGMENT];
    const ShaleViewport *viewport = drawing->state->viewports;
    Box box = drawing->clipper.viewports[0].bounds;
    if (box_is_empty(box)) return;
    if (frame_is_plain(shader, drawing->target, drawing->state, &drawing->colors)) {
        frame_draw(worker, shader, drawing->target, &drawing->colors, viewport, box);
        return;
    }
    prepare_fragments(worker, drawing, NULL);
    Bins bins = {.arena = arena_open(&worker->heap)};
    Shape shape = frame_shape(&bins.arena, shader, viewport, box);
    ARRAY_PUSH(&bins.arena, &bins.shapes, shape);
    bins_sort(&bins);
    drawing->bins = &bins;
    drawing->bins_count = 1;
    draw_bins(worker, drawing);
}

Failure pipeline_draw(Pipeline *pipeline, const Target *target, const ShaleDrawState *state,
                      const ShaleDraw *draw)
{
    Drawing drawing = {.pipeline = pipeline, .target = target, .state = state, .draw = draw};
    /* Chosen here, so that a link of a program that draws only frames can drop the other. */
    return pipeline_run(pipeline, draw ? draw_primitives : draw_frame, &drawing);
}
