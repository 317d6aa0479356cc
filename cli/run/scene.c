/* scene.c - gives vertex shaders a mesh and a camera.  What an input or a matrix is for is guessed
 * from its name, as authors commonly spell it. */
#include "run/run.h"

#include "io/files.h"
#include "usage/vocabulary.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

ExitStatus scene_load(Run *run)
{
    const char *path = run->settings.mesh;
    if (!path) {
        run->mesh = mesh_rectangle();
        return EXIT_OK;
    }
    Buffer text = {0};
    ExitStatus status = file_read_text(path, &text, NULL);
    if (status == EXIT_OK)
        status = mesh_parse(path_for_messages(path), buffer_string(&text), text.length, &run->mesh,
                            NULL);
    buffer_free(&text);
    /* An OBJ file counts a texture's rows from the bottom. */
    for (uint32_t i = 0; run_starts_at_top(run) && i < run->mesh.vertex_count; i++)
        run->mesh.vertices[i].texcoord[1] = 1 - run->mesh.vertices[i].texcoord[1];
    return status;
}

/* Whether the name holds any of the space-separated parts, whatever its case and underscores. */
static bool mentions(const char *name, const char *parts)
{
    Buffer plain = {0};
    for (; *name; name++)
        if (*name != '_') buffer_format(&plain, "%c", tolower((unsigned char)*name));
    bool is_found = false;
    while (*parts && !is_found) {
        size_t length = strcspn(parts, " ");
        for (size_t at = 0; at < plain.length; at++)
            is_found |= strncmp(plain.bytes + at, parts, length) == 0;
        parts += length + (parts[length] == ' ');
    }
    buffer_free(&plain);
    return is_found;
}

/* ---- Vertex inputs ---- */

typedef struct Role {
    const char *name;
    const char *hints;
    const char *built_in;
    size_t offset; /* in a Vertex */
    uint32_t components;
} Role;

/* The first that fits counts: "VertexNormal" is a normal, and "vertex" holds "tex". */
static const Role ROLES[] = {
    {"normal", "norm", "gl_Normal", offsetof(Vertex, normal), 3},
    {"color", "col", "gl_Color", offsetof(Vertex, color), 3},
    {"texcoord", "texc texture uv", "gl_MultiTexCoord0", offsetof(Vertex, texcoord), 2},
    {"position", "pos vert", "gl_Vertex", offsetof(Vertex, position), 3},
    {"texcoord", "tex coord", "gl_MultiTexCoord0", offsetof(Vertex, texcoord), 2},
};
static const Role *const POSITION = &ROLES[3];

/* NULL if neither --attribute nor the name tells. */
static const Role *role_of(const Run *run, const Pass *pass, const char *input)
{
    const Assignment *given = assignment_for(&run->settings.attributes, pass, input);
    for (const Role *role = ROLES; role < ROLES + LENGTH_OF(ROLES); role++)
        if (given ? strcmp(given->value, role->name) == 0 : mentions(input, role->hints))
            return role;
    return NULL;
}

static ShaleStatus feed(const Run *run, const Pass *pass, const char *input, const Role *role)
{
    ShaleAttribute attribute = {sizeof attribute, (const char *)run->mesh.vertices + role->offset,
                                run->mesh.vertex_count, sizeof(Vertex),
                                .components = role->components};
    return shale_set_attribute(pass->pipeline, input, &attribute);
}

static ExitStatus feed_inputs(const Run *run, const Pass *pass)
{
    /* A pipeline may refuse the built-in inputs that it has no use for. */
    for (const Role *role = ROLES; role <= POSITION; role++)
        feed(run, pass, role->built_in, role);
    ShaleProgram *program = pass->compiler.program;
    if (!shale_has_stage(program, SHALE_STAGE_VERTEX)) return EXIT_OK;

    ExitStatus status = EXIT_OK;
    ShaleResource input;
    for (size_t i = 0; resource_at(program, SHALE_RESOURCES_INPUTS, i, &input); i++) {
        if (input.flags & SHALE_RESOURCE_BUILT_IN) continue;
        const Role *role = role_of(run, pass, input.name);
        if (!role && input.location == 0) role = POSITION;
        if (role)
            status = exit_worse(status, pass_status(pass, feed(run, pass, input.name, role)));
        else if (input.flags & SHALE_RESOURCE_USED)
            report_warning(NULL, "the input '%s' reads zero; --attribute %s=ROLE feeds it",
                           input.name, input.name);
    }
    return status;
}

