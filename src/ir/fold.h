/* fold.h - the builder's rules, and what they share.
 *
 * A rule looks at an instruction that is about to be made, and returns an equal value of the same
 * type, or REF_NONE.  It builds whatever it needs through the builder, at the same site, and only
 * ever simplifies, so folding ends. */
#ifndef SHALE_IR_FOLD_H
#define SHALE_IR_FOLD_H

#include "ir/builder.h"
#include "lang/eval.h"

/* One scalar: a component of a vector, or a scalar value itself. */
typedef struct Component {
    Ref source;
    uint32_t index;
} Component;

/* A quick test, which most instructions fail unless the rules simplify.  A new rule for a load or a
 * swizzle must pass it. */
static inline bool fold_may_apply(const Builder *b, const Inst *in)
{
    if (in->op >= OP_NEG)
        return !op_has(in->op, OPF_INTRINSIC | OPF_EFFECT) &&
               (rules_simplify(b->rules) || (in->arg_count && ref_is_leaf(in->arg[0])));
    if (in->op == OP_LOAD)
        return !ref_is_leaf(in->arg[0]) && builder_inst(b, in->arg[0])->op == OP_ELEMENT;
    if (in->op != OP_SWIZZLE) return in->op != OP_STORE && op_only_moves(in->op);
    Op source = builder_inst(b, in->arg[0])->op;
    return (source == OP_CONSTANT) | (source == OP_SWIZZLE) | (source == OP_CONSTRUCT);
}

/* Only for what has passed that test. */
Ref fold(Builder *b, const Inst *in);

/* The families of rules, each in the file of its name. */
Ref fold_move(Builder *b, const Inst *in);
Ref fold_components(Builder *b, const Inst *in);
Ref fold_arithmetic(Builder *b, const Inst *in);
Ref fold_logic(Builder *b, const Inst *in);
Ref fold_function(Builder *b, const Inst *in);
Ref fold_linear(Builder *b, const Inst *in);
Ref fold_idiom(Builder *b, const Inst *in);
Ref fold_range(Builder *b, const Inst *in);

/* Replaces runs of components that like operations compute with those of one wider operation. */
void vectorize_components(Builder *b, Component *components, uint32_t count);

/* Finds or adds an instruction that no rule improves, with the precision that it needs. */
Ref builder_keep(Builder *b, const Inst *in);

/* Adds an instruction as it is, with a copy of its operands.  The caller records its Content. */
Ref builder_append(Builder *b, const Inst *inst);

/* Where a component of a vector comes from, behind swizzles and constructors.  A scalar stands for
 * all of its components. */
Component component_of(const Builder *b, Ref value, uint32_t index);

/* NULL unless the component is a constant. */
static inline const Scalar *component_constant(const Builder *b, Component component)
{
    const Scalar *value = builder_constant(b, component.source);
    return value ? value + component.index : NULL;
}

static inline bool components_equal(const Builder *b, Component x, Component y)
{
    if (x.source == y.source && x.index == y.index) return true;
    const Scalar *x_value = component_constant(b, x);
    const Scalar *y_value = component_constant(b, y);
    return x_value && y_value && x_value->bits == y_value->bits;
}

/* The simplest scalar or vector with these components. */
Ref build_from_components(Builder *b, const Component *components, uint32_t count);

/* Whether the bits of a float may change here: by rounding, or in a zero's sign, an infinity or a
 * NaN. */
static inline bool may_round_floats(const Builder *b)
{
    return !b->rules.exact && !b->site.is_precise;
}

static inline bool may_round(const Builder *b, const Inst *in)
{
    return !scalar_is_float(in->type->scalar) || may_round_floats(b);
}

/* The value's instruction, if it is an `op` that can be redone at this site without losing
 * precision. */
static inline const Inst *match(const Builder *b, Ref value, Op op)
{
    const Inst *inst = builder_inst(b, value);
    return inst->op == op && inst->precision <= b->site.precision ? inst : NULL;
}

/* The same, if nothing else uses the value. */
static inline const Inst *match_unshared(const Builder *b, Ref value, Op op)
{
    const Inst *inst = match(b, value, op);
    return inst && inst->flags & INST_UNSHARED ? inst : NULL;
}

/* For a rule that has found the result as a scalar. */
static inline Ref as_result(Builder *b, const Inst *in, Ref value)
{
    return build_splat(b, in->type, value);
}

/* Whether the value is a constant with `number` in every component. */
bool is_number(const Builder *b, Ref value, double number);

/* Whether it is a constant whose components all lie from `low` to `high`. */
bool is_constant_within(const Builder *b, Ref value, double low, double high);

/* Whether the magnitudes of a constant leave room to compute with it at the site's precision. */
bool is_moderate_constant(const Builder *b, Ref value);

/* Whether a rule may bring in a call of the op's function: a global can have taken its name. */
bool may_call(Builder *b, Op op);

#endif
