/* state.c - the commands that set fixed-function state. */
#include "test/session.h"

#include <stdio.h>

void state_begin(Session *session)
{
    /* As in piglit, the viewport stays the window's when a texture is drawn to. */
    for (size_t i = 0; i < SHALE_VIEWPORTS; i++)
        session->viewports[i] = (ShaleViewport){
            0, 0, (float)session->script.width, (float)session->script.height, 0, 1};
    session->scissor = (ShaleRect){0, 0, session->script.width, session->script.height};
    session->blend = (ShaleBlendEquation){SHALE_BLEND_ADD, SHALE_FACTOR_ONE, SHALE_FACTOR_ZERO};
    session->state = (ShaleDrawState){
        .size = sizeof session->state,
        .viewports = session->viewports,
        .scissors = &session->scissor,
        .viewport_count = 1,
        .point_size = session->script.is_es ? 0 : 1,
        .depth_compare = SHALE_COMPARE_LESS,
        .tessellation_levels = session->tessellation_levels,
    };
    session->patch_size = 3;
    for (size_t i = 0; i < LENGTH_OF(session->tessellation_levels); i++)
        session->tessellation_levels[i] = 1;
}

static void read_floats(Words *line, float *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = (float)words_number(line);
}

enum { CLIP_PLANES = 8, TEXTURE_COORDINATES = 8 };

static bool accept_numbered(Words *line, const char *prefix, uint32_t number)
{
    char word[32];
    snprintf(word, sizeof word, "%s%u", prefix, number);
    return words_accept(line, word);
}

static void update_blending(Session *session)
{
    ShaleBlendEquation equation = session->is_blending ? session->blend : (ShaleBlendEquation){0};
    for (size_t i = 0; i < SHALE_COLOR_TARGETS; i++)
        session->state.blend[i] = (ShaleBlend){equation, equation, 0};
}

static void switch_state(Session *session, Words *line, bool is_on)
{
    ShaleDrawState *state = &session->state;
    for (uint32_t i = 0; i < CLIP_PLANES; i++) {
        if (!accept_numbered(line, "GL_CLIP_PLANE", i) &&
            !accept_numbered(line, "GL_CLIP_DISTANCE", i))
            continue;
        state->clip_planes = (state->clip_planes & ~(1U << i)) | (uint32_t)is_on << i;
        return;
    }
    if (words_accept(line, "GL_DEPTH_TEST"))
        state->depth_test = is_on;
    else if (words_accept(line, "GL_BLEND"))
        session->is_blending = is_on;
    else if (words_accept(line, "GL_SCISSOR_TEST"))
        state->scissor_count = is_on;
    else if (words_accept(line, "GL_CULL_FACE"))
        state->cull = is_on ? SHALE_CULL_BACK : SHALE_CULL_NONE;
    else if (words_accept(line, "GL_PROGRAM_POINT_SIZE"))
        state->point_size = is_on ? 0 : 1;
    else if (words_accept(line, "GL_VERTEX_PROGRAM_TWO_SIDE"))
        state->two_sided_colors = is_on;
    else
        words_fail(line, "unknown state '%s'", words_peek(line));
    update_blending(session);
}

static void enable(Session *session, Words *line)
{
    switch_state(session, line, true);
}

static void disable(Session *session, Words *line)
{
    switch_state(session, line, false);
}

static void set_clip_plane(Session *session, Words *line)
{
    char name[32];
    snprintf(name, sizeof name, "gl_ClipPlane[%d]", (int)words_integer(line, 0, CLIP_PLANES - 1));
    float plane[4];
    read_floats(line, plane, 4);
    session_check(session, shale_set_uniform(session->pipeline, name, SHALE_DATA_FLOAT, plane, 4));
}

static void set_projection(Session *session, const double matrix[16])
{
    session_check(session, shale_set_uniform(session->pipeline, "gl_ProjectionMatrix",
                                             SHALE_DATA_DOUBLE, matrix, 16));
}

/* The operands of these two are those of glOrtho, less the depths, and of glFrustum. */
enum { LEFT, RIGHT, BOTTOM, TOP, NEAR, FAR };

