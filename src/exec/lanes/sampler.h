/* sampler.h - emits texture lookups, image accesses and their queries as lane IR.
 *
 * The code is made for one TextureKey, and reads the rest of the binding from a TextureView.  No
 * coordinate, level or layer, not even NaN in a dead lane, reaches outside the texture's memory. */
#ifndef SHALE_EXEC_LANES_SAMPLER_H
#define SHALE_EXEC_LANES_SAMPLER_H

#include "exec/lanes/shader.h"
#include "exec/lanes/texture.h"

typedef struct SamplerBinding {
    TextureKey key;
    LaneValue view;  /* points to a TextureView that is fixed during the draw */
    LaneValue state; /* if given, another such for the border and the bounds on levels */
    bool has_quads;  /* without them, a lookup that picks its own level takes the base level */
} SamplerBinding;

/* For the operations from OP_TEXTURE to OP_IMAGE_ATOMIC. */
void sampler_emit(LaneBuilder *b, const LaneIntrinsic *call, const SamplerBinding *binding,
                  LaneValue *result);

#endif
