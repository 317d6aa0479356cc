/* builtin.c - matches calls against the generic rows of builtins.def.
 *
 * A row becomes an overload once it is given a model: the type that its letter T or S stands for.
 * No conversion changes a shape, so the arguments fix the model's shape, and only its scalar kind
 * is open.  The argument's own kind is tried first, which settles nearly every call. */
#include "lang/builtin_lookup.h"
#include "lang/builtin_table.h"

typedef struct Overload {
    const Type *result;
    const Type *params[BUILTIN_MAX_PARAMS];
    uint32_t param_count;
} Overload;

/* The parameter of textureGatherOffsets(), where a call gives no such array to stand for it. */
static const Type FOUR_OFFSETS = {.kind = TYPE_ARRAY,
                                  .scalar = SCALAR_NONE,
                                  .length = 4,
                                  .element = &TYPE_TABLE[FIRST_VECTOR_ROW + 4 * SCALAR_INT + 1]};

static bool takes_opaque_model(const Builtin *row)
{
    return row->pattern[1] == 'S';
}

/* What filters nothing takes a texture too (EXT_samplerless_texture_functions). */
static bool takes_opaque_kind(const Builtin *row, TypeKind kind)
{
    if (row->op >= OP_IMAGE_SIZE && row->op <= OP_IMAGE_ATOMIC) return kind == TYPE_IMAGE;
    if (row->op == OP_SUBPASS_LOAD) return kind == TYPE_SUBPASS_INPUT;
    if (kind != TYPE_TEXTURE) return kind == TYPE_SAMPLER;
    return row->op == OP_TEXTURE ? row->variant & LOOKUP_FETCH : row->op != OP_TEXTURE_QUERY_LOD;
}

static bool row_has_model(const Builtin *row, const Type *model)
{
    if (takes_opaque_model(row) ? !takes_opaque_kind(row, model->kind) : !type_is_basic(model))
        return false;
    return (row->scalars >> model->scalar & 1) && (row->shapes & builtin_shape_of(model));
}

/* Making an overload from a row and a model. */

static uint32_t size_component_count(const Type *opaque)
{
    uint32_t count =
        opaque->dimension == DIM_CUBE ? 2 : dimension_position_count(opaque->dimension);
    return count + opaque->is_layered;
}

/* The faces of a cube image count as its layers. */
static uint32_t texel_component_count(const Type *image)
{
    return MIN(dimension_position_count(image->dimension) + image->is_layered, 3);
}

static const Type *atomic_counter_type(void)
{
    const Type *type = &TYPE_TABLE[TYPE_TABLE_SIZE - 1];
    while (type->kind != TYPE_ATOMIC_COUNTER)
        type--;
    return type;
}

static const Type *letter_type(char letter, const Type *model)
{
    switch (letter) {
    case 'T':
    case 'S': return model;
    case 't': return type_scalar(model->scalar);
    case 'B': return type_vector(SCALAR_BOOL, model->rows);
    case 'I': return type_vector(SCALAR_INT, model->rows);
    case 'U': return type_vector(SCALAR_UINT, model->rows);
    case 'L': return type_vector(SCALAR_INT64, model->rows);
    case 'M': return type_vector(SCALAR_UINT64, model->rows);
    case 'F': return type_vector(SCALAR_FLOAT, model->rows);
    case 'D': return type_vector(SCALAR_DOUBLE, model->rows);
    case 'b': return type_scalar(SCALAR_BOOL);
    case 'i': return type_scalar(SCALAR_INT);
    case 'u': return type_scalar(SCALAR_UINT);
    case 'l': return type_scalar(SCALAR_INT64);
    case 'm': return type_scalar(SCALAR_UINT64);
    case 'f': return type_scalar(SCALAR_FLOAT);
    case 'd': return type_scalar(SCALAR_DOUBLE);
    case '2':
    case '3':
    case '4': return type_vector(SCALAR_FLOAT, (uint32_t)(letter - '0'));
    case 'X': return type_matrix(model->scalar, model->rows, model->columns);
    case 'c': return type_vector(model->scalar, model->rows);
    case 'r': return type_vector(model->scalar, model->columns);
    case 'A': return atomic_counter_type();
    case 'G': return type_vector(model->scalar, 4);
    case 'R': return type_vector(model->scalar, model->is_shadow ? 1 : 4);
    case 'Z': return type_vector(SCALAR_INT, size_component_count(model));
    case 'Q': return type_vector(SCALAR_FLOAT, dimension_position_count(model->dimension));
    case 'P': return type_vector(SCALAR_INT, texel_component_count(model));
    default: return type_void();
    }
}

