/* lower.h - rewrites a module into operations that Metal has, so that the printer only spells.
 *
 * The result is for that printer alone, and bends some rules of ir.h:
 *
 *     a sampler operand   of a lookup or a call comes twice: as the texture, and as its sampler
 *     a row-major matrix  is a place of the transposed type
 *     TEXTURE, IMAGE_*    have the operands of Metal's member function, in its order
 *     TEXTURE_SIZE        gives one uint: that of the Axis in `index`; IMAGE_SIZE becomes this
 *     TEXTURE_QUERY_LOD   gives one float: clamped if `index` is 0
 *     MUL_EXTENDED x, y   gives the high half of the product */
#ifndef SHALE_EMIT_METAL_LOWER_H
#define SHALE_EMIT_METAL_LOWER_H

#include "emit/metal/interface.h"
#include "ir/builder.h"

typedef enum Axis { AXIS_WIDTH, AXIS_HEIGHT, AXIS_DEPTH, AXIS_LAYERS } Axis;

/* A new module, with the same variables and with functions of the same indices. */
Module *metal_lower(const Module *module, const MetalInterface *interface);

/* Whether a matrix in a buffer lies as one of Metal's does. */
static inline bool matrix_is_native(const MemoryLayout *layout)
{
    return !layout->is_row_major && (layout->type->rows > 2 || layout->stride == 8);
}

/* ---- lower_texture.c ---- */

/* For any operation on a sampler or image, with the operands already copied. */
Ref metal_lower_texture(Builder *b, const Inst *inst, const Ref *args);

#endif
