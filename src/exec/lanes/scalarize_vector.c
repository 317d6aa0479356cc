/* scalarize_vector.c - packing, geometry and matrices (GLSL 4.60 sections 8.4 to 8.6). */
#include "exec/lanes/maths.h"
#include "exec/lanes/scalarizer.h"

#include <assert.h>

enum { MOST_ROWS = 4, ALL_ROWS = (1 << MOST_ROWS) - 1 };

/* Packing.  `count` fields fill 32 bits, the first lowest. */

static LaneValue pack_normalized(LaneBuilder *b, const LaneValue *x, uint32_t count, bool is_signed)
{
    uint32_t width = 32 / count;
    uint32_t mask = (1U << width) - 1;
    LaneValue packed = lane_int(b, 0);
    for (uint32_t i = 0; i < count; i++) {
        LaneValue clamped =
            lane_clamp(b, x[i], lane_float(b, is_signed ? -1 : 0), lane_float(b, 1));
        LaneValue scaled = lane_mul(b, clamped, lane_float(b, (float)(mask >> is_signed)));
        LaneValue field =
            lane_and(b, lane_cast(b, LANE_NEAREST, LANE_I32, scaled), lane_uint(b, mask));
        packed = lane_or(b, packed, lane_shift(b, LANE_SHL, field, i * width));
    }
    return packed;
}

static void unpack_normalized(LaneBuilder *b, LaneValue packed, uint32_t count, bool is_signed,
                              LaneValue *result)
{
    uint32_t width = 32 / count;
    LaneValue largest = lane_float(b, (float)(((1U << width) - 1) >> is_signed));
    for (uint32_t i = 0; i < count; i++) {
        LaneValue at_top = lane_shift(b, LANE_SHL, packed, 32 - (i + 1) * width);
        LaneValue field = lane_shift(b, is_signed ? LANE_SHR : LANE_USHR, at_top, 32 - width);
        result[i] = lane_div(b, lane_convert(b, LANE_F32, field), largest);
        if (is_signed) result[i] = lane_max(b, result[i], lane_float(b, -1));
    }
}

static void scalarize_packing(LaneBuilder *b, Op op, const LaneValue *x, LaneValue *result)
{
    switch (op) {
    case OP_PACK_UNORM_2X16: *result = pack_normalized(b, x, 2, false); break;
    case OP_PACK_SNORM_2X16: *result = pack_normalized(b, x, 2, true); break;
    case OP_PACK_UNORM_4X8: *result = pack_normalized(b, x, 4, false); break;
    case OP_PACK_SNORM_4X8: *result = pack_normalized(b, x, 4, true); break;
    case OP_UNPACK_UNORM_2X16: unpack_normalized(b, *x, 2, false, result); break;
    case OP_UNPACK_SNORM_2X16: unpack_normalized(b, *x, 2, true, result); break;
    case OP_UNPACK_UNORM_4X8: unpack_normalized(b, *x, 4, false, result); break;
    case OP_UNPACK_SNORM_4X8: unpack_normalized(b, *x, 4, true, result); break;
    case OP_PACK_HALF_2X16:
        *result = lane_or(b, lane_float_to_half(b, x[0]),
                          lane_shift(b, LANE_SHL, lane_float_to_half(b, x[1]), 16));
        break;
    case OP_UNPACK_HALF_2X16:
        result[0] = lane_half_to_float(b, *x);
        result[1] = lane_half_to_float(b, lane_shift(b, LANE_USHR, *x, 16));
        break;
    case OP_PACK_DOUBLE_2X32: *result = lane_bitcast(b, LANE_F64, lane_join(b, x[0], x[1])); break;
    case OP_PACK_INT_2X32:
    case OP_PACK_UINT_2X32: *result = lane_join(b, x[0], x[1]); break;
    default:
        result[0] = lane_low(b, lane_bitcast(b, LANE_I64, *x));
        result[1] = lane_high(b, lane_bitcast(b, LANE_I64, *x));
    }
}

/* Geometry. */

