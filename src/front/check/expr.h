/* expr.h - the rules of expressions.  Each function checks one construct and makes its node.
 *
 * An operand arrives as it was written.  The function that takes it says whether it is read or
 * written, converts it, and folds the result if it is a constant expression. */
#ifndef SHALE_FRONT_CHECK_EXPR_H
#define SHALE_FRONT_CHECK_EXPR_H

#include "front/check/scope.h"

/* The arguments of a call or constructor, or the items of an initializer list. */
typedef struct Arguments {
    Expr **items;
    uint32_t count;
    Span span; /* of the whole call */
} Arguments;

/* expr.c: nodes, conversions and folding. */

/* The caller sets each operand with expr_set_operand(). */
static inline Expr *expr_new(Checker *c, ExprKind kind, const Type *type, Span span,
                             uint32_t operand_count)
{
    Expr *expr = arena_take(c->arena, sizeof(Expr) + operand_count * sizeof(Expr *));
    *expr = (Expr){.kind = kind, .operand_count = operand_count, .span = span, .type = type};
    return expr;
}

static inline void expr_set_operand(Expr *expr, uint32_t index, Expr *operand)
{
    expr->operands[index] = operand;
    expr->has_effects |= operand->has_effects;
}

static inline bool expr_is_error(const Expr *expr)
{
    return expr->type->kind == TYPE_ERROR;
}

/* The precision of the value, where `expr->precision` is that of the operation which made it. */
static inline Precision expr_value_precision(const Expr *expr)
{
    if (expr->type->scalar == SCALAR_BOOL) return PRECISION_NONE;
    return expr->kind == EXPR_ASSIGN ? expr->operands[0]->precision : expr->precision;
}

/* ES 3.20 section 4.7.3: an operation has the greatest precision among its operands. */
static inline void expr_take_precision(Expr *expr, const Expr *operand)
{
    Precision precision = expr_value_precision(operand);
    if (precision > expr->precision) expr->precision = precision;
}

/* Desktop GLSL accepts precision qualifiers, but gives them a meaning only for Vulkan. */
static inline bool check_tracks_precision(const Checker *c)
{
    return c->dialect->es | c->dialect->vulkan;
}

static inline Precision expr_declared_precision(const Checker *c, const Qualifiers *qualifiers)
{
    return check_tracks_precision(c) ? qualifiers->precision : PRECISION_NONE;
}

Expr *expr_error(Checker *c, Span span);
Expr *expr_literal(Checker *c, ScalarKind scalar, Scalar value, Span span);

/* Gives an operation or constructor its value, if all of its operands have one. */
void expr_fold(Checker *c, Expr *expr);

/* A conversion that is known to exist; the expression itself if it has the type already. */
Expr *expr_convert(Checker *c, Expr *expr, const Type *type);

/* Reads a value as the `type` that `what` needs, to which it must convert. */
Expr *expr_coerce(Checker *c, Expr *expr, const Type *type, const char *what);

/* Reads the scalar boolean that `what` needs. */
Expr *expr_condition(Checker *c, Expr *expr, const char *what);

/* Reads the constant `int` or `uint` that `what` needs; false if it is none. */
bool expr_integer_constant(Checker *c, Expr *expr, const char *what, int64_t *value);

/* Whether values of the type can be assigned, compared or chosen between; says so if not. */
bool expr_check_value_type(Checker *c, const Type *type, Span span, const char *action);

/* print.c: debugPrintfEXT.  `format` is a TOKEN_STRING. */

Expr *expr_print(Checker *c, const Token *format, Arguments values);

/* place.c: reading and writing variables. */

typedef struct Place {
    Variable *variable;   /* NULL if the expression is no part of one */
    const Member *member; /* of the variable, if that is a block */
    unsigned flags;       /* the QualifierFlags of both */
} Place;

Place place_of(const Expr *expr);
void place_read(Checker *c, const Expr *expr);

/* False, with a message, if the expression cannot be assigned to. */
bool place_write(Checker *c, const Expr *expr);

/* Records that the value of an expression is used. */
static inline Expr *expr_read(Checker *c, Expr *expr)
{
    if (expr->kind >= EXPR_VARIABLE && expr->kind <= EXPR_SWIZZLE) place_read(c, expr);
    return expr;
}

/* access.c: variables and their parts. */

Expr *expr_variable(Checker *c, Variable *variable, Span span);
Expr *expr_name(Checker *c, Identifier identifier);
Expr *expr_member(Checker *c, Expr *base, uint32_t index, Span span);
Expr *expr_field(Checker *c, Expr *base, Identifier field);
Expr *expr_index(Checker *c, Expr *base, Expr *index, Span span);
Expr *expr_length(Checker *c, Expr *base, Span span);

/* operator.c */

typedef struct Operator {
    TokenKind token;
    Op op; /* OP_NONE for unary plus and plain assignment */
    Span span;
} Operator;

Expr *expr_unary(Checker *c, Operator sign, Expr *operand);
Expr *expr_step(Checker *c, ExprKind kind, Operator sign, Expr *operand);
Expr *expr_binary(Checker *c, Operator sign, Expr *left, Expr *right);
Expr *expr_assign(Checker *c, Operator sign, Expr *target, Expr *value);
Expr *expr_conditional(Checker *c, Expr *condition, Expr *if_true, Expr *if_false);
Expr *expr_sequence(Checker *c, Expr *first, Expr *second);

/* constructor.c */

Expr *expr_construct(Checker *c, const Type *type, Arguments arguments);
Expr *expr_initializer_list(Checker *c, const Type *type, Arguments items);

/* The type of a variable that is declared as `declared`, with the array sizes that it leaves out
 * taken from its initializer. */
const Type *expr_complete_type(const Type *declared, const Type *initializer);

/* call.c */

Expr *expr_call(Checker *c, Identifier callee, Arguments arguments);
Expr *expr_call_subroutine(Checker *c, Expr *callee, Arguments arguments);

/* The rows of the built-in functions with this name, in any dialect. */
const Builtin *expr_builtins_named(Checker *c, const Name *name);

/* builtin_call.c: the rules of a built-in function beyond its types.  The call has its operands. */
Expr *expr_finish_builtin(Checker *c, Expr *call, const Candidate *chosen);

#endif
