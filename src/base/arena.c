/* arena.c - blocks double in size up to a cap, so a small shader touches little memory and a large
 * one rarely asks for more. */
#include "base/arena.h"

#define LARGEST_SHARED_CAPACITY ((size_t)64 * 1024 - sizeof(HeapBlock))

extern inline size_t arena_footprint(size_t size);
extern inline void *arena_take(Arena *arena, size_t size);
extern inline void *arena_take_items(Arena *arena, size_t count, size_t size);
extern inline void *arena_new(Arena *arena, size_t size);
extern inline void *arena_copy(Arena *arena, const void *memory, size_t size);

void arena_close(Arena *arena)
{
    while (arena->blocks) {
        HeapBlock *block = arena->blocks;
        arena->blocks = block->next;
        heap_return(arena->heap, block);
    }
    arena->end = NULL;
    arena->room = 0;
}

void *arena_take_from_new_block(Arena *arena, size_t size)
{
    if (size > SIZE_MAX / 2) heap_abandon(arena->heap, OUTCOME_OUT_OF_MEMORY);
    size_t footprint = arena_footprint(size);
    bool is_shared = arena->blocks && !arena->heap->allocator.sees_each_object;
    size_t grown = is_shared ? MIN(2 * arena->blocks->capacity, LARGEST_SHARED_CAPACITY) : 0;
    HeapBlock *block = heap_borrow(arena->heap, MAX(footprint, grown));
    block->next = arena->blocks;
    arena->blocks = block;

    char *memory = (char *)(block + 1);
    if (block->capacity - footprint > arena->room) {
        arena->end = memory + block->capacity;
        arena->room = block->capacity - footprint;
    }
    UNPOISON(memory, size);
    return memory;
}

NO_INLINE void *arena_take_zeroed(Arena *arena, size_t count, size_t size)
{
    return memset(arena_take_items(arena, count, size), 0, count * size);
}

NO_INLINE char *arena_string(Arena *arena, const char *text, size_t length)
{
    char *copy = arena_take(arena, length + 1);
    if (length) memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}
