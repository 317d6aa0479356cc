/* parse_qualifier.c - reads a list of qualifiers, and checks what does not depend on its place:
 * repeats, conflicts, and the order that older versions fix (GLSL 4.10 section 4.7). */
#include "front/check/parser.h"

typedef enum Rank {
    RANK_FREE,
    RANK_PRECISE,
    RANK_INVARIANT,
    RANK_INTERPOLATION,
    RANK_LAYOUT, /* may also come earlier */
    RANK_AUXILIARY,
    RANK_CONST,
    RANK_STORAGE,
    RANK_PRECISION,
} Rank;

typedef struct QualifierWord {
    Rank rank;
    QualifierSet rivals; /* of which a list has at most one */
    Qualifiers meaning;
} QualifierWord;

#define ROW(keyword) [QUALIFIER_INDEX(KEYWORD_##keyword)]

/* clang-format off */
static const QualifierWord QUALIFIER_WORDS[QUALIFIER_INDEX(KEYWORD_KIND_COUNT)] = {
    ROW(PRECISE)       = {RANK_PRECISE,       0,                  {.flags = QUALIFIER_PRECISE}},
    ROW(INVARIANT)     = {RANK_INVARIANT,     0,                  {.flags = QUALIFIER_INVARIANT}},
    ROW(SMOOTH)        = {RANK_INTERPOLATION, WITH_INTERPOLATION, {.interpolation = INTERPOLATION_SMOOTH}},
    ROW(FLAT)          = {RANK_INTERPOLATION, WITH_INTERPOLATION, {.interpolation = INTERPOLATION_FLAT}},
    ROW(NOPERSPECTIVE) = {RANK_INTERPOLATION, WITH_INTERPOLATION, {.interpolation = INTERPOLATION_NOPERSPECTIVE}},
    ROW(LAYOUT)        = {RANK_LAYOUT,        0,                  {0}},
    ROW(CENTROID)      = {RANK_AUXILIARY,     WITH_AUXILIARY,     {.flags = QUALIFIER_CENTROID}},
    ROW(SAMPLE)        = {RANK_AUXILIARY,     WITH_AUXILIARY,     {.flags = QUALIFIER_SAMPLE}},
    ROW(PATCH)         = {RANK_AUXILIARY,     WITH_AUXILIARY,     {.flags = QUALIFIER_PATCH}},
    ROW(CONST)         = {RANK_CONST,         0,                  {.flags = QUALIFIER_CONST}},
    ROW(ATTRIBUTE)     = {RANK_STORAGE,       WITH_STORAGE,       {.storage = STORAGE_INPUT, .flags = QUALIFIER_LEGACY}},
    ROW(VARYING)       = {RANK_STORAGE,       WITH_STORAGE,       {.storage = STORAGE_OUTPUT, .flags = QUALIFIER_LEGACY}},
    ROW(IN)            = {RANK_STORAGE,       WITH_STORAGE,       {.storage = STORAGE_INPUT}},
    ROW(OUT)           = {RANK_STORAGE,       WITH_STORAGE,       {.storage = STORAGE_OUTPUT}},
    ROW(INOUT)         = {RANK_STORAGE,       WITH_STORAGE,       {.storage = STORAGE_OUTPUT, .flags = QUALIFIER_FETCHED}},
    ROW(UNIFORM)       = {RANK_STORAGE,       WITH_STORAGE,       {.storage = STORAGE_UNIFORM}},
    ROW(BUFFER)        = {RANK_STORAGE,       WITH_STORAGE,       {.storage = STORAGE_BUFFER}},
    ROW(SHARED)        = {RANK_STORAGE,       WITH_STORAGE,       {.storage = STORAGE_SHARED}},
    ROW(LOWP)          = {RANK_PRECISION,     WITH_PRECISION,     {.precision = PRECISION_LOW}},
    ROW(MEDIUMP)       = {RANK_PRECISION,     WITH_PRECISION,     {.precision = PRECISION_MEDIUM}},
    ROW(HIGHP)         = {RANK_PRECISION,     WITH_PRECISION,     {.precision = PRECISION_HIGH}},
    ROW(COHERENT)      = {RANK_FREE,          0,                  {.flags = QUALIFIER_COHERENT}},
    ROW(VOLATILE)      = {RANK_FREE,          0,                  {.flags = QUALIFIER_VOLATILE}},
    ROW(RESTRICT)      = {RANK_FREE,          0,                  {.flags = QUALIFIER_RESTRICT}},
    ROW(READONLY)      = {RANK_FREE,          0,                  {.flags = QUALIFIER_READONLY}},
    ROW(WRITEONLY)     = {RANK_FREE,          0,                  {.flags = QUALIFIER_WRITEONLY}},
    ROW(NONUNIFORM)    = {RANK_FREE,          0,                  {.flags = QUALIFIER_NONUNIFORM}},
    ROW(SUBROUTINE)    = {RANK_FREE,          0,                  {0}},
};
/* clang-format on */

