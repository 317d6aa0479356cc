/* figures.h - the figures of `shale stats`: a run over many shaders, its file, and comparisons. */
#ifndef SHALE_CLI_FIGURES_H
#define SHALE_CLI_FIGURES_H

#include "report.h"

#include <stdint.h>

typedef enum Metric {
    METRIC_ARITHMETIC,
    METRIC_LOOKUPS,
    METRIC_BRANCHES,
    METRIC_LIVE_VALUES,
    METRIC_BYTES,
    METRIC_COUNT
} Metric;

typedef struct ShaderFigures {
    const char *name; /* printable, and with no tab */
    uint64_t value[METRIC_COUNT];
} ShaderFigures;

/* A zeroed run is empty. */
typedef struct Run {
    Strings names;
    ShaderFigures *shaders; /* one for each name */
} Run;

void run_add(Run *run, const char *path, const uint64_t value[METRIC_COUNT]);
void run_free(Run *run);

ExitStatus run_save(const Run *run, const char *path);
ExitStatus run_load(Run *run, const char *path);

/* Prints the totals over the shaders that both runs have, and how many were helped and hurt.  With
 * `lists_each`, first prints every figure that differs.  Sorts the runs by name. */
void run_print_comparison(Run *before, Run *after, bool lists_each);

#endif
