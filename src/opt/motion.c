/* motion.c - puts instructions in other places. */
#include "opt/motion.h"

void motion_begin(Motion *m, Optimizer *o, Func *func)
{
    *m = (Motion){.o = o, .func = func, .arena = arena_open(o->module->context->heap)};
    m->regions = ir_find_regions(func, &m->arena);
    m->anchors = ARENA_NEW_N(&m->arena, Ref, func->insts.count);
    m->twins = ARENA_NEW_N(&m->arena, Ref, func->insts.count);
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

static void carry_out(Motion *m)
{
    uint32_t old_count = m->func->insts.count;
    Ref *first_moved = ARENA_NEW_N(&m->arena, Ref, old_count);
    Ref *next_moved = ARENA_TAKE_N(&m->arena, Ref, old_count);
    for (Ref ref = old_count; ref-- > REF_FIRST;) {
        next_moved[ref] = first_moved[m->anchors[ref]];
        first_moved[m->anchors[ref]] = ref;
    }

    Ref *order = ARENA_TAKE_N(&m->arena, Ref, old_count);
    Ref *new_refs = ARENA_TAKE_N(&m->arena, Ref, old_count);
    uint32_t count = REF_FIRST;
    new_refs[REF_NONE] = REF_NONE;
    for (Ref ref = REF_FIRST; ref < old_count; ref++) {
        for (Ref moved = first_moved[ref]; moved != REF_NONE; moved = next_moved[moved]) {
            new_refs[moved] = count;
            order[count++] = moved;
        }
        Ref twin = m->twins[ref];
        if (twin != REF_NONE) {
            new_refs[ref] = new_refs[twin];
            m->func->insts.items[twin].flags &= (uint8_t)~INST_UNSHARED;
        } else if (m->anchors[ref] == REF_NONE) {
            new_refs[ref] = count;
            order[count++] = ref;
        }
    }
    const Inst *before = arena_copy(&m->arena, m->func->insts.items, old_count * sizeof(Inst));
    func_rearrange(m->func, before, order, count, new_refs);
}

bool motion_finish(Motion *m)
{
    if (m->is_useful) carry_out(m);
    arena_close(&m->arena);
    return m->is_useful;
}
