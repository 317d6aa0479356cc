/* mesh.h - indexed triangles, from Wavefront OBJ files. */
#ifndef SHALE_CLI_RUN_MESH_H
#define SHALE_CLI_RUN_MESH_H

#include "io/report.h"

#include <stdint.h>

typedef struct Vertex {
    float position[3];
    float normal[3];
    float texcoord[2];
    float color[3];
} Vertex;

typedef struct Mesh {
    Vertex *vertices;
    uint32_t vertex_count;
    uint32_t *indices;
    uint32_t index_count;
} Mesh;

/* Reads `v` (with an optional colour), `vt`, `vn` and `f`, and passes over the rest.  Polygons
 * become fans, and missing normals are smooth.  The text is followed by a NUL. */
ExitStatus mesh_parse(const char *name, const char *text, size_t length, Mesh *mesh,
                      Buffer *messages);

/* Two triangles that cover clip space, facing +z. */
Mesh mesh_rectangle(void);

void mesh_free(Mesh *mesh);

#endif
