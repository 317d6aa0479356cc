/* fold_logic.c - rules for booleans, comparisons, selections and conversions. */
#include "ir/fold.h"

/* The operand of a NOT, or REF_NONE. */
static Ref complemented(const Builder *b, Ref value)
{
    const Inst *inst = builder_inst(b, value);
    return inst->op == OP_NOT ? inst->arg[0] : REF_NONE;
}

static Ref fold_not(Builder *b, const Inst *in)
{
    const Inst *inner = builder_inst(b, in->arg[0]);
    if (inner->op == OP_NOT) return inner->arg[0];
    if (in->type->kind != TYPE_SCALAR) return REF_NONE;
    Truth truth = builder_truth(b, in->arg[0]);
    if (truth != TRUTH_UNKNOWN) return build_number(b, in->type, truth == TRUTH_FALSE);
    if (!op_is_comparison(inner->op) || !builder_is_unshared(b, in->arg[0])) return REF_NONE;

    /* !(x < y) is how an author catches a NaN, so the order of floats is not turned round. */
    bool is_order = inner->op != OP_EQUAL && inner->op != OP_NOT_EQUAL;
    if (is_order && scalar_is_float(builder_type(b, inner->arg[0])->scalar)) return REF_NONE;
    b->site.precision = inner->precision;
    return build_binary(b, op_opposite(inner->op), inner->arg[0], inner->arg[1]);
}

static Ref fold_connective(Builder *b, const Inst *in)
{
    for (uint32_t i = 0; i < 2; i++) {
        Ref other = in->arg[!i];
        Truth truth = builder_truth(b, in->arg[i]);
        if (complemented(b, in->arg[i]) == other)
            return build_number(b, in->type, in->op != OP_AND);
        if (truth == TRUTH_UNKNOWN) continue;
        if (in->op == OP_XOR) return truth == TRUTH_TRUE ? build_unary(b, OP_NOT, other) : other;
        bool decides = (truth == TRUTH_TRUE) == (in->op == OP_OR);
        return decides ? build_number(b, in->type, in->op == OP_OR) : other;
    }
    if (in->arg[0] != in->arg[1]) return REF_NONE;
    return in->op == OP_XOR ? ir_zero(b->module, in->type) : in->arg[0];
}

/* any() and all() need not look at a repeat, or at a constant that does not decide. */
static Ref fold_reduction(Builder *b, const Inst *in)
{
    bool is_any = in->op == OP_ANY;
    uint32_t size = builder_type(b, in->arg[0])->rows;
    Component kept[4];
    uint32_t count = 0;
    for (uint32_t i = 0; i < size; i++) {
        Component component = component_of(b, in->arg[0], i);
        const Scalar *value = component_constant(b, component);
        if (value && value->bits == is_any) return build_number(b, in->type, is_any);
        if (!value && !(count && components_equal(b, component, kept[count - 1])))
            kept[count++] = component;
    }
    if (count == size || !count) return REF_NONE;
    Ref fewer = build_from_components(b, kept, count);
    return count == 1 ? fewer : build_op(b, in->op, in->type, &fewer, 1);
}

/* v == bvec(true) -> all(v), v == bvec(false) -> !any(v), and their opposites. */
static Ref fold_whole_comparison(Builder *b, const Inst *in)
{
    const Type *type = builder_type(b, in->arg[0]);
    if (type->kind != TYPE_VECTOR || type->scalar != SCALAR_BOOL) return REF_NONE;
    Op reduction = is_number(b, in->arg[1], 1)   ? OP_ALL
                   : is_number(b, in->arg[1], 0) ? OP_ANY
                                                 : OP_NONE;
    if (reduction == OP_NONE || !may_call(b, reduction)) return REF_NONE;
    Ref result = build_op(b, reduction, in->type, in->arg, 1);
    return (reduction == OP_ALL) == (in->op == OP_ALL_EQUAL) ? result
                                                             : build_unary(b, OP_NOT, result);
}

/* A value that is one of two constants. */
typedef struct Choice {
    Ref condition;
    Ref if_true;
    Ref if_false;
} Choice;

static bool match_choice(Builder *b, Ref value, Choice *choice)
{
    const Inst *inst = builder_inst(b, value);
    if (inst->type->kind != TYPE_SCALAR) return false;
    if (inst->op == OP_CONVERT && builder_type(b, inst->arg[0])->scalar == SCALAR_BOOL) {
        *choice =
            (Choice){inst->arg[0], build_number(b, inst->type, 1), ir_zero(b->module, inst->type)};
        return true;
    }
    if (inst->op != OP_SELECT) return false;
    *choice = (Choice){inst->arg[2], inst->arg[1], inst->arg[0]};
    return builder_constant(b, choice->if_true) && builder_constant(b, choice->if_false);
}

