/* host.c - answers the lowering's questions about all that lies outside an invocation.
 *
 * Each place is first turned into an Address, and loads, stores and atomics then treat all memory
 * alike.  An address that may be outside its buffer is moved to offset 0, which can always be read,
 * and its lane reads zero and writes nothing. */
#include "exec/pipeline/host.h"

#include "exec/lanes/sampler.h"

typedef struct Address {
    LaneValue pointer;
    LaneValue offset;
    LaneValue is_valid;
    LaneMemory memory;
} Address;

static const Binding *binding_of(const Host *host, const Variable *variable)
{
    return pointer_map_get(&host->shader->pipeline->bindings.by_variable, variable);
}

/* ---- Rows ---- */

static LaneValue row_offset(Host *host, LaneValue row)
{
    LaneBuilder *b = host->b;
    return lane_add(b, lane_scale(b, host->first_lane, 4), lane_scale(b, row, sizeof(Row)));
}

LaneValue host_load_row(Host *host, LaneType type, uint32_t row, LaneMemory memory)
{
    LaneBuilder *b = host->b;
    return lane_load_lanes(b, type, BATCH_FIELD(b, LANE_POINTER, rows),
                           row_offset(host, lane_uint(b, row)), memory);
}

void host_store_row(Host *host, uint32_t row, LaneValue value)
{
    LaneBuilder *b = host->b;
    lane_store_lanes(b, BATCH_FIELD(b, LANE_POINTER, rows), row_offset(host, lane_uint(b, row)),
                     value);
}

LaneValue host_gather_row(Host *host, LaneType type, LaneValue row, LaneValue lane)
{
    LaneBuilder *b = host->b;
    LaneValue offset = lane_add(b, row_offset(host, row), lane_scale(b, lane, 4));
    return lane_load(b, type, BATCH_FIELD(b, LANE_POINTER, rows), offset, LANE_FIXED);
}

static LaneValue load_row_at(Host *host, LaneValue row)
{
    LaneBuilder *b = host->b;
    if (lane_is_varying(b, row)) return host_gather_row(host, LANE_I32, row, lane_index(b));
    return lane_load_lanes(b, LANE_I32, BATCH_FIELD(b, LANE_POINTER, rows), row_offset(host, row),
                           LANE_FIXED);
}

/* ---- Inputs and outputs ---- */

LaneValue host_place_word(Host *host, const Port *port, const LanePlace *place)
{
    LaneBuilder *b = host->b;
    LaneValue index = lane_place_offset(b, place, port->is_arrayed);
    if (lane_is_constant(b, index)) {
        uint32_t known = lane_known_uint(b, index);
        return lane_uint(b, known < port->signal_count ? port->signals[known].word : WORD_NONE);
    }
    uint32_t *words = ARENA_NEW_N(lane_arena(b), uint32_t, port->signal_count + 1);
    for (uint32_t i = 0; i < port->signal_count; i++)
        words[i] = port->signals[i].word;
    index = lane_umin(b, index, lane_uint(b, port->signal_count));
    return lane_load(b, LANE_I32, lane_data(b, words, 4 * (port->signal_count + 1)),
                     lane_scale(b, index, 4), LANE_FIXED);
}

/* The number of the record that holds vertex `index` of each lane's primitive. */
static LaneValue record_of_vertex(Host *host, bool is_output, LaneValue index)
{
    LaneBuilder *b = host->b;
    LaneValue arity = is_output
                          ? lane_int(b, shader_output_layout(host->shader, LAYOUT_VERTICES, 1))
                          : BATCH_FIELD(b, LANE_I32, arity);
    index = lane_umin(b, index, lane_sub(b, arity, lane_uint(b, 1)));
    index = lane_add(b, lane_mul(b, host->primitive, arity), index);
    if (is_output) return index;
    return lane_load(b, LANE_I32, BATCH_FIELD(b, LANE_POINTER, indices), lane_scale(b, index, 4),
                     LANE_FIXED);
}

