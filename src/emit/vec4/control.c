/* control.c - walks the IR from `main`, and turns its constructs and calls into steps.
 *
 * A construct is either kept, as the hardware's IF or loop, or flattened.  Flattened code always
 * runs, and `active` says whether the source would have run it: stores and discards obey that, and
 * a jump merges its values into its destination by a select.  A flattened loop is walked again
 * until `active` is the constant 0, so `break` and `continue` need nothing more.  Switches are
 * always flattened, and calls always walked into.
 *
 * No jump to a flattened destination leaves a kept construct, since what it merged would be lost.
 * The walk keeps a stack of its own, because `else if` nests without bound. */
#include "emit/vec4/select.h"

enum {
    MAX_ROUNDS = 1024,
    MAX_FLATTENED_SIZE = 5, /* in IR instructions: a branch costs more than such a body */
};

/* What lies in a construct.  The jumps count only if they leave it. */
typedef enum Trait {
    HAS_BREAK = 1 << 0,
    HAS_CONTINUE = 1 << 1,
    HAS_RETURN = 1 << 2,
    HAS_LOOP = 1 << 3,
    HAS_CALL = 1 << 4,
    HAS_JUMP = HAS_BREAK | HAS_CONTINUE | HAS_RETURN,
} Trait;

/* Where jumps go.  In a kept construct, the values are mutable cells. */
typedef struct Destination {
    Atom is_reached;
    const Atom **values; /* by slot */
} Destination;

/* A construct or a function that the walk is in. */
typedef struct Frame {
    const Func *func;
    Ref opener; /* REF_NONE for a function */
    Ref marker; /* that began the current region; for a function, the caller's CALL */
    bool is_kept;
    Atom was_active; /* on entry */
    Destination exit;
    Destination again; /* the top of a loop, or the next CASE */
    Atom test; /* an IF's condition; a FOR's index; that no label matches; that RETURN was run */
    uint32_t rounds;
    SourcePos outer_unrolling;
    uint32_t function, breakable, loop; /* the innermost frame of each kind, this one included */
} Frame;

typedef struct Body {
    Meaning *meanings;
    uint8_t *traits; /* by opener; those of the whole function, less its last jump, at REF_NONE */
} Body;

typedef struct Walk {
    Selector s;
    Generator *g;
    Body *bodies; /* by function */
    ARRAY(Frame) frames;
    uint32_t kept_depth;
    Ref next;
    const Atom **slots; /* what the next SLOTs read */
} Walk;

static const Atom NO_ATOM = {.kind = ATOM_NONE};

/* ---- Frames ---- */

static uint8_t *find_traits(Generator *g, const Func *func)
{
    uint8_t *traits = ARENA_NEW_N(&g->arena, uint8_t, func->insts.count);
    ARRAY(Ref) outer = {0};
    Ref open = REF_NONE;
    for (Ref ref = REF_FIRST; ref + 1 < func->insts.count; ref++) {
        Op op = func->insts.items[ref].op;
        unsigned found = op == OP_BREAK      ? HAS_BREAK
                         : op == OP_CONTINUE ? HAS_CONTINUE
                         : op == OP_RETURN   ? HAS_RETURN
                         : op == OP_CALL     ? HAS_CALL
                                             : 0;
        if (op_has(op, OPF_OPENS)) {
            ARRAY_PUSH(&g->arena, &outer, open);
            open = ref;
        } else if (op == OP_END) {
            Op opener = func->insts.items[open].op;
            found = traits[open];
            if (opener != OP_IF) found &= ~(unsigned)HAS_BREAK;
            if (op_is_loop(opener)) found = (found & ~(unsigned)HAS_CONTINUE) | HAS_LOOP;
            traits[open] = (uint8_t)found;
            open =
                ARRAY_POP(&outer); /* NOLINT(clang-analyzer-core.NullDereference): it was opened */
        }
        traits[open] |= (uint8_t)found;
    }
    return traits;
}

static void use_function(Walk *w, const Func *func)
{
    Body *body = &w->bodies[func->index];
    if (!body->meanings)
        *body =
            (Body){ARENA_NEW_N(&w->g->arena, Meaning, func->insts.count), find_traits(w->g, func)};
    w->s.func = func;
    w->s.meanings = body->meanings;
}

