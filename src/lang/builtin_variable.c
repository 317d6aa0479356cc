/* builtin_variable.c - finds a `gl_` name in the tables, and makes the variable that it names. */
#include "base/glossary.h"
#include "lang/builtin_gate.h"
#include "lang/variable.h"

/* The structs of GLSL 4.60 section 7.4.  Last is the block of gl_in and gl_out. */
typedef enum StateStruct {
    STRUCT_NONE,
    STRUCT_DEPTH_RANGE,
    STRUCT_POINT,
    STRUCT_MATERIAL,
    STRUCT_LIGHT_SOURCE,
    STRUCT_LIGHT_MODEL,
    STRUCT_LIGHT_MODEL_PRODUCTS,
    STRUCT_LIGHT_PRODUCTS,
    STRUCT_FOG,
    STRUCT_COUNT,
    BLOCK_PER_VERTEX = STRUCT_COUNT,
} StateStruct;

/* In that order.  Each member is its number of floats and then its name. */
/* clang-format off */
static const char STATE_STRUCTS[] =
    ENTRY("gl_DepthRangeParameters", "1near 1far 1diff")
    ENTRY("gl_PointParameters",
          "1size 1sizeMin 1sizeMax 1fadeThresholdSize 1distanceConstantAttenuation "
          "1distanceLinearAttenuation 1distanceQuadraticAttenuation")
    ENTRY("gl_MaterialParameters",
          "4emission 4ambient 4diffuse 4specular 1shininess")
    ENTRY("gl_LightSourceParameters",
          "4ambient 4diffuse 4specular 4position 4halfVector 3spotDirection "
          "1spotExponent 1spotCutoff 1spotCosCutoff 1constantAttenuation "
          "1linearAttenuation 1quadraticAttenuation")
    ENTRY("gl_LightModelParameters", "4ambient")
    ENTRY("gl_LightModelProducts", "4sceneColor")
    ENTRY("gl_LightProducts", "4ambient 4diffuse 4specular")
    ENTRY("gl_FogParameters", "4color 1density 1start 1end 1scale");
/* clang-format on */

/* The length of an array is a small number, or one of these. */
enum { UNSIZED = 8, FIRST_LIMITED_LENGTH };
#define LIMITED(what) (FIRST_LIMITED_LENGTH + LIMIT_MAX_##what)

struct BuiltinVariable {
    BuiltinVariableId id : 8;
    ScalarKind scalar : 8;
    uint8_t columns;
    uint8_t rows;
    StateStruct record : 8;
    uint8_t length;
    Precision precision : 8;
    Storage storage : 8;
    StageSet stages;
    Gate gate : 8;
    Limit limit : 8; /* these two give a constant its value */
    uint8_t divisor;
};

/* clang-format off */
#define BOOL(size)   SCALAR_BOOL,   1,    size, STRUCT_NONE
#define INT(size)    SCALAR_INT,    1,    size, STRUCT_NONE
#define UINT(size)   SCALAR_UINT,   1,    size, STRUCT_NONE
#define UINT64(size) SCALAR_UINT64, 1,    size, STRUCT_NONE
#define FLOAT(size)  SCALAR_FLOAT,  1,    size, STRUCT_NONE
#define MATRIX(size) SCALAR_FLOAT,  size, size, STRUCT_NONE
#define STRUCT(id)   SCALAR_NONE,   0,    0,    STRUCT_##id
#define PER_VERTEX   SCALAR_NONE,   0,    0,    BLOCK_PER_VERTEX

