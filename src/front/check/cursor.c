/* cursor.c - pulls tokens from the preprocessor and tells keywords from names.
 *
 * A syntax error makes the cursor show an end, so each parsing function falls out of its loops and
 * returns with no test of its own.  The nearest loop over statements or declarations recovers. */
#include "front/check/cursor.h"

const Token *cursor_peek(Checker *c)
{
    Cursor *cursor = &c->cursor;
    if (!cursor->has_ahead) preprocessor_next(cursor->preprocessor, &cursor->ahead);
    cursor->has_ahead = true;
    return &cursor->ahead;
}

/* A keyword of another dialect is a name here.  But where it is undeclared and stands as the
 * keyword would, reading it as one leads to the message that says which version has it. */
static bool is_meant_as_keyword(Checker *c, Word word)
{
    if (word.symbol || word.functions || word.keyword->feature == FEATURE_NEVER) return false;
    if (word.keyword->kind == KEYWORD_CASE) return c->flow.switch_depth > 0;
    TokenKind next = cursor_peek(c)->kind;
    if (word.keyword->kind == KEYWORD_DEMOTE) return next == TOKEN_SEMICOLON;
    return next == TOKEN_IDENTIFIER || next == TOKEN_LEFT_PAREN;
}

static NO_INLINE KeywordKind classify_rare_word(Checker *c, Word *word)
{
    if (!word->keyword_is_known) {
        word->keyword_is_known = true;
        word->keyword = keyword_find(c->cursor.token.name->text);
        if (word->keyword && !c->dialect->vulkan && keyword_is_of_vulkan(word->keyword))
            word->keyword = NULL;
        if (!word->keyword) return KEYWORD_NONE;
    }
    const Keyword *keyword = word->keyword;
    bool is_keyword = keyword_is_taken(keyword, c->dialect) || is_meant_as_keyword(c, *word);
    return is_keyword ? keyword->kind : KEYWORD_NONE;
}

static inline KeywordKind classify(Checker *c)
{
    if (!cursor_at(c, TOKEN_IDENTIFIER)) return KEYWORD_NONE;
    Word *word = check_word(c, c->cursor.token.name);
    if (LIKELY(word->keyword_is_known)) {
        if (!word->keyword) return KEYWORD_NONE;
        if (word->keyword->feature == FEATURE_ALWAYS) return word->keyword->kind;
    }
    return classify_rare_word(c, word);
}

void cursor_advance(Checker *c)
{
    Cursor *cursor = &c->cursor;
    cursor->previous = cursor->token.span;
    cursor->errors_before_token = c->diag->error_count;
    if (UNLIKELY(cursor->has_ahead)) {
        cursor->token = cursor->ahead;
        cursor->has_ahead = false;
    } else {
        preprocessor_next(cursor->preprocessor, &cursor->token);
    }
    cursor->keyword = classify(c);
}

static const Keyword *current_keyword(Checker *c)
{
    return check_word(c, c->cursor.token.name)->keyword;
}

Span cursor_take_keyword(Checker *c)
{
    const Keyword *keyword = current_keyword(c);
    Span span = cursor_span(c);
    if (keyword->feature != FEATURE_ALWAYS)
        check_require_word(c, keyword->feature, span, keyword->text);
    cursor_advance(c);
    return span;
}

Identifier cursor_expect_name(Checker *c)
{
    if (!cursor_at(c, TOKEN_IDENTIFIER)) {
        cursor_fail(c, "a name");
        return (Identifier){NULL, cursor_span(c)};
    }
    if (UNLIKELY(c->cursor.keyword) && keyword_is_taken(current_keyword(c), c->dialect)) {
        const Keyword *keyword = current_keyword(c);
        check_error(c, cursor_span(c), "'%s' is a %s, and cannot be a name", keyword->text,
                    check_has(c, keyword->feature) ? "keyword" : "reserved word");
        /* The uses that follow are the same mistake. */
        if (cursor_peek(c)->kind != TOKEN_IDENTIFIER && keyword->feature != FEATURE_ALWAYS)
            check_word(c, c->cursor.token.name)->keyword = NULL;
    }
    return cursor_take_identifier(c);
}

/* An error at the same token, such as a stray character before it, already explains this one. */
static bool is_explained(const Checker *c)
{
    return c->diag->error_count != c->cursor.errors_before_token ||
           c->cursor.last_stuck_at == cursor_span(c).begin;
}

