/* rewrite.h - a .shader_test file with its shaders replaced, for `shale opt`. */
#ifndef SHALE_CLI_TEST_REWRITE_H
#define SHALE_CLI_TEST_REWRITE_H

#include "compiler.h"

/* Adds one stage of the compiler's linked program to `out`. */
typedef ExitStatus StagePrinter(void *user, Compiler *compiler, ShaleStage stage, Buffer *out);

/* Adds the test to `output`, with one section for each stage.  A test that expects a link error has
 * no program, and stays as it is.  This reports the shaders' errors; `messages` is as in report.h.
 */
ExitStatus shader_test_rewrite(Compiler *compiler, const char *path, StagePrinter *print,
                               void *user, Buffer *output, Buffer *messages);

#endif
