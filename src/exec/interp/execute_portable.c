/* execute_portable.c - the interpreter's loop on 128-bit vectors, for any processor. */
#include "exec/interp/interp.h"

#include <math.h>

#define TARGET
#define VECTOR_SIZE 16
#define VECTOR_LANES (VECTOR_SIZE / 4)
typedef float Floats __attribute__((vector_size(VECTOR_SIZE), may_alias));
typedef int32_t Ints __attribute__((vector_size(VECTOR_SIZE), may_alias));
typedef uint32_t Uints __attribute__((vector_size(VECTOR_SIZE), may_alias));

static inline Ints vector_select(Ints condition, Ints a, Ints b)
{
    return (condition & a) | (~condition & b);
}

static inline bool vector_any(Ints a)
{
    return a[0] | a[1] | a[2] | a[3];
}

static inline Ints vector_quad(Ints a, int pattern)
{
    return (Ints){a[pattern & 3], a[pattern >> 2 & 3], a[pattern >> 4 & 3], a[pattern >> 6 & 3]};
}

static inline Ints vector_to_int(Floats a)
{
    Ints fits = (a > -0x1p31F) & (a < 0x1p31F);
    return __builtin_convertvector((Floats)((Ints)a & fits), Ints) | (~fits & INT32_MIN);
}

static inline Uints vector_dot2(Ints a, Ints b)
{
    Ints low = ((Ints)((Uints)a << 16) >> 16) * ((Ints)((Uints)b << 16) >> 16);
    return (Uints)low + (Uints)((a >> 16) * (b >> 16));
}

static Floats vector_fma(Floats a, Floats b, Floats c)
{
    for (int i = 0; i < VECTOR_LANES; i++)
        c[i] = fmaf(a[i], b[i], c[i]);
    return c;
}

static inline Floats map(float (*function)(float), Floats a)
{
    for (int i = 0; i < VECTOR_LANES; i++)
        a[i] = function(a[i]);
    return a;
}

#define vector_min(a, b) vector_select((a) < (b), (Ints)(a), (Ints)(b))
#define vector_max(a, b) vector_select((a) > (b), (Ints)(a), (Ints)(b))
#define vector_sqrt(a) map(sqrtf, a)
#define vector_floor(a) map(floorf, a)
#define vector_ceil(a) map(ceilf, a)
#define vector_trunc(a) map(truncf, a)
#define vector_round(a) map(rintf, a)

#include "exec/interp/execute.inc"

Executor interp_portable_executor(void)
{
    return (Executor){execute, VECTOR_SIZE};
}
