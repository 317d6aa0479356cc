/* motion.h - moves pure instructions.  hoist.c, invariants.c and sink.c say which, and where to. */
#ifndef SHALE_OPT_MOTION_H
#define SHALE_OPT_MOTION_H

#include "opt/passes.h"

typedef struct Motion {
    Optimizer *o;
    Func *func;
    Arena arena;
    const Ref *regions;
    Ref *anchors;   /* by instruction: the one that it moves in front of, or REF_NONE */
    Ref *twins;     /* by instruction: an equal one, visible once moved, that replaces it */
    bool is_useful; /* something moves that takes work to compute */
} Motion;

void motion_begin(Motion *m, Optimizer *o, Func *func);

/* Carries the moves out, if any is useful.  Instructions with one anchor keep their order. */
bool motion_finish(Motion *m);

void motion_move(Motion *m, Ref ref, Ref anchor);

static inline const Inst *motion_inst(const Motion *m, Ref ref)
{
    return &m->func->insts.items[ref];
}

/* The instruction that this one now stands in front of, or itself. */
static inline Ref motion_position(const Motion *m, Ref ref)
{
    return m->anchors[ref] != REF_NONE ? m->anchors[ref] : ref;
}

/* Whether the value depends on its operands alone, or else on its neighbours' too. */
static inline bool is_movable(const Inst *inst)
{
    return !(inst->flags & (INST_READS_MEMORY | INST_EFFECT)) && !op_shapes_control(inst->op) &&
           inst->op != OP_PARAM;
}

static inline bool region_holds(const Motion *m, Ref region, Ref ref)
{
    return region == REF_NONE || (region < ref && ref < motion_inst(m, region)->next);
}

/* Whether the operands are all computed by the time that a construct around the
 * instruction opens. */
bool motion_can_precede(const Motion *m, Ref ref, Ref opener);

/* How many regions out a search looks, so that deep nesting costs no more than linear time. */
enum { MAX_REGIONS_CROSSED = 32 };

#endif
