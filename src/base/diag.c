/* diag.c - formats messages into the list, and counts those that do not fit. */
#include "base/diag.h"

#include "base/text.h"

static void add(Diagnostics *diag, Diagnostic message, const char *format, va_list arguments)
{
    Text text = text_open(diag->arena);
    text_format_list(&text, format, arguments);
    message.message = text_string(&text);
    ARRAY_PUSH(diag->arena, &diag->list, message);
}

/* Counts an error or a warning, and returns whether the list has room for it. */
static bool admit(Diagnostics *diag, Severity severity)
{
    diag->last_was_dropped = severity == SEVERITY_ERROR
                                 ? diag->error_count++ >= DIAG_LISTED_ERRORS
                                 : diag->warning_count++ >= DIAG_LISTED_WARNINGS;
    return !diag->last_was_dropped;
}

void diag_error(Diagnostics *diag, Span span, const char *format, ...)
{
    if (!admit(diag, SEVERITY_ERROR)) return;
    va_list arguments;
    va_start(arguments, format);
    add(diag, (Diagnostic){.severity = SEVERITY_ERROR, .span = span}, format, arguments);
    va_end(arguments);
}

void diag_warning(Diagnostics *diag, Warning warning, Span span, const char *format, ...)
{
    Severity severity = diag->warnings_are_errors ? SEVERITY_ERROR : SEVERITY_WARNING;
    diag->last_was_dropped = true;
    if (!diag_wants(diag, warning) || !admit(diag, severity)) return;
    va_list arguments;
    va_start(arguments, format);
    add(diag, (Diagnostic){.severity = severity, .warning = warning, .span = span}, format,
        arguments);
    va_end(arguments);
}

void diag_note(Diagnostics *diag, Span span, const char *format, ...)
{
    if (diag->last_was_dropped) return;
    va_list arguments;
    va_start(arguments, format);
    add(diag, (Diagnostic){.severity = SEVERITY_NOTE, .span = span}, format, arguments);
    va_end(arguments);
}

_Noreturn void diag_fatal(Diagnostics *diag, Span span, const char *format, ...)
{
    diag->error_count++;
    va_list arguments;
    va_start(arguments, format);
    add(diag, (Diagnostic){.severity = SEVERITY_ERROR, .span = span}, format, arguments);
    va_end(arguments);
    heap_abandon(diag->arena->heap, OUTCOME_STOPPED);
}
