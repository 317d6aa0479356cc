/* parse_stmt.c - statements and their rules (GLSL 4.60 chapter 6).
 *
 * Each function appends what it reads to a list, since a declaration may be several statements and
 * an empty statement is none.  A chain of `else if` is read in a loop. */
#include "base/hash.h"
#include "front/ast_query.h"
#include "front/check/parser.h"

/* The labels of one `switch` so far. */
typedef struct Labels {
    const Type *selector;
    ARRAY(const Stmt *) cases;
    Table by_value; /* indices into `cases`, from 1 */
    const Stmt *fallback;
} Labels;

static void parse_statement(Checker *c, StmtList *out);

Stmt *stmt_append(Checker *c, StmtList *list, StmtKind kind, Span span)
{
    Stmt *stmt = ARENA_NEW(c->arena, Stmt);
    stmt->kind = kind;
    stmt->span = span;
    *(list->last ? &list->last->next : &list->first) = stmt;
    list->last = stmt;
    return stmt;
}

Stmt *parse_braces(Checker *c)
{
    StmtList list = {0};
    Span opener = cursor_span(c);
    cursor_expect(c, TOKEN_LEFT_BRACE);
    if (c->cursor.is_stuck) return NULL;
    while (cursor_has_item(c))
        parse_statement(c, &list);
    cursor_close_brace(c, opener);
    return list.first;
}

/* The statement that an `if` or a loop governs, with any braces left out. */
static Stmt *parse_body_in_this_scope(Checker *c)
{
    StmtList list = {0};
    c->flow.branch_depth++;
    if (cursor_at(c, TOKEN_LEFT_BRACE))
        list.first = parse_braces(c);
    else
        parse_statement(c, &list);
    c->flow.branch_depth--;
    return list.first;
}

static Stmt *parse_body(Checker *c)
{
    ScopeMark mark = scope_enter(c);
    Stmt *body = parse_body_in_this_scope(c);
    scope_leave(c, mark);
    return body;
}

static Expr *parse_parenthesized(Checker *c)
{
    cursor_expect(c, TOKEN_LEFT_PAREN);
    Expr *expr = parse_expression(c);
    cursor_expect(c, TOKEN_RIGHT_PAREN);
    return expr;
}

static void parse_block(Checker *c, StmtList *out)
{
    Stmt *block = stmt_append(c, out, STMT_BLOCK, cursor_span(c));
    ScopeMark mark = scope_enter(c);
    block->body = parse_braces(c);
    scope_leave(c, mark);
}

static void parse_if(Checker *c, StmtList *out)
{
    uint32_t branch_depth = c->flow.branch_depth;
    Stmt *stmt = stmt_append(c, out, STMT_IF, cursor_take_keyword(c));
    for (;;) {
        stmt->expr = expr_condition(c, parse_parenthesized(c), "the condition of 'if'");
        stmt->body = parse_body(c);
        if (c->cursor.keyword != KEYWORD_ELSE) break;
        cursor_advance(c);
        if (c->cursor.keyword != KEYWORD_IF) {
            stmt->otherwise = parse_body(c);
            break;
        }
        stmt->otherwise = stmt_append(c, &(StmtList){0}, STMT_IF, cursor_take_keyword(c));
        stmt = stmt->otherwise;
        c->flow.branch_depth = branch_depth + 1;
    }
    c->flow.branch_depth = branch_depth;
}

/* The cases of a switch share a scope, but do not run one after the other. */
static void note_regular_write(Checker *c, const Expr *statement)
{
    Variable *variable = expr_assigned_variable(statement);
    if (!variable || !variable->name || c->flow.switch_depth) return;
    const Symbol *symbol = scope_find(c, variable->name);
    if (symbol && symbol->branch_depth == c->flow.branch_depth) variable->irregular_writes--;
}