static unsigned traits_of(const Walk *w, Ref opener)
{
    return w->bodies[w->s.func->index].traits[opener];
}

static const Inst *opener_of(const Frame *frame)
{
    return &frame->func->insts.items[frame->opener];
}

/* A function's one slot is its result. */
static uint32_t slot_count(const Frame *frame)
{
    return frame->opener ? opener_of(frame)->index : frame->func->signature->result != type_void();
}

static const Type *slot_type(const Frame *frame, uint32_t slot)
{
    if (!frame->opener) return frame->func->signature->result;
    return frame->func->insts.items[ir_slot(opener_of(frame)->end, slot)].type;
}

static const Atom **operand_values(Walk *w, const Ref *refs, uint32_t count)
{
    generator_charge(w->g, count);
    const Atom **values = ARENA_NEW_N(&w->g->arena, const Atom *, count);
    for (uint32_t i = 0; i < count; i++)
        values[i] = select_value(&w->s, refs[i]);
    return values;
}

static const Atom **first_values(Walk *w, const Inst *opener)
{
    return operand_values(w, opener->arg + ir_header_arg_count(opener->op), opener->index);
}

static Frame *push_frame(Walk *w, Ref opener, Ref marker)
{
    Destination unreached = {.is_reached = atom_number(0)};
    Frame frame = {w->s.func,
                   opener,
                   marker,
                   .was_active = w->s.active,
                   unreached,
                   unreached,
                   .outer_unrolling = w->g->unrolling};
    uint32_t self = w->frames.count;
    const Frame *outer = opener ? &ARRAY_LAST(&w->frames) : NULL;
    Op op = opener_of(&frame)->op;
    frame.function = outer ? outer->function : self;
    frame.breakable = outer && op == OP_IF ? outer->breakable : self;
    frame.loop = outer && !op_is_loop(op) ? outer->loop : self;
    ARRAY_PUSH(&w->g->arena, &w->frames, frame);
    return &ARRAY_LAST(&w->frames);
}

/* ---- Kept constructs ---- */

static bool has_loops(const Walk *w)
{
    return !(w->g->options.lacks & SHALE_VEC4_LACKS_LOOPS);
}

static bool has_branches(const Walk *w)
{
    return !(w->g->options.lacks & SHALE_VEC4_LACKS_BRANCHES);
}

static void add_control(Walk *w, ShaleVec4Opcode opcode)
{
    step_add_effect(w->g, opcode, NO_ATOM);
}

static void begin_guard(Walk *w, Atom condition)
{
    if (!atom_is(condition, 1)) step_add_effect(w->g, SHALE_VEC4_IF, condition);
}

static void end_guard(Walk *w, Atom condition)
{
    if (!atom_is(condition, 1)) add_control(w, SHALE_VEC4_ENDIF);
}

static void break_if(Walk *w, Atom condition)
{
    begin_guard(w, condition);
    add_control(w, SHALE_VEC4_BRK);
    end_guard(w, condition);
}

/* Houses what the frame may store to: with a call, that is any variable. */
static void house_variables(Walk *w, const Frame *frame)
{
    const Module *module = w->g->module;
    unsigned traits = traits_of(w, frame->opener);
    if (!frame->opener || traits & HAS_CALL) {
        generator_charge(w->g, module->leaves.count);
        ARRAY_FOR(i, &module->leaves) {
            const Inst *leaf = &module->leaves.items[i];
            if (leaf->op == OP_VARIABLE && !(leaf->flags & INST_READ_ONLY))
                place_house(&w->s, i | REF_LEAF_BIT, false);
        }
        return;
    }
    for (Ref ref = frame->opener; ref < opener_of(frame)->end; ref++) {
        const Inst *inst = selector_inst(&w->s, ref);
        if (inst->op == OP_STORE || inst->op == OP_MODF)
            place_house(&w->s, ir_place_root(frame->func, inst->arg[inst->op == OP_MODF]),
                        !(traits & HAS_LOOP));
    }
}

/* A cell that a loop writes is also set before it, so that its live range covers the loop. */
static const Atom *new_cells(Walk *w, uint32_t count, const Atom *first, bool must_be_set)
{
    Atom *cells = generator_atoms(w->g, count);
    Atom *values = generator_atoms(w->g, count);
    for (uint32_t i = 0; i < count; i++) {
        cells[i] = generator_cell(w->g, true);
        values[i] = first && first[i].kind ? first[i] : atom_number(0);
    }
    if (must_be_set) step_add_moves(w->g, cells, values, count);
    return cells;
}

