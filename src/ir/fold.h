/* fold.h - the builder's rules, and what they share.
 *
 * A rule looks at an instruction that is about to be made, and returns an equal value of the same
 * type, or REF_NONE.  It builds whatever it needs through the builder, at the same site, and only
 * ever simplifies, so folding ends. */
#ifndef SHALE_IR_FOLD_H
#define SHALE_IR_FOLD_H

#include "ir/builder.h"

Ref fold(Builder *b, const Inst *in);

Ref fold_constants(Builder *b, const Inst *in);
Ref fold_move(Builder *b, const Inst *in);

/* Finds or adds an instruction that no rule improves, after setting its precision. */
Ref builder_keep(Builder *b, Inst *in);

/* Adds an instruction as it is, with a copy of its operands. */
Ref builder_append(Builder *b, const Inst *inst);

/* One scalar: a component of a vector, or a scalar value itself. */
typedef struct Component {
    Ref source;
    uint32_t index;
} Component;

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

/* Whether a rule may change the bits of this instruction's result. */
static inline bool may_round(const Builder *b, const Inst *in)
{
    return !scalar_is_float(in->type->scalar) || !(b->rules.exact || b->site.is_precise);
}

#endif
