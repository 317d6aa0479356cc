/* warnings.c - the warnings that follow from the order of statements: a read before any write, a
 * missing return, and what is never used or never written.
 *
 * One walk visits each function in the order of its text, and skips what a constant condition rules
 * out.  A warning needs certainty, not suspicion: a variable counts as set once any earlier
 * statement may have set it, so code that correlates two branches is never blamed. */
#include "front/warnings.h"

#include "front/ast_query.h"

enum { ALL_COMPONENTS = 0xF };

/* A variable that started with no value. */
typedef struct Unset {
    uint32_t components; /* a bit for each that nothing has written; all or none unless a vector */
    uint32_t loop_depth; /* where it was declared */
} Unset;

/* The loop or switch that a `break` would leave. */
typedef struct Exit {
    bool is_taken;
    bool has_default;
} Exit;

typedef struct Walk {
    Diagnostics *diag;
    Arena arena;
    ExprStack chain;
    PointerMap unset; /* Variable to Unset */
    uint32_t unset_count;
    uint32_t loop_depth;
    /* The loop depth at the innermost test that the code being visited depends on. */
    uint32_t guard_depth;
    Exit exit;
    bool loop_continues; /* the innermost loop has a `continue` */
    bool has_branch;     /* so far in this function */
    bool has_derivative; /* so far in the unit */
    bool may_diverge;    /* a derivative may follow a branch, so warn_divergence.c has work to do */
    bool calls_another_unit;
} Walk;

/* Reads and writes. */

static void track(Walk *walk, const Variable *variable)
{
    Unset *unset = ARENA_NEW(&walk->arena, Unset);
    const Type *type = variable->type;
    unset->components = type->kind == TYPE_VECTOR ? (1U << type->rows) - 1 : ALL_COMPONENTS;
    unset->loop_depth = walk->loop_depth;
    pointer_map_put(&walk->arena, &walk->unset, variable, unset);
    walk->unset_count++;
}

static Unset *find_unset(const Walk *walk, const Variable *variable)
{
    if (!walk->unset_count || storage_is_interface(variable->qualifiers.storage)) return NULL;
    Unset *unset = pointer_map_get(&walk->unset, variable);
    return unset && unset->components ? unset : NULL;
}

static void mark_set(Walk *walk, Unset *unset, uint32_t components)
{
    unset->components &= ~components;
    if (!unset->components) walk->unset_count--;
}

/* The components of a variable that `user`, which may be null, takes from it. */
static uint32_t components_taken(const Variable *variable, const Expr *user)
{
    if (variable->type->kind != TYPE_VECTOR) return ALL_COMPONENTS;
    if (user && user->kind == EXPR_SWIZZLE) return swizzle_mask(user->swizzle);
    return (1U << variable->type->rows) - 1;
}

/* In a loop, a read under a test may wait for a later round, and so may a read of some element. */
static bool may_be_set_by_earlier_round(const Walk *walk, const Variable *variable,
                                        const Unset *unset)
{
    if (!(variable->usage & USAGE_WRITTEN)) return false;
    bool is_array = variable->type->traits & HOLDS_ARRAY;
    return (is_array ? walk->loop_depth : walk->guard_depth) > unset->loop_depth;
}

static void note_read(Walk *walk, const Expr *use, const Expr *user)
{
    const Variable *variable = use->variable;
    Unset *unset = find_unset(walk, variable);
    if (!unset || (components_taken(variable, user) & ~unset->components)) return;
    if (may_be_set_by_earlier_round(walk, variable, unset)) return;

    if (unset->components == components_taken(variable, NULL) || !user)
        diag_warning(walk->diag, WARNING_UNINITIALIZED, use->span, "'%s' is read before it is set",
                     variable->name->text);
    else
        diag_warning(walk->diag, WARNING_UNINITIALIZED, user->span,
                     "this part of '%s' is read before it is set", variable->name->text);
    diag_note(walk->diag, variable->span, "declared here%s",
              storage_is_param(variable->qualifiers.storage) ? "; did you mean 'inout'?" : "");
    mark_set(walk, unset, ALL_COMPONENTS);
}

static void visit(Walk *walk, const Expr *expr);

static void note_write(Walk *walk, const Expr *place, bool reads_too)
{
    const Expr *user = NULL;
    for (; expr_selects_part(place); user = place, place = place->operands[0])
        if (place->kind == EXPR_INDEX) visit(walk, place->operands[1]);
    if (place->kind != EXPR_VARIABLE) return;
    if (reads_too) note_read(walk, place, user);
    Unset *unset = find_unset(walk, place->variable);
    if (unset) mark_set(walk, unset, components_taken(place->variable, user));
}

/* Expressions. */

static void visit_guarded_operands(Walk *walk, const Expr *expr)
{
    uint32_t guard_depth = walk->guard_depth;
    walk->guard_depth = walk->loop_depth;
    walk->has_branch = true;
    for (uint32_t i = 1; i < expr->operand_count; i++) {
        bool runs_if = expr->kind == EXPR_CONDITIONAL ? i == 1 : expr->op == OP_AND;
        if (!expr_is_constant_bool(expr->operands[0], !runs_if)) visit(walk, expr->operands[i]);
    }
    walk->guard_depth = guard_depth;
}

