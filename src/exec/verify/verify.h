/* verify.h - looks for an input on which two shaders of one stage compute different results. */
#ifndef SHALE_EXEC_VERIFY_VERIFY_H
#define SHALE_EXEC_VERIFY_VERIFY_H

#include "ir/ir.h"

typedef struct VerifyOptions {
    bool exact;      /* any changed bit is a difference, but for which NaN a NaN is */
    uint32_t rounds; /* the most batches of inputs to try; 0 for as many as coverage repays */
    uint64_t seed;
} VerifyOptions;

typedef enum Verdict {
    VERDICT_SAME,
    VERDICT_DIFFERENT,
    VERDICT_TOO_LARGE, /* a shader is past the executor's limits */
} Verdict;

typedef struct VerifyResult {
    Verdict verdict;
    Limit passed_limit;       /* with VERDICT_TOO_LARGE */
    uint32_t inputs;          /* invocations that were compared */
    uint32_t rounding_inputs; /* those of them that differed, but only as rounding explains */
    uint32_t branches;        /* of both shaders: arms of `if`, cases and loop bodies */
    uint32_t branches_reached;
} VerifyResult;

/* The first module is the reference: where its result is undefined, the second may give anything.
 * A difference, with the input that shows it, is described in `report`. */
VerifyResult verify_modules(Heap *heap, const Module *first, const Module *second,
                            const VerifyOptions *options, Text *report);

#endif
