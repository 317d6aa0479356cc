/* uniforms.c - uniforms and buffers, which all the stages of a program share: matches their
 * declarations, and gives them locations (GLSL 4.60 sections 4.3.5 and 4.4.3 to 4.4.7).
 * Subroutine uniforms are the exception: each stage has its own. */
#include "link/match.h"
#include "link/occupancy.h"

static bool is_subroutine_uniform(const Variable *variable)
{
    return type_innermost(variable->type)->kind == TYPE_SUBROUTINE;
}

static bool is_shared_by_stages(const Variable *variable)
{
    Storage storage = variable->qualifiers.storage;
    return storage_is_resource(storage) && !variable->builtin && !is_subroutine_uniform(variable);
}

static void add_declaration(Linker *linker, Uniform *uniform, Variable *variable, const Unit *unit)
{
    /* Against each earlier stage, since any of them may be the one that gives a size or a key. */
    for (Stage stage = STAGE_VERTEX; stage < unit_stage(unit); stage++) {
        Declared earlier = {uniform->in_stage[stage], linker->program->stages[stage]};
        if (earlier.variable &&
            !match_variables(linker, RELATION_UNIFORMS, earlier, (Declared){variable, unit}))
            return;
    }
    uniform->in_stage[unit_stage(unit)] = variable;
}

void uniforms_match(Linker *linker)
{
    if (linker->dialect.vulkan) {
        descriptors_match(linker);
        return;
    }
    Arena *arena = &linker->context->arena;
    GlobalMap map = {0};
    PointerMap uniforms = {0}; /* by the first declaration */
    FOR_EACH_STAGE(unit, linker->program) {
        ARRAY_FOR(i, &unit->interface.globals) {
            Variable *variable = unit->interface.globals.items[i];
            if (!is_shared_by_stages(variable)) continue;
            const Variable *first = global_map_enter(linker, &map, variable);
            Uniform *uniform =
                first ? pointer_map_get(&uniforms, first) : ARENA_NEW(arena, Uniform);
            if (!first) {
                uniform->first = variable;
                pointer_map_put(&linker->scratch, &uniforms, variable, uniform);
                ARRAY_PUSH(arena, &linker->program->uniforms, uniform);
            }
            add_declaration(linker, uniform, variable, unit);
        }
    }
}

/* What any stage gives the key, or -1. */
static int32_t uniform_layout_get(const Uniform *uniform, LayoutKey key)
{
    for (Stage stage = STAGE_VERTEX; stage < STAGE_COUNT; stage++) {
        const Variable *variable = uniform->in_stage[stage];
        if (variable && layout_has(variable->qualifiers.layout, key))
            return variable->qualifiers.layout->value[key];
    }
    return -1;
}

/* A space of locations, or of the words of a buffer, with its size. */
typedef struct Space {
    Occupancy occupancy;
    Limit limit;
    uint32_t slot_size; /* in the limit's units */
    const char *unit;
} Space;

static void claim(Linker *linker, Space *space, const Name *name, Span span, uint32_t first,
                  uint32_t count)
{
    uint32_t most = linker_limit(linker, space->limit);
    if ((uint64_t)first + count > most / space->slot_size) {
        diag_error(linker->diag, span, "'%s' goes past the limit of %u (%s)", name->text, most,
                   limit_name(space->limit));
        return;
    }
    Occupant *occupant = ARENA_NEW(&linker->scratch, Occupant);
    *occupant = (Occupant){.name = name, .span = span};
    const Occupant *other =
        occupancy_claim(&linker->scratch, &space->occupancy, occupant, first, count, WHOLE_SLOT);
    if (!other) return;
    diag_error(linker->diag, span, "'%s' overlaps '%s' in its %s", name->text, other->name->text,
               space->unit);
    diag_note(linker->diag, other->span, "'%s' is declared here", other->name->text);
}

static void claim_location(Linker *linker, Space *space, const Variable *variable)
{
    if (variable->placement.location >= 0)
        claim(linker, space, variable->name, variable->span, (uint32_t)variable->placement.location,
              location_count(variable->type, LOCATION_UNIFORM));
}

static void choose_location(Space *space, Variable *variable)
{
    if (variable->placement.location < 0)
        variable->placement.location = (int32_t)occupancy_next_free(
            &space->occupancy, location_count(variable->type, LOCATION_UNIFORM));
}

static bool is_counter(const Variable *variable)
{
    return type_innermost(variable->type)->kind == TYPE_ATOMIC_COUNTER;
}

/* GLSL 4.60 section 4.4.7: counters of one binding must not overlap. */
static void check_counters(Linker *linker)
{
    enum { COUNTER_BYTES = 4 };
    ARRAY(Space) buffers = {0};
    ARRAY_FOR(i, &linker->program->uniforms) {
        const Uniform *uniform = linker->program->uniforms.items[i];
        const Variable *counter = uniform->first;
        uint32_t binding = (uint32_t)counter->placement.binding;
        if (!is_counter(counter) ||
            binding >= linker_limit(linker, LIMIT_MAX_ATOMIC_COUNTER_BINDINGS))
            continue;
        while (buffers.count <= binding)
            ARRAY_PUSH(&linker->scratch, &buffers,
                       (Space){.limit = LIMIT_MAX_ATOMIC_COUNTER_BUFFER_SIZE,
                               .slot_size = COUNTER_BYTES,
                               .unit = "counter buffer"});
        uint32_t offset = (uint32_t)MAX(uniform_layout_get(uniform, LAYOUT_OFFSET), 0);
        claim(linker, &buffers.items[binding], counter->name, counter->span, offset / COUNTER_BYTES,
              counter->type->components);
    }
}

