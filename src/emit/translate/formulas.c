/* formulas.c - the built-in functions of GLSL 4.60 sections 8.1 to 8.6, and the operators on
 * integers, from what GLSL 1.10 and ES 1.00 have.  Rounding and choosing are exact; the rest
 * follows the definitions from which section 4.7.1 lets a driver compute them. */
#include "emit/expand.h"
#include "emit/translate/translator.h"

#include <float.h>

Ref build_with_number(Builder *b, Op op, Ref x, double number)
{
    return build_binary(b, op, x, build_number(b, type_scalar(builder_type(b, x)->scalar), number));
}

static Ref number_minus(Builder *b, double number, Ref x)
{
    Ref minuend = build_number(b, type_scalar(builder_type(b, x)->scalar), number);
    return build_binary(b, OP_SUB, minuend, x);
}

/* 1 where the comparison holds and 0 elsewhere, of x's scalar kind. */
static Ref one_if(Builder *b, Ref x, Op comparison, double number)
{
    return build_convert(b, build_with_number(b, comparison, x, number),
                         builder_type(b, x)->scalar);
}

/* ---- Choosing ---- */

static Ref component(Builder *b, Ref x, uint32_t index)
{
    return builder_type(b, x)->kind == TYPE_SCALAR ? x : build_part(b, x, index);
}

static Ref choose(Builder *b, Ref condition, Ref if_true, Ref if_false)
{
    uint32_t size = builder_type(b, condition)->rows;
    if (size == 1) return build_select(b, condition, if_true, if_false);
    Ref parts[4] = {0};
    for (uint32_t i = 0; i < size; i++) {
        Ref test = build_part(b, condition, i);
        Ref taken = component(b, if_true, i);
        parts[i] = build_select(b, test, taken, component(b, if_false, i));
    }
    const Type *type = type_vector(builder_type(b, if_true)->scalar, size);
    return build_op(b, OP_CONSTRUCT, type, parts, size);
}

static Ref extreme(Builder *b, Op op, Ref x, Ref y)
{
    uint32_t size = MAX(builder_type(b, x)->rows, builder_type(b, y)->rows);
    Ref parts[4] = {0};
    for (uint32_t i = 0; i < size; i++) {
        Ref left = component(b, x, i);
        Ref right = component(b, y, i);
        Ref test = build_binary(b, op == OP_MIN ? OP_LESS : OP_GREATER, right, left);
        parts[i] = build_select(b, test, right, left);
    }
    if (size == 1) return parts[0];
    return build_op(b, OP_CONSTRUCT, type_vector(builder_type(b, x)->scalar, size), parts, size);
}

static Ref integer_sign(Builder *b, Ref x)
{
    Ref positive = one_if(b, x, OP_GREATER, 0);
    return build_binary(b, OP_SUB, positive, one_if(b, x, OP_LESS, 0));
}

/* ---- Rounding ---- */

static Ref with_sign_of(Builder *b, Ref x, Ref size)
{
    return build_binary(b, OP_MUL, build_unary(b, OP_SIGN, x), size);
}

static Ref truncated(Builder *b, Ref x)
{
    return with_sign_of(b, x, build_unary(b, OP_FLOOR, build_unary(b, OP_ABS, x)));
}

/* floor(x + 0.5) would round the sum first.  round() may take a half either way, and drivers take
 * it to the even side too. */
static Ref rounded(Builder *b, Ref x)
{
    Ref below = build_unary(b, OP_FLOOR, x);
    Ref rest = build_binary(b, OP_SUB, x, below);
    Ref is_odd = build_with_number(b, OP_MOD, below, 2);
    Ref tie = build_binary(b, OP_MUL, one_if(b, rest, OP_EQUAL, 0.5), is_odd);
    Ref up = build_binary(b, OP_ADD, one_if(b, rest, OP_GREATER, 0.5), tie);
    return build_binary(b, OP_ADD, below, up);
}

static Ref split_fraction(Builder *b, Ref x, Ref whole_place)
{
    Ref whole = truncated(b, x);
    build_store(b, whole_place, SWIZZLE_EMPTY, whole);
    return build_binary(b, OP_SUB, x, whole);
}

/* In two steps, since 2 to the power of the whole exponent may be too large by itself. */
static Ref scaled_by_power(Builder *b, Ref x, Ref exponent)
{
    Ref half = build_with_number(b, OP_DIV, exponent, 2);
    Ref steps[] = {half, build_binary(b, OP_SUB, exponent, half)};
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        x = build_binary(b, OP_MUL, x,
                         build_unary(b, OP_EXP2, build_convert(b, steps[i], SCALAR_FLOAT)));
    return x;
}

