/* control.c - builds constructs: links their markers, makes their slots, and keeps track of what is
 * visible and reachable. */
#include "ir/builder.h"
#include "ir/fold.h"

#include <assert.h>

static Inst *built(Builder *b, Ref ref)
{
    return &b->out.insts.items[ref];
}

static void assume(Builder *b, Ref condition, Truth truth)
{
    if (!ref_is_leaf(condition)) b->facts[condition].truth = (uint8_t)truth;
}

static void begin_region(Builder *b, bool is_reachable)
{
    b->is_reachable = is_reachable;
    b->last_marker = b->out.insts.count - 1;
    b->region = b->open.count ? ARRAY_LAST(&b->open).marker : REF_NONE;
    b->region_has_jump = false;
    b->slot_values.count = 0;
}

static void add_slots(Builder *b, const OpenConstruct *construct)
{
    for (uint32_t i = 0; i < built(b, construct->opener)->index; i++) {
        const SlotDecl *decl = &construct->slots[i];
        Ref slot = builder_append(b, &(Inst){.op = OP_SLOT,
                                             .precision = decl->precision,
                                             .index = i,
                                             .type = decl->type,
                                             .name = decl->name,
                                             .opener = construct->opener});
        ARRAY_PUSH(&b->scratch, &b->slot_values, slot);
    }
}

Ref build_open(Builder *b, const Inst *shape, const SlotDecl *slots, uint32_t slot_count)
{
    assert(b->is_reachable);
    uint32_t header_count = ir_header_arg_count(shape->op);
    uint32_t arg_count = header_count + (shape->op == OP_IF ? 0 : slot_count);
    Ref *args = ARENA_TAKE_N(&b->scratch, Ref, arg_count);
    for (uint32_t i = 0; i < arg_count; i++)
        args[i] = i < header_count ? shape->arg[i] : slots[i - header_count].first;
    Ref opener = builder_append(b, &(Inst){.op = shape->op,
                                           .precision = b->site.precision,
                                           .compare = shape->compare,
                                           .arg_count = arg_count,
                                           .index = slot_count,
                                           .type = shape->type,
                                           .arg = args,
                                           .name = shape->name});
    b->out.contents |= ir_contents_of_opener(shape->op);

    ARRAY_PUSH(&b->scratch, &b->open,
               (OpenConstruct){opener, opener, slots, b->jumps.count, b->breakable, b->loop});
    if (shape->op != OP_IF) b->breakable = b->open.count;
    if (op_is_loop(shape->op)) b->loop = b->open.count;

    begin_region(b, shape->op != OP_SWITCH);
    if (shape->op == OP_IF) assume(b, args[0], TRUTH_TRUE);
    if (op_is_loop(shape->op)) add_slots(b, &ARRAY_LAST(&b->open));
    return opener;
}

void build_if(Builder *b, Ref condition, const SlotDecl *slots, uint32_t slot_count)
{
    build_open(b, &(Inst){.op = OP_IF, .type = type_void(), .arg = &condition}, slots, slot_count);
}

void build_jump(Builder *b, Op op, const Ref *values, uint32_t count)
{
    if (!b->is_reachable) return;
    Inst jump = {.op = op, .arg_count = count, .type = type_void(), .arg = (Ref *)values};
    if (op_writes_slots(op)) {
        uint32_t target = op == OP_BREAK      ? b->breakable
                          : op == OP_CONTINUE ? b->loop
                                              : b->open.count;
        jump.opener = b->open.items[target - 1].opener;
        assert(built(b, jump.opener)->index == count);
        ARRAY_PUSH(&b->scratch, &b->jumps, b->out.insts.count);
    }
    builder_append(b, &jump);
    b->is_reachable = false;
    b->region_has_jump = true;
}

static void add_marker(Builder *b, OpenConstruct *construct, Inst *marker)
{
    assert(!b->is_reachable);
    bool has_region = built(b, construct->marker)->op != OP_SWITCH;
    if (has_region && !b->region_has_jump)
        builder_append(b, &(Inst){.op = OP_UNREACHABLE, .type = type_void()});
    b->facts[construct->marker].has_ended = true;

    marker->type = type_void();
    marker->opener = construct->opener;
    Ref ref = builder_append(b, marker);
    built(b, construct->marker)->next = ref;
    construct->marker = ref;
}

void build_else(Builder *b)
{
    OpenConstruct *construct = &ARRAY_LAST(&b->open);
    add_marker(b, construct, &(Inst){.op = OP_ELSE});
    begin_region(b, true);
    assume(b, built(b, construct->opener)->arg[0], TRUTH_FALSE);
}

void build_case(Builder *b, const Ref *labels, uint32_t label_count, bool is_default)
{
    OpenConstruct *construct = &ARRAY_LAST(&b->open);
    bool is_fallen_into = ARRAY_LAST(&b->out.insts).op == OP_FALL_THROUGH;
    add_marker(b, construct,
               &(Inst){.op = OP_CASE,
                       .flags = is_default ? INST_DEFAULT : 0,
                       .arg_count = label_count,
                       .arg = (Ref *)labels});
    begin_region(b, true);
    if (is_fallen_into) {
        add_slots(b, construct);
        return;
    }
    for (uint32_t i = 0; i < built(b, construct->opener)->index; i++)
        ARRAY_PUSH(&b->scratch, &b->slot_values, construct->slots[i].first);
}

