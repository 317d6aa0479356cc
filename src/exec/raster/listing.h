/* listing.h - the LLVM IR that the JIT would compile for a stage, for people to read. */
#ifndef SHALE_EXEC_RASTER_LISTING_H
#define SHALE_EXEC_RASTER_LISTING_H

#include "exec/pipeline/device.h"
#include "ir/ir.h"

/* As if each texture, image and colour target were RGBA8, with linear filtering and no blending.
 * Gives FAILURE_NONE, FAILURE_NO_JIT or FAILURE_TOO_LARGE. */
Failure listing_print_llvm(Text *out, const Module *module, Stage stage);

#endif
