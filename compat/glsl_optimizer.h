/* glsl_optimizer.h - the interface of glsl-optimizer, served by shale.  Link with -lglsl_optimizer.
 *
 *     glslopt_ctx *context = glslopt_initialize(kGlslTargetOpenGLES30);
 *     glslopt_shader *shader = glslopt_optimize(context, kGlslOptShaderFragment, source, 0);
 *     puts(glslopt_get_status(shader) ? glslopt_get_output(shader) : glslopt_get_log(shader));
 *     glslopt_shader_delete(shader);
 *     glslopt_cleanup(context);
 *
 * Strings are UTF-8, and last until their shader is deleted.  Contexts share nothing; a context and
 * its shaders may be used by one thread at a time.  A null pointer or an index out of range gives a
 * failed shader or zeroed results.  docs/guides/migrate.md lists what differs. */
#ifndef GLSL_OPTIMIZER_H
#define GLSL_OPTIMIZER_H

#include <stdbool.h>

#if defined(_WIN32) && defined(GLSLOPT_BUILDING_LIBRARY)
#define GLSLOPT_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define GLSLOPT_API __attribute__((visibility("default")))
#else
#define GLSLOPT_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(readability-identifier-naming): the names are the original's. */

typedef struct glslopt_ctx glslopt_ctx;
typedef struct glslopt_shader glslopt_shader;

typedef enum glslopt_shader_type {
    kGlslOptShaderVertex = 0,
    kGlslOptShaderFragment = 1,
    kGlslOptShaderCompute = 2,
} glslopt_shader_type;

typedef enum glslopt_options {
    kGlslOptionSkipPreprocessor = 1 << 0, /* the source has been preprocessed already */
    kGlslOptionNotFullShader = 1 << 1,    /* no `main` is needed, and every function is kept */
} glslopt_options;

/* A source with no #version line is GLSL ES 1.00 for the second, and GLSL 1.10 for the others. */
typedef enum glslopt_target {
    kGlslTargetOpenGL = 0,
    kGlslTargetOpenGLES20 = 1,
    kGlslTargetOpenGLES30 = 2,
    kGlslTargetMetal = 3,
} glslopt_target;

typedef enum glslopt_basic_type {
    kGlslTypeFloat = 0,
    kGlslTypeInt = 1, /* or uint */
    kGlslTypeBool = 2,
    kGlslTypeTex2D = 3,
    kGlslTypeTex3D = 4,
    kGlslTypeTexCube = 5,
    kGlslTypeTex2DShadow = 6,
    kGlslTypeTex2DArray = 7,
    kGlslTypeOther = 8,
    kGlslTypeCount = 9,
} glslopt_basic_type;

typedef enum glslopt_precision {
    kGlslPrecHigh = 0, /* or none */
    kGlslPrecMedium = 1,
    kGlslPrecLow = 2,
    kGlslPrecCount = 3,
} glslopt_precision;

/* NOLINTEND(readability-identifier-naming) */

/* NULL only if there is no memory. */
GLSLOPT_API glslopt_ctx *glslopt_initialize(glslopt_target target);

/* Also deletes the shaders that the context still has. */
GLSLOPT_API void glslopt_cleanup(glslopt_ctx *context);

/* The most rounds of a loop that is unrolled; 32 at first. */
GLSLOPT_API void glslopt_set_max_unroll_iterations(glslopt_ctx *context, unsigned iterations);

/* Never null.  `options` has glslopt_options bits. */
GLSLOPT_API glslopt_shader *glslopt_optimize(glslopt_ctx *context, glslopt_shader_type type,
                                             const char *source, unsigned options);

GLSLOPT_API bool glslopt_get_status(glslopt_shader *shader);

/* The shader with and without optimization; NULL if it failed. */
GLSLOPT_API const char *glslopt_get_output(glslopt_shader *shader);
GLSLOPT_API const char *glslopt_get_raw_output(glslopt_shader *shader);

/* Lines of the form "SOURCE:LINE(COLUMN): error: text", errors before warnings.  Never null. */
GLSLOPT_API const char *glslopt_get_log(glslopt_shader *shader);

GLSLOPT_API void glslopt_shader_delete(glslopt_shader *shader);

/* The inputs, uniforms and samplers that survive optimization.
 *
 * `rows` and `columns` are 3 and 1 for a vec3, and 0 for a sampler or a struct.  `array_size` is -1
 * if it is no array.  For Metal, `location` is the attribute index, the byte offset or the texture
 * index; for GLSL it is the declared location, or -1.  Any of the pointers may be null. */
GLSLOPT_API int glslopt_shader_get_input_count(glslopt_shader *shader);
GLSLOPT_API void glslopt_shader_get_input_desc(glslopt_shader *shader, int index, const char **name,
                                               glslopt_basic_type *type,
                                               glslopt_precision *precision, int *rows,
                                               int *columns, int *array_size, int *location);
GLSLOPT_API int glslopt_shader_get_uniform_count(glslopt_shader *shader);
GLSLOPT_API void glslopt_shader_get_uniform_desc(glslopt_shader *shader, int index,
                                                 const char **name, glslopt_basic_type *type,
                                                 glslopt_precision *precision, int *rows,
                                                 int *columns, int *array_size, int *location);
GLSLOPT_API int glslopt_shader_get_texture_count(glslopt_shader *shader);
GLSLOPT_API void glslopt_shader_get_texture_desc(glslopt_shader *shader, int index,
                                                 const char **name, glslopt_basic_type *type,
                                                 glslopt_precision *precision, int *rows,
                                                 int *columns, int *array_size, int *location);

/* For Metal, where the last uniform ends; else 0. */
GLSLOPT_API int glslopt_shader_get_uniform_total_size(glslopt_shader *shader);

/* How many operations; lookups and `discard`s; and `if`s, loops and `return`s the output has. */
GLSLOPT_API void glslopt_shader_get_stats(glslopt_shader *shader, int *math, int *texture,
                                          int *flow);

#ifdef __cplusplus
}
#endif

#endif
