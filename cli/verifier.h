/* verifier.h - `shale opt --verify`: compares what is about to be written with what was read. */
#ifndef SHALE_CLI_VERIFIER_H
#define SHALE_CLI_VERIFIER_H

#include "compiler.h"

#include <string.h>

/* Of --to; it may be null. */
static inline bool version_is_for_vulkan(const char *version)
{
    return version && strstr(version, "vulkan");
}

/* Compiles both texts afresh, with the settings given.  EXIT_WRONG, and a message, if `printed`
 * does not compile or computes something else.  `how` has the options that it was printed with. */
ExitStatus verify_printed(const CompileSettings *settings, const ShaleSource *source,
                          const ShaleEmitOptions *how, ShaleText printed, Buffer *messages);

#endif
