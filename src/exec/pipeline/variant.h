/* variant.h - a stage's kernel for one state: built once, then run batch after batch.
 *
 * The fixed functions are plain C.  They fill rows, each with one word for every lane of a batch,
 * call the kernel, and read rows back.  A kernel walks a batch at its engine's width, so nothing
 * outside it depends on the engine, which may change between any two batches. */
#ifndef SHALE_EXEC_PIPELINE_VARIANT_H
#define SHALE_EXEC_PIPELINE_VARIANT_H

#include "exec/pipeline/pipeline.h"

enum { BATCH_LANES = 128 };

typedef uint32_t Row[BATCH_LANES];

/* What one call of a kernel works on. */
typedef struct Batch {
    uint32_t first, end; /* lanes */
    Row *rows;
    union {
        struct { /* the stages that read primitives */
            const uint32_t *vertices, *indices, *patches;
            uint32_t *out_vertices, *out_patches;
            uint32_t arity;
        };
        struct { /* compute */
            void *shared;
            uint32_t work_group[3];
        };
        struct { /* a whole frame: the pixels from `low` up to `high` */
            int32_t low[2], high[2];
        };
        uint32_t sample; /* other fragments */
    };
} Batch;

typedef struct Host Host;

/* How to build a stage's kernel.  `state` is all else that it depends on, in bytes with no padding.
 * `emit` returns false if the shader is too large. */
typedef struct Recipe {
    bool (*emit)(Host *host);
    const void *state;
    size_t state_size;
    uint32_t row_count;
} Recipe;

typedef struct Code {
    const Kernel *kernel;
    uint32_t width;
    uint32_t size; /* in instructions */
    bool suspends;
    bool crosses_lanes; /* as a derivative does, and a lookup that needs a level of detail */
} Code;

struct Variant {
    const Shader *shader;
    Recipe recipe;
    const TextureKey *textures; /* by Resource.index */
    Code interpreted, compiled;
    _Atomic(const Code *) best;
    atomic_bool has_asked_for_jit;
    atomic_uint_least64_t nanoseconds_interpreted;
};

/* Makes the variant for this recipe and the textures now bound the shader's current one.  From the
 * caller's thread, before any batch of the draw. */
void shader_prepare(Worker *worker, Shader *shader, const Recipe *recipe);

/* The worker's rows for the shader: zero at first, and then as they were left. */
NEVER_NULL Row *shader_rows(Worker *worker, const Shader *shader);

/* Runs the lanes up to `batch->end`, all of which meet at each barrier, on the worker's rows. */
void shader_run(Worker *worker, const Shader *shader, Batch *batch);

/* NULL if the shader is too large; `passed` then says for which limit. */
const LaneProgram *variant_build(Arena *arena, const Variant *variant, uint32_t width,
                                 Limit *passed);

Code variant_code(const Kernel *kernel, const LaneProgram *program);

#endif
