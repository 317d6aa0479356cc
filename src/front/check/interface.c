/* interface.c - the inputs and outputs of each stage (GLSL 4.60 and ES 3.20 sections 4.3.4 and
 * 4.3.6): which qualifiers and types they take, and the sizes of per-vertex arrays. */
#include "front/check/declaration.h"
#include "lang/location.h"

static bool is_attribute(const Checker *c, Storage storage)
{
    return c->dialect->stage == STAGE_VERTEX && storage == STORAGE_INPUT;
}

static bool is_color_output(const Checker *c, Storage storage)
{
    return c->dialect->stage == STAGE_FRAGMENT && storage == STORAGE_OUTPUT;
}

bool interface_is_per_vertex(const Checker *c, const Qualifiers *qualifiers)
{
    Stage stage = c->dialect->stage;
    if (qualifiers->flags & QUALIFIER_PATCH) return false;
    if (qualifiers->storage == STORAGE_OUTPUT) return stage == STAGE_TESS_CONTROL;
    return qualifiers->storage == STORAGE_INPUT && stage >= STAGE_TESS_CONTROL &&
           stage <= STAGE_GEOMETRY;
}

const char *interface_description(const Checker *c, Storage storage)
{
    static const char DESCRIPTIONS[STAGE_COUNT][2][36] = {
        {"a vertex input", "a vertex output"},
        {"a tessellation control input", "a tessellation control output"},
        {"a tessellation evaluation input", "a tessellation evaluation output"},
        {"a geometry input", "a geometry output"},
        {"a fragment input", "a fragment output"},
        {"a compute input", "a compute output"},
    };
    return DESCRIPTIONS[c->dialect->stage][storage == STORAGE_OUTPUT];
}

/* Before GLSL 1.30 and ES 3.00, drivers take `in` and `out` with any of these. */
static bool extension_brings_in_and_out(const Checker *c)
{
    return dialect_enables(c->dialect, EXT_gpu_shader4) ||
           dialect_enables(c->dialect, ARB_explicit_attrib_location) ||
           dialect_enables(c->dialect, ARB_separate_shader_objects) ||
           dialect_enables(c->dialect, ARB_fragment_coord_conventions) ||
           dialect_enables(c->dialect, ARB_conservative_depth) ||
           dialect_enables(c->dialect, AMD_conservative_depth);
}

bool interface_check_storage(Checker *c, const QualifierList *list)
{
    static const QualifierSet STORAGES[STAGE_COUNT] = {
        [STAGE_VERTEX] = WITH(IN) | WITH(OUT) | WITH(ATTRIBUTE) | WITH(VARYING),
        [STAGE_TESS_CONTROL] = WITH(IN) | WITH(OUT),
        [STAGE_TESS_EVALUATION] = WITH(IN) | WITH(OUT) | WITH(VARYING),
        [STAGE_GEOMETRY] = WITH(IN) | WITH(OUT) | WITH(VARYING),
        [STAGE_FRAGMENT] = WITH(IN) | WITH(OUT) | WITH(INOUT) | WITH(VARYING),
    };
    QualifierSet misplaced = list->words & WITH_STORAGE & ~STORAGES[c->dialect->stage];
    if (misplaced) {
        const char *what = arena_format(&c->scratch, "a global variable of a %s shader",
                                        stage_name(c->dialect->stage));
        qualifiers_report_misplaced(c, list, misplaced, what);
        return false;
    }
    if (list->meaning.flags & QUALIFIER_LEGACY) {
        /* GLSL 1.30 section 4.3: these precede only `in` and `out`. */
        QualifierSet modern = WITH(LAYOUT);
        if (check_since(c, 130, 0) && !dialect_enables(c->dialect, EXT_gpu_shader4))
            modern |= WITH_INTERPOLATION;
        return qualifiers_allow(c, list, ~modern, "an 'attribute' or a 'varying'");
    }
    KeywordKind kind = list->words & WITH(IN)    ? KEYWORD_IN
                       : list->words & WITH(OUT) ? KEYWORD_OUT
                                                 : KEYWORD_INOUT;
    Span span = qualifier_span(list, kind);
    if (kind == KEYWORD_INOUT && !check_require(c, FEATURE_FETCHED_OUTPUTS, span)) return false;
    return extension_brings_in_and_out(c) || check_require(c, FEATURE_IN_OUT, span);
}

