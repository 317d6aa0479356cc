/* stream.h - takes a stretch of a draw through the vertex, tessellation and geometry stages. */
#ifndef SHALE_EXEC_RASTER_STREAM_H
#define SHALE_EXEC_RASTER_STREAM_H

#include "exec/raster/feed.h"
#include "exec/raster/tessellate.h"

/* Primitives between two stages. */
typedef struct Stream {
    const uint32_t *vertices; /* records, laid out by the outputs of the stage that made them */
    const uint32_t *indices;  /* `arity` records for each primitive */
    const uint32_t *ids;      /* gl_PrimitiveID */
    const uint32_t *patches;  /* a record for each primitive, on the way to the tessellator */
    uint32_t arity;
    uint32_t count;
    uint32_t vertex_count;
} Stream;

/* What all stretches of a draw share. */
typedef struct StreamSource {
    const Pipeline *pipeline;
    Feed feed;
    TessellationLevels levels; /* where there is no control shader */
} StreamSource;

/* The primitives that reach the rasterizer from `count` of the feed's, in order.  They may still
 * have adjacent vertices.  All is taken from `arena`, which is on the worker's heap. */
Stream stream_make(Worker *worker, Arena *arena, const StreamSource *source, uint64_t first,
                   uint32_t count);

/* How many primitives make a stretch whose work and memory are moderate. */
uint32_t stream_stretch(const Pipeline *pipeline);

TessellationMode tessellation_mode(const Pipeline *pipeline);

#endif
