/* builtins.c - how redeclarations of built-in variables must agree, within a stage and between two
 * stages. */
#include "link/match.h"

/* One side of a unit's gl_PerVertex block. */
typedef struct PerVertex {
    uint32_t members; /* a bit for each BuiltinVariableId, if the block is redeclared */
    bool is_used;
    Span span;
} PerVertex;

static PerVertex find_per_vertex(const Unit *unit, Storage storage)
{
    PerVertex found = {.span = unit_span(unit)};
    ARRAY_FOR(i, &unit->interface.globals) {
        const Variable *variable = unit->interface.globals.items[i];
        if (!variable->builtin || variable->qualifiers.storage != storage) continue;
        const Record *block = variable_block(variable);
        if (!block && !builtin_per_vertex_member(variable->name->text)) continue;
        found.is_used |= variable->usage != 0;
        if (block ? !variable->is_redeclared : !variable->in_redeclared_block) continue;
        found.span = variable->span;
        if (!block) found.members |= 1U << builtin_per_vertex_member(variable->name->text);
        for (uint32_t k = 0; block && k < block->member_count; k++)
            found.members |= 1U << builtin_per_vertex_member(block->members[k].name->text);
    }
    return found;
}

/* GLSL 4.60 section 7.5: all who use the block redeclare it in the same way, or none does. */
static void match_per_vertex(Linker *linker, PerVertex a, PerVertex b)
{
    if (a.members == b.members || !(a.members || a.is_used) || !(b.members || b.is_used)) return;
    if (a.members && b.members) {
        diag_error(linker->diag, b.span, "'gl_PerVertex' has other members in another shader");
        diag_note(linker->diag, a.span, "the other redeclaration is here");
    } else {
        diag_error(
            linker->diag, a.members ? a.span : b.span,
            "'gl_PerVertex' is redeclared here, but another shader uses it as it is built in");
    }
}

static bool same_redeclaration(const Variable *a, const Variable *b)
{
    static const LayoutKey KEYS[] = {LAYOUT_ORIGIN_UPPER_LEFT, LAYOUT_PIXEL_CENTER_INTEGER,
                                     LAYOUT_DEPTH};
    bool same = a->is_redeclared && b->is_redeclared;
    for (size_t i = 0; same && i < COUNT_OF(KEYS); i++)
        same = layout_get(a->qualifiers.layout, KEYS[i], 0) ==
               layout_get(b->qualifiers.layout, KEYS[i], 0);
    return same;
}

/* GLSL 4.60 sections 4.4.1.3 and 4.4.2.4: if one unit redeclares the variable, each unit that uses
 * it in the given way does so too, with the same layout. */
static void match_redeclarations(Linker *linker, Unit *const *units, uint32_t count,
                                 BuiltinVariableId id, Storage storage, Usage usage)
{
    const Variable *model = NULL;
    for (uint32_t i = 0; i < count && !model; i++) {
        const Variable *variable = unit_find_builtin(units[i], id, storage);
        if (variable && variable->is_redeclared) model = variable;
    }
    for (uint32_t i = 0; i < count && model; i++) {
        const Variable *variable = unit_find_builtin(units[i], id, storage);
        if (!variable || !(variable->is_redeclared || (variable->usage & usage)) ||
            same_redeclaration(model, variable))
            continue;
        diag_error(linker->diag, model->span,
                   "another fragment shader must redeclare '%s' just as this one does",
                   model->name->text);
        if (variable->span.begin)
            diag_note(linker->diag, variable->span, "that shader has it here");
        return;
    }
}

void builtins_match_units(Linker *linker, Unit *const *units, uint32_t count)
{
    if (unit_stage(units[0]) == STAGE_FRAGMENT) {
        match_redeclarations(linker, units, count, BUILTIN_FRAG_COORD, STORAGE_INPUT, USAGE_READ);
        match_redeclarations(linker, units, count, BUILTIN_FRAG_DEPTH, STORAGE_OUTPUT,
                             USAGE_WRITTEN);
        return;
    }
    for (Storage storage = STORAGE_INPUT; storage <= STORAGE_OUTPUT; storage++) {
        PerVertex first = {0};
        for (uint32_t i = 0; i < count; i++) {
            PerVertex block = find_per_vertex(units[i], storage);
            match_per_vertex(linker, first, block);
            if (!first.members && !first.is_used) first = block;
        }
    }
}

