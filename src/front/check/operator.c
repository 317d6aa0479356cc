/* operator.c - the operators (GLSL 4.60 sections 5.8 to 5.10).
 *
 * A binary operator is typed in two steps: the scalar kind that both operands convert to, and then
 * the shape of the result.  A compound assignment is typed as its operator is. */
#include "front/check/declaration.h"

/* How a binary operator takes its operands; `result` is NULL if it does not. */
typedef struct Typed {
    Op op;
    const Type *left;
    const Type *right;
    const Type *result;
} Typed;

static bool is_integral(const Type *type)
{
    return type_is_basic(type) && scalar_is_integer(type->scalar);
}

static bool require_operator(Checker *c, Operator sign)
{
    return !op_is_integer_operator(sign.op) ||
           check_require_word(c, FEATURE_INTEGER_OPERATORS, sign.span, token_kind_text(sign.token));
}

static Expr *reject_operand(Checker *c, Operator sign, const Expr *operand, Span span)
{
    bool wants_not = sign.op == OP_NOT && operand->type->scalar == SCALAR_BOOL;
    if (!expr_is_error(operand))
        check_error(c, span, "cannot apply '%s' to '%s'%s", token_kind_text(sign.token),
                    check_type_name(c, operand->type), wants_not ? "; use not()" : "");
    return expr_error(c, span);
}

static Expr *make_unary(Checker *c, ExprKind kind, Op op, Expr *operand, Span span)
{
    Expr *expr = expr_new(c, kind, operand->type, span, 1);
    expr->op = op;
    expr_set_operand(expr, 0, operand);
    expr_take_precision(expr, operand);
    return expr;
}

Expr *expr_unary(Checker *c, Operator sign, Expr *operand)
{
    Span span = span_join(sign.span, operand->span);
    const Type *type = expr_read(c, operand)->type;
    if (!require_operator(c, sign)) return expr_error(c, span);
    bool fits = type_is_numeric(type);
    if (sign.op == OP_NOT) fits = type == type_scalar(SCALAR_BOOL);
    if (sign.op == OP_BIT_NOT) fits = is_integral(type);
    if (!fits) return reject_operand(c, sign, operand, span);

    Expr *expr = make_unary(c, EXPR_OPERATION, sign.op, operand, span);
    if (sign.op == OP_NONE)
        expr->value = operand->value;
    else if (operand->value)
        expr_fold(c, expr);
    return expr;
}

Expr *expr_step(Checker *c, ExprKind kind, Operator sign, Expr *operand)
{
    Span span = kind == EXPR_PRE_STEP ? span_join(sign.span, operand->span)
                                      : span_join(operand->span, sign.span);
    if (!type_is_numeric(expr_read(c, operand)->type))
        return reject_operand(c, sign, operand, span);
    if (!place_write(c, operand)) return expr_error(c, span);
    Expr *expr = make_unary(c, kind, sign.op, operand, span);
    expr->has_effects = true;
    return expr;
}

/* Gives both sides one scalar kind, each in its own shape. */
static bool unify_scalars(const Checker *c, Typed *typed)
{
    const Type *left = typed->left;
    const Type *right = typed->right;
    if (!type_is_basic(left) || !type_is_basic(right)) return false;
    if (left->scalar == right->scalar) return true;
    ScalarKind scalar = conversion_common_scalar(c->dialect, left->scalar, right->scalar);
    if (scalar == SCALAR_NONE) return false;
    typed->left = type_with_scalar(left, scalar);
    typed->right = type_with_scalar(right, scalar);
    return true;
}

static const Type *matrix_product(const Type *left, const Type *right)
{
    if (left->kind == TYPE_VECTOR)
        return left->rows == right->rows ? type_vector(left->scalar, right->columns) : NULL;
    if (left->columns != right->rows) return NULL;
    return type_matrix(left->scalar, right->columns, left->rows);
}

static void type_arithmetic(const Checker *c, Typed *typed)
{
    if (!unify_scalars(c, typed)) return;
    const Type *left = typed->left;
    const Type *right = typed->right;
    if (op_is_integer_operator(typed->op) ? !is_integral(left) : !type_is_numeric(left)) return;
    if (left->kind == TYPE_SCALAR || right->kind == TYPE_SCALAR) {
        typed->result = left->kind == TYPE_SCALAR ? right : left;
    } else if (typed->op == OP_MUL && ((left->traits | right->traits) & HOLDS_MATRIX)) {
        typed->op = OP_MATMUL;
        typed->result = matrix_product(left, right);
    } else if (left == right) {
        typed->result = left;
    }
}

