/* compare.c - what counts as a difference, what rounding excuses, and how both are shown. */
#include "exec/verify/compare.h"

#include "base/number.h"
#include "lang/eval.h"

#include <math.h>

/* Floats this near are the same without further ado: about a hundred units in the last place. */
#define RELATIVE_TOLERANCE 1e-5
#define ABSOLUTE_TOLERANCE 1e-6

/* A difference is put down to rounding if jitter moves the result by this much of it. */
#define EXPLAINED_SHARE 0.125

enum { MOST_PRINTED_COMPONENTS = 16 };

typedef struct Reading {
    bool is_written;
    Scalar value;
} Reading;

static ScalarKind kind_of(const Probe *probe)
{
    return probe->slot->kinds[probe->component];
}

static Reading read_probe(const Cell *cells, const Probe *probe)
{
    const Slot *slot = probe->slot;
    const Cell *cell = &cells[slot_copy_cell(slot, probe->copy) + probe->component];
    return (Reading){slot->role != ROLE_OUTPUT || cell[slot->count].narrow[probe->lane],
                     cell_get(cell, kind_of(probe), probe->lane)};
}

/* Zero for the same value; infinite if only one is written, or finite, or they are integers. */
static double distance(ScalarKind kind, Reading a, Reading b)
{
    if (a.is_written != b.is_written) return INFINITY;
    if (a.value.bits == b.value.bits) return 0;
    if (!scalar_is_float(kind)) return INFINITY;
    double x = scalar_real(kind, a.value);
    double y = scalar_real(kind, b.value);
    if (isnan(x) && isnan(y)) return 0;
    return isfinite(x) && isfinite(y) ? fabs(x - y) : INFINITY;
}

static double tolerance(ScalarKind kind, Reading reading)
{
    if (!scalar_is_float(kind)) return 0;
    double size = fabs(scalar_real(kind, reading.value));
    double scale = kind == SCALAR_FLOAT ? 1 : 0x1p-29;
    return scale * (ABSOLUTE_TOLERANCE + (isfinite(size) ? RELATIVE_TOLERANCE * size : 0));
}

static bool differs(Cell *const runs[SIDES], const Probe *probe, bool exact)
{
    ScalarKind kind = kind_of(probe);
    Reading first = read_probe(runs[FIRST], probe);
    Reading second = read_probe(runs[SECOND], probe);
    /* What a run leaves unwritten is undefined; but an output that the shader never writes may well
     * be one, like gl_FragDepth, whose mere use changes things. */
    if (!first.is_written) return second.is_written && !probe->slot->is_written[FIRST];
    double apart = distance(kind, first, second);
    if (exact) return apart != 0;
    if (scalar_is_float(kind) && !isfinite(scalar_real(kind, first.value))) return false;
    return apart > tolerance(kind, first);
}

static bool is_discarded(const World *world, const Cell *cells, uint32_t lane)
{
    return cells[world->discarded->first].narrow[lane];
}

static bool cells_match(Cell *const runs[SIDES], uint32_t index)
{
    return memcmp(runs[FIRST][index].wide, runs[SECOND][index].wide, sizeof(Cell)) == 0;
}

static void compare_copy(const World *world, Cell *const runs[SIDES], bool exact, Probe probe,
                         Probes *differences)
{
    const Slot *slot = probe.slot;
    for (probe.component = 0; probe.component < slot->count; probe.component++) {
        uint32_t cell = slot_copy_cell(slot, probe.copy) + probe.component;
        if (cells_match(runs, cell) &&
            (slot->role != ROLE_OUTPUT || cells_match(runs, cell + slot->count)))
            continue;
        for (probe.lane = 0; probe.lane < LANES; probe.lane++) {
            bool is_dropped =
                slot->storage == STORAGE_OUTPUT && (is_discarded(world, runs[FIRST], probe.lane) ||
                                                    is_discarded(world, runs[SECOND], probe.lane));
            if (!is_dropped && differs(runs, &probe, exact))
                ARRAY_PUSH(world->arena, differences, probe);
        }
    }
}

