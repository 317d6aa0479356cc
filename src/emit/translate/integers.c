/* integers.c - the functions that pack numbers and that work on bits (GLSL 4.60 sections 8.4 and
 * 8.8), from the operators of GLSL 1.30 and ES 3.00.  All give the bits that those
 * sections define. */
#include "emit/expand.h"
#include "emit/translate/translator.h"

static Ref masked(Builder *b, Ref x, uint32_t mask)
{
    return build_with_number(b, OP_BIT_AND, x, mask);
}

static Ref down(Builder *b, Ref x, uint32_t bits)
{
    return build_with_number(b, OP_SHIFT_RIGHT, x, bits);
}

static Ref up(Builder *b, Ref x, uint32_t bits)
{
    return build_with_number(b, OP_SHIFT_LEFT, x, bits);
}

static Ref unsigned_of(Builder *b, Ref x)
{
    return build_convert(b, x, SCALAR_UINT);
}

static Ref bits_as(Builder *b, Ref x, ScalarKind scalar)
{
    return build_op(b, OP_BITCAST, type_with_scalar(builder_type(b, x), scalar), &x, 1);
}

/* ---- Fields of bits ---- */

static Ref left_of_word(Builder *b, Ref bits)
{
    return build_binary(b, OP_SUB, build_number(b, builder_type(b, bits), 32), bits);
}

/* A shift by all 32 bits is undefined, so an empty field is a case of its own. */
static Ref unless_empty(Builder *b, Ref bits, Ref value)
{
    Ref zero = ir_zero(b->module, builder_type(b, value));
    return build_select(b, build_with_number(b, OP_EQUAL, bits, 0), zero, value);
}

static Ref extract_field(Builder *b, Ref x, Ref offset, Ref bits)
{
    Ref spare = left_of_word(b, bits);
    Ref top = build_binary(b, OP_SHIFT_LEFT, x, build_binary(b, OP_SUB, spare, offset));
    return unless_empty(b, bits, build_binary(b, OP_SHIFT_RIGHT, top, spare));
}

static Ref insert_field(Builder *b, Ref base, Ref field, Ref offset, Ref bits)
{
    Ref ones = build_number(b, type_scalar(SCALAR_UINT), UINT32_MAX);
    Ref low = build_binary(b, OP_SHIFT_RIGHT, ones, left_of_word(b, bits));
    Ref mask = unless_empty(b, bits, build_binary(b, OP_SHIFT_LEFT, low, offset));
    mask = build_convert(b, mask, builder_type(b, base)->scalar);
    Ref changes = build_binary(b, OP_BIT_XOR, base, build_binary(b, OP_SHIFT_LEFT, field, offset));
    return build_binary(b, OP_BIT_XOR, base, build_binary(b, OP_BIT_AND, changes, mask));
}

/* The lower half of each group of 2, 4, 8, 16 and 32 bits. */
static const uint32_t LOWER_HALVES[] = {0x55555555, 0x33333333, 0x0F0F0F0F, 0x00FF00FF, 0x0000FFFF};

/* Counts the bits by adding the halves of each group, or reverses them by swapping the halves. */
static Ref fold_halves(Builder *b, Ref x, bool reverses)
{
    for (uint32_t i = 0; i < COUNT_OF(LOWER_HALVES); i++) {
        Ref lower = masked(b, x, LOWER_HALVES[i]);
        Ref upper = masked(b, down(b, x, 1U << i), LOWER_HALVES[i]);
        x = build_binary(b, OP_ADD, reverses ? up(b, lower, 1U << i) : lower, upper);
    }
    return x;
}

static Ref count_bits(Builder *b, Ref x)
{
    return build_convert(b, fold_halves(b, unsigned_of(b, x), false), SCALAR_INT);
}

/* The bits below the lowest one are counted; all 32 of them mean -1. */
static Ref lowest_bit(Builder *b, Ref x)
{
    Ref others = build_unary(b, OP_BIT_NOT, x);
    Ref count =
        count_bits(b, build_binary(b, OP_BIT_AND, others, build_with_number(b, OP_SUB, x, 1)));
    return build_binary(b, OP_SUB, count, build_with_number(b, OP_MUL, down(b, count, 5), 33));
}

static Ref highest_bit(Builder *b, Ref x)
{
    if (builder_type(b, x)->scalar == SCALAR_INT)
        x = build_binary(b, OP_BIT_XOR, x, down(b, x, 31));
    for (uint32_t bits = 1; bits < 32; bits *= 2)
        x = build_binary(b, OP_BIT_OR, x, down(b, x, bits));
    return build_with_number(b, OP_SUB, count_bits(b, x), 1);
}

/* ---- Results of 64 bits ---- */

static Ref with_carry(Builder *b, Op op, const Ref *arg)
{
    Ref carry;
    Ref result = expand_with_carry(b, op, arg[0], arg[1], &carry);
    build_store(b, arg[2], SWIZZLE_EMPTY, carry);
    return result;
}

