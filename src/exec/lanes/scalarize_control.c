/* scalarize_control.c - branches, loops, switches and calls, as masks and real branches.
 *
 * A jump moves the current lanes to a Meeting, where their values wait in variables until the walk
 * gets there.  A stretch of code is guarded by a real branch, taken if no lane is in it, only where
 * it costs more than the branch would; cheap arms simply run, and end in selects.  Code is always
 * safe to run with no lane, since effects are masked and every loop tests its mask. */
#include "exec/lanes/scalarizer.h"

/* Where lanes come together. */
typedef struct Meeting {
    LaneVariable mask;   /* those that have arrived */
    LaneVariable *slots; /* the first component of each */
} Meeting;

struct Construct {
    Construct *outer;
    const Inst *opener; /* NULL for `main` */
    LaneValue entry_mask;
    LaneValue condition; /* of an IF; of a SWITCH, whether no label matches */
    Meeting end;
    bool has_arrivals;
    bool loses_lanes; /* an IF that some jump leaves */

    /* The arm, case, loop body or function that the walk is in. */
    LaneValue part_mask;
    LaneRegion part_block; /* 0 if it is not guarded */
    Ref part_end;

    bool branches;           /* an IF that is a real branch, and needs no mask */
    bool keeps_lanes;        /* a loop that all lanes leave together */
    bool is_in_step;         /* ...and that all repeat together too */
    LaneVariable going_on;   /* the lanes for the next round or the next case */
    LaneVariable index;      /* of a FOR */
    uint32_t next_candidate; /* among the module's functions */
};

/* Meetings. */

static const LaneValue *get_variables(LaneShader *s, const Type *type, LaneVariable first)
{
    LaneValue *value = scalarizer_new_value(s, type);
    for (uint32_t i = 0; i < type->components; i++)
        value[i] = lane_get(s->b, first + i);
    return value;
}

static void add_lanes(LaneShader *s, LaneVariable mask)
{
    lane_set(s->b, mask, lane_or(s->b, lane_get(s->b, mask), s->mask));
}

/* Writes a jump's operands to the slots, in the lanes `chosen`, or in all if that is LANE_NONE. */
static void write_slots(LaneShader *s, const Meeting *meeting, const Inst *jump, LaneValue chosen)
{
    for (uint32_t slot = 0; slot < jump->arg_count; slot++) {
        const Inst *arg = scalarizer_inst(s, jump->arg[slot]);
        if (arg->op == OP_UNDEFINED) continue;
        const LaneValue *value = scalarizer_value(s, jump->arg[slot]);
        for (uint32_t i = 0; i < arg->type->components; i++) {
            LaneVariable variable = meeting->slots[slot] + i;
            lane_set(s->b, variable,
                     chosen ? lane_select(s->b, chosen, value[i], lane_get(s->b, variable))
                            : value[i]);
        }
    }
}

/* Constructs and their parts. */

static Construct *push_construct(LaneShader *s, const Inst *opener, uint32_t slot_count)
{
    Construct *construct = ARENA_NEW(s->arena, Construct);
    *construct = (Construct){.outer = s->construct, .opener = opener, .entry_mask = s->mask};
    construct->end.mask = lane_variable(s->b, lane_bool(s->b, false), LANE_VARYING);
    construct->end.slots = ARENA_NEW_N(s->arena, LaneVariable, slot_count);
    return s->construct = construct;
}

/* For a loop or a switch, whose opener gives the slots their first values. */
static Construct *push_with_slots(LaneShader *s, const Inst *opener, const bool *slot_varies)
{
    Construct *construct = push_construct(s, opener, opener->index);
    const Ref *initial = opener->arg + ir_header_arg_count(opener->op);
    for (uint32_t slot = 0; slot < opener->index; slot++)
        construct->end.slots[slot] = scalarizer_new_variables(
            s, scalarizer_inst(s, initial[slot])->type, scalarizer_value(s, initial[slot]),
            !slot_varies || slot_varies[slot] ? LANE_VARYING : LANE_UNIFORM);
    return construct;
}

