/* heads.h - searches a sorted table of words without touching its rows.
 *
 * Each compilation looks up dozens of words in tables that are no longer in the cache.  A word's
 * head is its first eight bytes, as a number that sorts as the word does, so a list of heads spans
 * few cache lines, and most words that are absent are known to be so from that alone. */
#ifndef SHALE_BASE_HEADS_H
#define SHALE_BASE_HEADS_H

#include "base/name.h"

/* The head of a string literal.  C11 6.6 lets a compiler take this for a constant, and gcc, clang
 * and MSVC do. */
#define HEAD_OF(word)                                                                              \
    (HEAD_BYTE(word, 0) | HEAD_BYTE(word, 1) | HEAD_BYTE(word, 2) | HEAD_BYTE(word, 3) |           \
     HEAD_BYTE(word, 4) | HEAD_BYTE(word, 5) | HEAD_BYTE(word, 6) | HEAD_BYTE(word, 7))
#define HEAD_BYTE(word, i) ((uint64_t)(word "\0\0\0\0\0\0\0")[i] << (56 - 8 * (i)))

/* The first row with the word, or NULL.  Each row begins with its word, inline, and has its head at
 * the same index. */
const void *heads_find(const uint64_t *heads, size_t count, const void *rows, size_t row_size,
                       const char *word);

/* The same, but quicker. */
const void *heads_find_name(const uint64_t *heads, size_t count, const void *rows, size_t row_size,
                            const Name *name);

#endif
