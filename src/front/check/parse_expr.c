/* parse_expr.c - the grammar of expressions (GLSL 4.60 section 5.1), by precedence climbing.
 *
 * Operators that group to the left are read in a loop, so a long sum takes no stack. */
#include "front/check/parser.h"
#include "front/check/vulkan.h"
#include "front/check/yuv.h"

typedef enum Precedence {
    PRECEDENCE_NONE,
    PRECEDENCE_SEQUENCE,
    PRECEDENCE_ASSIGNMENT,
    PRECEDENCE_CONDITIONAL,
    PRECEDENCE_OR,
    PRECEDENCE_XOR,
    PRECEDENCE_AND,
    PRECEDENCE_BIT_OR,
    PRECEDENCE_BIT_XOR,
    PRECEDENCE_BIT_AND,
    PRECEDENCE_EQUALITY,
    PRECEDENCE_RELATION,
    PRECEDENCE_SHIFT,
    PRECEDENCE_SUM,
    PRECEDENCE_PRODUCT,
    PRECEDENCE_PREFIX,
} Precedence;

typedef struct Infix {
    Precedence precedence : 8;
    Op op : 8;
} Infix;

/* clang-format off */
static const Infix INFIXES[TOKEN_KIND_COUNT] = {
    [TOKEN_COMMA]              = {PRECEDENCE_SEQUENCE,    OP_NONE},
    [TOKEN_ASSIGN]             = {PRECEDENCE_ASSIGNMENT,  OP_NONE},
    [TOKEN_PLUS_ASSIGN]        = {PRECEDENCE_ASSIGNMENT,  OP_ADD},
    [TOKEN_MINUS_ASSIGN]       = {PRECEDENCE_ASSIGNMENT,  OP_SUB},
    [TOKEN_STAR_ASSIGN]        = {PRECEDENCE_ASSIGNMENT,  OP_MUL},
    [TOKEN_SLASH_ASSIGN]       = {PRECEDENCE_ASSIGNMENT,  OP_DIV},
    [TOKEN_PERCENT_ASSIGN]     = {PRECEDENCE_ASSIGNMENT,  OP_REM},
    [TOKEN_SHIFT_LEFT_ASSIGN]  = {PRECEDENCE_ASSIGNMENT,  OP_SHIFT_LEFT},
    [TOKEN_SHIFT_RIGHT_ASSIGN] = {PRECEDENCE_ASSIGNMENT,  OP_SHIFT_RIGHT},
    [TOKEN_AMPERSAND_ASSIGN]   = {PRECEDENCE_ASSIGNMENT,  OP_BIT_AND},
    [TOKEN_CARET_ASSIGN]       = {PRECEDENCE_ASSIGNMENT,  OP_BIT_XOR},
    [TOKEN_BAR_ASSIGN]         = {PRECEDENCE_ASSIGNMENT,  OP_BIT_OR},
    [TOKEN_QUESTION]           = {PRECEDENCE_CONDITIONAL, OP_NONE},
    [TOKEN_BAR_BAR]            = {PRECEDENCE_OR,          OP_OR},
    [TOKEN_CARET_CARET]        = {PRECEDENCE_XOR,         OP_XOR},
    [TOKEN_AND_AND]            = {PRECEDENCE_AND,         OP_AND},
    [TOKEN_BAR]                = {PRECEDENCE_BIT_OR,      OP_BIT_OR},
    [TOKEN_CARET]              = {PRECEDENCE_BIT_XOR,     OP_BIT_XOR},
    [TOKEN_AMPERSAND]          = {PRECEDENCE_BIT_AND,     OP_BIT_AND},
    [TOKEN_EQUAL_EQUAL]        = {PRECEDENCE_EQUALITY,    OP_EQUAL},
    [TOKEN_BANG_EQUAL]         = {PRECEDENCE_EQUALITY,    OP_NOT_EQUAL},
    [TOKEN_LESS]               = {PRECEDENCE_RELATION,    OP_LESS},
    [TOKEN_LESS_EQUAL]         = {PRECEDENCE_RELATION,    OP_LESS_EQUAL},
    [TOKEN_GREATER]            = {PRECEDENCE_RELATION,    OP_GREATER},
    [TOKEN_GREATER_EQUAL]      = {PRECEDENCE_RELATION,    OP_GREATER_EQUAL},
    [TOKEN_SHIFT_LEFT]         = {PRECEDENCE_SHIFT,       OP_SHIFT_LEFT},
    [TOKEN_SHIFT_RIGHT]        = {PRECEDENCE_SHIFT,       OP_SHIFT_RIGHT},
    [TOKEN_PLUS]               = {PRECEDENCE_SUM,         OP_ADD},
    [TOKEN_MINUS]              = {PRECEDENCE_SUM,         OP_SUB},
    [TOKEN_STAR]               = {PRECEDENCE_PRODUCT,     OP_MUL},
    [TOKEN_SLASH]              = {PRECEDENCE_PRODUCT,     OP_DIV},
    [TOKEN_PERCENT]            = {PRECEDENCE_PRODUCT,     OP_REM},
};
/* clang-format on */

