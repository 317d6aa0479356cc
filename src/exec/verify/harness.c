/* harness.c - the LaneHost that keeps a shader's interface in a World and records its branches. */
#include "exec/verify/harness.h"

static void add_branches(Subject *subject, World *world, const Func *func)
{
    for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
        const Inst *marker = &func->insts.items[ref];
        if (!op_has(marker->op, OPF_OPENS | OPF_DIVIDES) || marker->op == OP_SWITCH) continue;
        Branch *branch = ARENA_NEW(world->arena, Branch);
        *branch = (Branch){.cell = world->cell_count++, .size = marker->next - ref};
        ARRAY_PUSH(world->arena, &subject->branches, branch);
        pointer_map_put(world->arena, &subject->branch_of_marker, marker, branch);
    }
}

void subject_init(Subject *subject, World *world, const Module *module, Side side)
{
    *subject = (Subject){.module = module, .side = side};
    ARRAY_FOR(i, &module->funcs)
        add_branches(subject, world, module->funcs.items[i]);

    /* EmitVertex() copies every output, also one whose first store comes later in the text. */
    ARRAY_FOR(i, &module->interface->globals) {
        const Variable *variable = module->interface->globals.items[i];
        if (variable->qualifiers.storage != STORAGE_OUTPUT) continue;
        const Type *type = type_innermost(variable->type);
        uint32_t members = type->kind == TYPE_BLOCK ? type->record->member_count : 1;
        for (uint32_t member = 0; member < members; member++)
            world_slot(world, variable, member);
    }
}

LaneValue harness_scramble(LaneBuilder *b, LaneValue x)
{
    x = lane_mul(b, lane_xor(b, x, lane_shift(b, LANE_USHR, x, 16)), lane_uint(b, 0x9E3779B1));
    return lane_mul(b, lane_xor(b, x, lane_shift(b, LANE_USHR, x, 15)), lane_uint(b, 0x85EBCA77));
}

LaneValue harness_fraction(LaneBuilder *b, LaneValue bits)
{
    LaneValue whole = lane_convert(b, LANE_F32, lane_shift(b, LANE_USHR, bits, 8));
    return lane_mul(b, whole, lane_float(b, 0x1p-24F));
}

/* Memory.  A boolean is held as an I32 that is 0 or 1. */

static LaneValue plus(LaneBuilder *b, LaneValue x, uint32_t addend)
{
    return lane_add(b, x, lane_uint(b, addend));
}

LaneValue harness_uniform(Harness *harness, LaneType type, LaneValue index)
{
    LaneBuilder *b = harness->b;
    LaneValue bits =
        lane_load(b, LANE_I64, lane_draw(b), lane_scale(b, index, sizeof(Scalar)), LANE_FIXED);
    return lane_bitcast(b, type, lane_type_is_wide(type) ? bits : lane_low(b, bits));
}

static LaneValue read_cell(LaneBuilder *b, LaneType type, LaneValue cell)
{
    return lane_load_row(b, type, lane_call(b), lane_scale(b, cell, sizeof(Cell)));
}

static void write_cell(LaneBuilder *b, LaneValue cell, LaneValue value, LaneValue mask)
{
    lane_store_row(b, lane_call(b), lane_scale(b, cell, sizeof(Cell)), value, mask);
}

static LaneValue index_in_memory(LaneBuilder *b, const Slot *slot, LaneValue component)
{
    return plus(b, lane_binary(b, LANE_UREM, component, lane_uint(b, slot->count)), slot->first);
}

LaneValue harness_read(Harness *harness, Slot *slot, ScalarKind kind, LaneValue component)
{
    LaneBuilder *b = harness->b;
    LaneType type = kind == SCALAR_BOOL ? LANE_I32 : lane_type_of_scalar(kind);
    LaneValue index = index_in_memory(b, slot, component);
    LaneValue value = slot->role == ROLE_UNIFORM ? harness_uniform(harness, type, index)
                                                 : read_cell(b, type, index);
    slot->is_read = true;
    return kind == SCALAR_BOOL ? lane_not_equal(b, value, lane_int(b, 0)) : value;
}

void harness_write(Harness *harness, Slot *slot, LaneValue component, LaneValue value,
                   LaneValue mask)
{
    LaneBuilder *b = harness->b;
    if (lane_type(b, value) == LANE_BOOL) value = lane_zero_or_one(b, value);
    LaneValue cell = index_in_memory(b, slot, component);
    write_cell(b, cell, value, mask);
    if (slot->role == ROLE_OUTPUT) write_cell(b, plus(b, cell, slot->count), lane_int(b, 1), mask);
    slot->is_written[harness->subject->side] = true;
}

void harness_copy_outputs(Harness *harness, LaneValue vertex, LaneValue mask)
{
    LaneBuilder *b = harness->b;
    LaneValue copy =
        plus(b, lane_binary(b, LANE_UREM, vertex, lane_uint(b, MAX_EMITTED_VERTICES)), 1);
    ARRAY_FOR(i, &harness->world->slots) {
        const Slot *slot = harness->world->slots.items[i];
        if (slot->role != ROLE_OUTPUT) continue;
        LaneValue distance = lane_scale(b, copy, slot_copy_cell(slot, 1) - slot->first);
        for (uint32_t k = 0; k < 2 * slot->count; k++) {
            bool is_wide = k < slot->count && scalar_is_64_bit(slot->kinds[k]);
            LaneValue from = lane_uint(b, slot->first + k);
            LaneValue value = read_cell(b, is_wide ? LANE_I64 : LANE_I32, from);
            write_cell(b, lane_add(b, from, distance), value, mask);
        }
    }
}

