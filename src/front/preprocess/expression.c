/* expression.c - the integer expressions of `#if` and `#line` (GLSL 4.60 section 3.3), by
 * precedence climbing.  Arithmetic is 64 bits wide and wraps. */
#include "front/preprocess/state.h"

typedef struct Evaluator {
    Preprocessor *pp;
    Token *token;
    bool is_skipped; /* on the side of `&&` or `||` that does not count */
    bool has_failed;
} Evaluator;

static const uint8_t PRECEDENCE[TOKEN_KIND_COUNT] = {
    [TOKEN_BAR_BAR] = 1,     [TOKEN_AND_AND] = 2,       [TOKEN_BAR] = 3,
    [TOKEN_CARET] = 4,       [TOKEN_AMPERSAND] = 5,     [TOKEN_EQUAL_EQUAL] = 6,
    [TOKEN_BANG_EQUAL] = 6,  [TOKEN_LESS] = 7,          [TOKEN_GREATER] = 7,
    [TOKEN_LESS_EQUAL] = 7,  [TOKEN_GREATER_EQUAL] = 7, [TOKEN_SHIFT_LEFT] = 8,
    [TOKEN_SHIFT_RIGHT] = 8, [TOKEN_PLUS] = 9,          [TOKEN_MINUS] = 9,
    [TOKEN_STAR] = 10,       [TOKEN_SLASH] = 10,        [TOKEN_PERCENT] = 10,
};

static int64_t binary(Evaluator *e, unsigned weakest);

static void advance(Evaluator *e)
{
    expand_next(e->pp, e->token);
}

/* Only the first mistake in an expression is reported. */
static bool fail(Evaluator *e)
{
    bool is_first = !e->has_failed;
    e->has_failed = true;
    return is_first;
}

static bool expect(Evaluator *e, TokenKind kind, const char *what)
{
    if (e->token->kind != kind && fail(e)) preprocessor_expected(e->pp, e->token, what);
    return !e->has_failed;
}

static int64_t defined(Evaluator *e)
{
    expand_next_raw(e->pp, e->token);
    bool has_parentheses = e->token->kind == TOKEN_LEFT_PAREN;
    if (has_parentheses) expand_next_raw(e->pp, e->token);
    if (!expect(e, TOKEN_IDENTIFIER, "a macro name after 'defined'")) return 0;
    bool is_defined = macro_find(e->pp, e->token->name) != NULL;
    if (has_parentheses) {
        expand_next_raw(e->pp, e->token);
        expect(e, TOKEN_RIGHT_PAREN, "')'");
    }
    return is_defined;
}

/* Ends on the operand's last token. */
static int64_t primary(Evaluator *e)
{
    const Token *token = e->token;
    if (token->kind == TOKEN_LEFT_PAREN) {
        advance(e);
        int64_t value = binary(e, 1);
        expect(e, TOKEN_RIGHT_PAREN, "')'");
        return value;
    }
    if (token->kind == TOKEN_IDENTIFIER) {
        if (name_is(token->name, "defined")) return defined(e);
        /* ES 3.20 section 3.4: other names do not default to 0. */
        if (e->pp->dialect->es && !e->is_skipped && fail(e))
            diag_error(e->pp->diag, token->span,
                       "'%s' is not a macro, and GLSL ES does not take it for 0",
                       token->name->text);
        return 0;
    }
    uint64_t value = 0;
    if ((token->kind != TOKEN_NUMBER || !literal_read_integer(token, &value)) && fail(e))
        preprocessor_expected(e->pp, token, "an integer");
    return (int64_t)value;
}

static int64_t unary(Evaluator *e)
{
    preprocessor_nest(e->pp, e->token->span, "operators");
    TokenKind op = e->token->kind;
    uint64_t value;
    if (op == TOKEN_PLUS || op == TOKEN_MINUS || op == TOKEN_TILDE || op == TOKEN_BANG) {
        advance(e);
        value = (uint64_t)unary(e);
        if (op == TOKEN_MINUS) value = 0 - value;
        if (op == TOKEN_TILDE) value = ~value;
        if (op == TOKEN_BANG) value = !value;
    } else {
        value = (uint64_t)primary(e);
        if (!e->has_failed) advance(e);
    }
    e->pp->nesting--;
    return (int64_t)value;
}

static int64_t divide(Evaluator *e, TokenKind op, Span span, int64_t a, int64_t b)
{
    if (b == 0) {
        if (!e->is_skipped && fail(e)) diag_error(e->pp->diag, span, "division by zero");
        return 0;
    }
    if (b == -1) return op == TOKEN_SLASH ? (int64_t)(0 - (uint64_t)a) : 0;
    return op == TOKEN_SLASH ? a / b : a % b;
}

static int64_t apply(TokenKind op, int64_t a, int64_t b)
{
    switch (op) {
    case TOKEN_BAR_BAR: return a || b;
    case TOKEN_AND_AND: return a && b;
    case TOKEN_BAR: return a | b;
    case TOKEN_CARET: return a ^ b;
    case TOKEN_AMPERSAND: return a & b;
    case TOKEN_EQUAL_EQUAL: return a == b;
    case TOKEN_BANG_EQUAL: return a != b;
    case TOKEN_LESS: return a < b;
    case TOKEN_GREATER: return a > b;
    case TOKEN_LESS_EQUAL: return a <= b;
    case TOKEN_GREATER_EQUAL: return a >= b;
    case TOKEN_SHIFT_LEFT: return (int64_t)((uint64_t)a << (b & 63));
    case TOKEN_SHIFT_RIGHT: return a >> (b & 63);
    case TOKEN_PLUS: return (int64_t)((uint64_t)a + (uint64_t)b);
    case TOKEN_MINUS: return (int64_t)((uint64_t)a - (uint64_t)b);
    default: return (int64_t)((uint64_t)a * (uint64_t)b);
    }
}

static int64_t binary(Evaluator *e, unsigned weakest)
{
    int64_t left = unary(e);
    while (!e->has_failed && PRECEDENCE[e->token->kind] >= weakest) {
        TokenKind op = e->token->kind;
        Span span = e->token->span;
        bool was_skipped = e->is_skipped;
        e->is_skipped |= op == (left ? TOKEN_BAR_BAR : TOKEN_AND_AND);
        preprocessor_nest(e->pp, span, "operators");
        advance(e);
        int64_t right = binary(e, PRECEDENCE[op] + 1U);
        e->pp->nesting--;
        e->is_skipped = was_skipped;
        left = op == TOKEN_SLASH || op == TOKEN_PERCENT ? divide(e, op, span, left, right)
                                                        : apply(op, left, right);
    }
    return left;
}

bool expression_evaluate(Preprocessor *pp, Token *token, int64_t *value)
{
    Evaluator e = {.pp = pp, .token = token};
    *value = binary(&e, 1);
    return !e.has_failed;
}
