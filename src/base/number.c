/* number.c - exact conversions between decimal text and binary floats.
 *
 * Each direction has a fast path in machine words, which takes nearly every number of a real
 * shader, and a plain one that does long division on big integers. */
#include "base/number.h"

#include <float.h>

/* An IEEE 754 binary format. */
typedef struct Format {
    int fraction_bits;
    int exponent_bits;
    int least_exponent; /* of the last bit of a subnormal number */
} Format;

static const Format SINGLE = {23, 8, -149};
static const Format DOUBLE = {52, 11, -1074};

/* digits * 10^exponent */
typedef struct Decimal {
    uint64_t digits;
    int exponent;
} Decimal;

static uint64_t infinity_bits(const Format *format)
{
    return ((UINT64_C(1) << format->exponent_bits) - 1) << format->fraction_bits;
}

/* ---- Big integers ---- */

enum {
    /* A tie between two doubles has at most 768 significant digits.  Later ones can only break the
     * tie, so one nonzero digit stands for them all. */
    MAX_DIGITS = 780,
    MAX_MAGNITUDE = 330, /* beyond 10 to this power, either way, a double is 0 or infinite */
    BIG_LIMBS = (MAX_DIGITS + MAX_MAGNITUDE) * 10 / 3 / 32 + 4,
};

typedef struct Big {
    uint32_t count; /* the last limb is not 0 */
    uint32_t limb[BIG_LIMBS];
} Big;

static void big_set(Big *big, uint64_t value)
{
    for (big->count = 0; value; value >>= 32)
        big->limb[big->count++] = (uint32_t)value;
}

static void big_multiply_add(Big *big, uint32_t factor, uint32_t addend)
{
    uint64_t carry = addend;
    for (uint32_t i = 0; i < big->count; i++) {
        carry += (uint64_t)big->limb[i] * factor;
        big->limb[i] = (uint32_t)carry;
        carry >>= 32;
    }
    if (carry) big->limb[big->count++] = (uint32_t)carry;
}

static void big_multiply_by_power(Big *big, uint32_t base, int exponent)
{
    while (exponent > 0) {
        uint32_t factor = 1;
        for (; exponent > 0 && factor <= UINT32_MAX / 10; exponent--)
            factor *= base;
        big_multiply_add(big, factor, 0);
    }
}

static int big_compare(const Big *a, const Big *b)
{
    if (a->count != b->count) return a->count < b->count ? -1 : 1;
    for (uint32_t i = a->count; i-- > 0;)
        if (a->limb[i] != b->limb[i]) return a->limb[i] < b->limb[i] ? -1 : 1;
    return 0;
}

static int big_bit_length(const Big *big)
{
    int length = 32 * (int)(big->count - 1);
    for (uint32_t top = big->limb[big->count - 1]; top; top >>= 1)
        length++;
    return length;
}

typedef struct Ratio {
    Big over;
    Big under;
} Ratio;

static void ratio_multiply_by_power(Ratio *ratio, uint32_t base, int exponent)
{
    big_multiply_by_power(&ratio->over, base, exponent);
    big_multiply_by_power(&ratio->under, base, -exponent);
}

/* Takes away the whole part, which must be small, and returns it. */
static uint32_t ratio_take_whole(Ratio *ratio)
{
    Big *over = &ratio->over;
    uint32_t whole = 0;
    for (; big_compare(over, &ratio->under) >= 0; whole++) {
        uint64_t borrow = 0;
        for (uint32_t i = 0; i < over->count; i++) {
            uint64_t taken = borrow + (i < ratio->under.count ? ratio->under.limb[i] : 0);
            borrow = taken > over->limb[i];
            over->limb[i] -= (uint32_t)taken;
        }
        while (over->count && !over->limb[over->count - 1])
            over->count--;
    }
    return whole;
}

/* Whether `whole` plus the ratio, which is below 1, rounds up; ties go to even. */
static bool ratio_rounds_up(const Ratio *ratio, uint64_t whole)
{
    Big twice = ratio->over;
    big_multiply_add(&twice, 2, 0);
    int order = big_compare(&twice, &ratio->under);
    return order > 0 || (order == 0 && (whole & 1));
}

/* ---- Reading ---- */

/* The bits of the number nearest to ratio->over * 10^exponent, which is not 0. */
static uint64_t nearest_bits(const Format *format, Ratio *ratio, int exponent)
{
    big_set(&ratio->under, 1);
    ratio_multiply_by_power(ratio, 10, exponent);

    /* Scale to below 2, then divide bit by bit until the significand is full. */
    int weight = big_bit_length(&ratio->over) - big_bit_length(&ratio->under);
    weight = MAX(weight, format->least_exponent);
    ratio_multiply_by_power(ratio, 2, -weight);
    uint64_t significand = ratio_take_whole(ratio);
    for (; !(significand >> format->fraction_bits) && weight > format->least_exponent; weight--) {
        big_multiply_add(&ratio->over, 2, 0);
        significand = 2 * significand + ratio_take_whole(ratio);
    }
    significand += ratio_rounds_up(ratio, significand);

    /* The hidden bit, and any carry from rounding, add to the exponent field. */
    uint64_t field = (uint64_t)(weight - format->least_exponent);
    if (field >> format->exponent_bits) return infinity_bits(format);
    return MIN((field << format->fraction_bits) + significand, infinity_bits(format));
}

