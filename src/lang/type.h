/* type.h - the types of GLSL.
 *
 * Two types are the same exactly if their addresses are: those with a keyword are rows of a static
 * table, arrays are interned, and each struct or block declaration is one type. */
#ifndef SHALE_LANG_TYPE_H
#define SHALE_LANG_TYPE_H

#include "base/name.h"
#include "base/source.h"
#include "lang/qualifiers.h"

typedef enum TypeKind {
    TYPE_ERROR, /* of something that has been reported; accepted everywhere */
    TYPE_VOID,
    TYPE_SCALAR,
    TYPE_VECTOR,
    TYPE_MATRIX,
    TYPE_ARRAY,
    TYPE_STRUCT,
    TYPE_BLOCK,
    TYPE_SAMPLER,
    TYPE_IMAGE,
    /* Of Vulkan.  A TYPE_SAMPLER is what it calls a combined image and sampler. */
    TYPE_TEXTURE,       /* texture2D and its kin: texels, with no way to filter them */
    TYPE_SAMPLER_STATE, /* sampler and samplerShadow */
    TYPE_SUBPASS_INPUT, /* DIM_2D or DIM_2D_MULTISAMPLE */
    TYPE_ATOMIC_COUNTER,
    TYPE_SUBROUTINE,
} TypeKind;

typedef enum ScalarKind {
    SCALAR_BOOL,
    SCALAR_INT,
    SCALAR_UINT,
    SCALAR_INT64,
    SCALAR_UINT64,
    SCALAR_FLOAT,
    SCALAR_DOUBLE,
    SCALAR_NONE, /* also the number of kinds */
} ScalarKind;

typedef enum Dimension {
    DIM_1D,
    DIM_2D,
    DIM_3D,
    DIM_CUBE,
    DIM_RECT,
    DIM_BUFFER,
    DIM_2D_MULTISAMPLE,
    DIM_EXTERNAL,
    DIM_EXTERNAL_YUV,
} Dimension;

typedef struct Type Type;

typedef struct Member {
    const Name *name;
    const Type *type; /* the linker settles an implicit array size */
    Qualifiers qualifiers;
    Span span;
    uint32_t length_used;     /* the greatest constant index, plus one */
    bool is_implicitly_sized; /* declared `[]`, and given its size by the linker */
} Member;

/* The declaration of a struct, a block or a subroutine type. */
typedef struct Record {
    const Name *name; /* NULL for `struct { ... }` */
    Span span;
    Member *members;
    uint32_t member_count;
    bool is_local;                     /* declared inside a function */
    const struct Signature *signature; /* of a subroutine type */
} Record;

/* What a type is or contains, at any depth. */
typedef enum TypeTrait {
    HOLDS_BOOL = 1 << 0,
    HOLDS_INTEGER = 1 << 1,
    HOLDS_FLOAT = 1 << 2, /* or double */
    HOLDS_64_BITS = 1 << 3,
    HOLDS_MATRIX = 1 << 4,
    HOLDS_ARRAY = 1 << 5,
    HOLDS_UNSIZED_ARRAY = 1 << 6,
    HOLDS_STRUCT = 1 << 7,
    HOLDS_OPAQUE = 1 << 8,
    HOLDS_YUV_STANDARD = 1 << 9, /* yuvCscStandardEXT, which is a struct but to the source */
    /* An array with a `formula`.  Its length may yet change, so no value of it is ever constant,
     * built from its parts or split into them, and no index is known to be outside it. */
    HOLDS_SPECIALIZED_ARRAY = 1 << 10,
} TypeTrait;

struct Type {
    TypeKind kind : 8;
    ScalarKind scalar : 8;   /* of a component, or of what a sampler or image gives */
    uint8_t rows;            /* 1 for a scalar; 0 unless a scalar, vector or matrix */
    uint8_t columns;         /* 1 for a scalar or vector; likewise */
    Dimension dimension : 8; /* these three describe a sampler or image */
    bool is_layered;
    bool is_shadow;
    uint16_t traits;     /* TypeTrait */
    uint16_t depth;      /* levels of arrays and records */
    uint32_t length;     /* of an array; 0 if it has no size yet */
    uint32_t components; /* scalars and opaque handles in all; stops growing at UINT32_MAX */
    const Type *element;
    Record *record;
    /* What gives an array its length, if specialization constants do; `length` is then what their
     * present values make it.  See formula.h. */
    const struct Formula *formula;
    char keyword[28]; /* inline, so that the static table needs no relocation */
};

