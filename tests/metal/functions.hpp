// functions.hpp - Metal's functions on numbers (Metal Shading Language chapter 6).
#pragma once

#include "types.hpp"

namespace stand_in
{
// These two are the host's.  An axis is 1 for x and 2 for y.
float derivative(float value, int axis);
void discard();

inline uint half_bits(float x)
{
    float size = __builtin_fabsf(x);
    uint sign = __builtin_signbit(x) ? 0x8000 : 0;
    if (!(size < 65520.0F)) return sign | (x == x ? 0x7C00 : 0x7E00);
    int exponent = size < 0x1p-14F ? -14 : __builtin_ilogbf(size);
    return sign |
           (((exponent + 14) << 10) + uint(__builtin_rintf(__builtin_ldexpf(size, 10 - exponent))));
}

inline float half_value(uint bits)
{
    int exponent = int(bits >> 10 & 31);
    float fraction = float(bits & 1023);
    float size = exponent == 31 ? (fraction != 0 ? __builtin_nanf("") : __builtin_inff())
                 : exponent     ? __builtin_ldexpf(1024 + fraction, exponent - 25)
                                : __builtin_ldexpf(fraction, -24);
    return bits & 0x8000 ? -size : size;
}

template <int N> uint pack(vec<float, N> x, bool is_signed)
{
    uint bits = 32 / N;
    uint packed = 0;
    for (int i = 0; i < N; i++) {
        float clamped = __builtin_fminf(__builtin_fmaxf(x[i], is_signed ? -1 : 0), 1);
        int steps = int(__builtin_rintf(clamped * float((1 << (bits - is_signed)) - 1)));
        packed |= (steps & ((1U << bits) - 1)) << (bits * i);
    }
    return packed;
}

template <int N> vec<float, N> unpack(uint packed, bool is_signed)
{
    uint bits = 32 / N;
    return generate<float, N>([&](int i) {
        uint top = packed << (32 - bits * (i + 1));
        float steps = is_signed ? float(int(top) >> (32 - bits)) : float(top >> (32 - bits));
        return __builtin_fmaxf(steps / float((1 << (bits - is_signed)) - 1), -1);
    });
}
} // namespace stand_in

