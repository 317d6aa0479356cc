/* job.c - compiles, optimizes and prints one program, and delivers each stage. */
#include "opt/job.h"

#include "compile/optimizer.h"
#include "compile/verifier.h"
#include "opt/depfile.h"
#include "test/rewrite.h"

#include <ctype.h>
#include <string.h>

/* The inputs that one job turns into one program. */
typedef struct Task {
    Opt *opt; /* only its `renames` and `moves` change, and then one job runs at a time */
    Job *job;
    size_t first;
    size_t count;
} Task;

static ExitStatus write_depfile(const Task *task, const char *target)
{
    const Opt *opt = task->opt;
    Buffer path = {0};
    buffer_format(&path, opt->depfile ? "%s" : "%s.d", opt->depfile ? opt->depfile : target);
    Buffer rule = {0};
    const Strings *includes = &task->job->compiler->includes.found;
    depfile_add_rule(&rule, target, opt->inputs.items + task->first, task->count, includes);
    if (opt->writes_empty_rules) depfile_add_empty_rules(&rule, includes);
    ExitStatus status = file_write(path.bytes, rule.bytes, rule.length, &task->job->messages);
    buffer_free(&rule);
    buffer_free(&path);
    return status;
}

/* Among several inputs, the array of `fog/sky.frag` is NAME_fog_sky_frag. */
static ExitStatus make_array(const Task *task, size_t input, ShaleText *text)
{
    const Opt *opt = task->opt;
    Buffer name = {0};
    buffer_add_string(&name, opt->array_name);
    bool starts_word = true;
    for (const char *at = opt->inputs.items[input]; opt->inputs.count > 1 && *at; at++) {
        bool is_kept = isalnum((unsigned char)*at);
        if (is_kept) buffer_format(&name, starts_word ? "_%c" : "%c", *at);
        starts_word = !is_kept;
    }
    Compiler *compiler = task->job->compiler;
    ShaleStatus status = shale_make_c_array(compiler->program, buffer_string(&name), *text, text);
    buffer_free(&name);
    return compiler_status(compiler, status, &task->job->messages);
}

static ExitStatus deliver(const Task *task, size_t input, ShaleText text)
{
    const Opt *opt = task->opt;
    Job *job = task->job;
    ExitStatus status = opt->array_name ? make_array(task, input, &text) : EXIT_OK;
    if (status != EXIT_OK) return status;
    if (!opt->outputs.count) {
        buffer_add(&job->output, text.bytes, text.length);
        return EXIT_OK;
    }
    const char *path = opt->outputs.items[input];
    status = (opt->output_folder ? file_write_with_folders
                                 : file_write)(path, text.bytes, text.length, &job->messages);
    return status == EXIT_OK && opt->writes_depfile ? write_depfile(task, path) : status;
}

static ExitStatus preprocess(const Task *task)
{
    Compiler *compiler = task->job->compiler;
    Buffer *messages = &task->job->messages;
    ShaleSource source;
    ExitStatus status =
        compiler_read(compiler, task->opt->inputs.items[task->first], &source, messages);
    if (status != EXIT_OK) return status;
    ShaleText text;
    status = compiler_status(
        compiler, shale_preprocess(compiler->program, &source, &compiler->options, &text),
        messages);
    return status == EXIT_OK ? deliver(task, task->first, text) : status;
}

/* A stage is written under the name of its first input. */
typedef struct StageOutput {
    size_t input;
    ShaleStage stage;
    ShaleText text;
} StageOutput;

/* What a task has read and printed. */
typedef struct Translation {
    Sources inputs; /* only for --verify */
    StageOutput stages[SHALE_STAGE_COUNT];
    size_t stage_count;
} Translation;

static ExitStatus compile_input(const Task *task, size_t input, Translation *translation)
{
    Compiler *compiler = task->job->compiler;
    Buffer *messages = &task->job->messages;
    ShaleSource source;
    ExitStatus status = compiler_read(compiler, task->opt->inputs.items[input], &source, messages);
    if (status != EXIT_OK) return status;
    if (task->opt->verify) sources_add(&translation->inputs, &source);
    bool is_first = !shale_has_stage(compiler->program, source.stage);
    status = compiler_add_source(compiler, &source, messages);
    if (is_first && status == EXIT_OK)
        translation->stages[translation->stage_count++] =
            (StageOutput){.input = input, .stage = source.stage};
    return status;
}

static ShaleEmitOptions emit_options(const Opt *opt)
{
    return (ShaleEmitOptions){
        .size = sizeof(ShaleEmitOptions),
        .flags = (opt->compile.minify ? SHALE_EMIT_MINIFY : 0) |
                 (opt->flatten_blocks ? SHALE_EMIT_FLATTEN_BLOCKS : 0) |
                 (opt->keep_uniforms ? SHALE_EMIT_KEEP_UNIFORMS : 0),
        .format = opt->format,
        .entry = opt->entry,
        .version = opt->version,
    };
}

static ExitStatus emit_stage(const Task *task, ShaleStage stage, ShaleEmitOptions options,
                             ShaleText *text)
{
    Opt *opt = task->opt;
    Compiler *compiler = task->job->compiler;
    ShaleText renames = {buffer_string(&opt->renames), opt->renames.length};
    ShaleText moves = {"", 0};
    ShaleSpirvOptions spirv = spirv_options(&opt->spirv);
    options.spirv = &spirv;
    if (opt->rename_map) options.renames = &renames;
    if (opt->moves_path) options.moves = &moves;
    ShaleStatus status = shale_emit(compiler->program, stage, &options, text);
    if (status == SHALE_OK && opt->rename_map) {
        buffer_truncate(&opt->renames, 0);
        buffer_add(&opt->renames, renames.bytes, renames.length);
    }
    if (status == SHALE_OK && opt->moves_path)
        buffer_add_string(&opt->moves,
                          opt->moves.length ? strchr(moves.bytes, '\n') + 1 : moves.bytes);
    return compiler_status(compiler, status, &task->job->messages);
}

