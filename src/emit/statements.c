/* statements.c - turns regions into statements, and gives each construct its plainest shape.
 *
 * A construct is shaped when its END is reached, by which time all inside it are done. */
#include "emit/steps.h"

/* How deep an `else` may nest before it is flattened; compilers have limits. */
enum { MAX_ELSE_NESTING = 32 };

/* An open construct, or the function. */
typedef struct Frame {
    Statement *statement;
    Block block; /* of the current region */
    Block done;  /* the first region of an IF, or the cases of a SWITCH */
    Op implied;  /* the jump that running off the end of the region amounts to, if any */
    uint32_t loop_frame;
    bool has_continue;
    bool is_jumped_out_of;   /* by a `break` or `continue` */
    uint32_t else_nesting;   /* of the IF that was last closed in here */
    const Statement *ladder; /* what that IF became, if it was flattened */
} Frame;

typedef struct Shaper {
    Body *body;
    ARRAY(Frame) frames;
    bool has_returned_value;
} Shaper;

static Block *current_block(const Shaper *shaper)
{
    return &ARRAY_LAST(&shaper->frames).block;
}

static Statement *add(Shaper *shaper, StatementKind kind, Ref value)
{
    return block_add(shaper->body, current_block(shaper), kind, value);
}

static bool ends_in_jump(Block block)
{
    return block.last && statement_is_jump(block.last);
}

/* ---- Conditions ---- */

static Op opposite_comparison(const Body *body, const Inst *inst)
{
    switch (inst->op) {
    case OP_EQUAL: return OP_NOT_EQUAL;
    case OP_NOT_EQUAL: return OP_EQUAL;
    case OP_ALL_EQUAL: return OP_ANY_UNEQUAL;
    case OP_ANY_UNEQUAL: return OP_ALL_EQUAL;
    default: break;
    }
    if (inst->op < OP_LESS || inst->op > OP_GREATER_EQUAL) return OP_NONE;
    /* With a NaN, an ordering and its seeming opposite are both false. */
    if (scalar_is_float(body_type(body, inst->arg[0])->scalar)) return OP_NONE;
    return (Op)(OP_LESS + OP_GREATER_EQUAL - inst->op);
}

static Ref negate(Body *body, Ref condition)
{
    Inst inst = *body_inst(body, condition);
    if (!body_local(body, condition)) {
        if (inst.op == OP_NOT) return inst.arg[0];
        inst.op = opposite_comparison(body, &inst);
        if (inst.op) return body_add(body, inst);
    }
    Ref *arg = arena_copy(&body->arena, &condition, sizeof condition);
    return body_add(body, (Inst){.op = OP_NOT, .type = inst.type, .arg = arg, .arg_count = 1});
}

/* ---- Shapes ---- */

/* A chain of `else if` nests as soon as a condition needs statements of its own.  A long one
 * becomes `do { if (a) { ...; break; } ...; if (b) { ...; break; } ... } while (false);`, a rung at
 * a time. */
static void flatten_if(Shaper *shaper, const Frame *frame)
{
    Block taken = frame->done;
    Statement *rung = arena_copy(&shaper->body->arena, frame->statement, sizeof *rung);
    if (!ends_in_jump(taken)) block_add(shaper->body, &taken, STATEMENT_BREAK, REF_NONE);
    rung->body = taken.first;
    rung->next = frame->block.first;
    if (frame->block.last == frame->ladder) {
        Statement **link = &rung->next;
        while (*link != frame->ladder)
            link = &(*link)->next;
        *link = frame->ladder->body;
    }
    *frame->statement = (Statement){.kind = STATEMENT_ONCE, .body = rung};
    ARRAY_LAST(&shaper->frames).ladder = frame->statement;
}

