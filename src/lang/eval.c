/* eval.c - constructors, conversions, and the operations that work one component at a time.
 *
 * Integers of every kind are computed in 64 bits and cut to their width at the end.  Functions such
 * as sin() are computed as doubles and rounded once. */
#include "lang/eval_real.h"

#include <float.h>

enum { MOST_OPERANDS = 4 };

static uint32_t width_of(ScalarKind kind)
{
    return scalar_is_64_bit(kind) ? 64 : 32;
}

static Scalar cut_to(ScalarKind kind, uint64_t value)
{
    return (Scalar){scalar_is_64_bit(kind) ? value : (uint32_t)value};
}

/* With its sign extended, if it has one. */
static uint64_t widen(ScalarKind kind, Scalar value)
{
    return kind == SCALAR_INT ? (uint64_t)(int64_t)scalar_int(value) : value.bits;
}

static Scalar real_to_integer(double value, ScalarKind to)
{
    uint64_t sign_bit = UINT64_C(1) << (width_of(to) - 1);
    double half_range = (double)sign_bit;
    double end = scalar_is_signed_integer(to) ? half_range : 2 * half_range;
    if (!(value >= -half_range && value < end)) return (Scalar){sign_bit};
    return cut_to(to, value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value);
}

Scalar eval_convert(Scalar value, ScalarKind from, ScalarKind to)
{
    if (from == to) return value;
    if (scalar_is_float(from)) {
        double real = scalar_real(from, value);
        if (to == SCALAR_BOOL) return scalar_from_bool(real != 0);
        return scalar_is_float(to) ? real_to_scalar(to, real) : real_to_integer(real, to);
    }

    uint64_t wide = widen(from, value);
    bool is_signed = scalar_is_signed_integer(from);
    switch (to) {
    case SCALAR_BOOL: return scalar_from_bool(wide != 0);
    case SCALAR_FLOAT: return scalar_from_float(is_signed ? (float)(int64_t)wide : (float)wide);
    case SCALAR_DOUBLE: return scalar_from_double(is_signed ? (double)(int64_t)wide : (double)wide);
    default: return cut_to(to, wide);
    }
}

/* Integers. */

static bool integer_less(ScalarKind kind, uint64_t a, uint64_t b)
{
    return scalar_is_signed_integer(kind) ? (int64_t)a < (int64_t)b : a < b;
}

static uint64_t integer_min(ScalarKind kind, uint64_t a, uint64_t b)
{
    return integer_less(kind, b, a) ? b : a;
}

static uint64_t integer_max(ScalarKind kind, uint64_t a, uint64_t b)
{
    return integer_less(kind, a, b) ? b : a;
}

static uint64_t integer_divide(ScalarKind kind, uint64_t a, uint64_t b)
{
    if (b == 0) return 0;
    if (!scalar_is_signed_integer(kind)) return a / b;
    return (int64_t)b == -1 ? 0 - a : (uint64_t)((int64_t)a / (int64_t)b);
}

static uint64_t shift_right(ScalarKind kind, uint64_t value, uint32_t count)
{
    return integer_less(kind, value, 0) ? ~(~value >> count) : value >> count;
}

/* The low bits of a field; no field is wider than 32. */
static uint64_t field_mask(uint64_t bits)
{
    return (UINT64_C(1) << MIN(bits, 32)) - 1;
}

static uint64_t bitfield_extract(ScalarKind kind, uint64_t value, uint64_t offset, uint64_t bits)
{
    uint64_t mask = field_mask(bits);
    uint64_t field = shift_right(kind, value, offset & 31) & mask;
    bool is_negative = kind == SCALAR_INT && (field & ~(mask >> 1));
    return is_negative ? field | ~mask : field;
}

static uint64_t bitfield_insert(uint64_t base, uint64_t insert, uint64_t offset, uint64_t bits)
{
    uint64_t mask = field_mask(bits) << (offset & 31);
    return (base & ~mask) | (insert << (offset & 31) & mask);
}

static uint64_t reverse_bits(uint64_t value)
{
    uint64_t reversed = 0;
    for (uint32_t i = 0; i < 32; i++)
        reversed |= (value >> i & 1) << (31 - i);
    return reversed;
}

static uint64_t count_bits(uint32_t value)
{
    uint64_t count = 0;
    for (; value; value &= value - 1)
        count++;
    return count;
}

/* -1 if there is none. */
static uint64_t highest_bit(uint64_t value)
{
    uint64_t index = UINT64_MAX;
    for (; value; value >>= 1)
        index++;
    return index;
}

