/* lexer.c - cuts text into preprocessing tokens, and skips what needs none.
 *
 * The text ends in NULs, so no loop tests for the end until it meets one.  Line continuations are
 * taken out beforehand, in a way that keeps every other token at its offset, so no scanner knows of
 * them. */
#include "front/preprocess/lexer.h"

#include "base/hash.h"
#include "front/preprocess/scan.h"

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

Lexer lexer_open(Arena *arena, Names *names, RecentName *recent, const SourceFile *file)
{
    const char *text = without_continuations(arena, file);
    return (Lexer){.at = text,
                   .text = text,
                   .end = text + file->length,
                   .names = names,
                   .recent = recent,
                   .begin = file->begin};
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

/* Whether a comment of one line is open at `at`, if none is at `from`. */
static bool is_in_line_comment(const char *from, const char *at)
{
    for (; at != from && !is_line_end(at[-1]); at--)
        if (at[-1] == '/' && at[0] == '/') return true;
    return false;
}

/* A comment of one line cannot hide a directive, so it matters only if it hides the start of
 * another. */
bool lexer_skip_to_directive(Lexer *lexer)
{
    const char *margin = NULL; /* the end of a comment that has only blanks before it */
    const char *uncommented = lexer->at;
    const char *at = lexer->at;
    while ((at = find_hash_or_opener(at)) != lexer->end) {
        const char *before = at;
        while (is_blank(before[-1])) /* stops at the directive that opened the group */
            before--;
        bool starts_line = is_line_end(before[-1]) || before == margin;
        if (*at == '#' && starts_line) {
            lexer->at = at + 1;
            return true;
        }
        if (*at != '/') {
            at++;
        } else if (is_in_line_comment(uncommented, at)) {
            at = find_in_text(lexer, at, '\n', '\r');
        } else {
            uncommented = at = skip_comment(lexer, at);
            margin = starts_line ? at : NULL;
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

/* How a character can bear on the punctuator before it. */
typedef enum Follower { OTHER, EQUALS, SIGN, DIGIT } Follower;

/* clang-format off */
static const uint8_t FOLLOWERS[256] = {
    ['='] = EQUALS,
    ['+'] = SIGN, ['-'] = SIGN, ['*'] = SIGN, ['/'] = SIGN, ['&'] = SIGN,
    ['^'] = SIGN, ['|'] = SIGN, ['<'] = SIGN, ['>'] = SIGN,
    ['0'] = DIGIT, ['1'] = DIGIT, ['2'] = DIGIT, ['3'] = DIGIT, ['4'] = DIGIT,
    ['5'] = DIGIT, ['6'] = DIGIT, ['7'] = DIGIT, ['8'] = DIGIT, ['9'] = DIGIT,
};
/* clang-format on */

/* Sets of followers. */
enum {
    NONE = 0,
    ANY = 1 << OTHER | 1 << EQUALS | 1 << SIGN | 1 << DIGIT,
    NO_DIGIT = ANY & ~(1 << DIGIT),
    NO_EQUALS = ANY & ~(1 << EQUALS),
    NO_SIGN = NO_EQUALS & ~(1 << SIGN),
};

/* What a character is alone, before `=`, twice, and both; TOKEN_END if that is no token. */
typedef struct Punctuation {
    uint8_t is_alone_before; /* the followers that are sure to leave it alone */
    uint8_t alone;
    uint8_t with_equals;
    uint8_t doubled;
    uint8_t doubled_with_equals;
} Punctuation;

/* clang-format off */
static const Punctuation PUNCTUATION[256] = {
    ['('] = {ANY,       .alone = TOKEN_LEFT_PAREN},
    [')'] = {ANY,       .alone = TOKEN_RIGHT_PAREN},
    ['['] = {ANY,       .alone = TOKEN_LEFT_BRACKET},
    [']'] = {ANY,       .alone = TOKEN_RIGHT_BRACKET},
    ['{'] = {ANY,       .alone = TOKEN_LEFT_BRACE},
    ['}'] = {ANY,       .alone = TOKEN_RIGHT_BRACE},
    ['.'] = {NO_DIGIT,  .alone = TOKEN_DOT},
    [','] = {ANY,       .alone = TOKEN_COMMA},
    [':'] = {ANY,       .alone = TOKEN_COLON},
    [';'] = {ANY,       .alone = TOKEN_SEMICOLON},
    ['?'] = {ANY,       .alone = TOKEN_QUESTION},
    ['~'] = {ANY,       .alone = TOKEN_TILDE},
    ['#'] = {NONE,      .alone = TOKEN_HASH, .doubled = TOKEN_HASH_HASH},
    ['='] = {NO_EQUALS, .alone = TOKEN_ASSIGN, TOKEN_EQUAL_EQUAL},
    ['!'] = {NO_EQUALS, .alone = TOKEN_BANG, TOKEN_BANG_EQUAL},
    ['*'] = {NO_EQUALS, .alone = TOKEN_STAR, TOKEN_STAR_ASSIGN},
    ['%'] = {NO_EQUALS, .alone = TOKEN_PERCENT, TOKEN_PERCENT_ASSIGN},
    ['/'] = {NO_SIGN,   .alone = TOKEN_SLASH, TOKEN_SLASH_ASSIGN},
    ['+'] = {NO_SIGN,   .alone = TOKEN_PLUS, TOKEN_PLUS_ASSIGN, TOKEN_PLUS_PLUS},
    ['-'] = {NO_SIGN,   .alone = TOKEN_MINUS, TOKEN_MINUS_ASSIGN, TOKEN_MINUS_MINUS},
    ['&'] = {NO_SIGN,   .alone = TOKEN_AMPERSAND, TOKEN_AMPERSAND_ASSIGN, TOKEN_AND_AND},
    ['^'] = {NO_SIGN,   .alone = TOKEN_CARET, TOKEN_CARET_ASSIGN, TOKEN_CARET_CARET},
    ['|'] = {NO_SIGN,   .alone = TOKEN_BAR, TOKEN_BAR_ASSIGN, TOKEN_BAR_BAR},
    ['<'] = {NO_SIGN,   .alone = TOKEN_LESS, TOKEN_LESS_EQUAL, TOKEN_SHIFT_LEFT,
                        TOKEN_SHIFT_LEFT_ASSIGN},
    ['>'] = {NO_SIGN,   .alone = TOKEN_GREATER, TOKEN_GREATER_EQUAL, TOKEN_SHIFT_RIGHT,
                        TOKEN_SHIFT_RIGHT_ASSIGN},
};
/* clang-format on */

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

/* Where a string ends if `\"` does not end it.  A path may end in a backslash, so if that leaves
 * the string open, it ends at `first_quote` after all. */
static const char *skip_escaped_quotes(const char *at, const char *first_quote)
{
    for (;; at += 2) {
        at += strcspn(at, "\"\\\r\n");
        if (*at == '"') return at;
        if (*at != '\\' || !at[1] || at[1] == '\r' || at[1] == '\n') return first_quote;
    }
}

/* A string, a run of bytes outside ASCII, or one other character. */
static const char *scan_foreign(const Lexer *lexer, const char *start, Token *token)
{
    const char *at = start + 1;
    token->kind = TOKEN_STRAY;
    if (*start == '"') {
        const char *close = at + strcspn(at, "\"\r\n");
        close = skip_escaped_quotes(at, close);
        if (*close == '"') {
            token->kind = TOKEN_STRING;
            at = close + 1;
        }
    }
    while ((unsigned char)*start >= 0x80 && at != lexer->end && (unsigned char)*at >= 0x80)
        at++;
    return at;
}

static inline void finish(Lexer *lexer, Token *token, const char *start, const char *end)
{
    token->length = (uint32_t)(end - start);
    token->span.begin = lexer_pos(lexer, start);
    token->span.end = token->span.begin + token->length;
    lexer->at = end;
}

/* ---- Names ---- */

static inline RecentName *recent_entry(const Lexer *lexer, NameKey key)
{
    return &lexer->recent[hash_mix(key.words[1], key.words[0]) >> (64 - RECENT_NAME_BITS)];
}

void lexer_set_plain(Lexer *lexer, const Name *name, bool is_plain)
{
    RecentName *recent = recent_entry(lexer, name_key_of(name));
    if (recent->name == name) recent->is_plain = is_plain;
}

/* A name that was never met is no macro's, unless it is an extension's. */
NO_INLINE static bool intern(Lexer *lexer, Token *token, NameKey key, RecentName *recent)
{
    uint32_t first_new = lexer->names->by_id.count;
    token->name = name_intern_keyed(lexer->names, key, token->text, token->length);
    bool is_plain = (token->name->id == first_new) & !may_name_extension(token->name);
    if (token->length < NAME_KEY_SIZE) *recent = (RecentName){key, token->name, is_plain};
    return is_plain;
}

/* Most names are short and were seen a moment ago: those are found with no loop and one branch.  A
 * long name's key has no NUL, so it equals none in the cache. */
static inline bool scan_name(Lexer *lexer, Token *token, const char *start)
{
    const char *end = skip_name(start);
    NameKey key = name_key(start, (size_t)(end - start));
    RecentName *recent = recent_entry(lexer, key);
    token->kind = TOKEN_IDENTIFIER;
    finish(lexer, token, start, end);
    if (UNLIKELY(!name_keys_equal(recent->key, key))) return intern(lexer, token, key, recent);
    token->name = recent->name;
    return recent->is_plain;
}

static inline bool starts_name(char c)
{
    return ((unsigned char)((c | 0x20) - 'a') < 26) | (c == '_');
}

/* ---- Any token ---- */

/* Skips to the next token, or to the line break that ends a directive. */
static inline const char *skip_space(Lexer *lexer, const char *at, bool *starts_line)
{
    for (;;) {
        if (is_line_end(*at) && !lexer->in_directive) {
            *starts_line = true;
            at = skip_indentation(at + 1 + (at[1] == '\n'));
        } else if (starts_comment(at)) {
            at = skip_comment(lexer, at);
        } else if (is_blank(*at)) {
            at = skip_indentation(at + 1);
        } else {
            return at;
        }
    }
}

NO_INLINE static bool scan_number(Lexer *lexer, Token *token, const char *start)
{
    token->kind = TOKEN_NUMBER;
    finish(lexer, token, start, skip_number(start));
    return false;
}

NO_INLINE static bool scan_any(Lexer *lexer, Token *token)
{
    bool starts_line = lexer->at == lexer->text;
    const char *start = skip_space(lexer, lexer->at, &starts_line);
    const char *end = start;
    *token = (Token){.follows_space = start != lexer->at, .text = start};

    char c = *start;
    if (starts_name(c)) return scan_name(lexer, token, start);
    if (is_digit(c) || (c == '.' && is_digit(start[1]))) return scan_number(lexer, token, start);
    if (c == '#' && starts_line && !lexer->in_directive) {
        token->kind = TOKEN_DIRECTIVE;
        end++;
    } else if (PUNCTUATION[(unsigned char)c].alone) {
        end = scan_punctuator(start, token);
    } else if (start == lexer->end || is_line_end(c)) {
        token->kind = lexer->in_directive ? TOKEN_NEWLINE : TOKEN_END;
    } else {
        end = scan_foreign(lexer, start, token);
    }
    finish(lexer, token, start, end);
    return token_is_plain(token->kind);
}

/* Takes the common cases itself, with no call but its last. */
bool lexer_next(Lexer *lexer, Token *token)
{
    const char *start = lexer->at + (*lexer->at == ' ');
    if ((unsigned char)*start <= ' ' && !lexer->in_directive) start = skip_white_space(start);
    *token = (Token){.follows_space = start != lexer->at, .text = start};
    if (starts_name(*start)) return scan_name(lexer, token, start);

    const Punctuation *forms = &PUNCTUATION[(unsigned char)*start];
    if (!(forms->is_alone_before >> FOLLOWERS[(unsigned char)start[1]] & 1))
        return is_digit(*start) ? scan_number(lexer, token, start) : scan_any(lexer, token);
    token->kind = forms->alone;
    finish(lexer, token, start, start + 1);
    return !token_is_brace(forms->alone);
}
