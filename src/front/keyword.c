/* keyword.c - looks words up in keywords.def.  Each name is looked up once. */
#include "front/keyword.h"

#include "base/heads.h"

const Keyword KEYWORDS[] = {
#define KEYWORD(text, kind, feature, desktop, es) {KEYWORD_##kind, FEATURE_##feature, desktop, es},
#include "front/keywords.def"
#undef KEYWORD
};

const uint32_t KEYWORD_COUNT = COUNT_OF(KEYWORDS);

static const uint64_t HEADS[] = {
#define KEYWORD(text, ...) HEAD_OF(text),
#include "front/keywords.def"
#undef KEYWORD
};

#define KEYWORD(text, ...) STRING(text)
#define STRINGS_TABLE "front/keywords.def"
#define STRINGS text_of_row
#include "base/strings.inc"
#undef KEYWORD

const char *keyword_text(const Keyword *keyword)
{
    return text_of_row((size_t)(keyword - KEYWORDS));
}

static const Keyword *row_or_null(size_t index)
{
    return index < COUNT_OF(KEYWORDS) ? &KEYWORDS[index] : NULL;
}

/* Half of all names are like `x`, `Color` or `vUv`, and no keyword is. */
static bool may_be_keyword(const char *text)
{
    return text[0] >= '_' && text[1] && (text[1] < 'A' || text[1] > 'Z');
}

const Keyword *keyword_find(const char *text)
{
    return may_be_keyword(text) ? row_or_null(heads_find(WORDS(HEADS, text_of_row), text)) : NULL;
}

const Keyword *keyword_named(const Name *name)
{
    if (!may_be_keyword(name->text)) return NULL;
    return row_or_null(heads_find_name(WORDS(HEADS, text_of_row), name));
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
    /* These are the commonest, and the table has only one spelling of a square matrix. */
    if (strcmp(text, "float") == 0) return type_scalar(SCALAR_FLOAT);
    if (stem[0] == 'v' && stem[1] == 'e') return type_vector(scalar, stem[3] - '0');
    if (stem[0] == 'm') return type_matrix(scalar, stem[3] - '0', stem[stem[4] ? 5 : 3] - '0');

    /* A row is a cache line, so samplers are not sought among the numbers. */
    const Type *type = text[0] == 's' ? type_matrix(SCALAR_DOUBLE, 4, 4) : TYPE_TABLE;
    for (; type < TYPE_TABLE + TYPE_TABLE_SIZE; type++)
        if (type->keyword[0] == text[0] && strcmp(type->keyword, text) == 0) return type;
    return type_error();
}
