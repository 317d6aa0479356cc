/* vulkan.c - what only Vulkan GLSL brings to Metal: textures whose type their uses decide, and
 * specialization constants, which become function constants. */
#include "emit/metal/printer.h"

/* ---- Depth textures ---- */

typedef struct Study {
    MetalInterface *interface;
    Arena *arena;
    const Module *module;
    PointerMap color_textures;
} Study;

/* Metal compares only a `depth2d` and its kin, and gives colours only from a `texture2d`. */
static void note_use(Study *study, const Func *func, const Inst *user, Ref texture, bool is_depth)
{
    const Inst *root = ir_inst(study->module, func, texture);
    if (type_innermost(root->type)->kind != TYPE_TEXTURE) return;
    while (root->arg_count)
        root = ir_inst(study->module, func, root->arg[0]);
    Variable *variable =
        root->op == OP_PARAM ? func->signature->params[root->index] : root->variable;
    PointerMap *depth = &study->interface->depth_textures;
    if (pointer_map_get(is_depth ? &study->color_textures : depth, variable))
        metal_refuse(study->module, user->pos,
                     "a texture that is used both with and without comparison");
    pointer_map_put(study->arena, is_depth ? depth : &study->color_textures, variable, variable);
}

static void study_instruction(Study *study, const Func *func, const Inst *inst)
{
    if (inst->op == OP_COMBINE || inst->op == OP_TEXTURE)
        note_use(study, func, inst, inst->arg[0], inst->type->is_shadow);
    for (uint32_t i = 0; inst->op == OP_CALL && i < inst->arg_count; i++)
        note_use(
            study, func, inst, inst->arg[i],
            pointer_map_get(&study->interface->depth_textures, inst->callee->signature->params[i]));
}

bool metal_study_vulkan(MetalInterface *interface, Arena *arena, const Module *module)
{
    Study study = {interface, arena, module, {0}};
    bool loads_subpass = false;
    ARRAY_FOR(f, &module->funcs) {
        const Func *func = module->funcs.items[f];
        for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
            study_instruction(&study, func, &func->insts.items[ref]);
            loads_subpass |= func->insts.items[ref].op == OP_SUBPASS_LOAD;
        }
    }
    return loads_subpass;
}

/* ---- Function constants ---- */

/* A function constant cannot size an array. */
static void warn_of_fixed_constants(const Module *module)
{
    ARRAY_FOR(i, &module->interface->formulas) {
        const Variable *constant = module->interface->formulas.items[i]->variable;
        if (constant)
            diag_warning(&module->context->diag, WARNING_PORTABILITY, constant->span,
                         "'%s' sizes an array, so in Metal it keeps its default; specialize it "
                         "first for another value",
                         constant->name->text);
    }
}

void metal_define_constants(Printer *printer)
{
    const MetalInterface *interface = &metal_of(printer)->interface;
    warn_of_fixed_constants(printer->module);
    PointerMap declared = {0};
    Names *names = &printer->module->context->names;
    size_t start = printer->text.length;
    ARRAY_FOR(i, &interface->globals) {
        const Global *global = interface->globals.items[i];
        const Variable *variable = global->variable;
        if (global->home != HOME_CONSTANT) continue;
        const char *type = metal_type(printer, variable->type, global->element);
        int id = (int)variable->qualifiers.layout->value[LAYOUT_CONSTANT_ID];
        const Name *key =
            name_intern_string(names, arena_format(printer->arena, "_mtl_constant%d", id));
        const char *given = key->text;
        bool is_fixed = variable->usage & USAGE_SIZES_ARRAY;
        /* An axis of the work group may share its id with a constant. */
        if (!is_fixed && !pointer_map_get(&declared, key)) {
            pointer_map_put(printer->arena, &declared, key, printer);
            PUT_FORMAT(printer, "constant %s %s [[function_constant(%d)]];\n", type, given, id);
        }
        PUT_FORMAT(printer, "constant %s %s = ", type, global->name);
        if (!is_fixed)
            PUT_FORMAT(printer, "is_function_constant_defined(%s) ? %s : ", given, given);
        metal_print_literal(printer, variable->type, variable->value, global->element,
                            BINDS_CONDITIONAL);
        put(printer, ";\n");
    }
    if (printer->text.length != start) put_line(printer);
}
