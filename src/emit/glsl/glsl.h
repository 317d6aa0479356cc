/* glsl.h - prints a module as GLSL, in the version that its source was written in. */
#ifndef SHALE_EMIT_GLSL_GLSL_H
#define SHALE_EMIT_GLSL_GLSL_H

#include "emit/printer.h"

/* For renames_init(). */
bool glsl_is_reserved(const Name *word);

/* Adds the shader to `out`.  The module is left as it was. */
void glsl_print(Text *out, const Module *module, const PrintOptions *options);

#endif
