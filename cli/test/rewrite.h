/* rewrite.h - a .shader_test file with its shaders replaced, for `shale opt`. */
#ifndef SHALE_CLI_TEST_REWRITE_H
#define SHALE_CLI_TEST_REWRITE_H

#include "compile/compiler.h"

/* Adds one stage of the compiler's linked program to `out`. */
typedef ExitStatus StagePrinter(void *user, Compiler *compiler, ShaleStage stage, Buffer *out);

/* For a StagePrinter: adds the text, unless the test's commands would miss a thing that
 * has moved. */
ExitStatus shader_test_add_stage(const Compiler *compiler, ShaleText text, const char *moves,
                                 Buffer *out, Buffer *messages);

/* Adds the test to `output`, with one section for each stage.  A test that expects a link error has
 * no program, and stays as it is.  This reports the shaders' errors; `messages` is as in report.h.
 * `version` is that of --to, or null. */
ExitStatus shader_test_rewrite(Compiler *compiler, const char *path, const char *version,
                               StagePrinter *print, void *user, Buffer *output, Buffer *messages);

#endif
