/* occupancy.c - a table with a row for each slot. */
#include "link/occupancy.h"

typedef struct Slot {
    const Occupant *latest;
    unsigned components;
} Slot;

const Occupant *occupancy_claim(Arena *arena, Occupancy *space, const Occupant *occupant,
                                uint32_t first, uint32_t count, unsigned components)
{
    while (space->slots.count < (uint64_t)first + count)
        ARRAY_PUSH(arena, &space->slots, (Slot){0});
    for (uint32_t i = 0; i < count; i++) {
        Slot *slot = &space->slots.items[first + i];
        if (slot->latest &&
            ((slot->components & components) || slot->latest->kind != occupant->kind))
            return slot->latest;
        *slot = (Slot){occupant, slot->components | components};
    }
    return NULL;
}

uint32_t occupancy_next_free(Occupancy *space, uint32_t count)
{
    uint32_t first = space->cursor;
    for (uint32_t at = first; at < space->slots.count && at - first < count; at++) {
        if (space->slots.items[at].latest) first = at + 1;
    }
    space->cursor = (uint32_t)MIN((uint64_t)first + count, INT32_MAX);
    return first;
}