/* Forgets the jumps to a construct that has ended, and lists those whose values can reach
 * its END. */
static uint32_t gather_exits(Builder *b, const OpenConstruct *construct, Ref *exits)
{
    uint32_t exit_count = 0;
    uint32_t kept = construct->first_jump;
    bool is_counted = built(b, construct->opener)->op == OP_FOR;
    for (uint32_t i = construct->first_jump; i < b->jumps.count; i++) {
        Ref ref = b->jumps.items[i];
        const Inst *jump = built(b, ref);
        if (jump->opener != construct->opener)
            b->jumps.items[kept++] = ref;
        else if (jump->op == OP_BREAK || jump->op == OP_YIELD || is_counted)
            exits[exit_count++] = ref;
    }
    b->jumps.count = kept;
    return exit_count;
}

/* The value from before the construct that a slot holds on every way out, if there is one. */
static Ref sole_value(Builder *b, const OpenConstruct *construct, uint32_t slot, const Ref *exits,
                      uint32_t exit_count)
{
    bool is_counted = built(b, construct->opener)->op == OP_FOR;
    Ref sole = is_counted ? construct->slots[slot].first : REF_NONE;
    for (uint32_t i = 0; i < exit_count; i++) {
        Ref value = built(b, exits[i])->arg[slot];
        if (value == sole || (is_counted && value == ir_slot(construct->opener, slot))) continue;
        if (sole != REF_NONE) return REF_NONE;
        sole = value;
    }
    if (sole == REF_NONE || builder_inst(b, sole)->op == OP_UNDEFINED) return REF_NONE;
    return ref_is_leaf(sole) || sole < construct->opener ? sole : REF_NONE;
}

/* A flag that one arm of an IF sets and the other clears is the condition, or its opposite. */
static Ref flag_value(Builder *b, const OpenConstruct *construct, uint32_t slot, const Ref *exits,
                      uint32_t exit_count)
{
    const Inst *opener = built(b, construct->opener);
    if (opener->op != OP_IF || exit_count != 2) return REF_NONE;
    Ref if_true = built(b, exits[0])->arg[slot];
    Ref if_false = built(b, exits[1])->arg[slot];
    if (construct->slots[slot].type != type_scalar(SCALAR_BOOL) || !builder_constant(b, if_true) ||
        !builder_constant(b, if_false))
        return REF_NONE;
    return build_select(b, opener->arg[0], if_true, if_false);
}

/* An earlier slot of an IF or SWITCH that gets the same values.  Only near ones are tried, to stay
 * linear. */
static Ref twin_value(Builder *b, const OpenConstruct *construct, uint32_t slot, const Ref *exits,
                      uint32_t exit_count)
{
    enum { MAX_DISTANCE = 16 };
    if (op_is_loop(built(b, construct->opener)->op)) return REF_NONE;
    for (uint32_t other = slot - MIN(slot, MAX_DISTANCE); other < slot; other++) {
        bool is_twin = construct->slots[other].precision >= construct->slots[slot].precision;
        for (uint32_t i = 0; is_twin && i < exit_count; i++)
            is_twin = built(b, exits[i])->arg[other] == built(b, exits[i])->arg[slot];
        if (is_twin) return builder_slot(b, other);
    }
    return REF_NONE;
}

void build_end(Builder *b)
{
    OpenConstruct construct = ARRAY_POP(&b->open);
    add_marker(b, &construct, &(Inst){.op = OP_END});
    Inst *opener = built(b, construct.opener);
    opener->end = construct.marker;
    if (opener->op == OP_IF) assume(b, opener->arg[0], TRUTH_UNKNOWN);
    b->breakable = construct.outer_breakable;
    b->loop = construct.outer_loop;

    Ref arms[2];
    uint32_t jump_count = b->jumps.count - construct.first_jump;
    Ref *exits = opener->op == OP_IF ? arms : ARENA_TAKE_N(&b->scratch, Ref, jump_count);
    uint32_t exit_count = gather_exits(b, &construct, exits);
    begin_region(b, exit_count || opener->op == OP_FOR);
    add_slots(b, &construct);
    if (!b->is_reachable || !rules_allow(b->rules, OPT_BRANCHES)) return;

    ARRAY_FOR(i, &b->slot_values) {
        Ref value = sole_value(b, &construct, i, exits, exit_count);
        if (value == REF_NONE) value = flag_value(b, &construct, i, exits, exit_count);
        if (value == REF_NONE) value = twin_value(b, &construct, i, exits, exit_count);
        if (value != REF_NONE) b->slot_values.items[i] = value;
    }
}

void build_end_if(Builder *b)
{
    build_jump(b, OP_YIELD, NULL, 0);
    if (built(b, ARRAY_LAST(&b->open).marker)->op == OP_IF) {
        build_else(b);
        build_jump(b, OP_YIELD, NULL, 0);
    }
    build_end(b);
}