namespace metal
{
// Each defines a function of scalars, and the same by component.
// clang-format off
#define STAND_IN_SCALAR(is_allowed) template <typename T, STAND_IN_IF(stand_in::is_allowed<T>)>
#define STAND_IN_VECTOR(is_allowed) template <typename T, int N, STAND_IN_IF(stand_in::is_allowed<T>)>
#define STAND_IN_OF_1(name, is_allowed, Result, value)                                             \
    STAND_IN_SCALAR(is_allowed) Result name(T x) { return Result(value); }                         \
    STAND_IN_VECTOR(is_allowed) vec<Result, N> name(vec<T, N> x) { return STAND_IN_EACH(Result, name(x[i])); }
#define STAND_IN_OF_2(name, is_allowed, value)                                                     \
    STAND_IN_SCALAR(is_allowed) T name(T x, T y) { return T(value); }                              \
    STAND_IN_VECTOR(is_allowed) vec<T, N> name(vec<T, N> x, vec<T, N> y) { return STAND_IN_EACH(T, name(x[i], y[i])); }
#define STAND_IN_OF_3(name, is_allowed, value)                                                     \
    STAND_IN_SCALAR(is_allowed) T name(T x, T y, T z) { return T(value); }                         \
    STAND_IN_VECTOR(is_allowed) vec<T, N> name(vec<T, N> x, vec<T, N> y, vec<T, N> z)              \
    { return STAND_IN_EACH(T, name(x[i], y[i], z[i])); }
#define STAND_IN_AS_IN_C(name) STAND_IN_OF_1(name, is_real, T, __builtin_##name##f(float(x)))

STAND_IN_AS_IN_C(sin) STAND_IN_AS_IN_C(cos) STAND_IN_AS_IN_C(tan) STAND_IN_AS_IN_C(asin)
STAND_IN_AS_IN_C(acos) STAND_IN_AS_IN_C(atan) STAND_IN_AS_IN_C(sinh) STAND_IN_AS_IN_C(cosh)
STAND_IN_AS_IN_C(tanh) STAND_IN_AS_IN_C(asinh) STAND_IN_AS_IN_C(acosh) STAND_IN_AS_IN_C(atanh)
STAND_IN_AS_IN_C(exp) STAND_IN_AS_IN_C(exp2) STAND_IN_AS_IN_C(log) STAND_IN_AS_IN_C(log2)
STAND_IN_AS_IN_C(sqrt) STAND_IN_AS_IN_C(floor) STAND_IN_AS_IN_C(ceil) STAND_IN_AS_IN_C(trunc)
STAND_IN_AS_IN_C(rint)

STAND_IN_OF_1(rsqrt, is_real, T, T(1) / sqrt(x))
STAND_IN_OF_1(fract, is_real, T, x - floor(x))
STAND_IN_OF_1(sign, is_real, T, (x > T(0)) - (x < T(0)))
STAND_IN_OF_1(abs, is_number, T, x < T(0) ? -x : x)
STAND_IN_OF_1(isnan, is_real, bool, __builtin_isnan(float(x)))
STAND_IN_OF_1(isinf, is_real, bool, __builtin_isinf(float(x)))
STAND_IN_OF_1(dfdx, is_real, T, stand_in::derivative(float(x), 1))
STAND_IN_OF_1(dfdy, is_real, T, stand_in::derivative(float(x), 2))
STAND_IN_OF_1(fwidth, is_real, T, abs(dfdx(x)) + abs(dfdy(x)))
STAND_IN_OF_1(popcount, is_integer, T, __builtin_popcount(x))
STAND_IN_OF_1(clz, is_integer, T, x ? __builtin_clz(x) : 32)
STAND_IN_OF_1(ctz, is_integer, T, x ? __builtin_ctz(x) : 32)
STAND_IN_OF_1(reverse_bits, is_integer, T, __builtin_bitreverse32(x))
STAND_IN_OF_2(atan2, is_real, __builtin_atan2f(float(x), float(y)))
STAND_IN_OF_2(pow, is_real, __builtin_powf(float(x), float(y)))
STAND_IN_OF_2(step, is_real, !(y < x))
STAND_IN_OF_2(min, is_number, y < x || x != x ? y : x)
STAND_IN_OF_2(max, is_number, x < y || x != x ? y : x)
STAND_IN_OF_2(mulhi, is_integer, __int128(x) * y >> 32)
STAND_IN_OF_3(clamp, is_number, min(max(x, y), z))
STAND_IN_OF_3(min3, is_number, min(min(x, y), z))
STAND_IN_OF_3(max3, is_number, max(max(x, y), z))
STAND_IN_OF_3(median3, is_number, max(min(x, y), min(max(x, y), z)))
STAND_IN_OF_3(mix, is_real, x + (y - x) * z)
STAND_IN_OF_3(fma, is_real, __builtin_fmaf(float(x), float(y), float(z)))
STAND_IN_OF_3(smoothstep, is_real, (z = clamp((z - x) / (y - x), T(0), T(1)), z * z * (T(3) - T(2) * z)))

STAND_IN_SCALAR(is_scalar) T select(T x, T y, bool c) { return c ? y : x; }
STAND_IN_VECTOR(is_scalar) vec<T, N> select(vec<T, N> x, vec<T, N> y, vec<bool, N> c)
{ return STAND_IN_EACH(T, c[i] ? y[i] : x[i]); }
STAND_IN_SCALAR(is_real) T ldexp(T x, int k) { return T(__builtin_ldexpf(float(x), k)); }
STAND_IN_VECTOR(is_real) vec<T, N> ldexp(vec<T, N> x, vec<int, N> k) { return STAND_IN_EACH(T, ldexp(x[i], k[i])); }
STAND_IN_SCALAR(is_real) T frexp(T x, int &k) { return T(__builtin_frexpf(float(x), &k)); }
STAND_IN_VECTOR(is_real) vec<T, N> frexp(vec<T, N> x, vec<int, N> &k) { return STAND_IN_EACH(T, frexp(x[i], k[i])); }
template <typename T> T modf(T x, T &whole) { return x - (whole = trunc(x)); }

STAND_IN_SCALAR(is_integer) T extract_bits(T x, uint offset, uint bits)
{ return bits ? T(uint(x) << (32 - offset - bits)) >> (32 - bits) : 0; }
STAND_IN_VECTOR(is_integer) vec<T, N> extract_bits(vec<T, N> x, uint offset, uint bits)
{ return STAND_IN_EACH(T, extract_bits(x[i], offset, bits)); }
template <typename T> T insert_bits(T x, T y, uint offset, uint bits)
{ T mask = T(uint((1ULL << bits) - 1) << offset); return (x & ~mask) | (y << T(offset) & mask); }

template <int N> bool any(vec<bool, N> x) { return __builtin_memchr(x.parts, 1, N); }
template <int N> bool all(vec<bool, N> x) { return !any(!x); }

// Geometry is for vectors only.
STAND_IN_VECTOR(is_real) T dot(vec<T, N> x, vec<T, N> y)
{ T sum = T(0); for (int i = 0; i < N; i++) sum += x[i] * y[i]; return sum; }
STAND_IN_VECTOR(is_real) T length(vec<T, N> x) { return sqrt(dot(x, x)); }
STAND_IN_VECTOR(is_real) T distance(vec<T, N> x, vec<T, N> y) { return length(x - y); }
STAND_IN_VECTOR(is_real) vec<T, N> normalize(vec<T, N> x) { return x / length(x); }
STAND_IN_SCALAR(is_real) vec<T, 3> cross(vec<T, 3> x, vec<T, 3> y) 
{ return stand_in::generate<T, 3>([&](int i) { return x[(i + 1) % 3] * y[(i + 2) % 3] - x[(i + 2) % 3] * y[(i + 1) % 3]; }); }
STAND_IN_VECTOR(is_real) vec<T, N> reflect(vec<T, N> x, vec<T, N> n) { return x - T(2) * dot(n, x) * n; }
STAND_IN_VECTOR(is_real) vec<T, N> faceforward(vec<T, N> n, vec<T, N> x, vec<T, N> reference)
{ return dot(reference, x) < T(0) ? n : -n; }
STAND_IN_VECTOR(is_real) vec<T, N> refract(vec<T, N> x, vec<T, N> n, T eta)
{
    T k = T(1) - eta * eta * (T(1) - dot(n, x) * dot(n, x));
    return k < T(0) ? vec<T, N>(0) : eta * x - (eta * dot(n, x) + sqrt(k)) * n;
}

inline uint pack_float_to_unorm4x8(float4 x) { return stand_in::pack(x, false); }
inline uint pack_float_to_snorm4x8(float4 x) { return stand_in::pack(x, true); }
inline uint pack_float_to_unorm2x16(float2 x) { return stand_in::pack(x, false); }
inline uint pack_float_to_snorm2x16(float2 x) { return stand_in::pack(x, true); }
inline float4 unpack_unorm4x8_to_float(uint x) { return stand_in::unpack<4>(x, false); }
inline float4 unpack_snorm4x8_to_float(uint x) { return stand_in::unpack<4>(x, true); }
inline float2 unpack_unorm2x16_to_float(uint x) { return stand_in::unpack<2>(x, false); }
inline float2 unpack_snorm2x16_to_float(uint x) { return stand_in::unpack<2>(x, true); }

// An invocation runs alone.
inline void discard_fragment() { stand_in::discard(); }
inline bool simd_any(bool x) { return x; }
inline bool simd_all(bool x) { return x; }
inline bool simd_is_helper_thread() { return false; }

enum class mem_flags { mem_device = 1, mem_threadgroup = 2, mem_texture = 4 };
enum memory_order { memory_order_relaxed, memory_order_seq_cst };
inline mem_flags operator|(mem_flags x, mem_flags y) { return mem_flags(int(x) | int(y)); }
inline void threadgroup_barrier(mem_flags /*flags*/) {}
inline void atomic_thread_fence(mem_flags /*flags*/, memory_order /*order*/) {}

template <typename T> struct atomic { T value; };
typedef atomic<int> atomic_int;
typedef atomic<uint> atomic_uint;
#define STAND_IN_ATOMIC(name, updated)                                                             \
    template <typename T> T atomic_##name##_explicit(atomic<T> *place, T y, memory_order /*order*/) \
    { T x = place->value; place->value = updated; return x; }
STAND_IN_ATOMIC(fetch_add, x + y) STAND_IN_ATOMIC(fetch_min, min(x, y))
STAND_IN_ATOMIC(fetch_max, max(x, y)) STAND_IN_ATOMIC(fetch_and, x & y)
STAND_IN_ATOMIC(fetch_or, x | y) STAND_IN_ATOMIC(fetch_xor, x ^ y) STAND_IN_ATOMIC(exchange, y)
} // namespace metal
// clang-format on