static Address record_address(Host *host, const LanePlace *place)
{
    LaneBuilder *b = host->b;
    bool is_output = place->variable->qualifiers.storage == STORAGE_OUTPUT;
    const Ports *ports = is_output ? &host->shader->outputs : &host->shader->inputs;
    const Port *port = ports_get(ports, place->variable);
    Address address = {.memory = is_output ? LANE_MUTABLE : LANE_FIXED};
    LaneValue record = host->primitive;
    if (port->home == HOME_PATCH) {
        address.pointer = is_output ? BATCH_FIELD(b, LANE_POINTER, out_patches)
                                    : BATCH_FIELD(b, LANE_POINTER, patches);
    } else {
        address.pointer = is_output ? BATCH_FIELD(b, LANE_POINTER, out_vertices)
                                    : BATCH_FIELD(b, LANE_POINTER, vertices);
        record = record_of_vertex(host, is_output,
                                  port->is_arrayed ? place->steps[0].index : lane_uint(b, 0));
    }
    LaneValue word = host_place_word(host, port, place);
    address.is_valid = lane_not_equal(b, word, lane_uint(b, WORD_NONE));
    word = lane_select(b, address.is_valid, word, lane_uint(b, 0));
    address.offset =
        lane_scale(b, lane_add(b, lane_scale(b, record, ports->words[port->home]), word), 4);
    return address;
}

static LaneValue subgroup_signal(LaneBuilder *b, const Signal *signal)
{
    BuiltinVariableId id = signal->name.builtin;
    LaneValue invocation = lane_and(b, lane_index(b), lane_uint(b, LANE_SUBGROUP_SIZE - 1));
    if (id == BUILTIN_SUBGROUP_SIZE) return lane_uint(b, LANE_SUBGROUP_SIZE);
    if (id == BUILTIN_SUBGROUP_INVOCATION) return invocation;

    LaneValue own = lane_binary(b, LANE_SHL, lane_uint(b, 1), invocation);
    LaneValue below = lane_sub(b, own, lane_uint(b, 1));
    LaneValue all = lane_uint(b, (1U << LANE_SUBGROUP_SIZE) - 1);
    LaneValue bits = own;
    if (id == BUILTIN_SUBGROUP_LT_MASK || id == BUILTIN_SUBGROUP_GE_MASK) bits = below;
    if (id == BUILTIN_SUBGROUP_LE_MASK || id == BUILTIN_SUBGROUP_GT_MASK)
        bits = lane_or(b, below, own);
    if (id == BUILTIN_SUBGROUP_GE_MASK || id == BUILTIN_SUBGROUP_GT_MASK)
        bits = lane_xor(b, bits, all);
    if (signal->scalar == SCALAR_UINT) return signal->name.slot ? lane_uint(b, 0) : bits;
    return lane_join(b, bits, lane_uint(b, 0));
}

static LaneValue computed_signal(Host *host, const Port *port, const Signal *signal)
{
    BuiltinVariableId id = signal->name.builtin;
    if (id >= BUILTIN_SUBGROUP_SIZE && id <= BUILTIN_SUBGROUP_LT_MASK)
        return subgroup_signal(host->b, signal);
    return host->signal ? host->signal(host, port, signal) : LANE_NONE;
}

/* LANE_NONE if the port is read from its rows: it is computed wholly or not at all. */
static LaneValue load_computed(Host *host, const Port *port, const LanePlace *place)
{
    LaneBuilder *b = host->b;
    LaneValue index = lane_place_offset(b, place, port->is_arrayed);
    if (lane_is_constant(b, index))
        return computed_signal(host, port, &port->signals[lane_known_uint(b, index)]);
    LaneValue chosen = lane_constant(b, lane_type_of_scalar(place->type->scalar), 0);
    for (uint32_t i = 0; i < port->signal_count; i++) {
        if (port->signals[i].scalar != place->type->scalar) continue;
        LaneValue value = computed_signal(host, port, &port->signals[i]);
        if (!value) return LANE_NONE;
        chosen = lane_select(b, lane_equal(b, index, lane_uint(b, i)), value, chosen);
    }
    return chosen;
}

static LaneValue load_from_rows(Host *host, const Port *port, const LanePlace *place)
{
    LaneBuilder *b = host->b;
    LaneValue value = load_computed(host, port, place);
    if (value) return value;

    LaneValue row = host_place_word(host, port, place);
    LaneType type = lane_type_of_scalar(place->type->scalar);
    value = load_row_at(host, row);
    if (type == LANE_BOOL) return lane_not_equal(b, value, lane_uint(b, 0));
    if (lane_type_is_wide(type))
        value = lane_join(b, value, load_row_at(host, lane_add(b, row, lane_uint(b, 1))));
    return lane_bitcast(b, type, value);
}

