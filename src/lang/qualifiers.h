/* qualifiers.h - what a declaration says about a variable or member, besides its type. */
#ifndef SHALE_LANG_QUALIFIERS_H
#define SHALE_LANG_QUALIFIERS_H

#include "lang/layout.h"

/* Ordered, so the precision of an operation is the greatest among its operands. */
typedef enum Precision {
    PRECISION_NONE,
    PRECISION_LOW,
    PRECISION_MEDIUM,
    PRECISION_HIGH
} Precision;

typedef enum Storage {
    STORAGE_LOCAL,
    STORAGE_GLOBAL, /* private to one invocation */
    STORAGE_PARAM_IN,
    STORAGE_PARAM_OUT,
    STORAGE_PARAM_INOUT,
    STORAGE_INPUT,  /* `attribute`, `varying` and built-in inputs too */
    STORAGE_OUTPUT, /* likewise */
    STORAGE_UNIFORM,
    STORAGE_BUFFER,
    STORAGE_SHARED,
} Storage;

typedef enum Interpolation {
    INTERPOLATION_UNSTATED,
    INTERPOLATION_SMOOTH,
    INTERPOLATION_FLAT,
    INTERPOLATION_NOPERSPECTIVE,
} Interpolation;

typedef enum QualifierFlag {
    QUALIFIER_CONST = 1 << 0,
    QUALIFIER_CENTROID = 1 << 1,
    QUALIFIER_SAMPLE = 1 << 2,
    QUALIFIER_PATCH = 1 << 3,
    QUALIFIER_INVARIANT = 1 << 4,
    QUALIFIER_PRECISE = 1 << 5,
    QUALIFIER_COHERENT = 1 << 6,
    QUALIFIER_VOLATILE = 1 << 7,
    QUALIFIER_RESTRICT = 1 << 8,
    QUALIFIER_READONLY = 1 << 9,
    QUALIFIER_WRITEONLY = 1 << 10,
    QUALIFIER_FETCHED = 1 << 11,    /* an `inout` output, which starts as the target's colour */
    QUALIFIER_LEGACY = 1 << 12,     /* spelled `attribute` or `varying` */
    QUALIFIER_NONUNIFORM = 1 << 13, /* only the checker reads it: see OP_NONUNIFORM */
} QualifierFlag;

typedef struct Qualifiers {
    Storage storage : 8;
    Precision precision : 4; /* as written, or else the default that was in scope */
    Interpolation interpolation : 4;
    uint16_t flags; /* QualifierFlag */
    /* As written, plus what `layout(...) uniform;` and its kin had set by then: printing this alone
     * declares the same thing.  A member holds only its own, and inherits the rest from
     * its block. */
    const Layout *layout;
} Qualifiers;

/* "lowp", "mediump", "highp" or "". */
const char *precision_name(Precision precision);

#endif
