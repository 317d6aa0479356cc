/* optimization.h - which optimizations may run. */
#ifndef SHALE_IR_OPTIMIZATION_H
#define SHALE_IR_OPTIMIZATION_H

#include "base/attributes.h"

typedef enum Optimization {
#define OPTIMIZATION(id, name) OPT_##id,
#include "ir/optimizations.def"
#undef OPTIMIZATION
    OPT_COUNT
} Optimization;

typedef uint32_t OptimizationSet;
#define OPT_BIT(optimization) ((OptimizationSet)1 << (optimization))
#define ALL_OPTIMIZATIONS (OPT_BIT(OPT_COUNT) - 1)

typedef struct Rules {
    OptimizationSet enabled;
    bool exact; /* leave out those that can change the bits of a result */
} Rules;

static inline bool rules_allow(Rules rules, Optimization optimization)
{
    return rules.enabled & OPT_BIT(optimization);
}

/* Those of the rules that fold constants and branches, with any in `also`. */
static inline Rules rules_that_tidy(Rules rules, OptimizationSet also)
{
    return (Rules){rules.enabled & (OPT_BIT(OPT_CONSTANTS) | OPT_BIT(OPT_BRANCHES) | also),
                   rules.exact};
}

/* Whether these are the rules of a pass that simplifies, rather than one that tidies. */
static inline bool rules_simplify(Rules rules)
{
    return rules.enabled & (OPT_BIT(OPT_BRANCHES) - OPT_BIT(OPT_SWIZZLES)); /* and those between */
}

#endif
