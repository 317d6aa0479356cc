/* patterns.c - the shapes that a random expression can take. */
#include "support/generator/state.h"

enum {
    BOOL = 1 << SCALAR_BOOL,
    INT = 1 << SCALAR_INT,
    UINT = 1 << SCALAR_UINT,
    FLOAT = 1 << SCALAR_FLOAT,
    INTS = INT | UINT,
    NUMBERS = INTS | FLOAT,

    SCALAR = 1 << TYPE_SCALAR,
    VECTOR = 1 << TYPE_VECTOR,
    MATRIX = 1 << TYPE_MATRIX,
    EITHER = SCALAR | VECTOR,
};

/* `$` and a letter stand for an expression:
 *
 *     T, t      of the result's type; of its scalar type
 *     B I U F   of its size, with bool, int, uint or float components; in lower case, a scalar
 *     N, W      of its size and some kind of number; of any type but an array, in ES 1.00
 *     V, C      a vector of its kind and some size; a bvec
 *     M         a square matrix of its size
 *
 * Within a pattern, a letter always has the same type.  `$n` is the name of the result's type and
 * `$1` a small constant of its kind that is not zero. */
typedef struct Pattern {
    uint8_t scalars;
    uint8_t shapes;
    Level level;
    const char *text;
} Pattern;

