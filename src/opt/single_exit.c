/* single_exit.c - leave a function with one RETURN, at its end, so that it can be inlined.
 *
 * Needs:  variables that change in memory, so that statements have no slots.
 *
 * A return stores its result and sets a flag.  Inside a loop or switch it then breaks, as does the
 * code after that loop if the flag is set.  Elsewhere the rest of the region moves into an `else`:
 * that of the IF which returned, where its first arm always does, or that of a test of the flag. */
#include "opt/passes.h"

typedef struct SingleExit {
    Rebuild rb;
    Ref result; /* variables */
    Ref done;
    bool *holds_return; /* by opener */
    /* For each open region of the source outside loops and switches: the IFs whose `else` took in
     * the rest of it, and end with it. */
    ARRAY(uint32_t) extensions;
} SingleExit;

static bool has_early_return(const Func *func)
{
    for (Ref ref = REF_FIRST; func->contents & CONTAINS_CONSTRUCT && ref + 1 < func->insts.count;
         ref++) {
        if (func->insts.items[ref].op == OP_RETURN) return true;
    }
    return ARRAY_LAST(&func->insts).op != OP_RETURN;
}

static bool *find_returns(Arena *arena, const Func *func)
{
    bool *holds_return = ARENA_NEW_N(arena, bool, func->insts.count);
    Ref last_return = REF_NONE;
    for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
        const Inst *inst = &func->insts.items[ref];
        if (inst->op == OP_RETURN) last_return = ref;
        if (inst->op == OP_END) holds_return[inst->opener] = last_return > inst->opener;
    }
    return holds_return;
}

/* Falls out of the current region, and out of the IFs that extend it. */
static void end_region(SingleExit *s)
{
    Builder *b = s->rb.b;
    for (; ARRAY_LAST(&s->extensions); ARRAY_LAST(&s->extensions)--)
        build_end_if(b);
    if (b->open.count) build_jump(b, OP_YIELD, NULL, 0);
}

static void leave(SingleExit *s)
{
    if (s->rb.b->breakable)
        build_jump(s->rb.b, OP_BREAK, NULL, 0);
    else
        end_region(s);
}

static void replace_return(SingleExit *s, const Inst *inst)
{
    Builder *b = s->rb.b;
    if (inst->arg_count)
        build_store(b, s->result, SWIZZLE_EMPTY, rebuild_value(&s->rb, inst->arg[0]));
    build_store(b, s->done, SWIZZLE_EMPTY, build_number(b, type_scalar(SCALAR_BOOL), 1));
    leave(s);
}

static void skip_rest_if_done(SingleExit *s)
{
    Builder *b = s->rb.b;
    build_if(b, build_load(b, s->done), NULL, 0);
    if (b->breakable) {
        build_jump(b, OP_BREAK, NULL, 0);
        build_end_if(b);
        return;
    }
    build_jump(b, OP_YIELD, NULL, 0);
    build_else(b);
    ARRAY_LAST(&s->extensions)++;
}

static void copy_yield(SingleExit *s, Ref ref, const Inst *yield)
{
    const Inst *opener = rebuild_source(&s->rb, yield->opener);
    bool first_arm_returns = rebuild_source(&s->rb, opener->next - 1)->op != OP_YIELD;
    if (ref + 1 != opener->end || !first_arm_returns) {
        end_region(s);
        return;
    }
    uint32_t inner = ARRAY_POP(&s->extensions);
    ARRAY_LAST(&s->extensions) += inner + 1;
    s->rb.next = opener->end + 1;
}

static void copy_end(SingleExit *s, Ref ref, const Inst *end)
{
    Builder *b = s->rb.b;
    bool is_if = rebuild_source(&s->rb, end->opener)->op == OP_IF;
    rebuild_copy(&s->rb, ref);
    if (is_if && !b->breakable) s->extensions.count--;
    bool goes_on = rebuild_source(&s->rb, ref + 1)->op != OP_UNREACHABLE;
    if (!b->is_reachable)
        leave(s); /* the walk will skip the jump that ends this region */
    else if (s->holds_return[end->opener] && goes_on && !(is_if && b->breakable))
        skip_rest_if_done(s);
}

static void copy_inst(SingleExit *s, Ref ref)
{
    Builder *b = s->rb.b;
    const Inst *inst = rebuild_source(&s->rb, ref);
    if (inst->op == OP_RETURN) {
        replace_return(s, inst);
    } else if (inst->op == OP_UNREACHABLE) {
        leave(s);
    } else if (inst->op == OP_YIELD && s->holds_return[inst->opener] && !b->breakable) {
        copy_yield(s, ref, inst);
    } else if (inst->op == OP_END) {
        copy_end(s, ref, inst);
    } else {
        if (inst->op == OP_IF && !b->breakable) ARRAY_PUSH(&b->scratch, &s->extensions, 0);
        rebuild_copy_until(&s->rb, ref, OPS_NONE);
    }
}

void pass_single_exit(Optimizer *o, Func *func)
{
    if (!has_early_return(func)) return;
    const Signature *signature = func->signature;
    const Type *boolean = type_scalar(SCALAR_BOOL);
    Builder b;
    builder_begin(&b, o->module, (Rules){.exact = true}, 2 * func->insts.count);
    SingleExit s = {.rb = rebuild_begin(&b, func), .holds_return = find_returns(&b.scratch, func)};
    s.done = ir_local(o->module, name_intern_string(&o->module->context->names, "done"), boolean,
                      PRECISION_NONE);
    if (signature->result != type_void())
        s.result = ir_local(o->module, NULL, signature->result, signature->qualifiers.precision);
    ARRAY_PUSH(&b.scratch, &s.extensions, 0);

    Ref ref = rebuild_next(&s.rb);
    for (; rebuild_source(&s.rb, ref)->op == OP_PARAM; ref = rebuild_next(&s.rb))
        rebuild_copy(&s.rb, ref);
    build_store(&b, s.done, SWIZZLE_EMPTY, build_number(&b, boolean, 0));
    if (s.result && type_is_basic(signature->result)) {
        /* So that a loop around the call does not carry the result from one round to the next. */
        Ref unset = ir_unset(o->module, NULL, signature->result, signature->qualifiers.precision);
        build_store(&b, s.result, SWIZZLE_EMPTY, build_load(&b, unset));
    }
    for (; ref != REF_NONE; ref = rebuild_next(&s.rb))
        copy_inst(&s, ref);

    Ref result = s.result && b.is_reachable ? build_load(&b, s.result) : REF_NONE;
    build_jump(&b, OP_RETURN, &result, result != REF_NONE);
    builder_finish(&b, func);
}
