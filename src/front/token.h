/* token.h - what the preprocessor hands to the parser.  Keywords are identifiers here. */
#ifndef SHALE_FRONT_TOKEN_H
#define SHALE_FRONT_TOKEN_H

#include "lang/constant.h"

typedef enum TokenKind {
    TOKEN_END,
    TOKEN_IDENTIFIER, /* name */
    TOKEN_LITERAL,    /* scalar and value; a malformed one has been reported, and has some value */
#define PUNCTUATOR(id, text) TOKEN_##id,
#include "front/punctuators.def"
#undef PUNCTUATOR
    /* The rest never leave the preprocessor, but for a string where it may be a format. */
    TOKEN_NUMBER,    /* text: anything that starts like a number, not yet read */
    TOKEN_STRING,    /* text, with its quotes */
    TOKEN_STRAY,     /* text: a character that GLSL has no use for */
    TOKEN_DIRECTIVE, /* a `#` that starts a line */
    TOKEN_NEWLINE,   /* ends a directive */
    TOKEN_PARAMETER, /* parameter, in the body of a macro */
    TOKEN_KIND_COUNT
} TokenKind;

/* The one function that takes a string. */
#define DEBUG_PRINT_NAME "debugPrintfEXT"

typedef struct Token {
    TokenKind kind : 8;
    ScalarKind scalar : 8;
    bool follows_space;
    bool is_painted; /* names a macro, but was met inside it and so is never expanded */
    uint32_t length; /* of `text` */
    Span span;
    union {
        const Name *name;
        Scalar value;
        const char *text;
        uint32_t parameter;
    };
} Token;

/* The text of a punctuator, without quotes; else a description, such as "end of file". */
const char *token_kind_text(TokenKind kind);

/* As written, for any token but a TOKEN_LITERAL, which no longer has its text. */
void token_print(Text *out, const Token *token);

#endif
