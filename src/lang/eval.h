/* eval.h - the one evaluator of operations on constants, for the checker and the IR builder.
 *
 * Integers wrap.  What GLSL leaves undefined never traps, and gives what running the shader gives:
 *
 *     x / 0 and x % 0           0
 *     lowest / -1, lowest % -1  lowest, 0
 *     shift counts              taken modulo the width
 *     float to int              towards zero; NaN and values out of range give the lowest int
 *     float to uint             through int if negative; NaN and values too large give 0x80000000
 *     min(x, y), max(x, y)      if one operand is NaN, the other
 *     round()                   to even
 *
 * The same operands give the same bits on every host. */
#ifndef SHALE_LANG_EVAL_H
#define SHALE_LANG_EVAL_H

#include "lang/constant.h"
#include "lang/op.h"

typedef struct Constant {
    const Type *type;
    const Scalar *value;
} Constant;

/* Writes `type->components` scalars to `result`.  False if the operation has no value at compile
 * time: intrinsics but for derivatives, and those of the first three groups of ops.def. */
bool eval_op(Op op, const Type *type, const Constant *args, Scalar *result);

/* A constructor as the source writes it (GLSL 4.60 section 5.4), with arguments that fit. */
void eval_constructor(const Type *type, const Constant *args, uint32_t count, Scalar *result);

Scalar eval_convert(Scalar value, ScalarKind from, ScalarKind to);
double scalar_as_double(ScalarKind kind, Scalar value);

/* False if any component is an infinity or a NaN. */
bool constant_is_finite(Constant constant);

#endif
