/* run.h - runs a linked program on the CPU: draws into the caller's memory, or dispatches compute.
 *
 *     ShaleDevice *device;
 *     ShalePipeline *pipeline;
 *     shale_device_new(NULL, &device);
 *     shale_pipeline_new(device, program, &pipeline);
 *     shale_set_uniform(pipeline, "tint", SHALE_DATA_FLOAT, tint, 3);
 *     shale_draw_frame(pipeline, &(ShaleTarget){sizeof(ShaleTarget), .colors = {&surface}}, NULL);
 *
 * The rules are OpenGL's: clip space has -w <= z <= w, and row 0 of a target is its bottom.  Every
 * call has finished its work when it returns.  What is bound stays the caller's memory, which is
 * read and written in place during each draw or dispatch; the structs that describe it are copied.
 *
 * For Vulkan GLSL they are Vulkan's: 0 <= z <= w, row 0 of every target and texture is its top, the
 * first vertex provokes, and each gl_ClipDistance that is written clips.
 *
 * A struct that starts with `size` may grow: set that to its sizeof.  Zero is the default of every
 * other member.  A device and its pipelines serve one thread at a time. */
#ifndef SHALE_RUN_H
#define SHALE_RUN_H

#include "shale.h"
#include "texture.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Devices ---- */

/* The threads that shaders run on. */
typedef struct ShaleDevice ShaleDevice;

/* All engines give the same bits, on any number of threads.  Each interprets where executable
 * memory is denied, and a shader that is too large for the JIT. */
typedef enum ShaleEngine {
    SHALE_ENGINE_AUTO,        /* interprets, and compiles in the background what runs long enough */
    SHALE_ENGINE_INTERPRETER, /* starts at once */
    SHALE_ENGINE_JIT,         /* compiles before it runs; fails where the JIT cannot be loaded */
} ShaleEngine;

/* The instructions that the engines may use.  All give the same bits. */
typedef enum ShaleVectors {
    SHALE_VECTORS_WIDEST,   /* the best of this processor's */
    SHALE_VECTORS_128,      /* vectors of 128 bits */
    SHALE_VECTORS_BASELINE, /* what every processor of the architecture has: SSE2, or NEON */
    SHALE_VECTORS_256,      /* these two run on any processor, in pieces if need be */
    SHALE_VECTORS_512,
} ShaleVectors;

typedef struct ShaleDeviceOptions {
    size_t size;
    ShaleEngine engine;
    uint32_t threads;    /* counting the caller's; 0 is one for each core */
    uint64_t step_limit; /* loop rounds before a shader is stopped; 0 leaves it to MaxSteps */
    /* As in ShaleProgramOptions, but these may be called from several threads at once. */
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *memory, size_t size);
    void *allocator_user;
    bool is_exact; /* round every product, where by default it may be fused with a sum */
    ShaleVectors vectors;
    /* 16 rounds mediump and lowp floats to half floats, and wraps such integers, as most phones do.
     * 0 is 32.  The optimizer may spare a rounding, so an unoptimized program shows the most. */
    uint32_t mediump_bits;
} ShaleDeviceOptions;

/* `options` may be NULL.  Threads start when there is first enough work for them. */
SHALE_API ShaleStatus shale_device_new(const ShaleDeviceOptions *options, ShaleDevice **device);

/* Free the device's pipelines first.  Does nothing with NULL. */
SHALE_API void shale_device_free(ShaleDevice *device);

/* Makes the draw or dispatch in progress, if any, fail soon.  May be called from any thread. */
SHALE_API void shale_device_cancel(ShaleDevice *device);

/* As shale_surface_fill(), but shared among the device's threads.  It can be cancelled. */
SHALE_API ShaleStatus shale_device_fill(ShaleDevice *device, const ShaleSurface *surface,
                                        const double rgba[4]);

/* ---- Pipelines ---- */

/* A program with its uniforms and bindings, and the code made for each state it was drawn with. */
typedef struct ShalePipeline ShalePipeline;

/* The program must be linked, and must outlive the pipeline unchanged.  Stand-ins for a missing
 * vertex or fragment shader do what OpenGL's fixed functions do with lighting and texturing off. */
SHALE_API ShaleStatus shale_pipeline_new(ShaleDevice *device, ShaleProgram *program,
                                         ShalePipeline **pipeline);

/* Does nothing with NULL. */
SHALE_API void shale_pipeline_free(ShalePipeline *pipeline);

