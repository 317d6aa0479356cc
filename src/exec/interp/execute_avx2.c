/* execute_avx2.c - the interpreter's loop on 256-bit vectors, and the choice of loop. */
#include "exec/interp/interp.h"

#if defined(__x86_64__)
#include <immintrin.h>

/* glibc has already asked the processor.  The built-in makes each program ask again as it starts,
 * and in a virtual machine every question is a trap. */
#if __has_include(<sys/platform/x86.h>)
#include <sys/platform/x86.h>
#endif
#if defined(CPU_FEATURE_ACTIVE)
#define HAS_AVX2_AND_FMA (CPU_FEATURE_ACTIVE(AVX2) && CPU_FEATURE_ACTIVE(FMA))
#else
#define HAS_AVX2_AND_FMA (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
#endif

#define TARGET __attribute__((target("avx2,fma")))
#define VECTOR_SIZE 32
typedef float Floats __attribute__((vector_size(VECTOR_SIZE), may_alias));
typedef int32_t Ints __attribute__((vector_size(VECTOR_SIZE), may_alias));
typedef uint32_t Uints __attribute__((vector_size(VECTOR_SIZE), may_alias));

#define vector_select(c, a, b) _mm256_blendv_ps((Floats)(b), (Floats)(a), (Floats)(c))
#define vector_any(a) (_mm256_movemask_ps((Floats)(a)) != 0)
#define vector_quad(a, pattern)                                                                    \
    _mm256_permutevar_ps((Floats)(a),                                                              \
                         (__m256i)(((Ints){0} + (pattern)) >> (Ints){0, 2, 4, 6, 0, 2, 4, 6}))
#define vector_to_int _mm256_cvttps_epi32
#define vector_dot2(a, b) _mm256_madd_epi16((__m256i)(a), (__m256i)(b))
#define vector_fma _mm256_fmadd_ps
#define vector_min _mm256_min_ps
#define vector_max _mm256_max_ps
#define vector_sqrt _mm256_sqrt_ps
#define vector_floor _mm256_floor_ps
#define vector_ceil _mm256_ceil_ps
#define vector_trunc(a) _mm256_round_ps(a, _MM_FROUND_TO_ZERO)
#define vector_round(a) _mm256_round_ps(a, _MM_FROUND_TO_NEAREST_INT)

#include "exec/interp/execute.inc"
#endif

Executor interp_best_executor(void)
{
#if defined(__x86_64__)
    if (HAS_AVX2_AND_FMA) return (Executor){execute, VECTOR_SIZE};
#endif
    return interp_portable_executor();
}
