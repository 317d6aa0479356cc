/* builtin_table.h - how a row of builtins.def holds its set of shapes. */
#ifndef SHALE_LANG_BUILTIN_TABLE_H
#define SHALE_LANG_BUILTIN_TABLE_H

#include "lang/builtin.h"

#define BASIC_SHAPE(columns, rows) (1U << (4 * ((columns)-1) + (rows)-1))
#define OPAQUE_SHAPE(dimension, layered, shadow)                                                   \
    (1U << ((dimension) + 9 * (layered) + 16 * (shadow)))

/* The bit of `Builtin.shapes` for a scalar, vector, matrix, sampler or image. */
static inline uint32_t builtin_shape_of(const Type *type)
{
    if (type_is_basic(type)) return BASIC_SHAPE(type->columns, type->rows);
    return OPAQUE_SHAPE(type->dimension, type->is_layered, type->is_shadow);
}

#endif
