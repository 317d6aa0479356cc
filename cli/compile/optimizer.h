/* optimizer.h - the options that steer the optimizer, for each subcommand that runs it. */
#ifndef SHALE_CLI_OPTIMIZER_H
#define SHALE_CLI_OPTIMIZER_H

#include "compile/compiler.h"

/* An OptionGroup that fills in a CompileSettings. */
extern const Option OPTIMIZER_OPTIONS[];

/* Optimizes the linked program as the settings say, which under -O0 is not at all. */
ExitStatus compiler_optimize(Compiler *compiler, Buffer *messages);

#endif
