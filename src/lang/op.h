/* op.h - the operations of ops.def.  An operation works on any scalar kind that GLSL allows it. */
#ifndef SHALE_LANG_OP_H
#define SHALE_LANG_OP_H

#include "base/attributes.h"

typedef enum Op {
    OP_NONE,
#define OP(id, ...) OP_##id,
#include "lang/ops.def"
#undef OP
    OP_COUNT
} Op;

/* All but TYPING_OWN work by component: each operand either has the result's shape or is a scalar
 * that stands for every component, and at least one has the result's shape.  That is more than GLSL
 * has overloads for.  SELECT with a scalar condition also picks between values of any
 * other type. */
typedef enum Typing {
    TYPING_OWN,
    TYPING_SAME,    /* operands and result have one scalar kind */
    TYPING_COMPARE, /* operands have one scalar kind, and the result is boolean */
    TYPING_MIXED,
} Typing;

typedef enum OpFlag {
    OPF_READS_QUAD = 1 << 0,   /* needs neighbouring fragments: never sunk into a branch */
    OPF_READS_MEMORY = 1 << 1, /* may be dropped, but not moved across an effect */
    OPF_EFFECT = 1 << 2,       /* neither dropped nor moved */
    OPF_COMMUTES = 1 << 3,
    OPF_INTRINSIC = 1 << 4,
    OPF_OPENS = 1 << 5,
    OPF_DIVIDES = 1 << 6,
    OPF_CLOSES = 1 << 7,
    OPF_JUMPS = 1 << 8,
    OPF_CONTROL = OPF_OPENS | OPF_DIVIDES | OPF_CLOSES | OPF_JUMPS,
} OpFlag;

enum { ANY_ARGS = UINT8_MAX };

typedef struct OpInfo {
    uint8_t arg_count;
    Typing typing : 8;
} OpInfo;

extern const OpInfo OP_TABLE[OP_COUNT];
extern const uint16_t OP_FLAGS[OP_COUNT]; /* OpFlag; apart, since every pass reads them */

static inline const OpInfo *op_info(Op op)
{
    return &OP_TABLE[op];
}

/* As in the table, in capitals. */
const char *op_name(Op op);

/* GLSL's operator or function; empty if it has no one spelling. */
const char *op_spelling(Op op);

static inline bool op_has(Op op, unsigned flags)
{
    return OP_FLAGS[op] & flags;
}

/* A set of operations, of which only the first 63 can be members. */
typedef uint64_t OpSet;
#define OPS_NONE ((OpSet)0)
#define OPS_FROM(first, last) (((OpSet)2 << (last)) - ((OpSet)1 << (first)))
#define OPS_OF(op) OPS_FROM(op, op)

static inline bool op_is_in(Op op, OpSet set)
{
    return set >> MIN((unsigned)op, 63) & 1;
}

static inline bool op_is_by_component(Op op)
{
    return OP_TABLE[op].typing != TYPING_OWN;
}

/* One of the six comparisons by component. */
static inline bool op_is_comparison(Op op)
{
    return op >= OP_LESS && op <= OP_NOT_EQUAL;
}

/* `%`, the shifts, and the operators on bits. */
static inline bool op_is_integer_operator(Op op)
{
    return op >= OP_REM && op <= OP_SHIFT_RIGHT;
}

/* The comparison that gives the same with its operands swapped. */
Op op_swapped(Op comparison);

/* The comparison that gives the opposite, unless an operand is NaN. */
Op op_opposite(Op comparison);

#endif
