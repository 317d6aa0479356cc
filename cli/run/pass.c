/* pass.c - compiles the files of one pass, and runs it for a frame. */
#include "run/run.h"

#include "compile/optimizer.h"
#include "io/files.h"
#include "shale/source.h"

#include <stdlib.h>

ExitStatus pass_status(const Pass *pass, ShaleStatus status)
{
    if (status == SHALE_OK) return EXIT_OK;
    report_error(NULL, "%s", shale_pipeline_error(pass->pipeline));
    return status == SHALE_ERROR_SHADER || status == SHALE_ERROR_MEMORY ? EXIT_WRONG : EXIT_TROUBLE;
}

/* ---- Compiling ---- */

/* Here a file whose name tells no stage is a fragment shader, as a pasted one is. */
static ExitStatus add_file(const Run *run, Pass *pass, const char *path)
{
    Compiler *compiler = &pass->compiler;
    ExitStatus status = file_read_text(path, &compiler->text, NULL);
    if (status != EXIT_OK) return status;
    ShaleSource source = {sizeof source, SHALE_STAGE_FRAGMENT, path_for_messages(path),
                          buffer_string(&compiler->text), compiler->text.length};
    if (compiler->settings->stage_is_given)
        source.stage = compiler->settings->stage;
    else
        shale_stage_from_path(path, &source.stage);

    status = shadertoy_wrap(run, pass, &source);
    if (status != EXIT_OK) return status;
    const char *entry = run->settings.entry;
    if (!entry) return compiler_add_source(compiler, &source, NULL);
    return compiler_status(
        compiler, shale_compile_entry(compiler->program, &source, &compiler->options, entry), NULL);
}

static ExitStatus add_files(const Run *run, Pass *pass, const char *const *paths, size_t count)
{
    ExitStatus status = EXIT_OK;
    for (size_t i = 0; i < count; i++)
        status = exit_worse(status, add_file(run, pass, paths[i]));
    return status;
}

static ExitStatus link_program(Pass *pass)
{
    return compiler_status(&pass->compiler, shale_link(pass->compiler.program, NULL), NULL);
}

/* A fragment shader's inputs are known once it is linked, so the program is then built again. */
static ExitStatus add_mesh_shader(const Run *run, Pass *pass, const char *const *paths,
                                  size_t count)
{
    Buffer text = {0};
    scene_write_vertex_shader(run, pass->compiler.program, &text);
    if (!text.length) return EXIT_OK;
    compiler_reset(&pass->compiler);
    ShaleSource source = {sizeof source, SHALE_STAGE_VERTEX, "<the vertex shader for --mesh>",
                          text.bytes, text.length};
    ExitStatus status = compiler_add_source(&pass->compiler, &source, NULL);
    if (status == EXIT_OK) status = add_files(run, pass, paths, count);
    buffer_free(&text);
    return status == EXIT_OK ? link_program(pass) : status;
}

static bool draws_mesh(const Run *run, const Pass *pass)
{
    return run->settings.mesh && pass == run_image_pass(run);
}

ExitStatus pass_compile(Run *run, Pass *pass, const char *const *paths, size_t count)
{
    Compiler *compiler = &pass->compiler;
    compiler_open(compiler, &run->settings.compile);
    ShaleProgram *program = compiler->program;
    ExitStatus status = add_files(run, pass, paths, count);
    if (status == EXIT_OK) status = link_program(pass);
    pass->computes = shale_has_stage(program, SHALE_STAGE_COMPUTE);
    if (status == EXIT_OK && draws_mesh(run, pass) && !pass->computes &&
        !shale_has_stage(program, SHALE_STAGE_VERTEX))
        status = add_mesh_shader(run, pass, paths, count);
    if (status == EXIT_OK) status = compiler_optimize(compiler, NULL);
    compiler_report(compiler, NULL);
    if (status != EXIT_OK) return status;

    pass->draws_vertices = draws_mesh(run, pass);
    for (ShaleStage stage = SHALE_STAGE_VERTEX; stage < SHALE_STAGE_FRAGMENT; stage++)
        pass->draws_vertices |= shale_has_stage(program, stage);
    ShaleStatus made = debugging_open_pipeline(run, pass);
    if (made != SHALE_OK)
        return report_error(NULL, "cannot run '%s': %s", paths[0], shale_status_text(made));
    pass->uniforms = uniforms_open(program, pass->pipeline);
    return EXIT_OK;
}

/* ---- Running ---- */

