/* chains.c - regroup sums and products of floats, where that takes fewer operations.
 *
 * A chain is a tree of additions, or of multiplications, whose inner results have no other use.  It
 * is taken apart into terms, and put together with the constants merged, the scalars combined
 * before they meet a vector, and a factor that several terms share taken out.
 *
 * Inexact, so it leaves alone what an author may have grouped on purpose: a sum that takes off what
 * it adds, has a large constant or holds a difference that would be parted, and anything in lowp,
 * whose range new intermediate results would soon leave. */
#include "ir/fold.h"
#include "opt/passes.h"

enum { MAX_TERMS = 64, MAX_PLAIN_CONSTANT = 256 };

static const OpSet LINKS = OPS_FROM(OP_ADD, OP_DIV);

typedef struct Term {
    Ref value;
    bool is_inverse; /* subtracted, or divided by */
} Term;

typedef struct Terms {
    Term items[MAX_TERMS];
    uint32_t count;
    bool splits_difference; /* regrouping would part the operands of a plain difference */
} Terms;

typedef struct Regrouper {
    Rebuild rb;
    const Module *module;
    const Func *func;
    const Ref *sole_user;
} Regrouper;

static const Inst *at(const Regrouper *r, Ref ref)
{
    return ir_inst(r->module, r->func, ref);
}

/* OP_ADD or OP_MUL for a link of a chain, else OP_NONE. */
static inline Op family_of(const Inst *inst)
{
    if (!op_is_in(inst->op, LINKS) || !scalar_is_float(inst->type->scalar) ||
        !type_is_vector_or_scalar(inst->type) || inst->flags & INST_PRECISE ||
        inst->precision == PRECISION_LOW)
        return OP_NONE;
    if (inst->op == OP_ADD || inst->op == OP_SUB) return OP_ADD;
    /* In `v * a * b`, mediump may be too small for `a * b`. */
    return inst->precision == PRECISION_MEDIUM ? OP_NONE : OP_MUL;
}

static bool is_owned(const Regrouper *r, Ref ref)
{
    return !ref_is_leaf(ref) && r->sole_user[ref] && !(at(r, ref)->flags & INST_PRECISE) &&
           at(r, ref)->precision == at(r, r->sole_user[ref])->precision;
}

static bool is_inner_link(const Regrouper *r, Ref ref)
{
    return is_owned(r, ref) && family_of(at(r, ref)) == family_of(at(r, r->sole_user[ref]));
}

/* As in `time - start`, which may be small and exact where neither operand is. */
static bool is_plain_difference(const Regrouper *r, const Inst *link)
{
    for (uint32_t i = 0; link->op == OP_SUB && i < 2; i++) {
        Op op = at(r, link->arg[i])->op;
        if (op == OP_CONSTANT || op == OP_MUL || op == OP_DIV || op == OP_DOT) return false;
    }
    return link->op == OP_SUB;
}

/* Lists the source values that the chain combines, in order, and returns what its links cost. */
static uint32_t gather(const Regrouper *r, Ref root, Terms *terms)
{
    uint32_t cost = 0;
    terms->items[0] = (Term){root, false};
    terms->count = 1;
    terms->splits_difference = false;
    for (uint32_t i = 0; i < terms->count && terms->count < MAX_TERMS;) {
        Term term = terms->items[i];
        if (term.value != root && !is_inner_link(r, term.value)) {
            i++;
            continue;
        }
        const Inst *link = at(r, term.value);
        /* The first terms are combined first again, if they fall into one group. */
        bool stays_first = i == 0 && at(r, link->arg[0])->type == at(r, link->arg[1])->type;
        terms->splits_difference |=
            term.value != root && !stays_first && is_plain_difference(r, link);
        memmove(&terms->items[i + 1], &terms->items[i], (terms->count++ - i) * sizeof term);
        terms->items[i].value = link->arg[0];
        terms->items[i + 1] =
            (Term){link->arg[1], term.is_inverse != (link->op == OP_SUB || link->op == OP_DIV)};
        cost += link->type->rows;
    }
    return cost;
}