static void keep(Walk *w, Frame *frame, const Atom **first)
{
    frame->is_kept = true;
    if (!w->kept_depth++) house_variables(w, frame);
    frame->exit.values = ARENA_NEW_N(&w->g->arena, const Atom *, slot_count(frame));
    /* Flattened code goes on to compute with the slots even if the guard skips the construct. */
    bool must_be_set = opener_of(frame)->op != OP_IF || !atom_is(frame->was_active, 1);
    for (uint32_t i = 0; i < slot_count(frame); i++)
        frame->exit.values[i] =
            new_cells(w, slot_type(frame, i)->components, first ? first[i] : NULL, must_be_set);
    begin_guard(w, frame->was_active);
    w->s.active = atom_number(1);
}

/* All slots change at once, so a value that is a cell of any slot is copied first. */
static void write_slots(Walk *w, const Frame *frame, const Atom **values)
{
    uint32_t count = slot_count(frame);
    const Atom **cells = frame->exit.values;
    for (uint32_t i = 0; i < count && frame->opener && op_is_loop(opener_of(frame)->op); i++) {
        uint32_t size = slot_type(frame, i)->components;
        uint32_t last = cells[count - 1][slot_type(frame, count - 1)->components - 1].index;
        Atom *copies = memcpy(generator_atoms(w->g, size), values[i], size * sizeof(Atom));
        for (uint32_t j = 0; j < size; j++)
            if (copies[j].kind == ATOM_CELL && copies[j].index >= cells[0]->index &&
                copies[j].index <= last && !atoms_equal(copies[j], cells[i][j]))
                copies[j] = vec_unary(w->g, SHALE_VEC4_MOV, vec_scalar(w->g, copies[j]))->at[0];
        values[i] = copies;
    }
    for (uint32_t i = 0; i < count; i++)
        step_add_moves(w->g, cells[i], values[i], slot_type(frame, i)->components);
}

static Atom next_index(Walk *w, const Frame *loop)
{
    Atom step = *select_value(&w->s, opener_of(loop)->arg[2]);
    if (step.kind == ATOM_CONSTANT && loop->test.kind == ATOM_CONSTANT)
        return atom_number(loop->test.number + step.number);
    return vec_add(w->g, vec_scalar(w->g, loop->test), vec_scalar(w->g, step))->at[0];
}

/* A called function that is kept is a loop of one round, which RETURN breaks out of. */
static void jump_kept(Walk *w, Frame *target, Op op, const Atom **values)
{
    bool ends_target = target == &ARRAY_LAST(&w->frames);
    Atom condition = ends_target ? atom_number(1) : w->s.active;
    begin_guard(w, condition);
    write_slots(w, target, values);
    if (op == OP_RETURN) step_add_moves(w->g, &target->test, (Atom[]){atom_number(1)}, 1);
    if (op == OP_CONTINUE && opener_of(target)->op == OP_FOR)
        step_add_moves(w->g, &target->test, (Atom[]){next_index(w, target)}, 1);
    if (op == OP_CONTINUE && !ends_target) add_control(w, SHALE_VEC4_CONT);
    if (op == OP_BREAK || op == OP_RETURN) add_control(w, SHALE_VEC4_BRK);
    end_guard(w, condition);
    if (op != OP_CONTINUE) target->exit.is_reached = atom_number(1);
}

/* ---- Flattened constructs ---- */

/* `picks_new` must hold if the new values arrive, and not if earlier ones did. */
static void merge(Walk *w, const Frame *frame, Destination *to, Atom arrives, Atom picks_new,
                  const Atom **values)
{
    if (atom_is(arrives, 0)) return;
    for (uint32_t i = 0; i < slot_count(frame) && !atom_is(to->is_reached, 0); i++) {
        Atom *merged = generator_atoms(w->g, slot_type(frame, i)->components);
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): what arrives has values */
        values_select(w->g, slot_type(frame, i), picks_new, values[i], to->values[i], merged);
        values[i] = merged;
    }
    *to = (Destination){atom_or(w->g, to->is_reached, arrives), values};
}

