/* sink.c - move a value into the one branch that uses it.
 *
 * Walks backwards, so that a value follows its users.  Nothing sinks into a loop.  A derivative or
 * a lookup that picks its own level stays, and so does all that feeds one: its neighbours need
 * those values, also where they do not take the branch. */
#include "opt/motion.h"

typedef struct Uses {
    Ref first;
    Ref last;
} Uses;

/* The instruction before which the value is needed, in the innermost region that holds all its uses
 * and no loop more than its own; REF_NONE if that is where it stands. */
static Ref find_anchor(const Motion *m, Ref ref, Uses uses)
{
    Ref anchor = REF_NONE;
    Ref inner = uses.first;
    for (uint32_t crossed = 0; m->regions[inner] != m->regions[ref]; crossed++) {
        Ref region = m->regions[inner];
        if (crossed == MAX_REGIONS_CROSSED || region == REF_NONE) return REF_NONE;
        if (op_is_loop(motion_inst(m, region)->op))
            anchor = REF_NONE;
        else if (anchor == REF_NONE && region_holds(m, region, uses.last))
            anchor = inner;
        inner = ir_region_opener(region, motion_inst(m, region));
    }
    return anchor;
}

static void add_use(Uses *uses, Ref position)
{
    uses->first = uses->first == REF_NONE ? position : MIN(uses->first, position);
    uses->last = MAX(uses->last, position);
}

bool pass_sink(Optimizer *o, Func *func)
{
    Motion m;
    motion_begin(&m, o, func);
    Uses *uses = ARENA_NEW_N(&m.arena, Uses, func->insts.count);
    bool *feeds_quad = ARENA_NEW_N(&m.arena, bool, func->insts.count);
    for (Ref ref = func->insts.count; ref-- > REF_FIRST;) {
        const Inst *inst = motion_inst(&m, ref);
        feeds_quad[ref] |= (inst->flags & INST_READS_QUAD) != 0;
        if (is_movable(inst) && !feeds_quad[ref] && !(inst->flags & INST_PRECISE) &&
            uses[ref].first) {
            Ref anchor = find_anchor(&m, ref, uses[ref]);
            if (anchor != REF_NONE) motion_move(&m, ref, anchor);
        }
        Ref position = motion_position(&m, ref);
        bool needs_quad = feeds_quad[ref] || inst->op == OP_CALL;
        IR_FOR_STORED_ARGS(i, inst) {
            Ref arg = ref_unless_leaf(inst->arg[i]);
            add_use(&uses[arg], position);
            feeds_quad[arg] |= needs_quad;
        }
    }
    return motion_finish(&m);
}
