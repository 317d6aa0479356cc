/* spirv.h - the options that shape SPIR-V, for `shale opt` and `shale reflect`. */
#ifndef SHALE_CLI_SPIRV_H
#define SHALE_CLI_SPIRV_H

#include "usage/options.h"

#include "shale/spirv.h"

/* Zero is the default of every field. */
typedef struct SpirvSettings {
    bool environment_is_given;
    ShaleSpirvEnvironment environment;
    bool lines;
    bool flip_y;
    bool map_depth;
    bool two_sided;
    uint32_t set;
    uint32_t first_binding;
} SpirvSettings;

/* An OptionGroup that fills in a SpirvSettings. */
extern const Option SPIRV_OPTIONS[];

ShaleSpirvOptions spirv_options(const SpirvSettings *settings);

/* The name of an option that was given, or NULL. */
const char *spirv_given_option(const SpirvSettings *settings);

#endif
