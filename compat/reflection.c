/* reflection.c - the lists and statistics of glsl_optimizer.h, made on first use.
 *
 * shale takes structs apart as OpenGL does, into `lights[1].color`.  glsl-optimizer lists whole
 * variables, so such parts are put together again. */
#include "shader.h"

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

static bool has_name(const Description *item, const char *name, size_t length)
{
    return strncmp(item->name, name, length) == 0 && !item->name[length];
}

/* Adds the variable that the first `length` bytes of the resource's name stand for, unless it is
 * the last of the `count` items already.  Returns their new number. */
static int add_resource(Description *items, int count, const ShaleResource *resource, size_t length)
{
    const char *name = resource->name;
    if (!count || !has_name(&items[count - 1], name, length)) {
        Description item = describe(resource);
        if (name[length])
            item =
                (Description){.type = kGlslTypeOther, .array_size = -1, .location = item.location};
        item.name = calloc(length + 1, 1);
        if (!item.name) return count;
        memcpy(item.name, name, length);
        items[count++] = item;
    }
    if (name[length] == '[')
        items[count - 1].array_size = (int)strtol(name + length + 1, NULL, 10) + 1;
    return count;
}

/* The list and the bindings are both in order of declaration. */
static void locate_in_metal(List *list, const glslopt_shader *shader, ShaleMetalKind kind)
{
    const ShaleMetalBinding *binding;
    shale_metal_bindings(shader->program, shader->request.stage, &binding);
    for (int i = 0; i < list->count; i++) {
        while (binding && binding->kind != kind)
            binding = binding->next;
        Description *item = &list->items[i];
        item->location = -1;
        if (!binding || strcmp(binding->name, item->name) != 0) continue;
        item->location = (int)binding->number;
        list->byte_size = (int)(binding->number + binding->byte_size);
        binding = binding->next;
    }
}

static void fill(List *list, const glslopt_shader *shader, ListKind kind)
{
    static const struct {
        ShaleResourceList list;
        ShaleMetalKind metal_kind;
    } SOURCES[] = {[LIST_INPUTS] = {SHALE_RESOURCES_INPUTS, SHALE_METAL_ATTRIBUTE},
                   [LIST_UNIFORMS] = {SHALE_RESOURCES_UNIFORMS, SHALE_METAL_UNIFORM},
                   [LIST_TEXTURES] = {SHALE_RESOURCES_SAMPLERS, SHALE_METAL_TEXTURE}};
    size_t count = 0;
    shale_resource_count(shader->program, SOURCES[kind].list, &count);
    Description *items = count ? calloc(count, sizeof *items) : NULL;
    if (!items) return;
    int used = 0;
    for (size_t i = 0; i < count; i++) {
        ShaleResource resource = {.size = sizeof resource};
        shale_get_resource(shader->program, SOURCES[kind].list, i, &resource);
        if (resource.flags & SHALE_RESOURCE_USED)
            used = add_resource(items, used, &resource,
                                strcspn(resource.name, kind == LIST_TEXTURES ? "" : ".["));
    }
    *list = (List){.items = items, .count = used};
    if (shader->request.target == kGlslTargetMetal)
        locate_in_metal(list, shader, SOURCES[kind].metal_kind);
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

static const Description *item_of(const List *list, int index)
{
    static const Description NOTHING = {.name = ""};
    return list->items && index >= 0 && index < list->count ? &list->items[index] : &NOTHING;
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
        const Description *item = item_of(list_of(shader, kind), index);                           \
        if (name) *name = item->name;                                                              \
        if (type) *type = item->type;                                                              \
        if (precision) *precision = item->precision;                                               \
        give(rows, item->rows);                                                                    \
        give(columns, item->columns);                                                              \
        give(array_size, item->array_size);                                                        \
        give(location, item->location);                                                            \
    }

/* NOLINTBEGIN(readability-function-size): the parameters are the original's. */
LIST_READERS(input, LIST_INPUTS)
LIST_READERS(uniform, LIST_UNIFORMS)
LIST_READERS(texture, LIST_TEXTURES)
/* NOLINTEND(readability-function-size) */

int glslopt_shader_get_uniform_total_size(glslopt_shader *shader)
{
    return list_of(shader, LIST_UNIFORMS)->byte_size;
}

void glslopt_shader_get_stats(glslopt_shader *shader, int *math, int *texture, int *flow)
{
    ShaleCounts counts = {.size = sizeof counts};
    if (glslopt_get_status(shader))
        shale_get_counts(shader->program, shader->request.stage, &counts);
    give(math, (int)counts.operations);
    give(texture, (int)counts.lookups);
    give(flow, (int)counts.branches);
}
