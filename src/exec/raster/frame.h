/* frame.h - the short way for a fragment shader that simply fills a frame: one kernel makes the
 * inputs, runs `main` and stores the pixels, with no rasterizer and no rows. */
#ifndef SHALE_EXEC_RASTER_FRAME_H
#define SHALE_EXEC_RASTER_FRAME_H

#include "exec/raster/fragment_kernel.h"
#include "exec/raster/shape.h"

/* Whether the target has one sample of 32 bits a pixel, which is written and never read. */
bool frame_is_plain(const Shader *shader, const Target *target, const ShaleDrawState *state,
                    const ColorState *colors);

void frame_draw(Worker *worker, Shader *shader, const Target *target, const ColorState *colors,
                const ShaleViewport *viewport, Box box);

/* The same frame for the rasterizer, where it is not plain: see fragment_plan(). */
Shape frame_shape(Arena *arena, const Shader *shader, const ShaleViewport *viewport, Box box);

#endif
