/* scalarize_memory.c - places, loads, stores and indexing.  Every index is clamped to its range. */
#include "exec/lanes/scalarizer.h"

enum {
    MOST_COMPONENTS_IN_VARIABLES = 256,
    MOST_PARTS_SELECTED = 8, /* a longer array of constants is read from a table */
};

/* Declarations. */

static bool is_private(const LaneShader *s, const Variable *variable)
{
    Storage storage = variable->qualifiers.storage;
    return !storage_is_interface(storage) || (storage == STORAGE_OUTPUT && !s->host.holds_outputs);
}

static void find_indexed_variables(LaneShader *s, const Func *func)
{
    for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
        const Inst *inst = &func->insts.items[ref];
        if (inst->op != OP_ELEMENT || ir_inst(s->module, func, inst->arg[1])->op == OP_CONSTANT ||
            ir_inst(s->module, func, inst->arg[0])->type->kind != TYPE_ARRAY)
            continue;
        const Variable *variable = ir_inst(s->module, func, ir_place_root(func, ref))->variable;
        Private *own = pointer_map_get(&s->privates, variable);
        if (own) own->is_indexed = true;
    }
}

static void declare_in_memory(LaneShader *s, Private *own, const Type *type)
{
    LaneBuilder *b = s->b;
    uint32_t narrow_row = lane_width(b) * lane_type_size(LANE_I32);
    own->row_size = type->traits & HOLDS_64_BITS ? 2 * narrow_row : narrow_row;
    uint32_t size = type->components * own->row_size;
    own->memory = lane_scratch(b, size);

    LaneVariable offset = lane_variable(b, lane_int(b, 0), LANE_UNIFORM);
    LaneRegion clearing = lane_loop(b);
    lane_break_unless(b, clearing, lane_less(b, lane_get(b, offset), lane_uint(b, size)));
    lane_store_lanes(b, own->memory, lane_get(b, offset), lane_int(b, 0));
    lane_set(b, offset, lane_add(b, lane_get(b, offset), lane_uint(b, narrow_row)));
    lane_end(b);
}

static void load_from_host(LaneShader *s, const Place *place, LaneValue *result);

static void declare(LaneShader *s, const Variable *variable, Private *own)
{
    const Type *type = variable->type;
    if (own->is_indexed || type->components > MOST_COMPONENTS_IN_VARIABLES)
        declare_in_memory(s, own, type);
    else
        own->first = scalarizer_new_variables(s, type, NULL, LANE_VARYING);
    if (variable->qualifiers.flags & QUALIFIER_FETCHED) {
        const Place *whole = scalarize_whole_variable(s, variable);
        LaneValue *value = scalarizer_new_value(s, type);
        load_from_host(s, whole, value);
        scalarize_store(s, whole, value, s->mask);
    }
}

static void add_handles(LaneShader *s, const Variable *variable)
{
    uint32_t *first = ARENA_NEW(s->arena, uint32_t);
    *first = s->handles.count;
    pointer_map_put(s->arena, &s->first_handle, variable, first);
    const Type *const *types = scalarizer_flat_types(s, variable->type);
    for (uint32_t i = 0; i < variable->type->components; i++)
        ARRAY_PUSH(s->arena, &s->handles, (Handle){{variable, i}, types[i]});
}

bool scalarize_declare_variables(LaneShader *s)
{
    const Module *module = s->module;
    ARRAY(const Variable *) privates = {0};
    uint64_t components = 0;
    ARRAY_FOR(i, &module->leaves) {
        if (module->leaves.items[i].op != OP_VARIABLE) continue;
        const Variable *variable = module->leaves.items[i].variable;
        bool has_handles = variable->type->traits & HOLDS_OPAQUE;
        if (has_handles || is_private(s, variable)) components += variable->type->components;
        if (components > (uint64_t)module->limits->value[LIMIT_MAX_PRIVATE_COMPONENTS])
            return false;
        if (is_private(s, variable)) {
            pointer_map_put(s->arena, &s->privates, variable, ARENA_NEW(s->arena, Private));
            ARRAY_PUSH(s->arena, &privates, variable);
        } else if (has_handles) {
            add_handles(s, variable);
        }
    }
    ARRAY_FOR(i, &module->funcs)
        find_indexed_variables(s, module->funcs.items[i]);
    ARRAY_FOR(i, &privates)
        declare(s, privates.items[i], pointer_map_get(&s->privates, privates.items[i]));
    return true;
}