/* One line on why the last call on the pipeline failed; valid until the next.  When a shader was
 * stopped, it starts with the file and line.  A setter that fails changes nothing. */
SHALE_API const char *shale_pipeline_error(const ShalePipeline *pipeline);

/* ---- Uniforms ---- */

/* How numbers are stored in the caller's memory. */
typedef enum ShaleDataType {
    SHALE_DATA_FLOAT,
    SHALE_DATA_DOUBLE,
    SHALE_DATA_HALF,
    SHALE_DATA_INT8,
    SHALE_DATA_UINT8,
    SHALE_DATA_INT16,
    SHALE_DATA_UINT16,
    SHALE_DATA_INT32,
    SHALE_DATA_UINT32,
    SHALE_DATA_INT64,
    SHALE_DATA_UINT64,
    SHALE_DATA_INT_2_10_10_10, /* these two pack a whole vec4, x lowest; for attributes only */
    SHALE_DATA_UINT_2_10_10_10,
} ShaleDataType;

/* Sets `count` components of a uniform outside any block, converting each to the uniform's type.
 * The name may select a part, as in `lights[2].color`.  Components go by columns, elements and
 * members; after a name that ends in an index they may run on into later elements.  The value of
 * a sampler or image is its unit.  A uniform starts with its initializer or binding, or else zero.
 *
 * The compatibility state is set in the same way, and starts as OpenGL's does.  These four exist in
 * every pipeline, and all other built-in matrices are derived from them: gl_ModelViewMatrix,
 * gl_ProjectionMatrix, gl_TextureMatrix and gl_ClipPlane. */
SHALE_API ShaleStatus shale_set_uniform(ShalePipeline *pipeline, const char *name,
                                        ShaleDataType type, const void *values, size_t count);

/* The same, by the location that the source or the linker gave. */
SHALE_API ShaleStatus shale_set_uniform_at(ShalePipeline *pipeline, uint32_t location,
                                           ShaleDataType type, const void *values, size_t count);

/* Points a subroutine uniform, or one element of an array of them, at a function of the stage.
 * Each starts at the first function that fits. */
SHALE_API ShaleStatus shale_set_subroutine(ShalePipeline *pipeline, ShaleStage stage,
                                           const char *uniform, const char *function);

/* ---- Textures, images and buffers ----
 *
 * shale_set_* takes the name that the shader uses; shale_bind_* takes a unit, binding or location,
 * whether or not the program uses it.  NULL unbinds.  What is unbound reads as zero, and so does
 * all that lies past the end of a buffer.
 *
 * In Vulkan GLSL, textures and subpass inputs are set as samplers are, and push constants as a
 * uniform block.  Setting a name sets all of the same set and binding, and shale_bind_* reaches
 * the bindings of set 0 that are not arrays. */

enum { SHALE_TEXTURE_UNITS = 192, SHALE_IMAGE_UNITS = 192 };

/* `sampler` may be NULL for the defaults.  Naming a sampler gives it a unit of its own. */
SHALE_API ShaleStatus shale_set_texture(ShalePipeline *pipeline, const char *name,
                                        const ShaleTexture *texture, const ShaleSampler *sampler);
SHALE_API ShaleStatus shale_bind_texture(ShalePipeline *pipeline, uint32_t unit,
                                         const ShaleTexture *texture, const ShaleSampler *sampler);

/* For a `sampler` of Vulkan GLSL.  Until it is set, each texture is filtered by the sampler that
 * came with that texture. */
SHALE_API ShaleStatus shale_set_sampler(ShalePipeline *pipeline, const char *name,
                                        const ShaleSampler *sampler);

SHALE_API ShaleStatus shale_set_image(ShalePipeline *pipeline, const char *name,
                                      const ShaleSurface *image);
SHALE_API ShaleStatus shale_bind_image(ShalePipeline *pipeline, uint32_t unit,
                                       const ShaleSurface *image);

typedef enum ShaleBufferKind {
    SHALE_BUFFER_UNIFORM,
    SHALE_BUFFER_STORAGE,
    SHALE_BUFFER_ATOMIC_COUNTER,
} ShaleBufferKind;

/* `name` is that of a uniform or storage block (not of its instance), as in `Lights` or
 * `Lights[1]`; an array of arrays counts as flat.  reflect.h gives the layout.  `data` is aligned
 * to 4 bytes, or to 8 if the block holds 64-bit values, and is under 2 GB. */
