/* invent.c - fills the holes of a pattern, with the shader's own variables and with more patterns.
 *
 * A hole is a sign and a letter.  `$` asks for an expression, `'` for a variable to write to, and
 * `@` for the name of the type that the letter gives:
 *
 *     T  the pattern's type    F I U B  a float, int, uint or bool vector of T's size
 *     S  T's scalar            f i u b  those scalars
 *     A  any type              V  T's base in any vector size
 *     N  any base in T's size  M  the matrix of T's size
 *
 * A, V and N stay the same throughout one pattern.  Other holes take `$` alone:
 *
 *     X  a statement           L  a statement in a loop      G  the given text
 *     K  a small number        Z  a new name, the same throughout one pattern
 *     W  a swizzle of T's size
 */
#include "mutator/outline.h"

enum {
    FLOAT = 1 << BASE_FLOAT,
    INT = 1 << BASE_INT,
    BOOL = 1 << BASE_BOOL,
    UINT = 1 << BASE_UINT,
    REAL = FLOAT | 1 << BASE_DOUBLE,
    WHOLE = INT | UINT,
    NUMBER = REAL | WHOLE,
    ANY = NUMBER | BOOL,
};
enum { SCALAR = 1, VECTOR = 2, MATRIX = 4, FLAT = SCALAR | VECTOR, ALL = FLAT | MATRIX };

/* Patterns with a backquote after each, for the types and from the version that the row gives. */
typedef struct Rule {
    unsigned bases, shapes;
    uint32_t version;
    const char *patterns;
} Rule;

static const Rule EXPRESSIONS[] = {
    {ANY, ALL, 100, "($b ? $T : $T)`('T = $T)`($A, $T)`@T($S)`"},
    {ANY, FLAT, 100, "@T($N)`@T($V.x)`$V.$W`"},
    {ANY, SCALAR, 100, "$V[1]`"},
    {ANY, SCALAR, 110, "$V[$i > 0 ? 1 : 0]`"},
    {ANY, FLAT, 120, "@T[2]($T, $T)[int($b)]`"},
    {NUMBER, ALL, 100, "($T + $T)`($T - $T)`($T * $T)`($T * $S)`($S - $T)`($T / $T)`(- $T)`"},
    {NUMBER, ALL, 100, "('T++)`(--'T)`('T += $T)`('T *= $S)`($T * $T + $T)`"},
    {REAL, FLAT, 100,
     "min($T, $T)`max($T, $S)`clamp($T, $S, $S)`mix($T, $T, $S)`mix($T, $T, $T)`step($T, $T)`"
     "abs($T)`sign($T)`floor($T)`ceil($T)`fract($T)`mod($T, $T)`sqrt($T)`inversesqrt($T)`"},
    {REAL, FLAT, 100,
     "normalize($T)`smoothstep($S, $S, $T)`reflect($T, $T)`faceforward($T, $T, $T)`"},
    {FLOAT, FLAT, 100, "sin($T)`cos($T)`atan($T, $T)`pow($T, $T)`exp($T)`log2($T)`radians($T)`"},
    {REAL, SCALAR, 100, "dot($V, $V)`length($V)`distance($V, $V)`"},
    {FLOAT, VECTOR, 100, "($M * $T)`($T * $M)`$M[1]`"},
    {REAL, MATRIX, 100, "matrixCompMult($T, $T)`"},
    {REAL, MATRIX, 150, "transpose($T)`inverse($T)`@T(mat4x3($f))`"},
    {REAL, FLAT, 130, "trunc($T)`roundEven($T)`modf($T, 'T)`mix($T, $T, $B)`"},
    {REAL, FLAT, 400, "fma($T, $T, $T)`ldexp($T, $I)`frexp($T, 'I)`"},
    {FLOAT, FLAT, 330, "intBitsToFloat($I)`"},
    {WHOLE, FLAT, 130,
     "($T % $T)`($T & $T)`($T | $S)`($T ^ $T)`(~$T)`($T << $K)`($T >> ($I & 31))`min($T, $T)`"
     "clamp($T, $T, $T)`('T >>= $K)`"},
    {WHOLE, FLAT, 400, "bitfieldExtract($T, $K, $K)`bitfieldInsert($T, $T, $K, $K)`"},
    {INT, FLAT, 130, "abs($T)`sign($T)`"},
    {INT, FLAT, 400, "bitCount($U)`findMSB($T)`findLSB($T)`floatBitsToInt($F)`"},
    {UINT, FLAT, 400, "uaddCarry($T, $T, 'T)`@T(packUnorm4x8(vec4($f)))`"},
    {BOOL, SCALAR, 100, "($f < $f)`($f >= $f)`($i <= $i)`($i > $i)`($A == $A)`($A != $A)`"},
    {BOOL, SCALAR, 100, "($b && $b)`($b || $b)`($b ^^ $b)`(!$b)`any($V)`all($V)`"},
    {BOOL, VECTOR, 100, "lessThan($F, $F)`greaterThanEqual($I, $I)`equal($N, $N)`not($T)`"},
    {BOOL, FLAT, 130, "isnan($F)`isinf($F)`"},
};

