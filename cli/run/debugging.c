/* debugging.c - --trace, --find-nan and --heatmap, and the lines of debugPrintfEXT. */
#include "run/run.h"

#include "compile/outputs.h"
#include "io/files.h"
#include "run/heatmap.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* ---- Options ---- */

static const char *read_followed(const Option *option, const char *text, void *field)
{
    Followed *followed = field;
    const char *colon = strrchr(text, ':');
    double numbers[3] = {0};
    *followed = (Followed){.text = text,
                           .pass_length = colon ? (size_t)(colon - text) : 0,
                           .count = parse_numbers(colon ? colon + 1 : text, numbers, 3),
                           .is_vertex = strstr(option->name, "vertex")};
    for (size_t i = 0; i < 3; i++) {
        if (numbers[i] < 0 || numbers[i] > UINT32_MAX || numbers[i] != floor(numbers[i]))
            followed->count = 0;
        followed->at[i] = followed->count ? (uint32_t)numbers[i] : 0;
    }
    if (followed->is_vertex) return followed->count == 1 ? NULL : "the number of a vertex, from 0";
    return followed->count ? NULL : "whole numbers from 0, as in 320,180";
}

static const char *read_mediump(const Option *option, const char *text, void *field)
{
    (void)option;
    *(uint32_t *)field = strcmp(text, "16") == 0 ? 16 : strcmp(text, "32") == 0 ? 32 : 0;
    return *(uint32_t *)field ? NULL : "16 or 32";
}

#define FIELD(name) offsetof(RunSettings, name)

const Option FOLLOWING_OPTIONS[] = {
    {"--trace", "X,Y",
     "show each line that the pixel at this gl_FragCoord runs;\n"
     "for a compute shader, give gl_GlobalInvocationID",
     read_followed, FIELD(debug.followed)},
    {"--trace-vertex", "N", "the same for a vertex", read_followed, FIELD(debug.followed)},
    {"--heatmap", "FILE", "draw what each pixel costs, and list the costliest lines", option_text,
     FIELD(debug.heatmap)},
    {"--watch", NULL, "run again whenever an input is saved", option_flag, FIELD(debug.watches)},
    {0},
};

const Option DEBUG_OPTIONS[] = {
    {"--find-nan", NULL,
     "report where a NaN or infinity is made, an index is out of range,\n"
     "an unset value is used, or a built-in is outside its domain",
     option_flag, FIELD(debug.finds_faults)},
    {"--mediump", "16|32", "16 gives mediump and lowp the bits that they have on a phone",
     read_mediump, FIELD(device.mediump_bits)},
    {"--lines", "N", "shorten a trace, and stop prints, at N lines (default: 1000)", option_count,
     FIELD(debug.most_lines)},
    {"--json", NULL, "give what is found as a JSON object on each line", option_flag,
     FIELD(debug.gives_json)},
    {0},
};

static const Pass *followed_pass(const Run *run)
{
    const Followed *followed = &run->settings.debug.followed;
    if (!followed->count) return NULL;
    if (!followed->pass_length) return run_image_pass(run);
    for (const Pass *pass = run->passes; pass < run->passes + run->pass_count; pass++)
        if (strlen(pass->name) == followed->pass_length &&
            strncmp(pass->name, followed->text, followed->pass_length) == 0)
            return pass;
    report_usage("--trace names the pass '%.*s', but no --pass does", (int)followed->pass_length,
                 followed->text);
}

void debugging_plan(Run *run, const Strings *inputs)
{
    RunSettings *settings = &run->settings;
    const DebugSettings *debug = &settings->debug;
    if (debug->followed.count || debug->finds_faults || debug->heatmap || settings->entry)
        settings->compile.skip_optimizer = settings->compile.exact = true;
    if (settings->device.mediump_bits == 16) settings->compile.skip_optimizer = true;
    const char *heatmap = debug->heatmap;
    if (!heatmap) return;
    PictureKind kind;
    if (strcmp(heatmap, "-") == 0) report_usage("--heatmap takes a file, such as cost.png");
    if (picture_kind_of(heatmap, &kind) != EXIT_OK) exit(EXIT_TROUBLE);
    outputs_refuse_overwriting(inputs, &heatmap, 1);
    outputs_refuse_same(heatmap, settings->output);
}

/* ---- Setting up ---- */