static bool is_four_offsets(const Type *type)
{
    return type->element == FOUR_OFFSETS.element && type->length == FOUR_OFFSETS.length;
}

/* Two parameters have more than one form, and take the call's: a projected coordinate may be padded
 * to four components, and the type of an array belongs to its compilation. */
static void add_lookup_params(Overload *overload, unsigned lookup, const Type *sampler,
                              const Resolution *call)
{
    const Type **params = overload->params;
    ScalarKind kind = lookup & LOOKUP_FETCH ? SCALAR_INT : SCALAR_FLOAT;
    LookupOperands at = lookup_operands(lookup, sampler, type_vector(kind, 4));

    uint32_t size = MAX(at.position_count + sampler->is_layered, at.reference_component + 1);
    if (lookup & LOOKUP_PROJECTED)
        size = call->arg_count > 1 && call->args[1]->rows == 4 ? 4 : size + 1;
    params[LOOKUP_COORDINATE_ARG] = type_vector(kind, size);

    /* An operand that the lookup lacks is written over the sampler, which is then put back. */
    params[at.reference] = params[at.bias] = type_scalar(SCALAR_FLOAT);
    params[at.sample] = params[at.component] = type_scalar(SCALAR_INT);
    params[at.level] = type_scalar(kind);
    params[at.gradient_x] = params[at.gradient_y] = type_vector(SCALAR_FLOAT, at.position_count);
    params[at.offset] = type_vector(SCALAR_INT, at.position_count);
    if (lookup & LOOKUP_OFFSETS) {
        bool is_given = at.offset < call->arg_count && is_four_offsets(call->args[at.offset]);
        params[at.offset] = is_given ? call->args[at.offset] : &FOUR_OFFSETS;
    }
    params[LOOKUP_SAMPLER_ARG] = sampler;
    overload->param_count = at.arg_count;
}

static void instantiate(Overload *overload, const Builtin *row, const Type *model,
                        const Resolution *call)
{
    overload->result = letter_type(row->pattern[0], model);
    overload->param_count = 0;
    for (const char *letter = row->pattern + 1; *letter; letter++) {
        overload->params[overload->param_count++] = letter_type(*letter, model);
        if (*letter == 'P' && model->dimension == DIM_2D_MULTISAMPLE)
            overload->params[overload->param_count++] = type_scalar(SCALAR_INT);
    }
    if (row->op == OP_TEXTURE) add_lookup_params(overload, row->variant, model, call);
}

/* An atomic's memory and an interpolant are places, which nothing can convert. */
static bool first_param_is_place(const Builtin *row)
{
    return intrinsic_takes_place(row->op, 0);
}

static Candidate candidate_of(const Builtin *row, const Overload *overload)
{
    Candidate candidate = {.builtin = row, .result = overload->result, .params = overload->params};
    if (!op_has(row->op, OPF_EFFECT)) return candidate;
    for (uint32_t i = 1; i < overload->param_count; i++)
        if (intrinsic_takes_place(row->op, i)) candidate.builtin_outputs |= (uint8_t)(1U << i);
    return candidate;
}

/* Matching. */

static const Type *smallest_model(const Builtin *row, ScalarKind scalar)
{
    uint32_t rows = 1;
    while (rows < 4 && !(row->shapes & BASIC_SHAPE(1, rows)))
        rows++;
    return type_vector(scalar, rows);
}

/* The model that the arguments spell out, which the row may not have; the error type if none. */
static const Type *deduce_model(const Builtin *row, const Resolution *call)
{
    if (takes_opaque_model(row)) return call->arg_count ? call->args[0] : type_error();

    ScalarKind scalar = SCALAR_FLOAT;
    const Type *sized = NULL;
    const char *letters = row->pattern + 1;
    for (uint32_t i = 0; letters[i]; i++) {
        if (i == call->arg_count) return type_error();
        const Type *arg = call->args[i];
        if (letters[i] == 'T') return arg;
        if (letters[i] == 'A') continue;
        if (!type_is_vector_or_scalar(arg)) return type_error();
        if (letters[i] == 't') scalar = arg->scalar;
        if (letters[i] == 'r' && call->args[0]->rows > 1)
            return type_matrix(arg->scalar == SCALAR_DOUBLE ? SCALAR_DOUBLE : SCALAR_FLOAT,
                               arg->rows, call->args[0]->rows);
        if (letters[i] >= 'A' && letters[i] <= 'Z') sized = arg;
    }
    return sized ? type_vector(scalar, sized->rows) : smallest_model(row, scalar);
}