static void remove_term(Terms *terms, uint32_t index)
{
    memmove(&terms->items[index], &terms->items[index + 1],
            (--terms->count - index) * sizeof(Term));
}

/* ---- Putting terms together ---- */

/* A term whose value is REF_NONE stands for nothing yet. */
static Term combine(Builder *b, Op family, Term x, Term y)
{
    if (x.value == REF_NONE || y.value == REF_NONE) return x.value == REF_NONE ? y : x;
    if (x.is_inverse == y.is_inverse)
        return (Term){build_binary(b, family, x.value, y.value), x.is_inverse};
    Op inverse = family == OP_ADD ? OP_SUB : OP_DIV;
    return (Term){x.is_inverse ? build_binary(b, inverse, y.value, x.value)
                               : build_binary(b, inverse, x.value, y.value),
                  false};
}

static Ref value_of(Builder *b, Op family, Term term, const Type *type)
{
    if (term.value == REF_NONE || term.is_inverse) {
        Ref neutral = build_number(b, type_scalar(type->scalar), family == OP_MUL);
        term = combine(b, family, (Term){neutral, false}, term);
    }
    return build_splat(b, type, term.value);
}

typedef enum TermKind { TERM_SCALAR, TERM_VECTOR, TERM_CONSTANT, TERM_KIND_COUNT } TermKind;

static TermKind kind_of(const Inst *inst)
{
    return inst->op == OP_CONSTANT           ? TERM_CONSTANT
           : inst->type->kind == TYPE_SCALAR ? TERM_SCALAR
                                             : TERM_VECTOR;
}

/* The terms are values of the builder.  Returns REF_NONE if the constants do not merge safely. */
static Ref regroup(Builder *b, Op family, const Terms *terms, const Type *type)
{
    Term groups[TERM_KIND_COUNT] = {0};
    for (uint32_t i = 0; i < terms->count; i++) {
        Term *group = &groups[kind_of(builder_inst(b, terms->items[i].value))];
        *group = combine(b, family, *group, terms->items[i]);
    }
    Term constant = groups[TERM_CONSTANT];
    if (constant.value != REF_NONE && family == OP_MUL && !is_moderate_constant(b, constant.value))
        return REF_NONE;
    bool is_wide =
        constant.value != REF_NONE && builder_type(b, constant.value)->kind == TYPE_VECTOR;
    Term *joined = &groups[is_wide ? TERM_VECTOR : TERM_SCALAR];
    *joined = combine(b, family, *joined, constant);
    return value_of(b, family, combine(b, family, groups[TERM_VECTOR], groups[TERM_SCALAR]), type);
}

/* What regroup() would cost, for source values. */
static uint32_t regrouped_cost(const Regrouper *r, const Terms *terms, const Type *type)
{
    uint32_t counts[TERM_KIND_COUNT] = {0};
    bool is_wide = false;
    for (uint32_t i = 0; i < terms->count; i++) {
        const Inst *inst = at(r, terms->items[i].value);
        counts[kind_of(inst)]++;
        is_wide |= inst->op == OP_CONSTANT && inst->type->kind == TYPE_VECTOR;
    }
    uint32_t scalars = counts[TERM_SCALAR] + (counts[TERM_CONSTANT] && !is_wide);
    uint32_t vectors = counts[TERM_VECTOR] + is_wide + (scalars != 0);
    return (scalars ? scalars - 1 : 0) + (vectors ? vectors - 1 : 0) * type->rows;
}

static void copy_terms(const Regrouper *r, Terms *terms)
{
    for (uint32_t i = 0; i < terms->count; i++)
        terms->items[i].value = rebuild_value(&r->rb, terms->items[i].value);
}

/* The index of a later term that undoes this one, or 0. */
static uint32_t find_opposite(const Terms *terms, uint32_t index)
{
    Term term = terms->items[index];
    for (uint32_t i = index + 1; i < terms->count; i++) {
        if (terms->items[i].value == term.value && terms->items[i].is_inverse != term.is_inverse)
            return i;
    }
    return 0;
}

/* ---- Products ---- */

