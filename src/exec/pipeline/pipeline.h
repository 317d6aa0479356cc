/* pipeline.h - a linked program made ready to run: its stages, joined, and what is bound
 * to them. */
#ifndef SHALE_EXEC_PIPELINE_PIPELINE_H
#define SHALE_EXEC_PIPELINE_PIPELINE_H

#include "exec/kernel.h"
#include "exec/pipeline/bindings.h"
#include "exec/pipeline/device.h"
#include "exec/pipeline/ports.h"

/* What a shader's code does, as far as the fixed functions care. */
typedef enum ShaderTrait {
    SHADER_DISCARDS = 1 << 0,
    SHADER_WRITES_MEMORY = 1 << 1, /* that outlasts the draw */
    SHADER_READS_QUADS = 1 << 2,
    SHADER_INTERPOLATES = 1 << 3, /* by calling interpolateAt... */
    SHADER_SEES_GROUP = 1 << 4,   /* through barriers, shared memory or votes */
} ShaderTrait;

typedef struct Pipeline Pipeline;
typedef struct Variant Variant;

/* One stage.  Only its variants change once the pipeline is made. */
typedef struct Shader {
    Pipeline *pipeline;
    Stage stage;
    const Module *module; /* NULL if the pipeline lacks the stage */
    unsigned traits;      /* ShaderTrait */
    bool is_last_before_raster;
    Ports inputs, outputs;
    ARRAY(Variant *) variants;
    Variant *variant; /* of the draw in progress */
} Shader;

/* The thread that runs the JIT.  While it is busy it owns `variant` and the members after that. */
typedef struct Compiler {
    atomic_bool is_busy;
    atomic_bool is_loaded;
    atomic_bool is_being_started; /* a lock on the next two, which no worker waits for */
    bool has_thread;              /* that has not been joined */
    pthread_t thread;
    Variant *variant;
    Failure failure; /* none if the interpreter should just take over */
    Heap heap;
    Arena arena;
    Jit *jit;
} Compiler;

/* The built-in attributes come after those with locations, in the order of their ids. */
enum {
    ATTRIBUTE_LOCATIONS = 32,
    ATTRIBUTE_COUNT = ATTRIBUTE_LOCATIONS + BUILTIN_MULTI_TEX_COORD_7 - BUILTIN_VERTEX + 1,
};

struct Pipeline {
    Device *device;
    Heap heap; /* holds the pipeline itself */
    Arena arena;
    bool is_vulkan; /* so Vulkan's fixed functions stand in for OpenGL's */
    Shader shaders[STAGE_COUNT];
    Bindings bindings;
    ShaleAttribute attributes[ATTRIBUTE_COUNT];
    Compiler compiler;
    struct Observer *observer; /* NULL unless a debugger holds the pipeline */
};

/* Takes memory from the pipeline's heap, which the caller has set up with `device` and guards. */
void pipeline_open(Pipeline *pipeline, const Module *const modules[STAGE_COUNT]);

/* Before the first draw of primitives.  The module has no uniforms but those of
 * legacy_declare(). */
void pipeline_add_vertex_shader(Pipeline *pipeline, const Module *module);

/* One draw or dispatch, as device_run() does it. */
Failure pipeline_run(Pipeline *pipeline, void (*work)(Worker *worker, void *data), void *data);

/* Frees all but the pipeline's heap, also after pipeline_open() has failed. */
void pipeline_close(Pipeline *pipeline);

/* The function of the stage that has this name, or else the first, among those of a subroutine
 * type.  Its value in a subroutine uniform is subroutine_value(). */
const Signature *shader_find_subroutine(const Shader *shader, const Type *type, const char *name);

static inline ShaleEngine pipeline_engine(const Pipeline *pipeline)
{
    return pipeline->observer ? SHALE_ENGINE_INTERPRETER : pipeline->device->engine;
}

static inline uint32_t subroutine_value(const Signature *function)
{
    return function->name->id;
}

/* The attribute that a vertex input's signal comes from, or ATTRIBUTE_COUNT. */
static inline uint32_t attribute_of(SignalName name)
{
    if (name.builtin >= BUILTIN_VERTEX && name.builtin <= BUILTIN_MULTI_TEX_COORD_7)
        return ATTRIBUTE_LOCATIONS + name.builtin - BUILTIN_VERTEX;
    return !name.builtin && name.slot / 4 < ATTRIBUTE_LOCATIONS ? name.slot / 4 : ATTRIBUTE_COUNT;
}

static inline int32_t shader_input_layout(const Shader *shader, LayoutKey key, int32_t otherwise)
{
    return layout_get(&shader->module->interface->input_layout, key, otherwise);
}

static inline int32_t shader_output_layout(const Shader *shader, LayoutKey key, int32_t otherwise)
{
    return layout_get(&shader->module->interface->output_layout, key, otherwise);
}

#endif
