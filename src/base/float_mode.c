/* float_mode.c - C's floating-point environment, with a short cut for x86-64, where saving all of
 * it takes hundreds of cycles. */
#include "base/float_mode.h"

#include <float.h>

#if FLT_EVAL_METHOD != 0
#error "Excess precision would change results: on x86, compile with -msse2 -mfpmath=sse."
#endif

#if defined(__x86_64__)
#include <xmmintrin.h>

enum { SSE_STANDARD = 0x1F80, SSE_FLAGS = 0x3F, X87_STANDARD = 0x37F };

/* The x87 unit matters too: the C library asks it how to round. */
static bool save_if_standard(unsigned *flags)
{
    uint16_t x87;
    __asm__ volatile("fnstcw %0" : "=m"(x87));
    *flags = _mm_getcsr();
    return (*flags & ~(unsigned)SSE_FLAGS) == SSE_STANDARD && x87 == X87_STANDARD;
}

static void restore_flags(unsigned flags)
{
    if (_mm_getcsr() != flags) _mm_setcsr(flags);
}
#else
static bool save_if_standard(unsigned *flags)
{
    *flags = 0;
    return false;
}

static void restore_flags(unsigned flags)
{
    (void)flags;
}
#endif

void float_mode_enter(FloatMode *hosts)
{
    hosts->was_standard = save_if_standard(&hosts->flags);
    if (hosts->was_standard) return;
    fegetenv(&hosts->environment);
    fesetenv(FE_DFL_ENV);
}

void float_mode_leave(const FloatMode *hosts)
{
    if (hosts->was_standard)
        restore_flags(hosts->flags);
    else
        fesetenv(&hosts->environment);
}
