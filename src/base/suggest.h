/* suggest.h - "did you mean": picks the known word that a wrong one is nearest to.
 *
 *     Suggestion suggestion = suggest_begin(name->text);
 *     for (each word that would have been right)
 *         suggest_consider(&suggestion, word);
 *     if (suggestion.best) ...
 */
#ifndef SHALE_BASE_SUGGEST_H
#define SHALE_BASE_SUGGEST_H

#include "base/attributes.h"

typedef struct Suggestion {
    const char *word;
    size_t length;
    const char *best; /* NULL while no candidate is near enough; the first wins a tie */
    unsigned cost_to_beat;
} Suggestion;

Suggestion suggest_begin(const char *word);

/* Takes no memory, and bounded time.  The candidate must outlive the suggestion. */
void suggest_consider(Suggestion *suggestion, const char *candidate);

#endif