#define VARIABLE(id, name, type, length, precision, storage, stages, gate)                         \
    {BUILTIN_##id, type, length, PRECISION_##precision, STORAGE_##storage, stages,                 \
     GATE_##gate, LIMIT_NONE, 0},
#define ALSO VARIABLE
#define CONSTANT(name, limit, divisor, gate)                                                       \
    {BUILTIN_LIMIT, INT(1), 0, PRECISION_MEDIUM, STORAGE_GLOBAL, ANY, GATE_##gate,                 \
     LIMIT_##limit, divisor},
#define VECTOR(name, limit, gate)                                                                  \
    {BUILTIN_LIMIT, INT(3), 0, PRECISION_HIGH, STORAGE_GLOBAL, ANY, GATE_##gate,                   \
     LIMIT_##limit, 1},

static const BuiltinVariable VARIABLES[] = {
#include "lang/builtin_variables.def"
#include "lang/builtin_constants.def"
};
/* clang-format on */

static const BuiltinVariable *const VARIABLES_END = VARIABLES + COUNT_OF(VARIABLES);

#undef VARIABLE
#define VARIABLE(id, name, ...) STRING(name)
#define STRINGS_TABLE "lang/builtin_variables.def"
#define STRINGS variable_name
#include "base/strings.inc"

#undef CONSTANT
#undef VECTOR
#define CONSTANT(name, ...) STRING(name)
#define VECTOR CONSTANT
#define STRINGS_TABLE "lang/builtin_constants.def"
#define STRINGS constant_name
#include "base/strings.inc"

static const char *name_of(const BuiltinVariable *row)
{
    size_t index = (size_t)(row - VARIABLES);
    size_t first_constant = COUNT_OF(variable_name_offsets);
    return index < first_constant ? variable_name(index) : constant_name(index - first_constant);
}

Availability builtin_variable_availability(const BuiltinVariable *row)
{
    Availability availability = GATE_TABLE[row->gate];
    availability.stages = row->stages;
    return availability;
}

static bool row_is_available(const BuiltinVariable *row, const Dialect *dialect)
{
    Availability availability = builtin_variable_availability(row);
    return dialect_has(dialect, &availability);
}

const BuiltinVariable *builtin_variable_find(const Dialect *dialect, const char *name)
{
    enum { PREFIX = sizeof "gl_" - 1 };
    if (strncmp(name, "gl_", PREFIX) != 0) return NULL;
    const BuiltinVariable *nearest = NULL;
    for (const BuiltinVariable *row = VARIABLES; row < VARIABLES_END; row++) {
        if (name_of(row)[PREFIX] != name[PREFIX] || strcmp(name_of(row), name) != 0) continue;
        if (row_is_available(row, dialect)) return row;
        if (!nearest || (row->stages & STAGE_BIT(dialect->stage))) nearest = row;
    }
    return nearest;
}

const char *builtin_variable_name_at(uint32_t index)
{
    return index < COUNT_OF(VARIABLES) ? name_of(&VARIABLES[index]) : NULL;
}

static bool is_per_vertex(const BuiltinVariable *row)
{
    return row->id <= BUILTIN_FOG_FRAG_COORD;
}

BuiltinVariableId builtin_per_vertex_member(const char *name)
{
    for (const BuiltinVariable *row = VARIABLES; is_per_vertex(row); row++)
        if (strcmp(name_of(row), name) == 0) return row->id;
    return BUILTIN_NONE;
}

Limit builtin_variable_size_limit(BuiltinVariableId id)
{
    switch (id) {
    case BUILTIN_TEX_COORD: return LIMIT_MAX_TEXTURE_COORDS;
    case BUILTIN_CLIP_DISTANCE: return LIMIT_MAX_CLIP_DISTANCES;
    case BUILTIN_CULL_DISTANCE: return LIMIT_MAX_CULL_DISTANCES;
    default: return LIMIT_NONE;
    }
}

static Precision precision_in(const Dialect *dialect, Precision precision)
{
    if (dialect->es) return precision;
    return dialect->vulkan ? PRECISION_HIGH : PRECISION_NONE;
}

static Record *record_new(const BuiltinEnvironment *environment, const char *name,
                          uint32_t capacity)
{
    Record *record = ARENA_NEW(environment->types->arena, Record);
    record->name = name_intern_string(environment->names, name);
    record->members = ARENA_NEW_N(environment->types->arena, Member, capacity);
    return record;
}

static const char *state_entry(StateStruct which)
{
    const char *entry = STATE_STRUCTS;
    for (StateStruct before = STRUCT_NONE + 1; before < which; before++)
        entry = glossary_next(entry);
    return entry;
}

static const Type *state_struct(const BuiltinEnvironment *environment, StateStruct which)
{
    enum { MOST_MEMBERS = 12 };
    Types *types = environment->types;
    const Name *name = name_intern_string(environment->names, state_entry(which));
    ARRAY_FOR(i, &types->global_structs)
        if (types->global_structs.items[i]->record->name == name)
            return types->global_structs.items[i];

    Record *record = record_new(environment, name->text, MOST_MEMBERS);
    for (const char *at = glossary_meaning(state_entry(which)); *at; at += *at == ' ') {
        Member *member = &record->members[record->member_count++];
        member->type = type_vector(SCALAR_FLOAT, (uint32_t)(*at++ - '0'));
        member->name = name_intern(environment->names, at, strcspn(at, " "));
        member->qualifiers.precision = precision_in(environment->dialect, PRECISION_HIGH);
        at += member->name->length;
    }
    const Type *type = type_declare(types, TYPE_STRUCT, record);
    ARRAY_PUSH(types->arena, &types->global_structs, type);
    return type;
}

const Type *builtin_struct(const BuiltinEnvironment *environment, const char *name)
{
    /* Each is a plural, and most names that come here are of variables, which are not. */
    if (name[strlen(name) - 1] != 's') return NULL;
    const char *entry = STATE_STRUCTS;
    for (StateStruct which = STRUCT_NONE + 1; *entry; which++, entry = glossary_next(entry)) {
        if (strcmp(entry, name) != 0) continue;
        bool exists = which == STRUCT_DEPTH_RANGE ? !environment->dialect->vulkan
                                                  : dialect_is_compatibility(environment->dialect);
        return exists ? state_struct(environment, which) : NULL;
    }
    return NULL;
}

static const Type *with_length(const BuiltinEnvironment *environment, const Type *element,
                               uint32_t length)
{
    if (!length) return element;
    if (length == UNSIZED) return type_array(environment->types, element, 0);
    if (length >= FIRST_LIMITED_LENGTH)
        length = (uint32_t)MAX(environment->limits->value[length - FIRST_LIMITED_LENGTH], 1);
    return type_array(environment->types, element, length);
}

/* The block's members are the variables that the stage would write one vertex to.  A control shader
 * has none of its own, and those of an evaluation shader stand in. */
static const Type *per_vertex_block(const BuiltinEnvironment *environment, Storage storage)
{
    Dialect dialect = *environment->dialect;
    if (dialect.stage == STAGE_TESS_CONTROL) dialect.stage = STAGE_TESS_EVALUATION;
    Record *record =
        record_new(environment, "gl_PerVertex", BUILTIN_FOG_FRAG_COORD - BUILTIN_POSITION + 1);
    for (const BuiltinVariable *row = VARIABLES; is_per_vertex(row); row++) {
        if (!row_is_available(row, &dialect)) continue;
        record->members[record->member_count++] = (Member){
            .name = name_intern_string(environment->names, name_of(row)),
            .type = with_length(environment, type_vector(row->scalar, row->rows), row->length),
            .qualifiers = {.storage = storage, .precision = precision_in(&dialect, row->precision)},
        };
    }
    return type_declare(environment->types, TYPE_BLOCK, record);
}

static const Type *element_type(const BuiltinEnvironment *environment, const BuiltinVariable *row)
{
    if (row->record == BLOCK_PER_VERTEX) return per_vertex_block(environment, row->storage);
    if (row->record != STRUCT_NONE) return state_struct(environment, row->record);
    return type_matrix(row->scalar, row->columns, row->rows);
}

static const Scalar *limit_value(const BuiltinEnvironment *environment, const BuiltinVariable *row)
{
    Scalar *value = ARENA_TAKE_N(environment->types->arena, Scalar, row->rows);
    for (uint32_t i = 0; i < row->rows; i++)
        value[i] = scalar_from_int(environment->limits->value[row->limit + i] / row->divisor);
    return value;
}

Variable *builtin_variable_make(const BuiltinEnvironment *environment, const BuiltinVariable *row)
{
    const Dialect *dialect = environment->dialect;
    const Type *type = with_length(environment, element_type(environment, row), row->length);
    const Name *name = name_intern_string(environment->names, name_of(row));
    Variable *variable = variable_new(environment->types->arena, name, type, row->storage);
    Qualifiers *qualifiers = &variable->qualifiers;
    variable->builtin = row->id;
    if (row->scalar != SCALAR_BOOL && !row->record)
        qualifiers->precision = precision_in(dialect, row->precision);

    if (row->storage == STORAGE_GLOBAL) qualifiers->flags |= QUALIFIER_CONST;
    if (row->id == BUILTIN_LIMIT) variable->value = limit_value(environment, row);
    if (row->id >= BUILTIN_TESS_LEVEL_OUTER && row->id <= BUILTIN_BOUNDING_BOX)
        qualifiers->flags |= QUALIFIER_PATCH;
    if (dialect->stage == STAGE_FRAGMENT && row->storage == STORAGE_INPUT &&
        scalar_is_integer(row->scalar))
        qualifiers->interpolation = INTERPOLATION_FLAT;
    return variable;
}
