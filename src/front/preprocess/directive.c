/* directive.c - tells directives apart, and runs the conditionals, `#line`, `#pragma` and `#error`
 * (GLSL 4.60 section 3.3).  A group that is left out is skipped at once, so the rest of the
 * preprocessor only ever sees live text. */
#include "front/preprocess/state.h"

typedef enum DirectiveKind {
    DIRECTIVE_IF,
    DIRECTIVE_IFDEF,
    DIRECTIVE_IFNDEF,
    DIRECTIVE_ENDIF,
    DIRECTIVE_ELSE,
    DIRECTIVE_ELIF,
    DIRECTIVE_DEFINE,
    DIRECTIVE_UNDEF,
    DIRECTIVE_PRAGMA,
    DIRECTIVE_EXTENSION,
    DIRECTIVE_LINE,
    DIRECTIVE_INCLUDE,
    DIRECTIVE_ERROR,
    DIRECTIVE_VERSION,
    DIRECTIVE_UNKNOWN,
} DirectiveKind;

static const char DIRECTIVE_NAMES[DIRECTIVE_UNKNOWN][NAME_KEY_SIZE] = {
    "if",    "ifdef",  "ifndef",    "endif", "else",    "elif",  "define",
    "undef", "pragma", "extension", "line",  "include", "error", "version",
};

/* After the `#`. */
static DirectiveKind read_directive_name(Preprocessor *pp, Token *token)
{
    pp->lexer.in_directive = true;
    lexer_next(&pp->lexer, token);
    if (token->kind != TOKEN_IDENTIFIER) return DIRECTIVE_UNKNOWN;
    DirectiveKind kind = DIRECTIVE_IF;
    while (
        kind != DIRECTIVE_UNKNOWN &&
        !name_keys_equal(name_key_of(token->name), name_key(DIRECTIVE_NAMES[kind], NAME_KEY_SIZE)))
        kind++;
    return kind;
}

bool directive_ends_at(Preprocessor *pp, const Token *token, const char *directive)
{
    if (token->kind == TOKEN_NEWLINE) return true;
    const char *what = arena_format(&pp->arena, "the end of the '#%s' line", directive);
    preprocessor_expected(pp, token, what);
    return false;
}

bool directive_ends(Preprocessor *pp, const char *directive)
{
    Token token;
    lexer_next(&pp->lexer, &token);
    return directive_ends_at(pp, &token, directive);
}

static void skip_rest_of_line(Preprocessor *pp)
{
    for (Token token; pp->frames.count;)
        expand_next_raw(pp, &token);
    lexer_skip_line(&pp->lexer);
}

void directive_keep(Preprocessor *pp, Text *line, Span span)
{
    Arena *arena = &pp->context->arena;
    const char *text = arena_string(arena, line->bytes, line->length);
    ARRAY_PUSH(arena, &pp->interface->directives, (Directive){text, span});
}

/* A condition with a mistake in it is false. */
static bool read_condition(Preprocessor *pp, DirectiveKind kind)
{
    const char *name = DIRECTIVE_NAMES[kind];
    Token token;
    if (kind == DIRECTIVE_IF || kind == DIRECTIVE_ELIF) {
        int64_t value;
        expand_next(pp, &token);
        return expression_evaluate(pp, &token, &value) && directive_ends_at(pp, &token, name) &&
               value;
    }
    lexer_next(&pp->lexer, &token);
    if (token.kind != TOKEN_IDENTIFIER) {
        preprocessor_expected(pp, &token, "a macro name");
        return false;
    }
    directive_ends(pp, name);
    return (macro_find(pp, token.name) != NULL) == (kind == DIRECTIVE_IFDEF);
}

