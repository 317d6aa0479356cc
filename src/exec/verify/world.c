/* world.c - finds or makes the slot for each interface variable, and names its components. */
#include "exec/verify/world.h"

#include "base/hash.h"

static uint32_t component_count(const Type *type)
{
    bool is_unsized = type->kind == TYPE_ARRAY && !type->length;
    uint64_t count =
        is_unsized ? (uint64_t)UNSIZED_LENGTH * type->element->components : type->components;
    return (uint32_t)MAX(MIN(count, MAX_SLOT_COUNT), 1);
}

/* The index of the part that holds a component, which becomes a component of that part. */
static uint32_t part_holding(const Type *type, uint32_t *component)
{
    if (!type_has_members(type)) {
        uint32_t size = MAX(type_part(type, 0)->components, 1);
        uint32_t index = *component / size;
        *component %= size;
        return index;
    }
    uint32_t index = 0;
    while (index + 1 < type_part_count(type) && *component >= type_part(type, index)->components)
        *component -= type_part(type, index++)->components;
    return index;
}

static ScalarKind kind_of_component(const Type *type, uint32_t component)
{
    while (!type_is_basic(type) && !type_is_opaque(type))
        type = type_part(type, part_holding(type, &component));
    return type_is_opaque(type) ? SCALAR_NONE : type->scalar;
}

static void place_slot(World *world, Slot *slot)
{
    slot->stride = component_count(slot->type);
    slot->count = (uint32_t)MIN((uint64_t)slot->stride * slot->instances, MAX_SLOT_COUNT);
    slot->kinds = ARENA_TAKE_N(world->arena, uint8_t, slot->count);
    for (uint32_t i = 0; i < slot->count; i++)
        slot->kinds[i] = (uint8_t)kind_of_component(slot->type, i % slot->stride);

    uint32_t *end = slot->role == ROLE_UNIFORM ? &world->uniform_count : &world->cell_count;
    uint32_t copies = world->stage == STAGE_GEOMETRY ? 1 + MAX_EMITTED_VERTICES : 1;
    slot->first = *end;
    *end = slot->role == ROLE_OUTPUT ? slot_copy_cell(slot, copies) : slot->first + slot->count;
    /* Lane programs address memory with 31 bits. */
    if (*end > INT32_MAX / sizeof(Cell)) heap_abandon(world->arena->heap, OUTCOME_OUT_OF_MEMORY);
    slot->first_drawn = world->drawn_count;
    if (slot_is_drawn(slot)) world->drawn_count += slot->count;
}

/* The two shaders have types of their own, and may size an implicit array differently. */
static bool are_alike(const Type *a, const Type *b)
{
    a = type_innermost(a);
    b = type_innermost(b);
    return a == b || (a->record && b->record && a->components == b->components);
}

static Slot *find_or_add(World *world, const Slot *wanted)
{
    uint32_t hash = hash_bytes(wanted->name, strlen(wanted->name));
    TableProbe probe = table_probe(&world->slots_by_name, hash);
    for (uint32_t number; (number = table_next(&probe)) != 0;) {
        Slot *slot = world->slots.items[number - 1];
        if (slot->storage != wanted->storage || strcmp(slot->name, wanted->name) != 0) continue;
        if (!are_alike(slot->type, wanted->type)) world->conflict = slot;
        return slot;
    }
    Slot *slot = arena_copy(world->arena, wanted, sizeof *wanted);
    place_slot(world, slot);
    ARRAY_PUSH(world->arena, &world->slots, slot);
    table_add(world->arena, &world->slots_by_name, hash, world->slots.count);
    return slot;
}

static Slot *add_own_slot(World *world, const char *name, Role role)
{
    Slot slot = {.name = name, .type = type_scalar(SCALAR_UINT), .role = role, .instances = 1};
    return find_or_add(world, &slot);
}

void world_init(World *world, Arena *arena, Stage stage)
{
    *world = (World){.arena = arena,
                     .stage = stage,
                     .uniform_count = FIRST_FREE_UNIFORM,
                     .cell_count = FIRST_FREE_CELL};
    world->discarded = add_own_slot(world, "the number of discards", ROLE_TALLY);
    world->barriers = add_own_slot(world, "the number of barriers", ROLE_TALLY);
    world->vertices = add_own_slot(world, "the number of vertices", ROLE_TALLY);
    world->primitives = add_own_slot(world, "the strip and stream", ROLE_OUTPUT);
}

static Role role_of(const Qualifiers *qualifiers)
{
    switch (qualifiers->storage) {
    case STORAGE_UNIFORM: return ROLE_UNIFORM;
    case STORAGE_INPUT: return ROLE_INPUT;
    case STORAGE_OUTPUT: return qualifiers->flags & QUALIFIER_FETCHED ? ROLE_MEMORY : ROLE_OUTPUT;
    default: return ROLE_MEMORY;
    }
}

static const char *join_names(World *world, const char *first, const char *second)
{
    return arena_format(world->arena, "%s.%s", first, second);
}

Slot *world_slot(World *world, const Variable *variable, uint32_t member)
{
    Slot slot = {.type = variable->type,
                 .storage = variable->qualifiers.storage,
                 .role = role_of(&variable->qualifiers),
                 .builtin = variable->builtin,
                 .instances = 1};
    const Type *block = type_innermost(variable->type);
    if (block->kind != TYPE_BLOCK) {
        slot.name = variable->name->text;
        return find_or_add(world, &slot);
    }

    const Member *part = &block->record->members[member];
    slot.name = join_names(world, block->record->name->text, part->name->text);
    slot.type = part->type;
    for (const Type *array = variable->type; array != block; array = array->element) {
        uint64_t length = array->length ? array->length : UNSIZED_LENGTH;
        slot.instances = (uint32_t)MIN(slot.instances * length, MAX_SLOT_COUNT);
    }
    return find_or_add(world, &slot);
}

Slot *world_contents(World *world, const Variable *variable, const Type *resource)
{
    bool is_image = resource->kind == TYPE_IMAGE;
    uint32_t resources = component_count(variable->type);
    Slot slot = {.name = join_names(world, variable->name->text, is_image ? "texel" : "value"),
                 .type = type_vector(resource->scalar, is_image ? 4 : 1),
                 .storage = STORAGE_BUFFER,
                 .role = ROLE_MEMORY,
                 .instances = is_image ? resources * IMAGE_TEXELS : resources};
    return find_or_add(world, &slot);
}

void slot_print_component(Text *out, const Slot *slot, uint32_t component)
{
    text_add(out, slot->name);
    if (slot->instances > 1) text_format(out, "#%u", component / slot->stride);
    component %= slot->stride;
    for (const Type *type = slot->type; type->kind != TYPE_SCALAR && !type_is_opaque(type);) {
        uint32_t index = part_holding(type, &component);
        if (type_has_members(type))
            text_format(out, ".%s", type->record->members[index].name->text);
        else if (type->kind == TYPE_VECTOR)
            text_format(out, ".%c", "xyzw"[index % 4]);
        else
            text_format(out, "[%u]", index);
        type = type_part(type, index);
    }
}
