/* expr.c - what all expressions share: implicit conversions and the folding of constants. */
#include "front/check/expr.h"

#include "front/check/vulkan.h"

Expr *expr_error(Checker *c, Span span)
{
    return expr_new(c, EXPR_ERROR, type_error(), span, 0);
}

Expr *expr_literal(Checker *c, ScalarKind scalar, Scalar value, Span span)
{
    Expr *expr = expr_new(c, EXPR_LITERAL, type_scalar(scalar), span, 0);
    expr->value = arena_copy(c->arena, &value, sizeof value);
    return expr;
}

/* GLSL 4.60 section 4.3.3. */
void expr_fold(Checker *c, Expr *expr)
{
    uint32_t count = expr->operand_count;
    for (uint32_t i = 0; i < count; i++)
        if (!expr->operands[i]->value) return;
    if (expr->type->components > (uint32_t)check_limit(c, LIMIT_MAX_CONSTANT_COMPONENTS))
        check_refuse(c, expr->span, "the size of this constant", LIMIT_MAX_CONSTANT_COMPONENTS);

    ARRAY_RESERVE(&c->scratch, &c->constants, count);
    Constant *args = c->constants.items;
    for (uint32_t i = 0; i < count; i++)
        args[i] = (Constant){expr->operands[i]->type, expr->operands[i]->value};
    Scalar *value = ARENA_TAKE_N(c->arena, Scalar, expr->type->components);
    if (expr->kind == EXPR_CONSTRUCT)
        eval_constructor(expr->type, args, count, value);
    else if (!eval_op(expr->op, expr->type, args, value))
        return;
    expr->value = value;
}

Expr *expr_convert(Checker *c, Expr *expr, const Type *type)
{
    if (expr->type == type) return expr;
    Expr *conversion = expr_new(c, EXPR_OPERATION, type, expr->span, 1);
    conversion->op = OP_CONVERT;
    expr_set_operand(conversion, 0, expr);
    expr_take_precision(conversion, expr);
    expr_fold(c, conversion);
    return conversion;
}

Expr *expr_coerce(Checker *c, Expr *expr, const Type *type, const char *what)
{
    expr_read(c, expr);
    if (expr->type == type || expr_is_error(expr)) return expr;
    if (type->kind == TYPE_ERROR) return expr_error(c, expr->span);
    if (conversion_exists(c->dialect, expr->type, type)) return expr_convert(c, expr, type);

    const char *wanted = check_type_name(c, type);
    bool has_same_shape = type_is_basic(type) && type->rows == expr->type->rows &&
                          type->columns == expr->type->columns;
    Text advice = text_open(&c->scratch);
    if (has_same_shape) text_format(&advice, "; convert it with '%s(...)'", wanted);
    check_error(c, expr->span, "expected '%s' for %s, but this is '%s'%s", wanted, what,
                check_type_name(c, expr->type), text_string(&advice));
    return expr_error(c, expr->span);
}

Expr *expr_condition(Checker *c, Expr *expr, const char *what)
{
    expr_read(c, expr);
    if (expr->type == type_scalar(SCALAR_BOOL) || expr_is_error(expr)) return expr;
    bool is_boolean_vector = expr->type->scalar == SCALAR_BOOL;
    check_error(c, expr->span, "%s must be a 'bool', not '%s'%s", what,
                check_type_name(c, expr->type), is_boolean_vector ? "; use any() or all()" : "");
    return expr_error(c, expr->span);
}

bool expr_integer_constant(Checker *c, Expr *expr, const char *what, int64_t *value)
{
    if (expr_is_error(expr_read(c, expr))) return false;
    bool is_signed = expr->type == type_scalar(SCALAR_INT);
    if (!is_signed && expr->type != type_scalar(SCALAR_UINT)) {
        check_error(c, expr->span, "%s must be an integer, not '%s'", what,
                    check_type_name(c, expr->type));
        return false;
    }
    if (!expr->value || expr->has_effects) {
        bool is_specializable = c->dialect->vulkan && specialization_is_constant(c, expr);
        check_error(c, expr->span, "%s %s", what,
                    is_specializable ? "cannot depend on a specialization constant"
                                     : "must be a constant expression");
        return false;
    }
    *value = is_signed ? (int64_t)scalar_int(*expr->value) : (int64_t)scalar_uint(*expr->value);
    return true;
}

/* GLSL 4.60 sections 4.1.7, 4.1.9 and 5.7. */
bool expr_check_value_type(Checker *c, const Type *type, Span span, const char *action)
{
    if (LIKELY(type_is_basic(type))) return true;
    const char *reason = NULL;
    if (type->kind == TYPE_VOID) reason = "it has no values";
    if (type->traits & HOLDS_UNSIZED_ARRAY) reason = "its size is not known";
    if (type->traits & HOLDS_SPECIALIZED_ARRAY)
        reason = "its size depends on a specialization constant";
    if (type->traits & HOLDS_OPAQUE) reason = "it is or holds an opaque type";
    if (type_innermost(type)->kind == TYPE_BLOCK) reason = "a block is not a value";
    if (reason)
        check_error(c, span, "cannot %s '%s': %s", action, check_type_name(c, type), reason);
    return !reason && (type->kind != TYPE_ARRAY || check_require(c, FEATURE_ARRAY_VALUES, span));
}
