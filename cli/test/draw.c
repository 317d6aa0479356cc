/* draw.c - the commands that draw and dispatch; and [vertex data]. */
#include "test/session.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- Vertex data ---- */

static const struct {
    const char *name;
    ShaleDataType data;
    ShaleBaseType read_as;
    size_t size;
} COLUMN_TYPES[] = {
    {"float", SHALE_DATA_FLOAT, SHALE_TYPE_FLOAT, 4},
    {"double", SHALE_DATA_DOUBLE, SHALE_TYPE_DOUBLE, 8},
    {"byte", SHALE_DATA_INT8, SHALE_TYPE_INT, 1},
    {"ubyte", SHALE_DATA_UINT8, SHALE_TYPE_UINT, 1},
    {"short", SHALE_DATA_INT16, SHALE_TYPE_INT, 2},
    {"ushort", SHALE_DATA_UINT16, SHALE_TYPE_UINT, 2},
    {"int", SHALE_DATA_INT32, SHALE_TYPE_INT, 4},
    {"uint", SHALE_DATA_UINT32, SHALE_TYPE_UINT, 4},
};

/* NAME/TYPE/SHAPE[/COLUMN].  The shape is a count or a GLSL type, so its last digit is the rows. */
static bool read_column_heading(const char *word, Column *column)
{
    char name[256];
    char type[16];
    char shape[16];
    char matrix_column[2];
    int fields = sscanf(word, "%255[^/]/%15[^/]/%15[^/]/%1[0-3]", name, type, shape, matrix_column);
    if (fields < 3) return false;
    buffer_add_string(&column->input, name);
    if (fields > 3) buffer_format(&column->input, "[%s]", matrix_column);
    char last = shape[strlen(shape) - 1];
    uint32_t rows = last >= '1' && last <= '4' ? (uint32_t)(last - '0') : 1;
    for (column->type = 0; column->type < LENGTH_OF(COLUMN_TYPES); column->type++) {
        if (strcmp(type, COLUMN_TYPES[column->type].name) != 0) continue;
        column->attribute = (ShaleAttribute){
            sizeof column->attribute, .stride = rows * COLUMN_TYPES[column->type].size,
            .type = COLUMN_TYPES[column->type].data, .components = rows};
        return true;
    }
    return false;
}

static void read_cell(Words *line, Column *column)
{
    for (uint32_t i = 0; i < column->attribute.components; i++) {
        Component value = words_component(line, COLUMN_TYPES[column->type].read_as);
        buffer_add(&column->values, &value, COLUMN_TYPES[column->type].size);
    }
    column->attribute.data = column->values.bytes;
    column->attribute.count++;
}

bool draw_read_vertex_data(Session *session, const Section *section)
{
    Words line = section_words(section);
    size_t first = session->column_count;
    words_next_line(&line);
    while (*words_peek(&line)) {
        session->columns =
            memory_resize(session->columns, session->column_count + 1, sizeof(Column));
        Column *column = &session->columns[session->column_count++];
        *column = (Column){0};
        const char *word = words_take(&line, "a column");
        if (!read_column_heading(word, column))
            words_fail(&line, "expected a column such as position/float/vec2, not '%s'", word);
    }
    while (words_next_line(&line))
        for (size_t i = first; i < session->column_count; i++)
            read_cell(&line, &session->columns[i]);
    return script_finish_words(&session->script, &line);
}

/* ---- Drawing ---- */

static void bind_vertex_data(Session *session)
{
    for (size_t i = 0; i < session->column_count; i++) {
        const Column *column = &session->columns[i];
        session_check(session, shale_set_attribute(session->pipeline, column->input.bytes,
                                                   &column->attribute));
    }
}

static void submit(Session *session, ShaleDraw draw)
{
    if (!words_are_good(session->line)) return;
    draw.size = sizeof draw;
    ShaleTarget target = frames_target(session);
    session_check(session, shale_draw(session->pipeline, &target, &session->state, &draw));
}

static uint32_t read_count(Words *line)
{
    return (uint32_t)words_integer(line, 0, INT32_MAX);
}

static ShaleDraw read_topology(const Session *session, Words *line)
{
    static const Keyword TOPOLOGIES[] = {
        {"GL_POINTS", SHALE_TOPOLOGY_POINTS},
        {"GL_LINES", SHALE_TOPOLOGY_LINES},
        {"GL_LINE_LOOP", SHALE_TOPOLOGY_LINE_LOOP},
        {"GL_LINE_STRIP", SHALE_TOPOLOGY_LINE_STRIP},
        {"GL_TRIANGLES", SHALE_TOPOLOGY_TRIANGLES},
        {"GL_TRIANGLE_STRIP", SHALE_TOPOLOGY_TRIANGLE_STRIP},
        {"GL_TRIANGLE_FAN", SHALE_TOPOLOGY_TRIANGLE_FAN},
        {"GL_QUADS", SHALE_TOPOLOGY_QUADS},
        {"GL_QUAD_STRIP", SHALE_TOPOLOGY_QUAD_STRIP},
        {"GL_LINES_ADJACENCY", SHALE_TOPOLOGY_LINES_ADJACENCY},
        {"GL_LINE_STRIP_ADJACENCY", SHALE_TOPOLOGY_LINE_STRIP_ADJACENCY},
        {"GL_TRIANGLES_ADJACENCY", SHALE_TOPOLOGY_TRIANGLES_ADJACENCY},
        {"GL_TRIANGLE_STRIP_ADJACENCY", SHALE_TOPOLOGY_TRIANGLE_STRIP_ADJACENCY},
        {"GL_PATCHES", SHALE_TOPOLOGY_PATCHES},
        {0},
    };
    return (ShaleDraw){.topology = words_keyword(line, TOPOLOGIES),
                       .patch_size = session->patch_size};
}

