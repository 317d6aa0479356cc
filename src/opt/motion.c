/* motion.c - copies a function with some instructions in other places. */
#include "opt/motion.h"

void motion_begin(Motion *m, Optimizer *o, Func *func)
{
    *m = (Motion){.o = o, .func = func, .arena = arena_open(o->module->context->heap)};
    m->regions = ir_find_regions(func, &m->arena);
    m->anchors = ARENA_NEW_N(&m->arena, Ref, func->insts.count);
}

void motion_move(Motion *m, Ref ref, Ref anchor)
{
    m->anchors[ref] = anchor;
    m->is_useful |= !op_only_moves(motion_inst(m, ref)->op);
}

bool motion_can_precede(const Motion *m, Ref ref, Ref opener)
{
    const Inst *inst = motion_inst(m, ref);
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        Ref arg = inst->arg[i];
        if (!ref_is_leaf(arg) && (arg == opener || motion_position(m, arg) > opener)) return false;
    }
    return true;
}

static void copy_with_moves(Motion *m)
{
    uint32_t count = m->func->insts.count;
    Ref *first_moved = ARENA_NEW_N(&m->arena, Ref, count);
    Ref *next_moved = ARENA_TAKE_N(&m->arena, Ref, count);
    for (Ref ref = count; ref-- > REF_FIRST;) {
        next_moved[ref] = first_moved[m->anchors[ref]];
        first_moved[m->anchors[ref]] = ref;
    }

    /* No branch may be folded, or its anchor would not be met. */
    Rules rules = {m->o->rules.enabled & OPT_BIT(OPT_NUMBERING), true};
    Builder b;
    builder_begin(&b, m->o->module, rules, count);
    Rebuild rb = rebuild_begin(&b, m->func);
    for (Ref ref; (ref = rebuild_next(&rb)) != REF_NONE;) {
        for (Ref moved = first_moved[ref]; moved != REF_NONE; moved = next_moved[moved]) {
            rebuild_set_site(&rb, motion_inst(m, moved));
            rebuild_copy(&rb, moved);
        }
        rebuild_set_site(&rb, motion_inst(m, ref));
        if (m->anchors[ref] == REF_NONE) rebuild_copy(&rb, ref);
    }
    builder_finish(&b, m->func);
}

bool motion_finish(Motion *m)
{
    if (m->is_useful) copy_with_moves(m);
    arena_close(&m->arena);
    return m->is_useful;
}