static void jump_flattened(Walk *w, Frame *target, Op op, const Atom **values)
{
    Atom active = w->s.active;
    if (op == OP_YIELD && !atom_is(target->exit.is_reached, 0)) {
        /* The IF's own condition tells its arms apart, and is at hand. */
        Destination first = target->exit;
        target->exit = (Destination){active, values};
        merge(w, target, &target->exit, first.is_reached, target->test, first.values);
        return;
    }
    bool goes_on = op == OP_CONTINUE || op == OP_FALL_THROUGH;
    merge(w, target, goes_on ? &target->again : &target->exit, active, active, values);
}

/* Goes to the top of a loop, with what has arrived there. */
static void begin_round(Walk *w, Frame *loop)
{
    Generator *g = w->g;
    const Inst *opener = opener_of(loop);
    g->unrolling = g->pos = opener->pos;
    if (loop->rounds++ > MAX_ROUNDS)
        REFUSE(g, "the target has no loops, and this one has no bound of %d rounds or fewer",
               MAX_ROUNDS);
    w->s.active = loop->again.is_reached;
    w->slots = loop->again.values;
    w->next = loop->opener + 1;
    loop->again.is_reached = atom_number(0);
    if (opener->op != OP_FOR) return;

    w->s.meanings[loop->opener].value = arena_copy(&g->arena, &loop->test, sizeof(Atom));
    Atom holds = atom_compare(g, opener->compare, loop->test, *select_value(&w->s, opener->arg[1]));
    Atom leaves = atom_and(g, w->s.active, atom_not(g, holds));
    merge(w, loop, &loop->exit, leaves, leaves,
          arena_copy(&g->arena, w->slots, opener->index * sizeof *w->slots));
    w->s.active = atom_and(g, w->s.active, holds);
}

static Atom matches_label(Walk *w, const Inst *opener, const Inst *marker)
{
    Atom selector = *select_value(&w->s, opener->arg[0]);
    Atom matches = atom_number(0);
    for (uint32_t i = 0; i < marker->arg_count; i++) {
        Atom label = *select_value(&w->s, marker->arg[i]);
        matches = atom_or(w->g, matches, atom_compare(w->g, OP_EQUAL, selector, label));
    }
    return matches;
}

/* ---- Markers ---- */

static bool can_keep_if(const Walk *w, const Frame *frame)
{
    const Frame *frames = w->frames.items;
    unsigned traits = traits_of(w, frame->opener);
    bool is_tiny = !traits && opener_of(frame)->end - frame->opener <= MAX_FLATTENED_SIZE;
    return has_branches(w) && !is_tiny && frame->test.kind != ATOM_CONSTANT &&
           !(traits & HAS_BREAK && !frames[frame->breakable].is_kept) &&
           !(traits & HAS_CONTINUE && !frames[frame->loop].is_kept) &&
           !(traits & HAS_RETURN && frame->function && !frames[frame->function].is_kept);
}

static void open_if(Walk *w, Frame *frame)
{
    frame->test = *select_value(&w->s, opener_of(frame)->arg[0]);
    if (can_keep_if(w, frame)) {
        keep(w, frame, NULL);
        step_add_effect(w->g, SHALE_VEC4_IF, frame->test);
    } else {
        w->s.active = atom_and(w->g, w->s.active, frame->test);
    }
}

static void open_loop(Walk *w, Frame *loop)
{
    const Inst *opener = opener_of(loop);
    const Atom **first = first_values(w, opener);
    if (opener->op == OP_FOR) loop->test = *select_value(&w->s, opener->arg[0]);
    if (!has_loops(w)) {
        loop->again = (Destination){w->s.active, first};
        begin_round(w, loop);
        return;
    }
    keep(w, loop, first);
    w->slots = loop->exit.values;
    if (opener->op == OP_FOR) {
        const Atom *index = new_cells(w, 1, &loop->test, true);
        w->s.meanings[loop->opener].value = index;
        loop->test = *index;
        loop->exit.is_reached = atom_number(1);
    }
    add_control(w, SHALE_VEC4_BGNLOOP);
    if (opener->op == OP_FOR)
        break_if(w, atom_compare(w->g, op_opposite(opener->compare), loop->test,
                                 *select_value(&w->s, opener->arg[1])));
}

