/* unroll.c - replace short counted loops with copies of their body.
 *
 * Needs:  calls inlined and variables promoted, so that bounds are constants.
 * Leaves: no loop that runs straight through a few rounds and whose copies fit the budget.
 *
 * The loop is dissolved, and the walk returns to its top with the index bound to the next constant,
 * so folding takes no code here.  Time is linear in the output. */
#include "lang/eval.h"
#include "opt/passes.h"

/* In instructions.  Copies are worth more where they turn an index into a constant. */
enum {
    MAX_SIZE = 640,
    MAX_SIZE_FOR_RUNNING = 160,
    MAX_SIZE_IF_INDEXING = 4000,
    ASSUMED_ROUNDS = 4
};

static bool goes_round(Op compare, Constant index, Constant bound)
{
    Scalar holds;
    return eval_op(compare, type_scalar(SCALAR_BOOL), (Constant[]){index, bound}, &holds) &&
           holds.bits;
}

static Scalar stepped(Constant index, Constant step)
{
    Scalar next;
    eval_op(OP_ADD, index.type, (Constant[]){index, step}, &next);
    return next;
}

static Constant constant_of(const Module *module, Ref leaf)
{
    const Inst *inst = ir_leaf(module, leaf);
    return (Constant){inst->type, inst->value};
}

uint32_t count_rounds(const Module *module, Op compare, const Ref header[3], uint32_t limit)
{
    for (uint32_t i = 0; i < 3; i++) {
        if (!ref_is_leaf(header[i]) || ir_leaf(module, header[i])->op != OP_CONSTANT)
            return UINT32_MAX;
    }
    Constant start = constant_of(module, header[0]);
    Scalar value = *start.value;
    Constant index = {start.type, &value};
    uint32_t rounds = 0;
    for (; goes_round(compare, index, constant_of(module, header[1])); rounds++) {
        if (rounds == MIN(limit, MAX_SIZE_IF_INDEXING)) return UINT32_MAX;
        value = stepped(index, constant_of(module, header[2]));
    }
    return rounds;
}

/* Whether nothing but the end of its body leaves or repeats the loop. */
static bool runs_straight(const Func *func, Ref loop)
{
    for (Ref ref = loop + 1; ref + 1 < func->insts.items[loop].end; ref++) {
        const Inst *inst = &func->insts.items[ref];
        if ((inst->op == OP_BREAK || inst->op == OP_CONTINUE) && inst->opener == loop) return false;
    }
    return true;
}

static bool runs_once(const Func *func, const Inst *loop)
{
    return func->insts.items[loop->end - 1].op != OP_CONTINUE;
}

typedef struct Body {
    uint64_t size; /* if the loops inside are unrolled too */
    bool indexes;
    bool keeps_a_loop; /* copies of a loop gain nothing, and take a driver long to compile */
} Body;

/* When a shader is run, lookups and transcendentals each become long sequences. */
static uint32_t size_of(const Optimizer *o, const Inst *inst)
{
    if (inst->op == OP_SWIZZLE || inst->op == OP_SLOT) return 0;
    bool expands = (inst->op >= OP_SIN && inst->op <= OP_LOG2) || inst->op >= OP_TEXTURE;
    return o->options->for_running && expands ? 10 * MAX(inst->type->rows, 1U) : 1;
}

static Body measure(const Optimizer *o, const Func *func, Ref loop)
{
    Body body = {0};
    uint64_t weight = 1;
    Ref weighted_until = REF_NONE;
    for (Ref ref = loop + 1; ref < func->insts.items[loop].end; ref++) {
        const Inst *inst = &func->insts.items[ref];
        if (ref > weighted_until) weight = 1;
        if (inst->op == OP_FOR) {
            uint32_t rounds =
                count_rounds(o->module, inst->compare, inst->arg, o->options->unroll_limit);
            bool follows_index = inst->arg[0] == loop || inst->arg[1] == loop;
            body.keeps_a_loop |=
                (rounds == UINT32_MAX && !follows_index) || !runs_straight(func, ref);
            weight = MIN(weight * (rounds == UINT32_MAX ? ASSUMED_ROUNDS : rounds), UINT16_MAX);
            weighted_until = MAX(weighted_until, inst->end);
        }
        body.keeps_a_loop |= inst->op == OP_LOOP;
        body.size += weight * size_of(o, inst);
        body.indexes |=
            (inst->op == OP_INDEX || (inst->op == OP_ELEMENT && !(inst->flags & INST_READ_ONLY))) &&
            !ref_is_leaf(inst->arg[1]) && inst->arg[1] >= loop;
    }
    return body;
}

