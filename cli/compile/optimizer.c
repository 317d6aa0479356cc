/* optimizer.c - from the optimizer's flags to shale_optimize(). */
#include "compile/optimizer.h"

#include <string.h>

static const char *read_level(const Option *option, const char *text, void *field)
{
    (void)option;
    *(bool *)field = strcmp(text, "0") == 0;
    return strlen(text) == 1 && strchr("0123", *text) ? NULL : "0 or 1";
}

static const char *read_specialization(const Option *option, const char *text, void *field)
{
    return strchr(text, '=') ? option_list(option, text, field) : option->value;
}

#define FIELD(name) offsetof(CompileSettings, name)

const Option OPTIMIZER_OPTIONS[] = {
    {"-O", "LEVEL", "-O0 does not optimize; -O1, the default, does all", read_level,
     FIELD(skip_optimizer)},
    {"--exact", NULL, "change no bit of any result", option_flag, FIELD(exact)},
    {"--unroll", "N", "unroll loops of at most N rounds", option_count, FIELD(unroll_limit)},
    {"--specialize", "NAME=VALUE",
     "fix a uniform, or a specialization constant by its name or id:\n"
     "quality=2, tint=1,0.5,0",
     read_specialization, FIELD(specializations)},
    {"--disable", "PASS,...", "switch optimizations off; see 'shale list passes'", option_names,
     FIELD(passes_off)},
    {"--dump-after", "PASS", "show the IR after each run of a pass, on standard error", option_text,
     FIELD(dump_after)},
    {0},
};

static ShaleStatus specialize(ShaleProgram *program, const char *assignment)
{
    Buffer name = {0};
    buffer_add(&name, assignment, strcspn(assignment, "="));
    ShaleStatus status = shale_specialize(program, name.bytes, assignment + name.length + 1);
    buffer_free(&name);
    return status;
}

ExitStatus compiler_optimize(Compiler *compiler, Buffer *messages)
{
    const CompileSettings *settings = compiler->settings;
    ShaleStatus status = SHALE_OK;
    for (size_t i = 0; i < settings->specializations.count && status == SHALE_OK; i++)
        status = specialize(compiler->program, settings->specializations.items[i]);

    ShaleText dump = {0};
    ShaleOptimizeOptions options = {
        .size = sizeof options,
        .flags = (settings->exact ? SHALE_OPTIMIZE_EXACT : 0) |
                 (settings->minify ? SHALE_OPTIMIZE_SIZE : 0) |
                 (settings->for_running ? SHALE_OPTIMIZE_FOR_RUNNING : 0) |
                 (settings->across_stages ? SHALE_OPTIMIZE_ACROSS_STAGES : 0),
        .unroll_limit = settings->unroll_limit,
        .dump_after = settings->dump_after,
        .dump = settings->dump_after ? &dump : NULL,
    };
    if (status == SHALE_OK && !settings->skip_optimizer)
        status = shale_optimize(compiler->program, &options);
    report_verbatim(messages, dump.bytes, dump.length);
    return compiler_status(compiler, status, messages);
}