static void open_switch(Walk *w, Frame *frame)
{
    const Inst *opener = opener_of(frame);
    Atom any = atom_number(0);
    for (Ref ref = opener->next; ref != opener->end; ref = selector_inst(&w->s, ref)->next)
        any = atom_or(w->g, any, matches_label(w, opener, selector_inst(&w->s, ref)));
    frame->test = atom_not(w->g, any);
    w->s.active = atom_number(0);
}

static void begin_case(Walk *w, Frame *frame, const Inst *marker)
{
    Atom matches = matches_label(w, opener_of(frame), marker);
    if (marker->flags & INST_DEFAULT) matches = atom_or(w->g, matches, frame->test);
    merge(w, frame, &frame->again, atom_and(w->g, frame->was_active, matches), matches,
          first_values(w, opener_of(frame)));
    w->s.active = frame->again.is_reached;
    w->slots = frame->again.values;
    frame->again.is_reached = atom_number(0);
}

static void begin_else(Walk *w, const Frame *frame)
{
    if (frame->is_kept) add_control(w, SHALE_VEC4_ELSE);
    w->s.active = frame->is_kept ? atom_number(1)
                                 : atom_and(w->g, frame->was_active, atom_not(w->g, frame->test));
}

/* Goes on after the innermost frame, with its slots. */
static void pop_frame(Walk *w)
{
    Frame frame = ARRAY_POP(&w->frames);
    unsigned traits = frame.opener ? traits_of(w, frame.opener) : 0;
    if (frame.is_kept) {
        Op op = opener_of(&frame)->op;
        add_control(w, op == OP_IF ? SHALE_VEC4_ENDIF : SHALE_VEC4_ENDLOOP);
        if (op != OP_IF && traits & HAS_RETURN && frame.function)
            break_if(w, w->frames.items[frame.function].test);
        end_guard(w, frame.was_active);
        if (!--w->kept_depth) places_release(&w->s);
    }
    bool all_arrive = !atom_is(frame.exit.is_reached, 0) && (frame.is_kept || !(traits & HAS_JUMP));
    w->s.active = all_arrive ? frame.was_active : frame.exit.is_reached;
    w->slots = frame.exit.values;
    w->g->unrolling = frame.outer_unrolling;
}

static void end_construct(Walk *w, Frame *frame)
{
    if (atom_is(frame->again.is_reached, 0)) {
        pop_frame(w);
        return;
    }
    if (opener_of(frame)->op == OP_FOR) frame->test = next_index(w, frame);
    begin_round(w, frame);
}

static void jump(Walk *w, const Inst *inst)
{
    Frame *top = &ARRAY_LAST(&w->frames);
    Frame *target = inst->op == OP_BREAK      ? &w->frames.items[top->breakable]
                    : inst->op == OP_CONTINUE ? &w->frames.items[top->loop]
                    : inst->op == OP_RETURN   ? &w->frames.items[top->function]
                                              : top;
    if (target == w->frames.items && target != top && has_branches(w)) {
        begin_guard(w, w->s.active);
        places_write_outputs(&w->s);
        add_control(w, SHALE_VEC4_RET);
        end_guard(w, w->s.active);
    } else if (inst->op != OP_UNREACHABLE) {
        (target->is_kept ? jump_kept : jump_flattened)(
            w, target, inst->op, operand_values(w, inst->arg, inst->arg_count));
    }
    w->s.active = atom_number(0);
}

/* ---- Calls ---- */

/* NULL if the callee never names its parameter. */
static const Place *parameter_place(Walk *w, const Variable *parameter)
{
    const Module *module = w->g->module;
    generator_charge(w->g, module->leaves.count / 16);
    ARRAY_FOR(i, &module->leaves) {
        const Inst *leaf = &module->leaves.items[i];
        if (leaf->op == OP_VARIABLE && leaf->variable == parameter)
            return select_place(&w->s, i | REF_LEAF_BIT);
    }
    return NULL;
}

static void copy_parameters(Walk *w, const Inst *call, bool is_returning)
{
    for (uint32_t i = 0; i < call->arg_count; i++) {
        const Variable *parameter = call->callee->signature->params[i];
        if (parameter->qualifiers.storage == STORAGE_PARAM_IN) continue;
        const Place *inner = parameter_place(w, parameter);
        const Place *outer = select_place(&w->s, call->arg[i]);
        if (inner)
            place_store(&w->s, is_returning ? outer : inner,
                        place_load(&w->s, is_returning ? inner : outer));
    }
}

