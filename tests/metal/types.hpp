// types.hpp - scalars, vectors, matrices and arrays (Metal Shading Language chapters 2 and 3).
#pragma once

typedef unsigned short ushort;
typedef unsigned int uint;

namespace stand_in
{
template <bool Condition> struct Only {
};
template <> struct Only<true> {
    typedef int Type;
};
} // namespace stand_in

#define STAND_IN_IF(...) typename stand_in::Only<(__VA_ARGS__)>::Type = 0

namespace metal
{
// It computes as a float does, so that results can be compared closely.  With STAND_IN_TRUE_SIZES
// it has its true size instead, for checking layouts.
struct half {
#ifdef STAND_IN_TRUE_SIZES
    __fp16 value;
#else
    float value;
#endif
    half() = default;
    template <typename T, STAND_IN_IF(__is_arithmetic(T))>
    constexpr explicit half(T number) : value(float(number))
    {
    }
    template <typename T, STAND_IN_IF(__is_arithmetic(T))> constexpr explicit operator T() const
    {
        return T(value);
    }
    half operator-() const
    {
        return half(-value);
    }
};

template <typename T, int N> struct vec;
template <typename T> struct packed_vec3;
} // namespace metal

constexpr metal::half operator""h(long double number)
{
    return metal::half(number);
}

namespace stand_in
{
template <typename T> constexpr bool is_real = __is_same(T, float) || __is_same(T, metal::half);
template <typename T> constexpr bool is_integer = __is_integral(T) && !__is_same(T, bool);
template <typename T> constexpr bool is_number = is_real<T> || is_integer<T>;
template <typename T> constexpr bool is_scalar = is_number<T> || __is_same(T, bool);

// How many components of type T a value gives to a constructor.
template <typename T, typename Part> constexpr int width = __is_same(T, Part) ? 1 : -100;
template <typename T, int N> inline constexpr int width<T, metal::vec<T, N>> = N;
} // namespace stand_in

