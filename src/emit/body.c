/* body.c - the order of the steps that leave SSA form, and the nodes that they work on. */
#include "emit/steps.h"

Body body_open(Arena *arena, const Survey *survey, Target target)
{
    return (Body){
        .survey = survey,
        .target = target,
        .leaves = ARENA_NEW_N(arena, LeafState, survey->module->leaves.count),
        .arena = arena_open(arena->heap),
    };
}

void body_close(Body *body)
{
    arena_close(&body->arena);
}

static void copy_instructions(Body *body)
{
    const Func *func = body->func;
    body->end = func->insts.count;
    body->nodes.count = body->end;
    body->nodes.capacity = body->end + body->end / 2 + 8;
    body->nodes.items = ARENA_TAKE_N(&body->arena, Node, body->nodes.capacity);

    Node *nodes = body->nodes.items;
    nodes[REF_NONE] = (Node){.inst.type = type_void(), .form = FORM_STATEMENT};
    Ref region = REF_NONE;
    Ref loop = REF_NONE;
    for (Ref ref = REF_FIRST; ref < body->end; ref++) {
        const Inst *inst = &func->insts.items[ref];
        if (op_has(inst->op, OPF_DIVIDES | OPF_CLOSES)) {
            region = nodes[inst->opener].region;
            loop = nodes[inst->opener].loop;
        }
        nodes[ref] = (Node){.inst = *inst, .region = region, .loop = loop};
        if (inst->op == OP_CALL) nodes[ref].inst.flags = survey_flags(body->survey, func, inst);
        if (op_has(inst->op, OPF_OPENS | OPF_DIVIDES)) region = ref;
        if (op_is_loop(inst->op)) loop = ref;
    }
}

void body_build(Body *body, const Func *func)
{
    arena_close(&body->arena);
    body->func = func;
    copy_instructions(body);
    inlining_choose_forms(body);
    locals_assign(body);
    statements_build(body);
}

Ref body_add(Body *body, Inst inst)
{
    ARRAY_PUSH(&body->arena, &body->nodes,
               (Node){.inst = inst, .form = FORM_REPEATED, .precision = inst.precision});
    return body->nodes.count - 1;
}

Ref body_add_local(Body *body, Local *local)
{
    Ref ref = body_add(body, (Inst){.type = local->type});
    body_node(body, ref)->local = local;
    return ref;
}

Ref body_spell(Body *body, const Name *text, const Type *type)
{
    Local local = {.spelling = text, .type = type};
    return body_add_local(body, arena_copy(&body->arena, &local, sizeof local));
}

void body_prepend(Body *body, Statement statement)
{
    statement.next = body->statements;
    body->statements = arena_copy(&body->arena, &statement, sizeof statement);
}

void body_replace_arg(Body *body, Ref user, uint32_t index, Ref arg)
{
    Inst *inst = &body_node(body, user)->inst;
    if (inst->arg == body->func->insts.items[user].arg)
        inst->arg = arena_copy(&body->arena, inst->arg, ir_stored_arg_count(inst) * sizeof(Ref));
    inst->arg[index] = arg;
}

Ref body_hold_constant(Body *body, Ref constant, Precision precision)
{
    LeafState *state = body_leaf(body, constant);
    if (!state->held) state->held = body_add(body, *body_inst(body, constant));
    Node *node = body_node(body, state->held);
    node->form = FORM_HELD;
    if (precision > node->precision) node->precision = precision;
    return state->held;
}

Ref body_first_slot(const Body *body, Ref writer)
{
    const Inst *inst = &body_node(body, writer)->inst;
    switch (inst->op) {
    case OP_LOOP:
    case OP_FOR: return writer + 1;
    case OP_CONTINUE: return inst->opener + 1;
    case OP_FALL_THROUGH: return writer + 2;
    default: return body_node(body, inst->opener)->inst.end + 1;
    }
}

void body_visit_reads(const Body *body, Ref ref, ReadVisitor *visit, void *data)
{
    Local *local = body_local(body, ref);
    if (local) {
        visit(data, local);
        return;
    }
    const Inst *inst = body_inst(body, ref);
    for (uint32_t i = 0; i < inst->arg_count; i++)
        body_visit_reads(body, inst->arg[i], visit, data);
}

bool body_is_same_storage(const Body *body, Ref a, Ref b)
{
    a = body_without_load(body, a);
    b = body_without_load(body, b);
    if (a == b) return true;
    if (body_local(body, a) || body_local(body, b))
        return body_local(body, a) == body_local(body, b);

    const Inst *left = body_inst(body, a);
    const Inst *right = body_inst(body, b);
    if (left->op != right->op) return false;
    switch (left->op) {
    case OP_SWIZZLE:
    case OP_EXTRACT:
    case OP_MEMBER:
        return left->index == right->index &&
               body_is_same_storage(body, left->arg[0], right->arg[0]);
    case OP_ELEMENT:
        return body_is_same_storage(body, left->arg[1], right->arg[1]) &&
               body_is_same_storage(body, left->arg[0], right->arg[0]);
    default: return false;
    }
}
