/* descriptors.c - the resources of a Vulkan program (Vulkan 1.3, "Shader Resource Interface").
 *
 * Stages share a resource by its set and binding, and its name means nothing.  Each may see it in
 * its own way, as long as one descriptor can serve all.  The host goes by names, though, so where
 * two stages mean different things by one name, the later one gets another. */
#include "link/match.h"

#include "base/hash.h"

typedef struct Matcher {
    Linker *linker;
    PointerMap by_name;     /* the first Uniform that has each */
    ARRAY(Variable *) used; /* the first that is used of each set and binding */
    Table used_by_key;
} Matcher;

/* The variables of one family can stand for the same descriptor. */
static TypeKind family_of(const Variable *variable)
{
    TypeKind kind = type_innermost(variable->type)->kind;
    return kind == TYPE_TEXTURE || kind == TYPE_SAMPLER_STATE ? TYPE_SAMPLER : kind;
}

static void check_binding(Matcher *m, Variable *variable)
{
    Linker *linker = m->linker;
    uint64_t key = variable_descriptor_key(variable);
    TableProbe probe = table_probe(&m->used_by_key, hash_finish(key));
    for (uint32_t id; (id = table_next(&probe)) != 0;) {
        Variable *other = m->used.items[id - 1];
        if (variable_descriptor_key(other) != key) continue;
        if (family_of(other) == family_of(variable) &&
            other->qualifiers.storage == variable->qualifiers.storage)
            return;
        diag_error(linker->diag, variable->span,
                   "%s has set %u and binding %u, which %s uses for another kind of descriptor",
                   variable_describe(linker, variable), (unsigned)(key >> 32), (unsigned)key,
                   variable_describe(linker, other));
        diag_note(linker->diag, other->span, "that is declared here");
        return;
    }
    ARRAY_PUSH(&linker->scratch, &m->used, variable);
    table_add(&linker->scratch, &m->used_by_key, probe.hash, m->used.count);
}

static const Name *name_with_stage(Linker *linker, const Name *name, Stage stage)
{
    const char *text = arena_format(&linker->scratch, "%s@%s", name->text, stage_key(stage));
    return name_intern_string(&linker->context->names, text);
}

static bool joins(Linker *linker, const Uniform *uniform, Declared later)
{
    Stage first = STAGE_VERTEX;
    while (!uniform->in_stage[first])
        first++;
    return match_is_same_resource(
        linker, (Declared){uniform->first, linker->program->stages[first]}, later);
}

static void add_declaration(Matcher *m, Variable *variable, const Unit *unit)
{
    Linker *linker = m->linker;
    const Name *name = variable_link_name(variable);
    Uniform *uniform = pointer_map_get(&m->by_name, name);
    if (!uniform || !joins(linker, uniform, (Declared){variable, unit})) {
        if (uniform) variable->host_name = name_with_stage(linker, name, unit_stage(unit));
        uniform = ARENA_NEW(&linker->context->arena, Uniform);
        uniform->first = variable;
        ARRAY_PUSH(&linker->context->arena, &linker->program->uniforms, uniform);
        if (!variable->host_name) pointer_map_put(&linker->scratch, &m->by_name, name, uniform);
    }
    uniform->in_stage[unit_stage(unit)] = variable;
}

void descriptors_match(Linker *linker)
{
    Matcher m = {.linker = linker};
    FOR_EACH_STAGE(unit, linker->program) {
        ARRAY_FOR(i, &unit->interface.globals) {
            Variable *variable = unit->interface.globals.items[i];
            Storage storage = variable->qualifiers.storage;
            if (!storage_is_resource(storage) || variable->builtin) continue;
            add_declaration(&m, variable, unit);
            if (variable->usage && variable_is_descriptor(variable)) check_binding(&m, variable);
        }
    }
}