/* An expression with no operator, outside parentheses, that binds less tightly than `lowest`. */
static Expr *parse_operand(Checker *c, Precedence lowest);

static Operator take_operator(Checker *c, Op op)
{
    Operator sign = {c->cursor.token.kind, op, cursor_span(c)};
    cursor_advance(c);
    return sign;
}

static void push_operand(Checker *c, Expr *operand)
{
    ARRAY_PUSH(&c->scratch, &c->operands, operand);
}

/* They stay valid until another operand is pushed. */
static Arguments pop_operands(Checker *c, uint32_t first, Span start)
{
    uint32_t count = c->operands.count - first;
    c->operands.count = first;
    return (Arguments){count ? c->operands.items + first : NULL, count, cursor_span_from(c, start)};
}

static bool is_at_lone_void(Checker *c)
{
    return c->cursor.keyword == KEYWORD_TYPE && name_is(c->cursor.token.name, "void") &&
           cursor_peek(c)->kind == TOKEN_RIGHT_PAREN;
}

static Arguments parse_arguments(Checker *c, Span start)
{
    uint32_t first = c->operands.count;
    cursor_expect(c, TOKEN_LEFT_PAREN);
    if (is_at_lone_void(c)) cursor_advance(c);
    if (!cursor_at(c, TOKEN_RIGHT_PAREN)) {
        do {
            push_operand(c, parse_assignment(c));
        } while (cursor_accept(c, TOKEN_COMMA));
    }
    cursor_expect(c, TOKEN_RIGHT_PAREN);
    return pop_operands(c, first, start);
}

static Expr *parse_constructor(Checker *c, const Type *type, Span type_span)
{
    return expr_construct(c, type, parse_arguments(c, type_span));
}

static Expr *parse_type_and_constructor(Checker *c)
{
    Span start = cursor_span(c);
    return parse_constructor(c, parse_type(c), start);
}

static NO_INLINE Expr *parse_print(Checker *c, Span start)
{
    check_require_word(c, FEATURE_DEBUG_PRINT, start, DEBUG_PRINT_NAME);
    cursor_advance(c);
    Token format = c->cursor.token;
    if (!cursor_accept(c, TOKEN_STRING)) cursor_fail(c, "a format in quotes");
    uint32_t first = c->operands.count;
    while (cursor_accept(c, TOKEN_COMMA))
        push_operand(c, parse_assignment(c));
    cursor_expect(c, TOKEN_RIGHT_PAREN);
    Arguments values = pop_operands(c, first, start);
    return c->cursor.is_stuck ? expr_error(c, start) : expr_print(c, &format, values);
}

static Expr *parse_name(Checker *c)
{
    const Name *name = c->cursor.token.name;
    const Symbol *symbol = scope_find(c, name);
    if (symbol ? symbol->kind == SYMBOL_TYPE : scope_find_type(c, name) != NULL)
        return parse_type_and_constructor(c);

    Identifier identifier = cursor_take_identifier(c);
    if (!cursor_at(c, TOKEN_LEFT_PAREN)) return expr_name(c, identifier);
    /* GLSL 1.10 section 4.2: a variable does not hide a function. */
    if (symbol && (symbol->kind == SYMBOL_UNKNOWN || check_since(c, 120, 100)))
        return expr_name(c, identifier);
    if (name->length == strlen(DEBUG_PRINT_NAME) && name_is(name, DEBUG_PRINT_NAME) &&
        !check_word(c, name)->functions)
        return parse_print(c, identifier.span);
    return expr_call(c, identifier, parse_arguments(c, identifier.span));
}

static Expr *parse_literal(Checker *c, ScalarKind scalar, Scalar value)
{
    Expr *literal = expr_literal(c, scalar, value, cursor_span(c));
    cursor_advance(c);
    return literal;
}

static NO_INLINE Expr *parse_yuv_standard(Checker *c)
{
    const Name *name = c->cursor.token.name;
    return yuv_standard(c, (Identifier){name, cursor_take_keyword(c)});
}

