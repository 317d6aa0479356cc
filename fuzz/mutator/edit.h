/* edit.h - what the mutator's files share.
 *
 *     mutator.c         picks an edit, and applies it
 *     tokens.c          splits text into tokens
 *     edit_words.c      edits that know no grammar
 *     outline.c         finds a shader's statements and variables
 *     invent.c          writes well-typed expressions and statements
 *     edit_shader.c     edits that keep a shader valid
 *     edit_interface.c  edits to declarations and stages, which often do */
#ifndef SHALE_FUZZ_MUTATOR_EDIT_H
#define SHALE_FUZZ_MUTATOR_EDIT_H

#include "mutator/mutator.h"

typedef enum TokenKind { TOKEN_END, TOKEN_WORD, TOKEN_NUMBER, TOKEN_SYMBOL } TokenKind;

typedef struct Token {
    Slice text;
    TokenKind kind;
    bool starts_line;
} Token;

/* After the last item comes a TOKEN_END, with no text.  Comments are left out. */
typedef struct Tokens {
    Token *items;
    size_t count;
} Tokens;

/* Give `items` to free(). */
Tokens tokens_split(Slice text);

/* The text from the start of one token to the start of a later one. */
Slice tokens_between(const Tokens *tokens, size_t first, size_t end);

/* Lists are words with a space after each. */
bool list_has(const char *list, Slice word);
Slice list_pick(Random *random, const char *list);

/* An edit replaces the tokens from `first` to before `end` with `text`. */
typedef struct Edit {
    Random *random;
    const Strings *dictionary;
    Tokens tokens;
    Tokens donor;

    size_t first, end;
    Buffer text;
} Edit;

static inline void edit_add(Edit *edit, Slice text)
{
    buffer_add(&edit->text, text.bytes, text.length);
}

/* These return false, and leave `text` empty, if the edit that they picked finds no place. */
bool edit_words(Edit *edit);
bool edit_shader(Edit *edit);
bool edit_interface(Edit *edit);

#endif
