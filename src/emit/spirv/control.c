/* control.c - writes a function as blocks, with the merges of SPIR-V section 2.11.
 *
 * A jump leaves its values on an edge, and the block where edges meet makes a phi of each slot in
 * which they differ.  Only the top of a loop comes before one of its edges; all its CONTINUEs meet
 * in the continue target first, so that edge is a single one, which is filled in later.
 *
 * `discard` ends a block, so code may be unreachable here that is not in the IR.  It is skipped. */
#include "emit/spirv/writer.h"

enum { MOST_NESTING = 1023, MOST_CASES = 16383, MOST_PARAMS = 255 };

typedef struct Edge {
    Id from;
    const Id *values;
} Edge;

typedef struct Join {
    Id label;
    ARRAY(Edge) edges;
} Join;

typedef struct Construct {
    uint32_t slot_count;
    Id header;
    Join end;
    Join next;          /* the continue target of a loop; the CASE after the present one */
    const Id *on_entry; /* the slots of a SWITCH */
    uint32_t first_phi; /* of a loop, in SECTION_BODY */

    /* Of an IF in a flattened chain: the first of them, and what its slots get when this
     * one ends. */
    struct Construct *chain;
    const Ref *chain_values;
} Construct;

typedef struct Flow {
    Writer *w;
    Arena scratch;
    Construct **constructs; /* by opener; NULL until it opens, or the link before it does */
    uint32_t depth;
    Location line; /* the last that the present block has stated */
} Flow;

/* ---- Blocks ---- */

static void begin_block(Flow *f, Id label)
{
    spirv_do(f->w, SpvOpLabel, &label, 1);
    f->w->block = label;
    f->line.file = NULL;
}

static void end_block(Flow *f, SpvOp op, const uint32_t *words, size_t count)
{
    spirv_do(f->w, op, words, count);
    f->w->block = 0;
}

static const Id *values_of(Flow *f, const Ref *refs, uint32_t count)
{
    Id *values = ARENA_TAKE_N(&f->scratch, Id, count);
    for (uint32_t i = 0; i < count; i++)
        values[i] = spirv_value(f->w, refs[i]);
    return values;
}

static void add_edge(Flow *f, Join *join, Id from, const Id *values)
{
    ARRAY_PUSH(&f->scratch, &join->edges, (Edge){from, values});
}

static Id begin_phi(Writer *w, const Inst *slot)
{
    w->is_relaxed = precision_is_reduced(slot->precision);
    Id phi = spirv_op(w, SpvOpPhi, slot->type, NO_WORDS);
    spirv_name(w, phi, WHOLE, slot->name);
    return phi;
}

/* The value of a slot in the block that has just begun. */
static Id meet(Writer *w, const Join *join, const Inst *slot)
{
    const Edge *edges = join->edges.items;
    bool differs = false;
    ARRAY_FOR(i, &join->edges)
        differs |= edges[i].values[slot->index] != edges[0].values[slot->index];
    if (!differs) return edges[0].values[slot->index];

    uint32_t start = w->sections[SECTION_BODY].count;
    Id phi = begin_phi(w, slot);
    ARRAY_FOR(i, &join->edges)
        spirv_extend(w, SECTION_BODY, start, WORDS(edges[i].values[slot->index], edges[i].from));
    return phi;
}

/* Begins the block of a marker, and gives values to the SLOTs after it. */
static void arrive(Flow *f, const Join *join, Ref marker)
{
    Writer *w = f->w;
    begin_block(f, join->label);
    if (!join->edges.count) end_block(f, SpvOpUnreachable, NO_WORDS);
    for (Ref slot = marker + 1; w->block && spirv_inst(w, slot)->op == OP_SLOT; slot++)
        w->ids[slot] = meet(w, join, spirv_inst(w, slot));
}

/* ---- Selections ---- */

/* An arm that only yields needs no block: the header goes straight to the end. */
static Id arm_label(Flow *f, Construct *construct, const Inst *first)
{
    if (first->op != OP_YIELD || construct->end.edges.count) return spirv_new_id(f->w);
    add_edge(f, &construct->end, construct->header, values_of(f, first->arg, first->arg_count));
    return construct->end.label;
}

static void begin_arm(Flow *f, const Construct *construct, Id label)
{
    if (label != construct->end.label) begin_block(f, label);
}