/* No float is ever a fraction, or beyond 16 either way. */
static const Pattern EXACT[] = {
    {INTS, EITHER, LEVEL_ES_100, "($T + $T)"},
    {INTS, EITHER, LEVEL_ES_100, "($T - $T)"},
    {INTS, EITHER, LEVEL_ES_100, "($T * $T)"},
    {INTS, EITHER, LEVEL_ES_100, "($t * $T + $t)"},
    {INTS, EITHER, LEVEL_ES_100, "(($T + $1) * $1 - $1)"},
    {INTS, EITHER, LEVEL_ES_100, "($T / $1)"},
    {INT | FLOAT, EITHER, LEVEL_ES_100, "(- $T)"},
    {INTS, EITHER, LEVEL_ES_100, "$n(abs($F))"},
    {INT, EITHER, LEVEL_ES_100, "$n($F * 0.5)"},
    {NUMBERS, EITHER, LEVEL_ES_100, "$n($B)"},
    {INTS, EITHER, LEVEL_300, "($T & $T)"},
    {INTS, EITHER, LEVEL_300, "($T | $t)"},
    {INTS, EITHER, LEVEL_300, "($T ^ $T)"},
    {INTS, EITHER, LEVEL_300, "(~$T)"},
    {INTS, EITHER, LEVEL_300, "($T << ($I & 31))"},
    {INTS, EITHER, LEVEL_300, "($T >> ($u % 32u))"},
    {INTS, EITHER, LEVEL_300, "($T << $1 >> $1)"},
    {UINT, EITHER, LEVEL_300, "($T % $1)"},
    {UINT, EITHER, LEVEL_300, "($T / ($T | 1u))"},
    {INT, EITHER, LEVEL_300, "(($T & 255) % $1)"},
    {INT, EITHER, LEVEL_300, "$n($U)"},
    {UINT, EITHER, LEVEL_300, "$n($I)"},
    {INT, EITHER, LEVEL_300, "abs($T / 2)"},
    {INT, EITHER, LEVEL_300, "sign($T)"},
    {INTS, EITHER, LEVEL_300, "min($T, $T)"},
    {INTS, EITHER, LEVEL_300, "max($T, $t)"},
    {INTS, EITHER, LEVEL_300, "clamp($T, $n(1), $n($1))"},
    {INTS | BOOL, EITHER, LEVEL_450, "mix($T, $T, $B)"},
    {INTS, EITHER, LEVEL_450, "bitfieldExtract($T, $i & 15, 5)"},
    {INTS, EITHER, LEVEL_450, "bitfieldInsert($T, $T, 3, $i & 7)"},
    {INT, EITHER, LEVEL_450, "(bitCount($U) + findMSB($T))"},

    {FLOAT, EITHER, LEVEL_ES_100, "clamp($T + $T, -16.0, 16.0)"},
    {FLOAT, EITHER, LEVEL_ES_100, "clamp($T * $t - $T, -$1, $1)"},
    {FLOAT, EITHER, LEVEL_ES_100, "clamp($T * $T + $T * $T, 0.0, 1.0)"},
    {FLOAT, EITHER, LEVEL_ES_100, "mod($T * $T + $t, 16.0)"},
    {FLOAT, EITHER, LEVEL_ES_100, "mod(($t - $T) * $t * $1, 8.0)"},
    {FLOAT, EITHER, LEVEL_ES_100, "min(max($T - $T + $1, -16.0), 16.0)"},
    {FLOAT, EITHER, LEVEL_ES_100, "floor(($T + $T) / 2.0)"},
    {FLOAT, EITHER, LEVEL_ES_100, "ceil($T * 0.25)"},
    {FLOAT, EITHER, LEVEL_ES_100, "(fract($T * 0.125) * 8.0)"},
    {FLOAT, EITHER, LEVEL_ES_100, "(abs($T) - abs($T))"},
    {FLOAT, EITHER, LEVEL_ES_100, "(sign($T) * $T)"},
    {FLOAT, EITHER, LEVEL_ES_100, "min($T, $t)"},
    {FLOAT, EITHER, LEVEL_ES_100, "max($T, $T)"},
    {FLOAT, EITHER, LEVEL_ES_100, "step($t, $T)"},
    {FLOAT, EITHER, LEVEL_ES_100, "(1.0 - smoothstep(0.0, 1.0, $T))"},
    {FLOAT, EITHER, LEVEL_ES_100, "mix($T, $T, step($T, $T))"},
    {FLOAT, EITHER, LEVEL_ES_100, "mix($T, $T, float($b))"},
    {FLOAT, EITHER, LEVEL_ES_100, "clamp($n($I), -16.0, 16.0)"},
    {FLOAT, EITHER, LEVEL_ES_100, "faceforward($T, $T, $T)"},
    {FLOAT, SCALAR, LEVEL_ES_100, "mod(dot($V, $V), 16.0)"},
    {FLOAT, SCALAR, LEVEL_ES_100, "mod($V.x * $V.x + $V.y * $V.y, 16.0)"},
    {FLOAT, VECTOR, LEVEL_ES_100, "mod($M * $T, 16.0)"},
    {FLOAT, VECTOR, LEVEL_ES_100, "mod($T * ($M * $M + $t), 16.0)"},
    {FLOAT, VECTOR, LEVEL_ES_100, "mod(matrixCompMult($M, $M)[1], 16.0)"},
    {FLOAT, MATRIX, LEVEL_ES_100, "$n($t)"},
    {FLOAT, MATRIX, LEVEL_ES_100, "($T * sign($t))"},
    {FLOAT, MATRIX, LEVEL_120, "transpose($T)"},
    {FLOAT, MATRIX, LEVEL_120, "$n(mat2($T))"},
    {FLOAT, MATRIX, LEVEL_120, "outerProduct($F, sign($F))"},
    {FLOAT, EITHER, LEVEL_300, "mix($T, $T, $B)"},
    {FLOAT, EITHER, LEVEL_300, "trunc($T * 0.5)"},
    {FLOAT, EITHER, LEVEL_300, "$n(floor(textureLod(image, vec2($V), 0.0) * 8.0))"},
    {FLOAT, EITHER, LEVEL_ES_100, "floor(sqrt(abs($T) + 0.5))"},
    {FLOAT, EITHER, LEVEL_ES_100, "floor(($T + 0.5) / (abs($t) + 1.0))"},
    {FLOAT, EITHER, LEVEL_ES_100, "mix($T, $T, clamp($T, 0.0, 1.0))"},
    {FLOAT, EITHER, LEVEL_ES_100, "clamp($T + ($T - $T) * $t, -16.0, 16.0)"},
    {FLOAT, SCALAR, LEVEL_ES_100, "floor(min(length($V), 16.0) + 0.015625)"},
    {FLOAT, EITHER, LEVEL_300, "$n($U & 15u)"},

    {BOOL, SCALAR, LEVEL_ES_100, "($N < $N)"},
    {BOOL, SCALAR, LEVEL_ES_100, "($N >= $N)"},
    {BOOL, SCALAR, LEVEL_ES_100, "($N > $N)"},
    {BOOL, SCALAR, LEVEL_ES_100, "($N - $N <= $N)"},
    {BOOL, SCALAR, LEVEL_ES_100, "($N == $N)"},
    {BOOL, SCALAR, LEVEL_ES_100, "($W == $W)"},
    {BOOL, SCALAR, LEVEL_ES_100, "($W != $W)"},
    {BOOL, SCALAR, LEVEL_ES_100, "($T && $T)"},
    {BOOL, SCALAR, LEVEL_ES_100, "($T || $T)"},
    {BOOL, SCALAR, LEVEL_ES_100, "($T ^^ $T)"},
    {BOOL, SCALAR, LEVEL_ES_100, "(!$T)"},
    {BOOL, SCALAR, LEVEL_ES_100, "any($C)"},
    {BOOL, SCALAR, LEVEL_ES_100, "all($C)"},
    {BOOL, VECTOR, LEVEL_ES_100, "lessThan($N, $N)"},
    {BOOL, VECTOR, LEVEL_ES_100, "greaterThanEqual($N, $N)"},
    {BOOL, VECTOR, LEVEL_ES_100, "notEqual($N, $N)"},
    {BOOL, VECTOR, LEVEL_ES_100, "equal($T, $T)"},
    {BOOL, VECTOR, LEVEL_ES_100, "not($T)"},
    {BOOL, EITHER, LEVEL_ES_100, "$n($N)"},

    {NUMBERS | BOOL, VECTOR, LEVEL_ES_100, "$n($t)"},
    {NUMBERS | BOOL, SCALAR, LEVEL_ES_100, "$V.y"},
    {NUMBERS | BOOL, EITHER, LEVEL_ES_100, "$n($V.yxxy)"},
};