static void parse_simple_statement(Checker *c, StmtList *out)
{
    if (cursor_accept(c, TOKEN_SEMICOLON)) return;
    Expr *expr = parse_is_at_declaration(c) ? parse_declaration(c, out) : parse_expression(c);
    if (!expr) return;
    note_regular_write(c, expr);
    stmt_append(c, out, STMT_EXPRESSION, expr->span)->expr = expr_read(c, expr);
    cursor_expect(c, TOKEN_SEMICOLON);
}

/* Section 6.3: the body of `for` and `while` is in the scope of their header. */
static Stmt *parse_loop_body(Checker *c)
{
    c->flow.loop_depth++;
    Stmt *body = parse_body_in_this_scope(c);
    c->flow.loop_depth--;
    return body;
}

static void parse_for_header(Checker *c, Stmt *loop, StmtList *init)
{
    Cursor *cursor = &c->cursor;
    cursor->header_semicolons = 2;
    parse_simple_statement(c, init);
    if (cursor->is_stuck) return;
    cursor->header_semicolons = 1;
    if (!cursor_at(c, TOKEN_SEMICOLON)) loop->expr = parse_loop_condition(c, init);
    cursor_expect(c, TOKEN_SEMICOLON);
    if (cursor->is_stuck) return;
    cursor->header_semicolons = 0;
    if (!cursor_at(c, TOKEN_RIGHT_PAREN)) loop->step = expr_read(c, parse_expression(c));
}

static void parse_for_or_while(Checker *c, StmtList *out)
{
    bool is_for = c->cursor.keyword == KEYWORD_FOR;
    Stmt *loop = stmt_append(c, out, STMT_FOR, cursor_take_keyword(c));
    ScopeMark mark = scope_enter(c);
    StmtList init = {0};
    cursor_expect(c, TOKEN_LEFT_PAREN);
    c->flow.branch_depth++;
    if (is_for)
        parse_for_header(c, loop, &init);
    else
        loop->expr = parse_loop_condition(c, &init);
    cursor_expect(c, TOKEN_RIGHT_PAREN);
    loop->init = init.first;
    loop->body = parse_loop_body(c); /* deeper than the header, whose variables outlive a round */
    c->flow.branch_depth--;
    scope_leave(c, mark);
}

static void parse_do(Checker *c, StmtList *out)
{
    Stmt *loop = stmt_append(c, out, STMT_DO, cursor_take_keyword(c));
    ScopeMark mark = scope_enter(c);
    loop->body = parse_loop_body(c);
    scope_leave(c, mark);
    if (c->cursor.keyword == KEYWORD_WHILE)
        cursor_advance(c);
    else
        cursor_fail(c, "'while'");
    c->flow.branch_depth++;
    loop->expr = expr_condition(c, parse_parenthesized(c), "the condition of a loop");
    c->flow.branch_depth--;
    cursor_expect(c, TOKEN_SEMICOLON);
}

static void report_repeated_label(Checker *c, const Stmt *label, const Stmt *earlier)
{
    check_error(c, label->expr ? label->expr->span : label->span, "this 'switch' already has %s",
                label->expr ? "this case" : "a 'default'");
    check_note(c, earlier->expr ? earlier->expr->span : earlier->span, "the earlier one is here");
}

static void add_case(Checker *c, Labels *labels, const Stmt *label)
{
    uint64_t value = label->expr->value->bits;
    uint32_t hash = hash_finish(hash_mix(0, value));
    TableProbe probe = table_probe(&labels->by_value, hash);
    for (uint32_t number; (number = table_next(&probe)) != 0;) {
        const Stmt *earlier = labels->cases.items[number - 1];
        if (earlier->expr->value->bits != value) continue;
        report_repeated_label(c, label, earlier);
        return;
    }
    ARRAY_PUSH(&c->scratch, &labels->cases, label);
    table_add(&c->scratch, &labels->by_value, hash, labels->cases.count);
}

