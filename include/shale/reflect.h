/* reflect.h - what a linked program takes in and gives out.
 *
 *     ShaleResource uniform = {sizeof uniform};
 *     size_t count;
 *     shale_resource_count(program, SHALE_RESOURCES_UNIFORMS, &count);
 *     for (size_t i = 0; i < count; i++) {
 *         shale_get_resource(program, SHALE_RESOURCES_UNIFORMS, i, &uniform);
 *         printf("%s %s at %d\n", uniform.type_name, uniform.name, uniform.location);
 *     }
 *
 * Resources are named as OpenGL names them: structs, and all but the innermost dimension of arrays,
 * are taken apart, as in `lights[1].color`; and a member of a block with an instance name starts
 * with the block's name, as in `Camera.view`.  Unlike in OpenGL, an array's name has no final
 * `[0]`, and what is declared but not used is listed too, as are the built-in variables that the
 * source names.  Lists are in order of stage and declaration. */
#ifndef SHALE_REFLECT_H
#define SHALE_REFLECT_H

#include "shale.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum ShaleResourceList {
    SHALE_RESOURCES_INPUTS = 0,   /* of the first stage */
    SHALE_RESOURCES_OUTPUTS = 1,  /* of the last stage*/
    SHALE_RESOURCES_VARYINGS = 2, /* the outputs of the other stages */
    SHALE_RESOURCES_UNIFORMS = 3, /* outside any block, and in none of the next four lists */
    SHALE_RESOURCES_SAMPLERS = 4, /* in Vulkan GLSL, also textures and subpass inputs */
    SHALE_RESOURCES_IMAGES = 5,
    SHALE_RESOURCES_ATOMIC_COUNTERS = 6,
    SHALE_RESOURCES_SUBROUTINE_UNIFORMS = 7,
    SHALE_RESOURCES_BLOCKS = 8, /* uniform and storage blocks; an array of blocks is one entry */
    SHALE_RESOURCES_BLOCK_MEMBERS = 9,
    SHALE_RESOURCES_SAMPLER_STATES = 10, /* Vulkan's `sampler` and `samplerShadow` */
    SHALE_RESOURCES_SPECIALIZATION_CONSTANTS = 11,
} ShaleResourceList;

/* What is behind a resource of Vulkan GLSL.  Each but the first is its VkDescriptorType plus 1. */
typedef enum ShaleDescriptor {
    SHALE_DESCRIPTOR_NONE = 0,
    SHALE_DESCRIPTOR_SAMPLER = 1,
    SHALE_DESCRIPTOR_COMBINED_IMAGE_SAMPLER = 2,
    SHALE_DESCRIPTOR_SAMPLED_IMAGE = 3,
    SHALE_DESCRIPTOR_STORAGE_IMAGE = 4,
    SHALE_DESCRIPTOR_UNIFORM_TEXEL_BUFFER = 5,
    SHALE_DESCRIPTOR_STORAGE_TEXEL_BUFFER = 6,
    SHALE_DESCRIPTOR_UNIFORM_BUFFER = 7,
    SHALE_DESCRIPTOR_STORAGE_BUFFER = 8,
    SHALE_DESCRIPTOR_INPUT_ATTACHMENT = 11,
} ShaleDescriptor;

/* An array of descriptors that the application sizes has this many when run.h runs it. */
enum { SHALE_RUNTIME_DESCRIPTORS = 32 };

typedef enum ShaleBaseType {
    SHALE_TYPE_NONE = 0, /* of a block or a subroutine uniform */
    SHALE_TYPE_BOOL = 1,
    SHALE_TYPE_INT = 2,
    SHALE_TYPE_UINT = 3,
    SHALE_TYPE_INT64 = 4,
    SHALE_TYPE_UINT64 = 5,
    SHALE_TYPE_FLOAT = 6,
    SHALE_TYPE_DOUBLE = 7,
} ShaleBaseType;

typedef enum ShalePrecision {
    SHALE_PRECISION_NONE = 0,
    SHALE_PRECISION_LOW = 1,
    SHALE_PRECISION_MEDIUM = 2,
    SHALE_PRECISION_HIGH = 3,
} ShalePrecision;

typedef enum ShaleSamplerDimension {
    SHALE_DIMENSION_NONE = 0,
    SHALE_DIMENSION_1D = 1,
    SHALE_DIMENSION_2D = 2,
    SHALE_DIMENSION_3D = 3,
    SHALE_DIMENSION_CUBE = 4,
    SHALE_DIMENSION_RECTANGLE = 5,
    SHALE_DIMENSION_BUFFER = 6,
    SHALE_DIMENSION_2D_MULTISAMPLE = 7,
    SHALE_DIMENSION_EXTERNAL = 8,
} ShaleSamplerDimension;

typedef enum ShaleResourceFlag {
    /* `main` can reach a use of it; after shale_optimize(), a use that was not optimized away.  A
     * part of a variable, or of a block's member, is used if any part of that is. */
    SHALE_RESOURCE_USED = 1 << 0,
    SHALE_RESOURCE_BUILT_IN = 1 << 1,
    SHALE_RESOURCE_ARRAY = 1 << 2,
    SHALE_RESOURCE_ROW_MAJOR = 1 << 3,
    SHALE_RESOURCE_STORAGE = 1 << 4, /* a storage block, or a member of one */
    SHALE_RESOURCE_SHADOW = 1 << 5,  /* as sampler2DShadow */
    SHALE_RESOURCE_LAYERED = 1 << 6, /* as sampler2DArray */
    SHALE_RESOURCE_PATCH = 1 << 7,
    SHALE_RESOURCE_EXPLICIT_LOCATION = 1 << 8, /* the source gives it; else the linker chose it */
    SHALE_RESOURCE_FLAT =
        1 << 9, /* these two tell how a variable outside a block is interpolated */
    SHALE_RESOURCE_NOPERSPECTIVE = 1 << 10,
    SHALE_RESOURCE_PUSH_CONSTANT = 1 << 11, /* such a block, or a member of one */
    /* A specialization constant sizes the array; `array_size` is what the defaults give. */
    SHALE_RESOURCE_SPECIALIZED_SIZE = 1 << 12,
} ShaleResourceFlag;

