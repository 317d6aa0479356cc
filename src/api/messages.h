/* messages.h - diagnostics as people read them: each placed in a file, and followed by notes on the
 * macros and includes that led there. */
#ifndef SHALE_API_MESSAGES_H
#define SHALE_API_MESSAGES_H

#include "shale/shale.h"

#include "base/context.h"
#include "base/text.h"

typedef struct Message {
    Severity severity;
    const char *text;
    const char *warning; /* its name, or NULL */
    Location begin;
    Location end;
    bool shows_source;
} Message;

typedef struct Messages {
    ARRAY(Message) list;
    uint32_t diagnostics_seen;
} Messages;

/* Adds the diagnostics that are new since the last call.  One that has no place is given
 * `program_name`, which may be null, as its file, and line 0. */
void messages_collect(Messages *messages, Context *context, const char *program_name);

/* Copies a caller's options; false if they are wrong. */
bool messages_read_options(ShaleRenderOptions *ours, const ShaleRenderOptions *given);

void messages_render(Text *out, const Messages *messages, const Diagnostics *diag,
                     const ShaleRenderOptions *options);

#endif
