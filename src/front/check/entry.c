/* entry.c - what a debugger runs in place of `main`: one of the unit's functions, or an expression
 * that is read as if it stood at the end of the source.
 *
 * The unit gets an empty `main`, which sets the globals, so all else treats it as any shader. */
#include "front/check/parser.h"

enum { MOST_RESULT_COMPONENTS = 4096 };

static Function *function_new(Checker *c, const char *name, const Type *result, Span span)
{
    Function *function = ARENA_NEW(c->arena, Function);
    function->signature = (Signature){
        .name = name_intern_string(&c->context->names, name), .span = span, .result = result};
    function->is_defined = true;
    return function;
}

/* Whether the text, which has no spaces, is the function's name alone or with its parameters'
 * types. */
static bool names_function(Checker *c, const char *text, const Signature *signature)
{
    if (name_is(signature->name, text)) return true;
    Text full = text_open(&c->scratch);
    text_add(&full, signature->name->text);
    for (uint32_t i = 0; i < signature->param_count; i++) {
        text_add_char(&full, i ? ',' : '(');
        type_print(&full, signature->params[i]->type);
    }
    text_add_char(&full, ')');
    return strcmp(text_string(&full), text) == 0;
}

static Function *find_function(Checker *c, const char *entry)
{
    Text text = text_open(&c->scratch);
    for (; *entry; entry++)
        if (*entry != ' ') text_add_char(&text, *entry);
    Function *found = NULL;
    ARRAY_FOR(i, &c->unit->functions) {
        Function *function = c->unit->functions.items[i];
        if (!function->is_defined || !names_function(c, text_string(&text), &function->signature))
            continue;
        if (found) {
            check_error(
                c, function->signature.span,
                "'%s' is overloaded; give arguments, or their types as in '%s(float, vec2)'",
                text_string(&text), text_string(&text));
            break;
        }
        found = function;
    }
    return found;
}

static Function *parse_entry_expression(Checker *c, const char *text)
{
    preprocessor_append(c->cursor.preprocessor, &(SourceText){"<expression>", text, strlen(text)});
    cursor_advance(c);
    if (cursor_at(c, TOKEN_END))
        diag_fatal(c->diag, span_at(SOURCE_POS_NONE), "the expression is empty");
    Function *function = function_new(c, "<expression>", type_void(), cursor_span(c));
    c->flow = (Flow){.function = function};
    Expr *expr = expr_read(c, parse_expression(c));
    if (!cursor_at(c, TOKEN_END)) cursor_fail(c, "the end of the expression");
    c->flow = (Flow){0};

    function->signature.result = expr->type;
    function->body = ARENA_NEW(c->arena, Stmt);
    *function->body = (Stmt){.kind = expr->type == type_void() ? STMT_EXPRESSION : STMT_RETURN,
                             .span = expr->span,
                             .expr = expr};
    return function;
}

static void check_passable(Checker *c, const Type *type, Span span)
{
    if (type->traits & (HOLDS_OPAQUE | HOLDS_UNSIZED_ARRAY) ||
        type_innermost(type)->kind == TYPE_BLOCK || type->components > MOST_RESULT_COMPONENTS)
        check_error(c, span, "a '%s' cannot be passed or shown: only up to %d numbers can",
                    check_type_name(c, type), MOST_RESULT_COMPONENTS);
}

void parse_entry(Checker *c, const char *text)
{
    Function *entry = find_function(c, text);
    if (!entry) entry = parse_entry_expression(c, text);
    const Signature *signature = &entry->signature;
    check_passable(c, signature->result, signature->span);
    for (uint32_t i = 0; i < signature->param_count; i++)
        check_passable(c, signature->params[i]->type, signature->params[i]->span);
    c->unit->entry = entry;
    c->unit->main = function_new(c, "main", type_void(), signature->span);
}