static void report_unexpected(Checker *c, const char *what)
{
    const Token *token = &c->cursor.token;
    if (token->kind == TOKEN_END)
        check_error(c, span_at(c->cursor.previous.end), "expected %s at the end of the file", what);
    else if (token->kind == TOKEN_LITERAL || token->kind == TOKEN_STRING)
        check_error(c, token->span, "expected %s, not a %s", what,
                    token->kind == TOKEN_STRING ? "string" : "number");
    else if (token->kind != TOKEN_IDENTIFIER)
        check_error(c, token->span, "expected %s, not '%s'", what, token_kind_text(token->kind));
    else if (c->cursor.keyword == KEYWORD_RESERVED || c->cursor.keyword == KEYWORD_RETIRED)
        check_error(c, token->span, "'%s' is a reserved word", token->name->text);
    else
        check_error(c, token->span, "expected %s, not '%s'", what, token->name->text);
}

void cursor_fail(Checker *c, const char *what)
{
    Cursor *cursor = &c->cursor;
    if (cursor->is_stuck) return;
    if (!is_explained(c)) report_unexpected(c, what);
    cursor->is_stuck = true;
    cursor->stuck_at = cursor->token;
    cursor->last_stuck_at = cursor->token.span.begin;
    cursor->token.kind = TOKEN_END;
    cursor->keyword = KEYWORD_NONE;
}

static bool starts_a_line(const Checker *c)
{
    const Sources *sources = &c->context->sources;
    return source_locate_line(sources, c->cursor.previous.begin).line !=
           source_locate_line(sources, cursor_span(c).begin).line;
}

void cursor_report_missing(Checker *c, TokenKind kind)
{
    if (c->cursor.is_stuck) return;
    bool ends_statement =
        kind == TOKEN_SEMICOLON && !c->cursor.header_semicolons &&
        (cursor_at(c, TOKEN_RIGHT_BRACE) || (cursor_at(c, TOKEN_IDENTIFIER) && starts_a_line(c)));
    if (ends_statement) {
        /* Most likely just forgotten, so what follows is read as if it were there. */
        if (!is_explained(c)) check_error(c, span_at(c->cursor.previous.end), "expected ';'");
        return;
    }
    const char *what = arena_format(&c->scratch, "'%s'", token_kind_text(kind));
    cursor_fail(c, what);
}

void cursor_close_brace(Checker *c, Span opener)
{
    uint32_t errors_before = c->diag->error_count;
    if (cursor_accept(c, TOKEN_RIGHT_BRACE)) return;
    cursor_report_missing(c, TOKEN_RIGHT_BRACE);
    if (c->diag->error_count != errors_before) diag_note(c->diag, opener, "to match this '{'");
}

/* Skips past a semicolon or a whole block, or up to the brace that closes the current block. */
static void skip_construct(Checker *c)
{
    Cursor *cursor = &c->cursor;
    uint32_t depth = 0;
    while (!cursor_at(c, TOKEN_END)) {
        TokenKind kind = cursor->token.kind;
        if (kind == TOKEN_RIGHT_BRACE && !depth && !cursor->unclosed_braces) return;
        cursor_advance(c);
        if (kind == TOKEN_LEFT_BRACE) {
            depth++;
        } else if (kind == TOKEN_RIGHT_BRACE) {
            if (!depth)
                cursor->unclosed_braces--;
            else if (--depth == 0 && !cursor->unclosed_braces)
                return;
        } else if (kind == TOKEN_SEMICOLON && !depth) {
            if (!cursor->header_semicolons) return;
            cursor->header_semicolons--;
        }
    }
}

void cursor_recover(Checker *c)
{
    Cursor *cursor = &c->cursor;
    cursor->is_stuck = false;
    cursor->token = cursor->stuck_at;
    cursor->keyword = classify(c);
    do {
        skip_construct(c);
        cursor->unclosed_braces = 0;
        cursor->header_semicolons = 0;
    } while (cursor->keyword == KEYWORD_ELSE);
    cursor_accept(c, TOKEN_SEMICOLON);
    if (cursor_at(c, TOKEN_END)) cursor->last_stuck_at = cursor_span(c).begin;
}
