/* rearrange.c - drops and reorders instructions in place.  That gives the rules nothing to do, so
 * it needs no builder, and is several times cheaper than a copy. */
#include "opt/passes.h"

void func_rearrange(Func *func, const Ref *order, uint32_t count, const Ref *new_refs,
                    Arena *scratch)
{
    Inst *insts = func->insts.items;
    const Inst *before = arena_copy(scratch, insts, func->insts.count * sizeof *insts);
    for (Ref ref = REF_FIRST; ref < count; ref++) {
        Inst *inst = &insts[ref];
        *inst = before[order[ref]];
        Ref *args = inst->arg;
        for (uint32_t i = 0, arg_count = inst->arg_count; i < arg_count; i++)
            args[i] = ref_look_up(new_refs, args[i]);
        if (!op_shapes_control(inst->op)) continue;
        inst->next = new_refs[inst->next];
        inst->opener = new_refs[inst->opener]; /* which is an opener's `end` */
    }
    func->insts.count = count;
}
