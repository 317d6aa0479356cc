/* plan.h - how the fragments of a draw get their inputs, and which of them are kept. */
#ifndef SHALE_EXEC_RASTER_PLAN_H
#define SHALE_EXEC_RASTER_PLAN_H

#include "exec/raster/clip.h"
#include "exec/raster/fragment_kernel.h"

/* Where one row of the fragment shader's inputs comes from. */
typedef struct Interpolant {
    uint32_t row;
    uint32_t word[2]; /* in a vertex's record, for front and for back faces */
} Interpolant;

/* Four words side by side in a record, which are interpolated at once, and the row of each. */
typedef struct Bundle {
    uint32_t word;
    uint32_t rows[4];
} Bundle;

/* How a draw's fragments are made and kept. */
typedef struct FragmentPlan {
    const Shader *shader;
    const Target *target;
    const ColorState *colors;
    const Viewport *viewports;

    /* First those with perspective, then those without, then the flat ones. */
    ARRAY(Interpolant) interpolants;
    uint32_t perspective_end, linear_end;
    uint32_t coordinate_row, point_coord_row, facing_row, primitive_id_row; /* or WORD_NONE */
    float coordinate_offset; /* of gl_FragCoord from the centre of a pixel */
    bool counts_from_top;
    bool is_per_sample; /* inputs are taken at the sample, not at the centre */

    bool tests_depth_early, tests_depth_late, writes_depth;
    ShaleCompare depth_compare;

    bool may_defer;        /* see deferred.h */
    ARRAY(Bundle) bundles; /* if so, the interpolants with perspective once more */
} FragmentPlan;

/* `vertex_outputs` lay out the records that shapes point at.  If it is NULL, they hold a word for
 * each of the shader's input rows, after the fixed ones. */
void fragment_plan(FragmentPlan *plan, Arena *arena, const Ports *vertex_outputs,
                   const ShaleDrawState *state);

#endif