Slot *harness_locate(Harness *harness, const LanePlace *place, LaneValue *component)
{
    LaneBuilder *b = harness->b;
    if (type_innermost(place->variable->type)->kind != TYPE_BLOCK) {
        *component = place->component;
        return world_slot(harness->world, place->variable, 0);
    }

    const LaneStep *step = place->steps;
    LaneValue instance = lane_uint(b, 0);
    for (; step->whole->kind != TYPE_BLOCK; step++)
        instance = lane_add(b, lane_scale(b, instance, step->whole->length), step->index);
    Slot *slot = world_slot(harness->world, place->variable, lane_known_uint(b, step->index));
    LaneValue within = lane_place_offset(b, place, (uint32_t)(step - place->steps) + 1);
    *component = lane_add(b, lane_scale(b, instance, slot->stride), within);
    return slot;
}

/* The hooks. */

/* By its name, so that the two shaders agree whatever their order. */
static uint32_t subroutine_index(void *user, const Signature *function)
{
    (void)user;
    uint32_t index = 0;
    for (const char *letter = function->name->text; *letter; letter++)
        index = index * 33 + (unsigned char)*letter;
    return index;
}

/* Of the functions that fit the type, the one whose index scores highest with the seed. */
static LaneValue pick_subroutine(const Harness *harness, const Type *type, LaneValue seed)
{
    LaneBuilder *b = harness->b;
    LaneValue picked = lane_uint(b, 0);
    LaneValue best = lane_uint(b, 0);
    const Module *module = harness->subject->module;
    ARRAY_FOR(i, &module->funcs) {
        const Signature *function = module->funcs.items[i]->signature;
        if (!signature_implements(function, type)) continue;
        LaneValue index = lane_uint(b, subroutine_index(NULL, function));
        LaneValue score = harness_scramble(b, lane_xor(b, seed, index));
        picked = lane_select(b, lane_uless(b, score, best), picked, index);
        best = lane_binary(b, LANE_UMAX, score, best);
    }
    return picked;
}

static LaneValue load(void *user, const LanePlace *place)
{
    /* The arrays have the lengths that its default gives them, so it cannot vary. */
    const Variable *variable = place->variable;
    if (variable->usage & USAGE_SIZES_ARRAY)
        return lane_constant(((Harness *)user)->b, lane_type_of_scalar(place->type->scalar),
                             variable->value->bits);
    LaneValue component;
    Slot *slot = harness_locate(user, place, &component);
    LaneValue value = harness_read(user, slot, place->type->scalar, component);
    return place->type->kind == TYPE_SUBROUTINE ? pick_subroutine(user, place->type, value) : value;
}

static void store(void *user, const LanePlace *place, LaneValue value, LaneValue mask)
{
    LaneValue component;
    Slot *slot = harness_locate(user, place, &component);
    harness_write(user, slot, component, value, mask);
}

static LaneValue array_length(void *user, const LanePlace *array)
{
    (void)array;
    const Harness *harness = user;
    return lane_uint(harness->b, UNSIZED_LENGTH);
}

static void enter_region(void *user, const Inst *marker, LaneValue mask)
{
    const Harness *harness = user;
    LaneBuilder *b = harness->b;
    const Branch *branch = pointer_map_get(&harness->subject->branch_of_marker, marker);
    write_cell(b, lane_uint(b, branch->cell), lane_int(b, 1), mask);
    if (!op_is_loop(marker->op)) return;
    LaneValue offset = lane_uint(b, WORK_CELL * sizeof(Cell));
    LaneValue work = lane_load(b, LANE_I32, lane_call(b), offset, LANE_MUTABLE);
    lane_store(b, LANE_I32, lane_call(b), offset, plus(b, work, branch->size), lane_bool(b, true));
}

const LaneProgram *harness_build(World *world, Subject *subject, bool jitters)
{
    Arena scratch = arena_open(world->arena->heap);
    LaneBuilder *b = lane_builder_new(&scratch, LANES);
    Harness harness = {.world = world, .subject = subject, .b = b};
    LaneHost host = {.user = &harness,
                     .load = load,
                     .store = store,
                     .array_length = array_length,
                     .intrinsic = harness_intrinsic,
                     .subroutine_index = subroutine_index,
                     .enter_region = enter_region,
                     .adjust = jitters ? harness_jitter : NULL,
                     .holds_outputs = true,
                     .is_exact = true,
                     .step_limit = subject->step_limit,
                     .passed_limit = &subject->passed_limit};
    LaneShader *shader =
        lane_lower_shader(b, subject->module, &host, lane_bool(b, true), lane_bool(b, false));

    const LaneProgram *program = NULL;
    if (shader) {
        harness_write(&harness, world->discarded, lane_uint(b, 0), lane_int(b, 1),
                      lane_not(b, lane_shader_survivors(shader)));
        program = lane_finish(b, world->arena);
    }
    arena_close(&scratch);
    return program;
}
