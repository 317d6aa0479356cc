/* legacy.c - four variables of our own hold the state that matrices and clipping are derived from.
 * A shader's declaration of one shares its binding. */
#include "exec/pipeline/legacy.h"

#include "exec/pipeline/selection.h"

#include <math.h>

enum { TEXTURE_MATRICES = 8 };

/* The first bindings of every pipeline. */
typedef enum State { MODEL_VIEW, PROJECTION, TEXTURE, CLIP_PLANES, STATE_COUNT } State;

static const struct {
    char name[20];
    BuiltinVariableId builtin;
    uint8_t columns, length;
} STATES[STATE_COUNT] = {
    {"gl_ModelViewMatrix", BUILTIN_MODEL_VIEW_MATRIX, 4, 0},
    {"gl_ProjectionMatrix", BUILTIN_PROJECTION_MATRIX, 4, 0},
    {"gl_TextureMatrix", BUILTIN_TEXTURE_MATRIX, 4, TEXTURE_MATRICES},
    {"gl_ClipPlane", BUILTIN_CLIP_PLANE, 1, LEGACY_CLIP_PLANES},
};

/* The first values that are not zero (OpenGL 4.6 compatibility profile, chapter 23).  A row is for
 * each element of the variables from `first` to `last`, or only for element 0. */
static const struct {
    BuiltinVariableId first, last;
    char member[32];
    float value[4];
    bool is_for_element_0;
} DEFAULTS[] = {
    /* clang-format off */
    {BUILTIN_POINT, BUILTIN_POINT, ".size", {1}, false},
    {BUILTIN_POINT, BUILTIN_POINT, ".sizeMax", {1}, false},
    {BUILTIN_POINT, BUILTIN_POINT, ".fadeThresholdSize", {1}, false},
    {BUILTIN_POINT, BUILTIN_POINT, ".distanceConstantAttenuation", {1}, false},
    {BUILTIN_FRONT_MATERIAL, BUILTIN_BACK_MATERIAL, ".emission", {0, 0, 0, 1}, false},
    {BUILTIN_FRONT_MATERIAL, BUILTIN_BACK_MATERIAL, ".ambient", {0.2F, 0.2F, 0.2F, 1}, false},
    {BUILTIN_FRONT_MATERIAL, BUILTIN_BACK_MATERIAL, ".diffuse", {0.8F, 0.8F, 0.8F, 1}, false},
    {BUILTIN_FRONT_MATERIAL, BUILTIN_BACK_MATERIAL, ".specular", {0, 0, 0, 1}, false},
    {BUILTIN_LIGHT_SOURCE, BUILTIN_LIGHT_SOURCE, ".ambient", {0, 0, 0, 1}, false},
    {BUILTIN_LIGHT_SOURCE, BUILTIN_LIGHT_SOURCE, ".diffuse", {0, 0, 0, 1}, false},
    {BUILTIN_LIGHT_SOURCE, BUILTIN_LIGHT_SOURCE, ".diffuse", {1, 1, 1, 1}, true},
    {BUILTIN_LIGHT_SOURCE, BUILTIN_LIGHT_SOURCE, ".specular", {0, 0, 0, 1}, false},
    {BUILTIN_LIGHT_SOURCE, BUILTIN_LIGHT_SOURCE, ".specular", {1, 1, 1, 1}, true},
    {BUILTIN_LIGHT_SOURCE, BUILTIN_LIGHT_SOURCE, ".position", {0, 0, 1, 0}, false},
    {BUILTIN_LIGHT_SOURCE, BUILTIN_LIGHT_SOURCE, ".halfVector", {0, 0, 1, 1}, false},
    {BUILTIN_LIGHT_SOURCE, BUILTIN_LIGHT_SOURCE, ".spotDirection", {0, 0, -1}, false},
    {BUILTIN_LIGHT_SOURCE, BUILTIN_LIGHT_SOURCE, ".spotCutoff", {180}, false},
    {BUILTIN_LIGHT_SOURCE, BUILTIN_LIGHT_SOURCE, ".spotCosCutoff", {-1}, false},
    {BUILTIN_LIGHT_SOURCE, BUILTIN_LIGHT_SOURCE, ".constantAttenuation", {1}, false},
    {BUILTIN_LIGHT_MODEL, BUILTIN_LIGHT_MODEL, ".ambient", {0.2F, 0.2F, 0.2F, 1}, false},
    {BUILTIN_FRONT_LIGHT_MODEL_PRODUCT, BUILTIN_BACK_LIGHT_MODEL_PRODUCT, ".sceneColor", {0.04F, 0.04F, 0.04F, 1}, false},
    {BUILTIN_FRONT_LIGHT_PRODUCT, BUILTIN_BACK_LIGHT_PRODUCT, ".ambient", {0, 0, 0, 1}, false},
    {BUILTIN_FRONT_LIGHT_PRODUCT, BUILTIN_BACK_LIGHT_PRODUCT, ".diffuse", {0, 0, 0, 1}, false},
    {BUILTIN_FRONT_LIGHT_PRODUCT, BUILTIN_BACK_LIGHT_PRODUCT, ".diffuse", {0.8F, 0.8F, 0.8F, 1}, true},
    {BUILTIN_FRONT_LIGHT_PRODUCT, BUILTIN_BACK_LIGHT_PRODUCT, ".specular", {0, 0, 0, 1}, false},
    {BUILTIN_EYE_PLANE_S, BUILTIN_EYE_PLANE_S, "", {1, 0, 0, 0}, false},
    {BUILTIN_EYE_PLANE_T, BUILTIN_EYE_PLANE_T, "", {0, 1, 0, 0}, false},
    {BUILTIN_OBJECT_PLANE_S, BUILTIN_OBJECT_PLANE_S, "", {1, 0, 0, 0}, false},
    {BUILTIN_OBJECT_PLANE_T, BUILTIN_OBJECT_PLANE_T, "", {0, 1, 0, 0}, false},
    {BUILTIN_FOG, BUILTIN_FOG, ".density", {1}, false},
    {BUILTIN_FOG, BUILTIN_FOG, ".end", {1}, false},
    {BUILTIN_FOG, BUILTIN_FOG, ".scale", {1}, false},
    /* clang-format on */
};