/* Places. */

Place *scalarize_whole_variable(LaneShader *s, const Variable *variable)
{
    Place *place = ARENA_NEW(s->arena, Place);
    place->path =
        (LanePlace){.variable = variable, .type = variable->type, .component = lane_int(s->b, 0)};
    return place;
}

const Place *scalarize_place(LaneShader *s, Ref ref)
{
    if (ref_is_leaf(ref)) return scalarize_whole_variable(s, scalarizer_inst(s, ref)->variable);
    return s->activation->bindings[ref].place;
}

/* A negative index counts as a large one.  The host bounds an array that has no size. */
static LaneValue bounded(LaneBuilder *b, const Type *whole, LaneValue index)
{
    uint32_t count = type_part_count(whole);
    index = lane_cast(b, LANE_UCONVERT, LANE_I32, index);
    return count ? lane_umin(b, index, lane_uint(b, count - 1)) : index;
}

LaneValue lane_place_offset(LaneBuilder *b, const LanePlace *place, uint32_t first)
{
    LaneValue offset = lane_uint(b, 0);
    for (uint32_t i = first; i < place->step_count; i++) {
        const LaneStep *step = &place->steps[i];
        LaneValue skipped =
            type_has_members(step->whole)
                ? lane_uint(b, type_part_offset(step->whole, lane_known_uint(b, step->index)))
                : lane_scale(b, step->index, type_part(step->whole, 0)->components);
        offset = lane_add(b, offset, skipped);
    }
    return offset;
}

Place *scalarize_part(LaneShader *s, const Place *whole, LaneValue index)
{
    LaneBuilder *b = s->b;
    const LanePlace *path = &whole->path;
    index = bounded(b, path->type, index);
    LaneStep *steps = ARENA_TAKE_N(s->arena, LaneStep, (size_t)path->step_count + 1);
    for (uint32_t i = 0; i < path->step_count; i++)
        steps[i] = path->steps[i];
    steps[path->step_count] = (LaneStep){path->type, index};

    Place *part = arena_copy(s->arena, whole, sizeof *whole);
    part->path.steps = steps;
    part->path.step_count++;
    part->path.type =
        type_part(path->type, type_has_members(path->type) ? lane_known_uint(b, index) : 0);
    part->path.component =
        lane_add(b, path->component, lane_place_offset(b, &part->path, path->step_count));
    if (!lane_is_constant(b, index) && lane_is_constant(b, path->component)) {
        part->range_start = lane_known_uint(s->b, path->component);
        part->range_count = path->type->components;
    }
    return part;
}

/* Private variables. */

static LaneValue row_of(LaneBuilder *b, const Private *own, const LanePlace *path, uint32_t i)
{
    return lane_scale(b, lane_add(b, path->component, lane_uint(b, i)), own->row_size);
}

/* The components at which a place in lane variables may start: one, or several in a vector or
 * matrix. */
typedef struct Starts {
    uint32_t first;
    uint32_t end;
} Starts;

static Starts possible_starts(const LaneShader *s, const Place *place)
{
    if (place->range_count)
        return (Starts){place->range_start, place->range_start + place->range_count};
    uint32_t first = lane_known_uint(s->b, place->path.component);
    return (Starts){first, first + 1};
}

static LaneValue load_private(LaneShader *s, const Private *own, const Place *place, uint32_t i)
{
    LaneBuilder *b = s->b;
    const LanePlace *path = &place->path;
    if (own->memory)
        return lane_load_row(b, scalarizer_lane_type(scalarizer_flat_types(s, path->type)[i]),
                             own->memory, row_of(b, own, path, i));
    Starts starts = possible_starts(s, place);
    LaneValue value = LANE_NONE;
    for (uint32_t at = starts.first; at < starts.end; at += path->type->components) {
        LaneValue here = lane_get(b, own->first + at + i);
        value = value
                    ? lane_select(b, lane_equal(b, path->component, lane_uint(b, at)), here, value)
                    : here;
    }
    return value;
}

