/* arena.h - memory that is handed out by moving a pointer and given back all at once.
 *
 * Opening an arena costs nothing, so a function that needs scratch memory opens its own and closes
 * it before returning.  Allocation never returns NULL: see heap.h. */
#ifndef SHALE_BASE_ARENA_H
#define SHALE_BASE_ARENA_H

#include "base/heap.h"
#include "base/poison.h"

#include <string.h>

enum { ARENA_ALIGNMENT = 8 };

typedef struct Arena {
    char *end;   /* of the block that is being handed out */
    size_t room; /* before `end`: a multiple of ARENA_ALIGNMENT */
    HeapBlock *blocks;
    Heap *heap;
} Arena;

static inline Arena arena_open(Heap *heap)
{
    return (Arena){.heap = heap};
}

/* Frees everything in the arena, which is then empty and may be used again. */
void arena_close(Arena *arena);

NEVER_NULL void *arena_take_from_new_block(Arena *arena, size_t size);

/* These are `inline` but not `static`, so code that is built for size shares the copy in arena.c.
 */
inline size_t arena_footprint(size_t size)
{
    return (size + POISON_GAP + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
}

/* Uninitialized memory. */
NEVER_NULL inline void *arena_take(Arena *arena, size_t size)
{
    if (UNLIKELY(size >= arena->room || (POISON_GAP && arena_footprint(size) > arena->room)))
        return arena_take_from_new_block(arena, size);
    void *memory = arena->end - arena->room;
    arena->room -= arena_footprint(size);
    UNPOISON(memory, size);
    return memory;
}

/* Memory for `count` items; a product that overflows is out of memory. */
NEVER_NULL inline void *arena_take_items(Arena *arena, size_t count, size_t size)
{
    /* Factors of half a word cannot overflow, and need no division to show it. */
    bool is_large = (count | size) >> (4 * sizeof size);
    if (UNLIKELY(is_large) && size && count > SIZE_MAX / size)
        heap_abandon(arena->heap, OUTCOME_OUT_OF_MEMORY);
    return arena_take(arena, count * size);
}

NEVER_NULL void *arena_take_zeroed(Arena *arena, size_t count, size_t size);

/* Zeroed memory. */
NEVER_NULL inline void *arena_new(Arena *arena, size_t size)
{
    return memset(arena_take(arena, size), 0, size);
}

NEVER_NULL inline void *arena_copy(Arena *arena, const void *memory, size_t size)
{
    void *copy = arena_take(arena, size);
    return size ? memcpy(copy, memory, size) : copy;
}

/* A copy of `length` bytes, with a NUL after them. */
NEVER_NULL char *arena_string(Arena *arena, const char *text, size_t length);

/* Zeroed objects. */
#define ARENA_NEW(arena, T) ((T *)arena_new(arena, sizeof(T)))
#define ARENA_NEW_N(arena, T, count) ((T *)arena_take_zeroed(arena, count, sizeof(T)))

/* Uninitialized objects, for a caller that fills them all. */
#define ARENA_TAKE_N(arena, T, count) ((T *)arena_take_items(arena, count, sizeof(T)))

#endif