typedef struct Matrix {
    float at[4][4]; /* by column, then row */
} Matrix;

static const Matrix IDENTITY = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};

static void *values_of(const Bindings *bindings, uint32_t index)
{
    return bindings_at(bindings, bindings->list.items[index]->offset);
}

void legacy_declare(Bindings *bindings)
{
    Names names;
    names_init(&names, bindings->arena);
    Types types = {.arena = bindings->arena};
    for (State state = 0; state < STATE_COUNT; state++) {
        const Type *type = type_matrix(SCALAR_FLOAT, STATES[state].columns, 4);
        if (STATES[state].length) type = type_array(&types, type, STATES[state].length);
        Variable *variable = variable_new(
            bindings->arena, name_intern_string(&names, STATES[state].name), type, STORAGE_UNIFORM);
        variable->builtin = STATES[state].builtin;
        bindings_declare(bindings, variable, STAGE_VERTEX);
    }
}

static void set_defaults(const Variable *variable, float *values)
{
    const Type *element = type_innermost(variable->type);
    for (size_t i = 0; i < COUNT_OF(DEFAULTS); i++) {
        Selection part;
        if (variable->builtin < DEFAULTS[i].first || variable->builtin > DEFAULTS[i].last ||
            !selection_by_path(element, DEFAULTS[i].member, &part))
            continue;
        uint32_t end = (DEFAULTS[i].is_for_element_0 ? element : variable->type)->components;
        for (uint32_t at = part.component; at < end; at += element->components)
            memcpy(values + at, DEFAULTS[i].value, part.type->components * sizeof *values);
    }
}

void legacy_reset(Bindings *bindings)
{
    for (State state = MODEL_VIEW; state <= TEXTURE; state++)
        for (uint32_t i = 0; i < MAX(STATES[state].length, 1U); i++)
            ((Matrix *)values_of(bindings, state))[i] = IDENTITY;
    for (uint32_t i = STATE_COUNT; i < bindings->list.count; i++)
        if (bindings->list.items[i]->variable->builtin)
            set_defaults(bindings->list.items[i]->variable, values_of(bindings, i));
}

static Matrix multiply(const Matrix *a, const Matrix *b)
{
    Matrix product = {{{0}}};
    for (uint32_t i = 0; i < 64; i++)
        product.at[i / 16][i / 4 % 4] += a->at[i % 4][i / 4 % 4] * b->at[i / 16][i % 4];
    return product;
}

static Matrix transpose(const Matrix *m)
{
    Matrix flipped;
    for (uint32_t i = 0; i < 16; i++)
        flipped.at[i / 4][i % 4] = m->at[i % 4][i / 4];
    return flipped;
}