namespace metal
{
template <typename T>
bool atomic_compare_exchange_weak_explicit(atomic<T> *place, T *expected, T value,
                                           memory_order /*success*/, memory_order /*failure*/)
{
    bool is_expected = place->value == *expected;
    *expected = place->value;
    if (is_expected) place->value = value;
    return is_expected;
}

template <typename T, int N> T determinant(matrix<T, N, N> m)
{
    if constexpr (N == 2) {
        return m[0][0] * m[1][1] - m[0][1] * m[1][0];
    } else {
        T sum = T(0);
        for (int skipped = 0; skipped < N; skipped++) {
            matrix<T, N - 1, N - 1> minor;
            for (int i = 0; i < N - 1; i++)
                minor[i] = stand_in::generate<T, N - 1>(
                    [&](int row) { return m[i + (i >= skipped)][row + 1]; });
            sum += T(skipped % 2 ? -1 : 1) * m[skipped][0] * determinant(minor);
        }
        return sum;
    }
}

template <typename To, typename From> To as_type(From x)
{
    if constexpr (__is_same(From, half2) && __is_same(To, uint))
        return stand_in::half_bits(float(x[0])) | stand_in::half_bits(float(x[1])) << 16;
    else if constexpr (__is_same(From, uint) && __is_same(To, half2))
        return half2(half(stand_in::half_value(x)), half(stand_in::half_value(x >> 16)));
    else
        return __builtin_bit_cast(To, x);
}
} // namespace metal
