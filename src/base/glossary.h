/* glossary.h - a short list of words and their meanings, written as one string, which needs neither
 * padding nor relocation:
 *
 *     static const char OPPOSITES[] = ENTRY("up", "down") ENTRY("left", "right");
 */
#ifndef SHALE_BASE_GLOSSARY_H
#define SHALE_BASE_GLOSSARY_H

#include <string.h>

#define ENTRY(word, meaning) word "\0" meaning "\0"

/* An entry is known by its word.  The one after the last is empty. */
static inline const char *glossary_meaning(const char *entry)
{
    return entry + strlen(entry) + 1;
}

static inline const char *glossary_next(const char *entry)
{
    return glossary_meaning(glossary_meaning(entry));
}

/* The word's meaning, or NULL. */
static inline const char *glossary_find(const char *glossary, const char *word)
{
    for (const char *entry = glossary; *entry; entry = glossary_next(entry))
        if (strcmp(entry, word) == 0) return glossary_meaning(entry);
    return NULL;
}

#endif