static void shape_if(Shaper *shaper, const Frame *frame)
{
    Statement *statement = frame->statement;
    Block taken = frame->done;
    Block other = frame->block;
    bool other_only_jumps = ends_in_jump(other) && other.first == other.last;
    if (other.first && (!taken.first || (other_only_jumps && !ends_in_jump(taken)))) {
        statement->value = negate(shaper->body, statement->value);
        taken = frame->block;
        other = frame->done;
    }
    statement->body = taken.first;
    if (ends_in_jump(taken) && other.first) {
        statement->next = other.first;
        current_block(shaper)->last = other.last;
    } else {
        statement->otherwise = other.first;
    }
}

static void close_if(Shaper *shaper, const Frame *frame)
{
    Frame *outer = &ARRAY_LAST(&shaper->frames);
    Block other = frame->block;
    bool nests = other.first != other.last && !ends_in_jump(frame->done);
    outer->else_nesting = frame->else_nesting + nests;
    bool is_too_deep = outer->else_nesting > MAX_ELSE_NESTING;
    if (is_too_deep && other.first && !frame->is_jumped_out_of)
        flatten_if(shaper, frame);
    else
        shape_if(shaper, frame);
}

static bool is_conditional_break(const Statement *statement)
{
    return statement && statement->kind == STATEMENT_IF && !statement->otherwise &&
           statement->body && statement->body->kind == STATEMENT_BREAK;
}

typedef struct ScopeTest {
    Ref loop;
    bool reads_inner_variable;
} ScopeTest;

static void test_scope(void *data, const Local *local)
{
    ScopeTest *test = data;
    test->reads_inner_variable |= local->declared_at > test->loop;
}

static bool can_follow_loop(const Body *body, Ref condition, Ref loop)
{
    ScopeTest test = {loop, false};
    body_visit_reads(body, condition, test_scope, &test);
    return !test.reads_inner_variable;
}

static void remove_last(Statement **list)
{
    while ((*list)->next)
        list = &(*list)->next;
    *list = NULL;
}

static void shape_loop(Body *body, const Frame *frame, Ref opener)
{
    Statement *loop = frame->statement;
    const Statement *first = frame->block.first;
    const Statement *last = frame->block.last;
    bool repeats_only_at_end = last && !frame->has_continue;
    if (repeats_only_at_end && ends_in_jump(frame->block)) {
        loop->kind = STATEMENT_ONCE;
        if (last->kind == STATEMENT_BREAK) remove_last(&loop->body);
    } else if (is_conditional_break(first)) {
        loop->value = negate(body, first->value);
        loop->body = first->next;
    } else if (repeats_only_at_end && is_conditional_break(last) &&
               can_follow_loop(body, last->value, opener)) {
        loop->kind = STATEMENT_DO;
        loop->value = negate(body, last->value);
        remove_last(&loop->body);
    }
}

/* ---- Regions ---- */

static void write_slots(Shaper *shaper, Ref writer, uint32_t first_arg)
{
    Body *body = shaper->body;
    const Inst *inst = body_inst(body, writer);
    uint32_t count = inst->arg_count - first_arg;
    if (!count) return;
    /* A loop's slots have one variable at its top and after it. */
    bool leaves_loop = inst->op == OP_BREAK && op_is_loop(body_inst(body, inst->opener)->op);
    Ref first_slot = leaves_loop ? inst->opener + 1 : body_first_slot(body, writer);
    Copy *copies = ARENA_TAKE_N(&body->arena, Copy, count);
    for (uint32_t i = 0; i < count; i++)
        copies[i] = (Copy){first_slot + i, inst->arg[first_arg + i]};
    assignment_add_parallel(body, current_block(shaper), writer, copies, count);
}

/* Any case that can be fallen into can also be jumped to, with the slots' first values. */
static void write_case_slots(Shaper *shaper, Ref opener)
{
    Body *body = shaper->body;
    const Inst *inst = body_inst(body, opener);
    ARRAY(Copy) copies = {0};
    for (Ref marker = inst->next; marker != inst->end; marker = body_inst(body, marker)->next) {
        if (body_inst(body, marker - 1)->op != OP_FALL_THROUGH) continue;
        for (uint32_t i = 0; i < inst->index; i++)
            ARRAY_PUSH(&body->arena, &copies, (Copy){ir_slot(marker, i), inst->arg[1 + i]});
    }
    assignment_add_parallel(body, current_block(shaper), opener, copies.items, copies.count);
}

