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

/* Returns storage for at least `wanted` items that starts with the `count` given. */
NEVER_NULL void *array_grow(Arena *arena, const void *items, uint32_t count, uint32_t *capacity,
                            uint64_t wanted, size_t item_size);

/* Makes room for `extra` more items. */
#define ARRAY_RESERVE(arena, array, extra)                                                         \
    (UNLIKELY((uint64_t)(array)->count + (extra) > (array)->capacity)                              \
         ? (void)((array)->items =                                                                 \
                      array_grow(arena, (array)->items, (array)->count, &(array)->capacity,        \
                                 (uint64_t)(array)->count + (extra), sizeof *(array)->items))      \
         : (void)0)

/* The item's expression must not read or change the array. */
#define ARRAY_PUSH(arena, array, ...)                                                              \
    (ARRAY_RESERVE(arena, array, 1), (void)((array)->items[(array)->count++] = (__VA_ARGS__)))

#define ARRAY_POP(array) ((array)->items[--(array)->count])
#define ARRAY_LAST(array) ((array)->items[(array)->count - 1])

/* Loops with `index` over the array, including items pushed meanwhile. */
#define ARRAY_FOR(index, array) for (uint32_t index = 0; (index) < (array)->count; (index)++)

#endif
