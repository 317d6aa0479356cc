/* rebuild.c - the walk behind every pass, and branch folding. */
#include "ir/rebuild.h"

Rebuild rebuild_begin(Builder *b, const Func *source)
{
    size_t count = source->insts.count;
    Ref *copies = arena_take_zeroed(&b->scratch, count, sizeof(Ref) + 1 + sizeof(bool));
    uint8_t *calm = (uint8_t *)(copies + count);
    if (count) calm[REF_NONE] = CALM; /* for leaves */
    return (Rebuild){.b = b,
                     .source = source,
                     .copies = copies,
                     .calm = calm,
                     .is_dissolved = (bool *)(calm + count),
                     .next = REF_FIRST};
}

static const Inst *at(const Rebuild *rb, Ref ref)
{
    return &rb->source->insts.items[ref];
}

static Ref *values_of(Rebuild *rb, const Ref *refs, uint32_t count, uint32_t extra)
{
    Ref *values = ARENA_TAKE_N(&rb->b->scratch, Ref, count + extra);
    for (uint32_t i = 0; i < count; i++)
        values[i] = rebuild_value(rb, refs[i]);
    return values;
}

Ref *rebuild_operands(Rebuild *rb, const Inst *inst, uint32_t extra)
{
    return values_of(rb, inst->arg, inst->arg_count, extra);
}

uint32_t rebuild_slots_after(const Rebuild *rb, Ref marker)
{
    const Inst *first = at(rb, ir_slot(marker, 0));
    return first->op == OP_SLOT ? at(rb, first->opener)->index : 0;
}

/* ---- Branches whose outcome is known ---- */

void rebuild_resume_at(Rebuild *rb, Ref marker, const Ref *values)
{
    uint32_t count = rebuild_slots_after(rb, marker);
    const Ref *copies =
        values_of(rb, values, count, 0); /* first all: they may be these very slots */
    for (uint32_t i = 0; i < count; i++)
        rebuild_set(rb, ir_slot(marker, i), copies[i]);
    rb->next = marker + 1;
}

static Ref chosen_case(const Rebuild *rb, const Inst *opener, Scalar selector)
{
    Ref chosen = REF_NONE;
    for (Ref marker = opener->next; marker != opener->end; marker = at(rb, marker)->next) {
        const Inst *label = at(rb, marker);
        if (label->flags & INST_DEFAULT) chosen = marker;
        for (uint32_t i = 0; i < label->arg_count; i++) {
            if (rebuild_source(rb, label->arg[i])->value->bits == selector.bits) return marker;
        }
    }
    return chosen;
}

/* Whether the cases that run from `marker` on break only where one of them ends. */
static bool runs_straight(const Rebuild *rb, Ref marker)
{
    for (;; marker = at(rb, marker)->next) {
        Ref last = at(rb, marker)->next - 1;
        for (Ref ref = marker + 1; ref < last; ref++) {
            if (at(rb, ref)->op == OP_BREAK && at(rb, ref)->opener == at(rb, marker)->opener)
                return false;
        }
        if (at(rb, last)->op != OP_FALL_THROUGH) return true;
    }
}

static bool dissolve(Rebuild *rb, Ref ref, const Inst *opener)
{
    if (op_is_loop(opener->op) || !rules_allow(rb->b->rules, OPT_BRANCHES)) return false;
    Ref tested = rebuild_value(rb, opener->arg[0]);
    if (opener->op == OP_IF) {
        Truth truth = builder_truth(rb->b, tested);
        if (truth == TRUTH_UNKNOWN) return false;
        rb->next = (truth == TRUTH_TRUE ? ref : opener->next) + 1;
        return true;
    }
    const Scalar *selector = builder_constant(rb->b, tested);
    if (!selector) return false;
    Ref chosen = chosen_case(rb, opener, *selector);
    if (!runs_straight(rb, chosen)) return false;
    rebuild_resume_at(rb, chosen, opener->arg + ir_header_arg_count(OP_SWITCH));
    return true;
}

static bool is_wanted(const Rebuild *rb, Ref ref)
{
    return rb->b->is_reachable && (!rb->is_live || rb->is_live[ref]);
}

/* Deals with a control instruction that the pass need not see, and then returns true. */
static bool absorb_control(Rebuild *rb, Ref ref, const Inst *inst)
{
    if (op_has(inst->op, OPF_OPENS)) {
        if (!is_wanted(rb, ref)) rb->next = inst->end + 1;
        rb->is_dissolved[ref] = !is_wanted(rb, ref) || dissolve(rb, ref, inst);
        return rb->is_dissolved[ref];
    }
    if (!op_has(inst->op, OPF_JUMPS)) {
        if (rb->is_dissolved[inst->opener]) rb->next = at(rb, inst->opener)->end + 1;
        return rb->is_dissolved[inst->opener];
    }
    if (!rb->b->is_reachable) return true;
    /* Only a pass dissolves a loop, and it decides what follows a round. */
    if (!op_writes_slots(inst->op) || !rb->is_dissolved[inst->opener] || inst->op == OP_CONTINUE)
        return false;
    rebuild_resume_at(rb, ir_jump_destination(rb->source, ref), inst->arg);
    return true;
}

Ref rebuild_next_slowly(Rebuild *rb)
{
    while (rb->next < rb->source->insts.count) {
        Ref ref = rb->next++;
        const Inst *inst = at(rb, ref);
        bool is_absorbed = op_has(inst->op, OPF_CONTROL)
                               ? absorb_control(rb, ref, inst)
                               : inst->op == OP_SLOT || !is_wanted(rb, ref);
        if (is_absorbed) continue;
        rebuild_set_site(rb, inst);
        return ref;
    }
    return REF_NONE;
}

