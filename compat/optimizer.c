/* optimizer.c - contexts and shaders: the life cycle of glsl_optimizer.h. */
#include "shader.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_UNROLL_LIMIT = 32 };

struct glslopt_ctx {
    glslopt_target target;
    unsigned unroll_limit;
    glslopt_shader *shaders;
    ShaleProgram *spare; /* of a deleted shader: its memory is warm */
};

/* What glslopt_optimize() returns when it cannot make a shader.  They are never written. */
static const glslopt_shader NO_MEMORY = {.log = "0:0(0): error: out of memory\n"};
static const glslopt_shader NO_CONTEXT = {.log = "0:0(0): error: the context is null\n"};
static const glslopt_shader NO_SOURCE = {.log = "0:0(0): error: the source is null\n"};
static const glslopt_shader BAD_TARGET = {.log = "0:0(0): error: unknown target\n"};
static const glslopt_shader BAD_TYPE = {.log = "0:0(0): error: unknown shader type\n"};

glslopt_ctx *glslopt_initialize(glslopt_target target)
{
    glslopt_ctx *context = malloc(sizeof *context);
    if (context) *context = (glslopt_ctx){.target = target, .unroll_limit = DEFAULT_UNROLL_LIMIT};
    return context;
}

static void free_shader(glslopt_shader *shader)
{
    for (ListKind kind = 0; kind < LIST_KIND_COUNT; kind++)
        list_free(&shader->lists[kind]);
    shale_program_free(shader->program);
    shale_program_free(shader->raw_program);
    free(shader->log);
    free(shader);
}

void glslopt_cleanup(glslopt_ctx *context)
{
    if (!context) return;
    while (context->shaders) {
        glslopt_shader *shader = context->shaders;
        context->shaders = shader->next;
        free_shader(shader);
    }
    shale_program_free(context->spare);
    free(context);
}

void glslopt_set_max_unroll_iterations(glslopt_ctx *context, unsigned iterations)
{
    if (context) context->unroll_limit = iterations;
}

/* ---- Compiling ---- */

static ShaleProgram *take_program(glslopt_ctx *context)
{
    ShaleProgram *program = context->spare;
    context->spare = NULL;
    if (program) {
        shale_program_reset(program);
        return program;
    }
    /* Callers expect an empty log from a legal shader, so there is no advice about likely bugs. */
    program = shale_program_new(NULL);
    shale_set_warning(program, "all", false);
    shale_set_warning(program, "portability", true);
    shale_set_warning(program, "extension", true);
    return program;
}

static ShaleStatus compile(ShaleProgram *program, const glslopt_shader *shader)
{
    const Request *request = &shader->request;
    ShaleSource source = {sizeof source, request->stage, NULL, shader->source,
                          shader->source_length};
    ShaleCompileOptions options = {
        .size = sizeof options,
        .flags = SHALE_COMPILE_LENIENT,
        .default_version = request->target == kGlslTargetOpenGLES20 ? 100 : 110,
    };
    ShaleLinkOptions link = {sizeof link,
                             request->is_partial ? SHALE_LINK_OPEN : SHALE_LINK_STAGES_APART};
    /* To shale, a limit of 0 means its default. */
    shale_set_pass(program, "unroll", request->unroll_limit != 0);
    ShaleStatus status = shale_compile(program, &source, &options);
    return status ? status : shale_link(program, &link);
}

static ShaleStatus optimize(ShaleProgram *program, const Request *request)
{
    ShaleOptimizeOptions options = {.size = sizeof options, .unroll_limit = request->unroll_limit};
    return shale_optimize(program, &options);
}

