/* opt.h - the optimizer. */
#ifndef SHALE_OPT_OPT_H
#define SHALE_OPT_OPT_H

#include "ir/ir.h"

typedef struct OptOptions {
    bool exact;            /* change no bit of any result */
    uint32_t unroll_limit; /* the most rounds of a loop that is unrolled */
} OptOptions;

enum { OPT_DEFAULT_UNROLL_LIMIT = 32 };

void opt_module(Module *module, const OptOptions *options);

#endif
