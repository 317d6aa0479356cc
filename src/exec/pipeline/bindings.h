/* bindings.h - a pipeline's uniforms, textures, images and buffers.
 *
 * All that a kernel reads of them lies in one block, the environment, at offsets that are settled
 * when the pipeline is made.  Stages that declare the same thing share it. */
#ifndef SHALE_EXEC_PIPELINE_BINDINGS_H
#define SHALE_EXEC_PIPELINE_BINDINGS_H

#include "exec/lanes/texture.h"
#include "ir/ir.h"
#include "shale/run.h"

enum { MAX_SAMPLES = 16 };

/* The start of the environment: what the fixed functions tell the kernels. */
typedef struct Environment {
    float blend_color[4];
    float sample_positions[MAX_SAMPLES][2];
    uint32_t work_groups[3];
    uint32_t target_height;
    float frame_origin[2], frame_size[2], frame_depth; /* these are for shale_draw_frame() */
    uint32_t row_pitches[SHALE_COLOR_TARGETS];
    void *pixels[SHALE_COLOR_TARGETS];
} Environment;

/* A buffer as kernels read it.  The two elements are for accesses of 4 and of 8 bytes: offset 0 of
 * `data` can always be read, and the offsets below `end` are inside the buffer. */
typedef struct BufferRange {
    void *data[2];
    uint32_t end[2];
    uint32_t size;
} BufferRange;

typedef struct TextureUnit {
    TextureKey key;
    TextureView view;
} TextureUnit;

/* One sampler or image; or one of Vulkan's textures, samplers or subpass inputs. */
typedef struct Resource {
    uint32_t index; /* among the pipeline's */
    bool is_image;
    bool uses_own_unit; /* until the uniform is set again */
    StageSet stages;
    uint32_t value_offset; /* of its unit's number */
    uint32_t view_offset;  /* of a pointer to the unit's view */
    TextureUnit *own_unit;
} Resource;

typedef enum BindingKind {
    BINDING_UNIFORM_BLOCK = SHALE_BUFFER_UNIFORM,
    BINDING_STORAGE_BLOCK = SHALE_BUFFER_STORAGE,
    BINDING_COUNTER = SHALE_BUFFER_ATOMIC_COUNTER,
    BINDING_UNIFORM,
    BINDING_SUBROUTINE,
    BINDING_SHARED,
} BindingKind;

/* One variable.  Its components, or a BufferRange for each of its blocks, start at `offset` in the
 * environment; those of a shared variable, in its work group's memory. */
typedef struct Binding {
    BindingKind kind;
    const char *name;
    const Variable *variable;
    StageSet stages;
    uint32_t offset;
    Resource **resources; /* by component, if the type holds any */
} Binding;

typedef struct Bindings {
    Arena *arena;
    ARRAY(Binding *) list;
    bool has_descriptors; /* the program is Vulkan's */
    Table by_name;
    Table by_descriptor; /* the binding that has the most elements of each */
    PointerMap by_variable;
    ARRAY(Resource *) resources;
    Environment *environment;
    uint32_t shared_size;
    TextureUnit *units[2][SHALE_TEXTURE_UNITS]; /* of textures, then images; made when bound */
    uint64_t nothing;                           /* what an empty buffer points at */
} Bindings;

/* Declare every variable, then settle. */
void bindings_declare(Bindings *bindings, const Variable *variable, Stage stage);
void bindings_settle(Bindings *bindings);

/* The variable of that kind that a path such as `lights[2].color` starts with, or NULL. */
Binding *bindings_find(const Bindings *bindings, BindingKind kind, StageSet stages,
                       const char *path);

void bindings_write(Bindings *bindings, const Binding *binding, uint32_t component, Scalar value);
void bindings_set_buffer(Bindings *bindings, const Binding *binding, uint32_t element, void *data,
                         uint32_t size);
void bindings_bind_buffer(Bindings *bindings, BindingKind kind, uint32_t index, void *data,
                          uint32_t size);

/* Points each resource at its unit, and gives the key of each that `stage` declares. */
void bindings_resolve(Bindings *bindings, Stage stage, TextureKey *keys);

/* The type of one component: a scalar's, or an opaque one. */
const Type *component_type(const Type *type, uint32_t component);

/* All components of a variable have the room of its widest, so that their offsets are linear. */
static inline uint32_t component_size(const Type *type)
{
    return type->traits & HOLDS_64_BITS ? 8 : 4;
}

/* How many BufferRanges it has. */
static inline uint32_t binding_buffer_count(const Binding *binding)
{
    if (binding->kind > BINDING_COUNTER) return 0;
    return binding->kind == BINDING_COUNTER ? 1 : type_instance_count(binding->variable->type);
}

/* Of the name that a path starts with. */
static inline size_t path_name_length(const char *path)
{
    return strcspn(path, "[.");
}

static inline void *bindings_at(const Bindings *bindings, uint32_t offset)
{
    return (char *)bindings->environment + offset;
}

#endif
