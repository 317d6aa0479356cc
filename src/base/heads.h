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

/* The words of a table, as strings.inc packs them, and the head of each. */
typedef struct Words {
    const uint64_t *heads;
    size_t count;
    const void *texts;
    const uint16_t *offsets;
} Words;

/* In a function, since a static one would need relocations. */
#define WORDS(heads, strings)                                                                      \
    (&(Words){heads, COUNT_OF(heads), &strings##_texts, strings##_offsets})

/* The index of the first row with the word, or `count`. */
size_t heads_find(const Words *words, const char *word);

/* The same, but quicker. */
size_t heads_find_name(const Words *words, const Name *name);

#endif
