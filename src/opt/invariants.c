/* invariants.c - move what is the same in every round out of its loop.
 *
 * Only what the loop's own region holds is moved: what a branch guards may never be wanted. Lookups
 * stay, since the loop may not run at all. */
#include "opt/motion.h"

bool pass_invariants(Optimizer *o, Func *func)
{
    Motion m;
    motion_begin(&m, o, func);
    for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
        const Inst *inst = motion_inst(&m, ref);
        if (!is_movable(inst) || op_has(inst->op, OPF_INTRINSIC)) continue;
        for (Ref loop = m.regions[ref];
             op_is_loop(motion_inst(&m, loop)->op) && motion_can_precede(&m, ref, loop);
             loop = m.regions[loop])
            motion_move(&m, ref, loop);
    }
    return motion_finish(&m);
}
