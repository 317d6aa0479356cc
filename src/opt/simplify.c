/* simplify.c - copy only what is live, and only its live components.
 *
 * Leaves: no dead instruction or slot of the source.  The rules may leave new ones, so the last
 *         copy is a sweep, which runs without them.
 *
 * A vector with dead components is computed at a smaller size, and then swizzled back to its old
 * one, so its users need no change: their own swizzles cancel that one.  This is also the pass that
 * tells the builder which values have a single use. */
#include "ir/fold.h"
#include "opt/liveness.h"

typedef struct Simplifier {
    const Module *module;
    const Func *func;
    Rebuild rb;
    Liveness live;
    /* at a construct's last slots: what any of its SLOTs of that number needs */
    Demand *slot_demand;
    bool *is_varying; /* of a loop's slot: some round changes it */
    Ref last_store;   /* of the copy, if nothing but arithmetic has followed it */
    bool favours_size;
} Simplifier;

/* ---- Fewer components ---- */

static Swizzle demanded(Demand demand)
{
    Swizzle swizzle = SWIZZLE_EMPTY;
    for (uint32_t i = 0; i < 4; i++) {
        if (demand >> i & 1) swizzle = swizzle_append(swizzle, i);
    }
    return swizzle;
}

static const Type *narrow_type(const Type *type, Demand demand)
{
    if (type->kind != TYPE_VECTOR) return type;
    return type_vector(type->scalar, swizzle_count(demanded(demand)));
}

static Ref narrow(Builder *b, Ref value, Demand demand)
{
    const Inst *inst = builder_inst(b, value);
    if (inst->type->kind != TYPE_VECTOR) return value;
    if (inst->op == OP_UNDEFINED) return ir_undefined(b->module, narrow_type(inst->type, demand));
    return build_swizzle(b, value, demanded(demand));
}

/* Dead components repeat a live one. */
static Ref widen(Builder *b, Ref value, const Type *type, Demand demand)
{
    if (builder_type(b, value) == type) return value;
    Swizzle swizzle = SWIZZLE_EMPTY;
    uint32_t next = 0;
    for (uint32_t i = 0; i < type->rows; i++)
        swizzle = swizzle_append(swizzle, demand >> i & 1 ? next++ : 0);
    return build_swizzle(b, value, swizzle);
}

static Ref narrow_constructor(Simplifier *s, const Inst *inst, Demand demand)
{
    Component components[4];
    uint32_t count = 0;
    for (uint32_t i = 0; demand; i = (i + 1) % inst->arg_count) {
        for (uint32_t j = 0; j < rebuild_source(&s->rb, inst->arg[i])->type->rows;
             j++, demand >>= 1) {
            if (demand & 1)
                components[count++] = component_of(s->rb.b, rebuild_value(&s->rb, inst->arg[i]), j);
        }
    }
    return build_from_components(s->rb.b, components, count);
}

static Ref narrow_operation(Simplifier *s, const Inst *inst, Demand demand)
{
    Inst shape = *inst;
    shape.type = narrow_type(inst->type, demand);
    shape.arg = rebuild_operands(&s->rb, inst, 0);
    if (inst->op == OP_MATMUL)
        return build_product_components(s->rb.b, shape.arg[0], shape.arg[1], demanded(demand));
    for (uint32_t i = 0; i < inst->arg_count; i++)
        shape.arg[i] = narrow(s->rb.b, shape.arg[i], demand);
    return build_inst(s->rb.b, &shape);
}

/* Whether computing only some components is possible, and saves work. */
static bool can_narrow(Simplifier *s, const Inst *inst)
{
    if (inst->op != OP_MATMUL) return inst->op == OP_CONSTRUCT || works_by_component(inst);
    return may_round(s->rb.b, inst) && !s->favours_size && may_call(s->rb.b, OP_DOT);
}

/* v.xy = p; v.z = q; -> v.xyz = vec3(p, q), after which the first store is dead. */
static void join_with_last_store(Simplifier *s, Ref place, Swizzle *written, Ref *value)
{
    Builder *b = s->rb.b;
    const Inst *last = builder_inst(b, s->last_store);
    if (last->op != OP_STORE || last->arg[0] != place || !last->index || !*written ||
        !variable_is_per_invocation(b->module,
                                    builder_inst(b, ir_place_root(&b->out, place))->variable))
        return;
    Component all[4] = {0};
    for (uint32_t i = 0; i < swizzle_count((Swizzle)last->index); i++)
        all[swizzle_get((Swizzle)last->index, i)] = component_of(b, last->arg[1], i);
    for (uint32_t i = 0; i < swizzle_count(*written); i++)
        all[swizzle_get(*written, i)] = component_of(b, *value, i);

    *written = demanded((Demand)(swizzle_mask((Swizzle)last->index) | swizzle_mask(*written)));
    for (uint32_t i = 0; i < swizzle_count(*written); i++)
        all[i] = all[swizzle_get(*written, i)];
    b->site.precision = builder_inst(b, place)->precision;
    vectorize_components(b, all, swizzle_count(*written));
    *value = build_from_components(b, all, swizzle_count(*written));
}

