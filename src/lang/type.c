/* type.c - the table of types with a keyword, and the making of the others. */
#include "lang/type.h"

#include "base/hash.h"
#include "lang/formula.h"

/* clang-format off */
#define BASIC(type_kind, scalar_kind, c, r, type_traits, word)                                     \
    {.kind = (type_kind), .scalar = (scalar_kind), .columns = (c), .rows = (r),                    \
     .components = (c) * (r), .traits = (type_traits), .keyword = {word}}

#define VECTORS(scalar, traits, word, prefix)                                                      \
    BASIC(TYPE_SCALAR, scalar, 1, 1, traits, word),                                                \
    BASIC(TYPE_VECTOR, scalar, 1, 2, traits, prefix "vec2"),                                       \
    BASIC(TYPE_VECTOR, scalar, 1, 3, traits, prefix "vec3"),                                       \
    BASIC(TYPE_VECTOR, scalar, 1, 4, traits, prefix "vec4")

#define MATRIX(scalar, traits, c, r, word) BASIC(TYPE_MATRIX, scalar, c, r, (traits) | HOLDS_MATRIX, word)

/* The square ones are also spelled `mat2x2` and so on. */
#define MATRICES(scalar, traits, prefix)                                                           \
    MATRIX(scalar, traits, 2, 2, prefix "mat2"),                                                   \
    MATRIX(scalar, traits, 2, 3, prefix "mat2x3"),                                                 \
    MATRIX(scalar, traits, 2, 4, prefix "mat2x4"),                                                 \
    MATRIX(scalar, traits, 3, 2, prefix "mat3x2"),                                                 \
    MATRIX(scalar, traits, 3, 3, prefix "mat3"),                                                   \
    MATRIX(scalar, traits, 3, 4, prefix "mat3x4"),                                                 \
    MATRIX(scalar, traits, 4, 2, prefix "mat4x2"),                                                 \
    MATRIX(scalar, traits, 4, 3, prefix "mat4x3"),                                                 \
    MATRIX(scalar, traits, 4, 4, prefix "mat4")

#define OPAQUE(type_kind, scalar_kind, dim, layered, shadow, word)                                 \
    {.kind = (type_kind), .scalar = (scalar_kind), .dimension = (dim), .is_layered = (layered),    \
     .is_shadow = (shadow), .components = 1, .traits = HOLDS_OPAQUE, .keyword = {word}}

#define DIMENSIONS(kind, scalar, stem)                                                             \
    OPAQUE(kind, scalar, DIM_1D,             false, false, stem "1D"),                             \
    OPAQUE(kind, scalar, DIM_2D,             false, false, stem "2D"),                             \
    OPAQUE(kind, scalar, DIM_3D,             false, false, stem "3D"),                             \
    OPAQUE(kind, scalar, DIM_CUBE,           false, false, stem "Cube"),                           \
    OPAQUE(kind, scalar, DIM_RECT,           false, false, stem "2DRect"),                         \
    OPAQUE(kind, scalar, DIM_BUFFER,         false, false, stem "Buffer"),                         \
    OPAQUE(kind, scalar, DIM_2D_MULTISAMPLE, false, false, stem "2DMS"),                           \
    OPAQUE(kind, scalar, DIM_1D,             true,  false, stem "1DArray"),                        \
    OPAQUE(kind, scalar, DIM_2D,             true,  false, stem "2DArray"),                        \
    OPAQUE(kind, scalar, DIM_CUBE,           true,  false, stem "CubeArray"),                      \
    OPAQUE(kind, scalar, DIM_2D_MULTISAMPLE, true,  false, stem "2DMSArray")

#define SHADOW(dim, layered, word) OPAQUE(TYPE_SAMPLER, SCALAR_FLOAT, dim, layered, true, word)

#define SUBPASS_INPUTS(scalar, word)                                                               \
    OPAQUE(TYPE_SUBPASS_INPUT, scalar, DIM_2D,             false, false, word),                    \
    OPAQUE(TYPE_SUBPASS_INPUT, scalar, DIM_2D_MULTISAMPLE, false, false, word "MS")

