/* verifier.c - builds the two sides of a comparison, and reports on a printed shader that fails. */
#include "compile/verifier.h"

#include "compile/optimizer.h"

void pair_open(Pair *pair, const CompileSettings *settings)
{
    compiler_open(&pair->first, settings);
    compiler_open(&pair->second, settings);
}

void pair_close(Pair *pair)
{
    compiler_close(&pair->first);
    compiler_close(&pair->second);
}

ExitStatus pair_build(Compiler *compiler, const ShaleSource *source, bool needs_locations,
                      Buffer *messages)
{
    ShaleLinkOptions link = {sizeof link, needs_locations ? 0 : SHALE_LINK_STAGES_APART};
    shale_set_warning(compiler->program, "all", false);
    ExitStatus status = compiler_add_source(compiler, source, messages);
    if (status == EXIT_OK)
        status = compiler_status(compiler, shale_link(compiler->program, &link), messages);
    compiler_report(compiler, messages);
    return status;
}

ExitStatus pair_compare(Pair *pair, ShaleStage stage, const ShaleVerifyOptions *options,
                        ShaleVerification *result, Buffer *messages)
{
    *result = (ShaleVerification){.size = sizeof *result};
    ShaleStatus status =
        shale_verify(pair->first.program, pair->second.program, stage, options, result);
    return compiler_status(&pair->first, status, messages);
}

ExitStatus verify_printed(const CompileSettings *settings, const ShaleSource *source,
                          const ShaleEmitOptions *how, ShaleText printed, Buffer *messages)
{
    /* The reference has its uniforms specialized, and is otherwise left as written. */
    CompileSettings as_written = *settings;
    as_written.skip_optimizer = true;
    Pair pair;
    pair_open(&pair, &as_written);
    /* The output has no macros left, and a -D could only capture one of its names. */
    pair.second.options.define_count = 0;
    if (how->version) {
        pair.second.options.flags &= ~(uint32_t)(SHALE_COMPILE_VULKAN | SHALE_COMPILE_WEBGL);
        if (version_is_for_vulkan(how->version)) pair.second.options.flags |= SHALE_COMPILE_VULKAN;
    }
    ShaleSource output = {sizeof output, source->stage, "<output>", printed.bytes, printed.length};
    ShaleVerifyOptions options = {
        .size = sizeof options, .version = how->version, .emit_flags = how->flags};
    ShaleVerification result = {0};

    ExitStatus status =
        pair_build(&pair.first, source, version_is_for_vulkan(how->version), messages);
    if (status == EXIT_OK) status = compiler_optimize(&pair.first, messages);
    if (status == EXIT_OK) status = pair_build(&pair.second, &output, false, messages);
    if (status == EXIT_OK) status = pair_compare(&pair, source->stage, &options, &result, messages);
    if (status != EXIT_OK || result.difference.length) {
        report_error(messages, "the output for '%s' failed verification, and was not written",
                     source->name);
        report_verbatim(messages, result.difference.bytes, result.difference.length);
        status = exit_worse(status, EXIT_WRONG);
    } else if (!result.inputs) {
        report_warning(messages, "'%s' was not verified: it ended on none of the inputs tried",
                       source->name);
    }
    pair_close(&pair);
    return status;
}
