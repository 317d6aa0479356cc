/* run_bind.c - the setters of a pipeline: each checks all its arguments before it changes
 * anything. */
#include "api/run.h"
#include "api/texture.h"
#include "base/float_mode.h"
#include "exec/pipeline/convert.h"
#include "exec/pipeline/selection.h"

_Static_assert(SHALE_IMAGE_UNITS <= SHALE_TEXTURE_UNITS, "Bindings.units holds both");

static ShaleStatus refuse_name(ShalePipeline *pipeline, const char *what, const char *name)
{
    return pipeline_refuse(pipeline, SHALE_ERROR_ARGUMENT, "the program has no %s '%s'", what,
                           name);
}

static ShaleStatus refuse(ShalePipeline *pipeline, const char *reason)
{
    return pipeline_refuse(pipeline, SHALE_ERROR_ARGUMENT, "%s", reason);
}

/* NULL if the path names nothing. */
static Binding *find(ShalePipeline *pipeline, BindingKind kind, StageSet stages, const char *path,
                     Selection *selection)
{
    Binding *binding = bindings_find(&pipeline->pipeline.bindings, kind, stages, path);
    return binding && selection_by_path(binding->variable->type, path, selection) ? binding : NULL;
}

/* ---- Uniforms ---- */

static ShaleStatus write_uniform(ShalePipeline *pipeline, const Binding *binding,
                                 Selection selection, ShaleDataType type, const void *values,
                                 size_t count)
{
    if ((unsigned)type > SHALE_DATA_UINT64 || (count && !values))
        return refuse(pipeline, "the values of a uniform are null, or of no known type");
    if (variable_is_specialization_constant(binding->variable))
        return refuse(pipeline, "a specialization constant is set with shale_specialize()");
    if (count > selection.room)
        return pipeline_refuse(pipeline, SHALE_ERROR_ARGUMENT,
                               "'%s' takes at most %u values, not %lu", binding->name,
                               (unsigned)selection.room, (unsigned long)count);
    FloatMode hosts;
    float_mode_enter(&hosts);
    for (uint32_t i = 0; i < count; i++) {
        const Type *component = component_type(binding->variable->type, selection.component + i);
        ScalarKind wanted = type_is_opaque(component) ? SCALAR_INT : component->scalar;
        bindings_write(&pipeline->pipeline.bindings, binding, selection.component + i,
                       convert_number(values, i, type, false, wanted));
    }
    float_mode_leave(&hosts);
    return SHALE_OK;
}

ShaleStatus shale_set_uniform(ShalePipeline *pipeline, const char *name, ShaleDataType type,
                              const void *values, size_t count)
{
    if (!pipeline || !name) return SHALE_ERROR_ARGUMENT;
    Selection selection;
    const Binding *binding = find(pipeline, BINDING_UNIFORM, ALL_STAGES, name, &selection);
    if (!binding) return refuse_name(pipeline, "uniform", name);
    return write_uniform(pipeline, binding, selection, type, values, count);
}

ShaleStatus shale_set_uniform_at(ShalePipeline *pipeline, uint32_t location, ShaleDataType type,
                                 const void *values, size_t count)
{
    if (!pipeline) return SHALE_ERROR_ARGUMENT;
    Selection selection;
    const Binding *binding =
        bindings_find_location(&pipeline->pipeline.bindings, location, &selection);
    if (!binding)
        return pipeline_refuse(pipeline, SHALE_ERROR_ARGUMENT, "no uniform has location %u",
                               (unsigned)location);
    return write_uniform(pipeline, binding, selection, type, values, count);
}

ShaleStatus shale_set_subroutine(ShalePipeline *pipeline, ShaleStage stage, const char *uniform,
                                 const char *function)
{
    if (!pipeline || (unsigned)stage >= STAGE_COUNT || !uniform || !function)
        return SHALE_ERROR_ARGUMENT;
    Selection selection;
    const Binding *binding =
        find(pipeline, BINDING_SUBROUTINE, (StageSet)STAGE_BIT(stage), uniform, &selection);
    if (!binding) return refuse_name(pipeline, "subroutine uniform", uniform);
    const Signature *chosen = shader_find_subroutine(&pipeline->pipeline.shaders[stage],
                                                     type_innermost(selection.type), function);
    if (!chosen) return refuse_name(pipeline, "fitting subroutine", function);
    bindings_write(&pipeline->pipeline.bindings, binding, selection.component,
                   scalar_from_uint(subroutine_value(chosen)));
    return SHALE_OK;
}

/* ---- Textures and images ---- */

typedef struct UnitRequest {
    Arena *arena;
    TextureUnit **unit;
} UnitRequest;

