/* specialization.c - specialization constants, and the expressions made of them
 * (GL_KHR_vulkan_glsl, "Specialization-Constant Qualifier" and "Specialization Constant
 * Operations").
 *
 * Such an expression gets no value, so nothing folds it, and it is lowered as any other code.  A
 * constant that it initializes is a variable that is set once.  Only an array size needs more: that
 * is turned into a Formula, one scalar at a time. */
#include "front/check/vulkan.h"

#include "base/hash.h"

enum { AXES = 3 };

/* A constant that specialization can change. */
typedef struct Specializable {
    const Expr *initializer; /* NULL if it has a `constant_id` itself */
    Formula *components[4];  /* each is made when an array size first needs it */
} Specializable;

static void remember(Checker *c, const Variable *variable, const Expr *initializer)
{
    Specializable *constant = ARENA_NEW(&c->scratch, Specializable);
    constant->initializer = initializer;
    pointer_map_put(&c->scratch, &c->vulkan.constants, variable, constant);
}

/* ---- Declarations ---- */

static void make_specializable(Checker *c, Variable *variable, int32_t id)
{
    Layout *layout = ARENA_NEW(c->arena, Layout);
    layout_set(layout, LAYOUT_CONSTANT_ID, id);
    variable->qualifiers.layout = layout;
    variable->qualifiers.storage = STORAGE_UNIFORM;
    variable->qualifiers.flags = 0;
    remember(c, variable, NULL);
}

static void claim_id(Checker *c, const QualifierList *list, Variable *variable)
{
    if (!qualifiers_allow_layout(c, list, KEY(CONSTANT_ID), "a specialization constant")) return;
    int32_t id = list->layout->value[LAYOUT_CONSTANT_ID];
    /* A name is interned, so it can stand for its number in a map of pointers. */
    Text digits = text_open(&c->scratch);
    text_add_signed(&digits, id);
    const Name *key = name_intern_string(&c->context->names, text_string(&digits));
    const Variable *owner = pointer_map_get(&c->vulkan.ids, key);
    if (owner) {
        check_error(c, qualifier_span(list, KEYWORD_LAYOUT),
                    "the 'constant_id' %d already belongs to '%s'", id, owner->name->text);
        check_note_declaration(c, owner->span, owner->name->text);
    }
    pointer_map_put(&c->scratch, &c->vulkan.ids, key, variable);
    make_specializable(c, variable, id);
}

/* SPIR-V 1.6 section 3.20: `SpecId` goes on a literal default, and never on an operation. */
void specialization_declare(Checker *c, const QualifierList *list, Variable *variable)
{
    if (variable->type->kind == TYPE_ERROR || variable->qualifiers.storage != STORAGE_GLOBAL)
        return;
    const char *name = variable->name->text;
    if (!(list->words & WITH(CONST)) || variable->type->kind != TYPE_SCALAR)
        check_error(c, variable->span, "'%s' has a 'constant_id', so it must be a 'const' scalar",
                    name);
    else if (!variable->value)
        check_error(c, variable->span,
                    "the default of '%s' cannot depend on another specialization constant; without "
                    "a 'constant_id', it would follow that one",
                    name);
    else
        claim_id(c, list, variable);
}

void specialization_declare_builtin(Checker *c, const QualifierList *list, Identifier identifier)
{
    bool is_used = scope_find(c, identifier.name);
    const Expr *named = expr_name(c, identifier);
    if (expr_is_error(named) || !qualifiers_allow(c, list, WITH(LAYOUT), "a name with no type"))
        return;
    const char *name = identifier.name->text;
    if (named->kind != EXPR_VARIABLE || named->variable->builtin != BUILTIN_LIMIT ||
        named->type->kind != TYPE_SCALAR || !scope_is_global(c)) {
        check_error(c, identifier.span,
                    "only a scalar built-in constant is given a 'constant_id' this way, not '%s'",
                    name);
    } else if (is_used) {
        check_error(c, identifier.span, "'%s' must get its 'constant_id' before it is used", name);
    } else {
        claim_id(c, list, named->variable);
    }
}

static Variable *declare_axis(Checker *c, uint32_t axis, int32_t id, Span span)
{
    char text[] = "gl_WorkGroupSize.x";
    text[sizeof text - 2] = "xyz"[axis];
    Variable *variable = variable_new(c->arena, name_intern_string(&c->context->names, text),
                                      type_scalar(SCALAR_UINT), STORAGE_UNIFORM);
    variable->builtin = BUILTIN_WORK_GROUP_SIZE;
    variable->span = span;
    variable->qualifiers.precision = PRECISION_HIGH;
    make_specializable(c, variable, id);
    ARRAY_PUSH(c->arena, &c->unit->interface.globals, variable);
    return variable;
}

