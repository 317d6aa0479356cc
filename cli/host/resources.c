/* resources.c - the library sets loose uniforms.  Members of blocks are written here, into memory
 * of our own, at the offsets and strides that reflection gives. */
#include "host/resources.h"

#include "usage/options.h"

#include <stdlib.h>
#include <string.h>

bool resource_at(ShaleProgram *program, ShaleResourceList list, size_t index,
                 ShaleResource *resource)
{
    size_t count;
    *resource = (ShaleResource){.size = sizeof *resource};
    return shale_resource_count(program, list, &count) == SHALE_OK && index < count &&
           shale_get_resource(program, list, index, resource) == SHALE_OK;
}

bool resource_named(ShaleProgram *program, ShaleResourceList list, const char *name,
                    ShaleResource *resource, uint32_t *element)
{
    *resource = (ShaleResource){.size = sizeof *resource};
    *element = 0;
    if (shale_find_resource(program, list, name, resource) == SHALE_OK) return true;
    const char *bracket = strrchr(name, '[');
    if (!bracket) return false;
    char *end;
    unsigned long index = strtoul(bracket + 1, &end, 10);
    Buffer array = {0};
    buffer_add(&array, name, (size_t)(bracket - name));
    bool is_found =
        strcmp(end, "]") == 0 &&
        shale_find_resource(program, list, buffer_string(&array), resource) == SHALE_OK &&
        resource->flags & SHALE_RESOURCE_ARRAY && index < resource_element_count(resource);
    buffer_free(&array);
    if (is_found) *element = (uint32_t)index;
    return is_found;
}

void resource_element_name(const ShaleResource *resource, uint32_t element, Buffer *name)
{
    buffer_truncate(name, 0);
    buffer_add_string(name, resource->name);
    if (resource->flags & SHALE_RESOURCE_ARRAY) buffer_format(name, "[%u]", element);
}

void resource_add_names(ShaleProgram *program, ShaleResourceList list, Buffer *names)
{
    ShaleResource resource;
    for (size_t i = 0; resource_at(program, list, i, &resource); i++) {
        buffer_format(names, "%s%s", names->length ? ", " : "", resource.name);
        if (resource.array_size) buffer_format(names, "[%u]", resource.array_size);
    }
}

/* The elements of an array of blocks follow each other. */
typedef struct BlockMemory {
    char *bytes;
    size_t stride;
    bool is_borrowed; /* from an earlier block */
} BlockMemory;

/* Room for the block, and for each that is another view of it. */
static BlockMemory memory_for(const Uniforms *uniforms, size_t index, const ShaleResource *block)
{
    size_t size = block->byte_size;
    uint32_t count = resource_element_count(block);
    ShaleResource other;
    for (size_t i = 0; resources_alias(block, block) &&
                       resource_at(uniforms->program, SHALE_RESOURCES_BLOCKS, i, &other);
         i++) {
        if (!resources_alias(block, &other)) continue;
        if (i < index)
            return (BlockMemory){uniforms->blocks[i].bytes, uniforms->blocks[i].stride, true};
        if (other.byte_size > size) size = other.byte_size;
        if (resource_element_count(&other) > count) count = resource_element_count(&other);
    }
    /* Each element starts where a double may. */
    size_t stride = (size + sizeof(double) - 1) / sizeof(double) * sizeof(double);
    return (BlockMemory){memory_new(count, stride), stride, false};
}

Uniforms uniforms_open(ShaleProgram *program, ShalePipeline *pipeline)
{
    Uniforms uniforms = {.program = program, .pipeline = pipeline};
    shale_resource_count(program, SHALE_RESOURCES_BLOCKS, &uniforms.block_count);
    uniforms.blocks = memory_new(uniforms.block_count, sizeof *uniforms.blocks);
    Buffer name = {0};
    ShaleResource block;
    for (size_t i = 0; resource_at(program, SHALE_RESOURCES_BLOCKS, i, &block); i++) {
        if (block.flags & SHALE_RESOURCE_STORAGE) continue;
        BlockMemory memory = uniforms.blocks[i] = memory_for(&uniforms, i, &block);
        for (uint32_t element = 0; element < resource_element_count(&block); element++) {
            resource_element_name(&block, element, &name);
            shale_set_buffer(pipeline, name.bytes, memory.bytes + element * memory.stride,
                             memory.stride);
        }
    }
    buffer_free(&name);
    return uniforms;
}

