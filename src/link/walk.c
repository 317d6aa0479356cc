/* walk.c - visits expressions with stacks of its own, so long chains cost no C stack. */
#include "link/linker.h"

typedef struct Walk {
    Arena arena;
    ARRAY(const Stmt *) lists;
    ARRAY(const Expr *) exprs;
} Walk;

static void push_list(Walk *walk, const Stmt *list)
{
    if (list) ARRAY_PUSH(&walk->arena, &walk->lists, list);
}

static void push_expr(Walk *walk, const Expr *expr)
{
    if (expr) ARRAY_PUSH(&walk->arena, &walk->exprs, expr);
}

void walk_expressions(Linker *linker, const Stmt *list, ExprVisitor *visit, void *data)
{
    Walk walk = {.arena = arena_open(linker->context->heap)};
    push_list(&walk, list);
    while (walk.lists.count) {
        const Stmt *stmt = ARRAY_POP(&walk.lists);
        push_list(&walk, stmt->next);
        if (stmt->kind == STMT_IF) push_list(&walk, stmt->otherwise);
        push_list(&walk, stmt->body);
        if (stmt->kind == STMT_FOR) push_list(&walk, stmt->init);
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
