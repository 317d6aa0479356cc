/* count_loops.c - turn a LOOP that counts into a FOR.
 *
 * Needs:  dead slots marked as such, by a simplification.
 *
 * The loop must begin by leaving unless a slot compares well with something fixed, and each round
 * must add one fixed step to that slot.  The slot itself stays, for any use after the loop. */
#include "opt/passes.h"

/* The most instructions that may stand before the test. */
enum { MAX_PRELUDE = 16 };

typedef struct Counted {
    Ref test;    /* the IF that leaves */
    Ref counter; /* the slot */
    Ref bound;
    Ref step;
    bool counts_down;
    Op compare;
    uint32_t fixed; /* a bit for each instruction of the prelude that is the same in every round */
} Counted;

static Ref prelude_of(const Func *func, Ref loop)
{
    return ir_slot(loop, ir_at(func, loop)->index);
}

static bool is_fixed(const Func *func, Ref loop, const Counted *counted, Ref value)
{
    if (ref_is_leaf(value) || value < loop) return true;
    Ref prelude = prelude_of(func, loop);
    return value >= prelude && value - prelude < MAX_PRELUDE &&
           counted->fixed >> (value - prelude) & 1;
}

static bool match_prelude(const Func *func, Ref loop, Counted *counted)
{
    Ref ref = prelude_of(func, loop);
    for (uint32_t i = 0; ir_at(func, ref)->op != OP_IF; i++, ref++) {
        const Inst *inst = ir_at(func, ref);
        if (i == MAX_PRELUDE || op_has(inst->op, OPF_CONTROL) ||
            inst->flags & (INST_EFFECT | INST_READS_QUAD))
            return false;
        bool fixed = !(inst->flags & INST_READS_MEMORY);
        for (uint32_t j = 0; j < inst->arg_count; j++)
            fixed &= is_fixed(func, loop, counted, inst->arg[j]);
        counted->fixed |= (uint32_t)fixed << i;
    }
    counted->test = ref;
    return true;
}

/* The BREAK of a test that does nothing but leave with the slots as they are. */
static const Inst *match_exit(const Module *module, const Func *func, Ref test, Ref loop)
{
    if (ir_at(func, test)->end != test + 4 || ir_at(func, test)->index) return NULL;
    bool leaves_if_true = ir_at(func, test + 1)->op == OP_BREAK;
    const Inst *exit = ir_at(func, test + (leaves_if_true ? 1 : 3));
    if (exit->op != OP_BREAK || ir_at(func, test + (leaves_if_true ? 3 : 1))->op != OP_YIELD)
        return NULL;
    for (uint32_t i = 0; i < exit->arg_count; i++) {
        if (exit->arg[i] != ir_slot(loop, i) &&
            ir_inst(module, func, exit->arg[i])->op != OP_UNDEFINED)
            return NULL;
    }
    return exit;
}

static bool match_comparison(const Module *module, const Func *func, Ref loop, Counted *counted)
{
    const Inst *comparison = ir_inst(module, func, ir_at(func, counted->test)->arg[0]);
    if (!op_is_comparison(comparison->op)) return false;
    bool bound_is_first = is_fixed(func, loop, counted, comparison->arg[0]);
    counted->bound = comparison->arg[!bound_is_first];
    counted->counter = comparison->arg[bound_is_first];
    counted->compare = bound_is_first ? op_swapped(comparison->op) : comparison->op;
    if (counted->counter <= loop || counted->counter >= prelude_of(func, loop)) return false;

    ScalarKind scalar = ir_at(func, counted->counter)->type->scalar;
    if (ir_at(func, counted->test + 1)->op == OP_BREAK) {
        if (scalar_is_float(scalar)) return false; /* a NaN has no opposite */
        counted->compare = op_opposite(counted->compare);
    }
    return scalar != SCALAR_BOOL && is_fixed(func, loop, counted, counted->bound);
}

