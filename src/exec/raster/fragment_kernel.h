/* fragment_kernel.h - the kernel that shades a batch of quads, and the rows that it uses. */
#ifndef SHALE_EXEC_RASTER_FRAGMENT_KERNEL_H
#define SHALE_EXEC_RASTER_FRAGMENT_KERNEL_H

#include "exec/pipeline/host.h"
#include "exec/raster/target.h"

/* For shader_own_row(). */
typedef enum FragmentRow {
    ROW_COVERAGE, /* all ones or zero, as is the next */
    ROW_SURVIVORS,
    ROW_INVERSE_W,
    ROW_DEPTH,  /* the plane's, until the kernel puts gl_FragDepth there */
    ROW_COLORS, /* four for each target: its words as they are, and then as they will be */
    FRAGMENT_ROW_COUNT = ROW_COLORS + 4 * SHALE_COLOR_TARGETS,
} FragmentRow;

/* What fragment kernels are specialized on. */
typedef struct ColorState {
    uint32_t bound;   /* a bit for each target that there is */
    uint32_t written; /* for each of those that the shader has an output for */
    uint32_t read;    /* for each whose colour is fetched or blended */
    uint32_t samples;
    PixelFormat formats[SHALE_COLOR_TARGETS];
    ShaleBlend blends[SHALE_COLOR_TARGETS];
} ColorState;

ColorState color_state(const Shader *shader, const Target *target, const ShaleDrawState *state);

/* The state must last until shader_prepare(). */
Recipe fragment_recipe(const Shader *shader, const ColorState *state);

/* The output that a fragment shader has of a built-in, or NULL. */
const Port *fragment_output(const Shader *shader, BuiltinVariableId id);

/* Whether gl_FragCoord is declared with a layout flag. */
bool fragment_coord_has(const Shader *shader, LayoutKey key);

/* The colour that a run of `main` gives for a target; `index` is 1 for the second source. */
void fragment_color(Host *host, LaneShader *run, uint32_t target, uint32_t index,
                    LaneValue rgba[4]);

#endif
