/* text.c - the slow paths of text.h. */
#include "base/text.h"

#include <stdio.h>

extern inline char *text_room(Text *text, size_t count);
extern inline void text_add_bytes(Text *text, const char *bytes, size_t length);
extern inline void text_add_char(Text *text, char c);

void text_grow(Text *text, size_t extra)
{
    if (extra < text->capacity - text->length) return;
    if (extra > SIZE_MAX / 4 - text->length) heap_abandon(text->arena->heap, OUTCOME_OUT_OF_MEMORY);
    size_t capacity = MAX(2 * (text->length + extra), 64);
    char *bytes = arena_take(text->arena, capacity);
    if (text->length) memcpy(bytes, text->bytes, text->length);
    text->bytes = bytes;
    text->capacity = capacity;
}

NO_INLINE void text_add(Text *text, const char *string)
{
    text_add_bytes(text, string, strlen(string));
}

void text_add_repeated(Text *text, char c, size_t count)
{
    memset(text_room(text, count), c, count);
    text->length += count;
}

void text_add_unsigned(Text *text, uint64_t value)
{
    if (value < 10) {
        text_add_char(text, (char)('0' + value));
        return;
    }
    char digits[20];
    size_t first = sizeof digits;
    do {
        digits[--first] = (char)('0' + value % 10);
        value /= 10;
    } while (value);
    text_add_bytes(text, digits + first, sizeof digits - first);
}

void text_add_signed(Text *text, int64_t value)
{
    if (value < 0) text_add_char(text, '-');
    text_add_unsigned(text, value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
}

void text_format(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_format_list(text, format, arguments);
    va_end(arguments);
}

void text_format_list(Text *text, const char *format, va_list arguments)
{
    va_list measured;
    va_copy(measured, arguments);
    int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    if (length <= 0) return;
    text_grow(text, (size_t)length);
    text->length +=
        (size_t)vsnprintf(text->bytes + text->length, (size_t)length + 1, format, arguments);
}

const char *text_string(Text *text)
{
    text_grow(text, 0);
    text->bytes[text->length] = '\0';
    return text->bytes;
}

const char *arena_format(Arena *arena, const char *format, ...)
{
    Text text = text_open(arena);
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&text, format, arguments);
    va_end(arguments);
    return text_string(&text);
}
