/* inline.c - replace calls with copies of their callees.
 *
 * Needs:  variables in memory.
 * Leaves: only the exported functions, and those too big to copy for each of their calls.
 *
 * What to inline is settled first, from sizes alone.  Then each function that stays is copied once,
 * descending into callees as they are met, so time is linear in the output however deep
 * calls go. */
#include "opt/passes.h"

enum {
    /* Instructions, loads and stores among them.  Past this, copies mostly make text to parse. */
    MAX_GROWTH_PER_FUNCTION = 1000,
    MAX_GROWTH_FOR_RUNNING = 16000, /* the engines copy what is left, but with no optimizing */
    MAX_SIZE_THAT_SAVES_TEXT = 6,
};

typedef struct CallSite {
    const Func *callee;
    uint32_t depth; /* of the constructs around it */
} CallSite;

typedef struct Callee {
    ARRAY(CallSite) calls; /* that it makes */
    uint32_t call_count;
    uint32_t size;  /* once its own calls are inlined */
    uint32_t depth; /* of its constructs, likewise */
    bool is_inlined;
    bool has_inlined_calls;
    bool is_still_called; /* by a shielded function */
    bool was_copied;
    bool lists_locals;
    ARRAY(Ref) renamed; /* of which each copy gets its own: `out` parameters, and listed locals */
} Callee;

/* A copy that is under way. */
typedef struct Frame {
    Rebuild rb;
    Ref call; /* in the frame below */
} Frame;

typedef struct Inliner {
    Optimizer *o;
    Arena scratch;
    Callee *callees; /* by Func.index */
    Ref *renamed;    /* by leaf */
    bool *is_listed; /* by leaf */
    ARRAY(Frame) frames;
} Inliner;

/* ---- What to inline ---- */

static void survey(Inliner *in, const Func *func)
{
    if (!(func->contents & (CONTAINS_CALL | CONTAINS_CONSTRUCT))) return;
    Callee *callee = &in->callees[func->index];
    uint32_t depth = 0;
    for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
        const Inst *inst = ir_at(func, ref);
        depth += op_has(inst->op, OPF_OPENS) - (inst->op == OP_END);
        callee->depth = MAX(callee->depth, depth);
        if (inst->op != OP_CALL) continue;
        in->callees[inst->callee->index].call_count++;
        ARRAY_PUSH(&in->scratch, &callee->calls, (CallSite){inst->callee, depth});
    }
}

static bool takes_opaque(const Signature *signature)
{
    for (uint32_t i = 0; i < signature->param_count; i++)
        if (signature->params[i]->type->traits & HOLDS_OPAQUE) return true;
    return false;
}

static bool is_worth_growth(const Optimizer *o, const Func *func, uint64_t size, uint64_t growth)
{
    if (o->inlines_opaque) return takes_opaque(func->signature);
    if (o->options->favour_size && growth &&
        size > MAX_SIZE_THAT_SAVES_TEXT + func->signature->param_count)
        return false;
    return growth <= (o->options->for_running ? MAX_GROWTH_FOR_RUNNING : MAX_GROWTH_PER_FUNCTION);
}

static void prepare_to_copy(Inliner *in, Func *func)
{
    Callee *callee = &in->callees[func->index];
    pass_single_exit(in->o, func);
    for (uint32_t i = 0; i < func->signature->param_count; i++) {
        Variable *param = func->signature->params[i];
        if (param->qualifiers.storage != STORAGE_PARAM_IN)
            ARRAY_PUSH(&in->scratch, &callee->renamed, ir_variable(in->o->module, param));
    }
}

