/* locals.c - gives each held value a variable, and each variable a place for its declaration.
 *
 * Values are visited in order, and any variable will do whose last value is no longer needed: in
 * SSA form, that is all there is to avoiding conflicts.  The skill is in the choice.  A value that
 * flows into a slot asks for the variable of all others that do, so that most jumps copy nothing;
 * failing that, for the one that has its name, so that `color = color * 2.0` stays as written. */
#include "emit/steps.h"

enum {
    MAX_LIVENESS_STEPS = 64, /* after which a value counts as live */
    MAX_REUSE_STEPS = 24,
};

/* A statement that reads a value.  Those of one value are in order. */
typedef struct Read {
    Ref at;
    struct Read *next;
} Read;

typedef struct Life {
    Read *first; /* of those that the walk has not passed */
    Read *last;
    Ref previous_holder; /* of the same variable */
    Ref goal;            /* the last slot of the chain that the value flows into */
    Local *gathered_in;  /* of such a goal: the variable that the chain is using */
    bool may_be_unset;   /* likewise: it must not find what something else left in a variable */
} Life;

typedef struct Assigner {
    Body *body;
    Life *lives;
    bool has_listed_reads; /* many functions never ask whether a value is live */
    Ref reader;            /* the statement whose reads are being listed */
    PointerMap by_name;    /* to the latest Local */
    PointerMap by_type;
    ARRAY(Local *) locals;
} Assigner;

static Local *new_local(Assigner *assigner, Local model)
{
    Arena *arena = &assigner->body->arena;
    Local *local = arena_copy(arena, &model, sizeof model);
    ARRAY_PUSH(arena, &assigner->locals, local);
    return local;
}

/* Moves the declaration outwards until its scope reaches `at`. */
static void widen_scope(const Body *body, Local *local, Ref at)
{
    while (!body_sees(body, local->declared_at, at))
        local->declared_at = body_region_opener(body, body_node(body, local->declared_at)->region);
}

/* ---- Variables that the IR keeps in memory ---- */

static Local local_for_variable(const Body *body, const Variable *variable)
{
    return (Local){
        .name = variable->name,
        .type = variable->type,
        .precision = body->target.has_precision ? variable->qualifiers.precision : PRECISION_NONE,
        .is_precise = variable->qualifiers.flags & QUALIFIER_PRECISE,
        .is_exclusive = true,
    };
}

static void make_params(Body *body)
{
    const Signature *signature = body->func->signature;
    body->params = ARENA_TAKE_N(&body->arena, Local, signature->param_count);
    for (uint32_t i = 0; i < signature->param_count; i++) {
        const Variable *variable = signature->params[i];
        Local *param = &body->params[i];
        *param = local_for_variable(body, variable);
        param->is_declared = true;
        param->is_exclusive = variable->qualifiers.storage != STORAGE_PARAM_IN;
        Ref leaf = survey_variable(body->survey, variable);
        if (leaf && param->is_exclusive) body_leaf(body, leaf)->local = param;
    }
}

/* A variable that may be read before it is set must keep its value from round to round. */
static void declare_outside_loops(const Body *body, Local *local)
{
    for (;;) {
        const Node *node = body_node(body, local->declared_at);
        if (node->loop)
            local->declared_at = node->loop;
        else if (body_is_in_arm(body, node))
            local->declared_at = body_region_opener(body, node->region);
        else
            return;
    }
}

/* A variable that starts as the only use of a parameter can be that parameter. */
static Local *adopt_param(Body *body, Node *store, const Local *model)
{
    if (store->region || body_inst(body, store->inst.arg[1])->op != OP_PARAM) return NULL;
    const Node *value = body_node(body, store->inst.arg[1]);
    if (value->uses != 1) return NULL;
    Local *param = &body->params[value->inst.index];
    if (model->precision > param->precision) param->precision = model->precision;
    param->is_precise |= model->is_precise;
    param->is_exclusive = true;
    store->form = FORM_ABSENT;
    return param;
}