static bool row_is_available(const Builtin *row, const Dialect *dialect)
{
    Availability availability = builtin_availability(row);
    return dialect_has(dialect, &availability);
}

/* The first of the rows that takes exactly the call's types; its result goes in `overload`. */
static const Builtin *find_exact(const Resolution *call, const Builtin *rows, Overload *overload)
{
    for (const Builtin *row = rows; row; row = builtin_next(row)) {
        const Type *model = deduce_model(row, call);
        if (!row_has_model(row, model)) continue;
        instantiate(overload, row, model, call);
        if (overload->param_count != call->arg_count) continue;
        uint32_t same = 0;
        while (same < call->arg_count && overload->params[same] == call->args[same])
            same++;
        if (same == call->arg_count && row_is_available(row, call->dialect)) return row;
    }
    return NULL;
}

/* Whether a message about this row would help more than one about `known`. */
static bool is_nearer_miss(const Builtin *row, const Builtin *known, const Dialect *dialect)
{
    if (!known) return true;
    StageSet stages = builtin_availability(known).stages;
    return stages && !(stages & STAGE_BIT(dialect->stage)) && !builtin_availability(row).stages;
}

static void offer_converted(Resolution *call, const Builtin *row, const Type *model)
{
    if (!row_has_model(row, model)) return;
    Overload overload;
    instantiate(&overload, row, model, call);
    Candidate candidate = candidate_of(row, &overload);
    if (overload.param_count != call->arg_count || !resolution_fits(call, &candidate)) return;
    if (first_param_is_place(row) && overload.params[0] != call->args[0]) return;
    if (row_is_available(row, call->dialect))
        resolution_add(call, &candidate);
    else if (is_nearer_miss(row, call->unavailable, call->dialect))
        call->unavailable = row;
}

void builtin_offer(Resolution *call, const Builtin *rows)
{
    if (call->exact.result) return;
    Overload overload;
    const Builtin *exact = find_exact(call, rows, &overload);
    if (exact) {
        call->exact = candidate_of(exact, &overload);
        call->exact.params = call->args;
        return;
    }

    for (const Builtin *row = rows; row; row = builtin_next(row)) {
        const Type *model = deduce_model(row, call);
        if (!type_is_basic(model)) {
            offer_converted(call, row, model);
            continue;
        }
        for (ScalarKind scalar = 0; scalar < SCALAR_NONE; scalar++)
            if (model->columns == 1 || scalar_is_float(scalar))
                offer_converted(call, row, type_with_scalar(model, scalar));
    }
}

bool builtin_is_declared(const Builtin *rows, const Dialect *dialect)
{
    for (const Builtin *row = rows; row; row = builtin_next(row))
        if (row_is_available(row, dialect)) return true;
    return false;
}

/* Spelling an operation. */

/* The functions that ops.def does not name. */
static const struct {
    Op op;
    char name[20];
} OTHER_SPELLINGS[] = {
    {OP_LESS, "lessThan"},
    {OP_LESS_EQUAL, "lessThanEqual"},
    {OP_GREATER, "greaterThan"},
    {OP_GREATER_EQUAL, "greaterThanEqual"},
    {OP_EQUAL, "equal"},
    {OP_NOT_EQUAL, "notEqual"},
    {OP_NOT, "not"},
    {OP_MUL, "matrixCompMult"},
    {OP_TRUNC, "truncate"},
    {OP_BITCAST, "floatBitsToInt"},
    {OP_BITCAST, "floatBitsToUint"},
    {OP_BITCAST, "intBitsToFloat"},
    {OP_BITCAST, "uintBitsToFloat"},
    {OP_BITCAST, "doubleBitsToInt64"},
    {OP_BITCAST, "doubleBitsToUint64"},
    {OP_BITCAST, "int64BitsToDouble"},
    {OP_BITCAST, "uint64BitsToDouble"},
};

static const Builtin *spelling_named(const char *name, const Resolution *call, Op op,
                                     const Type *result)
{
    Overload overload;
    const Builtin *row = find_exact(call, builtin_find(name), &overload);
    return row && row->op == op && overload.result == result ? row : NULL;
}