/* ---- Copying ---- */

SlotDecl *rebuild_slots(Rebuild *rb, const Inst *opener, uint32_t extra)
{
    SlotDecl *slots = ARENA_TAKE_N(&rb->b->scratch, SlotDecl, opener->index + extra);
    for (uint32_t i = 0; i < opener->index; i++) {
        const Inst *slot = at(rb, ir_slot(opener->end, i));
        slots[i] = (SlotDecl){slot->type, slot->name, slot->precision, REF_NONE};
        if (opener->op != OP_IF)
            slots[i].first = rebuild_value(rb, opener->arg[ir_header_arg_count(opener->op) + i]);
    }
    return slots;
}

void rebuild_open(Rebuild *rb, Ref opener, const SlotDecl *slots, uint32_t slot_count)
{
    Inst shape = *at(rb, opener);
    shape.arg = values_of(rb, shape.arg, ir_header_arg_count(shape.op), 0);
    rb->copies[opener] = build_open(rb->b, &shape, slots, slot_count);
    rb->calm[opener] = CALM;
}

void rebuild_marker(Rebuild *rb, Ref marker)
{
    const Inst *inst = at(rb, marker);
    switch (inst->op) {
    case OP_ELSE: build_else(rb->b); break;
    case OP_CASE: build_case(rb->b, inst->arg, inst->arg_count, inst->flags & INST_DEFAULT); break;
    default: build_end(rb->b); break;
    }
}

void rebuild_take_slot(Rebuild *rb, Ref slot, uint32_t index)
{
    Ref value = builder_slot(rb->b, index);
    rebuild_set(rb, slot, value);
    if (value == ir_slot(rb->b->last_marker, index)) rb->calm[slot] = CALM;
}

void rebuild_keep_slots(Rebuild *rb, Ref marker)
{
    uint32_t count = rebuild_slots_after(rb, marker);
    for (uint32_t i = 0; i < count; i++)
        rebuild_take_slot(rb, ir_slot(marker, i), i);
}

NO_INLINE static Ref copy_control(Rebuild *rb, Ref ref, const Inst *inst)
{
    if (op_has(inst->op, OPF_JUMPS)) {
        build_jump(rb->b, inst->op, rebuild_operands(rb, inst, 0), inst->arg_count);
        return REF_NONE;
    }
    if (op_has(inst->op, OPF_OPENS))
        rebuild_open(rb, ref, rebuild_slots(rb, inst, 0), inst->index);
    else
        rebuild_marker(rb, ref);
    rebuild_keep_slots(rb, ref);
    return rb->copies[ref];
}

/* What is known of the operands that have been copied so far. */
typedef struct Operands {
    unsigned calm;
    Ref newest;
} Operands;

static inline Ref copy_operand(const Rebuild *rb, Ref arg, Operands *so_far)
{
    Ref value = rebuild_value(rb, arg);
    so_far->calm = MIN(so_far->calm, rb->calm[ref_unless_leaf(arg)]);
    so_far->newest = MAX(so_far->newest, ref_unless_leaf(value));
    return value;
}

NO_INLINE static Ref copy_through_rules(Rebuild *rb, Ref ref, Ref *args, Operands operands)
{
    Builder *b = rb->b;
    const Inst *inst = at(rb, ref);
    Ref next = b->out.insts.count;
    rebuild_set_site(rb, inst);
    Ref value = build_again(b, inst, args, operands.newest);
    Inst *copy = &b->out.insts.items[next];
    if (value == next && copy->op == inst->op) {
        rb->copies[ref] = value;
        rb->calm[ref] = (uint8_t)MIN(operands.calm + 1, CALM);
        copy->name = copy->name ? copy->name : inst->name;
    } else {
        rebuild_set(rb, ref, value);
    }
    return value;
}

ALWAYS_INLINE static inline Ref copy_operation(Rebuild *rb, Builder *b, Ref ref, const Inst *inst)
{
    Ref *args = builder_take_args(b, inst);
    Operands operands = {UINT8_MAX, REF_NONE};
    args[0] = copy_operand(rb, inst->arg[0], &operands);
    args[1] = copy_operand(rb, inst->arg[1], &operands);
    for (uint32_t i = MIN_STORED_ARGS; i < inst->arg_count; i++)
        args[i] = copy_operand(rb, inst->arg[i], &operands);

    unsigned calm = operands.calm;
    if (rules_simplify(b->rules) ? (calm != CALM) | !(inst->flags & INST_SETTLED) : calm == 0)
        return copy_through_rules(rb, ref, args, operands);

    Inst *draft = builder_draft(b);
    *draft = *inst;
    draft->arg = args;
    Ref next = b->out.insts.count;
    Ref value = rb->copies[ref] = builder_commit(b, inst, operands.newest);
    rb->calm[ref] = value == next ? (uint8_t)MIN(calm + 1, CALM) : 0;
    return value;
}

Ref rebuild_copy(Rebuild *rb, Ref ref)
{
    const Inst *inst = at(rb, ref);
    if (op_has(inst->op, OPF_CONTROL)) return copy_control(rb, ref, inst);
    return copy_operation(rb, rb->b, ref, inst);
}

void rebuild_copy_until(Rebuild *rb, Ref ref, OpSet wanted)
{
    Builder *b = rb->b;
    const Inst *inst = at(rb, ref);
    if (op_has(inst->op, OPF_CONTROL)) {
        copy_control(rb, ref, inst);
        return;
    }
    /* Every region ends with a jump, so this stays inside the function. */
    do
        copy_operation(rb, b, ref++, inst++);
    while (!op_shapes_control(inst->op) && !op_is_in(inst->op, wanted));
    rb->next = ref;
}
