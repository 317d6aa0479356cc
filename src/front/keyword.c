/* keyword.c - looks words up in keywords.def, by bisection.  Each name is looked up once. */
#include "front/keyword.h"

const Keyword KEYWORDS[] = {
#define KEYWORD(text, kind, feature, desktop, es)                                                  \
    {{text}, KEYWORD_##kind, FEATURE_##feature, desktop, es},
#include "front/keywords.def"
#undef KEYWORD
};

const uint32_t KEYWORD_COUNT = COUNT_OF(KEYWORDS);

/* The first eight bytes of a word, padded with zeros, as a number that sorts as the word does. */
static uint64_t sort_key(const unsigned char *head)
{
    return (uint64_t)head[0] << 56 | (uint64_t)head[1] << 48 | (uint64_t)head[2] << 40 |
           (uint64_t)head[3] << 32 | (uint64_t)head[4] << 24 | (uint64_t)head[5] << 16 |
           (uint64_t)head[6] << 8 | head[7];
}

static uint64_t key_of(const Keyword *keyword)
{
    return sort_key((const unsigned char *)keyword->text);
}

/* The bisection has no branch on the data, since none could be predicted. */
const Keyword *keyword_find(const char *text)
{
    unsigned char head[8] = {0};
    for (size_t i = 0; i < sizeof head && text[i]; i++)
        head[i] = (unsigned char)text[i];
    uint64_t key = sort_key(head);

    const Keyword *first = KEYWORDS;
    for (size_t count = COUNT_OF(KEYWORDS); count > 1; count -= count / 2)
        first += key_of(&first[count / 2 - 1]) < key ? count / 2 : 0;
    for (; first < KEYWORDS + COUNT_OF(KEYWORDS) && key_of(first) == key; first++) {
        if (strcmp(first->text, text) == 0) return first;
    }
    return NULL;
}

bool keyword_is_taken(const Keyword *keyword, const Dialect *dialect)
{
    if (keyword->kind == KEYWORD_RETIRED && dialect_since(dialect, 430, 300)) return false;
    return dialect_since(dialect, keyword->reserved_in_desktop, keyword->reserved_in_es) ||
           feature_exists(dialect, keyword->feature);
}

const Type *keyword_type(const Keyword *keyword)
{
    const char *text = keyword->text;
    ScalarKind scalar = text[0] == 'd' ? SCALAR_DOUBLE : SCALAR_FLOAT;
    const char *stem = text + (scalar == SCALAR_DOUBLE);
    /* The table of types has only one of the two spellings of a square matrix. */
    if (memcmp(stem, "mat", 3) == 0 && stem[4] == 'x')
        return type_matrix(scalar, stem[3] - '0', stem[5] - '0');

    for (uint32_t i = 0; i < TYPE_TABLE_SIZE; i++)
        if (memcmp(TYPE_TABLE[i].keyword, text, sizeof keyword->text) == 0) return &TYPE_TABLE[i];
    return type_error();
}
