/* lower.c - lowers a unit function by function, as they are met, and knows what each name stands
 * for. */
#include "lower/lower.h"

#include "lower/probes.h"

/* Only constants are folded here: what is `precise` is not known until all is lowered. */
static const Rules LOWERING_RULES = {.enabled = OPT_BIT(OPT_CONSTANTS), .exact = true};

enum { USUAL_FUNCTION_SIZE = 140 };

Func *lower_function_reference(Lowering *l, Function *function)
{
    function = function_linked(function);
    Func *func = pointer_map_get(&l->funcs, function);
    if (func) return func;
    func = ir_func_new(l->module, &function->signature);
    pointer_map_put(&l->scratch, &l->funcs, function, func);
    ARRAY_PUSH(&l->module->context->arena, &l->module->funcs, func);
    ARRAY_PUSH(&l->scratch, &l->functions, function);
    return func;
}

void lower_bind(Lowering *l, const Variable *variable, Ref ref)
{
    l->bindings[variable->number] = ref;
}

Ref lower_variable(Lowering *l, Variable *variable)
{
    variable = variable_linked(variable);
    Ref ref = l->bindings[variable->number];
    if (ref != REF_NONE) return ref;

    if (variable->value && variable->qualifiers.flags & QUALIFIER_CONST) {
        ref = ir_constant(l->module, variable->type, variable->value);
        builder_name(l->b, ref, variable->name);
    } else {
        ref = ir_variable(l->module, variable);
    }
    if (variable->number) lower_bind(l, variable, ref);
    return ref;
}

bool lower_is_fixed(Lowering *l, Variable *variable)
{
    const Inst *inst = builder_inst(l->b, lower_variable(l, variable));
    return !ir_is_place(inst) || inst->flags & INST_READ_ONLY;
}

static Ref build_param(Lowering *l, const Variable *param, uint32_t index)
{
    l->b->site =
        (Site){param->span.begin, ir_precision(l->module, param->qualifiers.precision), false};
    Ref value = build_inst(l->b, &(Inst){.op = OP_PARAM, .type = param->type, .index = index});
    builder_name(l->b, value, param->name);
    return value;
}

/* An `in` parameter is a value, unless the function assigns to it. */
static void lower_params(Lowering *l, const Signature *signature)
{
    for (uint32_t i = 0; i < signature->param_count; i++) {
        const Variable *param = signature->params[i];
        if (param->qualifiers.storage == STORAGE_PARAM_IN)
            lower_bind(l, param, build_param(l, param, i));
    }
    for (uint32_t i = 0; i < signature->param_count; i++) {
        Variable *param = signature->params[i];
        if (param->qualifiers.storage != STORAGE_PARAM_IN || !(param->usage & USAGE_WRITTEN) ||
            lower_binds_values_to(l, param))
            continue;
        Ref copy = ir_local_like(l->module, param);
        build_store(l->b, copy, SWIZZLE_EMPTY, lower_variable(l, param));
        lower_bind(l, param, copy);
    }
}

static void lower_function(Lowering *l, const Unit *unit, const Function *function, Func *func)
{
    const Signature *signature = &function->signature;
    Builder builder;
    builder_begin(&builder, l->module, LOWERING_RULES, USUAL_FUNCTION_SIZE);
    l->b = &builder;
    lower_params(l, signature);
    if (func == l->module->main) lower_statements(l, unit->initializers);
    if (l->is_probed && !(unit->entry && function == unit->main)) lower_probe_entry(l, signature);
    lower_statements(l, function->body);

    if (signature->result == type_void())
        build_jump(&builder, OP_RETURN, NULL, 0);
    else if (builder.is_reachable)
        build_jump(&builder, OP_RETURN, (Ref[]){lower_missing_result(l, signature)}, 1);
    builder_finish(&builder, func);
    l->b = NULL;
}

/* Another unit's `main` may run first, so a global has to keep its initializer for itself. */
static void keep_initializers(Context *context, const Unit *unit)
{
    for (const Stmt *stmt = unit->initializers; stmt; stmt = stmt->next) {
        stmt->variable->value = stmt->expr->value;
        if (!stmt->expr->value && !unit->main)
            diag_fatal(&context->diag, stmt->expr->span,
                       "cannot optimize a unit without 'main' whose global '%s' has an initializer "
                       "that is not constant",
                       stmt->variable->name->text);
    }
}

Module *lower_unit(Context *context, Types *types, const Unit *unit, LowerOptions options)
{
    if (options.is_lone_unit) keep_initializers(context, unit);
    Module *module = ir_module_new(context, types, &unit->interface);
    module->is_lone_unit = options.is_lone_unit;
    Lowering l = {.module = module,
                  .binds_values = options.binds_values,
                  .is_probed = options.is_probed,
                  .scratch = arena_open(context->heap)};
    l.bindings = ARENA_NEW_N(&l.scratch, Ref, (size_t)context->variable_count + 1);
    if (unit->main) {
        module->main = lower_function_reference(&l, unit->main);
        module->main->is_exported = true;
    }
    ARRAY_FOR(i, &unit->functions) {
        Function *function = unit->functions.items[i];
        if (function->is_defined &&
            (options.is_lone_unit || function->signature.subroutine_types.count))
            lower_function_reference(&l, function)->is_exported = true;
    }
    Func *entry = l.is_probed && unit->entry ? lower_function_reference(&l, unit->entry) : NULL;
    ARRAY_FOR(i, &l.functions) {
        if (l.functions.items[i]->is_defined)
            lower_function(&l, unit, l.functions.items[i], module->funcs.items[i]);
    }
    if (l.is_probed) lower_wrap_main(&l, entry);
    arena_close(&l.scratch);

    ir_order_functions(module);
    ir_mark_precise(module);
    ir_check(module, "lowering");
    return module;
}