static void need_rows(const Session *session, Words *line, size_t needed)
{
    size_t rows = session->column_count ? session->columns->attribute.count : SIZE_MAX;
    if (needed > rows) words_fail(line, "[vertex data] has only %zu rows", rows);
}

static void draw_arrays(Session *session, Words *line)
{
    bool is_instanced = words_accept(line, "instanced");
    ShaleDraw draw = read_topology(session, line);
    draw.first = read_count(line);
    draw.count = read_count(line);
    draw.instance_count = is_instanced ? read_count(line) : 1;
    need_rows(session, line, (size_t)draw.first + draw.count);
    bind_vertex_data(session);
    if (draw.instance_count) submit(session, draw);
}

static void draw_indices(Session *session, Words *line)
{
    ShaleDraw draw = read_topology(session, line);
    Buffer indices = {0};
    do {
        uint32_t index = read_count(line);
        need_rows(session, line, (size_t)index + 1);
        buffer_add(&indices, &index, sizeof index);
        draw.count++;
    } while (words_are_good(line) && *words_peek(line));
    draw.indices = indices.bytes;
    draw.index_type = SHALE_DATA_UINT32;
    bind_vertex_data(session);
    submit(session, draw);
    buffer_free(&indices);
}

static bool has_input(const Session *session, const char *name)
{
    ShaleResource input;
    uint32_t element;
    return resource_named(session->program, SHALE_RESOURCES_INPUTS, name, &input, &element);
}

/* A rectangle feeds the input with piglit's name, or the built-in one, or the one at `location`. */
typedef struct RectangleInput {
    const char *name;
    const char *built_in;
    uint32_t location;
} RectangleInput;

static const RectangleInput POSITION = {"piglit_vertex", "gl_Vertex", 0};
static const RectangleInput TEXCOORD = {"piglit_texcoord", "gl_MultiTexCoord0", 1};

static void feed(Session *session, const RectangleInput *input, const ShaleAttribute *attribute)
{
    bool is_built_in = has_input(session, input->built_in) ||
                       has_input(session, POSITION.built_in) ||
                       !shale_has_stage(session->program, SHALE_STAGE_VERTEX);
    if (is_built_in)
        session_check(session, shale_set_attribute(session->pipeline, input->built_in, attribute));
    if (has_input(session, input->name))
        session_check(session, shale_set_attribute(session->pipeline, input->name, attribute));
    else if (!is_built_in)
        session_check(session, shale_bind_attribute(session->pipeline, input->location, attribute));
}

/* Reads X Y WIDTH HEIGHT, and gives the corners in the order of a strip.  `frame` is given if the
 * numbers are its pixels. */
static ShaleAttribute read_corners(Words *line, const ShaleSurface *frame, float corners[4][2])
{
    double box[4];
    words_numbers(line, box, 4);
    for (size_t i = 0; i < 4; i++) {
        for (size_t axis = 0; axis < 2; axis++) {
            double value = box[axis] + (i >> axis & 1 ? box[2 + axis] : 0);
            if (frame) value = 2 * value / (axis ? frame->height : frame->width) - 1;
            corners[i][axis] = (float)value;
        }
    }
    return (ShaleAttribute){sizeof(ShaleAttribute), corners, 4, sizeof *corners, .components = 2};
}

static void draw_rectangles(Session *session, Words *line, bool is_instanced)
{
    bool is_in_pixels = words_accept(line, "ortho");
    bool has_texcoords = words_accept(line, "tex");
    ShaleDraw draw = {.topology = SHALE_TOPOLOGY_TRIANGLE_STRIP, .count = 4, .patch_size = 4};
    if (words_accept(line, "patch")) draw.topology = SHALE_TOPOLOGY_PATCHES;
    draw.instance_count = is_instanced ? read_count(line) : 1;

    float positions[4][2];
    float texcoords[4][2];
    bind_vertex_data(session);
    ShaleAttribute attribute =
        read_corners(line, is_in_pixels ? session->window.colors : NULL, positions);
    feed(session, &POSITION, &attribute);
    if (has_texcoords) {
        attribute = read_corners(line, NULL, texcoords);
        feed(session, &TEXCOORD, &attribute);
    }
    if (draw.instance_count) submit(session, draw);
    feed(session, &POSITION, NULL);
    if (has_texcoords) feed(session, &TEXCOORD, NULL);
}

static void draw_rectangle(Session *session, Words *line)
{
    draw_rectangles(session, line, false);
}

static void draw_instanced_rectangle(Session *session, Words *line)
{
    draw_rectangles(session, line, true);
}

static void dispatch(Session *session, Words *line)
{
    uint32_t groups[3];
    for (size_t i = 0; i < 3; i++)
        groups[i] = read_count(line);
    if (words_are_good(line))
        session_check(session, shale_dispatch(session->pipeline, groups[0], groups[1], groups[2]));
}

const TestCommand DRAW_COMMANDS[] = {
    {"draw rect", draw_rectangle},
    {"draw instanced rect", draw_instanced_rectangle},
    {"draw arrays", draw_arrays},
    {"draw indices", draw_indices},
    {"compute", dispatch},
    /* Each draw is exact, and has finished when the next starts. */
    {"hint", NULL},
    {"memory barrier", NULL},
    {"fbfetch barrier", NULL},
    {"blend barrier", NULL},
    {0},
};
