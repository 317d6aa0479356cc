/* schedule.c - the order of the passes. */
#include "opt/passes.h"

enum {
    MAX_GROWTH = 400000, /* instructions */
    MAX_UNROLL_ROUNDS = 3,
};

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

static void after(const Optimizer *o, Optimization step)
{
    ir_check(o->module, opt_name(step));
    if (o->options->dump && o->options->dump_after == step) ir_dump(o->options->dump, o->module);
}

static bool run(Optimizer *o, Optimization step, Pass *pass, Func *func)
{
    if (!rules_allow(o->rules, step)) return false;
    bool changed = pass(o, func);
    after(o, step);
    return changed;
}

static void simplify(Optimizer *o, Func *func)
{
    pass_simplify(o, func);
    after(o, OPT_DEAD_COMPONENTS);
}

static void optimize_function(Optimizer *o, Func *func)
{
    run(o, OPT_PROMOTE, pass_promote, func);
    simplify(o, func);
    bool changed = run(o, OPT_COUNT_LOOPS, pass_count_loops, func);

    /* Unrolling makes indices constant, which frees arrays, which may hold the bounds of loops. */
    for (uint32_t round = 0; round < MAX_UNROLL_ROUNDS; round++) {
        bool unrolled = run(o, OPT_UNROLL, pass_unroll, func);
        bool promoted = run(o, OPT_PROMOTE, pass_promote, func);
        if (!unrolled && !promoted) break;
        changed = true;
    }
    changed |= run(o, OPT_FORWARD, pass_forward, func);
    changed |= run(o, OPT_HOIST, pass_hoist, func);
    if (changed) simplify(o, func);

    simplify(o, func);
    pass_sweep(o, func);
    changed = run(o, OPT_FLATTEN, pass_flatten, func);
    changed |= run(o, OPT_CHAINS, pass_chains, func);
    if (changed) {
        simplify(o, func);
        pass_sweep(o, func);
    }
    after(o, OPT_DEAD_CODE);
    run(o, OPT_INVARIANTS, pass_invariants, func);
    run(o, OPT_SINK, pass_sink, func);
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
                   .growth_left = MAX_GROWTH};
    if (rules_allow(o.rules, OPT_INLINE)) {
        pass_inline(&o);
        after(&o, OPT_INLINE);
    }
    find_shared_variables(&o, &scratch);
    ARRAY_FOR(i, &module->funcs) {
        if (module->funcs.items[i]->insts.count) optimize_function(&o, module->funcs.items[i]);
    }
    ir_order_functions(module);
    arena_close(&scratch);
}