static void begin_part(LaneShader *s, LaneValue mask, Ref end, bool has_block)
{
    Construct *construct = s->construct;
    s->mask = construct->part_mask = mask;
    construct->part_end = end;
    construct->part_block = has_block ? lane_block(s->b) : 0;
}

static void skip_part_if_empty(LaneShader *s)
{
    const Construct *construct = s->construct;
    if (construct->part_block &&
        scalarize_is_worth_a_branch(s, s->activation->at, construct->part_end))
        lane_break_unless(s->b, construct->part_block, lane_any(s->b, s->mask));
}

static void tell_host(LaneShader *s, const Inst *marker)
{
    if (s->host.enter_region) s->host.enter_region(s->host.user, marker, scalarizer_effect_mask(s));
}

static void begin_guarded_part(LaneShader *s, const Inst *marker, LaneValue mask)
{
    begin_part(s, mask, marker->next,
               scalarize_is_worth_a_branch(s, s->activation->at, marker->next));
    if (!s->construct->branches) skip_part_if_empty(s);
    tell_host(s, marker);
}

static void end_part(LaneShader *s)
{
    if (s->construct->part_block) lane_end(s->b);
    s->construct->part_block = 0;
}

static void pop_construct(LaneShader *s, LaneValue mask)
{
    bool has_lost_lanes = mask != s->construct->entry_mask;
    s->construct = s->construct->outer;
    s->mask = mask;
    if (has_lost_lanes) skip_part_if_empty(s);
}

/* IF. */

static void scalarize_if(LaneShader *s, Ref ref, const Inst *inst)
{
    Construct *construct = push_construct(s, inst, inst->index);
    construct->condition = *scalarizer_value(s, inst->arg[0]);
    bool is_varying = lane_is_varying(s->b, construct->condition);
    construct->branches = !is_varying && scalarize_is_worth_a_branch(s, ref, inst->end);
    for (uint32_t slot = 0; slot < inst->index; slot++)
        construct->end.slots[slot] =
            scalarizer_new_variables(s, scalarizer_inst(s, ir_slot(inst->end, slot))->type, NULL,
                                     is_varying ? LANE_VARYING : LANE_UNIFORM);
    if (construct->branches) lane_if(s->b, construct->condition);
    begin_guarded_part(
        s, inst, construct->branches ? s->mask : lane_and(s->b, s->mask, construct->condition));
}

static void scalarize_else(LaneShader *s, const Inst *inst)
{
    Construct *construct = s->construct;
    LaneValue mask = construct->entry_mask;
    end_part(s);
    if (construct->branches)
        lane_else(s->b);
    else
        mask = lane_and_not(s->b, mask, construct->condition);
    begin_guarded_part(s, inst, mask);
}

static void scalarize_yield(LaneShader *s, const Inst *inst)
{
    Construct *construct = s->construct;
    bool shares_slots = construct->has_arrivals && !construct->branches;
    write_slots(s, &construct->end, inst,
                shares_slots ? lane_not(s->b, construct->condition) : LANE_NONE);
    if (shares_slots)
        add_lanes(s, construct->end.mask);
    else
        lane_set(s->b, construct->end.mask, s->mask);
    construct->has_arrivals = true;
    construct->loses_lanes |= s->mask != construct->part_mask;
}

static void end_if(LaneShader *s)
{
    const Construct *construct = s->construct;
    if (construct->branches) lane_end(s->b);
    pop_construct(s, construct->loses_lanes ? lane_get(s->b, construct->end.mask)
                                            : construct->entry_mask);
}

/* Loops.  A lane that has left keeps its values in the slots, which later rounds spare. */

static LaneValue begin_for(LaneShader *s, Ref ref, const Inst *inst)
{
    LaneValue *index = scalarizer_new_value(s, inst->type);
    *index = lane_get(s->b, s->construct->index);
    s->activation->bindings[ref].value = index;
    const LaneValue operands[] = {*index, *scalarizer_value(s, inst->arg[1])};
    return scalarize_component(s, inst->compare, SCALAR_BOOL, inst->type->scalar, operands);
}

