/* liveness.c - spreads demand backwards from what a function does.
 *
 * Everything starts dead, so values that only feed each other around a loop stay dead.  A live
 * instruction needs its operands and the construct around it; a live construct needs its jumps; a
 * live slot needs what is passed to it; a variable that is read needs its stores.  An instruction
 * is visited again only when its demand grows, so at most four times. */
#include "opt/liveness.h"

typedef struct Analysis {
    const Module *module;
    const Func *func;
    Arena *arena;
    Liveness live;
    bool by_component;
    Demand *all; /* by instruction: demand_all() of its type */
    const Demand *overwritten;
    Ref *parent;      /* the opener of the construct around each instruction */
    Ref *chain;       /* lists: from an opener through its jumps, and through a variable's stores */
    Ref *first_store; /* by leaf, until the variable is found to be read */
    Ref walked_to;    /* the walk will come to earlier instructions by itself */
    ARRAY(Ref) revisits;
} Analysis;

static const Inst *at(const Analysis *a, Ref ref)
{
    return ir_inst(a->module, a->func, ref);
}

static inline void raise_demand(Analysis *a, Ref ref, Demand demand)
{
    if (!(demand & ~a->live.demand[ref])) return;
    a->live.demand[ref] |= demand;
    if (ref >= a->walked_to) ARRAY_PUSH(a->arena, &a->revisits, ref);
}

static void need_store(Analysis *a, Ref store)
{
    Demand all = demand_all(at(a, at(a, store)->arg[1])->type);
    Demand demand = a->overwritten ? all & ~a->overwritten[store] : all;
    raise_demand(a, store, demand && !a->by_component ? all : demand);
}

static inline void need_stores(Analysis *a, Ref leaf)
{
    Ref *first = &a->first_store[ref_leaf_index(leaf)];
    for (; *first != REF_NONE; *first = a->chain[*first])
        need_store(a, *first);
}

static inline void need(Analysis *a, Ref ref, Demand demand)
{
    if (ref_is_leaf(ref))
        need_stores(a, ref);
    else if (demand)
        raise_demand(a, ref, a->by_component ? demand : a->all[ref]);
}

static void need_all(Analysis *a, Ref ref)
{
    need(a, ref, demand_all(at(a, ref)->type));
}

static void spread_from_slot(Analysis *a, Ref ref, const Inst *slot, Demand demand)
{
    const Inst *opener = at(a, slot->opener);
    Ref marker = ref - 1 - slot->index;
    raise_demand(a, slot->opener, 1);
    if (marker != opener->end)
        need(a, opener->arg[ir_header_arg_count(opener->op) + slot->index], demand);
    else if (opener->op == OP_FOR)
        need(a, ir_slot(slot->opener, slot->index), demand);

    if (at(a, marker)->op == OP_CASE) {
        need(a, at(a, marker - 1)->arg[slot->index], demand);
        return;
    }
    for (Ref jump = a->chain[slot->opener]; jump != REF_NONE; jump = a->chain[jump]) {
        if (ir_jump_destination(a->func, jump) == marker)
            need(a, at(a, jump)->arg[slot->index], demand);
    }
}

static void spread_from_opener(Analysis *a, Ref ref, const Inst *opener)
{
    for (uint32_t i = 0; i < ir_header_arg_count(opener->op); i++)
        need_all(a, opener->arg[i]);
    for (Ref jump = a->chain[ref]; jump != REF_NONE; jump = a->chain[jump])
        raise_demand(a, jump, 1);
}

static Demand swizzled_demand(Swizzle swizzle, Demand demand)
{
    unsigned picked = 0;
    for (uint32_t i = 0; i < swizzle_count(swizzle); i++)
        picked |= (demand >> i & 1U) << swizzle_get(swizzle, i);
    return (Demand)picked;
}

static void spread_to_parts(Analysis *a, const Inst *inst, Demand demand)
{
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        const Type *type = at(a, inst->arg[i])->type;
        need(a, inst->arg[i], demand & demand_all(type));
        demand >>= type->rows;
    }
}

static void spread_to_operands(Analysis *a, const Inst *inst, Demand demand)
{
    bool is_narrowed = demand != demand_all(inst->type) && works_by_component(inst);
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        Ref arg = inst->arg[i];
        if (ref_is_leaf(arg))
            need_stores(a, arg);
        else
            raise_demand(a, arg, is_narrowed && a->all[arg] != 1 ? demand : a->all[arg]);
    }
}

NO_INLINE static void spread(Analysis *a, Ref ref)
{
    const Inst *inst = &a->func->insts.items[ref];
    Demand demand = a->live.demand[ref];
    if (a->parent[ref] != REF_NONE) raise_demand(a, a->parent[ref], 1);
    if (inst->op == OP_SLOT) {
        spread_from_slot(a, ref, inst, demand);
    } else if (inst->op == OP_SWIZZLE) {
        need(a, inst->arg[0], swizzled_demand((Swizzle)inst->index, demand));
    } else if (inst->op == OP_STORE) {
        need_all(a, inst->arg[0]);
        need(a, inst->arg[1], demand);
    } else if (op_has(inst->op, OPF_OPENS)) {
        spread_from_opener(a, ref, inst);
    } else if (inst->op == OP_CONSTRUCT && demand != a->all[ref] && inst->arg_count > 1) {
        spread_to_parts(a, inst, demand);
    } else if (!op_writes_slots(inst->op)) {
        spread_to_operands(a, inst, demand);
    }
}

