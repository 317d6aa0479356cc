/* version.c - `#version` and `#extension`, which make the dialect (GLSL 4.60 section 3.3). */
#include "base/suggest.h"
#include "front/preprocess/state.h"

static bool is_word(const Token *token, const char *word)
{
    return token->kind == TOKEN_IDENTIFIER && name_is(token->name, word);
}

static Profile profile_named(const Token *token)
{
    if (is_word(token, "core")) return PROFILE_CORE;
    if (is_word(token, "compatibility")) return PROFILE_COMPATIBILITY;
    return is_word(token, "es") ? PROFILE_ES : PROFILE_UNSTATED;
}

static bool check_version(Preprocessor *pp, uint64_t number, Profile profile, Span span)
{
    bool es = profile == PROFILE_ES || number == 100;
    if (number == 100 && profile) {
        diag_error(pp->diag, span, "'#version 100' takes no profile");
    } else if (!es && version_exists(number, true)) {
        diag_error(pp->diag, span, "version %u is GLSL ES: write '#version %u es'",
                   (unsigned)number, (unsigned)number);
    } else if (!version_exists(number, es)) {
        Text list = text_open(&pp->arena);
        version_print_all(&list);
        diag_error(pp->diag, span, "unsupported version; the supported ones are %s",
                   text_string(&list));
    } else if (!es && profile && number < 150) {
        diag_error(pp->diag, span, "a profile needs version 150 or later");
    } else {
        pp->dialect->version = (uint16_t)number;
        pp->dialect->es = es;
        pp->dialect->profile = profile;
        pp->dialect->version_is_stated = true;
        return true;
    }
    return false;
}

/* After the word `version`.  Macros are not expanded here. */
static bool read_version_line(Preprocessor *pp)
{
    Token token;
    uint64_t number;
    lexer_next(&pp->lexer, &token);
    Span span = token.span;
    if (token.kind != TOKEN_NUMBER || token.text[0] == '0' ||
        !is_digit(token.text[token.length - 1]) || !literal_read_integer(&token, &number)) {
        preprocessor_expected(pp, &token, "a version number");
        return false;
    }
    lexer_next(&pp->lexer, &token);
    Profile profile = profile_named(&token);
    if (profile) {
        span.end = token.span.end;
        if (!directive_ends(pp, "version")) return false;
    } else if (token.kind != TOKEN_NEWLINE) {
        preprocessor_expected(pp, &token, "'core', 'compatibility', 'es' or the end of the line");
        return false;
    }
    if (profile == PROFILE_ES && source_locate_line(&pp->context->sources, span.begin).line != 1)
        diag_warning(pp->diag, WARNING_PORTABILITY, span,
                     "browsers and some drivers want this '#version' on the very first line");
    return check_version(pp, number, profile, span);
}

/* GL_KHR_vulkan_glsl, "Dependencies" and "Overview". */
static bool suits_vulkan(Preprocessor *pp, Span span)
{
    if (!dialect_since(pp->dialect, 140, 310))
        diag_error(pp->diag, span, "Vulkan needs '#version 140', '#version 310 es' or later");
    else if (pp->dialect->profile == PROFILE_COMPATIBILITY)
        diag_error(pp->diag, span, "Vulkan has no compatibility profile");
    else
        return true;
    return false;
}

void version_read(Preprocessor *pp)
{
    const PreprocessOptions *options = pp->options;
    *pp->dialect = (Dialect){.stage = options->stage,
                             .version = options->default_version ? options->default_version : 110,
                             .es = options->default_version && options->default_is_es,
                             .vulkan = options->vulkan};
    Lexer ahead = pp->lexer;
    Token token;
    lexer_next(&ahead, &token);
    bool is_known = true;
    if (token.kind == TOKEN_DIRECTIVE) {
        ahead.in_directive = true;
        lexer_next(&ahead, &token);
        if (is_word(&token, "version")) {
            pp->lexer = ahead;
            is_known = read_version_line(pp);
            pp->lexer.in_directive = false;
        }
    }
    /* Text in an unknown language would only give misleading messages. */
    if (!is_known || (options->vulkan && !suits_vulkan(pp, token.span)))
        pp->lexer.at = pp->lexer.end;
    /* This extension is older than `#extension`, and drivers have it on from the start. */
    if (extension_is_supported(pp, ARB_texture_rectangle))
        dialect_set_extension(pp->dialect, ARB_texture_rectangle, BEHAVIOR_ENABLE);
}

bool extension_is_supported(const Preprocessor *pp, Extension extension)
{
    const ExtensionSet *allowed = pp->options->allowed_extensions;
    return extension_exists(extension, pp->dialect) &&
           (!allowed || extension_set_has(allowed, extension));
}

