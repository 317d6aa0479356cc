/* vec4_machine.c - puts .shader_test files through the vec4 back end.
 *
 *     vec4_machine [-O0] HARDWARE FILE...      runs them on the machine of support/vec4/
 *     vec4_machine [-O0] --arb FOLDER FILE...  writes FOLDER/N.shader_test, for piglit's runner
 *
 * Prints `pass`, `fail`, `refused` or `written`, the path and a reason for each, and exits with 1
 * if any failed. */
#include "compile/optimizer.h"
#include "io/files.h"
#include "support/vec4/machine.h"
#include "test/test.h"

#include <stdio.h>
#include <string.h>

static const Keyword HARDWARE[] = {
    {"full", 0},
    {"no-loops", SHALE_VEC4_LACKS_LOOPS | SHALE_VEC4_LACKS_ADDRESSING},
    {"arb", SHALE_VEC4_LACKS_BRANCHES}, /* and all else that ARB programs lack */
    {0},
};

typedef struct Bench {
    Compiler compiler;
    Compiler machine_compiler;
    uint32_t lacks;
    const char *folder;
} Bench;

static bool generate(Bench *bench, Script *script, StageCodes codes)
{
    ShaleProgram *program = bench->compiler.program;
    Buffer messages = {0};
    bool is_good = compiler_optimize(&bench->compiler, &messages) == EXIT_OK;
    buffer_free(&messages);
    for (ShaleStage stage = 0; stage < SHALE_STAGE_COUNT && is_good; stage++) {
        ShaleVec4Options options = {sizeof options, .lacks = bench->lacks};
        if (bench->lacks & SHALE_VEC4_LACKS_BRANCHES) shale_vec4_arb_options(stage, &options);
        if (shale_has_stage(program, stage))
            is_good = shale_vec4_generate(program, stage, &options, &codes[stage]) == SHALE_OK;
    }
    if (!is_good) add_first_error(&script->problem, program, "", 0);
    return is_good;
}

static const char *run_converted(Bench *bench, Script *script, const Buffer *text, int number)
{
    if (bench->folder) {
        Buffer path = {0};
        buffer_format(&path, "%s/%d.shader_test", bench->folder, number);
        ExitStatus status = file_write_with_folders(path.bytes, text->bytes, text->length, NULL);
        buffer_add_string(&script->problem, path.bytes);
        buffer_free(&path);
        return status == EXIT_OK ? "written" : "fail";
    }
    ShaleDeviceOptions device = {sizeof device, SHALE_ENGINE_INTERPRETER, .threads = 1};
    compiler_reset(&bench->machine_compiler);
    Test test = {script->path, text->bytes, text->length, &bench->machine_compiler,
                 .device = &device};
    return session_run(&test, &script->problem) == VERDICT_PASS ? "pass" : "fail";
}

static bool try_file(Bench *bench, const char *path, int number)
{
    Buffer file = {0};
    Buffer converted = {0};
    Script script = {0};
    StageCodes codes = {0};
    Compiler *compiler = &bench->compiler;
    compiler_reset(compiler);
    const char *verdict = "fail";
    if (file_read_text(path, &file, NULL) != EXIT_OK ||
        !script_open(&script, path, buffer_string(&file), file.length, compiler) ||
        !script_compile(&script, compiler) || !script_link(&script, compiler)) {
        /* The problem says why. */
    } else if (!generate(bench, &script, codes)) {
        verdict = "refused";
    } else if (convert_test(&converted, &script, compiler->program, codes, bench->folder)) {
        verdict = run_converted(bench, &script, &converted, number);
    } else if (bench->folder) {
        verdict = "refused";
    }
    printf("%s %s%s%s\n", verdict, path, script.problem.length ? " " : "",
           buffer_string(&script.problem));
    script_close(&script);
    buffer_free(&converted);
    buffer_free(&file);
    return strcmp(verdict, "fail") != 0;
}

int main(int count, char **arguments)
{
    int next = 1;
    CompileSettings settings = {.no_warnings = true};
    CompileSettings machine_settings = {.no_warnings = true, .exact = true};
    settings.skip_optimizer = next < count && strcmp(arguments[next], "-O0") == 0;
    next += settings.skip_optimizer;
    Bench bench = {.lacks = UINT32_MAX};
    const char *mode = next < count ? arguments[next] : "";
    for (const Keyword *kind = HARDWARE; kind->word; kind++)
        if (strcmp(mode, kind->word) == 0) bench.lacks = (uint32_t)kind->value;
    if (strcmp(mode, "--arb") == 0 && next + 1 < count) {
        bench.lacks = SHALE_VEC4_LACKS_BRANCHES;
        bench.folder = arguments[++next];
    }
    if (bench.lacks == UINT32_MAX) {
        fputs("usage: vec4_machine [-O0] full|no-loops|arb|--arb FOLDER FILE...\n", stderr);
        return EXIT_TROUBLE;
    }
    compiler_open(&bench.compiler, &settings);
    compiler_open(&bench.machine_compiler, &machine_settings);
    bool all_good = true;
    for (int i = next + 1; i < count; i++)
        all_good &= try_file(&bench, arguments[i], i - next);
    compiler_close(&bench.machine_compiler);
    compiler_close(&bench.compiler);
    return all_good ? EXIT_OK : EXIT_WRONG;
}