static void open_if(Flow *f, Construct *construct, const Inst *opener)
{
    Writer *w = f->w;
    construct->next.label = arm_label(f, construct, spirv_inst(w, opener->next + 1));
    Id if_true = arm_label(f, construct, opener + 1);
    spirv_do(w, SpvOpSelectionMerge, WORDS(construct->end.label, SpvSelectionControlMaskNone));
    end_block(f, SpvOpBranchConditional,
              WORDS(spirv_value(w, opener->arg[0]), if_true, construct->next.label));
    begin_arm(f, construct, if_true);
}

/* The label of each CASE is kept as its value. */
static void open_switch(Flow *f, Construct *construct, const Inst *opener)
{
    Writer *w = f->w;
    construct->on_entry = values_of(f, opener->arg + 1, opener->index);
    Id selector = spirv_value(w, opener->arg[0]);
    bool is_wide = scalar_is_64_bit(spirv_arg_type(w, opener, 0)->scalar);
    spirv_do(w, SpvOpSelectionMerge, WORDS(construct->end.label, SpvSelectionControlMaskNone));
    uint32_t start = spirv_put(w, SECTION_BODY, SpvOpSwitch, WORDS(selector, 0));
    uint32_t count = 0;
    for (Ref ref = opener->next; ref != opener->end; ref = spirv_inst(w, ref)->next) {
        const Inst *marker = spirv_inst(w, ref);
        w->ids[ref] = spirv_new_id(w);
        if (marker->flags & INST_DEFAULT) {
            w->sections[SECTION_BODY].items[start + 2] = w->ids[ref];
            continue;
        }
        for (uint32_t i = 0; i < marker->arg_count; i++) {
            uint64_t bits = spirv_inst(w, marker->arg[i])->value->bits;
            spirv_check_limit(w, ++count, MOST_CASES, "cases in a switch");
            spirv_extend(w, SECTION_BODY, start,
                         (uint32_t[]){(uint32_t)bits, (uint32_t)(bits >> 32)}, 1 + is_wide);
            spirv_extend(w, SECTION_BODY, start, &w->ids[ref], 1);
        }
    }
    /* SPIRV-Cross prints a switch with no label as a loop, which then catches any `continue`. */
    if (!count) {
        Id only = w->sections[SECTION_BODY].items[start + 2];
        spirv_extend(w, SECTION_BODY, start, (uint32_t[]){0, 0, only} + !is_wide, 2 + is_wide);
    }
    w->block = 0;
}

static void begin_case(Flow *f, Construct *construct, Ref ref)
{
    Writer *w = f->w;
    construct->next.label = w->ids[ref];
    add_edge(f, &construct->next, construct->header, construct->on_entry);
    arrive(f, &construct->next, ref);
    construct->next = (Join){.label = w->ids[spirv_inst(w, ref)->next]};
}

/* ---- Chains ----
 *
 * Each `else if` is a level of nesting, and SPIR-V allows only so many.  A long chain is put in a
 * switch with a single case.  Each first arm breaks out of that, and so each second arm can follow
 * its IF, rather than lie in it. */

/* The IF with which the second arm of this one ends, or REF_NONE. */
static Ref next_link(const Writer *w, Ref opener)
{
    Ref ref = spirv_inst(w, opener)->end - 1;
    Op jump = spirv_inst(w, ref)->op;
    if (jump != OP_YIELD && jump != OP_UNREACHABLE) return REF_NONE;
    do
        ref--;
    while (spirv_inst(w, ref)->op == OP_SLOT);
    const Inst *end = spirv_inst(w, ref);
    return end->op == OP_END && spirv_inst(w, end->opener)->op == OP_IF ? end->opener : REF_NONE;
}

/* No branch may leave two switches at once. */
static bool should_flatten(const Writer *w, Ref opener)
{
    enum { SHORTEST_FLATTENED = 32 };
    Ref link = opener;
    for (uint32_t length = 1; link && length < SHORTEST_FLATTENED; length++)
        link = next_link(w, link);
    for (Ref ref = opener; link && ref < spirv_inst(w, opener)->end; ref++) {
        const Inst *inst = spirv_inst(w, ref);
        if (inst->op == OP_BREAK && inst->opener < opener &&
            spirv_inst(w, inst->opener)->op == OP_SWITCH)
            return false;
    }
    return link != REF_NONE;
}

/* What the slots of the whole chain get from a YIELD of one link. */
static const Ref *chain_values(Flow *f, const Inst *yield)
{
    const Construct *link = f->constructs[yield->opener];
    if (link->chain == link) return yield->arg;
    Ref first_slot = ir_slot(spirv_inst(f->w, yield->opener)->end, 0);
    Ref *values = ARENA_TAKE_N(&f->scratch, Ref, link->chain->slot_count);
    for (uint32_t i = 0; i < link->chain->slot_count; i++) {
        Ref value = link->chain_values[i];
        values[i] =
            !ref_is_leaf(value) && value >= first_slot ? yield->arg[value - first_slot] : value;
    }
    return values;
}

