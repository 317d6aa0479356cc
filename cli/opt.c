/* opt.c - `shale opt`: optimizes and prints shaders, each alone or linked as one program. */
#include "compile/batch.h"
#include "compile/optimizer.h"
#include "compile/outputs.h"
#include "compile/spirv.h"
#include "compile/verifier.h"
#include "test/rewrite.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

typedef struct Opt {
    CompileSettings compile;
    SpirvSettings spirv;
    Strings inputs;
    Strings outputs; /* one for each input; none for standard output */
    const char *output;
    const char *output_folder;
    ShaleFormat format;
    const char *entry;
    const char *version;
    bool flatten_blocks;
    const char *moves_path;
    Buffer moves; /* of the stages so far */
    const char *array_name;
    bool preprocess_only;
    bool keep_uniforms;
    const char *rename_map;
    Buffer renames; /* the map so far */
    bool verify;
    bool link;
    bool unlinked;
    bool writes_depfile;
    const char *depfile;
    uint32_t threads;
} Opt;

#define FIELD(name) offsetof(Opt, name)

static const char *read_target(const Option *option, const char *text, void *field)
{
    return shale_is_version(text)
               ? option_text(option, text, field)
               : "a version such as 100es, 300es, 120, 330, 150compatibility or 450vulkan";
}

static const Option OPTIONS[] = {
    {"-o, --output", "FILE", "write there (default: standard output)", option_text, FIELD(output)},
    {"--out-dir", "FOLDER", "write each FILE to FOLDER/FILE", option_text, FIELD(output_folder)},
    {"--emit", "glsl|ir|ast|llvm|vec4|arb|metal|builder|spirv", "what to print (default: glsl)",
     option_choice, FIELD(format)},
    {"--entry", "NAME", "of the entry point in Metal (default: xlatMtlMain)", option_text,
     FIELD(entry)},
    {"--to", "VERSION", "print another GLSL: 100es, 300es, 120, 330, 450vulkan, ...", read_target,
     FIELD(version)},
    {"--flatten-blocks", NULL, "with --to, make loose uniforms of every uniform block", option_flag,
     FIELD(flatten_blocks)},
    {"--moves", "FILE", "with --to, list there what has a new name or place", option_text,
     FIELD(moves_path)},
    {"--c-array", "NAME", "write the result as an array in C", option_text, FIELD(array_name)},
    {"-E", NULL, "only preprocess", option_flag, FIELD(preprocess_only)},
    {"--minify", NULL, "print short names and no spare characters", option_flag,
     FIELD(compile.minify)},
    {"--rename-map", "FILE", "shorten the interface's names too, as recorded in FILE", option_text,
     FIELD(rename_map)},
    {"--keep-uniforms", NULL, "keep the uniforms that nothing reads", option_flag,
     FIELD(keep_uniforms)},
    {"--verify", NULL, "run input and output, and write nothing if they differ", option_flag,
     FIELD(verify)},
    {"--link", NULL, "treat the files as one program, and drop unread varyings", option_flag,
     FIELD(link)},
    {"--unlinked", NULL, "keep all that other units of the stage may use", option_flag,
     FIELD(unlinked)},
    {"-MD", NULL, "also write a Makefile rule for each output, to OUTPUT.d", option_flag,
     FIELD(writes_depfile)},
    {"-MF", "FILE", "write the rule for -o there instead", option_text, FIELD(depfile)},
    THREADS_OPTION(FIELD(threads)),
    {0},
};

static const OptionGroup GROUPS[] = {
    {"Options", OPTIONS, 0},
    {"Optimizer", OPTIMIZER_OPTIONS, FIELD(compile)},
    {"SPIR-V", SPIRV_OPTIONS, FIELD(spirv)},
    COMPILE_OPTION_GROUPS(FIELD(compile)),
    {0},
};

/* The inputs that one job turns into one program. */
typedef struct Task {
    Opt *opt; /* only its `renames` and `moves` change, and then one job runs at a time */
    Job *job;
    size_t first;
    size_t count;
} Task;

static bool is_binary(const Opt *opt)
{
    return opt->format == SHALE_FORMAT_SPIRV && !opt->array_name && !opt->preprocess_only;
}

static ExitStatus write_depfile(const Task *task, const char *target)
{
    const Opt *opt = task->opt;
    Buffer path = {0};
    buffer_format(&path, opt->depfile ? "%s" : "%s.d", opt->depfile ? opt->depfile : target);
    Buffer rule = {0};
    includes_add_rule(&task->job->compiler->includes, target, opt->inputs.items + task->first,
                      task->count, &rule);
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
    ShaleSource source; /* its text lasts only if no later file is read */
    ShaleText text;
} StageOutput;

