/* builtin_table.c - the rows of builtins.def, and the search for a name among them. */
#include "lang/builtin_table.h"

#include "base/heads.h"
#include "lang/builtin_gate.h"
#include "lang/subgroup.h"

const Availability GATE_TABLE[GATE_COUNT] = {
#define ONLY(letters) .stages = (letters)
#define GATE(id, ...) {__VA_ARGS__},
#include "lang/builtin_gates.def"
#undef GATE
};

/* Sets of scalar kinds. */
enum {
    BOOL = 1 << SCALAR_BOOL,
    INT = 1 << SCALAR_INT,
    UINT = 1 << SCALAR_UINT,
    FLOAT = 1 << SCALAR_FLOAT,
    DOUBLE = 1 << SCALAR_DOUBLE,
    FIXED = FLOAT, /* any one kind will do for a pattern that never mentions it */
    INTS = INT | UINT,
    LONGS = 1 << SCALAR_INT64 | 1 << SCALAR_UINT64,
    INTEGERS = INTS | LONGS,
    SIGNED = INT | 1 << SCALAR_INT64,
    REALS = FLOAT | DOUBLE,
    NUMBERS = INTEGERS | REALS,
    TEXELS = FLOAT | INTS,
    BITS = BOOL | INTS,
    SUMMABLE = REALS | INTS,
    SHAREABLE = SUMMABLE | BOOL,
};

#define SIZE(rows) BASIC_SHAPE(1, rows)

/* Sets of shapes. */
enum {
    VECTORS = SIZE(2) | SIZE(3) | SIZE(4),
    SIZES = SIZE(1) | VECTORS,
    SQUARES = BASIC_SHAPE(2, 2) | BASIC_SHAPE(3, 3) | BASIC_SHAPE(4, 4),
    MATRICES = VECTORS << 4 | VECTORS << 8 | VECTORS << 12,

    D1 = OPAQUE_SHAPE(DIM_1D, 0, 0),
    D2 = OPAQUE_SHAPE(DIM_2D, 0, 0),
    D3 = OPAQUE_SHAPE(DIM_3D, 0, 0),
    CUBE = OPAQUE_SHAPE(DIM_CUBE, 0, 0),
    RECT = OPAQUE_SHAPE(DIM_RECT, 0, 0),
    BUFFER = OPAQUE_SHAPE(DIM_BUFFER, 0, 0),
    MS = OPAQUE_SHAPE(DIM_2D_MULTISAMPLE, 0, 0),
    EXTERNAL = OPAQUE_SHAPE(DIM_EXTERNAL, 0, 0),
    YUV = OPAQUE_SHAPE(DIM_EXTERNAL_YUV, 0, 0),
    D1_ARRAY = OPAQUE_SHAPE(DIM_1D, 1, 0),
    D2_ARRAY = OPAQUE_SHAPE(DIM_2D, 1, 0),
    CUBE_ARRAY = OPAQUE_SHAPE(DIM_CUBE, 1, 0),
    MS_ARRAY = OPAQUE_SHAPE(DIM_2D_MULTISAMPLE, 1, 0),
    D1_SHADOW = OPAQUE_SHAPE(DIM_1D, 0, 1),
    D2_SHADOW = OPAQUE_SHAPE(DIM_2D, 0, 1),
    CUBE_SHADOW = OPAQUE_SHAPE(DIM_CUBE, 0, 1),
    RECT_SHADOW = OPAQUE_SHAPE(DIM_RECT, 0, 1),
    D1_ARRAY_SHADOW = OPAQUE_SHAPE(DIM_1D, 1, 1),
    D2_ARRAY_SHADOW = OPAQUE_SHAPE(DIM_2D, 1, 1),
    CUBE_ARRAY_SHADOW = OPAQUE_SHAPE(DIM_CUBE, 1, 1),

    PLAIN = D1 | D2 | D3 | D1_SHADOW | D2_SHADOW,    /* have every kind of lookup */
    LAYERED = D1_ARRAY | D2_ARRAY | D1_ARRAY_SHADOW, /* all but the projected ones */
    CUBES = CUBE | CUBE_ARRAY,
    MIPMAPPED = PLAIN | LAYERED | CUBES | CUBE_SHADOW | D2_ARRAY_SHADOW | CUBE_ARRAY_SHADOW,
    IMAGES = D1 | D2 | D3 | CUBES | RECT | BUFFER | D1_ARRAY | D2_ARRAY | MS | MS_ARRAY,
};

