/* verifier.h - compares what two shaders compute, for `shale verify` and `shale opt --verify`. */
#ifndef SHALE_CLI_VERIFIER_H
#define SHALE_CLI_VERIFIER_H

#include "compile/compiler.h"
#include "shale/verify.h"

/* The files of one program, with texts of their own. */
typedef struct Sources {
    ShaleSource *items;
    size_t count;
} Sources;

void sources_add(Sources *sources, const ShaleSource *source);
void sources_free(Sources *sources);

/* Compiles and links one side of a comparison, and reports its errors.  Warnings are left to `shale
 * check`.  Only a whole link matches the stages and gives everything a location. */
ExitStatus verify_build(Compiler *compiler, const Sources *sources, bool links_whole,
                        Buffer *messages);

ExitStatus verify_stage(Compiler *reference, Compiler *other, ShaleStage stage,
                        const ShaleVerifyOptions *options, ShaleVerification *result,
                        Buffer *messages);

/* `printer` has optimized the inputs, and printed the outputs with the options `how`.  Compiles
 * both afresh.  EXIT_WRONG, and a message, if the outputs do not compile or compute something else.
 */
ExitStatus verify_printed(Compiler *printer, const Sources *inputs, const Sources *outputs,
                          const ShaleEmitOptions *how, Buffer *messages);

#endif