static ExitStatus check_roles(const Run *run)
{
    for (size_t i = 0; i < run->settings.attributes.count; i++) {
        const char *value = run->settings.attributes.items[i].value;
        const Role *role = ROLES;
        while (role <= POSITION && strcmp(value, role->name) != 0)
            role++;
        if (role > POSITION)
            return report_misspelling(
                value, "position|normal|texcoord|color",
                "--attribute takes position, normal, texcoord or color, not '%s'", value);
    }
    return EXIT_OK;
}

static void declare_output(const ShaleResource *input, bool is_old, Buffer *out)
{
    if (input->flags & SHALE_RESOURCE_EXPLICIT_LOCATION)
        buffer_format(out, "layout(location = %d) ", input->location);
    if (input->flags & SHALE_RESOURCE_FLAT) buffer_add_string(out, "flat ");
    if (input->flags & SHALE_RESOURCE_NOPERSPECTIVE) buffer_add_string(out, "noperspective ");
    buffer_format(out, "%s %s %s", is_old ? "varying" : "out", input->type_name, input->name);
    if (input->array_size) buffer_format(out, "[%u]", input->array_size);
    buffer_add_string(out, ";\n");
}

/* For Vulkan, the camera is in a set that no device has, and so no shader uses. */
static void declare_inputs(const ShaleStageInfo *fragment, bool is_old, Buffer *out)
{
    if (fragment->is_vulkan)
        buffer_add_string(out, "#version 450\nlayout(set = 1000, binding = 0) uniform shale_Camera "
                               "{ mat4 shale_mvp; };\n");
    else
        buffer_format(out, "#version %u%s\nuniform mat4 shale_mvp;\n", fragment->version,
                      fragment->is_es && !is_old ? " es" : "");
    for (const Role *role = ROLES; role <= POSITION; role++) {
        if (fragment->is_vulkan)
            buffer_format(out, "layout(location = %d) ", (int)(POSITION - role));
        buffer_format(out, "%s vec4 shale_%s;\n", is_old ? "attribute" : "in", role->name);
    }
}

void scene_write_vertex_shader(const Run *run, ShaleProgram *fragment, Buffer *out)
{
    ShaleStageInfo info = {.size = sizeof info};
    shale_get_stage_info(fragment, SHALE_STAGE_FRAGMENT, &info);
    bool is_old = info.version < 130;
    Buffer declarations = {0};
    Buffer statements = {0};
    Buffer name = {0};
    ShaleResource input;
    for (size_t i = 0; resource_at(fragment, SHALE_RESOURCES_INPUTS, i, &input); i++) {
        if (input.flags & SHALE_RESOURCE_BUILT_IN || strchr(input.name, '.')) continue;
        declare_output(&input, is_old, &declarations);
        const Role *role = role_of(run, run_image_pass(run), input.name);
        if (input.columns > 1) role = NULL;
        for (uint32_t element = 0; element < resource_element_count(&input); element++) {
            resource_element_name(&input, element, &name);
            buffer_format(&statements, "%s = %s(%s%s);\n", name.bytes, input.type_name,
                          role ? "shale_" : "0", role ? role->name : "");
        }
    }
    if (declarations.length) {
        declare_inputs(&info, is_old, out);
        buffer_format(out, "%svoid main() {\ngl_Position = shale_mvp * shale_position;\n%s}\n",
                      declarations.bytes, buffer_string(&statements));
    }
    buffer_free(&declarations);
    buffer_free(&statements);
    buffer_free(&name);
}

/* ---- The camera ---- */

typedef struct Matrix {
    double column[4][4];
} Matrix;

static const Matrix IDENTITY = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};

static Matrix multiply(Matrix a, Matrix b)
{
    Matrix product = {0};
    for (size_t column = 0; column < 4; column++)
        for (size_t row = 0; row < 4; row++)
            for (size_t i = 0; i < 4; i++)
                product.column[column][row] += a.column[i][row] * b.column[column][i];
    return product;
}

/* Turns axis `from` towards axis `to`. */
static Matrix rotation(size_t from, size_t to, double degrees)
{
    Matrix matrix = IDENTITY;
    matrix.column[from][from] = matrix.column[to][to] = cos(degrees * M_PI / 180);
    matrix.column[from][to] = sin(degrees * M_PI / 180);
    matrix.column[to][from] = -matrix.column[from][to];
    return matrix;
}

