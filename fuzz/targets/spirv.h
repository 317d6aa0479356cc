/* spirv.h - the SPIR-V back end, for compile.c. */
#ifndef SHALE_FUZZ_TARGETS_SPIRV_H
#define SHALE_FUZZ_TARGETS_SPIRV_H

#include "targets/input.h"

/* False if it refuses.  That a module is invalid is a finding. */
bool to_spirv(const Input *input, ShaleProgram *program);

#endif