static void warn_if_mediump_is_idle(const Run *run, const Pass *pass)
{
    if (run->settings.device.mediump_bits != 16 || run->settings.compile.vulkan) return;
    ShaleStageInfo info = {.size = sizeof info};
    for (ShaleStage stage = 0; stage < SHALE_STAGE_COUNT; stage++)
        if (shale_has_stage(pass->compiler.program, stage) &&
            shale_get_stage_info(pass->compiler.program, stage, &info) == SHALE_OK && info.is_es)
            return;
    report_warning(NULL, "--mediump 16 changes nothing in desktop GLSL, where precision has no "
                         "meaning; for a file with no #version, add --default-version 100es");
}

ShaleStatus debugging_open_pipeline(const Run *run, Pass *pass)
{
    const DebugSettings *debug = &run->settings.debug;
    ShaleProgram *program = pass->compiler.program;
    bool prints = shale_has_prints(program) && !debug->followed.count;
    pass->notes = (prints ? SHALE_DEBUG_PRINTS : 0) |
                  (pass == followed_pass(run) ? SHALE_DEBUG_TRACE : 0) |
                  (debug->finds_faults ? SHALE_DEBUG_FAULTS : 0) |
                  (debug->heatmap && pass == run_image_pass(run) ? SHALE_DEBUG_COSTS : 0);
    warn_if_mediump_is_idle(run, pass);
    if (!pass->notes && !run->settings.entry)
        return shale_pipeline_new(run->device, program, &pass->pipeline);

    ShaleDebugOptions options = {sizeof options, pass->notes, run->settings.size.width,
                                 run->settings.size.height, debug->most_lines};
    ShaleStatus status = shale_debugger_new(run->device, program, &options, &pass->debugger);
    pass->pipeline = shale_debugger_pipeline(pass->debugger);
    return status;
}

static ExitStatus check_invocation(const Pass *pass, const Followed *followed)
{
    ShaleStageInfo info = {.size = sizeof info};
    shale_get_stage_info(pass->compiler.program, SHALE_STAGE_COMPUTE, &info);
    unsigned long long extent[3];
    bool is_inside = true;
    for (size_t i = 0; i < 3; i++) {
        extent[i] = (unsigned long long)pass->groups[i] * info.local_size[i];
        is_inside &= followed->at[i] < extent[i];
    }
    if (is_inside) return EXIT_OK;
    return report_error(NULL,
                        "the invocation %s is outside the %llux%llux%llu that run; see --groups",
                        followed->text, extent[0], extent[1], extent[2]);
}

static ExitStatus check_pixel(Extent size, const Followed *followed)
{
    if (followed->count != 2) return report_error(NULL, "--trace takes a pixel, as in 320,180");
    if (followed->at[0] < size.width && followed->at[1] < size.height) return EXIT_OK;
    return report_error(NULL, "the pixel %u,%u is outside the frame, which runs from 0,0 to %u,%u",
                        followed->at[0], followed->at[1], size.width - 1, size.height - 1);
}

ExitStatus debugging_aim(const Run *run, Pass *pass)
{
    const RunSettings *settings = &run->settings;
    const Followed *followed = &settings->debug.followed;
    if (pass->notes & SHALE_DEBUG_COSTS && pass->computes)
        return report_error(NULL, "--heatmap needs pixels, which a compute shader does not have");
    if (!(pass->notes & SHALE_DEBUG_TRACE)) return EXIT_OK;

    ShaleStage stage = followed->is_vertex ? SHALE_STAGE_VERTEX
                       : pass->computes    ? SHALE_STAGE_COMPUTE
                                           : SHALE_STAGE_FRAGMENT;
    if (shale_debugger_follow(pass->debugger, stage, followed->at[0], followed->at[1],
                              followed->at[2]) != SHALE_OK)
        return report_error(NULL, "there is no %s shader to trace", shale_stage_name(stage));
    if (stage == SHALE_STAGE_COMPUTE) return check_invocation(pass, followed);
    if (stage == SHALE_STAGE_VERTEX) return EXIT_OK;

    /* If nothing else can see or affect the pixel, it is drawn alone. */
    if (pass->notes == SHALE_DEBUG_TRACE && !settings->output && !pass->is_read &&
        !run->store_count)
        pass->only = shale_debugger_followed_pixel(pass->debugger, settings->size.height);
    return check_pixel(settings->size, followed);
}

/* ---- Results ---- */

