/* reflect.c - `shale reflect`: the interface and statistics of a program, as JSON. */
#include "compile/optimizer.h"
#include "compile/outputs.h"
#include "compile/spirv.h"

#include "shale/reflect.h"

typedef struct Reflect {
    CompileSettings compile;
    SpirvSettings spirv;
    const char *output;
    bool separable;
    bool assigns_bindings;
} Reflect;

static const Option OPTIONS[] = {
    {"-o, --output", "FILE", "write here instead of to standard output", option_text,
     offsetof(Reflect, output)},
    {"--separable", NULL, "link as a separable program", option_flag, offsetof(Reflect, separable)},
    {"--assign-bindings", NULL, "choose the bindings that the source leaves open", option_flag,
     offsetof(Reflect, assigns_bindings)},
    {0},
};

static const OptionGroup GROUPS[] = {
    {"Options", OPTIONS, 0},
    {"Optimizer", OPTIMIZER_OPTIONS, offsetof(Reflect, compile)},
    {"SPIR-V", SPIRV_OPTIONS, offsetof(Reflect, spirv)},
    COMPILE_OPTION_GROUPS(offsetof(Reflect, compile)),
    {0},
};

static ExitStatus describe(const Reflect *reflect, Compiler *compiler, ShaleText *json)
{
    if (spirv_given_option(&reflect->spirv)) {
        ShaleSpirvOptions options = spirv_options(&reflect->spirv);
        return compiler_status(compiler, shale_spirv_places_json(compiler->program, &options, json),
                               NULL);
    }
    ExitStatus status = compiler_optimize(compiler, NULL);
    if (status) return status;
    return compiler_status(compiler, shale_reflect_json(compiler->program, json), NULL);
}

static ExitStatus reflect_files(const Reflect *reflect, const Strings *paths)
{
    Compiler compiler;
    compiler_open(&compiler, &reflect->compile);
    ShaleLinkOptions link = {sizeof link,
                             (reflect->separable ? SHALE_LINK_SEPARABLE : 0) |
                                 (reflect->assigns_bindings ? SHALE_LINK_ASSIGN_BINDINGS : 0)};
    ShaleText json = {0};
    ExitStatus status = compiler_link_files(&compiler, paths, &link, NULL);
    if (!status) status = describe(reflect, &compiler, &json);
    compiler_report(&compiler, NULL);
    if (!status) status = file_write(reflect->output, json.bytes, json.length, NULL);
    compiler_close(&compiler);
    return status;
}

static ExitStatus run(const Strings *arguments)
{
    Reflect reflect = {.output = "-"};
    Strings paths = options_parse(&REFLECT_COMMAND, arguments, &reflect);
    if (!paths.count) report_usage("no file to reflect; see 'shale reflect --help'");
    outputs_refuse_overwriting(&paths, &reflect.output, 1);

    ExitStatus status = reflect_files(&reflect, &paths);
    strings_free(&paths);
    compile_settings_free(&reflect.compile);
    return status;
}

const Command REFLECT_COMMAND = {
    .name = "reflect",
    .summary = "print a program's inputs, outputs, uniforms and blocks as JSON",
    .operands = "FILE...",
    .description =
        "Links the files as one program, which may lack stages, and describes it.\n"
        "\"used\" and the statistics are those of the optimized program, unless -O0 is given.\n"
        "With any option of SPIR-V, it tells instead where that output expects everything.\n",
    .examples = "  shale reflect water.vert water.frag\n"
                "  shale reflect -DSHADOWS particles.comp -o particles.json\n",
    .groups = GROUPS,
    .run = run,
};