typedef enum BindingKind {
    BINDS_TEXTURE,
    BINDS_IMAGE,
    BINDS_UNIFORM_BUFFER,
    BINDS_STORAGE_BUFFER,
    BINDS_NOTHING
} BindingKind;

/* A sampler inside a struct has none, as the language gives it none. */
static BindingKind binding_kind(const Variable *variable)
{
    switch (type_innermost(variable->type)->kind) {
    case TYPE_SAMPLER: return BINDS_TEXTURE;
    case TYPE_IMAGE: return BINDS_IMAGE;
    case TYPE_BLOCK:
        return variable->qualifiers.storage == STORAGE_BUFFER ? BINDS_STORAGE_BUFFER
                                                              : BINDS_UNIFORM_BUFFER;
    default: return BINDS_NOTHING;
    }
}

/* Each kind is numbered on its own.  The bindings that the source gives may be shared. */
static void choose_bindings(Linker *linker)
{
    enum { MOST_BINDINGS = 1 << 16 }; /* Vulkan allows any, but no choice gets this far */
    static const Occupant ANYONE = {0};
    Occupancy spaces[BINDS_NOTHING] = {0};
    const Program *program = linker->program;
    ARRAY_FOR(i, &program->uniforms) {
        const Variable *variable = program->uniforms.items[i]->first;
        BindingKind kind = binding_kind(variable);
        if (kind != BINDS_NOTHING && (uint32_t)variable->placement.binding < MOST_BINDINGS)
            occupancy_claim(&linker->scratch, &spaces[kind], &ANYONE,
                            (uint32_t)variable->placement.binding,
                            type_instance_count(variable->type), 0);
    }
    ARRAY_FOR(i, &program->uniforms) {
        Variable *variable = program->uniforms.items[i]->first;
        BindingKind kind = binding_kind(variable);
        if (kind != BINDS_NOTHING && variable->placement.binding < 0)
            variable->placement.binding =
                (int32_t)occupancy_next_free(&spaces[kind], type_instance_count(variable->type));
    }
}

/* GLSL 4.60 sections 4.4.3 and 4.4.4. */
static void place_subroutines(Linker *linker, const Unit *unit)
{
    Space locations = {
        .limit = LIMIT_MAX_SUBROUTINE_UNIFORM_LOCATIONS, .slot_size = 1, .unit = "location"};
    ARRAY_FOR(i, &unit->interface.globals) {
        Variable *variable = unit->interface.globals.items[i];
        if (!is_subroutine_uniform(variable)) continue;
        variable->placement.location = layout_get(variable->qualifiers.layout, LAYOUT_LOCATION, -1);
        claim_location(linker, &locations, variable);
    }
    ARRAY_FOR(i, &unit->interface.globals) {
        Variable *variable = unit->interface.globals.items[i];
        if (!is_subroutine_uniform(variable) || variable->placement.location >= 0) continue;
        choose_location(&locations, variable);
        claim_location(linker, &locations, variable);
    }

    Space indices = {.limit = LIMIT_MAX_SUBROUTINES, .slot_size = 1, .unit = "index"};
    ARRAY_FOR(i, &unit->functions) {
        const Signature *signature = &unit->functions.items[i]->signature;
        int32_t index = layout_get(signature->qualifiers.layout, LAYOUT_INDEX, -1);
        if (index >= 0)
            claim(linker, &indices, signature->name, signature->span, (uint32_t)index, 1);
    }
}

void uniforms_place(Linker *linker)
{
    const Program *program = linker->program;
    Space locations = {.limit = LIMIT_MAX_UNIFORM_LOCATIONS, .slot_size = 1, .unit = "location"};
    ARRAY_FOR(i, &program->uniforms) {
        const Uniform *uniform = program->uniforms.items[i];
        uniform->first->placement.location = uniform_layout_get(uniform, LAYOUT_LOCATION);
        uniform->first->placement.binding = uniform_layout_get(uniform, LAYOUT_BINDING);
        if (!variable_block(uniform->first)) claim_location(linker, &locations, uniform->first);
    }
    if (linker->options->assigns_bindings) choose_bindings(linker);
    ARRAY_FOR(i, &program->uniforms) {
        const Uniform *uniform = program->uniforms.items[i];
        if (!variable_block(uniform->first) && !is_counter(uniform->first) &&
            !linker->dialect.vulkan)
            choose_location(&locations, uniform->first);
        for (Stage stage = STAGE_VERTEX; stage < STAGE_COUNT; stage++) {
            if (uniform->in_stage[stage])
                uniform->in_stage[stage]->placement = uniform->first->placement;
        }
    }
    check_counters(linker);
    FOR_EACH_STAGE(unit, program) {
        place_subroutines(linker, unit);
    }
}