static void parse_case_value(Checker *c, Labels *labels, Stmt *label)
{
    int64_t value;
    Expr *expr = label->expr = parse_expression(c);
    const Type *selector = labels->selector;
    if (!expr_integer_constant(c, expr, "a case label", &value) || selector->kind == TYPE_ERROR)
        return;
    /* Whichever side converts to `uint`, the comparison is of the same bits. */
    if (conversion_common_scalar(c->dialect, expr->type->scalar, selector->scalar) == SCALAR_NONE) {
        check_error(c, expr->span, "this case is '%s', but the 'switch' is on '%s'",
                    expr->type->keyword, selector->keyword);
        return;
    }
    label->expr = expr_convert(c, expr, selector);
    add_case(c, labels, label);
}

static void parse_label(Checker *c, Labels *labels, StmtList *out)
{
    bool is_case = c->cursor.keyword == KEYWORD_CASE;
    Stmt *label = stmt_append(c, out, STMT_CASE, cursor_span(c));
    cursor_advance(c);
    if (is_case)
        parse_case_value(c, labels, label);
    else if (labels->fallback)
        report_repeated_label(c, label, labels->fallback);
    else
        labels->fallback = label;
    cursor_expect(c, TOKEN_COLON);
}

static bool is_at_label(const Checker *c)
{
    return c->cursor.keyword == KEYWORD_CASE || c->cursor.keyword == KEYWORD_DEFAULT;
}

/* Section 6.2: a label comes first, and a statement last. */
static Stmt *parse_switch_body(Checker *c, const Type *selector)
{
    Labels labels = {.selector = selector};
    StmtList body = {0};
    Span opener = cursor_span(c);
    cursor_expect(c, TOKEN_LEFT_BRACE);
    if (c->cursor.is_stuck) return NULL;
    if (cursor_has_item(c) && !is_at_label(c))
        check_error(c, cursor_span(c), "a 'switch' must start with 'case' or 'default'");
    while (cursor_has_item(c)) {
        if (!is_at_label(c)) {
            parse_statement(c, &body);
            continue;
        }
        parse_label(c, &labels, &body);
        if (cursor_at(c, TOKEN_RIGHT_BRACE))
            check_error(c, body.last->span,
                        "the last label of a 'switch' needs a statement after it");
    }
    cursor_close_brace(c, opener);
    return body.first;
}

static NO_INLINE void parse_switch(Checker *c, StmtList *out)
{
    Stmt *stmt = stmt_append(c, out, STMT_SWITCH, cursor_take_keyword(c));
    stmt->expr = expr_read(c, parse_parenthesized(c));
    const Type *type = stmt->expr->type;
    if (type != type_scalar(SCALAR_INT) && type != type_scalar(SCALAR_UINT) &&
        type != type_error()) {
        check_error(c, stmt->expr->span, "a 'switch' is on an 'int' or 'uint', not '%s'",
                    check_type_name(c, type));
        type = type_error();
    }
    ScopeMark mark = scope_enter(c);
    c->flow.switch_depth++;
    c->flow.branch_depth++;
    stmt->body = parse_switch_body(c, type);
    c->flow.branch_depth--;
    c->flow.switch_depth--;
    scope_leave(c, mark);
}

static NO_INLINE void parse_stray_label(Checker *c)
{
    check_error(c, cursor_span(c), "'%s' must stand directly inside the braces of a 'switch'",
                c->cursor.token.name->text);
    parse_label(c, &(Labels){.selector = type_error()}, &(StmtList){0});
}

/* Section 6.4. */
static Expr *parse_return_value(Checker *c, Span keyword)
{
    const Signature *signature = &c->flow.function->signature;
    const Type *result = signature->result;
    if (cursor_at(c, TOKEN_SEMICOLON)) {
        if (result->kind != TYPE_VOID && result->kind != TYPE_ERROR)
            check_error(c, keyword, "'%s' must return a value of type '%s'", signature->name->text,
                        check_type_name(c, result));
        return NULL;
    }
    Expr *written = parse_expression(c);
    if (result->kind == TYPE_VOID) {
        check_error(c, written->span, "'%s' is 'void', and cannot return a value",
                    signature->name->text);
        return NULL;
    }
    Expr *value = expr_coerce(c, written, result, "the result");
    if (value != written && !expr_is_error(value))
        check_require(c, FEATURE_RETURN_CONVERSION, value->span);
    return value;
}

