/* quads.h - turns shapes into batches of quads, shades them, and writes them to the target. */
#ifndef SHALE_EXEC_RASTER_QUADS_H
#define SHALE_EXEC_RASTER_QUADS_H

#include "exec/raster/plan.h"

/* Draws the part of each shape that is in a tile, in order. */
void quads_draw(Worker *worker, const FragmentPlan *plan, Box tile, const ShapeList *shapes);

#endif
