/* fold_function.c - rules for the built-in functions that work by component. */
#include "ir/fold.h"

static Ref times(Builder *b, Ref x, Ref y)
{
    return build_binary(b, OP_MUL, x, y);
}

static Ref scalar_number(Builder *b, const Inst *in, double number)
{
    return build_number(b, type_scalar(in->type->scalar), number);
}

/* Powers that take at most three multiplications, or one other function.  Inexact. */
static Ref fold_power(Builder *b, const Inst *in)
{
    Ref x = in->arg[0];
    Ref y = in->arg[1];
    if (is_number(b, x, 2) && may_call(b, OP_EXP2)) return build_unary(b, OP_EXP2, y);
    if (is_number(b, y, 0) || is_number(b, x, 1)) return scalar_number(b, in, 1);
    if (is_number(b, y, 1)) return x;
    if (is_number(b, y, -1)) return build_binary(b, OP_DIV, scalar_number(b, in, 1), x);
    if (is_number(b, y, 0.5) && may_call(b, OP_SQRT)) return build_unary(b, OP_SQRT, x);
    if (is_number(b, y, -0.5) && may_call(b, OP_INVERSE_SQRT))
        return build_unary(b, OP_INVERSE_SQRT, x);
    if (is_number(b, y, 2)) return times(b, x, x);
    if (is_number(b, y, 3)) return times(b, times(b, x, x), x);
    if (!is_number(b, y, 4)) return REF_NONE;
    Ref square = times(b, x, x);
    return times(b, square, square);
}

/* The boolean behind a scalar that is 0 or 1, or REF_NONE. */
static Ref condition_of(Builder *b, Ref weight)
{
    const Inst *inst = builder_inst(b, weight);
    if (inst->type->kind != TYPE_SCALAR) return REF_NONE;
    if (inst->op == OP_CONVERT && builder_type(b, inst->arg[0])->scalar == SCALAR_BOOL)
        return inst->arg[0];
    if (inst->op != OP_STEP) return REF_NONE;
    Site site = b->site;
    b->site.precision = inst->precision;
    Ref is_below = build_binary(b, OP_LESS, inst->arg[1], inst->arg[0]);
    b->site = site;
    return build_unary(b, OP_NOT, is_below);
}

/* Inexact: an infinity or NaN on the side with no weight would have made the result NaN. */
static Ref fold_mix(Builder *b, const Inst *in)
{
    Ref x = in->arg[0];
    Ref y = in->arg[1];
    Ref weight = in->arg[2];
    if (x == y || is_number(b, weight, 0)) return x;
    if (is_number(b, weight, 1)) return y;
    Ref condition = condition_of(b, weight);
    if (condition) return build_select(b, condition, y, x);
    if (is_number(b, x, 0)) return times(b, y, weight);
    if (is_number(b, y, 0))
        return times(b, x, build_binary(b, OP_SUB, scalar_number(b, in, 1), weight));
    if (!is_moderate_constant(b, x) || !is_moderate_constant(b, y)) return REF_NONE;
    /* Only where the ends are still hit exactly. */
    Ref span = build_binary(b, OP_SUB, y, x);
    if (build_splat(b, in->type, build_binary(b, OP_ADD, x, span)) != build_splat(b, in->type, y))
        return REF_NONE;
    return build_binary(b, OP_ADD, times(b, weight, span), x);
}

static Ref fold_extreme(Builder *b, const Inst *in)
{
    Ref x = in->arg[0];
    Ref y = in->arg[1];
    if (x == y) return x;
    if (builder_constant(b, x) && !builder_constant(b, y)) return build_binary(b, in->op, y, x);
    const Inst *inner = match(b, x, in->op);
    if (!inner) return REF_NONE;
    if (inner->arg[0] == y || inner->arg[1] == y) return x;
    if (!builder_constant(b, y) || !builder_constant(b, inner->arg[1])) return REF_NONE;
    return build_binary(b, in->op, inner->arg[0], build_binary(b, in->op, inner->arg[1], y));
}

static bool is_whole_number(const Builder *b, Ref value)
{
    const Inst *inst = builder_inst(b, value);
    switch (inst->op) {
    case OP_FLOOR:
    case OP_CEIL:
    case OP_TRUNC:
    case OP_ROUND:
    case OP_ROUND_EVEN:
    case OP_SIGN:
    case OP_STEP: return true;
    case OP_CONVERT: return !scalar_is_float(builder_type(b, inst->arg[0])->scalar);
    default: return false;
    }
}

/* f(-x) -> f(x) and f(abs(x)) -> f(x), where f is even. */
static Ref fold_even(Builder *b, const Inst *in)
{
    const Inst *inner = match(b, in->arg[0], OP_NEG);
    if (!inner) inner = match(b, in->arg[0], OP_ABS);
    return inner ? build_unary(b, in->op, inner->arg[0]) : REF_NONE;
}

static Ref fold_fused(Builder *b, const Inst *in)
{
    bool product_folds = builder_constant(b, in->arg[0]) && builder_constant(b, in->arg[1]);
    for (uint32_t i = 0; i < 2; i++)
        product_folds |= is_number(b, in->arg[i], 0) || is_number(b, in->arg[i], 1);
    if (!product_folds && !is_number(b, in->arg[2], 0)) return REF_NONE;
    return build_binary(b, OP_ADD, times(b, in->arg[0], in->arg[1]), in->arg[2]);
}

static Ref fold_exactly(Builder *b, const Inst *in)
{
    switch (in->op) {
    case OP_MIN:
    case OP_MAX: return fold_extreme(b, in);
    case OP_ABS: return fold_even(b, in);
    case OP_SIGN: return match(b, in->arg[0], OP_SIGN) ? in->arg[0] : REF_NONE;
    case OP_FLOOR:
    case OP_CEIL:
    case OP_TRUNC:
    case OP_ROUND:
    case OP_ROUND_EVEN: return is_whole_number(b, in->arg[0]) ? in->arg[0] : REF_NONE;
    default: return REF_NONE;
    }
}

static Ref fold_inexactly(Builder *b, const Inst *in)
{
    const double degree = 3.14159265358979323846 / 180;
    Ref x = in->arg[0];
    switch (in->op) {
    case OP_RADIANS:
        return match(b, x, OP_MUL) ? times(b, x, scalar_number(b, in, degree)) : REF_NONE;
    case OP_COS:
    case OP_COSH: return fold_even(b, in);
    case OP_POW: return fold_power(b, in);
    case OP_MIX: return fold_mix(b, in);
    case OP_FMA: return fold_fused(b, in);
    case OP_FRACT: return is_whole_number(b, x) ? ir_zero(b->module, in->type) : REF_NONE;
    case OP_MOD:
        return is_number(b, in->arg[1], 1) && may_call(b, OP_FRACT) ? build_unary(b, OP_FRACT, x)
                                                                    : REF_NONE;
    default: return REF_NONE;
    }
}

Ref fold_function(Builder *b, const Inst *in)
{
    Ref folded = fold_exactly(b, in);
    if (!folded && may_round(b, in)) folded = fold_inexactly(b, in);
    return folded ? as_result(b, in, folded) : REF_NONE;
}