/* The variable that the node's own statement sets as a whole, or NULL. */
static const Local *local_set_by(const Body *body, const Node *node)
{
    if (node->form == FORM_HELD) return node->local;
    return node->inst.op == OP_STORE && !node->inst.index ? body_local(body, node->inst.arg[0])
                                                          : NULL;
}

static void declare_unset(Shaper *shaper, Ref ref)
{
    Body *body = shaper->body;
    const Local *set_here = local_set_by(body, body_node(body, ref));
    for (Local *local = body_node(body, ref)->declarations; local; local = local->next_declared) {
        if (local->is_declared || local == set_here) continue;
        local->is_declared = true;
        add(shaper, STATEMENT_DECLARE, REF_NONE)->target = body_add_local(body, local);
    }
}

/* The regions of an IF end as the region around it does, if nothing is left to do after them. */
static Op implied_in_if(const Body *body, const Inst *branch, Op implied_outside)
{
    const Inst *next = body_inst(body, branch->end + 1);
    bool does_nothing =
        next->op == OP_UNREACHABLE || next->op == OP_YIELD || next->op == implied_outside;
    return does_nothing && !next->arg_count ? implied_outside : OP_NONE;
}

static void open_construct(Shaper *shaper, Ref ref)
{
    Body *body = shaper->body;
    Inst inst = *body_inst(body, ref);
    if (inst.op == OP_SWITCH) write_case_slots(shaper, ref);
    if (op_is_loop(inst.op)) write_slots(shaper, ref, ir_header_arg_count(inst.op));
    declare_unset(shaper, ref);

    const Frame *outer = &ARRAY_LAST(&shaper->frames);
    Frame frame = {.loop_frame = outer->loop_frame};
    if (inst.op == OP_IF) {
        frame.statement = add(shaper, STATEMENT_IF, inst.arg[0]);
        frame.implied = implied_in_if(body, &inst, outer->implied);
    } else if (inst.op == OP_SWITCH) {
        frame.statement = add(shaper, STATEMENT_SWITCH, inst.arg[0]);
    } else {
        frame.statement = inst.op == OP_FOR ? add(shaper, STATEMENT_FOR, ref)
                                            : add(shaper, STATEMENT_WHILE, REF_NONE);
        frame.implied = OP_CONTINUE;
        frame.loop_frame = shaper->frames.count;
    }
    ARRAY_PUSH(&body->arena, &shaper->frames, frame);
}

/* At an ELSE, a CASE or an END. */
static void end_region(Shaper *shaper, Ref ref)
{
    Body *body = shaper->body;
    Frame *frame = &ARRAY_LAST(&shaper->frames);
    Op op = body_inst(body, ref)->op;
    if (frame->statement->kind == STATEMENT_SWITCH && frame->done.last) {
        if (body_inst(body, ref - 1)->op == OP_UNREACHABLE && !ends_in_jump(frame->block))
            add(shaper, STATEMENT_BREAK, REF_NONE);
        frame->done.last->body = frame->block.first;
    }
    if (op == OP_CASE) block_add(body, &frame->done, STATEMENT_CASE, ref);
    if (op == OP_ELSE) {
        frame->done = frame->block;
        frame->else_nesting = 0;
    }
    if (op != OP_END) frame->block = (Block){0};
}

static void close_construct(Shaper *shaper, Ref opener)
{
    Frame frame = ARRAY_POP(&shaper->frames);
    if (!op_is_loop(body_inst(shaper->body, opener)->op))
        ARRAY_LAST(&shaper->frames).is_jumped_out_of |= frame.is_jumped_out_of;
    switch (frame.statement->kind) {
    case STATEMENT_IF: close_if(shaper, &frame); break;
    case STATEMENT_SWITCH: frame.statement->body = frame.done.first; break;
    case STATEMENT_FOR: frame.statement->body = frame.block.first; break;
    default: frame.statement->body = frame.block.first; shape_loop(shaper->body, &frame, opener);
    }
}