static double cofactor(const Matrix *m, uint32_t column, uint32_t row)
{
    double minor[3][3];
    for (uint32_t i = 0; i < 9; i++)
        minor[i / 3][i % 3] = m->at[i / 3 + (i / 3 >= column)][i % 3 + (i % 3 >= row)];
    double sum = 0;
    for (uint32_t i = 0; i < 3; i++)
        sum += minor[0][i] * (minor[1][(i + 1) % 3] * minor[2][(i + 2) % 3] -
                              minor[1][(i + 2) % 3] * minor[2][(i + 1) % 3]);
    return (column + row) % 2 ? -sum : sum;
}

/* A singular matrix gives the identity. */
static Matrix invert(const Matrix *m)
{
    double determinant = 0;
    for (uint32_t row = 0; row < 4; row++)
        determinant += m->at[0][row] * cofactor(m, 0, row);
    Matrix inverse = IDENTITY;
    for (uint32_t i = 0; i < 16 && determinant != 0; i++)
        inverse.at[i / 4][i % 4] = (float)(cofactor(m, i % 4, i / 4) / determinant);
    return inverse;
}

/* The ids come in fours: a matrix, its inverse, its transpose, and the transpose of its inverse. */
static Matrix derived_matrix(const Bindings *bindings, BuiltinVariableId id, uint32_t element)
{
    const Matrix *model_view = values_of(bindings, MODEL_VIEW);
    const Matrix *projection = values_of(bindings, PROJECTION);
    const Matrix *textures = values_of(bindings, TEXTURE);
    uint32_t form = (id - BUILTIN_MODEL_VIEW_MATRIX) % 4;
    Matrix m = IDENTITY;
    if (id - form == BUILTIN_MODEL_VIEW_MATRIX) m = *model_view;
    if (id - form == BUILTIN_PROJECTION_MATRIX) m = *projection;
    if (id - form == BUILTIN_MODEL_VIEW_PROJECTION_MATRIX) m = multiply(projection, model_view);
    if (id - form == BUILTIN_TEXTURE_MATRIX && element < TEXTURE_MATRICES) m = textures[element];
    if (form & 1) m = invert(&m);
    return form & 2 ? transpose(&m) : m;
}

static void derive_normals(const Bindings *bindings, BuiltinVariableId id, float *values)
{
    Matrix m = derived_matrix(bindings, BUILTIN_MODEL_VIEW_MATRIX_INVERSE_TRANSPOSE, 0);
    const float *z = m.at[2];
    if (id == BUILTIN_NORMAL_SCALE) *values = 1 / sqrtf(z[0] * z[0] + z[1] * z[1] + z[2] * z[2]);
    for (uint32_t i = 0; i < 9 && id == BUILTIN_NORMAL_MATRIX; i++)
        values[i] = m.at[i / 3][i % 3];
}

void legacy_derive(Bindings *bindings, const ShaleViewport *viewport, uint32_t samples)
{
    for (uint32_t i = STATE_COUNT; i < bindings->list.count; i++) {
        const Variable *variable = bindings->list.items[i]->variable;
        BuiltinVariableId id = variable->builtin;
        if (!id) continue;
        float *values = values_of(bindings, i);
        uint32_t components = variable->type->components;
        if (id >= BUILTIN_MODEL_VIEW_MATRIX && id <= BUILTIN_TEXTURE_MATRIX_INVERSE_TRANSPOSE) {
            for (uint32_t element = 0; element < components / 16; element++)
                ((Matrix *)values)[element] = derived_matrix(bindings, id, element);
        } else if (id == BUILTIN_NORMAL_MATRIX || id == BUILTIN_NORMAL_SCALE) {
            derive_normals(bindings, id, values);
        } else if (id == BUILTIN_CLIP_PLANE) {
            memcpy(values, values_of(bindings, CLIP_PLANES),
                   MIN(components, 4 * LEGACY_CLIP_PLANES) * sizeof *values);
        } else if (id == BUILTIN_DEPTH_RANGE) {
            values[0] = viewport->near_depth;
            values[1] = viewport->far_depth;
            values[2] = values[1] - values[0];
        } else if (id == BUILTIN_NUM_SAMPLES) {
            memcpy(values, &samples, sizeof samples);
        }
    }
}

const float *legacy_clip_plane(const Bindings *bindings, uint32_t index)
{
    return (const float *)values_of(bindings, CLIP_PLANES) + (size_t)4 * index;
}