const Builtin *builtin_spelling(const Dialect *dialect, Op op, const Type *result,
                                const Type *const *args, uint32_t count)
{
    Resolution call;
    resolution_open(&call, NULL, dialect, args, count);
    const char *name = op_spelling(op);
    bool is_word = name[0] >= 'a' && name[0] <= 'z';
    const Builtin *row = is_word ? spelling_named(name, &call, op, result) : NULL;
    for (size_t i = 0; !row && i < COUNT_OF(OTHER_SPELLINGS); i++)
        if (OTHER_SPELLINGS[i].op == op)
            row = spelling_named(OTHER_SPELLINGS[i].name, &call, op, result);
    return row;
}

/* Suggesting overloads. */

typedef struct Suggestion {
    uint32_t distance;
    const char *text;
} Suggestion;

typedef ARRAY(Suggestion) Suggestions;

static uint32_t distance_from_call(const Resolution *call, const Overload *overload)
{
    enum { OTHER_SHAPE = 2, OTHER_SCALAR = 3, OTHER_OPAQUE = 16, MISSING = 6 };
    uint32_t shared = MIN(call->arg_count, overload->param_count);
    uint32_t distance = MISSING * (MAX(call->arg_count, overload->param_count) - shared);
    for (uint32_t i = 0; i < shared; i++) {
        const Type *arg = call->args[i];
        const Type *param = overload->params[i];
        if (arg == param) continue;
        if (type_is_opaque(param)) distance += OTHER_OPAQUE;
        if (arg->scalar != param->scalar) distance += OTHER_SCALAR;
        if (arg->rows != param->rows || arg->columns != param->columns) distance += OTHER_SHAPE;
    }
    return distance;
}

/* A type that the call has certainly exists in its dialect; of the others, these do. */
static bool is_worth_suggesting(const Resolution *call, const Type *model)
{
    for (uint32_t i = 0; i < call->arg_count; i++) {
        const Type *arg = call->args[i];
        if (type_is_basic(model) ? arg->scalar == model->scalar : arg == model) return true;
    }
    if (type_is_basic(model))
        return model->scalar != SCALAR_UINT && !(model->traits & HOLDS_64_BITS);
    return model->scalar == SCALAR_FLOAT && !model->is_layered && !model->is_shadow &&
           (model->dimension == DIM_2D || model->dimension == DIM_CUBE);
}

static void collect_suggestions(Suggestions *found, const Resolution *call, const Builtin *row)
{
    uint32_t models = 0;
    for (const Type *model = TYPE_TABLE; model < TYPE_TABLE + TYPE_TABLE_SIZE; model++)
        models += row_has_model(row, model) && is_worth_suggesting(call, model);

    for (const Type *model = TYPE_TABLE; model < TYPE_TABLE + TYPE_TABLE_SIZE; model++) {
        if (model->kind == TYPE_TEXTURE && !call->dialect->vulkan) continue;
        if (!row_has_model(row, model) || (models && !is_worth_suggesting(call, model))) continue;
        Overload overload;
        instantiate(&overload, row, model, call);
        Candidate candidate = candidate_of(row, &overload);
        Text text = text_open(call->arena);
        candidate_print(&text, &candidate, builtin_name(row), overload.param_count);
        Suggestion suggestion = {distance_from_call(call, &overload), text_string(&text)};
        ARRAY_PUSH(call->arena, found, suggestion);
    }
}

uint32_t builtin_suggest(const Resolution *call, const Builtin *rows, const char **overloads,
                         uint32_t capacity)
{
    Suggestions found = {0};
    for (const Builtin *row = rows; row; row = builtin_next(row))
        if (row_is_available(row, call->dialect)) collect_suggestions(&found, call, row);

    uint32_t count = 0;
    while (count < capacity) {
        const Suggestion *nearest = NULL;
        ARRAY_FOR(i, &found) {
            const Suggestion *next = &found.items[i];
            if (next->text && (!nearest || next->distance < nearest->distance)) nearest = next;
        }
        if (!nearest) break;
        const char *text = overloads[count++] = nearest->text;
        ARRAY_FOR(i, &found)
            if (found.items[i].text && strcmp(found.items[i].text, text) == 0)
                found.items[i].text = NULL;
    }
    return count;
}
