/* array.h - growable arrays in an arena.  A zeroed array is empty.
 *
 * Growing leaves the old storage behind, intact, so a pointer taken before a push can still be
 * read; it just stops seeing writes.  The macros evaluate `array` more than once. */
#ifndef SHALE_BASE_ARRAY_H
#define SHALE_BASE_ARRAY_H

#include "base/arena.h"

#define ARRAY(T)                                                                                   \
    struct {                                                                                       \
        T *items; /* NOLINT(bugprone-macro-parentheses): a type */                                 \
        uint32_t count;                                                                            \
        uint32_t capacity;                                                                         \
    }

/* Moves the items of an ARRAY to storage with room for at least `extra` more. */
void array_grow(Arena *arena, void *array, size_t item_size, uint64_t extra);
void array_grow_by_one(Arena *arena, void *array, size_t item_size);

/* Makes room for `extra` more items. */
#define ARRAY_RESERVE(arena, array, extra)                                                         \
    (UNLIKELY((uint64_t)(array)->count + (extra) > (array)->capacity)                              \
         ? array_grow(arena, array, sizeof *(array)->items, extra)                                 \
         : (void)0)

/* The item's expression must not read or change the array. */
#define ARRAY_PUSH(arena, array, ...)                                                              \
    (UNLIKELY((array)->count >= (array)->capacity)                                                 \
         ? array_grow_by_one(arena, array, sizeof *(array)->items)                                 \
         : (void)0,                                                                                \
     (void)((array)->items[(array)->count++] = (__VA_ARGS__)))

#define ARRAY_POP(array) ((array)->items[--(array)->count])
#define ARRAY_LAST(array) ((array)->items[(array)->count - 1])

/* Loops with `index` over the array, including items pushed meanwhile. */
#define ARRAY_FOR(index, array) for (uint32_t index = 0; (index) < (array)->count; (index)++)

#endif
