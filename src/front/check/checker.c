/* checker.c - how the checker reports. */
#include "front/check/checker.h"

#include "front/check/advice.h"

enum { ERRORS_WORTH_A_SUGGESTION = 20 };

#define FORMAT_MESSAGE(c, message, format)                                                         \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        (message) = text_open(&(c)->scratch);                                                      \
        text_format_list(&(message), format, arguments);                                           \
        va_end(arguments);                                                                         \
    } while (0)

void check_error(Checker *c, Span span, const char *format, ...)
{
    if (c->cursor.is_stuck) return;
    Text message;
    FORMAT_MESSAGE(c, message, format);
    diag_error(c->diag, span, "%s", text_string(&message));
}

void check_note(Checker *c, Span span, const char *format, ...)
{
    if (c->cursor.is_stuck) return;
    Text message;
    FORMAT_MESSAGE(c, message, format);
    diag_note(c->diag, span, "%s", text_string(&message));
}

void check_warning(Checker *c, Warning warning, Span span, const char *format, ...)
{
    if (c->cursor.is_stuck) return;
    Text message;
    FORMAT_MESSAGE(c, message, format);
    diag_warning(c->diag, warning, span, "%s", text_string(&message));
}

void check_tolerate(Checker *c, Span span, const char *format, ...)
{
    Text message;
    FORMAT_MESSAGE(c, message, format);
    if (c->options->webgl)
        check_error(c, span, "%s", text_string(&message));
    else
        check_warning(c, WARNING_PORTABILITY, span, "%s", text_string(&message));
}

void check_note_declaration(Checker *c, Span span, const char *name)
{
    if (span.begin != SOURCE_POS_NONE) check_note(c, span, "'%s' is declared here", name);
}

bool check_wants_suggestions(const Checker *c)
{
    return c->diag->error_count < ERRORS_WORTH_A_SUGGESTION;
}

const char *check_suggestion(Checker *c, const Suggestion *suggestion)
{
    if (!suggestion->best) return "";
    Text text = text_open(&c->scratch);
    text_format(&text, "; did you mean '%s'?", suggestion->best);
    return text_string(&text);
}

static bool passes_silently(const Checker *c, const Availability *needs)
{
    return (!check_warns_of_extensions(c) && dialect_has(c->dialect, needs)) || c->cursor.is_stuck;
}

bool check_require(Checker *c, Feature feature, Span span)
{
    return passes_silently(c, &FEATURES[feature]) ||
           dialect_require(c->dialect, &FEATURES[feature], c->diag, span,
                           feature_description(feature));
}

bool check_require_word(Checker *c, Feature feature, Span span, const char *word)
{
    return check_require_available(c, &FEATURES[feature], span, word);
}

bool check_require_available(Checker *c, const Availability *needs, Span span, const char *word)
{
    if (passes_silently(c, needs)) return true;
    const char *what = arena_format(&c->scratch, "'%s'", word);
    if (dialect_require(c->dialect, needs, c->diag, span, what)) return true;
    const char *advice = advice_for_missing_name(word);
    bool is_in_stage = !needs->stages || (needs->stages & STAGE_BIT(c->dialect->stage));
    if (advice && is_in_stage && needs->api != FOR_VULKAN) check_note(c, span, "%s", advice);
    return false;
}

void check_refuse(Checker *c, Span span, const char *what, Limit limit)
{
    diag_fatal(c->diag, span, "%s is past the limit %s (%d)", what, limit_name(limit),
               (int)check_limit(c, limit));
}

void check_grow_words(Checker *c)
{
    enum { SPARE_WORDS = 32, USUAL_WORDS = 320 };
    uint32_t extra = c->context->names.by_id.count - c->words.count + SPARE_WORDS;
    ARRAY_RESERVE(&c->scratch, &c->words, c->words.count ? extra : MAX(extra, USUAL_WORDS));
    memset(c->words.items + c->words.count, 0, extra * sizeof(Word));
    c->words.count += extra;
}

const char *check_variable_name(const Variable *variable)
{
    if (variable->name) return variable->name->text;
    const Type *type = type_innermost(variable->type);
    return type->kind == TYPE_BLOCK ? type->record->name->text : "<unnamed>";
}
