/* metal.h - prints a module in the Metal Shading Language, with glsl-optimizer's interface. */
#ifndef SHALE_EMIT_METAL_METAL_H
#define SHALE_EMIT_METAL_METAL_H

#include "base/text.h"
#include "ir/ir.h"

#define METAL_DEFAULT_ENTRY "xlatMtlMain"

/* Adds the shader to `out`, and leaves the module as it was.  What Metal cannot express is a fatal
 * error.  `entry` may be NULL. */
void metal_print(Text *out, const Module *module, const char *entry);

/* Whether an entry point may have this name. */
bool metal_is_entry_name(const char *name);

#endif