static void count_step(LaneShader *s)
{
    LaneBuilder *b = s->b;
    LaneValue left = lane_get(b, s->steps_left);
    lane_stop_if(b, lane_equal(b, left, lane_int(b, 0)), LANE_OUT_OF_STEPS);
    lane_set(b, s->steps_left, lane_sub(b, left, lane_int(b, 1)));
}

static bool is_varying_arg(LaneShader *s, const Inst *inst, uint32_t arg)
{
    return lane_is_varying(s->b, *scalarizer_value(s, inst->arg[arg]));
}

static Construct *push_loop(LaneShader *s, Ref ref, const Inst *inst)
{
    if (inst->op == OP_LOOP) return push_with_slots(s, inst, NULL);
    const Survey *survey = &s->activation->survey[ref];
    bool index_varies = is_varying_arg(s, inst, 0) || is_varying_arg(s, inst, 2);
    bool keeps_lanes =
        !index_varies && !is_varying_arg(s, inst, 1) && !survey->is_broken && !survey->has_return;
    bool is_in_step = keeps_lanes && !survey->continues_early;
    Construct *construct =
        push_with_slots(s, inst, is_in_step ? scalarize_find_varying_slots(s, ref) : NULL);
    construct->keeps_lanes = keeps_lanes;
    construct->is_in_step = is_in_step;
    construct->index = lane_variable(s->b, *scalarizer_value(s, inst->arg[0]),
                                     index_varies ? LANE_VARYING : LANE_UNIFORM);
    return construct;
}

static void scalarize_loop(LaneShader *s, Ref ref, const Inst *inst)
{
    LaneBuilder *b = s->b;
    Construct *construct = push_loop(s, ref, inst);
    construct->going_on = lane_variable(b, s->mask, LANE_VARYING);
    s->activation->loop_depth++;

    LaneRegion loop = lane_loop(b);
    LaneValue mask = construct->keeps_lanes ? s->mask : lane_get(b, construct->going_on);
    if (s->discards && !construct->keeps_lanes)
        mask = lane_and_not(b, mask, lane_get(b, s->discarded));
    if (inst->op == OP_FOR) {
        LaneValue in_range = begin_for(s, ref, inst);
        if (lane_is_varying(b, in_range))
            mask = lane_and(b, mask, in_range);
        else
            lane_break_unless(b, loop, in_range);
    }
    lane_break_unless(b, loop, lane_any(b, mask));
    count_step(s);
    lane_set(b, construct->going_on, lane_bool(b, false));
    begin_part(s, mask, inst->end, true);
    tell_host(s, inst);
}

static void end_loop(LaneShader *s, Ref opener)
{
    LaneBuilder *b = s->b;
    const Construct *construct = s->construct;
    if (construct->opener->op == OP_FOR) {
        LaneValue step = *scalarizer_value(s, construct->opener->arg[2]);
        lane_set(b, construct->index, lane_add(b, *scalarizer_value(s, opener), step));
    }
    lane_end(b);
    s->activation->loop_depth--;
    LaneValue mask = construct->entry_mask;
    if (s->activation->survey[opener].has_return)
        mask = lane_and_not(b, mask, lane_get(b, s->activation->call->end.mask));
    pop_construct(s, mask);
}

/* SWITCH. */

static LaneValue matches_label(LaneShader *s, const Inst *opener, const Inst *marker)
{
    LaneValue selector = *scalarizer_value(s, opener->arg[0]);
    LaneValue matches = lane_bool(s->b, false);
    for (uint32_t i = 0; i < marker->arg_count; i++)
        matches = lane_or(s->b, matches,
                          lane_equal(s->b, selector, *scalarizer_value(s, marker->arg[i])));
    return matches;
}

static void scalarize_switch(LaneShader *s, const Inst *inst)
{
    Construct *construct = push_with_slots(s, inst, NULL);
    construct->going_on = lane_variable(s->b, lane_bool(s->b, false), LANE_VARYING);
    construct->condition = lane_bool(s->b, true);
    for (Ref at = inst->next; at != inst->end; at = scalarizer_inst(s, at)->next)
        construct->condition = lane_and_not(s->b, construct->condition,
                                            matches_label(s, inst, scalarizer_inst(s, at)));
}

