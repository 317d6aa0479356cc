/* resources.h - finds a linked program's resources, and sets uniforms in or out of blocks alike. */
#ifndef SHALE_CLI_RESOURCES_H
#define SHALE_CLI_RESOURCES_H

#include "io/buffer.h"
#include "shale/reflect.h"
#include "shale/run.h"

/* False past the end of the list, so that it can be the condition of a loop. */
bool resource_at(ShaleProgram *program, ShaleResourceList list, size_t index,
                 ShaleResource *resource);

/* The name may end with an index that the array has, which `element` gets; otherwise that is 0. */
bool resource_named(ShaleProgram *program, ShaleResourceList list, const char *name,
                    ShaleResource *resource, uint32_t *element);

static inline uint32_t resource_element_count(const ShaleResource *resource)
{
    if (resource->array_size) return resource->array_size;
    bool is_runtime_array = resource->descriptor && resource->flags & SHALE_RESOURCE_ARRAY;
    return is_runtime_array ? SHALE_RUNTIME_DESCRIPTORS : 1;
}

/* Whether two blocks of Vulkan GLSL are the same memory. */
static inline bool resources_alias(const ShaleResource *a, const ShaleResource *b)
{
    if (a->flags & b->flags & SHALE_RESOURCE_PUSH_CONSTANT) return true;
    return a->descriptor && a->descriptor == b->descriptor && a->set == b->set &&
           a->binding == b->binding;
}

/* Replaces the buffer's contents with `name`, or `name[element]` for an array. */
void resource_element_name(const ShaleResource *resource, uint32_t element, Buffer *name);

/* Adds the names in a list, each after ", " unless `names` is empty. */
void resource_add_names(ShaleProgram *program, ShaleResourceList list, Buffer *names);

/* A component of a uniform, in the member that its ShaleBaseType names; a bool is a uint32_t. */
typedef union Component {
    float f;
    double d;
    uint32_t u32;
    uint64_t u64;
} Component;

size_t base_type_size(ShaleBaseType type);

/* A pipeline, with zeroed memory behind each of its uniform blocks. */
typedef struct Uniforms {
    ShaleProgram *program;
    ShalePipeline *pipeline;
    struct BlockMemory *blocks; /* by index in the program's list */
    size_t block_count;
} Uniforms;

Uniforms uniforms_open(ShaleProgram *program, ShalePipeline *pipeline);
void uniforms_close(Uniforms *uniforms);

/* Finds a uniform that holds numbers, loose or in a uniform block. */
bool uniforms_find(const Uniforms *uniforms, const char *name, ShaleResource *resource,
                   uint32_t *element);

/* Takes a name, or a location in digits, as shale_set_uniform() and shale_set_uniform_at() do.
 * `block_element` counts only in an array of blocks.  Returns NULL, or what is wrong. */
const char *uniforms_set(const Uniforms *uniforms, const char *name, uint32_t block_element,
                         ShaleBaseType type, const Component *values, size_t count);

#endif
