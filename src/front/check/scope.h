/* scope.h - what names mean, and the default precisions, from scope to scope. */
#ifndef SHALE_FRONT_CHECK_SCOPE_H
#define SHALE_FRONT_CHECK_SCOPE_H

#include "front/check/cursor.h"

typedef enum SymbolKind {
    SYMBOL_VARIABLE,
    SYMBOL_MEMBER, /* of a block with no instance name */
    SYMBOL_TYPE,
    SYMBOL_UNKNOWN, /* reported as undeclared, and accepted from then on */
} SymbolKind;

enum { SCOPE_BUILTIN, SCOPE_GLOBAL };

struct Symbol {
    SymbolKind kind;
    uint32_t depth;
    uint32_t branch_depth; /* see Flow */
    Identifier identifier;
    union {
        Variable *variable;
        const Type *type;
    };
    union {
        uint32_t member;
        const BuiltinVariable *builtin;
    };
    Symbol *hidden; /* of the same name, further out */
    Symbol *older;
};

/* What scope_leave() needs to undo a scope. */
typedef struct ScopeMark {
    Symbol *newest;
    uint32_t undo_count;
} ScopeMark;

/* Opens the global scope, with the default precisions of the dialect. */
void scope_begin_unit(Checker *c);

static inline ScopeMark scope_enter(Checker *c)
{
    c->scopes.depth++;
    return (ScopeMark){c->scopes.newest, c->scopes.undo.count};
}

void scope_leave(Checker *c, ScopeMark mark);

static inline bool scope_is_global(const Checker *c)
{
    return c->scopes.depth == SCOPE_GLOBAL;
}

static inline bool name_is_builtin(const Name *name)
{
    return name->text[0] == 'g' && name->text[1] == 'l' && name->text[2] == '_';
}

static inline Symbol *scope_find(Checker *c, const Name *name)
{
    return check_word(c, name)->symbol;
}

/* NULL unless the name is declared in the innermost scope. */
static inline Symbol *scope_find_here(Checker *c, const Name *name)
{
    Symbol *symbol = scope_find(c, name);
    return symbol && symbol->depth == c->scopes.depth && symbol->kind != SYMBOL_UNKNOWN ? symbol
                                                                                        : NULL;
}

/* The struct or subroutine type of this name, built in or not; else NULL. */
const Type *scope_find_type(Checker *c, const Name *name);

/* The symbol of a `gl_` variable, which joins the unit when it is first asked for.  NULL if no
 * dialect has it; it is reported, and SYMBOL_UNKNOWN, if this one has not. */
Symbol *scope_find_builtin(Checker *c, Identifier identifier);

/* Reports a name that the source may not give to anything. */
void scope_check_name(Checker *c, Identifier identifier);

void scope_report_redeclared(Checker *c, Identifier identifier, Span earlier);

/* Declares a name in the innermost scope, and reports any clash.  The caller fills in the rest. */
NEVER_NULL Symbol *scope_declare(Checker *c, SymbolKind kind, Identifier identifier);

/* What an undeclared name was taken for. */
typedef enum NameRole { ROLE_VARIABLE, ROLE_FUNCTION, ROLE_TYPE } NameRole;

/* Reports an undeclared name with the nearest spelling, once for its scope. */
void scope_report_unknown(Checker *c, Identifier identifier, NameRole role);

/* Whether a `precision` statement may name the type. */
bool precision_has_default(const Type *type);
void precision_set_default(Checker *c, const Type *type, Precision precision);

/* The precision of a declaration: the one written, which the type must take, or the default. */
Precision precision_resolve(Checker *c, Precision written, const Type *type, Span span);

#endif