static Local *first_access(Assigner *assigner, const Variable *variable, Ref at)
{
    Body *body = assigner->body;
    Node *node = body_node(body, at);
    Local model = local_for_variable(body, variable);
    model.declared_at = at;
    bool sets_all = node->inst.op == OP_STORE && !node->inst.index;
    Local *param = sets_all ? adopt_param(body, node, &model) : NULL;
    if (param) return param;
    if (!sets_all) declare_outside_loops(body, &model);
    return new_local(assigner, model);
}

static void note_accesses(Assigner *assigner, Ref at)
{
    Body *body = assigner->body;
    const Inst *inst = body_inst(body, at);
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        if (!ref_is_leaf(inst->arg[i])) continue;
        const Inst *leaf = body_inst(body, inst->arg[i]);
        if (leaf->op != OP_VARIABLE || !variable_is_local(leaf->variable)) continue;
        LeafState *state = body_leaf(body, inst->arg[i]);
        if (!state->local) state->local = first_access(assigner, leaf->variable, at);
        if (body_sees(body, state->local->declared_at, at)) continue;
        widen_scope(body, state->local, at);
        declare_outside_loops(body, state->local);
    }
}

/* ---- Liveness ---- */

static void add_read(Assigner *assigner, Ref ref)
{
    Body *body = assigner->body;
    /* What a loop reads from outside is needed until the loop ends. */
    Ref at = assigner->reader;
    for (Ref loop = body_node(body, at)->loop; loop > ref; loop = body_node(body, loop)->loop)
        at = body_inst(body, loop)->end;

    Life *life = &assigner->lives[ref];
    if (life->last && life->last->at >= at) return;
    Read *read = ARENA_NEW(&body->arena, Read);
    read->at = at;
    *(life->last ? &life->last->next : &life->first) = read;
    life->last = read;
}

static void list_reads(Assigner *assigner, const Ref *args, uint32_t count)
{
    const Body *body = assigner->body;
    for (uint32_t i = 0; i < count; i++) {
        if (args[i] >= body->end) continue;
        const Node *node = body_node(body, args[i]);
        if (node->form == FORM_HELD)
            add_read(assigner, args[i]);
        else if (node->form != FORM_STATEMENT)
            list_reads(assigner, node->inst.arg, node->inst.arg_count);
    }
}

static void list_statement_reads(Assigner *assigner, Ref ref)
{
    const Inst *inst = body_inst(assigner->body, ref);
    assigner->reader = ref;
    list_reads(assigner, inst->arg, inst->arg_count);
    if (inst->op != OP_FOR) return;
    assigner->reader = inst->end;
    list_reads(assigner, inst->arg, ir_header_arg_count(OP_FOR));
}

static void list_all_reads(Assigner *assigner)
{
    const Body *body = assigner->body;
    assigner->has_listed_reads = true;
    for (Ref ref = REF_FIRST; ref < body->end; ref++)
        if (body_node(body, ref)->form >= FORM_HELD) list_statement_reads(assigner, ref);
}

/* Whether a read can follow `at`, which never goes down from one call to the next.  Later regions
 * of the constructs around `at` do not follow it, unless it falls through to them. */
static bool is_live(Assigner *assigner, Ref value, Ref at)
{
    const Body *body = assigner->body;
    if (!assigner->has_listed_reads) list_all_reads(assigner);
    Life *life = &assigner->lives[value];
    while (life->first && life->first->at <= at)
        life->first = life->first->next;

    const Read *read = life->first;
    Ref region = body_node(body, at)->region;
    for (int steps = 0; read && steps < MAX_LIVENESS_STEPS; steps++) {
        Ref next = region ? body_inst(body, region)->next : body->end;
        if (read->at <= at) {
            read = read->next;
        } else if (read->at <= next) {
            return true;
        } else if (body_inst(body, next - 1)->op == OP_FALL_THROUGH) {
            region = next;
        } else {
            at = body_inst(body, body_region_opener(body, region))->end - 1;
            region = body_node(body, region)->region;
        }
    }
    return read != NULL;
}

