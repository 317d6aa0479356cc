/* parse_layout.c - reads `layout(...)` (GLSL 4.60 section 4.4), and checks what does not depend on
 * its place: that the dialect has each word, and that each number is in range. */
#include "front/check/parser.h"

typedef struct KeyRule {
    uint8_t least; /* of a number */
    /* For a number that a limit bounds: */
    bool is_limited;
    bool counts_from_zero;
    Limit limit;
} KeyRule;

#define UP_TO(id) true, false, LIMIT_MAX_##id
#define BELOW(id) true, true, LIMIT_MAX_##id
#define UNLIMITED false, false, LIMIT_NONE

/* clang-format off */
static const KeyRule KEY_RULES[LAYOUT_KEY_COUNT] = {
    [LAYOUT_ALIGN]        = {1, UNLIMITED},
    [LAYOUT_STREAM]       = {0, BELOW(VERTEX_STREAMS)},
    [LAYOUT_XFB_BUFFER]   = {0, BELOW(TRANSFORM_FEEDBACK_BUFFERS)},
    [LAYOUT_VERTICES]     = {1, UP_TO(PATCH_VERTICES)},
    [LAYOUT_MAX_VERTICES] = {0, UP_TO(GEOMETRY_OUTPUT_VERTICES)},
    [LAYOUT_INVOCATIONS]  = {1, UP_TO(GEOMETRY_SHADER_INVOCATIONS)},
    [LAYOUT_LOCAL_SIZE_X] = {1, UP_TO(COMPUTE_WORK_GROUP_SIZE_X)},
    [LAYOUT_LOCAL_SIZE_Y] = {1, UP_TO(COMPUTE_WORK_GROUP_SIZE_Y)},
    [LAYOUT_LOCAL_SIZE_Z] = {1, UP_TO(COMPUTE_WORK_GROUP_SIZE_Z)},
    [LAYOUT_NUM_VIEWS]    = {1, UP_TO(VIEWS)},
};
/* clang-format on */

static const LayoutWord *find_word(Checker *c, Identifier identifier)
{
    /* The words are case-sensitive only in ES. */
    const LayoutWord *word = layout_word_find(identifier.name->text, !c->dialect->es);
    if (word) {
        check_require_word(c, layout_feature(c->dialect, word->key, word->value), identifier.span,
                           word->text);
        return word;
    }
    Suggestion suggestion = suggest_begin(identifier.name->text);
    for (uint32_t i = 0; i < LAYOUT_WORD_COUNT && check_wants_suggestions(c); i++)
        suggest_consider(&suggestion, LAYOUT_WORDS[i].text);
    check_error(c, identifier.span, "unknown layout qualifier '%s'%s", identifier.name->text,
                check_suggestion(c, &suggestion));
    return NULL;
}

/* A wrong number is reported, and gives -1. */
static int32_t check_number(Checker *c, const LayoutWord *word, Expr *expr)
{
    const KeyRule *rule = &KEY_RULES[word->key];
    int64_t value;
    if (!expr_integer_constant(c, expr, "a layout's value", &value)) return -1;
    int32_t most =
        rule->is_limited ? check_limit(c, rule->limit) - rule->counts_from_zero : INT32_MAX;
    if (word->key == LAYOUT_COMPONENT) most = 3;
    if (value < rule->least || value > most) {
        bool is_low = value < rule->least;
        check_error(c, expr->span, "'%s' must be at %s %d, not %lld", word->text,
                    is_low ? "least" : "most", is_low ? rule->least : most, (long long)value);
        return -1;
    }
    if (word->key == LAYOUT_ALIGN && (value & (value - 1))) {
        check_error(c, expr->span, "'align' must be a power of two, not %lld", (long long)value);
        return -1;
    }
    if (expr->kind != EXPR_LITERAL) check_require(c, FEATURE_LAYOUT_EXPRESSIONS, expr->span);
    return (int32_t)value;
}

static void parse_layout_word(Checker *c, Layout *layout, uint64_t *keys_seen)
{
    if (!cursor_at(c, TOKEN_IDENTIFIER)) {
        cursor_fail(c, "a layout qualifier");
        return;
    }
    Identifier identifier = cursor_take_identifier(c);
    const LayoutWord *word = find_word(c, identifier);
    Expr *number = cursor_accept(c, TOKEN_ASSIGN) ? parse_conditional(c) : NULL;
    if (!word) return;
    if (word->takes_number != (number != NULL)) {
        check_error(c, identifier.span, "'%s' %s", word->text,
                    number ? "takes no value" : "needs a value, as in '= 1'");
        return;
    }
    LayoutKey key = word->key;
    int32_t value = number ? check_number(c, word, number) : word->value;
    /* A wrong number is kept where other keys need it, but not where it could only conflict. */
    if (value < 0 && key >= LAYOUT_PRIMITIVE) return;
    value = MAX(value, KEY_RULES[key].least);
    bool may_repeat =
        key == LAYOUT_PACKING || key == LAYOUT_MATRIX_ORDER || key == LAYOUT_BLEND_SUPPORT;
    if ((*keys_seen & LAYOUT_BIT(key)) && !may_repeat)
        check_require(c, FEATURE_REPEATED_LAYOUT_WORDS, identifier.span);
    *keys_seen |= LAYOUT_BIT(key);
    if (key == LAYOUT_BLEND_SUPPORT) value |= layout_get(layout, key, 0);
    layout_set(layout, key, value);
}

void parse_layout(Checker *c, QualifierList *list)
{
    Span start = cursor_span(c);
    if (!list->layout) list->meaning.layout = list->layout = ARENA_NEW(c->arena, Layout);
    cursor_advance(c);
    cursor_expect(c, TOKEN_LEFT_PAREN);
    uint64_t keys_seen = 0;
    do {
        parse_layout_word(c, list->layout, &keys_seen);
    } while (cursor_accept(c, TOKEN_COMMA));
    cursor_expect(c, TOKEN_RIGHT_PAREN);
    list->spans[QUALIFIER_INDEX(KEYWORD_LAYOUT)] = cursor_span_from(c, start);
}