static Expr *parse_parentheses(Checker *c)
{
    Span start = cursor_span(c);
    cursor_advance(c);
    Expr *inner = parse_expression(c);
    cursor_expect(c, TOKEN_RIGHT_PAREN);
    inner->span = cursor_span_from(c, start);
    return inner;
}

static Expr *parse_nonuniform(Checker *c)
{
    Span start = cursor_take_keyword(c);
    cursor_expect(c, TOKEN_LEFT_PAREN);
    Expr *operand = parse_assignment(c);
    cursor_expect(c, TOKEN_RIGHT_PAREN);
    return vulkan_nonuniform(c, operand, cursor_span_from(c, start));
}

static Expr *parse_primary(Checker *c)
{
    const Token *token = &c->cursor.token;
    if (cursor_at_name(c)) return parse_name(c);
    if (token->kind == TOKEN_LITERAL) return parse_literal(c, token->scalar, token->value);
    if (token->kind == TOKEN_LEFT_PAREN) return parse_parentheses(c);
    switch (c->cursor.keyword) {
    case KEYWORD_TYPE:
    case KEYWORD_YUV_TYPE:
    case KEYWORD_UNSIGNED: return parse_type_and_constructor(c);
    case KEYWORD_YUV_STANDARD: return parse_yuv_standard(c);
    case KEYWORD_NONUNIFORM: return parse_nonuniform(c);
    case KEYWORD_TRUE: return parse_literal(c, SCALAR_BOOL, scalar_from_bool(true));
    case KEYWORD_FALSE: return parse_literal(c, SCALAR_BOOL, scalar_from_bool(false));
    default: cursor_fail(c, "an expression"); return expr_error(c, cursor_span(c));
    }
}

static Expr *parse_selection(Checker *c, Expr *base)
{
    cursor_advance(c);
    if (!cursor_at(c, TOKEN_IDENTIFIER)) {
        cursor_fail(c, "a member or a swizzle");
        return expr_error(c, base->span);
    }
    Identifier field = cursor_take_identifier(c);
    if (!cursor_at(c, TOKEN_LEFT_PAREN)) return expr_field(c, base, field);

    Arguments arguments = parse_arguments(c, base->span);
    if (!name_is(field.name, "length"))
        check_error(c, field.span, "there is no method '%s'; the only one is 'length'",
                    field.name->text);
    else if (arguments.count)
        check_error(c, arguments.items[0]->span, "'length()' takes no arguments");
    else
        return expr_length(c, base, arguments.span);
    return expr_error(c, arguments.span);
}

static Expr *parse_index(Checker *c, Expr *base)
{
    cursor_advance(c);
    Expr *index = parse_expression(c);
    cursor_expect(c, TOKEN_RIGHT_BRACKET);
    return expr_index(c, base, index, cursor_span_from(c, base->span));
}

_Static_assert(TOKEN_KIND_COUNT <= 64, "a set of tokens is one word");

static inline bool is_at_postfix(const Checker *c)
{
    enum {
        POSTFIXES = 1 << TOKEN_DOT | 1 << TOKEN_LEFT_BRACKET | 1 << TOKEN_LEFT_PAREN |
                    1 << TOKEN_PLUS_PLUS | 1 << TOKEN_MINUS_MINUS
    };
    return (uint64_t)POSTFIXES >> c->cursor.token.kind & 1;
}

NO_INLINE static Expr *parse_postfix(Checker *c, Expr *expr)
{
    if (cursor_at(c, TOKEN_DOT)) return parse_selection(c, expr);
    if (cursor_at(c, TOKEN_LEFT_BRACKET)) return parse_index(c, expr);
    if (cursor_at(c, TOKEN_LEFT_PAREN))
        return expr_call_subroutine(c, expr, parse_arguments(c, expr->span));
    Op op = cursor_at(c, TOKEN_PLUS_PLUS) ? OP_ADD : OP_SUB;
    return expr_step(c, EXPR_POST_STEP, take_operator(c, op), expr);
}

static inline Expr *parse_postfixes(Checker *c, Expr *expr)
{
    while (is_at_postfix(c))
        expr = parse_postfix(c, expr);
    return expr;
}

static Expr *parse_prefix(Checker *c, Op op)
{
    Operator sign = take_operator(c, op);
    Expr *operand = parse_operand(c, PRECEDENCE_PREFIX);
    if (op == OP_ADD || op == OP_SUB) return expr_step(c, EXPR_PRE_STEP, sign, operand);
    return expr_unary(c, sign, operand);
}

