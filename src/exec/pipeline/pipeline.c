/* pipeline.c - looks over each stage's module once, and joins it to the stage before. */
#include "exec/pipeline/pipeline.h"

#include "exec/pipeline/compiler.h"
#include "exec/pipeline/legacy.h"
#include "exec/pipeline/observer.h"

static bool is_in_buffer(const Module *module, const Func *func, Ref place)
{
    const Inst *root = ir_inst(module, func, ir_place_root(func, place));
    return root->variable->qualifiers.storage == STORAGE_BUFFER;
}

static unsigned inst_traits(const Module *module, const Func *func, const Inst *inst)
{
    switch (inst->op) {
    case OP_DISCARD:
    case OP_DEMOTE: return SHADER_DISCARDS;
    case OP_IMAGE_STORE:
    case OP_IMAGE_ATOMIC:
    case OP_ATOMIC:
    case OP_COUNTER_ATOMIC: return SHADER_WRITES_MEMORY;
    case OP_INTERPOLATE_AT_CENTROID:
    case OP_INTERPOLATE_AT_SAMPLE:
    case OP_INTERPOLATE_AT_OFFSET: return SHADER_INTERPOLATES;
    case OP_BARRIER:
    case OP_VOTE_ANY:
    case OP_VOTE_ALL:
    case OP_VOTE_EQUAL:
    case OP_BALLOT:
    case OP_SUBGROUP:
    case OP_READ_INVOCATION: return SHADER_SEES_GROUP;
    case OP_MEMBER:
    case OP_ELEMENT:
    case OP_LOAD:
    case OP_ARRAY_LENGTH: return 0;
    default: break;
    }
    /* Whatever else takes a place may write it. */
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (ir_is_place(ir_inst(module, func, inst->arg[i])) &&
            is_in_buffer(module, func, inst->arg[i]))
            return SHADER_WRITES_MEMORY;
    return 0;
}

static unsigned module_traits(const Module *module)
{
    unsigned traits = lane_module_reads_quads(module) ? SHADER_READS_QUADS : 0;
    ARRAY_FOR(f, &module->funcs) {
        const Func *func = module->funcs.items[f];
        for (Ref ref = REF_FIRST; ref < func->insts.count; ref++)
            traits |= inst_traits(module, func, &func->insts.items[ref]);
    }
    return traits;
}

static void declare(Shader *shader, const Variable *variable)
{
    if (variable->qualifiers.storage < STORAGE_UNIFORM) return;
    if (variable->qualifiers.storage == STORAGE_SHARED) shader->traits |= SHADER_SEES_GROUP;
    bindings_declare(&shader->pipeline->bindings, variable, shader->stage);
}

static void open_shader(Shader *shader, const Shader *before)
{
    Arena *arena = &shader->pipeline->arena;
    const Module *module = shader->module;
    shader->traits = module_traits(module);
    shader->inputs =
        ports_of_inputs(arena, module, shader->stage, before ? &before->outputs : NULL);
    shader->outputs = ports_of_outputs(arena, module, shader->stage);
    ARRAY_FOR(i, &module->interface->globals)
        declare(shader, variable_linked(module->interface->globals.items[i]));
    ARRAY_FOR(i, &module->leaves)
        if (module->leaves.items[i].op == OP_VARIABLE)
            declare(shader, module->leaves.items[i].variable);
}

const Signature *shader_find_subroutine(const Shader *shader, const Type *type, const char *name)
{
    ARRAY_FOR(f, &shader->module->funcs) {
        const Signature *function = shader->module->funcs.items[f]->signature;
        ARRAY_FOR(i, &function->subroutine_types)
            if (function->subroutine_types.items[i]->record->name == type->record->name &&
                (!name || name_is(function->name, name)))
                return function;
    }
    return NULL;
}

static void choose_first_subroutines(const Shader *shader)
{
    Bindings *bindings = &shader->pipeline->bindings;
    ARRAY_FOR(i, &bindings->list) {
        const Binding *binding = bindings->list.items[i];
        if (binding->kind != BINDING_SUBROUTINE || binding->stages != STAGE_BIT(shader->stage))
            continue;
        const Type *type = binding->variable->type;
        const Signature *first = shader_find_subroutine(shader, type_innermost(type), NULL);
        for (uint32_t element = 0; first && element < type->components; element++)
            bindings_write(bindings, binding, element, scalar_from_uint(subroutine_value(first)));
    }
}

void pipeline_open(Pipeline *pipeline, const Module *const modules[STAGE_COUNT])
{
    Bindings *bindings = &pipeline->bindings;
    kernel_compiler_open(&pipeline->compiler, &pipeline->heap);
    bindings->arena = &pipeline->arena;
    legacy_declare(bindings);

    Shader *before = NULL;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        Shader *shader = &pipeline->shaders[stage];
        *shader = (Shader){.pipeline = pipeline, .stage = stage, .module = modules[stage]};
        if (!shader->module) continue;
        pipeline->is_vulkan = bindings->has_descriptors = shader->module->interface->dialect.vulkan;
        if (stage == STAGE_FRAGMENT && before) before->is_last_before_raster = true;
        open_shader(shader, before);
        before = shader;
    }
    bindings_settle(bindings);
    legacy_reset(bindings);
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        choose_first_subroutines(&pipeline->shaders[stage]);
}

void pipeline_add_vertex_shader(Pipeline *pipeline, const Module *module)
{
    kernel_compiler_wait(&pipeline->compiler); /* which reads what changes here */
    Shader vertex = {.pipeline = pipeline, .stage = STAGE_VERTEX, .module = module};
    open_shader(&vertex, NULL);
    Shader *next = &pipeline->shaders[STAGE_VERTEX + 1];
    while (!next->module)
        next++;
    vertex.is_last_before_raster = next->stage == STAGE_FRAGMENT;
    next->inputs = ports_of_inputs(&pipeline->arena, next->module, next->stage, &vertex.outputs);
    pipeline->shaders[STAGE_VERTEX] = vertex;
}

Failure pipeline_run(Pipeline *pipeline, void (*work)(Worker *worker, void *data), void *data)
{
    if (pipeline->observer) pipeline->observer->draw_count++;
    pipeline->device->is_serial = pipeline->observer != NULL;
    return device_run(pipeline->device, pipeline->heap.byte_limit, work, data);
}

void pipeline_close(Pipeline *pipeline)
{
    kernel_compiler_close(&pipeline->compiler);
}
