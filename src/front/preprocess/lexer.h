/* lexer.h - cuts text into preprocessing tokens.  It reports nothing, so a copy can look ahead. */
#ifndef SHALE_FRONT_PREPROCESS_LEXER_H
#define SHALE_FRONT_PREPROCESS_LEXER_H

#include "front/token.h"

typedef struct Lexer {
    const char *at;
    const char *text; /* with no line continuations, and SOURCE_PADDING NULs after it */
    const char *end;
    Names *names;
    SourcePos begin;        /* the position of `text` */
    SourcePos open_comment; /* a comment that ran into the end, or SOURCE_POS_NONE */
    bool in_directive;      /* the end of the line gives TOKEN_NEWLINE, again and again */
} Lexer;

/* A file with line continuations is copied into the arena. */
Lexer lexer_open(Arena *arena, Names *names, const SourceFile *file);

void lexer_next(Lexer *lexer, Token *token);

/* Moves past the `#` of the next directive, and returns false if there is none. */
bool lexer_skip_to_directive(Lexer *lexer);

/* Moves to the end of the line, which a comment may put off. */
void lexer_skip_line(Lexer *lexer);

static inline SourcePos lexer_pos(const Lexer *lexer, const char *at)
{
    return lexer->begin + (uint32_t)(at - lexer->text);
}

static inline bool is_digit(char c)
{
    return (unsigned char)(c - '0') < 10;
}

/* Whether a space between two characters could change how they are read. */
bool characters_may_join(char left, char right);

#endif
