/* builtin_lookup.h - where each operand of a texture lookup is, whatever the function's name. */
#ifndef SHALE_LANG_BUILTIN_LOOKUP_H
#define SHALE_LANG_BUILTIN_LOOKUP_H

#include "lang/builtin.h"

enum { LOOKUP_SAMPLER_ARG = 0, LOOKUP_COORDINATE_ARG = 1 };

/* In each field but the counts, 0 means that the lookup has no such thing.
 *
 * A shadow lookup that gives a vec4 and is no gather, as shadow2D() does, gives (r, r, r, 1). */
typedef struct LookupOperands {
    /* Components of the coordinate.  The position comes first. */
    uint8_t position_count;
    uint8_t layer_component;
    uint8_t reference_component;
    uint8_t divisor_component; /* divides the position and the reference */

    /* Arguments of the call. */
    uint8_t reference;
    uint8_t level; /* a float, or an int in a fetch */
    uint8_t sample;
    uint8_t gradient_x;
    uint8_t gradient_y;
    uint8_t offset; /* with LOOKUP_OFFSETS, an array of four */
    uint8_t bias;
    uint8_t component;
    uint8_t arg_count;
} LookupOperands;

/* For OP_TEXTURE, from its row's variant and the types of its first two arguments. */
LookupOperands lookup_operands(unsigned lookup, const Type *sampler, const Type *coordinate);

/* Components in a position, gradient or offset: 3 for a cube, and the layer is not counted. */
static inline uint32_t dimension_position_count(Dimension dimension)
{
    if (dimension == DIM_1D || dimension == DIM_BUFFER) return 1;
    return dimension == DIM_3D || dimension == DIM_CUBE ? 3 : 2;
}

#endif
