/* allocate.c - a linear scan that gives each ring of cells a register, and each cell a channel.
 *
 * Every cell has a live range of its own, so rings that need different channels, or need them at
 * different times, share a register. */
#include "emit/vec4/steps.h"

/* Step i reads at time 2i + 1, and writes at 2i + 2. */
typedef struct Range {
    uint32_t start, end;
} Range;

typedef struct Register {
    uint32_t busy_until[4];
} Register;

typedef struct Allocation {
    Generator *g;
    Range *ranges; /* by cell */
    bool *is_placed;
    ARRAY(Register) registers;
} Allocation;

/* By the index of a BGNLOOP: the time of its ENDLOOP. */
static const uint32_t *find_loop_ends(Generator *g)
{
    uint32_t *ends = ARENA_TAKE_N(&g->arena, uint32_t, g->steps.count);
    uint32_t open = 0; /* while a loop is open, its entry leads to the one around it */
    ARRAY_FOR(i, &g->steps) {
        if (g->steps.items[i].opcode == SHALE_VEC4_BGNLOOP) {
            ends[i] = open;
            open = i;
        } else if (g->steps.items[i].opcode == SHALE_VEC4_ENDLOOP) {
            uint32_t outer = ends[open];
            ends[open] = 2 * i + 2;
            open = outer;
        }
    }
    return ends;
}

/* A cell from before a loop that the loop touches lives through all of it. */
static void find_ranges(Allocation *a)
{
    Generator *g = a->g;
    const uint32_t *loop_ends = find_loop_ends(g);
    ARRAY(Range) loops = {0};
    ARRAY_FOR(i, &g->steps) {
        Step *step = &g->steps.items[i];
        if (step->opcode == SHALE_VEC4_BGNLOOP)
            ARRAY_PUSH(&g->arena, &loops, (Range){2 * i + 1, loop_ends[i]});
        loops.count -= step->opcode == SHALE_VEC4_ENDLOOP;
        FOR_EACH_ATOM(atom, step) {
            if (atom->kind != ATOM_CELL) continue;
            Range *range = &a->ranges[atom->index];
            uint32_t time = 2 * i + 1 + step_has_result(step, atom);
            range->start = range->start ? MIN(range->start, time) : time;
            /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): only an open loop ends */
            for (uint32_t j = loops.count; j-- > 0 && loops.items[j].start > range->start;)
                time = loops.items[j].end;
            range->end = MAX(range->end, time);
        }
    }
}

/* Tries each channel for each of the cells, and keeps the first choice that works. */
static bool fit(Allocation *a, Register *target, const uint32_t *cells, uint32_t count,
                unsigned taken)
{
    if (!count) return true;
    Cell *cell = &a->g->cells.items[*cells];
    for (uint32_t channel = 0; channel < 4; channel++) {
        unsigned bit = 1U << channel;
        if (taken & bit || (cell->channel_bit && cell->channel_bit != bit) ||
            target->busy_until[channel] >= a->ranges[*cells].start ||
            !fit(a, target, cells + 1, count - 1, taken | bit))
            continue;
        target->busy_until[channel] = a->ranges[*cells].end;
        cell->channel = (uint8_t)channel;
        return true;
    }
    return false;
}

static void place_ring(Allocation *a, uint32_t first)
{
    Generator *g = a->g;
    uint32_t cells[4];
    uint32_t count = 0;
    for (uint32_t cell = first; !a->is_placed[cell]; cell = g->cells.items[cell].next) {
        uint32_t at = count++; /* in order, which keeps most swizzles plain */
        for (; at && cells[at - 1] > cell; at--)
            cells[at] = cells[at - 1];
        cells[at] = cell;
        a->is_placed[cell] = true;
    }
    for (uint32_t index = 0; count; index++) {
        if (index == g->options.max_temporaries)
            REFUSE(g, "the shader needs more than the target's %u temporaries", (unsigned)index);
        if (index == a->registers.count) ARRAY_PUSH(&g->arena, &a->registers, (Register){{0}});
        if (!fit(a, &a->registers.items[index], cells, count, 0)) continue;
        while (count)
            g->cells.items[cells[--count]].register_index = index;
    }
}

void steps_allocate(Generator *g)
{
    Allocation a = {g, ARENA_NEW_N(&g->arena, Range, g->cells.count),
                    .is_placed = ARENA_NEW_N(&g->arena, bool, g->cells.count)};
    find_ranges(&a);
    ARRAY_FOR(i, &g->steps) {
        Step *step = &g->steps.items[i];
        g->pos = step->pos;
        FOR_EACH_ATOM(atom, step) {
            if (atom->kind == ATOM_CELL && !a.is_placed[atom->index]) place_ring(&a, atom->index);
        }
    }
    g->temporary_count = a.registers.count;
}
