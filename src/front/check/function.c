/* function.c - declares functions, their parameters and subroutines (GLSL 4.60 section 6.1). */
#include "front/check/declaration.h"

Variable *declare_parameter(Checker *c, const QualifierList *list, Declarator declarator)
{
    Storage storage = list->words & WITH(OUT)     ? STORAGE_PARAM_OUT
                      : list->words & WITH(INOUT) ? STORAGE_PARAM_INOUT
                                                  : STORAGE_PARAM_IN;
    bool is_written = storage != STORAGE_PARAM_IN;
    QualifierSet allowed =
        WITH(IN) | WITH(OUT) | WITH(INOUT) | WITH(PRECISE) | qualifiers_for_type(declarator.type);
    qualifiers_allow(c, list, is_written ? allowed : allowed | WITH(CONST),
                     is_written ? "an 'out' or 'inout' parameter" : "a parameter");
    const Type *type = declarator.type = declared_type(c, declarator, UNSIZED_NEVER, "a parameter");
    Span span = declarator.identifier.span;
    if (is_written && (type->traits & HOLDS_OPAQUE))
        check_error(c, span, "'%s' is or holds an opaque type, so it cannot be 'out' or 'inout'",
                    check_type_name(c, type));
    else if (type_innermost(type)->kind == TYPE_SUBROUTINE)
        check_error(c, span, "a parameter cannot be of a subroutine type");
    else if (is_written && type->kind == TYPE_ARRAY && !c->dialect->es)
        check_require(c, FEATURE_ARRAY_VALUES, span);

    Variable *param = variable_new(c->arena, declarator.identifier.name, type, storage);
    param->number = ++c->context->variable_count;
    param->span = span;
    param->qualifiers = qualifiers_resolve(c, list, storage, declarator);
    param->qualifiers.flags &= (uint16_t)~QUALIFIER_FETCHED;
    return param;
}

static void check_result(Checker *c, const QualifierList *list, Signature *signature)
{
    QualifierSet allowed = WITH_PRECISION | WITH(PRECISE) | WITH(SUBROUTINE);
    if (list->subroutine_types.count) allowed |= WITH(LAYOUT);
    if (qualifiers_allow(c, list, allowed, "the result of a function") && list->layout &&
        qualifiers_allow_layout(c, list, KEY(INDEX), "a subroutine")) {
        Span span = qualifier_span(list, KEYWORD_LAYOUT);
        check_require_word(c, FEATURE_UNIFORM_LOCATIONS, span, "index");
        if (layout_get(list->layout, LAYOUT_INDEX, 0) >= check_limit(c, LIMIT_MAX_SUBROUTINES))
            check_error(c, span, "this index is past the limit %s (%d)",
                        limit_name(LIMIT_MAX_SUBROUTINES),
                        (int)check_limit(c, LIMIT_MAX_SUBROUTINES));
    }
    const Type *result = signature->result;
    if (result->kind != TYPE_VOID && result->kind != TYPE_ERROR &&
        !expr_check_value_type(c, result, signature->span, "return"))
        signature->result = type_error();
    /* ES 1.00 section 6.1. */
    else if (c->dialect->es && (result->traits & HOLDS_ARRAY))
        check_require(c, FEATURE_ARRAY_VALUES, signature->span);
    Declarator declarator = {{signature->name, signature->span}, signature->result};
    signature->qualifiers = qualifiers_resolve(c, list, STORAGE_LOCAL, declarator);
}

static bool have_same_parameter_types(const Signature *a, const Signature *b)
{
    if (a->param_count != b->param_count) return false;
    for (uint32_t i = 0; i < a->param_count; i++)
        if (a->params[i]->type != b->params[i]->type) return false;
    return true;
}

/* What else differs between two signatures with the same parameter types, or NULL. */
static const char *difference(const Checker *c, const Signature *a, const Signature *b)
{
    bool has_error = a->result->kind == TYPE_ERROR || b->result->kind == TYPE_ERROR;
    if (a->result != b->result && !has_error) return "result type";
    bool precision_counts = c->dialect->es && !has_error;
    if (precision_counts && a->qualifiers.precision != b->qualifiers.precision)
        return "result precision";
    for (uint32_t i = 0; i < a->param_count; i++) {
        const Qualifiers *left = &a->params[i]->qualifiers;
        const Qualifiers *right = &b->params[i]->qualifiers;
        if (left->storage != right->storage ||
            ((left->flags ^ right->flags) & ~QUALIFIER_PRECISE) ||
            (precision_counts && left->precision != right->precision))
            return "parameter qualifiers";
    }
    return NULL;
}

/* Section 6.1.2. */
static void check_subroutine_types(Checker *c, const Signature *signature)
{
    ARRAY_FOR(i, &signature->subroutine_types) {
        const Type *type = signature->subroutine_types.items[i];
        if (type->kind == TYPE_ERROR) continue;
        const Signature *wanted = type->record->signature;
        if (have_same_parameter_types(signature, wanted) && !difference(c, signature, wanted))
            continue;
        check_error(c, signature->span, "'%s' does not match the subroutine type '%s'",
                    signature->name->text, wanted->name->text);
        check_note_declaration(c, wanted->span, wanted->name->text);
    }
}

static void declare_subroutine_type(Checker *c, const Signature *signature, bool has_body)
{
    if (has_body) check_error(c, signature->span, "a subroutine type cannot have a body");
    Record *record = ARENA_NEW(c->arena, Record);
    *record = (Record){.name = signature->name, .span = signature->span, .signature = signature};
    scope_declare(c, SYMBOL_TYPE, (Identifier){signature->name, signature->span})->type =
        type_declare(c->types, TYPE_SUBROUTINE, record);
}

