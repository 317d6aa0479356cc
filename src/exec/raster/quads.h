/* quads.h - turns shapes into batches of quads, shades them, and writes them to the target. */
#ifndef SHALE_EXEC_RASTER_QUADS_H
#define SHALE_EXEC_RASTER_QUADS_H

#include "exec/raster/plan.h"

typedef struct FragmentBatch FragmentBatch;

/* Starts on one sample of a tile.  Shapes are drawn in the order given, and all is in the target
 * once quads_flush() returns. */
NEVER_NULL FragmentBatch *quads_begin(Worker *worker, const FragmentPlan *plan, Box tile,
                                      uint32_t sample);
void quads_draw(FragmentBatch *batch, const Shape *shape);
void quads_flush(FragmentBatch *batch);

#endif