SHALE_API ShaleStatus shale_set_buffer(ShalePipeline *pipeline, const char *name, void *data,
                                       size_t size);
SHALE_API ShaleStatus shale_bind_buffer(ShalePipeline *pipeline, ShaleBufferKind kind,
                                        uint32_t binding, void *data, size_t size);

/* ---- Vertex attributes ---- */

/* The values of one vertex input location.  Missing components, elements past `count` and unbound
 * locations read as in (0, 0, 0, 1); gl_Color starts white, and gl_Normal as (0, 0, 1). */
typedef struct ShaleAttribute {
    size_t size;
    const void *data;
    size_t count;        /* of elements */
    size_t stride;       /* bytes from one element to the next; 0 gives every vertex the first */
    ShaleDataType type;  /* converted to the input's type */
    uint32_t components; /* 1 to 4 */
    uint32_t divisor;    /* if not 0, the element changes after this many instances */
    bool is_normalized;  /* integers are scaled to [0, 1] or [-1, 1] */
} ShaleAttribute;

/* The name may be a built-in such as gl_Vertex, and may select an element or a column: `m[1]`. */
SHALE_API ShaleStatus shale_set_attribute(ShalePipeline *pipeline, const char *name,
                                          const ShaleAttribute *attribute);
SHALE_API ShaleStatus shale_bind_attribute(ShalePipeline *pipeline, uint32_t location,
                                           const ShaleAttribute *attribute);

/* ---- Drawing ---- */

enum { SHALE_COLOR_TARGETS = 8, SHALE_VIEWPORTS = 16 };

/* Where a draw goes: the area and the layers that all its surfaces have in common.  They have the
 * same number of samples, and each sample is shaded on its own. */
typedef struct ShaleTarget {
    size_t size;
    const ShaleSurface *colors[SHALE_COLOR_TARGETS]; /* by output location; any may be NULL */
    const ShaleSurface *depth;
    uint32_t width; /* these two count only where there is no surface */
    uint32_t height;
} ShaleTarget;

typedef struct ShaleViewport {
    float x, y, width, height;
    float near_depth, far_depth; /* usually 0 and 1 */
} ShaleViewport;

typedef struct ShaleRect {
    int32_t x, y;
    uint32_t width, height;
} ShaleRect;

typedef enum ShaleBlendFactor {
    SHALE_FACTOR_ZERO,
    SHALE_FACTOR_ONE,
    SHALE_FACTOR_SOURCE_COLOR,
    SHALE_FACTOR_ONE_MINUS_SOURCE_COLOR,
    SHALE_FACTOR_SOURCE_ALPHA,
    SHALE_FACTOR_ONE_MINUS_SOURCE_ALPHA,
    SHALE_FACTOR_TARGET_COLOR,
    SHALE_FACTOR_ONE_MINUS_TARGET_COLOR,
    SHALE_FACTOR_TARGET_ALPHA,
    SHALE_FACTOR_ONE_MINUS_TARGET_ALPHA,
    SHALE_FACTOR_CONSTANT_COLOR,
    SHALE_FACTOR_ONE_MINUS_CONSTANT_COLOR,
    SHALE_FACTOR_CONSTANT_ALPHA,
    SHALE_FACTOR_ONE_MINUS_CONSTANT_ALPHA,
    SHALE_FACTOR_SOURCE1_COLOR, /* of the output with `index = 1` */
    SHALE_FACTOR_ONE_MINUS_SOURCE1_COLOR,
    SHALE_FACTOR_SOURCE1_ALPHA,
    SHALE_FACTOR_ONE_MINUS_SOURCE1_ALPHA,
    SHALE_FACTOR_SOURCE_ALPHA_SATURATE,
} ShaleBlendFactor;

typedef enum ShaleBlendOperation {
    SHALE_BLEND_OFF, /* the source replaces the target, as it always does in an integer format */
    SHALE_BLEND_ADD,
    SHALE_BLEND_SUBTRACT,
    SHALE_BLEND_REVERSE_SUBTRACT,
    SHALE_BLEND_MIN,
    SHALE_BLEND_MAX,
} ShaleBlendOperation;

typedef struct ShaleBlendEquation {
    ShaleBlendOperation operation;
    ShaleBlendFactor source;
    ShaleBlendFactor target;
} ShaleBlendEquation;