static ExitStatus verify(const Task *task, const Translation *translation,
                         const ShaleEmitOptions *options)
{
    Sources outputs = {0};
    for (size_t i = 0; i < translation->stage_count; i++) {
        const StageOutput *output = &translation->stages[i];
        sources_add(&outputs, &(ShaleSource){sizeof(ShaleSource), output->stage, "<output>",
                                             output->text.bytes, output->text.length});
    }
    ExitStatus status = verify_printed(task->job->compiler, &translation->inputs, &outputs, options,
                                       &task->job->messages);
    sources_free(&outputs);
    return status;
}

static ExitStatus link_and_optimize(const Task *task)
{
    const Opt *opt = task->opt;
    Compiler *compiler = task->job->compiler;
    Buffer *messages = &task->job->messages;
    bool needs_locations = opt->format == SHALE_FORMAT_SPIRV || opt->format == SHALE_FORMAT_LLVM ||
                           (version_is_for_vulkan(opt->version) && !opt->compile.vulkan);
    uint64_t alone = needs_locations ? SHALE_LINK_SEPARABLE : SHALE_LINK_STAGES_APART;
    ShaleLinkOptions link = {sizeof link,
                             (opt->link ? 0 : alone) | (opt->unlinked ? SHALE_LINK_OPEN : 0)};
    ExitStatus status = compiler_status(compiler, shale_link(compiler->program, &link), messages);
    return status == EXIT_OK ? compiler_optimize(compiler, messages) : status;
}

static ExitStatus translate(const Task *task, Translation *translation)
{
    const Opt *opt = task->opt;
    Buffer *messages = &task->job->messages;
    if (translation->stage_count > 1 && opt->output)
        return report_error(messages, "-o holds one stage; use --out-dir for several");
    if (translation->stage_count > 1 && !opt->outputs.count && opt_is_binary(opt))
        return report_error(messages, "several modules need --out-dir");

    ExitStatus status = opt->format == SHALE_FORMAT_AST ? EXIT_OK : link_and_optimize(task);
    ShaleEmitOptions options = emit_options(opt);
    for (size_t i = 0; i < translation->stage_count && status == EXIT_OK; i++) {
        StageOutput *output = &translation->stages[i];
        status = emit_stage(task, output->stage, options, &output->text);
    }
    return status == EXIT_OK && opt->verify ? verify(task, translation, &options) : status;
}

static ExitStatus optimize(const Task *task)
{
    Translation translation = {0};
    ExitStatus status = EXIT_OK;
    for (size_t i = task->first; i < task->first + task->count; i++)
        status = exit_worse(status, compile_input(task, i, &translation));
    if (status == EXIT_OK) status = translate(task, &translation);
    sources_free(&translation.inputs);

    for (size_t i = 0; i < translation.stage_count && status == EXIT_OK; i++) {
        const StageOutput *output = &translation.stages[i];
        if (translation.stage_count > 1 && !task->opt->outputs.count)
            buffer_format(&task->job->output, "%s// %s shader\n", i ? "\n" : "",
                          shale_stage_name(output->stage));
        status = deliver(task, output->input, output->text);
    }
    return status;
}

typedef struct TestRewrite {
    const Task *task;
    bool is_optimized;
} TestRewrite;

/* The test's commands may set any uniform, so all stay declared. */
static ExitStatus print_test_stage(void *user, Compiler *compiler, ShaleStage stage, Buffer *out)
{
    TestRewrite *rewrite = user;
    Buffer *messages = &rewrite->task->job->messages;
    ExitStatus status = rewrite->is_optimized ? EXIT_OK : compiler_optimize(compiler, messages);
    rewrite->is_optimized = true;
    ShaleText text = {0};
    ShaleText moves = {"", 0};
    ShaleEmitOptions options = emit_options(rewrite->task->opt);
    options.flags |= SHALE_EMIT_KEEP_UNIFORMS;
    options.moves = &moves;
    if (status == EXIT_OK) status = emit_stage(rewrite->task, stage, options, &text);
    if (status == EXIT_OK)
        status = shader_test_add_stage(compiler, text, moves.bytes, out, messages);
    return status;
}

static ExitStatus rewrite_test(const Task *task)
{
    const Opt *opt = task->opt;
    Job *job = task->job;
    const char *path = opt->inputs.items[task->first];
    if (opt->link || opt->unlinked || opt->verify || opt->preprocess_only || opt->rename_map ||
        opt->moves_path)
        return report_error(&job->messages,
                            "'%s' is a test, which does not go with --link, --unlinked, --verify, "
                            "--rename-map, --moves or -E",
                            path);
    if (opt->format == SHALE_FORMAT_SPIRV)
        return report_error(&job->messages, "'%s' is a test, which cannot hold SPIR-V", path);
    Buffer test = {0};
    ExitStatus status = shader_test_rewrite(job->compiler, path, opt->version, print_test_stage,
                                            &(TestRewrite){task, false}, &test, &job->messages);
    if (status == EXIT_OK)
        status = deliver(task, task->first, (ShaleText){test.bytes, test.length});
    buffer_free(&test);
    return status;
}

ExitStatus opt_run_job(void *user, Job *job)
{
    Opt *opt = user;
    Task task = {opt, job, job->index, opt->link ? opt->inputs.count : 1};
    if (path_has_suffix(opt->inputs.items[task.first], ".shader_test")) return rewrite_test(&task);
    ExitStatus status = opt->preprocess_only ? preprocess(&task) : optimize(&task);
    compiler_report(job->compiler, &job->messages);
    return status;
}