static void take_unit(void *data)
{
    const UnitRequest *request = data;
    *request->unit = ARENA_NEW(request->arena, TextureUnit);
}

/* A texture or an image; a sampler alone; or nothing, to empty the unit. */
typedef struct UnitContents {
    const ShaleTexture *texture;
    const ShaleSampler *sampler;
    const ShaleSurface *image;
} UnitContents;

static ShaleStatus fill_unit(ShalePipeline *pipeline, TextureUnit **unit, UnitContents contents)
{
    TextureUnit filled = {0};
    if (contents.texture &&
        !texture_describe(contents.texture, contents.sampler, &filled.key, &filled.view))
        return refuse(pipeline, "the texture or its sampler is invalid or too large");
    if (!contents.texture && contents.sampler &&
        !sampler_describe(contents.sampler, &filled.key, &filled.view))
        return refuse(pipeline, "the sampler is invalid");
    if (contents.image && !image_describe(contents.image, &filled.key, &filled.view))
        return refuse(pipeline, "the image is invalid or too large");
    const Limits *limits = &pipeline->program->settings.limits;
    size_t bytes = contents.texture ? shale_texture_bytes(contents.texture)
                                    : (size_t)filled.view.slice_pitch * filled.view.size[2];
    if (bytes > (size_t)limits->value[LIMIT_MAX_TEXTURE_BYTES])
        return pipeline_refuse(pipeline, SHALE_ERROR_ARGUMENT,
                               "the size of the texture is past " LIMIT_FORMAT,
                               LIMIT_ARGUMENTS(limits, LIMIT_MAX_TEXTURE_BYTES));
    UnitRequest request = {&pipeline->pipeline.arena, unit};
    if (!*unit && heap_guard(&pipeline->pipeline.heap, take_unit, &request) != OUTCOME_FINISHED)
        return pipeline_report(pipeline, memory_failure(&pipeline->pipeline.heap));
    **unit = filled;
    return SHALE_OK;
}

static ShaleStatus set_resource(ShalePipeline *pipeline, const char *name, TypeKind kind,
                                UnitContents contents)
{
    if (!pipeline || !name) return SHALE_ERROR_ARGUMENT;
    Selection selection;
    const Binding *binding = find(pipeline, BINDING_UNIFORM, ALL_STAGES, name, &selection);
    Resource *resource =
        binding && binding->resources ? binding->resources[selection.component] : NULL;
    TypeKind found =
        resource ? component_type(binding->variable->type, selection.component)->kind : TYPE_ERROR;
    if (found == TYPE_TEXTURE || found == TYPE_SUBPASS_INPUT) found = TYPE_SAMPLER;
    if (!resource || found != kind)
        return refuse_name(pipeline,
                           kind == TYPE_IMAGE     ? "image"
                           : kind == TYPE_SAMPLER ? "sampler"
                                                  : "separate sampler",
                           name);
    ShaleStatus status = fill_unit(pipeline, &resource->own_unit, contents);
    if (status == SHALE_OK) resource->uses_own_unit = true;
    return status;
}

static ShaleStatus bind_unit(ShalePipeline *pipeline, uint32_t unit, bool is_image,
                             UnitContents contents)
{
    if (!pipeline) return SHALE_ERROR_ARGUMENT;
    if (unit >= SHALE_TEXTURE_UNITS) return refuse(pipeline, "there is no such unit");
    return fill_unit(pipeline, &pipeline->pipeline.bindings.units[is_image][unit], contents);
}

ShaleStatus shale_set_texture(ShalePipeline *pipeline, const char *name,
                              const ShaleTexture *texture, const ShaleSampler *sampler)
{
    return set_resource(pipeline, name, TYPE_SAMPLER,
                        (UnitContents){texture, texture ? sampler : NULL, NULL});
}

ShaleStatus shale_set_sampler(ShalePipeline *pipeline, const char *name,
                              const ShaleSampler *sampler)
{
    return set_resource(pipeline, name, TYPE_SAMPLER_STATE, (UnitContents){.sampler = sampler});
}

ShaleStatus shale_bind_texture(ShalePipeline *pipeline, uint32_t unit, const ShaleTexture *texture,
                               const ShaleSampler *sampler)
{
    return bind_unit(pipeline, unit, false,
                     (UnitContents){texture, texture ? sampler : NULL, NULL});
}

ShaleStatus shale_set_image(ShalePipeline *pipeline, const char *name, const ShaleSurface *image)
{
    return set_resource(pipeline, name, TYPE_IMAGE, (UnitContents){.image = image});
}

ShaleStatus shale_bind_image(ShalePipeline *pipeline, uint32_t unit, const ShaleSurface *image)
{
    return bind_unit(pipeline, unit, true, (UnitContents){.image = image});
}

/* ---- Buffers ---- */

