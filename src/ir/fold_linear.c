/* fold_linear.c - rules for the geometric functions and for matrices.  All but those for transposes
 * are inexact: they drop products with zero, or change the order of a sum. */
#include "ir/fold.h"

static bool is_zero_at(const Builder *b, Ref vector, uint32_t index)
{
    const Scalar *value = component_constant(b, component_of(b, vector, index));
    return value && scalar_as_double(builder_type(b, vector)->scalar, *value) == 0;
}

/* The components in which neither vector is zero. */
static Swizzle nonzero_components(const Builder *b, Ref x, Ref y)
{
    Swizzle kept = SWIZZLE_EMPTY;
    for (uint32_t i = 0; i < builder_type(b, x)->rows; i++) {
        if (!is_zero_at(b, x, i) && !is_zero_at(b, y, i)) kept = swizzle_append(kept, i);
    }
    return kept;
}

static Ref build_dot(Builder *b, Ref x, Ref y)
{
    return build_op(b, OP_DOT, type_scalar(builder_type(b, x)->scalar), (Ref[]){x, y}, 2);
}

/* A value as `body * scale`, where the body has its type and the scale is a scalar. */
typedef struct Scaled {
    Ref body;
    Ref scale;
} Scaled;

static bool match_scaled(const Builder *b, Ref value, Scaled *scaled)
{
    const Inst *product = match_unshared(b, value, OP_MUL);
    if (!product || product->type->kind == TYPE_SCALAR || b->site.precision == PRECISION_LOW ||
        b->site.precision == PRECISION_MEDIUM)
        return false; /* the scale may be there to keep the body in range */
    bool scale_is_first = builder_type(b, product->arg[0])->kind == TYPE_SCALAR;
    *scaled = (Scaled){product->arg[scale_is_first], product->arg[!scale_is_first]};
    return builder_type(b, scaled->scale)->kind == TYPE_SCALAR &&
           (!builder_constant(b, scaled->scale) || is_moderate_constant(b, scaled->scale));
}

/* f(-x, y) -> -f(x, y) and f(x * s, y) -> f(x, y) * s, where f's result is the smaller. */
static Ref pull_out_scale(Builder *b, const Inst *in)
{
    for (uint32_t i = 0; i < 2 && in->arg[0] != in->arg[1]; i++) {
        if (builder_type(b, in->arg[i])->components <= in->type->components) continue;
        Ref args[2] = {in->arg[0], in->arg[1]};
        const Inst *negation = match_unshared(b, args[i], OP_NEG);
        Scaled scaled = {0};
        if (!negation && !match_scaled(b, args[i], &scaled)) continue;
        args[i] = negation ? negation->arg[0] : scaled.body;
        Ref result = build_op(b, in->op, in->type, args, 2);
        return negation ? build_unary(b, OP_NEG, result)
                        : build_binary(b, OP_MUL, result, scaled.scale);
    }
    return REF_NONE;
}

static Ref fold_dot(Builder *b, const Inst *in)
{
    Ref x = in->arg[0];
    Ref y = in->arg[1];
    if (builder_type(b, x)->kind == TYPE_SCALAR) return build_binary(b, OP_MUL, x, y);
    Swizzle kept = nonzero_components(b, x, y);
    if (kept == SWIZZLE_EMPTY) return ir_zero(b->module, in->type);
    if (swizzle_count(kept) == builder_type(b, x)->rows) return pull_out_scale(b, in);
    Ref fewer = build_swizzle(b, x, kept);
    return build_dot(b, fewer, build_swizzle(b, y, kept));
}

static Ref fold_length(Builder *b, const Inst *in)
{
    Ref x = in->arg[0];
    if (builder_type(b, x)->kind == TYPE_SCALAR)
        return may_call(b, OP_ABS) ? build_unary(b, OP_ABS, x) : REF_NONE;
    const Inst *inner = match(b, x, OP_NEG);
    if (!inner) inner = match(b, x, OP_ABS);
    if (inner) return build_op(b, OP_LENGTH, in->type, inner->arg, 1);
    Swizzle kept = nonzero_components(b, x, x);
    if (kept == SWIZZLE_EMPTY || swizzle_count(kept) == builder_type(b, x)->rows) return REF_NONE;
    return build_op(b, OP_LENGTH, in->type, (Ref[]){build_swizzle(b, x, kept)}, 1);
}

static Ref fold_distance(Builder *b, const Inst *in)
{
    if (!may_call(b, OP_LENGTH)) return REF_NONE;
    for (uint32_t i = 0; i < 2; i++) {
        if (is_number(b, in->arg[i], 0)) return build_op(b, OP_LENGTH, in->type, &in->arg[!i], 1);
    }
    return REF_NONE;
}

static Ref fold_normalize(Builder *b, const Inst *in)
{
    Ref x = in->arg[0];
    const Inst *inner = builder_inst(b, x);
    Ref unsigned_x = inner->op == OP_NEG ? inner->arg[0] : x;
    if (builder_inst(b, unsigned_x)->op == OP_NORMALIZE &&
        builder_inst(b, unsigned_x)->precision >= b->site.precision)
        return x;
    Scaled scaled;
    if (match_scaled(b, x, &scaled) && is_constant_within(b, scaled.scale, 1.0 / 1024, 1024))
        return build_op(b, OP_NORMALIZE, in->type, &scaled.body, 1);
    return REF_NONE;
}

/* ---- Matrices ---- */

