/* switches.c - writes each `switch` with `if`.
 *
 * One whose cases all end by leaving it becomes a chain of `else if`.  Any other becomes a loop
 * that runs once, so that `break` still leaves it, around an `if` for each case:
 *
 *     do { if (x == 1) { ... }  if (x == 1 || x == 2) { ...; break; }  ...; } while (false);
 *
 * A `continue` inside would now repeat that loop.  So it leaves instead, with a flag and the values
 * for the outer loop in slots of their own, and is made again after the end. */
#include "emit/translate/translator.h"

typedef struct Switch {
    bool is_chain;
    Ref continued;   /* the loop that a CONTINUE leaves it for, or REF_NONE */
    SlotDecl *slots; /* its own; then, if it is continued, the flag and the loop's */
    uint32_t slot_count;
    uint32_t open_ifs;
    Ref condition; /* of the case that is being built */
} Switch;

typedef struct Switches {
    Switch **by_opener;
    Ref *enclosing; /* for each instruction: the innermost loop or switch around it */
} Switches;

static void find_switches(Switches *s, const Func *func, Arena *arena)
{
    s->by_opener = ARENA_NEW_N(arena, Switch *, func->insts.count);
    s->enclosing = ARENA_NEW_N(arena, Ref, func->insts.count);
    Ref current = REF_NONE;
    for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
        const Inst *inst = &func->insts.items[ref];
        if (inst->op == OP_END && inst->opener == current) current = s->enclosing[current];
        s->enclosing[ref] = current;
        if (op_has(inst->op, OPF_OPENS) && inst->op != OP_IF) current = ref;
        if (inst->op == OP_SWITCH) {
            s->by_opener[ref] = ARENA_NEW(arena, Switch);
            s->by_opener[ref]->is_chain = true;
        }
        for (Ref outer = current; inst->op == OP_CONTINUE && s->by_opener[outer];
             outer = s->enclosing[outer])
            s->by_opener[outer]->continued = inst->opener;
        if ((inst->op != OP_BREAK && inst->op != OP_FALL_THROUGH) || !s->by_opener[inst->opener])
            continue;
        bool ends_case = inst[1].opener == inst->opener;
        s->by_opener[inst->opener]->is_chain &= inst->op == OP_BREAK && ends_case;
    }
}

/* ---- Jumps ---- */

static Ref truth(Builder *b, bool value)
{
    return build_number(b, type_scalar(SCALAR_BOOL), value);
}

/* Leaves the loop that stands for a switch.  One of `own` and `outer` has the values. */
static void leave(Builder *b, const Switch *sw, uint32_t own_count, const Ref *own,
                  const Ref *outer)
{
    Ref *values = ARENA_TAKE_N(&b->scratch, Ref, sw->slot_count);
    for (uint32_t i = 0; i < sw->slot_count; i++) {
        if (i == own_count)
            values[i] = truth(b, !own);
        else if (i < own_count ? own : outer)
            values[i] = i < own_count ? own[i] : outer[i - own_count - 1];
        else
            values[i] = ir_undefined(b->module, sw->slots[i].type);
    }
    build_jump(b, OP_BREAK, values, sw->slot_count);
}

/* Repeats the innermost loop of the source from the place of `ref`. */
static void repeat(const Switches *s, Rebuild *rb, Ref ref, const Ref *values, uint32_t count)
{
    Ref outer = s->enclosing[ref];
    while (s->by_opener[outer] && s->by_opener[outer]->is_chain)
        outer = s->enclosing[outer];
    if (s->by_opener[outer])
        leave(rb->b, s->by_opener[outer], rebuild_source(rb, outer)->index, NULL, values);
    else
        build_jump(rb->b, OP_CONTINUE, values, count);
}

/* ---- Cases ---- */

/* Whether the selector is one of the marker's labels, or with `differs` none of them. */
static Ref test_labels(Rebuild *rb, const Inst *marker, bool differs, Ref test)
{
    const Inst *opener = rebuild_source(rb, marker->opener);
    rebuild_set_site(rb, opener);
    Ref selector = rebuild_value(rb, opener->arg[0]);
    rb->b->site.precision = builder_inst(rb->b, selector)->precision;
    for (uint32_t i = 0; i < marker->arg_count; i++) {
        Ref label = build_convert(rb->b, marker->arg[i], builder_type(rb->b, selector)->scalar);
        Ref one = build_binary(rb->b, differs ? OP_NOT_EQUAL : OP_EQUAL, selector, label);
        test = test ? build_binary(rb->b, differs ? OP_AND : OP_OR, test, one) : one;
    }
    return test;
}

static Ref test_case(Rebuild *rb, const Inst *marker)
{
    if (!(marker->flags & INST_DEFAULT)) return test_labels(rb, marker, false, REF_NONE);
    const Inst *opener = rebuild_source(rb, marker->opener);
    Ref test = REF_NONE;
    for (Ref other = opener->next; other != opener->end; other = rebuild_source(rb, other)->next)
        if (rebuild_source(rb, other) != marker)
            test = test_labels(rb, rebuild_source(rb, other), true, test);
    return test;
}