static void copy_store(Simplifier *s, const Inst *store, Demand demand)
{
    Builder *b = s->rb.b;
    Ref place = rebuild_value(&s->rb, store->arg[0]);
    Ref value = rebuild_value(&s->rb, store->arg[1]);
    Swizzle written = (Swizzle)store->index;
    if (demand != demand_all(builder_type(b, value)))
        written = written ? swizzle_compose(written, demanded(demand)) : demanded(demand);
    value = narrow(b, value, demand);
    if (rules_allow(b->rules, OPT_DEAD_STORES)) join_with_last_store(s, place, &written, &value);
    build_store(b, place, written, value);
    s->last_store = b->out.insts.count - 1;
}

/* Whether a rule might take the value apart if it had no other use. */
static bool becomes_unshared(const Simplifier *s, Ref ref, const Inst *inst)
{
    return s->live.uses[ref] == 1 && !(inst->flags & INST_UNSHARED) && inst->op >= OP_NEG &&
           !op_has(inst->op, OPF_INTRINSIC);
}

static void note_sharing(Simplifier *s, Ref ref, Ref value, Ref first_new)
{
    if (ref_is_leaf(value) || !rules_simplify(s->rb.b->rules)) return;
    uint8_t *flags = &s->rb.b->out.insts.items[value].flags;
    if (s->live.uses[ref] != 1)
        *flags &= (uint8_t)~INST_UNSHARED;
    else if (value >= first_new)
        *flags |= INST_UNSHARED;
    if (becomes_unshared(s, ref, &s->func->insts.items[ref])) s->rb.calm[ref] = 0;
}

static void copy_value(Simplifier *s, Ref ref, const Inst *inst)
{
    Builder *b = s->rb.b;
    Demand demand = s->live.demand[ref];
    Ref first_new = b->out.insts.count;
    if (demand == demand_all(inst->type) || !can_narrow(s, inst)) {
        note_sharing(s, ref, rebuild_copy(&s->rb, ref), first_new);
        return;
    }
    Ref value = inst->op == OP_CONSTRUCT ? narrow_constructor(s, inst, demand)
                                         : narrow_operation(s, inst, demand);
    note_sharing(s, ref, value, first_new);
    builder_name(b, value, inst->name);
    s->rb.copies[ref] = widen(b, value, inst->type, demand);
}

/* ---- Fewer slots ---- */

static void survey_slots(Simplifier *s, const Func *func)
{
    for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
        const Inst *inst = &func->insts.items[ref];
        if (inst->op == OP_SLOT)
            s->slot_demand[ir_slot(func->insts.items[inst->opener].end, inst->index)] |=
                s->live.demand[ref];
        if (inst->op != OP_CONTINUE) continue;
        const Inst *loop = &func->insts.items[inst->opener];
        const Ref *firsts = loop->arg + ir_header_arg_count(loop->op);
        for (uint32_t i = 0; i < inst->arg_count; i++) {
            Ref slot = ir_slot(inst->opener, i);
            s->is_varying[slot] |= inst->arg[i] != slot && inst->arg[i] != firsts[i];
        }
    }
}

/* What a jump or an opener passes to a slot.  Where nobody reads it, it was not copied. */
static Ref slot_value(Simplifier *s, Ref value, Demand demand, bool is_read)
{
    if (is_read) return narrow(s->rb.b, rebuild_value(&s->rb, value), demand);
    return ir_undefined(s->rb.b->module, narrow_type(rebuild_source(&s->rb, value)->type, demand));
}

static bool first_value_is_read(const Simplifier *s, Ref ref, const Inst *opener, uint32_t index)
{
    if (op_is_loop(opener->op)) return s->live.demand[ir_slot(ref, index)];
    for (Ref marker = opener->next; marker != opener->end;
         marker = rebuild_source(&s->rb, marker)->next) {
        if (rebuild_slots_after(&s->rb, marker) && s->live.demand[ir_slot(marker, index)])
            return true;
    }
    return false;
}

static void take_slots(Simplifier *s, Ref marker, const Inst *opener)
{
    Builder *b = s->rb.b;
    uint32_t count = b->is_reachable ? rebuild_slots_after(&s->rb, marker) : 0;
    for (uint32_t i = 0, kept = 0; i < count; i++) {
        Demand demand = s->slot_demand[ir_slot(opener->end, i)];
        Ref slot = ir_slot(marker, i);
        if (!demand) continue;
        uint32_t index = kept++;
        if (!s->live.demand[slot]) continue;
        rebuild_take_slot(&s->rb, slot, index);
        Ref value = s->rb.copies[slot];
        if (op_is_loop(rebuild_source(&s->rb, marker)->op) && !s->is_varying[slot])
            value = ARRAY_LAST(&b->open).slots[index].first;
        value = widen(b, value, rebuild_source(&s->rb, slot)->type, demand);
        if (value != s->rb.copies[slot]) rebuild_set(&s->rb, slot, value);
    }
}

