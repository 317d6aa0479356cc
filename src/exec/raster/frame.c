/* frame.c - a task is a strip of the frame, which the kernel walks in blocks of its own width.
 *
 * Lanes that hang over the strip's edge are helpers.  Unless the shader takes derivatives they
 * repeat the nearest pixel inside, so they never run longer than a real one does. */
#include "exec/raster/frame.h"

#include "exec/lanes/texel.h"

enum {
    STRIP_ROWS = 8, /* these two are multiples of every block's size */
    STRIP_LEAST_COLUMNS = 32,
    STRIP_MOST_COLUMNS = 1024,
    STRIPS_PER_THREAD = 10,
};

typedef struct FrameKernel {
    LaneValue block[2]; /* the lowest pixel of the block */
    LaneValue pixel[2];
    LaneValue outside;
    LaneValue is_whole; /* uniform: no lane is outside */
} FrameKernel;

typedef struct Strips {
    const Shader *shader;
    Box box;
    int32_t origin[2];
    int32_t columns;
    uint32_t across;
} Strips;

/* What an input holds across the frame. */
typedef enum FrameValue { FRAME_ZERO, FRAME_ONE, FRAME_U, FRAME_V } FrameValue;

static FrameValue frame_value(const Signal *signal)
{
    static const FrameValue VECTOR[4] = {FRAME_U, FRAME_V, FRAME_ZERO, FRAME_ONE};
    if (signal->scalar != SCALAR_FLOAT) return FRAME_ZERO;
    if (signal->name.builtin == BUILTIN_COLOR) return FRAME_ONE;
    bool is_vector = !signal->name.builtin || signal->name.builtin == BUILTIN_TEX_COORD ||
                     signal->name.builtin == BUILTIN_POINT_COORD;
    FrameValue value = is_vector ? VECTOR[signal->name.slot % 4] : FRAME_ZERO;
    return value >= FRAME_U && signal->interpolation == INTERPOLATION_FLAT ? FRAME_ZERO : value;
}

static LaneValue fragment_coordinate(Host *host, uint32_t axis)
{
    LaneBuilder *b = host->b;
    const FrameKernel *kernel = host->stage;
    if (axis == 2) return ENVIRONMENT_FIELD(b, LANE_F32, frame_depth);
    if (axis == 3) return lane_float(b, 1);
    LaneValue pixel = kernel->pixel[axis];
    if (axis == 1 && fragment_coord_has(host->shader, LAYOUT_ORIGIN_UPPER_LEFT))
        pixel = lane_add(b, ENVIRONMENT_FIELD(b, LANE_I32, target_height), lane_not(b, pixel));
    pixel = lane_convert(b, LANE_F32, pixel);
    if (fragment_coord_has(host->shader, LAYOUT_PIXEL_CENTER_INTEGER)) return pixel;
    return lane_add(b, pixel, lane_float(b, 0.5F));
}

static LaneValue frame_signal(Host *host, const Port *port, const Signal *signal)
{
    (void)port;
    LaneBuilder *b = host->b;
    const FrameKernel *kernel = host->stage;
    switch (signal->name.builtin) {
    case BUILTIN_FRAG_COORD: return fragment_coordinate(host, signal->name.slot);
    case BUILTIN_FRONT_FACING: return lane_bool(b, true);
    case BUILTIN_HELPER_INVOCATION: return kernel->outside;
    case BUILTIN_SAMPLE_POSITION: return lane_float(b, 0.5F);
    case BUILTIN_SAMPLE_MASK_IN: return lane_uint(b, 1);
    default: break;
    }
    FrameValue value = frame_value(signal);
    if (value == FRAME_ZERO) return lane_constant(b, lane_type_of_scalar(signal->scalar), 0);
    if (value == FRAME_ONE) return lane_float(b, 1);
    uint32_t axis = value - FRAME_U;
    LaneValue distance = lane_sub(b, lane_convert(b, LANE_F32, kernel->pixel[axis]),
                                  ENVIRONMENT_ELEMENT(b, LANE_F32, frame_origin, axis));
    return lane_div(b, distance, ENVIRONMENT_ELEMENT(b, LANE_F32, frame_size, axis));
}

