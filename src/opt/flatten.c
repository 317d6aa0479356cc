/* flatten.c - replace branches with arithmetic on conditions.
 *
 *     if (c) x = p; else x = q;            x = c ? p : q;
 *     if (c) { if (d) ... }                if (c && d) ...
 *     if (c) discard; if (d) discard;      if (c || d) discard;
 *
 * What stood behind the branch is then computed whatever the condition, so it has to be cheap, and
 * safe on any operands. */
#include "opt/passes.h"

enum { MAX_SPECULATED_COST = 4, MAX_SELECTS = 2, TOO_COSTLY = UINT8_MAX };

typedef enum Plan {
    PLAN_KEEP,
    PLAN_SELECT,
    PLAN_JOIN_INNER, /* its condition joins that of the IF in its first arm */
    PLAN_JOIN_NEXT,  /* its condition joins that of the next IF, which also discards */
} Plan;

typedef struct Flattener {
    Rebuild rb;
    const Module *module;
    const Func *func;
    uint8_t *plans; /* Plan, by opener */
    uint8_t *costs; /* of an IF that becomes selections */
    Ref pending;    /* a condition that waits to be joined */
    Op join;
} Flattener;

static const Inst *at(const Flattener *f, Ref ref)
{
    return ir_inst(f->module, f->func, ref);
}

/* ---- Planning ---- */

static uint32_t speculation_cost(const Flattener *f, const Inst *inst)
{
    if (inst->flags & (INST_READS_MEMORY | INST_EFFECT) ||
        op_has(inst->op, OPF_CONTROL | OPF_INTRINSIC))
        return TOO_COSTLY;
    if (inst->op == OP_ELEMENT || inst->op == OP_INDEX)
        return at(f, inst->arg[1])->op == OP_CONSTANT ? 0 : TOO_COSTLY;
    if (op_only_moves(inst->op) || inst->op == OP_SLOT || inst->op == OP_NEG || inst->op == OP_NOT)
        return 0;
    bool is_simple = inst->op <= OP_BITCAST || (inst->op >= OP_ABS && inst->op <= OP_STEP);
    if (!is_simple || inst->op == OP_DIV || inst->op == OP_REM || inst->op == OP_MOD)
        return TOO_COSTLY;
    return inst->type->components;
}

/* Moves past what can be speculated, adding up its cost, and returns where that ends. */
static Ref skip_cheap(const Flattener *f, Ref ref, uint32_t *cost)
{
    for (;; ref++) {
        bool is_selection = at(f, ref)->op == OP_IF && f->plans[ref] == PLAN_SELECT;
        uint32_t more = is_selection ? f->costs[ref] : speculation_cost(f, at(f, ref));
        if (*cost + more > MAX_SPECULATED_COST) return ref;
        *cost += more;
        if (is_selection) ref = at(f, ref)->end;
    }
}

static bool can_select(Flattener *f, Ref ref, const Inst *opener)
{
    uint32_t cost = 0;
    if (opener->index > MAX_SELECTS || at(f, skip_cheap(f, ref + 1, &cost))->op != OP_YIELD ||
        at(f, skip_cheap(f, opener->next + 1, &cost))->op != OP_YIELD)
        return false;
    for (uint32_t i = 0; i < opener->index; i++) {
        if (!type_is_vector_or_scalar(at(f, ir_slot(opener->end, i))->type)) return false;
    }
    f->costs[ref] = (uint8_t)(cost + opener->index);
    return true;
}

/* The YIELD of a second arm that holds nothing else, or NULL. */
static const Inst *empty_else(const Flattener *f, const Inst *opener)
{
    const Inst *first = at(f, opener->next + 1);
    return first->op == OP_YIELD ? first : NULL;
}

static bool can_join_inner(const Flattener *f, Ref ref, const Inst *outer)
{
    Ref inner_ref = skip_cheap(f, ref + 1, &(uint32_t){0});
    const Inst *inner = at(f, inner_ref);
    if (inner->op != OP_IF || f->plans[inner_ref] == PLAN_SELECT || !empty_else(f, outer) ||
        !empty_else(f, inner))
        return false;
    const Inst *yield = at(f, ir_slot(inner->end, inner->index));
    if (yield->op != OP_YIELD) return false;
    for (uint32_t i = 0; i < outer->index; i++) {
        Ref value = yield->arg[i];
        bool is_inner_slot = !ref_is_leaf(value) && value > inner->end;
        if (is_inner_slot) value = empty_else(f, inner)->arg[at(f, value)->index];
        if (value != empty_else(f, outer)->arg[i]) return false;
    }
    return true;
}