static void open_construct(Simplifier *s, Ref ref, const Inst *opener)
{
    SlotDecl *slots = rebuild_slots(&s->rb, opener, 0);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < opener->index; i++) {
        Demand demand = s->slot_demand[ir_slot(opener->end, i)];
        if (!demand) continue;
        SlotDecl slot = slots[i];
        slot.type = narrow_type(slot.type, demand);
        if (opener->op != OP_IF)
            slot.first = slot_value(s, opener->arg[ir_header_arg_count(opener->op) + i], demand,
                                    first_value_is_read(s, ref, opener, i));
        slots[kept++] = slot;
    }
    rebuild_open(&s->rb, ref, slots, kept);
    take_slots(s, ref, opener);
}

static void copy_jump(Simplifier *s, Ref ref, const Inst *jump)
{
    Ref end = rebuild_source(&s->rb, jump->opener)->end;
    Ref destination = ir_jump_destination(s->rb.source, ref);
    Ref *values = ARENA_TAKE_N(&s->rb.b->scratch, Ref, jump->arg_count);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < jump->arg_count; i++) {
        Demand demand = s->slot_demand[ir_slot(end, i)];
        if (!demand) continue;
        bool is_read = s->live.demand[ir_slot(destination, i)];
        if (jump->op == OP_CONTINUE && is_read && !s->is_varying[ir_slot(destination, i)])
            values[kept] =
                ir_slot(s->rb.copies[jump->opener], kept); /* so that no copy is printed */
        else
            values[kept] = slot_value(s, jump->arg[i], demand, is_read);
        kept++;
    }
    build_jump(s->rb.b, jump->op, values, kept);
}

/* ---- The pass ---- */

static void copy_control(Simplifier *s, Ref ref, const Inst *inst)
{
    if (op_has(inst->op, OPF_OPENS)) {
        open_construct(s, ref, inst);
    } else if (op_writes_slots(inst->op)) {
        copy_jump(s, ref, inst);
    } else if (op_has(inst->op, OPF_JUMPS)) {
        rebuild_copy(&s->rb, ref);
    } else {
        rebuild_marker(&s->rb, ref);
        take_slots(s, ref, rebuild_source(&s->rb, inst->opener));
    }
}

static void copy_inst(Simplifier *s, Ref ref)
{
    const Inst *inst = &s->func->insts.items[ref];
    if (inst->op == OP_STORE) {
        copy_store(s, inst, s->live.demand[ref]);
    } else if (op_has(inst->op, OPF_CONTROL)) {
        s->last_store = REF_NONE;
        copy_control(s, ref, inst);
    } else {
        if (inst->flags & (INST_READS_MEMORY | INST_EFFECT)) s->last_store = REF_NONE;
        copy_value(s, ref, inst);
    }
}

/* Whether a copy would differ from the source here. */
static bool has_work(const Simplifier *s, Ref ref, const Inst *inst, bool with_rules)
{
    Demand demand = s->live.demand[ref];
    if (op_has(inst->op, OPF_CONTROL)) return !demand && op_has(inst->op, OPF_OPENS);
    if (inst->op == OP_STORE)
        return demand != demand_all(ir_inst(s->module, s->func, inst->arg[1])->type);
    if (inst->op == OP_SLOT && s->func->insts.items[inst->opener].op != OP_IF)
        return s->slot_demand[ir_slot(s->func->insts.items[inst->opener].end, inst->index)] !=
               demand_all(inst->type);
    if (!demand || !with_rules) return !demand;
    bool is_narrowed =
        demand != demand_all(inst->type) &&
        (inst->op == OP_CONSTRUCT || inst->op == OP_SLOT || works_by_component(inst));
    return is_narrowed || becomes_unshared(s, ref, inst) ||
           (!(inst->flags & INST_SETTLED) && inst->op != OP_SLOT);
}

static bool copy_live(Optimizer *o, Func *func, Rules rules, bool is_forced)
{
    Arena analysis = arena_open(o->module->context->heap);
    Simplifier s = {.module = o->module,
                    .func = func,
                    .live = liveness_find(o, func, rules, &analysis),
                    .slot_demand = ARENA_NEW_N(&analysis, Demand, func->insts.count),
                    .is_varying = ARENA_NEW_N(&analysis, bool, func->insts.count),
                    .favours_size = o->options->favour_size};
    if (s.live.has_slots) survey_slots(&s, func);
    bool found = is_forced;
    for (Ref ref = REF_FIRST; !found && ref < func->insts.count; ref++)
        found = has_work(&s, ref, &func->insts.items[ref], rules_simplify(rules));
    if (found) {
        Builder b;
        builder_begin(&b, o->module, rules, func->insts.count);
        s.rb = rebuild_begin(&b, func);
        s.rb.is_live = s.live.demand;
        for (Ref ref; (ref = rebuild_next(&s.rb)) != REF_NONE;)
            copy_inst(&s, ref);
        builder_finish(&b, func);
    }
    arena_close(&analysis);
    return found;
}

bool pass_simplify(Optimizer *o, Func *func)
{
    return copy_live(o, func, o->rules, true);
}

bool pass_simplify_again(Optimizer *o, Func *func)
{
    return copy_live(o, func, o->rules, false);
}

bool pass_sweep(Optimizer *o, Func *func)
{
    return copy_live(o, func, (Rules){.exact = true}, false);
}
