/* rearrange.c - drops and reorders instructions in place.  That gives the rules nothing to do, so
 * it needs no builder, and is several times cheaper than a copy. */
#include "opt/passes.h"

void func_rearrange(Func *func, const Inst *before, const Ref *order, uint32_t count,
                    const Ref *new_refs)
{
    Inst *insts = func->insts.items;
    for (Ref ref = REF_FIRST; ref < count; ref++) {
        const Inst *inst = &before[order[ref]];
        Ref *args = inst->arg;
        IR_FOR_STORED_ARGS(i, inst)
            args[i] = ref_look_up(new_refs, args[i]);
        insts[ref] = *inst;
        if (!op_shapes_control(inst->op)) continue;
        insts[ref].next = new_refs[inst->next];
        insts[ref].opener = new_refs[inst->opener]; /* which is an opener's `end` */
    }
    func->insts.count = count;
}
