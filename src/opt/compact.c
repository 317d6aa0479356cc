/* compact.c - drop the values that nothing uses, in place.
 *
 * Rules leave such values behind in every copy.  Finding them takes one walk backwards and no
 * builder, so this is several times cheaper than a sweep.  It gives up where a sweep may find more.
 */
#include "opt/passes.h"

static bool must_stay(const Inst *inst)
{
    return inst->flags & INST_EFFECT || op_shapes_control(inst->op);
}

/* Sets `moved` for each instruction that stays.  False if there may be more to remove than values:
 * a slot of an IF, an empty IF, a loop's slots, or a store. */
static bool mark_used(const Func *func, Ref *moved)
{
    const Inst *insts = func->insts.items;
    for (Ref ref = func->insts.count; ref-- > REF_FIRST;) {
        const Inst *inst = &insts[ref];
        if (!moved[ref] && !must_stay(inst)) continue;
        bool is_dead_slot = inst->op == OP_SLOT && !moved[ref] && insts[inst->opener].op == OP_IF;
        bool is_empty_if = inst->op == OP_IF && !inst->index && inst->end == ref + 4 &&
                           insts[ref + 1].op == OP_YIELD && insts[ref + 3].op == OP_YIELD;
        if (is_dead_slot || is_empty_if || op_is_loop(inst->op) ||
            (inst->op == OP_STORE && inst->index))
            return false;
        moved[ref] = ref;
        /* Leaves all mark REF_NONE, which saves a branch. */
        for (uint32_t i = 0; i < inst->arg_count; i++)
            moved[ref_is_leaf(inst->arg[i]) ? REF_NONE : inst->arg[i]] = ref;
    }
    return true;
}

static void close_gaps(Func *func, Ref *moved)
{
    uint32_t count = REF_FIRST;
    moved[REF_NONE] = REF_NONE;
    for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
        bool stays = moved[ref];
        moved[ref] = stays ? count : REF_NONE;
        count += stays;
    }
    if (count == func->insts.count) return;

    for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
        if (moved[ref] == REF_NONE) continue;
        Inst *inst = &func->insts.items[moved[ref]];
        *inst = func->insts.items[ref];
        for (uint32_t i = 0; i < inst->arg_count; i++) {
            if (!ref_is_leaf(inst->arg[i])) inst->arg[i] = moved[inst->arg[i]];
        }
        if (!op_shapes_control(inst->op)) continue;
        inst->next = moved[inst->next];
        inst->opener = moved[inst->opener]; /* which is an opener's `end` */
    }
    func->insts.count = count;
}

bool pass_compact(Optimizer *o, Func *func)
{
    Arena scratch = arena_open(o->module->context->heap);
    Ref *moved = ARENA_NEW_N(&scratch, Ref, func->insts.count);
    bool is_enough = mark_used(func, moved);
    if (is_enough) close_gaps(func, moved);
    arena_close(&scratch);
    return is_enough;
}
