/* pipeline.c - times a textured mesh and two compute kernels on shale and on llvmpipe, in one run.
 *
 *     bench_pipeline [THREADS [SCENE]]
 *
 * The contenders take turns, so that a busy machine slows all alike, and each is given its best
 * time.  Their results are compared, so that none can win by doing less. */
#define _POSIX_C_SOURCE 200809L
#include <shale/run.h>

#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    WIDTH = 1280,
    HEIGHT = 720,
    RINGS = 400,
    SIDES = 125,
    VERTICES = (RINGS + 1) * (SIDES + 1),
    INDICES = RINGS * SIDES * 6, /* 100,000 triangles */
    TEXTURE_SIZE = 256,
    ITEMS = 1 << 19, /* of a compute kernel */
    GROUP_SIZE = 256,
    ROUNDS = 9,
};

typedef struct Scene {
    const char *name;
    const char *sources[SHALE_STAGE_COUNT];
} Scene;

#define KERNEL_HEAD                                                                                \
    "#version 430\n"                                                                               \
    "layout(local_size_x = 256) in;\n"                                                             \
    "layout(std430, binding = 0) readonly buffer Input { float items[]; };\n"                      \
    "layout(std430, binding = 1) writeonly buffer Output { float results[]; };\n"

static const Scene SCENES[] = {
    {"mesh",
     {[SHALE_STAGE_VERTEX] = "#version 430\n"
                             "layout(location = 0) uniform mat4 projection;\n"
                             "layout(location = 1) uniform mat4 model;\n"
                             "layout(location = 0) in vec3 position;\n"
                             "layout(location = 1) in vec3 normal;\n"
                             "layout(location = 2) in vec2 uv;\n"
                             "out vec3 eye, facing;\n"
                             "out vec2 coordinate;\n"
                             "void main() {\n"
                             "    eye = (model * vec4(position, 1)).xyz;\n"
                             "    facing = mat3(model) * normal;\n"
                             "    coordinate = uv * vec2(6, 2);\n"
                             "    gl_Position = projection * vec4(eye, 1);\n"
                             "}\n",
      [SHALE_STAGE_FRAGMENT] =
          "#version 430\n"
          "uniform sampler2D paint;\n"
          "in vec3 eye, facing;\n"
          "in vec2 coordinate;\n"
          "out vec4 color;\n"
          "void main() {\n"
          "    vec3 n = normalize(facing), light = vec3(0.48, 0.6, 0.64);\n"
          "    float gloss = pow(max(dot(n, normalize(light - normalize(eye))), 0.0), 40.0);\n"
          "    vec3 base = texture(paint, coordinate).rgb;\n"
          "    color = vec4(base * (0.15 + 0.85 * max(dot(n, light), 0.0)) + 0.5 * gloss, 1);\n"
          "}\n"}},
    {"gravity",
     {[SHALE_STAGE_COMPUTE] =
          KERNEL_HEAD "void main() {\n"
                      "    float own = items[gl_GlobalInvocationID.x], pull = 0.0;\n"
                      "    for (uint i = 0u; i < 48u; i++) {\n"
                      "        float apart = items[gl_WorkGroupID.x + i] - own;\n"
                      "        pull += apart * inversesqrt(apart * apart + 0.01);\n"
                      "    }\n"
                      "    results[gl_GlobalInvocationID.x] = pull;\n"
                      "}\n"}},
    {"scan",
     {[SHALE_STAGE_COMPUTE] = KERNEL_HEAD "shared float sums[256];\n"
                                          "void main() {\n"
                                          "    uint own = gl_LocalInvocationIndex;\n"
                                          "    float sum = items[gl_GlobalInvocationID.x];\n"
                                          "    for (uint span = 1u; span < 256u; span *= 2u) {\n"
                                          "        sums[own] = sum;\n"
                                          "        barrier();\n"
                                          "        if (own >= span) sum += sums[own - span];\n"
                                          "        barrier();\n"
                                          "    }\n"
                                          "    results[gl_GlobalInvocationID.x] = sum;\n"
                                          "}\n"}},
};