static Typed type_binary(const Checker *c, Op op, const Type *left, const Type *right)
{
    const Type *boolean = type_scalar(SCALAR_BOOL);
    Typed typed = {op, left, right, NULL};
    switch (op) {
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT:
        if (is_integral(left) && is_integral(right) &&
            (right->rows == 1 || right->rows == left->rows))
            typed.result = left;
        break;
    case OP_AND:
    case OP_OR:
    case OP_XOR:
        if (left == boolean && right == boolean) typed.result = boolean;
        break;
    case OP_LESS:
    case OP_LESS_EQUAL:
    case OP_GREATER:
    case OP_GREATER_EQUAL:
        if (unify_scalars(c, &typed) && type_is_numeric(left) && left->components == 1 &&
            right->components == 1)
            typed.result = boolean;
        break;
    case OP_EQUAL:
    case OP_NOT_EQUAL:
        unify_scalars(c, &typed);
        if (typed.left == typed.right && !(left->traits & HOLDS_YUV_STANDARD))
            typed.result = boolean;
        if (left->kind != TYPE_SCALAR) typed.op = op == OP_EQUAL ? OP_ALL_EQUAL : OP_ANY_UNEQUAL;
        break;
    default: type_arithmetic(c, &typed);
    }
    return typed;
}

static const char *advice_on_operands(const Checker *c, Op op, const Type *left, const Type *right)
{
    if (!type_is_basic(left) || !type_is_basic(right)) return "";
    if (op == OP_REM && (scalar_is_float(left->scalar) || scalar_is_float(right->scalar)))
        return "; use mod()";
    if (op >= OP_LESS && op <= OP_GREATER_EQUAL && left->kind == TYPE_VECTOR)
        return "; compare vectors with lessThan() and its kin";
    if (type_is_numeric(left) && type_is_numeric(right) && op != OP_SHIFT_LEFT &&
        op != OP_SHIFT_RIGHT &&
        conversion_common_scalar(c->dialect, left->scalar, right->scalar) == SCALAR_NONE)
        return "; this version of GLSL converts neither to the other";
    return "";
}

/* False, with a message, if the operator does not take these operands. */
static bool check_operands(Checker *c, Operator sign, const Expr *left, const Expr *right,
                           Typed *typed)
{
    if (!require_operator(c, sign)) return false;
    *typed = type_binary(c, sign.op, left->type, right->type);
    if (expr_is_error(left) || expr_is_error(right)) return false;
    if (typed->result) return true;
    check_error(c, sign.span, "cannot apply '%s' to '%s' and '%s'%s", token_kind_text(sign.token),
                check_type_name(c, left->type), check_type_name(c, right->type),
                advice_on_operands(c, sign.op, left->type, right->type));
    return false;
}

static Expr *make_binary(Checker *c, ExprKind kind, Typed typed, Expr *left, Expr *right)
{
    if (left->type != typed.left) left = expr_convert(c, left, typed.left);
    if (right->type != typed.right) right = expr_convert(c, right, typed.right);
    Expr *expr = expr_new(c, kind, typed.result, span_join(left->span, right->span), 2);
    expr->op = typed.op;
    expr_set_operand(expr, 0, left);
    expr_set_operand(expr, 1, right);
    expr_take_precision(expr, left);
    expr_take_precision(expr, right);
    return expr;
}

Expr *expr_binary(Checker *c, Operator sign, Expr *left, Expr *right)
{
    expr_read(c, left);
    expr_read(c, right);
    Typed typed;
    if (!check_operands(c, sign, left, right, &typed) ||
        (!type_is_basic(left->type) && !expr_check_value_type(c, left->type, sign.span, "compare")))
        return expr_error(c, span_join(left->span, right->span));

    bool short_circuits = sign.op == OP_AND || sign.op == OP_OR;
    Expr *expr =
        make_binary(c, short_circuits ? EXPR_SHORT_CIRCUIT : EXPR_OPERATION, typed, left, right);
    if (left->value && right->value) expr_fold(c, expr);
    return expr;
}

static bool check_compound(Checker *c, Operator sign, Expr *target, Expr *value, Typed *typed)
{
    if (!check_operands(c, sign, expr_read(c, target), expr_read(c, value), typed)) return false;
    if (typed->result == target->type) return true;
    check_error(c, sign.span, "'%s' gives '%s' here, which cannot be stored in '%s'",
                token_kind_text(sign.token), typed->result->keyword, target->type->keyword);
    return false;
}

