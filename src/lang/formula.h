/* formula.h - the length of an array, where that depends on specialization constants
 * (GL_KHR_vulkan_glsl, "Specialization Constant Operations").
 *
 * Code that uses such constants is ordinary code.  But a type is outside all code, so its length
 * is a small graph of its own.  Each node is one operation on scalars of `bool`, `int` or `uint`,
 * and is what SPIR-V's OpSpecConstantOp can say. */
#ifndef SHALE_LANG_FORMULA_H
#define SHALE_LANG_FORMULA_H

#include "lang/constant.h"
#include "lang/op.h"

typedef struct Formula {
    /* OP_CONSTANT; OP_VARIABLE; or an operator, OP_CONVERT or OP_SELECT, as in ops.def. */
    Op op;
    const Type *type;
    const struct Formula *arg[3]; /* as many as op_info() says */
    struct Variable *variable;    /* of OP_VARIABLE: a specialization constant */
    const Name *name;             /* of the constant that held it in the source, or NULL */
    Scalar value;                 /* with the constants as they are now */
    uint32_t index;               /* in its unit's Interface.formulas */
    uint32_t depth;               /* at most the limit on nesting, so a walk may recurse */
} Formula;

/* Sets `value`, from the variable or from the values of the operands. */
void formula_evaluate(Formula *formula);

#endif
