/* verifier.c - builds the sides of a comparison, and reports on a printed program that fails.
 *
 * The library compares one stage at a time, and optimizing across stages changes what passes
 * between them.  So under --link there are two comparisons, one on each side of that step: of the
 * inputs with what the optimizer makes of each stage alone, and of the final program with its text.
 */
#include "compile/verifier.h"

#include "compile/optimizer.h"

#include <string.h>

void sources_add(Sources *sources, const ShaleSource *source)
{
    sources->items = memory_grow(sources->items, sources->count, sizeof *source);
    ShaleSource *copy = &sources->items[sources->count++];
    *copy = *source;
    copy->text = memcpy(memory_new(source->length, 1), source->text, source->length);
}

void sources_free(Sources *sources)
{
    for (size_t i = 0; i < sources->count; i++)
        memory_free((void *)sources->items[i].text);
    memory_free(sources->items);
}

ExitStatus verify_build(Compiler *compiler, const Sources *sources, bool links_whole,
                        Buffer *messages)
{
    ShaleLinkOptions link = {sizeof link, links_whole ? 0 : SHALE_LINK_STAGES_APART};
    shale_set_warning(compiler->program, "all", false);
    ExitStatus status = EXIT_OK;
    for (size_t i = 0; i < sources->count && status == EXIT_OK; i++)
        status = compiler_add_source(compiler, &sources->items[i], messages);
    if (status == EXIT_OK)
        status = compiler_status(compiler, shale_link(compiler->program, &link), messages);
    compiler_report(compiler, messages);
    return status;
}

ExitStatus verify_stage(Compiler *reference, Compiler *other, ShaleStage stage,
                        const ShaleVerifyOptions *options, ShaleVerification *result,
                        Buffer *messages)
{
    *result = (ShaleVerification){.size = sizeof *result};
    ShaleStatus status = shale_verify(reference->program, other->program, stage, options, result);
    return compiler_status(reference, status, messages);
}

/* ---- What `shale opt` has printed ---- */

typedef struct Audit {
    const CompileSettings *settings;
    const Sources *inputs;
    const Sources *outputs;
    const ShaleEmitOptions *how;
    Buffer *messages;
    bool is_untried[SHALE_STAGE_COUNT]; /* it ended on none of the inputs */
} Audit;

/* A stage has the name of its first file. */
static const char *name_of(const Audit *audit, ShaleStage stage)
{
    const ShaleSource *source = audit->inputs->items;
    while (source->stage != stage)
        source++;
    return source->name;
}

static ExitStatus refuse(const Audit *audit, const char *name, ExitStatus status)
{
    report_error(audit->messages, "the output for '%s' failed verification, and was not written",
                 name);
    return exit_worse(status, EXIT_WRONG);
}

static ExitStatus build(const Audit *audit, Compiler *compiler, const Sources *sources,
                        bool needs_locations)
{
    bool links_whole = needs_locations || audit->settings->across_stages;
    ExitStatus status = verify_build(compiler, sources, links_whole, audit->messages);
    if (status == EXIT_OK && sources == audit->inputs)
        status = compiler_optimize(compiler, audit->messages);
    return status == EXIT_OK ? status : refuse(audit, audit->inputs->items[0].name, status);
}

static ExitStatus compare(Audit *audit, Compiler *reference, Compiler *other,
                          const ShaleVerifyOptions *options)
{
    for (size_t i = 0; i < audit->outputs->count; i++) {
        ShaleStage stage = audit->outputs->items[i].stage;
        ShaleVerification result;
        ExitStatus status =
            verify_stage(reference, other, stage, options, &result, audit->messages);
        if (status != EXIT_OK || result.difference.length) {
            status = refuse(audit, name_of(audit, stage), status);
            report_verbatim(audit->messages, result.difference.bytes, result.difference.length);
            return status;
        }
        audit->is_untried[stage] |= !result.inputs;
    }
    return EXIT_OK;
}

static ExitStatus compare_with_stages_alone(Audit *audit, Compiler *reference)
{
    CompileSettings settings = *audit->settings;
    settings.across_stages = false;
    settings.dump_after = NULL;
    Compiler optimized;
    compiler_open(&optimized, &settings);
    ExitStatus status = build(audit, &optimized, audit->inputs, false);
    if (status == EXIT_OK) status = compare(audit, reference, &optimized, NULL);
    compiler_close(&optimized);
    return status;
}

static ExitStatus compare_with_outputs(Audit *audit, Compiler *reference)
{
    const ShaleEmitOptions *how = audit->how;
    Compiler printed;
    compiler_open(&printed, audit->settings);
    /* The output has no macros left, and a -D could only capture one of its names. */
    printed.options.define_count = 0;
    if (how->version) {
        printed.options.flags &= ~(uint32_t)(SHALE_COMPILE_VULKAN | SHALE_COMPILE_WEBGL);
        if (version_is_for_vulkan(how->version)) printed.options.flags |= SHALE_COMPILE_VULKAN;
    }
    ShaleVerifyOptions options = {
        .size = sizeof options, .version = how->version, .emit_flags = how->flags};
    ExitStatus status = build(audit, &printed, audit->outputs, false);
    if (status == EXIT_OK) status = compare(audit, reference, &printed, &options);
    compiler_close(&printed);
    return status;
}

ExitStatus verify_printed(Compiler *printer, const Sources *inputs, const Sources *outputs,
                          const ShaleEmitOptions *how, Buffer *messages)
{
    Audit audit = {printer->settings, inputs, outputs, how, .messages = messages};
    bool is_linked = audit.settings->across_stages;
    /* The reference has its uniforms specialized, and is otherwise left as written. */
    CompileSettings as_written = *audit.settings;
    as_written.skip_optimizer = true;
    Compiler reference;
    compiler_open(&reference, &as_written);
    ExitStatus status = build(&audit, &reference, inputs, version_is_for_vulkan(how->version));
    if (status == EXIT_OK && is_linked) status = compare_with_stages_alone(&audit, &reference);
    if (status == EXIT_OK) status = compare_with_outputs(&audit, is_linked ? printer : &reference);
    compiler_close(&reference);

    for (ShaleStage stage = 0; stage < SHALE_STAGE_COUNT && status == EXIT_OK; stage++) {
        if (audit.is_untried[stage])
            report_warning(messages, "'%s' was not verified: it ended on none of the inputs tried",
                           name_of(&audit, stage));
    }
    return status;
}
