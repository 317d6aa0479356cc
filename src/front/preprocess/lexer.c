/* lexer.c - cuts text into preprocessing tokens, and skips what needs none.
 *
 * The text ends in NULs, so no loop tests for the end until it meets one.  Comments, skipped groups
 * and names are scanned 16 bytes at a time where the host can.  Line continuations are taken out
 * beforehand, in a way that keeps every other token at its offset, so no scanner knows of them. */
#include "front/preprocess/lexer.h"

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

static inline bool is_name_character(char c)
{
    return (unsigned char)((c | 0x20) - 'a') < 26 || is_digit(c) || c == '_';
}

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\v' || c == '\f';
}

static inline bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

#if defined(__SSE2__)

static inline __m128i load_bytes(const char *at)
{
    return _mm_loadu_si128((const __m128i *)(const void *)at);
}

static inline __m128i bytes_equal(__m128i bytes, char c)
{
    return _mm_cmpeq_epi8(bytes, _mm_set1_epi8(c));
}

static inline __m128i bytes_between(__m128i bytes, char first, char last)
{
    __m128i above = _mm_sub_epi8(bytes, _mm_set1_epi8(first));
    return _mm_cmpeq_epi8(_mm_min_epu8(above, _mm_set1_epi8((char)(last - first))), above);
}

/* The first `a`, `b` or NUL. */
static inline const char *find_either(const char *at, char a, char b)
{
    for (;; at += 16) {
        __m128i bytes = load_bytes(at);
        __m128i wanted = _mm_or_si128(bytes_equal(bytes, a), bytes_equal(bytes, b));
        unsigned found = _mm_movemask_epi8(_mm_or_si128(wanted, bytes_equal(bytes, 0)));
        if (found) return at + __builtin_ctz(found);
    }
}

static inline const char *skip_name(const char *at)
{
    for (;; at += 16) {
        __m128i bytes = load_bytes(at);
        __m128i letters = bytes_between(_mm_or_si128(bytes, _mm_set1_epi8(0x20)), 'a', 'z');
        __m128i others = _mm_or_si128(bytes_between(bytes, '0', '9'), bytes_equal(bytes, '_'));
        unsigned ends = _mm_movemask_epi8(_mm_or_si128(letters, others)) ^ 0xFFFF;
        if (ends) return at + __builtin_ctz(ends);
    }
}

static inline const char *skip_indentation(const char *at)
{
    __m128i bytes = load_bytes(at);
    unsigned blank =
        _mm_movemask_epi8(_mm_or_si128(bytes_equal(bytes, ' '), bytes_equal(bytes, '\t')));
    return at + __builtin_ctz(~blank);
}

#else

static inline const char *find_either(const char *at, char a, char b)
{
    while (*at && *at != a && *at != b)
        at++;
    return at;
}

static inline const char *skip_name(const char *at)
{
    while (is_name_character(*at))
        at++;
    return at;
}

static inline const char *skip_indentation(const char *at)
{
    while (*at == ' ' || *at == '\t')
        at++;
    return at;
}

#endif

/* As find_either(), but passes over NULs inside the text. */
static inline const char *find_in_text(const Lexer *lexer, const char *at, char a, char b)
{
    at = find_either(at, a, b);
    while (UNLIKELY(!*at) && at != lexer->end)
        at = find_either(at + 1, a, b);
    return at;
}

bool characters_may_join(char left, char right)
{
    return !strchr(" \t\r\n;,(){}[]", left) && !strchr(" \t\r\n;,){}[]", right);
}

/* GLSL 4.60 section 3.2.  The length of the line continuation here, or 0. */
static size_t continuation_length(const char *at)
{
    if (at[0] != '\\' || !is_line_end(at[1])) return 0;
    return at[1] == '\r' && at[2] == '\n' ? 3 : 2;
}

/* Turns the continuation at `gap` into spaces, first moving up any text that must touch what comes
 * before it.  Returns where the spaces end. */
static char *close_continuation(const char *text, char *gap)
{
    char *from = gap;
    bool is_joining = false;
    for (;;) {
        size_t length = continuation_length(from);
        if (length) {
            from += length;
            continue;
        }
        is_joining = is_joining || (gap != text && characters_may_join(gap[-1], *from));
        if (!is_joining || !*from || is_blank(*from) || is_line_end(*from)) break;
        *gap++ = *from++;
    }
    memset(gap, ' ', (size_t)(from - gap));
    return from;
}