static Expr *parse_unary(Checker *c)
{
    switch (c->cursor.token.kind) {
    case TOKEN_PLUS: return parse_prefix(c, OP_NONE);
    case TOKEN_MINUS: return parse_prefix(c, OP_NEG);
    case TOKEN_BANG: return parse_prefix(c, OP_NOT);
    case TOKEN_TILDE: return parse_prefix(c, OP_BIT_NOT);
    case TOKEN_PLUS_PLUS: return parse_prefix(c, OP_ADD);
    case TOKEN_MINUS_MINUS: return parse_prefix(c, OP_SUB);
    default: return parse_postfixes(c, parse_primary(c));
    }
}

static Expr *parse_branches(Checker *c, Expr *condition)
{
    c->flow.branch_depth++;
    Expr *if_true = parse_expression(c);
    cursor_expect(c, TOKEN_COLON);
    Expr *if_false = parse_assignment(c);
    c->flow.branch_depth--;
    return expr_conditional(c, condition, if_true, if_false);
}

/* What follows `&&` or `||` may not run. */
static Expr *parse_guarded_operand(Checker *c, Precedence lowest)
{
    c->flow.branch_depth++;
    Expr *operand = parse_operand(c, lowest);
    c->flow.branch_depth--;
    return operand;
}

static Expr *parse_infixes(Checker *c, Expr *left, Precedence lowest)
{
    for (;;) {
        Infix infix = INFIXES[c->cursor.token.kind];
        if (infix.precedence < lowest) return left;
        Operator sign = take_operator(c, infix.op);
        if (infix.precedence > PRECEDENCE_AND || infix.precedence == PRECEDENCE_XOR)
            left = expr_binary(c, sign, left, parse_operand(c, infix.precedence + 1));
        else if (infix.precedence > PRECEDENCE_CONDITIONAL)
            left = expr_binary(c, sign, left, parse_guarded_operand(c, infix.precedence + 1));
        else if (infix.precedence == PRECEDENCE_ASSIGNMENT)
            left = expr_assign(c, sign, left, parse_assignment(c));
        else if (infix.precedence == PRECEDENCE_CONDITIONAL)
            left = parse_branches(c, left);
        else
            left = expr_sequence(c, left, parse_assignment(c));
    }
}

static Expr *parse_operand(Checker *c, Precedence lowest)
{
    check_nest(c);
    Expr *expr = parse_unary(c);
    if (INFIXES[c->cursor.token.kind].precedence >= lowest) expr = parse_infixes(c, expr, lowest);
    check_unnest(c);
    return expr;
}

Expr *parse_expression(Checker *c)
{
    return parse_operand(c, PRECEDENCE_SEQUENCE);
}

Expr *parse_assignment(Checker *c)
{
    return parse_operand(c, PRECEDENCE_ASSIGNMENT);
}

Expr *parse_conditional(Checker *c)
{
    return parse_operand(c, PRECEDENCE_CONDITIONAL);
}

Expr *parse_expression_after_type(Checker *c, const Type *type, Span type_span)
{
    Expr *first = parse_postfixes(c, parse_constructor(c, type, type_span));
    return parse_infixes(c, first, PRECEDENCE_SEQUENCE);
}

/* What the next item of a list initializes; the error type if there is no such part. */
static const Type *item_type(const Type *type, uint32_t index)
{
    if (type->kind == TYPE_ARRAY) return type->element;
    return index < type_part_count(type) ? type_part(type, index) : type_error();
}

static Expr *parse_initializer_list(Checker *c, const Type *type)
{
    Span start = cursor_span(c);
    uint32_t first = c->operands.count;
    cursor_advance(c);
    do {
        uint32_t index = c->operands.count - first;
        if (index && cursor_at(c, TOKEN_RIGHT_BRACE)) break;
        push_operand(c, parse_initializer(c, item_type(type, index)));
    } while (cursor_accept(c, TOKEN_COMMA));
    cursor_close_brace(c, start);
    if (c->cursor.is_stuck) c->cursor.unclosed_braces++;
    return expr_initializer_list(c, type, pop_operands(c, first, start));
}

Expr *parse_initializer(Checker *c, const Type *type)
{
    if (!cursor_at(c, TOKEN_LEFT_BRACE)) return parse_assignment(c);
    if (type->kind != TYPE_ERROR && !check_require(c, FEATURE_INITIALIZER_LISTS, cursor_span(c)))
        type = type_error();
    check_nest(c);
    Expr *list = parse_initializer_list(c, type);
    check_unnest(c);
    return list;
}
