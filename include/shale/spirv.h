/* spirv.h - the options of SHALE_FORMAT_SPIRV, and where that output expects everything.
 *
 *     ShaleSpirvOptions spirv = {sizeof spirv, SHALE_SPIRV_VULKAN_1_2, SHALE_SPIRV_FLIP_Y};
 *     ShaleEmitOptions options = {.size = sizeof options, .format = SHALE_FORMAT_SPIRV,
 *                                 .spirv = &spirv};
 *     shale_emit(program, SHALE_STAGE_VERTEX, &options, &module);
 *     vkCreateShaderModule(... .codeSize = module.length, .pCode = (const uint32_t *)module.bytes);
 *
 * The module's words are little-endian and aligned.  The program must have been linked without
 * SHALE_LINK_STAGES_APART or SHALE_LINK_OPEN.  Its stages agree with each other, and with
 * shale_spirv_places(), if all are given the same options.  See docs/reference/spirv.md. */
#ifndef SHALE_SPIRV_H
#define SHALE_SPIRV_H

#include "reflect.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum ShaleSpirvEnvironment {
    SHALE_SPIRV_VULKAN_1_1 = 0, /* SPIR-V 1.3 */
    SHALE_SPIRV_VULKAN_1_0 = 1, /* SPIR-V 1.0 */
    SHALE_SPIRV_VULKAN_1_2 = 2, /* SPIR-V 1.5 */
    SHALE_SPIRV_VULKAN_1_3 = 3, /* SPIR-V 1.6 */
    SHALE_SPIRV_OPENGL = 4,     /* SPIR-V 1.0, for OpenGL 4.6 or ARB_gl_spirv */
} ShaleSpirvEnvironment;

typedef enum ShaleSpirvFlag {
    SHALE_SPIRV_LINES = 1 << 0, /* with the source's files and lines; SHALE_EMIT_MINIFY overrides */
    /* Negates gl_Position.y in the last stage before the rasterizer.  From OpenGL's GLSL to Vulkan,
     * the fragment stage still sees y run upwards, for which it may need `shale_TargetHeight`. */
    SHALE_SPIRV_FLIP_Y = 1 << 1,
    SHALE_SPIRV_MAP_DEPTH = 1 << 2, /* maps gl_Position.z there from [-w, w] to [0, w] */
    SHALE_SPIRV_TWO_SIDED = 1 << 3, /* as GL_VERTEX_PROGRAM_TWO_SIDE: gl_BackColor has an effect */
} ShaleSpirvFlag;

typedef struct ShaleSpirvOptions {
    size_t size;
    ShaleSpirvEnvironment environment;
    uint32_t flags;         /* ShaleSpirvFlag */
    uint32_t set;           /* of the descriptors of OpenGL's GLSL, which cannot name one */
    uint32_t first_binding; /* the least that is chosen for what has none */
} ShaleSpirvOptions;

typedef enum ShaleSpirvKind {
    SHALE_SPIRV_INPUT = 0,
    SHALE_SPIRV_OUTPUT = 1,
    /* Part of a loose uniform or of built-in state, named as in reflect.h.  For Vulkan it has an
     * offset in the block "shale_Uniforms", and for OpenGL a location. */
    SHALE_SPIRV_UNIFORM = 2,
    SHALE_SPIRV_ATOMIC_COUNTER = 3, /* for Vulkan, in the storage buffer with its binding */
    SHALE_SPIRV_SUBROUTINE = 4,     /* a function: store its `index` in a subroutine uniform */
    SHALE_SPIRV_DESCRIPTOR = 5,     /* a block, sampler, image or input attachment */
    SHALE_SPIRV_PUSH_CONSTANTS = 6,
} ShaleSpirvKind;

/* Where one thing went.  A signed field is -1, and any other is 0, where it does not apply.  The
 * struct may gain fields at its end. */
typedef struct ShaleSpirvPlace {
    const struct ShaleSpirvPlace *next;
    const char *name;      /* in GLSL; of a block, not of its instance */
    const char *type_name; /* of one element; "" for a block */
    ShaleSpirvKind kind;
    ShaleDescriptor descriptor;
    uint32_t stages; /* those that declare it: `1 << stage` for each */
    /* All dimensions multiplied, but for that of a primitive's vertices; UINT32_MAX for an array of
     * descriptors that the application sizes. */
    uint32_t array_size;

    int32_t location;
    int32_t component;
    int32_t index; /* of a fragment output, an input attachment or a subroutine */
    int32_t set;
    int32_t binding;

    /* In bytes. */
    int32_t offset;
    uint32_t array_stride;
    uint32_t matrix_stride;
    uint32_t byte_size;
    /* Of a uniform in "shale_Uniforms" that has an initializer: `byte_size` bytes, which the host
     * must copy to `offset`.  Otherwise null. */
    const unsigned char *initial_bytes;
} ShaleSpirvPlace;

/* Lists the descriptors and uniforms of a linked program, and then each stage's inputs, outputs and
 * subroutines.  The list does not depend on what the optimizer finds unused. */
SHALE_API ShaleStatus shale_spirv_places(ShaleProgram *program, const ShaleSpirvOptions *options,
                                         const ShaleSpirvPlace **first);

/* The same, as the JSON that docs/reference/spirv.md describes. */
SHALE_API ShaleStatus shale_spirv_places_json(ShaleProgram *program,
                                              const ShaleSpirvOptions *options, ShaleText *output);

#ifdef __cplusplus
}
#endif

#endif
