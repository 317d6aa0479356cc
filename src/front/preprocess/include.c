/* include.c - the stack of open files, `#include` and `#pragma once`.
 *
 * The directive is that of GL_GOOGLE_include_directive and GL_ARB_shading_language_include.  It
 * works whether or not either is enabled, since no driver will see it. */
#include "front/preprocess/state.h"

void include_enter(Preprocessor *pp, const SourceText *source, Span directive)
{
    size_t most = (size_t)pp->limits->value[LIMIT_MAX_SOURCE_SIZE];
    if (source->length > most - pp->bytes_read)
        diag_fatal(pp->diag, directive,
                   "'%s' makes the source longer than %zu bytes (MaxSourceSize)", source->name,
                   most);
    pp->bytes_read += source->length;

    SourceFile *file = source_add_file(&pp->context->sources, source->name, source->text,
                                       source->length, directive.begin);
    if (!file) diag_fatal(pp->diag, directive, "'%s' is too large", source->name);
    if (pp->file)
        ARRAY_PUSH(&pp->arena, &pp->includers,
                   (Includer){pp->lexer, pp->file, pp->outer_conditionals});
    pp->file = file;
    pp->lexer = lexer_open(&pp->arena, &pp->context->names, pp->recent_names, file);
    pp->outer_conditionals = pp->conditionals.count;
}

bool include_leave(Preprocessor *pp)
{
    /* An open comment has likely swallowed the `#endif` too. */
    SourcePos comment = pp->lexer.open_comment;
    if (comment)
        diag_error(pp->diag, (Span){comment, comment + 2}, "this comment has no closing '*/'");
    else if (pp->conditionals.count > pp->outer_conditionals)
        diag_error(pp->diag, ARRAY_LAST(&pp->conditionals).span,
                   "this conditional has no '#endif'");
    pp->lexer.open_comment = SOURCE_POS_NONE;
    pp->conditionals.count = pp->outer_conditionals;
    if (!pp->includers.count) return false;

    const Includer *includer = &ARRAY_POP(&pp->includers);
    pp->lexer = includer->lexer;
    pp->file = includer->file;
    pp->outer_conditionals = includer->outer_conditionals;
    return true;
}

void include_only_once(Preprocessor *pp)
{
    const Name *name = name_intern_string(&pp->context->names, pp->file->name);
    pointer_map_put(&pp->arena, &pp->included_once, name, pp->file);
}

/* Reads "path", <path>, or a macro that gives the first. */
static bool read_request(Preprocessor *pp, IncludeRequest *request, Span *span)
{
    Token token;
    expand_next(pp, &token);
    if (token.kind == TOKEN_LESS && !pp->frames.count) {
        const char *close = pp->lexer.at + strcspn(pp->lexer.at, ">\r\n");
        request->is_angled = *close == '>';
        if (request->is_angled) {
            pp->lexer.at = close + 1;
            token.length = (uint32_t)(pp->lexer.at - token.text);
            token.span.end = token.span.begin + token.length;
        }
    }
    if (token.kind != TOKEN_STRING && !request->is_angled) {
        preprocessor_expected(pp, &token, "\"file\" or <file>");
        return false;
    }
    request->path = arena_string(&pp->arena, token.text + 1, token.length - 2);
    request->includer = pp->file->name;
    *span = token.span;
    expand_next(pp, &token);
    return directive_ends_at(pp, &token, "include");
}

/* A file may include itself under a guard, so there is a cycle only when the very same directive
 * is reached from inside the file that it brought in. */
static void check_for_cycle(Preprocessor *pp, Span span)
{
    const Includer *open = pp->includers.items;
    uint32_t first = 0;
    for (; first < pp->includers.count; first++) {
        if (open[first].lexer.at - open[first].lexer.text == pp->lexer.at - pp->lexer.text &&
            !strcmp(open[first].file->name, pp->file->name))
            break;
    }
    if (first == pp->includers.count) return;
    Text cycle = text_open(&pp->arena);
    for (uint32_t i = first; i < pp->includers.count; i++)
        text_format(&cycle, "'%s' includes ", open[i].file->name);
    diag_fatal(pp->diag, span, "include cycle: %s'%s'", text_string(&cycle), pp->file->name);
}

static void check_include_limits(Preprocessor *pp, Span span)
{
    int32_t most = pp->limits->value[LIMIT_MAX_INCLUDE_DEPTH];
    if (pp->includers.count >= (uint32_t)most)
        diag_fatal(pp->diag, span, "includes are nested more than %d deep (MaxIncludeDepth)", most);
    most = pp->limits->value[LIMIT_MAX_INCLUDES];
    if (++pp->include_count > (uint32_t)most)
        diag_fatal(pp->diag, span, "more than %d files are included (MaxIncludes)", most);
}

bool include_directive(Preprocessor *pp, Span span)
{
    IncludeRequest request = {0};
    Span path;
    if (!read_request(pp, &request, &path)) return false;

    /* Without the file, every use of what it declares would be another error. */
    const PreprocessOptions *options = pp->options;
    SourceText source = {0};
    if (!options->find_include || !options->find_include(options->include_user, &request, &source))
        diag_fatal(pp->diag, path, "cannot find the included file '%s'", request.path);

    const Name *name = name_intern_string(&pp->context->names, source.name);
    if (pointer_map_get(&pp->included_once, name)) return false;
    check_for_cycle(pp, path);
    check_include_limits(pp, path);
    pp->lexer.in_directive = false;
    include_enter(pp, &source, span);
    return true;
}
