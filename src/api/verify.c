/* verify.c - shale_verify(): checks its arguments, and hands two modules to exec/verify. */
#include "shale/verify.h"

#include "api/translate.h"
#include "exec/verify/verify.h"

typedef struct Comparison {
    ShaleProgram *first;
    ShaleProgram *second;
    Stage stage;
    VerifyOptions options;
    TranslateOptions translation; /* of the first, if `is_interface_only` */
    VerifyResult result;
    ShaleText difference;
} Comparison;

static void lower_second(void *data)
{
    const Comparison *comparison = data;
    program_module(comparison->second, comparison->stage);
}

static void compare(void *data)
{
    Comparison *comparison = data;
    ShaleProgram *first = comparison->first;
    const Module *reference =
        comparison->translation.is_interface_only
            ? program_translate(first, comparison->stage, comparison->translation)
            : program_module(first, comparison->stage);
    if (!reference) return;
    Text report = text_open(&first->context.arena);
    comparison->result =
        verify_modules(&first->heap, reference, comparison->second->modules[comparison->stage],
                       &comparison->options, &report);
    comparison->difference = api_text(&report);
}

static ShaleStatus run_comparison(Comparison *comparison, ShaleStage stage)
{
    ShaleStatus status = program_require_stage(comparison->first, PHASE_LINKED, stage);
    if (!status) status = program_require_whole(comparison->first);
    if (status) return status;
    status = program_require_stage(comparison->second, PHASE_LINKED, stage);
    if (!status) status = program_require_whole(comparison->second);
    if (!status) status = program_run(comparison->second, lower_second, comparison);
    if (status)
        return program_refuse(comparison->first, status, "the second program: %s",
                              shale_status_text(status));

    status = program_run(comparison->first, compare, comparison);
    if (status || comparison->result.verdict != VERDICT_TOO_LARGE) return status;
    return program_refuse(comparison->first, SHALE_ERROR_UNSUPPORTED,
                          "a shader is too large to run: it is past the limit %s",
                          limit_name(comparison->result.passed_limit));
}

ShaleStatus shale_verify(ShaleProgram *first, ShaleProgram *second, ShaleStage stage,
                         const ShaleVerifyOptions *options, ShaleVerification *result)
{
    ShaleVerification found = {.difference = {"", 0}};
    if (!api_write_struct(result, &found, sizeof found))
        return program_refuse(first, SHALE_ERROR_ARGUMENT, API_NO_OUTPUT);
    ShaleVerifyOptions given;
    if (!api_read_struct(&given, sizeof given, options) ||
        given.flags & ~(uint32_t)SHALE_VERIFY_EXACT)
        return program_refuse(first, SHALE_ERROR_ARGUMENT, API_BAD_OPTIONS);

    Comparison comparison = {
        .first = first,
        .second = second,
        .stage = (Stage)stage,
        .options = {given.flags & SHALE_VERIFY_EXACT, given.rounds, given.seed},
    };
    comparison.translation.is_interface_only = given.version;
    comparison.translation.flattens_blocks = given.emit_flags & SHALE_EMIT_FLATTEN_BLOCKS;
    ShaleStatus status = program_require(first, PHASE_LINKED);
    if (!status && given.version)
        status = program_read_target(first, given.version, &comparison.translation);
    if (!status) status = run_comparison(&comparison, stage);
    if (status) return status;
    found.difference = comparison.difference;
    found.inputs = comparison.result.inputs;
    found.rounding_inputs = comparison.result.rounding_inputs;
    found.branches = comparison.result.branches;
    found.branches_reached = comparison.result.branches_reached;
    api_write_struct(result, &found, sizeof found);
    return SHALE_OK;
}