/* GLSL 4.60 section 7.5, for programs of desktop OpenGL that are separable. */
static bool require_per_vertex(Linker *linker, PerVertex block, const Unit *unit, const char *side)
{
    if (!block.is_used || block.members) return true;
    diag_error(linker->diag, block.span,
               "in a separable program, the %s shader must redeclare its %s 'gl_PerVertex'",
               stage_name(unit_stage(unit)), side);
    return false;
}

/* GLSL 1.30 section 4.3.7. */
static void match_color(Linker *linker, const Unit *producer, const Variable *input,
                        BuiltinVariableId id)
{
    const Variable *output = unit_find_builtin(producer, id, STORAGE_OUTPUT);
    if (!input || !input->usage || !output || !(output->usage & USAGE_WRITTEN) ||
        input->qualifiers.interpolation == output->qualifiers.interpolation)
        return;
    diag_error(linker->diag, input->is_redeclared ? input->span : output->span,
               "'%s' is %s, but '%s' is %s", input->name->text,
               interpolation_describe(input->qualifiers.interpolation), output->name->text,
               interpolation_describe(output->qualifiers.interpolation));
}

static bool is_invariant(const Variable *variable)
{
    return variable && (variable->qualifiers.flags & QUALIFIER_INVARIANT);
}

/* ES 1.00 section 4.6.4. */
static void match_invariance(Linker *linker, const Unit *producer, const Variable *input,
                             BuiltinVariableId id, const char *name)
{
    if (is_invariant(input) && !is_invariant(unit_find_builtin(producer, id, STORAGE_OUTPUT)) &&
        !producer->interface.all_outputs_invariant)
        diag_error(linker->diag, input->span, "'%s' can be invariant only if '%s' is",
                   input->name->text, name);
}

static void match_fragment_inputs(Linker *linker, const Unit *producer, const Unit *fragment)
{
    if (linker->dialect.es) {
        match_invariance(linker, producer,
                         unit_find_builtin(fragment, BUILTIN_FRAG_COORD, STORAGE_INPUT),
                         BUILTIN_POSITION, "gl_Position");
        match_invariance(linker, producer,
                         unit_find_builtin(fragment, BUILTIN_POINT_COORD, STORAGE_INPUT),
                         BUILTIN_POINT_SIZE, "gl_PointSize");
    } else if (linker->dialect.version < 440) {
        const Variable *color = unit_find_builtin(fragment, BUILTIN_COLOR, STORAGE_INPUT);
        const Variable *secondary =
            unit_find_builtin(fragment, BUILTIN_SECONDARY_COLOR, STORAGE_INPUT);
        match_color(linker, producer, color, BUILTIN_FRONT_COLOR);
        match_color(linker, producer, color, BUILTIN_BACK_COLOR);
        match_color(linker, producer, secondary, BUILTIN_FRONT_SECONDARY_COLOR);
        match_color(linker, producer, secondary, BUILTIN_BACK_SECONDARY_COLOR);
    }
}

void builtins_match_stages(Linker *linker, const Unit *producer, const Unit *consumer)
{
    PerVertex output = find_per_vertex(producer, STORAGE_OUTPUT);
    bool must_redeclare = linker->options->is_separable && !linker->dialect.vulkan &&
                          dialect_since(&linker->dialect, 150, 0);
    if (must_redeclare && !require_per_vertex(linker, output, producer, "output")) return;
    if (unit_stage(consumer) == STAGE_FRAGMENT) {
        match_fragment_inputs(linker, producer, consumer);
        return;
    }
    PerVertex input = find_per_vertex(consumer, STORAGE_INPUT);
    if (must_redeclare && !require_per_vertex(linker, input, consumer, "input")) return;
    match_per_vertex(linker, output, input);
}