/* Shared memory ends with the work group, so a shader that has no use for it need not write it. */
static bool is_compared(const Slot *slot)
{
    if (slot->storage == STORAGE_SHARED) return slot->is_written[FIRST] && slot->is_written[SECOND];
    return slot->is_written[FIRST] || slot->is_written[SECOND];
}

void compare_runs(const World *world, Cell *const runs[SIDES], bool exact, Probes *differences)
{
    differences->count = 0;
    ARRAY_FOR(i, &world->slots) {
        const Slot *slot = world->slots.items[i];
        if (!is_compared(slot)) continue;
        bool is_emitted = world->stage == STAGE_GEOMETRY && slot->role == ROLE_OUTPUT;
        uint32_t last = is_emitted ? MAX_EMITTED_VERTICES : 0;
        for (uint32_t copy = is_emitted; copy <= last; copy++)
            compare_copy(world, runs, exact, (Probe){.slot = slot, .copy = copy}, differences);
    }
}

bool compare_explains(const World *world, Cell *const runs[SIDES], const Probe *difference,
                      Side side, const Cell *jittered)
{
    uint32_t lane = difference->lane;
    if (is_discarded(world, jittered, lane) != is_discarded(world, runs[side], lane)) return true;
    ScalarKind kind = kind_of(difference);
    Reading plain = read_probe(runs[side], difference);
    double moved = distance(kind, plain, read_probe(jittered, difference));
    double apart =
        distance(kind, read_probe(runs[FIRST], difference), read_probe(runs[SECOND], difference));
    return isfinite(apart) ? moved >= EXPLAINED_SHARE * apart
                           : moved > 100 * tolerance(kind, plain);
}

static void print_value(Text *out, ScalarKind kind, Scalar value)
{
    if (kind == SCALAR_BOOL)
        text_add(out, value.bits ? "true" : "false");
    else if (kind == SCALAR_FLOAT)
        number_print_float(out, scalar_float(value));
    else if (kind == SCALAR_DOUBLE)
        number_print_double(out, scalar_double(value));
    else if (scalar_is_signed_integer(kind))
        text_add_signed(out, (int64_t)eval_convert(value, kind, SCALAR_INT64).bits);
    else if (kind == SCALAR_NONE)
        text_add(out, "(generated)");
    else
        text_add_unsigned(out, value.bits);
}

void compare_print_difference(Text *out, Cell *const runs[SIDES], const Probe *difference)
{
    slot_print_component(out, difference->slot, difference->component);
    if (difference->copy) text_format(out, " of vertex %u", difference->copy - 1);
    for (Side side = FIRST; side < SIDES; side++) {
        Reading reading = read_probe(runs[side], difference);
        text_add(out, side == FIRST ? " is " : " in the first shader, but ");
        if (reading.is_written)
            print_value(out, kind_of(difference), reading.value);
        else
            text_add(out, "unwritten");
    }
    text_add(out, " in the second");
}

void compare_print_inputs(Text *out, const Inputs *inputs, uint32_t lane)
{
    const char *heading = ", given\n";
    ARRAY_FOR(i, &inputs->world->slots) {
        const Slot *slot = inputs->world->slots.items[i];
        if (!slot->is_read || !slot_is_drawn(slot)) continue;
        text_format(out, "%s    %s = ", heading, slot->name);
        heading = "\n";
        for (uint32_t k = 0; k < MIN(slot->count, MOST_PRINTED_COMPONENTS); k++) {
            if (k) text_add(out, ", ");
            print_value(out, slot->kinds[k], inputs_get(inputs, slot, k, lane));
        }
        if (slot->count > MOST_PRINTED_COMPONENTS) text_add(out, ", ...");
    }
    text_add_char(out, '\n');
}
