/* eval_linear.c - the geometric and matrix functions (GLSL 4.60 sections 8.5 and 8.6), on
 * constants.
 *
 * Each is computed in doubles by the specification's formula, and its result rounded once. */
#include "lang/eval_real.h"

/* A vector is one column. */
typedef struct Matrix {
    uint32_t columns;
    uint32_t rows;
    double at[4][4]; /* by column, then by row */
} Matrix;

static Matrix matrix_from_constant(Constant constant)
{
    const Type *type = constant.type;
    Matrix m = {.columns = type->columns, .rows = type->rows};
    for (uint32_t i = 0; i < type->components; i++)
        m.at[i / m.rows][i % m.rows] = scalar_real(type->scalar, constant.value[i]);
    return m;
}

static Matrix matrix_from_real(double value)
{
    return (Matrix){1, 1, {{value}}};
}

static Matrix transposed(const Matrix *m)
{
    Matrix result = {.columns = m->rows, .rows = m->columns};
    for (uint32_t column = 0; column < m->columns; column++)
        for (uint32_t row = 0; row < m->rows; row++)
            result.at[row][column] = m->at[column][row];
    return result;
}

static Matrix product(const Matrix *a, const Matrix *b)
{
    Matrix result = {.columns = b->columns, .rows = a->rows};
    for (uint32_t column = 0; column < b->columns; column++) {
        for (uint32_t row = 0; row < a->rows; row++) {
            /* Starting from the first term keeps the sign of a zero. */
            double sum = a->at[0][row] * b->at[column][0];
            for (uint32_t k = 1; k < a->columns; k++)
                sum += a->at[k][row] * b->at[column][k];
            result.at[column][row] = sum;
        }
    }
    return result;
}

static double dot(const Matrix *a, const Matrix *b)
{
    Matrix row = transposed(a);
    return product(&row, b).at[0][0];
}

static Matrix scaled(const Matrix *vector, double factor)
{
    Matrix result = *vector;
    for (uint32_t i = 0; i < vector->rows; i++)
        result.at[0][i] *= factor;
    return result;
}

/* a - factor * b */
static Matrix minus_multiple(const Matrix *a, double factor, const Matrix *b)
{
    Matrix result = *a;
    for (uint32_t i = 0; i < a->rows; i++)
        result.at[0][i] -= factor * b->at[0][i];
    return result;
}

static Matrix normalized(const Matrix *vector)
{
    double length = sqrt(dot(vector, vector));
    Matrix result = *vector;
    for (uint32_t i = 0; i < vector->rows; i++)
        result.at[0][i] /= length;
    return result;
}

static Matrix cross(const double *a, const double *b)
{
    Matrix result = {.columns = 1, .rows = 3};
    for (uint32_t i = 0; i < 3; i++)
        result.at[0][i] = a[(i + 1) % 3] * b[(i + 2) % 3] - b[(i + 1) % 3] * a[(i + 2) % 3];
    return result;
}

static Matrix refracted(const Matrix *incident, const Matrix *normal, double eta)
{
    double cosine = dot(normal, incident);
    double k = 1 - eta * eta * (1 - cosine * cosine);
    if (k < 0) return (Matrix){.columns = 1, .rows = incident->rows};
    Matrix bent = scaled(incident, eta);
    return minus_multiple(&bent, eta * cosine + sqrt(k), normal);
}

static double determinant(const Matrix *m);

/* The signed determinant of what is left without one column and one row. */
static double cofactor(const Matrix *m, uint32_t column, uint32_t row)
{
    Matrix minor = {.columns = m->columns - 1, .rows = m->rows - 1};
    for (uint32_t c = 0; c < minor.columns; c++)
        for (uint32_t r = 0; r < minor.rows; r++)
            minor.at[c][r] = m->at[c + (c >= column)][r + (r >= row)];
    return (column + row) % 2 ? -determinant(&minor) : determinant(&minor);
}

static double determinant(const Matrix *m)
{
    if (m->rows == 1) return m->at[0][0];
    double sum = 0;
    for (uint32_t row = 0; row < m->rows; row++)
        sum += m->at[0][row] * cofactor(m, 0, row);
    return sum;
}

static Matrix inverted(const Matrix *m)
{
    double whole = determinant(m);
    Matrix result = *m;
    for (uint32_t i = 0; i < m->columns; i++)
        for (uint32_t j = 0; j < m->rows; j++)
            result.at[j][i] = cofactor(m, i, j) / whole;
    return result;
}

static Matrix apply(Op op, const Matrix *x)
{
    Matrix first = x[0];
    switch (op) {
    case OP_DISTANCE: first = minus_multiple(&x[0], 1, &x[1]); /* fall through */
    case OP_LENGTH: return matrix_from_real(sqrt(dot(&first, &first)));
    case OP_DOT: return matrix_from_real(dot(&x[0], &x[1]));
    case OP_CROSS: return cross(x[0].at[0], x[1].at[0]);
    case OP_NORMALIZE: return normalized(&x[0]);
    case OP_FACEFORWARD: return dot(&x[2], &x[1]) < 0 ? x[0] : scaled(&x[0], -1);
    case OP_REFLECT: return minus_multiple(&x[0], 2 * dot(&x[1], &x[0]), &x[1]);
    case OP_REFRACT: return refracted(&x[0], &x[1], x[2].at[0][0]);
    case OP_MATMUL:
        if (first.columns == 1) first = transposed(&x[0]); /* a vector on the left is a row */
        return product(&first, &x[1]);
    case OP_OUTER_PRODUCT: {
        Matrix row = transposed(&x[1]);
        return product(&x[0], &row);
    }
    case OP_TRANSPOSE: return transposed(&x[0]);
    case OP_DETERMINANT: return matrix_from_real(determinant(&x[0]));
    default: return inverted(&x[0]);
    }
}

bool eval_linear_algebra(Op op, const Type *type, const Constant *args, Scalar *result)
{
    if (op < OP_LENGTH || op > OP_INVERSE) return false;
    Matrix operands[3] = {0};
    for (uint32_t i = 0; i < op_info(op)->arg_count; i++)
        operands[i] = matrix_from_constant(args[i]);
    Matrix value = apply(op, operands);
    for (uint32_t column = 0; column < value.columns; column++)
        for (uint32_t row = 0; row < value.rows; row++)
            *result++ = real_to_scalar(type->scalar, value.at[column][row]);
    return true;
}