static Ref fold_comparison(Builder *b, const Inst *in)
{
    Ref x = in->arg[0];
    Ref y = in->arg[1];
    ScalarKind compared = builder_type(b, x)->scalar;
    /* x != x is how an author tests for NaN. */
    if (x == y && !scalar_is_float(compared))
        return build_number(b, in->type,
                            in->op == OP_EQUAL || in->op == OP_LESS_EQUAL ||
                                in->op == OP_GREATER_EQUAL);
    if (in->type->kind != TYPE_SCALAR) return REF_NONE;
    if (!builder_constant(b, y))
        return builder_constant(b, x) ? build_binary(b, op_swapped(in->op), y, x) : REF_NONE;

    if (compared == SCALAR_BOOL)
        return is_number(b, y, in->op == OP_EQUAL) ? x : build_unary(b, OP_NOT, x);
    const Inst *negation = match(b, x, OP_NEG);
    if (negation && scalar_is_float(compared))
        return build_binary(b, op_swapped(in->op), negation->arg[0], build_unary(b, OP_NEG, y));
    Choice choice;
    if (!match_choice(b, x, &choice)) return REF_NONE;
    Ref if_true = build_binary(b, in->op, choice.if_true, y);
    return build_select(b, choice.condition, if_true, build_binary(b, in->op, choice.if_false, y));
}

static Ref fold_boolean_select(Builder *b, Ref condition, Ref if_true, Ref if_false)
{
    if (if_true == condition || is_number(b, if_true, 1))
        return build_binary(b, OP_OR, condition, if_false);
    if (if_false == condition || is_number(b, if_false, 0))
        return build_binary(b, OP_AND, condition, if_true);
    if (is_number(b, if_true, 0))
        return build_binary(b, OP_AND, build_unary(b, OP_NOT, condition), if_false);
    if (is_number(b, if_false, 1))
        return build_binary(b, OP_OR, build_unary(b, OP_NOT, condition), if_true);
    return REF_NONE;
}

static Ref fold_select(Builder *b, const Inst *in)
{
    Ref if_false = in->arg[0];
    Ref if_true = in->arg[1];
    Ref condition = in->arg[2];
    if (if_false == if_true) return as_result(b, in, if_true);
    if (complemented(b, condition))
        return build_select(b, complemented(b, condition), if_false, if_true);
    if (builder_type(b, condition)->kind != TYPE_SCALAR) return REF_NONE;
    Truth truth = builder_truth(b, condition);
    if (truth != TRUTH_UNKNOWN) return as_result(b, in, truth == TRUTH_TRUE ? if_true : if_false);

    for (uint32_t i = 0; i < 2; i++) {
        const Inst *inner = builder_inst(b, in->arg[i]);
        if (inner->op != OP_SELECT || inner->arg[2] != condition) continue;
        return as_result(
            b, in,
            build_select(b, condition, i ? inner->arg[1] : if_true, i ? if_false : inner->arg[0]));
    }
    if (in->type == type_scalar(SCALAR_BOOL))
        return fold_boolean_select(b, condition, if_true, if_false);
    if (in->type->kind == TYPE_SCALAR && is_number(b, if_true, 1) &&
        if_false == ir_zero(b->module, in->type))
        return build_convert(b, condition, in->type->scalar);
    return REF_NONE;
}

/* Whether converting from one kind to the other can be undone. */
static bool is_lossless(ScalarKind from, ScalarKind to)
{
    if (from == SCALAR_BOOL) return true;
    if (scalar_is_integer(from) && scalar_is_integer(to))
        return scalar_is_64_bit(to) >= scalar_is_64_bit(from);
    return to == SCALAR_DOUBLE && !scalar_is_64_bit(from);
}

static Ref fold_conversion(Builder *b, const Inst *in)
{
    const Inst *inner = builder_inst(b, in->arg[0]);
    if (inner->type == in->type) return in->arg[0];
    if (inner->op != in->op) return REF_NONE;
    Ref original = inner->arg[0];
    ScalarKind from = builder_type(b, original)->scalar;
    if (in->op == OP_CONVERT && from == SCALAR_BOOL)
        return build_convert(b, original, in->type->scalar);
    bool undoes = in->op == OP_BITCAST || is_lossless(from, inner->type->scalar);
    return from == in->type->scalar && undoes ? original : REF_NONE;
}

Ref fold_logic(Builder *b, const Inst *in)
{
    switch (in->op) {
    case OP_NOT: return fold_not(b, in);
    case OP_AND:
    case OP_OR:
    case OP_XOR: return fold_connective(b, in);
    case OP_ANY:
    case OP_ALL: return fold_reduction(b, in);
    case OP_ALL_EQUAL:
    case OP_ANY_UNEQUAL: return fold_whole_comparison(b, in);
    case OP_SELECT: return fold_select(b, in);
    case OP_CONVERT:
    case OP_BITCAST: return fold_conversion(b, in);
    default: return op_is_comparison(in->op) ? fold_comparison(b, in) : REF_NONE;
    }
}
