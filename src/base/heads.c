/* heads.c - the bisection has no branch on the data, since none could be predicted. */
#include "base/heads.h"

#include <string.h>

static uint64_t head_of(const char *word)
{
    uint64_t head = 0;
    for (size_t i = 0; i < sizeof head; i++) {
        head = head << 8 | (unsigned char)*word;
        word += *word != '\0';
    }
    return head;
}

const void *heads_find(const uint64_t *heads, size_t count, const void *rows, size_t row_size,
                       const char *word)
{
    uint64_t head = head_of(word);
    size_t index = 0;
    for (size_t left = count; left > 1; left -= left / 2)
        index += (heads[index + left / 2 - 1] < head) * (left / 2);
    bool is_whole = !(head & 0xFF);
    for (; index < count && heads[index] == head; index++) {
        const char *row = (const char *)rows + index * row_size;
        if (is_whole || strcmp(row, word) == 0) return row;
    }
    return NULL;
}