const Type TYPE_TABLE[] = {
    {.kind = TYPE_ERROR, .scalar = SCALAR_NONE, .keyword = "<error>"},
    {.kind = TYPE_VOID,  .scalar = SCALAR_NONE, .keyword = "void"},

    /* type_vector() and type_matrix() index these rows. */
    VECTORS(SCALAR_BOOL,    HOLDS_BOOL,                    "bool",     "b"),
    VECTORS(SCALAR_INT,     HOLDS_INTEGER,                 "int",      "i"),
    VECTORS(SCALAR_UINT,    HOLDS_INTEGER,                 "uint",     "u"),
    VECTORS(SCALAR_INT64,   HOLDS_INTEGER | HOLDS_64_BITS, "int64_t",  "i64"),
    VECTORS(SCALAR_UINT64,  HOLDS_INTEGER | HOLDS_64_BITS, "uint64_t", "u64"),
    VECTORS(SCALAR_FLOAT,   HOLDS_FLOAT,                   "float",    ""),
    VECTORS(SCALAR_DOUBLE,  HOLDS_FLOAT | HOLDS_64_BITS,   "double",   "d"),
    MATRICES(SCALAR_FLOAT,  HOLDS_FLOAT,                               ""),
    MATRICES(SCALAR_DOUBLE, HOLDS_FLOAT | HOLDS_64_BITS,               "d"),

    DIMENSIONS(TYPE_SAMPLER, SCALAR_FLOAT, "sampler"),
    DIMENSIONS(TYPE_SAMPLER, SCALAR_INT,   "isampler"),
    DIMENSIONS(TYPE_SAMPLER, SCALAR_UINT,  "usampler"),
    SHADOW(DIM_1D,   false, "sampler1DShadow"),
    SHADOW(DIM_2D,   false, "sampler2DShadow"),
    SHADOW(DIM_CUBE, false, "samplerCubeShadow"),
    SHADOW(DIM_RECT, false, "sampler2DRectShadow"),
    SHADOW(DIM_1D,   true,  "sampler1DArrayShadow"),
    SHADOW(DIM_2D,   true,  "sampler2DArrayShadow"),
    SHADOW(DIM_CUBE, true,  "samplerCubeArrayShadow"),
    OPAQUE(TYPE_SAMPLER, SCALAR_FLOAT, DIM_EXTERNAL,     false, false, "samplerExternalOES"),
    OPAQUE(TYPE_SAMPLER, SCALAR_FLOAT, DIM_EXTERNAL_YUV, false, false, "__samplerExternal2DY2YEXT"),

    DIMENSIONS(TYPE_IMAGE, SCALAR_FLOAT, "image"),
    DIMENSIONS(TYPE_IMAGE, SCALAR_INT,   "iimage"),
    DIMENSIONS(TYPE_IMAGE, SCALAR_UINT,  "uimage"),

    DIMENSIONS(TYPE_TEXTURE, SCALAR_FLOAT, "texture"),
    DIMENSIONS(TYPE_TEXTURE, SCALAR_INT,   "itexture"),
    DIMENSIONS(TYPE_TEXTURE, SCALAR_UINT,  "utexture"),
    OPAQUE(TYPE_SAMPLER_STATE, SCALAR_FLOAT, DIM_1D, false, false, "sampler"),
    OPAQUE(TYPE_SAMPLER_STATE, SCALAR_FLOAT, DIM_1D, false, true,  "samplerShadow"),
    SUBPASS_INPUTS(SCALAR_FLOAT, "subpassInput"),
    SUBPASS_INPUTS(SCALAR_INT,   "isubpassInput"),
    SUBPASS_INPUTS(SCALAR_UINT,  "usubpassInput"),

    OPAQUE(TYPE_ATOMIC_COUNTER, SCALAR_UINT, DIM_1D, false, false, "atomic_uint"),
};
/* clang-format on */

const uint32_t TYPE_TABLE_SIZE = COUNT_OF(TYPE_TABLE);

enum { FIRST_MATRIX_ROW = FIRST_VECTOR_ROW + 4 * SCALAR_NONE };

const Type *type_matrix(ScalarKind scalar, uint32_t columns, uint32_t rows)
{
    if (columns == 1) return type_vector(scalar, rows);
    uint32_t family = scalar == SCALAR_DOUBLE ? 9 : 0;
    return &TYPE_TABLE[FIRST_MATRIX_ROW + family + 3 * (columns - 2) + (rows - 2)];
}

static uint32_t saturate(uint64_t count)
{
    return (uint32_t)MIN(count, UINT32_MAX);
}

static uint16_t depth_around(const Type *inner)
{
    return (uint16_t)MIN(inner->depth + 1, UINT16_MAX);
}

static const Type *intern_array(Types *types, const Type *element, uint32_t length,
                                const Formula *formula)
{
    if (element->kind == TYPE_ERROR) return element;
    uint32_t hash = hash_finish(hash_mix_pointer(formula ? formula->index : length, element));
    TableProbe probe = table_probe(&types->array_table, hash);
    for (uint32_t value; (value = table_next(&probe)) != 0;) {
        const Type *known = types->arrays.items[value - 1];
        if (known->element == element && known->formula == formula &&
            (formula || known->length == length))
            return known;
    }

    Type *type = ARENA_NEW(types->arena, Type);
    type->kind = TYPE_ARRAY;
    type->scalar = SCALAR_NONE;
    type->traits = (uint16_t)(element->traits | HOLDS_ARRAY | (length ? 0 : HOLDS_UNSIZED_ARRAY));
    type->depth = depth_around(element);
    type->length = length;
    type->components = saturate((uint64_t)length * element->components);
    type->element = element;
    type->formula = formula;
    if (formula) type->traits |= HOLDS_SPECIALIZED_ARRAY;
    if (type->traits & HOLDS_SPECIALIZED_ARRAY) ARRAY_PUSH(types->arena, &types->specialized, type);
    ARRAY_PUSH(types->arena, &types->arrays, type);
    table_add(types->arena, &types->array_table, hash, types->arrays.count);
    return type;
}