static const float MATRICES[2][16] = {
    {2.2F, 0, 0, 0, 0, 3.91F, 0, 0, 0, 0, -1.2F, -1, 0, 0, -2.2F, 0},
    {1, 0, 0, 0, 0, 0.5F, -0.866F, 0, 0, 0.866F, 0.5F, 0, 0, 0.15F, -3.6F, 1},
};

typedef struct Vertex {
    float position[3], normal[3], uv[2];
} Vertex;

static const struct {
    uint32_t components;
    size_t offset;
} ATTRIBUTES[] = {
    {3, offsetof(Vertex, position)}, {3, offsetof(Vertex, normal)}, {2, offsetof(Vertex, uv)}};

static Vertex vertices[VERTICES];
static uint32_t indices[INDICES];
static uint32_t texels[TEXTURE_SIZE * TEXTURE_SIZE];
static float items[ITEMS];
static float depths[WIDTH * HEIGHT];

typedef union Result {
    uint8_t pixels[WIDTH * HEIGHT * 4];
    float values[ITEMS];
} Result;

static Result ours;
static Result theirs;

static void require(bool holds, const char *what)
{
    if (holds) return;
    fprintf(stderr, "bench_pipeline: %s\n", what);
    exit(1);
}

/* On one thread, CPU time is the same thing without the noise of other processes. */
static double milliseconds(uint32_t threads)
{
    struct timespec now;
    clock_gettime(threads == 1 ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void make_inputs(void)
{
    uint32_t *index = indices;
    for (uint32_t i = 0; i < VERTICES; i++) {
        uint32_t cell[2] = {i / (SIDES + 1), i % (SIDES + 1)};
        float uv[2] = {(float)cell[0] / RINGS, (float)cell[1] / SIDES};
        float around[2] = {cosf(6.2831853F * uv[0]), sinf(6.2831853F * uv[0])};
        float tube[2] = {cosf(6.2831853F * uv[1]), sinf(6.2831853F * uv[1])};
        float radius = 1 + 0.45F * tube[0];
        vertices[i] = (Vertex){{around[0] * radius, around[1] * radius, 0.45F * tube[1]},
                               {around[0] * tube[0], around[1] * tube[0], tube[1]},
                               {uv[0], uv[1]}};
        const uint32_t corners[6] = {0, SIDES + 1, SIDES + 2, 0, SIDES + 2, 1};
        for (uint32_t c = 0; c < 6 && cell[0] < RINGS && cell[1] < SIDES; c++)
            *index++ = i + corners[c];
    }
    for (uint32_t i = 0; i < TEXTURE_SIZE * TEXTURE_SIZE; i++)
        texels[i] = 0xFF000000U | ((i ^ i >> 8) & 255) << 16 | i;
    for (uint32_t i = 0; i < ITEMS; i++)
        items[i] = (float)(i * 2654435761U >> 22) / 1024;
}

/* ---- llvmpipe ---- */

static void fill_buffer(GLenum kind, GLuint binding, const void *data, size_t size)
{
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(kind, buffer);
    glBufferData(kind, (GLsizeiptr)size, data, GL_STATIC_DRAW);
    if (kind == GL_SHADER_STORAGE_BUFFER) glBindBufferBase(kind, binding, buffer);
}

static void attach_surface(GLenum attachment, GLenum format)
{
    GLuint surface;
    glGenRenderbuffers(1, &surface);
    glBindRenderbuffer(GL_RENDERBUFFER, surface);
    glRenderbufferStorage(GL_RENDERBUFFER, format, WIDTH, HEIGHT);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, surface);
}

static void peer_open(const char *threads)
{
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
    setenv("LP_NUM_THREADS", strcmp(threads, "1") ? threads : "0", 1); /* 0 is the caller's alone */
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    require(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API), "EGL does not start");
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    require(context && eglMakeCurrent(display, NULL, NULL, context), "there is no OpenGL 4.3");
    printf("%s, %s; threads: %s\n", glGetString(GL_RENDERER), glGetString(GL_VERSION), threads);

    GLuint name;
    glGenFramebuffers(1, &name);
    glBindFramebuffer(GL_FRAMEBUFFER, name);
    attach_surface(GL_COLOR_ATTACHMENT0, GL_RGBA8);
    attach_surface(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F);
    glViewport(0, 0, WIDTH, HEIGHT);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, TEXTURE_SIZE, TEXTURE_SIZE, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, texels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);

    glGenVertexArrays(1, &name);
    glBindVertexArray(name);
    fill_buffer(GL_ARRAY_BUFFER, 0, vertices, sizeof vertices);
    fill_buffer(GL_ELEMENT_ARRAY_BUFFER, 0, indices, sizeof indices);
    fill_buffer(GL_SHADER_STORAGE_BUFFER, 0, items, sizeof items);
    fill_buffer(GL_SHADER_STORAGE_BUFFER, 1, NULL, sizeof items);
    for (GLuint i = 0; i < 3; i++) {
        glEnableVertexAttribArray(i);
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer */
        const void *offset = (const void *)ATTRIBUTES[i].offset;
        glVertexAttribPointer(i, (GLint)ATTRIBUTES[i].components, GL_FLOAT, GL_FALSE,
                              sizeof(Vertex), offset);
    }
}

