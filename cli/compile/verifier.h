/* verifier.h - compares what two shaders compute, for `shale verify` and `shale opt --verify`. */
#ifndef SHALE_CLI_VERIFIER_H
#define SHALE_CLI_VERIFIER_H

#include "compile/compiler.h"
#include "shale/verify.h"

/* The reference, and the shader that is compared with it. */
typedef struct Pair {
    Compiler first;
    Compiler second;
} Pair;

void pair_open(Pair *pair, const CompileSettings *settings);
void pair_close(Pair *pair);

/* Compiles and links one side, and reports its errors.  Warnings are left to `shale check`. */
ExitStatus pair_build(Compiler *compiler, const ShaleSource *source, bool needs_locations,
                      Buffer *messages);

ExitStatus pair_compare(Pair *pair, ShaleStage stage, const ShaleVerifyOptions *options,
                        ShaleVerification *result, Buffer *messages);

/* Compiles both texts afresh, with the settings given.  EXIT_WRONG, and a message, if `printed`
 * does not compile or computes something else.  `how` has the options that it was printed with. */
ExitStatus verify_printed(const CompileSettings *settings, const ShaleSource *source,
                          const ShaleEmitOptions *how, ShaleText printed, Buffer *messages);

#endif