/* An `inout` argument is not taken as a read: the function may well write it first. */
static void visit_writes(Walk *walk, const Expr *expr)
{
    bool is_update =
        expr->kind >= EXPR_ASSIGN && expr->kind <= EXPR_POST_STEP && expr->op != OP_NONE;
    for (uint32_t i = 0; i < expr->operand_count; i++)
        if (expr_writes_operand(expr, i)) note_write(walk, expr->operands[i], is_update);
    if (expr->kind == EXPR_CALL && !expr->function->is_defined) walk->calls_another_unit = true;
}

/* Not those that are written; nor a whole struct that is passed on, of which generated code sets
 * only what the function happens to need. */
static bool reads_operand(const Expr *expr, uint32_t index)
{
    if (!expr->has_effects) return true;
    const Expr *operand = expr->operands[index];
    if (expr->kind == EXPR_CALL && operand->kind == EXPR_VARIABLE &&
        operand->type->kind == TYPE_STRUCT)
        return false;
    return !expr_writes_operand(expr, index);
}

/* All of an expression but the reading of its first operand. */
static void visit_rest(Walk *walk, const Expr *expr)
{
    if (expr->kind == EXPR_CONDITIONAL || expr->kind == EXPR_SHORT_CIRCUIT) {
        visit_guarded_operands(walk, expr);
        return;
    }
    bool is_arithmetic = expr->kind == EXPR_OPERATION || expr->kind == EXPR_ASSIGN;
    for (uint32_t i = 0; i < expr->operand_count; i++) {
        const Expr *operand = expr->operands[i];
        if (is_arithmetic && operand->value) warn_about_constant_operand(walk->diag, expr, i);
        if (i > 0 && reads_operand(expr, i)) visit(walk, operand);
    }
    if (expr->has_effects) visit_writes(walk, expr);
    if (expr_takes_derivative(expr) || (expr->kind == EXPR_CALL && walk->has_derivative)) {
        walk->has_derivative = true;
        walk->may_diverge |= walk->has_branch;
    }
}

static bool reads_first_operand(const Expr *expr)
{
    if (!expr->operand_count || expr->kind == EXPR_LITERAL) return false;
    return expr->op != OP_ARRAY_LENGTH && reads_operand(expr, 0);
}

static void visit(Walk *walk, const Expr *expr)
{
    uint32_t base = walk->chain.count;
    const Expr *user = NULL;
    for (; reads_first_operand(expr); user = expr, expr = expr->operands[0])
        ARRAY_PUSH(&walk->arena, &walk->chain, expr);

    if (expr->kind == EXPR_VARIABLE)
        note_read(walk, expr, user);
    else if (expr->kind != EXPR_LITERAL)
        visit_rest(walk, expr);
    while (walk->chain.count > base) {
        expr = ARRAY_POP(&walk->chain);
        if (expr->operand_count > 1 || !expr_selects_part(expr)) visit_rest(walk, expr);
    }
}

/* Statements.  Each function returns whether control may pass on to what follows. */

static bool visit_list(Walk *walk, const Stmt *list, bool is_reached);

static void visit_declaration(Walk *walk, const Stmt *stmt)
{
    const Variable *variable = stmt->variable;
    if (stmt->expr) {
        visit(walk, stmt->expr);
        if (stmt->expr->value)
            warn_about_stored_literal(walk->diag, stmt->expr, variable->qualifiers.precision);
    } else if (!variable->value && variable->usage) {
        track(walk, variable);
    }
    bool is_local = variable->qualifiers.storage == STORAGE_LOCAL;
    if (is_local && !variable->usage && !variable->value &&
        !(stmt->expr && stmt->expr->has_effects))
        diag_warning(walk->diag, WARNING_UNUSED_VARIABLE, variable->span, "'%s' is never used",
                     variable->name->text);
}

static bool visit_if(Walk *walk, const Stmt *stmt)
{
    uint32_t guard_depth = walk->guard_depth;
    bool passes = false;
    bool some_branch_jumps = false;
    for (;; stmt = stmt->otherwise) {
        visit(walk, stmt->expr);
        walk->guard_depth = walk->loop_depth;
        if (!expr_is_constant_bool(stmt->expr, false)) {
            bool body_passes = visit_list(walk, stmt->body, true);
            passes |= body_passes;
            some_branch_jumps |= !body_passes;
        }
        if (expr_is_constant_bool(stmt->expr, true)) break;
        const Stmt *otherwise = stmt->otherwise;
        if (otherwise && otherwise->kind == STMT_IF && !otherwise->next) continue;
        passes |= visit_list(walk, otherwise, true);
        break;
    }
    /* What follows `if (...) continue;` depends on the test too. */
    if (!some_branch_jumps) walk->guard_depth = guard_depth;
    return passes;
}

