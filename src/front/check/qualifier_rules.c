/* qualifier_rules.c - turns away qualifiers that a declaration cannot have. */
#include "front/check/declaration.h"

void qualifiers_report_misplaced(Checker *c, const QualifierList *list, QualifierSet misplaced,
                                 const char *what)
{
    for (const Keyword *word = KEYWORDS; word < KEYWORDS + KEYWORD_COUNT; word++) {
        if (!keyword_is_qualifier(word->kind) || !(misplaced >> QUALIFIER_INDEX(word->kind) & 1))
            continue;
        Span span = qualifier_span(list, word->kind);
        /* Several names may share the list. */
        if (span.begin != c->last_misplaced)
            check_error(c, span, "'%s' cannot qualify %s", keyword_text(word), what);
        c->last_misplaced = span.begin;
        return;
    }
}

bool qualifiers_allow_layout(Checker *c, const QualifierList *list, uint64_t allowed,
                             const char *what)
{
    if (!list->layout || !(list->layout->given & ~allowed)) return true;
    LayoutKey key = 0;
    while (!layout_has(list->layout, key) || (allowed & LAYOUT_BIT(key)))
        key++;
    check_error(c, qualifier_span(list, KEYWORD_LAYOUT), "the layout '%s' does not apply to %s",
                layout_word(key, list->layout->value[key]), what);
    list->layout->given &= allowed;
    return false;
}

Qualifiers qualifiers_resolve(Checker *c, const QualifierList *list, Storage storage,
                              Declarator declarator)
{
    Qualifiers qualifiers = list->meaning;
    qualifiers.storage = storage;
    qualifiers.precision =
        precision_resolve(c, qualifiers.precision, declarator.type, declarator.identifier.span);
    return qualifiers;
}
