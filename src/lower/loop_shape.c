/* loop_shape.c - tells from the syntax which loops are counted.
 *
 * Every loop that Appendix A of ES 1.00 allows is recognized here, so it is a FOR even when nothing
 * is optimized.  opt/count_loops.c finds more, once variables are values. */
#include "front/ast_query.h"
#include "lower/lowering.h"

enum { MAX_FIXED_DEPTH = 6 };

/* Whether the expression has one value throughout the loop that declares `index`. */
static bool is_fixed(Lowering *l, const Expr *expr, const Variable *index, uint32_t depth)
{
    if (is_pure_constant(expr)) return true;
    if (expr->has_effects || depth == MAX_FIXED_DEPTH) return false;
    if (expr->kind == EXPR_VARIABLE)
        return expr->variable != index && lower_is_fixed(l, expr->variable);
    if (expr->kind == EXPR_OPERATION && op_has(expr->op, OPF_READS_MEMORY)) return false;
    for (uint32_t i = 0; i < expr->operand_count; i++) {
        if (!is_fixed(l, expr->operands[i], index, depth + 1)) return false;
    }
    return true;
}

static bool may_write_operand(const Expr *expr, uint32_t i)
{
    switch (expr->kind) {
    case EXPR_ASSIGN:
    case EXPR_PRE_STEP:
    case EXPR_POST_STEP: return i == 0;
    case EXPR_CALL:
        return expr->function->signature.params[i]->qualifiers.storage != STORAGE_PARAM_IN;
    case EXPR_CALL_SUBROUTINE: return true;
    case EXPR_OPERATION: return intrinsic_takes_place(expr->op, i);
    default: return false;
    }
}

/* `scalar` can only be written whole, or through swizzles. */
static bool expr_writes(const Expr *expr, const Variable *scalar)
{
    for (; expr && expr->has_effects; expr = expr->operand_count ? expr->operands[0] : NULL) {
        for (uint32_t i = 0; i < expr->operand_count; i++) {
            if (i && expr_writes(expr->operands[i], scalar)) return true;
            if (!may_write_operand(expr, i)) continue;
            const Expr *target = expr->operands[i];
            while (target->kind == EXPR_SWIZZLE || target->kind == EXPR_INDEX)
                target = target->operands[0];
            if (expr_is_variable(target, scalar)) return true;
        }
    }
    return false;
}

typedef bool StmtTest(const Stmt *stmt, const Variable *variable);

/* Whether the test holds for a statement of the list, or one inside; loops are entered if asked. */
static bool any_statement(const Stmt *list, StmtTest *test, const Variable *variable,
                          bool enter_loops)
{
    while (list) {
        const Stmt *stmt = list;
        list = stmt->next;
        if (!enter_loops && (stmt->kind == STMT_FOR || stmt->kind == STMT_DO)) continue;
        if (test(stmt, variable) || any_statement(stmt->body, test, variable, enter_loops))
            return true;
        const Stmt *other = stmt->kind == STMT_IF    ? stmt->otherwise
                            : stmt->kind == STMT_FOR ? stmt->init
                                                     : NULL;
        if (!list)
            list = other;
        else if (any_statement(other, test, variable, enter_loops))
            return true;
    }
    return false;
}

static bool stmt_writes(const Stmt *stmt, const Variable *scalar)
{
    return expr_writes(stmt->expr, scalar) || expr_writes(stmt->step, scalar);
}

static bool stmt_continues(const Stmt *stmt, const Variable *unused)
{
    (void)unused;
    return stmt->kind == STMT_CONTINUE;
}

bool lower_body_continues(const Stmt *body)
{
    return any_statement(body, stmt_continues, NULL, false);
}

static bool match_test(const Expr *test, CountedHeader *header)
{
    if (test->kind != EXPR_OPERATION || !op_is_comparison(test->op)) return false;
    bool index_is_first = expr_is_variable(test->operands[0], header->index);
    header->compare = index_is_first ? test->op : op_swapped(test->op);
    header->bound = test->operands[index_is_first];
    return index_is_first || expr_is_variable(test->operands[1], header->index);
}

/* i++, i -= step, i = i + step and their kin. */
static bool match_step(const Expr *step, CountedHeader *header)
{
    if (step->kind != EXPR_PRE_STEP && step->kind != EXPR_POST_STEP && step->kind != EXPR_ASSIGN)
        return false;
    if (step->op == OP_NONE && expr_is_variable(step->operands[0], header->index) &&
        step->operands[1]->kind == EXPR_OPERATION)
        step = step->operands[1];
    if (step->op != OP_ADD && step->op != OP_SUB) return false;
    header->counts_down = step->op == OP_SUB;
    header->step = step->operand_count == 2 ? step->operands[1] : NULL;
    return expr_is_variable(step->operands[0], header->index);
}

bool lower_match_counted(Lowering *l, const Stmt *loop, CountedHeader *header)
{
    const Stmt *init = loop->init;
    if (!init || init->next || init->kind != STMT_DECLARE || !init->expr || !loop->expr ||
        !loop->step)
        return false;
    Variable *index = init->variable;
    if (index->type->kind != TYPE_SCALAR || index->qualifiers.flags) return false;
    *header = (CountedHeader){.index = index, .start = init->expr};
    return match_test(loop->expr, header) && match_step(loop->step, header) &&
           is_fixed(l, header->bound, index, 0) &&
           (!header->step || is_fixed(l, header->step, index, 0)) &&
           !any_statement(loop->body, stmt_writes, index, true);
}