/* Runs `#else`, `#elif` or `#endif`, and returns whether the text after it is live. */
static bool end_group(Preprocessor *pp, DirectiveKind kind, Span span)
{
    const char *name = DIRECTIVE_NAMES[kind];
    if (pp->conditionals.count == pp->outer_conditionals) {
        diag_error(pp->diag, span, "'#%s' has no '#if'", name);
        return true;
    }
    if (kind != DIRECTIVE_ELIF) directive_ends(pp, name);
    if (kind == DIRECTIVE_ENDIF) {
        pp->conditionals.count--;
        return true;
    }
    Conditional *conditional = &ARRAY_LAST(&pp->conditionals);
    if (conditional->has_else) {
        diag_error(pp->diag, span, "'#%s' comes after '#else'", name);
        diag_note(pp->diag, conditional->span, "the conditional starts here");
    }
    conditional->has_else |= kind == DIRECTIVE_ELSE;
    if (conditional->was_taken) return false;
    conditional->was_taken = kind == DIRECTIVE_ELSE || read_condition(pp, kind);
    return conditional->was_taken;
}

/* Goes to the directive that makes the text live again, or to the end of the file. */
static void skip_groups(Preprocessor *pp)
{
    skip_rest_of_line(pp);
    for (uint32_t depth = 0; lexer_skip_to_directive(&pp->lexer);) {
        Token token;
        DirectiveKind kind = read_directive_name(pp, &token);
        if (kind <= DIRECTIVE_IFNDEF) {
            depth++;
        } else if (depth) {
            depth -= kind == DIRECTIVE_ENDIF;
        } else if (kind <= DIRECTIVE_ELIF) {
            if (end_group(pp, kind, token.span)) return;
            skip_rest_of_line(pp);
        }
    }
}

static void open_conditional(Preprocessor *pp, DirectiveKind kind, Span span)
{
    bool is_live = read_condition(pp, kind);
    ARRAY_PUSH(&pp->arena, &pp->conditionals, (Conditional){.span = span, .was_taken = is_live});
    if (!is_live) skip_groups(pp);
}

static bool read_line_operand(Preprocessor *pp, Token *token, uint32_t *operand)
{
    Span span = token->span;
    int64_t value;
    if (token->kind == TOKEN_IDENTIFIER) {
        preprocessor_expected(pp, token, "an integer");
        return false;
    }
    if (!expression_evaluate(pp, token, &value)) return false;
    *operand = (uint32_t)value;
    if (value >= 0 && value <= INT32_MAX) return true;
    diag_error(pp->diag, span, "the numbers in '#line' must be from 0 to %d", INT32_MAX);
    return false;
}

/* A file name in place of the source number is from GL_GOOGLE_cpp_style_line_directive. */
static void line_directive(Preprocessor *pp, Span span)
{
    static const Availability FILE_NAMES = {
        SINCE(0, 0, GOOGLE_cpp_style_line_directive, ARB_shading_language_include)};
    Location here = source_locate_line(&pp->context->sources, span.begin);
    LineMark mark = {.source_number = here.source_number, .file = here.file};
    Token token;
    expand_next(pp, &token);
    if (!read_line_operand(pp, &token, &mark.line)) return;
    if (token.kind == TOKEN_STRING) {
        dialect_require(pp->dialect, &FILE_NAMES, pp->diag, token.span, "a file name in '#line'");
        mark.file = arena_string(&pp->context->arena, token.text + 1, token.length - 2);
        expand_next(pp, &token);
    } else if (token.kind != TOKEN_NEWLINE && !read_line_operand(pp, &token, &mark.source_number)) {
        return;
    }
    if (!directive_ends_at(pp, &token, "line")) return;

    const char *at = pp->lexer.at;
    mark.pos = token.span.begin + (at[0] != '\0') + (at[0] == '\r' && at[1] == '\n');
    mark.line += line_directive_offset(pp->dialect);
    ARRAY_PUSH(&pp->context->arena, &pp->file->marks, mark);
}

/* Adds the tokens up to the end of the line, with a space wherever they had any. */
static void print_rest_of_line(Preprocessor *pp, Text *out)
{
    Token token;
    for (lexer_next(&pp->lexer, &token); token.kind != TOKEN_NEWLINE;
         lexer_next(&pp->lexer, &token)) {
        if (token.follows_space) text_add_char(out, ' ');
        token_print(out, &token);
    }
}

static void error_directive(Preprocessor *pp, Span span)
{
    Text message = text_open(&pp->arena);
    print_rest_of_line(pp, &message);
    diag_error(pp->diag, span, "#error%s", text_string(&message));
}

