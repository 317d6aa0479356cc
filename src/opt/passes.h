/* passes.h - the passes, each in the file of its name.  Those that return a boolean say whether
 * they found anything to do; if not, they have left the function alone. */
#ifndef SHALE_OPT_PASSES_H
#define SHALE_OPT_PASSES_H

#include "ir/rebuild.h"
#include "opt/opt.h"

typedef struct Optimizer {
    Module *module;
    const OptOptions *options;
    Rules rules;
    uint32_t growth_left; /* instructions that inlining and unrolling may still add */
    bool inlines_opaque;  /* see opt_inline_opaque() */
    /* By leaf: a function besides `main` names the variable.  Later leaves are all locals. */
    const bool *is_shared;
    uint32_t shared_count;
} Optimizer;

void pass_inline(Optimizer *o);
void pass_single_exit(Optimizer *o, Func *func);
bool pass_promote(Optimizer *o, Func *func);
bool pass_count_loops(Optimizer *o, Func *func);
bool pass_unroll(Optimizer *o, Func *func);
bool pass_forward(Optimizer *o, Func *func);
bool pass_flatten(Optimizer *o, Func *func);
bool pass_chains(Optimizer *o, Func *func);
bool pass_hoist(Optimizer *o, Func *func);
bool pass_invariants(Optimizer *o, Func *func);
bool pass_sink(Optimizer *o, Func *func);
bool pass_loop_constants(Optimizer *o, Func *func);
bool pass_jumps(Optimizer *o, Func *func);
bool pass_balance(Optimizer *o, Func *func);
bool pass_simplify(Optimizer *o, Func *func);
bool pass_simplify_again(Optimizer *o, Func *func);
bool pass_compact(Optimizer *o, Func *func); /* says instead whether a sweep may find more */
bool pass_sweep(Optimizer *o, Func *func);

/* varyings.c */
bool pass_constant_varyings(Module *producer, Module *consumer);
bool pass_dead_varyings(const Program *program, Module *producer, Module *consumer);

/* Keeps `count` instructions, of which number i is before[order[i]]; `before` may be the function's
 * own if they keep their order.  `new_refs` has the new number of each old one, or of what stands
 * for it.  Both begin with an entry for REF_NONE. */
void func_rearrange(Func *func, const Inst *before, const Ref *order, uint32_t count,
                    const Ref *new_refs);

bool func_is_shielded(const Module *module, const Func *func);

static inline Rebuild pass_begin(Optimizer *o, Builder *b, const Func *func)
{
    builder_begin(b, o->module, o->rules, func->insts.count + func->insts.count / 4);
    return rebuild_begin(b, func);
}

/* Whether no other function can touch the variable while this one runs, or before it. */
static inline bool variable_belongs_to(const Optimizer *o, Ref leaf, const Func *func)
{
    if (ir_leaf(o->module, leaf)->variable->qualifiers.storage == STORAGE_LOCAL) return true;
    return func == o->module->main && !o->module->is_lone_unit &&
           !(ref_leaf_index(leaf) < o->shared_count && o->is_shared[ref_leaf_index(leaf)]);
}

/* Whether what an invocation stores in the variable is seen by no other while it runs. */
static inline bool variable_is_per_invocation(const Module *module, const Variable *variable)
{
    Storage storage = variable->qualifiers.storage;
    if (storage == STORAGE_OUTPUT) return module->interface->dialect.stage != STAGE_TESS_CONTROL;
    return !storage_is_interface(storage);
}

/* How often a FOR with these constants goes round; more than `limit` if that is unknown. */
uint32_t count_rounds(const Module *module, Op compare, const Ref header[3], uint32_t limit);

#endif
