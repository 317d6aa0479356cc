/* run.c - `shale run`: draws shaders to pictures or films, and runs compute shaders on files. */
#include "run/run.h"

#include "compile/batch.h"
#include "compile/optimizer.h"
#include "host/engine.h"
#include "run/watch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *read_size(const Option *option, const char *text, void *field)
{
    (void)option;
    return parse_extent(text, field) ? NULL : "WIDTHxHEIGHT, each from 1 to 16384";
}

static const char *read_seconds(const Option *option, const char *text, void *field)
{
    (void)option;
    return parse_numbers(text, field, 1) ? NULL : "a number of seconds";
}

static const char *read_rate(const Option *option, const char *text, void *field)
{
    (void)option;
    return parse_numbers(text, field, 1) && *(double *)field > 0 ? NULL : "a number above 0";
}

static const char *read_color(const Option *option, const char *text, void *field)
{
    return parse_numbers(text, field, 4) >= 3 ? NULL : option->value;
}

static const char *read_camera(const Option *option, const char *text, void *field)
{
    Camera *camera = field;
    double numbers[3] = {0, 0, camera->distance};
    if (parse_numbers(text, numbers, 3) < 2 || numbers[2] <= 0) return option->value;
    *camera = (Camera){numbers[0], numbers[1], numbers[2]};
    return NULL;
}

static const char *read_groups(const Option *option, const char *text, void *field)
{
    (void)option;
    static const char EXPECTED[] = "one to three counts, as in 64 or 8,8";
    double numbers[3] = {1, 1, 1};
    if (!parse_numbers(text, numbers, 3)) return EXPECTED;
    for (size_t i = 0; i < 3; i++) {
        if (numbers[i] < 1 || numbers[i] > UINT32_MAX || numbers[i] != floor(numbers[i]))
            return EXPECTED;
        ((uint32_t *)field)[i] = (uint32_t)numbers[i];
    }
    return NULL;
}

#define FIELD(name) offsetof(RunSettings, name)

static const Option OUTPUT_OPTIONS[] = {
    {"-o, --output", "FILE",
     "a .png, .bmp, .pfm (floats) or .rgba file, for the last frame;\n"
     "with %04d in its name, one for each; '-' streams raw RGBA video",
     option_text, FIELD(output)},
    {"--size", "WxH", "in pixels (default: 640x360)", read_size, FIELD(size)},
    {"--frames", "N", "draw N frames (default: 1)", option_count, FIELD(frames)},
    {"--fps", "RATE", "frames for each second of iTime (default: 60)", read_rate, FIELD(fps)},
    {"--start", "SECONDS", "iTime in the first frame (default: 0)", read_seconds, FIELD(start)},
    {"--clear", "R,G,B[,A]", "where nothing is drawn (default: 0,0,0,0)", read_color, FIELD(clear)},
    {"--alpha", NULL, "keep the alpha channel", option_flag, FIELD(keeps_alpha)},
    {"--time", NULL, "print how long the frames took", option_flag, FIELD(prints_time)},
    THREADS_OPTION(FIELD(device.threads)),
    {0},
};

static const Option INPUT_OPTIONS[] = {
    {"--uniform", "NAME=V,...", "set a uniform; matrices go by columns", option_assignment,
     FIELD(uniforms)},
    {"--texture", "NAME=FILE,...",
     "give a sampler a picture, six for a cube, or a pass; add any of\n"
     "nearest, mipmap, clamp, mirror, border, srgb, flip, cube, 3d",
     option_assignment, FIELD(textures)},
    {"--sampler", "NAME=OPTION,...", "give a Vulkan 'sampler' the filtering that --texture takes",
     option_assignment, FIELD(samplers)},
    {"--pass", "NAME=FILE",
     "draw this shader first, as a Shadertoy buffer; PASS:NAME=...\n"
     "limits another option to one pass, and the last is 'image'",
     option_assignment, FIELD(passes)},
    {"--common", "FILE", "Shadertoy's Common tab", option_text, FIELD(common)},
    {"--mesh", "FILE.obj", "draw this mesh, and not the whole frame", option_text, FIELD(mesh)},
    {"--camera", "YAW,PITCH[,DISTANCE]", "in degrees and mesh radii (default: 30,20,2.8)",
     read_camera, FIELD(camera)},
    {"--attribute", "NAME=ROLE", "feed an input the position, normal, texcoord or color",
     option_assignment, FIELD(attributes)},
    {0},
};

