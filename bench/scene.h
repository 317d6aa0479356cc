/* scene.h - one piece of work, and the two libraries that can do it.
 *
 * A fragment shader alone covers a frame.  With a vertex shader it draws a torus, with both clears,
 * a depth test and culling.  A compute shader reads one buffer and writes another. */
#ifndef SHALE_BENCH_SCENE_H
#define SHALE_BENCH_SCENE_H

#include "tally.h"

#include <shale/run.h>

enum {
    TEXTURE_SIZE = 256,
    ITEMS = 1 << 19, /* of a compute kernel */
    GROUP_SIZE = 256,
    ATTRIBUTE_COUNT = 3,
    RESOLUTION_NAME_COUNT = 3,
};

typedef struct Vertex {
    float position[3], normal[3], uv[2];
} Vertex;

typedef struct Attribute {
    uint32_t components;
    size_t offset;
} Attribute;

extern const Attribute ATTRIBUTES[ATTRIBUTE_COUNT];

/* Each of these uniforms that a shader has, a vec2 or a vec3, is given the size of the frame. */
extern const char *const RESOLUTION_NAMES[RESOLUTION_NAME_COUNT];

typedef enum SceneKind { SCENE_FRAME, SCENE_MESH, SCENE_COMPUTE } SceneKind;

typedef struct Scene {
    SceneKind kind;
    ShaleSource sources[SHALE_STAGE_COUNT];
    uint32_t threads, width, height;
    Vertex *vertices;
    uint32_t *indices;
    uint32_t vertex_count, index_count;
    uint32_t *texels;
    float *items;
} Scene;

/* Makes the inputs; the torus has about that many triangles. */
void scene_fill(Scene *scene, uint32_t triangles);

/* In bytes: RGBA8 pixels, or floats. */
size_t scene_result_size(const Scene *scene);

/* ---- llvmpipe, of which there is one in a process ---- */

/* Returns the driver's name and version. */
const char *llvmpipe_open(const Scene *scene);
void llvmpipe_load(const Scene *scene);
void llvmpipe_run(const Scene *scene);
void llvmpipe_read(const Scene *scene, void *result);

/* ---- shale ---- */

typedef struct Loaded {
    ShaleProgram *program;
    ShaleDevice *device;
    ShalePipeline *pipeline;
    void *result;
    float *depths;
} Loaded;

/* `result` and `depths` are the caller's, and are set first. */
void loaded_open(Loaded *loaded, const Scene *scene, ShaleEngine engine);
void loaded_run(const Loaded *loaded, const Scene *scene);
void loaded_close(Loaded *loaded);

#endif
