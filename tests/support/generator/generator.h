/* generator.h - writes a random fragment shader whose results are fully defined.
 *
 * Every variable is set before it is read, every index and shift is in range, every loop is short,
 * and no expression depends on the order of its operands.  Floats hold small whole numbers, so no
 * order of arithmetic rounds.  Any two correct translations of a program therefore agree exactly.
 *
 * A formula is the other kind of program: straight-line arithmetic on any floats, for the rules
 * that may change rounding.  Its translations agree only as `shale verify` understands that. */
#ifndef SHALE_TESTS_SUPPORT_GENERATOR_GENERATOR_H
#define SHALE_TESTS_SUPPORT_GENERATOR_GENERATOR_H

#include "base/context.h"

/* The statements and expressions of a program are numbered as they are begun.  Leaving one out, or
 * putting a constant in its place, changes nothing else, and keeps the program defined if it still
 * compiles: which is all that a reducer needs. */
typedef struct Recipe {
    uint64_t seed;
    bool is_formula;
    const bool *is_dropped; /* by number; may be NULL */
} Recipe;

typedef struct Generated {
    const char *text;
    uint32_t piece_count;
} Generated;

Generated generate_program(Context *context, const Recipe *recipe);

#endif