/* Booleans are integers of one bit here. */
static uint64_t integer_op(Op op, ScalarKind kind, const uint64_t *x)
{
    uint32_t shift = (uint32_t)x[1] & (width_of(kind) - 1);
    bool is_negative = integer_less(kind, x[0], 0);
    switch (op) {
    case OP_NEG: return 0 - x[0];
    case OP_ADD: return x[0] + x[1];
    case OP_SUB: return x[0] - x[1];
    case OP_MUL: return x[0] * x[1];
    case OP_DIV: return integer_divide(kind, x[0], x[1]);
    case OP_REM: return x[1] ? x[0] - integer_divide(kind, x[0], x[1]) * x[1] : 0;
    case OP_BIT_NOT: return ~x[0];
    case OP_NOT: return !x[0];
    case OP_BIT_AND:
    case OP_AND: return x[0] & x[1];
    case OP_BIT_OR:
    case OP_OR: return x[0] | x[1];
    case OP_BIT_XOR:
    case OP_XOR: return x[0] ^ x[1];
    case OP_SHIFT_LEFT: return x[0] << shift;
    case OP_SHIFT_RIGHT: return shift_right(kind, x[0], shift);
    case OP_LESS: return integer_less(kind, x[0], x[1]);
    case OP_LESS_EQUAL: return !integer_less(kind, x[1], x[0]);
    case OP_GREATER: return integer_less(kind, x[1], x[0]);
    case OP_GREATER_EQUAL: return !integer_less(kind, x[0], x[1]);
    case OP_EQUAL: return x[0] == x[1];
    case OP_NOT_EQUAL: return x[0] != x[1];
    case OP_ABS: return is_negative ? 0 - x[0] : x[0];
    case OP_SIGN: return is_negative ? UINT64_MAX : x[0] != 0;
    case OP_MIN: return integer_min(kind, x[0], x[1]);
    case OP_MAX: return integer_max(kind, x[0], x[1]);
    case OP_CLAMP: return integer_min(kind, integer_max(kind, x[0], x[1]), x[2]);
    case OP_MIN3: return integer_min(kind, integer_min(kind, x[0], x[1]), x[2]);
    case OP_MAX3: return integer_max(kind, integer_max(kind, x[0], x[1]), x[2]);
    case OP_MID3:
        return integer_max(kind, integer_min(kind, x[0], x[1]),
                           integer_min(kind, integer_max(kind, x[0], x[1]), x[2]));
    case OP_BITFIELD_EXTRACT: return bitfield_extract(kind, x[0], x[1], x[2]);
    case OP_BITFIELD_INSERT: return bitfield_insert(x[0], x[1], x[2], x[3]);
    case OP_BITFIELD_REVERSE: return reverse_bits(x[0]);
    case OP_BIT_COUNT: return count_bits((uint32_t)x[0]);
    case OP_FIND_LSB: return highest_bit(x[0] & (0 - x[0]));
    case OP_FIND_MSB: return highest_bit(is_negative ? ~x[0] : x[0]);
    default: return 0;
    }
}

/* Floats and doubles.  A function that the specification defines by a formula rounds each step. */

static double real_mod(ScalarKind kind, double x, double y)
{
    return x - real_round(kind, y * floor(real_round(kind, x / y)));
}

static double real_mix(ScalarKind kind, double x, double y, double a)
{
    return real_round(kind, x * real_round(kind, 1 - a)) + real_round(kind, y * a);
}

static double real_smoothstep(ScalarKind kind, double low, double high, double x)
{
    double ratio = real_round(kind, real_round(kind, x - low) / real_round(kind, high - low));
    double t = real_clamp(ratio, 0, 1);
    return real_round(kind, t * t) * real_round(kind, 3 - 2 * t);
}

/* Section 8.3 lets a subnormal result be flushed to zero, and conformance tests expect that. */
static double real_ldexp(ScalarKind kind, double x, int exponent)
{
    double result = ldexp(x, exponent);
    return fabs(result) < (kind == SCALAR_FLOAT ? FLT_MIN : DBL_MIN) ? copysign(0, x) : result;
}

