/* subroutines.c - SPIR-V has no pointers to functions, so a call through a subroutine uniform
 * becomes a switch on its value.  A value that names no fitting function picks the first. */
#include "emit/spirv/adapt.h"

static Ref dispatch(const StagePlan *stage, const PointerMap *funcs, Builder *b, const Inst *call,
                    Ref *args)
{
    bool has_result = call->type != type_void();
    SlotDecl result = {call->type, NULL, call->precision, REF_NONE};
    if (has_result) result.first = ir_zero(b->module, call->type);
    bool is_first = true;
    ARRAY_FOR(i, &stage->subroutines) {
        const Subroutine *subroutine = &stage->subroutines.items[i];
        if (!signature_implements(subroutine->signature, builder_type(b, args[0]))) continue;
        if (is_first)
            build_open(b, &(Inst){.op = OP_SWITCH, .type = type_void(), .arg = args}, &result,
                       has_result);
        Ref label = build_number(b, type_scalar(SCALAR_UINT), subroutine->index);
        build_case(b, &label, 1, is_first);
        Ref value = build_inst(b, &(Inst){.op = OP_CALL,
                                          .type = call->type,
                                          .arg = args + 1,
                                          .arg_count = call->arg_count - 1,
                                          .callee = pointer_map_get(funcs, subroutine->signature)});
        build_jump(b, OP_BREAK, &value, has_result);
        is_first = false;
    }
    if (is_first) return result.first;
    build_end(b);
    return has_result ? builder_slot(b, 0) : REF_NONE;
}

static const Inst *find_call(const Func *func, Op op, uint32_t least_callee)
{
    for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
        const Inst *inst = &func->insts.items[ref];
        if (inst->op == op && (op != OP_CALL || inst->callee->index >= least_callee)) return inst;
    }
    return NULL;
}

static void dispatch_in(const StagePlan *stage, const PointerMap *funcs, Module *module, Func *func)
{
    Builder b;
    builder_begin(&b, module, ADAPTING_RULES, func->insts.count);
    Rebuild rb = rebuild_begin(&b, func);
    for (Ref ref; (ref = rebuild_next(&rb)) != REF_NONE;) {
        const Inst *inst = rebuild_source(&rb, ref);
        if (inst->op == OP_CALL_SUBROUTINE)
            rebuild_set(&rb, ref, dispatch(stage, funcs, &b, inst, rebuild_operands(&rb, inst, 0)));
        else
            rebuild_copy(&rb, ref);
    }
    builder_finish(&b, func);
}

void spirv_dispatch_subroutines(const Plan *plan, Module *module)
{
    const StagePlan *stage = &plan->stages[module->interface->dialect.stage];
    Arena scratch = arena_open(module->context->heap);
    PointerMap funcs = {0}; /* by Signature */
    ARRAY_FOR(i, &module->funcs)
        pointer_map_put(&scratch, &funcs, module->funcs.items[i]->signature,
                        module->funcs.items[i]);
    ARRAY_FOR(i, &module->funcs) {
        Func *func = module->funcs.items[i];
        if (find_call(func, OP_CALL_SUBROUTINE, 0)) dispatch_in(stage, &funcs, module, func);
    }
    arena_close(&scratch);
    if (!stage->subroutines.count) return;

    ir_order_functions(module);
    ARRAY_FOR(i, &module->funcs) {
        const Inst *call = find_call(module->funcs.items[i], OP_CALL, i);
        if (call) spirv_refuse(plan, span_at(call->pos), "a subroutine that may call itself");
    }
}
