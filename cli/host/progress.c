/* progress.c - draws the bar over itself on one line, a few times a second. */
#include "host/progress.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define QUIET_SECONDS 0.5
#define SECONDS_BETWEEN_BARS 0.1

double clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

Progress progress_start(const char *noun, size_t total)
{
    return (Progress){noun, total, clock_seconds(), .is_wanted = isatty(STDERR_FILENO)};
}

void progress_show(Progress *progress, size_t done)
{
    static const char BAR[] = "##############################";
    if (!progress->is_wanted || !done) return;
    double now = clock_seconds();
    double spent = now - progress->started;
    if (spent < QUIET_SECONDS) return;
    if (progress->is_visible && now - progress->shown < SECONDS_BETWEEN_BARS) return;

    int width = sizeof BAR - 1;
    double share = (double)done / (double)progress->total;
    fprintf(stderr, "\r[%-*.*s] %zu of %zu %s, %.0f s left\033[K", width, (int)(share * width), BAR,
            done, progress->total, progress->noun, spent / share - spent);
    progress->shown = now;
    progress->is_visible = true;
}

void progress_hide(Progress *progress)
{
    if (progress->is_visible) fputs("\r\033[K", stderr);
    progress->is_visible = false;
}
