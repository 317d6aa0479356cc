/* macro.c - `#define`, `#undef` and the predefined macros (GLSL 4.60 section 3.3). */
#include "front/preprocess/state.h"

static void install(Preprocessor *pp, const Name *name, Macro *macro)
{
    if (name->id >= pp->macros.count) {
        uint32_t extra = 2 * name->id + 64 - pp->macros.count;
        ARRAY_RESERVE(&pp->arena, &pp->macros, extra);
        memset(pp->macros.items + pp->macros.count, 0, extra * sizeof(Macro *));
        pp->macros.count += extra;
    }
    pp->macros.items[name->id] = macro;
    lexer_set_plain(&pp->lexer, name, false);
}

static Macro *predefine(Preprocessor *pp, const char *text, MacroKind kind, uint32_t value)
{
    Token body = token_from_number(pp, value, span_at(SOURCE_POS_NONE));
    Macro *macro = ARENA_NEW(&pp->arena, Macro);
    macro->name = name_intern_string(&pp->context->names, text);
    macro->kind = kind;
    macro->body = arena_copy(&pp->arena, &body, sizeof body);
    macro->body_length = 1;
    install(pp, macro->name, macro);
    return macro;
}

static bool is_predefined(const Macro *macro)
{
    return macro->span.begin == SOURCE_POS_NONE;
}

void macro_predefine(Preprocessor *pp)
{
    const Dialect *dialect = pp->dialect;
    predefine(pp, "__LINE__", MACRO_LINE, 0);
    predefine(pp, "__FILE__", MACRO_FILE, 0);
    predefine(pp, "__VERSION__", MACRO_OBJECT, dialect->version);
    if (dialect->es) predefine(pp, "GL_ES", MACRO_OBJECT, 1);
    if (dialect->vulkan) predefine(pp, "VULKAN", MACRO_OBJECT, 100);
    if (dialect_since(dialect, 130, 100))
        predefine(pp, "GL_FRAGMENT_PRECISION_HIGH", MACRO_OBJECT, 1);
    if (dialect->profile == PROFILE_COMPATIBILITY)
        predefine(pp, "GL_compatibility_profile", MACRO_OBJECT, 1);
    else if (dialect_since(dialect, 150, 0))
        predefine(pp, "GL_core_profile", MACRO_OBJECT, 1);
}

Macro *macro_for_extension(Preprocessor *pp, const Name *name)
{
    Extension extension = extension_find(name->text);
    /* ES 3.00 has these under other names, and a shader that sees the macro would use the old. */
    bool is_superseded = dialect_since(pp->dialect, 0, 300) &&
                         (extension == EXT_frag_depth || extension == EXT_shader_texture_lod ||
                          extension == EXT_shadow_samplers);
    if (is_superseded || !extension_is_supported(pp, extension)) return NULL;
    return predefine(pp, name->text, MACRO_OBJECT, 1);
}

/* Reads the name after `#define` or `#undef`, and says whether the source may change it. */
static bool read_changeable_name(Preprocessor *pp, Token *token, const char *verb)
{
    lexer_next(&pp->lexer, token);
    if (token->kind != TOKEN_IDENTIFIER) {
        preprocessor_expected(pp, token, "a macro name");
        return false;
    }
    const Name *name = token->name;
    const Macro *macro = macro_find(pp, name);
    /* The caller's own definitions may stand in for a driver's. */
    bool is_from_caller = pp->includers.count && !pp->file->included_at;
    const char *reason = NULL;
    if (macro && is_predefined(macro))
        reason = "it is predefined";
    else if (name->length == strlen("defined") && name_is(name, "defined"))
        reason = "it is an operator";
    else if (may_name_extension(name) && name->text[2] == '_' && !is_from_caller)
        reason = "names that start with 'GL_' are reserved";
    if (reason) diag_error(pp->diag, token->span, "cannot %s '%s': %s", verb, name->text, reason);
    return !reason;
}

/* The number of the parameter with this name, or the count of them if there is none. */
static uint32_t find_parameter(const Macro *macro, const Name *name)
{
    uint32_t index = 0;
    while (index < macro->parameter_count && macro->parameters[index] != name)
        index++;
    return index;
}