/* The commonest case of spread(), with no branch: the walk is still to come to the operands, and
 * none of them is a variable. */
static inline void spread_from_arithmetic(Analysis *a, Ref ref, const Inst *inst)
{
    Demand *demands = a->live.demand;
    const Demand *all = a->all;
    const Ref *args = inst->arg;
    Demand demand = demands[ref];
    bool is_narrowed = demand != all[ref] && works_by_component(inst);
    demands[a->parent[ref]] |= 1;
    IR_FOR_STORED_ARGS(i, inst) {
        Ref arg = ref_unless_leaf(args[i]);
        demands[arg] |= (is_narrowed & (all[arg] != 1)) ? demand : all[arg];
    }
}

static void note_store(Analysis *a, const Optimizer *o, Ref ref)
{
    Ref root = ir_place_root(a->func, at(a, ref)->arg[0]);
    Storage storage = at(a, root)->variable->qualifiers.storage;
    if (storage > STORAGE_GLOBAL || !variable_belongs_to(o, root, a->func)) {
        need_store(a, ref);
        return;
    }
    a->chain[ref] = a->first_store[ref_leaf_index(root)];
    a->first_store[ref_leaf_index(root)] = ref;
}

/* Links the instructions, and finds those that matter in themselves.  A LOOP is one: it may never
 * end. */
static void find_roots(Analysis *a, const Optimizer *o)
{
    bool keep_all = !rules_allow(o->rules, OPT_DEAD_CODE);
    Ref parent = REF_NONE;
    for (Ref ref = REF_FIRST; ref < a->func->insts.count; ref++) {
        const Inst *inst = &a->func->insts.items[ref];
        a->parent[ref] = parent;
        a->all[ref] = demand_all(inst->type);
        if (!op_has(inst->op, OPF_CONTROL | OPF_EFFECT) && !keep_all) continue;
        if (inst->op == OP_END) parent = a->parent[ref] = a->parent[parent];
        if (op_has(inst->op, OPF_OPENS)) parent = ref;
        a->live.has_slots |= inst->op == OP_END && at(a, inst->opener)->index;
        if (op_writes_slots(inst->op)) {
            a->chain[ref] = a->chain[inst->opener];
            a->chain[inst->opener] = ref;
        } else if (inst->op == OP_STORE && !keep_all) {
            note_store(a, o, ref);
        } else if (inst->op == OP_STORE) {
            need_store(a, ref);
        } else if (inst->flags & INST_EFFECT || inst->op == OP_RETURN || inst->op == OP_LOOP ||
                   (keep_all && inst->op != OP_SLOT && !op_has(inst->op, OPF_CONTROL))) {
            need_all(a, ref);
        }
    }
}

static void count_uses(Analysis *a)
{
    uint8_t *uses = a->live.uses;
    for (Ref ref = REF_FIRST; ref < a->func->insts.count; ref++) {
        const Inst *inst = &a->func->insts.items[ref];
        const Ref *args = inst->arg;
        if (!a->live.demand[ref]) continue;
        IR_FOR_STORED_ARGS(i, inst) {
            uint8_t *so_far = &uses[ref_unless_leaf(args[i])];
            *so_far = (uint8_t)(1 + (*so_far != 0));
        }
    }
}

Liveness liveness_find(const Optimizer *o, const Func *func, Rules rules, Arena *arena)
{
    uint32_t count = func->insts.count;
    Analysis a = {.module = o->module,
                  .func = func,
                  .arena = arena,
                  .live.demand = ARENA_NEW_N(arena, Demand, count),
                  .live.uses = ARENA_NEW_N(arena, uint8_t, count),
                  .by_component = rules_allow(rules, OPT_DEAD_COMPONENTS),
                  .walked_to = count,
                  .all = ARENA_TAKE_N(arena, Demand, count),
                  .parent = ARENA_TAKE_N(arena, Ref, count),
                  .chain = ARENA_NEW_N(arena, Ref, count),
                  .first_store = ARENA_NEW_N(arena, Ref, o->module->leaves.count)};
    if (rules_allow(o->rules, OPT_DEAD_STORES)) a.overwritten = dead_stores_find(o, func, arena);
    a.all[REF_NONE] = 0;
    find_roots(&a, o);
    for (a.walked_to = count - 1; a.walked_to >= REF_FIRST; a.walked_to--) {
        const Inst *inst = &func->insts.items[a.walked_to];
        if (!a.live.demand[a.walked_to]) continue;
        if (inst->op >= OP_NEG && !op_has(inst->op, OPF_INTRINSIC | OPF_EFFECT)) {
            spread_from_arithmetic(&a, a.walked_to, inst);
            continue;
        }
        spread(&a, a.walked_to);
        while (a.revisits.count)
            spread(&a, ARRAY_POP(&a.revisits));
    }
    if (rules_simplify(rules)) count_uses(&a);
    return a.live;
}
