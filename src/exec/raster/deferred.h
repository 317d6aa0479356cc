/* deferred.h - draws the small shapes of a tile by first finding which one each pixel will show. */
#ifndef SHALE_EXEC_RASTER_DEFERRED_H
#define SHALE_EXEC_RASTER_DEFERRED_H

#include "exec/raster/plan.h"

/* Draws the shapes as quads.h would, to the bit.  Returns false, and does nothing, where that is
 * not possible or would be slower. */
bool deferred_draw(Worker *worker, const FragmentPlan *plan, Box box, const ShapeList *shapes);

#endif
