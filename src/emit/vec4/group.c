/* group.c - makes each operand of each step fit one register.
 *
 * Cells that are used together join a ring of up to four, which will share a register.  Where they
 * cannot, a step by component is split, and any other gets its operand moved into place. */
#include "emit/vec4/steps.h"

typedef struct Grouping {
    Generator *g;
    Steps out;
    Atom address; /* what the address register holds, if that is known */
} Grouping;

typedef struct Ring {
    uint32_t size;
    uint32_t lowest; /* of its cells */
    unsigned channels;
} Ring;

static Ring ring_of(const Generator *g, uint32_t cell)
{
    Ring ring = {.lowest = cell};
    uint32_t at = cell;
    do {
        ring.size++;
        ring.lowest = MIN(ring.lowest, at);
        ring.channels |= g->cells.items[at].channel_bit;
        at = g->cells.items[at].next;
    } while (at != cell);
    return ring;
}

/* Whether one operand can name both, as far as that does not depend on rings. */
static bool are_alike(Atom x, Atom y)
{
    return x.kind == y.kind && (!x.kind || x.is_negated == y.is_negated) &&
           (x.kind != ATOM_PORT || x.index / 4 == y.index / 4);
}

static bool join(Generator *g, Atom x, Atom y)
{
    if (!are_alike(x, y)) return false;
    if (x.kind != ATOM_CELL) return true;
    Ring first = ring_of(g, x.index);
    Ring second = ring_of(g, y.index);
    if (first.lowest == second.lowest) return true;
    if (first.size + second.size > 4 || first.channels & second.channels) return false;
    Cell *cells = g->cells.items;
    uint32_t next = cells[x.index].next;
    cells[x.index].next = cells[y.index].next;
    cells[y.index].next = next;
    return true;
}

static void put(Grouping *p, const Step *step)
{
    ARRAY_PUSH(&p->g->arena, &p->out, *step);
    bool changes_address = step_is_control(step);
    for (uint32_t i = 0; i < 4; i++)
        changes_address |=
            step->results[i].kind == ATOM_CELL && step->results[i].index == p->address.index;
    if (changes_address) p->address.kind = ATOM_NONE;
}

/* ---- By component ---- */

static bool join_lanes(Generator *g, const Step *step, uint32_t x, uint32_t y)
{
    uint32_t count = VEC4_OPCODES[step->opcode].source_count;
    bool fits = are_alike(step->results[x], step->results[y]);
    for (uint32_t i = 0; i < count && fits; i++)
        fits = are_alike(step->sources[i][x], step->sources[i][y]);
    for (uint32_t i = 0; i < count && fits; i++)
        fits = join(g, step->sources[i][x], step->sources[i][y]);
    return fits && join(g, step->results[x], step->results[y]);
}

static void split(Grouping *p, Step rest)
{
    for (uint32_t first = 0; first < 4; first++) {
        if (!rest.results[first].kind) continue;
        Step part = rest;
        for (uint32_t lane = first + 1; lane < 4; lane++)
            step_drop_lane(rest.results[lane].kind && join_lanes(p->g, &rest, first, lane) ? &rest
                                                                                           : &part,
                           lane);
        step_drop_lane(&rest, first);
        put(p, &part);
    }
}

static void load_address(Grouping *p, Step *move)
{
    Atom address = move->sources[1][0];
    if (!atoms_equal(address, p->address))
        put(p, &(Step){SHALE_VEC4_ARL, .pos = move->pos, .sources = {{address}}});
    p->address = address;
    move->sources[1][0].kind = ATOM_NONE;
}

/* ---- Whole operands ---- */

static void gather(Grouping *p, SourcePos pos, Atom operand[4])
{
    Generator *g = p->g;
    Atom base = {.kind = ATOM_NONE};
    for (uint32_t i = 0; i < 4; i++)
        if (operand[i].kind && base.kind != ATOM_CELL) base = operand[i];
    bool strays[4];
    uint32_t stray_count = 0;
    for (uint32_t i = 0; i < 4; i++) {
        strays[i] = operand[i].kind && !join(g, base, operand[i]);
        stray_count += strays[i];
    }
    if (!stray_count) return;

    bool has_room = base.kind == ATOM_CELL && ring_of(g, base.index).size + stray_count <= 4;
    if (!has_room) base = (Atom){.kind = ATOM_NONE};
    Step move = {SHALE_VEC4_MOV, .pos = pos};
    for (uint32_t i = 0; i < 4; i++) {
        if (!operand[i].kind || (has_room && !strays[i])) continue;
        move.sources[0][i] = base.is_negated ? atom_negated(operand[i]) : operand[i];
        operand[i] = move.results[i] = generator_cell(g, false);
        operand[i].is_negated = base.is_negated;
        if (!base.kind) base = operand[i];
        join(g, base, operand[i]);
    }
    split(p, move);
}

static bool pin(Generator *g, Atom result, uint32_t channel)
{
    if (result.kind == ATOM_PORT) return result.index % 4 == channel;
    Cell *cell = &g->cells.items[result.index];
    if (!cell->channel_bit && !(ring_of(g, result.index).channels >> channel & 1))
        cell->channel_bit = (uint8_t)(1U << channel);
    return cell->channel_bit == 1U << channel;
}

static bool pin_results(Generator *g, const Step *lookup)
{
    Atom base = {.kind = ATOM_NONE};
    for (uint32_t i = 0; i < 4; i++) {
        if (!lookup->results[i].kind) continue;
        if (!base.kind) base = lookup->results[i];
        if (!pin(g, lookup->results[i], i) || !join(g, base, lookup->results[i])) return false;
    }
    return true;
}

static void place_lookup(Grouping *p, Step lookup)
{
    Step move = {SHALE_VEC4_MOV, .pos = lookup.pos};
    if (!pin_results(p->g, &lookup)) {
        memcpy(move.results, lookup.results, sizeof move.results);
        for (uint32_t i = 0; i < 4; i++)
            if (lookup.results[i].kind)
                move.sources[0][i] = lookup.results[i] = generator_cell(p->g, false);
        pin_results(p->g, &lookup);
    }
    put(p, &lookup);
    split(p, move);
}

void steps_group(Generator *g)
{
    Grouping p = {.g = g};
    ARRAY_RESERVE(&g->arena, &p.out, g->steps.count + g->steps.count / 4);
    ARRAY_FOR(i, &g->steps) {
        Step *step = &g->steps.items[i];
        if (step->is_relative) load_address(&p, step);
        if (step_shape(step) == SHAPE_BY_COMPONENT) {
            split(&p, *step);
            continue;
        }
        for (uint32_t j = 0; j < step_source_count(step); j++)
            gather(&p, step->pos, step->sources[j]);
        if (step_shape(step) == SHAPE_LOOKUP)
            place_lookup(&p, *step);
        else
            put(&p, step);
    }
    g->steps = p.out;
}
