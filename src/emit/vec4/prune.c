/* prune.c - drops each component of a step that no output, discard or branch needs.
 *
 * Need spreads from a cell to all of its writers, through a work list, so time is linear. */
#include "emit/vec4/steps.h"

/* A write is four times the index of a step, plus the lane, plus one. */
typedef struct Pruning {
    Generator *g;
    uint32_t *last_write; /* by cell; 0 once the cell is known to be needed */
    uint32_t *earlier;    /* by write: another of the same cell */
    uint8_t *lanes;       /* by step: a bit for each that is needed */
    ARRAY(uint32_t) pending;
} Pruning;

static void need_atom(Pruning *p, Atom atom)
{
    if (atom.kind != ATOM_CELL || !p->last_write[atom.index]) return;
    ARRAY_PUSH(&p->g->arena, &p->pending, p->last_write[atom.index]);
    p->last_write[atom.index] = 0;
}

static void need_lane(Pruning *p, uint32_t index, uint32_t lane)
{
    const Step *step = &p->g->steps.items[index];
    p->lanes[index] |= (uint8_t)(1U << lane);
    if (step->is_relative) need_atom(p, step->sources[1][0]);
    for (uint32_t i = 0; i < VEC4_OPCODES[step->opcode].source_count; i++)
        for (uint32_t j = 0; j < 4; j++)
            if (j == lane || step_shape(step) != SHAPE_BY_COMPONENT)
                need_atom(p, step->sources[i][j]);
}

static void find_needs(Pruning *p)
{
    const Steps *steps = &p->g->steps;
    for (uint32_t write = 1; write <= 4 * steps->count; write++) {
        Atom result = steps->items[(write - 1) / 4].results[(write - 1) % 4];
        if (result.kind != ATOM_CELL) continue;
        p->earlier[write] = p->last_write[result.index];
        p->last_write[result.index] = write;
    }
    ARRAY_FOR(i, steps) {
        if (step_shape(&steps->items[i]) == SHAPE_EFFECT) need_lane(p, i, 0);
        for (uint32_t lane = 0; lane < 4; lane++)
            if (steps->items[i].results[lane].kind == ATOM_PORT) need_lane(p, i, lane);
    }
    while (p->pending.count)
        for (uint32_t write = ARRAY_POP(&p->pending); write; write = p->earlier[write])
            need_lane(p, (write - 1) / 4, (write - 1) % 4);
}

void step_drop_lane(Step *step, uint32_t lane)
{
    step->results[lane].kind = ATOM_NONE;
    if (step_shape(step) != SHAPE_BY_COMPONENT) return;
    for (uint32_t i = 0; i < VEC4_OPCODES[step->opcode].source_count; i++)
        step->sources[i][lane].kind = ATOM_NONE;
}

void steps_prune(Generator *g)
{
    Pruning p = {g, ARENA_NEW_N(&g->arena, uint32_t, g->cells.count),
                 ARENA_TAKE_N(&g->arena, uint32_t, (size_t)4 * g->steps.count + 1),
                 .lanes = ARENA_NEW_N(&g->arena, uint8_t, g->steps.count)};
    find_needs(&p);
    uint32_t kept = 0;
    ARRAY_FOR(i, &g->steps) {
        if (!p.lanes[i]) continue;
        Step *step = &g->steps.items[kept++];
        *step = g->steps.items[i];
        for (uint32_t lane = 0; lane < 4; lane++)
            if (!(p.lanes[i] >> lane & 1)) step_drop_lane(step, lane);
    }
    g->steps.count = kept;
}
