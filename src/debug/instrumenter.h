/* instrumenter.h - what the parts of debug_instrument() share.  Each is called around the copy of
 * every instruction, with the builder's site set to that instruction's position. */
#ifndef SHALE_DEBUG_INSTRUMENTER_H
#define SHALE_DEBUG_INSTRUMENTER_H

#include "debug/instrument.h"
#include "ir/probe.h"
#include "ir/rebuild.h"

typedef struct Instrumenter {
    Module *module;
    InstrumentOptions options;
    Arena scratch;
    Builder *b;
    Rebuild rb;

    PointerMap mark_types; /* by struct Type */
    PointerMap mark_homes; /* a Variable, by Variable, or by Func for its result */
    Ref *marks;            /* by instruction of the source: see unset.c */

    uint32_t cost; /* of the line so far, which no probe has counted yet */
    SourcePos cost_pos;
} Instrumenter;

/* faults.c */
void faults_check_before(Instrumenter *in, const Inst *inst);
void faults_check_after(Instrumenter *in, const Inst *inst, Ref result);

/* unset.c */
void unset_follow_before(Instrumenter *in, Ref ref);
void unset_follow_after(Instrumenter *in, Ref ref);

#endif
