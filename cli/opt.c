/* opt.c - `shale opt`: its options, which of them go together, and where the results will go. */
#include "compile/optimizer.h"
#include "compile/outputs.h"
#include "opt/job.h"

#include <string.h>
#include <unistd.h>

#define FIELD(name) offsetof(Opt, name)

static const struct {
    const char *format;
    const char *suffix;
} LANGUAGES[] = {{"spirv", ".spv"}, {"metal", ".metal"}, {"arb", ".arb"}};

static const char *read_target(const Option *option, const char *text, void *field)
{
    for (size_t i = 0; i < LENGTH_OF(LANGUAGES); i++) {
        if (strcmp(text, LANGUAGES[i].format) == 0)
            report_usage("--to takes a version of GLSL; did you mean --emit %s?", text);
    }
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
    {"-MP", NULL, "add an empty rule for each included file, which may then be deleted",
     option_flag, FIELD(writes_empty_rules)},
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
    if (opt_is_binary(opt) && is_printed && isatty(STDOUT_FILENO))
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
    if (opt->writes_empty_rules && !opt->writes_depfile && !opt->depfile)
        report_usage("-MP needs -MD or -MF");
}

/* The name of the output never chooses its format, as it does for some compilers. */
static void warn_of_suffix(const Opt *opt)
{
    if (!opt->output || opt->format != SHALE_FORMAT_GLSL) return;
    for (size_t i = 0; i < LENGTH_OF(LANGUAGES); i++) {
        if (path_has_suffix(opt->output, LANGUAGES[i].suffix))
            report_warning(NULL, "'%s' will hold GLSL; did you mean --emit %s?", opt->output,
                           LANGUAGES[i].format);
    }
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
                                           .run = opt_run_job,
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
    warn_of_suffix(&opt);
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
