/* compact.c - drop the values that nothing uses, in one walk backwards.
 *
 * Rules leave such values behind in every copy.  Control, slots and stores stay: whether those are
 * dead takes the analysis of liveness.c, and a sweep. */
#include "opt/passes.h"

/* A slot of an IF, an empty IF, a loop's slots, or a store to some components. */
static bool may_be_dead(const Func *func, Ref ref, bool is_used)
{
    const Inst *insts = func->insts.items;
    const Inst *inst = &insts[ref];
    switch (inst->op) {
    case OP_SLOT: return !is_used && insts[inst->opener].op == OP_IF;
    case OP_IF:
        return !inst->index && inst->end == ref + 4 && insts[ref + 1].op == OP_YIELD &&
               insts[ref + 3].op == OP_YIELD;
    case OP_STORE: return inst->index != 0;
    default: return op_is_loop(inst->op);
    }
}

/* Returns whether anything that stays may be dead. */
static bool mark_used(const Func *func, bool *is_used)
{
    bool has_doubt = false;
    for (Ref ref = func->insts.count; ref-- > REF_FIRST;) {
        const Inst *inst = &func->insts.items[ref];
        if (inst->flags & INST_EFFECT || op_shapes_control(inst->op)) {
            has_doubt |= may_be_dead(func, ref, is_used[ref]);
            is_used[ref] = true;
        }
        if (!is_used[ref]) continue;
        const Ref *args = inst->arg;
        IR_FOR_STORED_ARGS(i, inst)
            is_used[ref_unless_leaf(args[i])] = true;
    }
    return has_doubt;
}

static void drop_unused(Func *func, const bool *is_used, Arena *scratch)
{
    Ref *order = ARENA_TAKE_N(scratch, Ref, func->insts.count);
    Ref *new_refs = ARENA_TAKE_N(scratch, Ref, func->insts.count);
    uint32_t count = REF_FIRST;
    new_refs[REF_NONE] = REF_NONE;
    for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
        order[count] = ref;
        new_refs[ref] = count;
        count += is_used[ref];
    }
    if (count != func->insts.count) func_rearrange(func, func->insts.items, order, count, new_refs);
}

bool pass_compact(Optimizer *o, Func *func)
{
    Arena scratch = arena_open(o->module->context->heap);
    bool *is_used = ARENA_NEW_N(&scratch, bool, func->insts.count);
    bool needs_sweep = mark_used(func, is_used);
    drop_unused(func, is_used, &scratch);
    arena_close(&scratch);
    return needs_sweep;
}
