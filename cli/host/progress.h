/* progress.h - a progress bar on standard error, if that is a terminal and the work is long. */
#ifndef SHALE_CLI_PROGRESS_H
#define SHALE_CLI_PROGRESS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct Progress {
    const char *noun; /* what is counted, in the plural */
    size_t total;
    double started, shown; /* by clock_seconds() */
    bool is_wanted, is_visible;
} Progress;

/* From some moment in the past; it never goes back. */
double clock_seconds(void);

Progress progress_start(const char *noun, size_t total);
void progress_show(Progress *progress, size_t done);

/* Wipes the bar: before other output, and at the end. */
void progress_hide(Progress *progress);

#endif
