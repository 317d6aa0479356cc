/* frames.c - the commands that choose, clear and copy the frame, and the probes that read it. */
#include "test/session.h"

#include "host/picture.h"

#include <math.h>
#include <string.h>

#define DEFAULT_TOLERANCE 0.01

static ShaleSurface new_surface(Session *session, ShalePixelFormat format, uint32_t width,
                                uint32_t height, uint32_t samples)
{
    ShaleTexture texture = {sizeof texture, NULL, format, width, height, .samples = samples};
    size_t size = shale_texture_bytes(&texture);
    if (!size) words_fail(session->line, "the frame would take more than 2 GB");
    if (size) texture.texels = session_memory(session, size);
    return shale_texture_level(&texture, 0);
}

void frames_begin(Session *session)
{
    ShaleSurface color =
        new_surface(session, SHALE_PIXEL_RGBA8, session->script.width, session->script.height, 1);
    session->window = session->drawn = session->read = (Frame){{color}, 1};
    session->clear_depth = session->cleared_depth[0] = 1;
    for (size_t i = 0; i < 4; i++)
        session->tolerance[i] = DEFAULT_TOLERANCE;
}

static bool draws_to_window(const Session *session)
{
    return session->drawn.colors->pixels == session->window.colors->pixels;
}

/* Few tests have a use for depth, so until one does, it is only the value it was cleared to. */
static const ShaleSurface *window_depth(Session *session)
{
    if (!session->depth.pixels) {
        session->depth = new_surface(session, SHALE_PIXEL_DEPTH32F, session->script.width,
                                     session->script.height, 1);
        shale_surface_fill(&session->depth, session->cleared_depth);
    }
    return &session->depth;
}

ShaleTarget frames_target(Session *session)
{
    ShaleTarget target = {.size = sizeof target};
    for (size_t i = 0; i < session->drawn.count; i++)
        target.colors[i] = &session->drawn.colors[i];
    if (session->state.depth_test && draws_to_window(session)) target.depth = window_depth(session);
    return target;
}

static bool is_integer(ShalePixelFormat format)
{
    const char *name = shale_pixel_format_name(format);
    return name[strlen(name) - 1] == 'i';
}

/* The mean of the samples, or for integers the first. */
static void read_pixel(const ShaleSurface *surface, uint32_t x, uint32_t y, double rgba[4])
{
    uint32_t samples = is_integer(surface->format) ? 1 : surface->samples;
    memset(rgba, 0, 4 * sizeof *rgba);
    for (uint32_t i = 0; i < samples; i++) {
        double sample[4];
        shale_pixel_decode(surface->format, pixel_at(surface, x, y) + i * surface->plane_pitch,
                           sample);
        for (size_t c = 0; c < 4; c++)
            rgba[c] += sample[c] / samples;
    }
}

/* ---- Choosing, clearing and copying ---- */

static ShaleSurface read_slice(Session *session, Words *line)
{
    words_take(line, "a kind of texture");
    const TextureUnit *unit = words_texture(session, line);
    if (!unit) return (ShaleSurface){0};
    ShaleSurface surface = shale_texture_level(
        &unit->texture, (uint32_t)words_integer(line, 0, unit->texture.levels - 1));
    surface.pixels = (char *)surface.pixels +
                     (size_t)words_integer(line, 0, surface.layers - 1) * surface.plane_pitch;
    surface.layers = 1;
    return surface;
}

static Frame read_frame(Session *session, Words *line)
{
    if (words_accept(line, "winsys")) return session->window;
    if (words_accept(line, "tex slice")) return (Frame){{read_slice(session, line)}, 1};
    if (words_accept(line, "ms")) {
        ShalePixelFormat format = words_format(line);
        uint32_t width = (uint32_t)words_integer(line, 1, PICTURE_MOST_SIDE);
        uint32_t height = (uint32_t)words_integer(line, 1, PICTURE_MOST_SIDE);
        return (Frame){
            {new_surface(session, format, width, height, (uint32_t)words_integer(line, 0, 16))}, 1};
    }
    if (!words_accept(line, "tex 2d") && !words_accept(line, "tex layered"))
        words_fail(line, "expected winsys, tex 2d, tex layered, tex slice or ms");
    Frame frame = {0};
    do {
        const TextureUnit *unit = words_texture(session, line);
        if (unit) frame.colors[frame.count++] = shale_texture_level(&unit->texture, 0);
    } while (*words_peek(line) && frame.count < LENGTH_OF(frame.colors));
    return frame;
}

static void choose_frame(Session *session, Words *line)
{
    bool only_draws = words_accept(line, "draw");
    bool only_reads = !only_draws && words_accept(line, "read");
    Frame frame = read_frame(session, line);
    if (!words_are_good(line)) return;
    if (!only_reads) session->drawn = frame;
    if (!only_draws) session->read = frame;
}

/* OpenGL leaves open what a float does to an integer frame.  Drivers store its bits, and piglit's
 * tests count on that. */
static void clear_surface(const ShaleSurface *surface, const double color[4])
{
    double values[4];
    for (size_t i = 0; i < 4; i++) {
        Component value = {.f = (float)color[i]};
        values[i] = is_integer(surface->format) ? (int32_t)value.u32 : color[i];
    }
    shale_surface_fill(surface, values);
}

static void clear(Session *session, Words *line)
{
    if (words_accept(line, "color")) {
        words_numbers(line, session->clear_color, 4);
    } else if (words_accept(line, "depth")) {
        session->clear_depth = words_number(line);
    } else if (*words_peek(line)) {
        words_fail(line, "expected color, depth or nothing, not '%s'", words_peek(line));
    } else {
        for (size_t i = 0; i < session->drawn.count; i++)
            clear_surface(&session->drawn.colors[i], session->clear_color);
        if (!draws_to_window(session)) return;
        session->cleared_depth[0] = session->clear_depth;
        if (session->depth.pixels) shale_surface_fill(&session->depth, session->cleared_depth);
    }
}