static bool redefines_builtin(Checker *c, const Signature *signature, const Builtin *builtins)
{
    ARRAY_RESERVE(&c->scratch, &c->argument_types, signature->param_count);
    for (uint32_t i = 0; i < signature->param_count; i++) {
        c->argument_types.items[i] = signature->params[i]->type;
        if (signature->params[i]->type->kind == TYPE_ERROR) return false;
    }
    Resolution call;
    resolution_open(&call, &c->scratch, c->dialect, c->argument_types.items,
                    signature->param_count);
    builtin_offer(&call, builtins);
    return call.exact.result != NULL;
}

/* ES 1.00 section 4.2.6 lets a shader overload a built-in function; ES 3.00 does not. */
static void check_against_builtins(Checker *c, const Signature *signature)
{
    const Builtin *builtins = c->dialect->es ? expr_builtins_named(c, signature->name) : NULL;
    if (!builtin_is_declared(builtins, c->dialect)) return;
    if (check_since(c, 0, 300) || redefines_builtin(c, signature, builtins))
        check_error(c, signature->span, "GLSL ES does not let a shader redeclare the built-in '%s'",
                    signature->name->text);
}

static void check_new_function(Checker *c, const Signature *signature)
{
    Identifier identifier = {signature->name, signature->span};
    const Word *word = check_word(c, signature->name);
    const Symbol *symbol = scope_find_here(c, signature->name);
    if (!word->functions) scope_check_name(c, identifier);
    if (symbol && (symbol->kind == SYMBOL_TYPE || check_since(c, 120, 100)))
        scope_report_redeclared(c, identifier, symbol->identifier.span);
    else if (word->block_storages)
        check_error(c, signature->span, "'%s' is already the name of a block",
                    signature->name->text);
    else if (word->functions && (signature->subroutine_types.count ||
                                 word->functions->signature.subroutine_types.count))
        check_error(c, signature->span, "the subroutine '%s' cannot be overloaded",
                    signature->name->text);
    else if (name_is(signature->name, "main") &&
             (signature->param_count || signature->result->kind > TYPE_VOID))
        check_error(c, signature->span, "'main' takes no parameters and returns 'void'");
    else
        check_against_builtins(c, signature);
}

/* False if the new declaration cannot be one of the same function. */
static bool check_repeated_function(Checker *c, Function *earlier, const Signature *signature,
                                    bool has_body)
{
    const char *name = signature->name->text;
    const char *differs = difference(c, &earlier->signature, signature);
    if (differs)
        check_error(c, signature->span, "'%s' differs from its earlier declaration in its %s", name,
                    differs);
    else if (has_body && earlier->is_defined)
        check_error(c, signature->span, "'%s' is already defined with these parameters", name);
    else if (!has_body && c->dialect->es && c->dialect->version == 100 &&
             pointer_map_get(&c->prototypes, earlier))
        check_error(c, signature->span, "GLSL ES 1.00 allows one prototype of '%s'", name);
    else
        return true;
    check_note(c, earlier->signature.span, "the earlier declaration is here");
    return false;
}

/* The function that the declaration is of: an earlier one, or else `fresh`. */
static Function *enter_function(Checker *c, Function *fresh, bool has_body)
{
    const Signature *signature = &fresh->signature;
    Function **link = &check_word(c, signature->name)->functions;
    /* Each call weighs every overload, so only a limit keeps the time linear. */
    for (int32_t count = 1; *link && !have_same_parameter_types(&(*link)->signature, signature);
         count++) {
        if (count >= check_limit(c, LIMIT_MAX_OVERLOADS))
            check_refuse(c, signature->span, "the number of overloads", LIMIT_MAX_OVERLOADS);
        link = &(*link)->next_overload;
    }
    Function *earlier = *link;
    if (!earlier) {
        check_new_function(c, signature);
        *link = fresh;
        ARRAY_PUSH(c->arena, &c->unit->functions, fresh);
        return fresh;
    }
    if (!check_repeated_function(c, earlier, signature, has_body)) return fresh;
    if (has_body) earlier->signature = *signature;
    return earlier;
}

Function *declare_function(Checker *c, const QualifierList *list, Signature signature,
                           bool has_body)
{
    check_result(c, list, &signature);
    ARRAY_FOR(i, &list->subroutine_types)
        ARRAY_PUSH(c->arena, &signature.subroutine_types, list->subroutine_types.items[i]);
    check_subroutine_types(c, &signature);
    Function *function = ARENA_NEW(c->arena, Function);
    function->signature = signature;

    /* GLSL 1.10 alone has prototypes inside functions. */
    if (!scope_is_global(c) && (has_body || check_since(c, 120, 100)))
        check_error(c, signature.span, "a function cannot be declared inside another");
    if (list->subroutine_types.count && !has_body)
        check_error(c, signature.span, "a subroutine needs a body, and has no prototype");
    if ((list->words & WITH(SUBROUTINE)) && !list->subroutine_types.count) {
        declare_subroutine_type(c, &function->signature, has_body);
        return function;
    }
    function = enter_function(c, function, has_body);
    if (!has_body) pointer_map_put(&c->scratch, &c->prototypes, function, function);
    function->is_defined |= has_body;
    if (has_body && name_is(signature.name, "main")) c->unit->main = function;
    return function;
}
