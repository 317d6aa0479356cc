/* draw.h - a draw from start to finish.  The arguments have been checked, and their defaults filled
 * in: there is at least one viewport, one instance and one vertex in a patch. */
#ifndef SHALE_EXEC_RASTER_DRAW_H
#define SHALE_EXEC_RASTER_DRAW_H

#include "exec/pipeline/pipeline.h"
#include "exec/raster/target.h"

/* With no `draw`, runs the fragment shader alone over the first viewport. */
Failure pipeline_draw(Pipeline *pipeline, const Target *target, const ShaleDrawState *state,
                      const ShaleDraw *draw);

#endif