const Type *type_array(Types *types, const Type *element, uint32_t length)
{
    return intern_array(types, element, length, NULL);
}

const Type *type_specialized_array(Types *types, const Type *element, const Formula *formula)
{
    return intern_array(types, element, scalar_uint(formula->value), formula);
}

const Type *type_array_like(Types *types, const Type *element, const Type *model)
{
    return intern_array(types, element, model->length, model->formula);
}

void type_resize_specialized(Types *types)
{
    ARRAY_FOR(i, &types->specialized) {
        Type *type = types->specialized.items[i];
        if (type->formula) type->length = scalar_uint(type->formula->value);
        type->components = type_part_offset(type, type_part_count(type));
    }
}

const Type *type_opaque_like(TypeKind kind, const Type *model, bool is_shadow)
{
    for (const Type *type = TYPE_TABLE; type < TYPE_TABLE + TYPE_TABLE_SIZE; type++) {
        if (type->kind == kind && type->scalar == model->scalar && type->is_shadow == is_shadow &&
            type->dimension == model->dimension && type->is_layered == model->is_layered)
            return type;
    }
    return NULL;
}

const Type *type_declare(Types *types, TypeKind kind, Record *record)
{
    Type *type = ARENA_NEW(types->arena, Type);
    type->kind = kind;
    type->scalar = SCALAR_NONE;
    type->record = record;
    if (kind == TYPE_STRUCT) type->traits = HOLDS_STRUCT;
    if (kind == TYPE_SUBROUTINE) {
        type->traits = HOLDS_OPAQUE;
        type->components = 1;
    }
    for (uint32_t i = 0; i < record->member_count; i++) {
        const Type *member = record->members[i].type;
        type->traits |= member->traits;
        type->depth = MAX(type->depth, depth_around(member));
        type->components = saturate((uint64_t)type->components + member->components);
    }
    if (type->traits & HOLDS_SPECIALIZED_ARRAY) ARRAY_PUSH(types->arena, &types->specialized, type);
    return type;
}

uint32_t type_instance_count(const Type *type)
{
    uint64_t count = 1;
    for (; type->kind == TYPE_ARRAY; type = type->element)
        count = MIN(count * MAX(type->length, 1), INT32_MAX);
    return (uint32_t)count;
}

uint32_t type_part_count(const Type *type)
{
    switch (type->kind) {
    case TYPE_VECTOR: return type->rows;
    case TYPE_MATRIX: return type->columns;
    case TYPE_ARRAY: return type->length;
    case TYPE_STRUCT:
    case TYPE_BLOCK: return type->record->member_count;
    default: return 0;
    }
}

const Type *type_part(const Type *type, uint32_t index)
{
    switch (type->kind) {
    case TYPE_VECTOR: return type_scalar(type->scalar);
    case TYPE_MATRIX: return type_vector(type->scalar, type->rows);
    case TYPE_ARRAY: return type->element;
    case TYPE_STRUCT:
    case TYPE_BLOCK: return type->record->members[index].type;
    default: return type_error();
    }
}

uint32_t type_part_offset(const Type *type, uint32_t index)
{
    if (!type_has_members(type)) return saturate((uint64_t)index * type_part(type, 0)->components);
    uint64_t offset = 0;
    for (uint32_t i = 0; i < index; i++)
        offset += type->record->members[i].type->components;
    return saturate(offset);
}

void type_print(Text *out, const Type *type)
{
    const Type *base = type_innermost(type);
    if (!base->record)
        text_add(out, base->keyword);
    else
        text_add(out, base->record->name ? base->record->name->text : "<unnamed struct>");

    for (; type != base; type = type->element) {
        text_add_char(out, '[');
        if (type->formula)
            text_add(out, type->formula->name ? type->formula->name->text : "...");
        else if (type->length)
            text_add_unsigned(out, type->length);
        text_add_char(out, ']');
    }
}

const char *type_name(Arena *arena, const Type *type)
{
    if (type->keyword[0]) return type->keyword;
    Text name = text_open(arena);
    type_print(&name, type);
    return text_string(&name);
}
