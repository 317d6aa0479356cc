/* verify.h - looks for an input on which two shaders compute different results.
 *
 * Both are run on the CPU, on the same generated inputs, which are matched by name.  This is a test
 * and no proof: the result says how much of the shaders it reached.  The conventions are
 * shale.h's. */
#ifndef SHALE_VERIFY_H
#define SHALE_VERIFY_H

#include "shale.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum ShaleVerifyFlag {
    SHALE_VERIFY_EXACT = 1 << 0, /* rounding is a difference too */
} ShaleVerifyFlag;

typedef struct ShaleVerifyOptions {
    size_t size;
    uint32_t flags;  /* ShaleVerifyFlag */
    uint32_t rounds; /* batches of inputs to try; 0 goes on for as long as that reaches new code */
    uint64_t seed;   /* the same seed gives the same inputs, on any machine */
    /* If the second program is the first as printed for a `version`: that version, and the flags of
     * that shale_emit().  The first's interface is then moved in the same way. */
    const char *version;
    uint32_t emit_flags;
} ShaleVerifyOptions;

typedef struct ShaleVerification {
    size_t size;
    /* Empty if no difference was found.  Otherwise lines that say what differs, and on which input.
     * The text belongs to the first program. */
    ShaleText difference;
    uint32_t inputs;          /* invocations compared; 0 if the first shader never ended */
    uint32_t rounding_inputs; /* those whose results differed as far as rounding explains */
    uint32_t branches;        /* arms of `if`, cases and loop bodies, in both shaders */
    uint32_t branches_reached;
} ShaleVerification;

/* Compares one stage of two linked programs, each before or after shale_optimize(), and fills in
 * `result`, whose `size` the caller has set.  Finding a difference is SHALE_OK.  The first program
 * is the reference: where its result is undefined, the second's may be anything.  It also has the
 * shale_last_error() of this call, and lends it memory. */
SHALE_API ShaleStatus shale_verify(ShaleProgram *first, ShaleProgram *second, ShaleStage stage,
                                   const ShaleVerifyOptions *options, ShaleVerification *result);

#ifdef __cplusplus
}
#endif

#endif
