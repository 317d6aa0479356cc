/* preprocess.c - the preprocessor's entry points, and the loop that the parser pulls on. */
#include "front/preprocess/state.h"

#include "base/encoding.h"
#include "base/unicode.h"

static const Lookalike *find_lookalike(const Token *token)
{
    return token->kind == TOKEN_STRAY ? encoding_lookalike(token->text, token->length) : NULL;
}

static TokenKind kind_meant(const Lookalike *lookalike)
{
    switch (lookalike->typed) {
    case '-': return TOKEN_MINUS;
    case '*': return TOKEN_STAR;
    case ';': return TOKEN_SEMICOLON;
    default: return TOKEN_COMMA;
    }
}

/* Never quotes bytes outside ASCII: they may be unprintable, or not UTF-8. */
static const char *describe(Preprocessor *pp, const Token *token)
{
    const Lookalike *lookalike = find_lookalike(token);
    if (lookalike) return lookalike->description;
    if (token->kind == TOKEN_STRING) return "a string";
    if (token->kind == TOKEN_NEWLINE) return "the end of the line";

    Text text = text_open(&pp->arena);
    unsigned char first = token->kind == TOKEN_STRAY ? (unsigned char)token->text[0] : ' ';
    uint32_t code = first >= 0x80 ? unicode_decode(token->text, token->length).code : first;
    if (code >= 0x80 && code != UNICODE_INVALID) {
        text_format(&text, "the character U+%04X", (unsigned)code);
    } else if (first < ' ' || first > '~') {
        text_format(&text, "the byte 0x%02X", first);
    } else {
        text_add_char(&text, '\'');
        token_print(&text, token);
        text_add_char(&text, '\'');
    }
    return text_string(&text);
}

void preprocessor_expected(Preprocessor *pp, const Token *found, const char *what)
{
    diag_error(pp->diag, found->span, "expected %s, found %s", what, describe(pp, found));
}

void preprocessor_nest(Preprocessor *pp, Span span, const char *what)
{
    int32_t most = pp->limits->value[LIMIT_MAX_MACRO_DEPTH];
    if (++pp->nesting > most)
        diag_fatal(pp->diag, span, "%s are nested more than %d deep (MaxMacroDepth)", what, most);
}

/* GLSL 4.60 section 3.1.  Returns whether the token now stands for what was likely meant. */
static bool report_foreign(Preprocessor *pp, Token *token)
{
    if (token->kind == TOKEN_STRAY && !diag_is_full(pp->diag) &&
        memchr(pp->file->text, '\0', pp->file->length))
        diag_fatal(pp->diag, span_at(pp->file->begin), "this is not a text file: it has NUL bytes");
    const Lookalike *lookalike = find_lookalike(token);
    if (lookalike && lookalike->typed) {
        token->kind = kind_meant(lookalike);
        diag_error(pp->diag, token->span, "%s is not part of GLSL; did you mean '%s'?",
                   lookalike->description, token_kind_text(token->kind));
        return true;
    }
    if (token->kind == TOKEN_HASH || token->kind == TOKEN_HASH_HASH) {
        diag_error(pp->diag, token->span, "'#' must be the first character on its line");
        if (!pp->frames.count) lexer_skip_line(&pp->lexer); /* which was meant as a directive */
    } else {
        diag_error(pp->diag, token->span, "%s is not allowed outside a comment",
                   diag_is_full(pp->diag) ? "" : describe(pp, token));
    }
    return false;
}

/* Goes on from a raw token to the first token of code. */
static void advance_to_code(Preprocessor *pp, Token *token)
{
    for (;; expand_next_raw(pp, token)) {
        expand_from(pp, token);
        if (token->kind == TOKEN_DIRECTIVE)
            directive_run(pp);
        else if (token->kind != TOKEN_END || !include_leave(pp))
            break;
    }
}

static void next_of_code(Preprocessor *pp, Token *token)
{
    expand_next_raw(pp, token);
    advance_to_code(pp, token);
}

void preprocessor_next_unread(Preprocessor *pp, Token *token)
{
    pp->tokens_asked++;
    next_of_code(pp, token);
}

/* A string is code only in a shader that names the function which takes one. */
static bool is_code(const Preprocessor *pp, const Token *token)
{
    if (token->kind != TOKEN_STRING) return token->kind < TOKEN_HASH || token->kind == TOKEN_NUMBER;
    return name_find(&pp->context->names, DEBUG_PRINT_NAME, strlen(DEBUG_PRINT_NAME));
}

bool preprocessor_start_token(Preprocessor *preprocessor, Token *token)
{
    preprocessor->tokens_asked++;
    return expand_next_raw(preprocessor, token);
}

void preprocessor_finish_token(Preprocessor *preprocessor, Token *token)
{
    Preprocessor *pp = preprocessor;
    if (token->kind == TOKEN_IDENTIFIER && !macro_find(pp, token->name)) {
        lexer_set_plain(&pp->lexer, token->name, true);
        return;
    }
    if (token->kind == TOKEN_IDENTIFIER || token->kind == TOKEN_DIRECTIVE ||
        token->kind == TOKEN_END)
        advance_to_code(pp, token);
    while (!is_code(pp, token) && !report_foreign(pp, token))
        next_of_code(pp, token);
    if (token->kind == TOKEN_NUMBER) literal_read(pp, token);
    pp->open_braces += (token->kind == TOKEN_LEFT_BRACE) - (token->kind == TOKEN_RIGHT_BRACE);
}

/* The caller's definitions are read as a file of `#define` lines, so they have positions. */
static void enter_caller_definitions(Preprocessor *pp)
{
    Text text = text_open(&pp->arena);
    for (uint32_t i = 0; i < pp->options->define_count; i++) {
        const char *define = pp->options->defines[i];
        const char *equals = strchr(define, '=');
        text_add(&text, "#define ");
        for (const char *at = define; *at; at++)
            text_add_bytes(&text, at == equals || *at == '\n' || *at == '\r' ? " " : at, 1);
        text_add(&text, equals ? " \n" : " 1\n");
    }
    include_enter(pp, &(SourceText){"<command line>", text.bytes, text.length},
                  span_at(SOURCE_POS_NONE));
}

Preprocessor *preprocessor_open(Context *context, const PreprocessOptions *options,
                                const SourceText *source, Interface *interface)
{
    /* Growing from nothing to the size that nearly every shader needs costs more than the room. */
    enum { USUAL_NAMES = 256 };
    table_reserve(&context->arena, &context->names.table, USUAL_NAMES);
    ARRAY_RESERVE(&context->arena, &context->names.by_id, USUAL_NAMES);

    Arena arena = arena_open(context->heap);
    Preprocessor *pp = ARENA_NEW(&arena, Preprocessor);
    pp->arena = arena;
    pp->context = context;
    pp->diag = &context->diag;
    pp->options = options;
    pp->interface = interface;
    pp->dialect = &interface->dialect;
    pp->limits = options->limits ? options->limits : &LIMITS_DEFAULT;
    pp->allowance = (uint64_t)pp->limits->value[LIMIT_MAX_MACRO_TOKENS];

    include_enter(pp, source, span_at(SOURCE_POS_NONE));
    version_read(pp);
    macro_predefine(pp);
    if (options->define_count) enter_caller_definitions(pp);
    return pp;
}

void preprocessor_append(Preprocessor *preprocessor, const SourceText *source)
{
    include_enter(preprocessor, source, span_at(SOURCE_POS_NONE));
}

void preprocessor_close(Preprocessor *preprocessor)
{
    Arena arena = preprocessor->arena; /* which holds the preprocessor itself */
    arena_close(&arena);
}
