/* access.c - names, and the selection of their parts: members, swizzles, elements and length()
 * (GLSL 4.60 sections 5.5 to 5.7).  A part of a constant shares the storage of the whole. */
#include "front/check/declaration.h"
#include "front/check/vulkan.h"

Expr *expr_variable(Checker *c, Variable *variable, Span span)
{
    Expr *expr = expr_new(c, EXPR_VARIABLE, variable->type, span, 0);
    expr->variable = variable;
    expr->precision = expr_declared_precision(c, &variable->qualifiers);
    if (variable->qualifiers.flags & QUALIFIER_CONST) expr->value = variable->value;
    return expr;
}

Expr *expr_member(Checker *c, Expr *base, uint32_t index, Span span)
{
    const Member *member = &base->type->record->members[index];
    Expr *expr = expr_new(c, EXPR_MEMBER, member->type, span, 1);
    expr_set_operand(expr, 0, base);
    expr->member = index;
    expr->precision = expr_declared_precision(c, &member->qualifiers);
    if (base->value) expr->value = base->value + type_part_offset(base->type, index);
    return expr;
}

static Expr *report_not_a_variable(Checker *c, Identifier identifier)
{
    const Name *name = identifier.name;
    if (check_word(c, name)->functions ||
        builtin_is_declared(expr_builtins_named(c, name), c->dialect))
        check_error(c, identifier.span, "'%s' is a function, and is not called here", name->text);
    else
        scope_report_unknown(c, identifier, ROLE_VARIABLE);
    return expr_error(c, identifier.span);
}

Expr *expr_name(Checker *c, Identifier identifier)
{
    const Symbol *symbol = name_is_builtin(identifier.name) ? redeclare_use_builtin(c, identifier)
                                                            : scope_find(c, identifier.name);
    if (!symbol) return report_not_a_variable(c, identifier);
    if (symbol->kind != SYMBOL_VARIABLE && symbol->kind != SYMBOL_MEMBER)
        return expr_error(c, identifier.span);
    if (symbol->variable->builtin == BUILTIN_WORK_GROUP_SIZE && c->dialect->vulkan)
        return specialization_work_group_size(c, symbol->variable, identifier.span);
    Expr *expr = expr_variable(c, symbol->variable, identifier.span);
    if (symbol->kind == SYMBOL_VARIABLE) return expr;
    return expr_member(c, expr, symbol->member, identifier.span);
}

/* A long record gets a map of its names, so that using all of its members takes linear time. */
static const Member *member_named(Checker *c, const Record *record, const Name *name)
{
    enum { MOST_MEMBERS_SEARCHED = 64 };
    if (record->member_count <= MOST_MEMBERS_SEARCHED) {
        for (uint32_t i = 0; i < record->member_count; i++)
            if (record->members[i].name == name) return &record->members[i];
        return NULL;
    }
    PointerMap *members = pointer_map_get(&c->member_maps, record);
    if (!members) {
        members = ARENA_NEW(&c->scratch, PointerMap);
        pointer_map_put(&c->scratch, &c->member_maps, record, members);
        for (uint32_t i = 0; i < record->member_count; i++)
            pointer_map_put(&c->scratch, members, record->members[i].name, &record->members[i]);
    }
    return pointer_map_get(members, name);
}

static Expr *find_member(Checker *c, Expr *base, Identifier field, Span span)
{
    const Record *record = base->type->record;
    const Member *member = member_named(c, record, field.name);
    if (member) return expr_member(c, base, (uint32_t)(member - record->members), span);

    Suggestion suggestion = suggest_begin(field.name->text);
    for (uint32_t i = 0; i < record->member_count && check_wants_suggestions(c); i++)
        suggest_consider(&suggestion, record->members[i].name->text);
    const char *owner = check_type_name(c, base->type);
    check_error(c, field.span, "'%s' has no member '%s'%s", owner, field.name->text,
                check_suggestion(c, &suggestion));
    check_note_declaration(c, record->span, owner);
    return expr_error(c, span);
}

static const char SWIZZLE_LETTERS[] = "xyzwrgbastpq";

