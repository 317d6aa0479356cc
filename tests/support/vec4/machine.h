/* machine.h - a vec4 machine, and a way to put a .shader_test on it or on an ARB driver. */
#ifndef SHALE_TESTS_VEC4_MACHINE_H
#define SHALE_TESTS_VEC4_MACHINE_H

#include "shale/vec4.h"
#include "test/script.h"

/* By ShaleStage; NULL where the program has none. */
typedef const ShaleVec4Code *StageCodes[SHALE_STAGE_COUNT];

/* "vp" or "fp".  A machine's uniforms are the array PREFIX_uniform, and PREFIX_textureN. */
static inline const char *stage_prefix(ShaleStage stage)
{
    return stage == SHALE_STAGE_VERTEX ? "vp" : "fp";
}

/* machine.c: adds a section with the machine that runs the code.  False if a branch target is
 * wrong. */
bool machine_print(Buffer *out, const ShaleVec4Code *code);

/* convert.c: adds the test, with its shaders replaced by machines or by ARB programs, and its
 * uniforms set by register.  False, with the reason in the script's problem, if that cannot be. */
bool convert_test(Buffer *out, Script *script, ShaleProgram *program, StageCodes codes,
                  bool to_arb);

#endif