static const Option COMPUTE_OPTIONS[] = {
    {"--groups", "X[,Y[,Z]]", "work groups (default: enough for the first image, or 1)",
     read_groups, FIELD(groups)},
    {"--buffer", "BLOCK=FILE|BYTES", "fill a block from a file, or with zeroes", option_assignment,
     FIELD(buffers)},
    {"--image", "NAME=FILE|WxH", "fill an image from a picture, or with zeroes", option_assignment,
     FIELD(images)},
    {"--save", "NAME=FILE", "write a block or an image out at the end", option_assignment,
     FIELD(saves)},
    {0},
};

static const OptionGroup GROUPS[] = {
    {"Output", OUTPUT_OPTIONS, 0},
    {"Inputs", INPUT_OPTIONS, 0},
    {"Compute", COMPUTE_OPTIONS, 0},
    {"Following a run", FOLLOWING_OPTIONS, 0},
    {"Debugging", DEBUG_OPTIONS, 0},
    {"Engine", ENGINE_OPTIONS, FIELD(device)},
    {"Optimizer", OPTIMIZER_OPTIONS, FIELD(compile)},
    COMPILE_OPTION_GROUPS(FIELD(compile)),
    {0},
};

/* The files that an output must not replace. */
static Strings list_inputs(const RunSettings *settings)
{
    Strings inputs = {0};
    for (size_t i = 0; i < settings->paths.count; i++)
        strings_add(&inputs, settings->paths.items[i], strlen(settings->paths.items[i]));
    for (size_t i = 0; i < settings->passes.count; i++)
        strings_add(&inputs, settings->passes.items[i].value,
                    strlen(settings->passes.items[i].value));
    for (size_t i = 0; i < settings->textures.count; i++)
        texture_add_paths(settings->textures.items[i].value, &inputs);
    if (settings->mesh) strings_add(&inputs, settings->mesh, strlen(settings->mesh));
    if (settings->common) strings_add(&inputs, settings->common, strlen(settings->common));
    return inputs;
}

void run_plan(Run *run)
{
    const RunSettings *settings = &run->settings;
    Strings inputs = list_inputs(settings);
    for (size_t i = 0; i < inputs.count && settings->debug.watches; i++)
        if (strcmp(inputs.items[i], "-") == 0) report_usage("standard input cannot be watched");
    debugging_plan(run, &inputs);
    frames_plan(run, &inputs);
    strings_free(&inputs);

    run->passes = memory_new(settings->passes.count + 1, sizeof *run->passes);
    for (size_t i = 0; i <= settings->passes.count; i++) {
        const char *name = i < settings->passes.count ? settings->passes.items[i].name : "image";
        if (pass_named(run, name)) report_usage("two passes are named '%s'", name);
        run->passes[run->pass_count++].name = name;
    }
}

static ExitStatus compile_passes(Run *run)
{
    const RunSettings *settings = &run->settings;
    ExitStatus status = EXIT_OK;
    for (size_t i = 0; i < settings->passes.count; i++)
        status = exit_worse(
            status, pass_compile(run, &run->passes[i], &settings->passes.items[i].value, 1));
    return exit_worse(status, pass_compile(run, run_image_pass(run), settings->paths.items,
                                           settings->paths.count));
}

static ExitStatus bind_inputs(Run *run, Pass *pass)
{
    ExitStatus status = scene_bind(run, pass);
    if (status == EXIT_OK) status = inputs_set_uniforms(run, pass);
    double before_files = clock_seconds();
    if (status == EXIT_OK) status = textures_bind(run, pass);
    if (status == EXIT_OK) status = storage_bind(run, pass);
    run->started += clock_seconds() - before_files;
    return status;
}

