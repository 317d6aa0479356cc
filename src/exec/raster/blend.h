/* blend.h - emits the blend equations (OpenGL 4.6 section 17.3.6) as lane IR. */
#ifndef SHALE_EXEC_RASTER_BLEND_H
#define SHALE_EXEC_RASTER_BLEND_H

#include "exec/lanes/build.h"
#include "exec/lanes/format.h"
#include "shale/run.h"

typedef enum BlendColor {
    BLEND_SOURCE,
    BLEND_TARGET,
    BLEND_CONSTANT,
    BLEND_SOURCE1,
    BLEND_COLOR_COUNT
} BlendColor;

typedef struct BlendColors {
    LaneValue of[BLEND_COLOR_COUNT][4];
} BlendColors;

/* Whether blend_emit() needs the target's colour. */
bool blend_reads_target(const ShaleBlend *blend, PixelFormat format);

/* The colour to be stored.  The target's has the format's type, and the others have 32 bits. */
void blend_emit(LaneBuilder *b, const ShaleBlend *blend, PixelFormat format,
                const BlendColors *colors, LaneValue result[4]);

#endif
