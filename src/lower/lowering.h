/* lowering.h - what the files of the lowering share. */
#ifndef SHALE_LOWER_LOWERING_H
#define SHALE_LOWER_LOWERING_H

#include "front/ast.h"
#include "ir/builder.h"

typedef struct Lowering {
    Module *module;
    Builder *b;
    Arena scratch;
    PointerMap funcs;            /* Function to Func */
    ARRAY(Function *) functions; /* those met so far, beside Module.funcs */
    Ref *bindings;               /* by Variable.number: what stands for it; see lower_bind() */
    ARRAY(const Expr *) pending; /* operations that wait for their first operand */
    const Expr *loop_step;       /* what a `continue` has to run first */
    bool binds_values;           /* see LowerOptions */
    bool is_probed;              /* likewise */
} Lowering;

/* Components of a place; all of it if the swizzle is empty. */
typedef struct Target {
    Ref place;
    Swizzle swizzle;
} Target;

/* The function's counterpart, which will be given its body later. */
Func *lower_function_reference(Lowering *l, Function *function);

/* Lets a value, or another variable's place, stand for a variable from now on. */
void lower_bind(Lowering *l, const Variable *variable, Ref ref);

/* Whether the variable needs no memory, and is bound to each value that it is given. */
static inline bool lower_binds_values_to(const Lowering *l, const Variable *variable)
{
    Storage storage = variable->qualifiers.storage;
    return l->binds_values && (storage == STORAGE_LOCAL || storage == STORAGE_PARAM_IN) &&
           !variable->irregular_writes && !(variable->qualifiers.flags & QUALIFIER_PRECISE);
}

/* The variable's place, or what was bound to it. */
Ref lower_variable(Lowering *l, Variable *variable);

/* Whether the variable stands for a value, or for memory that nothing can change. */
bool lower_is_fixed(Lowering *l, Variable *variable);

void lower_statements(Lowering *l, const Stmt *list);

/* REF_NONE if the expression is void. */
Ref lower_value(Lowering *l, const Expr *expr);
Target lower_target(Lowering *l, const Expr *expr);
Ref lower_read(Lowering *l, Target target);

Ref lower_call(Lowering *l, const Expr *call);

/* A constructor as the source writes it, from the values of its operands. */
Ref lower_constructor(Builder *b, const Type *type, const Ref *args, uint32_t count);

/* A value can be known and still have to be computed: `a[i++].length()`. */
static inline bool is_pure_constant(const Expr *expr)
{
    return expr->value && !expr->has_effects;
}

static inline void lower_set_site(Lowering *l, const Expr *expr)
{
    Precision precision = l->b->has_precision ? expr->precision : PRECISION_NONE;
    l->b->site = (Site){expr->span.begin, precision, false};
}

/* A counted loop, as its header spells it. */
typedef struct CountedHeader {
    Variable *index;
    Op compare;
    const Expr *start;
    const Expr *bound;
    const Expr *step; /* NULL for 1 */
    bool counts_down;
} CountedHeader;

/* Whether a `for` declares one index, compares it with something fixed, steps it by something fixed
 * and leaves it alone in the body. */
bool lower_match_counted(Lowering *l, const Stmt *loop, CountedHeader *header);

/* Whether a loop's body has a `continue` of its own. */
bool lower_body_continues(const Stmt *body);

#endif