/* ---- The hyperbolic functions ---- */

static Ref half_of_powers(Builder *b, Op op, Ref x)
{
    Ref rising = build_unary(b, OP_EXP, x);
    Ref falling = build_unary(b, OP_EXP, build_unary(b, OP_NEG, x));
    return build_with_number(b, OP_MUL, build_binary(b, op, rising, falling), 0.5);
}

/* (1 - x) / (1 + x) */
static Ref ratio_about_one(Builder *b, Ref x)
{
    Ref difference = number_minus(b, 1, x);
    return build_binary(b, OP_DIV, difference, build_with_number(b, OP_ADD, x, 1));
}

/* Of a power that only falls, so that nothing overflows. */
static Ref hyperbolic_tangent(Builder *b, Ref x)
{
    Ref exponent = build_with_number(b, OP_MUL, build_unary(b, OP_ABS, x), -2);
    return with_sign_of(b, x, ratio_about_one(b, build_unary(b, OP_EXP, exponent)));
}

/* log(x + sqrt(x * x + addend)) */
static Ref area(Builder *b, Ref x, double addend)
{
    Ref square = build_with_number(b, OP_ADD, build_binary(b, OP_MUL, x, x), addend);
    return build_unary(b, OP_LOG, build_binary(b, OP_ADD, x, build_unary(b, OP_SQRT, square)));
}

/* ---- Matrices ---- */

static Ref entry(Builder *b, Ref matrix, uint32_t column, uint32_t row)
{
    return build_part(b, build_part(b, matrix, column), row);
}

static uint32_t lowest_bit(uint32_t mask)
{
    uint32_t bit = 0;
    while (!(mask >> bit & 1))
        bit++;
    return bit;
}

/* The determinant of some columns and as many rows.  The builder shares equal minors. */
static Ref minor_of(Builder *b, Ref matrix, uint32_t columns, uint32_t rows)
{
    uint32_t column = lowest_bit(columns);
    uint32_t other_columns = columns & (columns - 1);
    Ref sum = REF_NONE;
    bool subtracts = false;
    for (uint32_t left = rows; left; left &= left - 1, subtracts = !subtracts) {
        uint32_t row = lowest_bit(left);
        Ref term = entry(b, matrix, column, row);
        if (other_columns)
            term = build_binary(b, OP_MUL, term,
                                minor_of(b, matrix, other_columns, rows & ~(1U << row)));
        sum = sum ? build_binary(b, subtracts ? OP_SUB : OP_ADD, sum, term) : term;
    }
    return sum;
}

static uint32_t every_column(const Builder *b, Ref matrix)
{
    return (1U << builder_type(b, matrix)->columns) - 1;
}

static Ref cofactor(Builder *b, Ref matrix, uint32_t column, uint32_t row)
{
    uint32_t all = every_column(b, matrix);
    Ref value = minor_of(b, matrix, all & ~(1U << column), all & ~(1U << row));
    return (column + row) % 2 ? build_unary(b, OP_NEG, value) : value;
}

static Ref determinant(Builder *b, Ref matrix)
{
    return minor_of(b, matrix, every_column(b, matrix), every_column(b, matrix));
}

typedef Ref EntryMaker(Builder *b, Ref matrix, uint32_t column, uint32_t row);

static Ref transposed(Builder *b, const Type *type, Ref matrix, EntryMaker *make)
{
    Ref columns[4] = {0};
    for (uint32_t i = 0; i < type->columns; i++) {
        Ref entries[4] = {0};
        for (uint32_t k = 0; k < type->rows; k++)
            entries[k] = make(b, matrix, k, i);
        columns[i] = build_op(b, OP_CONSTRUCT, type_part(type, 0), entries, type->rows);
    }
    return build_op(b, OP_CONSTRUCT, type, columns, type->columns);
}

static Ref inverse(Builder *b, Ref matrix)
{
    Ref adjugate = transposed(b, builder_type(b, matrix), matrix, cofactor);
    return build_binary(b, OP_DIV, adjugate, determinant(b, matrix));
}

