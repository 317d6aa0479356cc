/* queries.c - the commands that ask what OpenGL's program queries would say, and compare. */
#include "test/session.h"

#include <inttypes.h>
#include <string.h>

/* As in GL_UNSIGNED_INT_VEC3 or GL_FLOAT_MAT2x4. */
static void add_type_name(Buffer *out, const ShaleResource *resource)
{
    static const char *const NAMES[] = {
        [SHALE_TYPE_NONE] = "NONE",   [SHALE_TYPE_BOOL] = "BOOL",
        [SHALE_TYPE_INT] = "INT",     [SHALE_TYPE_UINT] = "UNSIGNED_INT",
        [SHALE_TYPE_INT64] = "INT64", [SHALE_TYPE_UINT64] = "UNSIGNED_INT64",
        [SHALE_TYPE_FLOAT] = "FLOAT", [SHALE_TYPE_DOUBLE] = "DOUBLE",
    };
    buffer_format(out, "GL_%s", NAMES[resource->base_type]);
    if (resource->columns > 1) buffer_format(out, "_MAT%u", resource->columns);
    if (resource->rows > 1 && resource->rows != resource->columns)
        buffer_format(out, resource->columns > 1 ? "x%u" : "_VEC%u", resource->rows);
    if (resource->base_type == SHALE_TYPE_INT64 || resource->base_type == SHALE_TYPE_UINT64)
        buffer_add_string(out, "_ARB");
}

static void expect_number(Words *line, int64_t actual)
{
    if (words_integer(line, INT64_MIN, INT64_MAX) != actual)
        words_fail(line, "'%.*s': got %" PRId64, line->line_length, line->line, actual);
}

static void expect_type(Words *line, const ShaleResource *resource)
{
    Buffer actual = {0};
    add_type_name(&actual, resource);
    if (strcmp(words_take(line, "a type"), actual.bytes) != 0)
        words_fail(line, "'%.*s': got %s", line->line_length, line->line, actual.bytes);
    buffer_free(&actual);
}

/* Reads a property, under the name that either of OpenGL's two ways of asking has, and
 * its value. */
static void expect_property(Words *line, const ShaleResource *resource)
{
    if (words_accept(line, "GL_UNIFORM_TYPE") || words_accept(line, "GL_TYPE")) {
        expect_type(line, resource);
        return;
    }
    bool is_member = resource->block >= 0;
    int array_stride = is_member ? (int)resource->array_stride : -1;
    int matrix_stride = is_member ? (int)resource->matrix_stride : -1;
    int size = resource->flags & SHALE_RESOURCE_ARRAY ? (int)resource->array_size : 1;
    bool is_row_major = resource->columns > 1 && resource->flags & SHALE_RESOURCE_ROW_MAJOR;
    const Keyword properties[] = {
        {"GL_UNIFORM_SIZE", size},
        {"GL_ARRAY_SIZE", size},
        {"GL_UNIFORM_OFFSET", resource->offset},
        {"GL_OFFSET", resource->offset},
        {"GL_UNIFORM_ARRAY_STRIDE", array_stride},
        {"GL_ARRAY_STRIDE", array_stride},
        {"GL_UNIFORM_MATRIX_STRIDE", matrix_stride},
        {"GL_MATRIX_STRIDE", matrix_stride},
        {"GL_UNIFORM_IS_ROW_MAJOR", is_row_major},
        {"GL_IS_ROW_MAJOR", is_row_major},
        {"GL_TOP_LEVEL_ARRAY_SIZE", (int)resource->top_level_array_size},
        {"GL_TOP_LEVEL_ARRAY_STRIDE", (int)resource->top_level_array_stride},
        {"GL_LOCATION", resource->location},
        {"GL_LOCATION_COMPONENT", resource->component < 0 ? 0 : resource->component},
        {"GL_BUFFER_BINDING", resource->binding < 0 ? 0 : resource->binding},
        {"GL_BUFFER_DATA_SIZE", (int)resource->byte_size},
        {"GL_NUM_ACTIVE_VARIABLES", (int)resource->member_count},
        {0},
    };
    expect_number(line, words_keyword(line, properties));
}

static const ShaleResourceList UNIFORM_LISTS[] = {
    SHALE_RESOURCES_BLOCK_MEMBERS, SHALE_RESOURCES_UNIFORMS, SHALE_RESOURCES_SAMPLERS,
    SHALE_RESOURCES_IMAGES, SHALE_RESOURCES_ATOMIC_COUNTERS};

static void query_lists(Session *session, Words *line, const ShaleResourceList *lists, size_t count)
{
    const char *name = words_take(line, "a name");
    for (size_t i = 0; i < count; i++) {
        ShaleResource resource;
        uint32_t element;
        if (!resource_named(session->program, lists[i], name, &resource, &element)) continue;
        expect_property(line, &resource);
        return;
    }
    words_fail(line, "the program has no '%s' of that kind", name);
}

static void query_uniform(Session *session, Words *line)
{
    query_lists(session, line, UNIFORM_LISTS, LENGTH_OF(UNIFORM_LISTS));
}

static void query_interface(Session *session, Words *line)
{
    static const Keyword INTERFACES[] = {
        {"GL_PROGRAM_INPUT", SHALE_RESOURCES_INPUTS},
        {"GL_PROGRAM_OUTPUT", SHALE_RESOURCES_OUTPUTS},
        {"GL_UNIFORM", SHALE_RESOURCES_UNIFORMS},
        {"GL_UNIFORM_BLOCK", SHALE_RESOURCES_BLOCKS},
        {"GL_SHADER_STORAGE_BLOCK", SHALE_RESOURCES_BLOCKS},
        {"GL_BUFFER_VARIABLE", SHALE_RESOURCES_BLOCK_MEMBERS},
        {0},
    };
    ShaleResourceList list = words_keyword(line, INTERFACES);
    if (list == SHALE_RESOURCES_UNIFORMS)
        query_uniform(session, line);
    else
        query_lists(session, line, &list, 1);
}

static void count_uniforms(Session *session, Words *line)
{
    int64_t count = 0;
    ShaleResource uniform;
    for (size_t list = 0; list < LENGTH_OF(UNIFORM_LISTS); list++)
        for (size_t i = 0; resource_at(session->program, UNIFORM_LISTS[list], i, &uniform); i++)
            count += (uniform.flags & (SHALE_RESOURCE_USED | SHALE_RESOURCE_STORAGE)) ==
                     SHALE_RESOURCE_USED;
    expect_number(line, count);
}

const TestCommand QUERY_COMMANDS[] = {
    {"active uniform", query_uniform},
    {"verify program_interface_query", query_interface},
    {"verify program_query GL_ACTIVE_UNIFORMS", count_uniforms},
    {0},
};
