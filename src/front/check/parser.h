/* parser.h - the productions (GLSL 4.60 chapter 9) that the parser's files share. */
#ifndef SHALE_FRONT_CHECK_PARSER_H
#define SHALE_FRONT_CHECK_PARSER_H

#include "front/check/declaration.h"

/* parse_expr.c */

Expr *parse_expression(Checker *c);
Expr *parse_assignment(Checker *c);
Expr *parse_conditional(Checker *c);

/* An expression that starts with a constructor, whose type has been read. */
Expr *parse_expression_after_type(Checker *c, const Type *type, Span type_span);

/* An expression or a list in braces, which is to initialize `type`. */
Expr *parse_initializer(Checker *c, const Type *type);

/* parse_type.c */

/* Whether the current token names a type, or can only be meant to. */
bool parse_is_at_type(Checker *c);

/* A type with any array sizes after it, which may define a struct. */
const Type *parse_type(Checker *c);

/* Any number of `[size]`, around `element`. */
const Type *parse_array_sizes(Checker *c, const Type *element);

/* The braces and members of a struct, or of the block that `block` qualifies. */
Record *parse_members(Checker *c, Identifier name, const QualifierList *block);

/* parse_qualifier.c */

void parse_qualifiers(Checker *c, QualifierList *list, bool of_parameter);

/* parse_layout.c */

/* One `layout(...)`, added to the list. */
void parse_layout(Checker *c, QualifierList *list);

/* parse_decl.c */

void parse_unit(Checker *c);

static inline bool parse_is_at_declaration(Checker *c)
{
    return keyword_starts_declaration(c->cursor.keyword) || parse_is_at_type(c);
}

/* A declaration with its semicolon.  Gives NULL, unless what starts with a type proves to be an
 * expression: then it gives that, and stops before any semicolon. */
Expr *parse_declaration(Checker *c, StmtList *out);

/* The condition of a loop, which may declare a variable in `out`. */
Expr *parse_loop_condition(Checker *c, StmtList *out);

/* entry.c */

/* At the end of the unit. */
void parse_entry(Checker *c, const char *text);

/* parse_stmt.c */

/* `{ statements }`, in the current scope. */
Stmt *parse_braces(Checker *c);

#endif
