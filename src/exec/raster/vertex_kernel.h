/* vertex_kernel.h - the kernels of the four stages that make vertices, and the rows they use. */
#ifndef SHALE_EXEC_RASTER_VERTEX_KERNEL_H
#define SHALE_EXEC_RASTER_VERTEX_KERNEL_H

#include "exec/pipeline/host.h"

/* For shader_own_row(). */
typedef enum VertexRow {
    ROW_PRIMITIVE, /* which primitive of the batch's indices each lane reads */
    ROW_EMITTED,   /* how many vertices a geometry shader has emitted */
    /* From here on, the record that a vertex or evaluation shader makes. */
    ROW_RECORD = ROW_EMITTED,
} VertexRow;

Recipe vertex_recipe(const Shader *shader);

static inline uint32_t shader_record_words(const Shader *shader)
{
    return shader->outputs.words[HOME_VERTEX];
}

/* Each lane of a geometry shader has room for this many vertices in Batch.out_vertices.  Each of
 * them is a record, and then a word that is not zero if it starts a strip. */
static inline uint32_t geometry_max_vertices(const Shader *shader)
{
    return (uint32_t)shader_output_layout(shader, LAYOUT_MAX_VERTICES, 0);
}

#endif