/* Makes the types of one compilation. */
typedef struct Types {
    Arena *arena;
    Table array_table;
    ARRAY(const Type *) arrays;
    ARRAY(const Type *) global_structs; /* lets a later unit find that it declares the same one */
    ARRAY(Type *) specialized;          /* those with HOLDS_SPECIALIZED_ARRAY, parts first */
} Types;

extern const Type TYPE_TABLE[]; /* every type that has a keyword, after the error type */
extern const uint32_t TYPE_TABLE_SIZE;

enum { FIRST_VECTOR_ROW = 2, MAX_BASIC_COMPONENTS = 16 };

static inline const Type *type_error(void)
{
    return &TYPE_TABLE[0];
}

static inline const Type *type_void(void)
{
    return &TYPE_TABLE[1];
}

/* A size of 1 gives the scalar. */
static inline const Type *type_vector(ScalarKind scalar, uint32_t size)
{
    return &TYPE_TABLE[FIRST_VECTOR_ROW + 4 * (uint32_t)scalar + size - 1];
}

static inline const Type *type_scalar(ScalarKind scalar)
{
    return type_vector(scalar, 1);
}

/* One column gives the vector.  Only floats and doubles have more. */
const Type *type_matrix(ScalarKind scalar, uint32_t columns, uint32_t rows);

/* The same shape with other components. */
static inline const Type *type_with_scalar(const Type *type, ScalarKind scalar)
{
    return type_matrix(scalar, type->columns, type->rows);
}

/* A length of 0 gives the unsized array. */
const Type *type_array(Types *types, const Type *element, uint32_t length);

/* The array whose length is a formula's value, which must be positive. */
const Type *type_specialized_array(Types *types, const Type *element,
                                   const struct Formula *formula);

/* The same length, or the same formula, around another element. */
const Type *type_array_like(Types *types, const Type *element, const Type *model);

/* Brings every length up to date, after the values of formulas have changed. */
void type_resize_specialized(Types *types);

/* The sampler, image or texture type of that kind with the dimension, layers and scalar kind of
 * `model`; NULL if there is none. */
const Type *type_opaque_like(TypeKind kind, const Type *model, bool is_shadow);

/* A new struct, block or subroutine type; the record must be complete. */
const Type *type_declare(Types *types, TypeKind kind, Record *record);

static inline bool type_is_vector_or_scalar(const Type *type)
{
    return type->columns == 1;
}

/* A scalar, vector or matrix. */
static inline bool type_is_basic(const Type *type)
{
    return type->columns != 0;
}

static inline bool type_is_numeric(const Type *type)
{
    return type_is_basic(type) && type->scalar != SCALAR_BOOL;
}

static inline bool type_is_opaque(const Type *type)
{
    return type->kind >= TYPE_SAMPLER;
}

static inline bool type_has_members(const Type *type)
{
    return type->kind == TYPE_STRUCT || type->kind == TYPE_BLOCK;
}

static inline bool scalar_is_float(ScalarKind scalar)
{
    return scalar == SCALAR_FLOAT || scalar == SCALAR_DOUBLE;
}

static inline bool scalar_is_integer(ScalarKind scalar)
{
    return scalar >= SCALAR_INT && scalar <= SCALAR_UINT64;
}

static inline bool scalar_is_signed_integer(ScalarKind scalar)
{
    return scalar == SCALAR_INT || scalar == SCALAR_INT64;
}

static inline bool scalar_is_64_bit(ScalarKind scalar)
{
    return scalar == SCALAR_INT64 || scalar == SCALAR_UINT64 || scalar == SCALAR_DOUBLE;
}

/* The type without its array dimensions. */
static inline const Type *type_innermost(const Type *type)
{
    while (type->kind == TYPE_ARRAY)
        type = type->element;
    return type;
}

/* The product of an array's dimensions, or 1. */
uint32_t type_instance_count(const Type *type);

/* The parts of a type are its components, columns, elements or members. */
uint32_t type_part_count(const Type *type);
const Type *type_part(const Type *type, uint32_t index);

/* How many components come before a part, in the flat order that constants use. */
uint32_t type_part_offset(const Type *type, uint32_t index);

/* As in a message: `vec3`, `Light[4]`. */
void type_print(Text *out, const Type *type);
const char *type_name(Arena *arena, const Type *type);

#endif