static double real_op(Op op, ScalarKind kind, const double *x)
{
    const double pi = 3.14159265358979323846;
    switch (op) {
    case OP_ADD: return x[0] + x[1];
    case OP_SUB: return x[0] - x[1];
    case OP_MUL: return x[0] * x[1];
    case OP_DIV: return x[0] / x[1];
    case OP_LESS: return x[0] < x[1];
    case OP_LESS_EQUAL: return x[0] <= x[1];
    case OP_GREATER: return x[0] > x[1];
    case OP_GREATER_EQUAL: return x[0] >= x[1];
    case OP_EQUAL: return x[0] == x[1];
    case OP_NOT_EQUAL: return x[0] != x[1];
    case OP_IS_NAN: return isnan(x[0]) != 0;
    case OP_IS_INF: return isinf(x[0]) != 0;
    case OP_RADIANS: return x[0] * real_round(kind, pi / 180);
    case OP_DEGREES: return x[0] * real_round(kind, 180 / pi);
    case OP_SIN: return sin(x[0]);
    case OP_COS: return cos(x[0]);
    case OP_TAN: return tan(x[0]);
    case OP_ASIN: return asin(x[0]);
    case OP_ACOS: return acos(x[0]);
    case OP_ATAN: return atan(x[0]);
    case OP_ATAN2: return atan2(x[0], x[1]);
    case OP_SINH: return sinh(x[0]);
    case OP_COSH: return cosh(x[0]);
    case OP_TANH: return tanh(x[0]);
    case OP_ASINH: return asinh(x[0]);
    case OP_ACOSH: return acosh(x[0]);
    case OP_ATANH: return atanh(x[0]);
    case OP_POW: return pow(x[0], x[1]);
    case OP_EXP: return exp(x[0]);
    case OP_LOG: return log(x[0]);
    case OP_EXP2: return exp2(x[0]);
    case OP_LOG2: return log2(x[0]);
    case OP_SQRT: return sqrt(x[0]);
    case OP_INVERSE_SQRT: return 1 / sqrt(x[0]);
    case OP_SIGN: return (x[0] > 0) - (x[0] < 0);
    case OP_FLOOR: return floor(x[0]);
    case OP_TRUNC: return trunc(x[0]);
    case OP_ROUND:
    case OP_ROUND_EVEN: return rint(x[0]);
    case OP_CEIL: return ceil(x[0]);
    case OP_FRACT: return x[0] - floor(x[0]);
    case OP_MOD: return real_mod(kind, x[0], x[1]);
    case OP_MIN: return real_min(x[0], x[1]);
    case OP_MAX: return real_max(x[0], x[1]);
    case OP_CLAMP: return real_clamp(x[0], x[1], x[2]);
    case OP_MIX: return real_mix(kind, x[0], x[1], x[2]);
    case OP_STEP: return x[1] < x[0] ? 0 : 1;
    case OP_SMOOTHSTEP: return real_smoothstep(kind, x[0], x[1], x[2]);
    case OP_FMA:
        return kind == SCALAR_FLOAT ? fmaf((float)x[0], (float)x[1], (float)x[2])
                                    : fma(x[0], x[1], x[2]);
    case OP_LDEXP: return real_ldexp(kind, x[0], (int)x[1]);
    case OP_MIN3: return real_min(real_min(x[0], x[1]), x[2]);
    case OP_MAX3: return real_max(real_max(x[0], x[1]), x[2]);
    case OP_MID3: return real_max(real_min(x[0], x[1]), real_min(real_max(x[0], x[1]), x[2]));
    default: return 0;
    }
}

/* A scalar operand stands for every component. */
static Scalar component_of(Constant operand, uint32_t index)
{
    return operand.value[operand.type->components == 1 ? 0 : index];
}

static Scalar eval_real_component(Op op, ScalarKind to, const Constant *args, uint32_t index)
{
    ScalarKind kind = args[0].type->scalar;
    uint64_t sign_bit = UINT64_C(1) << (width_of(kind) - 1);
    if (op == OP_NEG) return (Scalar){component_of(args[0], index).bits ^ sign_bit};
    if (op == OP_ABS) return (Scalar){component_of(args[0], index).bits & ~sign_bit};

    double x[MOST_OPERANDS] = {0};
    for (uint32_t i = 0; i < op_info(op)->arg_count; i++) {
        Scalar operand = component_of(args[i], index);
        bool is_exponent = args[i].type->scalar == SCALAR_INT;
        x[i] = is_exponent ? scalar_int(operand) : scalar_real(kind, operand);
    }
    double value = real_op(op, kind, x);
    return to == SCALAR_BOOL ? scalar_from_bool(value != 0) : real_to_scalar(to, value);
}

static Scalar eval_component(Op op, ScalarKind to, const Constant *args, uint32_t index)
{
    ScalarKind kind = args[0].type->scalar;
    if (op == OP_SELECT) return component_of(args[component_of(args[2], index).bits], index);
    if (op == OP_CONVERT) return eval_convert(component_of(args[0], index), kind, to);
    if (op == OP_BITCAST) return component_of(args[0], index);
    if (scalar_is_float(kind)) return eval_real_component(op, to, args, index);

    uint64_t x[MOST_OPERANDS] = {0};
    for (uint32_t i = 0; i < op_info(op)->arg_count; i++)
        x[i] = widen(args[i].type->scalar, component_of(args[i], index));
    return cut_to(to, integer_op(op, kind, x));
}

