/* engine.h - the options that say how shaders run, for each subcommand that runs them. */
#ifndef SHALE_CLI_ENGINE_H
#define SHALE_CLI_ENGINE_H

#include "shale/run.h"
#include "usage/options.h"

/* An OptionGroup that fills in a ShaleDeviceOptions. */
extern const Option ENGINE_OPTIONS[];

/* Exits if the engine that was asked for cannot be had. */
ShaleDevice *engine_open(ShaleDeviceOptions options);

#endif
