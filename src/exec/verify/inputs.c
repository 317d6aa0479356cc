/* inputs.c - draws the values of a round.
 *
 * A round starts from a base: fresh values, or those of an invocation that was kept, with a few
 * changed.  Its uniforms are the base's, and each lane draws some or all of its own inputs anew. */
#include "exec/verify/inputs.h"

#include "lang/eval.h"

#include <math.h>

/* The lanes share the contents of a larger slot, which would take long to draw for each. */
enum { MOST_DRAWN_PER_LANE = 64, MAX_KEPT = 256 };

/* Not base/hash.h, whose values must never show in a result. */
static uint64_t random_bits(Inputs *inputs)
{
    uint64_t x = inputs->random += UINT64_C(0x9E3779B97F4A7C15);
    x = (x ^ x >> 32) * UINT64_C(0xD6E8FEB86659FD93);
    x = (x ^ x >> 32) * UINT64_C(0xD6E8FEB86659FD93);
    return x ^ x >> 32;
}

static uint32_t random_below(Inputs *inputs, uint32_t bound)
{
    return (uint32_t)((random_bits(inputs) >> 32) * bound >> 32);
}

static bool one_in(Inputs *inputs, uint32_t odds)
{
    return random_below(inputs, odds) == 0;
}

static double random_between(Inputs *inputs, double low, double high)
{
    return low + (high - low) * ((double)(random_bits(inputs) >> 11) * 0x1p-53);
}

/* The constant itself, or a value just to one side of it. */
static double near_to(Inputs *inputs, double constant, bool is_integer)
{
    if (one_in(inputs, 2)) return constant;
    if (is_integer) return constant + (one_in(inputs, 2) ? 1 : -1);
    return constant + random_between(inputs, -0.1, 0.1) * (fabs(constant) + 0.1);
}

static double draw_number(Inputs *inputs, const Slot *slot, bool is_integer)
{
    static const double LOWEST[STYLE_COUNT] = {0, -1, -8};
    static const double HIGHEST[STYLE_COUNT] = {1, 1, 8};
    if (slot->hints.count && one_in(inputs, is_integer ? 2 : 3))
        return near_to(inputs, slot->hints.items[random_below(inputs, slot->hints.count)],
                       is_integer);
    if (inputs->style != STYLE_UNIT && one_in(inputs, 8)) {
        uint32_t count = inputs->constants.count;
        if (!count || one_in(inputs, 2)) return random_below(inputs, 2);
        return near_to(inputs, inputs->constants.items[random_below(inputs, count)], is_integer);
    }
    double number = random_between(inputs, LOWEST[inputs->style], HIGHEST[inputs->style]);
    return is_integer ? floor(4 * number) : number;
}

/* An optimizer may rely on the range that the pipeline gives a built-in. */
static double within_range(Inputs *inputs, const Slot *slot, uint32_t component, double number)
{
    enum { FRAME_SIZE = 512 };
    switch (slot->builtin) {
    case BUILTIN_FRAG_COORD:
        if (component >= 2) return random_between(inputs, 0.01, 1);
        if (fabs(number) <= 1) number *= FRAME_SIZE;
        return floor(fabs(number)) + 0.5;
    case BUILTIN_POINT_COORD:
    case BUILTIN_SAMPLE_POSITION:
    case BUILTIN_TESS_COORD:
        return number >= 0 && number <= 1 ? number : random_between(inputs, 0, 1);
    case BUILTIN_HELPER_INVOCATION: return 0;
    default:
        return slot->builtin && scalar_is_integer(slot->kinds[component]) ? fabs(number) : number;
    }
}

static Scalar draw_value(Inputs *inputs, const Slot *slot, uint32_t component)
{
    ScalarKind kind = slot->kinds[component];
    if (kind == SCALAR_NONE) return scalar_from_uint((uint32_t)random_bits(inputs));
    bool is_integer = scalar_is_integer(kind);
    if (is_integer && !slot->builtin && inputs->style == STYLE_WIDE && one_in(inputs, 8))
        return eval_convert((Scalar){random_bits(inputs)}, SCALAR_UINT64, kind);

    double number =
        kind == SCALAR_BOOL ? random_below(inputs, 2) : draw_number(inputs, slot, is_integer);
    if (kind == SCALAR_UINT || kind == SCALAR_UINT64) number = fabs(number);
    number = within_range(inputs, slot, component, number);
    return eval_convert(scalar_from_double(number), SCALAR_DOUBLE, kind);
}

/* Draws one in `odds` of the base's values anew; more often those that a test depends on. */
static void change_base(Inputs *inputs, uint32_t odds)
{
    ARRAY_FOR(i, &inputs->world->slots) {
        const Slot *slot = inputs->world->slots.items[i];
        uint32_t slot_odds = slot->hints.count ? MIN(odds, 4) : odds;
        for (uint32_t k = 0; slot_is_drawn(slot) && k < slot->count; k++)
            if (one_in(inputs, slot_odds))
                inputs->base[slot->first_drawn + k] = draw_value(inputs, slot, k);
    }
}

static void spread_over_lanes(Inputs *inputs, const Slot *slot, uint32_t odds)
{
    bool varies = slot->count <= MOST_DRAWN_PER_LANE;
    for (uint32_t k = 0; k < slot->count; k++) {
        Scalar base = inputs->base[slot->first_drawn + k];
        for (uint32_t lane = 0; lane < LANES; lane++) {
            Scalar value = varies && one_in(inputs, odds) ? draw_value(inputs, slot, k) : base;
            cell_set(&inputs->cells[slot->first + k], slot->kinds[k], lane, value);
        }
    }
}

void inputs_draw(Inputs *inputs)
{
    World *world = inputs->world;
    if (!inputs->base) {
        inputs->base = ARENA_NEW_N(world->arena, Scalar, world->drawn_count);
        inputs->uniforms = ARENA_NEW_N(world->arena, Scalar, world->uniform_count);
        inputs->cells = ARENA_NEW_N(world->arena, Cell, world->cell_count);
    }

    inputs->style = random_below(inputs, STYLE_COUNT);
    bool is_fresh = !inputs->kept.count || one_in(inputs, 3);
    if (!is_fresh) {
        /* The later ones lie deeper in the shader. */
        uint32_t one = random_below(inputs, inputs->kept.count);
        uint32_t other = random_below(inputs, inputs->kept.count);
        memcpy(inputs->base, inputs->kept.items[MAX(one, other)],
               world->drawn_count * sizeof(Scalar));
    }
    change_base(inputs, is_fresh ? 1 : 2U << random_below(inputs, 4));

    ARRAY_FOR(i, &world->slots) {
        const Slot *slot = world->slots.items[i];
        if (slot->role == ROLE_UNIFORM)
            memcpy(inputs->uniforms + slot->first, inputs->base + slot->first_drawn,
                   slot->count * sizeof(Scalar));
        else if (slot_is_drawn(slot))
            spread_over_lanes(inputs, slot, is_fresh ? 1 : 3);
    }
}

void inputs_keep(Inputs *inputs, uint32_t lane)
{
    World *world = inputs->world;
    if (inputs->kept.count == MAX_KEPT) return;
    Scalar *values = ARENA_TAKE_N(world->arena, Scalar, world->drawn_count);
    ARRAY_FOR(i, &world->slots) {
        const Slot *slot = world->slots.items[i];
        for (uint32_t k = 0; slot_is_drawn(slot) && k < slot->count; k++)
            values[slot->first_drawn + k] = inputs_get(inputs, slot, k, lane);
    }
    ARRAY_PUSH(world->arena, &inputs->kept, values);
}
