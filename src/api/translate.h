/* translate.h - a stage of a program in another version of GLSL, for printing and for verifying. */
#ifndef SHALE_API_TRANSLATE_H
#define SHALE_API_TRANSLATE_H

#include "api/program.h"
#include "emit/translate/translate.h"

/* Sets `options->target`, or refuses a version that the linked program cannot be given. */
ShaleStatus program_read_target(ShaleProgram *program, const char *version,
                                TranslateOptions *options);

/* Fills in the options that follow from the program.  NULL after an error.  Only within
 * program_run(). */
const Module *program_translate(ShaleProgram *program, Stage stage, TranslateOptions options);

#endif
