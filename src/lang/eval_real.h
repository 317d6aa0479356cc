/* eval_real.h - what the evaluator's files share: floats and doubles, both held as doubles.
 *
 * A double has more than twice a float's digits, so a sum, product, quotient or square root of
 * floats that is computed as a double and then rounded is the very float that IEEE 754 asks for. */
#ifndef SHALE_LANG_EVAL_REAL_H
#define SHALE_LANG_EVAL_REAL_H

#include "lang/eval.h"

#include <math.h>

static inline double real_round(ScalarKind kind, double value)
{
    return kind == SCALAR_FLOAT ? (float)value : value;
}

/* Processors differ in the NaN that they make, so every NaN becomes the same one. */
static inline Scalar real_to_scalar(ScalarKind kind, double value)
{
    if (kind == SCALAR_FLOAT)
        return isnan(value) ? (Scalar){0x7FC00000} : scalar_from_float((float)value);
    return isnan(value) ? (Scalar){UINT64_C(0x7FF8000000000000)} : scalar_from_double(value);
}

static inline double real_min(double x, double y)
{
    return isnan(x) || y < x ? y : x;
}

static inline double real_max(double x, double y)
{
    return isnan(x) || y > x ? y : x;
}

static inline double real_clamp(double x, double low, double high)
{
    return real_min(real_max(x, low), high);
}

/* As eval_op(), for the operations of ops.def that pack, and for those of geometry and matrices. */
bool eval_packing(Op op, const Scalar *arg, Scalar *result);
bool eval_linear_algebra(Op op, const Type *type, const Constant *args, Scalar *result);

#endif
