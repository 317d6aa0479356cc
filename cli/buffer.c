/* buffer.c - checked allocation, byte buffers and string lists. */
#include "buffer.h"

#include "report.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *checked(void *memory)
{
    if (memory) return memory;
    fputs("shale: error: out of memory\n", stderr);
    _Exit(EXIT_TROUBLE);
}

void *memory_new(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size));
}

void *memory_resize(void *memory, size_t count, size_t size)
{
    return checked(count <= SIZE_MAX / size ? realloc(memory, count ? count * size : 1) : NULL);
}

void *memory_grow(void *items, size_t count, size_t size)
{
    /* The capacity is the next power of two, so the array is full when its count is one. */
    return count & (count - 1) ? items : memory_resize(items, count ? 2 * count : 1, size);
}

void buffer_reserve(Buffer *buffer, size_t extra)
{
    if (extra < buffer->capacity - buffer->length) return;
    size_t wanted = extra < SIZE_MAX - buffer->length ? buffer->length + extra + 1 : SIZE_MAX;
    buffer->capacity = wanted / 2 > buffer->capacity ? wanted : 2 * buffer->capacity + 64;
    buffer->bytes = memory_resize(buffer->bytes, buffer->capacity, 1);
    buffer->bytes[buffer->length] = '\0';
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
    free(buffer->bytes);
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
        free((void *)strings->items[i]);
    free(strings->items);
    *strings = (Strings){0};
}