static void open_switch(Switch *sw, Rebuild *rb, const Inst *opener)
{
    Builder *b = rb->b;
    bool is_continued = !sw->is_chain && sw->continued;
    const Inst *loop = rebuild_source(rb, sw->continued);
    uint32_t extra = is_continued ? 1 + loop->index : 0;
    sw->slots = rebuild_slots(rb, opener, extra);
    sw->slot_count = opener->index + extra;
    if (sw->is_chain) return;
    if (is_continued) {
        sw->slots[opener->index] = (SlotDecl){.type = type_scalar(SCALAR_BOOL)};
        memcpy(sw->slots + opener->index + 1, rebuild_slots(rb, loop, 0),
               loop->index * sizeof *sw->slots);
    }
    SlotDecl *slots = arena_copy(&b->scratch, sw->slots, sw->slot_count * sizeof *slots);
    for (uint32_t i = 0; i < sw->slot_count; i++)
        slots[i].first = ir_undefined(b->module, slots[i].type);
    build_open(b, &(Inst){.op = OP_LOOP, .type = type_void()}, slots, sw->slot_count);
}

/* Ends the `if` of the case before.  Its slots then hold what a fall into the next case brings, or
 * else what the switch began with. */
static void close_case(Switch *sw, Rebuild *rb, Ref marker)
{
    Builder *b = rb->b;
    uint32_t count = rebuild_slots_after(rb, marker);
    Ref *first = ARENA_TAKE_N(&b->scratch, Ref, count);
    for (uint32_t i = 0; i < count; i++)
        first[i] = sw->slots[i].first;
    build_else(b);
    build_jump(b, OP_YIELD, first, count);
    build_end(b);
    rebuild_keep_slots(rb, marker);
    sw->open_ifs--;
}

/* The last case needs no test: every other one that ran has left, or fallen into it. */
static void open_case(Switch *sw, Rebuild *rb, Ref ref)
{
    const Inst *marker = rebuild_source(rb, ref);
    const Inst *opener = rebuild_source(rb, marker->opener);
    if (sw->open_ifs && sw->is_chain) build_else(rb->b);
    if (sw->open_ifs && !sw->is_chain) close_case(sw, rb, ref);
    if (marker->next == opener->end) return;

    Ref test = test_case(rb, marker);
    bool is_fallen_into = marker[-1].op == OP_FALL_THROUGH;
    sw->condition = is_fallen_into ? build_binary(rb->b, OP_OR, sw->condition, test) : test;
    build_if(rb->b, sw->condition, sw->slots,
             sw->is_chain ? opener->index : rebuild_slots_after(rb, marker->next));
    sw->open_ifs++;
}

static Ref *slot_values(Builder *b, uint32_t first, uint32_t count)
{
    Ref *values = ARENA_TAKE_N(&b->scratch, Ref, count);
    for (uint32_t i = 0; i < count; i++)
        values[i] = builder_slot(b, first + i);
    return values;
}

static void close_switch(const Switches *s, const Switch *sw, Rebuild *rb, Ref end)
{
    Builder *b = rb->b;
    uint32_t own_count = rebuild_source(rb, rebuild_source(rb, end)->opener)->index;
    for (uint32_t i = 1; i < sw->open_ifs; i++) {
        build_end(b);
        build_jump(b, OP_YIELD, slot_values(b, 0, own_count), own_count);
    }
    build_end(b);
    rebuild_keep_slots(rb, end);
    if (sw->slot_count == own_count || !b->is_reachable) return;
    uint32_t count = sw->slot_count - own_count - 1;
    const Ref *values = slot_values(b, own_count + 1, count);
    build_if(b, builder_slot(b, own_count), NULL, 0);
    repeat(s, rb, end, values, count);
    build_end_if(b);
}

static bool rewrite_switch(Translator *t, Rebuild *rb, Ref ref, void *state)
{
    (void)t;
    const Switches *s = state;
    const Inst *inst = rebuild_source(rb, ref);
    if (inst->op == OP_CONTINUE) {
        repeat(s, rb, ref, rebuild_operands(rb, inst, 0), inst->arg_count);
        return true;
    }
    bool belongs = inst->op == OP_CASE || inst->op == OP_END || op_writes_slots(inst->op);
    Switch *sw = s->by_opener[belongs ? inst->opener : ref];
    if (!sw) return false;
    if (inst->op == OP_SWITCH) {
        /* With a single case there is no `if` to leave. */
        sw->is_chain &= rebuild_source(rb, inst->next)->next != inst->end;
        open_switch(sw, rb, inst);
    } else if (inst->op == OP_CASE) {
        open_case(sw, rb, ref);
    } else if (inst->op == OP_END) {
        close_switch(s, sw, rb, ref);
    } else if (sw->is_chain || inst->op == OP_FALL_THROUGH) {
        build_jump(rb->b, OP_YIELD, rebuild_operands(rb, inst, 0), inst->arg_count);
    } else {
        leave(rb->b, sw, inst->arg_count, rebuild_operands(rb, inst, 1), NULL);
    }
    return true;
}

void translate_switches(Translator *t)
{
    if (target_has(t, FEATURE_SWITCH)) return;
    ARRAY_FOR(i, &t->module->funcs) {
        Func *func = t->module->funcs.items[i];
        Arena scratch = arena_open(t->context->heap);
        Switches s;
        find_switches(&s, func, &scratch);
        translator_rewrite(t, func, rewrite_switch, &s);
        arena_close(&scratch);
    }
}