/* Short names for Lookup. */
enum {
    PROJ = LOOKUP_PROJECTED,
    BIAS = LOOKUP_BIAS,
    LEVEL = LOOKUP_LEVEL,
    GRAD = LOOKUP_GRADIENTS,
    OFFSET = LOOKUP_OFFSET,
    OFFSETS = LOOKUP_OFFSETS,
    FETCH = LOOKUP_FETCH,
    SAMPLE = LOOKUP_SAMPLE,
    GATHER = LOOKUP_GATHER,
    COMPONENT = LOOKUP_COMPONENT,
    COMPARE = LOOKUP_COMPARE,
};

/* clang-format off */
#define VARIANT(name, op, pattern, scalars, shapes, gate, variant)                                 \
    {OP_##op, variant, pattern, scalars, GATE_##gate, shapes},
#define FUNCTION(name, op, pattern, scalars, shapes, gate)                                         \
    VARIANT(name, op, pattern, scalars, shapes, gate, 0)
#define LOOKUP(name, variant, result, scalars, shapes, gate)                                       \
    VARIANT(name, TEXTURE, result "S", scalars, shapes, gate, variant)
#define GROUPED(name, action, detail, pattern, scalars, shapes, gate)                              \
    VARIANT(name, SUBGROUP, pattern, scalars, shapes, SUBGROUP_##gate,                             \
            SUBGROUP_VARIANT(SUBGROUP_##action, detail))
#define BIASED(name, variant, ...)                                                                 \
    LOOKUP(name, variant, __VA_ARGS__) LOOKUP(name, (variant) | BIAS, __VA_ARGS__)
/* clang-format on */

static const Builtin BUILTINS[] = {
#include "lang/builtins.def"
};

#undef VARIANT
#define VARIANT(name, ...) HEAD_OF(name),
static const uint64_t HEADS[] = {
#include "lang/builtins.def"
};

#undef VARIANT
#undef BIASED
#define VARIANT(name, ...) STRING(name)
#define BIASED(name, ...) STRING(name) SAME_STRING
#define STRINGS_TABLE "lang/builtins.def"
#define STRINGS name_of_row
#include "base/strings.inc"

const char *builtin_name(const Builtin *row)
{
    return name_of_row((size_t)(row - BUILTINS));
}

static const Builtin *row_or_null(size_t index)
{
    return index < COUNT_OF(BUILTINS) ? &BUILTINS[index] : NULL;
}

/* Most names that a printer asks about are like `x`, `Color` or `u_time`.  Of the functions, only
 * dFdx(), EmitVertex() and their kin do not start with two small letters. */
static bool may_be_function(const char *name)
{
    return name[0] == 'd' || name[0] == 'E' || (name[0] >= 'a' && name[1] >= 'a');
}

const Builtin *builtin_find(const char *name)
{
    return may_be_function(name) ? row_or_null(heads_find(WORDS(HEADS, name_of_row), name)) : NULL;
}

const Builtin *builtin_named(const Name *name)
{
    if (!may_be_function(name->text)) return NULL;
    return row_or_null(heads_find_name(WORDS(HEADS, name_of_row), name));
}

const Builtin *builtin_next(const Builtin *row)
{
    size_t next = (size_t)(row - BUILTINS) + 1;
    if (next == COUNT_OF(BUILTINS) || HEADS[next] != HEADS[next - 1]) return NULL;
    bool is_whole = !(HEADS[next] & 0xFF);
    return is_whole || strcmp(name_of_row(next), name_of_row(next - 1)) == 0 ? row + 1 : NULL;
}

const Builtin *builtin_next_name(const Builtin *row)
{
    if (!row) return BUILTINS;
    while (builtin_next(row))
        row++;
    return row_or_null((size_t)(row - BUILTINS) + 1);
}

Availability builtin_availability(const Builtin *row)
{
    Availability availability = GATE_TABLE[row->gate];
    /* GLSL 4.60 section 8.9: only a fragment shader picks a level that a bias could move. */
    if (row->op == OP_TEXTURE && (row->variant & LOOKUP_BIAS)) availability.stages = F;
    return availability;
}