static bool blocks_agree(const Type *a, const Type *b)
{
    return a->kind == TYPE_BLOCK && b->kind == TYPE_BLOCK && a->record->member_count &&
           declared_records_agree(a->record, b->record);
}

/* The specifications give a block no value, but desktop drivers copy one to another that is
 * declared alike.  That becomes an assignment for each member. */
static Expr *copy_block(Checker *c, Operator sign, Expr *target, Expr *value)
{
    Expr *copy = NULL;
    const Record *record = target->type->record;
    for (uint32_t i = 0; i < record->member_count; i++) {
        Identifier member = {record->members[i].name, sign.span};
        Expr *step =
            expr_assign(c, sign, expr_field(c, target, member), expr_field(c, value, member));
        if (expr_is_error(step)) return step;
        copy = copy ? expr_sequence(c, copy, step) : step;
    }
    return copy;
}

Expr *expr_assign(Checker *c, Operator sign, Expr *target, Expr *value)
{
    Span span = span_join(target->span, value->span);
    const Type *type = target->type;
    if (blocks_agree(type, value->type) && sign.op == OP_NONE && !c->dialect->es &&
        !target->has_effects && !value->has_effects)
        return copy_block(c, sign, target, value);
    if (!place_write(c, target)) return expr_error(c, span);
    Typed typed = {OP_NONE, type, type, type};
    if (sign.op != OP_NONE) {
        if (!check_compound(c, sign, target, value, &typed)) return expr_error(c, span);
    } else {
        if (!expr_check_value_type(c, type, span, "assign")) return expr_error(c, span);
        value = expr_coerce(c, value, type, "the assignment");
        if (expr_is_error(value)) return expr_error(c, span);
    }
    Expr *expr = make_binary(c, EXPR_ASSIGN, typed, target, value);
    if (sign.op == OP_NONE) expr->precision = target->precision;
    expr->has_effects = true;
    return expr;
}

Expr *expr_conditional(Checker *c, Expr *condition, Expr *if_true, Expr *if_false)
{
    Span span = span_join(condition->span, if_false->span);
    condition = expr_condition(c, condition, "the condition of '?:'");
    Typed typed = {.left = expr_read(c, if_true)->type, .right = expr_read(c, if_false)->type};
    if (expr_is_error(condition) || expr_is_error(if_true) || expr_is_error(if_false))
        return expr_error(c, span);
    unify_scalars(c, &typed);
    const Type *type = typed.left;
    if (type != typed.right) {
        check_error(c, span, "the two results of '?:' have different types, '%s' and '%s'",
                    check_type_name(c, if_true->type), check_type_name(c, if_false->type));
        return expr_error(c, span);
    }
    if (type->kind != TYPE_VOID &&
        !expr_check_value_type(c, type, span, "choose between values of"))
        return expr_error(c, span);

    if_true = expr_convert(c, if_true, type);
    if_false = expr_convert(c, if_false, type);
    Expr *expr = expr_new(c, EXPR_CONDITIONAL, type, span, 3);
    expr_set_operand(expr, 0, condition);
    expr_set_operand(expr, 1, if_true);
    expr_set_operand(expr, 2, if_false);
    expr_take_precision(expr, if_true);
    expr_take_precision(expr, if_false);
    if (condition->value && if_true->value && if_false->value)
        expr->value = condition->value->bits ? if_true->value : if_false->value;
    return expr;
}

Expr *expr_sequence(Checker *c, Expr *first, Expr *second)
{
    Span span = span_join(first->span, second->span);
    c->sequence_count++;
    expr_read(c, first);
    const Type *type = expr_read(c, second)->type;
    bool is_value = type_innermost(type)->kind != TYPE_BLOCK &&
                    !(type->traits & (HOLDS_UNSIZED_ARRAY | HOLDS_OPAQUE));
    if (!is_value && !expr_check_value_type(c, type, span, "apply ',' to"))
        return expr_error(c, span);

    Expr *expr = expr_new(c, EXPR_SEQUENCE, type, span, 2);
    expr_set_operand(expr, 0, first);
    expr_set_operand(expr, 1, second);
    expr_take_precision(expr, second);
    /* GLSL 4.30 and ES 3.00 section 4.3.3 took the comma out of constant expressions. */
    if (first->value && !check_since(c, 430, 300)) expr->value = second->value;
    return expr;
}
