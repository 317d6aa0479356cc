/* keyword.c - looks words up in keywords.def.  Each name is looked up once. */
#include "front/keyword.h"

#include "base/heads.h"

const Keyword KEYWORDS[] = {
#define KEYWORD(text, kind, feature, desktop, es)                                                  \
    {{text}, KEYWORD_##kind, FEATURE_##feature, desktop, es},
#include "front/keywords.def"
#undef KEYWORD
};

const uint32_t KEYWORD_COUNT = COUNT_OF(KEYWORDS);

static const uint64_t HEADS[] = {
#define KEYWORD(text, ...) HEAD_OF(text),
#include "front/keywords.def"
#undef KEYWORD
};

const Keyword *keyword_find(const char *text)
{
    return heads_find(HEADS, COUNT_OF(HEADS), KEYWORDS, sizeof *KEYWORDS, text);
}

const Keyword *keyword_named(const Name *name)
{
    /* Half of all names are like `x`, `Color` or `vUv`, and no keyword is. */
    if ((name->text[0] < '_') | (name->length < 2) | ((unsigned char)(name->text[1] - 'A') < 26))
        return NULL;
    return heads_find_name(HEADS, COUNT_OF(HEADS), KEYWORDS, sizeof *KEYWORDS, name);
}

bool keyword_is_taken(const Keyword *keyword, const Dialect *dialect)
{
    if (keyword->kind == KEYWORD_RETIRED && dialect_since(dialect, 430, 300)) return false;
    return dialect_since(dialect, keyword->reserved_in_desktop, keyword->reserved_in_es) ||
           feature_exists(dialect, keyword->feature);
}

const Type *keyword_type(const Keyword *keyword)
{
    const char *text = keyword_text(keyword);
    ScalarKind scalar = text[0] == 'd' ? SCALAR_DOUBLE : SCALAR_FLOAT;
    const char *stem = text + (scalar == SCALAR_DOUBLE);
    /* The table of types has only one of the two spellings of a square matrix. */
    if (memcmp(stem, "mat", 3) == 0 && stem[4] == 'x')
        return type_matrix(scalar, stem[3] - '0', stem[5] - '0');

    for (uint32_t i = 0; i < TYPE_TABLE_SIZE; i++)
        if (memcmp(TYPE_TABLE[i].keyword, text, sizeof keyword->text) == 0) return &TYPE_TABLE[i];
    return type_error();
}
