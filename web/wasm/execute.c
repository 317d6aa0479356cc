/* execute.c - the interpreter's loop on WebAssembly's vectors, in place of execute_portable.c, much
 * of which clang would do a lane at a time. */
#include "exec/interp/interp.h"

#include <math.h>
#include <wasm_simd128.h>

#define TARGET
#define VECTOR_SIZE 16
typedef float Floats __attribute__((vector_size(VECTOR_SIZE), may_alias));
typedef int32_t Ints __attribute__((vector_size(VECTOR_SIZE), may_alias));
typedef uint32_t Uints __attribute__((vector_size(VECTOR_SIZE), may_alias));

#define vector_select(condition, a, b) wasm_v128_bitselect(a, b, condition)
#define vector_any wasm_v128_any_true
#define vector_dot2 wasm_i32x4_dot_i16x8
/* These two give their first operand where the comparison fails, and the lanes want the second. */
#define vector_min(a, b) wasm_f32x4_pmin((Ints)(b), (Ints)(a))
#define vector_max(a, b) wasm_f32x4_pmax((Ints)(b), (Ints)(a))
#define vector_sqrt(a) wasm_f32x4_sqrt((Ints)(a))
#define vector_floor(a) wasm_f32x4_floor((Ints)(a))
#define vector_ceil(a) wasm_f32x4_ceil((Ints)(a))
#define vector_trunc(a) wasm_f32x4_trunc((Ints)(a))
#define vector_round(a) (Floats) wasm_f32x4_nearest((Ints)(a))

static inline Ints vector_quad(Ints a, int pattern)
{
    Ints lanes = (Ints){pattern, pattern >> 2, pattern >> 4, pattern >> 6} & 3;
    return wasm_i8x16_swizzle(a, lanes * 0x04040404 + 0x03020100);
}

static inline Ints vector_to_int(Floats a)
{
    Ints fits = (Floats)wasm_f32x4_abs((Ints)a) < 0x1p31F;
    return vector_select(fits, wasm_i32x4_trunc_sat_f32x4((Ints)a), wasm_i32x4_splat(INT32_MIN));
}

__attribute__((noinline)) static Floats fma_by_lane(Floats a, Floats b, Floats c)
{
    for (int i = 0; i < 4; i++)
        c[i] = fmaf(a[i], b[i], c[i]);
    return c;
}

/* Of the two low lanes. */
static inline v128_t multiply_add_as_doubles(Floats a, Floats b, Floats c)
{
    v128_t product = wasm_f64x2_mul(wasm_f64x2_promote_low_f32x4((Ints)a),
                                    wasm_f64x2_promote_low_f32x4((Ints)b));
    return wasm_f64x2_add(product, wasm_f64x2_promote_low_f32x4((Ints)c));
}

#define HIGH(a) (Floats) wasm_i32x4_shuffle((Ints)(a), (Ints)(a), 2, 3, 2, 3)

/* A product is exact as a double, so the sum is only rounded twice.  That is the same as once,
 * unless the double lies halfway between two floats.  Subnormal floats have their halfway points
 * elsewhere, so they are not trusted either. */
__attribute__((always_inline)) static inline Floats vector_fma(Floats a, Floats b, Floats c)
{
    v128_t low = multiply_add_as_doubles(a, b, c);
    v128_t high = multiply_add_as_doubles(HIGH(a), HIGH(b), HIGH(c));
    Ints rounded = wasm_i64x2_shuffle(wasm_f32x4_demote_f64x2_zero(low),
                                      wasm_f32x4_demote_f64x2_zero(high), 0, 2);
    Ints is_halfway = (Uints)wasm_i32x4_shuffle(low, high, 0, 2, 4, 6) << 3 == 0x80000000U;
    Ints is_subnormal = ((Uints)rounded << 1) - 1 < 0x01000000U;
    return UNLIKELY(vector_any(is_halfway | is_subnormal)) ? fma_by_lane(a, b, c) : (Floats)rounded;
}

#include "exec/interp/execute.inc"

Executor interp_portable_executor(void)
{
    return (Executor){execute, VECTOR_SIZE};
}