static FILE *results_stream(const Run *run)
{
    const char *output = run->settings.output;
    return output && strcmp(output, "-") == 0 ? stderr : stdout;
}

static ExitStatus show_notes(const Run *run, const Pass *pass, ShaleDebugNotes notes)
{
    if (!(pass->notes & notes)) return EXIT_OK;
    FILE *stream = results_stream(run);
    ShaleRenderOptions options = compile_settings_rendering(&run->settings.compile, fileno(stream));
    if (run->settings.debug.gives_json) options.style = SHALE_RENDER_JSON;
    ShaleText text;
    ShaleStatus status = shale_debugger_report(pass->debugger, notes, &options, &text);
    fwrite(text.bytes, 1, text.length, stream);
    fflush(stream);
    return pass_status(pass, status);
}

/* Words for people, which JSON leaves out. */
FORMATS(2) static void remark(const Run *run, const char *format, ...)
{
    const RunSettings *settings = &run->settings;
    if (settings->debug.gives_json || settings->compile.style == SHALE_RENDER_JSON) return;
    va_list arguments;
    va_start(arguments, format);
    vfprintf(results_stream(run), format, arguments);
    va_end(arguments);
}

void debugging_before_draw(const Pass *pass)
{
    shale_debugger_forget(pass->debugger,
                          SHALE_DEBUG_PRINTS | SHALE_DEBUG_TRACE | SHALE_DEBUG_COSTS);
}

ExitStatus debugging_after_draw(Run *run, const Pass *pass, bool has_failed)
{
    if (!pass->notes) return EXIT_OK;
    progress_hide(&run->progress);
    ExitStatus status = show_notes(run, pass, SHALE_DEBUG_PRINTS);
    if (has_failed) status = exit_worse(status, show_notes(run, pass, SHALE_DEBUG_TRACE));
    if (has_failed) status = exit_worse(status, show_notes(run, pass, SHALE_DEBUG_FAULTS));
    return status;
}

/* The gl_FragCoord.y of a row of the target. */
static size_t coordinate_of_row(const Pass *pass, Extent size, size_t row)
{
    /* In a target of no height, only a flipped row is negative. */
    bool is_flipped = shale_debugger_followed_pixel(pass->debugger, 0).y < 0;
    return is_flipped ? size.height - 1 - row : row;
}

static ExitStatus show_costs(const Run *run, const Pass *pass)
{
    Extent size = run->settings.size;
    const uint64_t *costs = shale_debugger_pixel_costs(pass->debugger);
    HeatRange range = heatmap_range(costs, (size_t)size.width * size.height);
    remark(run, "operations for each pixel: %llu (dark) to %llu (bright, at %zu,%zu); mean %.0f\n",
           (unsigned long long)range.least, (unsigned long long)range.most,
           range.costliest % size.width,
           coordinate_of_row(pass, size, range.costliest / size.width), range.mean);
    ExitStatus status = show_notes(run, pass, SHALE_DEBUG_COSTS);
    ShaleSurface picture = heatmap_draw(costs, size.width, size.height, range);
    status =
        exit_worse(status, frames_write_picture(run, run->settings.debug.heatmap, &picture, 0));
    free(picture.pixels);
    return status;
}

ExitStatus debugging_finish(const Run *run)
{
    ExitStatus status = EXIT_OK;
    size_t fault_count = 0;
    for (const Pass *pass = run->passes; pass < run->passes + run->pass_count; pass++) {
        if (pass->notes & SHALE_DEBUG_COSTS) status = exit_worse(status, show_costs(run, pass));
        fault_count += shale_debugger_event_count(pass->debugger, SHALE_DEBUG_FAULTS);
        status = exit_worse(status, show_notes(run, pass, SHALE_DEBUG_FAULTS));
    }
    if (run->settings.debug.finds_faults && !fault_count && !run->settings.entry)
        remark(run, "no NaN, infinity or other fault was found\n");

    const Pass *followed = followed_pass(run);
    if (followed && !shale_debugger_event_count(followed->debugger, SHALE_DEBUG_TRACE))
        report_warning(NULL, "there is nothing to trace: no shader ran for %s",
                       run->settings.debug.followed.text);
    if (followed) status = exit_worse(status, show_notes(run, followed, SHALE_DEBUG_TRACE));
    return exit_worse(status, fault_count ? EXIT_WRONG : EXIT_OK);
}