static void open_chain(Flow *f, Construct *construct)
{
    Writer *w = f->w;
    Id inside = spirv_new_id(w);
    spirv_do(w, SpvOpSelectionMerge, WORDS(construct->end.label, SpvSelectionControlMaskNone));
    end_block(f, SpvOpSwitch, WORDS(spirv_int(w, 0), inside, 0, inside));
    begin_block(f, inside);
    construct->chain = construct;
}

static void open_link(Flow *f, Construct *construct, Ref ref)
{
    Writer *w = f->w;
    const Inst *opener = spirv_inst(w, ref);
    Id if_true = spirv_new_id(w);
    construct->next.label = spirv_new_id(w);
    spirv_do(w, SpvOpSelectionMerge, WORDS(construct->next.label, SpvSelectionControlMaskNone));
    end_block(f, SpvOpBranchConditional,
              WORDS(spirv_value(w, opener->arg[0]), if_true, construct->next.label));
    begin_block(f, if_true);

    Ref next = next_link(w, ref);
    const Inst *last = spirv_inst(w, opener->end - 1);
    if (!next) return;
    /* If this link ends in UNREACHABLE, no later one yields. */
    Construct *following = f->constructs[next] = ARENA_NEW(&f->scratch, Construct);
    following->chain = construct->chain;
    bool has_values = construct->chain == construct || construct->chain_values;
    if (last->op == OP_YIELD && has_values) following->chain_values = chain_values(f, last);
}

/* ---- Loops ---- */

/* The words of a phi at the top of a loop, and which of them is the value of the next round. */
enum { LOOP_PHI_WORDS = 7, LOOP_PHI_AGAIN = 5 };

static Id loop_phi(Writer *w, const Construct *construct, const Inst *slot, Id first, Id before)
{
    uint32_t start = w->sections[SECTION_BODY].count;
    Id phi = begin_phi(w, slot);
    spirv_extend(w, SECTION_BODY, start, WORDS(first, before, first, construct->next.label));
    return phi;
}

static void open_loop(Flow *f, Construct *construct, Ref ref)
{
    Writer *w = f->w;
    const Inst *opener = spirv_inst(w, ref);
    const Id *args = values_of(f, opener->arg, opener->arg_count);
    const Id *firsts = args + ir_header_arg_count(opener->op);
    Id before = w->block;
    construct->header = spirv_new_id(w);
    construct->next.label = spirv_new_id(w);
    Id body = spirv_new_id(w);
    end_block(f, SpvOpBranch, &construct->header, 1);

    begin_block(f, construct->header);
    construct->first_phi = w->sections[SECTION_BODY].count;
    for (uint32_t i = 0; i < opener->index; i++)
        w->ids[ir_slot(ref, i)] = loop_phi(w, construct, opener + 1 + i, firsts[i], before);
    Id goes_on = 0;
    if (opener->op == OP_FOR) {
        w->ids[ref] = loop_phi(w, construct, opener, args[0], before);
        goes_on = spirv_binary(w, opener->compare, opener->type, w->ids[ref], args[1]);
        add_edge(f, &construct->end, construct->header, &w->ids[ir_slot(ref, 0)]);
    }
    spirv_do(w, SpvOpLoopMerge,
             WORDS(construct->end.label, construct->next.label, SpvLoopControlMaskNone));
    if (goes_on)
        end_block(f, SpvOpBranchConditional, WORDS(goes_on, body, construct->end.label));
    else
        end_block(f, SpvOpBranch, &body, 1);
    begin_block(f, body);
}

static void complete_loop_phi(Writer *w, const Construct *construct, uint32_t index, Id value)
{
    uint32_t *phis = &w->sections[SECTION_BODY].items[construct->first_phi];
    phis[index * LOOP_PHI_WORDS + LOOP_PHI_AGAIN] = value;
}

/* The continue target must go back to the top even if nothing leads to it. */
static void close_loop(Flow *f, const Construct *construct, Ref ref)
{
    Writer *w = f->w;
    const Inst *opener = spirv_inst(w, ref);
    begin_block(f, construct->next.label);
    for (uint32_t i = 0; construct->next.edges.count && i < opener->index; i++)
        complete_loop_phi(w, construct, i, meet(w, &construct->next, opener + 1 + i));
    if (construct->next.edges.count && opener->op == OP_FOR) {
        w->is_relaxed = precision_is_reduced(opener->precision);
        w->is_precise = opener->flags & INST_PRECISE;
        Id step = spirv_value(w, opener->arg[2]);
        complete_loop_phi(w, construct, opener->index,
                          spirv_binary(w, OP_ADD, opener->type, w->ids[ref], step));
    }
    end_block(f, SpvOpBranch, &construct->header, 1);
}

