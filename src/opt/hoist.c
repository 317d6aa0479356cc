/* hoist.c - number values across branches.
 *
 * The builder finds an equal value only while that is visible.  This finds one that a branch has
 * hidden, and moves it out of the branch, where that adds no work to any path: if the other arm
 * computes it too, or the code after the branch does.  The two then become one. */
#include "base/hash.h"
#include "opt/motion.h"

typedef struct Hoisting {
    Motion m;
    Table latest; /* of each kind of value, the one that a later twin is compared with */
    Ref *kinds;   /* by instruction: the first that equals it */
} Hoisting;

static Ref kind_of(const Hoisting *h, Ref ref)
{
    return ref_look_up(h->kinds, ref);
}

static uint32_t hash_value(const Hoisting *h, const Inst *inst)
{
    uint64_t state = inst->op | (uint64_t)inst->index << 8;
    IR_FOR_STORED_ARGS(i, inst)
        state += hash_mix(0, kind_of(h, inst->arg[i])) >> 16; /* in any order */
    return hash_finish(state);
}

static bool are_twins(const Hoisting *h, const Inst *x, const Inst *y)
{
    if (!ir_same_operation(x, y)) return false;
    if (op_has(x->op, OPF_COMMUTES) && kind_of(h, x->arg[0]) == kind_of(h, y->arg[1]) &&
        kind_of(h, x->arg[1]) == kind_of(h, y->arg[0]))
        return true;
    for (uint32_t i = 0; i < x->arg_count; i++) {
        if (kind_of(h, x->arg[i]) != kind_of(h, y->arg[i])) return false;
    }
    return true;
}

/* The opener that `earlier` has to precede to serve for `later` too, or REF_NONE. */
static Ref find_anchor(const Motion *m, Ref earlier, Ref later)
{
    Ref region = m->regions[motion_position(m, earlier)];
    Ref wanted = m->regions[later];
    if (motion_inst(m, wanted)->op == OP_ELSE && motion_inst(m, wanted)->opener == region)
        return region;
    for (uint32_t crossed = 0; region != REF_NONE && crossed < MAX_REGIONS_CROSSED; crossed++) {
        Ref opener = ir_region_opener(region, motion_inst(m, region));
        region = m->regions[opener];
        if (region == wanted) return opener;
    }
    return REF_NONE;
}

static bool make_visible(Motion *m, Ref earlier, Ref later)
{
    if (region_holds(m, m->regions[motion_position(m, earlier)], later)) return true;
    Ref anchor = find_anchor(m, earlier, later);
    if (anchor == REF_NONE || !motion_can_precede(m, earlier, anchor)) return false;
    motion_move(m, earlier, anchor);
    return true;
}

static void visit(Hoisting *h, Ref ref, const Inst *inst)
{
    Motion *m = &h->m;
    TableProbe probe = table_probe(&h->latest, hash_value(h, inst));
    for (Ref twin; (twin = table_next(&probe)) != REF_NONE;) {
        if (!are_twins(h, inst, motion_inst(m, twin))) continue;
        h->kinds[ref] = h->kinds[twin];
        if (!make_visible(m, twin, ref)) break;
        m->twins[ref] = twin;
        return;
    }
    /* What no branch holds has been visible all along, so the builder has found its twins. */
    if (m->regions[ref] != REF_NONE) table_put(&h->latest, &probe, ref);
}

bool pass_hoist(Optimizer *o, Func *func)
{
    Hoisting h = {0};
    motion_begin(&h.m, o, func);
    h.kinds = ARENA_TAKE_N(&h.m.arena, Ref, func->insts.count);
    h.kinds[REF_NONE] = REF_NONE;
    table_reserve(&h.m.arena, &h.latest, func->insts.count);
    for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
        h.kinds[ref] = ref;
        bool may_have_twin = h.latest.count || h.m.regions[ref] != REF_NONE;
        if (may_have_twin && is_movable(motion_inst(&h.m, ref)))
            visit(&h, ref, motion_inst(&h.m, ref));
    }
    return motion_finish(&h.m);
}
