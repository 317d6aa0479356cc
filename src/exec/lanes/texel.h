/* texel.h - emits the code that moves texels between memory and lane values.
 *
 * A texel's four values are I32 in an integer format and F32 in any other.  Its words are I32, and
 * there are format_word_count() of them. */
#ifndef SHALE_EXEC_LANES_TEXEL_H
#define SHALE_EXEC_LANES_TEXEL_H

#include "exec/lanes/build.h"
#include "exec/lanes/format.h"

static inline LaneType texel_value_type(PixelFormat format)
{
    return format_is_integer(format) ? LANE_I32 : LANE_F32;
}

/* Missing channels read as in (0, 0, 0, 1). */
void texel_unpack(LaneBuilder *b, PixelFormat format, const LaneValue *words, LaneValue rgba[4]);

/* Values that do not fit are clamped.  An integer for a float format is taken by its bits; a float
 * for an integer format is converted, since the bits of a NaN depend on the processor. */
void texel_pack(LaneBuilder *b, PixelFormat format, const LaneValue rgba[4], LaneValue *words);

/* The same, from and to the texels at `offset` bytes from `pointer`. */
void texel_load(LaneBuilder *b, PixelFormat format, LaneValue pointer, LaneValue offset,
                LaneMemory memory, LaneValue rgba[4]);
void texel_store(LaneBuilder *b, PixelFormat format, LaneValue pointer, LaneValue offset,
                 const LaneValue rgba[4], LaneValue mask);

#endif