/* Aggregates. */

/* Whether `holds` is true of each pair of components of two values of a type. */
static bool all_pairs(const Type *type, const Scalar *a, const Scalar *b,
                      bool (*holds)(ScalarKind kind, Scalar a, Scalar b))
{
    if (type_is_basic(type)) {
        for (uint32_t i = 0; i < type->components; i++)
            if (!holds(type->scalar, a[i], b[i])) return false;
        return true;
    }
    uint32_t offset = 0;
    for (uint32_t i = 0; i < type_part_count(type); i++) {
        const Type *part = type_part(type, i);
        if (!all_pairs(part, a + offset, b + offset, holds)) return false;
        offset += part->components;
    }
    return true;
}

static bool are_equal(ScalarKind kind, Scalar a, Scalar b)
{
    if (!scalar_is_float(kind)) return a.bits == b.bits;
    return scalar_real(kind, a) == scalar_real(kind, b);
}

static bool first_is_finite(ScalarKind kind, Scalar a, Scalar b)
{
    (void)b;
    return !scalar_is_float(kind) || isfinite(scalar_real(kind, a));
}

bool constant_is_finite(Constant constant)
{
    return !(constant.type->traits & HOLDS_FLOAT) ||
           all_pairs(constant.type, constant.value, constant.value, first_is_finite);
}

static uint32_t count_true(Constant vector)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < vector.type->components; i++)
        count += scalar_uint(vector.value[i]);
    return count;
}

bool eval_op(Op op, const Type *type, const Constant *args, Scalar *result)
{
    if (op_is_by_component(op)) {
        for (uint32_t i = 0; i < type->components; i++)
            result[i] = eval_component(op, type->scalar, args, i);
        return true;
    }

    switch (op) {
    case OP_ANY: *result = scalar_from_bool(count_true(args[0]) != 0); return true;
    case OP_ALL: *result = scalar_from_bool(count_true(args[0]) == args[0].type->rows); return true;
    case OP_ALL_EQUAL:
    case OP_ANY_UNEQUAL: {
        bool is_equal = all_pairs(args[0].type, args[0].value, args[1].value, are_equal);
        *result = scalar_from_bool(is_equal == (op == OP_ALL_EQUAL));
        return true;
    }
    case OP_DFDX:
    case OP_DFDY:
    case OP_FWIDTH: memset(result, 0, type->components * sizeof *result); return true;
    default:
        if (op >= OP_PACK_UNORM_2X16 && op <= OP_UNPACK_UINT_2X32)
            return eval_packing(op, args[0].value, result);
        return eval_linear_algebra(op, type, args, result);
    }
}

/* Section 5.4.2: a scalar fills the diagonal, and another matrix is laid over the identity. */
static void construct_matrix(const Type *type, Constant from, Scalar *result)
{
    const Type *source = from.type;
    bool from_matrix = source->kind == TYPE_MATRIX;
    Scalar diagonal = from_matrix ? real_to_scalar(type->scalar, 1)
                                  : eval_convert(from.value[0], source->scalar, type->scalar);
    for (uint32_t column = 0; column < type->columns; column++) {
        for (uint32_t row = 0; row < type->rows; row++) {
            if (from_matrix && column < source->columns && row < source->rows)
                *result++ = eval_convert(from.value[column * source->rows + row], source->scalar,
                                         type->scalar);
            else
                *result++ = column == row ? diagonal : (Scalar){0};
        }
    }
}

void eval_constructor(const Type *type, const Constant *args, uint32_t count, Scalar *result)
{
    if (count == 1 && type->kind == TYPE_MATRIX && args[0].type->kind != TYPE_VECTOR) {
        construct_matrix(type, args[0], result);
        return;
    }

    uint32_t filled = 0;
    for (const Constant *arg = args; arg < args + count; arg++) {
        ScalarKind to = type_is_basic(type) ? type->scalar : arg->type->scalar;
        for (uint32_t i = 0; i < arg->type->components && filled < type->components; i++)
            result[filled++] = eval_convert(arg->value[i], arg->type->scalar, to);
    }
    /* Only one scalar can leave a vector unfilled. */
    for (; filled < type->components; filled++)
        result[filled] = result[0];
}

double scalar_as_double(ScalarKind kind, Scalar value)
{
    if (kind == SCALAR_FLOAT) return scalar_float(value);
    return scalar_double(eval_convert(value, kind, SCALAR_DOUBLE));
}
