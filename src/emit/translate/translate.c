/* translate.c - the order of the passes, and the walks that they share. */
#include "emit/translate/translator.h"
#include "opt/opt.h"

/* ---- Code ---- */

Inst translator_shape(Rebuild *rb, Ref ref)
{
    Inst shape = *rebuild_source(rb, ref);
    shape.arg = rebuild_operands(rb, &shape, 0);
    return shape;
}

void translator_rewrite(Translator *t, Func *func, Rewrite *rewrite, void *state)
{
    if (!func->insts.count) return;
    while (t->replacements.count < t->module->leaves.count)
        ARRAY_PUSH(&t->scratch, &t->replacements, REF_NONE);
    Rules rules = {OPT_BIT(OPT_CONSTANTS) | OPT_BIT(OPT_NUMBERING) | OPT_BIT(OPT_BRANCHES), true};
    Builder b;
    builder_begin(&b, t->module, rules, func->insts.count);
    Rebuild rb = rebuild_begin(&b, func);
    rb.leaves = t->replacements.items;
    for (Ref ref; (ref = rebuild_next(&rb)) != REF_NONE;) {
        if (rewrite && rewrite(t, &rb, ref, state)) continue;
        if (op_has(rebuild_source(&rb, ref)->op, OPF_CONTROL)) {
            rebuild_copy(&rb, ref);
            continue;
        }
        /* Built anew, since flags and precisions follow from variables that may have changed. */
        Inst shape = translator_shape(&rb, ref);
        rebuild_set(&rb, ref, build_inst(&b, &shape));
    }
    builder_finish(&b, func);
}

void translator_rewrite_all(Translator *t, Rewrite *rewrite, void *state)
{
    ARRAY_FOR(i, &t->module->funcs)
        translator_rewrite(t, t->module->funcs.items[i], rewrite, state);
    t->replacements.count = 0;
}

void translator_replace(Translator *t, Variable *variable, Ref replacement)
{
    uint32_t index = ref_leaf_index(ir_variable(t->module, variable));
    while (t->replacements.count <= index)
        ARRAY_PUSH(&t->scratch, &t->replacements, REF_NONE);
    t->replacements.items[index] = replacement;
}

static uint64_t elements_named(const Module *module, const Func *func, const Inst *user)
{
    if (user->op != OP_ELEMENT) return UINT64_MAX;
    const Inst *index = ir_inst(module, func, user->arg[1]);
    return index->op == OP_CONSTANT && index->value->bits < 64 ? UINT64_C(1) << index->value->bits
                                                               : UINT64_MAX;
}

static void find_uses(Translator *t)
{
    const Module *module = t->module;
    uint64_t *uses = ARENA_NEW_N(&t->scratch, uint64_t, module->leaves.count);
    ARRAY_FOR(i, &module->funcs) {
        const Func *func = module->funcs.items[i];
        for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
            const Inst *inst = &func->insts.items[ref];
            for (uint32_t k = 0; k < inst->arg_count; k++)
                if (ref_is_leaf(inst->arg[k]))
                    uses[ref_leaf_index(inst->arg[k])] |= elements_named(module, func, inst);
        }
    }
    t->uses = uses;
    t->use_count = module->leaves.count;
}

uint64_t translator_uses(Translator *t, Variable *variable)
{
    uint32_t index = ref_leaf_index(ir_variable(t->module, variable));
    return index < t->use_count ? t->uses[index] : 0;
}

/* ---- The interface ---- */

Variable *translator_declare(Translator *t, const Variable *model, const Name *name,
                             const Type *type)
{
    Variable *variable = variable_new(&t->context->arena, name, type, model->qualifiers.storage);
    variable->qualifiers = model->qualifiers;
    variable->qualifiers.layout = NULL;
    variable->span = model->span;
    variable->usage = model->usage;
    ARRAY_PUSH(&t->context->arena, &t->interface->globals, variable);
    return variable;
}

void translator_filter(Translator *t, VariableStep *is_dropped)
{
    /* Built again, so that what a step declares stands where its variable stood. */
    Interface old = *t->interface;
    memset(&t->interface->globals, 0, sizeof old.globals);
    ARRAY_FOR(i, &old.globals)
        if (!is_dropped(t, old.globals.items[i]))
            ARRAY_PUSH(&t->context->arena, &t->interface->globals, old.globals.items[i]);
}

