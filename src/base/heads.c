/* heads.c - the search has no branch on the data, since none could be predicted, and takes
 * eighths, so that its loads overlap. */
#include "base/heads.h"

#include <string.h>

/* Of text that is padded to eight bytes. */
static inline uint64_t head_of(const char *text)
{
    const unsigned char *at = (const unsigned char *)text;
    return (uint64_t)at[0] << 56 | (uint64_t)at[1] << 48 | (uint64_t)at[2] << 40 |
           (uint64_t)at[3] << 32 | (uint64_t)at[4] << 24 | (uint64_t)at[5] << 16 |
           (uint64_t)at[6] << 8 | at[7];
}

/* How many of the heads are less. */
static inline size_t count_below(const uint64_t *heads, size_t count, uint64_t head)
{
    const uint64_t *first = heads;
    for (; count >= 8; count -= 7 * (count / 8)) {
        size_t step = count / 8;
        size_t parts = 0;
#pragma GCC unroll 7
        for (size_t i = 1; i < 8; i++)
            parts += first[i * step - 1] < head;
        first += step * parts;
    }
    size_t below = (size_t)(first - heads);
    for (size_t i = 0; i < count; i++)
        below += first[i] < head;
    return below;
}

static size_t find(const Words *words, const char *word, uint64_t head)
{
    bool is_whole = !(head & 0xFF);
    size_t i = count_below(words->heads, words->count, head);
    for (; i < words->count && words->heads[i] == head; i++)
        if (is_whole || strcmp((const char *)words->texts + words->offsets[i], word) == 0) return i;
    return words->count;
}

size_t heads_find(const Words *words, const char *word)
{
    char padded[sizeof *words->heads] = {0};
    for (size_t i = 0; i < sizeof padded && word[i]; i++)
        padded[i] = word[i];
    return find(words, word, head_of(padded));
}

size_t heads_find_name(const Words *words, const Name *name)
{
    return find(words, name->text, head_of(name->text));
}
