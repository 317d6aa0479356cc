/* figures.c - a saved run is tab-separated text: a version line, the names of the columns, and a
 * line for each shader.  Columns may be added at the end without a new version. */
#include "stats/figures.h"

#include "io/files.h"
#include "usage/options.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FORMAT_NAME "shale-stats\t"
#define FORMAT_VERSION "1"

static const char *const METRIC_NAMES[METRIC_COUNT] = {"arithmetic", "lookups", "branches",
                                                       "live values", "bytes"};

void figures_add(Figures *run, const char *path, const uint64_t value[METRIC_COUNT])
{
    Buffer name = {0};
    add_printable(&name, path);
    size_t index = run->names.count;
    run->shaders = memory_grow(run->shaders, index, sizeof *run->shaders);
    run->shaders[index].name = strings_add(&run->names, buffer_string(&name), name.length);
    memcpy(run->shaders[index].value, value, sizeof run->shaders[index].value);
    buffer_free(&name);
}

void figures_free(Figures *run)
{
    strings_free(&run->names);
    free(run->shaders);
}

ExitStatus figures_save(const Figures *run, const char *path)
{
    Buffer text = {0};
    buffer_add_string(&text, FORMAT_NAME FORMAT_VERSION "\nshader");
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        buffer_format(&text, "\t%s", METRIC_NAMES[metric]);
    for (size_t i = 0; i < run->names.count; i++) {
        buffer_format(&text, "\n%s", run->shaders[i].name);
        for (Metric metric = 0; metric < METRIC_COUNT; metric++)
            buffer_format(&text, "\t%" PRIu64, run->shaders[i].value[metric]);
    }
    buffer_add_string(&text, "\n");
    ExitStatus status = file_write(path, text.bytes, text.length, NULL);
    buffer_free(&text);
    return status;
}

/* Ends the text at `*rest` at the first separator, and moves `*rest` past that. */
static char *cut(char **rest, const char *separator)
{
    char *piece = *rest;
    *rest += strcspn(piece, separator);
    if (**rest) *(*rest)++ = '\0';
    return piece;
}

static bool read_row(Figures *run, char *line)
{
    const char *name = cut(&line, "\t");
    uint64_t value[METRIC_COUNT];
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        if (!parse_decimal(cut(&line, "\t"), UINT64_MAX, &value[metric])) return false;
    }
    figures_add(run, name, value);
    return true;
}

static ExitStatus read_rows(Figures *run, const char *path, char *rest)
{
    const char *first = cut(&rest, "\n");
    if (strncmp(first, FORMAT_NAME, strlen(FORMAT_NAME)) != 0)
        return report_error(NULL, "'%s' was not written by 'shale stats --save'", path);
    const char *version = first + strlen(FORMAT_NAME);
    int version_length = (int)strcspn(version, "\t");
    if (version_length != 1 || version[0] != FORMAT_VERSION[0])
        return report_error(NULL, "'%s' has format version %.*s, and this shale reads version %s",
                            path, version_length, version, FORMAT_VERSION);
    char *headings = cut(&rest, "\n");
    cut(&headings, "\t");
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        if (strcmp(cut(&headings, "\t"), METRIC_NAMES[metric]) != 0)
            return report_error(NULL, "%s:2: expected '%s' as column %d", path,
                                METRIC_NAMES[metric], (int)metric + 2);
    }
    for (size_t number = 3; *rest; number++) {
        char *line = cut(&rest, "\n");
        if (line[strspn(line, " \t")] && !read_row(run, line))
            return report_error(NULL, "%s:%zu: expected a name and %d numbers, with tabs between",
                                path, number, METRIC_COUNT);
    }
    return EXIT_OK;
}

ExitStatus figures_load(Figures *run, const char *path)
{
    Buffer text = {0};
    ExitStatus status = file_read_text(path, &text, NULL);
    buffer_reserve(&text, 0);
    if (status == EXIT_OK) status = read_rows(run, path, text.bytes);
    buffer_free(&text);
    return status;
}

typedef struct Tally {
    double before; /* one shader's figure may already fill an integer */
    double after;
    size_t helped;
    size_t hurt;
} Tally;

static void tally_shader(Tally *tallies, const ShaderFigures *before, const ShaderFigures *after,
                         bool lists_each)
{
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        uint64_t old = before->value[metric];
        uint64_t new = after->value[metric];
        tallies[metric].before += (double)old;
        tallies[metric].after += (double)new;
        tallies[metric].helped += new < old;
        tallies[metric].hurt += new > old;
        if (lists_each && new != old)
            printf("%-6s %s: %s %" PRIu64 " -> %" PRIu64 "\n", new < old ? "helped" : "hurt",
                   before->name, METRIC_NAMES[metric], old, new);
    }
}

static void print_totals(const Tally *tallies, size_t shader_count)
{
    char title[32];
    snprintf(title, sizeof title, "%zu shader%s", shader_count, shader_count == 1 ? "" : "s");
    printf("%-14s %12s %12s %8s %7s %7s\n", title, "before", "after", "change", "helped", "hurt");
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        const Tally *tally = &tallies[metric];
        printf("%-14s %12.0f %12.0f ", METRIC_NAMES[metric], tally->before, tally->after);
        if (tally->before > 0)
            printf("%+7.1f%%", 100 * (tally->after - tally->before) / tally->before);
        else
            printf("%8s", "-");
        printf(" %7zu %7zu\n", tally->helped, tally->hurt);
    }
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const ShaderFigures *)a)->name, ((const ShaderFigures *)b)->name);
}

static size_t sort_by_name(Figures *run)
{
    if (run->shaders) qsort(run->shaders, run->names.count, sizeof *run->shaders, compare_names);
    return run->shaders ? run->names.count : 0;
}

void figures_print_comparison(Figures *before, Figures *after, bool lists_each)
{
    size_t before_count = sort_by_name(before);
    size_t after_count = sort_by_name(after);
    Tally tallies[METRIC_COUNT] = {0};
    size_t shared = 0;
    for (size_t i = 0, j = 0; i < before_count || j < after_count;) {
        int order = i == before_count  ? 1
                    : j == after_count ? -1
                                       : compare_names(&before->shaders[i], &after->shaders[j]);
        if (order < 0) {
            printf("lost   %s\n", before->shaders[i++].name);
        } else if (order > 0) {
            printf("gained %s\n", after->shaders[j++].name);
        } else {
            tally_shader(tallies, &before->shaders[i++], &after->shaders[j++], lists_each);
            shared++;
        }
    }
    print_totals(tallies, shared);
}
