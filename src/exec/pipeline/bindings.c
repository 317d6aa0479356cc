/* bindings.c - lays out the environment, and writes to it. */
#include "exec/pipeline/bindings.h"

#include "base/hash.h"

static BindingKind kind_of(const Variable *variable)
{
    TypeKind kind = type_innermost(variable->type)->kind;
    if (variable->qualifiers.storage == STORAGE_SHARED) return BINDING_SHARED;
    if (variable->qualifiers.storage == STORAGE_BUFFER) return BINDING_STORAGE_BLOCK;
    if (kind == TYPE_BLOCK) return BINDING_UNIFORM_BLOCK;
    if (kind == TYPE_ATOMIC_COUNTER) return BINDING_COUNTER;
    return kind == TYPE_SUBROUTINE ? BINDING_SUBROUTINE : BINDING_UNIFORM;
}

Binding *bindings_find(const Bindings *bindings, BindingKind kind, StageSet stages,
                       const char *path)
{
    size_t length = path_name_length(path);
    TableProbe probe = table_probe(&bindings->by_name, hash_bytes(path, length));
    for (uint32_t id; (id = table_next(&probe)) != 0;) {
        Binding *binding = bindings->list.items[id - 1];
        if (binding->kind == kind && (binding->stages & stages) &&
            strncmp(binding->name, path, length) == 0 && !binding->name[length])
            return binding;
    }
    return NULL;
}

/* The linker has matched the types, except between separable stages. */
static bool can_share(const Type *a, const Type *b)
{
    return a->components == b->components && a->traits == b->traits &&
           type_instance_count(a) == type_instance_count(b);
}

void bindings_declare(Bindings *bindings, const Variable *variable, Stage stage)
{
    Arena *arena = bindings->arena;
    if (pointer_map_get(&bindings->by_variable, variable)) return;
    BindingKind kind = kind_of(variable);
    const Name *name = variable_host_name(variable);
    Binding *binding =
        kind == BINDING_SUBROUTINE ? NULL : bindings_find(bindings, kind, ALL_STAGES, name->text);
    if (!binding || !can_share(binding->variable->type, variable->type)) {
        binding = ARENA_NEW(arena, Binding);
        *binding = (Binding){.kind = kind, .name = name->text, .variable = variable};
        ARRAY_PUSH(arena, &bindings->list, binding);
        table_add(arena, &bindings->by_name, hash_bytes(name->text, name->length),
                  bindings->list.count);
    } else if (variable->value) {
        binding->variable = variable;
    }
    binding->stages |= STAGE_BIT(stage);
    pointer_map_put(arena, &bindings->by_variable, variable, binding);
}

const Type *component_type(const Type *type, uint32_t component)
{
    for (;;) {
        type = type_innermost(type);
        if (!type_has_members(type)) return type_is_basic(type) ? type_scalar(type->scalar) : type;
        component %= type->components;
        const Member *member = type->record->members;
        for (; component >= member->type->components; member++)
            component -= member->type->components;
        type = member->type;
    }
}

static uint32_t reserve(Arena *arena, uint32_t *size, uint64_t bytes)
{
    uint32_t offset = *size;
    if (bytes > INT32_MAX - 8 - offset) heap_abandon(arena->heap, OUTCOME_OUT_OF_MEMORY);
    *size += ((uint32_t)bytes + 7) & ~7U;
    return offset;
}

static void add_resources(Bindings *bindings, Binding *binding, uint32_t *size)
{
    Arena *arena = bindings->arena;
    const Type *type = binding->variable->type;
    binding->resources = ARENA_NEW_N(arena, Resource *, type->components + 1);
    for (uint32_t i = 0; i < type->components; i++) {
        TypeKind kind = component_type(type, i)->kind;
        if (kind < TYPE_SAMPLER || kind > TYPE_SUBPASS_INPUT) continue;
        Resource *resource = binding->resources[i] = ARENA_NEW(arena, Resource);
        *resource = (Resource){.index = bindings->resources.count,
                               .is_image = kind == TYPE_IMAGE,
                               .stages = binding->stages,
                               .value_offset = binding->offset + i * component_size(type),
                               .view_offset = reserve(arena, size, sizeof(TextureView *))};
        ARRAY_PUSH(arena, &bindings->resources, resource);
    }
}

/* The unit or binding point of the first element; negative if the shader gives none.  Numbers
 * reach only such descriptors as one number can name. */
static int64_t first_number(const Bindings *bindings, const Variable *variable)
{
    bool is_named_by_number =
        !bindings->has_descriptors ||
        (variable->type->kind != TYPE_ARRAY && variable_descriptor_key(variable) <= INT32_MAX);
    return is_named_by_number ? variable->placement.binding : INT32_MAX;
}

static void set_initial_values(Bindings *bindings, const Binding *binding)
{
    const Variable *variable = binding->variable;
    for (uint32_t i = 0; i < binding_buffer_count(binding); i++)
        bindings_set_buffer(bindings, binding, i, NULL, 0);
    if (binding->kind != BINDING_UNIFORM || !(variable->value || binding->resources)) return;

    int64_t unit = first_number(bindings, variable);
    for (uint32_t i = 0; i < variable->type->components; i++) {
        if (variable->value)
            bindings_write(bindings, binding, i, variable->value[i]);
        else if (binding->resources[i] && unit >= 0)
            bindings_write(bindings, binding, i, scalar_from_uint((uint32_t)unit++));
    }
}

