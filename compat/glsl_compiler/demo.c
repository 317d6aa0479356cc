/* demo.c - draws a program's fragment shader into mesa.bmp.
 *
 * The fragment shader gets fixed varyings, whatever the program's vertex shader computes.  So it is
 * linked once more, with a vertex shader that is written here. */
#include "demo.h"

#include "host/picture.h"
#include "host/progress.h"
#include "host/resources.h"
#include "interface.h"
#include "io/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PICTURE_WIDTH = 1280, PICTURE_HEIGHT = 800, WIDTH = 320, HEIGHT = 200, FRAMES = 10 };
enum { PATTERN_SIDE = 64, PATTERN_SQUARE = 8, CUBE_FACES = 6 };

static const unsigned char FACE_COLORS[CUBE_FACES][4] = {{255, 0, 0, 255}, {0, 255, 255, 255},
                                                         {0, 255, 0, 255}, {255, 0, 255, 255},
                                                         {0, 0, 255, 255}, {255, 255, 0, 255}};

/* ---- The program that is drawn ---- */

/* The program's fragment shader, with this vertex shader or with none. */
static ShaleProgram *link_anew(ShaleProgram *old, const char *vertex)
{
    ShaleStageInfo info = {.size = sizeof info};
    shale_get_stage_info(old, SHALE_STAGE_FRAGMENT, &info);
    ShaleText text;
    shale_emit(old, SHALE_STAGE_FRAGMENT, NULL, &text);
    ShaleProgram *program = shale_program_new(NULL);
    ShaleCompileOptions options = {sizeof options, .default_version = info.version};
    ShaleSource source = {sizeof source, SHALE_STAGE_FRAGMENT, "fragment", text.bytes, text.length};
    shale_compile(program, &source, &options);
    if (vertex) {
        source = (ShaleSource){sizeof source, SHALE_STAGE_VERTEX, "vertex", vertex, strlen(vertex)};
        shale_compile(program, &source, &options);
    }
    shale_link(program, NULL);
    return program;
}

/* One that covers the viewport, and gives the centres of its corner pixels the coordinates 0 and 1.
 * Varyings that it does not know are zero. */
static void write_vertex_shader(Buffer *out, ShaleProgram *fragment)
{
    ShaleStageInfo info = {.size = sizeof info};
    shale_get_stage_info(fragment, SHALE_STAGE_FRAGMENT, &info);
    bool is_modern = info.version >= 130;
    Buffer body = {0};
    buffer_format(out, "#version %u%s\n%s vec2 corner_;\n", info.version,
                  info.is_es && is_modern ? " es" : "", is_modern ? "in" : "attribute");
    ShaleResource input;
    for (size_t i = 0; resource_at(fragment, SHALE_RESOURCES_INPUTS, i, &input); i++) {
        if (input.flags & SHALE_RESOURCE_BUILT_IN) continue;
        buffer_format(out, "%s%s %s %s", input.base_type == SHALE_TYPE_FLOAT ? "" : "flat ",
                      is_modern ? "out" : "varying", input.type_name, input.name);
        buffer_format(out, input.array_size ? "[%u];\n" : ";\n", input.array_size);
        bool is_coordinate = strcmp(input.name, "vTexCoord") == 0;
        if (!input.array_size && (is_coordinate || strcmp(input.name, "vNormal") == 0))
            buffer_format(&body, "%s = %s(vec4(%s, 0, 1));\n", input.name, input.type_name,
                          is_coordinate ? "(corner_ * size - 0.5) / (size - 1.0)" : "0, 1");
    }
    buffer_format(out,
                  "void main() {\nvec2 size = vec2(%d, %d);\n%sgl_Position = vec4(corner_ * 2.0 - "
                  "1.0, 0, 1);\n}\n",
                  WIDTH, HEIGHT, buffer_string(&body));
    buffer_free(&body);
}

/* ---- Drawing ---- */

static ExitStatus load_image(const char *folder, ShaleSurface *image)
{
    Buffer beside = {0};
    buffer_format(&beside, "%sandroid.tga", folder);
    FileIdentity identity;
    const char *path = file_identify("android.tga", &identity)  ? "android.tga"
                       : file_identify(beside.bytes, &identity) ? beside.bytes
                                                                : NULL;
    ExitStatus status = path ? picture_read(path, image, NULL) : EXIT_OK;
    buffer_free(&beside);
    if (path) return status;
    *image = picture_new(SHALE_PIXEL_RGBA8, PATTERN_SIDE, PATTERN_SIDE);
    for (uint32_t y = 0; y < PATTERN_SIDE; y++)
        for (uint32_t x = 0; x < PATTERN_SIDE; x++) {
            unsigned char shade = (x / PATTERN_SQUARE + y / PATTERN_SQUARE) % 2 ? 255 : 64;
            memcpy(pixel_at(image, x, y), (unsigned char[]){shade, shade, shade, 255}, 4);
        }
    return EXIT_OK;
}

/* A sampler that the shader lacks is refused, which does no harm. */
static void bind_textures(ShalePipeline *pipeline, const ShaleSurface *image)
{
    ShaleTexture flat = {sizeof flat, image->pixels, image->format, image->width,
                         .height = image->height};
    ShaleTexture cube = {sizeof cube, (void *)FACE_COLORS, SHALE_PIXEL_RGBA8, 1,
                         1,           .layers = CUBE_FACES};
    shale_set_texture(pipeline, "samp2D", &flat, NULL);
    shale_set_texture(pipeline, "samp2DA", &flat, NULL);
    shale_set_texture(pipeline, "sampCube", &cube, NULL);
}