/* In a formula, these replace the patterns for floats above.  Many are what the optimizer's
 * algebraic rules look for, once a letter has repeated its expression. */
static const Pattern INEXACT[] = {
    {FLOAT, EITHER, LEVEL_ES_100, "($T + $T)"},
    {FLOAT, EITHER, LEVEL_ES_100, "($T - $T)"},
    {FLOAT, EITHER, LEVEL_ES_100, "($T * $T)"},
    {FLOAT, EITHER, LEVEL_ES_100, "($T / $T)"},
    {FLOAT, EITHER, LEVEL_ES_100, "($T * $t)"},
    {FLOAT, EITHER, LEVEL_ES_100, "($t / $T)"},
    {FLOAT, EITHER, LEVEL_ES_100, "($t - $T)"},
    {FLOAT, EITHER, LEVEL_ES_100, "(- $T)"},
    {FLOAT, EITHER, LEVEL_ES_100, "($T * $1 + $1)"},
    {FLOAT, EITHER, LEVEL_ES_100, "(($T + $1) * $t)"},
    {FLOAT, EITHER, LEVEL_ES_100, "($T / $1 * $1)"},
    {FLOAT, EITHER, LEVEL_ES_100, "(1.0 / $T)"},
    {FLOAT, EITHER, LEVEL_ES_100, "(1.0 - $T)"},
    {FLOAT, EITHER, LEVEL_ES_100, "($T * $T + $T * $T)"},
    {FLOAT, EITHER, LEVEL_ES_100, "($T * $t - $T * $t)"},
    {FLOAT, EITHER, LEVEL_ES_100, "($T + $T + $T + $T + $T)"},
    {FLOAT, EITHER, LEVEL_ES_100, "($T + ($T - $T) * $t)"},
    {FLOAT, EITHER, LEVEL_ES_100, "($T * (1.0 - $t) + $T * $t)"},
    {FLOAT, EITHER, LEVEL_ES_100, "($T - floor($T))"},
    {FLOAT, EITHER, LEVEL_ES_100, "($T - $t * floor($T / $t))"},
    {FLOAT, EITHER, LEVEL_ES_100, "($T * float($b))"},
    {FLOAT, EITHER, LEVEL_ES_100, "($T / length($T))"},
    {FLOAT, EITHER, LEVEL_ES_100, "($T * inversesqrt(dot($T, $T)))"},
    {FLOAT, EITHER, LEVEL_ES_100, "($T * $T * (3.0 - 2.0 * $T))"},
    {FLOAT, EITHER, LEVEL_ES_100, "abs($T)"},
    {FLOAT, EITHER, LEVEL_ES_100, "sign($T)"},
    {FLOAT, EITHER, LEVEL_ES_100, "floor($T)"},
    {FLOAT, EITHER, LEVEL_ES_100, "ceil($T)"},
    {FLOAT, EITHER, LEVEL_ES_100, "fract($T)"},
    {FLOAT, EITHER, LEVEL_ES_100, "mod($T, $t)"},
    {FLOAT, EITHER, LEVEL_ES_100, "min($T, $T)"},
    {FLOAT, EITHER, LEVEL_ES_100, "max($T, $t)"},
    {FLOAT, EITHER, LEVEL_ES_100, "min(max($T, $t), $t)"},
    {FLOAT, EITHER, LEVEL_ES_100, "clamp($T, 0.0, 1.0)"},
    {FLOAT, EITHER, LEVEL_ES_100, "clamp($T, -$1, $1)"},
    {FLOAT, EITHER, LEVEL_ES_100, "mix($T, $T, $T)"},
    {FLOAT, EITHER, LEVEL_ES_100, "mix($T, $T, $t)"},
    {FLOAT, EITHER, LEVEL_ES_100, "step($t, $T)"},
    {FLOAT, EITHER, LEVEL_ES_100, "smoothstep(-$1, $1, $T)"},
    {FLOAT, EITHER, LEVEL_ES_100, "sqrt($T)"},
    {FLOAT, EITHER, LEVEL_ES_100, "inversesqrt($T)"},
    {FLOAT, EITHER, LEVEL_ES_100, "exp($T)"},
    {FLOAT, EITHER, LEVEL_ES_100, "exp2($T)"},
    {FLOAT, EITHER, LEVEL_ES_100, "log($T)"},
    {FLOAT, EITHER, LEVEL_ES_100, "log2($T)"},
    {FLOAT, EITHER, LEVEL_ES_100, "pow($T, $n($1))"},
    {FLOAT, EITHER, LEVEL_ES_100, "pow(abs($T) + 0.5, $T)"},
    {FLOAT, EITHER, LEVEL_ES_100, "pow($T, $n(0.5))"},
    {FLOAT, EITHER, LEVEL_ES_100, "sin($T)"},
    {FLOAT, EITHER, LEVEL_ES_100, "cos($T)"},
    {FLOAT, EITHER, LEVEL_ES_100, "atan($T)"},
    {FLOAT, EITHER, LEVEL_ES_100, "acos($T)"},
    {FLOAT, EITHER, LEVEL_ES_100, "radians($T)"},
    {FLOAT, EITHER, LEVEL_ES_100, "degrees($T)"},
    {FLOAT, EITHER, LEVEL_ES_100, "normalize($T)"},
    {FLOAT, EITHER, LEVEL_ES_100, "reflect($T, $T)"},
    {FLOAT, SCALAR, LEVEL_ES_100, "dot($V, $V)"},
    {FLOAT, SCALAR, LEVEL_ES_100, "length($V)"},
    {FLOAT, SCALAR, LEVEL_ES_100, "length($V - $V)"},
    {FLOAT, SCALAR, LEVEL_ES_100, "distance($V, $V)"},
    {FLOAT, SCALAR, LEVEL_ES_100, "sqrt(dot($V, $V))"},
    {FLOAT, SCALAR, LEVEL_ES_100, "($V.x * $V.x + $V.y * $V.y)"},
    {FLOAT, SCALAR, LEVEL_ES_100, "($V.x + $V.y)"},
    {FLOAT, SCALAR, LEVEL_ES_100, "$V.y"},
    {FLOAT, SCALAR, LEVEL_ES_100, "($T < $T ? $T : $T)"},
    {FLOAT, SCALAR, LEVEL_ES_100, "cross(vec3($V.xyx), vec3($V.yyx)).z"},
    {FLOAT, VECTOR, LEVEL_ES_100, "$n($t)"},
    {FLOAT, VECTOR, LEVEL_ES_100, "$n($V.yxxy)"},
    {FLOAT, VECTOR, LEVEL_ES_100, "($M * $T)"},
    {FLOAT, VECTOR, LEVEL_ES_100, "($T * $M)"},
    {FLOAT, VECTOR, LEVEL_ES_100, "($M * $M * $T)"},
    {FLOAT, MATRIX, LEVEL_ES_100, "$n($t)"},
    {FLOAT, MATRIX, LEVEL_ES_100, "($T * $T)"},
    {FLOAT, MATRIX, LEVEL_ES_100, "($T * $t)"},
    {FLOAT, MATRIX, LEVEL_ES_100, "($T - $T)"},
    {FLOAT, MATRIX, LEVEL_ES_100, "transpose($T)"},
};

const char *random_pattern(Generator *g, const Type *type)
{
    if (!type_is_basic(type) || one_in(g, 10)) return "($b ? $T : $T)";
    bool is_inexact = g->recipe->is_formula && type->scalar == SCALAR_FLOAT;
    for (;;) {
        const Pattern *pattern =
            is_inexact ? &INEXACT[pick(g, COUNT_OF(INEXACT))] : &EXACT[pick(g, COUNT_OF(EXACT))];
        if ((pattern->scalars >> type->scalar & 1) && (pattern->shapes >> type->kind & 1) &&
            pattern->level <= g->level)
            return pattern->text;
    }
}
