/* mesh.c - draws a lit, textured torus on the CPU, and writes it to standard output as a PPM.
 *
 *     cc -I include examples/mesh.c build/lib/libshale.a -lm -pthread && ./a.out > torus.ppm */
#include <shale/run.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 480, HEIGHT = 320, RINGS = 64, SIDES = 32, VERTICES = (RINGS + 1) * (SIDES + 1) };

static const char VERTEX_SHADER[] =
    "#version 330\n"
    "uniform float tilt;\n"
    "in vec3 position, normal;\n"
    "in vec2 uv;\n"
    "out vec3 facing;\n"
    "out vec2 coordinate;\n"
    "void main() {\n"
    "    mat3 turn = mat3(1, 0, 0,  0, cos(tilt), sin(tilt),  0, -sin(tilt), cos(tilt));\n"
    "    vec3 eye = turn * position - vec3(0, 0, 4);\n"
    "    gl_Position = vec4(eye.x * 2.0, eye.y * 3.0 + 0.5, -1.2 * eye.z - 2.2, -eye.z);\n"
    "    facing = turn * normal;\n"
    "    coordinate = uv * vec2(8, 4);\n"
    "}\n";

static const char FRAGMENT_SHADER[] =
    "#version 330\n"
    "uniform sampler2D paint;\n"
    "in vec3 facing;\n"
    "in vec2 coordinate;\n"
    "out vec4 color;\n"
    "void main() {\n"
    "    float light = max(dot(normalize(facing), vec3(0.48, 0.6, 0.64)), 0.0);\n"
    "    color = vec4(texture(paint, coordinate).rgb * (0.15 + 0.85 * light), 1);\n"
    "}\n";

typedef struct Vertex {
    float position[3], normal[3], uv[2];
} Vertex;

static Vertex vertices[VERTICES];
static uint16_t indices[RINGS][SIDES][6];
static uint8_t pixels[HEIGHT][WIDTH][4];
static float depths[HEIGHT][WIDTH];

static void make_torus(void)
{
    for (int i = 0; i < VERTICES; i++) {
        int ring = i / (SIDES + 1);
        int side = i % (SIDES + 1);
        float u = (float)ring / RINGS;
        float v = (float)side / SIDES;
        float x = cosf(6.2831853F * u);
        float y = sinf(6.2831853F * u);
        float out = cosf(6.2831853F * v);
        float up = sinf(6.2831853F * v);
        vertices[i] = (Vertex){{x * (1 + 0.4F * out), y * (1 + 0.4F * out), 0.4F * up},
                               {x * out, y * out, up},
                               {u, v}};
        const int corners[6] = {0, SIDES + 1, SIDES + 2, 0, SIDES + 2, 1};
        for (int corner = 0; corner < 6 && ring < RINGS && side < SIDES; corner++)
            indices[ring][side][corner] = (uint16_t)(i + corners[corner]);
    }
}

static ShaleProgram *compile(void)
{
    ShaleProgram *program = shale_program_new(NULL);
    const ShaleSource sources[] = {
        {sizeof *sources, SHALE_STAGE_VERTEX, "torus.vert", VERTEX_SHADER, strlen(VERTEX_SHADER)},
        {sizeof *sources, SHALE_STAGE_FRAGMENT, "torus.frag", FRAGMENT_SHADER,
         strlen(FRAGMENT_SHADER)},
    };
    shale_compile(program, &sources[0], NULL);
    shale_compile(program, &sources[1], NULL);
    shale_link(program, NULL);
    if (shale_optimize(program, NULL) == SHALE_OK) return program;

    ShaleText messages;
    shale_render_diagnostics(program, NULL, &messages);
    fputs(messages.bytes, stderr);
    exit(1);
}

static void check(const ShalePipeline *pipeline, ShaleStatus status)
{
    if (status == SHALE_OK) return;
    fprintf(stderr, "%s\n", pipeline ? shale_pipeline_error(pipeline) : shale_status_text(status));
    exit(1);
}

static void set_attribute(ShalePipeline *pipeline, const char *name, const float *first,
                          uint32_t components)
{
    ShaleAttribute attribute = {sizeof attribute, .data = first, .count = VERTICES,
                                .stride = sizeof(Vertex), .components = components};
    check(pipeline, shale_set_attribute(pipeline, name, &attribute));
}

static void draw_torus(ShalePipeline *pipeline)
{
    uint8_t checks[4][4] = {
        {255, 120, 40, 255}, {250, 240, 220, 255}, {250, 240, 220, 255}, {255, 120, 40, 255}};
    ShaleTexture paint = {sizeof paint, checks, SHALE_PIXEL_RGBA8, .width = 2, .height = 2};
    ShaleSampler sharp = {sizeof sharp, .magnify = SHALE_FILTER_NEAREST,
                          .minify = SHALE_FILTER_NEAREST};
    check(pipeline, shale_set_texture(pipeline, "paint", &paint, &sharp));
    check(pipeline, shale_set_uniform(pipeline, "tilt", SHALE_DATA_FLOAT, &(float){-0.9F}, 1));
    set_attribute(pipeline, "position", vertices->position, 3);
    set_attribute(pipeline, "normal", vertices->normal, 3);
    set_attribute(pipeline, "uv", vertices->uv, 2);

    ShaleSurface color = {pixels, SHALE_PIXEL_RGBA8, .width = WIDTH, .height = HEIGHT};
    ShaleSurface depth = {depths, SHALE_PIXEL_DEPTH32F, .width = WIDTH, .height = HEIGHT};
    shale_surface_fill(&color, (double[]){0.1, 0.1, 0.15, 1});
    shale_surface_fill(&depth, (double[]){1, 0, 0, 0});

    ShaleTarget target = {sizeof target, .colors = {&color}, .depth = &depth};
    ShaleDrawState state = {sizeof state, .cull = SHALE_CULL_BACK, .depth_test = true,
                            .depth_compare = SHALE_COMPARE_LESS};
    ShaleDraw draw = {sizeof draw, SHALE_TOPOLOGY_TRIANGLES, .count = RINGS * SIDES * 6,
                      .indices = indices, .index_type = SHALE_DATA_UINT16};
    check(pipeline, shale_draw(pipeline, &target, &state, &draw));
}

int main(void)
{
    ShaleProgram *program = compile();
    ShaleDevice *device;
    ShalePipeline *pipeline;
    check(NULL, shale_device_new(NULL, &device));
    check(NULL, shale_pipeline_new(device, program, &pipeline));
    make_torus();
    draw_torus(pipeline);
    shale_pipeline_free(pipeline);
    shale_device_free(device);
    shale_program_free(program);

    printf("P6\n%d %d\n255\n", WIDTH, HEIGHT);
    for (int y = HEIGHT - 1; y >= 0; y--) /* row 0 is the bottom */
        for (int x = 0; x < WIDTH; x++)
            fwrite(pixels[y][x], 3, 1, stdout);
    return fflush(stdout) != 0;
}
