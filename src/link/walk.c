/* walk.c - visits statements and expressions on stacks of its own, so that long chains cost no C
 * stack. */
#include "link/linker.h"

typedef struct Walk {
    Arena arena;
    ARRAY(Stmt *) lists;
    ARRAY(const Expr *) exprs;
} Walk;

static void push_list(Walk *walk, Stmt *list)
{
    if (list) ARRAY_PUSH(&walk->arena, &walk->lists, list);
}

static void push_expr(Walk *walk, const Expr *expr)
{
    if (expr) ARRAY_PUSH(&walk->arena, &walk->exprs, expr);
}

static void push_parts(Walk *walk, const Stmt *stmt)
{
    push_list(walk, stmt->next);
    if (stmt->kind == STMT_IF) push_list(walk, stmt->otherwise);
    push_list(walk, stmt->body);
    if (stmt->kind == STMT_FOR) push_list(walk, stmt->init);
}

void walk_expressions(Linker *linker, const Function *function, ExprVisitor *visit, void *data)
{
    Walk walk = {.arena = arena_open(linker->context->heap)};
    for (push_list(&walk, function->body); walk.lists.count;) {
        const Stmt *stmt = ARRAY_POP(&walk.lists);
        push_parts(&walk, stmt);
        push_expr(&walk, stmt->step);
        push_expr(&walk, stmt->expr);
        while (walk.exprs.count) {
            const Expr *expr = ARRAY_POP(&walk.exprs);
            visit(data, expr);
            for (uint32_t i = expr->operand_count; i--;)
                push_expr(&walk, expr->operands[i]);
        }
    }
    arena_close(&walk.arena);
}

void walk_dropping_dead_branches(Linker *linker, const Function *function)
{
    Walk walk = {.arena = arena_open(linker->context->heap)};
    for (push_list(&walk, function->body); walk.lists.count;) {
        Stmt *stmt = ARRAY_POP(&walk.lists);
        if (stmt->kind == STMT_IF && stmt->expr->value)
            *(stmt->expr->value->bits ? &stmt->otherwise : &stmt->body) = NULL;
        push_parts(&walk, stmt);
    }
    arena_close(&walk.arena);
}
