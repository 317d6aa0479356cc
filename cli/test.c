/* test.c - `shale test`: runs test files side by side, and reports on them in order. */
#include "test/test.h"

#include "compile/batch.h"
#include "compile/optimizer.h"
#include "compile/outputs.h"
#include "host/engine.h"
#include "host/progress.h"
#include "io/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct Tester {
    CompileSettings compile;
    ShaleDeviceOptions device;
    Strings paths;
    const char *junit;
    const char *frame_folder;
    bool is_quiet;
    uint32_t threads;

    Strings frames; /* where each test's would go */
    TestResult *results;
    size_t counts[VERDICT_COUNT];
    Progress progress;
} Tester;

static const Option OPTIONS[] = {
    {"-q, --quiet", NULL, "print no line for a test that passes", option_flag,
     offsetof(Tester, is_quiet)},
    {"--junit", "FILE", "also write the results as JUnit XML", option_text,
     offsetof(Tester, junit)},
    {"--save-frames", "FOLDER", "write the frame of each failed test to FOLDER/FILE.png",
     option_text, offsetof(Tester, frame_folder)},
    THREADS_OPTION(offsetof(Tester, threads)),
    {0},
};

static const OptionGroup GROUPS[] = {
    {"Options", OPTIONS, 0},
    {"Engine", ENGINE_OPTIONS, offsetof(Tester, device)},
    {"Optimizer", OPTIMIZER_OPTIONS, offsetof(Tester, compile)},
    COMPILE_OPTION_GROUPS(offsetof(Tester, compile)),
    {0},
};

static bool is_shader_test(const char *path)
{
    return path_has_suffix(path, ".shader_test");
}

static ExitStatus run_test(void *user, Job *job)
{
    const Tester *tester = user;
    TestResult *result = &tester->results[job->index];
    *result =
        (TestResult){tester->paths.items[job->index], VERDICT_FAIL, .seconds = -clock_seconds()};
    Buffer file = {0};
    ExitStatus status = file_read_text(result->path, &file, &job->messages);
    if (status == EXIT_OK) {
        const char *frame = tester->frame_folder ? tester->frames.items[job->index] : NULL;
        Test test = {result->path,  buffer_string(&file), file.length,
                     job->compiler, &tester->device,      frame,
                     &job->messages};
        result->verdict =
            (is_shader_test(result->path) ? session_run : compile_test_run)(&test, &result->reason);
    } else {
        buffer_add_string(&result->reason, "it cannot be read");
    }
    result->seconds += clock_seconds();
    buffer_free(&file);
    return exit_worse(status, result->verdict == VERDICT_FAIL ? EXIT_WRONG : EXIT_OK);
}

static void report_test(void *user, Job *job)
{
    static const char *const WORDS[VERDICT_COUNT] = {"pass", "fail", "skip"};
    Tester *tester = user;
    const TestResult *result = &tester->results[job->index];
    tester->counts[result->verdict]++;
    Buffer line = {0};
    if (result->verdict != VERDICT_PASS || !tester->is_quiet) {
        buffer_format(&line, "%s ", WORDS[result->verdict]);
        add_printable(&line, result->path);
        if (result->reason.length) buffer_add_string(&line, " ");
        add_printable(&line, buffer_string(&result->reason));
        buffer_add_string(&line, "\n");
    }
    /* The line goes out here, and not with the job, so that the bar can follow it. */
    if (job->messages.length || (line.length && isatty(STDOUT_FILENO)))
        progress_hide(&tester->progress);
    fputs(buffer_string(&line), stdout);
    fflush(stdout);
    buffer_free(&line);
    if (!job->messages.length) progress_show(&tester->progress, job->index + 1);
}

static ExitStatus run_all(Tester *tester)
{
    size_t count = tester->paths.count;
    tester->device.threads = count == 1 ? tester->threads : 1;
    tester->device.is_exact = tester->compile.exact;
    shale_device_free(engine_open(tester->device)); /* so that a missing JIT is reported once */
    tester->results = memory_new(count, sizeof *tester->results);
    tester->progress = progress_start("tests", count);
    ExitStatus status = batch_run(
        &(Batch){count, tester->threads, &tester->compile, run_test, report_test, tester});
    progress_hide(&tester->progress);
    fprintf(stderr, "%zu passed, %zu failed, %zu skipped\n", tester->counts[VERDICT_PASS],
            tester->counts[VERDICT_FAIL], tester->counts[VERDICT_SKIP]);

    if (tester->junit) {
        Buffer xml = {0};
        junit_write(tester->results, count, &xml);
        status = exit_worse(status, file_write(tester->junit, xml.bytes, xml.length, NULL));
        buffer_free(&xml);
    }
    for (size_t i = 0; i < count; i++)
        buffer_free(&tester->results[i].reason);
    free(tester->results);
    return status;
}

static ExitStatus run(const Strings *arguments)
{
    Tester tester = {0};
    tester.paths = options_parse(&TEST_COMMAND, arguments, &tester);
    ExitStatus status = files_expand_folders(&tester.paths, is_shader_test);
    if (status == EXIT_OK && !tester.paths.count)
        report_usage("no test to run; see 'shale test --help'");
    outputs_refuse_overwriting(&tester.paths, &tester.junit, tester.junit != NULL);
    if (tester.frame_folder)
        tester.frames = outputs_in_folder(&tester.paths, tester.frame_folder, ".png");
    /* Nobody sees a test's warnings, so none is looked for unless it would be an error. */
    tester.compile.no_warnings |= !tester.compile.warnings_are_errors;
    if (status == EXIT_OK) status = run_all(&tester);
    strings_free(&tester.frames);
    strings_free(&tester.paths);
    compile_settings_free(&tester.compile);
    return status;
}

const Command TEST_COMMAND = {
    .name = "test",
    .summary = "run shader tests on the CPU",
    .operands = "FILE|FOLDER...",
    .description =
        "Runs piglit's .shader_test files, and its compile tests: shaders with a [config] "
        "comment.\n"
        "Prints 'pass', 'fail' or 'skip', the path and a reason for each.  A folder stands for\n"
        "the .shader_test files under it.\n",
    .examples = "  shale test water.shader_test\n"
                "  shale test -q --junit results.xml --save-frames failed tests/\n",
    .groups = GROUPS,
    .run = run,
};
