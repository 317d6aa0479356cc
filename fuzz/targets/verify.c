/* verify.c - looks for wrong code: runs each stage as written, and as optimized and printed. */
#include "targets/input.h"

#include "shale/verify.h"

enum { ROUNDS = 2 };

static void compare(ShaleProgram *written, ShaleProgram *printed, ShaleStage stage)
{
    ShaleVerifyOptions options = {.size = sizeof options, .rounds = ROUNDS};
    ShaleVerification result = {.size = sizeof result};
    ShaleStatus status = shale_verify(written, printed, stage, &options, &result);
    if (status != SHALE_ERROR_UNSUPPORTED && check_status(written, status) &&
        result.difference.length)
        fuzz_fail("the output differs: %s", result.difference.bytes);
}

static bool run(const char *text, size_t length)
{
    Input input = input_split(text, length);
    if (input_has(&input, "open") || input_has(&input, "across") || input_has(&input, "rename"))
        return false;
    ShaleProgram *optimized = input_link(&input);
    if (!optimized) return false;
    ShaleProgram *printed =
        input_optimize(&input, optimized) ? input_round_trip(&input, optimized, NULL) : NULL;
    ShaleProgram *written = input_link(&input);
    for (ShaleStage stage = 0; stage < SHALE_STAGE_COUNT && printed; stage++)
        if (shale_has_stage(written, stage)) compare(written, printed, stage);
    shale_program_free(written);
    shale_program_free(optimized);
    shale_program_free(printed);
    return true;
}

const FuzzTarget FUZZ_VERIFY = {"verify", run, LANGUAGE_GLSL};