static const Rule STATEMENTS[] = {
    {ANY, ALL, 100, "'T = $T;`'T = $T;`if ($b) $X`if ($b) { $X $X } else { $X }`"},
    {NUMBER, ALL, 100, "'T += $T;`'T *= $T;`'T -= $S;`'T++;`"},
    {ANY, VECTOR, 100, "'T.yx = $T.xy;`'T.y = $S;`"},
    {ANY, VECTOR, 110, "'T[int($b)] = $S;`"},
    {ANY, ALL, 100,
     "{ @T $Z = $T; $X $Z = $b ? $Z : $T; 'T = $Z; }`"
     "for (int $Z = 0; $Z < $K; $Z++) { 'T = $Z == $i ? $T : $T; $L }`"
     "for (float $Z = 2.0; $Z >= 0.0; $Z -= 0.5) { 'f += $Z; $L }`"},
    {ANY, ALL, 110,
     "{ int $Z = $K; while ($Z-- > 0 && $b) { $L $L } }`"
     "{ int $Z = 0; do { $L $L } while (++$Z < $K); 'i = $Z; }`"
     "for (int $Z = $K; $Z > 0 && $Z != $i; $Z /= 2) { $L }`"
     "{ @T $Z[2]; $Z[0] = $Z[1] = $T; $Z[int($b)] = $T; 'T = $Z[int($b)]; }`"
     "{ struct $Zs { @T a; @A b; } $Z = $Zs($T, $A), $Zt = $Z; if ($b) $Z.a = $T; "
     "'T = ($Z == $Zt ? $Z : $Zt).a; }`"},
    {ANY, ALL, 130, "switch ($i) { case 0: $X case 1: case 2: $X break; default: $X case 5: $X }`"},
};

static const char *const LITERALS[BASE_COUNT] = {
    [BASE_FLOAT] = "0.0 1.0 0.0 1.0 (-1.0) 2.0 0.5 0.25 3.0 (-0.0) 0.1 255.0 1e-20 1e20 ",
    [BASE_INT] = "0 1 0 1 (-1) 2 3 4 7 16 255 (-8) 2147483647 (-2147483647-1) ",
    [BASE_BOOL] = "true false ",
    [BASE_UINT] = "0u 1u 2u 3u 8u 31u 255u 0x80000000u 0xffffffffu ",
    [BASE_DOUBLE] = "0.0lf 1.0lf (-1.0lf) 0.5lf 2.0lf 0.1lf 1e300lf ",
};

enum { DEEPEST = 3 };

typedef struct Inventor {
    Edit *edit;
    const Outline *outline;
    Slice given;
} Inventor;

/* What stays the same throughout one pattern. */
typedef struct Choices {
    ValueType type, any, vector, other_base;
    size_t name;
    size_t depth;
} Choices;

static void fill(Inventor *inventor, Slice pattern, ValueType type, size_t depth);

ValueType invent_type(Random *random, const Outline *outline)
{
    size_t bases = outline->version < 130                     ? BASE_UINT
                   : outline->version < 400 || outline->is_es ? BASE_DOUBLE
                                                              : BASE_COUNT;
    Base base = random_below(random, 3) ? (Base)random_below(random, bases) : BASE_FLOAT;
    size_t size = random_below(random, 2) ? 1 : 2 + random_below(random, 3);
    return (ValueType){base, size, size > 1 && (1u << base & REAL) && !random_below(random, 5)};
}

