/* unicode.h - reads UTF-8 that may be broken, and knows what is safe to show of it. */
#ifndef SHALE_BASE_UNICODE_H
#define SHALE_BASE_UNICODE_H

#include "base/text.h"

#define UNICODE_INVALID UINT32_MAX

typedef struct Character {
    uint32_t code; /* UNICODE_INVALID for a byte that starts no valid sequence */
    uint32_t size; /* in bytes, at least 1 */
} Character;

/* The character at the start of a text that is not empty. */
Character unicode_decode(const char *text, size_t length);

/* False for what could command a terminal, or hide or reorder the text around it. */
bool unicode_is_printable(uint32_t code);

/* Adds the text in a form that is safe to show.  Returns `column` moved on by its width. */
size_t text_add_visible(Text *out, const char *text, size_t length, size_t column);

/* Adds a quoted JSON string.  An invalid byte becomes U+FFFD. */
void text_add_json_string(Text *out, const char *string);

#endif