/* One more than the letter's position in SWIZZLE_LETTERS, or 0. */
static uint32_t swizzle_letter(char letter)
{
    static const uint8_t POSITIONS[128] = {
        ['x'] = 1, ['y'] = 2, ['z'] = 3, ['w'] = 4,  ['r'] = 5,  ['g'] = 6,
        ['b'] = 7, ['a'] = 8, ['s'] = 9, ['t'] = 10, ['p'] = 11, ['q'] = 12,
    };
    return POSITIONS[letter & 0x7F];
}

/* SWIZZLE_EMPTY unless the letters are of one set and pick components that the type has. */
static Swizzle read_swizzle(const Name *name, const Type *type)
{
    if (name->length > 4) return SWIZZLE_EMPTY;
    Swizzle swizzle = SWIZZLE_EMPTY;
    uint32_t first_of_set = (swizzle_letter(name->text[0]) - 1) & ~3U;
    for (uint32_t i = 0; i < name->length; i++) {
        uint32_t letter = swizzle_letter(name->text[i]);
        uint32_t component = letter - 1 - first_of_set;
        if (!letter || component >= type->rows) return SWIZZLE_EMPTY;
        swizzle = swizzle_append(swizzle, component);
    }
    return swizzle;
}

static void report_swizzle(Checker *c, const Type *type, Identifier field)
{
    const Name *name = field.name;
    if (name_is(name, "length")) {
        check_error(c, field.span, "'length' is a method; did you mean 'length()'?");
        return;
    }
    for (uint32_t i = 0; i < name->length; i++) {
        uint32_t letter = swizzle_letter(name->text[i]);
        if (letter && (letter - 1) % 4 < type->rows) continue;
        check_error(c, field.span, "'%s' has no component '%c'; it has '%.*s', '%.*s' or '%.*s'",
                    type->keyword, name->text[i], type->rows, SWIZZLE_LETTERS, type->rows,
                    SWIZZLE_LETTERS + 4, type->rows, SWIZZLE_LETTERS + 8);
        return;
    }
    if (name->length > 4) {
        check_error(c, field.span, "the swizzle '%s' picks more than 4 components", name->text);
        return;
    }
    char respelled[5] = {0};
    uint32_t first_of_set = (swizzle_letter(name->text[0]) - 1) & ~3U;
    for (uint32_t i = 0; i < name->length; i++)
        respelled[i] = SWIZZLE_LETTERS[first_of_set + (swizzle_letter(name->text[i]) - 1) % 4];
    check_error(c, field.span, "the swizzle '%s' mixes sets of letters; did you mean '%s'?",
                name->text, respelled);
}

static Expr *select_components(Checker *c, Expr *base, Identifier field, Span span)
{
    Swizzle swizzle = read_swizzle(field.name, base->type);
    if (swizzle == SWIZZLE_EMPTY) {
        report_swizzle(c, base->type, field);
        return expr_error(c, span);
    }
    if (base->type->kind == TYPE_SCALAR) check_require(c, FEATURE_SCALAR_SWIZZLE, field.span);

    uint32_t count = swizzle_count(swizzle);
    Expr *expr = expr_new(c, EXPR_SWIZZLE, type_vector(base->type->scalar, count), span, 1);
    expr_set_operand(expr, 0, base);
    expr_take_precision(expr, base);
    expr->swizzle = swizzle;
    if (base->value) {
        Scalar *value = ARENA_TAKE_N(c->arena, Scalar, count);
        for (uint32_t i = 0; i < count; i++)
            value[i] = base->value[swizzle_get(swizzle, i)];
        expr->value = value;
    }
    return expr;
}

Expr *expr_field(Checker *c, Expr *base, Identifier field)
{
    Span span = span_join(base->span, field.span);
    if (type_is_vector_or_scalar(base->type)) return select_components(c, base, field, span);
    if (type_has_members(base->type) && base->type != c->yuv_standard)
        return find_member(c, base, field, span);
    if (!expr_is_error(base))
        check_error(c, field.span, "'%s' has no member '%s'%s", check_type_name(c, base->type),
                    field.name->text,
                    name_is(field.name, "length") ? "; did you mean 'length()'?" : "");
    return expr_error(c, span);
}

static Member *member_selected_by(const Expr *expr)
{
    return &expr->operands[0]->type->record->members[expr->member];
}