/* ---- Buffers ---- */

static LaneValue buffer_field(Host *host, LaneType type, uint32_t range, size_t member)
{
    return lane_field(host->b, type, lane_draw(host->b), range + member);
}

static Address buffer_address(Host *host, uint32_t range, LaneValue offset, bool is_wide)
{
    LaneBuilder *b = host->b;
    size_t data = offsetof(BufferRange, data) + is_wide * sizeof(void *);
    size_t end = offsetof(BufferRange, end) + is_wide * sizeof(uint32_t);
    LaneValue is_valid = lane_uless(b, offset, buffer_field(host, LANE_I32, range, end));
    return (Address){buffer_field(host, LANE_POINTER, range, data),
                     lane_select(b, is_valid, offset, lane_uint(b, 0)), is_valid, LANE_MUTABLE};
}

/* How far a walk through a block has come. */
typedef struct BlockWalk {
    uint32_t range; /* where the block's BufferRange is */
    const MemoryLayout *layout;
    uint32_t component_stride; /* once inside a matrix */
    LaneValue offset;
} BlockWalk;

static void step_in_block(Host *host, BlockWalk *walk, const LaneStep *step)
{
    LaneBuilder *b = host->b;
    const MemoryLayout *layout = walk->layout;
    if (type_has_members(step->whole)) {
        const MemoryMember *member = &layout->members[lane_known_uint(host->b, step->index)];
        walk->offset = lane_add(b, walk->offset, lane_uint(b, member->offset));
        walk->layout = member->layout;
        return;
    }
    LaneValue index = step->index;
    uint32_t scalar_size = scalar_is_64_bit(step->whole->scalar) ? 8 : 4;
    uint32_t stride = layout->stride;
    if (step->whole->kind == TYPE_ARRAY) {
        walk->layout = layout->element;
        /* A huge index must land past the end, not wrap round to the start. */
        if (!step->whole->length) index = lane_umin(b, index, lane_uint(b, INT32_MAX / stride + 1));
    } else if (step->whole->kind == TYPE_MATRIX) {
        if (layout->is_row_major) walk->component_stride = stride;
        if (layout->is_row_major) stride = scalar_size;
    } else {
        stride = walk->component_stride ? walk->component_stride : scalar_size;
    }
    walk->offset = lane_add(b, walk->offset, lane_scale(b, index, stride));
}

static BlockWalk walk_block(Host *host, const LanePlace *place)
{
    const Variable *variable = place->variable;
    const LaneStep *step = place->steps;
    const LaneStep *end = step + place->step_count;
    uint32_t element = 0;
    for (; step < end && step->whole->kind == TYPE_ARRAY; step++)
        element = element * step->whole->length + lane_known_uint(host->b, step->index);
    BlockWalk walk = {
        .range = binding_of(host, variable)->offset + element * (uint32_t)sizeof(BufferRange),
        .layout =
            memory_layout_of_block(&host->layouts, variable->type, variable->qualifiers.layout),
        .offset = lane_uint(host->b, 0)};
    for (; step < end; step++)
        step_in_block(host, &walk, step);
    return walk;
}

static LaneValue array_length(void *user, const LanePlace *array)
{
    Host *host = user;
    LaneBuilder *b = host->b;
    BlockWalk walk = walk_block(host, array);
    LaneValue size = buffer_field(host, LANE_I32, walk.range, offsetof(BufferRange, size));
    LaneValue room = lane_max(b, lane_sub(b, size, walk.offset), lane_int(b, 0));
    return lane_binary(b, LANE_UDIV, room, lane_uint(b, walk.layout->stride));
}

/* ---- All memory ---- */

