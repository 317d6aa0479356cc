/* variable.c - declares variables: their storage, their initializers, and what may be added to
 * them later (GLSL 4.60 sections 4.3, 4.8 and 4.9). */
#include "front/check/declaration.h"
#include "front/check/vulkan.h"

static Storage storage_of(const Checker *c, const QualifierList *list)
{
    if (!scope_is_global(c)) return STORAGE_LOCAL;
    return list->meaning.storage ? list->meaning.storage : STORAGE_GLOBAL;
}

static const char *describe(const Checker *c, Storage storage)
{
    switch (storage) {
    case STORAGE_LOCAL: return "a local variable";
    case STORAGE_GLOBAL: return "a global variable with no 'in' or 'out'";
    case STORAGE_UNIFORM: return "a uniform";
    case STORAGE_BUFFER: return "a variable outside a block";
    case STORAGE_SHARED: return "a shared variable";
    default: return interface_description(c, storage);
    }
}

static bool check_qualifiers(Checker *c, const QualifierList *list, Storage storage,
                             const Type *type)
{
    QualifierSet allowed = qualifiers_for_type(type) | WITH(PRECISE);
    const char *what = describe(c, storage);

    switch (storage) {
    case STORAGE_LOCAL: allowed |= WITH(CONST); break;
    case STORAGE_GLOBAL:
        allowed |= WITH(CONST) | (layout_has(list->layout, LAYOUT_CONSTANT_ID) ? WITH(LAYOUT) : 0);
        break;
    case STORAGE_UNIFORM: allowed |= WITH(UNIFORM) | WITH(LAYOUT) | WITH(SUBROUTINE); break;
    case STORAGE_BUFFER: break;
    case STORAGE_SHARED:
        if (c->dialect->stage == STAGE_COMPUTE)
            allowed |= WITH(SHARED);
        else
            what = "a variable outside a compute shader";
        break;
    default:
        if (!interface_check_storage(c, list)) return false;
        allowed |= WITH_STORAGE | interface_qualifiers(c, storage);
    }
    return qualifiers_allow(c, list, allowed | WITH_MEMORY, what) &&
           qualifiers_allow(c, list, allowed,
                            "a variable that is neither an image nor in a buffer");
}

/* Sections 4.1.7 and 6.1.2. */
static void check_opaque(Checker *c, const QualifierList *list, const Variable *variable)
{
    const Type *type = type_innermost(variable->type);
    bool is_marked = (list->words & WITH(SUBROUTINE)) && !list->subroutine_types.count;
    if (type->kind == TYPE_ERROR) return;
    if ((type->traits & HOLDS_OPAQUE) && variable->qualifiers.storage != STORAGE_UNIFORM)
        check_error(c, variable->span, "'%s' is or holds an opaque type, so '%s' must be a uniform",
                    check_type_name(c, type), variable->name->text);
    else if ((type->traits & HOLDS_YUV_STANDARD) &&
             storage_is_interface(variable->qualifiers.storage))
        check_error(c, variable->span, "%s cannot be or hold a 'yuvCscStandardEXT'",
                    describe(c, variable->qualifiers.storage));
    else if ((type->kind == TYPE_SUBROUTINE) != is_marked)
        check_error(c, variable->span,
                    "'subroutine uniform' is for variables of subroutine types, and for no others");
    else if (type->kind == TYPE_ATOMIC_COUNTER && c->dialect->es &&
             variable->qualifiers.precision != PRECISION_HIGH)
        check_error(c, variable->span, "an atomic counter must be 'highp'");
}

static bool may_have_initializer(Checker *c, const Variable *variable, Span span)
{
    Storage storage = variable->qualifiers.storage;
    if (storage == STORAGE_UNIFORM) return check_require(c, FEATURE_UNIFORM_INITIALIZERS, span);
    if (!storage_is_interface(storage)) return true;
    check_error(c, span, "%s cannot have an initializer", describe(c, storage));
    return false;
}

