/* mesh.c - fuzzes the OBJ reader: a mesh is whole triangles of real vertices, or there is a
 * message. */
#include "fuzz.h"

#include "io/encoding.h"
#include "run/mesh.h"

#include <math.h>

static void check_mesh(const Mesh *mesh)
{
    if (!mesh->index_count || mesh->index_count % 3)
        fuzz_fail("a mesh has %u indices", mesh->index_count);
    for (uint32_t i = 0; i < mesh->index_count; i++)
        if (mesh->indices[i] >= mesh->vertex_count) fuzz_fail("an index is past the last vertex");
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        const Vertex *vertex = &mesh->vertices[i];
        for (size_t axis = 0; axis < 3; axis++)
            if (!isfinite(vertex->position[axis]) || !isfinite(vertex->normal[axis]))
                fuzz_fail("a vertex is not finite");
    }
}

static bool run(const char *text, size_t length)
{
    Buffer file = {0};
    Buffer messages = {0};
    Mesh mesh = {0};
    buffer_add(&file, text, length);
    encoding_normalize(&file);
    bool is_read =
        mesh_parse("a.obj", buffer_string(&file), file.length, &mesh, &messages) == EXIT_OK;
    if (is_read) check_mesh(&mesh);
    if (!is_read && !messages.length) fuzz_fail("a mesh is refused with no message");
    mesh_free(&mesh);
    buffer_free(&messages);
    buffer_free(&file);
    return is_read;
}

const FuzzTarget FUZZ_MESH = {"mesh", run, LANGUAGE_WORDS};