static void locate_lanes(Host *host, FrameKernel *kernel)
{
    LaneBuilder *b = host->b;
    uint32_t extent[2] = {lane_block_columns(lane_width(b)), lane_block_rows(lane_width(b))};
    kernel->outside = lane_bool(b, false);
    kernel->is_whole = lane_bool(b, true);
    for (uint32_t axis = 0; axis < 2; axis++) {
        LaneValue low = BATCH_ELEMENT(b, LANE_I32, low, axis);
        LaneValue last = lane_sub(b, BATCH_ELEMENT(b, LANE_I32, high, axis), lane_int(b, 1));
        LaneValue start = kernel->block[axis];
        LaneValue pixel = lane_add(b, start, axis ? lane_block_row(b) : lane_block_column(b));
        LaneValue inside = lane_clamp(b, pixel, low, last);
        LaneValue fits =
            lane_and(b, lane_less_equal(b, low, start),
                     lane_less_equal(b, lane_add(b, start, lane_uint(b, extent[axis] - 1)), last));
        kernel->pixel[axis] = host->shader->traits & SHADER_READS_QUADS ? pixel : inside;
        kernel->outside = lane_or(b, kernel->outside, lane_not_equal(b, pixel, inside));
        kernel->is_whole = lane_and(b, kernel->is_whole, fits);
    }
}

static LaneValue pixel_offset(LaneBuilder *b, const LaneValue at[2], LaneValue pitch)
{
    return lane_add(b, lane_mul(b, at[1], pitch), lane_scale(b, at[0], 4));
}

static void store_pixels(Host *host, LaneShader *run, uint32_t target)
{
    LaneBuilder *b = host->b;
    const FrameKernel *kernel = host->stage;
    const ColorState *state = host->variant->recipe.state;
    LaneValue rgba[4];
    LaneValue word;
    fragment_color(host, run, target, 0, rgba);
    texel_pack(b, state->formats[target], rgba, &word);

    LaneValue pixels = ENVIRONMENT_ELEMENT(b, LANE_POINTER, pixels, target);
    LaneValue pitch = ENVIRONMENT_ELEMENT(b, LANE_I32, row_pitches, target);
    LaneValue survivors = lane_shader_survivors(run);
    lane_if(b, host->shader->traits & SHADER_DISCARDS ? lane_all(b, survivors) : kernel->is_whole);
    lane_store_block(b, pixels, pixel_offset(b, kernel->block, pitch), pitch, word);
    lane_else(b);
    lane_store(b, LANE_I32, pixels, pixel_offset(b, kernel->pixel, pitch), word, survivors);
    lane_end(b);
}

/* Opens a loop over the blocks along an axis.  They start at an even pixel, as quads do. */
static LaneValue begin_axis(LaneBuilder *b, uint32_t axis, uint32_t step)
{
    LaneValue low = lane_and_not(b, BATCH_ELEMENT(b, LANE_I32, low, axis), lane_uint(b, 1));
    LaneVariable next = lane_variable(b, low, LANE_UNIFORM);
    LaneRegion loop = lane_loop(b);
    LaneValue at = lane_get(b, next);
    lane_break_unless(b, loop, lane_less(b, at, BATCH_ELEMENT(b, LANE_I32, high, axis)));
    lane_set(b, next, lane_add(b, at, lane_uint(b, step)));
    return at;
}

static bool emit_frame(Host *host)
{
    LaneBuilder *b = host->b;
    const ColorState *state = host->variant->recipe.state;
    FrameKernel kernel;
    host->stage = &kernel;
    host->signal = frame_signal;
    kernel.block[1] = begin_axis(b, 1, lane_block_rows(lane_width(b)));
    kernel.block[0] = begin_axis(b, 0, lane_block_columns(lane_width(b)));
    locate_lanes(host, &kernel);

    LaneShader *run = host_run_main(host, lane_bool(b, true), kernel.outside);
    if (!run) return false;
    for (uint32_t target = 0; target < SHALE_COLOR_TARGETS; target++)
        if (state->written >> target & 1) store_pixels(host, run, target);
    lane_end(b);
    lane_end(b);
    return true;
}