/* `header` holds the start, bound and step of a FOR as they are now. */
static bool should_unroll(const Optimizer *o, const Func *func, Ref ref, const Ref *header,
                          uint32_t *growth)
{
    const Inst *loop = &func->insts.items[ref];
    *growth = 0;
    if (loop->op == OP_LOOP) return runs_once(func, loop) && runs_straight(func, ref);
    uint32_t rounds = count_rounds(o->module, loop->compare, header, o->options->unroll_limit);
    if (rounds == 0) return true;
    if (rounds == UINT32_MAX || !runs_straight(func, ref)) return false;
    if (rounds == 1 || runs_once(func, loop)) return true;

    Body body = measure(o, func, ref);
    uint32_t budget = body.indexes              ? MAX_SIZE_IF_INDEXING
                      : o->options->for_running ? MAX_SIZE_FOR_RUNNING
                                                : MAX_SIZE;
    *growth = (rounds - 1) * MIN(loop->end - ref, UINT16_MAX);
    return !o->options->favour_size && !body.keeps_a_loop && body.size * rounds <= budget &&
           *growth <= o->growth_left;
}

/* Starts a round of a FOR with these source values in the slots, or leaves it if its test fails. */
static void begin_round(Rebuild *rb, Ref ref, Scalar index, const Ref *slot_values)
{
    Module *module = rb->b->module;
    const Inst *loop = rebuild_source(rb, ref);
    Constant bound = constant_of(module, rebuild_value(rb, loop->arg[1]));
    bool is_over = !goes_round(loop->compare, (Constant){loop->type, &index}, bound);
    rebuild_resume_at(rb, is_over ? loop->end : ref, slot_values);
    /* Last, since a slot may take the old index. */
    rebuild_set(rb, ref, ir_constant(module, loop->type, &index));
}

static bool begin_unrolling(Optimizer *o, Rebuild *rb, Ref ref)
{
    const Inst *loop = rebuild_source(rb, ref);
    const Ref *args = rebuild_operands(rb, loop, 0);
    uint32_t growth;
    if (!should_unroll(o, rb->source, ref, args, &growth)) return false;
    o->growth_left -= growth;
    rb->is_dissolved[ref] = true;
    if (loop->op == OP_FOR)
        begin_round(rb, ref, *constant_of(o->module, args[0]).value,
                    loop->arg + ir_header_arg_count(OP_FOR));
    else
        rebuild_resume_at(rb, ref, loop->arg);
    return true;
}

static void next_round(Rebuild *rb, const Inst *jump)
{
    const Module *module = rb->b->module;
    Constant index = constant_of(module, rb->copies[jump->opener]);
    Constant step =
        constant_of(module, rebuild_value(rb, rebuild_source(rb, jump->opener)->arg[2]));
    begin_round(rb, jump->opener, stepped(index, step), jump->arg);
}

static bool has_candidate(const Optimizer *o, const Func *func)
{
    for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
        const Inst *inst = &func->insts.items[ref];
        if (op_is_loop(inst->op) && should_unroll(o, func, ref, inst->arg, &(uint32_t){0}))
            return true;
    }
    return false;
}

bool pass_unroll(Optimizer *o, Func *func)
{
    if (!has_candidate(o, func)) return false;
    Builder b;
    Rebuild rb = pass_begin(o, &b, func);
    for (Ref ref; (ref = rebuild_next(&rb)) != REF_NONE;) {
        const Inst *inst = rebuild_source(&rb, ref);
        if (inst->op == OP_CONTINUE && rb.is_dissolved[inst->opener])
            next_round(&rb, inst);
        else if (!op_is_loop(inst->op) || !begin_unrolling(o, &rb, ref))
            rebuild_copy_until(&rb, ref, OPS_NONE);
    }
    builder_finish(&b, func);
    return true;
}
