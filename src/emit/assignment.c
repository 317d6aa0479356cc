/* assignment.c - assignments as a person writes them, alone and several at once. */
#include "emit/steps.h"

Statement *block_add(Body *body, Block *block, StatementKind kind, Ref value)
{
    Statement *statement = ARENA_NEW(&body->arena, Statement);
    statement->kind = kind;
    statement->value = value;
    *(block->last ? &block->last->next : &block->first) = statement;
    block->last = statement;
    return statement;
}

/* ---- One assignment ---- */

static bool is_part_of(const Body *body, Ref ref, Op op, uint32_t index, Ref whole)
{
    const Inst *inst = body_match(body, ref, op);
    return inst && inst->index == index && body_is_same_storage(body, inst->arg[0], whole);
}

static Ref add_part(Body *body, Op op, uint32_t index, const Type *type, Ref whole)
{
    Ref *arg = arena_copy(&body->arena, &whole, sizeof whole);
    return body_add(body,
                    (Inst){.op = op, .index = index, .type = type, .arg = arg, .arg_count = 1});
}

/* The parts `a.y` and `a.x` are the one part `a.yx`. */
static bool join_swizzles(Body *body, Ref *first, Ref second)
{
    const Inst *head = body_match(body, *first, OP_SWIZZLE);
    const Inst *tail = body_match(body, second, OP_SWIZZLE);
    if (!head || !tail || !body_is_same_storage(body, head->arg[0], tail->arg[0])) return false;
    Swizzle both = (Swizzle)head->index;
    for (uint32_t i = 0; i < tail->type->rows; i++)
        both = swizzle_append(both, swizzle_get((Swizzle)tail->index, i));
    *first = add_part(body, OP_SWIZZLE, both, type_vector(head->type->scalar, swizzle_count(both)),
                      head->arg[0]);
    return true;
}

/* v = vec4(v.x, a, v.z, b) is v.yw = vec2(a, b). */
static Copy narrow_to_components(Body *body, Copy copy, Inst construct)
{
    Ref changed[4];
    uint32_t count = 0;
    Swizzle written = SWIZZLE_EMPTY;
    for (uint32_t i = 0, offset = 0; i < construct.arg_count; i++) {
        uint32_t size = body_type(body, construct.arg[i])->rows;
        if (!is_part_of(body, construct.arg[i], OP_SWIZZLE, swizzle_range(offset, size),
                        copy.target)) {
            if (!count || !join_swizzles(body, &changed[count - 1], construct.arg[i]))
                changed[count++] = construct.arg[i];
            for (uint32_t j = 0; j < size; j++)
                written = swizzle_append(written, offset + j);
        }
        offset += size;
    }
    if (count == 0 || swizzle_count(written) == construct.type->rows || construct.arg_count == 1)
        return copy;

    construct.type = type_vector(construct.type->scalar, swizzle_count(written));
    construct.arg = arena_copy(&body->arena, changed, count * sizeof *changed);
    construct.arg_count = count;
    Ref target = add_part(body, OP_SWIZZLE, written, construct.type, copy.target);
    return (Copy){target, count == 1 ? changed[0] : body_add(body, construct)};
}

/* m = mat2(m[0], a) is m[1] = a. */
static Copy narrow_to_part(Body *body, Copy copy, Inst construct)
{
    uint32_t changed = 0;
    uint32_t count = 0;
    for (uint32_t i = 0; i < construct.arg_count; i++) {
        if (is_part_of(body, construct.arg[i], OP_EXTRACT, i, copy.target)) continue;
        changed = i;
        count++;
    }
    if (count != 1 || construct.arg_count == 1) return copy;
    Ref value = construct.arg[changed];
    return (Copy){add_part(body, OP_EXTRACT, changed, body_type(body, value), copy.target), value};
}

static Copy narrow(Body *body, Copy copy)
{
    for (const Inst *construct; (construct = body_match(body, copy.value, OP_CONSTRUCT)) != NULL;) {
        Copy narrower = construct->type->kind == TYPE_VECTOR
                            ? narrow_to_components(body, copy, *construct)
                            : narrow_to_part(body, copy, *construct);
        if (narrower.target == copy.target) break;
        copy = narrower;
    }
    return copy;
}

static bool has_compound_form(const Body *body, const Inst *inst)
{
    if (inst->op == OP_MATMUL) return true;
    if (inst->op < OP_ADD || inst->op > OP_SHIFT_RIGHT || inst->op == OP_BIT_NOT) return false;
    return inst->op != OP_MUL || body_type(body, inst->arg[0])->kind != TYPE_MATRIX ||
           body_type(body, inst->arg[1])->kind != TYPE_MATRIX;
}