static void set_ortho(Session *session, Words *line)
{
    double box[4] = {0, session->window.colors->width, 0, session->window.colors->height};
    if (*words_peek(line)) words_numbers(line, box, 4);
    double width = box[RIGHT] - box[LEFT];
    double height = box[TOP] - box[BOTTOM];
    set_projection(session, (const double[16]){[0] = 2 / width,
                                               [5] = 2 / height,
                                               [10] = -1,
                                               [12] = -(box[RIGHT] + box[LEFT]) / width,
                                               [13] = -(box[TOP] + box[BOTTOM]) / height,
                                               [15] = 1});
}

static void set_frustum(Session *session, Words *line)
{
    double box[6];
    words_numbers(line, box, 6);
    double width = box[RIGHT] - box[LEFT];
    double height = box[TOP] - box[BOTTOM];
    double depth = box[FAR] - box[NEAR];
    set_projection(session, (const double[16]){[0] = 2 * box[NEAR] / width,
                                               [5] = 2 * box[NEAR] / height,
                                               [8] = (box[RIGHT] + box[LEFT]) / width,
                                               [9] = (box[TOP] + box[BOTTOM]) / height,
                                               [10] = -(box[FAR] + box[NEAR]) / depth,
                                               [11] = -1,
                                               [14] = -2 * box[FAR] * box[NEAR] / depth});
}

/* Gives every vertex the same four numbers. */
static void set_constant_attribute(Session *session, Words *line, const char *name)
{
    float *value = session_memory(session, 4 * sizeof *value);
    read_floats(line, value, 4);
    ShaleAttribute attribute = {sizeof attribute, value, 1, .components = 4};
    session_check(session, shale_set_attribute(session->pipeline, name, &attribute));
}

static void set_color(Session *session, Words *line)
{
    set_constant_attribute(session, line, "gl_Color");
}

static void set_texcoord(Session *session, Words *line)
{
    char name[32];
    snprintf(name, sizeof name, "gl_MultiTexCoord%d",
             (int)words_integer(line, 0, TEXTURE_COORDINATES - 1));
    set_constant_attribute(session, line, name);
}

static void set_shade_model(Session *session, Words *line)
{
    session->state.flat_colors =
        words_keyword(line, (const Keyword[]){{"flat", true}, {"smooth", false}, {0}});
}

static void set_provoking_vertex(Session *session, Words *line)
{
    session->state.first_vertex_provokes =
        words_keyword(line, (const Keyword[]){{"first", true}, {"last", false}, {0}});
}

static void set_polygon_mode(Session *session, Words *line)
{
    static const Keyword MODES[] = {{"GL_FILL", SHALE_POLYGON_FILL},
                                    {"GL_LINE", SHALE_POLYGON_LINE},
                                    {"GL_POINT", SHALE_POLYGON_POINT},
                                    {0}};
    session->state.polygon_mode = words_keyword(line, MODES);
}

static void set_patch_parameter(Session *session, Words *line)
{
    if (words_accept(line, "default level outer"))
        read_floats(line, session->tessellation_levels, 4);
    else if (words_accept(line, "default level inner"))
        read_floats(line, session->tessellation_levels + 4, 2);
    else if (words_accept(line, "vertices"))
        session->patch_size = (uint32_t)words_integer(line, 1, 32);
    else
        words_fail(line, "expected vertices, default level outer or default level inner");
}

static void set_viewport(Session *session, Words *line)
{
    ShaleViewport *viewport = &session->viewports[words_integer(line, 0, SHALE_VIEWPORTS - 1)];
    session->state.viewport_count = SHALE_VIEWPORTS;
    float box[4];
    read_floats(line, box, 4);
    *viewport = (ShaleViewport){box[0], box[1], box[2], box[3], 0, 1};
}

static void set_scissor(Session *session, Words *line)
{
    session->scissor.x = (int32_t)words_integer(line, INT32_MIN, INT32_MAX);
    session->scissor.y = (int32_t)words_integer(line, INT32_MIN, INT32_MAX);
    session->scissor.width = (uint32_t)words_integer(line, 0, INT32_MAX);
    session->scissor.height = (uint32_t)words_integer(line, 0, INT32_MAX);
}

