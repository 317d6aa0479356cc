/* print_format.h - the format of debugPrintfEXT (GL_EXT_debug_printf), as it stands between the
 * quotes.  It has C's escapes, and conversions as Vulkan's validation layer reads them:
 *
 *     % flags width .precision v2|v3|v4 l letter       the letter is one of diouxX aAeEfFgG
 *
 * `l`, and the whole of `ul`, are for 64 bits.  The components of a vector are joined by ", ". */
#ifndef SHALE_LANG_PRINT_FORMAT_H
#define SHALE_LANG_PRINT_FORMAT_H

#include "lang/eval.h"

typedef struct PrintConversion {
    const char *start, *end;
    char flags[6];
    uint32_t width;
    int32_t precision; /* -1 if none is given */
    uint32_t size;     /* of the vector; 1 for a scalar */
    bool is_wide;
    char letter; /* '%' for "%%"; NUL if the conversion is malformed */
} PrintConversion;

/* The text that the escapes stand for.  It ends at the first NUL that one gives. */
NEVER_NULL const char *print_format_unescape(Arena *arena, const char *format);

/* Finds the first conversion in an unescaped text; false if there is none. */
bool print_format_next(const char *text, PrintConversion *conversion);

/* Whether the conversion is meant for a value of the type, which is a scalar or a vector. */
bool print_conversion_fits(const PrintConversion *conversion, const Type *type);

/* Adds what is printed.  A value that does not fit its conversion is printed as what it is, and a
 * conversion that is malformed or has no value stands as it was written. */
void print_format_apply(Text *out, const char *format, const Constant *values, uint32_t count);

#endif