/* For an initializer that is not a constant expression; false if that is an error. */
static bool allow_run_time_initializer(Checker *c, Variable *variable, Span span)
{
    Qualifiers *qualifiers = &variable->qualifiers;
    bool is_const = qualifiers->flags & QUALIFIER_CONST;
    if (qualifiers->storage == STORAGE_LOCAL && !is_const) return true;
    if (qualifiers->storage == STORAGE_LOCAL && !c->dialect->es)
        return check_require(c, FEATURE_RUN_TIME_CONST, span);
    if (qualifiers->storage == STORAGE_GLOBAL && !is_const) {
        if (check_has(c, FEATURE_RUN_TIME_GLOBALS))
            return check_require(c, FEATURE_RUN_TIME_GLOBALS, span);
        if (c->options->lenient) {
            check_tolerate(c, span, "GLSL ES wants a constant initializer for the global '%s'",
                           variable->name->text);
            return true;
        }
    }
    check_error(c, span, "the initializer of '%s' must be a constant expression",
                variable->name->text);
    return false;
}

/* The initializer as the variable's type, which it may complete; NULL if it is wrong. */
static Expr *check_initializer(Checker *c, Variable *variable, Expr *initializer)
{
    if (variable->type->traits & HOLDS_UNSIZED_ARRAY)
        variable->type = expr_complete_type(variable->type, initializer->type);
    if (!may_have_initializer(c, variable, initializer->span)) return NULL;
    initializer = expr_coerce(c, initializer, variable->type, "the initializer");
    if (expr_is_error(initializer) ||
        !expr_check_value_type(c, variable->type, initializer->span, "initialize"))
        return NULL;
    if (c->dialect->vulkan && !initializer->value &&
        specialization_derive(c, variable, initializer))
        return initializer;
    if (!initializer->value && !allow_run_time_initializer(c, variable, initializer->span))
        return NULL;
    return initializer;
}

static void initialize(Checker *c, Variable *variable, Expr *written, StmtList *out)
{
    Storage storage = variable->qualifiers.storage;
    bool is_const = variable->qualifiers.flags & QUALIFIER_CONST;
    Expr *initializer = written ? check_initializer(c, variable, written) : NULL;
    if (is_const && !written && !(variable->type->traits & HOLDS_OPAQUE))
        check_error(c, variable->span, "the constant '%s' needs an initializer",
                    variable->name->text);
    /* Its uses would only repeat the error. */
    if (!initializer && (is_const || (written && (variable->type->traits & HOLDS_UNSIZED_ARRAY))))
        variable->type = type_error();

    if (initializer && (is_const || storage == STORAGE_UNIFORM))
        variable->value = initializer->value;
    if (storage == STORAGE_LOCAL ||
        (storage == STORAGE_GLOBAL && initializer && !variable->value)) {
        Stmt *stmt = stmt_append(c, out, STMT_DECLARE, variable->span);
        stmt->variable = variable;
        stmt->expr = initializer;
    }
}

/* Section 4.1.9: an array with no size may be declared again with one. */
static bool sizes_earlier_array(Checker *c, Storage storage, Declarator declarator,
                                Expr *initializer, StmtList *out)
{
    const Symbol *symbol = scope_find_here(c, declarator.identifier.name);
    if (!symbol || symbol->kind != SYMBOL_VARIABLE) return false;
    Variable *variable = symbol->variable;
    const Type *type = variable->type;
    if (type->kind != TYPE_ARRAY || type->length || type->element != declarator.type->element ||
        variable->qualifiers.storage != storage)
        return false;
    if (initializer) declarator.type = expr_complete_type(declarator.type, initializer->type);
    if (!redeclare_array_size(c, variable, declarator) || !initializer) return true;
    if (storage != STORAGE_LOCAL) {
        initialize(c, variable, initializer, out);
        return true;
    }
    Span span = declarator.identifier.span;
    Operator assign = {TOKEN_ASSIGN, OP_NONE, span};
    stmt_append(c, out, STMT_EXPRESSION, span)->expr =
        expr_assign(c, assign, expr_variable(c, variable, span), initializer);
    return true;
}

static Unsized allowed_unsized(const Checker *c, const QualifierList *list, bool has_initializer)
{
    if (has_initializer) return UNSIZED_ANY;
    if (c->dialect->vulkan && list->meaning.storage == STORAGE_UNIFORM) return UNSIZED_OUTERMOST;
    return !c->dialect->es || interface_is_per_vertex(c, &list->meaning) ? UNSIZED_OUTERMOST
                                                                         : UNSIZED_NEVER;
}

static void check_global(Checker *c, const QualifierList *list, Variable *variable)
{
    Storage storage = variable->qualifiers.storage;
    if (storage_is_in_or_out(storage)) {
        interface_size_array(c, variable, variable->span);
        Declarator declarator = {{variable->name, variable->span}, variable->type};
        interface_check_type(c, &variable->qualifiers, declarator, false);
    }
    if (!storage_is_interface(storage)) return;
    layout_apply_to_variable(c, list, variable);
    if (c->dialect->vulkan) vulkan_check_global(c, variable);
}

