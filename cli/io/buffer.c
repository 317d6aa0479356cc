/* buffer.c - byte buffers and string lists. */
#include "io/buffer.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

bool buffer_try_reserve(Buffer *buffer, size_t extra)
{
    if (extra < buffer->capacity - buffer->length) return true;
    size_t wanted = extra < SIZE_MAX - buffer->length ? buffer->length + extra + 1 : SIZE_MAX;
    size_t capacity = wanted / 2 > buffer->capacity ? wanted : 2 * buffer->capacity + 64;
    char *bytes = memory_try_resize(buffer->bytes, capacity, 1);
    if (!bytes) return false;
    bytes[buffer->length] = '\0';
    *buffer = (Buffer){bytes, buffer->length, capacity};
    return true;
}

void buffer_reserve(Buffer *buffer, size_t extra)
{
    if (!buffer_try_reserve(buffer, extra)) memory_run_out();
}

void buffer_add(Buffer *buffer, const void *bytes, size_t length)
{
    buffer_reserve(buffer, length);
    if (length) memcpy(buffer->bytes + buffer->length, bytes, length);
    buffer_truncate(buffer, buffer->length + length);
}

void buffer_add_zeroes(Buffer *buffer, size_t length)
{
    buffer_reserve(buffer, length);
    memset(buffer->bytes + buffer->length, 0, length + 1);
    buffer->length += length;
}

void buffer_add_string(Buffer *buffer, const char *string)
{
    buffer_add(buffer, string, strlen(string));
}

void buffer_format_list(Buffer *buffer, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, arguments);
    if (length > 0) {
        buffer_reserve(buffer, (size_t)length);
        vsnprintf(buffer->bytes + buffer->length, (size_t)length + 1, format, again);
        buffer->length += (size_t)length;
    }
    va_end(again);
}

void buffer_format(Buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(buffer, format, arguments);
    va_end(arguments);
}

void buffer_truncate(Buffer *buffer, size_t length)
{
    buffer->length = length;
    if (buffer->bytes) buffer->bytes[length] = '\0';
}

void buffer_free(Buffer *buffer)
{
    memory_free(buffer->bytes);
    *buffer = (Buffer){0};
}

const char *strings_add(Strings *strings, const char *text, size_t length)
{
    strings->items = memory_grow(strings->items, strings->count, sizeof(char *));
    char *copy = memcpy(memory_new(length + 1, 1), text, length);
    strings->items[strings->count++] = copy;
    return copy;
}

void strings_free(Strings *strings)
{
    for (size_t i = 0; i < strings->count; i++)
        memory_free((void *)strings->items[i]);
    memory_free(strings->items);
    *strings = (Strings){0};
}
