/* join.c - makes one Unit of the units of a stage (GLSL 4.60 sections 4.3 and 6.1).
 *
 * The first declaration of each global, and the definition of each function, stand for the others,
 * which point at them through `merged_into`.  No expression is touched. */
#include "base/hash.h"
#include "link/match.h"

typedef struct Joiner {
    Linker *linker;
    Arena *arena;
    Unit *joined;
    GlobalMap globals;
    PointerMap initializers; /* a global's STMT_DECLARE */
    Stmt **initializer_tail;
    Table functions; /* positions in `joined->functions`, plus one */
} Joiner;

static void join_dialect(Dialect *joined, const Dialect *dialect)
{
    joined->version = MAX(joined->version, dialect->version);
    joined->version_is_stated |= dialect->version_is_stated;
    joined->relaxes_precision |= dialect->relaxes_precision;
    joined->profile = MAX(joined->profile, dialect->profile);
    for (size_t i = 0; i < COUNT_OF(joined->enabled.words); i++)
        joined->enabled.words[i] |= dialect->enabled.words[i];
}

static void keep_available(Joiner *j, Availability builtin, Span span)
{
    Interface *interface = &j->joined->interface;
    Dialect *dialect = &interface->dialect;
    if (!dialect_since(dialect, builtin.left_core, 0) || dialect_is_compatibility(dialect)) return;
    if (dialect->version >= 150) {
        dialect->profile = PROFILE_COMPATIBILITY;
    } else {
        dialect_set_extension(dialect, ARB_compatibility, BEHAVIOR_ENABLE);
        ARRAY_PUSH(j->arena, &interface->directives,
                   (Directive){"#extension GL_ARB_compatibility : enable", span});
    }
}

static void keep_call_available(void *joiner, const Expr *expr)
{
    if (expr->kind == EXPR_OPERATION && expr->builtin)
        keep_available(joiner, builtin_availability(expr->builtin), expr->span);
}

/* A unit of an early version may use built-ins that the joined version has only for
 * compatibility. */
static void keep_builtins_available(Joiner *j)
{
    const Unit *unit = j->joined;
    ARRAY_FOR(i, &unit->interface.globals) {
        const Variable *variable = unit->interface.globals.items[i];
        const BuiltinVariable *row =
            variable->builtin
                ? builtin_variable_find(&unit->interface.dialect, variable->name->text)
                : NULL;
        if (row) keep_available(j, builtin_variable_availability(row), variable->span);
    }
    ARRAY_FOR(i, &unit->functions)
        walk_expressions(j->linker, unit->functions.items[i], keep_call_available, j);
    walk_expressions(j->linker, &(Function){.body = unit->initializers}, keep_call_available, j);
}

/* GLSL 4.20 section 4.8.1 no longer lets an input repeat that the output is invariant. */
static void drop_invariant_inputs(const Interface *interface)
{
    if (!dialect_since(&interface->dialect, 420, 300)) return;
    ARRAY_FOR(i, &interface->globals) {
        Qualifiers *qualifiers = &interface->globals.items[i]->qualifiers;
        if (qualifiers->storage == STORAGE_INPUT)
            qualifiers->flags &= (uint16_t)~QUALIFIER_INVARIANT;
    }
}

/* GLSL 4.60 section 4.3.9: the name of a block's instance means nothing to other units.  So they
 * may use it for something else, and then it must give way. */
static void part_instance_names(Joiner *j)
{
    const Interface *interface = &j->joined->interface;
    Names *names = &j->linker->context->names;
    ARRAY_FOR(i, &interface->globals) {
        Variable *variable = interface->globals.items[i];
        if (!variable_block(variable) || !variable->name || variable->builtin) continue;
        if (pointer_map_get(&j->globals.variables, variable->name)) {
            Text text = text_open(&j->linker->scratch);
            for (uint32_t suffix = i; !text.length || name_find(names, text.bytes, text.length);) {
                text.length = 0;
                text_format(&text, "instance%u", suffix++);
            }
            variable->name = name_intern(names, text.bytes, text.length);
        }
        pointer_map_put(&j->linker->scratch, &j->globals.variables, variable->name, variable);
    }
}