/* The values of `x` are `stride` apart, so that it can be a row of a matrix. */
static LaneValue strided_dot(LaneShader *s, const LaneValue *x, uint32_t stride, const LaneValue *y,
                             uint32_t count)
{
    LaneValue sum = lane_mul(s->b, x[0], y[0]);
    for (uint32_t i = 1; i < count; i++)
        sum = scalarize_add(s, sum, lane_mul(s->b, x[i * stride], y[i]));
    return sum;
}

static LaneValue dot(LaneShader *s, LaneOperand x, LaneOperand y)
{
    return strided_dot(s, x.value, 1, y.value, x.type->rows);
}

static LaneValue length(LaneShader *s, LaneOperand x)
{
    if (x.type->rows == 1) return lane_unary(s->b, LANE_ABS, *x.value);
    LaneValue square = dot(s, x, x);
    if (s->is_narrow) square = scalarize_narrow(s, x.type->scalar, square); /* may overflow */
    return lane_unary(s->b, LANE_SQRT, square);
}

static LaneValue distance(LaneShader *s, LaneOperand x, LaneOperand y)
{
    LaneValue difference[MOST_ROWS] = {0};
    for (uint32_t i = 0; i < x.type->rows; i++)
        difference[i] = lane_sub(s->b, x.value[i], y.value[i]);
    return length(s, (LaneOperand){x.type, difference});
}

static void normalize(LaneShader *s, LaneOperand x, LaneValue *result)
{
    LaneBuilder *b = s->b;
    LaneValue size = length(s, x);
    LaneValue scale = lane_div(b, lane_number(b, lane_type(b, size), 1), size);
    for (uint32_t i = 0; i < x.type->rows; i++)
        result[i] = s->fuses && x.type->rows > 1 ? lane_mul(b, x.value[i], scale)
                                                 : lane_div(b, x.value[i], size);
}

static void cross(LaneShader *s, const LaneValue *x, const LaneValue *y, LaneValue *result)
{
    for (uint32_t i = 0; i < 3; i++)
        result[i] = scalarize_subtract(s, lane_mul(s->b, x[(i + 1) % 3], y[(i + 2) % 3]),
                                       lane_mul(s->b, y[(i + 1) % 3], x[(i + 2) % 3]));
}

static LaneValue is_negative(LaneBuilder *b, LaneValue x)
{
    return lane_less(b, x, lane_number(b, lane_type(b, x), 0));
}

static void face_forward(LaneShader *s, const LaneOperand *args, LaneValue *result)
{
    LaneValue faces = is_negative(s->b, dot(s, args[2], args[1]));
    for (uint32_t i = 0; i < args[0].type->rows; i++)
        result[i] = lane_select(s->b, faces, args[0].value[i],
                                lane_unary(s->b, LANE_NEG, args[0].value[i]));
}

static void reflect(LaneShader *s, LaneOperand incident, LaneOperand normal, LaneValue *result)
{
    LaneValue cosine = dot(s, normal, incident);
    LaneValue factor = lane_add(s->b, cosine, cosine);
    for (uint32_t i = 0; i < incident.type->rows; i++)
        result[i] =
            scalarize_subtract(s, incident.value[i], lane_mul(s->b, factor, normal.value[i]));
}

static void refract(LaneShader *s, const LaneOperand *args, LaneValue *result)
{
    LaneBuilder *b = s->b;
    LaneValue cosine = dot(s, args[1], args[0]);
    LaneType type = lane_type(b, cosine);
    LaneValue eta = lane_convert(b, type, *args[2].value);
    LaneValue one = lane_number(b, type, 1);
    LaneValue sine_squared = scalarize_subtract(s, one, lane_mul(b, cosine, cosine));
    LaneValue k = scalarize_subtract(s, one, lane_mul(b, lane_mul(b, eta, eta), sine_squared));
    LaneValue factor = scalarize_add(s, lane_mul(b, eta, cosine), lane_unary(b, LANE_SQRT, k));
    for (uint32_t i = 0; i < args[0].type->rows; i++) {
        LaneValue bent = scalarize_subtract(s, lane_mul(b, eta, args[0].value[i]),
                                            lane_mul(b, factor, args[1].value[i]));
        result[i] = lane_select(b, is_negative(b, k), lane_number(b, type, 0), bent);
    }
}

