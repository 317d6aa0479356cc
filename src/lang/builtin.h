/* builtin.h - the built-in functions, as generic rows that are unified with each call. */
#ifndef SHALE_LANG_BUILTIN_H
#define SHALE_LANG_BUILTIN_H

#include "lang/conversion.h"
#include "lang/limits.h"
#include "lang/op.h"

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

/* The variant of OP_MEMORY_BARRIER: what it orders. */
typedef enum Fence {
    FENCE_ALL,
    FENCE_COUNTERS,
    FENCE_BUFFERS,
    FENCE_IMAGES,
    FENCE_SHARED,
    FENCE_GROUP, /* everything, but only as the work group sees it */
} Fence;

enum { BUILTIN_MAX_PARAMS = 6 };

/* A family of overloads.  builtins.def explains the last four fields; they are read through the
 * functions below. */
typedef struct Builtin {
    Op op : 16;
    uint16_t variant;
    char pattern[8];
    uint8_t scalars;
    uint8_t gate;
    uint32_t shapes;
} Builtin;

const char *builtin_name(const Builtin *row);

/* The first row with this name in any dialect, or NULL.  A binary search: keep the answer. */
const Builtin *builtin_find(const char *name);
const Builtin *builtin_named(const Name *name);

/* The next row of the same name, or NULL. */
const Builtin *builtin_next(const Builtin *row);

/* The first row of the name after this row's, from NULL to NULL: for suggesting a spelling. */
const Builtin *builtin_next_name(const Builtin *row);

/* For dialect_require(), on the row that was chosen or on a call's `unavailable`. */
Availability builtin_availability(const Builtin *row);

/* Whether the dialect has any overload of the name.  Here and below, `rows` is what
 * builtin_find() gave, and may be NULL. */
bool builtin_is_declared(const Builtin *rows, const Dialect *dialect);

/* Offers a call every overload of the name: see conversion.h. */
void builtin_offer(Resolution *call, const Builtin *rows);

/* Lists up to `capacity` of the dialect's overloads, those nearest to the call first, each as
 * candidate_print() gives it.  Returns how many. */
uint32_t builtin_suggest(const Resolution *call, const Builtin *rows, const char **overloads,
                         uint32_t capacity);

/* The precision of a call's result in ES, from those of its arguments (ES 3.20 section 8). */
Precision builtin_precision(const Builtin *row, const Precision *args, uint32_t count);

/* Whether a call with constant arguments is a constant expression; if so, eval_op() folds it. */
bool builtin_is_constant(const Builtin *row, const Dialect *dialect);

typedef enum ArgumentNeed {
    ARGUMENT_CONSTANT = 1 << 0,     /* a constant expression, each component from `min` to `max` */
    ARGUMENT_MEMORY = 1 << 1,       /* part of a buffer or shared variable, read and written */
    ARGUMENT_INTERPOLANT = 1 << 2,  /* a shader input, or part of one */
    ARGUMENT_IMAGE_READ = 1 << 3,   /* an image that is not `writeonly` */
    ARGUMENT_IMAGE_WRITE = 1 << 4,  /* an image that is not `readonly` */
    ARGUMENT_POWER_OF_TWO = 1 << 5, /* of such a constant */
} ArgumentNeed;

typedef struct ArgumentRule {
    unsigned needs; /* ArgumentNeed */
    int32_t min;
    int32_t max;
} ArgumentRule;

/* What an argument must be, besides of its type.  Only intrinsics (OPF_INTRINSIC) ask anything. */
ArgumentRule builtin_argument_rule(const Candidate *chosen, uint32_t arg, const Dialect *dialect,
                                   const Limits *limits);

/* The row that spells an operation as a function of exactly these types in this dialect, or NULL:
 * `lessThan` for OP_LESS on vectors, `floatBitsToInt` for an OP_BITCAST, nothing for OP_MIN of a
 * scalar and then a vector.  Operators and constructors have no rows, and intrinsics
 * keep theirs. */
const Builtin *builtin_spelling(const Dialect *dialect, Op op, const Type *result,
                                const Type *const *args, uint32_t count);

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
