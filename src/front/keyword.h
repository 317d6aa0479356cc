/* keyword.h - the words that some version of GLSL keeps for itself. */
#ifndef SHALE_FRONT_KEYWORD_H
#define SHALE_FRONT_KEYWORD_H

#include "front/feature.h"
#include "lang/type.h"

typedef enum KeywordKind {
    KEYWORD_NONE,
    KEYWORD_RESERVED, /* for future use */
    KEYWORD_RETIRED,  /* the same, but free again from GLSL 4.30 and ES 3.00 */

    KEYWORD_BREAK,
    KEYWORD_CASE,
    KEYWORD_CONTINUE,
    KEYWORD_DEFAULT,
    KEYWORD_DEMOTE,
    KEYWORD_DISCARD,
    KEYWORD_DO,
    KEYWORD_ELSE,
    KEYWORD_FALSE,
    KEYWORD_FOR,
    KEYWORD_IF,
    KEYWORD_RETURN,
    KEYWORD_SWITCH,
    KEYWORD_TRUE,
    KEYWORD_WHILE,
    KEYWORD_YUV_STANDARD,

    /* These and all that follow can start a declaration. */
    KEYWORD_TYPE,
    KEYWORD_UNSIGNED,
    KEYWORD_YUV_TYPE,
    KEYWORD_STRUCT,
    KEYWORD_PRECISION,

    /* The qualifiers. */
    KEYWORD_ATTRIBUTE,
    KEYWORD_BUFFER,
    KEYWORD_CENTROID,
    KEYWORD_COHERENT,
    KEYWORD_CONST,
    KEYWORD_FLAT,
    KEYWORD_HIGHP,
    KEYWORD_IN,
    KEYWORD_INOUT,
    KEYWORD_INVARIANT,
    KEYWORD_LAYOUT,
    KEYWORD_LOWP,
    KEYWORD_MEDIUMP,
    KEYWORD_NONUNIFORM,
    KEYWORD_NOPERSPECTIVE,
    KEYWORD_OUT,
    KEYWORD_PATCH,
    KEYWORD_PRECISE,
    KEYWORD_READONLY,
    KEYWORD_RESTRICT,
    KEYWORD_SAMPLE,
    KEYWORD_SHARED,
    KEYWORD_SMOOTH,
    KEYWORD_SUBROUTINE,
    KEYWORD_UNIFORM,
    KEYWORD_VARYING,
    KEYWORD_VOLATILE,
    KEYWORD_WRITEONLY,
    KEYWORD_KIND_COUNT
} KeywordKind;

typedef struct Keyword {
    KeywordKind kind : 8;
    Feature feature : 8;
    uint16_t reserved_in_desktop;
    uint16_t reserved_in_es;
} Keyword;

extern const Keyword KEYWORDS[];
extern const uint32_t KEYWORD_COUNT;

const char *keyword_text(const Keyword *keyword);

/* NULL if the word is an ordinary name in every dialect. */
const Keyword *keyword_find(const char *text);
const Keyword *keyword_named(const Name *name);

/* Whether a shader in this dialect is kept from using the word as a name. */
bool keyword_is_taken(const Keyword *keyword, const Dialect *dialect);

/* The type that a KEYWORD_TYPE names. */
const Type *keyword_type(const Keyword *keyword);

static inline bool keyword_is_of_vulkan(const Keyword *keyword)
{
    return FEATURES[keyword->feature].api == FOR_VULKAN;
}

static inline bool keyword_is_qualifier(KeywordKind kind)
{
    return kind >= KEYWORD_ATTRIBUTE;
}

static inline bool keyword_starts_declaration(KeywordKind kind)
{
    return kind >= KEYWORD_TYPE;
}

#endif