static ExitStatus compile_inputs(const Task *task, StageOutput *stages, size_t *stage_count)
{
    Compiler *compiler = task->job->compiler;
    Buffer *messages = &task->job->messages;
    ExitStatus worst = EXIT_OK;
    for (size_t i = task->first; i < task->first + task->count; i++) {
        ShaleSource source;
        ExitStatus status = compiler_read(compiler, task->opt->inputs.items[i], &source, messages);
        if (status == EXIT_OK) {
            bool is_first = !shale_has_stage(compiler->program, source.stage);
            status = compiler_add_source(compiler, &source, messages);
            if (is_first && status == EXIT_OK)
                stages[(*stage_count)++] = (StageOutput){.input = i, .source = source};
        }
        worst = exit_worse(worst, status);
    }
    return worst;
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

static ExitStatus translate(const Task *task, StageOutput *stages, size_t stage_count)
{
    Opt *opt = task->opt;
    Compiler *compiler = task->job->compiler;
    Buffer *messages = &task->job->messages;
    ExitStatus status = EXIT_OK;
    if (opt->format != SHALE_FORMAT_AST) {
        bool needs_locations = opt->format == SHALE_FORMAT_SPIRV ||
                               opt->format == SHALE_FORMAT_LLVM ||
                               (version_is_for_vulkan(opt->version) && !opt->compile.vulkan);
        uint64_t alone = needs_locations ? SHALE_LINK_SEPARABLE : SHALE_LINK_STAGES_APART;
        ShaleLinkOptions link = {sizeof link,
                                 (opt->link ? 0 : alone) | (opt->unlinked ? SHALE_LINK_OPEN : 0)};
        status = compiler_status(compiler, shale_link(compiler->program, &link), messages);
        if (status == EXIT_OK) status = compiler_optimize(compiler, messages);
    }
    ShaleEmitOptions options = emit_options(opt);
    for (size_t i = 0; i < stage_count && status == EXIT_OK; i++) {
        status = emit_stage(task, stages[i].source.stage, options, &stages[i].text);
        if (status == EXIT_OK && opt->verify)
            status = verify_printed(&opt->compile, &stages[i].source, &options, stages[i].text,
                                    messages);
    }
    return status;
}

static ExitStatus optimize(const Task *task)
{
    const Opt *opt = task->opt;
    StageOutput stages[SHALE_STAGE_COUNT];
    size_t stage_count = 0;
    ExitStatus status = compile_inputs(task, stages, &stage_count);
    if (status == EXIT_OK && stage_count > 1 && opt->output)
        return report_error(&task->job->messages, "-o holds one stage; use --out-dir for several");
    if (status == EXIT_OK && stage_count > 1 && !opt->outputs.count && is_binary(opt))
        return report_error(&task->job->messages, "several modules need --out-dir");
    if (status == EXIT_OK) status = translate(task, stages, stage_count);

    for (size_t i = 0; i < stage_count && status == EXIT_OK; i++) {
        if (stage_count > 1 && !opt->outputs.count)
            buffer_format(&task->job->output, "%s// %s shader\n", i ? "\n" : "",
                          shale_stage_name(stages[i].source.stage));
        status = deliver(task, stages[i].input, stages[i].text);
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

static ExitStatus run_job(void *user, Job *job)
{
    Opt *opt = user;
    Task task = {opt, job, job->index, opt->link ? opt->inputs.count : 1};
    if (path_has_suffix(opt->inputs.items[task.first], ".shader_test")) return rewrite_test(&task);
    ExitStatus status = opt->preprocess_only ? preprocess(&task) : optimize(&task);
    compiler_report(job->compiler, &job->messages);
    return status;
}

static void refuse_together(bool has_first, const char *first, bool has_second, const char *second)
{
    if (has_first && has_second) report_usage("give %s or %s, not both", first, second);
}

static void check_spirv_usage(const Opt *opt)
{
    const char *option = spirv_given_option(&opt->spirv);
    bool is_spirv = opt->format == SHALE_FORMAT_SPIRV;
    if (option && !is_spirv) report_usage("%s needs --emit spirv", option);
    refuse_together(opt->unlinked, "--unlinked", is_spirv, "--emit spirv");
    refuse_together(opt->unlinked, "--unlinked", version_is_for_vulkan(opt->version),
                    "a version for Vulkan");
    refuse_together(opt->spirv.lines, "-g", opt->compile.minify, "--minify");
    bool is_printed = opt->output ? strcmp(opt->output, "-") == 0 : !opt->output_folder;
    if (is_binary(opt) && is_printed && isatty(STDOUT_FILENO))
        report_usage("SPIR-V is binary, and is not written to a terminal; give -o FILE");
}

static void check_usage(const Opt *opt)
{
    bool is_glsl = opt->format == SHALE_FORMAT_GLSL;
    if (!opt->inputs.count) report_usage("no file to optimize; see 'shale opt --help'");
    refuse_together(opt->output, "-o", opt->output_folder, "--out-dir");
    refuse_together(opt->preprocess_only, "-E", opt->link, "--link");
    refuse_together(opt->rename_map, "--rename-map", !is_glsl, "--emit");
    refuse_together(opt->compile.minify, "--minify", opt->format == SHALE_FORMAT_METAL,
                    "--emit metal");
    /* These change the interface or leave no whole shader, so there is nothing to compare. */
    refuse_together(opt->verify, "--verify", opt->link, "--link");
    refuse_together(opt->verify, "--verify", opt->unlinked, "--unlinked");
    refuse_together(opt->verify, "--verify", opt->preprocess_only, "-E");
    refuse_together(opt->verify, "--verify", !is_glsl, "--emit");
    refuse_together(opt->verify, "--verify", opt->rename_map, "--rename-map");
    refuse_together(opt->version, "--to", !is_glsl, "--emit");
    refuse_together(opt->version, "--to", opt->preprocess_only, "-E");

    if (opt->flatten_blocks && !opt->version) report_usage("--flatten-blocks needs --to");
    if (opt->moves_path && !opt->version) report_usage("--moves needs --to");
    if (opt->moves_path && opt->inputs.count > 1 && !opt->link)
        report_usage("--moves needs one file, or --link");
    if (opt->entry && opt->format != SHALE_FORMAT_METAL) report_usage("--entry needs --emit metal");
    if (opt->rename_map && !opt->compile.minify) report_usage("--rename-map needs --minify");
    if (opt->inputs.count > 1 && !opt->link && !opt->output_folder)
        report_usage("several files need --out-dir, or --link if they are one program");
    if (opt->depfile && !opt->output) report_usage("-MF needs -o");
    if (opt->writes_depfile && !opt->output && !opt->output_folder)
        report_usage("-MD needs -o or --out-dir");
}

static void plan_outputs(Opt *opt)
{
    opt->writes_depfile |= opt->depfile != NULL;

    if (opt->output_folder)
        opt->outputs =
            outputs_in_folder(&opt->inputs, opt->output_folder, opt->array_name ? ".h" : "");
    if (opt->output_folder && opt->writes_depfile) {
        Strings depfiles =
            outputs_in_folder(&opt->inputs, opt->output_folder, opt->array_name ? ".h.d" : ".d");
        outputs_refuse_overwriting(&opt->inputs, depfiles.items, depfiles.count);
        strings_free(&depfiles);
    }
    if (opt->output) strings_add(&opt->outputs, opt->output, strlen(opt->output));
    outputs_refuse_overwriting(&opt->inputs, opt->outputs.items, opt->outputs.count);
    if (opt->inputs.count > 1 && !opt->link)
        outputs_spare_includes(&opt->inputs, &opt->outputs, &opt->compile, opt->threads);
    outputs_refuse_overwriting(&opt->inputs, &opt->depfile, opt->depfile != NULL);
    outputs_refuse_same(opt->output, opt->depfile);
    outputs_refuse_same(opt->output, opt->rename_map);
    outputs_refuse_same(opt->depfile, opt->rename_map);
    outputs_refuse_overwriting(&opt->inputs, &opt->moves_path, opt->moves_path != NULL);
    outputs_refuse_same(opt->moves_path, opt->depfile);
    outputs_refuse_same(opt->moves_path, opt->rename_map);
    for (size_t i = 0; i < opt->outputs.count; i++)
        outputs_refuse_same(opt->moves_path, opt->outputs.items[i]);
}

static ExitStatus run_jobs(Opt *opt)
{
    FileIdentity identity;
    if (opt->rename_map && file_identify(opt->rename_map, &identity) &&
        file_read_text(opt->rename_map, &opt->renames, NULL) != EXIT_OK)
        return EXIT_TROUBLE;
    size_t length_before = opt->renames.length;
    ExitStatus status = batch_run(&(Batch){.count = opt->link ? 1 : opt->inputs.count,
                                           .threads = opt->rename_map ? 1 : opt->threads,
                                           .settings = &opt->compile,
                                           .run = run_job,
                                           .user = opt});
    if (opt->moves_path && status == EXIT_OK)
        status = file_write(opt->moves_path, opt->moves.bytes, opt->moves.length, NULL);
    if (opt->renames.length == length_before) return status;
    file_allow_replacing(opt->rename_map);
    return exit_worse(status,
                      file_write(opt->rename_map, opt->renames.bytes, opt->renames.length, NULL));
}

static ExitStatus run(const Strings *arguments)
{
    Opt opt = {0};
    opt.inputs = options_parse(&OPT_COMMAND, arguments, &opt);
    opt.compile.across_stages = opt.link;
    check_usage(&opt);
    check_spirv_usage(&opt);
    plan_outputs(&opt);
    ExitStatus status = run_jobs(&opt);
    buffer_free(&opt.renames);
    buffer_free(&opt.moves);
    strings_free(&opt.inputs);
    strings_free(&opt.outputs);
    compile_settings_free(&opt.compile);
    return status;
}

const Command OPT_COMMAND = {
    .name = "opt",
    .summary = "optimize, minify or translate shaders",
    .operands = "FILE...",
    .description = "Prints a shader that computes the same with less work, in any GLSL version.\n"
                   "Nothing is written for a file that has errors.  '-' is standard input.\n",
    .examples = "  shale opt water.frag\n"
                "  shale opt --minify -D QUALITY=2 water.frag -o water.min.frag\n"
                "  shale opt --to 300es water.frag\n"
                "  shale opt --emit spirv --flip-y water.vert -o water.vert.spv\n"
                "  shale opt --out-dir optimized @shaders.txt\n",
    .groups = GROUPS,
    .run = run,
};
