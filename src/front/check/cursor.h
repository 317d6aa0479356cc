/* cursor.h - the parser's view of the tokens, and its way back from a syntax error. */
#ifndef SHALE_FRONT_CHECK_CURSOR_H
#define SHALE_FRONT_CHECK_CURSOR_H

#include "front/check/checker.h"

/* A name as written at one place. */
typedef struct Identifier {
    const Name *name;
    Span span;
} Identifier;

void cursor_advance(Checker *c);

/* The token after the current one. */
const Token *cursor_peek(Checker *c);

static inline bool cursor_at(const Checker *c, TokenKind kind)
{
    return c->cursor.token.kind == kind;
}

/* An identifier that is not a keyword. */
static inline bool cursor_at_name(const Checker *c)
{
    return cursor_at(c, TOKEN_IDENTIFIER) && c->cursor.keyword == KEYWORD_NONE;
}

static inline Span cursor_span(const Checker *c)
{
    return c->cursor.token.span;
}

/* From `first` to the last token taken. */
static inline Span cursor_span_from(const Checker *c, Span first)
{
    return span_join(first, c->cursor.previous);
}

static inline bool cursor_accept(Checker *c, TokenKind kind)
{
    if (!cursor_at(c, kind)) return false;
    cursor_advance(c);
    return true;
}

COLD void cursor_report_missing(Checker *c, TokenKind kind);

static inline void cursor_expect(Checker *c, TokenKind kind)
{
    if (!cursor_accept(c, kind)) cursor_report_missing(c, kind);
}

/* Expects the brace that matches the one at `opener`. */
void cursor_close_brace(Checker *c, Span opener);

/* Moves past a keyword, which the dialect must have. */
Span cursor_take_keyword(Checker *c);

/* Moves past the current token, which is an identifier. */
static inline Identifier cursor_take_identifier(Checker *c)
{
    Identifier identifier = {c->cursor.token.name, c->cursor.token.span};
    cursor_advance(c);
    return identifier;
}

/* The name that a declaration gives; `name` is NULL after a syntax error. */
Identifier cursor_expect_name(Checker *c);

/* Reports "expected WHAT", after which the cursor is stuck: it shows only an end. */
COLD void cursor_fail(Checker *c, const char *what);

/* Frees a stuck cursor, and skips the rest of the statement or declaration. */
void cursor_recover(Checker *c);

/* For the loop over what stands between braces: recovers, and tells whether there is more. */
static inline bool cursor_has_item(Checker *c)
{
    if (UNLIKELY(c->cursor.is_stuck)) cursor_recover(c);
    return !cursor_at(c, TOKEN_RIGHT_BRACE) && !cursor_at(c, TOKEN_END);
}

#endif