static void parse_jump(Checker *c, StmtList *out, StmtKind kind)
{
    const char *word = c->cursor.token.name->text;
    Stmt *stmt = stmt_append(c, out, kind, cursor_take_keyword(c));
    Flow *flow = &c->flow;
    const char *home = NULL;
    if (kind == STMT_BREAK && !flow->loop_depth && !flow->switch_depth)
        home = "a loop or a 'switch'";
    if (kind == STMT_CONTINUE && !flow->loop_depth) home = "a loop";
    if ((kind == STMT_DISCARD || kind == STMT_DEMOTE) && c->dialect->stage != STAGE_FRAGMENT)
        home = "a fragment shader";
    if (home) check_error(c, stmt->span, "'%s' is allowed only in %s", word, home);
    if (kind == STMT_RETURN) {
        stmt->expr = parse_return_value(c, stmt->span);
        flow->has_returned = true;
    }
    cursor_expect(c, TOKEN_SEMICOLON);
}

/* EXT_control_flow_attributes.  They are hints, so they are checked and then dropped. */
static NO_INLINE void parse_attributes(Checker *c)
{
    check_require(c, FEATURE_ATTRIBUTES, cursor_span(c));
    cursor_advance(c);
    cursor_expect(c, TOKEN_LEFT_BRACKET);
    do {
        cursor_expect_name(c);
        if (!cursor_accept(c, TOKEN_LEFT_PAREN)) continue;
        expr_integer_constant(c, parse_conditional(c), "an attribute's value", &(int64_t){0});
        cursor_expect(c, TOKEN_RIGHT_PAREN);
    } while (cursor_accept(c, TOKEN_COMMA));
    cursor_expect(c, TOKEN_RIGHT_BRACKET);
    cursor_expect(c, TOKEN_RIGHT_BRACKET);
    KeywordKind next = c->cursor.keyword;
    if (next != KEYWORD_IF && next != KEYWORD_SWITCH && next != KEYWORD_FOR &&
        next != KEYWORD_WHILE && next != KEYWORD_DO)
        cursor_fail(c, "a loop, 'if' or 'switch'");
}

static void parse_statement(Checker *c, StmtList *out)
{
    check_nest(c);
    if (cursor_at(c, TOKEN_LEFT_BRACKET) && cursor_peek(c)->kind == TOKEN_LEFT_BRACKET)
        parse_attributes(c);
    switch (c->cursor.keyword) {
    case KEYWORD_IF: parse_if(c, out); break;
    case KEYWORD_FOR:
    case KEYWORD_WHILE: parse_for_or_while(c, out); break;
    case KEYWORD_DO: parse_do(c, out); break;
    case KEYWORD_SWITCH: parse_switch(c, out); break;
    case KEYWORD_CASE:
    case KEYWORD_DEFAULT: parse_stray_label(c); break;
    case KEYWORD_BREAK: parse_jump(c, out, STMT_BREAK); break;
    case KEYWORD_CONTINUE: parse_jump(c, out, STMT_CONTINUE); break;
    case KEYWORD_RETURN: parse_jump(c, out, STMT_RETURN); break;
    case KEYWORD_DISCARD: parse_jump(c, out, STMT_DISCARD); break;
    case KEYWORD_DEMOTE: parse_jump(c, out, STMT_DEMOTE); break;
    case KEYWORD_ELSE:
        check_error(c, cursor_take_keyword(c), "this 'else' has no 'if' before it");
        break;
    default:
        if (cursor_at(c, TOKEN_LEFT_BRACE))
            parse_block(c, out);
        else
            parse_simple_statement(c, out);
    }
    check_unnest(c);
}
