/* slice.h - a piece of text that no NUL need follow. */
#ifndef SHALE_FUZZ_MUTATOR_SLICE_H
#define SHALE_FUZZ_MUTATOR_SLICE_H

#include "io/buffer.h"

#include <string.h>

typedef struct Slice {
    const char *bytes;
    size_t length;
} Slice;

static inline Slice slice_of_string(const char *string)
{
    return (Slice){string, strlen(string)};
}

static inline Slice slice_of_buffer(const Buffer *buffer)
{
    return (Slice){buffer_string(buffer), buffer->length};
}

static inline bool slices_are_equal(Slice a, Slice b)
{
    return a.length == b.length && memcmp(a.bytes, b.bytes, a.length) == 0;
}

static inline bool slice_is(Slice slice, const char *string)
{
    return slices_are_equal(slice, slice_of_string(string));
}

static inline bool slice_has(Slice slice, const char *word)
{
    for (size_t i = 0; i + strlen(word) <= slice.length; i++)
        if (slice.bytes[i] == *word && memcmp(slice.bytes + i, word, strlen(word)) == 0)
            return true;
    return false;
}

#endif
