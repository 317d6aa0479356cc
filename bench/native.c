/* native.c - the native side of web/bench/compile.ts.
 *
 *     bench_native FILE...
 *
 * Takes each shader from text to optimized text and any messages, a few times.  Prints a line for
 * each: its best time in milliseconds, or "refused". */
#define _POSIX_C_SOURCE 200809L

#include "shale/source.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

enum { ROUNDS = 3, MOST_BYTES = 4 << 20 };

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* Infinity if the shader is refused. */
static double time_once(const ShaleSource *source)
{
    double start = milliseconds();
    ShaleProgram *program = shale_program_new(NULL);
    ShaleText output;
    shale_compile(program, source, NULL);
    shale_link(program, &(ShaleLinkOptions){sizeof(ShaleLinkOptions), SHALE_LINK_STAGES_APART});
    shale_optimize(program, NULL);
    ShaleStatus status = shale_emit(program, source->stage, NULL, &output);
    if (shale_diagnostic_count(program)) shale_render_diagnostics(program, NULL, &output);
    shale_program_free(program);
    return status == SHALE_OK ? milliseconds() - start : INFINITY;
}

static double time_file(const char *path)
{
    static char text[MOST_BYTES];
    ShaleSource source = {.size = sizeof source, .name = path, .text = text};
    FILE *file = fopen(path, "rb");
    if (!file) return INFINITY;
    source.length = fread(text, 1, sizeof text, file);
    fclose(file);
    if (source.length == sizeof text || !shale_stage_from_path(path, &source.stage))
        return INFINITY;

    double best = INFINITY;
    for (int round = 0; round < ROUNDS; round++)
        best = fmin(best, time_once(&source));
    return best;
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        double best = time_file(argv[i]);
        if (isinf(best))
            puts("refused");
        else
            printf("%.5f\n", best);
    }
    return 0;
}
