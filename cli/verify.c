/* verify.c - `shale verify`: runs two shaders and compares their results. */
#include "compile/verifier.h"

#include <stdio.h>

typedef struct Verify {
    CompileSettings compile;
    bool exact;
    uint32_t rounds;
    uint32_t seed;
} Verify;

static const Option OPTIONS[] = {
    {"--exact", NULL, "count rounding as a difference too", option_flag, offsetof(Verify, exact)},
    {"--rounds", "N", "try N batches of 64 inputs (default: while they reach new code)",
     option_count, offsetof(Verify, rounds)},
    {"--seed", "N", "try other inputs", option_number, offsetof(Verify, seed)},
    {0},
};

static const OptionGroup GROUPS[] = {
    {"Options", OPTIONS, 0},
    COMPILE_OPTION_GROUPS(offsetof(Verify, compile)),
    {0},
};

static ExitStatus build_file(Compiler *compiler, const char *path, ShaleStage *stage)
{
    ShaleSource source;
    ExitStatus status = compiler_read(compiler, path, &source, NULL);
    *stage = source.stage;
    return status == EXIT_OK ? verify_build(compiler, &(Sources){&source, 1}, false, NULL) : status;
}

static void print_result(const ShaleVerification *result)
{
    if (result->difference.length)
        printf("different: %s", result->difference.bytes);
    else if (result->inputs)
        puts("no difference found");
    else
        puts("nothing compared: the first shader ended on none of the inputs tried");

    printf("%u inputs reached %u of %u branches", result->inputs, result->branches_reached,
           result->branches);
    if (result->rounding_inputs) printf("; %u differed only by rounding", result->rounding_inputs);
    putchar('\n');
}

static ExitStatus verify_files(const Verify *verify, Compiler *first, Compiler *second,
                               const Strings *paths)
{
    ShaleStage stage;
    ShaleStage other_stage;
    ExitStatus status = build_file(first, paths->items[0], &stage);
    status = exit_worse(status, build_file(second, paths->items[1], &other_stage));
    if (status != EXIT_OK) return status;
    if (stage != other_stage)
        return report_error(NULL, "cannot compare a %s shader with a %s shader",
                            shale_stage_name(stage), shale_stage_name(other_stage));

    ShaleVerifyOptions options = {.size = sizeof options,
                                  .flags = verify->exact ? SHALE_VERIFY_EXACT : 0,
                                  .rounds = verify->rounds,
                                  .seed = verify->seed};
    ShaleVerification result;
    status = verify_stage(first, second, stage, &options, &result, NULL);
    if (status != EXIT_OK) return status;
    print_result(&result);
    return result.difference.length ? EXIT_WRONG : EXIT_OK;
}

static ExitStatus run(const Strings *arguments)
{
    Verify verify = {0};
    Strings paths = options_parse(&VERIFY_COMMAND, arguments, &verify);
    if (paths.count != 2) report_usage("give two files to compare; see 'shale verify --help'");

    Compiler first;
    Compiler second;
    compiler_open(&first, &verify.compile);
    compiler_open(&second, &verify.compile);
    ExitStatus status = verify_files(&verify, &first, &second, &paths);
    compiler_close(&first);
    compiler_close(&second);
    strings_free(&paths);
    compile_settings_free(&verify.compile);
    return status;
}

const Command VERIFY_COMMAND = {
    .name = "verify",
    .summary = "look for an input on which two shaders differ",
    .operands = "FIRST SECOND",
    .description = "Runs two shaders of one stage on the same generated inputs, and compares all\n"
                   "that they write.  Exits with 1, and shows the input, if they differ by more\n"
                   "than rounding.  Where the first is undefined, the second may do anything.\n",
    .examples = "  shale verify water.frag water.min.frag\n"
                "  shale verify --rounds 10000 before.comp after.comp\n",
    .groups = GROUPS,
    .run = run,
};