static Slice pick_pattern(const Inventor *inventor, const Rule *rules, size_t count, ValueType type)
{
    unsigned shape = type.is_matrix ? MATRIX : type.size > 1 ? VECTOR : SCALAR;
    Slice picked = {0};
    size_t seen = 0;
    for (const Rule *rule = rules; rule < rules + count; rule++) {
        if (!(rule->bases >> type.base & 1) || !(rule->shapes & shape) ||
            (rule->version > 100 && rule->version > inventor->outline->version))
            continue;
        for (const char *at = rule->patterns, *end; (end = strchr(at, '`')); at = end + 1)
            if (!random_below(inventor->edit->random, ++seen))
                picked = (Slice){at, (size_t)(end - at)};
    }
    return picked;
}

/* One that is in scope, and that is or has a part of the type. */
static const Declared *pick_variable(const Inventor *inventor, ValueType type, bool is_written)
{
    const Declared *picked = NULL;
    size_t seen = 0;
    size_t place = inventor->edit->first;
    for (size_t i = 0; i < inventor->outline->variable_count; i++) {
        const Declared *variable = &inventor->outline->variables[i];
        ValueType has = variable->type;
        bool fits = type.is_matrix ? has.is_matrix && has.size == type.size : has.size >= type.size;
        if (variable->is_sampler) fits = !is_written && !type.is_matrix;
        if (fits && has.base == type.base && variable->first < place && place <= variable->end &&
            (variable->is_writable || !is_written) && !random_below(inventor->edit->random, ++seen))
            picked = variable;
    }
    return picked;
}

static void add_swizzle(Edit *edit, size_t from, size_t size, bool is_written)
{
    size_t start = random_below(edit->random, from);
    for (size_t i = 0; i < size; i++) {
        size_t component = is_written ? (start + i) % from : random_below(edit->random, from);
        buffer_add(&edit->text, &"xyzw"[component], 1);
    }
}

static void add_access(Inventor *inventor, const Declared *variable, ValueType type,
                       bool is_written)
{
    Edit *edit = inventor->edit;
    if (variable->is_sampler)
        buffer_add_string(&edit->text,
                          inventor->outline->version < 130 ? "texture2D(" : "texture(");
    edit_add(edit, variable->name);
    if (variable->is_array) buffer_add_string(&edit->text, "[0]");
    if (variable->is_sampler)
        fill(inventor, slice_of_string(", $T)"), (ValueType){BASE_FLOAT, 2, false}, DEEPEST);
    if (variable->type.is_matrix && !type.is_matrix) buffer_add_string(&edit->text, "[1]");
    size_t size = variable->is_sampler ? 4 : variable->type.size;
    if (size == type.size) return;
    buffer_add_string(&edit->text, ".");
    add_swizzle(edit, size, type.size, is_written);
}

static void add_literal(Edit *edit, ValueType type)
{
    if (type.size > 1) type_add_name(&edit->text, type);
    size_t count = type.is_matrix || random_below(edit->random, 2) ? 1 : type.size;
    for (size_t i = 0; i < count; i++) {
        if (type.size > 1) buffer_add_string(&edit->text, i ? ", " : "(");
        edit_add(edit, list_pick(edit->random, LITERALS[type.base]));
    }
    if (type.size > 1) buffer_add_string(&edit->text, ")");
}

static void add_leaf(Inventor *inventor, ValueType type)
{
    Edit *edit = inventor->edit;
    ValueType scalar = {BASE_FLOAT, 1, false};
    bool is_literal = !random_below(edit->random, 4);
    const Declared *variable = is_literal ? NULL : pick_variable(inventor, type, false);
    if (variable) {
        add_access(inventor, variable, type, false);
    } else if (!is_literal && (variable = pick_variable(inventor, scalar, false))) {
        type_add_name(&edit->text, type);
        buffer_add_string(&edit->text, "(");
        add_access(inventor, variable, scalar, false);
        buffer_add_string(&edit->text, type.base == BASE_BOOL ? " > 0.5)" : ")");
    } else {
        add_literal(edit, type);
    }
}

static ValueType type_of_hole(const Choices *choices, char letter)
{
    static const char VECTORS[] = "FIBU";
    static const char SCALARS[] = "fibu";
    ValueType type = choices->type;
    switch (letter) {
    case 'T': return type;
    case 'S': return (ValueType){type.base, 1, false};
    case 'M': return (ValueType){type.base, type.size, true};
    case 'A': return choices->any;
    case 'V': return choices->vector;
    case 'N': return choices->other_base;
    default:
        if (strchr(SCALARS, letter))
            return (ValueType){(Base)(strchr(SCALARS, letter) - SCALARS), 1, false};
        return (ValueType){(Base)(strchr(VECTORS, letter) - VECTORS), type.size, false};
    }
}