static const char BEHAVIOR_NAMES[][8] = {
    [BEHAVIOR_DISABLE] = "disable",
    [BEHAVIOR_WARN] = "warn",
    [BEHAVIOR_ENABLE] = "enable",
    [BEHAVIOR_REQUIRE] = "require",
};

/* Reads `: behavior` and the end of the line. */
static bool read_behavior(Preprocessor *pp, Behavior *behavior)
{
    Token token;
    lexer_next(&pp->lexer, &token);
    if (token.kind != TOKEN_COLON) {
        preprocessor_expected(pp, &token, "':'");
        return false;
    }
    lexer_next(&pp->lexer, &token);
    for (*behavior = BEHAVIOR_DISABLE; *behavior <= BEHAVIOR_REQUIRE; ++*behavior) {
        if (is_word(&token, BEHAVIOR_NAMES[*behavior])) return directive_ends(pp, "extension");
    }
    preprocessor_expected(pp, &token, "'require', 'enable', 'warn' or 'disable'");
    return false;
}

static void report_unsupported(Preprocessor *pp, const Token *token, Behavior behavior)
{
    Extension extension = extension_find(token->name->text);
    Text text = text_open(&pp->arena);
    text_format(&text, "extension '%s' is not supported", token->name->text);
    if (extension_api(extension) == (pp->dialect->vulkan ? FOR_OPENGL : FOR_VULKAN)) {
        text_add(&text, pp->dialect->vulkan ? " in Vulkan GLSL" : " outside Vulkan GLSL");
    } else if (extension && !extension_exists(extension, pp->dialect)) {
        text_add(&text, " in ");
        version_print(&text, pp->dialect->version, pp->dialect->es);
    } else if (!extension) {
        Suggestion suggestion = suggest_begin(token->name->text);
        for (Extension other = EXTENSION_NONE + 1; other < EXTENSION_COUNT; other++) {
            if (extension_is_supported(pp, other))
                suggest_consider(&suggestion, extension_name(other));
        }
        if (suggestion.best) text_format(&text, "; did you mean '%s'?", suggestion.best);
    }
    if (behavior == BEHAVIOR_REQUIRE)
        diag_error(pp->diag, token->span, "%s", text_string(&text));
    else
        diag_warning(pp->diag, WARNING_EXTENSION, token->span, "%s", text_string(&text));
}

static void set_all_extensions(Preprocessor *pp, Behavior behavior, Span span)
{
    if (behavior > BEHAVIOR_WARN) {
        diag_error(pp->diag, span, "'all' can only be set to 'warn' or 'disable'");
        return;
    }
    for (Extension extension = EXTENSION_NONE + 1; extension < EXTENSION_COUNT; extension++) {
        if (extension_is_supported(pp, extension))
            dialect_set_extension(pp->dialect, extension, behavior);
    }
}

/* ES 3.20 section 3.4 wants these lines before all code, and desktop drivers do too. */
static void report_late_extension(Preprocessor *pp, Span span)
{
    if (pp->options->allow_late_extensions)
        diag_warning(pp->diag, WARNING_PORTABILITY, span,
                     "'#extension' should come before any code");
    else
        diag_error(pp->diag, span, "'#extension' must come before any code");
}

/* Once the preprocessor has done their work, a driver need not have these. */
static bool is_for_preprocessor(Extension extension)
{
    return extension == GOOGLE_include_directive || extension == GOOGLE_cpp_style_line_directive ||
           extension == ARB_shading_language_include;
}

void extension_directive(Preprocessor *pp, Span span)
{
    Token token;
    Behavior behavior;
    lexer_next(&pp->lexer, &token);
    if (token.kind != TOKEN_IDENTIFIER) {
        preprocessor_expected(pp, &token, "an extension name");
        return;
    }
    if (!read_behavior(pp, &behavior)) return;
    if (preprocessor_has_code(pp)) report_late_extension(pp, span);

    Extension extension = extension_find(token.name->text);
    if (name_is(token.name, "all"))
        set_all_extensions(pp, behavior, token.span);
    else if (!extension_is_supported(pp, extension))
        report_unsupported(pp, &token, behavior);
    else
        dialect_set_extension(pp->dialect, extension,
                              pp->options->warn_on_extensions ? MIN(behavior, BEHAVIOR_WARN)
                                                              : behavior);

    /* The output has these lines at its top, where a late `disable` would undo too much. */
    if (is_for_preprocessor(extension) ||
        (preprocessor_has_code(pp) && behavior == BEHAVIOR_DISABLE))
        return;
    Text line = text_open(&pp->arena);
    text_format(&line, "#extension %s : %s", token.name->text, BEHAVIOR_NAMES[behavior]);
    directive_keep(pp, &line, span);
}
