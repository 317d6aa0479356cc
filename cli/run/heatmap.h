/* heatmap.h - a picture of what each pixel costs.  A cost of 0 is a pixel that was not drawn. */
#ifndef SHALE_CLI_RUN_HEATMAP_H
#define SHALE_CLI_RUN_HEATMAP_H

#include "host/picture.h"

/* Of the pixels that were drawn. */
typedef struct HeatRange {
    uint64_t least, most;
    double mean;
    size_t costliest; /* the index of the first that costs the most */
} HeatRange;

HeatRange heatmap_range(const uint64_t *costs, size_t count);
ShaleSurface heatmap_draw(const uint64_t *costs, uint32_t width, uint32_t height, HeatRange range);

#endif
