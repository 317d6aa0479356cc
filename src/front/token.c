/* token.c - the text of tokens. */
#include "front/token.h"

const char *token_kind_text(TokenKind kind)
{
    static const char TEXTS[TOKEN_KIND_COUNT][16] = {
        [TOKEN_END] = "end of file",     [TOKEN_IDENTIFIER] = "identifier",
        [TOKEN_LITERAL] = "number",      [TOKEN_NUMBER] = "number",
        [TOKEN_STRING] = "string",       [TOKEN_STRAY] = "character",
        [TOKEN_DIRECTIVE] = "#",         [TOKEN_NEWLINE] = "end of line",
        [TOKEN_PARAMETER] = "parameter",
#define PUNCTUATOR(id, text) [TOKEN_##id] = {text},
#include "front/punctuators.def"
#undef PUNCTUATOR
    };
    return TEXTS[kind];
}

void token_print(Text *out, const Token *token)
{
    switch (token->kind) {
    case TOKEN_IDENTIFIER: text_add_bytes(out, token->name->text, token->name->length); break;
    case TOKEN_NUMBER:
    case TOKEN_STRING:
    case TOKEN_STRAY: text_add_bytes(out, token->text, token->length); break;
    default: text_add(out, token_kind_text(token->kind)); break;
    }
}