static ShaleStatus check_buffer(ShalePipeline *pipeline, const void *data, size_t size)
{
    if (size > INT32_MAX) return refuse(pipeline, "a buffer must be under 2 GB");
    return (uintptr_t)data % 4 ? refuse(pipeline, "a buffer must be aligned to 4 bytes") : SHALE_OK;
}

ShaleStatus shale_set_buffer(ShalePipeline *pipeline, const char *name, void *data, size_t size)
{
    if (!pipeline || !name) return SHALE_ERROR_ARGUMENT;
    uint32_t element;
    const Binding *binding = bindings_find_block(&pipeline->pipeline.bindings, name, &element);
    if (!binding) return refuse_name(pipeline, "block", name);
    ShaleStatus status = check_buffer(pipeline, data, size);
    if (status == SHALE_OK)
        bindings_set_buffer(&pipeline->pipeline.bindings, binding, element, data, (uint32_t)size);
    return status;
}

ShaleStatus shale_bind_buffer(ShalePipeline *pipeline, ShaleBufferKind kind, uint32_t binding,
                              void *data, size_t size)
{
    if (!pipeline || (unsigned)kind > SHALE_BUFFER_ATOMIC_COUNTER) return SHALE_ERROR_ARGUMENT;
    ShaleStatus status = check_buffer(pipeline, data, size);
    if (status == SHALE_OK)
        bindings_bind_buffer(&pipeline->pipeline.bindings, (BindingKind)kind, binding, data,
                             (uint32_t)size);
    return status;
}

/* ---- Attributes ---- */

static ShaleStatus store_attribute(ShalePipeline *pipeline, uint32_t index,
                                   const ShaleAttribute *attribute)
{
    ShaleAttribute given;
    if (!api_read_struct(&given, sizeof given, attribute) ||
        (unsigned)given.type > SHALE_DATA_UINT_2_10_10_10 ||
        (given.data && (given.components < 1 || given.components > 4)))
        return refuse(pipeline, "the attribute's size, type or components are invalid");
    pipeline->pipeline.attributes[index] = given;
    return SHALE_OK;
}

/* ATTRIBUTE_COUNT if the path names none.  A built-in may be set whether or not it is used. */
static uint32_t find_attribute(const Shader *shader, const char *path)
{
    static const char BUILTINS[][20] = {
        "gl_Vertex",         "gl_Normal",         "gl_Color",          "gl_SecondaryColor",
        "gl_FogCoord",       "gl_MultiTexCoord0", "gl_MultiTexCoord1", "gl_MultiTexCoord2",
        "gl_MultiTexCoord3", "gl_MultiTexCoord4", "gl_MultiTexCoord5", "gl_MultiTexCoord6",
        "gl_MultiTexCoord7"};
    _Static_assert(COUNT_OF(BUILTINS) == ATTRIBUTE_COUNT - ATTRIBUTE_LOCATIONS, "one for each id");
    for (uint32_t i = 0; i < COUNT_OF(BUILTINS); i++)
        if (strcmp(path, BUILTINS[i]) == 0) return ATTRIBUTE_LOCATIONS + i;
    if (!shader->module) return ATTRIBUTE_COUNT;

    size_t length = strcspn(path, "[");
    ARRAY_FOR(i, &shader->module->interface->globals) {
        const Variable *input = variable_linked(shader->module->interface->globals.items[i]);
        Selection selection;
        if (input->qualifiers.storage != STORAGE_INPUT || input->placement.location < 0 ||
            input->name->length != length || memcmp(input->name->text, path, length) != 0 ||
            !selection_by_path(input->type, path, &selection))
            continue;
        uint32_t slot =
            input->placement.location + selection.component / type_innermost(input->type)->rows;
        return attribute_of((SignalName){BUILTIN_NONE, 4 * slot});
    }
    return ATTRIBUTE_COUNT;
}

ShaleStatus shale_set_attribute(ShalePipeline *pipeline, const char *name,
                                const ShaleAttribute *attribute)
{
    if (!pipeline || !name) return SHALE_ERROR_ARGUMENT;
    uint32_t index = find_attribute(&pipeline->pipeline.shaders[STAGE_VERTEX], name);
    if (index == ATTRIBUTE_COUNT) return refuse_name(pipeline, "attribute", name);
    return store_attribute(pipeline, index, attribute);
}

ShaleStatus shale_bind_attribute(ShalePipeline *pipeline, uint32_t location,
                                 const ShaleAttribute *attribute)
{
    if (!pipeline) return SHALE_ERROR_ARGUMENT;
    if (location >= ATTRIBUTE_LOCATIONS) return refuse(pipeline, "there is no such location");
    return store_attribute(pipeline, location, attribute);
}
