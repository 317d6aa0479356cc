/* lexer.h - cuts text into preprocessing tokens.  It reports nothing, so a copy can look ahead. */
#ifndef SHALE_FRONT_PREPROCESS_LEXER_H
#define SHALE_FRONT_PREPROCESS_LEXER_H

#include "front/token.h"

/* An entry of the cache that stands in front of name_intern(). */
typedef struct RecentName {
    NameKey key;
    const Name *name;
    bool is_plain; /* see lexer_set_plain() */
} RecentName;

enum { RECENT_NAME_BITS = 8, RECENT_NAME_COUNT = 1 << RECENT_NAME_BITS };

typedef struct Lexer {
    const char *at;
    const char *text; /* with no line continuations, and SOURCE_PADDING NULs after it */
    const char *end;
    Names *names;
    RecentName *recent;     /* RECENT_NAME_COUNT of them, zeroed at first */
    SourcePos begin;        /* the position of `text` */
    SourcePos open_comment; /* a comment that ran into the end, or SOURCE_POS_NONE */
    bool in_directive;      /* the end of the line gives TOKEN_NEWLINE, again and again */
} Lexer;

/* A file with line continuations is copied into the arena. */
Lexer lexer_open(Arena *arena, Names *names, RecentName *recent, const SourceFile *file);

/* Returns true only for a token that is fit for the parser as it is: see token_is_plain() and
 * lexer_set_plain(). */
bool lexer_next(Lexer *lexer, Token *token);

/* Says whether a name is no macro's.  The lexer may forget that it is none. */
void lexer_set_plain(Lexer *lexer, const Name *name, bool is_plain);

static inline bool may_name_extension(const Name *name)
{
    return memcmp(name->text, "GL", 2) == 0;
}

static inline bool token_is_brace(TokenKind kind)
{
    return kind == TOKEN_LEFT_BRACE || kind == TOKEN_RIGHT_BRACE;
}

/* Whether it is a punctuator of GLSL, and no brace: the preprocessor counts those. */
static inline bool token_is_plain(TokenKind kind)
{
    return kind > TOKEN_LITERAL && kind < TOKEN_HASH && !token_is_brace(kind);
}

/* Moves past the `#` of the next directive, and returns false if there is none. */
bool lexer_skip_to_directive(Lexer *lexer);

/* Moves to the end of the line, which a comment may put off. */
void lexer_skip_line(Lexer *lexer);

static inline SourcePos lexer_pos(const Lexer *lexer, const char *at)
{
    return lexer->begin + (uint32_t)(at - lexer->text);
}

/* Whether a space between two characters could change how they are read. */
bool characters_may_join(char left, char right);

#endif
