/* ast.h - the checked syntax tree: every name resolved, every expression typed, every implicit
 * conversion written out.
 *
 * The parser limits nesting, so a walk may recurse, with two exceptions that grow with the length
 * of flat text and need a loop: the chain of first operands (`a + b + c + ...`) and the chain of
 * `otherwise` (`else if ... else if ...`). */
#ifndef SHALE_FRONT_AST_H
#define SHALE_FRONT_AST_H

#include "lang/builtin.h"
#include "lang/variable.h"

typedef struct Function Function;

typedef enum ExprKind {
    EXPR_ERROR,    /* has been reported */
    EXPR_LITERAL,  /* also `.length()` of a known size, with an operand only if that has effects */
    EXPR_VARIABLE, /* variable */
    EXPR_MEMBER,   /* [0].member, of a struct or block */
    EXPR_INDEX,    /* [0][[1]], of an array, matrix or vector */
    EXPR_SWIZZLE,  /* [0].swizzle, of a vector or scalar */
    /* A constructor or initializer list.  The operands of an array or struct have the types of its
     * parts; those of other types are as written, and are converted by the constructor. */
    EXPR_CONSTRUCT,
    /* `op` of the operands, in order: an operator, a conversion, a built-in call (with `builtin`),
     * or OP_ARRAY_LENGTH of an array whose size is not known yet.  `==` and `!=` are OP_EQUAL and
     * OP_NOT_EQUAL on scalars, else OP_ALL_EQUAL and OP_ANY_UNEQUAL.  Unary plus is OP_NONE.
     * ftransform() gets gl_ModelViewProjectionMatrix and gl_Vertex as operands. */
    EXPR_OPERATION,
    /* function(operands).  An operand for an `out` or `inout` parameter, here and for a built-in,
     * is the l-value itself, whose type may need converting on the way. */
    EXPR_CALL,
    EXPR_CALL_SUBROUTINE, /* [0](the other operands) */
    EXPR_ASSIGN,          /* [0] = [1] if `op` is OP_NONE, else [0] op= [1] */
    EXPR_PRE_STEP,        /* ++[0] if `op` is OP_ADD, --[0] if it is OP_SUB */
    EXPR_POST_STEP,       /* [0]++, [0]-- */
    EXPR_SHORT_CIRCUIT,   /* [0] && [1] if `op` is OP_AND, [0] || [1] if it is OP_OR */
    EXPR_CONDITIONAL,     /* [0] ? [1] : [2] */
    EXPR_SEQUENCE,        /* [0], [1] */
    EXPR_PRINT,           /* debugPrintfEXT(format, operands) */
} ExprKind;

typedef struct Expr {
    ExprKind kind : 8;
    Op op : 8;
    /* What the operation runs at (ES 3.20 section 4.7.3), so a comparison has one too.  Literals,
     * and operations on nothing else, have none. */
    Precision precision : 8;
    bool has_effects; /* it or an operand assigns, calls a user function or has OPF_EFFECT */
    uint32_t operand_count;
    Span span;
    const Type *type;
    const Scalar *value; /* exactly if this is a constant expression, whatever its kind */
    union {
        Variable *variable;
        Function *function;
        const Builtin *builtin;
        const char *format; /* see lang/print_format.h */
        uint32_t member;
        Swizzle swizzle;
    };
    struct Expr *operands[];
} Expr;

typedef enum StmtKind {
    STMT_EXPRESSION, /* expr; */
    STMT_DECLARE,    /* variable, with `expr` as its initializer or NULL */
    STMT_BLOCK,      /* { body } */
    STMT_IF,         /* if (expr) body else otherwise */
    /* for (init; expr; step) body, and `while`; any of the four may be NULL.  A condition that
     * declares a variable is a declaration in `init` and an assignment in `expr`. */
    STMT_FOR,
    STMT_DO,     /* do body while (expr); */
    STMT_SWITCH, /* switch (expr) { body }, where the labels are among the body's own statements */
    STMT_CASE,   /* case expr: of the selector's type, or default: if `expr` is NULL */
    STMT_BREAK,
    STMT_CONTINUE,
    STMT_RETURN, /* return expr; or with NULL */
    STMT_DISCARD,
    STMT_DEMOTE,
} StmtKind;

/* Statements form lists through `next`; a null list is empty. */
typedef struct Stmt {
    StmtKind kind;
    Span span;
    struct Stmt *next;
    Expr *expr;
    struct Stmt *body;
    union {
        Variable *variable;
        struct Stmt *otherwise;
        struct Stmt *init;
    };
    Expr *step;
} Stmt;

typedef struct Call {
    Function *callee;
    Span span;
} Call;

struct Function {
    Signature signature; /* with the parameters of the definition, once there is one */
    Stmt *body;
    bool is_defined;
    Function *merged_into; /* the definition, if another unit of the stage has it */
    ARRAY(Call) calls;     /* the first call to each function that it calls */
    Function *next_overload;
};

/* One source text, checked; or the units of one stage, once the linker has joined them. */
typedef struct Unit {
    Interface interface;
    ARRAY(Function *) functions;
    Function *main;  /* NULL unless it is defined */
    Function *entry; /* if not NULL, what a debugger calls after `main`, which is then empty */
    bool has_prints;
    /* A STMT_DECLARE for each global with an initializer to run before `main`. */
    Stmt *initializers;
    ARRAY(Call) initializer_calls; /* as Function.calls */
} Unit;

static inline Function *function_linked(Function *function)
{
    return function->merged_into ? function->merged_into : function;
}

void ast_dump(Text *out, const Unit *unit);

#endif
