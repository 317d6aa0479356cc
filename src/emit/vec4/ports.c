/* ports.c - the registers of inputs, outputs and uniforms: one for each vector or column.
 *
 * Inputs and outputs get their slots here.  Uniforms are numbered when the code is encoded, so that
 * those that it does not read take no room. */
#include "emit/vec4/steps.h"

#include "lang/location.h"

enum { FIXED_SLOTS = 8, DEPTH_CHANNEL = 2, NO_SLOT = -1 };

static const struct {
    BuiltinVariableId id : 16;
    ShaleVec4Slot slot : 16;
} BUILTIN_SLOTS[] = {
    {BUILTIN_POSITION, SHALE_VEC4_POSITION},
    {BUILTIN_VERTEX, SHALE_VEC4_POSITION},
    {BUILTIN_FRAG_COORD, SHALE_VEC4_POSITION},
    {BUILTIN_COLOR, SHALE_VEC4_COLOR},
    {BUILTIN_FRONT_COLOR, SHALE_VEC4_COLOR},
    {BUILTIN_FRAG_COLOR, SHALE_VEC4_COLOR},
    {BUILTIN_SECONDARY_COLOR, SHALE_VEC4_SECONDARY_COLOR},
    {BUILTIN_FRONT_SECONDARY_COLOR, SHALE_VEC4_SECONDARY_COLOR},
    {BUILTIN_FOG_COORD, SHALE_VEC4_FOG},
    {BUILTIN_FOG_FRAG_COORD, SHALE_VEC4_FOG},
    {BUILTIN_NORMAL, SHALE_VEC4_NORMAL},
    {BUILTIN_POINT_SIZE, SHALE_VEC4_POINT_SIZE},
    {BUILTIN_BACK_COLOR, SHALE_VEC4_BACK_COLOR},
    {BUILTIN_BACK_SECONDARY_COLOR, SHALE_VEC4_BACK_SECONDARY_COLOR},
    {BUILTIN_TEX_COORD, SHALE_VEC4_TEX_COORD},
    {BUILTIN_CLIP_VERTEX, SHALE_VEC4_CLIP_VERTEX},
    {BUILTIN_FRONT_FACING, SHALE_VEC4_FRONT_FACING},
    {BUILTIN_POINT_COORD, SHALE_VEC4_POINT_COORD},
    {BUILTIN_FRAG_DEPTH, SHALE_VEC4_DEPTH},
    {BUILTIN_FRAG_DATA, SHALE_VEC4_DATA},
};

/* ARB_vertex_program section 2.14.3.1: the generic attribute that each fixed one may overlay. */
static const uint8_t ALIASES[] = {[SHALE_VEC4_POSITION] = 0,
                                  [SHALE_VEC4_NORMAL] = 2,
                                  [SHALE_VEC4_COLOR] = 3,
                                  [SHALE_VEC4_SECONDARY_COLOR] = 4,
                                  [SHALE_VEC4_FOG] = 5};

uint32_t ports_needed(const Type *type)
{
    return location_count(type, LOCATION_ATTRIBUTE);
}

/* ---- Slots ---- */

static int32_t builtin_slot(BuiltinVariableId id)
{
    if (id >= BUILTIN_MULTI_TEX_COORD_0 && id <= BUILTIN_MULTI_TEX_COORD_7)
        return SHALE_VEC4_TEX_COORD + (int32_t)(id - BUILTIN_MULTI_TEX_COORD_0);
    for (size_t i = 0; i < COUNT_OF(BUILTIN_SLOTS); i++)
        if (BUILTIN_SLOTS[i].id == id) return (int32_t)BUILTIN_SLOTS[i].slot;
    return NO_SLOT;
}

static int32_t stated_location(const Variable *variable)
{
    return layout_get(variable->qualifiers.layout, LAYOUT_LOCATION, NO_SLOT);
}

/* 0 if the variable does not fit there. */
static uint64_t slots_from(const Variable *variable, int64_t first, uint32_t limit)
{
    uint32_t count = ports_needed(variable->type);
    return first < 0 || first + count > limit ? 0 : (SHALE_VEC4_BIT(count) - 1) << first;
}

static uint64_t reserved_attributes(const Generator *g)
{
    uint64_t taken = g->attribute_slots;
    ARRAY_FOR(i, &g->module->interface->globals) {
        const Variable *other = g->module->interface->globals.items[i];
        if (other->qualifiers.storage != STORAGE_INPUT) continue;
        int32_t slot = other->builtin ? builtin_slot(other->builtin) : NO_SLOT;
        if (slot != NO_SLOT)
            taken |= SHALE_VEC4_BIT(slot < (int32_t)COUNT_OF(ALIASES) ? ALIASES[slot] : slot);
        taken |= slots_from(other, stated_location(other), g->options.max_attributes);
    }
    return taken;
}