/* GLSL 4.60 section 4.1.9: the last member of a buffer block, whose size the buffer gives.  The
 * linker refuses any other member that has no size. */
static bool is_run_time_array(const Expr *array)
{
    if (array->kind != EXPR_MEMBER) return false;
    const Type *whole = array->operands[0]->type;
    return whole->kind == TYPE_BLOCK &&
           place_of(array).variable->qualifiers.storage == STORAGE_BUFFER;
}

/* What bounds the indices of an array that has no size yet, or LIMIT_NONE. */
static Limit builtin_array_limit(const Expr *array)
{
    if (array->kind == EXPR_VARIABLE) return builtin_variable_size_limit(array->variable->builtin);
    if (array->kind != EXPR_MEMBER) return LIMIT_NONE;
    const char *name = member_selected_by(array)->name->text;
    return builtin_variable_size_limit(builtin_per_vertex_member(name));
}

static int64_t index_bound(const Checker *c, const Expr *base)
{
    if (base->type->formula) return INT32_MAX;
    uint32_t count = type_part_count(base->type);
    if (count) return count;
    if (is_run_time_array(base)) return INT32_MAX;
    Limit limit = builtin_array_limit(base);
    if (limit != LIMIT_NONE) return check_limit(c, limit);
    return check_limit(c, LIMIT_MAX_TYPE_COMPONENTS) / MAX(base->type->element->components, 1);
}

static bool check_constant_index(Checker *c, const Expr *base, const Expr *index)
{
    int64_t position = index->type->scalar == SCALAR_INT ? (int64_t)scalar_int(*index->value)
                                                         : (int64_t)scalar_uint(*index->value);
    int64_t bound = index_bound(c, base);
    if (position < 0 || position >= bound) {
        check_error(c, index->span, "the index %lld is outside '%s', whose indices are 0 to %lld",
                    (long long)position, check_type_name(c, base->type), (long long)bound - 1);
        return false;
    }
    if (base->type->kind != TYPE_ARRAY) return true;
    uint32_t *length_used = NULL;
    if (base->kind == EXPR_VARIABLE) length_used = &base->variable->length_used;
    if (base->kind == EXPR_MEMBER) length_used = &member_selected_by(base)->length_used;
    if (length_used) *length_used = MAX(*length_used, (uint32_t)position + 1);
    return true;
}

/* GLSL 4.60 and ES 3.20 sections 4.1.7, 4.3.6 and 4.3.9. */
static void check_variable_index(Checker *c, const Expr *base, Span span)
{
    Variable *variable = base->type->kind == TYPE_ARRAY ? place_of(base).variable : NULL;
    if (!variable) return;
    variable->usage |= USAGE_DYNAMIC_INDEX;
    Storage storage = variable->qualifiers.storage;
    bool waits_for_patch_size = base->kind == EXPR_VARIABLE && storage == STORAGE_OUTPUT &&
                                interface_is_per_vertex(c, &variable->qualifiers);
    if (!base->type->length && c->dialect->vulkan && base->kind == EXPR_VARIABLE &&
        variable_is_descriptor(variable)) {
        variable->is_runtime_array = check_require(c, FEATURE_RUNTIME_ARRAYS, span);
        return;
    }
    if (!base->type->length && !is_run_time_array(base) && !waits_for_patch_size) {
        check_error(c, span, "an array with no size takes only constant indices");
        check_note_declaration(c, variable->span, check_variable_name(variable));
        return;
    }
    const Type *element = type_innermost(base->type);
    bool is_buffer_block = element->kind == TYPE_BLOCK && storage == STORAGE_BUFFER;
    bool is_color_output =
        c->dialect->stage == STAGE_FRAGMENT && storage == STORAGE_OUTPUT && !variable->builtin;
    if (c->dialect->es && (element->kind == TYPE_IMAGE || is_buffer_block))
        check_error(c, span, "an array of %s takes only constant indices in GLSL ES",
                    is_buffer_block ? "buffer blocks" : "images");
    else if (c->dialect->es && is_color_output)
        check_tolerate(c, span,
                       "an array of fragment outputs takes only constant indices in GLSL ES");
    else if (element->kind == TYPE_SAMPLER && check_since(c, 130, 300))
        check_require(c, FEATURE_DYNAMIC_SAMPLER_INDEX, span);
    else if (element->kind == TYPE_BLOCK && storage >= STORAGE_UNIFORM)
        check_require(c, FEATURE_DYNAMIC_BLOCK_INDEX, span);
}