void specialization_declare_work_group(Checker *c, Span span)
{
    Interface *interface = &c->unit->interface;
    bool is_used = scope_find(c, name_intern_string(&c->context->names, "gl_WorkGroupSize"));
    for (uint32_t axis = 0; axis < AXES; axis++) {
        int32_t id = layout_get(&interface->input_layout, LAYOUT_LOCAL_SIZE_X_ID + axis, -1);
        Variable **variable = &interface->work_group_size[axis];
        if (id < 0) continue;
        if (!*variable && is_used)
            check_error(c, span, "this must come before 'gl_WorkGroupSize' is used");
        if (!*variable) *variable = declare_axis(c, axis, id, span);
        Scalar size =
            scalar_from_int(layout_get(&interface->input_layout, LAYOUT_LOCAL_SIZE_X + axis, 1));
        (*variable)->value = arena_copy(c->arena, &size, sizeof size);
    }
}

Expr *specialization_work_group_size(Checker *c, Variable *whole, Span span)
{
    Variable *const *axes = c->unit->interface.work_group_size;
    if (!axes[0] && !axes[1] && !axes[2]) return expr_variable(c, whole, span);
    Expr *parts[AXES];
    for (uint32_t i = 0; i < AXES; i++)
        parts[i] = axes[i] ? expr_variable(c, axes[i], span)
                           : expr_literal(c, SCALAR_UINT, whole->value[i], span);
    return expr_construct(c, whole->type, (Arguments){parts, AXES, span});
}

/* ---- Expressions ---- */

static bool is_specializable_operation(const Expr *expr)
{
    if (expr->builtin) return false;
    if (expr->op == OP_CONVERT || expr->op == OP_NONE) return true;
    const Type *type = expr->operands[0]->type;
    bool is_operator = (expr->op >= OP_NEG && expr->op <= OP_XOR) || op_is_comparison(expr->op);
    return is_operator && type_is_vector_or_scalar(type) && !scalar_is_float(type->scalar);
}

bool specialization_is_constant(Checker *c, const Expr *expr)
{
    for (; !expr->value; expr = expr->operands[0]) {
        switch (expr->kind) {
        case EXPR_VARIABLE: return pointer_map_get(&c->vulkan.constants, expr->variable);
        case EXPR_OPERATION:
            if (expr->op == OP_ARRAY_LENGTH)
                return expr->operands[0]->type->formula && !expr->has_effects;
            if (!is_specializable_operation(expr)) return false;
            break;
        case EXPR_INDEX:
        case EXPR_MEMBER:
        case EXPR_SWIZZLE:
        case EXPR_CONSTRUCT:
        case EXPR_SHORT_CIRCUIT:
        case EXPR_CONDITIONAL: break;
        default: return false;
        }
        for (uint32_t i = 1; i < expr->operand_count; i++)
            if (!specialization_is_constant(c, expr->operands[i])) return false;
    }
    return !expr->has_effects;
}

bool specialization_derive(Checker *c, const Variable *variable, const Expr *initializer)
{
    if (!(variable->qualifiers.flags & QUALIFIER_CONST) ||
        !specialization_is_constant(c, initializer))
        return false;
    remember(c, variable, initializer);
    return true;
}

/* ---- Formulas ---- */

static bool are_alike(const Formula *a, const Formula *b)
{
    return a->op == b->op && a->type == b->type && a->variable == b->variable &&
           a->value.bits == b->value.bits && a->arg[0] == b->arg[0] && a->arg[1] == b->arg[1] &&
           a->arg[2] == b->arg[2];
}

/* NULL if an operand is.  Formulas that are alike are one, so they size arrays of one type: the
 * specification asks that only of a name, but shaders rely on it. */