Variable *declare_variable(Checker *c, const QualifierList *list, Declarator declarator,
                           Expr *initializer, StmtList *out)
{
    Identifier identifier = declarator.identifier;
    if (name_is_builtin(identifier.name) && !initializer && scope_is_global(c) &&
        redeclare_variable(c, list, declarator))
        return NULL;
    Storage storage = storage_of(c, list);
    bool qualifiers_fit = !list->words || check_qualifiers(c, list, storage, declarator.type);
    if (!type_is_basic(declarator.type)) {
        declarator.type =
            declared_type(c, declarator, allowed_unsized(c, list, initializer), "a variable");
        if (sizes_earlier_array(c, storage, declarator, initializer, out)) return NULL;
    }

    Variable *variable = variable_new(c->arena, identifier.name, declarator.type, storage);
    variable->number = ++c->context->variable_count;
    variable->span = identifier.span;
    variable->qualifiers = qualifiers_resolve(c, list, storage, declarator);
    if (qualifiers_fit && (storage != STORAGE_LOCAL || !type_is_basic(declarator.type))) {
        uint32_t errors_before = c->diag->error_count;
        check_opaque(c, list, variable);
        if (c->diag->error_count == errors_before) check_global(c, list, variable);
    }
    initialize(c, variable, initializer, out);
    if (variable_is_specialization_constant(variable)) specialization_declare(c, list, variable);
    scope_declare(c, SYMBOL_VARIABLE, identifier)->variable = variable;
    if (storage != STORAGE_LOCAL) ARRAY_PUSH(c->arena, &c->unit->interface.globals, variable);
    return variable;
}

/* Section 4.13: the qualifiers must fit just as if a name followed. */
void declare_nothing(Checker *c, const QualifierList *list, Declarator declarator)
{
    const Type *type = declarator.type;
    if (list->words && !check_qualifiers(c, list, storage_of(c, list), type)) return;
    if (type->kind == TYPE_ATOMIC_COUNTER) declare_counter_defaults(c, list);
    if (list->meaning.precision) qualifiers_resolve(c, list, STORAGE_LOCAL, declarator);
    if (c->dialect->es && type->kind == TYPE_ARRAY)
        declared_type(c, declarator, UNSIZED_NEVER, "a declaration");
}

/* Section 4.8.1, and ES 1.00 section 4.6.1. */
static bool can_be_invariant(const Checker *c, const Variable *variable)
{
    Storage storage = variable->qualifiers.storage;
    if (variable->builtin == BUILTIN_FRONT_FACING) return false;
    return storage_is_in_or_out(storage) && (interface_qualifiers(c, storage) & WITH(INVARIANT));
}

void declare_qualified_name(Checker *c, const QualifierList *list, Identifier identifier)
{
    if (layout_has(list->layout, LAYOUT_CONSTANT_ID)) {
        specialization_declare_builtin(c, list, identifier);
        return;
    }
    if (!qualifiers_allow(c, list, WITH(INVARIANT) | WITH(PRECISE), "a name with no type")) return;
    const Expr *named = expr_name(c, identifier);
    if (expr_is_error(named)) return;
    Variable *variable = place_of(named).variable;
    const char *name = identifier.name->text;
    bool is_invariant = list->words & WITH(INVARIANT);
    const char *word = is_invariant ? "invariant" : "precise";
    bool is_member = named->kind == EXPR_MEMBER;
    uint32_t depth = scope_find(c, identifier.name)->depth;

    if (MAX(depth, SCOPE_GLOBAL) != c->scopes.depth && (is_invariant || !variable->builtin)) {
        check_error(c, identifier.span, "'%s' can be made '%s' only in its own scope", name, word);
    } else if (is_invariant && !can_be_invariant(c, variable)) {
        check_error(c, identifier.span, "'%s' cannot be 'invariant': it is not an output", name);
    } else if (!is_member && (variable->usage & (USAGE_READ | USAGE_WRITTEN))) {
        check_error(c, identifier.span, "'%s' must be made '%s' before it is used", name, word);
    } else if (is_member) {
        variable->type->record->members[named->member].qualifiers.flags |= list->meaning.flags;
    } else {
        variable->qualifiers.flags |= list->meaning.flags;
        variable->is_redeclared |= variable->builtin != BUILTIN_NONE;
    }
}