static bool only_discards(const Flattener *f, Ref ref)
{
    const Inst *opener = at(f, ref);
    return opener->op == OP_IF && !opener->index && opener->next == ref + 3 &&
           at(f, ref + 1)->op == OP_DISCARD && at(f, ref + 2)->op == OP_YIELD &&
           empty_else(f, opener);
}

static Plan plan_for(Flattener *f, Ref ref)
{
    const Inst *opener = at(f, ref);
    if (can_select(f, ref, opener)) return PLAN_SELECT;
    if (can_join_inner(f, ref, opener)) return PLAN_JOIN_INNER;
    if (only_discards(f, ref) && only_discards(f, skip_cheap(f, opener->end + 1, &(uint32_t){0})))
        return PLAN_JOIN_NEXT;
    return PLAN_KEEP;
}

/* Backwards, so that the plans for inner and later branches are known. */
static bool make_plans(Flattener *f)
{
    bool found = false;
    for (Ref ref = f->func->insts.count; ref-- > REF_FIRST;) {
        if (at(f, ref)->op != OP_IF) continue;
        f->plans[ref] = (uint8_t)plan_for(f, ref);
        found |= f->plans[ref] != PLAN_KEEP;
    }
    return found;
}

/* ---- Copying ---- */

static Ref take_condition(Flattener *f, const Inst *opener)
{
    Ref condition = rebuild_value(&f->rb, opener->arg[0]);
    if (f->pending != REF_NONE) condition = build_binary(f->rb.b, f->join, f->pending, condition);
    f->pending = REF_NONE;
    return condition;
}

static void open_if(Flattener *f, Ref ref, const Inst *opener)
{
    Plan plan = (Plan)f->plans[ref];
    if (plan == PLAN_SELECT) return;
    Ref condition = take_condition(f, opener);
    if (plan == PLAN_KEEP) {
        build_if(f->rb.b, condition, rebuild_slots(&f->rb, opener, 0), opener->index);
        return;
    }
    f->pending = condition;
    f->join = plan == PLAN_JOIN_INNER ? OP_AND : OP_OR;
    f->rb.is_dissolved[ref] = true;
    if (plan == PLAN_JOIN_NEXT) f->rb.next = opener->end + 1;
}

static void select_slots(Flattener *f, const Inst *opener)
{
    Rebuild *rb = &f->rb;
    for (uint32_t i = 0; i < opener->index; i++) {
        Ref slot = ir_slot(opener->end, i);
        Ref if_true = rebuild_value(rb, at(f, opener->next - 1)->arg[i]);
        Ref if_false = rebuild_value(rb, at(f, opener->end - 1)->arg[i]);
        rebuild_set_site(rb, at(f, slot));
        rb->b->site.is_precise = at(f, opener->arg[0])->flags & INST_PRECISE;
        rebuild_set(rb, slot,
                    build_select(rb->b, rebuild_value(rb, opener->arg[0]), if_true, if_false));
    }
}

static void copy_inst(Flattener *f, Ref ref)
{
    const Inst *inst = at(f, ref);
    bool is_part_of_if = inst->op == OP_YIELD || inst->op == OP_ELSE || inst->op == OP_END;
    if (inst->op == OP_IF)
        open_if(f, ref, inst);
    else if (!is_part_of_if || f->plans[inst->opener] != PLAN_SELECT)
        rebuild_copy_until(&f->rb, ref, OPS_NONE);
    else if (inst->op == OP_END)
        select_slots(f, at(f, inst->opener));
}

bool pass_flatten(Optimizer *o, Func *func)
{
    Arena scratch = arena_open(o->module->context->heap);
    Flattener f = {.module = o->module,
                   .func = func,
                   .plans = ARENA_NEW_N(&scratch, uint8_t, func->insts.count),
                   .costs = ARENA_NEW_N(&scratch, uint8_t, func->insts.count)};
    bool found = make_plans(&f);
    if (found) {
        /* No branch may be folded, or a condition would wait for it in vain. */
        Rules rules = {o->rules.enabled & ~OPT_BIT(OPT_BRANCHES), o->rules.exact};
        Builder b;
        builder_begin(&b, o->module, rules, func->insts.count);
        f.rb = rebuild_begin(&b, func);
        for (Ref ref; (ref = rebuild_next(&f.rb)) != REF_NONE;)
            copy_inst(&f, ref);
        builder_finish(&b, func);
    }
    arena_close(&scratch);
    return found;
}