static bool product_is_improved(const Regrouper *r, Ref root, Terms *terms)
{
    uint32_t cost = gather(r, root, terms);
    /* x * s / s -> x.  A bare s / s stays: it is how an author makes a NaN. */
    for (uint32_t i = 0; i < terms->count && terms->count > 2;) {
        uint32_t opposite = ref_is_leaf(terms->items[i].value) ? 0 : find_opposite(terms, i);
        if (opposite) {
            remove_term(terms, opposite);
            remove_term(terms, i);
        } else {
            i++;
        }
    }
    return regrouped_cost(r, terms, at(r, root)->type) < cost;
}

static Ref regroup_product(Regrouper *r, Ref root, Terms *terms)
{
    for (uint32_t i = 0; i < terms->count; i++) {
        Ref value = terms->items[i].value;
        if (ref_is_leaf(value) && !is_moderate_constant(r->rb.b, value)) return REF_NONE;
    }
    copy_terms(r, terms);
    return regroup(r->rb.b, OP_MUL, terms, at(r, root)->type);
}

/* ---- Sums ---- */

static bool is_large_constant(const Inst *inst)
{
    for (uint32_t i = 0; inst->op == OP_CONSTANT && i < inst->type->components; i++) {
        double number = scalar_as_double(inst->type->scalar, inst->value[i]);
        if (!(number >= -MAX_PLAIN_CONSTANT && number <= MAX_PLAIN_CONSTANT)) return true;
    }
    return false;
}

static bool is_bilinear(const Regrouper *r, Ref ref)
{
    Op op = at(r, ref)->op;
    return (op == OP_MUL || op == OP_DIV || op == OP_DOT || op == OP_MATMUL) && is_owned(r, ref) &&
           at(r, ref)->precision != PRECISION_MEDIUM &&
           !is_large_constant(at(r, at(r, ref)->arg[1]));
}

/* What is left of a term without the operand number `side` of `like`, or REF_NONE. */
static Ref cofactor(const Regrouper *r, Ref term, const Inst *like, uint32_t side)
{
    const Inst *inst = at(r, term);
    if (inst->op != like->op || !is_bilinear(r, term) || (inst->op == OP_DIV && side == 0))
        return REF_NONE;
    if (inst->arg[side] == like->arg[side]) return inst->arg[!side];
    return op_has(inst->op, OPF_COMMUTES) && inst->arg[!side] == like->arg[side] ? inst->arg[side]
                                                                                 : REF_NONE;
}

/* How many later terms share an operand with this one, at most; `side` says which operand. */
static uint32_t count_sharers(const Regrouper *r, const Terms *terms, uint32_t index,
                              uint32_t *side)
{
    uint32_t counts[2] = {0};
    if (!is_bilinear(r, terms->items[index].value)) return 0;
    const Inst *like = at(r, terms->items[index].value);
    for (uint32_t i = index + 1; i < terms->count; i++) {
        for (uint32_t j = 0; j < 2; j++)
            counts[j] += cofactor(r, terms->items[i].value, like, j) != REF_NONE;
    }
    *side = counts[1] >= counts[0];
    return counts[*side];
}

/* p * w + q * w -> (p + q) * w.  Takes the later terms out of the list. */
static Term factor_out(Regrouper *r, Terms *terms, uint32_t index, uint32_t side)
{
    Builder *b = r->rb.b;
    const Inst *like = at(r, terms->items[index].value);
    Term sum = {rebuild_value(&r->rb, like->arg[!side]), terms->items[index].is_inverse};
    for (uint32_t i = index + 1; i < terms->count;) {
        Ref rest = cofactor(r, terms->items[i].value, like, side);
        if (rest == REF_NONE) {
            i++;
            continue;
        }
        sum = combine(b, OP_ADD, sum,
                      (Term){rebuild_value(&r->rb, rest), terms->items[i].is_inverse});
        remove_term(terms, i);
    }
    Ref args[2];
    args[side] = rebuild_value(&r->rb, like->arg[side]);
    args[!side] = sum.value;
    sum.value = op_is_by_component(like->op) ? build_binary(b, like->op, args[0], args[1])
                                             : build_op(b, like->op, like->type, args, 2);
    return sum;
}