/* Whether `ref` may be put in the variable. */
static bool is_vacant(Assigner *assigner, Local *local, Ref ref)
{
    const Body *body = assigner->body;
    if (local->is_exclusive) return false;
    while (local->holder && !body_sees(body, local->holder, ref))
        local->holder = assigner->lives[local->holder].previous_holder;
    if (!local->holder) return true;

    /* The slots after one marker are written together, so they never share. */
    const Inst *holder = body_inst(body, local->holder);
    const Inst *inst = body_inst(body, ref);
    if (holder->op == OP_SLOT && inst->op == OP_SLOT &&
        local->holder - holder->index == ref - inst->index)
        return false;
    return !is_live(assigner, local->holder, ref);
}

/* ---- Choosing variables ---- */

static Ref goal_of(const Assigner *assigner, Ref ref)
{
    return assigner->lives[ref].goal ? assigner->lives[ref].goal : ref;
}

/* All the slots of a loop with one number share a variable, for which the last one stands. */
static Ref exit_slot(const Body *body, Ref opener, uint32_t index)
{
    return ir_slot(body_inst(body, opener)->end, index);
}

static bool should_share(const Body *body, const Node *writer, const Node *value, const Inst *slot)
{
    /* While a loop may go on, its variable is wanted for that and not for a way out. */
    bool leaves_loop =
        writer->inst.op == OP_BREAK && op_is_loop(body_inst(body, writer->inst.opener)->op);
    if (leaves_loop && value->region != writer->region) return false;
    /* A value of more precision would slow all that the slot feeds. */
    return !slot->precision || value->precision <= slot->precision;
}

static void pass_on_goals(Assigner *assigner, Ref writer, Ref opener, uint32_t first_arg)
{
    const Body *body = assigner->body;
    const Node *node = body_node(body, writer);
    for (uint32_t i = first_arg; i < node->inst.arg_count; i++) {
        Ref arg = node->inst.arg[i];
        Ref slot = exit_slot(body, opener, i - first_arg);
        if (!arg)
            assigner->lives[goal_of(assigner, slot)].may_be_unset = true;
        else if (arg < body->end && !assigner->lives[arg].goal &&
                 should_share(body, node, body_node(body, arg), body_inst(body, slot)))
            assigner->lives[arg].goal = goal_of(assigner, slot);
    }
}

static void find_goals(Assigner *assigner)
{
    const Body *body = assigner->body;
    for (Ref ref = body->end; --ref;) {
        const Node *node = body_node(body, ref);
        const Inst *inst = &node->inst;
        if (is_loop_header_slot(body, ref))
            assigner->lives[ref].goal = goal_of(assigner, exit_slot(body, node->loop, inst->index));
        if (node->form != FORM_STATEMENT) continue;
        if (op_has(inst->op, OPF_OPENS))
            pass_on_goals(assigner, ref, ref, ir_header_arg_count(inst->op));
        if (op_writes_slots(inst->op)) pass_on_goals(assigner, ref, inst->opener, 0);
    }
}

static Local local_for_node(const Body *body, const Node *node)
{
    const Inst *inst = &node->inst;
    bool is_precise = inst->flags & INST_PRECISE && inst->type->traits & HOLDS_FLOAT;
    return (Local){
        .name = inst->name,
        .type = inst->type,
        .precision = precision_to_hold(body, node),
        .is_precise = is_precise && body->target.has_precise,
    };
}

static bool can_reuse(Assigner *assigner, Local *local, const Local *model, Ref ref)
{
    return local && local->type == model->type && local->precision >= model->precision &&
           local->is_precise == model->is_precise &&
           body_sees(assigner->body, local->declared_at, ref) && is_vacant(assigner, local, ref);
}

/* Assigning to a variable whose work is done is shorter than declaring one. */
static Local *find_spare(Assigner *assigner, const Local *model, Ref ref)
{
    Local *local = pointer_map_get(&assigner->by_type, model->type);
    for (int steps = 0; local && steps < MAX_REUSE_STEPS; steps++) {
        if (local->precision == model->precision && local->reserved_until < ref &&
            can_reuse(assigner, local, model, ref))
            return local;
        local = local->previous_of_type;
    }
    return NULL;
}

static void offer_as_spare(Assigner *assigner, Local *local)
{
    if (!assigner->body->target.is_compact) return;
    local->previous_of_type = pointer_map_get(&assigner->by_type, local->type);
    pointer_map_put(&assigner->body->arena, &assigner->by_type, local->type, local);
}

