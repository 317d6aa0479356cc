/* schedule.c - the order of the passes. */
#include "opt/opt.h"

const char *opt_name(Optimization optimization)
{
    static const char names[][16] = {
#define OPTIMIZATION(id, name) name,
#include "ir/optimizations.def"
#undef OPTIMIZATION
    };
    return names[optimization];
}

void opt_module(Module *module, const OptOptions *options)
{
    (void)options;
    ir_order_functions(module);
}