static void store_private(LaneShader *s, const Private *own, const Place *place, uint32_t i,
                          LaneValue value, LaneValue mask)
{
    LaneBuilder *b = s->b;
    const LanePlace *path = &place->path;
    if (own->memory) {
        lane_store_row(b, own->memory, row_of(b, own, path, i), value, mask);
        return;
    }
    Starts starts = possible_starts(s, place);
    for (uint32_t at = starts.first; at < starts.end; at += path->type->components) {
        LaneValue chosen = lane_and(b, mask, lane_equal(b, path->component, lane_uint(b, at)));
        LaneVariable variable = own->first + at + i;
        lane_set(b, variable, lane_select(b, chosen, value, lane_get(b, variable)));
    }
}

LaneValue lane_shader_output(LaneShader *shader, const Variable *variable, uint32_t component)
{
    const Private *own = pointer_map_get(&shader->privates, variable);
    if (own)
        return load_private(shader, own, scalarize_whole_variable(shader, variable), component);
    const Type *type = scalarizer_flat_types(shader, variable->type)[component];
    return lane_constant(shader->b, scalarizer_lane_type(type), 0);
}

/* The host's variables. */

/* Each block of an array has memory of its own, so the host is asked about one at a time. */
static uint32_t first_unknown_block(const LaneShader *s, const LanePlace *path)
{
    Storage storage = path->variable->qualifiers.storage;
    if (!storage_is_resource(storage) || type_innermost(path->variable->type)->kind != TYPE_BLOCK)
        return path->step_count;
    for (uint32_t i = 0; i < path->step_count && path->steps[i].whole->kind == TYPE_ARRAY; i++)
        if (!lane_is_constant(s->b, path->steps[i].index)) return i;
    return path->step_count;
}

LaneValue scalarize_for_each_block(LaneShader *s, const LanePlace *path, LaneValue mask,
                                   BlockAccess *access, const void *data)
{
    LaneBuilder *b = s->b;
    uint32_t unknown = first_unknown_block(s, path);
    if (unknown >= path->step_count) return access(s, path, mask, data);
    LaneValue result = LANE_NONE;
    for (uint32_t block = 0; block < path->steps[unknown].whole->length; block++) {
        const Place *known = scalarize_whole_variable(s, path->variable);
        for (uint32_t i = 0; i < path->step_count; i++)
            known =
                scalarize_part(s, known, i == unknown ? lane_uint(b, block) : path->steps[i].index);
        LaneValue chosen = lane_equal(b, path->steps[unknown].index, lane_uint(b, block));
        LaneValue value =
            scalarize_for_each_block(s, &known->path, lane_and(b, mask, chosen), access, data);
        result = result ? lane_select(b, chosen, value, result) : value;
    }
    return result;
}

static LaneValue host_load(LaneShader *s, const LanePlace *path, LaneValue mask, const void *data)
{
    (void)mask, (void)data;
    if (!type_is_opaque(path->type) || path->type->kind == TYPE_SUBROUTINE)
        return s->host.load(s->host.user, path);
    const uint32_t *first = pointer_map_get(&s->first_handle, path->variable);
    return lane_add(s->b, path->component, lane_uint(s->b, *first));
}

static LaneValue host_store(LaneShader *s, const LanePlace *path, LaneValue mask, const void *data)
{
    s->host.store(s->host.user, path, *(const LaneValue *)data, mask);
    return LANE_NONE;
}

static LaneValue host_length(LaneShader *s, const LanePlace *path, LaneValue mask, const void *data)
{
    (void)mask, (void)data;
    if (path->type->length) return lane_uint(s->b, path->type->length);
    return s->host.array_length(s->host.user, path);
}

static bool is_indivisible(const Type *type)
{
    return type->kind == TYPE_SCALAR || type_is_opaque(type);
}

static void load_from_host(LaneShader *s, const Place *place, LaneValue *result)
{
    const Type *type = place->path.type;
    if (is_indivisible(type)) {
        *result = scalarize_for_each_block(s, &place->path, s->mask, host_load, NULL);
        return;
    }
    for (uint32_t i = 0; i < type_part_count(type); result += type_part(type, i++)->components)
        load_from_host(s, scalarize_part(s, place, lane_uint(s->b, i)), result);
}

