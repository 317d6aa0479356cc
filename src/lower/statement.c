/* statement.c - lowers statements.  What a construct changes stays in memory, so none
 * has a slot. */
#include "front/ast_query.h"
#include "lower/probes.h"

static void set_site(Lowering *l, const Stmt *stmt)
{
    l->b->site = (Site){.pos = stmt->span.begin};
}

static void jump(Lowering *l, Op op)
{
    build_jump(l->b, op, NULL, 0);
}

static void lower_declaration(Lowering *l, const Stmt *stmt, bool may_bind)
{
    if (!stmt->expr && l->is_probed)
        lower_probe(l, PROBE_DECLARATION, stmt->span, lower_variable(l, stmt->variable));
    if (!stmt->expr || stmt->variable->value) return;
    Ref value = lower_value(l, stmt->expr);
    set_site(l, stmt);
    Variable *variable = stmt->variable;
    if (may_bind && lower_binds_values_to(l, variable)) {
        builder_name(l->b, value, variable->name);
        lower_bind(l, variable, value);
    } else {
        Ref place = lower_variable(l, variable);
        build_store(l->b, place, SWIZZLE_EMPTY, value);
        lower_probe(l, PROBE_ASSIGNMENT, stmt->span, place);
    }
}

static void lower_rebinding(Lowering *l, Variable *variable, const Expr *assignment)
{
    Builder *b = l->b;
    const Expr *target = assignment->operands[0];
    Ref value = lower_value(l, assignment->operands[1]);
    if (assignment->op != OP_NONE) {
        Ref args[] = {lower_value(l, target), value};
        lower_set_site(l, assignment);
        value = build_op(b, assignment->op, assignment->type, args, 2);
    }
    if (target->kind == EXPR_SWIZZLE) {
        Ref whole = lower_value(l, target->operands[0]);
        lower_set_site(l, target->operands[0]);
        value = build_with_components(b, whole, target->swizzle, value);
    }
    builder_name(b, value, variable->name);
    lower_bind(l, variable, value);
}

static void lower_expression_statement(Lowering *l, const Expr *expr)
{
    Variable *assigned = expr_assigned_variable(expr);
    if (assigned && lower_binds_values_to(l, assigned))
        lower_rebinding(l, assigned, expr);
    else if (expr->has_effects)
        lower_value(l, expr);
}

static void lower_if(Lowering *l, const Stmt *stmt)
{
    uint32_t depth = 0;
    do {
        Ref condition = lower_value(l, stmt->expr);
        set_site(l, stmt);
        lower_probe(l, PROBE_CONDITION, stmt->span, condition);
        build_if(l->b, condition, NULL, 0);
        lower_statements(l, stmt->body);
        jump(l, OP_YIELD);
        build_else(l->b);
        depth++;
        stmt = stmt->otherwise;
    } while (stmt && stmt->kind == STMT_IF && !stmt->next);

    lower_statements(l, stmt);
    while (depth--)
        build_end_if(l->b);
}

/* ---- Loops ---- */

static void break_unless(Lowering *l, const Expr *condition)
{
    if (!condition || (is_pure_constant(condition) && condition->value->bits)) return;
    build_if(l->b, lower_value(l, condition), NULL, 0);
    jump(l, OP_YIELD);
    build_else(l->b);
    jump(l, OP_BREAK);
    build_end(l->b);
}

static void lower_continue(Lowering *l)
{
    if (l->loop_step && l->b->is_reachable) lower_value(l, l->loop_step);
    jump(l, OP_CONTINUE);
}

static void open_loop(Lowering *l, const Stmt *stmt)
{
    set_site(l, stmt);
    lower_probe(l, PROBE_LOOP, stmt->span, REF_NONE);
    build_open(l->b, &(Inst){.op = OP_LOOP, .type = type_void()}, NULL, 0);
}

/* Lowers the body, then `last_test`, and closes the loop.  `index` is that of a counted one. */
static void finish_loop(Lowering *l, const Stmt *loop, const Expr *last_test, Ref index)
{
    const Expr *outer_step = l->loop_step;
    l->loop_step = index ? NULL : loop->step;
    lower_probe(l, PROBE_ROUND, loop->span, index);
    lower_statements(l, loop->body);
    if (l->b->is_reachable) break_unless(l, last_test);
    lower_continue(l);
    l->loop_step = outer_step;
    build_end(l->b);
    lower_probe(l, PROBE_LOOP_END, loop->span, REF_NONE);
}

static void lower_counted_for(Lowering *l, const Stmt *stmt, const CountedHeader *header)
{
    const Variable *index = header->index;
    Ref args[3];
    args[0] = lower_value(l, header->start);
    args[1] = lower_value(l, header->bound);
    args[2] = header->step ? lower_value(l, header->step) : build_number(l->b, index->type, 1);
    l->b->site =
        (Site){stmt->span.begin, ir_precision(l->module, index->qualifiers.precision), false};
    if (header->counts_down) args[2] = build_unary(l->b, OP_NEG, args[2]);

    Inst shape = {.op = OP_FOR,
                  .compare = header->compare,
                  .type = index->type,
                  .arg = args,
                  .name = index->name};
    lower_probe(l, PROBE_LOOP, stmt->span, REF_NONE);
    Ref loop = build_open(l->b, &shape, NULL, 0);
    lower_bind(l, index, loop);
    finish_loop(l, stmt, NULL, loop);
}

