/* outputs.h - the back ends whose output something can judge.  Each takes every stage of the
 * program, and returns false if the back end refuses one, which fails the program. */
#ifndef SHALE_FUZZ_TARGETS_OUTPUTS_H
#define SHALE_FUZZ_TARGETS_OUTPUTS_H

#include "targets/input.h"

/* From glsl.c.  The other version is the one that a `to-VERSION` option names; if there is none,
 * the input's length picks one. */
bool to_glsl(const Input *input, ShaleProgram *program);
bool to_other_version(const Input *input, ShaleProgram *program);

/* From spirv.c. */
bool to_spirv(const Input *input, ShaleProgram *program);

#endif
