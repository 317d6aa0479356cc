/* array.c - the slow path of array.h. */
#include "base/array.h"

void array_grow(Arena *arena, void *array, size_t item_size, uint64_t extra)
{
    ARRAY(void) header; /* every ARRAY is laid out so, but is of another type */
    memcpy(&header, array, sizeof header);
    uint64_t capacity = MAX(MAX(header.count + extra, 2 * (uint64_t)header.capacity), 8);
    if (capacity > INT32_MAX) heap_abandon(arena->heap, OUTCOME_OUT_OF_MEMORY);
    void *items = arena_take_items(arena, (size_t)capacity, item_size);
    if (header.count) memcpy(items, header.items, header.count * item_size);
    header.items = items;
    header.capacity = (uint32_t)capacity;
    memcpy(array, &header, sizeof header);
}

void array_grow_by_one(Arena *arena, void *array, size_t item_size)
{
    array_grow(arena, array, item_size, 1);
}