static ShaleStatus draw_frame(ShalePipeline *pipeline, const ShaleSurface *surface)
{
    ShaleViewport viewport = {0, 0, WIDTH, HEIGHT, 0, 1};
    ShaleDrawState state = {sizeof state, &viewport, .viewport_count = 1};
    ShaleDraw strip = {sizeof strip, SHALE_TOPOLOGY_TRIANGLE_STRIP, .count = 4};
    return shale_draw(pipeline, &(ShaleTarget){sizeof(ShaleTarget), .colors = {surface}}, &state,
                      &strip);
}

static ExitStatus draw(ShalePipeline *pipeline)
{
    static const float CORNERS[4][2] = {{0, 0}, {1, 0}, {0, 1}, {1, 1}};
    ShaleAttribute corners = {sizeof corners, CORNERS, 4, sizeof *CORNERS, .components = 2};
    ShaleSurface picture = picture_new(SHALE_PIXEL_RGBA8, PICTURE_WIDTH, PICTURE_HEIGHT);
    ShaleSurface exact = picture_new(SHALE_PIXEL_RGBA32F, WIDTH, HEIGHT);
    /* The first draw to each surface compiles, and is not timed. */
    ShaleStatus status = shale_set_attribute(pipeline, "corner_", &corners);
    if (status == SHALE_OK) status = draw_frame(pipeline, &exact);
    if (status == SHALE_OK) status = draw_frame(pipeline, &picture);
    double started = clock_seconds();
    for (int i = 0; i < FRAMES && status == SHALE_OK; i++)
        status = draw_frame(pipeline, &picture);
    double seconds = clock_seconds() - started;

    ExitStatus result = status == SHALE_OK
                            ? picture_write("mesa.bmp", &picture, 0, NULL)
                            : report_error(NULL, "%s", shale_pipeline_error(pipeline));
    if (result == EXIT_OK) {
        float last[4];
        memcpy(last, pixel_at(&exact, WIDTH - 1, HEIGHT - 1), sizeof last);
        printf("%d frames of %dx%d: %.1f fps\n", FRAMES, WIDTH, HEIGHT, FRAMES / seconds);
        printf("gl_FragColor=%.2f, %.2f, %.2f, %.2f\n", last[0], last[1], last[2], last[3]);
    }
    free(exact.pixels);
    free(picture.pixels);
    return result;
}

/* With no attribute bound, the triangle has no area, but its shaders are compiled.  That is also
 * when a device finds out whether there is a JIT. */
static ShaleStatus try_engine(ShaleEngine engine, ShaleProgram *program, ShaleDevice **device,
                              Buffer *problem)
{
    ShaleDeviceOptions options = {sizeof options, .engine = engine};
    ShalePipeline *pipeline = NULL;
    ShaleTarget target = {sizeof target, .width = 1, .height = 1};
    ShaleStatus status = shale_device_new(&options, device);
    if (status == SHALE_OK) status = shale_pipeline_new(*device, program, &pipeline);
    if (status == SHALE_OK)
        status = shale_draw(pipeline, &target, NULL, &(ShaleDraw){sizeof(ShaleDraw), .count = 3});
    buffer_truncate(problem, 0);
    if (status != SHALE_OK)
        buffer_add_string(problem,
                          pipeline ? shale_pipeline_error(pipeline) : shale_status_text(status));
    shale_pipeline_free(pipeline);
    return status;
}

/* The caller frees the device, also after a failure. */
static ExitStatus compile_program(ShaleProgram *program, ShaleDevice **device)
{
    Buffer problem = {0};
    ShaleStatus status = try_engine(SHALE_ENGINE_JIT, program, device, &problem);
    if (status == SHALE_ERROR_UNSUPPORTED) {
        shale_device_free(*device);
        status = try_engine(SHALE_ENGINE_INTERPRETER, program, device, &problem);
        if (status == SHALE_OK)
            report_warning(NULL, "the JIT cannot be loaded, so the interpreter draws");
    }
    if (status != SHALE_OK) report_error(NULL, "cannot run the program: %s", problem.bytes);
    buffer_free(&problem);
    return status == SHALE_OK ? EXIT_OK : EXIT_TROUBLE;
}

static ExitStatus run_fragment_shader(ShaleDevice *device, ShaleProgram *fragment,
                                      const char *folder)
{
    Buffer vertex = {0};
    write_vertex_shader(&vertex, fragment);
    ShaleProgram *drawn = link_anew(fragment, vertex.bytes);
    buffer_free(&vertex);
    ShalePipeline *pipeline = NULL;
    ShaleSurface image = {0};
    ExitStatus status = load_image(folder, &image);
    if (status == EXIT_OK && (shale_optimize(drawn, NULL) != SHALE_OK ||
                              shale_pipeline_new(device, drawn, &pipeline) != SHALE_OK))
        status = report_error(
            NULL, "--do-jit feeds only plain varyings, and this fragment shader has other inputs");
    if (status == EXIT_OK) {
        bind_textures(pipeline, &image);
        status = draw(pipeline);
    }
    shale_pipeline_free(pipeline);
    shale_program_free(drawn);
    free(image.pixels);
    return status;
}

ExitStatus demo_run(ShaleProgram *program, const char *folder)
{
    ShaleDevice *device = NULL;
    ShaleProgram *fragment =
        shale_has_stage(program, SHALE_STAGE_FRAGMENT) ? link_anew(program, NULL) : NULL;
    interface_list(program, fragment);
    ExitStatus status = compile_program(program, &device);
    if (status == EXIT_OK && fragment) status = run_fragment_shader(device, fragment, folder);
    shale_program_free(fragment);
    shale_device_free(device);
    return status;
}