bool frame_is_plain(const Shader *shader, const Target *target, const ShaleDrawState *state,
                    const ColorState *colors)
{
    for (uint32_t t = 0; t < SHALE_COLOR_TARGETS; t++) {
        const ShaleSurface *surface = &target->colors[t];
        if (surface->pixels && (format_info(target->formats[t]).size != 4 ||
                                surface->row_pitch > INT32_MAX / (target->height + STRIP_ROWS)))
            return false;
    }
    return target->samples == 1 && !colors->read && !(state->depth_test && target->depth.pixels) &&
           !(shader->traits & SHADER_INTERPOLATES);
}

static void draw_strip(Worker *worker, void *data, uint32_t index)
{
    const Strips *strips = data;
    int32_t x = strips->origin[0] + (int32_t)(index % strips->across) * strips->columns;
    int32_t y = strips->origin[1] + (int32_t)(index / strips->across) * STRIP_ROWS;
    Box box = box_intersect(strips->box, (Box){{x, y}, {x + strips->columns, y + STRIP_ROWS}});
    Batch batch = {.low = {box.low[0], box.low[1]}, .high = {box.high[0], box.high[1]}};
    shader_run(worker, strips->shader, &batch);
}

void frame_draw(Worker *worker, Shader *shader, const Target *target, const ColorState *colors,
                const ShaleViewport *viewport, Box box)
{
    Environment *environment = shader->pipeline->bindings.environment;
    environment->frame_origin[0] = viewport->x - 0.5F;
    environment->frame_origin[1] = viewport->y - 0.5F;
    environment->frame_size[0] = viewport->width;
    environment->frame_size[1] = viewport->height;
    environment->frame_depth = (viewport->near_depth + viewport->far_depth) / 2;
    environment->target_height = target->height;
    for (uint32_t t = 0; t < SHALE_COLOR_TARGETS; t++) {
        environment->pixels[t] = target->colors[t].pixels;
        environment->row_pitches[t] = (uint32_t)target->colors[t].row_pitch;
    }
    shader_prepare(worker, shader, &(Recipe){emit_frame, colors, sizeof *colors, 0});

    Strips strips = {shader, box, {box.low[0] & ~1, box.low[1] & ~1}, 2 * STRIP_MOST_COLUMNS, 0};
    uint32_t up = (uint32_t)(box.high[1] - strips.origin[1] - 1) / STRIP_ROWS + 1;
    do {
        strips.columns /= 2;
        strips.across = (uint32_t)((box.high[0] - strips.origin[0] - 1) / strips.columns + 1);
    } while (strips.columns > STRIP_LEAST_COLUMNS &&
             strips.across * up < STRIPS_PER_THREAD * worker->device->pool.thread_count);
    device_share(worker->device, strips.across * up, draw_strip, &strips);
}

Shape frame_shape(Arena *arena, const Shader *shader, const ShaleViewport *viewport, Box box)
{
    float u = ((float)box.low[0] + 0.5F - viewport->x) / viewport->width;
    float v = ((float)box.low[1] + 0.5F - viewport->y) / viewport->height;
    Shape shape = {.box = box,
                   .planes = {{u, v, (viewport->near_depth + viewport->far_depth) / 2, 1},
                              {1 / viewport->width, 0, 0, 0},
                              {0, 1 / viewport->height, 0, 0}}};
    /* The vertices are at (u, v) = (0, 0), (1, 0) and (0, 1). */
    for (uint32_t corner = 0; corner < 3; corner++) {
        uint32_t *record = ARENA_NEW_N(arena, uint32_t, shader_own_row(shader, VERTEX_FIXED_WORDS));
        record[VERTEX_POSITION + 3] = float_bits(1);
        ARRAY_FOR(p, &shader->inputs.list) {
            const Port *port = &shader->inputs.list.items[p];
            for (uint32_t i = 0; i < port->signal_count; i++) {
                FrameValue value = frame_value(&port->signals[i]);
                if (value == FRAME_ONE || value == FRAME_ONE + corner)
                    record[VERTEX_FIXED_WORDS + port->signals[i].word] = float_bits(1);
            }
        }
        shape.face.vertices[corner] = record;
    }
    shape.face.provoking = shape.face.vertices[0];
    return shape;
}