QualifierSet interface_qualifiers(const Checker *c, Storage storage)
{
    QualifierSet allowed = WITH(LAYOUT) | WITH(PRECISE) | WITH_PRECISION;
    if (is_attribute(c, storage)) return allowed;
    if (is_color_output(c, storage))
        return allowed | (check_since(c, 130, 100) ? WITH(INVARIANT) : 0);
    allowed |= WITH_INTERPOLATION | WITH(CENTROID) | WITH(SAMPLE);
    bool is_output = storage == STORAGE_OUTPUT;
    if (is_output || !check_since(c, 420, 300)) allowed |= WITH(INVARIANT);
    if (c->dialect->stage == (is_output ? STAGE_TESS_CONTROL : STAGE_TESS_EVALUATION))
        allowed |= WITH(PATCH);
    return allowed;
}

static bool holds_doubles(const Type *type)
{
    return (type->traits & HOLDS_64_BITS) && (type->traits & HOLDS_FLOAT);
}

static const char *es_nesting_problem(const Type *type)
{
    if (type->kind == TYPE_ARRAY && type->element->kind == TYPE_ARRAY) return "an array of arrays";
    if (type->kind == TYPE_ARRAY && type->element->kind == TYPE_STRUCT)
        return "an array of structs";
    return type->kind == TYPE_STRUCT && type->depth > 1 ? "a struct with an array or struct in it"
                                                        : NULL;
}

/* What the type is that the variable cannot be, or NULL. */
static const char *type_problem(const Checker *c, Storage storage, const Type *type, bool is_member)
{
    if (type->traits & HOLDS_BOOL) return "or hold a boolean";
    bool is_outermost = is_attribute(c, storage) || is_color_output(c, storage);
    if (is_outermost && (type->traits & HOLDS_STRUCT)) return "a struct";
    if (is_color_output(c, storage) && (type->traits & HOLDS_MATRIX)) return "a matrix";
    if (is_color_output(c, storage) && (type->traits & HOLDS_64_BITS)) return "of a 64-bit type";
    return c->dialect->es && !is_member ? es_nesting_problem(type) : NULL;
}

static void check_interpolation(Checker *c, const Qualifiers *qualifiers, Declarator declarator)
{
    const Dialect *dialect = c->dialect;
    const char *name = declarator.identifier.name->text;
    Span span = declarator.identifier.span;
    if (qualifiers->interpolation && (qualifiers->flags & QUALIFIER_PATCH))
        check_tolerate(c, span, "'%s' is 'patch', so it takes no interpolation qualifier", name);
    if (qualifiers->interpolation == INTERPOLATION_FLAT ||
        !(declarator.type->traits & (HOLDS_INTEGER | HOLDS_64_BITS)))
        return;
    bool is_input = qualifiers->storage == STORAGE_INPUT;
    if (is_input && dialect->stage == STAGE_FRAGMENT)
        check_error(c, span, "'%s' cannot be interpolated, so '%s' must be 'flat'",
                    check_type_name(c, declarator.type), name);
    else if (!is_input && dialect->stage == STAGE_VERTEX && dialect->es && dialect->version == 300)
        check_tolerate(c, span, "'%s' holds integers, so GLSL ES 3.00 wants it 'flat'", name);
}

void interface_check_type(Checker *c, const Qualifiers *qualifiers, Declarator declarator,
                          bool is_member)
{
    Storage storage = qualifiers->storage;
    Span span = declarator.identifier.span;
    const Type *type = declarator.type;
    if (!is_member && type->kind == TYPE_ARRAY && interface_is_per_vertex(c, qualifiers))
        type = type->element;
    const char *problem = type_problem(c, storage, type, is_member);
    if (problem) {
        check_error(c, span, "%s cannot be %s", interface_description(c, storage), problem);
        return;
    }
    if ((type->traits & HOLDS_INTEGER) && !check_require(c, FEATURE_INTEGER_INTERFACES, span))
        return;
    if (type->traits & HOLDS_STRUCT) check_require(c, FEATURE_STRUCT_VARYINGS, span);
    if (is_attribute(c, storage)) {
        if (type->kind == TYPE_ARRAY) check_require(c, FEATURE_ARRAY_ATTRIBUTES, span);
        if (holds_doubles(type)) check_require(c, FEATURE_DOUBLE_ATTRIBUTES, span);
    }
    check_interpolation(c, qualifiers, declarator);
}

static void check_against_other_arrays(Checker *c, const Variable *variable, Span span)
{
    const Variable *first = c->sized_array;
    if (!first) c->sized_array = variable;
    if (!first || first->type->length == variable->type->length) return;
    check_error(c, span, "'%s' has %u vertices, but '%s' has %u", check_variable_name(variable),
                variable->type->length, check_variable_name(first), first->type->length);
    check_note_declaration(c, first->span, check_variable_name(first));
}

