/* stats.c - `shale stats`: what shaders cost before and after the optimizer, or in two runs. */
#include "compile/batch.h"
#include "compile/optimizer.h"
#include "compile/outputs.h"
#include "stats/figures.h"

#include <stdlib.h>

typedef struct Measured {
    uint64_t before[METRIC_COUNT];
    uint64_t after[METRIC_COUNT];
} Measured;

typedef struct Stats {
    CompileSettings compile;
    Strings paths;
    const char *saved_run;
    bool compares;
    bool lists_each;
    uint32_t threads;

    Measured *measured; /* one for each path */
    Figures before;
    Figures after;
} Stats;

#define FIELD(name) offsetof(Stats, name)

static const Option OPTIONS[] = {
    {"--each", NULL, "also list each figure that changed, by shader", option_flag,
     FIELD(lists_each)},
    {"--save", "RUN", "save the figures after optimizing, for --compare", option_text,
     FIELD(saved_run)},
    {"--compare", NULL, "the files are two saved runs: the old, then the new", option_flag,
     FIELD(compares)},
    {"--minify", NULL, "count the bytes of minified output", option_flag, FIELD(compile.minify)},
    THREADS_OPTION(FIELD(threads)),
    {0},
};

static const OptionGroup GROUPS[] = {
    {"Options", OPTIONS, 0},
    {"Optimizer", OPTIMIZER_OPTIONS, FIELD(compile)},
    COMPILE_OPTION_GROUPS(FIELD(compile)),
    {0},
};

static ExitStatus measure(Job *job, ShaleStage stage, size_t bytes, uint64_t *value)
{
    ShaleStatistics statistics = {.size = sizeof statistics};
    ShaleStatus status = shale_get_statistics(job->compiler->program, stage, &statistics);
    value[METRIC_ARITHMETIC] = statistics.arithmetic;
    value[METRIC_LOOKUPS] = statistics.lookups;
    value[METRIC_BRANCHES] = statistics.branches;
    value[METRIC_LIVE_VALUES] = statistics.live_values;
    value[METRIC_BYTES] = bytes;
    return compiler_status(job->compiler, status, &job->messages);
}

static ExitStatus measure_file(void *user, Job *job)
{
    const Stats *stats = user;
    Measured *measured = &stats->measured[job->index];
    Compiler *compiler = job->compiler;
    Buffer *messages = &job->messages;
    ShaleLinkOptions link = {sizeof link, SHALE_LINK_STAGES_APART};
    ShaleEmitOptions emit = {.size = sizeof emit,
                             .flags = stats->compile.minify ? SHALE_EMIT_MINIFY : 0};
    ShaleSource source;
    ShaleText text = {0};

    ExitStatus status = compiler_read(compiler, stats->paths.items[job->index], &source, messages);
    if (!status) status = compiler_add_source(compiler, &source, messages);
    if (!status) status = compiler_status(compiler, shale_link(compiler->program, &link), messages);
    if (!status) status = measure(job, source.stage, compiler->text.length, measured->before);
    if (!status) status = compiler_optimize(compiler, messages);
    if (!status) {
        ShaleStatus emitted = shale_emit(compiler->program, source.stage, &emit, &text);
        status = compiler_status(compiler, emitted, messages);
    }
    if (!status) status = measure(job, source.stage, text.length, measured->after);
    if (status) compiler_report(compiler, messages);
    return status;
}

static void record_file(void *user, Job *job)
{
    Stats *stats = user;
    if (job->status != EXIT_OK) return;
    figures_add(&stats->before, stats->paths.items[job->index], stats->measured[job->index].before);
    figures_add(&stats->after, stats->paths.items[job->index], stats->measured[job->index].after);
}

static ExitStatus measure_files(Stats *stats)
{
    ExitStatus status = files_expand_folders(&stats->paths, path_is_shader);
    if (!stats->paths.count) report_usage("no shader to measure; see 'shale stats --help'");
    outputs_refuse_overwriting(&stats->paths, &stats->saved_run, stats->saved_run != NULL);

    stats->measured = memory_new(stats->paths.count, sizeof *stats->measured);
    Batch batch = {.count = stats->paths.count,
                   .threads = stats->threads,
                   .settings = &stats->compile,
                   .run = measure_file,
                   .finish = record_file,
                   .user = stats};
    status = exit_worse(status, batch_run(&batch));
    free(stats->measured);
    if (!stats->after.names.count) return status;

    figures_print_comparison(&stats->before, &stats->after, stats->lists_each);
    return stats->saved_run ? exit_worse(status, figures_save(&stats->after, stats->saved_run))
                            : status;
}

static ExitStatus compare_runs(Stats *stats)
{
    if (stats->paths.count != 2) report_usage("--compare takes two saved runs");
    if (stats->saved_run) report_usage("give --save or --compare, not both");
    ExitStatus status = figures_load(&stats->before, stats->paths.items[0]);
    if (status == EXIT_OK) status = figures_load(&stats->after, stats->paths.items[1]);
    if (status == EXIT_OK)
        figures_print_comparison(&stats->before, &stats->after, stats->lists_each);
    return status;
}

static ExitStatus run(const Strings *arguments)
{
    Stats stats = {0};
    stats.paths = options_parse(&STATS_COMMAND, arguments, &stats);
    ExitStatus status = stats.compares ? compare_runs(&stats) : measure_files(&stats);
    figures_free(&stats.before);
    figures_free(&stats.after);
    strings_free(&stats.paths);
    compile_settings_free(&stats.compile);
    return status;
}

const Command STATS_COMMAND = {
    .name = "stats",
    .summary = "count what shaders cost, before and after optimizing",
    .operands = "FILE|FOLDER...",
    .description =
        "Counts the work of one invocation that takes every branch: arithmetic by component,\n"
        "texture lookups, branches, the most components live at once, and bytes of text.\n"
        "A function counts at each call, and a constant loop at each round.\n",
    .examples = "  shale stats water.frag\n"
                "  shale stats shaders --save old.tsv\n"
                "  shale stats --compare old.tsv new.tsv --each\n",
    .groups = GROUPS,
    .run = run,
};
