/* constructor.c - constructors (GLSL 4.60 section 5.4) and initializer lists (section 4.1.11). */
#include "front/check/declaration.h"
#include "front/check/vulkan.h"

const Type *expr_complete_type(const Type *declared, const Type *initializer)
{
    const Type *wanted = declared;
    const Type *given = initializer;
    for (; wanted->kind == TYPE_ARRAY; wanted = wanted->element, given = given->element)
        if (given->kind != TYPE_ARRAY || (wanted->length && wanted->length != given->length))
            return declared;
    return wanted == given ? initializer : declared;
}

static bool has_error(Arguments arguments)
{
    for (uint32_t i = 0; i < arguments.count; i++)
        if (expr_is_error(arguments.items[i])) return true;
    return false;
}

static Expr *make_constructor(Checker *c, const Type *type, Arguments arguments)
{
    Expr *expr = expr_new(c, EXPR_CONSTRUCT, type, arguments.span, arguments.count);
    for (uint32_t i = 0; i < arguments.count; i++) {
        expr_set_operand(expr, i, arguments.items[i]);
        if (type->kind != TYPE_STRUCT) expr_take_precision(expr, arguments.items[i]);
    }
    expr_fold(c, expr);
    return expr;
}

/* An array, a struct, or anything from an initializer list: one argument for each part. */
static Expr *construct_from_parts(Checker *c, const Type *type, Arguments arguments)
{
    if (type->kind == TYPE_ARRAY && (type->traits & HOLDS_UNSIZED_ARRAY)) {
        const Type *element = expr_complete_type(type->element, arguments.items[0]->type);
        type = declared_array(c, element, type->length ? type->length : arguments.count,
                              arguments.span);
    }
    uint32_t count = type_part_count(type);
    if (count != arguments.count) {
        check_error(c, arguments.span, "'%s' is made from %u value%s, not %u",
                    check_type_name(c, type), count, count == 1 ? "" : "s", arguments.count);
        return expr_error(c, arguments.span);
    }
    for (uint32_t i = 0; i < count; i++) {
        arguments.items[i] = expr_coerce(c, arguments.items[i], type_part(type, i),
                                         type->kind == TYPE_STRUCT ? "the member" : "the element");
        if (expr_is_error(arguments.items[i])) return expr_error(c, arguments.span);
    }
    if (!expr_check_value_type(c, type, arguments.span, "construct"))
        return expr_error(c, arguments.span);
    return make_constructor(c, type, arguments);
}

static bool check_basic_argument(Checker *c, const Type *type, const Expr *argument,
                                 uint32_t components_before, uint32_t argument_count)
{
    if (!type_is_basic(argument->type)) {
        check_error(c, argument->span, "cannot construct '%s' from '%s'", type->keyword,
                    check_type_name(c, argument->type));
        return false;
    }
    if (components_before >= type->components) {
        check_error(c, argument->span, "too many arguments: '%s' is complete before this one",
                    type->keyword);
        return false;
    }
    if (type->kind != TYPE_MATRIX || argument->type->kind != TYPE_MATRIX) return true;
    if (argument_count == 1) return check_require(c, FEATURE_MATRIX_FROM_MATRIX, argument->span);
    check_error(c, argument->span, "a matrix that constructs a matrix must be the only argument");
    return false;
}

/* Sections 5.4.1 and 5.4.2: components are taken in order, and each argument must give one. */
static Expr *construct_basic(Checker *c, const Type *type, Arguments arguments)
{
    uint32_t components = 0;
    for (uint32_t i = 0; i < arguments.count; i++) {
        const Expr *argument = expr_read(c, arguments.items[i]);
        if (!check_basic_argument(c, type, argument, components, arguments.count))
            return expr_error(c, arguments.span);
        components += argument->type->components;
    }
    bool resizes_matrix =
        type->kind == TYPE_MATRIX && arguments.items[0]->type->kind == TYPE_MATRIX;
    if (components < type->components && components != 1 && !resizes_matrix) {
        check_error(c, arguments.span, "'%s' needs %u components, but is given %u", type->keyword,
                    type->components, components);
        return expr_error(c, arguments.span);
    }
    return make_constructor(c, type, arguments);
}

Expr *expr_construct(Checker *c, const Type *type, Arguments arguments)
{
    Span span = arguments.span;
    if (type->kind == TYPE_ERROR || has_error(arguments)) return expr_error(c, span);
    if (type->kind == TYPE_SAMPLER && c->dialect->vulkan) return vulkan_combine(c, type, arguments);
    if (type->kind == TYPE_TEXTURE)
        check_error(c, span, "'%s' is a type in Vulkan GLSL; to look up, call 'texture'",
                    type->keyword);
    else if (type->kind == TYPE_VOID || type_is_opaque(type) || type == c->yuv_standard)
        check_error(c, span, "'%s' has no constructor", check_type_name(c, type));
    else if (!arguments.count)
        check_error(c, span, "the constructor of '%s' needs arguments", check_type_name(c, type));
    else if (type_is_basic(type))
        return construct_basic(c, type, arguments);
    else if (type->kind == TYPE_STRUCT || check_require(c, FEATURE_ARRAY_CONSTRUCTORS, span))
        return construct_from_parts(c, type, arguments);
    return expr_error(c, span);
}

Expr *expr_initializer_list(Checker *c, const Type *type, Arguments items)
{
    if (type->kind == TYPE_ERROR) return expr_error(c, items.span);
    if (type->kind != TYPE_ARRAY && !type_part_count(type)) {
        check_error(c, items.span, "cannot initialize '%s' from a list", check_type_name(c, type));
        return expr_error(c, items.span);
    }
    /* A surplus item has no type to be checked against, so it is an error with no message yet. */
    bool has_surplus = type->kind != TYPE_ARRAY && items.count > type_part_count(type);
    return has_error(items) && !has_surplus ? expr_error(c, items.span)
                                            : construct_from_parts(c, type, items);
}