// clang-format off
#define STAND_IN_SWIZZLE(name, size, ...)                                                          \
    vec<T, size> get_##name() const { return pick<size, __VA_ARGS__>(); }                          \
    void put_##name(vec<T, size> value) { place<size, __VA_ARGS__>(value); }                       \
    __declspec(property(get = get_##name, put = put_##name)) vec<T, size> name;
#define STAND_IN_FOURTH(name, ...) STAND_IN_SWIZZLE(name, 3, __VA_ARGS__)                          \
    STAND_IN_SWIZZLE(name##x, 4, __VA_ARGS__, 0) STAND_IN_SWIZZLE(name##y, 4, __VA_ARGS__, 1)      \
    STAND_IN_SWIZZLE(name##z, 4, __VA_ARGS__, 2) STAND_IN_SWIZZLE(name##w, 4, __VA_ARGS__, 3)
#define STAND_IN_THIRD(name, ...) STAND_IN_SWIZZLE(name, 2, __VA_ARGS__)                           \
    STAND_IN_FOURTH(name##x, __VA_ARGS__, 0) STAND_IN_FOURTH(name##y, __VA_ARGS__, 1)              \
    STAND_IN_FOURTH(name##z, __VA_ARGS__, 2) STAND_IN_FOURTH(name##w, __VA_ARGS__, 3)
#define STAND_IN_COMPONENT(name, index)                                                            \
    T get_##name() const { static_assert(index < N); return parts[index]; }                        \
    void put_##name(T value) { static_assert(index < N); parts[index] = value; }                   \
    __declspec(property(get = get_##name, put = put_##name)) T name;                               \
    STAND_IN_THIRD(name##x, index, 0) STAND_IN_THIRD(name##y, index, 1)                            \
    STAND_IN_THIRD(name##z, index, 2) STAND_IN_THIRD(name##w, index, 3)
// clang-format on

namespace stand_in
{
using metal::vec;

// GLSL leaves an access out of bounds undefined, so a run that makes one proves nothing.
inline int bounded(long index, int count)
{
    if (index < 0 || index >= count) __builtin_trap();
    return int(index);
}

template <typename T, int N> struct Components {
    T parts[N];

    T &operator[](long index)
    {
        return parts[bounded(index, N)];
    }
    T operator[](long index) const
    {
        return parts[bounded(index, N)];
    }

    template <int Size, int... Index> vec<T, Size> pick() const
    {
        static_assert(((Index < N) && ...));
        return vec<T, Size>(parts[Index]...);
    }
    template <int Size, int... Index> void place(vec<T, Size> value)
    {
        static_assert(((Index < N) && ...) && __builtin_popcount(((1 << Index) | ...)) == Size);
        int next = 0;
        ((parts[Index] = value[next++]), ...);
    }
    STAND_IN_COMPONENT(x, 0)
    STAND_IN_COMPONENT(y, 1)
    STAND_IN_COMPONENT(z, 2)
    STAND_IN_COMPONENT(w, 3)
};

template <typename T, int N, typename Function> vec<T, N> generate(Function function)
{
    vec<T, N> result;
    for (int i = 0; i < N; i++)
        result.parts[i] = T(function(i));
    return result;
}
} // namespace stand_in

namespace metal
{
template <typename T, int N>
struct alignas(sizeof(T) * (N == 3 ? 4 : N)) vec : stand_in::Components<T, N> {
    vec() = default;
    template <typename U, STAND_IN_IF(stand_in::is_scalar<U>)> explicit vec(U scalar)
    {
        for (T &part : this->parts)
            part = T(scalar);
    }
    template <typename U> explicit vec(const stand_in::Components<U, N> &other)
    {
        for (int i = 0; i < N; i++)
            this->parts[i] = T(other[i]);
    }
    template <typename... Part,
              STAND_IN_IF(sizeof...(Part) > 1 && (stand_in::width<T, Part> + ...) == N)>
    vec(Part... part)
    {
        T *next = this->parts;
        (append(next, part), ...);
    }

  private:
    static void append(T *&next, T part)
    {
        *next++ = part;
    }
    template <int M> static void append(T *&next, vec<T, M> part)
    {
        for (T one : part.parts)
            *next++ = one;
    }
};

template <typename T> struct packed_vec3 : stand_in::Components<T, 3> {
    packed_vec3(vec<T, 3> value) : stand_in::Components<T, 3>(value)
    {
    }
};

template <typename T, int Columns, int Rows> struct matrix {
    vec<T, Rows> columns[Columns];

    matrix() = default;
    template <typename U> explicit matrix(const matrix<U, Columns, Rows> &other)
    {
        for (int i = 0; i < Columns; i++)
            columns[i] = vec<T, Rows>(other[i]);
    }
    template <typename... Column,
              STAND_IN_IF(sizeof...(Column) == Columns && (__is_same(Column, vec<T, Rows>) && ...))>
    matrix(Column... column) : columns{column...}
    {
    }
    vec<T, Rows> &operator[](long index)
    {
        return columns[stand_in::bounded(index, Columns)];
    }
    vec<T, Rows> operator[](long index) const
    {
        return columns[stand_in::bounded(index, Columns)];
    }
};

template <typename T, int N> struct array {
    T elements[N];

    T &operator[](long index)
    {
        return elements[stand_in::bounded(index, N)];
    }
    const T &operator[](long index) const
    {
        return elements[stand_in::bounded(index, N)];
    }
};

// clang-format off
#define STAND_IN_VECTORS(T)                                                                        \
    typedef vec<T, 2> T##2; typedef vec<T, 3> T##3; typedef vec<T, 4> T##4;                        \
    typedef packed_vec3<T> packed_##T##3;
#define STAND_IN_MATRICES(T, C)                                                                    \
    typedef matrix<T, C, 2> T##C##x2; typedef matrix<T, C, 3> T##C##x3;                            \
    typedef matrix<T, C, 4> T##C##x4;
STAND_IN_VECTORS(bool) STAND_IN_VECTORS(short) STAND_IN_VECTORS(ushort) STAND_IN_VECTORS(int)
STAND_IN_VECTORS(uint) STAND_IN_VECTORS(half) STAND_IN_VECTORS(float)
STAND_IN_MATRICES(half, 2) STAND_IN_MATRICES(half, 3) STAND_IN_MATRICES(half, 4)
STAND_IN_MATRICES(float, 2) STAND_IN_MATRICES(float, 3) STAND_IN_MATRICES(float, 4)

#define STAND_IN_EACH(Result, value) stand_in::generate<Result, N>([&](int i) { return value; })
#define STAND_IN_BINARY(op, Result, is_allowed)                                                    \
    template <typename T, int N, STAND_IN_IF(stand_in::is_allowed<T>)>                             \
    vec<Result, N> operator op(vec<T, N> a, vec<T, N> b) { return STAND_IN_EACH(Result, a[i] op b[i]); } \
    template <typename T, int N, STAND_IN_IF(stand_in::is_allowed<T>)>                             \
    vec<Result, N> operator op(vec<T, N> a, T b) { return a op vec<T, N>(b); }                     \
    template <typename T, int N, STAND_IN_IF(stand_in::is_allowed<T>)>                             \
    vec<Result, N> operator op(T a, vec<T, N> b) { return vec<T, N>(a) op b; }
#define STAND_IN_UPDATE(op, is_allowed)                                                            \
    STAND_IN_BINARY(op, T, is_allowed)                                                             \
    template <typename T, int N, typename U> void operator op##=(vec<T, N> &a, U b) { a = a op b; }
#define STAND_IN_ARITHMETIC(op)                                                                    \
    inline half operator op(half a, half b) { return half(a.value op b.value); }                   \
    inline void operator op##=(half &a, half b) { a = a op b; }                                    \
    STAND_IN_UPDATE(op, is_number)
#define STAND_IN_COMPARISON(op)                                                                    \
    inline bool operator op(half a, half b) { return a.value op b.value; }                         \
    STAND_IN_BINARY(op, bool, is_scalar)
#define STAND_IN_UNARY(op, is_allowed)                                                             \
    template <typename T, int N, STAND_IN_IF(stand_in::is_allowed<T>)>                             \
    vec<T, N> operator op(vec<T, N> a) { return STAND_IN_EACH(T, op a[i]); }

STAND_IN_ARITHMETIC(+) STAND_IN_ARITHMETIC(-) STAND_IN_ARITHMETIC(*) STAND_IN_ARITHMETIC(/)
STAND_IN_UPDATE(%, is_integer) STAND_IN_UPDATE(<<, is_integer) STAND_IN_UPDATE(>>, is_integer)
STAND_IN_UPDATE(&, is_integer) STAND_IN_UPDATE(|, is_integer) STAND_IN_UPDATE(^, is_integer)
STAND_IN_COMPARISON(<) STAND_IN_COMPARISON(<=) STAND_IN_COMPARISON(>) STAND_IN_COMPARISON(>=)
STAND_IN_COMPARISON(==) STAND_IN_COMPARISON(!=)
STAND_IN_UNARY(-, is_number) STAND_IN_UNARY(~, is_integer) STAND_IN_UNARY(!, is_scalar)

// Matrices are added, subtracted, scaled and multiplied, and that is all.
#define STAND_IN_BY_COLUMN(op, Left, Right, column)                                                \
    template <typename T, int C, int R> matrix<T, C, R> operator op(Left a, Right b)               \
    {                                                                                              \
        matrix<T, C, R> result;                                                                    \
        for (int i = 0; i < C; i++) result[i] = column;                                            \
        return result;                                                                             \
    }
#define STAND_IN_MATRIX matrix<T, C, R>
STAND_IN_BY_COLUMN(+, STAND_IN_MATRIX, STAND_IN_MATRIX, a[i] + b[i])
STAND_IN_BY_COLUMN(-, STAND_IN_MATRIX, STAND_IN_MATRIX, a[i] - b[i])
STAND_IN_BY_COLUMN(*, STAND_IN_MATRIX, T, a[i] * b)
STAND_IN_BY_COLUMN(*, T, STAND_IN_MATRIX, a * b[i])
} // namespace metal
// clang-format on

namespace metal
{
template <typename T, int C, int R> vec<T, R> operator*(matrix<T, C, R> a, vec<T, C> b)
{
    vec<T, R> sum = a[0] * b[0];
    for (int i = 1; i < C; i++)
        sum += a[i] * b[i];
    return sum;
}

template <typename T, int C, int R> matrix<T, R, C> transpose(matrix<T, C, R> a)
{
    matrix<T, R, C> result;
    for (int row = 0; row < R; row++)
        result[row] = stand_in::generate<T, C>([&](int column) { return a[column][row]; });
    return result;
}

template <typename T, int C, int R> vec<T, C> operator*(vec<T, R> a, matrix<T, C, R> b)
{
    return transpose(b) * a;
}

template <typename T, int C, int R, int K>
matrix<T, C, R> operator*(matrix<T, K, R> a, matrix<T, C, K> b)
{
    matrix<T, C, R> result;
    for (int i = 0; i < C; i++)
        result[i] = a * b[i];
    return result;
}
} // namespace metal