static void scalarize_case(LaneShader *s, const Inst *inst)
{
    LaneBuilder *b = s->b;
    const Construct *construct = s->construct;
    end_part(s);
    LaneValue chosen = matches_label(s, construct->opener, inst);
    if (inst->flags & INST_DEFAULT) chosen = lane_or(b, chosen, construct->condition);
    LaneValue mask =
        lane_or(b, lane_and(b, construct->entry_mask, chosen), lane_get(b, construct->going_on));
    lane_set(b, construct->going_on, lane_bool(b, false));
    begin_guarded_part(s, inst, mask);
}

/* Jumps. */

static void scalarize_jump(LaneShader *s, const Inst *inst)
{
    Construct *target = s->activation->call;
    bool is_alone = !target->has_arrivals && s->activation->loop_depth == 0;
    if (inst->op != OP_RETURN) {
        target = s->activation->bindings[inst->opener].construct;
        is_alone = target->is_in_step;
    }
    write_slots(s, &target->end, inst, is_alone ? LANE_NONE : s->mask);
    bool goes_on = inst->op == OP_CONTINUE || inst->op == OP_FALL_THROUGH;
    add_lanes(s, goes_on ? target->going_on : target->end.mask);
    target->has_arrivals = true;
    s->construct->loses_lanes = true;
}

/* A discarded lane runs on as a helper, so that its neighbours' derivatives stay whole. */
static void scalarize_discard(LaneShader *s, Op op)
{
    LaneValue survivors = lane_and_not(s->b, lane_get(s->b, s->survivors), s->mask);
    lane_set(s->b, s->survivors, survivors);
    if (op == OP_DISCARD) add_lanes(s, s->discarded);
    lane_break_unless(s->b, s->whole, lane_any(s->b, survivors));
}

/* Calls.  A subroutine call is a call of each function that it could be, under a mask. */

static const Ref *call_args(const Inst *call)
{
    return call->arg + (call->op == OP_CALL_SUBROUTINE);
}

static void enter_function(LaneShader *s, const Func *func, LaneValue mask,
                           const LaneValue **params)
{
    Activation *activation = ARENA_NEW(s->arena, Activation);
    *activation = (Activation){
        .caller = s->activation,
        .func = func,
        .survey = scalarize_survey(s, func),
        .bindings = ARENA_NEW_N(s->arena, Binding, func->insts.count),
        .at = REF_FIRST,
        .params = params,
        .call = s->construct,
    };
    s->activation = activation;
    s->work += func->insts.count;
    bool is_chosen = mask != s->construct->entry_mask;
    bool may_skip = is_chosen;
    for (Ref ref = REF_FIRST; ref + 1 < func->insts.count; ref++)
        may_skip |= func->insts.items[ref].op == OP_RETURN;
    begin_part(s, mask, func->insts.count, may_skip);
    if (is_chosen) skip_part_if_empty(s);
}

static void copy_place(LaneShader *s, const Place *to, const Place *from, LaneValue mask)
{
    LaneValue *value = scalarizer_new_value(s, from->path.type);
    scalarize_load(s, from, value);
    scalarize_store(s, to, value, mask);
}

/* In or out of the callee's `out` and `inout` parameters, if it has used them. */
static void copy_params(LaneShader *s, const Signature *signature, bool goes_in)
{
    const Ref *args = call_args(s->construct->opener);
    for (uint32_t i = 0; i < signature->param_count; i++) {
        const Variable *param = signature->params[i];
        if (param->qualifiers.storage == STORAGE_PARAM_IN || !pointer_map_get(&s->privates, param))
            continue;
        const Place *inside = scalarize_whole_variable(s, param);
        if (goes_in)
            copy_place(s, inside, scalarize_place(s, args[i]), s->entry_mask);
        else
            copy_place(s, scalarize_place(s, args[i]), inside, s->construct->part_mask);
    }
}

