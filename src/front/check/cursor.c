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

/* An extension can only add to what the version has. */
static bool comes_with_version(const Keyword *keyword, const Dialect *dialect)
{
    Dialect bare = *dialect;
    bare.enabled = (ExtensionSet){0};
    return keyword->feature == FEATURE_ALWAYS || feature_exists(&bare, keyword->feature);
}

static KeywordKind settle(Word *word, KeywordKind kind)
{
    word->settled_kind = (uint8_t)(kind + 1);
    return kind;
}

static KeywordKind classify_unsettled(Checker *c, const Name *name)
{
    Word *word = check_word(c, name);
    if (!word->keyword_is_known) {
        word->keyword_is_known = true;
        word->keyword = keyword_named(name);
        if (word->keyword && !c->dialect->vulkan && keyword_is_of_vulkan(word->keyword))
            word->keyword = NULL;
    }
    const Keyword *keyword = word->keyword;
    if (!keyword) return settle(word, KEYWORD_NONE);
    if (comes_with_version(keyword, c->dialect)) return settle(word, keyword->kind);
    bool is_keyword = keyword_is_taken(keyword, c->dialect) || is_meant_as_keyword(c, *word);
    return is_keyword ? keyword->kind : KEYWORD_NONE;
}

static NO_INLINE void classify_slowly(Checker *c)
{
    c->cursor.keyword = classify_unsettled(c, c->cursor.token.name);
}

static inline void classify(Checker *c)
{
    c->cursor.keyword = KEYWORD_NONE;
    if (!cursor_at(c, TOKEN_IDENTIFIER)) return;
    uint32_t id = c->cursor.token.name->id;
    if (LIKELY(id < c->words.count && c->words.items[id].settled_kind))
        c->cursor.keyword = c->words.items[id].settled_kind - 1;
    else
        classify_slowly(c);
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
    classify(c);
}

static const Keyword *current_keyword(Checker *c)
{
    return check_word(c, c->cursor.token.name)->keyword;
}

Span cursor_take_keyword(Checker *c)
{
    const Word *word = &c->words.items[c->cursor.token.name->id];
    Span span = cursor_span(c);
    if (UNLIKELY(!word->settled_kind))
        check_require_word(c, word->keyword->feature, span, keyword_text(word->keyword));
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
        check_error(c, cursor_span(c), "'%s' is a %s, and cannot be a name", keyword_text(keyword),
                    check_has(c, keyword->feature) ? "keyword" : "reserved word");
        /* The uses that follow are the same mistake. */
        if (cursor_peek(c)->kind != TOKEN_IDENTIFIER && keyword->feature != FEATURE_ALWAYS) {
            Word *word = check_word(c, c->cursor.token.name);
            word->keyword = NULL;
            settle(word, KEYWORD_NONE);
        }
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
    classify(c);
    do {
        skip_construct(c);
        cursor->unclosed_braces = 0;
        cursor->header_semicolons = 0;
    } while (cursor->keyword == KEYWORD_ELSE);
    cursor_accept(c, TOKEN_SEMICOLON);
    if (cursor_at(c, TOKEN_END)) cursor->last_stuck_at = cursor_span(c).begin;
}