static const char *without_continuations(Arena *arena, const SourceFile *file)
{
    char *copy = NULL;
    const char *at = file->text;
    const char *end = at + file->length;
    while ((at = memchr(at, '\\', (size_t)(end - at))) != NULL) {
        if (!continuation_length(at)) {
            at++;
            continue;
        }
        if (!copy) copy = arena_copy(arena, file->text, (size_t)file->length + SOURCE_PADDING);
        at = file->text + (close_continuation(copy, copy + (at - file->text)) - copy);
    }
    return copy ? copy : file->text;
}

Lexer lexer_open(Arena *arena, Names *names, const SourceFile *file)
{
    const char *text = without_continuations(arena, file);
    return (Lexer){
        .at = text, .text = text, .end = text + file->length, .names = names, .begin = file->begin};
}

static inline bool starts_comment(const char *at)
{
    return at[0] == '/' && (at[1] == '/' || at[1] == '*');
}

/* GLSL 4.60 section 3.4.  A comment of one line leaves its line break. */
static const char *skip_comment(Lexer *lexer, const char *start)
{
    if (start[1] == '/') return find_in_text(lexer, start + 2, '\n', '\r');
    for (const char *at = start + 2;; at++) {
        at = find_in_text(lexer, at, '/', '/');
        if (at == lexer->end) break;
        if (at[-1] == '*' && at != start + 2) return at + 1;
    }
    lexer->open_comment = lexer_pos(lexer, start);
    return lexer->end;
}

void lexer_skip_line(Lexer *lexer)
{
    const char *at = lexer->at;
    while (at != lexer->end && !is_line_end(*at))
        at = starts_comment(at) ? skip_comment(lexer, at) : at + 1;
    lexer->at = at;
}

bool lexer_skip_to_directive(Lexer *lexer)
{
    const char *margin = NULL; /* the end of a comment that has only blanks before it */
    const char *at = lexer->at;
    while ((at = find_in_text(lexer, at, '#', '/')) != lexer->end) {
        if (*at == '/' && !starts_comment(at)) {
            at++;
            continue;
        }
        const char *before = at;
        while (is_blank(before[-1])) /* stops at the directive that opened the group */
            before--;
        bool starts_line = is_line_end(before[-1]) || before == margin;
        if (*at == '/') {
            at = skip_comment(lexer, at);
            margin = starts_line ? at : NULL;
        } else if (starts_line) {
            lexer->at = at + 1;
            return true;
        } else {
            at++;
        }
    }
    lexer->at = at;
    return false;
}

static inline const char *skip_digits(const char *at)
{
    while (is_digit(*at))
        at++;
    return at;
}

/* Takes every letter that follows, so a bad suffix is one mistake; but only one point, so
 * `1.0.xxx` is a swizzle. */
static const char *skip_number(const char *at)
{
    at = skip_digits(at);
    if (*at == '.') at = skip_digits(at + 1);
    if ((*at | 0x20) == 'e' && (at[1] == '+' || at[1] == '-') && is_digit(at[2])) at += 2;
    while (is_name_character(*at))
        at++;
    return at;
}

/* What a character is alone, twice, and before `=`; TOKEN_END if that is no token. */
typedef struct Punctuation {
    uint8_t alone;
    uint8_t doubled;
    uint8_t with_equals;
    uint8_t doubled_with_equals;
} Punctuation;

static const Punctuation PUNCTUATION[256] = {
    ['('] = {.alone = TOKEN_LEFT_PAREN},
    [')'] = {.alone = TOKEN_RIGHT_PAREN},
    ['['] = {.alone = TOKEN_LEFT_BRACKET},
    [']'] = {.alone = TOKEN_RIGHT_BRACKET},
    ['{'] = {.alone = TOKEN_LEFT_BRACE},
    ['}'] = {.alone = TOKEN_RIGHT_BRACE},
    ['.'] = {.alone = TOKEN_DOT},
    [','] = {.alone = TOKEN_COMMA},
    [':'] = {.alone = TOKEN_COLON},
    [';'] = {.alone = TOKEN_SEMICOLON},
    ['?'] = {.alone = TOKEN_QUESTION},
    ['~'] = {.alone = TOKEN_TILDE},
    ['#'] = {.alone = TOKEN_HASH, .doubled = TOKEN_HASH_HASH},
    ['='] = {.alone = TOKEN_ASSIGN, .with_equals = TOKEN_EQUAL_EQUAL},
    ['!'] = {.alone = TOKEN_BANG, .with_equals = TOKEN_BANG_EQUAL},
    ['*'] = {.alone = TOKEN_STAR, .with_equals = TOKEN_STAR_ASSIGN},
    ['/'] = {.alone = TOKEN_SLASH, .with_equals = TOKEN_SLASH_ASSIGN},
    ['%'] = {.alone = TOKEN_PERCENT, .with_equals = TOKEN_PERCENT_ASSIGN},
    ['+'] = {TOKEN_PLUS, TOKEN_PLUS_PLUS, TOKEN_PLUS_ASSIGN, TOKEN_END},
    ['-'] = {TOKEN_MINUS, TOKEN_MINUS_MINUS, TOKEN_MINUS_ASSIGN, TOKEN_END},
    ['&'] = {TOKEN_AMPERSAND, TOKEN_AND_AND, TOKEN_AMPERSAND_ASSIGN, TOKEN_END},
    ['^'] = {TOKEN_CARET, TOKEN_CARET_CARET, TOKEN_CARET_ASSIGN, TOKEN_END},
    ['|'] = {TOKEN_BAR, TOKEN_BAR_BAR, TOKEN_BAR_ASSIGN, TOKEN_END},
    ['<'] = {TOKEN_LESS, TOKEN_SHIFT_LEFT, TOKEN_LESS_EQUAL, TOKEN_SHIFT_LEFT_ASSIGN},
    ['>'] = {TOKEN_GREATER, TOKEN_SHIFT_RIGHT, TOKEN_GREATER_EQUAL, TOKEN_SHIFT_RIGHT_ASSIGN},
};