void interface_size_array(Checker *c, Variable *variable, Span span)
{
    const Type *type = variable->type;
    Storage storage = variable->qualifiers.storage;
    if (!interface_is_per_vertex(c, &variable->qualifiers) || type->kind == TYPE_ERROR) return;
    const char *name = check_variable_name(variable);
    if (type->kind != TYPE_ARRAY) {
        check_error(c, span, "'%s' must be an array, with an element for each vertex", name);
        return;
    }
    uint32_t count = interface_vertex_count(&c->unit->interface, storage,
                                            check_limit(c, LIMIT_MAX_PATCH_VERTICES));
    if (!count) {
        if (type->length) check_against_other_arrays(c, variable, span);
        return;
    }
    uint32_t needed = type->length ? type->length : MAX(variable->length_used, count);
    if (needed != count)
        check_error(c, span, "'%s' %s %u elements, but there are %u vertices", name,
                    type->length ? "has" : "is used as if it had", needed, count);
    /* The size of a patch that comes in is the driver's, so it must never be printed. */
    bool is_patch_input = storage == STORAGE_INPUT && c->dialect->stage != STAGE_GEOMETRY;
    if (!type->length || is_patch_input) variable->is_implicitly_sized = true;
    variable->type = declared_array(c, type->element, count, span);
}

/* The ways for a fragment shader to give its colours, of which it may use one (section 7.1.7). */
typedef enum ColorKind { COLOR_SINGLE, COLOR_ARRAY, COLOR_DECLARED, COLOR_NONE } ColorKind;

static ColorKind color_kind(const Variable *variable)
{
    if (variable->qualifiers.storage != STORAGE_OUTPUT) return COLOR_NONE;
    switch (variable->builtin) {
    case BUILTIN_NONE: return COLOR_DECLARED;
    case BUILTIN_FRAG_COLOR:
    case BUILTIN_SECONDARY_FRAG_COLOR: return COLOR_SINGLE;
    case BUILTIN_FRAG_DATA:
    case BUILTIN_SECONDARY_FRAG_DATA: return COLOR_ARRAY;
    default: return COLOR_NONE;
    }
}

static void check_color_outputs(Checker *c)
{
    const Variable *first = NULL;
    ARRAY_FOR(i, &c->unit->interface.globals) {
        const Variable *variable = c->unit->interface.globals.items[i];
        if (color_kind(variable) == COLOR_NONE || !(variable->usage & USAGE_WRITTEN)) continue;
        if (!first) first = variable;
        if (color_kind(first) == color_kind(variable)) continue;
        Span span =
            variable->builtin ? scope_find(c, variable->name)->identifier.span : variable->span;
        check_error(c, span, "a shader cannot write both '%s' and '%s'", check_variable_name(first),
                    check_variable_name(variable));
        return;
    }
}

/* ES 3.20 section 4.4.2, and EXT_YUV_target.  With EXT_blend_func_extended, the API can give the
 * locations. */
static void check_one_of_several_outputs(Checker *c, const Variable *output)
{
    const Layout *layout = output->qualifiers.layout;
    const char *name = check_variable_name(output);
    if (layout_has(layout, LAYOUT_YUV))
        check_error(c, output->span, "'%s' is 'yuv', so it must be the only output", name);
    else if (!layout_has(layout, LAYOUT_LOCATION) &&
             !dialect_enables(c->dialect, EXT_blend_func_extended))
        check_tolerate(c, output->span,
                       "'%s' is one of several outputs, so GLSL ES wants a 'location'", name);
}

static void check_es_fragment_outputs(Checker *c)
{
    const Interface *interface = &c->unit->interface;
    const Variable *depth = NULL;
    bool has_yuv = false;
    uint32_t colors = 0;
    ARRAY_FOR(i, &interface->globals) {
        const Variable *variable = interface->globals.items[i];
        colors += color_kind(variable) == COLOR_DECLARED;
        has_yuv |= layout_has(variable->qualifiers.layout, LAYOUT_YUV);
        if (variable->builtin == BUILTIN_FRAG_DEPTH && (variable->usage & USAGE_WRITTEN))
            depth = variable;
    }
    for (uint32_t i = 0; colors > 1 && i < interface->globals.count; i++)
        if (color_kind(interface->globals.items[i]) == COLOR_DECLARED)
            check_one_of_several_outputs(c, interface->globals.items[i]);
    if (!depth) return;
    Span span = scope_find(c, depth->name)->identifier.span;
    if (has_yuv)
        check_error(c, span, "a shader with a 'yuv' output cannot write its depth");
    else if (layout_has(&interface->input_layout, LAYOUT_EARLY_FRAGMENT_TESTS))
        check_tolerate(c, span, "GLSL ES has no writing of the depth after 'early_fragment_tests'");
}

void interface_finish(Checker *c)
{
    if (c->dialect->stage != STAGE_FRAGMENT) return;
    check_color_outputs(c);
    if (c->dialect->es) check_es_fragment_outputs(c);
}