static void decide(Inliner *in, Func *func)
{
    Optimizer *o = in->o;
    Callee *callee = &in->callees[func->index];
    if (!o->inlines_opaque && func_is_shielded(o->module, func)) {
        ARRAY_FOR(i, &callee->calls)
            in->callees[callee->calls.items[i].callee->index].is_still_called = true;
        return;
    }
    uint64_t size = func->insts.count;
    ARRAY_FOR(i, &callee->calls) {
        CallSite call = callee->calls.items[i];
        const Callee *inner = &in->callees[call.callee->index];
        if (!inner->is_inlined) continue;
        size += inner->size;
        callee->depth = MAX(callee->depth, call.depth + inner->depth);
        callee->has_inlined_calls = true;
    }

    callee->size = (uint32_t)MIN(size, INT32_MAX);
    if (!func->insts.count || !callee->call_count) return;
    /* Calls inside branches multiply the nesting, and the output must still be within the limit. */
    uint32_t most_depth = (uint32_t)o->module->limits->value[LIMIT_MAX_NESTING] / 2;
    if (callee->depth > most_depth && !o->inlines_opaque) return;

    uint64_t growth = size * (callee->call_count - !func->is_exported);
    if (growth > o->growth_left || !is_worth_growth(o, func, size, growth)) return;
    o->growth_left -= (uint32_t)growth;
    callee->is_inlined = true;
    prepare_to_copy(in, func);
}

/* ---- Copying ---- */

static Ref renamed_param(Inliner *in, Variable *param)
{
    return in->renamed[ref_leaf_index(ir_variable(in->o->module, param))];
}

static void list_locals(Inliner *in, Callee *callee, const Func *func)
{
    callee->lists_locals = true;
    for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
        const Inst *inst = ir_at(func, ref);
        for (uint32_t i = 0; ir_may_touch_local(inst) && i < inst->arg_count; i++) {
            if (!ref_is_leaf(inst->arg[i])) continue;
            const Inst *leaf = ir_leaf(in->o->module, inst->arg[i]);
            uint32_t index = ref_leaf_index(inst->arg[i]);
            if (leaf->op != OP_VARIABLE || leaf->flags & INST_READ_ONLY ||
                leaf->variable->qualifiers.storage != STORAGE_LOCAL || in->is_listed[index])
                continue;
            in->is_listed[index] = true;
            ARRAY_PUSH(&in->scratch, &callee->renamed, inst->arg[i]);
        }
    }
}

/* The first copy of a function that goes away takes over its locals. */
static void rename_variables(Inliner *in, Callee *callee, const Func *func)
{
    bool are_taken = callee->was_copied || func->is_exported || callee->is_still_called;
    if (are_taken && !callee->lists_locals) list_locals(in, callee, func);
    callee->was_copied = true;
    ARRAY_FOR(i, &callee->renamed) {
        Ref leaf = callee->renamed.items[i];
        in->renamed[ref_leaf_index(leaf)] =
            ir_local_like(in->o->module, ir_leaf(in->o->module, leaf)->variable);
    }
}

static void enter(Inliner *in, Builder *b, Ref call_ref)
{
    const Rebuild *caller = &ARRAY_LAST(&in->frames).rb;
    const Inst *call = rebuild_source(caller, call_ref);
    Callee *callee = &in->callees[call->callee->index];
    rename_variables(in, callee, call->callee);
    for (uint32_t i = 0; i < call->arg_count; i++) {
        Variable *param = call->callee->signature->params[i];
        if (param->qualifiers.storage == STORAGE_PARAM_INOUT)
            build_store(b, renamed_param(in, param), SWIZZLE_EMPTY,
                        build_load(b, rebuild_value(caller, call->arg[i])));
    }
    Frame frame = {rebuild_begin(b, call->callee), call_ref};
    if (callee->renamed.count) frame.rb.leaves = in->renamed;
    ARRAY_PUSH(&in->scratch, &in->frames, frame);
}

static void finish_call(Inliner *in, Builder *b, const Inst *exit)
{
    Frame *frame = &ARRAY_LAST(&in->frames);
    Rebuild *caller = &frame[-1].rb;
    const Inst *call = rebuild_source(caller, frame->call);
    if (exit->arg_count) rebuild_set(caller, frame->call, rebuild_value(&frame->rb, exit->arg[0]));
    rebuild_set_site(caller, call);
    for (uint32_t i = 0; i < call->arg_count; i++) {
        Variable *param = call->callee->signature->params[i];
        if (param->qualifiers.storage != STORAGE_PARAM_IN)
            build_store(b, rebuild_value(caller, call->arg[i]), SWIZZLE_EMPTY,
                        build_load(b, renamed_param(in, param)));
    }
}

