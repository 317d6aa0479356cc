/* warn_divergence.c - derivatives, and lookups that pick their own level, in code that only some
 * fragments of a quad run (GLSL 4.60 sections 8.9 and 8.14.1).
 *
 * The walk follows each function in the order of its text, and knows which variables differ between
 * neighbours: those made from an input that is not flat.  What it cannot tell, such as a parameter
 * in a test, or a value that a loop carries backwards, it takes to be the same in all, and stays
 * quiet. */
#include "front/ast_query.h"
#include "front/warnings.h"

/* Ordered, so a value has the greatest among its operands. */
typedef enum Spread { SPREAD_UNIFORM, SPREAD_UNKNOWN, SPREAD_VARYING } Spread;

typedef struct Summary {
    Spread result;
    const Expr *derivative; /* one that a call is likely to run, or NULL */
} Summary;

/* Tests that differ between neighbours, or NULL, by how far their influence reaches. */
typedef struct Control {
    const Expr *branch; /* to the end of the construct that it controls */
    const Expr *jump;   /* a `break` or `continue` under it: to the end of the loop or switch */
    const Expr *leave;  /* a `return` under it: to the end of the function */
} Control;

typedef struct Walk {
    Diagnostics *diag;
    Arena arena;
    ExprStack chain;
    PointerMap spreads;   /* Variable to Spread */
    PointerMap summaries; /* Function to Summary */
    Summary *summary;
    Control control;
    const Expr *reported; /* the test of the last warning: each gets only one */
} Walk;

static const Expr *divergent_test(const Walk *walk)
{
    const Control *control = &walk->control;
    return control->branch ? control->branch : control->jump ? control->jump : control->leave;
}

static Spread spread_of_variable(const Walk *walk, const Variable *variable)
{
    const Qualifiers *qualifiers = &variable->qualifiers;
    if (qualifiers->storage == STORAGE_INPUT) {
        bool is_flat = qualifiers->interpolation == INTERPOLATION_FLAT ||
                       !(variable->type->traits & HOLDS_FLOAT);
        return is_flat ? SPREAD_UNIFORM : SPREAD_VARYING;
    }
    if (qualifiers->storage == STORAGE_UNIFORM || variable->value) return SPREAD_UNIFORM;
    const Spread *known = pointer_map_get(&walk->spreads, variable);
    return known ? *known : SPREAD_UNKNOWN;
}

static void set_spread(Walk *walk, const Variable *variable, Spread spread)
{
    Spread *known = pointer_map_get(&walk->spreads, variable);
    if (!known) {
        known = ARENA_NEW(&walk->arena, Spread);
        pointer_map_put(&walk->arena, &walk->spreads, variable, known);
    }
    *known = spread;
}

static void note_derivative(Walk *walk, const Expr *user, const Expr *derivative)
{
    const Expr *test = divergent_test(walk);
    if (!test && !walk->summary->derivative) walk->summary->derivative = derivative;
    if (!test || test == walk->reported) return;
    walk->reported = test;

    const char *name = builtin_name(derivative->builtin);
    diag_warning(walk->diag, WARNING_DIVERGENT_DERIVATIVE, user->span,
                 "%s'%s' is undefined where only some neighbouring fragments run",
                 derivative->op == OP_TEXTURE ? "the mipmap level of " : "", name);
    if (user != derivative) diag_note(walk->diag, derivative->span, "'%s' is called here", name);
    diag_note(walk->diag, test->span, "this test differs between fragments");
}

static Spread visit(Walk *walk, const Expr *expr);

/* Returns what to put back in `control.branch` after the code that the test controls. */
static const Expr *enter_branch(Walk *walk, const Expr *test, Spread spread)
{
    const Expr *outer = walk->control.branch;
    if (spread == SPREAD_VARYING && !outer) walk->control.branch = test;
    return outer;
}

static void note_writes(Walk *walk, const Expr *expr, Spread spread)
{
    for (uint32_t i = 0; i < expr->operand_count; i++) {
        if (!expr_writes_operand(expr, i)) continue;
        const Variable *variable = expr_root_variable(expr->operands[i]);
        if (variable) set_spread(walk, variable, spread);
    }
}

