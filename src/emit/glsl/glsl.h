/* glsl.h - prints a module as GLSL, in the version that its source was written in. */
#ifndef SHALE_EMIT_GLSL_GLSL_H
#define SHALE_EMIT_GLSL_GLSL_H

#include "base/text.h"
#include "emit/renames.h"
#include "ir/ir.h"

typedef struct GlslOptions {
    bool minify; /* short names and no spare characters; the interface keeps its names */
    /* Otherwise a loose uniform that nothing reads is left out, unless it has a location or a
     * binding. */
    bool keep_unused_uniforms;
    Renames *renames; /* NULL, or the map that renames the interface; printing adds to it */
} GlslOptions;

/* For renames_init(). */
bool glsl_is_reserved(const char *word);

/* Adds the shader to `out`.  The module is left as it was. */
void glsl_print(Text *out, const Module *module, const GlslOptions *options);

#endif