static ShaleStatus print(ShaleProgram *program, const Request *request, const char **output)
{
    ShaleEmitOptions options = {.size = sizeof options};
    if (request->target == kGlslTargetMetal) {
        options.format = SHALE_FORMAT_METAL;
        if (request->stage == SHALE_STAGE_VERTEX) options.entry = GLSLOPT_VERTEX_ENTRY;
        if (request->stage == SHALE_STAGE_FRAGMENT) options.entry = GLSLOPT_FRAGMENT_ENTRY;
    }
    ShaleText text;
    ShaleStatus status = shale_emit(program, request->stage, &options, &text);
    if (!status) *output = text.bytes;
    return status;
}

static const glslopt_shader *refusal(const glslopt_ctx *context, glslopt_shader_type type,
                                     const char *source)
{
    if (!context) return &NO_CONTEXT;
    if ((unsigned)context->target > kGlslTargetMetal) return &BAD_TARGET;
    if ((unsigned)type > kGlslOptShaderCompute) return &BAD_TYPE;
    return source ? NULL : &NO_SOURCE;
}

static glslopt_shader *add_shader(glslopt_ctx *context, const char *source)
{
    size_t length = strlen(source);
    glslopt_shader *shader = malloc(sizeof *shader + length + 1);
    if (!shader) return NULL;
    *shader =
        (glslopt_shader){.context = context, .next = context->shaders, .source_length = length};
    memcpy(shader->source, source, length + 1);
    if (shader->next) shader->next->previous = shader;
    context->shaders = shader;
    return shader;
}

glslopt_shader *glslopt_optimize(glslopt_ctx *context, glslopt_shader_type type, const char *source,
                                 unsigned options)
{
    static const ShaleStage STAGES[] = {[kGlslOptShaderVertex] = SHALE_STAGE_VERTEX,
                                        [kGlslOptShaderFragment] = SHALE_STAGE_FRAGMENT,
                                        [kGlslOptShaderCompute] = SHALE_STAGE_COMPUTE};
    const glslopt_shader *refused = refusal(context, type, source);
    if (refused) return (glslopt_shader *)refused;
    glslopt_shader *shader = add_shader(context, source);
    if (!shader) return (glslopt_shader *)&NO_MEMORY;

    /* Preprocessing a second time changes nothing, so kGlslOptionSkipPreprocessor needs no code. */
    shader->request = (Request){context->target, STAGES[type], options & kGlslOptionNotFullShader,
                                context->unroll_limit};
    shader->program = take_program(context);
    ShaleStatus status = shader->program ? compile(shader->program, shader) : SHALE_ERROR_MEMORY;
    if (!status) status = optimize(shader->program, &shader->request);
    if (!status) status = print(shader->program, &shader->request, &shader->output);
    shader->log = log_make(shader->program, status);
    if (!status || shader->log) return shader;
    glslopt_shader_delete(shader);
    return (glslopt_shader *)&NO_MEMORY;
}

/* ---- Results ---- */

bool glslopt_get_status(glslopt_shader *shader)
{
    return shader && shader->output;
}

const char *glslopt_get_output(glslopt_shader *shader)
{
    return shader ? shader->output : NULL;
}

/* The optimizer works in place, so this compiles the source again. */
const char *glslopt_get_raw_output(glslopt_shader *shader)
{
    if (!glslopt_get_status(shader)) return NULL;
    if (!shader->raw_program) {
        shader->raw_program = take_program(shader->context);
        if (compile(shader->raw_program, shader) == SHALE_OK)
            print(shader->raw_program, &shader->request, &shader->raw_output);
    }
    return shader->raw_output;
}

const char *glslopt_get_log(glslopt_shader *shader)
{
    if (!shader) return "0:0(0): error: the shader is null\n";
    return shader->log ? shader->log : "";
}

void glslopt_shader_delete(glslopt_shader *shader)
{
    if (!shader || !shader->context) return;
    glslopt_ctx *context = shader->context;
    *(shader->previous ? &shader->previous->next : &context->shaders) = shader->next;
    if (shader->next) shader->next->previous = shader->previous;
    if (!context->spare) {
        context->spare = shader->program;
        shader->program = NULL;
    }
    free_shader(shader);
}
