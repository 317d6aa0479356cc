/* loop_constants.c - find the slots of loops that hold one constant in every round.
 *
 * The builder cannot see these: the slot looks variable until a branch on that very slot is known
 * not to be taken.  So this is sparse conditional constant propagation: assume that each slot keeps
 * its first value, walk only the code that can then run, and withdraw what a CONTINUE
 * contradicts. */
#include "lang/eval.h"
#include "opt/passes.h"

/* Each walk but the last refutes an assumption; a longer chain of them is not worth following. */
enum { MAX_WALKS = 4 };

typedef struct Propagation {
    Module *module;
    const Func *func;
    Ref *constants;   /* by instruction; REF_NONE if it varies */
    bool *is_refuted; /* by slot */
    bool *is_reached; /* by END */
    bool is_reachable;
    bool has_refuted;
    uint32_t assumption_count;
} Propagation;

static const Inst *at(const Propagation *p, Ref ref)
{
    return ir_inst(p->module, p->func, ref);
}

static Ref constant_of(const Propagation *p, Ref ref)
{
    if (!ref_is_leaf(ref)) return p->constants[ref];
    return at(p, ref)->op == OP_CONSTANT ? ref : REF_NONE;
}

/* Floats are only compared and chosen here, so nothing is rounded. */
static Ref evaluate(const Propagation *p, const Inst *inst)
{
    Constant args[4];
    if (inst->type->kind != TYPE_SCALAR || !op_is_by_component(inst->op)) return REF_NONE;
    if (inst->op == OP_SELECT && constant_of(p, inst->arg[2]))
        return constant_of(p, inst->arg[at(p, constant_of(p, inst->arg[2]))->value->bits]);
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        Ref arg = constant_of(p, inst->arg[i]);
        if (arg == REF_NONE) return REF_NONE;
        args[i] = (Constant){at(p, arg)->type, at(p, arg)->value};
    }
    Scalar result;
    if (scalar_is_float(inst->type->scalar) || !eval_op(inst->op, inst->type, args, &result))
        return REF_NONE;
    return ir_constant(p->module, inst->type, &result);
}

static void assume_first_values(Propagation *p, Ref ref, const Inst *loop)
{
    for (uint32_t i = 0; i < loop->index; i++) {
        Ref slot = ir_slot(ref, i);
        Ref first = constant_of(p, loop->arg[ir_header_arg_count(loop->op) + i]);
        p->constants[slot] = p->is_refuted[slot] ? REF_NONE : first;
        p->assumption_count += p->constants[slot] != REF_NONE;
    }
}

static void visit_jump(Propagation *p, Ref ref, const Inst *jump)
{
    Ref destination = ir_jump_destination(p->func, ref);
    for (uint32_t i = 0; i < jump->arg_count; i++) {
        Ref slot = ir_slot(destination, i);
        Ref value = constant_of(p, jump->arg[i]);
        if (jump->op == OP_YIELD) {
            p->constants[slot] =
                !p->is_reached[destination] || p->constants[slot] == value ? value : REF_NONE;
        } else if (jump->op == OP_CONTINUE && p->constants[slot] && p->constants[slot] != value) {
            p->is_refuted[slot] = true;
            p->has_refuted = true;
        }
    }
    p->is_reached[destination] = true;
}

/* Whether an arm of an IF may run. */
static bool may_take(const Propagation *p, const Inst *opener, bool first_arm)
{
    Ref condition = opener->op == OP_IF ? constant_of(p, opener->arg[0]) : REF_NONE;
    return condition == REF_NONE || at(p, condition)->value->bits == first_arm;
}

static void walk(Propagation *p)
{
    p->is_reachable = true;
    for (Ref ref = REF_FIRST; ref < p->func->insts.count; ref++) {
        const Inst *inst = at(p, ref);
        if (op_has(inst->op, OPF_OPENS) && !p->is_reachable) {
            ref = inst->end;
        } else if (op_has(inst->op, OPF_OPENS)) {
            p->is_reached[inst->end] = inst->op == OP_FOR;
            p->is_reachable = may_take(p, inst, true);
            if (op_is_loop(inst->op)) assume_first_values(p, ref, inst);
        } else if (op_has(inst->op, OPF_DIVIDES)) {
            p->is_reachable = may_take(p, at(p, inst->opener), false);
        } else if (inst->op == OP_END) {
            p->is_reachable = p->is_reached[ref];
        } else if (op_has(inst->op, OPF_JUMPS)) {
            if (p->is_reachable && op_writes_slots(inst->op)) visit_jump(p, ref, inst);
            p->is_reachable = false;
        } else if (inst->op != OP_SLOT && p->is_reachable) {
            p->constants[ref] = evaluate(p, inst);
        }
    }
}

static bool find_constants(Propagation *p)
{
    for (uint32_t i = 0; i < MAX_WALKS; i++) {
        p->has_refuted = false;
        p->assumption_count = 0;
        memset(p->constants, 0, p->func->insts.count * sizeof *p->constants);
        walk(p);
        if (!p->has_refuted) return p->assumption_count;
    }
    return false;
}

bool pass_loop_constants(Optimizer *o, Func *func)
{
    Arena scratch = arena_open(o->module->context->heap);
    Propagation p = {.module = o->module,
                     .func = func,
                     .constants = ARENA_TAKE_N(&scratch, Ref, func->insts.count),
                     .is_refuted = ARENA_NEW_N(&scratch, bool, func->insts.count),
                     .is_reached = ARENA_NEW_N(&scratch, bool, func->insts.count)};
    bool found = find_constants(&p);
    if (found) {
        Builder b;
        Rebuild rb = pass_begin(o, &b, func);
        for (Ref ref; (ref = rebuild_next(&rb)) != REF_NONE;) {
            rebuild_copy(&rb, ref);
            for (uint32_t i = 0; op_is_loop(at(&p, ref)->op) && i < at(&p, ref)->index; i++) {
                Ref slot = ir_slot(ref, i);
                if (p.constants[slot] != REF_NONE) rebuild_set(&rb, slot, p.constants[slot]);
            }
        }
        builder_finish(&b, func);
    }
    arena_close(&scratch);
    return found;
}