/* The middle of the box round the mesh, and how far the mesh reaches from there. */
static double measure(const Mesh *mesh, double centre[3])
{
    for (size_t axis = 0; axis < 3; axis++) {
        double least = INFINITY;
        double most = -INFINITY;
        for (uint32_t i = 0; i < mesh->vertex_count; i++) {
            least = fmin(least, mesh->vertices[i].position[axis]);
            most = fmax(most, mesh->vertices[i].position[axis]);
        }
        centre[axis] = (least + most) / 2;
    }
    double squared_radius = 0;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        double sum = 0;
        for (size_t axis = 0; axis < 3; axis++)
            sum += pow(mesh->vertices[i].position[axis] - centre[axis], 2);
        squared_radius = fmax(squared_radius, sum);
    }
    return squared_radius > 0 ? sqrt(squared_radius) : 1;
}

/* The model matrix is the identity.  The view only turns and moves, so its corner suits normals. */
static void aim_camera(const Run *run, Matrix *view, Matrix *projection)
{
    static const double HALF_FIELD_OF_VIEW =
        22.5 * M_PI / 180; /* across the frame's shorter side */
    Camera camera = run->settings.camera;
    double centre[3];
    double radius = measure(&run->mesh, centre);
    Matrix centring = IDENTITY;
    for (size_t axis = 0; axis < 3; axis++)
        centring.column[3][axis] = -centre[axis];
    *view = multiply(multiply(rotation(1, 2, camera.pitch), rotation(0, 2, camera.yaw)), centring);
    view->column[3][2] -= camera.distance * radius;

    Extent size = run->settings.size;
    double focus = fmin(size.width, size.height) / tan(HALF_FIELD_OF_VIEW);
    double near = fmax(camera.distance - 2, 0.01) * radius;
    double far = (camera.distance + 2) * radius;
    *projection = (Matrix){{{focus / size.width, 0, 0, 0},
                            {0, focus / size.height, 0, 0},
                            {0, 0, (near + far) / (near - far), -1},
                            {0, 0, 2 * near * far / (near - far), 0}}};
    /* Vulkan's clip space has y downwards, and z from 0. */
    static const Matrix TO_VULKAN = {{{1, 0, 0, 0}, {0, -1, 0, 0}, {0, 0, 0.5, 0}, {0, 0, 0.5, 1}}};
    if (run->settings.compile.vulkan) *projection = multiply(TO_VULKAN, *projection);
}

static void set_matrix(const Pass *pass, const char *name, const Matrix *matrix, size_t size)
{
    Component values[16];
    for (size_t i = 0; i < size * size; i++)
        values[i].f = (float)matrix->column[i / size][i % size];
    uniforms_set(&pass->uniforms, name, 0, SHALE_TYPE_FLOAT, values, size * size);
}

static void set_named_matrices(const Pass *pass, ShaleResourceList list, Matrix view,
                               Matrix projection)
{
    Matrix whole = multiply(projection, view);
    Matrix normal = view;
    memcpy(normal.column[3], IDENTITY.column[3], sizeof normal.column[3]);
    ShaleResource uniform;
    for (size_t i = 0; resource_at(pass->compiler.program, list, i, &uniform); i++) {
        const char *name = uniform.name;
        if (uniform.columns < 3 || uniform.rows != uniform.columns ||
            uniform.base_type != SHALE_TYPE_FLOAT ||
            uniform.flags &
                (SHALE_RESOURCE_BUILT_IN | SHALE_RESOURCE_ARRAY | SHALE_RESOURCE_STORAGE))
            continue;
        const Matrix *matrix = mentions(name, "norm")                    ? &normal
                               : mentions(name, "mvp viewproj projview") ? &whole
                               : mentions(name, "proj pmatrix")          ? &projection
                               : mentions(name, "view mv")               ? &view
                               : mentions(name, "model world")           ? &IDENTITY
                                                                         : NULL;
        if (matrix) set_matrix(pass, name, matrix, uniform.columns);
    }
}

ExitStatus scene_bind(const Run *run, const Pass *pass)
{
    if (!pass->draws_vertices) return EXIT_OK;
    Matrix view = IDENTITY;
    Matrix projection = IDENTITY;
    if (run->settings.mesh) aim_camera(run, &view, &projection);
    set_matrix(pass, "gl_ModelViewMatrix", &view, 4);
    set_matrix(pass, "gl_ProjectionMatrix", &projection, 4);
    set_named_matrices(pass, SHALE_RESOURCES_UNIFORMS, view, projection);
    set_named_matrices(pass, SHALE_RESOURCES_BLOCK_MEMBERS, view, projection);
    ExitStatus status = check_roles(run);
    return status == EXIT_OK ? feed_inputs(run, pass) : status;
}
