/* balance.c - turn a long reduction into a tree, whose branches can run side by side.
 *
 *     ((a + b) + c) + d  ->  (a + b) + (c + d)
 *
 * Terms are paired as they arrive, like the carries of a binary counter, so few are live at once. A
 * sum of products stays as it is, since it runs as a chain of multiply-adds.  So does a float sum
 * with a constant in it, or at a low precision, whose order may have been chosen with care. */
#include "opt/passes.h"

enum { MIN_LINKS = 7, MAX_HEIGHT = 32 };

typedef struct Chain {
    uint32_t link_count; /* at the first link: how many are still to be copied */
    Ref first;           /* the first link of the chain that this is one of */
    Ref *subtrees;       /* at the first link: by height, each REF_NONE or awaiting its twin */
} Chain;

typedef struct Balancer {
    const Optimizer *o;
    const Func *func;
    const Ref *sole_user;
    Chain *chains; /* by instruction */
} Balancer;

static const Inst *at(const Balancer *t, Ref ref)
{
    return ir_inst(t->o->module, t->func, ref);
}

static bool is_link(const Balancer *t, const Inst *inst)
{
    bool is_float = scalar_is_float(inst->type->scalar);
    switch (inst->op) {
    case OP_ADD:
        if (is_float && (t->o->rules.exact || inst->precision == PRECISION_LOW ||
                         inst->precision == PRECISION_MEDIUM))
            return false;
        break;
    case OP_MIN:
    case OP_MAX:
    case OP_BIT_AND:
    case OP_BIT_OR:
    case OP_BIT_XOR: break;
    default: return false;
    }
    const Inst *term = at(t, inst->arg[1]);
    return !(inst->flags & INST_PRECISE) && term->type == inst->type &&
           at(t, inst->arg[0])->type == inst->type && term->op != OP_MUL &&
           term->op != OP_CONSTANT && term->op != OP_NEG;
}

static bool find_chains(Balancer *t)
{
    bool found = false;
    for (Ref ref = REF_FIRST; ref < t->func->insts.count; ref++) {
        const Inst *inst = at(t, ref);
        if (!is_link(t, inst)) continue;
        Ref left = inst->arg[0];
        bool goes_on = !ref_is_leaf(left) && t->sole_user[left] && t->chains[left].first &&
                       ir_same_operation(inst, at(t, left));
        t->chains[ref].first = goes_on ? t->chains[left].first : ref;
        found |= ++t->chains[t->chains[ref].first].link_count >= MIN_LINKS;
    }
    return found;
}

static void add_term(Builder *b, Op op, Ref *subtrees, Ref term)
{
    for (; *subtrees != REF_NONE; *subtrees++ = REF_NONE)
        term = build_binary(b, op, *subtrees, term);
    *subtrees = term;
}

static void copy_link(Rebuild *rb, Ref ref, Chain *chain, bool is_first)
{
    const Inst *link = rebuild_source(rb, ref);
    if (is_first) {
        chain->subtrees = ARENA_NEW_N(&rb->b->scratch, Ref, MAX_HEIGHT);
        add_term(rb->b, link->op, chain->subtrees, rebuild_value(rb, link->arg[0]));
    }
    add_term(rb->b, link->op, chain->subtrees, rebuild_value(rb, link->arg[1]));
    if (--chain->link_count) return;

    Ref whole = REF_NONE;
    for (uint32_t i = 0; i < MAX_HEIGHT; i++) {
        Ref subtree = chain->subtrees[i];
        if (subtree != REF_NONE)
            whole = whole ? build_binary(rb->b, link->op, subtree, whole) : subtree;
    }
    rebuild_set(rb, ref, whole);
}

/* A quick test, which most functions fail. */
static bool may_have_chain(const Func *func)
{
    uint32_t links = 0;
    for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
        const Inst *inst = &func->insts.items[ref];
        Op left = func->insts.items[ref_unless_leaf(inst->arg[0])].op;
        Op right = func->insts.items[ref_unless_leaf(inst->arg[1])].op;
        links += op_has(inst->op, OPF_COMMUTES) & (left == inst->op) & (left != OP_MUL) &
                 (right != OP_MUL) & (right != OP_NONE);
    }
    return links + 1 >= MIN_LINKS;
}

bool pass_balance(Optimizer *o, Func *func)
{
    if (!may_have_chain(func)) return false;
    Arena scratch = arena_open(o->module->context->heap);
    Balancer t = {o, func, ir_find_sole_users(func, &scratch),
                  ARENA_NEW_N(&scratch, Chain, func->insts.count)};
    bool found = find_chains(&t);
    if (found) {
        Builder b;
        builder_begin(&b, o->module, (Rules){.exact = true}, func->insts.count);
        Rebuild rb = rebuild_begin(&b, func);
        for (Ref ref; (ref = rebuild_next(&rb)) != REF_NONE;) {
            Chain *chain = &t.chains[t.chains[ref].first];
            if (chain->subtrees || chain->link_count >= MIN_LINKS)
                copy_link(&rb, ref, chain, t.chains[ref].first == ref);
            else
                rebuild_copy(&rb, ref);
        }
        builder_finish(&b, func);
    }
    arena_close(&scratch);
    return found;
}
