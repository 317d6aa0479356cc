/* jumps.c - turn `if (c) { ...; continue; } rest` into `if (c) { ... } else { rest }`.
 *
 * It does so where that takes a jump away for nothing, since no `rest` follows, and in loops that
 * may be unrolled once they run straight.  The IF takes the loop's slots, and the CONTINUE that
 * ends the body passes them on. */
#include "opt/passes.h"

typedef struct Nesting {
    Rebuild rb;
    bool *is_nested;   /* by IF: the rest of the body moves into its second arm */
    uint32_t *pending; /* by loop: how many such IFs are open */
} Nesting;

static bool continues_in_first_arm(const Func *func, const Inst *opener)
{
    return opener->op == OP_IF && ir_at(func, opener->next - 1)->op == OP_CONTINUE &&
           ir_at(func, opener->end - 1)->op == OP_YIELD;
}

static bool plan_loop(const Optimizer *o, const Func *func, Ref ref, bool *is_nested)
{
    const Inst *loop = ir_at(func, ref);
    Ref last = loop->end - 1;
    if (ir_at(func, last)->op != OP_CONTINUE) return false;
    bool is_short =
        loop->op == OP_FOR && !o->options->favour_size &&
        count_rounds(o->module, loop->compare, loop->arg, o->options->unroll_limit) != UINT32_MAX;
    bool found = false;
    for (Ref inner = ref + 1; inner < last; inner++) {
        const Inst *inst = ir_at(func, inner);
        if (!op_has(inst->op, OPF_OPENS)) continue;
        is_nested[inner] = continues_in_first_arm(func, inst) &&
                           (is_short || ir_slot(inst->end, inst->index) == last);
        found |= is_nested[inner];
        inner = inst->end;
    }
    return found;
}

static void open_if(Nesting *n, const Inst *opener)
{
    const Func *func = n->rb.source;
    Ref loop = ir_at(func, opener->next - 1)->opener;
    build_if(n->rb.b, rebuild_value(&n->rb, opener->arg[0]),
             rebuild_slots(&n->rb, ir_at(func, loop), 0), ir_at(func, loop)->index);
    n->pending[loop]++;
}

static void end_body(Nesting *n, const Inst *jump)
{
    Builder *b = n->rb.b;
    Ref *values = rebuild_operands(&n->rb, jump, 0);
    for (; n->pending[jump->opener]; n->pending[jump->opener]--) {
        build_jump(b, OP_YIELD, values, jump->arg_count);
        build_end(b);
        for (uint32_t i = 0; i < jump->arg_count; i++)
            values[i] = builder_slot(b, i);
    }
    build_jump(b, OP_CONTINUE, values, jump->arg_count);
}

static void copy_inst(Nesting *n, Ref ref)
{
    const Func *func = n->rb.source;
    const Inst *inst = ir_at(func, ref);
    bool is_jump = inst->op == OP_CONTINUE || inst->op == OP_YIELD;
    Ref around = is_jump ? ir_at(func, ref + 1)->opener : REF_NONE; /* whose region the jump ends */
    if (n->is_nested[ref])
        open_if(n, inst);
    else if (inst->op == OP_CONTINUE && around == inst->opener)
        end_body(n, inst);
    else if (!n->is_nested[around])
        rebuild_copy_until(&n->rb, ref, OPS_NONE);
    else if (inst->op == OP_CONTINUE)
        build_jump(n->rb.b, OP_YIELD, rebuild_operands(&n->rb, inst, 0), inst->arg_count);
    else
        rebuild_resume_at(&n->rb, ref + 1, inst->arg);
}

bool pass_jumps(Optimizer *o, Func *func)
{
    Arena scratch = arena_open(o->module->context->heap);
    Nesting n = {.is_nested = ARENA_NEW_N(&scratch, bool, func->insts.count)};
    bool found = false;
    for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
        if (op_is_loop(ir_at(func, ref)->op)) found |= plan_loop(o, func, ref, n.is_nested);
    }
    if (found) {
        /* With no rules, all that was reachable stays so, and each planned jump is met. */
        Builder b;
        builder_begin(&b, o->module, (Rules){.exact = true}, func->insts.count);
        n.rb = rebuild_begin(&b, func);
        n.pending = ARENA_NEW_N(&scratch, uint32_t, func->insts.count);
        for (Ref ref; (ref = rebuild_next(&n.rb)) != REF_NONE;)
            copy_inst(&n, ref);
        builder_finish(&b, func);
    }
    arena_close(&scratch);
    return found;
}
