/* adapt.h - rewrites a module into what SPIR-V can say, so that the writer only encodes.
 *
 * The result keeps the rules of ir.h.  Its interface variables are those of the plan.  It has no
 * subroutines, and no function that takes a sampler or its kin: such a value is a LOAD of a uniform
 * or of an element of one, or a COMBINE of those. */
#ifndef SHALE_EMIT_SPIRV_ADAPT_H
#define SHALE_EMIT_SPIRV_ADAPT_H

#include "emit/spirv/plan.h"
#include "ir/rebuild.h"

/* A new module, whose functions' storage the caller closes.  Its `interface` is the source's. */
NEVER_NULL Module *spirv_adapt(const Plan *plan, const Module *source);

/* ---- Its steps ---- */

#define ADAPTING_RULES ((Rules){.enabled = OPT_BIT(OPT_CONSTANTS), .exact = true})

/* subroutines.c: turns each CALL_SUBROUTINE into a switch over the functions that it may call. */
void spirv_dispatch_subroutines(const Plan *plan, Module *module);

/* bridges.c: what `main` does first, and what completes a vertex.  Of an array of colours, only
 * the first `fetched_count` are fetched, so that the others need not be bound. */
void spirv_bridge_inputs(const Plan *plan, Builder *b, uint32_t fetched_count);
void spirv_bridge_outputs(const Plan *plan, Builder *b);

/* The place of a home that is not split; `index` is ignored unless it is an array. */
Ref spirv_build_home(Builder *b, const Home *home, Ref index);

/* legalize.c: for an instruction whose operands have been copied; REF_NONE if it can stay. */
Ref spirv_legalize(const Plan *plan, Builder *b, const Inst *inst, Ref *args);

#endif
