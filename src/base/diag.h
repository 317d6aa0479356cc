/* diag.h - errors, warnings and their notes, collected for the caller to show. */
#ifndef SHALE_BASE_DIAG_H
#define SHALE_BASE_DIAG_H

#include "base/source.h"

typedef enum Severity { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

typedef enum Warning {
    WARNING_NONE,
#define WARNING(id, name) WARNING_##id,
#include "base/warnings.def"
#undef WARNING
    WARNING_COUNT
} Warning;

typedef struct Diagnostic {
    Severity severity;
    Warning warning; /* also set on a warning that was made an error */
    Span span;
    const char *message;
} Diagnostic;

/* Messages beyond these are counted, but not listed. */
enum { DIAG_LISTED_ERRORS = 20, DIAG_LISTED_WARNINGS = 100 };

typedef struct Diagnostics {
    Arena *arena;
    const Sources *sources;
    ARRAY(Diagnostic) list; /* a note follows the message that it belongs to */
    uint32_t error_count;   /* including those that were too many to list */
    uint32_t warning_count; /* likewise */
    uint32_t silenced;      /* a bit for each Warning */
    bool warnings_are_errors;
    bool last_was_dropped;
} Diagnostics;

/* Messages start in lower case, have no full stop, and quote the user's words as 'this'. */
COLD PRINTF_LIKE(3) void diag_error(Diagnostics *diag, Span span, const char *format, ...);
COLD PRINTF_LIKE(4) void diag_warning(Diagnostics *diag, Warning warning, Span span,
                                      const char *format, ...);

/* Adds to the last error or warning, and is dropped if that was. */
COLD PRINTF_LIKE(3) void diag_note(Diagnostics *diag, Span span, const char *format, ...);

/* An error that ends the work, such as a limit passed.  It is always listed. */
COLD PRINTF_LIKE(3) _Noreturn void diag_fatal(Diagnostics *diag, Span span, const char *format,
                                              ...);

/* Whether another error would only be counted, so that a costly hint is not worth finding. */
static inline bool diag_is_full(const Diagnostics *diag)
{
    return diag->error_count >= DIAG_LISTED_ERRORS;
}

static inline bool diag_wants(const Diagnostics *diag, Warning warning)
{
    return !(diag->silenced >> warning & 1);
}

#endif
