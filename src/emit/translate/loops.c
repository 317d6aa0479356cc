/* loops.c - gives every loop the one form that WebGL 1 takes (ES 1.00 appendix A, section 4): an
 * index that starts at, is compared with, and steps by constants.
 *
 * No bound on the rounds is made up.  The header's test always holds, and the real one is a
 * `break`:
 *
 *     for (int i = 0; i < n; i++)  ->  for (int i = 0; i >= 0; i++) { if (i >= n) break; ... }
 *     while (c)                    ->  for (int k = 0; k < 1; k += 0) { if (!c) break; ... } */
#include "emit/translate/translator.h"

static bool is_constant(const Rebuild *rb, Ref ref)
{
    return builder_constant(rb->b, rebuild_value(rb, ref));
}

/* The printer writes such a loop with a header of the right form. */
static bool runs_once(const Func *func, Ref loop, const bool *is_continued)
{
    Op last = func->insts.items[func->insts.items[loop].end - 1].op;
    return !is_continued[loop] && (last == OP_BREAK || last == OP_RETURN);
}

static void open_endless(Translator *t, Builder *b, const SlotDecl *slots, uint32_t slot_count)
{
    const Type *type = type_scalar(SCALAR_INT);
    Ref header[] = {build_number(b, type, 0), build_number(b, type, 1), build_number(b, type, 0)};
    b->site.precision = PRECISION_MEDIUM;
    Inst shape = {.op = OP_FOR,
                  .compare = OP_LESS,
                  .type = type,
                  .arg = header,
                  .name = name_intern_string(&t->context->names, "loop")};
    build_open(b, &shape, slots, slot_count);
}

/* The comparison with its start that holds for ever of an index with this step, or OP_NONE. */
static Op lasting_comparison(Rebuild *rb, const Inst *loop)
{
    if (!is_constant(rb, loop->arg[0]) || !is_constant(rb, loop->arg[2])) return OP_NONE;
    Ref is_rising = build_with_number(rb->b, OP_GREATER_EQUAL, rebuild_value(rb, loop->arg[2]), 0);
    return builder_truth(rb->b, is_rising) == TRUTH_TRUE ? OP_GREATER_EQUAL : OP_LESS_EQUAL;
}

/* Returns whether the index has become one more slot. */
static bool open_counted(Translator *t, Rebuild *rb, Ref ref)
{
    Builder *b = rb->b;
    Inst shape = translator_shape(rb, ref);
    Op compare = shape.compare;
    Ref bound = shape.arg[1];
    SlotDecl *slots = rebuild_slots(rb, rebuild_source(rb, ref), 1);
    shape.compare = lasting_comparison(rb, rebuild_source(rb, ref));
    uint32_t slot_count = shape.index + !shape.compare;
    if (shape.compare) {
        shape.arg[1] = shape.arg[0];
        rb->copies[ref] = build_open(b, &shape, slots, slot_count);
    } else {
        slots[shape.index] = (SlotDecl){shape.type, shape.name, shape.precision, shape.arg[0]};
        open_endless(t, b, slots, slot_count);
        rb->copies[ref] = builder_slot(b, shape.index);
    }
    rebuild_keep_slots(rb, ref);

    Ref *values = arena_copy(&b->scratch, b->slot_values.items, slot_count * sizeof *values);
    b->site.precision = shape.precision;
    build_if(b, build_binary(b, compare, rb->copies[ref], bound), NULL, 0);
    build_jump(b, OP_YIELD, NULL, 0);
    build_else(b);
    build_jump(b, OP_BREAK, values, slot_count);
    build_end(b);
    return !shape.compare;
}

static void jump_with_index(Rebuild *rb, const Inst *jump)
{
    const Inst *loop = rebuild_source(rb, jump->opener);
    Ref *values = rebuild_operands(rb, jump, 1);
    Ref index = rb->copies[jump->opener];
    rb->b->site.precision = loop->precision;
    if (jump->op == OP_CONTINUE)
        index = build_binary(rb->b, OP_ADD, index, rebuild_value(rb, loop->arg[2]));
    values[jump->arg_count] = index;
    build_jump(rb->b, jump->op, values, jump->arg_count + 1);
}

/* Each by opener. */
typedef struct Loops {
    bool *is_continued;
    bool *has_index_slot;
} Loops;

static bool rewrite_loop(Translator *t, Rebuild *rb, Ref ref, void *state)
{
    Loops *loops = state;
    const Inst *inst = rebuild_source(rb, ref);
    if (inst->op == OP_LOOP && !runs_once(rb->source, ref, loops->is_continued)) {
        open_endless(t, rb->b, rebuild_slots(rb, inst, 0), inst->index);
        rebuild_keep_slots(rb, ref);
    } else if (inst->op == OP_FOR &&
               !(is_constant(rb, inst->arg[0]) && is_constant(rb, inst->arg[1]) &&
                 is_constant(rb, inst->arg[2]))) {
        loops->has_index_slot[ref] = open_counted(t, rb, ref);
    } else if (op_writes_slots(inst->op) && loops->has_index_slot[inst->opener]) {
        jump_with_index(rb, inst);
    } else {
        return false;
    }
    return true;
}

void translate_loops(Translator *t)
{
    if (!target_is_webgl_1(t)) return;
    ARRAY_FOR(i, &t->module->funcs) {
        Func *func = t->module->funcs.items[i];
        Arena scratch = arena_open(t->context->heap);
        Loops loops = {ARENA_NEW_N(&scratch, bool, func->insts.count),
                       ARENA_NEW_N(&scratch, bool, func->insts.count)};
        for (Ref ref = REF_FIRST; ref < func->insts.count; ref++)
            if (func->insts.items[ref].op == OP_CONTINUE)
                loops.is_continued[func->insts.items[ref].opener] = true;
        translator_rewrite(t, func, rewrite_loop, &loops);
        arena_close(&scratch);
    }
}
