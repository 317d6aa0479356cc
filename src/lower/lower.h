/* lower.h - from the AST of a linked stage to the IR. */
#ifndef SHALE_LOWER_LOWER_H
#define SHALE_LOWER_LOWER_H

#include "front/ast.h"
#include "ir/ir.h"

typedef struct LowerOptions {
    bool is_lone_unit; /* others will join it later: every function is kept, and none is missed */
    /* A local with no irregular writes becomes its value at once, which spares the optimizer
     * much of its input.  Otherwise every variable stays in memory. */
    bool binds_values;
    bool is_probed; /* for a debugger: see ir/probe.h.  Only then is the unit's entry lowered. */
} LowerOptions;

/* The uniform that holds the argument for the entry's parameter of this number. */
#define ENTRY_ARGUMENT_NAME "gl_Argument%u"

/* Lowers `main`, the subroutines, and what they call.  The unit must be linked and free of errors.
 * Nothing is simplified that could change a bit. */
NEVER_NULL Module *lower_unit(Context *context, Types *types, const Unit *unit,
                              LowerOptions options);

#endif
