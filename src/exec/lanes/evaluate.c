/* evaluate.c - lane operations on single values.  Of libm it uses only what IEEE 754
 * makes exact. */
#include "exec/lanes/evaluate.h"

#include "lang/constant.h"

#include <assert.h>
#include <math.h>
#include <stdatomic.h>

static uint64_t boolean(bool value)
{
    return value ? UINT32_MAX : 0;
}

static uint64_t sign_bit(LaneType type)
{
    return lane_type_is_wide(type) ? UINT64_C(1) << 63 : UINT64_C(1) << 31;
}

static int64_t to_signed(LaneType type, uint64_t bits)
{
    return lane_type_is_wide(type) ? (int64_t)bits : (int32_t)(uint32_t)bits;
}

static double to_double(LaneType type, uint64_t bits)
{
    return type == LANE_F32 ? scalar_float((Scalar){bits}) : scalar_double((Scalar){bits});
}

static uint64_t from_double(LaneType type, double value)
{
    return (type == LANE_F32 ? scalar_from_float((float)value) : scalar_from_double(value)).bits;
}

static uint64_t fused(LaneType type, double x, double y, double z)
{
    return from_double(type, type == LANE_F32 ? fmaf((float)x, (float)y, (float)z) : fma(x, y, z));
}

/* A double has more than twice a float's precision, so rounding to one and then to the other is
 * the same as rounding once, for all of these but the fused ones. */
static uint64_t evaluate_float(LaneOp op, LaneType type, const uint64_t args[3])
{
    double x = to_double(type, args[0]);
    double y = to_double(type, args[1]);
    switch (op) {
    case LANE_ADD: return from_double(type, x + y);
    case LANE_SUB: return from_double(type, x - y);
    case LANE_MUL: return from_double(type, x * y);
    case LANE_DIV: return from_double(type, x / y);
    case LANE_MIN: return x < y ? args[0] : args[1];
    case LANE_MAX: return x > y ? args[0] : args[1];
    case LANE_NEG: return args[0] ^ sign_bit(type);
    case LANE_ABS: return args[0] & ~sign_bit(type);
    case LANE_FMA: return fused(type, x, y, to_double(type, args[2]));
    case LANE_FMS: return fused(type, x, y, -to_double(type, args[2]));
    case LANE_FNMA: return fused(type, -x, y, to_double(type, args[2]));
    case LANE_SQRT: return from_double(type, sqrt(x));
    case LANE_FLOOR: return from_double(type, floor(x));
    case LANE_CEIL: return from_double(type, ceil(x));
    case LANE_TRUNC: return from_double(type, trunc(x));
    case LANE_ROUND: return from_double(type, rint(x));
    case LANE_EQUAL: return boolean(x == y);
    case LANE_NOT_EQUAL: return boolean(x != y);
    case LANE_LESS: return boolean(x < y);
    default: assert(op == LANE_LESS_EQUAL); return boolean(x <= y);
    }
}

static int64_t low_half(uint64_t bits)
{
    return (int16_t)(uint16_t)bits;
}

static uint64_t evaluate_integer(LaneOp op, LaneType type, uint64_t x, uint64_t y)
{
    int64_t signed_x = to_signed(type, x);
    int64_t signed_y = to_signed(type, y);
    uint64_t count = y & (lane_type_is_wide(type) ? 63 : 31);
    switch (op) {
    case LANE_ADD: return x + y;
    case LANE_SUB: return x - y;
    case LANE_MUL: return x * y;
    case LANE_DIV: return y == 0 ? 0 : signed_y == -1 ? 0 - x : (uint64_t)(signed_x / signed_y);
    case LANE_REM: return y == 0 || signed_y == -1 ? 0 : (uint64_t)(signed_x % signed_y);
    case LANE_UDIV: return y == 0 ? 0 : x / y;
    case LANE_UREM: return y == 0 ? 0 : x % y;
    case LANE_MIN: return signed_x < signed_y ? x : y;
    case LANE_MAX: return signed_x > signed_y ? x : y;
    case LANE_UMIN: return MIN(x, y);
    case LANE_UMAX: return MAX(x, y);
    case LANE_NEG: return 0 - x;
    case LANE_ABS: return signed_x < 0 ? 0 - x : x;
    case LANE_SHL: return x << count;
    case LANE_SHR: return signed_x < 0 ? ~(~(uint64_t)signed_x >> count) : x >> count;
    case LANE_USHR: return x >> count;
    case LANE_DOT2:
        return (uint64_t)(low_half(x) * low_half(y) + low_half(x >> 16) * low_half(y >> 16));
    case LANE_AND: return x & y;
    case LANE_OR: return x | y;
    case LANE_XOR: return x ^ y;
    case LANE_AND_NOT: return x & ~y;
    case LANE_EQUAL: return boolean(x == y);
    case LANE_NOT_EQUAL: return boolean(x != y);
    case LANE_LESS: return boolean(signed_x < signed_y);
    case LANE_LESS_EQUAL: return boolean(signed_x <= signed_y);
    default: assert(op == LANE_ULESS); return boolean(x < y);
    }
}

