/* feed.h - the start of a draw: indices, instances and attributes. */
#ifndef SHALE_EXEC_RASTER_FEED_H
#define SHALE_EXEC_RASTER_FEED_H

#include "exec/pipeline/variant.h"
#include "exec/raster/topology.h"

/* Vertices between two restarts. */
typedef struct Run {
    uint32_t start, length;
    uint32_t first_primitive; /* within an instance */
} Run;

/* All the primitives of a draw, numbered through its instances. */
typedef struct Feed {
    const ShaleDraw *draw;
    Topology topology;
    ARRAY(Run) runs; /* only those that make a primitive */
    uint32_t primitives_per_instance;
    uint64_t primitive_count;
} Feed;

typedef struct VertexName {
    uint32_t index, instance;
} VertexName;

/* Some primitives of a feed, and the vertices that they need, few of them more than once. */
typedef struct Assembly {
    VertexName *vertices;
    uint32_t vertex_count;
    uint32_t *indices; /* into `vertices` */
    uint32_t *ids;     /* gl_PrimitiveID */
} Assembly;

Feed feed_open(Arena *arena, const ShaleDraw *draw, bool first_vertex_provokes);
Assembly feed_assemble(const Feed *feed, Arena *arena, uint64_t first, uint32_t count);

/* Fills the rows of the vertex shader's inputs for one batch. */
void feed_fetch(const Feed *feed, const Shader *shader, const VertexName *vertices, uint32_t count,
                Row *rows);

#endif
