/* values.c - the commands that set uniforms, and that fill and probe buffers and counters. */
#include "test/session.h"

#include <string.h>

enum { MOST_BUFFER_BYTES = 1 << 28 };

Component words_component(Words *line, ShaleBaseType type)
{
    bool is_hexadecimal = strncmp(words_peek(line), "0x", 2) == 0;
    if (type == SHALE_TYPE_FLOAT && !is_hexadecimal)
        return (Component){.f = (float)words_number(line)};
    if (type == SHALE_TYPE_DOUBLE && !is_hexadecimal) return (Component){.d = words_number(line)};
    uint64_t bits = words_bits(line);
    return base_type_size(type) == 8 ? (Component){.u64 = bits}
                                     : (Component){.u32 = (uint32_t)bits};
}

/* ---- Uniforms ---- */

static const struct {
    ShaleBaseType type;
    const char *scalar;
    const char *prefix; /* of its vectors and matrices */
} TYPE_NAMES[] = {
    {SHALE_TYPE_FLOAT, "float", ""},      {SHALE_TYPE_DOUBLE, "double", "d"},
    {SHALE_TYPE_INT, "int", "i"},         {SHALE_TYPE_UINT, "uint", "u"},
    {SHALE_TYPE_INT64, "int64_t", "i64"}, {SHALE_TYPE_UINT64, "uint64_t", "u64"},
};

static size_t side_of(char digit)
{
    return digit >= '2' && digit <= '4' ? (size_t)(digit - '0') : 0;
}

/* The components of "vec3", "mat2" or "mat2x4"; 0 for anything else. */
static size_t shape_components(const char *shape)
{
    size_t length = strlen(shape);
    if (strncmp(shape, "vec", 3) == 0) return length == 4 ? side_of(shape[3]) : 0;
    if (strncmp(shape, "mat", 3) != 0 || (length != 4 && (length != 6 || shape[4] != 'x')))
        return 0;
    return side_of(shape[3]) * side_of(shape[length - 1]);
}

/* Returns the number of components. */
static size_t read_type(Words *line, ShaleBaseType *type)
{
    const char *word = words_take(line, "a type");
    for (size_t i = 0; i < LENGTH_OF(TYPE_NAMES); i++) {
        *type = TYPE_NAMES[i].type;
        size_t prefix = strlen(TYPE_NAMES[i].prefix);
        if (strcmp(word, TYPE_NAMES[i].scalar) == 0) return 1;
        if (strncmp(word, TYPE_NAMES[i].prefix, prefix) == 0 && shape_components(word + prefix))
            return shape_components(word + prefix);
    }
    return words_fail(line, "expected a type such as float, ivec2 or mat3, not '%s'", word);
}

static void set_uniform(Session *session, Words *line)
{
    ShaleBaseType type;
    size_t count = read_type(line, &type);
    const char *name = words_take(line, "a name");
    Component values[16] = {0};
    size_t given = 0;
    while (given < count && (!given || *words_peek(line)))
        values[given++] = words_component(line, type);
    /* Some of piglit's tests leave out zeroes at the end, or name too wide a type. */
    ShaleResource uniform;
    uint32_t element;
    if (given < count && uniforms_find(&session->uniforms, name, &uniform, &element) &&
        given == (size_t)uniform.rows * uniform.columns)
        count = given;
    if (!words_are_good(line)) return;
    const char *problem =
        uniforms_set(&session->uniforms, name, session->block_element, type, values, count);
    if (problem && !session->script.ignores_missing_uniforms)
        words_fail(line, "cannot set '%s': %s", name, problem);
}

static void set_block_element(Session *session, Words *line)
{
    session->block_element = (uint32_t)words_integer(line, 0, INT32_MAX);
}

static void set_subroutine(Session *session, Words *line)
{
    static const Keyword STAGES[] = {
        {"GL_VERTEX_SHADER", SHALE_STAGE_VERTEX},
        {"GL_TESS_CONTROL_SHADER", SHALE_STAGE_TESS_CONTROL},
        {"GL_TESS_EVALUATION_SHADER", SHALE_STAGE_TESS_EVALUATION},
        {"GL_GEOMETRY_SHADER", SHALE_STAGE_GEOMETRY},
        {"GL_FRAGMENT_SHADER", SHALE_STAGE_FRAGMENT},
        {"GL_COMPUTE_SHADER", SHALE_STAGE_COMPUTE},
        {0},
    };
    ShaleStage stage = words_keyword(line, STAGES);
    const char *uniform = words_take(line, "a subroutine uniform");
    const char *function = words_take(line, "a function");
    session_check(session, shale_set_subroutine(session->pipeline, stage, uniform, function));
}

/* ---- Buffers ---- */

static uint32_t read_binding(Words *line)
{
    return (uint32_t)words_integer(line, 0, SESSION_BINDINGS - 1);
}

