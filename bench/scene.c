/* scene.c - a scene's inputs, and its work as shale does it. */
#include "scene.h"

#include <math.h>
#include <stdlib.h>

#define FULL_TURN 6.2831853F

const Attribute ATTRIBUTES[ATTRIBUTE_COUNT] = {
    {3, offsetof(Vertex, position)}, {3, offsetof(Vertex, normal)}, {2, offsetof(Vertex, uv)}};

const char *const RESOLUTION_NAMES[RESOLUTION_NAME_COUNT] = {"resolution", "u_resolution",
                                                             "iResolution"};

static Vertex torus_at(float u, float v)
{
    float around[2] = {cosf(FULL_TURN * u), sinf(FULL_TURN * u)};
    float tube[2] = {cosf(FULL_TURN * v), sinf(FULL_TURN * v)};
    float radius = 1 + 0.45F * tube[0];
    return (Vertex){{around[0] * radius, around[1] * radius, 0.45F * tube[1]},
                    {around[0] * tube[0], around[1] * tube[0], tube[1]},
                    {u, v}};
}

static void make_torus(Scene *scene, uint32_t triangles)
{
    uint32_t sides = (uint32_t)lround(sqrt(triangles / 6.4));
    require(sides >= 3, "a torus needs more triangles");
    uint32_t rings = triangles / 2 / sides;
    scene->vertex_count = (rings + 1) * (sides + 1);
    scene->vertices = calloc(scene->vertex_count, sizeof(Vertex));
    scene->indices = calloc((size_t)triangles * 3, sizeof(uint32_t));
    require(scene->vertices && scene->indices, "out of memory");
    for (uint32_t i = 0; i < scene->vertex_count; i++) {
        uint32_t ring = i / (sides + 1);
        uint32_t side = i % (sides + 1);
        scene->vertices[i] = torus_at((float)ring / (float)rings, (float)side / (float)sides);
        const uint32_t corners[6] = {0, sides + 1, sides + 2, 0, sides + 2, 1};
        for (uint32_t c = 0; c < 6 && ring < rings && side < sides; c++)
            scene->indices[scene->index_count++] = i + corners[c];
    }
}

void scene_fill(Scene *scene, uint32_t triangles)
{
    static uint32_t texels[TEXTURE_SIZE * TEXTURE_SIZE];
    static float items[ITEMS];
    for (uint32_t i = 0; i < TEXTURE_SIZE * TEXTURE_SIZE; i++)
        texels[i] = 0xFF000000U | ((i ^ i >> 8) & 255) << 16 | i;
    for (uint32_t i = 0; i < ITEMS; i++)
        items[i] = (float)(i * 2654435761U >> 22) / 1024;
    scene->texels = texels;
    scene->items = items;
    if (scene->kind == SCENE_MESH) make_torus(scene, triangles);
}

size_t scene_result_size(const Scene *scene)
{
    return 4 * (scene->kind == SCENE_COMPUTE ? ITEMS : (size_t)scene->width * scene->height);
}

static void bind_inputs(const Loaded *loaded, const Scene *scene)
{
    ShalePipeline *pipeline = loaded->pipeline;
    ShaleTexture picture = {sizeof picture, scene->texels, SHALE_PIXEL_RGBA8, .width = TEXTURE_SIZE,
                            .height = TEXTURE_SIZE};
    shale_bind_texture(pipeline, 0, &picture, NULL);
    shale_bind_buffer(pipeline, SHALE_BUFFER_STORAGE, 0, scene->items, ITEMS * sizeof(float));
    shale_bind_buffer(pipeline, SHALE_BUFFER_STORAGE, 1, loaded->result, scene_result_size(scene));
    const float size[3] = {(float)scene->width, (float)scene->height, 1};
    for (size_t i = 0; i < RESOLUTION_NAME_COUNT; i++)
        for (size_t count = 2; count <= 3; count++)
            shale_set_uniform(pipeline, RESOLUTION_NAMES[i], SHALE_DATA_FLOAT, size, count);
    for (uint32_t i = 0; i < ATTRIBUTE_COUNT && scene->kind == SCENE_MESH; i++) {
        ShaleAttribute attribute = {
            sizeof attribute, (const char *)scene->vertices + ATTRIBUTES[i].offset,
            scene->vertex_count, sizeof(Vertex), .components = ATTRIBUTES[i].components};
        shale_bind_attribute(pipeline, i, &attribute);
    }
}

void loaded_open(Loaded *loaded, const Scene *scene, ShaleEngine engine)
{
    loaded->program = tally_program_new();
    for (ShaleStage stage = 0; stage < SHALE_STAGE_COUNT; stage++)
        if (scene->sources[stage].text)
            shale_compile(loaded->program, &scene->sources[stage], NULL);
    shale_link(loaded->program, NULL);
    ShaleOptimizeOptions optimize = {sizeof optimize, .flags = SHALE_OPTIMIZE_FOR_RUNNING};
    require(shale_optimize(loaded->program, &optimize) == SHALE_OK, "shale refuses it");

    ShaleDeviceOptions options = {sizeof options, engine, scene->threads,
                                  .allocate = tally_allocate, .release = tally_release};
    require(shale_device_new(&options, &loaded->device) == SHALE_OK &&
                shale_pipeline_new(loaded->device, loaded->program, &loaded->pipeline) == SHALE_OK,
            "shale does not start");
    bind_inputs(loaded, scene);
}

void loaded_run(const Loaded *loaded, const Scene *scene)
{
    ShaleSurface color = {loaded->result, SHALE_PIXEL_RGBA8, .width = scene->width,
                          .height = scene->height};
    ShaleSurface depth = {loaded->depths, SHALE_PIXEL_DEPTH32F, .width = scene->width,
                          .height = scene->height};
    ShaleTarget target = {sizeof target, .colors = {&color}};
    ShaleStatus status;
    if (scene->kind == SCENE_COMPUTE) {
        status = shale_dispatch(loaded->pipeline, ITEMS / GROUP_SIZE, 1, 1);
    } else if (scene->kind == SCENE_FRAME) {
        status = shale_draw_frame(loaded->pipeline, &target, NULL);
    } else {
        ShaleDrawState state = {sizeof state, .cull = SHALE_CULL_BACK, .depth_test = true,
                                .depth_compare = SHALE_COMPARE_LESS};
        ShaleDraw draw = {sizeof draw, .count = scene->index_count, .indices = scene->indices,
                          .index_type = SHALE_DATA_UINT32};
        target.depth = &depth;
        shale_device_fill(loaded->device, &color, (double[]){0, 0, 0, 0});
        shale_device_fill(loaded->device, &depth, (double[]){1, 0, 0, 0});
        status = shale_draw(loaded->pipeline, &target, &state, &draw);
    }
    require(status == SHALE_OK, shale_pipeline_error(loaded->pipeline));
}

void loaded_close(Loaded *loaded)
{
    shale_pipeline_free(loaded->pipeline);
    shale_device_free(loaded->device);
    shale_program_free(loaded->program);
}
