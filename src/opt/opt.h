/* opt.h - the optimizer. */
#ifndef SHALE_OPT_OPT_H
#define SHALE_OPT_OPT_H

#include "ir/ir.h"
#include "ir/optimization.h"
#include "link/link.h"

typedef struct OptOptions {
    bool exact;       /* change no bit of any result */
    bool favour_size; /* inline and unroll only what makes the text shorter */
    bool for_running; /* the result goes to exec/, where copies cost compile time and gain little */
    uint32_t unroll_limit; /* the most rounds of a loop that is unrolled */
    OptimizationSet disabled;
    /* If not NULL, gets a dump of the module each time that the pass `dump_after` has run. */
    Text *dump;
    Optimization dump_after;
} OptOptions;

enum { OPT_DEFAULT_UNROLL_LIMIT = 32 };

void opt_module(Module *module, const OptOptions *options);

/* Optimizes the varyings between the optimized stages of a program, each NULL where it lacks one.
 * The stages must have been matched by the linker, and then work only with each other. */
void opt_across_stages(const Program *program, Module *const modules[STAGE_COUNT],
                       const OptOptions *options);

/* For targets that cannot pass samplers and their kin: inlines the functions that take any, and no
 * others, as far as the limit MaxGrowth allows. */
void opt_inline_opaque(Module *module);

/* The name in ir/optimizations.def. */
const char *opt_name(Optimization optimization);

#endif
