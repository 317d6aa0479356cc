/* ast_query.h - small questions about expressions, for the walks over a finished tree. */
#ifndef SHALE_FRONT_AST_QUERY_H
#define SHALE_FRONT_AST_QUERY_H

#include "front/ast.h"

/* Holds a chain of first operands, which is too long to recurse into, while a walk climbs it. */
typedef ARRAY(const Expr *) ExprStack;

static inline bool expr_is_variable(const Expr *expr, const Variable *variable)
{
    return expr->kind == EXPR_VARIABLE && expr->variable == variable;
}

static inline bool expr_selects_part(const Expr *expr)
{
    return expr->kind == EXPR_MEMBER || expr->kind == EXPR_INDEX || expr->kind == EXPR_SWIZZLE;
}

/* The variable that an l-value is part of, or NULL. */
static inline const Variable *expr_root_variable(const Expr *expr)
{
    while (expr_selects_part(expr))
        expr = expr->operands[0];
    return expr->kind == EXPR_VARIABLE ? expr->variable : NULL;
}

/* The variable that the expression assigns to, whole or through one swizzle; else NULL. */
static inline Variable *expr_assigned_variable(const Expr *expr)
{
    if (expr->kind != EXPR_ASSIGN) return NULL;
    const Expr *target = expr->operands[0];
    if (target->kind == EXPR_SWIZZLE && target->operands[0]->type->kind == TYPE_VECTOR)
        target = target->operands[0];
    return target->kind == EXPR_VARIABLE ? target->variable : NULL;
}

/* Whether the expression stores to this operand of its own. */
static inline bool expr_writes_operand(const Expr *expr, uint32_t index)
{
    if (!expr->has_effects) return false;
    switch (expr->kind) {
    case EXPR_ASSIGN:
    case EXPR_PRE_STEP:
    case EXPR_POST_STEP: return index == 0;
    case EXPR_OPERATION:
        return op_has(expr->op, OPF_EFFECT) && intrinsic_takes_place(expr->op, index);
    case EXPR_CALL:
        return expr->function->signature.params[index]->qualifiers.storage != STORAGE_PARAM_IN;
    case EXPR_CALL_SUBROUTINE: {
        const Signature *signature = expr->operands[0]->type->record->signature;
        return index > 0 && signature->params[index - 1]->qualifiers.storage != STORAGE_PARAM_IN;
    }
    default: return false;
    }
}

static inline bool expr_is_constant_bool(const Expr *expr, bool value)
{
    return expr->value && (expr->value->bits != 0) == value;
}

/* Whether the result depends on neighbouring fragments, in practice. */
static inline bool expr_takes_derivative(const Expr *expr)
{
    if (expr->kind != EXPR_OPERATION) return false;
    if (expr->op != OP_TEXTURE)
        return (expr->op >= OP_DFDX && expr->op <= OP_FWIDTH) || expr->op == OP_TEXTURE_QUERY_LOD;
    /* Shadow maps seldom have mipmaps, and are nearly always read under a test. */
    const Type *sampler = expr->operands[0]->type;
    return sampler->dimension <= DIM_CUBE && !sampler->is_shadow &&
           lookup_has_implicit_level(expr->builtin->variant);
}

#endif