static bool may_be_guarded(const Regrouper *r, const Terms *terms)
{
    uint32_t scalars_taken_off = 0;
    bool has_vector = false;
    for (uint32_t i = 0; i < terms->count; i++) {
        const Inst *inst = at(r, terms->items[i].value);
        if (find_opposite(terms, i) || is_large_constant(inst)) return true;
        scalars_taken_off += kind_of(inst) == TERM_SCALAR && terms->items[i].is_inverse;
        has_vector |= kind_of(inst) == TERM_VECTOR;
    }
    /* As in `position - origin_high - origin_low`. */
    return terms->splits_difference || (has_vector && scalars_taken_off > 1);
}

static bool sum_is_improved(const Regrouper *r, Ref root, Terms *terms)
{
    uint32_t cost = gather(r, root, terms);
    bool is_improved = regrouped_cost(r, terms, at(r, root)->type) < cost;
    for (uint32_t i = 0; !is_improved && i < terms->count; i++)
        is_improved = count_sharers(r, terms, i, &(uint32_t){0}) != 0;
    return is_improved && !may_be_guarded(r, terms);
}

static Ref regroup_sum(Regrouper *r, Ref root, Terms *terms)
{
    for (uint32_t i = 0; i < terms->count; i++) {
        uint32_t side;
        if (count_sharers(r, terms, i, &side))
            terms->items[i] = factor_out(r, terms, i, side);
        else
            terms->items[i].value = rebuild_value(&r->rb, terms->items[i].value);
    }
    return regroup(r->rb.b, OP_ADD, terms, at(r, root)->type);
}

/* ---- The pass ---- */

/* A quick test: two terms alone are improved only by a factor that they share. */
static inline bool may_have_links(const Func *func, const Inst *root)
{
    Op left = func->insts.items[ref_unless_leaf(root->arg[0])].op;
    Op right = func->insts.items[ref_unless_leaf(root->arg[1])].op;
    bool is_sum = (root->op == OP_ADD) | (root->op == OP_SUB);
    Op family = is_sum ? OP_ADD : OP_MUL;
    Op inverse = is_sum ? OP_SUB : OP_DIV;
    return (left == family) | (left == inverse) | (right == family) | (right == inverse) |
           (is_sum & (left == right));
}

NO_INLINE static bool chain_is_improved(const Regrouper *r, Ref ref, Terms *terms)
{
    Op family = family_of(at(r, ref));
    if (family == OP_NONE || is_inner_link(r, ref)) return false;
    return family == OP_ADD ? sum_is_improved(r, ref, terms) : product_is_improved(r, ref, terms);
}

static bool is_improved(const Regrouper *r, Ref ref, Terms *terms)
{
    const Inst *inst = &r->func->insts.items[ref];
    return op_is_in(inst->op, LINKS) && may_have_links(r->func, inst) &&
           chain_is_improved(r, ref, terms);
}

bool pass_chains(Optimizer *o, Func *func)
{
    if (o->rules.exact) return false;
    Arena scratch = arena_open(o->module->context->heap);
    Regrouper r = {
        .module = o->module, .func = func, .sole_user = ir_find_sole_users(func, &scratch)};
    Terms terms;
    Ref first = REF_FIRST;
    while (first < func->insts.count && !is_improved(&r, first, &terms))
        first++;
    bool found = first < func->insts.count;
    if (found) {
        Builder b;
        r.rb = pass_begin(o, &b, func);
        for (Ref ref; (ref = rebuild_next(&r.rb)) != REF_NONE;) {
            Ref value = REF_NONE;
            if (ref >= first && is_improved(&r, ref, &terms))
                value = family_of(at(&r, ref)) == OP_ADD ? regroup_sum(&r, ref, &terms)
                                                         : regroup_product(&r, ref, &terms);
            if (value != REF_NONE)
                rebuild_set(&r.rb, ref, value);
            else
                rebuild_copy_until(&r.rb, ref, LINKS);
        }
        builder_finish(&b, func);
    }
    arena_close(&scratch);
    return found;
}