static void enter_callee(LaneShader *s, const Func *callee, LaneValue mask)
{
    const Signature *signature = callee->signature;
    const LaneValue **params = ARENA_TAKE_N(s->arena, const LaneValue *, signature->param_count);
    for (uint32_t i = 0; i < signature->param_count; i++)
        params[i] = scalarizer_value(s, call_args(s->construct->opener)[i]);
    copy_params(s, signature, true);
    enter_function(s, callee, mask, params);
}

static bool enter_next_candidate(LaneShader *s)
{
    Construct *construct = s->construct;
    Ref choice = construct->opener->arg[0];
    while (construct->next_candidate < s->module->funcs.count) {
        const Func *func = s->module->funcs.items[construct->next_candidate++];
        if (!signature_implements(func->signature, scalarizer_inst(s, choice)->type)) continue;
        LaneValue index = lane_uint(s->b, s->host.subroutine_index(s->host.user, func->signature));
        LaneValue is_chosen = lane_equal(s->b, *scalarizer_value(s, choice), index);
        enter_callee(s, func, lane_and(s->b, construct->entry_mask, is_chosen));
        return true;
    }
    return false;
}

static void go_on_with_call(LaneShader *s)
{
    const Construct *construct = s->construct;
    if (construct->opener->op == OP_CALL_SUBROUTINE && enter_next_candidate(s)) return;
    const Inst *call = construct->opener;
    LaneOperand result = {call->type, get_variables(s, call->type, construct->end.slots[0])};
    s->activation->bindings[s->activation->at - 1].value =
        scalarize_at_precision(s, call->precision, result);
    pop_construct(s, construct->entry_mask);
}

static void scalarize_call(LaneShader *s, const Inst *inst)
{
    push_construct(s, inst, 1)->end.slots[0] =
        scalarizer_new_variables(s, inst->type, NULL, LANE_VARYING);
    if (inst->op == OP_CALL)
        enter_callee(s, inst->callee, s->mask);
    else
        go_on_with_call(s);
}

void scalarize_enter_main(LaneShader *s)
{
    push_construct(s, NULL, 0);
    enter_function(s, s->module->main, s->mask, NULL);
}

void scalarize_leave_function(LaneShader *s)
{
    const Signature *signature = s->activation->func->signature;
    end_part(s);
    s->mask = s->construct->entry_mask;
    s->activation = s->activation->caller;
    if (!s->activation) return;
    copy_params(s, signature, false);
    go_on_with_call(s);
}

static void scalarize_end(LaneShader *s, const Inst *inst)
{
    end_part(s);
    if (s->construct->opener->op == OP_IF)
        end_if(s);
    else if (s->construct->opener->op == OP_SWITCH)
        pop_construct(s, lane_get(s->b, s->construct->end.mask));
    else
        end_loop(s, inst->opener);
}

void scalarize_control(LaneShader *s, Ref ref, const Inst *inst)
{
    Binding *bindings = s->activation->bindings;
    switch (inst->op) {
    case OP_IF: scalarize_if(s, ref, inst); break;
    case OP_LOOP:
    case OP_FOR: scalarize_loop(s, ref, inst); break;
    case OP_SWITCH: scalarize_switch(s, inst); break;
    case OP_ELSE: scalarize_else(s, inst); break;
    case OP_CASE: scalarize_case(s, inst); break;
    case OP_END: scalarize_end(s, inst); break;
    case OP_SLOT:
        bindings[ref].value =
            get_variables(s, inst->type, bindings[inst->opener].construct->end.slots[inst->index]);
        break;
    case OP_YIELD: scalarize_yield(s, inst); break;
    case OP_UNREACHABLE: s->construct->loses_lanes = true; break;
    case OP_DISCARD:
    case OP_DEMOTE: scalarize_discard(s, inst->op); break;
    case OP_CALL:
    case OP_CALL_SUBROUTINE: scalarize_call(s, inst); break;
    default: scalarize_jump(s, inst);
    }
    if (op_has(inst->op, OPF_OPENS)) bindings[ref].construct = s->construct;
}
