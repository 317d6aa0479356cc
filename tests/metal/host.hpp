// host.hpp - runs entry points on numbers from standard input, and prints what they give.
//
// For each invocation, the input has its lane in a quad and then its arguments, flat.  A derivative
// uses what the neighbour had at the same call when it last ran, so a quad is run several times.
#pragma once

#include "metal_stdlib"

extern "C" int printf(const char *format, ...);
extern "C" int scanf(const char *format, ...);
extern "C" [[noreturn]] void exit(int status);

namespace stand_in
{
enum { MOST_DERIVATIVES = 4096, BUFFER_WORDS = 1 << 16 };

inline struct {
    int lane;
    int derivative_count;
    float operands[4][MOST_DERIVATIVES];
    bool is_discarded;
    float stores;
} state;

inline float derivative(float value, int axis)
{
    int call = state.derivative_count++ % MOST_DERIVATIVES;
    state.operands[state.lane][call] = value;
    return state.operands[state.lane | axis][call] - state.operands[state.lane & ~axis][call];
}

inline void discard()
{
    state.is_discarded = true;
}
inline void note_store(float phase)
{
    state.stores += phase;
}
inline void wrong_sampler()
{
    exit(1);
}

template <typename T, STAND_IN_IF(is_scalar<T>)> void feed(T &x)
{
    double number = 0;
    if (scanf("%lf", &number) != 1) exit(0); // NOLINT(cert-err34-c): the test wrote the numbers
    x = T(number);
}

template <typename T, int N> void feed(T (&x)[N]);
template <typename T, int N> void feed(vec<T, N> &x)
{
    feed(x.parts);
}
template <typename T, int C, int R> void feed(matrix<T, C, R> &x)
{
    feed(x.columns);
}
template <typename T, int N> void feed(array<T, N> &x)
{
    feed(x.elements);
}
template <typename T, int N, int S, access A> void feed(Texture<T, N, S, A> &x)
{
    feed(x.number);
}
inline void feed(sampler &x)
{
    feed(x.number);
}

template <typename T, STAND_IN_IF(is_scalar<T>)> void show(T x)
{
    printf(" %.10g", double(x));
}
template <typename T, int N> void show(const T (&x)[N])
{
    for (T part : x)
        show(part);
}
template <typename T, int N> void show(vec<T, N> x)
{
    show(x.parts);
}

struct alignas(16) Buffer {
    uint count;
    alignas(16) uint words[BUFFER_WORDS];
};

inline void feed(Buffer &buffer)
{
    feed(buffer.count);
    for (uint i = 0; i < buffer.count; i++)
        feed(buffer.words[bounded(i, BUFFER_WORDS)]);
}

inline void show(const Buffer &buffer)
{
    for (uint i = 0; i < buffer.count; i++)
        show(buffer.words[i]);
}

template <typename T, int N> void feed(T (&x)[N])
{
    for (T &part : x)
        feed(part);
}

// Until the input ends.  Its first number says which shader it is for.
template <int N> [[noreturn]] void serve(void (*const (&shaders)[N])())
{
    int index = 0;
    feed(index);
    for (;;) {
        feed(state.lane);
        state.derivative_count = 0;
        state.is_discarded = false;
        state.stores = 0;
        shaders[bounded(index, N)]();
        printf(" %d %.10g\n", int(state.is_discarded), double(state.stores));
    }
}
} // namespace stand_in