static void peer_load(const Scene *scene)
{
    static const GLenum KINDS[SHALE_STAGE_COUNT] = {[SHALE_STAGE_VERTEX] = GL_VERTEX_SHADER,
                                                    [SHALE_STAGE_FRAGMENT] = GL_FRAGMENT_SHADER,
                                                    [SHALE_STAGE_COMPUTE] = GL_COMPUTE_SHADER};
    GLuint program = glCreateProgram();
    for (ShaleStage stage = 0; stage < SHALE_STAGE_COUNT; stage++) {
        if (!scene->sources[stage]) continue;
        GLuint shader = glCreateShader(KINDS[stage]);
        glShaderSource(shader, 1, &scene->sources[stage], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    for (GLint i = 0; i < 2 && scene->sources[SHALE_STAGE_VERTEX]; i++)
        glUniformMatrix4fv(i, 1, GL_FALSE, MATRICES[i]);
    require(glGetError() == GL_NO_ERROR, "the peer refuses the scene");
}

static void peer_run(const Scene *scene)
{
    if (scene->sources[SHALE_STAGE_COMPUTE]) {
        glDispatchCompute(ITEMS / GROUP_SIZE, 1, 1);
    } else {
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glDrawElements(GL_TRIANGLES, INDICES, GL_UNSIGNED_INT, NULL);
    }
    glFinish();
}

/* ---- shale ---- */

static ShaleProgram *compile(const Scene *scene)
{
    ShaleProgram *program = shale_program_new(NULL);
    for (ShaleStage stage = 0; stage < SHALE_STAGE_COUNT; stage++) {
        const char *text = scene->sources[stage];
        if (text)
            shale_compile(program,
                          &(ShaleSource){sizeof(ShaleSource), stage, NULL, text, strlen(text)},
                          NULL);
    }
    shale_link(program, NULL);
    require(shale_optimize(program, NULL) == SHALE_OK, "shale refuses the scene");
    return program;
}

static void bind_inputs(ShalePipeline *pipeline)
{
    ShaleTexture paint = {sizeof paint, texels, SHALE_PIXEL_RGBA8, .width = TEXTURE_SIZE,
                          .height = TEXTURE_SIZE};
    shale_bind_texture(pipeline, 0, &paint, NULL);
    shale_bind_buffer(pipeline, SHALE_BUFFER_STORAGE, 0, items, sizeof items);
    shale_bind_buffer(pipeline, SHALE_BUFFER_STORAGE, 1, ours.values, sizeof ours.values);
    for (uint32_t i = 0; i < 2; i++)
        shale_set_uniform_at(pipeline, i, SHALE_DATA_FLOAT, MATRICES[i], 16);
    for (uint32_t i = 0; i < 3; i++) {
        ShaleAttribute attribute = {sizeof attribute, (const char *)vertices + ATTRIBUTES[i].offset,
                                    VERTICES, sizeof(Vertex),
                                    .components = ATTRIBUTES[i].components};
        shale_bind_attribute(pipeline, i, &attribute);
    }
}

static void run(const Scene *scene, ShalePipeline *pipeline)
{
    ShaleSurface color = {ours.pixels, SHALE_PIXEL_RGBA8, .width = WIDTH, .height = HEIGHT};
    ShaleSurface depth = {depths, SHALE_PIXEL_DEPTH32F, .width = WIDTH, .height = HEIGHT};
    ShaleTarget target = {sizeof target, .colors = {&color}, .depth = &depth};
    ShaleDrawState state = {sizeof state, .cull = SHALE_CULL_BACK, .depth_test = true,
                            .depth_compare = SHALE_COMPARE_LESS};
    ShaleDraw draw = {sizeof draw, .count = INDICES, .indices = indices,
                      .index_type = SHALE_DATA_UINT32};
    ShaleStatus status;
    if (scene->sources[SHALE_STAGE_COMPUTE]) {
        status = shale_dispatch(pipeline, ITEMS / GROUP_SIZE, 1, 1);
    } else {
        shale_surface_fill(&color, (double[]){0, 0, 0, 0});
        shale_surface_fill(&depth, (double[]){1, 0, 0, 0});
        status = shale_draw(pipeline, &target, &state, &draw);
    }
    require(status == SHALE_OK, shale_pipeline_error(pipeline));
}

/* ---- The race ---- */

/* A few pixels on silhouettes may differ. */
static void compare_results(const Scene *scene)
{
    size_t different = 0;
    if (scene->sources[SHALE_STAGE_COMPUTE]) {
        glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, sizeof theirs.values, theirs.values);
        for (size_t i = 0; i < ITEMS; i++)
            require(fabsf(ours.values[i] - theirs.values[i]) < 1e-3F, "the values differ");
        return;
    }
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, theirs.pixels);
    for (size_t i = 0; i < sizeof ours.pixels; i++)
        different += abs(ours.pixels[i] - theirs.pixels[i]) > 3;
    require(different < sizeof ours.pixels / 10000, "the pictures differ");
}

