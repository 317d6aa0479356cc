/* encoding.h - brings text, as editors on any system save it, to one form. */
#ifndef SHALE_CLI_ENCODING_H
#define SHALE_CLI_ENCODING_H

#include "io/buffer.h"

/* Leaves UTF-8 with '\n' for line breaks, no byte order mark and no trailing NUL.  Bytes that are
 * not valid UTF-8, such as Latin-1 in a comment, stay as they are. */
void encoding_normalize(Buffer *text);

/* Adds " (it has a curly quote)" or the like, if the text has a character that was likely pasted
 * in place of another. */
void encoding_name_lookalike(Buffer *message, const char *text, size_t length);

#endif