static Choices choose(const Inventor *inventor, ValueType type, size_t depth)
{
    Random *random = inventor->edit->random;
    Choices choices = {type, invent_type(random, inventor->outline), .depth = depth};
    choices.vector = (ValueType){type.base, 2 + random_below(random, 3), false};
    choices.other_base = (ValueType){invent_type(random, inventor->outline).base, type.size, false};
    choices.name = random_below(random, 1000);
    return choices;
}

/* Whether each `'` hole has a variable. */
static bool can_fill(const Inventor *inventor, Slice pattern, ValueType type)
{
    for (size_t i = 0; i < pattern.length; i++) {
        if (pattern.bytes[i] == '\'' &&
            !pick_variable(inventor, type_of_hole(&(Choices){.type = type}, pattern.bytes[i + 1]),
                           true))
            return false;
    }
    return true;
}

static void add_expression(Inventor *inventor, ValueType type, size_t depth)
{
    Slice pattern = {0};
    if (random_below(inventor->edit->random, DEEPEST) + 1 >= depth)
        pattern = pick_pattern(inventor, EXPRESSIONS, LENGTH_OF(EXPRESSIONS), type);
    if (pattern.length && can_fill(inventor, pattern, type))
        fill(inventor, pattern, type, depth);
    else
        add_leaf(inventor, type);
}

static void add_statement(Inventor *inventor, size_t depth)
{
    enum { TRIES = 8 };
    for (size_t i = 0; i < TRIES; i++) {
        ValueType type = invent_type(inventor->edit->random, inventor->outline);
        bool is_simple = random_below(inventor->edit->random, DEEPEST) < depth - 1;
        Slice pattern = is_simple ? slice_of_string("'T = $T;")
                                  : pick_pattern(inventor, STATEMENTS, LENGTH_OF(STATEMENTS), type);
        if (!can_fill(inventor, pattern, type)) continue;
        fill(inventor, pattern, type, depth);
        return;
    }
    buffer_add_string(&inventor->edit->text, ";");
}

static void add_loop_statement(Inventor *inventor, size_t depth)
{
    Edit *edit = inventor->edit;
    if (random_below(edit->random, 2)) {
        add_statement(inventor, depth);
        return;
    }
    buffer_add_string(&edit->text, "if (");
    add_expression(inventor, (ValueType){BASE_BOOL, 1, false}, depth);
    buffer_add_string(&edit->text, random_below(edit->random, 2) ? ") break;" : ") continue;");
}

static void fill_value(Inventor *inventor, const Choices *choices, char letter)
{
    Edit *edit = inventor->edit;
    switch (letter) {
    case 'X': add_statement(inventor, choices->depth + 1); break;
    case 'L': add_loop_statement(inventor, choices->depth + 1); break;
    case 'G': edit_add(edit, inventor->given); break;
    case 'K': buffer_format(&edit->text, "%zu", random_below(edit->random, 8)); break;
    case 'Z': buffer_format(&edit->text, "z%zu", choices->name); break;
    case 'W': add_swizzle(edit, choices->vector.size, choices->type.size, false); break;
    default: add_expression(inventor, type_of_hole(choices, letter), choices->depth + 1); break;
    }
}

static void fill(Inventor *inventor, Slice pattern, ValueType type, size_t depth)
{
    Choices choices = choose(inventor, type, depth);
    for (const char *c = pattern.bytes; c < pattern.bytes + pattern.length; c++) {
        if (*c == '$') {
            fill_value(inventor, &choices, *++c);
        } else if (*c == '@') {
            type_add_name(&inventor->edit->text, type_of_hole(&choices, *++c));
        } else if (*c == '\'') {
            ValueType written = type_of_hole(&choices, *++c);
            add_access(inventor, pick_variable(inventor, written, true), written, true);
        } else {
            buffer_add(&inventor->edit->text, c, 1);
        }
    }
}

bool invent(Edit *edit, const Outline *outline, const char *pattern, ValueType type, Slice given)
{
    Inventor inventor = {edit, outline, given};
    Slice whole = slice_of_string(pattern);
    if (!can_fill(&inventor, whole, type)) return false;
    fill(&inventor, whole, type, 0);
    return true;
}
