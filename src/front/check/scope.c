/* scope.c - the symbol table (GLSL 4.60 section 4.2) and default precisions (ES 3.20
 * section 4.7.4).
 *
 * Each name points straight at its innermost symbol, so a lookup is one load.  A symbol remembers
 * the one that it hides, and leaving a scope puts those back.  Functions have only global scope,
 * and hang off their name beside the symbols. */
#include "front/check/scope.h"

#include "front/check/advice.h"

static uint8_t *default_precision(Checker *c, const Type *type)
{
    return &c->scopes.default_precisions[type - TYPE_TABLE];
}

static Precision predeclared_precision(const Type *type)
{
    if (type->kind == TYPE_ATOMIC_COUNTER) return PRECISION_HIGH;
    bool is_plain = type->kind == TYPE_SAMPLER && type->scalar == SCALAR_FLOAT &&
                    !type->is_layered && !type->is_shadow;
    bool is_common = type->dimension == DIM_2D || type->dimension == DIM_CUBE ||
                     type->dimension == DIM_EXTERNAL || type->dimension == DIM_EXTERNAL_YUV;
    return is_plain && is_common ? PRECISION_LOW : PRECISION_NONE;
}

void scope_begin_unit(Checker *c)
{
    c->scopes.depth = SCOPE_GLOBAL;
    c->scopes.default_precisions = ARENA_NEW_N(&c->scratch, uint8_t, TYPE_TABLE_SIZE);
    if (!c->dialect->es) return;
    bool is_fragment = c->dialect->stage == STAGE_FRAGMENT;
    *default_precision(c, type_scalar(SCALAR_FLOAT)) =
        is_fragment ? PRECISION_NONE : PRECISION_HIGH;
    *default_precision(c, type_scalar(SCALAR_INT)) =
        is_fragment ? PRECISION_MEDIUM : PRECISION_HIGH;
}

/* GLSL 4.60 section 4.1.9: a local array that got no size is as long as its indices need. */
static void settle_local_array(Checker *c, Variable *variable)
{
    if (variable->type->kind != TYPE_ARRAY || variable->type->length) return;
    variable->type = type_array(c->types, variable->type->element, MAX(variable->length_used, 1));
}

void scope_leave(Checker *c, ScopeMark mark)
{
    Scopes *scopes = &c->scopes;
    for (; scopes->newest != mark.newest; scopes->newest = scopes->newest->older) {
        Symbol *symbol = scopes->newest;
        c->words.items[symbol->identifier.name->id].symbol = symbol->hidden;
        if (symbol->kind == SYMBOL_VARIABLE) settle_local_array(c, symbol->variable);
    }
    while (scopes->undo.count > mark.undo_count) {
        PrecisionChange change = ARRAY_POP(&scopes->undo);
        *default_precision(c, change.type) = (uint8_t)change.before;
    }
    scopes->depth--;
}

static Symbol *push_symbol(Checker *c, SymbolKind kind, Identifier identifier)
{
    Word *word = check_word(c, identifier.name);
    Symbol *symbol = ARENA_TAKE_N(&c->scratch, Symbol, 1);
    *symbol = (Symbol){.kind = kind,
                       .depth = c->scopes.depth,
                       .branch_depth = c->flow.branch_depth,
                       .identifier = identifier,
                       .hidden = word->symbol,
                       .older = c->scopes.newest};
    word->symbol = symbol;
    c->scopes.newest = symbol;
    return symbol;
}

static BuiltinEnvironment builtin_environment(Checker *c)
{
    return (BuiltinEnvironment){&c->context->names, c->types, c->dialect, c->options->limits};
}

const Type *scope_find_type(Checker *c, const Name *name)
{
    const Symbol *symbol = scope_find(c, name);
    if (symbol) return symbol->kind == SYMBOL_TYPE ? symbol->type : NULL;
    if (!name_is_builtin(name)) return NULL;
    BuiltinEnvironment environment = builtin_environment(c);
    return builtin_struct(&environment, name->text);
}

