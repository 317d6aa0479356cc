/* parse_decl.c - the grammar of declarations: variables, functions, blocks and defaults.
 *
 * All start with qualifiers, and what follows those tells them apart. */
#include "front/check/parser.h"

/* GLSL 4.60 section 4.7.4. */
static void parse_precision_statement(Checker *c)
{
    cursor_take_keyword(c);
    KeywordKind kind = c->cursor.keyword;
    if (kind != KEYWORD_LOWP && kind != KEYWORD_MEDIUMP && kind != KEYWORD_HIGHP) {
        cursor_fail(c, "'lowp', 'mediump' or 'highp'");
        return;
    }
    Precision precision = kind == KEYWORD_LOWP    ? PRECISION_LOW
                          : kind == KEYWORD_HIGHP ? PRECISION_HIGH
                                                  : PRECISION_MEDIUM;
    cursor_advance(c);
    Span start = cursor_span(c);
    const Type *type = parse_type(c);
    if (type->kind == TYPE_ATOMIC_COUNTER && c->dialect->es && precision != PRECISION_HIGH)
        check_error(c, start, "an atomic counter must be 'highp'");
    else if (precision_has_default(type))
        precision_set_default(c, type, precision);
    else if (type->kind != TYPE_ERROR)
        check_error(c, cursor_span_from(c, start),
                    "a default precision is for 'float', 'int' or an opaque type, not '%s'",
                    check_type_name(c, type));
    cursor_expect(c, TOKEN_SEMICOLON);
}

static Variable *parse_declarator(Checker *c, const QualifierList *list, const Type *type,
                                  Identifier identifier, StmtList *out)
{
    if (!identifier.name) return NULL;
    Declarator declarator = {identifier, parse_array_sizes(c, type)};
    Expr *initializer =
        cursor_accept(c, TOKEN_ASSIGN) ? parse_initializer(c, declarator.type) : NULL;
    return declare_variable(c, list, declarator, initializer, out);
}

static Variable *parse_parameter(Checker *c)
{
    QualifierList list;
    parse_qualifiers(c, &list, true);
    Span start = cursor_span(c);
    if (c->cursor.keyword == KEYWORD_STRUCT && check_since(c, 0, 300))
        check_error(c, start, "a struct cannot be defined in a parameter");
    const Type *type = parse_type(c);
    Declarator declarator = {{NULL, cursor_span_from(c, start)}, type};
    if (cursor_at(c, TOKEN_IDENTIFIER)) {
        declarator.identifier = cursor_expect_name(c);
        declarator.type = parse_array_sizes(c, type);
    }
    bool is_lone_void = type->kind == TYPE_VOID && !list.words && !declarator.identifier.name &&
                        !c->params.count && cursor_at(c, TOKEN_RIGHT_PAREN);
    return is_lone_void ? NULL : declare_parameter(c, &list, declarator);
}

static void parse_parameters(Checker *c, Signature *signature)
{
    c->params.count = 0;
    cursor_advance(c);
    if (!cursor_at(c, TOKEN_RIGHT_PAREN)) {
        do {
            Variable *param = parse_parameter(c);
            if (param) ARRAY_PUSH(&c->scratch, &c->params, param);
        } while (cursor_accept(c, TOKEN_COMMA));
    }
    cursor_expect(c, TOKEN_RIGHT_PAREN);
    signature->param_count = c->params.count;
    signature->params = arena_copy(c->arena, c->params.items, c->params.count * sizeof(Variable *));
}

static void parse_function_body(Checker *c, Function *function)
{
    const Signature *signature = &function->signature;

    c->flow = (Flow){.function = function};
    ScopeMark parameters = scope_enter(c);
    for (uint32_t i = 0; i < signature->param_count; i++) {
        Variable *param = signature->params[i];
        if (param->name)
            scope_declare(c, SYMBOL_VARIABLE, (Identifier){param->name, param->span})->variable =
                param;
        else
            check_error(c, param->span,
                        "this parameter needs a name, since the function has a body");
    }
    uint32_t errors_before = c->diag->error_count;
    function->body = parse_braces(c);
    scope_leave(c, parameters);

    TypeKind result = signature->result->kind;
    if (result != TYPE_VOID && result != TYPE_ERROR && !c->flow.has_returned &&
        c->diag->error_count == errors_before)
        check_error(c, signature->span, "'%s' must return '%s', but has no 'return'",
                    signature->name->text, check_type_name(c, signature->result));
    c->flow = (Flow){0};
}

static void parse_function(Checker *c, const QualifierList *list, const Type *result,
                           Identifier name)
{
    Signature signature = {.name = name.name, .span = name.span, .result = result};
    parse_parameters(c, &signature);
    if (c->cursor.is_stuck) {
        scope_declare(c, SYMBOL_UNKNOWN, name);
        return;
    }
    bool has_body = cursor_at(c, TOKEN_LEFT_BRACE);
    Function *function = declare_function(c, list, signature, has_body);
    if (has_body && scope_is_global(c))
        parse_function_body(c, function);
    else
        cursor_expect(c, TOKEN_SEMICOLON);
}

