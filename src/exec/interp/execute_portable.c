/* execute_portable.c - the interpreter's loop on 128-bit vectors, for any processor. */
#include "exec/interp/interp.h"

#include <math.h>

/* On x86 this loop is only for processors that lack AVX2. */
#if defined(__SSE2__)
#define COMPACT
#endif

#define TARGET
#define VECTOR_SIZE 16
typedef float Floats __attribute__((vector_size(VECTOR_SIZE), may_alias));
typedef int32_t Ints __attribute__((vector_size(VECTOR_SIZE), may_alias));
typedef uint32_t Uints __attribute__((vector_size(VECTOR_SIZE), may_alias));

static inline Ints vector_select(Ints condition, Ints a, Ints b)
{
    return (condition & a) | (~condition & b);
}

static inline bool vector_any(Ints a)
{
    typedef uint64_t Halves __attribute__((vector_size(VECTOR_SIZE)));
    return ((Halves)a)[0] | ((Halves)a)[1];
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

/* SSE2 has no such instruction, and the C library's stand-in is slow.  The product is exact as a
 * double, so rounding the sum twice can only go wrong if that leaves it halfway between two floats;
 * for subnormals, halfway is at another bit. */
static Floats vector_fma(Floats a, Floats b, Floats c)
{
#if defined(__SSE2_MATH__)
    typedef double Doubles __attribute__((vector_size(2 * VECTOR_SIZE)));
    typedef int64_t Longs __attribute__((vector_size(2 * VECTOR_SIZE)));
    Doubles sum = __builtin_convertvector(a, Doubles) * __builtin_convertvector(b, Doubles) +
                  __builtin_convertvector(c, Doubles);
    Floats rounded = __builtin_convertvector(sum, Floats);
    Ints is_halfway = (__builtin_convertvector((Longs)sum, Ints) & 0x1FFFFFFF) == 0x10000000;
    Ints size = (Ints)rounded & INT32_MAX;
    if (!vector_any(is_halfway | ((size > 0) & (size <= 0x800000)))) return rounded;
#endif
    return (Floats){fmaf(a[0], b[0], c[0]), fmaf(a[1], b[1], c[1]), fmaf(a[2], b[2], c[2]),
                    fmaf(a[3], b[3], c[3])};
}

static inline Floats map(float (*function)(float), Floats a)
{
    return (Floats){function(a[0]), function(a[1]), function(a[2]), function(a[3])};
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
