/* text.h - a growing buffer of text in an arena. */
#ifndef SHALE_BASE_TEXT_H
#define SHALE_BASE_TEXT_H

#include "base/arena.h"

#include <stdarg.h>

typedef struct Text {
    Arena *arena;
    char *bytes; /* not terminated: see text_string() */
    size_t length;
    size_t capacity;
} Text;

static inline Text text_open(Arena *arena)
{
    return (Text){.arena = arena};
}

/* Makes room for `extra` more bytes and a NUL. */
void text_grow(Text *text, size_t extra);

/* Where the caller may write up to `count` bytes, before it adds to `length` those that it keeps.
 * As in arena.h, text.c has a copy of each `inline` function. */
inline char *text_room(Text *text, size_t count)
{
    if (UNLIKELY(count >= text->capacity - text->length)) text_grow(text, count);
    return text->bytes + text->length;
}

inline void text_add_bytes(Text *text, const char *bytes, size_t length)
{
    memcpy(text_room(text, length), bytes, length);
    text->length += length;
}

inline void text_add_char(Text *text, char c)
{
    size_t length = text->length;
    *text_room(text, 1) = c;
    text->length = length + 1;
}

void text_add(Text *text, const char *string);
void text_add_repeated(Text *text, char c, size_t count);
void text_add_unsigned(Text *text, uint64_t value);
void text_add_signed(Text *text, int64_t value);

/* As printf, but never for floats: libc prints those by the locale.  See number.h. */
PRINTF_LIKE(2) void text_format(Text *text, const char *format, ...);
void text_format_list(Text *text, const char *format, va_list arguments);

/* The text so far, with a NUL after it; valid until more is added. */
NEVER_NULL const char *text_string(Text *text);

/* What text_format() would add, as a string in the arena. */
PRINTF_LIKE(2) NEVER_NULL const char *arena_format(Arena *arena, const char *format, ...);

#endif