static void race(const Scene *scene, ShaleEngine engine, uint32_t threads)
{
    ShaleProgram *program = compile(scene);
    ShaleDevice *device = NULL;
    ShalePipeline *pipeline;
    shale_device_new(&(ShaleDeviceOptions){sizeof(ShaleDeviceOptions), engine, .threads = threads},
                     &device);
    require(shale_pipeline_new(device, program, &pipeline) == SHALE_OK, "shale does not start");
    bind_inputs(pipeline);
    peer_load(scene);

    double best[2] = {INFINITY, INFINITY};
    for (int round = 0; round < ROUNDS; round++) {
        double start = milliseconds(threads);
        run(scene, pipeline);
        double middle = milliseconds(threads);
        peer_run(scene);
        best[0] = fmin(best[0], middle - start);
        best[1] = fmin(best[1], milliseconds(threads) - middle);
    }
    compare_results(scene);
    printf("%-8s %-12s %8.2f ms   llvmpipe %8.2f ms   %5.2fx\n", scene->name,
           engine == SHALE_ENGINE_JIT ? "JIT" : "interpreter", best[0], best[1], best[1] / best[0]);
    shale_pipeline_free(pipeline);
    shale_device_free(device);
    shale_program_free(program);
}

int main(int argc, char **argv)
{
    const char *threads = argc > 1 ? argv[1] : "1";
    uint32_t thread_count = (uint32_t)strtoul(threads, NULL, 10);
    require(thread_count > 0, "usage: bench_pipeline [THREADS [SCENE]]");
    make_inputs();
    peer_open(threads);
    for (size_t i = 0; i < sizeof SCENES / sizeof *SCENES; i++) {
        if (argc > 2 && strcmp(argv[2], SCENES[i].name) != 0) continue;
        race(&SCENES[i], SHALE_ENGINE_INTERPRETER, thread_count);
        race(&SCENES[i], SHALE_ENGINE_JIT, thread_count);
    }
    return 0;
}
