/* mutator.h - makes a new input from an old one.  The same seed gives the same mutant anywhere. */
#ifndef SHALE_FUZZ_MUTATOR_MUTATOR_H
#define SHALE_FUZZ_MUTATOR_MUTATOR_H

#include "io/buffer.h"

#include <stdint.h>
#include <string.h>

typedef struct Slice {
    const char *bytes;
    size_t length;
} Slice;

static inline Slice slice_of_string(const char *string)
{
    return (Slice){string, strlen(string)};
}

static inline bool slices_are_equal(Slice a, Slice b)
{
    return a.length == b.length && memcmp(a.bytes, b.bytes, a.length) == 0;
}

static inline bool slice_is(Slice slice, const char *string)
{
    return slices_are_equal(slice, slice_of_string(string));
}

typedef struct Random {
    uint64_t state;
} Random;

/* 0 if the bound is. */
size_t random_below(Random *random, size_t bound);

typedef enum Language {
    LANGUAGE_WORDS, /* any lines of words: tokens and lines are changed blindly */
    LANGUAGE_GLSL,  /* as in targets/input.h: most changes keep a valid shader valid */
} Language;

typedef struct Mutator {
    Random random;
    Language language;
    const Strings *dictionary;
} Mutator;

/* Adds `text` to `mutant`, with one change.  That may borrow from `donor`. */
void mutate(Mutator *mutator, Slice text, Slice donor, Buffer *mutant);

/* If the argument is libFuzzer's `-dict=FILE`, adds that file's entries and returns true. */
bool dictionary_take_flag(Strings *dictionary, const char *argument);

#endif
