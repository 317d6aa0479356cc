/* random.h - a series of numbers that follows from its seed alone. */
#ifndef SHALE_FUZZ_MUTATOR_RANDOM_H
#define SHALE_FUZZ_MUTATOR_RANDOM_H

#include <stddef.h>
#include <stdint.h>

typedef struct Random {
    uint64_t state;
} Random;

/* 0 if the bound is.  This is SplitMix64. */
static inline size_t random_below(Random *random, size_t bound)
{
    uint64_t bits = random->state += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bound ? (size_t)((bits ^ bits >> 31) % bound) : 0;
}

#endif