/* ---- Instructions ---- */

static void open_construct(Flow *f, Ref ref)
{
    Writer *w = f->w;
    const Inst *opener = spirv_inst(w, ref);
    if (f->constructs[ref]) {
        open_link(f, f->constructs[ref], ref);
        return;
    }
    bool flattens = opener->op == OP_IF && should_flatten(w, ref);
    f->depth += 1 + flattens;
    spirv_check_limit(w, f->depth, MOST_NESTING, "levels of nested control flow");
    Construct *construct = f->constructs[ref] = ARENA_NEW(&f->scratch, Construct);
    construct->header = w->block;
    construct->end.label = spirv_new_id(w);
    construct->slot_count = opener->index;
    if (flattens) {
        open_chain(f, construct);
        open_link(f, construct, ref);
    } else if (opener->op == OP_IF) {
        open_if(f, construct, opener);
    } else if (opener->op == OP_SWITCH) {
        open_switch(f, construct, opener);
    } else {
        open_loop(f, construct, ref);
    }
}

static void write_marker(Flow *f, Ref ref)
{
    const Inst *marker = spirv_inst(f->w, ref);
    Construct *construct = f->constructs[marker->opener];
    if (marker->op == OP_ELSE) {
        begin_arm(f, construct, construct->next.label);
    } else if (marker->op == OP_CASE) {
        begin_case(f, construct, ref);
    } else if (!construct->chain || construct->chain == construct) {
        if (op_is_loop(spirv_inst(f->w, marker->opener)->op))
            close_loop(f, construct, marker->opener);
        arrive(f, &construct->end, ref);
        f->depth -= construct->chain ? 2 : 1;
    }
}

static void write_branch(Flow *f, const Inst *jump)
{
    Construct *construct = f->constructs[jump->opener];
    const Ref *values = construct->chain ? chain_values(f, jump) : jump->arg;
    if (construct->chain) construct = construct->chain;
    bool leaves = jump->op == OP_BREAK || jump->op == OP_YIELD;
    Join *join = leaves ? &construct->end : &construct->next;
    add_edge(f, join, f->w->block, values_of(f, values, construct->slot_count));
    end_block(f, SpvOpBranch, &join->label, 1);
}

static void write_jump(Flow *f, const Inst *jump)
{
    if (op_writes_slots(jump->op)) {
        write_branch(f, jump);
    } else if (jump->op == OP_RETURN) {
        const Id *values = values_of(f, jump->arg, jump->arg_count);
        end_block(f, jump->arg_count ? SpvOpReturnValue : SpvOpReturn, values, jump->arg_count);
    } else if (jump->op == OP_DISCARD) {
        bool is_new = f->w->plan->version >= SPIRV_1_6;
        end_block(f, is_new ? SpvOpTerminateInvocation : SpvOpKill, NO_WORDS);
    } else {
        end_block(f, SpvOpUnreachable, NO_WORDS);
    }
}

static void state_line(Flow *f, SourcePos pos)
{
    Writer *w = f->w;
    Location line = source_locate_line(&w->module->context->sources, pos);
    if (!line.file || (line.file == f->line.file && line.line == f->line.line)) return;
    f->line = line;
    spirv_do(w, SpvOpLine, WORDS(spirv_string(w, line.file), line.line, 0));
}

static void write_inst(Flow *f, Ref ref)
{
    Writer *w = f->w;
    const Inst *inst = spirv_inst(w, ref);
    w->pos = inst->pos ? inst->pos : w->pos;
    w->is_relaxed = precision_is_reduced(inst->precision);
    w->is_precise = inst->flags & INST_PRECISE;
    if (w->keeps_lines && !op_writes_slots(inst->op)) state_line(f, inst->pos);

    if (op_has(inst->op, OPF_OPENS)) {
        open_construct(f, ref);
    } else if (op_has(inst->op, OPF_JUMPS) || inst->op == OP_DISCARD) {
        write_jump(f, inst);
    } else {
        Id last_before = w->last_id;
        w->ids[ref] = spirv_operation(w, inst);
        w->is_nonuniform = false;
        if (w->ids[ref] > last_before) spirv_name(w, w->ids[ref], WHOLE, inst->name);
    }
}

