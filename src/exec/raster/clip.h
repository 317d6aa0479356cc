/* clip.h - from primitives in clip space to shapes on the screen (OpenGL 4.6 sections 13.7, 13.8
 * and 14.6): clipping, the viewport, culling and polygon modes. */
#ifndef SHALE_EXEC_RASTER_CLIP_H
#define SHALE_EXEC_RASTER_CLIP_H

#include "exec/raster/shape.h"
#include "exec/raster/stream.h"

enum { USER_CLIP_PLANES = 8 };

typedef struct Viewport {
    Float4 scale, center;         /* take x, y and z to the window, x and y in subpixels */
    Float4 guard_low, guard_high; /* what x/w, y/w and z/w are clipped to */
    float depth_low, depth_high;
    Box scissor; /* within the target */
    Box bounds;  /* within that, and within the viewport */
} Viewport;

/* A vertex is inside where one word of its record is not negative or, if there is an equation,
 * where the dot product of that with four words is not. */
typedef struct UserPlane {
    uint32_t word;
    bool has_equation;
    Float4 equation;
} UserPlane;

typedef struct Clipper {
    Viewport viewports[SHALE_VIEWPORTS];
    uint32_t viewport_count;
    uint32_t layer_count;
    uint32_t record_words;
    UserPlane planes[USER_CLIP_PLANES];
    uint32_t plane_count;
    uint32_t cull_word, cull_count; /* where gl_CullDistance is */
    ShaleCull cull;
    ShalePolygonMode polygon_mode;
    bool front_is_clockwise;
    bool first_vertex_provokes;
    float point_size; /* 0 takes the vertex's */
    float line_width;
    int32_t sample_reach; /* see shape_triangle() */
} Clipper;

typedef ARRAY(Shape) Shapes;

/* `scissor` is already within the target.  Clip z starts at -w in OpenGL, and at 0 in Vulkan. */
Viewport viewport_make(const ShaleViewport *viewport, Box scissor, bool z_starts_at_zero);

/* What can be seen of the primitives, in order.  The shapes point at the vertices' records. */
Shapes clip_stream(const Clipper *clipper, Arena *arena, const Stream *stream);

#endif