ExitStatus run_prepare(Run *run)
{
    ExitStatus status = scene_load(run);
    if (status != EXIT_OK) return status;
    run->started = clock_seconds();
    run->settings.device.is_exact = run->settings.compile.exact;
    run->device = engine_open(run->settings.device);
    status = compile_passes(run);
    if (status == EXIT_OK) status = inputs_check_names(run);
    for (size_t i = 0; i < run->pass_count && status == EXIT_OK; i++)
        status = bind_inputs(run, &run->passes[i]);
    return status == EXIT_OK ? storage_check_saves(run) : status;
}

static bool takes_notes(const Run *run)
{
    for (size_t i = 0; i < run->pass_count; i++)
        if (run->passes[i].notes) return true;
    return false;
}

static ExitStatus carry_out(void *data)
{
    Run *run = data;
    const RunSettings *settings = &run->settings;
    ExitStatus status = run_prepare(run);
    if (status == EXIT_OK && !settings->output && !settings->saves.count &&
        !settings->prints_time && !takes_notes(run))
        return report_error(NULL,
                            "nowhere to put the result; add -o FILE.png, or --save for a buffer");
    for (size_t i = 0; i < run->pass_count && status == EXIT_OK; i++) {
        pass_make_targets(run, &run->passes[i]);
        status = debugging_aim(run, &run->passes[i]);
    }
    if (status == EXIT_OK) status = frames_run(run);
    if (status == EXIT_OK) status = storage_save(run);
    return status == EXIT_OK ? debugging_finish(run) : status;
}

void run_close(Run *run)
{
    for (size_t i = 0; i < run->pass_count; i++)
        pass_free(&run->passes[i]);
    free(run->passes);
    shale_device_free(run->device);
    mesh_free(&run->mesh);
    free(run->depth.pixels);
    textures_free(run);
    storage_free(run);
}

void run_settings_free(RunSettings *settings)
{
    Assignments *lists[] = {&settings->uniforms, &settings->textures,   &settings->samplers,
                            &settings->passes,   &settings->attributes, &settings->buffers,
                            &settings->images,   &settings->saves};
    for (size_t i = 0; i < LENGTH_OF(lists); i++)
        assignments_free(lists[i]);
    strings_free(&settings->paths);
    compile_settings_free(&settings->compile);
}

const RunSettings RUN_DEFAULTS = {
    .size = {640, 360}, .frames = 1, .fps = 60, .camera = {30, 20, 2.8}};

static ExitStatus run_command(const Strings *arguments)
{
    Run run = {.settings = RUN_DEFAULTS};
    RunSettings *settings = &run.settings;
    settings->paths = options_parse(&RUN_COMMAND, arguments, settings);
    settings->compile.for_running = true;
    if (!settings->paths.count) report_usage("no shader to run; see 'shale run --help'");
    memory_keep_freed();
    run_plan(&run);
    ExitStatus status = settings->debug.watches ? watch_files(carry_out, &run) : carry_out(&run);
    run_close(&run);
    run_settings_free(settings);
    return status;
}

const Command RUN_COMMAND = {
    .name = "run",
    .summary = "draw a shader to a picture or a film, or run a compute shader",
    .operands = "FILE...",
    .description =
        "Links the files and runs them on the CPU.  A fragment shader alone covers the frame,\n"
        "and one from Shadertoy runs as pasted.\n",
    .examples =
        "  shale run water.frag --uniform depth=2.5 --texture sky=sky.jpg,clamp -o water.png\n"
        "  shale run lit.frag lit.vert --mesh teapot.obj --size 1280x720 -o teapot.png\n"
        "  shale run toy.glsl --frames 300 -o - |\n"
        "      ffmpeg -f rawvideo -pix_fmt rgba -s 640x360 -r 60 -i - toy.mp4\n"
        "  shale run water.frag --trace 320,180\n"
        "  shale run sum.comp --groups 64 --buffer In=in.bin --save Out=out.bin\n",
    .groups = GROUPS,
    .run = run_command,
};