/* Copies the innermost frame up to its end, or into a call. */
static void copy_stretch(Inliner *in, Builder *b)
{
    Frame *frame = &ARRAY_LAST(&in->frames);
    bool is_in_callee = in->frames.count > 1;
    for (Ref ref; (ref = rebuild_next(&frame->rb)) != REF_NONE;) {
        const Inst *inst = &frame->rb.source->insts.items[ref];
        if (inst->op == OP_CALL && in->callees[inst->callee->index].is_inlined) {
            enter(in, b, ref);
            return;
        }
        if (inst->op == OP_PARAM && is_in_callee) {
            const Rebuild *caller = &frame[-1].rb;
            Ref arg = rebuild_source(caller, frame->call)->arg[inst->index];
            frame->rb.copies[ref] = rebuild_value(caller, arg); /* under the caller's name */
        } else if (inst->op == OP_RETURN && is_in_callee) {
            finish_call(in, b, inst);
        } else {
            rebuild_copy_until(&frame->rb, ref, OPS_OF(OP_CALL) | OPS_OF(OP_PARAM));
        }
    }
    in->frames.count--;
}

static void inline_into(Inliner *in, Func *func)
{
    /* Little can be simplified while variables are in memory, and the next pass does all of it. */
    Rules rules = rules_that_tidy(in->o->rules, 0);
    Builder b;
    builder_begin(&b, in->o->module, rules, in->callees[func->index].size);
    ARRAY_PUSH(&in->scratch, &in->frames, (Frame){rebuild_begin(&b, func), REF_NONE});
    while (in->frames.count)
        copy_stretch(in, &b);
    builder_finish(&b, func);
}

void pass_inline(Optimizer *o)
{
    Module *module = o->module;
    if (module->funcs.count < 2) return;
    Inliner in = {.o = o, .scratch = arena_open(module->context->heap)};
    in.callees = ARENA_NEW_N(&in.scratch, Callee, module->funcs.count);
    ARRAY_FOR(i, &module->funcs)
        survey(&in, module->funcs.items[i]);
    ARRAY_FOR(i, &module->funcs)
        decide(&in, module->funcs.items[i]);

    in.is_listed = ARENA_NEW_N(&in.scratch, bool, module->leaves.count);
    in.renamed = ARENA_NEW_N(&in.scratch, Ref, module->leaves.count);

    /* Callers first: a function that is both kept and inlined must be read before it is
     * replaced. */
    for (uint32_t i = module->funcs.count; i-- > 0;) {
        Func *func = module->funcs.items[i];
        if (in.callees[i].has_inlined_calls &&
            (func->is_exported || !in.callees[i].is_inlined || in.callees[i].is_still_called))
            inline_into(&in, func);
    }
    arena_close(&in.scratch);
    ir_order_functions(module);
}

void opt_inline_opaque(Module *module)
{
    bool finds_any = false;
    ARRAY_FOR(i, &module->funcs)
        finds_any |= takes_opaque(module->funcs.items[i]->signature);
    if (!finds_any) return;
    Optimizer o = {.module = module,
                   .options = &(OptOptions){0},
                   .rules = {ALL_OPTIMIZATIONS, .exact = true},
                   .growth_left = (uint32_t)module->limits->value[LIMIT_MAX_GROWTH],
                   .inlines_opaque = true};
    pass_inline(&o);
    /* A struct that holds a sampler is copied to a local if its other members are assigned to.
     * Globals stay in memory, as they do in a lone unit. */
    bool was_lone_unit = module->is_lone_unit;
    module->is_lone_unit = true;
    ARRAY_FOR(i, &module->funcs)
        pass_promote(&o, module->funcs.items[i]);
    module->is_lone_unit = was_lone_unit;
}