/* Places and handles are written where they are used, and the rest is no instruction of a block. */
static bool is_written_elsewhere(const Inst *inst)
{
    return ir_is_place(inst) || type_is_opaque(inst->type) || inst->op == OP_SLOT ||
           inst->op == OP_PARAM;
}

static const bool *find_needed(Flow *f, const Func *func)
{
    bool *is_needed = ARENA_NEW_N(&f->scratch, bool, func->insts.count);
    for (Ref ref = func->insts.count; ref-- > REF_FIRST;) {
        const Inst *inst = &func->insts.items[ref];
        is_needed[ref] |= inst->flags & INST_EFFECT || op_shapes_control(inst->op);
        for (uint32_t i = 0; is_needed[ref] && i < inst->arg_count; i++)
            if (!ref_is_leaf(inst->arg[i])) is_needed[inst->arg[i]] = true;
    }
    return is_needed;
}

static void write_body(Flow *f, const Func *func)
{
    const bool *is_needed = find_needed(f, func);
    for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
        const Inst *inst = &func->insts.items[ref];
        if (op_has(inst->op, OPF_DIVIDES | OPF_CLOSES))
            write_marker(f, ref);
        else if (!f->w->block && op_has(inst->op, OPF_OPENS))
            ref = inst->end;
        else if (f->w->block && is_needed[ref] && !is_written_elsewhere(inst))
            write_inst(f, ref);
    }
}

/* ---- Functions ---- */

/* The result's type, and then that of each parameter: a pointer for one that is written. */
static const Id *signature_types(Flow *f, const Signature *signature)
{
    Writer *w = f->w;
    spirv_check_limit(w, signature->param_count, MOST_PARAMS, "parameters");
    Id *types = ARENA_TAKE_N(&f->scratch, Id, 1 + signature->param_count);
    types[0] = spirv_type(w, signature->result);
    for (uint32_t i = 0; i < signature->param_count; i++) {
        const Variable *param = signature->params[i];
        types[1 + i] = spirv_type(w, param->type);
        if (param->qualifiers.storage != STORAGE_PARAM_IN)
            types[1 + i] = spirv_pointer_type(w, SpvStorageClassFunction, types[1 + i]);
    }
    return types;
}

static void write_head(Flow *f, const Func *func)
{
    Writer *w = f->w;
    const Signature *signature = func->signature;
    const Id *types = signature_types(f, signature);
    Id type = spirv_intern(w, SpvOpTypeFunction, 0, types, 1 + signature->param_count);
    Id id = w->func_ids[func->index];
    spirv_put(w, SECTION_FUNCTIONS, SpvOpFunction,
              WORDS(types[0], id, SpvFunctionControlMaskNone, type));
    spirv_name(w, id, WHOLE, signature->name);
    spirv_decorate_precision(w, id, WHOLE, signature->result, signature->qualifiers.precision);

    Id first_param = w->last_id + 1;
    for (uint32_t i = 0; i < signature->param_count; i++) {
        const Variable *param = signature->params[i];
        Id param_id = spirv_remember(w, param, spirv_new_id(w));
        spirv_put(w, SECTION_FUNCTIONS, SpvOpFunctionParameter, WORDS(types[1 + i], param_id));
        spirv_name(w, param_id, WHOLE, param->name);
        spirv_decorate_precision(w, param_id, WHOLE, param->type, param->qualifiers.precision);
    }
    for (Ref ref = REF_FIRST; spirv_inst(w, ref)->op == OP_PARAM; ref++)
        w->ids[ref] = first_param + spirv_inst(w, ref)->index;
    w->block = spirv_new_id(w);
    spirv_put(w, SECTION_FUNCTIONS, SpvOpLabel, &w->block, 1);
}

void spirv_function(Writer *w, const Func *func)
{
    Flow f = {.w = w, .scratch = arena_open(w->module->context->heap)};
    f.constructs = ARENA_NEW_N(&f.scratch, Construct *, func->insts.count);
    w->func = func;
    w->ids = ARENA_NEW_N(&f.scratch, Id, func->insts.count);
    w->pos = func->signature->span.begin;
    write_head(&f, func);
    write_body(&f, func);
    spirv_do(w, SpvOpFunctionEnd, NO_WORDS);

    for (Section section = SECTION_LOCALS; section < SECTION_COUNT; section++) {
        spirv_append(w, SECTION_FUNCTIONS, w->sections[section].items, w->sections[section].count);
        w->sections[section].count = 0;
    }
    while (w->locals.count)
        w->leaf_ids[ref_leaf_index(ARRAY_POP(&w->locals))] = 0;
    arena_close(&f.scratch);
}