static Address address_of(Host *host, const LanePlace *place)
{
    LaneBuilder *b = host->b;
    const Variable *variable = place->variable;
    if (variable->qualifiers.storage < STORAGE_UNIFORM) return record_address(host, place);

    const Binding *binding = binding_of(host, variable);
    if (binding->kind <= BINDING_STORAGE_BLOCK) {
        BlockWalk walk = walk_block(host, place);
        Address address =
            buffer_address(host, walk.range, walk.offset, scalar_is_64_bit(place->type->scalar));
        if (binding->kind == BINDING_UNIFORM_BLOCK) address.memory = LANE_FIXED;
        return address;
    }
    LaneValue offset = lane_add(b, lane_scale(b, place->component, component_size(variable->type)),
                                lane_uint(b, binding->offset));
    if (binding->kind == BINDING_SHARED)
        return (Address){BATCH_FIELD(b, LANE_POINTER, shared), offset, lane_bool(b, true),
                         LANE_MUTABLE};
    return (Address){lane_draw(b), offset, lane_bool(b, true), LANE_FIXED};
}

static LaneValue load(void *user, const LanePlace *place)
{
    Host *host = user;
    LaneBuilder *b = host->b;
    const Port *port = ports_get(&host->shader->inputs, place->variable);
    if (!port) port = ports_get(&host->shader->outputs, place->variable);
    if (port && port->home == HOME_ROWS) return load_from_rows(host, port, place);

    Address address = address_of(host, place);
    LaneType type =
        type_is_basic(place->type) ? lane_type_of_scalar(place->type->scalar) : LANE_I32;
    LaneType format = type == LANE_BOOL ? LANE_I32 : type;
    LaneValue zero = lane_constant(b, format, 0);
    LaneValue value = lane_load(b, format, address.pointer, address.offset, address.memory);
    value = lane_select(b, address.is_valid, value, zero);
    return type == LANE_BOOL ? lane_not_equal(b, value, zero) : value;
}

static void store(void *user, const LanePlace *place, LaneValue value, LaneValue mask)
{
    Host *host = user;
    LaneBuilder *b = host->b;
    Address address = address_of(host, place);
    if (lane_type(b, value) == LANE_BOOL) value = lane_zero_or_one(b, value);
    lane_store(b, lane_type(b, value), address.pointer, address.offset, value,
               lane_and(b, mask, address.is_valid));
}

/* ---- Intrinsics ---- */

static LaneValue emit_atomic(LaneBuilder *b, const LaneIntrinsic *call, Address address)
{
    LaneAtomic atomic = {.kind = (AtomicKind)call->builtin->variant,
                         .is_signed = scalar_is_signed_integer(call->type->scalar),
                         .pointer = address.pointer,
                         .offset = address.offset,
                         .mask = lane_and(b, call->mask, address.is_valid)};
    if (call->arg_count > 1) atomic.value = call->args[call->arg_count - 1].value[0];
    if (call->arg_count > 2) atomic.expected = call->args[1].value[0];
    return lane_atomic(b, &atomic);
}

static Address counter_address(Host *host, LaneResource counter)
{
    int32_t first = layout_get(counter.variable->qualifiers.layout, LAYOUT_OFFSET, 0);
    return buffer_address(host, binding_of(host, counter.variable)->offset,
                          lane_uint(host->b, first + 4 * counter.component), false);
}

/* NULL if there is none. */
static const Resource *resource_of(const Host *host, LaneResource resource)
{
    const Binding *binding = resource.variable ? binding_of(host, resource.variable) : NULL;
    return binding && binding->resources ? binding->resources[resource.component] : NULL;
}

static void emit_texture_access(Host *host, const LaneIntrinsic *call, LaneValue *result)
{
    LaneBuilder *b = host->b;
    const Resource *resource = resource_of(host, call->resource);
    const Resource *sampler = resource_of(host, call->sampler);
    SamplerBinding bound = {.view = lane_draw(b),
                            .has_quads = host->shader->stage == STAGE_FRAGMENT};
    if (resource) {
        bound.key = host->variant->textures[resource->index];
        bound.view = lane_field(b, LANE_POINTER, lane_draw(b), resource->view_offset);
    }
    if (sampler && host->variant->textures[sampler->index].is_bound) {
        bound.key = texture_key_with_sampler(bound.key, &host->variant->textures[sampler->index]);
        bound.state = lane_field(b, LANE_POINTER, lane_draw(b), sampler->view_offset);
    }
    sampler_emit(b, call, &bound, result);
}