/* A signed field is -1, and any other is 0, where it does not apply. */
typedef struct ShaleResource {
    size_t size;
    const char *name;
    const char *type_name; /* of one element, such as "vec3" or "sampler2D"; "" for a block */
    uint32_t flags;        /* ShaleResourceFlag */
    uint32_t stages;       /* those that declare it: `1 << stage` for each */

    ShaleBaseType base_type; /* of a component, or of what a sampler or image gives */
    uint32_t rows;           /* 3 for a vec3 or a mat2x3, and 1 for a scalar */
    uint32_t columns;
    /* 0 also for an array that its buffer or the application sizes.  The dimension that runs over
     * the vertices of a primitive is left out. */
    uint32_t array_size;
    ShalePrecision precision;
    ShaleSamplerDimension dimension;
    const char *image_format; /* as in the layout, such as "rgba8"; "" if none */

    int32_t location; /* of the first element; the others follow on */
    int32_t component;
    int32_t index;   /* of a fragment output, for dual-source blending */
    int32_t binding; /* of the first element, if the source gives it or the link assigns it */

    /* In bytes, for a block member or an atomic counter. */
    int32_t offset;
    uint32_t array_stride;
    uint32_t matrix_stride;
    int32_t block; /* of a member: an index in SHALE_RESOURCES_BLOCKS */
    /* In a storage block, a member that is an array of structs or arrays is listed for its first
     * element only; these describe that outermost dimension. */
    uint32_t top_level_array_size;
    uint32_t top_level_array_stride;

    /* Of a block.  An array that the buffer sizes counts as one element. */
    uint32_t byte_size;
    uint32_t first_member; /* an index in SHALE_RESOURCES_BLOCK_MEMBERS */
    uint32_t member_count;

    /* Of an output that transform feedback captures; in bytes. */
    int32_t feedback_buffer;
    int32_t feedback_offset;
    uint32_t feedback_stride;

    /* Of Vulkan GLSL, where a whole array has one `binding`. */
    ShaleDescriptor descriptor;
    int32_t set;
    int32_t input_attachment; /* of the first element */
    int32_t constant_id;
    uint64_t default_bits; /* a specialization constant's default, as it is stored */
} ShaleResource;

SHALE_API ShaleStatus shale_resource_count(ShaleProgram *program, ShaleResourceList list,
                                           size_t *count);

/* Fills in `resource`, whose `size` the caller has set. */
SHALE_API ShaleStatus shale_get_resource(ShaleProgram *program, ShaleResourceList list,
                                         size_t index, ShaleResource *resource);

/* The same, by its exact name.  Gives SHALE_ERROR_ARGUMENT if the list has no such resource. */
SHALE_API ShaleStatus shale_find_resource(ShaleProgram *program, ShaleResourceList list,
                                          const char *name, ShaleResource *resource);

/* A stage's own declarations.  A field that does not apply is 0, or "". */
typedef struct ShaleStageInfo {
    size_t size;
    uint32_t version; /* as in #version */
    bool is_es;
    uint32_t local_size[3];
    uint32_t output_vertices;     /* a control shader's `vertices`, a geometry shader's most */
    uint32_t invocations;         /* of a geometry shader */
    const char *input_primitive;  /* as written in the layout, such as "triangles" */
    const char *output_primitive; /* likewise */
    bool is_vulkan;
} ShaleStageInfo;

/* Fills in `info`, whose `size` the caller has set. */
SHALE_API ShaleStatus shale_get_stage_info(ShaleProgram *program, ShaleStage stage,
                                           ShaleStageInfo *info);

typedef enum ShaleMetalKind {
    SHALE_METAL_ATTRIBUTE = 0,
    SHALE_METAL_COLOR = 1,
    SHALE_METAL_UNIFORM = 2, /* a member of the struct in buffer 0 */
    SHALE_METAL_TEXTURE = 3, /* a sampler has the same number as its texture */
    SHALE_METAL_BUFFER = 4,
    SHALE_METAL_SAMPLER = 5, /* a `sampler` of Vulkan GLSL */
} ShaleMetalKind;

/* Where the Metal output expects a whole variable.  It may gain fields at its end. */
typedef struct ShaleMetalBinding {
    const struct ShaleMetalBinding *next;
    const char *name; /* in GLSL; of a block, not of its instance */
    ShaleMetalKind kind;
    uint32_t number;    /* of its first column or element; of a uniform, its offset in bytes */
    uint32_t byte_size; /* of a uniform */
} ShaleMetalBinding;

/* Lists them in order of declaration, as shale_emit() would print the stage now. */
SHALE_API ShaleStatus shale_metal_bindings(ShaleProgram *program, ShaleStage stage,
                                           const ShaleMetalBinding **first);

/* The resources and stages, as the JSON that docs/reference/linking.md describes. */
SHALE_API ShaleStatus shale_reflect_json(ShaleProgram *program, ShaleText *output);

#ifdef __cplusplus
}
#endif

#endif