static void blit(Session *session, Words *line)
{
    const ShaleSurface *from = session->read.colors;
    const ShaleSurface *to = session->drawn.colors;
    if (to->samples > 1) words_fail(line, "cannot copy into a frame with several samples");
    /* Both rectangles are the frame that is read, so the filter makes no difference. */
    for (uint32_t y = 0; y < from->height && y < to->height; y++) {
        for (uint32_t x = 0; x < from->width && x < to->width; x++) {
            double rgba[4];
            read_pixel(from, x, y, rgba);
            shale_pixel_encode(to->format, rgba, pixel_at(to, x, y));
        }
    }
}

/* ---- Probes ---- */

typedef struct Probe {
    const ShaleSurface *surface;
    int64_t x, y, width, height;
    size_t channels;
    double expected[4];
    double tolerance[4];
} Probe;

static void add_values(Buffer *out, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        buffer_format(out, " %.*g", values[i] == floor(values[i]) ? 10 : 4, values[i]);
}

static bool check_pixel(Words *line, const Probe *probe, uint32_t x, uint32_t y)
{
    double actual[4];
    read_pixel(probe->surface, x, y, actual);
    bool is_right = true;
    for (size_t i = 0; i < probe->channels; i++)
        is_right &= actual[i] == probe->expected[i] ||
                    fabs(actual[i] - probe->expected[i]) <= probe->tolerance[i];
    if (is_right) return true;

    Buffer text = {0};
    add_values(&text, probe->expected, probe->channels);
    buffer_add_string(&text, " but got");
    add_values(&text, actual, probe->channels);
    words_fail(line, "'%.*s' at pixel (%u, %u): expected%s", line->line_length, line->line, x, y,
               text.bytes);
    buffer_free(&text);
    return false;
}

/* Most areas are of one colour, so a row or a pixel that repeats the one before is not decoded. */
static void check_area(Words *line, const Probe *probe)
{
    const ShaleSurface *surface = probe->surface;
    if (probe->x < 0 || probe->y < 0 || probe->x + probe->width > surface->width ||
        probe->y + probe->height > surface->height)
        words_fail(line, "the probe reaches outside the frame of %ux%u pixels", surface->width,
                   surface->height);
    if (!words_are_good(line)) return;

    size_t size = shale_pixel_size(surface->format);
    bool may_skip = surface->samples == 1;
    for (int64_t y = probe->y; y < probe->y + probe->height; y++) {
        const unsigned char *pixel = pixel_at(surface, (uint32_t)probe->x, (uint32_t)y);
        if (may_skip && y > probe->y &&
            memcmp(pixel, pixel - surface->row_pitch, (size_t)probe->width * size) == 0)
            continue;
        for (int64_t x = probe->x; x < probe->x + probe->width; x++, pixel += size) {
            if (may_skip && x > probe->x && memcmp(pixel, pixel - size, size) == 0) continue;
            if (!check_pixel(line, probe, (uint32_t)x, (uint32_t)y)) return;
        }
    }
}

/* A relative position is a share of `size`, and 1 stands for the last pixel. */
static int64_t read_pixels(Words *line, bool is_relative, uint32_t size, uint32_t most)
{
    float value = (float)words_number(line);
    if (is_relative && value <= 1)
        value = fminf(value * (float)size, (float)most);
    else if (is_relative)
        value *= (float)size;
    return (int64_t)fmaxf(fminf(value, 2 * PICTURE_MOST_SIDE), -1);
}

static void probe_frame(Session *session, Words *line, bool is_relative)
{
    static const Keyword CHANNELS[] = {{"rgb", 3}, {"rgba", 4}, {"depth", 1}, {0}};
    const ShaleSurface *frame = session->read.colors;
    bool is_all = words_accept(line, "all") || words_accept(line, "warn all");
    bool is_rectangle = words_accept(line, "rect");
    Probe probe = {frame,
                   0,
                   0,
                   is_all ? frame->width : 1,
                   is_all ? frame->height : 1,
                   .channels = (size_t)words_keyword(line, CHANNELS)};
    if (probe.channels == 1) probe.surface = window_depth(session);
    if (!words_accept(line, "int"))
        memcpy(probe.tolerance, session->tolerance, sizeof probe.tolerance);
    if (!is_all) {
        probe.x = read_pixels(line, is_relative, frame->width, frame->width - 1);
        probe.y = read_pixels(line, is_relative, frame->height, frame->height - 1);
    }
    if (is_rectangle) {
        probe.width = read_pixels(line, is_relative, frame->width, frame->width);
        probe.height = read_pixels(line, is_relative, frame->height, frame->height);
    }
    if (probe.width < 1 || probe.height < 1) words_fail(line, "the probe covers no pixel");
    words_numbers(line, probe.expected, probe.channels);
    check_area(line, &probe);
}

static void probe_absolute(Session *session, Words *line)
{
    probe_frame(session, line, false);
}

static void probe_relative(Session *session, Words *line)
{
    probe_frame(session, line, true);
}

static void set_tolerance(Session *session, Words *line)
{
    words_numbers(line, session->tolerance, 4);
}

const TestCommand FRAME_COMMANDS[] = {
    {"probe", probe_absolute},
    {"relative probe", probe_relative},
    {"tolerance", set_tolerance},
    {"clear", clear},
    {"fb", choose_frame},
    {"blit color", blit},
    {0},
};