const Type *with_dimensions_of(Types *types, const Type *model, const Type *element)
{
    if (model->kind != TYPE_ARRAY) return element;
    return type_array_like(types, with_dimensions_of(types, model->element, element), model);
}

Ref same_elements(Rebuild *rb, Ref place, Variable *variable)
{
    const Inst *inst = rebuild_source(rb, place);
    if (inst->op == OP_VARIABLE) return ir_variable(rb->b->module, variable);
    return build_element(rb->b, same_elements(rb, inst->arg[0], variable),
                         rebuild_value(rb, inst->arg[1]));
}

Layout *translator_own_layout(Translator *t, Qualifiers *qualifiers)
{
    Layout *layout = ARENA_NEW(&t->context->arena, Layout);
    if (qualifiers->layout) *layout = *qualifiers->layout;
    qualifiers->layout = layout;
    return layout;
}

/* The printer would leave it out, so the target need not be able to declare it. */
static bool is_idle_uniform(Translator *t, Variable *variable)
{
    TypeKind kind = type_innermost(variable->type)->kind;
    const Layout *layout = variable->qualifiers.layout;
    return variable->qualifiers.storage == STORAGE_UNIFORM && kind != TYPE_BLOCK &&
           kind != TYPE_SUBROUTINE && !layout_has(layout, LAYOUT_LOCATION) &&
           !layout_has(layout, LAYOUT_BINDING) && !variable_is_specialization_constant(variable) &&
           !translator_uses(t, variable);
}

/* ---- The order ---- */

static bool stage_exists(Translator *t)
{
    static const Feature STAGES[STAGE_COUNT] = {
        [STAGE_TESS_CONTROL] = FEATURE_TESSELLATION_STAGE,
        [STAGE_TESS_EVALUATION] = FEATURE_TESSELLATION_STAGE,
        [STAGE_GEOMETRY] = FEATURE_GEOMETRY_STAGE,
        [STAGE_COMPUTE] = FEATURE_COMPUTE_STAGE,
    };
    const Func *main = t->module->main;
    return target_need_feature(t, STAGES[t->target->stage],
                               main ? main->signature->span : span_at(SOURCE_POS_NONE), "");
}

static void translate_interface(Translator *t)
{
    translate_from_vulkan(t);
    translate_blocks(t);
    find_uses(t);
    if (!t->options->keeps_unused_uniforms && !t->module->is_lone_unit)
        translator_filter(t, is_idle_uniform);
    translate_builtins(t);
    translate_struct_varyings(t);
    translate_connections(t);
    translate_missing_outputs(t);
    translate_qualifiers(t);
}

/* Only passes that move data: none of them brings in an operation, or changes a bit. */
static void tidy(Module *module)
{
    OptimizationSet wanted = OPT_BIT(OPT_CONSTANTS) | OPT_BIT(OPT_NUMBERING) |
                             OPT_BIT(OPT_SWIZZLES) | OPT_BIT(OPT_BRANCHES) | OPT_BIT(OPT_PROMOTE) |
                             OPT_BIT(OPT_DEAD_CODE) | OPT_BIT(OPT_DEAD_STORES);
    opt_module(module, &(OptOptions){.exact = true, .disabled = ALL_OPTIMIZATIONS & ~wanted});
}

static void translate_code(Translator *t)
{
    uint32_t errors_before = t->context->diag.error_count;
    translate_check_interpolants(t);
    if (t->context->diag.error_count != errors_before) return;
    if ((t->is_untidy || t->target->vulkan) && t->options->tidies) tidy(t->module);
    translate_operations(t);
    translate_switches(t);
    translate_loops(t);
    translate_indices(t);
    ir_order_functions(t->module);
    translate_check(t);
}

Module *translate_module(const Module *source, const TranslateOptions *options)
{
    Context *context = source->context;
    uint32_t errors_before = context->diag.error_count;
    Translator t = {.options = options,
                    .source = &source->interface->dialect,
                    .context = context,
                    .scratch = arena_open(context->heap),
                    .interface = ARENA_NEW(&context->arena, Interface)};
    target_init(&t);
    names_take_interface(&t, source->interface);
    translate_copy(&t, source);
    if (stage_exists(&t)) {
        translate_partners(&t, source->interface);
        translate_interface(&t);
        if (!options->is_interface_only) translate_code(&t);
    }
    target_write_directives(&t, source->interface);
    arena_close(&t.scratch);
    if (context->diag.error_count != errors_before) return NULL;
    ir_check(t.module, "translation");
    return t.module;
}