static void count_groups(const Run *run, Pass *pass)
{
    ShaleStageInfo info = {.size = sizeof info};
    shale_get_stage_info(pass->compiler.program, SHALE_STAGE_COMPUTE, &info);
    const ShaleSurface *image = storage_first_image(run);
    uint32_t extent[3] = {image ? image->width : 1, image ? image->height : 1, 1};
    for (size_t i = 0; i < 3; i++)
        pass->groups[i] = run->settings.groups[i] ? run->settings.groups[i]
                                                  : (extent[i] - 1) / info.local_size[i] + 1;
}

void pass_make_targets(Run *run, Pass *pass)
{
    if (pass->computes) {
        count_groups(run, pass);
        return;
    }
    Extent size = run->settings.size;
    bool keeps_floats = pass->is_read || run->output_kind == PICTURE_PFM;
    ShalePixelFormat format = keeps_floats ? SHALE_PIXEL_RGBA32F : SHALE_PIXEL_RGBA8;
    pass->latest = picture_new(format, size.width, size.height);
    if (pass->is_read) pass->next = picture_new(format, size.width, size.height);
    if (draws_mesh(run, pass))
        run->depth = picture_new(SHALE_PIXEL_DEPTH32F, size.width, size.height);
}

/* A lone frame goes in bands of rows where someone is watching, so that there is progress
 * to show. */
static ShaleStatus cover_frame(Run *run, const Pass *pass, const ShaleTarget *target)
{
    enum { BAND_ROWS = 64 };
    if (pass->only.width)
        return shale_draw_frame(
            pass->pipeline, target,
            &(ShaleDrawState){sizeof(ShaleDrawState), .scissors = &pass->only, .scissor_count = 1});
    if (!run->counts_rows || !run->progress.is_wanted || pass != run_image_pass(run))
        return shale_draw_frame(pass->pipeline, target, NULL);
    Extent size = run->settings.size;
    ShaleStatus status = SHALE_OK;
    for (uint32_t y = 0; y < size.height && status == SHALE_OK; y += BAND_ROWS) {
        progress_show(&run->progress, y);
        ShaleRect band = {0, (int32_t)y, size.width, BAND_ROWS};
        status = shale_draw_frame(
            pass->pipeline, target,
            &(ShaleDrawState){sizeof(ShaleDrawState), .scissors = &band, .scissor_count = 1});
    }
    return status;
}

static ShaleStatus draw(Run *run, const Pass *pass, const ShaleSurface *color)
{
    ShaleTarget target = {sizeof target, .colors = {color}};
    shale_device_fill(run->device, color, run->settings.clear);
    if (!pass->draws_vertices) return cover_frame(run, pass, &target);

    ShaleDrawState state = {sizeof state, .depth_compare = SHALE_COMPARE_LESS};
    if (draws_mesh(run, pass)) {
        shale_device_fill(run->device, &run->depth, (const double[4]){1});
        target.depth = &run->depth;
        state.depth_test = true;
    }
    bool has_patches = shale_has_stage(pass->compiler.program, SHALE_STAGE_TESS_EVALUATION);
    ShaleDraw vertices = {
        .size = sizeof vertices,
        .topology = has_patches ? SHALE_TOPOLOGY_PATCHES : SHALE_TOPOLOGY_TRIANGLES,
        .count = run->mesh.index_count,
        .indices = run->mesh.indices,
        .index_type = SHALE_DATA_UINT32,
    };
    return shale_draw(pass->pipeline, &target, &state, &vertices);
}

ExitStatus pass_run(Run *run, Pass *pass)
{
    ExitStatus status = textures_bind_feeds(run, pass);
    if (status != EXIT_OK) return status;
    if (pass->next.pixels) {
        /* What is bound is still the frame before. */
        ShaleSurface before = pass->latest;
        pass->latest = pass->next;
        pass->next = before;
    }
    debugging_before_draw(pass);
    const uint32_t *groups = pass->groups;
    ShaleStatus result = pass->computes
                             ? shale_dispatch(pass->pipeline, groups[0], groups[1], groups[2])
                             : draw(run, pass, &pass->latest);
    if (result != SHALE_OK) progress_hide(&run->progress);
    status = debugging_after_draw(run, pass, result != SHALE_OK);
    return exit_worse(status, pass_status(pass, result));
}

void pass_free(Pass *pass)
{
    uniforms_close(&pass->uniforms);
    if (pass->debugger)
        shale_debugger_free(pass->debugger);
    else
        shale_pipeline_free(pass->pipeline);
    compiler_close(&pass->compiler);
    free(pass->latest.pixels);
    free(pass->next.pixels);
    free(pass->feeds);
}
