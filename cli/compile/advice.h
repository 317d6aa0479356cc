/* advice.h - names the option that a refused shader probably lacks. */
#ifndef SHALE_CLI_ADVICE_H
#define SHALE_CLI_ADVICE_H

#include "shale/shale.h"

/* For a source that the program has just refused, with its diagnostics from `first` on.  NULL if
 * nothing suggests that the source is in another dialect than the options say. */
const char *advice_for(ShaleProgram *program, size_t first, const ShaleSource *source,
                       const ShaleCompileOptions *options);

#endif
