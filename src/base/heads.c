/* heads.c - the search has no branch on the data, since none could be predicted, and takes
 * quarters, so that its loads overlap. */
#include "base/heads.h"

#include <string.h>

static uint64_t head_of(const char *word)
{
    uint64_t head = 0;
    for (int shift = 56; shift >= 0 && *word; shift -= 8)
        head |= (uint64_t)(unsigned char)*word++ << shift;
    return head;
}

/* How many of the heads are less. */
static size_t count_below(const uint64_t *heads, size_t count, uint64_t head)
{
    size_t first = 0;
    for (; count >= 4; count -= 3 * (count / 4)) {
        const uint64_t *at = heads + first;
        size_t step = count / 4;
        first += step * ((size_t)(at[step - 1] < head) + (at[2 * step - 1] < head) +
                         (at[3 * step - 1] < head));
    }
    size_t below = first;
    for (size_t i = 0; i < count; i++)
        below += heads[first + i] < head;
    return below;
}

const void *heads_find(const uint64_t *heads, size_t count, const void *rows, size_t row_size,
                       const char *word)
{
    uint64_t head = head_of(word);
    size_t index = count_below(heads, count, head);
    bool is_whole = !(head & 0xFF);
    for (; index < count && heads[index] == head; index++) {
        const char *row = (const char *)rows + index * row_size;
        if (is_whole || strcmp(row, word) == 0) return row;
    }
    return NULL;
}