/* All of an expression but its first operand, which has the spread given. */
static Spread visit_rest(Walk *walk, const Expr *expr, Spread first)
{
    bool is_branch = expr->kind == EXPR_CONDITIONAL || expr->kind == EXPR_SHORT_CIRCUIT;
    const Expr *outer = is_branch ? enter_branch(walk, expr->operands[0], first) : NULL;
    bool replaces_variable = expr->kind == EXPR_ASSIGN && expr->op == OP_NONE &&
                             expr->operands[0]->kind == EXPR_VARIABLE;
    Spread spread = replaces_variable ? SPREAD_UNIFORM : first;
    for (uint32_t i = 1; i < expr->operand_count; i++) {
        Spread operand = visit(walk, expr->operands[i]);
        spread = MAX(spread, operand);
    }
    if (is_branch) walk->control.branch = outer;

    if (expr_takes_derivative(expr) && spread != SPREAD_UNIFORM) note_derivative(walk, expr, expr);
    if (expr->kind == EXPR_CALL) {
        const Summary *callee = pointer_map_get(&walk->summaries, expr->function);
        if (callee && callee->derivative) note_derivative(walk, expr, callee->derivative);
        spread = MAX(spread, callee ? callee->result : SPREAD_UNKNOWN);
    }
    if (expr->has_effects) note_writes(walk, expr, spread);
    return spread;
}

static Spread visit(Walk *walk, const Expr *expr)
{
    uint32_t base = walk->chain.count;
    for (; expr->operand_count && !expr->value; expr = expr->operands[0])
        ARRAY_PUSH(&walk->arena, &walk->chain, expr);

    Spread spread = SPREAD_UNIFORM;
    if (expr->kind == EXPR_VARIABLE)
        spread = spread_of_variable(walk, expr->variable);
    else if (!expr->value)
        spread = visit_rest(walk, expr, SPREAD_UNIFORM);
    while (walk->chain.count > base)
        spread = visit_rest(walk, ARRAY_POP(&walk->chain), spread);
    return spread;
}

static void visit_list(Walk *walk, const Stmt *list);

static void visit_if(Walk *walk, const Stmt *stmt)
{
    const Expr *outer = walk->control.branch;
    for (; stmt && stmt->kind == STMT_IF; stmt = stmt->otherwise) {
        enter_branch(walk, stmt->expr, visit(walk, stmt->expr));
        if (!expr_is_constant_bool(stmt->expr, false)) visit_list(walk, stmt->body);
        if (expr_is_constant_bool(stmt->expr, true)) break;
        const Stmt *otherwise = stmt->otherwise;
        if (otherwise && (otherwise->kind != STMT_IF || otherwise->next)) {
            visit_list(walk, otherwise);
            break;
        }
    }
    walk->control.branch = outer;
}

static void visit_breakable(Walk *walk, const Stmt *stmt)
{
    Control outer = walk->control;
    if (stmt->kind == STMT_FOR) visit_list(walk, stmt->init);
    if (stmt->kind != STMT_DO && stmt->expr)
        enter_branch(walk, stmt->expr, visit(walk, stmt->expr));
    visit_list(walk, stmt->body);
    if (stmt->kind == STMT_FOR && stmt->step) visit(walk, stmt->step);
    if (stmt->kind == STMT_DO) visit(walk, stmt->expr);
    walk->control.branch = outer.branch;
    walk->control.jump = outer.jump;
}

static void visit_statement(Walk *walk, const Stmt *stmt)
{
    Control *control = &walk->control;
    switch (stmt->kind) {
    case STMT_EXPRESSION: visit(walk, stmt->expr); break;
    case STMT_DECLARE:
        set_spread(walk, stmt->variable, stmt->expr ? visit(walk, stmt->expr) : SPREAD_UNIFORM);
        break;
    case STMT_BLOCK: visit_list(walk, stmt->body); break;
    case STMT_IF: visit_if(walk, stmt); break;
    case STMT_FOR:
    case STMT_DO:
    case STMT_SWITCH: visit_breakable(walk, stmt); break;
    case STMT_BREAK:
    case STMT_CONTINUE:
        if (!control->jump) control->jump = control->branch;
        break;
    case STMT_RETURN: {
        Spread result = stmt->expr ? visit(walk, stmt->expr) : SPREAD_UNIFORM;
        walk->summary->result = MAX(walk->summary->result, result);
        if (!control->leave) control->leave = control->branch;
        break;
    }
    default: break;
    }
}

static void visit_list(Walk *walk, const Stmt *list)
{
    for (const Stmt *stmt = list; stmt; stmt = stmt->next)
        visit_statement(walk, stmt);
}

void warn_about_divergence(Context *context, const Unit *unit)
{
    Walk walk = {.diag = &context->diag, .arena = arena_open(context->heap)};
    ARRAY_FOR(i, &unit->functions) {
        const Function *function = unit->functions.items[i];
        walk.summary = ARENA_NEW(&walk.arena, Summary);
        walk.control = (Control){0};
        visit_list(&walk, function->body);
        pointer_map_put(&walk.arena, &walk.summaries, function, walk.summary);
    }
    arena_close(&walk.arena);
}
