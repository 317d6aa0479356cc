/* report.c - the command's own messages. */
#include "io/report.h"

#include "shale/shale.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* `kept` lists the control characters that stay as they are. */
static void add_escaped(Buffer *out, const char *text, size_t length, const char *kept)
{
    for (;;) {
        size_t printable = shale_printable_length(text, length);
        buffer_add(out, text, printable);
        if (printable == length) return;
        char next = text[printable];
        if (next && strchr(kept, next))
            buffer_add(out, &next, 1);
        else
            buffer_format(out, "\\x%02x", (unsigned char)next);
        text += printable + 1;
        length -= printable + 1;
    }
}

void add_printable(Buffer *out, const char *text)
{
    add_escaped(out, text, strlen(text), "");
}

void add_printable_lines(Buffer *out, const char *text, size_t length)
{
    add_escaped(out, text, length, "\n\t");
}

void add_json_string(Buffer *out, const char *text)
{
    Buffer printable = {0};
    add_printable(&printable, text);
    buffer_add_string(out, "\"");
    for (const char *at = buffer_string(&printable); *at; at++)
        buffer_format(out, "%s%c", strchr("\"\\", *at) ? "\\" : "", *at);
    buffer_add_string(out, "\"");
    buffer_free(&printable);
}

void report_verbatim(Buffer *messages, const char *text, size_t length)
{
    if (messages)
        buffer_add(messages, text, length);
    else if (length)
        fwrite(text, 1, length, stderr);
}

static void report(Buffer *messages, const char *severity, const char *format, va_list arguments)
{
    Buffer text = {0};
    buffer_format_list(&text, format, arguments);
    Buffer line = {0};
    buffer_format(&line, "shale: %s: ", severity);
    add_printable(&line, buffer_string(&text));
    buffer_add_string(&line, "\n");
    report_verbatim(messages, line.bytes, line.length);
    buffer_free(&line);
    buffer_free(&text);
}

ExitStatus report_error(Buffer *messages, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(messages, "error", format, arguments);
    va_end(arguments);
    return EXIT_TROUBLE;
}

void report_warning(Buffer *messages, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(messages, "warning", format, arguments);
    va_end(arguments);
}

void report_note(Buffer *messages, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(messages, "note", format, arguments);
    va_end(arguments);
}

void report_usage(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(NULL, "error", format, arguments);
    va_end(arguments);
    _Exit(EXIT_TROUBLE);
}

bool terminal_has_color(int descriptor)
{
    const char *no_color = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    if ((no_color && *no_color) || !terminal || strcmp(terminal, "dumb") == 0) return false;
    return isatty(descriptor);
}