/* It is a texelFetch() at the fragment's own pixel. */
static void emit_subpass_load(Host *host, const LaneIntrinsic *call, LaneValue *result)
{
    LaneBuilder *b = host->b;
    const Variable *position = interface_fragment_position(host->shader->module->interface);
    LaneValue pixel[2];
    for (uint32_t axis = 0; axis < COUNT_OF(pixel); axis++) {
        LaneStep step = {position->type, lane_uint(b, axis)};
        LanePlace place = {position, &step, 1, type_scalar(SCALAR_FLOAT), step.index};
        pixel[axis] = lane_convert(b, LANE_I32, load(host, &place));
    }
    bool has_sample = call->arg_count > 1;
    Builtin row = {.op = OP_TEXTURE, .variant = LOOKUP_FETCH | (has_sample ? LOOKUP_SAMPLE : 0)};
    LaneOperand args[] = {
        call->args[0], {type_vector(SCALAR_INT, 2), pixel}, call->args[has_sample]};
    LaneIntrinsic fetch = *call;
    fetch.builtin = &row;
    fetch.args = args;
    fetch.arg_count++;
    emit_texture_access(host, &fetch, result);
}

/* Lanes that have not come this way never will, for the kernel waits as a whole. */
static void emit_barrier(Host *host, LaneValue mask)
{
    LaneBuilder *b = host->b;
    lane_if(b, lane_any(b, mask));
    lane_stop_if(b, lane_any(b, lane_and_not(b, host->active, mask)), LANE_BARRIER_MISSED);
    lane_suspend(b);
    lane_end(b);
}

static void intrinsic(void *user, const LaneIntrinsic *call, LaneValue *result)
{
    Host *host = user;
    Op op = call->builtin->op;
    if (op == OP_SUBPASS_LOAD)
        emit_subpass_load(host, call, result);
    else if (op >= OP_TEXTURE && op <= OP_IMAGE_ATOMIC)
        emit_texture_access(host, call, result);
    else if (op == OP_ATOMIC)
        *result = emit_atomic(host->b, call, address_of(host, &call->place));
    else if (op == OP_COUNTER_ATOMIC)
        *result = emit_atomic(host->b, call, counter_address(host, call->resource));
    else if (op == OP_BARRIER)
        emit_barrier(host, call->mask);
    else
        host->intrinsic(host, call, result);
}

static uint32_t subroutine_index(void *user, const Signature *function)
{
    (void)user;
    return subroutine_value(function);
}

/* ---- The kernel's frame ---- */

void host_open(Host *host, LaneBuilder *b, const Variant *variant)
{
    const Shader *shader = variant->shader;
    *host = (Host){.b = b, .variant = variant, .shader = shader, .layouts.arena = lane_arena(b)};
    host->hooks = (LaneHost){.user = host,
                             .load = load,
                             .store = store,
                             .array_length = array_length,
                             .intrinsic = intrinsic,
                             .subroutine_index = subroutine_index,
                             .holds_outputs = shader->stage == STAGE_TESS_CONTROL,
                             .is_exact = shader->pipeline->device->is_exact,
                             .narrows = shader->pipeline->device->narrows,
                             .step_limit = shader->pipeline->device->step_limit};
}

void host_begin_batch(Host *host)
{
    LaneBuilder *b = host->b;
    LaneValue end = BATCH_FIELD(b, LANE_I32, end);
    host->cursor = lane_variable(b, BATCH_FIELD(b, LANE_I32, first), LANE_UNIFORM);
    LaneRegion loop = lane_loop(b);
    host->first_lane = lane_get(b, host->cursor);
    lane_break_unless(b, loop, lane_less(b, host->first_lane, end));
    host->active = lane_less(b, lane_index(b), lane_sub(b, end, host->first_lane));
}

void host_end_batch(Host *host)
{
    LaneBuilder *b = host->b;
    lane_set(b, host->cursor, lane_add(b, host->first_lane, lane_uint(b, lane_width(b))));
    lane_end(b);
}

LaneShader *host_run_main(Host *host, LaneValue mask, LaneValue helpers)
{
    if (host->shader->pipeline->observer) observer_begin_run(host);
    return lane_lower_shader(host->b, host->shader->module, &host->hooks, mask, helpers);
}
