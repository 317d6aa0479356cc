/* tessellate.h - the fixed-function tessellator (OpenGL 4.6 section 11.2.2). */
#ifndef SHALE_EXEC_RASTER_TESSELLATE_H
#define SHALE_EXEC_RASTER_TESSELLATE_H

#include "base/array.h"
#include "lang/layout.h"

enum { TESSELLATION_MAX_LEVEL = 64 };

typedef struct TessellationMode {
    Primitive domain; /* triangles, quads or isolines */
    Spacing spacing;
    Winding winding;
    bool makes_points;
} TessellationMode;

typedef struct TessellationLevels {
    float outer[4];
    float inner[2];
} TessellationLevels;

typedef struct DomainPoint {
    float coordinate[3];
} DomainPoint;

/* Points, each once, and primitives that name them. */
typedef struct Tessellation {
    ARRAY(DomainPoint) points;
    ARRAY(uint32_t) indices;
} Tessellation;

/* The vertices of each primitive that comes out. */
static inline uint32_t tessellation_arity(const TessellationMode *mode)
{
    return mode->makes_points ? 1 : mode->domain == PRIMITIVE_ISOLINES ? 2 : 3;
}

/* Adds one patch to `out`, or nothing if an outer level discards it. */
void tessellate(Arena *arena, Tessellation *out, const TessellationMode *mode,
                const TessellationLevels *levels);

#endif