typedef struct ShaleBlend {
    ShaleBlendEquation color;
    ShaleBlendEquation alpha;
    uint32_t kept_channels; /* a bit for each channel that is not written, red lowest */
} ShaleBlend;

typedef enum ShaleCull {
    SHALE_CULL_NONE,
    SHALE_CULL_FRONT,
    SHALE_CULL_BACK,
    SHALE_CULL_ALL,
} ShaleCull;

typedef enum ShalePolygonMode {
    SHALE_POLYGON_FILL,
    SHALE_POLYGON_LINE,
    SHALE_POLYGON_POINT,
} ShalePolygonMode;

/* The fixed functions.  A null pointer to one stands for all the defaults. */
typedef struct ShaleDrawState {
    size_t size;

    /* By gl_ViewportIndex.  An index past the count means the first; none, the whole target. */
    const ShaleViewport *viewports;
    const ShaleRect *scissors;
    uint32_t viewport_count;
    uint32_t scissor_count;

    uint32_t clip_planes; /* a bit for each gl_ClipDistance, or else gl_ClipPlane, that clips */
    ShaleCull cull;
    ShalePolygonMode polygon_mode;
    bool front_is_clockwise;
    bool first_vertex_provokes; /* flat inputs come from the first vertex, not the last */
    bool flat_colors;           /* gl_Color and gl_SecondaryColor are flat unless qualified */
    bool two_sided_colors;      /* back faces take gl_BackColor and gl_BackSecondaryColor */
    float point_size;           /* 0 takes gl_PointSize, or 1 if that is not written */
    float line_width;           /* 0 is 1 */

    bool depth_test;
    bool depth_is_read_only;
    ShaleCompare depth_compare; /* passes if `fragment compare target` */

    ShaleBlend blend[SHALE_COLOR_TARGETS];
    float blend_color[4];

    /* Without a control shader: the four outer levels, then the two inner.  NULL is all 1. */
    const float *tessellation_levels;
} ShaleDrawState;

typedef enum ShaleTopology {
    SHALE_TOPOLOGY_TRIANGLES,
    SHALE_TOPOLOGY_TRIANGLE_STRIP,
    SHALE_TOPOLOGY_TRIANGLE_FAN,
    SHALE_TOPOLOGY_TRIANGLES_ADJACENCY,
    SHALE_TOPOLOGY_TRIANGLE_STRIP_ADJACENCY,
    SHALE_TOPOLOGY_LINES,
    SHALE_TOPOLOGY_LINE_STRIP,
    SHALE_TOPOLOGY_LINE_LOOP,
    SHALE_TOPOLOGY_LINES_ADJACENCY,
    SHALE_TOPOLOGY_LINE_STRIP_ADJACENCY,
    SHALE_TOPOLOGY_POINTS,
    SHALE_TOPOLOGY_PATCHES,
    SHALE_TOPOLOGY_QUADS,
    SHALE_TOPOLOGY_QUAD_STRIP,
} ShaleTopology;

/* Which vertices to draw. */
typedef struct ShaleDraw {
    size_t size;
    ShaleTopology topology;
    uint32_t first; /* vertex, or index if there are indices */
    uint32_t count;
    uint32_t instance_count; /* 0 is 1 */
    uint32_t first_instance; /* of attributes with a divisor; gl_InstanceID still starts at 0 */
    uint32_t patch_size;     /* vertices in a patch, up to 32; 0 is 3 */
    const void *indices;
    ShaleDataType index_type; /* UINT8, UINT16 or UINT32 */
    int32_t base_vertex;      /* added to each index */
    bool restarts;            /* the type's greatest index starts a new strip, fan or loop */
} ShaleDraw;

/* After a failure the target and the buffers may hold part of the work. */
SHALE_API ShaleStatus shale_draw(ShalePipeline *pipeline, const ShaleTarget *target,
                                 const ShaleDrawState *state, const ShaleDraw *draw);

/* Runs the fragment shader alone, once for each pixel of the first viewport.  Each vector of its
 * inputs is (u, v, 0, 1), where u and v go from 0 to 1 across the viewport; gl_Color is white. */
SHALE_API ShaleStatus shale_draw_frame(ShalePipeline *pipeline, const ShaleTarget *target,
                                       const ShaleDrawState *state);

/* Runs the compute shader on x * y * z work groups. */
SHALE_API ShaleStatus shale_dispatch(ShalePipeline *pipeline, uint32_t x, uint32_t y, uint32_t z);

#ifdef __cplusplus
}
#endif

#endif