static void set_depth_function(Session *session, Words *line)
{
    static const Keyword FUNCTIONS[] = {
        {"GL_NEVER", SHALE_COMPARE_NEVER},
        {"GL_LESS", SHALE_COMPARE_LESS},
        {"GL_EQUAL", SHALE_COMPARE_EQUAL},
        {"GL_LEQUAL", SHALE_COMPARE_LESS_EQUAL},
        {"GL_GREATER", SHALE_COMPARE_GREATER},
        {"GL_NOTEQUAL", SHALE_COMPARE_NOT_EQUAL},
        {"GL_GEQUAL", SHALE_COMPARE_GREATER_EQUAL},
        {"GL_ALWAYS", SHALE_COMPARE_ALWAYS},
        {0},
    };
    session->state.depth_compare = words_keyword(line, FUNCTIONS);
}

static void set_blend_function(Session *session, Words *line)
{
    static const Keyword FACTORS[] = {
        {"GL_ZERO", SHALE_FACTOR_ZERO},
        {"GL_ONE", SHALE_FACTOR_ONE},
        {"GL_SRC_COLOR", SHALE_FACTOR_SOURCE_COLOR},
        {"GL_ONE_MINUS_SRC_COLOR", SHALE_FACTOR_ONE_MINUS_SOURCE_COLOR},
        {"GL_SRC_ALPHA", SHALE_FACTOR_SOURCE_ALPHA},
        {"GL_ONE_MINUS_SRC_ALPHA", SHALE_FACTOR_ONE_MINUS_SOURCE_ALPHA},
        {"GL_DST_COLOR", SHALE_FACTOR_TARGET_COLOR},
        {"GL_ONE_MINUS_DST_COLOR", SHALE_FACTOR_ONE_MINUS_TARGET_COLOR},
        {"GL_DST_ALPHA", SHALE_FACTOR_TARGET_ALPHA},
        {"GL_ONE_MINUS_DST_ALPHA", SHALE_FACTOR_ONE_MINUS_TARGET_ALPHA},
        {"GL_SRC1_COLOR", SHALE_FACTOR_SOURCE1_COLOR},
        {"GL_ONE_MINUS_SRC1_COLOR", SHALE_FACTOR_ONE_MINUS_SOURCE1_COLOR},
        {"GL_SRC1_ALPHA", SHALE_FACTOR_SOURCE1_ALPHA},
        {"GL_ONE_MINUS_SRC1_ALPHA", SHALE_FACTOR_ONE_MINUS_SOURCE1_ALPHA},
        {"GL_SRC_ALPHA_SATURATE", SHALE_FACTOR_SOURCE_ALPHA_SATURATE},
        {0},
    };
    session->blend.source = words_keyword(line, FACTORS);
    session->blend.target = words_keyword(line, FACTORS);
    update_blending(session);
}

static void set_blend_equation(Session *session, Words *line)
{
    static const Keyword OPERATIONS[] = {
        {"GL_FUNC_ADD", SHALE_BLEND_ADD},
        {"GL_FUNC_SUBTRACT", SHALE_BLEND_SUBTRACT},
        {"GL_FUNC_REVERSE_SUBTRACT", SHALE_BLEND_REVERSE_SUBTRACT},
        {"GL_MIN", SHALE_BLEND_MIN},
        {"GL_MAX", SHALE_BLEND_MAX},
        {0},
    };
    session->blend.operation = words_keyword(line, OPERATIONS);
    update_blending(session);
}

const TestCommand STATE_COMMANDS[] = {
    {"enable", enable},
    {"disable", disable},
    {"clip plane", set_clip_plane},
    {"ortho", set_ortho},
    {"frustum", set_frustum},
    {"color", set_color},
    {"texcoord", set_texcoord},
    {"shade model", set_shade_model},
    {"provoking vertex", set_provoking_vertex},
    {"polygon mode GL_FRONT_AND_BACK", set_polygon_mode},
    {"patch parameter", set_patch_parameter},
    {"viewport indexed", set_viewport},
    {"scissor", set_scissor},
    {"depthfunc", set_depth_function},
    {"blend func", set_blend_function},
    {"blend equation", set_blend_equation},
    {0},
};