static uint64_t float_to_integer(LaneType to, bool is_signed, double value)
{
    double half_range = (double)sign_bit(to);
    if (!is_signed && value >= 0) return value < 2 * half_range ? (uint64_t)value : sign_bit(to);
    return value >= -half_range && value < half_range ? (uint64_t)(int64_t)value : sign_bit(to);
}

static uint64_t convert(LaneType to, LaneType from, bool is_signed, uint64_t x)
{
    if (lane_type_is_float(from)) {
        double value = to_double(from, x);
        return lane_type_is_float(to) ? from_double(to, value)
                                      : float_to_integer(to, is_signed, value);
    }
    int64_t signed_x = to_signed(from, x);
    if (to == LANE_F32) return scalar_from_float(is_signed ? (float)signed_x : (float)x).bits;
    if (to == LANE_F64) return scalar_from_double(is_signed ? (double)signed_x : (double)x).bits;
    return is_signed ? (uint64_t)signed_x : x;
}

static uint64_t evaluate(LaneOp op, LaneType to, LaneType from, const uint64_t args[3])
{
    switch (op) {
    case LANE_SELECT: return args[2] ? args[0] : args[1];
    case LANE_BITCAST: return args[0];
    case LANE_HIGH: return args[0] >> 32;
    case LANE_CONVERT:
    case LANE_UCONVERT: return convert(to, from, op == LANE_CONVERT, args[0]);
    case LANE_NEAREST: return float_to_integer(to, true, rint(to_double(from, args[0])));
    default:
        return lane_type_is_float(from) ? evaluate_float(op, from, args)
                                        : evaluate_integer(op, from, args[0], args[1]);
    }
}

uint64_t lane_evaluate(LaneOp op, LaneType to, LaneType from, const uint64_t args[3])
{
    return evaluate(op, to, from, args) & lane_type_mask(to);
}

static uint64_t atomic_update(LaneType type, uint32_t kind, uint64_t old, uint64_t value,
                              uint64_t expected)
{
    const uint64_t args[3] = {old, value, 0};
    bool is_signed = kind & LANE_ATOMIC_SIGNED || lane_type_is_float(type);
    switch ((AtomicKind)(kind & ~(uint32_t)LANE_ATOMIC_SIGNED)) {
    case ATOMIC_ADD: return lane_evaluate(LANE_ADD, type, type, args);
    case ATOMIC_MIN: return lane_evaluate(is_signed ? LANE_MIN : LANE_UMIN, type, type, args);
    case ATOMIC_MAX: return lane_evaluate(is_signed ? LANE_MAX : LANE_UMAX, type, type, args);
    case ATOMIC_AND: return old & value;
    case ATOMIC_OR: return old | value;
    case ATOMIC_XOR: return old ^ value;
    case ATOMIC_EXCHANGE: return value;
    default:
        return lane_evaluate(LANE_EQUAL, LANE_BOOL, type, (uint64_t[3]){old, expected}) ? value
                                                                                        : old;
    }
}

uint64_t lane_evaluate_atomic(void *address, uint32_t type, uint32_t kind, uint64_t value,
                              uint64_t expected)
{
    if (lane_type_is_wide(type)) {
        _Atomic uint64_t *word = address;
        uint64_t old = atomic_load(word);
        while (!atomic_compare_exchange_weak(word, &old,
                                             atomic_update(type, kind, old, value, expected))) {
        }
        return old;
    }
    _Atomic uint32_t *word = address;
    uint32_t old = atomic_load(word);
    while (!atomic_compare_exchange_weak(
        word, &old, (uint32_t)atomic_update(type, kind, old, value, expected))) {
    }
    return old;
}
