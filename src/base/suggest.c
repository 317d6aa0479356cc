/* suggest.c - nearness is an edit distance in which swapping two neighbours is one edit, and a
 * letter in the wrong case is a fraction of one.  A word may be wrong in about a third of its
 * letters, so a short name is never "corrected" to an unrelated one. */
#include "base/suggest.h"

#include "base/ascii.h"

#include <string.h>

enum { CASE_COST = 1, EDIT_COST = 8, MOST_EDITS = 4, LONGEST_WORD = 64 };

static unsigned replacement_cost(char a, char b)
{
    if (a == b) return 0;
    return lower_case(a) == lower_case(b) ? CASE_COST : EDIT_COST;
}

/* Row i holds the cost of turning the first i letters of `a` into each prefix of `b`. */
static unsigned edit_cost(const char *a, size_t a_length, const char *b, size_t b_length)
{
    unsigned rows[3][LONGEST_WORD + 1] = {{0}};
    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = (unsigned)j * EDIT_COST;
    for (size_t i = 1; i <= a_length; i++) {
        unsigned *row = rows[i % 3];
        const unsigned *above = rows[(i + 2) % 3];
        const unsigned *two_above = rows[(i + 1) % 3];
        row[0] = (unsigned)i * EDIT_COST;
        for (size_t j = 1; j <= b_length; j++) {
            unsigned cost = MIN(above[j], row[j - 1]) + EDIT_COST;
            unsigned replaced = above[j - 1] + replacement_cost(a[i - 1], b[j - 1]);
            cost = MIN(cost, replaced);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost = MIN(cost, two_above[j - 2] + EDIT_COST);
            row[j] = cost;
        }
    }
    return rows[a_length % 3][b_length];
}

Suggestion suggest_begin(const char *word)
{
    size_t length = strlen(word);
    unsigned edits = (unsigned)MIN(length / 3, MOST_EDITS);
    return (Suggestion){.word = word, .length = length, .cost_to_beat = (edits + 1) * EDIT_COST};
}

void suggest_consider(Suggestion *suggestion, const char *candidate)
{
    size_t length = strlen(candidate);
    size_t longer = MAX(length, suggestion->length);
    size_t shorter = MIN(length, suggestion->length);
    if (longer > LONGEST_WORD || (longer - shorter) * EDIT_COST >= suggestion->cost_to_beat) return;

    unsigned cost = edit_cost(suggestion->word, suggestion->length, candidate, length);
    if (cost == 0 || cost >= suggestion->cost_to_beat) return;
    suggestion->best = candidate;
    suggestion->cost_to_beat = cost;
}