static inline const char *scan_punctuator(const char *at, Token *token)
{
    const Punctuation *forms = &PUNCTUATION[(unsigned char)*at];
    if (UNLIKELY((at[1] == '=') & (forms->with_equals != TOKEN_END))) {
        token->kind = forms->with_equals;
        return at + 2;
    }
    if (UNLIKELY((at[1] == at[0]) & (forms->doubled != TOKEN_END))) {
        bool assigns = at[2] == '=' && forms->doubled_with_equals;
        token->kind = assigns ? forms->doubled_with_equals : forms->doubled;
        return at + 2 + assigns;
    }
    token->kind = forms->alone;
    return at + 1;
}

/* A string, a run of bytes outside ASCII, or one other character. */
static const char *scan_foreign(const Lexer *lexer, const char *start, Token *token)
{
    const char *at = start + 1;
    token->kind = TOKEN_STRAY;
    if (*start == '"') {
        const char *close = at + strcspn(at, "\"\r\n");
        if (*close == '"') {
            token->kind = TOKEN_STRING;
            at = close + 1;
        }
    }
    while ((unsigned char)*start >= 0x80 && at != lexer->end && (unsigned char)*at >= 0x80)
        at++;
    return at;
}

/* Skips to the next token, or to the line break that ends a directive. */
static inline const char *skip_space(Lexer *lexer, bool *starts_line)
{
    const char *at = lexer->at + (*lexer->at == ' ');
    for (;;) {
        if (LIKELY((unsigned char)*at > ' ')) {
            if (LIKELY(!starts_comment(at))) return at;
            at = skip_comment(lexer, at);
        } else if (is_line_end(*at) && !lexer->in_directive) {
            *starts_line = true;
            at = skip_indentation(at + 1 + (at[1] == '\n'));
        } else if (is_blank(*at)) {
            at = skip_indentation(at + 1);
        } else {
            return at;
        }
    }
}

void lexer_next(Lexer *lexer, Token *token)
{
    bool starts_line = false;
    const char *start = skip_space(lexer, &starts_line);
    const char *at = start;
    *token = (Token){.follows_space = start != lexer->at, .text = start};

    char c = *start;
    if (is_digit(c) || (c == '.' && is_digit(start[1]))) {
        token->kind = TOKEN_NUMBER;
        at = skip_number(start);
    } else if (UNLIKELY(c == '#') && !lexer->in_directive &&
               (starts_line || lexer->at == lexer->text)) {
        token->kind = TOKEN_DIRECTIVE;
        at++;
    } else if (PUNCTUATION[(unsigned char)c].alone) {
        at = scan_punctuator(start, token);
    } else if (is_name_character(c)) {
        at = skip_name(start);
        token->kind = TOKEN_IDENTIFIER;
        token->name = name_intern(lexer->names, start, (size_t)(at - start));
    } else if (start == lexer->end || is_line_end(c)) {
        token->kind = lexer->in_directive ? TOKEN_NEWLINE : TOKEN_END;
    } else {
        at = scan_foreign(lexer, start, token);
    }
    token->length = (uint32_t)(at - start);
    token->span = (Span){lexer_pos(lexer, start), lexer_pos(lexer, at)};
    lexer->at = at;
}