/* Long multiplication in digits of 16 bits.  The upper digits keep the sign, if there is one. */
static Ref multiply_wide(Builder *b, const Ref *arg)
{
    ScalarKind scalar = builder_type(b, arg[0])->scalar;
    Ref lower[2];
    Ref upper[2];
    for (int i = 0; i < 2; i++) {
        lower[i] = masked(b, arg[i], 0xFFFF);
        upper[i] = down(b, arg[i], 16);
    }
    Ref carry = down(b, unsigned_of(b, build_binary(b, OP_MUL, lower[0], lower[1])), 16);
    Ref middle = build_binary(b, OP_MUL, upper[0], lower[1]);
    middle = build_binary(b, OP_ADD, middle, build_convert(b, carry, scalar));
    Ref other = build_binary(b, OP_MUL, lower[0], upper[1]);
    other = build_binary(b, OP_ADD, other, masked(b, middle, 0xFFFF));
    Ref high = build_binary(b, OP_MUL, upper[0], upper[1]);
    high = build_binary(b, OP_ADD, high, down(b, middle, 16));
    high = build_binary(b, OP_ADD, high, down(b, other, 16));
    build_store(b, arg[2], SWIZZLE_EMPTY, high);
    build_store(b, arg[3], SWIZZLE_EMPTY, build_binary(b, OP_MUL, arg[0], arg[1]));
    return high;
}

/* ---- Packing ---- */

static uint32_t field_width(uint32_t count)
{
    return count == 2 ? 16 : 8;
}

/* The word with a field for each component, the first lowest. */
static Ref join_fields(Builder *b, Ref fields)
{
    uint32_t count = builder_type(b, fields)->rows;
    Ref word = build_part(b, fields, 0);
    for (uint32_t i = 1; i < count; i++)
        word = build_binary(b, OP_BIT_OR, word,
                            up(b, build_part(b, fields, i), i * field_width(count)));
    return word;
}

/* Each field goes to the top and comes down again, with its sign if the word has one. */
static Ref split_fields(Builder *b, Ref word, uint32_t count)
{
    Scalar shifts[4] = {0};
    for (uint32_t i = 0; i < count; i++)
        shifts[i] = scalar_from_uint(32 - (i + 1) * field_width(count));
    Ref shift = ir_constant(b->module, type_vector(SCALAR_INT, count), shifts);
    return down(b, build_binary(b, OP_SHIFT_LEFT, word, shift), 32 - field_width(count));
}

static uint32_t largest_field(uint32_t count, bool is_signed)
{
    return (1U << (field_width(count) - is_signed)) - 1;
}

static Ref pack_normalized(Builder *b, Ref x, bool is_signed)
{
    uint32_t count = builder_type(b, x)->rows;
    x = build_with_number(b, OP_MIN, build_with_number(b, OP_MAX, x, is_signed ? -1 : 0), 1);
    x = build_unary(b, OP_ROUND, build_with_number(b, OP_MUL, x, largest_field(count, is_signed)));
    Ref fields = unsigned_of(b, build_convert(b, x, SCALAR_INT));
    return join_fields(b, is_signed ? masked(b, fields, largest_field(count, false)) : fields);
}

static Ref unpack_normalized(Builder *b, Ref word, uint32_t count, bool is_signed)
{
    Ref fields = split_fields(b, is_signed ? build_convert(b, word, SCALAR_INT) : word, count);
    Ref x = build_with_number(b, OP_DIV, build_convert(b, fields, SCALAR_FLOAT),
                              largest_field(count, is_signed));
    return is_signed ? build_with_number(b, OP_MAX, x, -1) : x;
}

enum {
    FLOAT_INFINITY = 0x7F800000,
    FLOAT_OF_HALF_INFINITY = 0x47800000, /* 65536 */
    LEAST_HALF_EXPONENT = 113,           /* of a normal half, as a float has it */
};

/* The float with this biased exponent and no fraction. */
static Ref float_power(Builder *b, Ref exponent)
{
    return bits_as(b, up(b, exponent, 23), SCALAR_FLOAT);
}

/* Scaled so that a half's last place is 1, the number is rounded to its significand.  A carry out
 * of that goes into the exponent, as it should. */
