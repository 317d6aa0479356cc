/* schedule.c - the order of the passes. */
#include "opt/passes.h"

enum { MAX_UNROLL_ROUNDS = 3 };

typedef bool Pass(Optimizer *o, Func *func);

const char *opt_name(Optimization optimization)
{
    static const char names[][16] = {
#define OPTIMIZATION(id, name) name,
#include "ir/optimizations.def"
#undef OPTIMIZATION
    };
    return names[optimization];
}

static void after(const Module *module, const OptOptions *options, Optimization step)
{
    ir_check(module, opt_name(step));
    if (options->dump && options->dump_after == step) ir_dump(options->dump, module);
}

static bool run(Optimizer *o, Optimization step, Pass *pass, Func *func)
{
    if (!rules_allow(o->rules, step)) return false;
    bool changed = pass(o, func);
    after(o->module, o->options, step);
    return changed;
}

/* The builder's rules run in most passes, but only here do they know what is shared. */
static bool simplify(Optimizer *o, Pass *pass, Func *func)
{
    bool changed = pass(o, func);
    Optimization shown = o->options->dump_after;
    bool is_part =
        shown <= OPT_BRANCHES || shown == OPT_DEAD_COMPONENTS || shown == OPT_DEAD_STORES;
    after(o->module, o->options, is_part ? shown : OPT_DEAD_CODE);
    return changed;
}

static void sweep(Optimizer *o, Func *func)
{
    if (run(o, OPT_DEAD_CODE, pass_compact, func)) simplify(o, pass_sweep, func);
}

static bool optimize_loops(Optimizer *o, Func *func)
{
    bool changed = run(o, OPT_LOOP_CONSTANTS, pass_loop_constants, func);
    changed |= run(o, OPT_COUNT_LOOPS, pass_count_loops, func);
    changed |= run(o, OPT_JUMPS, pass_jumps, func);
    /* Unrolling makes indices constant, which frees arrays, which may hold the bounds of loops. */
    for (uint32_t i = 0; i < MAX_UNROLL_ROUNDS && run(o, OPT_UNROLL, pass_unroll, func); i++) {
        run(o, OPT_PROMOTE, pass_promote, func);
        changed = true;
    }
    return changed;
}

/* Each rule is about to see every instruction, knowing what is shared, so most can wait. */
static void promote_first(Optimizer *o, Func *func)
{
    Rules all = o->rules;
    o->rules = rules_that_tidy(all, OPT_BIT(OPT_PROMOTE) | OPT_BIT(OPT_NUMBERING));
    run(o, OPT_PROMOTE, pass_promote, func);
    o->rules = all;
}

static void optimize_function(Optimizer *o, Func *func)
{
    promote_first(o, func);
    simplify(o, pass_simplify, func);

    bool has_memory = func->contents & CONTAINS_MEMORY_READ;
    bool has_loops = func->contents & CONTAINS_LOOP;
    bool has_branches = func->contents & CONTAINS_CONSTRUCT;
    bool changed = has_memory && run(o, OPT_PROMOTE, pass_promote, func);
    changed |= has_loops && optimize_loops(o, func);
    changed |= has_memory && run(o, OPT_FORWARD, pass_forward, func);
    if (has_branches) run(o, OPT_HOIST, pass_hoist, func);
    if (changed) simplify(o, pass_simplify_again, func);
    sweep(o, func);

    changed = has_branches && run(o, OPT_FLATTEN, pass_flatten, func);
    changed |= run(o, OPT_CHAINS, pass_chains, func);
    if (changed) run(o, OPT_DEAD_CODE, pass_compact, func);

    if (has_loops) run(o, OPT_INVARIANTS, pass_invariants, func);
    if (has_branches) run(o, OPT_SINK, pass_sink, func);
    if (!o->options->favour_size) run(o, OPT_BALANCE, pass_balance, func);
}

static void find_shared_variables(Optimizer *o, Arena *arena)
{
    const Module *module = o->module;
    bool *is_shared = ARENA_NEW_N(arena, bool, module->leaves.count);
    ARRAY_FOR(i, &module->funcs) {
        const Func *func = module->funcs.items[i];
        for (Ref ref = REF_FIRST; func != module->main && ref < func->insts.count; ref++) {
            const Inst *inst = &func->insts.items[ref];
            for (uint32_t j = 0; j < inst->arg_count; j++) {
                if (ref_is_leaf(inst->arg[j])) is_shared[ref_leaf_index(inst->arg[j])] = true;
            }
        }
    }
    o->is_shared = is_shared;
    o->shared_count = module->leaves.count;
}

void opt_module(Module *module, const OptOptions *options)
{
    Arena scratch = arena_open(module->context->heap);
    Optimizer o = {.module = module,
                   .options = options,
                   .rules = {ALL_OPTIMIZATIONS & ~options->disabled, options->exact},
                   .growth_left = (uint32_t)module->limits->value[LIMIT_MAX_GROWTH]};
    if (rules_allow(o.rules, OPT_INLINE)) {
        pass_inline(&o);
        after(module, options, OPT_INLINE);
    }
    find_shared_variables(&o, &scratch);
    ARRAY_FOR(i, &module->funcs) {
        Func *func = module->funcs.items[i];
        if (func->insts.count && !func_is_shielded(module, func)) optimize_function(&o, func);
    }
    ir_order_functions(module);
    arena_close(&scratch);
}

void opt_across_stages(const Program *program, Module *const modules[STAGE_COUNT],
                       const OptOptions *options)
{
    if (options->disabled & OPT_BIT(OPT_VARYINGS)) return;
    /* Inlining has been decided, and its budget spent. */
    OptOptions again = *options;
    again.disabled |= OPT_BIT(OPT_INLINE);

    /* Backwards: an input that dies can take the output before it along. */
    Module *consumer = NULL;
    for (uint32_t stage = STAGE_FRAGMENT + 1; stage-- > 0;) {
        Module *producer = modules[stage];
        if (!producer) continue;
        if (consumer && pass_constant_varyings(producer, consumer)) opt_module(consumer, &again);
        if (consumer && pass_dead_varyings(program, producer, consumer))
            opt_module(producer, &again);
        after(producer, options, OPT_VARYINGS);
        consumer = producer;
    }
}