Symbol *scope_find_builtin(Checker *c, Identifier identifier)
{
    Symbol *symbol = scope_find(c, identifier.name);
    if (symbol && symbol->depth != SCOPE_BUILTIN) return symbol;
    const BuiltinVariable *row =
        symbol ? symbol->builtin : builtin_variable_find(c->dialect, identifier.name->text);
    if (!row) return NULL;
    Availability needs = builtin_variable_availability(row);
    if (!check_require_available(c, &needs, identifier.span, identifier.name->text))
        return push_symbol(c, SYMBOL_UNKNOWN, identifier);
    if (symbol) return symbol;

    BuiltinEnvironment environment = builtin_environment(c);
    symbol = ARENA_NEW(&c->scratch, Symbol);
    symbol->identifier = identifier;
    symbol->builtin = row;
    symbol->variable = builtin_variable_make(&environment, row);
    ARRAY_PUSH(c->arena, &c->unit->interface.globals, symbol->variable);
    check_word(c, identifier.name)->symbol = symbol;
    return symbol;
}

static bool has_double_underscore(const Name *name)
{
    for (uint32_t i = 1; i < name->length; i++)
        if (name->text[i] == '_' && name->text[i - 1] == '_') return true;
    return false;
}

/* GLSL 4.60 section 3.7, and ES 3.20 section 3.8. */
void scope_check_name(Checker *c, Identifier identifier)
{
    enum { LONGEST_ES_NAME = 1024 };
    const Name *name = identifier.name;
    if (name_is_builtin(name))
        check_error(c, identifier.span,
                    "cannot declare '%s': names that start with 'gl_' are reserved", name->text);
    else if (name->length > LONGEST_ES_NAME && check_since(c, 0, 300))
        check_error(c, identifier.span, "a name has at most %d characters in GLSL ES",
                    LONGEST_ES_NAME);
    else if (diag_wants(c->diag, WARNING_RESERVED_NAME) && has_double_underscore(name))
        check_warning(c, WARNING_RESERVED_NAME, identifier.span,
                      "'%s' contains '__', which is reserved for drivers", name->text);
}

void scope_report_redeclared(Checker *c, Identifier identifier, Span earlier)
{
    check_error(c, identifier.span, "'%s' is already declared in this scope",
                identifier.name->text);
    check_note(c, earlier, "the earlier declaration is here");
}

static void check_global_clash(Checker *c, SymbolKind kind, Identifier identifier)
{
    const Word *word = check_word(c, identifier.name);
    /* GLSL 1.10 section 4.2 keeps the names of functions apart from those of variables. */
    bool functions_clash = kind == SYMBOL_TYPE || check_since(c, 120, 100);
    if (word->functions && functions_clash)
        scope_report_redeclared(c, identifier, word->functions->signature.span);

    else if (identifier.name == c->open_block && !c->dialect->es)
        check_tolerate(c, identifier.span, "'%s' is also the name of its block",
                       identifier.name->text);
    else if (word->block_storages)
        check_error(c, identifier.span, "'%s' is already the name of a block",
                    identifier.name->text);
}

Symbol *scope_declare(Checker *c, SymbolKind kind, Identifier identifier)
{
    scope_check_name(c, identifier);
    const Symbol *earlier = scope_find_here(c, identifier.name);
    if (earlier)
        scope_report_redeclared(c, identifier, earlier->identifier.span);
    else if (scope_is_global(c))
        check_global_clash(c, kind, identifier);
    return push_symbol(c, kind, identifier);
}

static void consider_declared_names(Checker *c, Suggestion *suggestion, NameRole role)
{
    for (const Symbol *symbol = c->scopes.newest; symbol; symbol = symbol->older) {
        bool fits = (symbol->kind == SYMBOL_TYPE) == (role != ROLE_VARIABLE);
        if (fits && symbol->kind != SYMBOL_UNKNOWN)
            suggest_consider(suggestion, symbol->identifier.name->text);
    }
    if (role != ROLE_FUNCTION) return;
    ARRAY_FOR(i, &c->unit->functions)
        suggest_consider(suggestion, c->unit->functions.items[i]->signature.name->text);
}

static void consider_builtin_variables(Checker *c, Suggestion *suggestion)
{
    const char *name;
    for (uint32_t i = 0; (name = builtin_variable_name_at(i)) != NULL; i++) {
        Availability needs = builtin_variable_availability(builtin_variable_find(c->dialect, name));
        if (dialect_has(c->dialect, &needs)) suggest_consider(suggestion, name);
    }
}

