/* figures.h - the figures of `shale stats`: a run over many shaders, its file, and comparisons. */
#ifndef SHALE_CLI_FIGURES_H
#define SHALE_CLI_FIGURES_H

#include "io/report.h"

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

/* Of one run.  Zeroed, it is empty. */
typedef struct Figures {
    Strings names;
    ShaderFigures *shaders; /* one for each name */
} Figures;

void figures_add(Figures *run, const char *path, const uint64_t value[METRIC_COUNT]);
void figures_free(Figures *run);

ExitStatus figures_save(const Figures *run, const char *path);
ExitStatus figures_load(Figures *run, const char *path);

/* Prints the totals over the shaders that both runs have, and how many were helped and hurt.  With
 * `lists_each`, first prints every figure that differs.  Sorts the runs by name. */
void figures_print_comparison(Figures *before, Figures *after, bool lists_each);

#endif
