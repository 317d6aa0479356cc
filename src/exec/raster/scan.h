/* scan.h - the two tests that a sample must pass, however a shape is scanned. */
#ifndef SHALE_EXEC_RASTER_SCAN_H
#define SHALE_EXEC_RASTER_SCAN_H

#include "exec/raster/plan.h"

/* An edge function at a sample, scaled so that it changes by `a` and `b` from pixel to pixel.  It
 * keeps its sign at every sample of the tile. */
static inline int32_t edge_at(const Edge *edge, const int32_t sample[2])
{
    enum { LIMIT = 1 << 30 };
    int64_t exact =
        ((int64_t)edge->a * sample[0] + (int64_t)edge->b * sample[1] + edge->c) >> SUBPIXEL_BITS;
    return (int32_t)MAX(MIN(exact, LIMIT), -LIMIT);
}

typedef struct DepthTest {
    ShaleSurface surface;
    Int4 passes_less, passes_equal, passes_greater;
    bool writes;
} DepthTest;

static inline DepthTest depth_test_of(const FragmentPlan *plan)
{
    ShaleCompare compare = plan->depth_compare;
    return (DepthTest){plan->target->depth, int4_splat(compare & SHALE_COMPARE_LESS ? -1 : 0),
                       int4_splat(compare & SHALE_COMPARE_EQUAL ? -1 : 0),
                       int4_splat(compare & SHALE_COMPARE_GREATER ? -1 : 0), plan->writes_depth};
}

static inline Int4 depth_passes(const DepthTest *test, Float4 depth, Float4 stored)
{
    return ((depth < stored) & test->passes_less) | ((depth == stored) & test->passes_equal) |
           ((depth > stored) & test->passes_greater);
}

#endif
