/* precise.c - marks what feeds a `precise` or `invariant` value (GLSL 4.60 sections 4.8 and 4.9).
 *
 * It runs before anything is folded, while variables are still in memory.  The marks spread
 * backwards: from a value to its operands, from a load to every store of that variable, and through
 * calls.  Every branch counts too, since any of them may decide which value is stored.  Marking too
 * much costs only a missed optimization. */
#include "ir/ir.h"

/* A walk follows one more step against the order of the code.  Past this many, all is marked. */
enum { MAX_WALKS = 32 };

typedef struct Marking {
    Module *module;
    bool *variable_is_precise; /* by leaf */
    bool *result_is_precise;   /* by function */
    bool changed;
} Marking;

static bool is_declared_precise(const Module *module, const Variable *variable)
{
    unsigned flags = variable->qualifiers.flags;
    const Type *type = type_innermost(variable->type);
    for (uint32_t i = 0; type_has_members(type) && i < type->record->member_count; i++)
        flags |= type->record->members[i].qualifiers.flags;
    if (variable->qualifiers.storage == STORAGE_OUTPUT &&
        (flags & QUALIFIER_INVARIANT || module->interface->all_outputs_invariant))
        return true;
    return flags & QUALIFIER_PRECISE;
}

static void set(Marking *m, bool *flag)
{
    m->changed |= !*flag;
    *flag = true;
}

static bool *flag_of_place(Marking *m, const Func *func, Ref place)
{
    return &m->variable_is_precise[ref_leaf_index(ir_place_root(func, place))];
}

static void mark(Marking *m, Func *func, Ref ref)
{
    if (ir_is_place(ir_inst(m->module, func, ref))) set(m, flag_of_place(m, func, ref));
    if (ref_is_leaf(ref) || func->insts.items[ref].flags & INST_PRECISE) return;
    func->insts.items[ref].flags |= INST_PRECISE;
    m->changed = true;
}

static bool touches_precise_place(Marking *m, const Func *func, const Inst *inst)
{
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        if (ir_is_place(ir_inst(m->module, func, inst->arg[i])) &&
            *flag_of_place(m, func, inst->arg[i]))
            return true;
    }
    return false;
}

static void mark_call(Marking *m, Func *func, const Inst *call, const Func *callee)
{
    const Ref *args = call->arg + (call->op == OP_CALL_SUBROUTINE);
    if (call->flags & INST_PRECISE) set(m, &m->result_is_precise[callee->index]);
    for (Ref ref = REF_FIRST; ref < callee->insts.count; ref++) {
        const Inst *param = &callee->insts.items[ref];
        if (param->op != OP_PARAM) break;
        if (param->flags & INST_PRECISE) mark(m, func, args[param->index]);
    }
    for (uint32_t i = 0; i < callee->signature->param_count; i++) {
        Variable *param = callee->signature->params[i];
        if (param->qualifiers.storage == STORAGE_PARAM_IN) continue;
        bool *inside = flag_of_place(m, callee, ir_variable(m->module, param));
        if (*flag_of_place(m, func, args[i])) set(m, inside);
        if (*inside) mark(m, func, args[i]);
    }
}

/* Any function of the subroutine's type may be the one that is called. */
static void mark_subroutine_call(Marking *m, Func *func, const Inst *call)
{
    const Type *type = ir_inst(m->module, func, call->arg[0])->type;
    ARRAY_FOR(i, &m->module->funcs) {
        const Func *callee = m->module->funcs.items[i];
        ARRAY_FOR(j, &callee->signature->subroutine_types) {
            if (callee->signature->subroutine_types.items[j] == type)
                mark_call(m, func, call, callee);
        }
    }
}

static bool needs_precise_operands(Marking *m, const Func *func, const Inst *inst)
{
    if (inst->op == OP_RETURN) return m->result_is_precise[func->index];
    if (inst->flags & INST_PRECISE || op_has(inst->op, OPF_OPENS)) return true;
    return inst->flags & INST_EFFECT && touches_precise_place(m, func, inst);
}

static void mark_function(Marking *m, Func *func)
{
    for (Ref ref = func->insts.count; ref-- > REF_FIRST;) {
        const Inst *inst = &func->insts.items[ref];
        if (inst->op == OP_CALL) {
            mark_call(m, func, inst, inst->callee);
        } else if (inst->op == OP_CALL_SUBROUTINE) {
            mark_subroutine_call(m, func, inst);
        } else if (op_writes_slots(inst->op)) {
            Ref end = func->insts.items[inst->opener].end;
            for (uint32_t i = 0; i < inst->arg_count; i++) {
                if (func->insts.items[ir_slot(end, i)].flags & INST_PRECISE)
                    mark(m, func, inst->arg[i]);
            }
        } else if (needs_precise_operands(m, func, inst)) {
            if (inst->op == OP_STORE) mark(m, func, ref);
            for (uint32_t i = 0; i < inst->arg_count; i++)
                mark(m, func, inst->arg[i]);
        }
    }
}

static void mark_everything(Marking *m)
{
    ARRAY_FOR(i, &m->module->funcs) {
        Func *func = m->module->funcs.items[i];
        for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
            if (!op_has(func->insts.items[ref].op, OPF_CONTROL)) mark(m, func, ref);
        }
    }
}

/* Gives every `out` parameter its leaf now, so that the tables by leaf need not grow. */
static void intern_params(Module *module)
{
    ARRAY_FOR(i, &module->funcs) {
        const Signature *signature = module->funcs.items[i]->signature;
        for (uint32_t j = 0; j < signature->param_count; j++) {
            if (signature->params[j]->qualifiers.storage != STORAGE_PARAM_IN)
                ir_variable(module, signature->params[j]);
        }
    }
}

void ir_mark_precise(Module *module)
{
    intern_params(module);
    Arena scratch = arena_open(module->context->heap);
    Marking m = {.module = module,
                 .variable_is_precise = ARENA_NEW_N(&scratch, bool, module->leaves.count),
                 .result_is_precise = ARENA_NEW_N(&scratch, bool, module->funcs.count)};
    ARRAY_FOR(i, &module->leaves) {
        const Inst *leaf = &module->leaves.items[i];
        if (leaf->op == OP_VARIABLE && is_declared_precise(module, leaf->variable))
            set(&m, &m.variable_is_precise[i]);
    }
    ARRAY_FOR(i, &module->funcs) {
        if (module->funcs.items[i]->signature->qualifiers.flags & QUALIFIER_PRECISE)
            set(&m, &m.result_is_precise[i]);
    }
    for (uint32_t walks = 0; m.changed && walks < MAX_WALKS; walks++) {
        m.changed = false;
        for (uint32_t i = module->funcs.count; i-- > 0;)
            mark_function(&m, module->funcs.items[i]);
    }
    if (m.changed) mark_everything(&m);
    arena_close(&scratch);
}
