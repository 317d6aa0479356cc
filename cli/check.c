/* check.c - `shale check`: says whether shaders are valid, each alone or linked as one program. */
#include "compile/batch.h"

typedef struct Check {
    CompileSettings compile;
    Strings paths;
    uint32_t threads;
    bool link;
    bool separable;
    bool complete;
} Check;

static const Option OPTIONS[] = {
    {"--link", NULL, "link the files as one program, which may lack stages", option_flag,
     offsetof(Check, link)},
    {"--complete", NULL, "link, and require every stage that OpenGL does", option_flag,
     offsetof(Check, complete)},
    {"--separable", NULL, "link as a separable program", option_flag, offsetof(Check, separable)},
    THREADS_OPTION(offsetof(Check, threads)),
    {0},
};

static const OptionGroup GROUPS[] = {
    {"Options", OPTIONS, 0},
    COMPILE_OPTION_GROUPS(offsetof(Check, compile)),
    {0},
};

static ExitStatus check_file(void *user, Job *job)
{
    const Check *check = user;
    const char *path = check->paths.items[job->index];
    ExitStatus status = compiler_add_file(job->compiler, path, &job->messages);
    compiler_report(job->compiler, &job->messages);
    return status;
}

static ExitStatus check_program(void *user, Job *job)
{
    const Check *check = user;
    ShaleLinkOptions options = {sizeof options, (check->separable ? SHALE_LINK_SEPARABLE : 0) |
                                                    (check->complete ? SHALE_LINK_COMPLETE : 0)};
    ExitStatus status = compiler_link_files(job->compiler, &check->paths, &options, &job->messages);
    compiler_report(job->compiler, &job->messages);
    return status;
}

static ExitStatus run(const Strings *arguments)
{
    Check check = {0};
    check.paths = options_parse(&CHECK_COMMAND, arguments, &check);
    ExitStatus status = files_expand_folders(&check.paths, path_is_shader);
    if (!check.paths.count) report_usage("no file to check; see 'shale check --help'");

    bool links = check.link || check.separable || check.complete;
    Batch batch = {.count = links ? 1 : check.paths.count,
                   .threads = check.threads,
                   .settings = &check.compile,
                   .run = links ? check_program : check_file,
                   .user = &check};
    status = exit_worse(status, batch_run(&batch));
    strings_free(&check.paths);
    compile_settings_free(&check.compile);
    return status;
}

const Command CHECK_COMMAND = {
    .name = "check",
    .summary = "report the errors and likely bugs in shaders",
    .operands = "FILE|FOLDER...",
    .description = "Checks each file as a driver would, and prints nothing if all is well.\n"
                   "A file needs no main() unless it is linked.  '-' is standard input.\n",
    .examples = "  shale check water.frag\n"
                "  shale check --link water.vert water.frag\n"
                "  shale check --webgl -Werror shaders\n",
    .groups = GROUPS,
    .run = run,
};
