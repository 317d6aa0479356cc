/* optimizer.c - from the optimizer's flags to shale_optimize(). */
#include "optimizer.h"

#include <string.h>

static const char *read_level(const Option *option, const char *text, void *field)
{
    (void)option;
    *(bool *)field = strcmp(text, "0") == 0;
    return strlen(text) == 1 && strchr("0123", *text) ? NULL : "0 or 1";
}

#define FIELD(name) offsetof(CompileSettings, name)

const Option OPTIMIZER_OPTIONS[] = {
    {"-O", "LEVEL", "-O0 does not optimize; -O1, the default, does all", read_level,
     FIELD(skip_optimizer)},
    {"--exact", NULL, "change no bit of any result", option_flag, FIELD(exact)},
    {"--unroll", "N", "unroll loops of at most N rounds", option_count, FIELD(unroll_limit)},
    {0},
};

ExitStatus compiler_optimize(Compiler *compiler, Buffer *messages)
{
    const CompileSettings *settings = compiler->settings;
    if (settings->skip_optimizer) return EXIT_OK;
    ShaleOptimizeOptions options = {
        .size = sizeof options,
        .flags = settings->exact ? SHALE_OPTIMIZE_EXACT : 0,
        .unroll_limit = settings->unroll_limit,
    };
    return compiler_status(compiler, shale_optimize(compiler->program, &options), messages);
}