static bool can_have_aliases(const Bindings *bindings, const Binding *binding)
{
    return bindings->has_descriptors && (variable_is_descriptor(binding->variable) ||
                                         variable_is_push_constant(binding->variable));
}

/* Variables of one set and binding are one descriptor, and share the room of the longest.  Gives
 * the longest that is known, after offering this one. */
static Binding *descriptor_owner(Bindings *bindings, uint32_t index)
{
    Binding *binding = bindings->list.items[index];
    if (!can_have_aliases(bindings, binding)) return binding;
    const Variable *variable = binding->variable;
    bool is_image = type_innermost(variable->type)->kind == TYPE_IMAGE;
    uint64_t key = variable_descriptor_key(variable);
    table_reserve(bindings->arena, &bindings->by_descriptor, bindings->by_descriptor.count + 1);
    TableProbe probe = table_probe(&bindings->by_descriptor, hash_finish(key));
    for (uint32_t id; (id = table_next(&probe)) != 0;) {
        Binding *other = bindings->list.items[id - 1];
        const Type *type = other->variable->type;
        if (other->kind != binding->kind || variable_descriptor_key(other->variable) != key ||
            (type_innermost(type)->kind == TYPE_IMAGE) != is_image)
            continue;
        if (type_instance_count(type) >= type_instance_count(variable->type)) return other;
        break;
    }
    table_put(&bindings->by_descriptor, &probe, index + 1);
    return binding;
}

void bindings_settle(Bindings *bindings)
{
    Arena *arena = bindings->arena;
    uint32_t size = 0;
    reserve(arena, &size, sizeof(Environment));
    /* Once all have been offered, the answers no longer change. */
    ARRAY_FOR(i, &bindings->list)
        descriptor_owner(bindings, i);
    ARRAY_FOR(i, &bindings->list)
        descriptor_owner(bindings, i)->stages |= bindings->list.items[i]->stages;
    ARRAY_FOR(i, &bindings->list) {
        Binding *binding = bindings->list.items[i];
        if (descriptor_owner(bindings, i) != binding) continue;
        const Type *type = binding->variable->type;
        uint64_t bytes = binding->kind <= BINDING_COUNTER
                             ? (uint64_t)binding_buffer_count(binding) * sizeof(BufferRange)
                             : (uint64_t)MAX(type->components, 1) * component_size(type);
        binding->offset =
            reserve(arena, binding->kind == BINDING_SHARED ? &bindings->shared_size : &size, bytes);
        if (binding->kind == BINDING_UNIFORM && (type->traits & HOLDS_OPAQUE))
            add_resources(bindings, binding, &size);
    }
    bindings->environment = arena_take_zeroed(arena, size, 1);
    ARRAY_FOR(i, &bindings->list) {
        Binding *binding = bindings->list.items[i];
        const Binding *owner = descriptor_owner(bindings, i);
        binding->offset = owner->offset;
        binding->resources = owner->resources;
        if (binding == owner) set_initial_values(bindings, binding);
    }
}

void bindings_write(Bindings *bindings, const Binding *binding, uint32_t component, Scalar value)
{
    const Type *type = binding->variable->type;
    void *place = bindings_at(bindings, binding->offset + component * component_size(type));
    if ((type->traits & HOLDS_64_BITS) && scalar_is_64_bit(component_type(type, component)->scalar))
        memcpy(place, &value.bits, sizeof value.bits);
    else
        memcpy(place, &(uint32_t){scalar_uint(value)}, sizeof(uint32_t));
    if (binding->resources && binding->resources[component])
        binding->resources[component]->uses_own_unit = false;
}

void bindings_set_buffer(Bindings *bindings, const Binding *binding, uint32_t element, void *data,
                         uint32_t size)
{
    BufferRange *range = (BufferRange *)bindings_at(bindings, binding->offset) + element;
    range->size = data ? size : 0;
    for (uint32_t is_wide = 0; is_wide < 2; is_wide++) {
        uint32_t access = 4 << is_wide;
        bool fits = range->size >= access;
        range->data[is_wide] = fits ? data : &bindings->nothing;
        range->end[is_wide] = fits ? size - access + 1 : 0;
    }
}

void bindings_bind_buffer(Bindings *bindings, BindingKind kind, uint32_t index, void *data,
                          uint32_t size)
{
    ARRAY_FOR(i, &bindings->list) {
        const Binding *binding = bindings->list.items[i];
        int64_t first = first_number(bindings, binding->variable);
        for (uint32_t element = 0; binding->kind == kind && element < binding_buffer_count(binding);
             element++)
            if (index == (first < 0 ? 0 : first + element))
                bindings_set_buffer(bindings, binding, element, data, size);
    }
}

static const TextureUnit *unit_of(const Bindings *bindings, const Resource *resource)
{
    static const TextureUnit EMPTY;
    if (resource->uses_own_unit) return resource->own_unit;
    uint32_t number = *(const uint32_t *)bindings_at(bindings, resource->value_offset);
    const TextureUnit *unit =
        number < SHALE_TEXTURE_UNITS ? bindings->units[resource->is_image][number] : NULL;
    return unit ? unit : &EMPTY;
}

void bindings_resolve(Bindings *bindings, Stage stage, TextureKey *keys)
{
    ARRAY_FOR(i, &bindings->resources) {
        const Resource *resource = bindings->resources.items[i];
        const TextureUnit *unit = unit_of(bindings, resource);
        *(const TextureView **)bindings_at(bindings, resource->view_offset) = &unit->view;
        keys[i] = resource->stages & STAGE_BIT(stage) ? unit->key : (TextureKey){0};
    }
}