static void parse_block(Checker *c, const QualifierList *list)
{
    Identifier name = cursor_take_identifier(c);
    declare_block_head(c, list, name);
    Record *record = parse_members(c, name, list);
    Declarator instance = {{NULL, name.span}, declared_record(c, TYPE_BLOCK, record)};
    if (cursor_at_name(c)) {
        instance.identifier = cursor_take_identifier(c);
        instance.type = parse_array_sizes(c, instance.type);
    }
    declare_block(c, list, instance);
    cursor_expect(c, TOKEN_SEMICOLON);
}

static void parse_qualified_names(Checker *c, const QualifierList *list)
{
    do {
        Identifier identifier = cursor_expect_name(c);
        if (identifier.name) declare_qualified_name(c, list, identifier);
    } while (cursor_accept(c, TOKEN_COMMA));
    cursor_expect(c, TOKEN_SEMICOLON);
}

/* The declarations that have qualifiers but no type; false if this is none of them. */
static bool parse_untyped_declaration(Checker *c, const QualifierList *list)
{
    if (cursor_at(c, TOKEN_SEMICOLON)) {
        declare_layout(c, list);
        cursor_advance(c);
        return true;
    }
    if (!cursor_at_name(c)) return false;
    TokenKind next = cursor_peek(c)->kind;
    bool names_variables = (next == TOKEN_SEMICOLON || next == TOKEN_COMMA) &&
                           !scope_find_type(c, c->cursor.token.name);
    if (next == TOKEN_LEFT_BRACE) parse_block(c, list);
    if (names_variables) parse_qualified_names(c, list);
    return next == TOKEN_LEFT_BRACE || names_variables;
}

/* Not inlined, so that nested statements do not each hold a list of qualifiers on the stack. */
NO_INLINE Expr *parse_declaration(Checker *c, StmtList *out)
{
    if (c->cursor.keyword == KEYWORD_PRECISION) {
        parse_precision_statement(c);
        return NULL;
    }
    QualifierList list;
    parse_qualifiers(c, &list, false);
    if (list.words && parse_untyped_declaration(c, &list)) return NULL;

    Span start = cursor_span(c);
    bool defines_struct = c->cursor.keyword == KEYWORD_STRUCT;
    const Type *type = parse_type(c);
    if (cursor_at(c, TOKEN_LEFT_PAREN) && !list.words && !defines_struct && c->flow.function)
        return parse_expression_after_type(c, type, start);

    if (cursor_at(c, TOKEN_SEMICOLON) || cursor_at(c, TOKEN_COMMA)) {
        declare_nothing(c, &list, (Declarator){{NULL, cursor_span_from(c, start)}, type});
    } else if (defines_struct && c->cursor.keyword) {
        cursor_report_missing(c, TOKEN_SEMICOLON);
        return NULL;
    } else {
        Identifier name = cursor_expect_name(c);
        if (cursor_at(c, TOKEN_LEFT_PAREN)) {
            if (defines_struct && check_since(c, 0, 300))
                check_error(c, start, "a struct cannot be defined in a return type");
            parse_function(c, &list, type, name);
            return NULL;
        }
        parse_declarator(c, &list, type, name, out);
    }
    while (cursor_accept(c, TOKEN_COMMA))
        parse_declarator(c, &list, type, cursor_expect_name(c), out);
    cursor_expect(c, TOKEN_SEMICOLON);
    return NULL;
}

/* The variable is declared before the loop, and assigned in each round. */
static Expr *parse_declaring_condition(Checker *c, StmtList *out)
{
    QualifierList list;
    parse_qualifiers(c, &list, false);
    Span start = cursor_span(c);
    const Type *type = parse_type(c);
    if (cursor_at(c, TOKEN_LEFT_PAREN) && !list.words)
        return parse_expression_after_type(c, type, start);

    Identifier name = cursor_expect_name(c);
    if (!cursor_at(c, TOKEN_ASSIGN)) cursor_fail(c, "'='");
    Variable *variable = parse_declarator(c, &list, type, name, out);
    if (!variable || !out->last->expr) return expr_error(c, name.span);
    variable->usage |= USAGE_READ;
    if (variable->value) return expr_variable(c, variable, name.span);
    Expr *value = out->last->expr;
    out->last->expr = NULL;

    /* `const` must stop the body from writing it, but not this assignment. */
    uint16_t flags = variable->qualifiers.flags;
    variable->qualifiers.flags &= (uint16_t)~QUALIFIER_CONST;
    Operator assign = {TOKEN_ASSIGN, OP_NONE, name.span};
    Expr *condition = expr_assign(c, assign, expr_variable(c, variable, name.span), value);
    variable->qualifiers.flags = flags;
    return condition;
}

NO_INLINE Expr *parse_loop_condition(Checker *c, StmtList *out)
{
    Expr *condition =
        parse_is_at_declaration(c) ? parse_declaring_condition(c, out) : parse_expression(c);
    return expr_condition(c, condition, "the condition of a loop");
}

void parse_unit(Checker *c)
{
    for (;;) {
        if (!cursor_has_item(c)) {
            if (cursor_at(c, TOKEN_END)) return;
            if (!c->diag->error_count) check_error(c, cursor_span(c), "this '}' closes nothing");
            cursor_advance(c);
        } else if (cursor_at(c, TOKEN_SEMICOLON)) {
            cursor_advance(c);
        } else if (parse_is_at_declaration(c)) {
            parse_declaration(c, &c->initializers);
        } else {
            cursor_fail(c, "a declaration");
        }
    }
}
