/* report.h - the command's exit statuses and its own messages.
 *
 * A message goes into the buffer `messages`, so that a batch can print them in order; if that is
 * null, it goes to standard error at once.  Either way its control characters are escaped. */
#ifndef SHALE_CLI_REPORT_H
#define SHALE_CLI_REPORT_H

#include "io/buffer.h"

typedef enum ExitStatus {
    EXIT_OK = 0,
    EXIT_WRONG = 1,   /* a shader is wrong, or a test failed */
    EXIT_TROUBLE = 2, /* bad usage, or a file that cannot be read or written */
} ExitStatus;

static inline ExitStatus exit_worse(ExitStatus a, ExitStatus b)
{
    return a > b ? a : b;
}

/* One line, "shale: error: TEXT".  Returns EXIT_TROUBLE. */
FORMATS(2) ExitStatus report_error(Buffer *messages, const char *format, ...);
FORMATS(2) void report_warning(Buffer *messages, const char *format, ...);
FORMATS(2) void report_note(Buffer *messages, const char *format, ...);

/* Prints an error and exits with EXIT_TROUBLE.  For the command line, before any work starts. */
FORMATS(1) _Noreturn void report_usage(const char *format, ...);

/* Adds text that is already safe to show. */
void report_verbatim(Buffer *messages, const char *text, size_t length);

/* Adds a name or other outside text, with control characters and invalid UTF-8 as `\xNN`. */
void add_printable(Buffer *out, const char *text);

/* The same for whole lines, whose line breaks and tabs stay. */
void add_printable_lines(Buffer *out, const char *text, size_t length);

/* Adds what add_printable() would, as a quoted string of JSON. */
void add_json_string(Buffer *out, const char *text);

/* Whether the file descriptor is a terminal that wants colour, by TERM and NO_COLOR. */
bool terminal_has_color(int descriptor);

#endif
