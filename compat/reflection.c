/* reflection.c - the lists and statistics of glsl_optimizer.h, made on first use.
 *
 * shale takes structs apart as OpenGL does, into `lights[1].color`.  glsl-optimizer lists whole
 * variables, so such parts are put together again. */
#include "shader.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static glslopt_basic_type texture_type(const ShaleResource *resource)
{
    switch (resource->dimension) {
    case SHALE_DIMENSION_2D:
        if (resource->flags & SHALE_RESOURCE_SHADOW) return kGlslTypeTex2DShadow;
        return resource->flags & SHALE_RESOURCE_LAYERED ? kGlslTypeTex2DArray : kGlslTypeTex2D;
    case SHALE_DIMENSION_3D: return kGlslTypeTex3D;
    case SHALE_DIMENSION_CUBE: return kGlslTypeTexCube;
    default: return kGlslTypeOther;
    }
}

static glslopt_basic_type basic_type(const ShaleResource *resource)
{
    if (resource->dimension) return texture_type(resource);
    switch (resource->base_type) {
    case SHALE_TYPE_FLOAT: return kGlslTypeFloat;
    case SHALE_TYPE_INT:
    case SHALE_TYPE_UINT: return kGlslTypeInt;
    case SHALE_TYPE_BOOL: return kGlslTypeBool;
    default: return kGlslTypeOther;
    }
}

static Description describe(const ShaleResource *resource)
{
    static const glslopt_precision PRECISIONS[] = {[SHALE_PRECISION_NONE] = kGlslPrecHigh,
                                                   [SHALE_PRECISION_LOW] = kGlslPrecLow,
                                                   [SHALE_PRECISION_MEDIUM] = kGlslPrecMedium,
                                                   [SHALE_PRECISION_HIGH] = kGlslPrecHigh};
    return (Description){
        .type = basic_type(resource),
        .precision = PRECISIONS[resource->precision],
        .rows = (int)resource->rows,
        .columns = (int)resource->columns,
        .array_size = resource->flags & SHALE_RESOURCE_ARRAY ? (int)resource->array_size : -1,
        .location = resource->flags & SHALE_RESOURCE_EXPLICIT_LOCATION ? resource->location : -1,
    };
}

/* The list has room for it. */
static void append(List *list, Description description, const char *name, size_t length)
{
    description.name = calloc(length + 1, 1);
    if (!description.name) return;
    memcpy(description.name, name, length);
    list->items[list->count++] = description;
}

/* Lists the variable that a resource is part of, once for all its parts. */
static void add_part(List *list, const ShaleResource *resource, size_t length)
{
    const char *name = resource->name;
    const char *last = list->count ? list->items[list->count - 1].name : "";
    if (strncmp(last, name, length) != 0 || last[length]) {
        Description whole = {.type = kGlslTypeOther, .array_size = -1};
        whole.location = describe(resource).location;
        append(list, whole, name, length);
    }
    if (list->count && name[length] == '[')
        list->items[list->count - 1].array_size = (int)strtol(name + length + 1, NULL, 10) + 1;
}

static void fill(List *list, const glslopt_shader *shader, ListKind kind)
{
    static const ShaleResourceList SOURCES[] = {[LIST_INPUTS] = SHALE_RESOURCES_INPUTS,
                                                [LIST_UNIFORMS] = SHALE_RESOURCES_UNIFORMS,
                                                [LIST_TEXTURES] = SHALE_RESOURCES_SAMPLERS};
    size_t count = 0;
    shale_resource_count(shader->program, SOURCES[kind], &count);
    list->items = count ? calloc(count, sizeof *list->items) : NULL;
    for (size_t i = 0; list->items && i < count; i++) {
        ShaleResource resource = {.size = sizeof resource};
        shale_get_resource(shader->program, SOURCES[kind], i, &resource);
        if (!(resource.flags & SHALE_RESOURCE_USED)) continue;
        size_t length = strcspn(resource.name, kind == LIST_TEXTURES ? "" : ".[");
        if (resource.name[length])
            add_part(list, &resource, length);
        else
            append(list, describe(&resource), resource.name, length);
    }
}

void list_free(List *list)
{
    for (int i = 0; i < list->count; i++)
        free(list->items[i].name);
    free(list->items);
}

static const List *list_of(glslopt_shader *shader, ListKind kind)
{
    static const List EMPTY = {0};
    if (!glslopt_get_status(shader)) return &EMPTY;
    List *list = &shader->lists[kind];
    if (!list->is_filled) fill(list, shader, kind);
    list->is_filled = true;
    return list;
}

static void give(int *result, int value)
{
    if (result) *result = value;
}

static void give_item(const List *list, int index, const char **name, glslopt_basic_type *type,
                      glslopt_precision *precision, int *rows, int *columns, int *array_size,
                      int *location)
{
    static const Description NOTHING = {.name = ""};
    const Description *item = index >= 0 && index < list->count ? &list->items[index] : &NOTHING;
    if (name) *name = item->name;
    if (type) *type = item->type;
    if (precision) *precision = item->precision;
    give(rows, item->rows);
    give(columns, item->columns);
    give(array_size, item->array_size);
    give(location, item->location);
}

/* Defines the two functions that read one list. */
#define LIST_READERS(noun, kind)                                                                   \
    int glslopt_shader_get_##noun##_count(glslopt_shader *shader)                                  \
    {                                                                                              \
        return list_of(shader, kind)->count;                                                       \
    }                                                                                              \
    void glslopt_shader_get_##noun##_desc(glslopt_shader *shader, int index, const char **name,    \
                                          glslopt_basic_type *type, glslopt_precision *precision,  \
                                          int *rows, int *columns, int *array_size, int *location) \
    {                                                                                              \
        give_item(list_of(shader, kind), index, name, type, precision, rows, columns, array_size,  \
                  location);                                                                       \
    }

LIST_READERS(input, LIST_INPUTS)
LIST_READERS(uniform, LIST_UNIFORMS)
LIST_READERS(texture, LIST_TEXTURES)

int glslopt_shader_get_uniform_total_size(glslopt_shader *shader)
{
    return list_of(shader, LIST_UNIFORMS)->byte_size;
}

static int saturate(uint64_t count)
{
    return count < INT_MAX ? (int)count : INT_MAX;
}

void glslopt_shader_get_stats(glslopt_shader *shader, int *math, int *texture, int *flow)
{
    ShaleStatistics statistics = {.size = sizeof statistics};
    if (glslopt_get_status(shader))
        shale_get_statistics(shader->program, shader->request.stage, &statistics);
    give(math, saturate(statistics.arithmetic));
    give(texture, saturate(statistics.lookups));
    give(flow, saturate(statistics.branches));
}
