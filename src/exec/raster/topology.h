/* topology.h - which vertices of a run make up each primitive (OpenGL 4.6 section 10.1).
 *
 * Any primitive can be found without those before it, so a draw splits freely among threads. */
#ifndef SHALE_EXEC_RASTER_TOPOLOGY_H
#define SHALE_EXEC_RASTER_TOPOLOGY_H

#include "base/attributes.h"
#include "shale/run.h"

enum { PRIMITIVE_MAX_VERTICES = 32 };

typedef struct Topology {
    ShaleTopology kind;
    uint32_t patch_size;
    bool first_vertex_provokes;
} Topology;

/* The vertices of each primitive, with the adjacent ones.  A quad counts as two triangles. */
uint32_t topology_arity(const Topology *topology);

/* How many primitives a run of `length` vertices makes. */
uint32_t topology_count(const Topology *topology, uint32_t length);

/* The positions in the run of a primitive's vertices, in the order of gl_in[].  That order keeps
 * the winding, and has the provoking vertex first or last among those that are not merely
 * adjacent. */
void topology_vertices(const Topology *topology, uint32_t length, uint32_t primitive,
                       uint32_t *positions);

/* The two triangles of a quad have one gl_PrimitiveID. */
static inline uint32_t topology_primitive_id(const Topology *topology, uint32_t primitive)
{
    bool has_quads =
        topology->kind == SHALE_TOPOLOGY_QUADS || topology->kind == SHALE_TOPOLOGY_QUAD_STRIP;
    return primitive >> has_quads;
}

#endif