/* The variable must have the slot's first value when the switch starts, with no harm to the other
 * cases: so it is one that has that value already, or one that nothing has used. */
static Local *find_for_case_slot(Assigner *assigner, Ref ref)
{
    const Body *body = assigner->body;
    const Inst *slot = body_inst(body, ref);
    Ref first_value = body_inst(body, slot->opener)->arg[1 + slot->index];
    Local *local = body_local(body, first_value);
    return local && is_vacant(assigner, local, ref) ? local : NULL;
}

static Local *find_local(Assigner *assigner, const Local *model, Ref ref)
{
    const Body *body = assigner->body;
    const Inst *inst = body_inst(body, ref);
    if (inst->op == OP_PARAM) return &body->params[inst->index];
    if (inst->op == OP_SLOT) {
        Op marker = body_inst(body, ref - inst->index - 1)->op;
        if (marker == OP_CASE) return find_for_case_slot(assigner, ref);
        if (marker == OP_END && op_is_loop(body_inst(body, inst->opener)->op))
            return body_local(body, ir_slot(inst->opener, inst->index));
    } else if (!body->target.has_array_values && inst->type->traits & HOLDS_ARRAY) {
        return NULL; /* it is written part by part, while its operands are still being read */
    }

    const Life *goal = &assigner->lives[goal_of(assigner, ref)];
    Local *local = goal->gathered_in;
    if (local && is_vacant(assigner, local, ref)) return local;
    if (goal->may_be_unset) return NULL;
    local = inst->name ? pointer_map_get(&assigner->by_name, inst->name) : NULL;
    if (can_reuse(assigner, local, model, ref)) return local;
    return body->target.is_compact ? find_spare(assigner, model, ref) : NULL;
}

static void give_local(Assigner *assigner, Ref ref)
{
    Body *body = assigner->body;
    Node *node = body_node(body, ref);
    Local model = local_for_node(body, node);
    model.declared_at = node->inst.op == OP_SLOT ? node->inst.opener : ref;

    Local *local = find_local(assigner, &model, ref);
    if (!local || node->inst.op == OP_PARAM) {
        if (!local) local = new_local(assigner, model);
        offer_as_spare(assigner, local);
    }
    widen_scope(body, local, ref);
    if (!local->name) local->name = model.name;
    if (model.precision > local->precision) local->precision = model.precision;
    local->is_precise |= model.is_precise;
    if (model.name) pointer_map_put(&body->arena, &assigner->by_name, model.name, local);

    Ref goal = goal_of(assigner, ref);
    assigner->lives[goal].gathered_in = local;
    assigner->lives[ref].previous_holder = local->holder;
    local->holder = ref;
    local->reserved_until = MAX(local->reserved_until, goal);
    node->local = local;
}

/* For the index of a FOR and for a held constant, whose statements declare them. */
static void give_own_local(Body *body, Ref ref)
{
    Local local = local_for_node(body, body_node(body, ref));
    local.is_exclusive = true;
    local.is_declared = ref < body->end;
    body_node(body, ref)->local = arena_copy(&body->arena, &local, sizeof local);
}

void locals_assign(Body *body)
{
    Assigner assigner = {.body = body, .lives = ARENA_NEW_N(&body->arena, Life, body->end)};
    make_params(body);
    for (Ref ref = REF_FIRST; body->survey->has_locals && ref < body->end; ref++) {
        const Node *node = body_node(body, ref);
        if (node->form != FORM_ABSENT && ir_may_touch_local(&node->inst))
            note_accesses(&assigner, ref);
    }
    if (body->func->contents & CONTAINS_CONSTRUCT) find_goals(&assigner);

    for (Ref ref = REF_FIRST; ref < body->nodes.count; ref++) {
        const Node *node = body_node(body, ref);
        if (node->form == FORM_HELD && ref < body->end)
            give_local(&assigner, ref);
        else if (node->form == FORM_HELD || node->inst.op == OP_FOR)
            give_own_local(body, ref);
    }

    for (uint32_t i = assigner.locals.count; i-- > 0;) {
        Local *local = assigner.locals.items[i];
        Node *node = body_node(body, local->declared_at);
        local->next_declared = node->declarations;
        node->declarations = local;
    }
}