static void lower_for(Lowering *l, const Stmt *stmt)
{
    CountedHeader header;
    if (lower_match_counted(l, stmt, &header)) {
        lower_counted_for(l, stmt, &header);
        return;
    }
    lower_statements(l, stmt->init);
    open_loop(l, stmt);
    break_unless(l, stmt->expr);
    finish_loop(l, stmt, NULL, REF_NONE);
}

static void lower_do(Lowering *l, const Stmt *stmt)
{
    if (!lower_body_continues(stmt->body)) {
        open_loop(l, stmt);
        finish_loop(l, stmt, stmt->expr, REF_NONE);
        return;
    }
    /* A `continue` inside a switch could not leave the loop if the test failed there.  So the test
     * stands at the top, and the first round skips it. */
    Builder *b = l->b;
    const Type *boolean = type_scalar(SCALAR_BOOL);
    const Name *name = name_intern_string(&l->module->context->names, "repeated");
    Ref repeated = ir_local(l->module, name, boolean, PRECISION_NONE);
    build_store(b, repeated, SWIZZLE_EMPTY, build_number(b, boolean, 0));
    open_loop(l, stmt);
    build_if(b, build_load(b, repeated), NULL, 0);
    break_unless(l, stmt->expr);
    build_end_if(b);
    build_store(b, repeated, SWIZZLE_EMPTY, build_number(b, boolean, 1));
    finish_loop(l, stmt, NULL, REF_NONE);
}

/* ---- Switches ---- */

static void lower_statement(Lowering *l, const Stmt *stmt);

/* Opens one region for a run of labels, and returns the statement after them. */
static const Stmt *lower_labels(Lowering *l, const Stmt *stmt, bool *has_default)
{
    ARRAY(Ref) labels = {0};
    bool is_default = false;
    jump(l, OP_FALL_THROUGH);
    set_site(l, stmt);
    for (; stmt && stmt->kind == STMT_CASE; stmt = stmt->next) {
        is_default |= !stmt->expr;
        if (stmt->expr)
            ARRAY_PUSH(&l->scratch, &labels,
                       ir_constant(l->module, stmt->expr->type, stmt->expr->value));
    }
    build_case(l->b, labels.items, labels.count, is_default);
    *has_default |= is_default;
    return stmt;
}

static void lower_switch(Lowering *l, const Stmt *stmt)
{
    Ref selector = lower_value(l, stmt->expr);
    lower_probe(l, PROBE_CONDITION, stmt->span, selector);
    if (!stmt->body) return;
    set_site(l, stmt);
    build_open(l->b, &(Inst){.op = OP_SWITCH, .type = type_void(), .arg = &selector}, NULL, 0);

    bool has_default = false;
    for (const Stmt *inner = stmt->body; inner;) {
        if (inner->kind == STMT_CASE) {
            inner = lower_labels(l, inner, &has_default);
            continue;
        }
        /* A variable that one case declares is in scope in the next, where no value would be
         * visible. */
        if (l->b->is_reachable && inner->kind == STMT_DECLARE)
            lower_declaration(l, inner, false);
        else if (l->b->is_reachable)
            lower_statement(l, inner);
        inner = inner->next;
    }
    jump(l, OP_BREAK);
    if (!has_default) {
        build_case(l->b, NULL, 0, true);
        jump(l, OP_BREAK);
    }
    build_end(l->b);
}

/* ---- Statements ---- */

static void lower_return(Lowering *l, const Stmt *stmt)
{
    Ref value = stmt->expr ? lower_value(l, stmt->expr) : REF_NONE;
    set_site(l, stmt);
    lower_probe(l, PROBE_RETURN, stmt->span, value);
    build_jump(l->b, OP_RETURN, &value, value != REF_NONE);
}

static void lower_statement(Lowering *l, const Stmt *stmt)
{
    set_site(l, stmt);
    if (UNLIKELY(l->is_probed)) lower_probe_statement(l, stmt);
    switch (stmt->kind) {
    case STMT_EXPRESSION: lower_expression_statement(l, stmt->expr); break;
    case STMT_DECLARE: lower_declaration(l, stmt, true); break;
    case STMT_BLOCK: lower_statements(l, stmt->body); break;
    case STMT_IF: lower_if(l, stmt); break;
    case STMT_FOR: lower_for(l, stmt); break;
    case STMT_DO: lower_do(l, stmt); break;
    case STMT_SWITCH: lower_switch(l, stmt); break;
    case STMT_CASE: break; /* taken by its switch */
    case STMT_BREAK: jump(l, OP_BREAK); break;
    case STMT_CONTINUE: lower_continue(l); break;
    case STMT_RETURN: lower_return(l, stmt); break;
    case STMT_DISCARD: build_op(l->b, OP_DISCARD, type_void(), NULL, 0); break;
    case STMT_DEMOTE: build_op(l->b, OP_DEMOTE, type_void(), NULL, 0); break;
    }
}

void lower_statements(Lowering *l, const Stmt *list)
{
    for (; list && l->b->is_reachable; list = list->next)
        lower_statement(l, list);
}