/* GLSL 4.60 sections 4.4.1 and 4.4.2: the units that give a key must give it the same value. */
static void join_layout(Joiner *j, const Unit *unit, Layout *joined, const Layout *layout)
{
    const uint64_t local_size = LAYOUT_BIT(LAYOUT_LOCAL_SIZE_X) | LAYOUT_BIT(LAYOUT_LOCAL_SIZE_Y) |
                                LAYOUT_BIT(LAYOUT_LOCAL_SIZE_Z);
    uint64_t shared = joined->given & layout->given & ~LAYOUT_BIT(LAYOUT_BLEND_SUPPORT);
    if ((joined->given & local_size) && (layout->given & local_size)) shared |= local_size;
    for (LayoutKey key = 0; key < LAYOUT_KEY_COUNT; key++) {
        int32_t a = layout_get(joined, key, 1);
        int32_t b = layout_get(layout, key, 1);
        if (!(shared & LAYOUT_BIT(key)) || a == b) continue;
        const char *stage = stage_name(unit_stage(unit));
        if (layout_word(key, a) == layout_word(key, b))
            diag_error(j->linker->diag, unit_span(unit),
                       "one %s shader has '%s = %d', and another %d", stage, layout_word(key, a), a,
                       b);
        else
            diag_error(j->linker->diag, unit_span(unit),
                       "one %s shader has layout '%s', and another '%s'", stage,
                       layout_word(key, a), layout_word(key, b));
    }
    int32_t blend_modes = layout_get(joined, LAYOUT_BLEND_SUPPORT, 0);
    layout_merge(joined, layout, layout->given);
    joined->value[LAYOUT_BLEND_SUPPORT] |= blend_modes;
}

static void join_interface(Joiner *j, const Unit *unit)
{
    Interface *joined = &j->joined->interface;
    const Interface *interface = &unit->interface;
    join_dialect(&joined->dialect, &interface->dialect);
    join_layout(j, unit, &joined->input_layout, &interface->input_layout);
    join_layout(j, unit, &joined->output_layout, &interface->output_layout);
    if (!joined->per_vertex_layout) joined->per_vertex_layout = interface->per_vertex_layout;
    joined->all_outputs_invariant |= interface->all_outputs_invariant;
    ARRAY_FOR(i, &interface->directives)
        ARRAY_PUSH(j->arena, &joined->directives, interface->directives.items[i]);
    ARRAY_FOR(i, &interface->formulas) {
        interface->formulas.items[i]->index = joined->formulas.count;
        ARRAY_PUSH(j->arena, &joined->formulas, interface->formulas.items[i]);
    }
    for (size_t i = 0; i < COUNT_OF(joined->work_group_size); i++)
        if (!joined->work_group_size[i]) joined->work_group_size[i] = interface->work_group_size[i];
    ARRAY_FOR(i, &interface->xfb_strides)
        ARRAY_PUSH(j->arena, &joined->xfb_strides, interface->xfb_strides.items[i]);
}

/* What either declaration says holds for the variable. */
static void absorb(Joiner *j, Variable *first, Variable *later)
{
    later->merged_into = first;
    first->usage |= later->usage;
    first->is_runtime_array |= later->is_runtime_array;
    first->is_redeclared |= later->is_redeclared;
    first->in_redeclared_block |= later->in_redeclared_block;
    first->qualifiers.flags |= later->qualifiers.flags;
    first->qualifiers.interpolation =
        MAX(first->qualifiers.interpolation, later->qualifiers.interpolation);
    if (!first->value) first->value = later->value;
    if (later->qualifiers.layout) {
        Layout *layout = arena_copy(j->arena, later->qualifiers.layout, sizeof *layout);
        if (first->qualifiers.layout) layout_merge(layout, first->qualifiers.layout, UINT64_MAX);
        first->qualifiers.layout = layout;
    }
}

static void join_globals(Joiner *j, const Unit *unit)
{
    ARRAY_FOR(i, &unit->interface.globals) {
        Variable *variable = unit->interface.globals.items[i];
        Variable *first = global_map_enter(j->linker, &j->globals, variable);
        if (!first)
            ARRAY_PUSH(j->arena, &j->joined->interface.globals, variable);
        else if (match_variables(j->linker, RELATION_UNITS, (Declared){first, unit},
                                 (Declared){variable, unit}))
            absorb(j, first, variable);
    }
}