static bool match_steps(const Module *module, const Func *func, Ref loop, Counted *counted)
{
    for (Ref ref = counted->test; ref < ir_at(func, loop)->end; ref++) {
        if (ir_at(func, ref)->op != OP_CONTINUE || ir_at(func, ref)->opener != loop) continue;
        const Inst *sum =
            ir_inst(module, func, ir_at(func, ref)->arg[ir_at(func, counted->counter)->index]);
        bool counts_down = sum->op == OP_SUB;
        if ((sum->op != OP_ADD && !counts_down) || sum->arg[0] != counted->counter) return false;
        if (counted->step && (counted->step != sum->arg[1] || counted->counts_down != counts_down))
            return false;
        counted->step = sum->arg[1];
        counted->counts_down = counts_down;
    }
    return counted->step && is_fixed(func, loop, counted, counted->step);
}

static bool match_loop(const Optimizer *o, const Func *func, Ref loop, Counted *counted)
{
    *counted = (Counted){0};
    if (ir_at(func, loop)->op != OP_LOOP || !match_prelude(func, loop, counted)) return false;
    const Inst *exit = match_exit(o->module, func, counted->test, loop);
    if (!exit || !match_comparison(o->module, func, loop, counted) ||
        !match_steps(o->module, func, loop, counted))
        return false;

    /* A counter that is read after the loop would be kept twice, unless the loop can be
     * unrolled. */
    uint32_t slot = ir_at(func, counted->counter)->index;
    if (exit->arg[slot] != counted->counter) return true;
    Ref header[3] = {ir_at(func, loop)->arg[slot], counted->bound, counted->step};
    return !counted->counts_down && !o->options->favour_size &&
           count_rounds(o->module, counted->compare, header, o->options->unroll_limit) !=
               UINT32_MAX;
}

static void copy_prelude(Rebuild *rb, Ref loop, const Counted *counted, bool fixed)
{
    for (Ref ref = prelude_of(rb->source, loop); ref < counted->test; ref++) {
        rebuild_set_site(rb, ir_at(rb->source, ref));
        if (is_fixed(rb->source, loop, counted, ref) == fixed) rebuild_copy(rb, ref);
    }
}

static void open_for(Rebuild *rb, Ref ref, const Counted *counted)
{
    const Inst *loop = ir_at(rb->source, ref);
    const Inst *counter = ir_at(rb->source, counted->counter);
    copy_prelude(rb, ref, counted, true);

    rb->b->site = (Site){loop->pos, counter->precision, false};
    Ref step = rebuild_value(rb, counted->step);
    Ref header[3] = {rebuild_value(rb, loop->arg[counter->index]),
                     rebuild_value(rb, counted->bound),
                     counted->counts_down ? build_unary(rb->b, OP_NEG, step) : step};
    Inst shape = {.op = OP_FOR,
                  .compare = counted->compare,
                  .type = counter->type,
                  .arg = header,
                  .name = counter->name};
    Ref index = build_open(rb->b, &shape, rebuild_slots(rb, loop, 0), loop->index);
    rebuild_keep_slots(rb, ref);
    rebuild_set(rb, counted->counter, index);

    copy_prelude(rb, ref, counted, false);
    rb->next = ir_at(rb->source, counted->test)->end + 1;
}

bool pass_count_loops(Optimizer *o, Func *func)
{
    Counted counted;
    Ref first = REF_FIRST;
    while (first < func->insts.count && !match_loop(o, func, first, &counted))
        first++;
    if (first == func->insts.count) return false;

    Builder b;
    Rebuild rb = pass_begin(o, &b, func);
    for (Ref ref; (ref = rebuild_next(&rb)) != REF_NONE;) {
        if (match_loop(o, func, ref, &counted))
            open_for(&rb, ref, &counted);
        else
            rebuild_copy_until(&rb, ref, OPS_NONE);
    }
    builder_finish(&b, func);
    return true;
}
