/* fuzz.h - what joins a fuzz target to a driver.  docs/fuzzing.md says how they are run. */
#ifndef SHALE_FUZZ_FUZZ_H
#define SHALE_FUZZ_FUZZ_H

#include "mutator/mutator.h"

typedef struct FuzzTarget {
    const char *name;
    /* Returns whether the input was accepted, and so went through every step.  No NUL follows it,
     * so that a read past its end is caught. */
    bool (*run)(const char *text, size_t length);
    Language language;
} FuzzTarget;

extern const FuzzTarget FUZZ_PREPROCESS, FUZZ_COMPILE, FUZZ_INTERPRET, FUZZ_SHADER_TEST, FUZZ_MESH;

/* Reports a broken promise, and aborts.  The driver keeps the input. */
FORMATS(1) _Noreturn void fuzz_fail(const char *format, ...);

#endif