static void make_buffer(Session *session, ShaleBufferKind kind, uint32_t binding, size_t size)
{
    Buffer *buffer =
        &(kind == SHALE_BUFFER_STORAGE ? session->storage : session->counters)[binding];
    buffer_truncate(buffer, 0);
    buffer_add_zeroes(buffer, size);
    session_check(session,
                  shale_bind_buffer(session->pipeline, kind, binding, buffer->bytes, size));
}

/* NULL if the test has failed, or fails now because the buffer is too short. */
static char *place_in(Words *line, const Buffer *buffer, size_t offset, ShaleBaseType type)
{
    if (offset + base_type_size(type) > buffer->length)
        words_fail(line, "offset %zu is outside the buffer of %zu bytes", offset, buffer->length);
    return words_are_good(line) ? buffer->bytes + offset : NULL;
}

static void write_value(Words *line, const Buffer *buffer, size_t offset, ShaleBaseType type)
{
    Component value = words_component(line, type);
    char *place = place_in(line, buffer, offset, type);
    if (place) memcpy(place, &value, base_type_size(type));
}

static double as_number(Component value, ShaleBaseType type)
{
    switch (type) {
    case SHALE_TYPE_FLOAT: return value.f;
    case SHALE_TYPE_DOUBLE: return value.d;
    case SHALE_TYPE_INT: return (int32_t)value.u32;
    case SHALE_TYPE_INT64: return (double)(int64_t)value.u64;
    case SHALE_TYPE_UINT64: return (double)value.u64;
    default: return value.u32;
    }
}

static void probe_value(Words *line, const Buffer *buffer, size_t offset, ShaleBaseType type)
{
    ShaleCompare relation = words_relation(line);
    Component expected = words_component(line, type);
    const char *place = place_in(line, buffer, offset, type);
    if (!place) return;
    Component actual = {.u64 = 0};
    memcpy(&actual, place, base_type_size(type));
    /* Two 64-bit integers may round to one double.  Their difference tells them apart. */
    double left = as_number(actual, type);
    double right = as_number(expected, type);
    bool is_tie = left == right && (type == SHALE_TYPE_INT64 || type == SHALE_TYPE_UINT64);
    if (is_tie ? relation_holds(relation, (double)(int64_t)(actual.u64 - expected.u64), 0)
               : relation_holds(relation, left, right))
        return;
    words_fail(line, "'%.*s': got %.*g", line->line_length, line->line,
               type == SHALE_TYPE_FLOAT ? 9 : 17, left);
}

static size_t read_bytes(Words *line, size_t unit)
{
    return unit * (size_t)words_integer(line, 0, (int64_t)(MOST_BUFFER_BYTES / unit));
}

static void fill_storage(Session *session, Words *line)
{
    uint32_t binding = read_binding(line);
    if (!words_accept(line, "subdata")) {
        make_buffer(session, SHALE_BUFFER_STORAGE, binding, read_bytes(line, 1));
        return;
    }
    ShaleBaseType type;
    read_type(line, &type);
    size_t offset = read_bytes(line, 1);
    do {
        write_value(line, &session->storage[binding], offset, type);
        offset += base_type_size(type);
    } while (*words_peek(line));
}

static void probe_storage(Session *session, Words *line)
{
    ShaleBaseType type;
    read_type(line, &type);
    uint32_t binding = read_binding(line);
    probe_value(line, &session->storage[binding], read_bytes(line, 1), type);
}

static void make_first_counters(Session *session, Words *line)
{
    make_buffer(session, SHALE_BUFFER_ATOMIC_COUNTER, 0, read_bytes(line, sizeof(uint32_t)));
}

static void make_counters(Session *session, Words *line)
{
    uint32_t binding = read_binding(line);
    make_buffer(session, SHALE_BUFFER_ATOMIC_COUNTER, binding, read_bytes(line, sizeof(uint32_t)));
}

static void set_counter(Session *session, Words *line)
{
    uint32_t binding = read_binding(line);
    write_value(line, &session->counters[binding], read_bytes(line, sizeof(uint32_t)),
                SHALE_TYPE_UINT);
}

static void probe_counter(Session *session, Words *line)
{
    uint32_t binding = words_accept(line, "buffer") ? read_binding(line) : 0;
    probe_value(line, &session->counters[binding], read_bytes(line, sizeof(uint32_t)),
                SHALE_TYPE_UINT);
}

const TestCommand VALUE_COMMANDS[] = {
    {"uniform", set_uniform},
    {"ubo array index", set_block_element},
    {"block array index", set_block_element},
    {"subuniform", set_subroutine},
    {"ssbo", fill_storage},
    {"probe ssbo", probe_storage},
    {"atomic counters", make_first_counters},
    {"atomic counter buffer", make_counters},
    {"atomic counter", set_counter},
    {"probe atomic counter", probe_counter},
    /* The stages are one program here, and a block's member is found by its name. */
    {"active shader program", NULL},
    {"block", NULL},
    {0},
};
