/* messages.c - places diagnostics, and hands them to the caller. */
#include "api/messages.h"

#include "api/program.h"

/* Of a longer chain of macros or includes, only the innermost are shown. */
enum { MOST_NOTES_IN_A_CHAIN = 5 };

_Static_assert((int)SHALE_SEVERITY_NOTE == (int)SEVERITY_NOTE &&
                   (int)SHALE_SEVERITY_ERROR == (int)SEVERITY_ERROR,
               "a ShaleSeverity is a Severity");

static Message message_at(const Sources *sources, Span span, Severity severity, const char *text)
{
    Message message = {.severity = severity, .text = text};
    if (span.begin == SOURCE_POS_NONE) return message;
    span = source_file_span(sources, span);
    message.begin = source_locate(sources, span.begin);
    message.end = source_locate(sources, span.end);
    message.shows_source = true;
    return message;
}

/* The part of the span that lies in the macro's body, as it is written in the `#define`. */
static Span spelled_span(const Sources *sources, const Expansion *expansion, Span span)
{
    bool ends_inside =
        span.end > span.begin && source_expansion(sources, span.end - 1) == expansion;
    return (Span){expansion_spelling(expansion, span.begin),
                  expansion_spelling(expansion, ends_inside ? span.end : span.begin)};
}

static void add_macro_notes(Messages *messages, Context *context, Span span)
{
    const Sources *sources = &context->sources;
    const Expansion *expansion;
    for (int i = 0; i < MOST_NOTES_IN_A_CHAIN; i++, span = expansion->use) {
        expansion = source_expansion(sources, span.begin);
        if (!expansion) return;
        const char *text =
            arena_format(&context->arena, "expanded from macro '%s'", expansion->macro);
        Message note =
            message_at(sources, spelled_span(sources, expansion, span), SEVERITY_NOTE, text);
        ARRAY_PUSH(&context->arena, &messages->list, note);
    }
}

static void add_include_notes(Messages *messages, Context *context, SourcePos included_at)
{
    for (int i = 0; i < MOST_NOTES_IN_A_CHAIN && included_at != SOURCE_POS_NONE; i++) {
        Message note = message_at(&context->sources, span_at(included_at), SEVERITY_NOTE,
                                  "in a file included from here");
        note.shows_source = false;
        ARRAY_PUSH(&context->arena, &messages->list, note);
        included_at = note.begin.included_at;
    }
}

void messages_collect(Messages *messages, Context *context, const char *program_name)
{
    while (messages->diagnostics_seen < context->diag.list.count) {
        Diagnostic diagnostic = context->diag.list.items[messages->diagnostics_seen++];
        Message message =
            message_at(&context->sources, diagnostic.span, diagnostic.severity, diagnostic.message);
        if (!message.begin.file) message.begin.file = program_name;
        if (diagnostic.warning != WARNING_NONE)
            message.warning = shale_name_at(SHALE_NAMES_WARNINGS, (size_t)diagnostic.warning - 1);
        ARRAY_PUSH(&context->arena, &messages->list, message);
        if (diagnostic.severity == SEVERITY_NOTE) continue;
        add_macro_notes(messages, context, diagnostic.span);
        add_include_notes(messages, context, message.begin.included_at);
    }
}

size_t shale_diagnostic_count(const ShaleProgram *program)
{
    return program ? program->messages.list.count : 0;
}

size_t shale_error_count(const ShaleProgram *program)
{
    return program ? program->context.diag.error_count : 0;
}

ShaleStatus shale_get_diagnostic(ShaleProgram *program, size_t index, ShaleDiagnostic *diagnostic)
{
    if (index >= shale_diagnostic_count(program))
        return program_refuse(program, SHALE_ERROR_ARGUMENT, "there is no diagnostic %zu", index);
    const Message *message = &program->messages.list.items[index];
    ShaleDiagnostic own = {
        .severity = (ShaleSeverity)message->severity,
        .source_number = message->begin.source_number,
        .message = message->text,
        .warning = message->warning,
        .file = message->begin.file,
        .line = message->begin.line,
        .column = message->begin.column,
        .end_line = message->end.line,
        .end_column = message->end.column,
    };
    if (api_write_struct(diagnostic, &own, sizeof own)) return SHALE_OK;
    return program_refuse(program, SHALE_ERROR_ARGUMENT, API_NO_OUTPUT);
}

bool messages_read_options(ShaleRenderOptions *ours, const ShaleRenderOptions *given)
{
    return api_read_struct(ours, sizeof *ours, given) &&
           !(ours->flags & ~(uint32_t)SHALE_RENDER_COLOR) &&
           (unsigned)ours->style <= SHALE_RENDER_JSON;
}

typedef struct Rendering {
    ShaleProgram *program;
    ShaleRenderOptions options;
    ShaleText *output;
} Rendering;

static void render(void *data)
{
    const Rendering *rendering = data;
    Context *context = &rendering->program->context;
    Text text = text_open(&context->arena);
    messages_render(&text, &rendering->program->messages, &context->diag, &rendering->options);
    *rendering->output = api_text(&text);
}

/* Not through program_run(): failing to show the messages does not spoil the program. */
ShaleStatus shale_render_diagnostics(ShaleProgram *program, const ShaleRenderOptions *options,
                                     ShaleText *output)
{
    if (!api_clear_text(output) || !program)
        return program_refuse(program, SHALE_ERROR_ARGUMENT, API_NO_OUTPUT);
    Rendering rendering = {.program = program, .output = output};
    if (!messages_read_options(&rendering.options, options))
        return program_refuse(program, SHALE_ERROR_ARGUMENT, API_BAD_OPTIONS);
    if (heap_guard(&program->heap, render, &rendering) == OUTCOME_FINISHED) return SHALE_OK;
    return program_refuse(program, SHALE_ERROR_MEMORY, "%s", shale_status_text(SHALE_ERROR_MEMORY));
}