/* After the `(`. */
static bool read_parameters(Preprocessor *pp, Macro *macro)
{
    ARRAY(const Name *) names = {0};
    Token token;
    lexer_next(&pp->lexer, &token);
    if (token.kind == TOKEN_RIGHT_PAREN) return true;
    for (;; lexer_next(&pp->lexer, &token)) {
        if (token.kind != TOKEN_IDENTIFIER) {
            preprocessor_expected(pp, &token, "a parameter name");
            return false;
        }
        if (find_parameter(macro, token.name) < names.count) {
            diag_error(pp->diag, token.span, "macro '%s' has two parameters named '%s'",
                       macro->name->text, token.name->text);
            return false;
        }
        if (names.count == MAX_MACRO_PARAMETERS)
            diag_fatal(pp->diag, token.span, "macro '%s' has more than %d parameters",
                       macro->name->text, MAX_MACRO_PARAMETERS);
        ARRAY_PUSH(&pp->arena, &names, token.name);
        macro->parameters = names.items;
        macro->parameter_count = names.count;

        lexer_next(&pp->lexer, &token);
        if (token.kind != TOKEN_COMMA) break;
    }
    if (token.kind != TOKEN_RIGHT_PAREN) preprocessor_expected(pp, &token, "',' or ')'");
    return token.kind == TOKEN_RIGHT_PAREN;
}

static void read_body(Preprocessor *pp, Macro *macro)
{
    TokenList *list = token_list_borrow(pp);
    for (;;) {
        ARRAY_RESERVE(&pp->arena, &list->tokens, 1);
        Token *token = &list->tokens.items[list->tokens.count];
        lexer_next(&pp->lexer, token);
        if (token->kind == TOKEN_NEWLINE) break;
        if (token->kind == TOKEN_IDENTIFIER) {
            uint32_t parameter = find_parameter(macro, token->name);
            if (parameter < macro->parameter_count) {
                token->kind = TOKEN_PARAMETER;
                token->parameter = parameter;
            }
        }
        if (token->kind == TOKEN_HASH) {
            diag_error(pp->diag, token->span, "GLSL has no '#' operator, since it has no strings");
            continue;
        }
        macro->pastes |= token->kind == TOKEN_HASH_HASH;
        list->tokens.count++;
    }
    list->tokens.items[0].follows_space = false;
    macro->body_length = list->tokens.count;
    macro->body = arena_copy(&pp->arena, list->tokens.items, list->tokens.count * sizeof(Token));
    token_list_return(pp, list);
}

static bool check_pasting(Preprocessor *pp, const Macro *macro)
{
    static const Availability PASTING = {SINCE(110, 300)};
    for (uint32_t i = 0; macro->pastes && i < macro->body_length; i++) {
        const Token *token = &macro->body[i];
        if (token->kind != TOKEN_HASH_HASH) continue;
        if (i == 0 || i + 1 == macro->body_length || token[1].kind == TOKEN_HASH_HASH) {
            diag_error(pp->diag, token->span, "'##' needs a token on each side");
            return false;
        }
        dialect_require(pp->dialect, &PASTING, pp->diag, token->span, "'##'");
    }
    return true;
}

static bool same_token(const Token *a, const Token *b)
{
    if (a->kind != b->kind || a->follows_space != b->follows_space) return false;
    if (a->kind == TOKEN_IDENTIFIER) return a->name == b->name;
    if (a->kind == TOKEN_PARAMETER) return a->parameter == b->parameter;
    return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

/* As in C++, a macro may be defined again only with the same names, tokens and spacing. */
static bool same_definition(const Macro *a, const Macro *b)
{
    bool same = a->kind == b->kind && a->parameter_count == b->parameter_count &&
                a->body_length == b->body_length;
    for (uint32_t i = 0; same && i < a->parameter_count; i++)
        same = a->parameters[i] == b->parameters[i];
    for (uint32_t i = 0; same && i < a->body_length; i++)
        same = same_token(&a->body[i], &b->body[i]);
    return same;
}

void macro_define(Preprocessor *pp)
{
    Token token;
    if (!read_changeable_name(pp, &token, "define")) return;
    Macro *macro = ARENA_NEW(&pp->arena, Macro);
    macro->name = token.name;
    macro->span = token.span;
    if (*pp->lexer.at == '(') {
        pp->lexer.at++;
        macro->kind = MACRO_FUNCTION;
        if (!read_parameters(pp, macro)) return;
    }
    read_body(pp, macro);
    if (!check_pasting(pp, macro)) return;

    const Macro *earlier = macro_find(pp, macro->name);
    if (earlier && !same_definition(earlier, macro)) {
        diag_error(pp->diag, macro->span, "macro '%s' is redefined differently", macro->name->text);
        diag_note(pp->diag, earlier->span, "the earlier definition is here");
    }
    install(pp, macro->name, macro);
}

void macro_undefine(Preprocessor *pp)
{
    Token token;
    if (!read_changeable_name(pp, &token, "undefine")) return;
    install(pp, token.name, NULL);
    directive_ends(pp, "undef");
}