Expr *expr_index(Checker *c, Expr *base, Expr *index, Span span)
{
    if (expr_is_error(expr_read(c, index)) || expr_is_error(base)) return expr_error(c, span);
    TypeKind kind = base->type->kind;
    if (kind != TYPE_ARRAY && kind != TYPE_MATRIX && kind != TYPE_VECTOR) {
        check_error(c, base->span, "cannot index '%s': it is not an array, matrix or vector",
                    check_type_name(c, base->type));
        return expr_error(c, span);
    }
    if (index->type != type_scalar(SCALAR_INT) && index->type != type_scalar(SCALAR_UINT)) {
        check_error(c, index->span, "an index must be an integer, not '%s'",
                    check_type_name(c, index->type));
        return expr_error(c, span);
    }
    if (index->value) {
        if (!check_constant_index(c, base, index)) return expr_error(c, span);
    } else if (!c->dialect->vulkan || !base->type->length ||
               !specialization_is_constant(c, index)) {
        check_variable_index(c, base, index->span);
        if (c->dialect->vulkan) index = vulkan_mark_index(c, base, index);
    }

    Expr *expr = expr_new(c, EXPR_INDEX, type_part(base->type, 0), span, 2);
    expr_set_operand(expr, 0, base);
    expr_set_operand(expr, 1, index);
    expr_take_precision(expr, base);
    if (base->value && index->value)
        expr->value = base->value + type_part_offset(base->type, scalar_uint(*index->value));
    return expr;
}

static Expr *length_operation(Checker *c, Expr *array, Span span)
{
    Expr *expr = expr_new(c, EXPR_OPERATION, type_scalar(SCALAR_INT), span, 1);
    expr->op = OP_ARRAY_LENGTH;
    expr_set_operand(expr, 0, array);
    return expr;
}

/* GLSL 4.60 section 4.1.9: the size comes from the buffer, or else from the linker. */
static Expr *length_of_unsized_array(Checker *c, Expr *array, Span span)
{
    if (array->kind == EXPR_VARIABLE && interface_is_per_vertex(c, &array->variable->qualifiers)) {
        check_error(c, span, "'%s' has no size until the shader's 'layout' gives it one",
                    check_variable_name(array->variable));
        return expr_error(c, span);
    }
    if (c->dialect->vulkan && array->kind == EXPR_VARIABLE &&
        variable_is_descriptor(array->variable)) {
        check_error(c, span, "only the application knows the length of '%s'",
                    check_variable_name(array->variable));
        return expr_error(c, span);
    }
    if (!is_run_time_array(array)) check_require(c, FEATURE_LINKED_LENGTH, span);
    return length_operation(c, array, span);
}

Expr *expr_length(Checker *c, Expr *base, Span span)
{
    if (expr_is_error(base)) return base;
    TypeKind kind = base->type->kind;
    if (kind != TYPE_ARRAY && kind != TYPE_MATRIX && kind != TYPE_VECTOR) {
        check_error(c, span, "'%s' has no 'length()'", check_type_name(c, base->type));
        return expr_error(c, span);
    }
    if (!check_require(c, kind == TYPE_ARRAY ? FEATURE_ARRAY_LENGTH : FEATURE_VECTOR_LENGTH, span))
        return expr_error(c, span);
    /* A use, but no read of memory, so `writeonly` does not forbid it. */
    Variable *variable = place_of(base).variable;
    if (variable) variable->usage |= USAGE_READ;

    uint32_t length = type_part_count(base->type);
    if (base->type->formula) return length_operation(c, base, span);
    if (!length) return length_of_unsized_array(c, base, span);
    Expr *expr = expr_new(c, EXPR_LITERAL, type_scalar(SCALAR_INT), span, base->has_effects);
    if (base->has_effects) expr_set_operand(expr, 0, base);
    expr->value = arena_copy(c->arena, &(Scalar){length}, sizeof(Scalar));
    return expr;
}