/* The linker's location, unless a built-in attribute overlays that. */
static int64_t attribute_location(Generator *g, const Variable *variable)
{
    if (stated_location(variable) != NO_SLOT) return stated_location(variable);
    uint32_t limit = g->options.max_attributes;
    uint64_t taken = reserved_attributes(g);
    int64_t location = variable->placement.location;
    for (int64_t next = 0; next <= limit; location = next++) {
        uint64_t slots = slots_from(variable, location, limit);
        if (!slots || slots & taken) continue;
        g->attribute_slots |= slots;
        return location;
    }
    return limit;
}

/* Varyings with no stated location follow those with one, in the order of their names.  So stages
 * agree if they were linked together, or if they declare the same varyings. */
static int64_t varying_location(Generator *g, const Variable *variable)
{
    if (stated_location(variable) != NO_SLOT) return stated_location(variable);
    Unit *const *stages = g->program->stages;
    bool is_pair = stages[STAGE_VERTEX] && stages[STAGE_FRAGMENT];
    const Interface *interface =
        is_pair ? &stages[STAGE_FRAGMENT]->interface : g->module->interface;
    Storage storage = is_pair ? STORAGE_INPUT : variable->qualifiers.storage;
    int64_t stated_end = 0;
    int64_t before = 0;
    bool is_received = generator_stage(g) == STAGE_FRAGMENT;
    generator_charge(g, interface->globals.count / 16);
    ARRAY_FOR(i, &interface->globals) {
        const Variable *other = interface->globals.items[i];
        if (other->builtin || !other->name || other->qualifiers.storage != storage ||
            (is_pair && !(other->usage & USAGE_READ)))
            continue;
        int64_t size = ports_needed(other->type);
        if (other->name == variable->name && stated_location(other) != NO_SLOT)
            return stated_location(other);
        if (stated_location(other) != NO_SLOT)
            stated_end = MAX(stated_end, stated_location(other) + size);
        else if (strcmp(other->name->text, variable->name->text) < 0)
            before += size;
        is_received |= other->name == variable->name;
    }
    return is_received ? stated_end + before : NO_SLOT;
}

static int32_t slot_within(Generator *g, const Variable *variable, ShaleVec4Slot first,
                           int64_t location, uint32_t limit, const char *what)
{
    if (location == NO_SLOT) return NO_SLOT;
    if (!slots_from(variable, location, limit))
        REFUSE(g, "'%s' does not fit in the target's %u registers for %s", variable->name->text,
               (unsigned)limit, what);
    return (int32_t)first + (int32_t)location;
}

static int32_t first_slot(Generator *g, const Variable *variable)
{
    bool is_vertex = generator_stage(g) == STAGE_VERTEX;
    bool is_input = variable->qualifiers.storage == STORAGE_INPUT;
    const Layout *layout = variable->qualifiers.layout;
    if (variable->builtin) {
        if (builtin_slot(variable->builtin) == NO_SLOT)
            REFUSE(g, "a vec4 target has no '%s'", variable->name->text);
        return builtin_slot(variable->builtin);
    }
    if (layout_get(layout, LAYOUT_COMPONENT, 0) || layout_get(layout, LAYOUT_INDEX, 0) ||
        variable->qualifiers.flags & (QUALIFIER_FETCHED | QUALIFIER_SAMPLE))
        REFUSE(g, "a vec4 target cannot declare '%s' in this way", variable->name->text);
    if (is_vertex && is_input)
        return slot_within(g, variable, SHALE_VEC4_GENERIC, attribute_location(g, variable),
                           g->options.max_attributes, "attributes");
    if (is_vertex || is_input)
        return slot_within(g, variable, SHALE_VEC4_GENERIC, varying_location(g, variable),
                           g->options.max_varyings, "varyings");
    int32_t location = variable->placement.location;
    return slot_within(g, variable, SHALE_VEC4_DATA,
                       location == NO_SLOT ? varying_location(g, variable) : location, FIXED_SLOTS,
                       "colours");
}

/* ---- Ports ---- */

typedef struct Declaring {
    Generator *g;
    const Scalar *initializer;
    Port next;
    Text name;
    Atom *atoms;
    uint32_t component; /* the next one, in `atoms` and in the initializer */
} Declaring;

/* A uniform's may stand in another stage (GLSL 4.60 section 4.3.5). */
static const Scalar *initializer_of(Generator *g, const Variable *variable)
{
    generator_charge(g, g->program->uniforms.count / 16);
    ARRAY_FOR(i, &g->program->uniforms) {
        Variable *const *declared = g->program->uniforms.items[i]->in_stage;
        if (declared[generator_stage(g)] != variable) continue;
        for (Stage stage = 0; stage < STAGE_COUNT; stage++)
            if (declared[stage] && declared[stage]->value) return declared[stage]->value;
    }
    return variable->value;
}