static void add_jump(Shaper *shaper, Ref ref)
{
    Inst jump = *body_inst(shaper->body, ref);
    if (jump.op == OP_RETURN && jump.arg_count) {
        add(shaper, STATEMENT_RETURN, jump.arg[0]);
        shaper->has_returned_value = true;
        return;
    }
    write_slots(shaper, ref, 0);
    Frame *frame = &ARRAY_LAST(&shaper->frames);
    if (jump.op == frame->implied) return;
    frame->is_jumped_out_of |= jump.op == OP_BREAK || jump.op == OP_CONTINUE;
    if (jump.op == OP_RETURN) add(shaper, STATEMENT_RETURN, REF_NONE);
    if (jump.op == OP_BREAK) add(shaper, STATEMENT_BREAK, REF_NONE);
    if (jump.op == OP_CONTINUE) {
        add(shaper, STATEMENT_CONTINUE, REF_NONE);
        shaper->frames.items[frame->loop_frame].has_continue = true;
    }
}

static void add_store(Shaper *shaper, Ref ref)
{
    Body *body = shaper->body;
    Inst store = *body_inst(body, ref);
    Ref target = store.arg[0];
    if (store.index) {
        store.op = OP_SWIZZLE;
        store.arg_count = 1;
        store.type = body_type(body, store.arg[1]);
        target = body_add(body, store);
    }
    assignment_add(body, current_block(shaper), ref, target, store.arg[1]);
}

/* `at` is the node, or REF_NONE for one that stands before all instructions. */
static void add_definition(Shaper *shaper, Ref ref, Ref at)
{
    Body *body = shaper->body;
    Inst inst = *body_inst(body, ref);
    if (inst.op == OP_SLOT || inst.op == OP_PARAM) return;
    assignment_add(body, current_block(shaper), at, ref, body_add(body, inst));
}

static void add_node(Shaper *shaper, Ref ref)
{
    Body *body = shaper->body;
    const Node *node = body_node(body, ref);
    Op op = node->inst.op;
    Form form = node->form;
    if (form == FORM_STATEMENT && op_has(op, OPF_OPENS)) {
        open_construct(shaper, ref);
        return;
    }
    declare_unset(shaper, ref);
    if (form == FORM_HELD) add_definition(shaper, ref, ref);
    if (form != FORM_STATEMENT) return;
    if (op_has(op, OPF_DIVIDES | OPF_CLOSES)) {
        end_region(shaper, ref);
        if (op == OP_END) close_construct(shaper, body_inst(body, ref)->opener);
    } else if (op_has(op, OPF_JUMPS)) {
        add_jump(shaper, ref);
    } else if (op == OP_STORE) {
        add_store(shaper, ref);
    } else {
        add(shaper, STATEMENT_EVALUATE, ref);
    }
}

void statements_build(Body *body)
{
    Shaper shaper = {.body = body};
    ARRAY_PUSH(&body->arena, &shaper.frames, (Frame){.implied = OP_RETURN});
    for (Ref ref = body->end; ref < body->nodes.count; ref++)
        if (body_node(body, ref)->form == FORM_HELD) add_definition(&shaper, ref, REF_NONE);
    for (Ref ref = REF_FIRST; ref < body->end; ref++) {
        const Node *node = body_node(body, ref);
        if (node->form >= FORM_HELD || node->declarations) add_node(&shaper, ref);
    }
    /* Compilers want a `return` even in a function that loops for ever. */
    const Type *result = body->func->signature->result;
    if (result != type_void() && !shaper.has_returned_value)
        add(&shaper, STATEMENT_RETURN, body_add(body, (Inst){.op = OP_UNDEFINED, .type = result}));
    body->statements = current_block(&shaper)->first;
}