static bool visit_loop(Walk *walk, const Stmt *stmt)
{
    if (stmt->kind == STMT_FOR) visit_list(walk, stmt->init, true);
    bool outer_continues = walk->loop_continues;
    walk->loop_continues = false;
    walk->loop_depth++;
    if (stmt->kind == STMT_FOR && stmt->expr) visit(walk, stmt->expr);
    bool reaches_test =
        visit_list(walk, stmt->body, true) || walk->loop_continues || stmt->kind == STMT_FOR;
    if (stmt->kind == STMT_FOR && stmt->step) visit(walk, stmt->step);
    if (stmt->kind == STMT_DO) visit(walk, stmt->expr);
    walk->loop_depth--;
    walk->loop_continues = outer_continues;
    return walk->exit.is_taken ||
           (reaches_test && stmt->expr && !expr_is_constant_bool(stmt->expr, true));
}

static bool visit_switch(Walk *walk, const Stmt *stmt)
{
    visit(walk, stmt->expr);
    walk->guard_depth = walk->loop_depth;
    return visit_list(walk, stmt->body, false) || walk->exit.is_taken || !walk->exit.has_default;
}

static bool visit_breakable(Walk *walk, const Stmt *stmt)
{
    Exit outer = walk->exit;
    uint32_t guard_depth = walk->guard_depth;
    walk->exit = (Exit){0};
    bool passes = stmt->kind == STMT_SWITCH ? visit_switch(walk, stmt) : visit_loop(walk, stmt);
    walk->exit = outer;
    walk->guard_depth = guard_depth;
    return passes;
}

static bool visit_statement(Walk *walk, const Stmt *stmt)
{
    switch (stmt->kind) {
    case STMT_DECLARE: visit_declaration(walk, stmt); return true;
    case STMT_BLOCK: return visit_list(walk, stmt->body, true);
    case STMT_IF: walk->has_branch = true; return visit_if(walk, stmt);
    case STMT_FOR:
    case STMT_DO:
    case STMT_SWITCH: walk->has_branch = true; return visit_breakable(walk, stmt);
    case STMT_CASE: walk->exit.has_default |= !stmt->expr; return true;
    case STMT_BREAK: walk->exit.is_taken = true; return false;
    case STMT_CONTINUE: walk->loop_continues = true; return false;
    case STMT_DISCARD: return false;
    default:
        if (stmt->expr) visit(walk, stmt->expr);
        return stmt->kind != STMT_RETURN;
    }
}

static bool visit_list(Walk *walk, const Stmt *list, bool is_reached)
{
    for (const Stmt *stmt = list; stmt; stmt = stmt->next)
        if (is_reached || stmt->kind == STMT_CASE) is_reached = visit_statement(walk, stmt);
    return is_reached;
}

/* Functions and the interface. */

static void visit_function(Walk *walk, const Function *function)
{
    const Signature *signature = &function->signature;
    walk->unset_count = 0;
    walk->has_branch = false;
    for (uint32_t i = 0; i < signature->param_count; i++)
        if (signature->params[i]->qualifiers.storage == STORAGE_PARAM_OUT)
            track(walk, signature->params[i]);
    if (visit_list(walk, function->body, true) && signature->result->kind != TYPE_VOID)
        diag_warning(walk->diag, WARNING_MISSING_RETURN, signature->span,
                     "'%s' can reach its end without returning a value", signature->name->text);
}

/* Before GLSL 1.30 and in ES 1.00, nothing but the rasterizer can follow a vertex shader. */
static bool must_write_position(const Dialect *dialect)
{
    return dialect->stage == STAGE_VERTEX && !dialect_since(dialect, 130, 300);
}

static void check_outputs(Diagnostics *diag, const Unit *unit)
{
    bool writes_position = false;
    ARRAY_FOR(i, &unit->interface.globals) {
        const Variable *variable = unit->interface.globals.items[i];
        if (variable->qualifiers.storage != STORAGE_OUTPUT) continue;
        if (variable->usage & USAGE_WRITTEN) {
            writes_position |= variable->builtin == BUILTIN_POSITION;
        } else if (!variable->builtin && !(variable->qualifiers.flags & QUALIFIER_FETCHED)) {
            const Name *name =
                variable->name ? variable->name : type_innermost(variable->type)->record->name;
            diag_warning(diag, WARNING_UNWRITTEN_OUTPUT, variable->span,
                         "output '%s' is never written", name->text);
        }
    }
    if (!writes_position && must_write_position(&unit->interface.dialect))
        diag_warning(diag, WARNING_UNWRITTEN_OUTPUT, unit->main->signature.span,
                     "'gl_Position' is never written");
}

void warn_about_unit(Context *context, const Unit *unit)
{
    Walk walk = {.diag = &context->diag, .arena = arena_open(context->heap)};
    visit_list(&walk, unit->initializers, true);
    ARRAY_FOR(i, &unit->functions)
        if (unit->functions.items[i]->is_defined) visit_function(&walk, unit->functions.items[i]);
    arena_close(&walk.arena);

    if (unit->main && !walk.calls_another_unit) check_outputs(walk.diag, unit);
    if (unit->interface.dialect.stage == STAGE_FRAGMENT && walk.may_diverge &&
        diag_wants(walk.diag, WARNING_DIVERGENT_DERIVATIVE))
        warn_about_divergence(context, unit);
}
