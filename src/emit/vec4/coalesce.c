/* coalesce.c - removes a component of a MOV by giving its two sides one name.  There are three
 * cases:
 *
 *     the source was computed just before, and nothing has touched the destination since;
 *     the source ends where the destination begins, in the same round of the same loop;
 *     the destination is an output that is written once, and this is all that reads the source. */
#include "emit/vec4/steps.h"

/* Positions are the indices of steps, plus one. */
typedef struct Life {
    uint32_t first, last; /* of all accesses */
    uint32_t latest;      /* the last access that the walk has passed */
    uint32_t reads;
    Atom renamed;
} Life;

typedef struct Coalescing {
    Generator *g;
    Life *lives;             /* by cell */
    uint32_t *output_writes; /* by channel of a port */
    uint32_t block_start;    /* the position of the latest control step */
    ARRAY(uint32_t) loops;   /* the positions of those that are open */
} Coalescing;

static Atom resolved(const Coalescing *c, Atom atom)
{
    bool is_negated = atom.is_negated;
    while (atom.kind == ATOM_CELL && c->lives[atom.index].renamed.kind) {
        Atom *next = &c->lives[atom.index].renamed;
        /* Halving the chain keeps a long run of renamings linear. */
        if (next->kind == ATOM_CELL && c->lives[next->index].renamed.kind)
            *next = c->lives[next->index].renamed;
        atom = *next;
    }
    atom.is_negated = is_negated;
    return atom;
}

static void resolve_step(const Coalescing *c, Step *step)
{
    FOR_EACH_ATOM(atom, step) {
        if (atom->kind == ATOM_CELL) *atom = resolved(c, *atom);
    }
}

static void measure(Coalescing *c)
{
    ARRAY_FOR(i, &c->g->steps) {
        Step *step = &c->g->steps.items[i];
        FOR_EACH_ATOM(atom, step) {
            bool is_result = step_has_result(step, atom);
            if (atom->kind == ATOM_PORT && is_result) c->output_writes[atom->index]++;
            if (atom->kind != ATOM_CELL) continue;
            Life *life = &c->lives[atom->index];
            if (!life->first) life->first = i + 1;
            life->last = i + 1;
            life->reads += !is_result;
        }
    }
}

/* A step by component may be split, so no lane may overwrite what another reads. */
static bool reads_in_other_lane(const Coalescing *c, const Step *step, Atom result, Atom cell)
{
    if (step_shape(step) != SHAPE_BY_COMPONENT) return false;
    for (uint32_t lane = 0; lane < 4; lane++) {
        if (atoms_equal(step->results[lane], result) && !step->is_relative) continue;
        for (uint32_t i = 0; i < step_source_count(step); i++) {
            Atom source = resolved(c, step->sources[i][lane]);
            if (source.kind == ATOM_CELL && source.index == cell.index) return true;
        }
    }
    return false;
}

/* A lookup's components cannot change channels. */
static bool suits_output(const Coalescing *c, Atom from, Atom output)
{
    const Step *writer = &c->g->steps.items[c->lives[from.index].first - 1];
    if (step_shape(writer) != SHAPE_LOOKUP) return true;
    for (uint32_t lane = 0; lane < 4; lane++)
        if (writer->results[lane].kind == ATOM_CELL &&
            c->lives[writer->results[lane].index].reads != 1)
            return false;
    return atoms_equal(writer->results[output.index % 4], from);
}

static bool was_just_computed(const Coalescing *c, Atom from)
{
    return !c->g->cells.items[from.index].is_mutable && c->lives[from.index].first > c->block_start;
}

static bool write_to_output(Coalescing *c, Atom from, Atom output)
{
    Life *source = &c->lives[from.index];
    if (source->reads != 1 || !suits_output(c, from, output) ||
        (c->output_writes[output.index] != 1 && !was_just_computed(c, from)))
        return false;
    source->renamed = output;
    return true;
}

static bool join_cells(Coalescing *c, Atom from, Atom to, uint32_t position)
{
    Life *source = &c->lives[from.index];
    Life *target = &c->lives[to.index];
    if (source->last != position) return false;
    if (target->first == position) {
        if (c->loops.count && source->first < ARRAY_LAST(&c->loops)) return false;
        target->first = source->first;
    } else if (!was_just_computed(c, from) || target->latest > source->first ||
               reads_in_other_lane(c, &c->g->steps.items[source->first - 1], from, to)) {
        return false;
    }
    target->reads += source->reads - 1;
    source->renamed = to;
    c->g->cells.items[to.index].is_mutable |= c->g->cells.items[from.index].is_mutable;
    return true;
}

static bool is_read_twice(const Step *move, uint32_t lane)
{
    for (uint32_t i = 0; i < 4; i++)
        if (i != lane && move->sources[0][i].kind == ATOM_CELL &&
            move->sources[0][i].index == move->sources[0][lane].index)
            return true;
    return false;
}

static void coalesce_move(Coalescing *c, Step *move, uint32_t position)
{
    for (uint32_t lane = 0; lane < 4; lane++) {
        Atom from = move->sources[0][lane];
        Atom to = move->results[lane];
        if (from.kind != ATOM_CELL || from.is_negated) continue;
        if (!atoms_equal(from, to) && (is_read_twice(move, lane) ||
                                       !(to.kind == ATOM_PORT ? write_to_output(c, from, to)
                                                              : join_cells(c, from, to, position))))
            continue;
        if (to.kind == ATOM_CELL) c->lives[to.index].latest = position;
        step_drop_lane(move, lane);
    }
}

void steps_coalesce(Generator *g)
{
    Coalescing c = {g, ARENA_NEW_N(&g->arena, Life, g->cells.count),
                    .output_writes = ARENA_NEW_N(&g->arena, uint32_t, (size_t)4 * g->ports.count)};
    measure(&c);
    ARRAY_FOR(i, &g->steps) {
        Step *step = &g->steps.items[i];
        resolve_step(&c, step);
        if (step_is_control(step)) c.block_start = i + 1;
        if (step->opcode == SHALE_VEC4_BGNLOOP) ARRAY_PUSH(&g->arena, &c.loops, i + 1);
        c.loops.count -= step->opcode == SHALE_VEC4_ENDLOOP;
        if (step->opcode == SHALE_VEC4_MOV && !step->saturates && !step->is_relative)
            coalesce_move(&c, step, i + 1);
        FOR_EACH_ATOM(atom, step) {
            if (atom->kind == ATOM_CELL) c.lives[atom->index].latest = i + 1;
        }
    }
    ARRAY_FOR(i, &g->steps)
        resolve_step(&c, &g->steps.items[i]);
}