/* Whether these tokens, each followed by a space here, are all that follows the next word. */
static bool pragma_continues_with(const Preprocessor *pp, const char *pattern)
{
    Lexer lexer = pp->lexer;
    Token token;
    lexer_next(&lexer, &token);
    for (;;) {
        lexer_next(&lexer, &token);
        if (token.kind == TOKEN_NEWLINE) return !*pattern;
        size_t length = strcspn(pattern, " ");
        if (length != token.length || memcmp(pattern, lexer.at - length, length) != 0) return false;
        pattern += length + 1;
    }
}

/* GLSL 4.60 section 4.8.1, and ES 3.20 section 4.8.1. */
static void make_outputs_invariant(Preprocessor *pp, Span span)
{
    if (pp->dialect->stage == STAGE_FRAGMENT && dialect_since(pp->dialect, 0, 300))
        diag_error(pp->diag, span, "a fragment shader cannot use '#pragma STDGL invariant(all)'");
    pp->interface->all_outputs_invariant = true;
}

/* Returns whether an `optimize` or `debug` pragma is well formed; one that is not is ignored. */
static bool check_switch(Preprocessor *pp, const char *word, Span span)
{
    bool is_switch = pragma_continues_with(pp, "( on ) ") || pragma_continues_with(pp, "( off ) ");
    if (is_switch && pp->open_braces > 0)
        diag_error(pp->diag, span, "'#pragma %s' must be outside any function", word);
    return is_switch;
}

/* The output repeats the pragmas that tell a driver something, and drops the rest. */
static void pragma_directive(Preprocessor *pp, Span span)
{
    Lexer ahead = pp->lexer;
    Token first;
    lexer_next(&ahead, &first);
    const char *word = first.kind == TOKEN_IDENTIFIER ? first.name->text : "";
    if (!strcmp(word, "once")) {
        include_only_once(pp);
        return;
    }
    bool is_kept = pp->keeps_all_pragmas || !strcmp(word, "optionNV");
    if (!strcmp(word, "STDGL") && pragma_continues_with(pp, "invariant ( all ) ")) {
        make_outputs_invariant(pp, span);
        is_kept = true;
    } else if (!strcmp(word, "optimize") || !strcmp(word, "debug")) {
        is_kept |= check_switch(pp, word, span);
    }
    if (!is_kept) return;
    Text line = text_open(&pp->arena);
    text_add(&line, "#pragma");
    print_rest_of_line(pp, &line);
    directive_keep(pp, &line, span);
}

void directive_run(Preprocessor *pp)
{
    Token token;
    DirectiveKind kind = read_directive_name(pp, &token);
    switch (kind) {
    case DIRECTIVE_IF:
    case DIRECTIVE_IFDEF:
    case DIRECTIVE_IFNDEF: open_conditional(pp, kind, token.span); break;
    case DIRECTIVE_ENDIF:
    case DIRECTIVE_ELSE:
    case DIRECTIVE_ELIF:
        if (!end_group(pp, kind, token.span)) skip_groups(pp);
        break;
    case DIRECTIVE_DEFINE: macro_define(pp); break;
    case DIRECTIVE_UNDEF: macro_undefine(pp); break;
    case DIRECTIVE_PRAGMA: pragma_directive(pp, token.span); break;
    case DIRECTIVE_EXTENSION: extension_directive(pp, token.span); break;
    case DIRECTIVE_LINE: line_directive(pp, token.span); break;
    case DIRECTIVE_ERROR: error_directive(pp, token.span); break;
    case DIRECTIVE_INCLUDE:
        if (include_directive(pp, token.span)) return;
        break;
    case DIRECTIVE_VERSION:
        diag_error(pp->diag, token.span, "'#version' must come before anything but comments");
        break;
    case DIRECTIVE_UNKNOWN:
        if (token.kind == TOKEN_IDENTIFIER)
            diag_error(pp->diag, token.span, "unknown directive '#%s'", token.name->text);
        else if (token.kind != TOKEN_NEWLINE)
            preprocessor_expected(pp, &token, "a directive");
        break;
    }
    skip_rest_of_line(pp);
    pp->lexer.in_directive = false;
}
