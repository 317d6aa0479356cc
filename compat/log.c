/* log.c - messages in the form that glsl-optimizer's callers parse.
 *
 * bgfx reads the place of the fault from the very start of the log, so errors come first.  The Rust
 * bindings panic on bytes that are not UTF-8, so those are written as `\xNN`. */
#include "shader.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A log is written twice: with no `bytes`, to measure it, and then in earnest. */
typedef struct Log {
    char *bytes;
    size_t length;
} Log;

static void add_bytes(Log *log, const char *bytes, size_t length)
{
    if (log->bytes) memcpy(log->bytes + log->length, bytes, length);
    log->length += length;
}

static void add_escaped(Log *log, const char *text)
{
    for (size_t left = strlen(text); left;) {
        size_t taken = shale_printable_length(text, left);
        add_bytes(log, text, taken);
        if (!taken) {
            char escape[sizeof "\\xff"];
            (void)snprintf(escape, sizeof escape, "\\x%02x", (unsigned char)text[taken++]);
            add_bytes(log, escape, strlen(escape));
        }
        text += taken;
        left -= taken;
    }
}

static void add_line(Log *log, const ShaleDiagnostic *message)
{
    char head[sizeof "4294967295:4294967295(4294967295): warning: "];
    (void)snprintf(head, sizeof head, "%u:%u(%u): %s: ", (unsigned)message->source_number,
                   (unsigned)message->line, (unsigned)message->column,
                   message->severity == SHALE_SEVERITY_ERROR ? "error" : "warning");
    add_bytes(log, head, strlen(head));
    add_escaped(log, message->message);
    add_bytes(log, "\n", 1);
}

static void add_messages(Log *log, ShaleProgram *program, ShaleSeverity severity)
{
    ShaleDiagnostic message = {.size = sizeof message};
    for (size_t i = 0; i < shale_diagnostic_count(program); i++) {
        if (shale_get_diagnostic(program, i, &message) == SHALE_OK && message.severity == severity)
            add_line(log, &message);
    }
}

static void write_log(Log *log, ShaleProgram *program, ShaleStatus status)
{
    add_messages(log, program, SHALE_SEVERITY_ERROR);
    if (status && !log->length)
        add_line(log, &(ShaleDiagnostic){.severity = SHALE_SEVERITY_ERROR,
                                         .message = shale_status_text(status)});
    add_messages(log, program, SHALE_SEVERITY_WARNING);
}

char *log_make(ShaleProgram *program, ShaleStatus status)
{
    Log measure = {0};
    write_log(&measure, program, status);
    Log log = {.bytes = measure.length ? calloc(measure.length + 1, 1) : NULL};
    if (log.bytes) write_log(&log, program, status);
    return log.bytes;
}