static Formula *add_formula(Checker *c, Formula shape)
{
    uint64_t state = hash_mix_pointer(shape.op, shape.variable);
    for (uint32_t i = 0; i < op_info(shape.op)->arg_count; i++) {
        if (!shape.arg[i]) return NULL;
        state = hash_mix(state, shape.arg[i]->index);
        shape.depth = MAX(shape.depth, shape.arg[i]->depth + 1);
    }
    if (shape.depth > (uint32_t)check_limit(c, LIMIT_MAX_NESTING))
        check_refuse(c, c->cursor.previous, "the depth of this array size", LIMIT_MAX_NESTING);
    Interface *interface = &c->unit->interface;
    shape.index = interface->formulas.count;
    formula_evaluate(&shape);
    TableProbe probe =
        table_probe(&c->vulkan.formulas, hash_finish(hash_mix(state, shape.value.bits)));
    for (uint32_t id; (id = table_next(&probe)) != 0;)
        if (are_alike(interface->formulas.items[id - 1], &shape))
            return interface->formulas.items[id - 1];
    table_add(&c->scratch, &c->vulkan.formulas, probe.hash, shape.index + 1);
    Formula *formula = arena_copy(c->arena, &shape, sizeof shape);
    ARRAY_PUSH(c->arena, &interface->formulas, formula);
    return formula;
}

static Formula *converted(Checker *c, const Formula *formula, ScalarKind scalar)
{
    if (!formula) return NULL;
    if (formula->type->scalar == scalar) return c->unit->interface.formulas.items[formula->index];
    return add_formula(c, (Formula){OP_CONVERT, type_scalar(scalar), .arg = {formula}});
}

static Formula *formula_of(Checker *c, const Expr *expr, uint32_t component);

static Formula *formula_of_variable(Checker *c, Variable *variable, uint32_t component)
{
    Specializable *constant = pointer_map_get(&c->vulkan.constants, variable);
    Formula **known = &constant->components[component];
    if (*known) return *known;
    if (!constant->initializer) variable->usage |= USAGE_SIZES_ARRAY;
    *known = constant->initializer
                 ? formula_of(c, constant->initializer, component)
                 : add_formula(c, (Formula){OP_VARIABLE, variable->type, .variable = variable});
    if (*known && !(*known)->name) (*known)->name = variable->name;
    return *known;
}

static Formula *formula_of_constructor(Checker *c, const Expr *expr, uint32_t component)
{
    uint32_t i = 0;
    while (i + 1 < expr->operand_count && component >= expr->operands[i]->type->components)
        component -= expr->operands[i++]->type->components;
    return converted(c, formula_of(c, expr->operands[i], component), expr->type->scalar);
}

static Formula *formula_of_operation(Checker *c, const Expr *expr, uint32_t component)
{
    if (expr->op == OP_ARRAY_LENGTH)
        return converted(c, expr->operands[0]->type->formula, SCALAR_INT);
    if (expr->kind == EXPR_OPERATION && expr->op == OP_NONE)
        return formula_of(c, expr->operands[0], component);
    bool selects = expr->kind == EXPR_CONDITIONAL;
    Formula shape = {.op = selects ? OP_SELECT : expr->op, .type = type_scalar(expr->type->scalar)};
    for (uint32_t i = 0; i < expr->operand_count; i++)
        shape.arg[selects ? 2 - i : i] = formula_of(c, expr->operands[i], component);
    return add_formula(c, shape);
}

static Formula *formula_of_part(Checker *c, const Expr *expr, uint32_t component)
{
    switch (expr->kind) {
    case EXPR_VARIABLE: return formula_of_variable(c, expr->variable, component);
    case EXPR_SWIZZLE:
        return formula_of(c, expr->operands[0], swizzle_get(expr->swizzle, component));
    case EXPR_INDEX:
        if (!expr->operands[1]->value) return NULL;
        return formula_of(c, expr->operands[0], scalar_uint(*expr->operands[1]->value));
    case EXPR_CONSTRUCT: return formula_of_constructor(c, expr, component);
    case EXPR_MEMBER: return NULL;
    default: return formula_of_operation(c, expr, component);
    }
}

/* A scalar stands for every component.  NULL if a float or an aggregate is in the way. */
static Formula *formula_of(Checker *c, const Expr *expr, uint32_t component)
{
    const Type *type = expr->type;
    if (!type_is_vector_or_scalar(type) || type->scalar > SCALAR_UINT) return NULL;
    if (type->kind == TYPE_SCALAR) component = 0;
    if (expr->value)
        return add_formula(
            c, (Formula){OP_CONSTANT, type_scalar(type->scalar), .value = expr->value[component]});
    check_nest(c);
    Formula *formula = formula_of_part(c, expr, component);
    check_unnest(c);
    return formula;
}

const Formula *specialization_formula(Checker *c, const Expr *expr)
{
    if (expr->type->kind != TYPE_SCALAR || !specialization_is_constant(c, expr)) return NULL;
    if (expr->kind == EXPR_VARIABLE) expr->variable->usage |= USAGE_READ;
    return formula_of(c, expr, 0);
}
