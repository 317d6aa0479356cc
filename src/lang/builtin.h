/* builtin.h - the built-in functions, as generic rows that are unified with each call. */
#ifndef SHALE_LANG_BUILTIN_H
#define SHALE_LANG_BUILTIN_H

#include "lang/dialect.h"
#include "lang/op.h"
#include "lang/type.h"

/* The variant of OP_TEXTURE.  With none of these it is texture(sampler, coordinate). */
typedef enum Lookup {
    LOOKUP_PROJECTED = 1 << 0,
    LOOKUP_BIAS = 1 << 1,
    LOOKUP_LEVEL = 1 << 2,
    LOOKUP_GRADIENTS = 1 << 3,
    LOOKUP_OFFSET = 1 << 4,
    LOOKUP_OFFSETS = 1 << 5, /* an array of four */
    LOOKUP_FETCH = 1 << 6,   /* integer coordinates, no filtering */
    LOOKUP_SAMPLE = 1 << 7,  /* a sample index */
    LOOKUP_GATHER = 1 << 8,
    LOOKUP_COMPONENT = 1 << 9, /* which one to gather */
    LOOKUP_COMPARE = 1 << 10,  /* the reference is an argument, not part of the coordinate */
} Lookup;

/* The variant of OP_ATOMIC, OP_IMAGE_ATOMIC and OP_COUNTER_ATOMIC. */
typedef enum AtomicKind {
    ATOMIC_ADD,
    ATOMIC_SUBTRACT,
    ATOMIC_MIN,
    ATOMIC_MAX,
    ATOMIC_AND,
    ATOMIC_OR,
    ATOMIC_XOR,
    ATOMIC_EXCHANGE,
    ATOMIC_COMPARE_SWAP,
    ATOMIC_READ,
    ATOMIC_INCREMENT,
    ATOMIC_DECREMENT, /* alone in returning the new value */
} AtomicKind;

/* The variant of OP_DFDX, OP_DFDY and OP_FWIDTH. */
typedef enum Derivative { DERIVATIVE_ANY, DERIVATIVE_FINE, DERIVATIVE_COARSE } Derivative;

typedef struct Builtin {
    char name[32];
    Op op : 16;
    uint16_t variant;
} Builtin;

static inline bool lookup_has_implicit_level(unsigned lookup)
{
    return !(lookup & (LOOKUP_LEVEL | LOOKUP_GRADIENTS | LOOKUP_FETCH | LOOKUP_GATHER));
}

/* Whether an intrinsic takes this argument as a place.  A swizzle of an interpolated input is no
 * place: there the whole vector is interpolated, and the result is swizzled. */
static inline bool intrinsic_takes_place(Op op, uint32_t arg)
{
    switch (op) {
    case OP_MODF:
    case OP_FREXP: return arg == 1;
    case OP_ADD_CARRY:
    case OP_SUB_BORROW:
    case OP_MUL_EXTENDED: return arg >= 2;
    case OP_ATOMIC:
    case OP_INTERPOLATE_AT_CENTROID:
    case OP_INTERPOLATE_AT_SAMPLE:
    case OP_INTERPOLATE_AT_OFFSET: return arg == 0;
    default: return false;
    }
}

#endif
