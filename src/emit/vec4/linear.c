/* linear.c - geometric functions and matrices (GLSL 4.60 sections 8.5 and 8.6). */
#include "emit/vec4/select.h"

/* A vector is one column. */
typedef struct Matrix {
    uint32_t count;
    Vec columns[4];
} Matrix;

/* One that the instruction lacks has no columns. */
static Matrix operand(Selector *s, const Inst *inst, uint32_t index)
{
    Vec zero = vec_number(s->g, 0);
    Matrix matrix = {0, {zero, zero, zero, zero}};
    if (index >= inst->arg_count) return matrix;
    const Type *type = selector_inst(s, inst->arg[index])->type;
    matrix.count = type->columns;
    for (size_t i = 0; i < matrix.count; i++)
        matrix.columns[i] =
            vec_read(s->g, select_value(s, inst->arg[index]) + i * type->rows, type->rows);
    return matrix;
}

static Vec length(Generator *g, Vec x)
{
    if (x->size == 1) return vec_abs(g, x);
    return vec_operate(g, OP_SQRT, SCALAR_FLOAT, (Vec[3]){vec_dot(g, x, x)});
}

static Vec rotated(Generator *g, Vec x, uint32_t by)
{
    return vec_read(g, (Atom[]){x->at[by], x->at[(by + 1) % 3], x->at[(by + 2) % 3]}, 3);
}

static Vec cross(Generator *g, Vec x, Vec y)
{
    Vec product = vec_mul(g, rotated(g, x, 2), rotated(g, y, 1));
    return vec_mad(g, rotated(g, x, 1), rotated(g, y, 2), vec_negated(g, product));
}

static Vec refract(Generator *g, Vec incident, Vec normal, Vec eta)
{
    Vec cosine = vec_dot(g, normal, incident);
    Vec minus_sine_squared = vec_mad(g, cosine, cosine, vec_number(g, -1));
    Vec k = vec_mad(g, vec_mul(g, eta, eta), minus_sine_squared, vec_number(g, 1));
    Vec along = vec_mad(g, eta, cosine, vec_operate(g, OP_SQRT, SCALAR_FLOAT, (Vec[3]){k}));
    Vec ray = vec_mad(g, vec_negated(g, along), normal, vec_mul(g, eta, incident));
    return vec_select(g, vec_compare(g, OP_LESS, k, vec_number(g, 0)), vec_number(g, 0), ray);
}

static Vec geometric(Generator *g, Op op, Vec x, Vec y, Vec z)
{
    switch (op) {
    case OP_LENGTH: return length(g, x);
    case OP_DISTANCE: return length(g, vec_sub(g, x, y));
    case OP_DOT: return vec_dot(g, x, y);
    case OP_CROSS: return cross(g, x, y);
    case OP_NORMALIZE: return vec_mul(g, x, vec_unary(g, SHALE_VEC4_RSQ, vec_dot(g, x, x)));
    case OP_FACEFORWARD:
        return vec_select(g, vec_compare(g, OP_LESS, vec_dot(g, z, y), vec_number(g, 0)), x,
                          vec_negated(g, x));
    case OP_REFLECT: return vec_mad(g, vec_mul(g, vec_dot(g, y, x), vec_number(g, -2)), y, x);
    default: return refract(g, x, y, z);
    }
}

/* ---- Matrices ---- */

static Vec transform(Generator *g, const Matrix *matrix, Vec x)
{
    Vec sum = NULL;
    for (uint32_t i = 0; i < matrix->count; i++) {
        if (atom_is(x->at[i], 0) && !g->is_precise) continue;
        Vec weight = vec_scalar(g, x->at[i]);
        sum = sum ? vec_mad(g, matrix->columns[i], weight, sum)
                  : vec_mul(g, matrix->columns[i], weight);
    }
    return sum ? sum : vec_number(g, 0);
}

/* Without one column and one row. */
static Matrix submatrix(Generator *g, const Matrix *matrix, uint32_t column, uint32_t row)
{
    Matrix rest = {.count = matrix->count - 1};
    for (uint32_t i = 0; i < rest.count; i++) {
        Atom kept[3];
        for (uint32_t j = 0; j < rest.count; j++)
            kept[j] = matrix->columns[i + (i >= column)]->at[j + (j >= row)];
        rest.columns[i] = vec_read(g, kept, rest.count);
    }
    return rest;
}

static Vec determinant(Generator *g, const Matrix *matrix);

static Atom cofactor(Generator *g, const Matrix *matrix, uint32_t column, uint32_t row)
{
    Matrix rest = submatrix(g, matrix, column, row);
    Atom minor = determinant(g, &rest)->at[0];
    return (column + row) % 2 ? atom_negated(minor) : minor;
}

static Vec determinant(Generator *g, const Matrix *matrix)
{
    const Vec *columns = matrix->columns;
    if (matrix->count == 1) return columns[0];
    if (matrix->count == 3) return vec_dot(g, columns[0], cross(g, columns[1], columns[2]));
    Vec sum = NULL;
    for (uint32_t row = 0; row < matrix->count; row++) {
        Vec term = vec_mul(g, vec_scalar(g, columns[0]->at[row]),
                           vec_scalar(g, cofactor(g, matrix, 0, row)));
        sum = row ? vec_add(g, term, sum) : term;
    }
    return sum;
}

/* A column of the result.  `scale` is the reciprocal of the determinant, for an inverse. */
static Vec matrix_column(Generator *g, Op op, const Matrix *x, const Matrix *y, uint32_t column,
                         Vec scale)
{
    if (op == OP_OUTER_PRODUCT)
        return vec_mul(g, x->columns[0], vec_scalar(g, y->columns[0]->at[column]));
    bool is_product = op == OP_MATMUL || op == OP_FTRANSFORM;
    if (is_product && x->count > 1) return transform(g, x, y->columns[column]);
    Atom result[4];
    uint32_t size = is_product ? y->count : x->count;
    for (uint32_t i = 0; i < size; i++)
        result[i] = is_product           ? vec_dot(g, x->columns[0], y->columns[i])->at[0]
                    : op == OP_TRANSPOSE ? x->columns[i]->at[column]
                                         : cofactor(g, x, i, column);
    return vec_mul(g, vec_read(g, result, size), scale);
}

bool select_linear(Selector *s, const Inst *inst, Atom *result)
{
    Generator *g = s->g;
    Op op = inst->op;
    if ((op < OP_LENGTH || op > OP_INVERSE) && op != OP_FTRANSFORM) return false;
    Matrix x = operand(s, inst, 0);
    Matrix y = operand(s, inst, 1);
    uint32_t rows = inst->type->rows;
    if (op <= OP_REFRACT) {
        Vec z = operand(s, inst, 2).columns[0];
        vec_write(result, rows, geometric(g, op, x.columns[0], y.columns[0], z));
    } else if (op == OP_DETERMINANT) {
        vec_write(result, 1, determinant(g, &x));
    } else {
        Vec scale =
            op == OP_INVERSE ? vec_unary(g, SHALE_VEC4_RCP, determinant(g, &x)) : vec_number(g, 1);
        for (uint32_t i = 0; i < inst->type->columns; i++)
            vec_write(result + (size_t)i * rows, rows, matrix_column(g, op, &x, &y, i, scale));
    }
    return true;
}
