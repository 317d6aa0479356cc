/* buffer.h - growing bytes, and lists of strings. */
#ifndef SHALE_CLI_BUFFER_H
#define SHALE_CLI_BUFFER_H

#include "io/memory.h"

#include <stdarg.h>

#define FORMATS(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define LENGTH_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Growing bytes.  A zeroed buffer is empty; once it has storage, a NUL follows the last byte. */
typedef struct Buffer {
    char *bytes;
    size_t length;
    size_t capacity;
} Buffer;

/* Makes room for `extra` more bytes and a NUL. */
void buffer_reserve(Buffer *buffer, size_t extra);
bool buffer_try_reserve(Buffer *buffer, size_t extra); /* false if there is no memory */
void buffer_add(Buffer *buffer, const void *bytes, size_t length);
void buffer_add_zeroes(Buffer *buffer, size_t length);
void buffer_add_string(Buffer *buffer, const char *string);
FORMATS(2) void buffer_format(Buffer *buffer, const char *format, ...);
void buffer_format_list(Buffer *buffer, const char *format, va_list arguments);
void buffer_truncate(Buffer *buffer, size_t length);
void buffer_free(Buffer *buffer);

static inline const char *buffer_string(const Buffer *buffer)
{
    return buffer->bytes ? buffer->bytes : "";
}

/* A list that owns copies of its strings.  A zeroed list is empty. */
typedef struct Strings {
    const char **items;
    size_t count;
} Strings;

/* Returns the copy. */
const char *strings_add(Strings *strings, const char *text, size_t length);
void strings_free(Strings *strings);

#endif
