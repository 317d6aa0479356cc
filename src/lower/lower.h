/* lower.h - from the AST of a linked stage to the IR. */
#ifndef SHALE_LOWER_LOWER_H
#define SHALE_LOWER_LOWER_H

#include "front/ast.h"
#include "ir/ir.h"

/* Lowers `main`, the subroutines, and what they call.  The unit must be linked and free of errors.
 * Variables stay in memory, and nothing is simplified that could change a bit. */
NEVER_NULL Module *lower_unit(Context *context, Types *types, const Unit *unit);

/* The same for a unit that others will join later: every function is kept, and none is missed. */
NEVER_NULL Module *lower_lone_unit(Context *context, Types *types, const Unit *unit);

#endif
