/* encoding.h - text as editors save it, and as word processors and web pages leave it. */
#ifndef SHALE_BASE_ENCODING_H
#define SHALE_BASE_ENCODING_H

#include "base/arena.h"

/* If the text is UTF-16 or UTF-32, returns its length in UTF-8, and writes that to `out` unless it
 * is null.  Otherwise returns 0. */
size_t encoding_to_utf8(const char *text, size_t length, char *out);

/* The text as UTF-8, with no byte order mark or trailing NUL.  Only a wide text is copied. */
const char *encoding_to_plain(Arena *arena, const char *text, size_t *length);

/* A character that was put in place of the one that was typed. */
typedef struct Lookalike {
    uint16_t code;
    uint8_t windows_byte; /* in code page 1252; 0 if it is not there */
    char typed;           /* 0 unless it is an operator or a separator of GLSL */
    char description[24];
} Lookalike;

/* The one that a text starts with, or NULL.  The text is not empty. */
const Lookalike *encoding_lookalike(const char *text, size_t length);

#endif