static void consider_language_names(Checker *c, Suggestion *suggestion, NameRole role)
{
    if (role == ROLE_VARIABLE) consider_builtin_variables(c, suggestion);
    if (role == ROLE_FUNCTION)
        for (const Builtin *row = builtin_next_name(NULL); row; row = builtin_next_name(row))
            if (builtin_is_declared(row, c->dialect))
                suggest_consider(suggestion, builtin_name(row));
    for (const Keyword *word = KEYWORDS; word < KEYWORDS + KEYWORD_COUNT; word++) {
        bool fits = role == ROLE_VARIABLE ? !keyword_starts_declaration(word->kind)
                                          : role == ROLE_TYPE || word->kind == KEYWORD_TYPE;
        if (fits && check_has(c, word->feature)) suggest_consider(suggestion, keyword_text(word));
    }
}

void scope_report_unknown(Checker *c, Identifier identifier, NameRole role)
{
    static const char PROBLEMS[][20] = {
        [ROLE_VARIABLE] = "undeclared name",
        [ROLE_FUNCTION] = "undeclared function",
        [ROLE_TYPE] = "unknown type",
    };
    if (c->cursor.is_stuck) return;
    const Keyword *keyword = keyword_find(identifier.name->text);
    if (keyword && role == ROLE_TYPE && keyword_is_of_vulkan(keyword) &&
        !check_require_word(c, keyword->feature, identifier.span, keyword_text(keyword))) {
        push_symbol(c, SYMBOL_UNKNOWN, identifier);
        return;
    }
    Suggestion suggestion = suggest_begin(identifier.name->text);
    suggestion.best = advice_for_foreign_name(identifier.name->text);
    if (!suggestion.best && check_wants_suggestions(c)) {
        consider_declared_names(c, &suggestion, role);
        consider_language_names(c, &suggestion, role);
    }
    check_error(c, identifier.span, "%s '%s'%s", PROBLEMS[role], identifier.name->text,
                check_suggestion(c, &suggestion));
    push_symbol(c, SYMBOL_UNKNOWN, identifier);
}

/* The type whose default a type takes, or NULL if it has no precision. */
static const Type *precision_source(const Type *type)
{
    type = type_innermost(type);
    if (type->scalar == SCALAR_NONE || type->scalar == SCALAR_BOOL || type->scalar == SCALAR_DOUBLE)
        return NULL;
    if (type_is_opaque(type)) return type;
    return type_scalar(type->scalar == SCALAR_UINT ? SCALAR_INT : type->scalar);
}

bool precision_has_default(const Type *type)
{
    return !(type->traits & HOLDS_64_BITS) && precision_source(type) == type;
}

void precision_set_default(Checker *c, const Type *type, Precision precision)
{
    uint8_t *slot = default_precision(c, type);
    ARRAY_PUSH(&c->scratch, &c->scopes.undo, (PrecisionChange){type, *slot});
    *slot = (uint8_t)precision;
}

Precision precision_resolve(Checker *c, Precision written, const Type *type, Span span)
{
    const Type *source = precision_source(type);
    if (!source) {
        if (written && type->kind != TYPE_ERROR)
            check_error(c, span, "'%s' takes no precision qualifier", check_type_name(c, type));
        /* So that what is computed from a double is not taken to be `mediump`. */
        bool is_wide = c->dialect->vulkan && type_innermost(type)->scalar == SCALAR_DOUBLE;
        return is_wide ? PRECISION_HIGH : PRECISION_NONE;
    }
    Precision precision = written ? written : *default_precision(c, source);
    if (c->dialect->vulkan && !c->dialect->es) {
        c->unit->interface.dialect.relaxes_precision |= precision && precision < PRECISION_HIGH;
        return precision ? precision : PRECISION_HIGH;
    }
    if (precision || !c->dialect->es) return precision;

    precision = predeclared_precision(source);
    if (precision || !check_has(c, keyword_find(source->keyword)->feature)) return precision;
    const char *name = check_type_name(c, type_innermost(type));
    if (c->options->lenient)
        check_tolerate(c, span, "'%s' has no default precision here, so it is 'highp'", name);
    else
        check_error(c, span,
                    "'%s' has no default precision here; add 'precision highp %s;' or a qualifier",
                    name, source->keyword);
    *default_precision(c, source) = PRECISION_HIGH;
    return PRECISION_HIGH;
}