static void store_to_host(LaneShader *s, const Place *place, const LaneValue *value, LaneValue mask)
{
    const Type *type = place->path.type;
    if (is_indivisible(type)) {
        scalarize_for_each_block(s, &place->path, mask, host_store, value);
        return;
    }
    for (uint32_t i = 0; i < type_part_count(type); value += type_part(type, i++)->components)
        store_to_host(s, scalarize_part(s, place, lane_uint(s->b, i)), value, mask);
}

void scalarize_load(LaneShader *s, const Place *place, LaneValue *result)
{
    const Private *own = pointer_map_get(&s->privates, place->path.variable);
    if (!own) load_from_host(s, place, result);
    for (uint32_t i = 0; own && i < place->path.type->components; i++)
        result[i] = load_private(s, own, place, i);
}

void scalarize_store(LaneShader *s, const Place *place, const LaneValue *value, LaneValue mask)
{
    const Private *own = pointer_map_get(&s->privates, place->path.variable);
    if (!own) {
        store_to_host(s, place, value, lane_and(s->b, mask, lane_shader_survivors(s)));
        return;
    }
    /* Nobody looks at the private variables of a lane that never ran. */
    if (mask == s->entry_mask) mask = lane_bool(s->b, true);
    for (uint32_t i = 0; i < place->path.type->components; i++)
        store_private(s, own, place, i, value[i], mask);
}

LaneValue scalarize_array_length(LaneShader *s, const Place *place)
{
    return scalarize_for_each_block(s, &place->path, s->mask, host_length, NULL);
}

/* Parts of values. */

/* `parts` are `count` values, `stride` apart.  LANE_NONE unless all are constants. */
static LaneValue look_up(LaneShader *s, const LaneValue *parts, uint32_t count, uint32_t stride,
                         LaneValue index)
{
    LaneBuilder *b = s->b;
    for (uint32_t i = 0; i < count; i++)
        if (!lane_is_constant(b, parts[i * stride])) return LANE_NONE;
    LaneType type = lane_type(b, *parts);
    uint32_t size = lane_type_size(type);
    Arena scratch = arena_open(s->arena->heap);
    unsigned char *table = arena_take_items(&scratch, count, size);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t wide = lane_inst(b, parts[i * stride])->bits;
        uint32_t narrow = (uint32_t)wide;
        memcpy(table + i * size, size == sizeof wide ? (void *)&wide : (void *)&narrow, size);
    }
    LaneValue pointer = lane_data(b, table, count * size);
    arena_close(&scratch);
    return lane_load(b, type, pointer, lane_scale(b, index, size), LANE_FIXED);
}

static LaneValue select_part(LaneBuilder *b, const LaneValue *parts, uint32_t count,
                             uint32_t stride, LaneValue index)
{
    LaneValue value = *parts;
    for (uint32_t i = 1; i < count; i++)
        value = lane_select(b, lane_equal(b, index, lane_uint(b, i)), parts[i * stride], value);
    return value;
}

void scalarize_index(LaneShader *s, LaneOperand whole, LaneValue index, LaneValue *result)
{
    index = bounded(s->b, whole.type, index);
    if (lane_is_constant(s->b, index)) {
        uint32_t part = lane_known_uint(s->b, index);
        memcpy(result, whole.value + type_part_offset(whole.type, part),
               type_part(whole.type, part)->components * sizeof *result);
        return;
    }
    uint32_t count = type_part_count(whole.type);
    uint32_t size = type_part(whole.type, 0)->components;
    bool wants_table = count > MOST_PARTS_SELECTED || !lane_is_varying(s->b, index);
    s->work += whole.type->components / MOST_PARTS_SELECTED;
    for (uint32_t i = 0; i < size; i++) {
        result[i] = wants_table ? look_up(s, whole.value + i, count, size, index) : LANE_NONE;
        if (!result[i]) result[i] = select_part(s->b, whole.value + i, count, size, index);
    }
}