static void call_function(Walk *w, Ref ref, const Inst *call)
{
    const Func *callee = call->callee;
    copy_parameters(w, call, false);
    const Atom **args = ARENA_NEW_N(&w->g->arena, const Atom *, call->arg_count);
    for (uint32_t i = 0; i < call->arg_count; i++)
        if (callee->signature->params[i]->qualifiers.storage == STORAGE_PARAM_IN)
            args[i] = select_value(&w->s, call->arg[i]);
    use_function(w, callee);
    w->slots = args;
    w->next = REF_FIRST;
    Frame *frame = push_frame(w, REF_NONE, ref);
    if (has_loops(w) && traits_of(w, REF_NONE) & HAS_RETURN) {
        keep(w, frame, NULL);
        frame->test = *new_cells(w, 1, NULL, true);
        add_control(w, SHALE_VEC4_BGNLOOP);
    }
}

static void end_function(Walk *w)
{
    Frame frame = ARRAY_LAST(&w->frames);
    pop_frame(w);
    if (!w->frames.count) return;
    use_function(w, ARRAY_LAST(&w->frames).func);
    w->next = frame.marker + 1;
    if (atom_is(w->s.active, 0)) return;
    if (slot_count(&frame)) w->s.meanings[frame.marker].value = w->slots[0];
    copy_parameters(w, selector_inst(&w->s, frame.marker), true);
}

/* ---- The walk ---- */

/* UNDEFINED, which only a slot can hold, becomes zero before anything computes with it. */
static const Atom *defined(Generator *g, const Atom *value, uint32_t count)
{
    Atom *copy = generator_atoms(g, count);
    for (uint32_t i = 0; i < count; i++)
        copy[i] = value[i].kind ? value[i] : atom_number(0);
    return copy;
}

static void visit(Walk *w, Ref ref)
{
    const Inst *inst = selector_inst(&w->s, ref);
    Frame *top = &ARRAY_LAST(&w->frames);
    generator_charge(w->g, 1);
    if (inst->pos) w->g->pos = inst->pos;
    w->g->is_precise = inst->flags & INST_PRECISE;
    if (op_has(inst->op, OPF_DIVIDES)) top->marker = ref;
    switch (inst->op) {
    case OP_IF: open_if(w, push_frame(w, ref, ref)); break;
    case OP_LOOP:
    case OP_FOR: open_loop(w, push_frame(w, ref, ref)); break;
    case OP_SWITCH: open_switch(w, push_frame(w, ref, ref)); break;
    case OP_ELSE: begin_else(w, top); break;
    case OP_CASE: begin_case(w, top, inst); break;
    case OP_END: end_construct(w, top); break;
    case OP_CALL: call_function(w, ref, inst); break;
    case OP_PARAM:
    case OP_SLOT:
        w->s.meanings[ref].value = defined(w->g, w->slots[inst->index], inst->type->components);
        break;
    default:
        if (op_has(inst->op, OPF_JUMPS))
            jump(w, inst);
        else
            w->s.meanings[ref] = select_operation(&w->s, inst);
    }
}

void steps_select(Generator *g)
{
    const Module *module = g->module;
    Walk w = {.s = {g, .leaves = ARENA_NEW_N(&g->arena, Meaning, module->leaves.count),
                    .active = atom_number(1)},
              .g = g,
              .bodies = ARENA_NEW_N(&g->arena, Body, module->funcs.count),
              .next = REF_FIRST};
    use_function(&w, module->main);
    push_frame(&w, REF_NONE, REF_NONE);
    while (w.frames.count) {
        const Frame *top = &ARRAY_LAST(&w.frames);
        if (atom_is(w.s.active, 0) && !top->opener) {
            end_function(&w);
            continue;
        }
        if (atom_is(w.s.active, 0)) w.next = selector_inst(&w.s, top->marker)->next;
        visit(&w, w.next++);
        arena_close(&g->vectors);
    }
    places_write_outputs(&w.s);
    add_control(&w, SHALE_VEC4_END);
    arena_close(&g->vectors);
}