static void parse_subroutine_types(Checker *c, QualifierList *list)
{
    do {
        Identifier name = cursor_expect_name(c);
        if (!name.name) return;
        const Type *type = scope_find_type(c, name.name);
        if (!type || type->kind != TYPE_SUBROUTINE) {
            check_error(c, name.span, "'%s' is not a subroutine type", name.name->text);
            type = type_error();
        }
        ARRAY_PUSH(c->arena, &list->subroutine_types, type);
    } while (cursor_accept(c, TOKEN_COMMA));
    cursor_expect(c, TOKEN_RIGHT_PAREN);
}

/* False, with a message, if the current word repeats or contradicts an earlier one. */
static bool fits_list(Checker *c, const QualifierList *list, QualifierSet bit, QualifierSet rivals)
{
    const char *text = c->cursor.token.name->text;
    if (list->words & bit) {
        if (bit == WITH(LAYOUT)) check_require(c, FEATURE_SEVERAL_LAYOUTS, cursor_span(c));
        if (bit & (WITH(LAYOUT) | WITH_MEMORY)) return true;
        check_error(c, cursor_span(c), "'%s' is repeated", text);
        return false;
    }
    /* EXT_gpu_shader4 declares a fragment output as `varying out`. */
    bool is_varying_out = bit == WITH(OUT) && (list->words & rivals) == WITH(VARYING) &&
                          dialect_enables(c->dialect, EXT_gpu_shader4) &&
                          c->dialect->stage == STAGE_FRAGMENT;
    if (!(list->words & rivals) || is_varying_out) return true;
    check_error(c, cursor_span(c), "'%s' contradicts an earlier qualifier", text);
    return false;
}

static void add_meaning(const Checker *c, QualifierList *list, KeywordKind kind)
{
    const Qualifiers *added = &QUALIFIER_WORDS[QUALIFIER_INDEX(kind)].meaning;
    Qualifiers *meaning = &list->meaning;
    if (added->storage) meaning->storage = added->storage;
    if (added->precision) meaning->precision = added->precision;
    if (added->interpolation) meaning->interpolation = added->interpolation;
    meaning->flags |= added->flags;
    if (kind == KEYWORD_VARYING && c->dialect->stage == STAGE_FRAGMENT)
        meaning->storage = STORAGE_INPUT;
}

static Rank rank_of(const Checker *c, KeywordKind kind, bool of_parameter)
{
    if (kind == KEYWORD_PRECISE && of_parameter) return RANK_FREE;
    /* EXT_gpu_shader4 has `centroid` on either side of `flat` and `noperspective`. */
    if (kind == KEYWORD_CENTROID && dialect_enables(c->dialect, EXT_gpu_shader4))
        return RANK_INTERPOLATION;
    return QUALIFIER_WORDS[QUALIFIER_INDEX(kind)].rank;
}

typedef struct Order {
    Rank highest; /* so far */
    bool is_broken;
} Order;

static void check_order(Checker *c, Order *order, Rank rank)
{
    if (rank == RANK_FREE || order->is_broken) return;
    if (rank >= order->highest) {
        if (rank != RANK_LAYOUT) order->highest = rank;
    } else if (check_has(c, FEATURE_ANY_QUALIFIER_ORDER)) {
        check_require(c, FEATURE_ANY_QUALIFIER_ORDER, cursor_span(c));
    } else {
        check_error(c, cursor_span(c), "'%s' must come earlier among the qualifiers before %s",
                    c->cursor.token.name->text, c->dialect->es ? "GLSL ES 3.10" : "GLSL 4.20");
        order->is_broken = true;
    }
}

NO_INLINE static void parse_words(Checker *c, QualifierList *list, bool of_parameter)
{
    Order order = {RANK_FREE, false};
    for (KeywordKind kind; keyword_is_qualifier(kind = c->cursor.keyword);) {
        const QualifierWord *word = &QUALIFIER_WORDS[QUALIFIER_INDEX(kind)];
        QualifierSet bit = (QualifierSet)1 << QUALIFIER_INDEX(kind);
        if (fits_list(c, list, bit, word->rivals)) {
            check_order(c, &order, rank_of(c, kind, of_parameter));
            list->words |= bit;
            list->spans[QUALIFIER_INDEX(kind)] = cursor_span(c);
            add_meaning(c, list, kind);
        }
        if (kind == KEYWORD_LAYOUT)
            parse_layout(c, list);
        else
            cursor_take_keyword(c);
        if (kind == KEYWORD_SUBROUTINE && cursor_accept(c, TOKEN_LEFT_PAREN))
            parse_subroutine_types(c, list);
    }
}

void parse_qualifiers(Checker *c, QualifierList *list, bool of_parameter)
{
    memset(list, 0, offsetof(QualifierList, spans));
    if (keyword_is_qualifier(c->cursor.keyword)) parse_words(c, list, of_parameter);
}
