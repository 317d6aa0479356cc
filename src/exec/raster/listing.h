/* listing.h - the LLVM IR that the JIT would compile for a stage, for people to read. */
#ifndef SHALE_EXEC_RASTER_LISTING_H
#define SHALE_EXEC_RASTER_LISTING_H

#include "base/text.h"
#include "ir/ir.h"

/* As if each texture, image and colour target were RGBA8, with linear filtering and no blending.
 * False if there is no JIT. */
bool listing_print_llvm(Text *out, const Module *module, Stage stage);

#endif