static void read_initializer(const Scalar *value, const Type *type, ShaleVec4Binding *binding)
{
    for (uint32_t i = 0; i < type->rows; i++) {
        binding->value[i] =
            type->scalar == SCALAR_FLOAT ? scalar_float(value[i]) : (float)scalar_int(value[i]);
        if (value[i].bits) binding->flags |= SHALE_VEC4_INITIALIZED;
    }
}

static void add_port(Declaring *d, const Type *type)
{
    Generator *g = d->g;
    Arena *lasting = &g->module->context->arena;
    Port port = d->next;
    port.type = type;
    port.binding.name = arena_string(&g->arena, d->name.bytes, d->name.length);
    port.binding.component_count = type->rows;
    generator_charge(g, (sizeof port + d->name.length) / sizeof(Atom));
    if (type_is_opaque(type)) port.file = SHALE_VEC4_SAMPLER;
    if (port.file == SHALE_VEC4_STATE) state_bind(lasting, generator_stage(g), &port.binding);
    if (d->initializer) read_initializer(d->initializer + d->component, type, &port.binding);
    for (uint32_t i = 0; i < type->components; i++)
        d->atoms[d->component++] = (Atom){
            .index = 4 * g->ports.count + port.binding.first_component + i, .kind = ATOM_PORT};
    ARRAY_PUSH(&g->arena, &g->ports, port);
    d->next.binding.index++;
}

static void add_ports(Declaring *d, const Type *type)
{
    if (type_is_vector_or_scalar(type) || type_is_opaque(type)) {
        add_port(d, type);
        return;
    }
    size_t length = d->name.length;
    for (uint32_t i = 0; i < type_part_count(type); i++) {
        text_add_char(&d->name, type_has_members(type) ? '.' : '[');
        if (type_has_members(type)) {
            text_add(&d->name, type->record->members[i].name->text);
        } else {
            text_add_unsigned(&d->name, i);
            text_add_char(&d->name, ']');
        }
        add_ports(d, type_part(type, i));
        d->name.length = length;
    }
}

static uint32_t interpolation_flags(const Qualifiers *qualifiers)
{
    return (qualifiers->interpolation == INTERPOLATION_FLAT ? SHALE_VEC4_FLAT : 0) |
           (qualifiers->interpolation == INTERPOLATION_NOPERSPECTIVE ? SHALE_VEC4_NO_PERSPECTIVE
                                                                     : 0) |
           (qualifiers->flags & QUALIFIER_CENTROID ? SHALE_VEC4_CENTROID : 0);
}

/* Built-in arrays may be longer than their run of slots; what is beyond must stay unused. */
static void bound_slots(Generator *g, uint32_t first_port)
{
    for (uint32_t i = first_port + FIXED_SLOTS; i < g->ports.count; i++)
        g->ports.items[i].file = SHALE_VEC4_NO_FILE;
}

Atom *ports_declare(Generator *g, const Variable *variable)
{
    Storage storage = variable->qualifiers.storage;
    if (storage > STORAGE_UNIFORM || type_innermost(variable->type)->kind == TYPE_BLOCK)
        REFUSE(g, "a vec4 target has no interface blocks");
    if (variable->builtin == BUILTIN_FRAG_COORD && variable->qualifiers.layout)
        REFUSE(g, "a vec4 target has only the default layout of 'gl_FragCoord'");
    uint32_t first_port = g->ports.count;
    Declaring d = {g, initializer_of(g, variable), .name = text_open(&g->arena)};
    d.next.binding.flags = interpolation_flags(&variable->qualifiers);
    d.next.binding.first_component = variable->builtin == BUILTIN_FRAG_DEPTH ? DEPTH_CHANNEL : 0;
    if (storage == STORAGE_UNIFORM) {
        d.next.file = variable->builtin ? SHALE_VEC4_STATE : SHALE_VEC4_UNIFORM;
    } else {
        int32_t slot = first_slot(g, variable);
        if (slot == NO_SLOT) return NULL;
        d.next.file = storage == STORAGE_INPUT ? SHALE_VEC4_INPUT : SHALE_VEC4_OUTPUT;
        d.next.binding.index = (uint32_t)slot;
    }
    d.atoms = generator_atoms(g, variable->type->components);
    text_add(&d.name, variable->name->text);
    add_ports(&d, variable->type);
    if (variable->builtin && storage != STORAGE_UNIFORM) bound_slots(g, first_port);
    return d.atoms;
}
