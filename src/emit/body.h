/* body.h - a function out of SSA form: variables, statements and expression trees, for any target
 * that is written like C.
 *
 * A body has its own copy of the instructions, called nodes, under the same Refs; nodes that it
 * makes up follow them.  To print a Ref, print the name of body_local() if there is one, and
 * otherwise the operation with its operands.  Such trees are never deep, but statements may be.
 *
 * body_build() takes these steps, each linear in the size of the function:
 *
 *     inlining.c     which values are printed where they are used, and which are held in variables
 *     precision.c    (for the step above) which must be held so that no operation loses precision
 *     locals.c       which variable holds each value, and where it is declared
 *     statements.c   the statements, in the shapes that a person would give them
 *     assignment.c   (for the step above) `v.y += x`, and copies that must seem to happen at once
 */
#ifndef SHALE_EMIT_BODY_H
#define SHALE_EMIT_BODY_H

#include "emit/survey.h"

typedef struct Target {
    bool has_precision;    /* an operation runs at the greatest precision among its operands */
    bool has_precise;      /* a variable can protect the arithmetic that feeds it */
    bool has_array_values; /* else only an assignment may make or copy an array */
    bool restricts_index;  /* an index made of loop indices and constants must be written so */
    bool is_compact;       /* prefer less text to clearer text */
} Target;

/* A variable or parameter of the printed function. */
typedef struct Local {
    const Name *name;     /* the author's, or NULL */
    const Name *spelling; /* left to the printer */
    const Type *type;
    Precision precision : 8;
    bool is_precise;
    bool is_exclusive; /* stands for one thing only, so no other value may move in */
    bool is_declared;
    Ref declared_at;             /* in scope from this node to the end of its region */
    struct Local *next_declared; /* at the same node */

    /* For locals.c. */
    Ref holder;         /* the value that was last put here */
    Ref reserved_until; /* the slot that it is meant for */
    struct Local *previous_of_type;

    uint32_t pending_copy; /* for assignment.c: which copy is to write it, from 1 */
} Local;

typedef enum Form {
    FORM_ABSENT,    /* unused, or made part of something else */
    FORM_SINGLE,    /* printed at its one use */
    FORM_REPEATED,  /* printed at each use */
    FORM_HELD,      /* computed once, into `local` */
    FORM_STATEMENT, /* control, or an effect whose value nobody uses */
} Form;

typedef struct Node {
    Inst inst; /* a value for a slot is REF_NONE if nothing need be written */
    Form form : 8;
    Precision precision : 8; /* the least that the printed value has */
    uint32_t uses;
    /* The opener, ELSE or CASE that starts the innermost region around the node, and the innermost
     * loop; or REF_NONE.  The markers of a construct are outside it. */
    Ref region;
    Ref loop;
    Local *local;
    Local *declarations; /* those whose `declared_at` is this node */
} Node;

typedef enum StatementKind {
    STATEMENT_DECLARE,  /* T target; or T target = value; */
    STATEMENT_ASSIGN,   /* target = value; or target op= value; */
    STATEMENT_EVALUATE, /* value; */
    STATEMENT_IF,       /* if (value) body else otherwise */
    STATEMENT_WHILE,    /* while (value) body; with no value, for ever */
    STATEMENT_DO,       /* do body while (value); */
    STATEMENT_ONCE,     /* runs the body once, but a `break` can leave it */
    STATEMENT_FOR,      /* the value is the FOR node, whose `local` is the index */
    STATEMENT_SWITCH,   /* switch (value), with a body of cases */
    STATEMENT_CASE,     /* the value is the CASE node */
    STATEMENT_BREAK,
    STATEMENT_CONTINUE,
    STATEMENT_RETURN, /* with or without a value */
} StatementKind;

typedef struct Statement {
    StatementKind kind : 8;
    Op op : 8;
    Ref target;
    Ref value;
    struct Statement *next;
    struct Statement *body;
    struct Statement *otherwise;
} Statement;

static inline bool statement_has_body(const Statement *statement)
{
    return statement->kind >= STATEMENT_IF && statement->kind <= STATEMENT_CASE;
}

static inline bool statement_is_jump(const Statement *statement)
{
    return statement->kind >= STATEMENT_BREAK;
}

/* What a leaf is to the function that is being built. */
typedef struct LeafState {
    const Func *owner; /* the rest counts only if this is that function */
    Local *local;      /* of a variable */
    Ref next_write;    /* of a variable, for inlining.c */
    Ref held;          /* of a constant: the node that holds a copy */
} LeafState;

typedef struct Body {
    /* These serve all functions of the module. */
    const Survey *survey;
    Target target;
    LeafState *leaves;

    Arena arena;
    const Func *func;
    ARRAY(Node) nodes; /* growing it moves them */
    Ref end;           /* of the nodes that stand for instructions */
    Local *params;
    Statement *statements;
} Body;

/* An empty body, for each function of a module in turn. */
Body body_open(Arena *arena, const Survey *survey, Target target);
void body_build(Body *body, const Func *func);
void body_close(Body *body);

/* For statements that the IR does not have: an expression that is printed as this text. */
Ref body_spell(Body *body, const Name *text, const Type *type);
void body_prepend(Body *body, Statement statement);

/* Whether two expressions of one statement name the same variable, or the same part of one. */
bool body_is_same_storage(const Body *body, Ref a, Ref b);

static inline Node *body_node(const Body *body, Ref ref)
{
    return &body->nodes.items[ref];
}

static inline const Inst *body_inst(const Body *body, Ref ref)
{
    return ref_is_leaf(ref) ? ir_leaf(body->survey->module, ref) : &body_node(body, ref)->inst;
}

static inline const Type *body_type(const Body *body, Ref ref)
{
    return body_inst(body, ref)->type;
}

static inline LeafState *body_leaf(const Body *body, Ref leaf)
{
    LeafState *state = &body->leaves[ref_leaf_index(leaf)];
    if (state->owner != body->func) *state = (LeafState){.owner = body->func};
    return state;
}

static inline Local *body_local(const Body *body, Ref ref)
{
    return ref_is_leaf(ref) ? body_leaf(body, ref)->local : body_node(body, ref)->local;
}

/* The instruction, if it has this operation and is printed in place; else NULL. */
static inline const Inst *body_match(const Body *body, Ref ref, Op op)
{
    const Inst *inst = body_inst(body, ref);
    return inst->op == op && !body_local(body, ref) ? inst : NULL;
}

/* The place, if the value is a LOAD that is printed in place; else the value. */
static inline Ref body_without_load(const Body *body, Ref ref)
{
    const Inst *load = body_match(body, ref, OP_LOAD);
    return load ? load->arg[0] : ref;
}

#endif
