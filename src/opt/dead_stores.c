/* dead_stores.c - finds what is stored again before it can be read.
 *
 * Walks backwards, remembering for each place the later stores that are sure to follow.  Equal
 * places have equal numbers, so that needs no alias analysis; any read of the variable forgets
 * them. */
#include "opt/liveness.h"

typedef struct LaterStores {
    Ref last;   /* the furthest of them */
    Ref region; /* the marker that begins their region */
    uint8_t components;
} LaterStores;

typedef struct Walk {
    const Module *module;
    const Func *func;
    LaterStores *later; /* by place: instructions, then leaves */
    Ref *next_read;     /* by leaf; REF_NONE if there is none */
    Ref next_barrier;   /* what may leave the region, or read any variable */
} Walk;

static const Inst *at(const Walk *w, Ref ref)
{
    return ir_inst(w->module, w->func, ref);
}

/* Returns the components of the stored value that are overwritten. */
static Demand visit_store(Walk *w, Ref ref, Ref region)
{
    const Inst *store = at(w, ref);
    Ref place = store->arg[0];
    Ref root = ir_place_root(w->func, place);
    if (!variable_is_per_invocation(w->module, at(w, root)->variable)) return 0;

    LaterStores *later =
        &w->later[ref_is_leaf(place) ? w->func->insts.count + ref_leaf_index(place) : place];
    Ref read = w->next_read[ref_leaf_index(root)];
    bool follows =
        later->region < ref && later->last < w->next_barrier && (!read || later->last < read);
    uint8_t covered = follows ? later->components : 0;

    const Type *type = at(w, place)->type;
    Swizzle written = store->index ? (Swizzle)store->index
                                   : swizzle_range(0, type->kind == TYPE_VECTOR ? type->rows : 1);
    uint8_t components = (uint8_t)swizzle_mask(written);
    if (components & ~covered)
        *later = (LaterStores){covered ? later->last : ref, region, covered | components};

    unsigned overwritten = 0;
    for (uint32_t i = 0; i < swizzle_count(written); i++)
        overwritten |= (covered >> swizzle_get(written, i) & 1U) << i;
    return (Demand)overwritten;
}

static void visit_other(Walk *w, Ref ref, const Inst *inst)
{
    bool leaves = op_has(inst->op, OPF_JUMPS) && inst->op != OP_YIELD;
    if (leaves || (inst->flags & INST_EFFECT && inst->op != OP_DISCARD)) w->next_barrier = ref;
    if (inst->op == OP_LOAD)
        w->next_read[ref_leaf_index(ir_place_root(w->func, inst->arg[0]))] = ref;
}

static bool stores_twice(const Module *module, const Func *func, Arena *arena)
{
    bool *is_stored = ARENA_NEW_N(arena, bool, module->leaves.count);
    for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
        if (func->insts.items[ref].op != OP_STORE) continue;
        uint32_t variable = ref_leaf_index(ir_place_root(func, func->insts.items[ref].arg[0]));
        if (is_stored[variable]) return true;
        is_stored[variable] = true;
    }
    return false;
}

const Demand *dead_stores_find(const Optimizer *o, const Func *func, Arena *arena)
{
    if (!stores_twice(o->module, func, arena)) return NULL;
    uint32_t count = func->insts.count;
    Walk w = {.module = o->module,
              .func = func,
              .later = ARENA_NEW_N(arena, LaterStores, count + o->module->leaves.count),
              .next_read = ARENA_NEW_N(arena, Ref, o->module->leaves.count),
              .next_barrier = count};
    const Ref *regions = ir_find_regions(func, arena);
    Demand *overwritten = ARENA_NEW_N(arena, Demand, count);
    for (Ref ref = count; ref-- > REF_FIRST;) {
        if (at(&w, ref)->op == OP_STORE)
            overwritten[ref] = visit_store(&w, ref, regions[ref]);
        else
            visit_other(&w, ref, at(&w, ref));
    }
    return overwritten;
}