/* Matrices, whose values are column after column. */

/* `x` has `rows` rows and `inner` columns, and `y` has `inner` rows and `columns` columns. */
static void multiply(LaneShader *s, const LaneOperand *args, uint32_t inner, LaneValue *result)
{
    uint32_t rows = args[0].type->components / inner;
    uint32_t columns = args[1].type->components / inner;
    for (uint32_t column = 0; column < columns; column++)
        for (uint32_t row = 0; row < rows; row++)
            *result++ =
                strided_dot(s, args[0].value + row, rows, args[1].value + column * inner, inner);
}

static void transpose(LaneOperand m, LaneValue *result)
{
    for (uint32_t row = 0; row < m.type->rows; row++)
        for (uint32_t column = 0; column < m.type->columns; column++)
            *result++ = m.value[column * m.type->rows + row];
}

/* Of the columns and rows in two sets of bits.  Value numbering shares the smaller minors. */
static LaneValue determinant(LaneShader *s, LaneOperand m, uint32_t columns, uint32_t rows)
{
    uint32_t column = 0;
    while (!(columns >> column & 1))
        column++;
    columns &= columns - 1;
    LaneValue sum = LANE_NONE;
    for (uint32_t row = 0, position = 0; row < m.type->rows; row++) {
        if (!(rows >> row & 1)) continue;
        LaneValue term = m.value[column * m.type->rows + row];
        if (!columns) return term;
        term = lane_mul(s->b, term, determinant(s, m, columns, rows & ~(1U << row)));
        sum = !sum           ? term
              : position % 2 ? scalarize_subtract(s, sum, term)
                             : scalarize_add(s, sum, term);
        position++;
    }
    return sum;
}

static uint32_t all_of(const Type *matrix)
{
    return ALL_ROWS >> (MOST_ROWS - matrix->rows);
}

static void invert(LaneShader *s, LaneOperand m, LaneValue *result)
{
    uint32_t all = all_of(m.type);
    LaneValue whole = determinant(s, m, all, all);
    for (uint32_t column = 0; column < m.type->rows; column++) {
        for (uint32_t row = 0; row < m.type->rows; row++) {
            LaneValue minor = determinant(s, m, all & ~(1U << row), all & ~(1U << column));
            if ((column + row) % 2) minor = lane_unary(s->b, LANE_NEG, minor);
            *result++ = lane_div(s->b, minor, whole);
        }
    }
}

void scalarize_vector(LaneShader *s, Op op, const LaneOperand *args, LaneValue *result)
{
    assert(op >= OP_PACK_UNORM_2X16 && op <= OP_INVERSE);
    switch (op) {
    case OP_LENGTH: *result = length(s, args[0]); break;
    case OP_DISTANCE: *result = distance(s, args[0], args[1]); break;
    case OP_DOT: *result = dot(s, args[0], args[1]); break;
    case OP_CROSS: cross(s, args[0].value, args[1].value, result); break;
    case OP_NORMALIZE: normalize(s, args[0], result); break;
    case OP_FACEFORWARD: face_forward(s, args, result); break;
    case OP_REFLECT: reflect(s, args[0], args[1], result); break;
    case OP_REFRACT: refract(s, args, result); break;
    case OP_MATMUL: multiply(s, args, args[1].type->rows, result); break;
    case OP_OUTER_PRODUCT: multiply(s, args, 1, result); break;
    case OP_TRANSPOSE: transpose(args[0], result); break;
    case OP_DETERMINANT:
        *result = determinant(s, args[0], all_of(args[0].type), all_of(args[0].type));
        break;
    case OP_INVERSE: invert(s, args[0], result); break;
    default: scalarize_packing(s->b, op, args[0].value, result);
    }
}
