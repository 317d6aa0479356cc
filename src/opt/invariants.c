/* invariants.c - move what is the same in every round out of its loop.
 *
 * Only what the loop's own region holds is moved: what a branch guards may never be wanted. Lookups
 * stay, since the loop may not run at all. */
#include "opt/motion.h"

/* The loop's test may be what keeps the index in range, and a driver may end a program that reads
 * outside an array (GLSL 4.60 section 5.11).  Our own engines bound every index. */
static bool may_read_outside(const Optimizer *o, const Inst *inst)
{
    return (inst->op == OP_ELEMENT || inst->op == OP_INDEX) && !ref_is_leaf(inst->arg[1]) &&
           !o->options->for_running;
}

bool pass_invariants(Optimizer *o, Func *func)
{
    Motion m;
    motion_begin(&m, o, func);
    for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
        const Inst *inst = motion_inst(&m, ref);
        if (!is_movable(inst) || op_has(inst->op, OPF_INTRINSIC) || may_read_outside(o, inst))
            continue;
        for (Ref loop = m.regions[ref];
             op_is_loop(motion_inst(&m, loop)->op) && motion_can_precede(&m, ref, loop);
             loop = m.regions[loop])
            motion_move(&m, ref, loop);
    }
    return motion_finish(&m);
}