void uniforms_close(Uniforms *uniforms)
{
    for (size_t i = 0; i < uniforms->block_count; i++)
        if (!uniforms->blocks[i].is_borrowed) free(uniforms->blocks[i].bytes);
    free(uniforms->blocks);
    *uniforms = (Uniforms){0};
}

static bool find_member(const Uniforms *uniforms, const char *name, ShaleResource *member,
                        uint32_t *element)
{
    return uniforms->block_count &&
           resource_named(uniforms->program, SHALE_RESOURCES_BLOCK_MEMBERS, name, member,
                          element) &&
           !(member->flags & SHALE_RESOURCE_STORAGE);
}

bool uniforms_find(const Uniforms *uniforms, const char *name, ShaleResource *resource,
                   uint32_t *element)
{
    return resource_named(uniforms->program, SHALE_RESOURCES_UNIFORMS, name, resource, element) ||
           find_member(uniforms, name, resource, element);
}

static const struct {
    ShaleDataType data;
    size_t size;
} TYPES[] = {
    [SHALE_TYPE_BOOL] = {SHALE_DATA_UINT32, 4},   [SHALE_TYPE_INT] = {SHALE_DATA_INT32, 4},
    [SHALE_TYPE_UINT] = {SHALE_DATA_UINT32, 4},   [SHALE_TYPE_INT64] = {SHALE_DATA_INT64, 8},
    [SHALE_TYPE_UINT64] = {SHALE_DATA_UINT64, 8}, [SHALE_TYPE_FLOAT] = {SHALE_DATA_FLOAT, 4},
    [SHALE_TYPE_DOUBLE] = {SHALE_DATA_DOUBLE, 8},
};

size_t base_type_size(ShaleBaseType type)
{
    return TYPES[type].size;
}

static const char *set_member(const Uniforms *uniforms, const ShaleResource *member,
                              uint32_t element, uint32_t block_element, const Component *values,
                              size_t count)
{
    ShaleResource block;
    resource_at(uniforms->program, SHALE_RESOURCES_BLOCKS, (size_t)member->block, &block);
    if (!(block.flags & SHALE_RESOURCE_ARRAY)) block_element = 0;
    if (block_element >= resource_element_count(&block)) return "the array of blocks is too short";
    size_t components = (size_t)member->rows * member->columns;
    if (count > components * (resource_element_count(member) - element))
        return "there are more values than the uniform holds";

    size_t size = TYPES[member->base_type].size;
    bool is_row_major = member->columns > 1 && member->flags & SHALE_RESOURCE_ROW_MAJOR;
    size_t row_stride = is_row_major ? member->matrix_stride : size;
    size_t column_stride = is_row_major ? size : member->matrix_stride;
    const BlockMemory *memory = &uniforms->blocks[member->block];
    char *start = memory->bytes + block_element * memory->stride + member->offset;
    for (size_t i = 0; i < count; i++)
        memcpy(start + (element + i / components) * member->array_stride +
                   i % components / member->rows * column_stride + i % member->rows * row_stride,
               &values[i], size);
    return NULL;
}

static const char *set_loose(const Uniforms *uniforms, const char *name, ShaleBaseType type,
                             const Component *values, size_t count)
{
    Buffer packed = {0};
    for (size_t i = 0; i < count; i++)
        buffer_add(&packed, &values[i], TYPES[type].size);
    uint64_t location;
    ShaleStatus status =
        parse_decimal(name, UINT32_MAX, &location)
            ? shale_set_uniform_at(uniforms->pipeline, (uint32_t)location, TYPES[type].data,
                                   packed.bytes, count)
            : shale_set_uniform(uniforms->pipeline, name, TYPES[type].data, packed.bytes, count);
    buffer_free(&packed);
    return status == SHALE_OK ? NULL : shale_pipeline_error(uniforms->pipeline);
}

static bool is_float(ShaleBaseType type)
{
    return type == SHALE_TYPE_FLOAT || type == SHALE_TYPE_DOUBLE;
}

const char *uniforms_set(const Uniforms *uniforms, const char *name, uint32_t block_element,
                         ShaleBaseType type, const Component *values, size_t count)
{
    ShaleResource member;
    uint32_t element;
    if (!find_member(uniforms, name, &member, &element))
        return set_loose(uniforms, name, type, values, count);
    if (TYPES[type].size != TYPES[member.base_type].size ||
        (is_float(type) != is_float(member.base_type) && member.base_type != SHALE_TYPE_BOOL))
        return "the values have another type than the uniform";
    return set_member(uniforms, &member, element, block_element, values, count);
}