/* x = x + y is x += y. */
static void make_compound(const Body *body, Statement *statement)
{
    const Inst *inst = body_inst(body, statement->value);
    if (body_local(body, statement->value) || !has_compound_form(body, inst)) return;
    uint32_t sides = op_has(inst->op, OPF_COMMUTES) ? 2 : 1;
    for (uint32_t side = 0; side < sides; side++) {
        if (!body_is_same_storage(body, statement->target, inst->arg[side])) continue;
        statement->op = inst->op;
        statement->value = inst->arg[1 - side];
        return;
    }
}

void assignment_add(Body *body, Block *block, Ref at, Ref target, Ref value)
{
    Local *local = body_local(body, target);
    if (local && !local->is_declared && local->declared_at == at) {
        local->is_declared = true;
        block_add(body, block, STATEMENT_DECLARE, value)->target = target;
        return;
    }
    Copy copy = narrow(body, (Copy){target, value});
    Statement *statement = block_add(body, block, STATEMENT_ASSIGN, copy.value);
    statement->target = copy.target;
    make_compound(body, statement);
}

/* ---- Several at once ---- */

/* A copy is made when no other still has to read its target.  Where that leaves only cycles, one
 * value is computed early, into a new variable. */
typedef struct Sequencer {
    Body *body;
    Block *block;
    Ref at;
    Copy *copies;
    uint32_t *readers; /* of each copy's target */
    uint32_t *ready;   /* a queue of copies */
    uint32_t ready_count;
    uint32_t current; /* the copy whose value is being visited */
} Sequencer;

static void add_reader(void *data, const Local *local)
{
    Sequencer *sequencer = data;
    if (local->pending_copy && local->pending_copy - 1 != sequencer->current)
        sequencer->readers[local->pending_copy - 1]++;
}

static void remove_reader(void *data, const Local *local)
{
    Sequencer *sequencer = data;
    if (!local->pending_copy || local->pending_copy - 1 == sequencer->current) return;
    if (--sequencer->readers[local->pending_copy - 1] == 0)
        sequencer->ready[sequencer->ready_count++] = local->pending_copy - 1;
}

static void compute(Sequencer *sequencer, uint32_t index, Ref target)
{
    Ref value = sequencer->copies[index].value;
    assignment_add(sequencer->body, sequencer->block, sequencer->at, target, value);
    sequencer->current = index;
    body_visit_reads(sequencer->body, value, remove_reader, sequencer);
}

static void compute_early(Sequencer *sequencer, uint32_t index)
{
    Body *body = sequencer->body;
    Copy *copy = &sequencer->copies[index];
    Local *early = arena_copy(&body->arena, body_local(body, copy->target), sizeof *early);
    early->is_declared = false;
    early->declared_at = sequencer->at;
    early->pending_copy = 0;
    Ref holder = body_add_local(body, early);
    compute(sequencer, index, holder);
    copy->value = holder;
}

/* Leaves the copies that do something, one for each variable, and returns how many. */
static uint32_t keep_needed(const Body *body, Copy *copies, uint32_t count)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        Copy copy = copies[i];
        Local *local = body_local(body, copy.target);
        if (!local || !copy.value || local->pending_copy) continue;
        if (local == body_local(body, copy.value)) continue;
        copies[kept++] = copy;
        local->pending_copy = kept;
    }
    return kept;
}

void assignment_add_parallel(Body *body, Block *block, Ref at, Copy *copies, uint32_t count)
{
    count = keep_needed(body, copies, count);
    if (!count) return;
    Sequencer sequencer = {.body = body, .block = block, .at = at, .copies = copies};
    sequencer.readers = ARENA_NEW_N(&body->arena, uint32_t, count);
    sequencer.ready = ARENA_TAKE_N(&body->arena, uint32_t, count);
    for (; sequencer.current < count; sequencer.current++)
        body_visit_reads(body, copies[sequencer.current].value, add_reader, &sequencer);
    for (uint32_t i = 0; i < count; i++)
        if (!sequencer.readers[i]) sequencer.ready[sequencer.ready_count++] = i;

    uint32_t unbroken = 0;
    for (uint32_t done = 0; done < count; done++) {
        for (; done == sequencer.ready_count; unbroken++)
            if (sequencer.readers[unbroken]) compute_early(&sequencer, unbroken);
        uint32_t next = sequencer.ready[done];
        body_local(body, copies[next].target)->pending_copy = 0;
        compute(&sequencer, next, copies[next].target);
    }
}