/* GLSL 4.60 section 4.3: several initializers must be constants of the same value. */
static void join_initializers(Joiner *j, const Unit *unit)
{
    for (Stmt *stmt = unit->initializers, *next; stmt; stmt = next) {
        next = stmt->next;
        const Variable *variable = variable_linked(stmt->variable);
        const Stmt *earlier = pointer_map_get(&j->initializers, variable);
        if (!earlier) {
            pointer_map_put(&j->linker->scratch, &j->initializers, variable, stmt);
            stmt->next = NULL;
            *j->initializer_tail = stmt;
            j->initializer_tail = &stmt->next;
        } else if (!earlier->expr->value || !stmt->expr->value ||
                   !match_values(variable->type, earlier->expr->value, stmt->expr->value)) {
            diag_error(j->linker->diag, stmt->expr->span,
                       "'%s' is initialized in two shaders, but not with the same constant",
                       variable->name->text);
            diag_note(j->linker->diag, earlier->expr->span, "the other initializer is here");
        }
    }
}

static uint32_t hash_signature(const Signature *signature)
{
    uint64_t state = hash_mix_pointer(0, signature->name);
    for (uint32_t i = 0; i < signature->param_count; i++)
        state = hash_mix_pointer(state, signature->params[i]->type);
    return hash_finish(state);
}

static bool same_overload(const Signature *a, const Signature *b)
{
    bool same = a->name == b->name && a->param_count == b->param_count;
    for (uint32_t i = 0; same && i < a->param_count; i++)
        same = a->params[i]->type == b->params[i]->type;
    return same;
}

/* What is wrong with two declarations of one overload, or NULL. */
static const char *function_conflict(const Function *first, const Function *later)
{
    const Signature *a = &first->signature;
    const Signature *b = &later->signature;
    if (first->is_defined && later->is_defined) return "is also defined";
    if (a->result != b->result) return "has another return type";
    for (uint32_t i = 0; i < a->param_count; i++) {
        if (a->params[i]->qualifiers.storage != b->params[i]->qualifiers.storage)
            return "has other parameter qualifiers";
    }
    return NULL;
}

static void join_function(Joiner *j, Function *function)
{
    uint32_t hash = hash_signature(&function->signature);
    TableProbe probe = table_probe(&j->functions, hash);
    for (uint32_t id; (id = table_next(&probe)) != 0;) {
        Function *first = j->joined->functions.items[id - 1];
        if (!same_overload(&first->signature, &function->signature)) continue;
        const char *conflict = function_conflict(first, function);
        if (conflict) {
            diag_error(j->linker->diag, function->signature.span, "'%s' %s in another %s shader",
                       function->signature.name->text, conflict, stage_name(unit_stage(j->joined)));
            diag_note(j->linker->diag, first->signature.span, "the other declaration is here");
        }
        function->merged_into = first;
        return;
    }
    ARRAY_PUSH(j->arena, &j->joined->functions, function);
    table_add(&j->linker->scratch, &j->functions, hash, j->joined->functions.count);
}

static void join_functions(Joiner *j, Unit *const *units, uint32_t count, bool definitions)
{
    for (uint32_t i = 0; i < count; i++) {
        ARRAY_FOR(k, &units[i]->functions) {
            Function *function = units[i]->functions.items[k];
            if (function->is_defined == definitions) join_function(j, function);
        }
    }
}

Unit *join_units(Linker *linker, Unit *const *units, uint32_t count)
{
    Joiner j = {.linker = linker, .arena = &linker->context->arena};
    j.joined = ARENA_NEW(j.arena, Unit);
    j.joined->interface.dialect = units[0]->interface.dialect;
    j.initializer_tail = &j.joined->initializers;
    for (uint32_t i = 0; i < count; i++) {
        join_interface(&j, units[i]);
        join_globals(&j, units[i]);
        join_initializers(&j, units[i]);
        ARRAY_FOR(k, &units[i]->interface.formulas) {
            Formula *formula = units[i]->interface.formulas.items[k];
            if (formula->variable) formula->variable = variable_linked(formula->variable);
        }
        ARRAY_FOR(k, &units[i]->initializer_calls)
            ARRAY_PUSH(j.arena, &j.joined->initializer_calls, units[i]->initializer_calls.items[k]);
        if (!j.joined->main || units[i]->entry) j.joined->main = units[i]->main;
        if (units[i]->entry) j.joined->entry = units[i]->entry;
    }
    drop_invariant_inputs(&j.joined->interface);
    part_instance_names(&j);
    join_functions(&j, units, count, true);
    join_functions(&j, units, count, false);
    keep_builtins_available(&j);
    stage_check_joined(linker, j.joined);
    return j.joined;
}