Ref formula_for(Builder *b, const Inst *inst)
{
    const Ref *arg = inst->arg;
    if (inst->type->traits & HOLDS_64_BITS) return REF_NONE;
    switch (inst->op) {
    case OP_SELECT: return choose(b, arg[2], arg[1], arg[0]);
    case OP_ABS: return build_binary(b, OP_MUL, arg[0], integer_sign(b, arg[0]));
    case OP_SIGN: return integer_sign(b, arg[0]);
    case OP_MIN:
    case OP_MAX: return extreme(b, inst->op, arg[0], arg[1]);
    case OP_CLAMP: return extreme(b, OP_MIN, extreme(b, OP_MAX, arg[0], arg[1]), arg[2]);
    case OP_MIN3:
    case OP_MAX3:
    case OP_MID3: return expand_trinary(b, inst->op, arg);
    case OP_TRUNC: return truncated(b, arg[0]);
    case OP_ROUND:
    case OP_ROUND_EVEN: return rounded(b, arg[0]);
    case OP_MODF: return split_fraction(b, arg[0], arg[1]);
    case OP_LDEXP: return scaled_by_power(b, arg[0], arg[1]);
    case OP_FMA: return build_binary(b, OP_ADD, build_binary(b, OP_MUL, arg[0], arg[1]), arg[2]);
    case OP_IS_NAN: return build_binary(b, OP_NOT_EQUAL, arg[0], arg[0]);
    case OP_IS_INF:
        b->site.precision = PRECISION_HIGH;
        return build_with_number(b, OP_GREATER, build_unary(b, OP_ABS, arg[0]), FLT_MAX);
    case OP_SINH: return half_of_powers(b, OP_SUB, arg[0]);
    case OP_COSH: return half_of_powers(b, OP_ADD, arg[0]);
    case OP_TANH: return hyperbolic_tangent(b, arg[0]);
    case OP_ASINH: return with_sign_of(b, arg[0], area(b, build_unary(b, OP_ABS, arg[0]), 1));
    case OP_ACOSH: return area(b, arg[0], -1);
    case OP_ATANH:
        return build_with_number(b, OP_MUL, build_unary(b, OP_LOG, ratio_about_one(b, arg[0])),
                                 -0.5);
    case OP_OUTER_PRODUCT: return expand_by_columns(b, inst, arg);
    case OP_TRANSPOSE: return transposed(b, inst->type, arg[0], entry);
    case OP_DETERMINANT: return determinant(b, arg[0]);
    case OP_INVERSE: return inverse(b, arg[0]);
    case OP_FTRANSFORM: return build_op(b, OP_MATMUL, inst->type, arg, 2);
    case OP_NOISE: return ir_zero(b->module, inst->type); /* section 8.15 */
    default: return REF_NONE;
    }
}

/* ---- Operators ---- */

static Ref remainder_of(Builder *b, Ref x, Ref y)
{
    return build_binary(b, OP_SUB, x, build_binary(b, OP_MUL, y, build_binary(b, OP_DIV, x, y)));
}

/* Rounds down, whichever way the driver's division does. */
static Ref floor_quotient(Builder *b, Ref x, Ref y)
{
    Ref quotient = build_binary(b, OP_DIV, x, y);
    return build_binary(b, OP_SUB, quotient, one_if(b, remainder_of(b, x, y), OP_LESS, 0));
}

/* For each component n of a constant, 2 to the n; or, for a mask of low bits, n + 1.  REF_NONE if
 * there is no such `int`. */
static Ref power_of_two(Builder *b, Ref constant, bool is_mask)
{
    const Scalar *value = builder_constant(b, constant);
    const Type *type = builder_type(b, constant);
    Scalar powers[4] = {0};
    for (uint32_t i = 0; value && i < type->rows; i++) {
        uint64_t n = value[i].bits;
        if (is_mask ? n & (n + 1) || n >> 30 : n > 30) return REF_NONE;
        powers[i].bits = is_mask ? n + 1 : UINT64_C(1) << n;
    }
    return value ? ir_constant(b->module, type_with_scalar(type, SCALAR_INT), powers) : REF_NONE;
}

Ref formula_for_operator(Builder *b, const Inst *inst)
{
    if (inst->type->scalar != SCALAR_INT) return REF_NONE;
    Ref x = inst->arg[0];
    if (inst->op == OP_BIT_NOT) return number_minus(b, -1, x);
    Ref y = inst->arg[1];
    if (inst->op == OP_REM) return remainder_of(b, x, y);
    if (inst->op == OP_BIT_AND && builder_constant(b, x)) {
        x = y;
        y = inst->arg[0];
    }
    Ref power = power_of_two(b, y, inst->op == OP_BIT_AND);
    if (!power) return REF_NONE;
    switch (inst->op) {
    case OP_SHIFT_LEFT: return build_binary(b, OP_MUL, x, power);
    case OP_SHIFT_RIGHT: return floor_quotient(b, x, power);
    case OP_BIT_AND:
        return build_binary(b, OP_SUB, x,
                            build_binary(b, OP_MUL, power, floor_quotient(b, x, power)));
    default: return REF_NONE;
    }
}
