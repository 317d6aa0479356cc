/* tokens.c - a rough lexer, which serves GLSL, tests and meshes alike and accepts any bytes. */
#include "mutator/edit.h"

#include <ctype.h>

static bool is_word_byte(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static bool starts_with(const char *at, const char *end, const char pair[2])
{
    return end - at >= 2 && at[0] == pair[0] && at[1] == pair[1];
}

/* Returns `at` itself if no comment starts there. */
static const char *skip_comment(const char *at, const char *end)
{
    if (starts_with(at, end, "//")) {
        while (at < end && *at != '\n')
            at++;
    } else if (starts_with(at, end, "/*")) {
        for (at += 2; at < end; at++)
            if (starts_with(at, end, "*/")) return at + 2;
    }
    return at;
}

static Token scan_token(const char *start, const char *end)
{
    const char *at = start + 1;
    TokenKind kind = TOKEN_SYMBOL;
    if (isdigit((unsigned char)*start) ||
        (*start == '.' && at < end && isdigit((unsigned char)*at))) {
        kind = TOKEN_NUMBER;
        while (at < end && (is_word_byte(*at) || *at == '.' || starts_with(at - 1, end, "e-")))
            at++;
    } else if (is_word_byte(*start)) {
        kind = TOKEN_WORD;
        while (at < end && is_word_byte(*at))
            at++;
    } else {
        if (at < end && *at == *start && strchr("+-<>&|^#", *start)) at++;
        if (at < end && *at == '=' && strchr("+-*/%<>&|^=!", *start)) at++;
    }
    return (Token){{start, (size_t)(at - start)}, .kind = kind};
}

Tokens tokens_split(Slice text)
{
    Tokens tokens = {memory_resize(NULL, text.length + 1, sizeof(Token)), 0};
    const char *end = text.bytes + text.length;
    bool starts_line = true;
    for (const char *at = text.bytes; at < end;) {
        const char *after_comment = skip_comment(at, end);
        if (after_comment != at) {
            at = after_comment;
        } else if (isspace((unsigned char)*at)) {
            starts_line |= *at++ == '\n';
        } else {
            Token token = scan_token(at, end);
            token.starts_line = starts_line;
            tokens.items[tokens.count++] = token;
            at += token.text.length;
            starts_line = false;
        }
    }
    tokens.items[tokens.count] = (Token){{end, 0}, TOKEN_END, true};
    return tokens;
}

Slice tokens_between(const Tokens *tokens, size_t first, size_t end)
{
    const char *start = tokens->items[first].text.bytes;
    return (Slice){start, (size_t)(tokens->items[end].text.bytes - start)};
}

static Slice first_word(const char *list)
{
    return (Slice){list, (size_t)(strchr(list, ' ') - list)};
}

bool list_has(const char *list, Slice word)
{
    for (size_t matched = 0; *list; list++) {
        if (*list == ' ' && matched == word.length) return true;
        if (*list == ' ')
            matched = 0;
        else
            matched =
                matched < word.length && *list == word.bytes[matched] ? matched + 1 : SIZE_MAX;
    }
    return false;
}

Slice list_pick(Random *random, const char *list)
{
    size_t count = 0;
    for (const char *c = list; *c; c++)
        count += *c == ' ';
    for (size_t skipped = random_below(random, count); skipped; skipped--)
        list += first_word(list).length + 1;
    return first_word(list);
}
