/* vocabulary.h - the words that options take, for suggestions and for shell completions. */
#ifndef SHALE_CLI_VOCABULARY_H
#define SHALE_CLI_VOCABULARY_H

#include "io/report.h"
#include "shale/shale.h"

/* The versions of GLSL, as in "330" and "300es".  An empty word ends them. */
extern const char VERSION_WORDS[][8];

/* Adds the words that a value may be, if they are known.  `kind` is its name in the help: a choice
 * such as "auto|always|never", or a name such as "STAGE" or "PASS,...". */
void vocabulary_add(const char *kind, Strings *words);

/* The word that was likely meant: one that is a few edits away, or one that the typed word is the
 * start of, or the reverse.  NULL if there is none. */
const char *vocabulary_nearest(const char *typed, const Strings *words);

/* Steps through a list such as "-o, --output" or "a|b|c".  Returns the length of the word at
 * `*word`, after moving that on past `previous_length` bytes and a separator; 0 at the end. */
size_t vocabulary_next_word(const char **word, size_t previous_length);

/* Adds each word of such a list. */
void vocabulary_split(const char *list, Strings *words);

/* Reports an error that ends with "; did you mean 'WORD'?", if a word of such a list is near. */
FORMATS(3)
ExitStatus report_misspelling(const char *typed, const char *list, const char *format, ...);

#endif