/* One IEEE operation on exact operands rounds correctly.  Narrowing the result does too, unless it
 * has landed on a tie between two floats. */
static bool read_quickly(const Format *format, Decimal decimal, uint64_t *bits)
{
    static const double POWERS[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    int distance = MAX(decimal.exponent, -decimal.exponent);
    if (FLT_EVAL_METHOD != 0 || decimal.digits >> 53 || distance >= (int)COUNT_OF(POWERS))
        return false;
    double value = (double)(int64_t)decimal.digits;
    value = decimal.exponent < 0 ? value / POWERS[distance] : value * POWERS[distance];
    memcpy(bits, &value, sizeof value);
    if (format == &DOUBLE) return true;

    uint64_t half = UINT64_C(1) << (DOUBLE.fraction_bits - SINGLE.fraction_bits - 1);
    if ((*bits & (2 * half - 1)) == half) return false;
    float narrow = (float)value;
    uint32_t narrow_bits;
    memcpy(&narrow_bits, &narrow, sizeof narrow);
    *bits = narrow_bits;
    return true;
}

/* `text` runs from the first nonzero digit to the last digit, and may hold a point. */
static NO_INLINE uint64_t read_slowly(const Format *format, const char *text, const char *end,
                                      int magnitude)
{
    Ratio ratio;
    big_set(&ratio.over, 0);
    int count = 0;
    for (; text < end && count <= MAX_DIGITS; text++) {
        if (*text == '.' || (count == MAX_DIGITS && *text == '0')) continue;
        big_multiply_add(&ratio.over, 10, (uint32_t)(*text - '0'));
        count++;
    }
    return nearest_bits(format, &ratio, magnitude - count);
}

/* Reads `[+-]digits`.  It stops growing where no text is long enough to offset it. */
static int64_t read_exponent(const char *text, const char *end)
{
    bool is_negative = text < end && *text == '-';
    int64_t exponent = 0;
    for (; text < end; text++)
        if (*text >= '0' && exponent < INT64_MAX / 100) exponent = 10 * exponent + (*text - '0');
    return is_negative ? -exponent : exponent;
}

static uint64_t read_bits(const Format *format, const char *text, size_t length)
{
    const char *end = text + length;
    const char *first = NULL;
    uint64_t digits = 0;
    int64_t count = 0;
    int64_t exponent = 0;
    bool after_point = false;
    for (; text < end && *text != 'e' && *text != 'E'; text++) {
        exponent -= after_point;
        if (*text == '.') {
            after_point = true;
        } else if (first || *text != '0') {
            if (!first) first = text;
            digits = 10 * digits + (uint64_t)(*text - '0');
            count++;
        }
    }
    if (text < end) exponent += read_exponent(text + 1, end);

    int64_t magnitude = exponent + count;
    if (!first || magnitude < -MAX_MAGNITUDE) return 0;
    if (magnitude > MAX_MAGNITUDE) return infinity_bits(format);
    uint64_t bits;
    if (count < 20 && read_quickly(format, (Decimal){digits, (int)exponent}, &bits)) return bits;
    return read_slowly(format, first, text, (int)magnitude);
}

float number_read_float(const char *text, size_t length)
{
    uint32_t bits = (uint32_t)read_bits(&SINGLE, text, length);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

bool number_scale_quickly(uint64_t digits, int exponent, float *value)
{
    uint64_t bits;
    if (!read_quickly(&SINGLE, (Decimal){digits, exponent}, &bits)) return false;
    memcpy(value, &(uint32_t){(uint32_t)bits}, sizeof *value);
    return true;
}

double number_read_double(const char *text, size_t length)
{
    uint64_t bits = read_bits(&DOUBLE, text, length);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* ---- Printing ---- */

enum { MAX_FIXED_POINT_BITS = 58 }; /* leaves room for quarter units, times ten */

/* The shortest form of significand / 2^shift.  Digits come from a fixed-point fraction until what
 * is left, or what is lacking, is less than half the way to the neighbouring float. */
static Decimal shorten_quickly(uint64_t significand, int shift, bool is_power_of_two)
{
    uint64_t one = UINT64_C(4) << shift;
    uint64_t rest = 4 * significand & (one - 1);
    uint64_t room_below = is_power_of_two ? 1 : 2;
    uint64_t room_above = 2;
    Decimal decimal = {significand >> shift, 0};
    while (rest >= room_below && one - rest >= room_above) {
        rest *= 10;
        room_below *= 10;
        room_above *= 10;
        decimal = (Decimal){10 * decimal.digits + (rest >> (shift + 2)), decimal.exponent - 1};
        rest &= one - 1;
    }
    bool up_is_nearer = 2 * rest > one || (2 * rest == one && (decimal.digits & 1));
    decimal.digits += rest >= room_below || (one - rest < room_above && up_is_nearer);
    return decimal;
}

static bool reads_back(const Format *format, Decimal decimal, uint64_t bits)
{
    uint64_t read;
    if (read_quickly(format, decimal, &read)) return read == bits;
    Ratio ratio;
    big_set(&ratio.over, decimal.digits);
    return decimal.digits && nearest_bits(format, &ratio, decimal.exponent) == bits;
}

/* Takes exact digits one at a time, until they read back when rounded one way or the other. */
static NO_INLINE Decimal shorten_slowly(const Format *format, uint64_t bits, uint64_t significand,
                                        int weight)
{
    Ratio ratio;
    big_set(&ratio.over, significand);
    big_set(&ratio.under, 1);
    /* 30103 / 100000 is the logarithm of 2; starting too high only adds a leading zero. */
    Decimal decimal = {0, (big_bit_length(&ratio.over) + weight) * 30103 / 100000};
    ratio_multiply_by_power(&ratio, 2, weight);
    ratio_multiply_by_power(&ratio, 10, -decimal.exponent);
    for (;; decimal.exponent--) {
        decimal.digits = 10 * decimal.digits + ratio_take_whole(&ratio);
        bool up = ratio_rounds_up(&ratio, decimal.digits);
        Decimal nearer = {decimal.digits + up, decimal.exponent};
        Decimal farther = {decimal.digits + !up, decimal.exponent};
        if (reads_back(format, nearer, bits)) return nearer;
        if (reads_back(format, farther, bits)) return farther;
        big_multiply_add(&ratio.over, 10, 0);
    }
}

/* `bits` is finite and has no sign. */
static Decimal shorten(const Format *format, uint64_t bits)
{
    if (!bits) return (Decimal){0, 0};
    uint64_t hidden_bit = UINT64_C(1) << format->fraction_bits;
    int field = (int)(bits >> format->fraction_bits);
    uint64_t significand = field ? hidden_bit | (bits & (hidden_bit - 1)) : bits;
    int weight = format->least_exponent + MAX(field - 1, 0);

    Decimal decimal = weight <= 0 && weight >= -MAX_FIXED_POINT_BITS
                          ? shorten_quickly(significand, -weight, significand == hidden_bit)
                          : shorten_slowly(format, bits, significand, weight);
    for (; decimal.digits % 10 == 0; decimal.digits /= 10)
        decimal.exponent++;
    return decimal;
}

/* A Decimal as text; the point stands after `point` digits, and may lie outside them. */
typedef struct Digits {
    const char *text;
    int count;
    int point;
} Digits;

/* `point` is from -4 to the count of digits plus 9. */
static void print_with_point(Text *out, Digits digits, bool compact)
{
    enum { LONGEST = 40 };
    char *start = text_room(out, LONGEST);
    char *at = start;
    int first = digits.point > 0 ? 0 : digits.point - !compact;
    int end = MAX(digits.count, digits.point + !compact);
    for (int i = first; i < end; i++) {
        *at = '.';
        at += i == digits.point;
        *at++ = i >= 0 && i < digits.count ? digits.text[i] : '0';
    }
    if (end == digits.point) *at++ = '.';
    out->length += (size_t)(at - start);
}

static void print_with_exponent(Text *out, Digits digits, int whole)
{
    text_add_bytes(out, digits.text, (size_t)whole);
    if (whole < digits.count) text_add_char(out, '.');
    text_add_bytes(out, digits.text + whole, (size_t)(digits.count - whole));
    text_add_char(out, 'e');
    text_add_signed(out, digits.point - whole);
}

static void print_decimal(Text *out, Decimal decimal, bool compact)
{
    char buffer[20];
    size_t first = sizeof buffer;
    do {
        buffer[--first] = (char)('0' + decimal.digits % 10);
        decimal.digits /= 10;
    } while (decimal.digits);
    int count = (int)(sizeof buffer - first);
    Digits digits = {buffer + first, count, count + decimal.exponent};

    /* `100.` is longer than `1e2`, and `.0001` than `1e-4`. */
    bool has_exponent = compact ? decimal.exponent >= 2 || digits.point < -2
                                : digits.point > 9 || digits.point < -4;
    if (has_exponent)
        print_with_exponent(out, digits, compact ? count : 1);
    else
        print_with_point(out, digits, compact);
}

static void print_bits(Text *out, const Format *format, uint64_t bits, bool compact)
{
    uint64_t sign = UINT64_C(1) << (format->fraction_bits + format->exponent_bits);
    uint64_t size = bits & ~sign;
    if (size > infinity_bits(format)) {
        text_add(out, "nan");
        return;
    }
    if (bits & sign) text_add_char(out, '-');
    if (size == infinity_bits(format))
        text_add(out, "inf");
    else
        print_decimal(out, shorten(format, size), compact);
}

static uint32_t float_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

void number_print_float(Text *out, float value)
{
    print_bits(out, &SINGLE, float_bits(value), false);
}

void number_print_float_compact(Text *out, float value)
{
    print_bits(out, &SINGLE, float_bits(value), true);
}

void number_print_double(Text *out, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    print_bits(out, &DOUBLE, bits, false);
}
