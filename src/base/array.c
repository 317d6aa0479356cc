/* array.c - the slow path of array.h. */
#include "base/array.h"

void *array_grow(Arena *arena, const void *items, uint32_t count, uint32_t *capacity,
                 uint64_t wanted, size_t item_size)
{
    uint64_t grown = MAX(MAX(wanted, 2 * (uint64_t)*capacity), 8);
    if (grown > INT32_MAX) heap_abandon(arena->heap, OUTCOME_OUT_OF_MEMORY);
    void *storage = arena_take_items(arena, (size_t)grown, item_size);
    if (count) memcpy(storage, items, count * item_size);
    *capacity = (uint32_t)grown;
    return storage;
}
