/* to_text.c - prints the preprocessor's tokens, each on the line that it came from. */
#include "front/preprocess/state.h"

/* A longer run of empty lines becomes a `#line`. */
enum { MOST_EMPTY_LINES = 8 };

typedef struct Writer {
    Preprocessor *pp;
    Text *out;
    Location place; /* of the line being written */
    bool is_line_empty;
    SourcePos last_end;
    uint32_t directives_written;
} Writer;

static void end_line(Writer *w)
{
    text_add_char(w->out, '\n');
    w->place.line++;
    w->is_line_empty = true;
}

static void move_to(Writer *w, SourcePos pos)
{
    Location place = source_locate_line(&w->pp->context->sources, pos);
    bool is_same_file = place.file == w->place.file;
    if (is_same_file && place.source_number == w->place.source_number) {
        /* A macro's body is located at its name, before arguments on later lines. */
        if (!w->is_line_empty && w->pp->frames.count && place.line < w->place.line) return;
        if (place.line - w->place.line <= MOST_EMPTY_LINES) {
            while (w->place.line < place.line)
                end_line(w);
            return;
        }
    }
    if (!w->is_line_empty) end_line(w);
    text_format(w->out, "#line %u %u", place.line - line_directive_offset(w->pp->dialect),
                place.source_number);
    if (!is_same_file && !strpbrk(place.file, "\r\n\\")) text_format(w->out, " // %s", place.file);
    end_line(w);
    w->place = place;
}

static void write_new_directives(Writer *w)
{
    const Interface *interface = w->pp->interface;
    for (; w->directives_written < interface->directives.count; w->directives_written++) {
        const Directive *directive = &interface->directives.items[w->directives_written];
        if (!w->is_line_empty) end_line(w);
        move_to(w, directive->span.begin);
        text_add(w->out, directive->text);
        end_line(w);
    }
}

static void write_indentation(Writer *w, SourcePos pos)
{
    Location place = source_locate(&w->pp->context->sources, pos);
    text_add_bytes(w->out, place.line_text, MIN(strspn(place.line_text, " \t"), place.column - 1));
}

static void write_token(Writer *w, const Token *token)
{
    Text *out = w->out;
    move_to(w, token->span.begin);
    if (w->is_line_empty)
        write_indentation(w, token->span.begin);
    else if (token->follows_space ||
             (token->span.begin != w->last_end &&
              characters_may_join(out->bytes[out->length - 1],
                                  token->kind == TOKEN_IDENTIFIER ? 'a' : *token->text)))
        text_add_char(out, ' ');
    token_print(out, token);
    w->is_line_empty = false;
    w->last_end = token->span.end;
}

void preprocess_to_text(Context *context, const PreprocessOptions *options,
                        const SourceText *source, Text *out)
{
    Interface interface = {0};
    uint32_t main_file = context->sources.files.count;
    Preprocessor *pp = preprocessor_open(context, options, source, &interface);
    pp->keeps_all_pragmas = true;
    Writer w = {.pp = pp, .out = out, .is_line_empty = true};
    w.place = (Location){.file = context->sources.files.items[main_file]->name, .line = 1};

    const Dialect *dialect = &interface.dialect;
    if (dialect->version_is_stated) {
        text_format(out, "#version %u%s%s", dialect->version, dialect->profile ? " " : "",
                    profile_name(dialect->profile));
        end_line(&w);
    }
    for (;;) {
        Token token;
        preprocessor_next_unread(pp, &token);
        write_new_directives(&w);
        if (token.kind == TOKEN_END) break;
        write_token(&w, &token);
    }
    if (!w.is_line_empty) end_line(&w);
    preprocessor_close(pp);
}
