/* topology.c - primitives as windows that slide over a run of vertices, and the few exceptions. */
#include "exec/raster/topology.h"

#include <string.h>

/* Each window of `width` vertices starts `step` after the last, and makes `yield` primitives. */
typedef struct Window {
    uint8_t width, step, yield, arity;
} Window;

static const Window WINDOWS[] = {
    [SHALE_TOPOLOGY_TRIANGLES] = {3, 3, 1, 3},
    [SHALE_TOPOLOGY_TRIANGLE_STRIP] = {3, 1, 1, 3},
    [SHALE_TOPOLOGY_TRIANGLE_FAN] = {3, 1, 1, 3},
    [SHALE_TOPOLOGY_TRIANGLES_ADJACENCY] = {6, 6, 1, 6},
    [SHALE_TOPOLOGY_TRIANGLE_STRIP_ADJACENCY] = {6, 2, 1, 6},
    [SHALE_TOPOLOGY_LINES] = {2, 2, 1, 2},
    [SHALE_TOPOLOGY_LINE_STRIP] = {2, 1, 1, 2},
    [SHALE_TOPOLOGY_LINE_LOOP] = {2, 1, 1, 2},
    [SHALE_TOPOLOGY_LINES_ADJACENCY] = {4, 4, 1, 4},
    [SHALE_TOPOLOGY_LINE_STRIP_ADJACENCY] = {4, 1, 1, 4},
    [SHALE_TOPOLOGY_POINTS] = {1, 1, 1, 1},
    [SHALE_TOPOLOGY_QUADS] = {4, 4, 2, 3},
    [SHALE_TOPOLOGY_QUAD_STRIP] = {4, 2, 2, 3},
};

static Window window_of(const Topology *topology)
{
    uint8_t size = (uint8_t)topology->patch_size;
    return topology->kind == SHALE_TOPOLOGY_PATCHES ? (Window){size, size, 1, size}
                                                    : WINDOWS[topology->kind];
}

uint32_t topology_arity(const Topology *topology)
{
    return window_of(topology).arity;
}

uint32_t topology_count(const Topology *topology, uint32_t length)
{
    Window window = window_of(topology);
    if (length < window.width) return 0;
    if (topology->kind == SHALE_TOPOLOGY_LINE_LOOP) return length;
    return ((length - window.width) / window.step + 1) * window.yield;
}

/* Moves the first `by` positions to the end. */
static void rotate(uint32_t *positions, uint32_t count, uint32_t by)
{
    uint32_t head[2];
    memcpy(head, positions, by * sizeof *head);
    memmove(positions, positions + by, (count - by) * sizeof *head);
    memcpy(positions + count - by, head, by * sizeof *head);
}

/* OpenGL 4.6 table 10.1. */
static void strip_with_adjacency(uint32_t primitive, bool is_last, uint32_t *positions)
{
    uint32_t start = 2 * primitive;
    uint32_t before = primitive ? start - 2 : 1;
    uint32_t after = is_last ? start + 5 : start + 6;
    uint32_t even[6] = {start, before, start + 2, after, start + 4, start + 3};
    uint32_t odd[6] = {start + 2, before, start, start + 3, start + 4, after};
    memcpy(positions, primitive % 2 ? odd : even, sizeof even);
}

/* Both triangles hold the provoking vertex of their quad. */
static void half_of_quad(const Topology *topology, uint32_t start, uint32_t half,
                         uint32_t *positions)
{
    static const uint8_t CORNERS[2][2][2][3] = {
        {{{0, 1, 3}, {1, 2, 3}}, {{0, 1, 2}, {0, 2, 3}}},
        {{{2, 0, 3}, {0, 1, 3}}, {{0, 3, 2}, {0, 1, 3}}},
    };
    bool is_strip = topology->kind == SHALE_TOPOLOGY_QUAD_STRIP;
    for (uint32_t i = 0; i < 3; i++)
        positions[i] = start + CORNERS[is_strip][topology->first_vertex_provokes][half][i];
}

void topology_vertices(const Topology *topology, uint32_t length, uint32_t primitive,
                       uint32_t *positions)
{
    Window window = window_of(topology);
    for (uint32_t i = 0; i < window.arity; i++)
        positions[i] = primitive * window.step + i;

    bool is_odd = primitive % 2;
    switch (topology->kind) {
    case SHALE_TOPOLOGY_TRIANGLE_STRIP:
        if (!is_odd) break;
        positions[0] = primitive + 1;
        positions[1] = primitive;
        if (topology->first_vertex_provokes) rotate(positions, 3, 1);
        break;
    case SHALE_TOPOLOGY_TRIANGLE_FAN:
        positions[0] = 0;
        if (topology->first_vertex_provokes) rotate(positions, 3, 1);
        break;
    case SHALE_TOPOLOGY_TRIANGLE_STRIP_ADJACENCY:
        strip_with_adjacency(primitive, primitive + 1 == topology_count(topology, length),
                             positions);
        if (is_odd && topology->first_vertex_provokes) rotate(positions, 6, 2);
        break;
    case SHALE_TOPOLOGY_LINE_LOOP: positions[1] %= length; break;
    case SHALE_TOPOLOGY_QUADS:
    case SHALE_TOPOLOGY_QUAD_STRIP:
        half_of_quad(topology, primitive / 2 * window.step, is_odd, positions);
        break;
    default: break;
    }
}
