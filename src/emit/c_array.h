/* c_array.h - writes any output as the definition of an array, for a C or C++ program to
 * include. */
#ifndef SHALE_EMIT_C_ARRAY_H
#define SHALE_EMIT_C_ARRAY_H

#include "base/text.h"

/* Whether the text is an identifier, and a keyword of neither language. */
bool c_array_is_name(const char *name);

/* An array of `char` that holds the text and a NUL. */
void c_array_print_text(Text *out, const char *name, const char *text, size_t length);

/* An array of `uint32_t`, from little-endian words. */
void c_array_print_words(Text *out, const char *name, const char *bytes, size_t length);

#endif
