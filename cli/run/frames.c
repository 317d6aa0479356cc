/* frames.c - draws the frames one after another, writes them, and times them. */
#include "run/run.h"

#include "compile/outputs.h"
#include "io/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The first %d or %0Nd in a path. */
typedef struct Numbering {
    const char *start; /* NULL if there is none */
    const char *end;
    int digits;
} Numbering;

static Numbering find_numbering(const char *path)
{
    for (const char *at = strchr(path, '%'); at; at = strchr(at + 1, '%')) {
        size_t length = strspn(at + 1, "0123456789");
        if (at[1 + length] == 'd' && length <= 2)
            return (Numbering){at, at + length + 2, (int)strtol(at + 1, NULL, 10)};
    }
    return (Numbering){0};
}

static bool is_stream(const char *output)
{
    return output && strcmp(output, "-") == 0;
}

void frames_plan(Run *run, const Strings *inputs)
{
    const RunSettings *settings = &run->settings;
    for (size_t i = 0; i < settings->saves.count; i++) {
        const char *path = settings->saves.items[i].value;
        outputs_refuse_overwriting(inputs, &path, 1);
        outputs_refuse_same(path, settings->output);
        for (size_t j = 0; j < i; j++)
            outputs_refuse_same(path, settings->saves.items[j].value);
    }
    run->picture_flags = settings->keeps_alpha ? PICTURE_KEEPS_ALPHA : 0;
    if (!settings->output) return;
    if (picture_kind_of(settings->output, &run->output_kind) != EXIT_OK) exit(EXIT_TROUBLE);
    if (is_stream(settings->output) && isatty(STDOUT_FILENO))
        report_usage("raw video is not for a terminal; pipe it to a program, or give -o a file");
    outputs_refuse_overwriting(inputs, &settings->output, 1);
}

ExitStatus frames_write_picture(const Run *run, const char *path, const ShaleSurface *surface,
                                unsigned flags)
{
    flags |= run->picture_flags;
    if (!run_starts_at_top(run)) return picture_write(path, surface, flags, NULL);
    ShaleSurface turned = picture_new(surface->format, surface->width, surface->height);
    picture_copy(surface, &turned, true);
    ExitStatus status = picture_write(path, &turned, flags, NULL);
    free(turned.pixels);
    return status;
}

static ExitStatus write_frame(const Run *run, uint32_t frame)
{
    const RunSettings *settings = &run->settings;
    const char *output = settings->output;
    if (!output) return EXIT_OK;
    Numbering numbering = find_numbering(output);
    if (!numbering.start && !is_stream(output) && frame + 1 < settings->frames) return EXIT_OK;

    Buffer path = {0};
    if (numbering.start)
        buffer_format(&path, "%.*s%0*u%s", (int)(numbering.start - output), output,
                      numbering.digits, frame, numbering.end);
    const Pass *pass = run_image_pass(run);
    ExitStatus status =
        frames_write_picture(run, numbering.start ? path.bytes : output,
                             pass->computes ? storage_first_image(run) : &pass->latest,
                             numbering.start ? PICTURE_MAKES_FOLDERS : 0);
    buffer_free(&path);
    return status;
}

static ExitStatus draw_frame(Run *run, uint32_t frame)
{
    ExitStatus status = EXIT_OK;
    for (size_t i = 0; i < run->pass_count && status == EXIT_OK; i++) {
        shadertoy_begin_frame(run, &run->passes[i], frame);
        status = pass_run(run, &run->passes[i]);
    }
    return status;
}

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The steady time is the median of all frames but the first, if there are any. */
static void print_times(const Run *run, double *seconds, size_t count)
{
    qsort(seconds + 1, count - 1, sizeof *seconds, compare_times);
    double steady = (seconds[count / 2] + seconds[count > 1 ? (count + 1) / 2 : 0]) / 2;
    fprintf(is_stream(run->settings.output) ? stderr : stdout,
            "first frame %.3f ms, steady %.3f ms/frame\n", seconds[0] * 1e3, steady * 1e3);
}

ExitStatus frames_run(Run *run)
{
    uint32_t count = run->settings.frames;
    Buffer times = {0};
    const Pass *image = run_image_pass(run);
    run->counts_rows = count == 1 && !image->computes && !image->draws_vertices;
    run->progress = run->counts_rows ? progress_start("rows", run->settings.size.height)
                                     : progress_start("frames", count);
    ExitStatus status = EXIT_OK;
    for (uint32_t frame = 0; frame < count && status == EXIT_OK; frame++) {
        double start = frame ? clock_seconds() : run->started;
        status = draw_frame(run, frame);
        double seconds = clock_seconds() - start;
        buffer_add(&times, &seconds, sizeof seconds);
        if (status == EXIT_OK) status = write_frame(run, frame);
        if (status == EXIT_OK && frame + 1 < count) progress_show(&run->progress, frame + 1);
    }
    progress_hide(&run->progress);
    if (status == EXIT_OK && run->settings.prints_time && times.length)
        print_times(run, (double *)times.bytes, count);
    buffer_free(&times);
    return status;
}
