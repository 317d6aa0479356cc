/* mutator.h - makes a new input from an old one.  The same seed gives the same mutant anywhere. */
#ifndef SHALE_FUZZ_MUTATOR_MUTATOR_H
#define SHALE_FUZZ_MUTATOR_MUTATOR_H

#include "io/buffer.h"
#include "mutator/random.h"
#include "mutator/slice.h"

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