static Ref build_product(Builder *b, Ref x, Ref y)
{
    const Type *left = builder_type(b, x);
    const Type *right = builder_type(b, y);
    const Type *type = left->kind == TYPE_VECTOR
                           ? type_vector(left->scalar, right->columns)
                           : type_matrix(left->scalar, right->columns, left->rows);
    return build_op(b, OP_MATMUL, type, (Ref[]){x, y}, 2);
}

/* (A * B) * v -> A * (B * v), and the same from the other side. */
static Ref apply_in_turn(Builder *b, const Inst *in, uint32_t matrix_side)
{
    const Inst *inner = match_unshared(b, in->arg[matrix_side], OP_MATMUL);
    if (!inner || !rules_allow(b->rules, OPT_REASSOCIATE)) return REF_NONE;
    if (matrix_side == 0)
        return build_product(b, inner->arg[0], build_product(b, inner->arg[1], in->arg[1]));
    return build_product(b, build_product(b, in->arg[0], inner->arg[0]), inner->arg[1]);
}

/* The zeros that are known in a column of a matrix, as a bit for each row. */
static uint32_t zeros_in_column(const Builder *b, Ref matrix, uint32_t column)
{
    const Inst *inst = builder_inst(b, matrix);
    uint32_t rows = inst->type->rows;
    uint32_t zeros = 0;
    for (uint32_t row = 0; row < rows; row++) {
        bool is_zero = inst->op == OP_CONSTRUCT && is_zero_at(b, inst->arg[column], row);
        if (inst->op == OP_CONSTANT)
            is_zero = scalar_as_double(inst->type->scalar, inst->value[column * rows + row]) == 0;
        zeros |= (uint32_t)is_zero << row;
    }
    return zeros;
}

/* Whether a quarter or more of the terms of matrix * vector, or vector * matrix, are
 * known zeros. */
static bool is_sparse(const Builder *b, const Inst *in, uint32_t matrix_side)
{
    Ref matrix = in->arg[matrix_side];
    const Type *type = builder_type(b, matrix);
    uint32_t count = 0;
    for (uint32_t column = 0; column < type->columns; column++) {
        uint32_t zeros = zeros_in_column(b, matrix, column);
        for (uint32_t row = 0; row < type->rows; row++)
            count += zeros >> row & 1 ||
                     is_zero_at(b, in->arg[!matrix_side], matrix_side ? row : column);
    }
    return 4 * count >= type->components;
}

/* The product is written out, so that the rules for vectors see every term. */
Ref build_product_components(Builder *b, Ref x, Ref y, Swizzle wanted)
{
    Ref terms[4] = {REF_NONE};
    if (builder_type(b, x)->kind == TYPE_VECTOR) {
        uint32_t count = swizzle_count(wanted);
        for (uint32_t i = 0; i < count; i++)
            terms[i] = build_dot(b, x, build_part(b, y, swizzle_get(wanted, i)));
        if (count == 1) return terms[0];
        return build_op(b, OP_CONSTRUCT, type_vector(builder_type(b, x)->scalar, count), terms,
                        count);
    }
    Ref sum = REF_NONE;
    for (uint32_t i = 0; i < builder_type(b, x)->columns; i++) {
        Ref column = build_swizzle(b, build_part(b, x, i), wanted);
        Ref term = build_binary(b, OP_MUL, column, build_part(b, y, i));
        sum = i ? build_binary(b, OP_ADD, sum, term) : term;
    }
    return sum;
}

static bool is_identity(const Builder *b, Ref matrix)
{
    const Scalar *value = builder_constant(b, matrix);
    const Type *type = builder_type(b, matrix);
    if (!value || type->rows != type->columns) return false;
    for (uint32_t i = 0; i < type->components; i++) {
        if (scalar_as_double(type->scalar, value[i]) != (i % (type->rows + 1U) == 0)) return false;
    }
    return true;
}

static Ref fold_product(Builder *b, const Inst *in)
{
    for (uint32_t i = 0; i < 2; i++) {
        if (is_identity(b, in->arg[i])) return in->arg[!i];
        if (is_number(b, in->arg[i], 0)) return ir_zero(b->module, in->type);
    }
    if (in->type->kind != TYPE_VECTOR) return REF_NONE;
    uint32_t matrix_side = builder_type(b, in->arg[1])->kind == TYPE_MATRIX;
    const Inst *transposed = match(b, in->arg[matrix_side], OP_TRANSPOSE);
    if (transposed)
        return matrix_side ? build_product(b, transposed->arg[0], in->arg[0])
                           : build_product(b, in->arg[1], transposed->arg[0]);
    Ref folded = apply_in_turn(b, in, matrix_side);
    if (!folded) folded = pull_out_scale(b, in);
    if (folded || !rules_allow(b->rules, OPT_COMPONENTS) || !may_call(b, OP_DOT)) return folded;
    return is_sparse(b, in, matrix_side)
               ? build_product_components(b, in->arg[0], in->arg[1],
                                          swizzle_range(0, in->type->rows))
               : REF_NONE;
}

Ref fold_linear(Builder *b, const Inst *in)
{
    if (in->op == OP_TRANSPOSE && match(b, in->arg[0], OP_TRANSPOSE))
        return builder_inst(b, in->arg[0])->arg[0];
    if (!may_round(b, in)) return REF_NONE;
    switch (in->op) {
    case OP_DOT: return fold_dot(b, in);
    case OP_LENGTH: return fold_length(b, in);
    case OP_DISTANCE: return fold_distance(b, in);
    case OP_NORMALIZE: return fold_normalize(b, in);
    case OP_MATMUL: return fold_product(b, in);
    default: return REF_NONE;
    }
}