static Ref pack_halves(Builder *b, Ref x)
{
    Ref bits = bits_as(b, x, SCALAR_UINT);
    Ref size = masked(b, bits, INT32_MAX);
    Ref nan = up(b, unsigned_of(b, build_with_number(b, OP_GREATER, size, FLOAT_INFINITY)), 9);
    size = build_with_number(b, OP_MIN, size, FLOAT_OF_HALF_INFINITY);
    Ref exponent = build_with_number(b, OP_MAX, down(b, size, 23), LEAST_HALF_EXPONENT);
    Ref reversed = build_number(b, type_scalar(SCALAR_UINT), 2 * 127 + 10);
    Ref scale = float_power(b, build_binary(b, OP_SUB, reversed, exponent));
    Ref scaled = build_binary(b, OP_MUL, bits_as(b, size, SCALAR_FLOAT), scale);
    Ref half = unsigned_of(b, build_unary(b, OP_ROUND_EVEN, scaled));
    half = build_binary(b, OP_ADD, half,
                        up(b, build_with_number(b, OP_SUB, exponent, LEAST_HALF_EXPONENT), 10));
    half = build_binary(b, OP_BIT_OR, half, masked(b, down(b, bits, 16), 0x8000));
    return join_fields(b, build_binary(b, OP_BIT_OR, half, nan));
}

static Ref unpack_halves(Builder *b, Ref word)
{
    Ref halves = split_fields(b, word, 2);
    Ref size = masked(b, halves, 0x7FFF);
    Ref exponent = build_with_number(b, OP_MAX, down(b, size, 10), 1);
    Ref significand =
        build_binary(b, OP_SUB, size, up(b, build_with_number(b, OP_SUB, exponent, 1), 10));
    Ref scale = float_power(b, build_with_number(b, OP_ADD, exponent, 127 - 15 - 10));
    Ref value = build_binary(b, OP_MUL, build_convert(b, significand, SCALAR_FLOAT), scale);
    Ref is_special = unsigned_of(b, build_with_number(b, OP_EQUAL, exponent, 31));
    Ref bits = bits_as(b, value, SCALAR_UINT);
    bits =
        build_binary(b, OP_BIT_OR, bits, build_with_number(b, OP_MUL, is_special, FLOAT_INFINITY));
    bits = build_binary(b, OP_BIT_OR, bits, up(b, masked(b, halves, 0x8000), 16));
    return bits_as(b, bits, SCALAR_FLOAT);
}

/* A number too small to be normal counts as zero, which section 4.7.1 allows. */
static Ref split_exponent(Builder *b, Ref x, Ref exponent_place)
{
    Ref bits = bits_as(b, x, SCALAR_INT);
    Ref exponent = masked(b, down(b, bits, 23), 0xFF);
    Ref is_normal = build_with_number(b, OP_MIN, exponent, 1);
    exponent = build_binary(b, OP_MUL, build_with_number(b, OP_SUB, exponent, 126), is_normal);
    build_store(b, exponent_place, SWIZZLE_EMPTY, exponent);
    return bits_as(b, build_binary(b, OP_SUB, bits, up(b, exponent, 23)), SCALAR_FLOAT);
}

static Ref formula(Builder *b, const Inst *inst, bool has_bit_casts)
{
    const Ref *arg = inst->arg;
    Op op = inst->op;
    switch (op) {
    case OP_BITFIELD_EXTRACT: return extract_field(b, arg[0], arg[1], arg[2]);
    case OP_BITFIELD_INSERT: return insert_field(b, arg[0], arg[1], arg[2], arg[3]);
    case OP_BITFIELD_REVERSE:
        return build_convert(b, fold_halves(b, unsigned_of(b, arg[0]), true), inst->type->scalar);
    case OP_BIT_COUNT: return count_bits(b, arg[0]);
    case OP_FIND_LSB: return lowest_bit(b, arg[0]);
    case OP_FIND_MSB: return highest_bit(b, arg[0]);
    case OP_ADD_CARRY:
    case OP_SUB_BORROW: return with_carry(b, op, arg);
    case OP_MUL_EXTENDED: return multiply_wide(b, arg);
    case OP_PACK_UNORM_2X16:
    case OP_PACK_UNORM_4X8: return pack_normalized(b, arg[0], false);
    case OP_PACK_SNORM_2X16:
    case OP_PACK_SNORM_4X8: return pack_normalized(b, arg[0], true);
    case OP_UNPACK_UNORM_2X16:
    case OP_UNPACK_UNORM_4X8: return unpack_normalized(b, arg[0], inst->type->rows, false);
    case OP_UNPACK_SNORM_2X16:
    case OP_UNPACK_SNORM_4X8: return unpack_normalized(b, arg[0], inst->type->rows, true);
    case OP_PACK_HALF_2X16: return has_bit_casts ? pack_halves(b, arg[0]) : REF_NONE;
    case OP_UNPACK_HALF_2X16: return has_bit_casts ? unpack_halves(b, arg[0]) : REF_NONE;
    case OP_FREXP: return has_bit_casts ? split_exponent(b, arg[0], arg[1]) : REF_NONE;
    default: return REF_NONE;
    }
}

Ref formula_on_bits(Builder *b, const Inst *inst, bool has_bit_casts)
{
    if (inst->type->traits & HOLDS_64_BITS) return REF_NONE;
    Site site = b->site;
    b->site.precision = PRECISION_HIGH;
    Ref value = formula(b, inst, has_bit_casts);
    b->site = site;
    return value;
}
