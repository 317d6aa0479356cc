/* build.c - places instructions, numbers values, and builds memory access, variables and control.
 * Arithmetic comes here through fold.c. */
#include "base/hash.h"
#include "exec/lanes/builder.h"
#include "exec/lanes/evaluate.h"
#include "lang/constant.h"

#include <assert.h>

enum {
    SCRATCH_ALIGNMENT = 64,
    DATA_ALIGNMENT = 8,
    EXPECTED_INSTS = 256,
    MOST_EXTRA_INSTS = 1 << 15
};

static Region *current_region(const LaneBuilder *b)
{
    return &b->regions.items[b->region];
}

static void add_to_list(LaneBuilder *b, Region *region, LaneValue first, LaneValue last)
{
    if (region->last)
        b->next.items[region->last] = first;
    else
        region->first = first;
    region->last = last;
}

/* Room that is never written costs nothing, and each copy that is outgrown costs its
 * page faults. */
static void reserve_insts(LaneBuilder *b)
{
    ARRAY_RESERVE(b->arena, &b->insts,
                  MIN(3 * (b->insts.count + EXPECTED_INSTS), MOST_EXTRA_INSTS));
    ARRAY_RESERVE(b->arena, &b->next, b->insts.capacity - b->insts.count);
}

static LaneValue append_to(LaneBuilder *b, LaneRegion region, const LaneInst *inst)
{
    LaneValue value = b->insts.count;
    if (UNLIKELY(value == b->insts.capacity)) reserve_insts(b);
    ARRAY_PUSH(b->arena, &b->insts, *inst);
    ARRAY_PUSH(b->arena, &b->next, LANE_NONE);
    b->insts.items[value].region = region;
    b->insts.items[value].pos = b->pos;
    if (!b->regions.items[region].is_left) add_to_list(b, &b->regions.items[region], value, value);
    return value;
}

/* An instruction that stays where it is. */
static LaneValue append(LaneBuilder *b, LaneInst inst)
{
    inst.is_varying |= lane_op_has(inst.op, LANE_VARIES);
    return append_to(b, b->region, &inst);
}

LaneBuilder *lane_builder_new(Arena *arena, uint32_t width)
{
    assert(width >= LANE_MIN_WIDTH && width <= LANE_MAX_WIDTH && (width & (width - 1)) == 0);
    LaneBuilder *b = ARENA_NEW(arena, LaneBuilder);
    *b = (LaneBuilder){.arena = arena, .width = width, .region = REGION_BODY};
    reserve_insts(b);
    table_reserve(arena, &b->numbering, EXPECTED_INSTS);
    ARRAY_PUSH(arena, &b->insts, (LaneInst){0});
    ARRAY_PUSH(arena, &b->next, LANE_NONE);
    ARRAY_PUSH(arena, &b->regions, (Region){.is_open = true});
    ARRAY_PUSH(arena, &b->regions, (Region){.depth = 1, .is_open = true});
    return b;
}

uint32_t lane_width(const LaneBuilder *b)
{
    return b->width;
}

uint32_t lane_size(const LaneBuilder *b)
{
    return b->insts.count;
}

Arena *lane_arena(const LaneBuilder *b)
{
    return b->arena;
}

void lane_set_position(LaneBuilder *b, SourcePos pos)
{
    b->pos = pos;
}

const LaneInst *lane_inst(const LaneBuilder *b, LaneValue value)
{
    assert(value != LANE_NONE && value < b->insts.count);
    return &b->insts.items[value];
}

/* Value numbering. */

static uint32_t hash_inst(const LaneInst *inst)
{
    uint64_t state = hash_mix(inst->op | inst->type << 8 | inst->format << 16, inst->bits);
    state = hash_mix(state, (uint64_t)inst->arg[0] << 32 | inst->arg[1]);
    return hash_finish(hash_mix(state, inst->arg[2]));
}

static bool is_same_inst(const LaneInst *x, const LaneInst *y)
{
    return x->op == y->op && x->type == y->type && x->format == y->format && x->bits == y->bits &&
           x->arg[0] == y->arg[0] && x->arg[1] == y->arg[1] && x->arg[2] == y->arg[2];
}

/* The set-up if it can be, or else just outside every loop that leaves the operands alone. */
static LaneRegion choose_region(const LaneBuilder *b, const LaneInst *inst)
{
    const Region *regions = b->regions.items;
    if (inst->op == LANE_INDEX || inst->op == LANE_CALL) return REGION_BODY;
    uint32_t depth = 0;
    for (uint32_t i = 0; i < LANE_OP_TABLE[inst->op].arg_count; i++) {
        const Region *home = &regions[b->insts.items[inst->arg[i]].region];
        assert(home->is_open);
        depth = MAX(depth, home->depth);
    }
    if (depth == 0 && !inst->is_varying) return REGION_SETUP;
    LaneRegion region = b->region;
    while (regions[regions[region].loop].depth > depth)
        region = regions[regions[region].loop].parent;
    return region;
}

LaneValue lane_number_value(LaneBuilder *b, LaneInst inst)
{
    table_reserve(b->arena, &b->numbering, b->numbering.count + 1);
    TableProbe probe = table_probe(&b->numbering, hash_inst(&inst));
    LaneValue old;
    while ((old = table_next(&probe)) != LANE_NONE && !is_same_inst(&b->insts.items[old], &inst)) {
    }
    if (old && b->regions.items[b->insts.items[old].region].is_open) return old;

    inst.is_varying = lane_op_has(inst.op, LANE_VARIES);
    for (uint32_t i = 0; i < LANE_OP_TABLE[inst.op].arg_count; i++)
        inst.is_varying |= lane_is_varying(b, inst.arg[i]) && inst.op != LANE_ANY;
    LaneValue value = append_to(b, choose_region(b, &inst), &inst);
    table_put(&b->numbering, &probe, value);
    return value;
}

/* Sources. */

static LaneValue source(LaneBuilder *b, LaneOp op, LaneType type, uint64_t bits)
{
    return lane_number_value(b, (LaneInst){.op = op, .type = type, .bits = bits});
}

LaneValue lane_constant(LaneBuilder *b, LaneType type, uint64_t bits)
{
    assert(type != LANE_VOID && type <= LANE_POINTER);
    if (type == LANE_BOOL && bits) bits = UINT32_MAX;
    return source(b, LANE_CONSTANT, type, bits & lane_type_mask(type));
}

LaneValue lane_bool(LaneBuilder *b, bool value)
{
    return lane_constant(b, LANE_BOOL, value);
}

LaneValue lane_int(LaneBuilder *b, int32_t value)
{
    return lane_constant(b, LANE_I32, (uint32_t)value);
}

LaneValue lane_uint(LaneBuilder *b, uint32_t value)
{
    return lane_constant(b, LANE_I32, value);
}

LaneValue lane_float(LaneBuilder *b, float value)
{
    return lane_constant(b, LANE_F32, scalar_from_float(value).bits);
}

LaneValue lane_number(LaneBuilder *b, LaneType type, double value)
{
    if (type == LANE_F32) return lane_float(b, (float)value);
    if (type == LANE_F64) return lane_constant(b, type, scalar_from_double(value).bits);
    return lane_constant(b, type, (uint64_t)(int64_t)value);
}

LaneValue lane_index(LaneBuilder *b)
{
    return source(b, LANE_INDEX, LANE_I32, 0);
}

static LaneValue by_lane(LaneBuilder *b, uint32_t (*function)(uint32_t lane))
{
    uint32_t values[LANE_MAX_WIDTH];
    for (uint32_t lane = 0; lane < b->width; lane++)
        values[lane] = function(lane);
    LaneValue table = lane_data(b, values, b->width * (uint32_t)sizeof *values);
    return lane_load_lanes(b, LANE_I32, table, lane_int(b, 0), LANE_FIXED);
}

LaneValue lane_block_column(LaneBuilder *b)
{
    return by_lane(b, lane_column);
}

LaneValue lane_block_row(LaneBuilder *b)
{
    return by_lane(b, lane_row);
}

LaneValue lane_draw(LaneBuilder *b)
{
    return source(b, LANE_DRAW, LANE_POINTER, 0);
}

LaneValue lane_call(LaneBuilder *b)
{
    return source(b, LANE_CALL, LANE_POINTER, 0);
}

static uint32_t round_up(uint32_t size, uint32_t alignment)
{
    return (size + alignment - 1) & ~(alignment - 1);
}

/* Equal bytes are kept once.  They share the table of values, under the hash of their contents. */
LaneValue lane_data(LaneBuilder *b, const void *bytes, uint32_t size)
{
    uint32_t hash = hash_bytes(bytes, size);
    TableProbe probe = table_probe(&b->numbering, hash);
    for (LaneValue old; (old = table_next(&probe)) != LANE_NONE;) {
        const LaneInst *inst = lane_inst(b, old);
        if (inst->op == LANE_DATA && inst->bits + size <= b->data.count &&
            memcmp(b->data.items + inst->bits, bytes, size) == 0)
            return old;
    }
    uint32_t start = b->data.count;
    uint32_t room = round_up(size + 1, DATA_ALIGNMENT);
    ARRAY_RESERVE(b->arena, &b->data, room);
    memcpy(memset(b->data.items + start, 0, room), bytes, size);
    b->data.count += room;
    LaneValue value = source(b, LANE_DATA, LANE_POINTER, start);
    table_add(b->arena, &b->numbering, hash, value);
    return value;
}

LaneValue lane_scratch(LaneBuilder *b, uint32_t size)
{
    uint32_t start = b->scratch_size;
    if (size > INT32_MAX / 2 - start) heap_abandon(b->arena->heap, OUTCOME_OUT_OF_MEMORY);
    b->scratch_size += round_up(size, SCRATCH_ALIGNMENT);
    return source(b, LANE_SCRATCH, LANE_POINTER, start);
}

/* Across lanes. */

LaneValue lane_quad(LaneBuilder *b, LaneValue x, uint32_t pattern)
{
    if (!lane_is_varying(b, x)) return x;
    return lane_number_value(
        b, (LaneInst){.op = LANE_QUAD, .type = lane_type(b, x), .bits = pattern, .arg = {x}});
}

LaneValue lane_any(LaneBuilder *b, LaneValue mask)
{
    assert(lane_type(b, mask) == LANE_BOOL);
    if (!lane_is_varying(b, mask)) return mask;
    return lane_number_value(b, (LaneInst){.op = LANE_ANY, .type = LANE_BOOL, .arg = {mask}});
}

LaneValue lane_all(LaneBuilder *b, LaneValue mask)
{
    return lane_not(b, lane_any(b, lane_not(b, mask)));
}

/* Memory. */

static bool is_constant_zero(const LaneBuilder *b, LaneValue value)
{
    return lane_is_constant(b, value) && lane_inst(b, value)->bits == 0;
}

LaneValue lane_offset(LaneBuilder *b, LaneValue pointer, LaneValue uniform_offset)
{
    assert(!lane_is_varying(b, uniform_offset));
    if (is_constant_zero(b, uniform_offset)) return pointer;
    return lane_number_value(
        b, (LaneInst){.op = LANE_OFFSET, .type = LANE_POINTER, .arg = {pointer, uniform_offset}});
}

static LaneInst access(const LaneBuilder *b, LaneOp op, LaneType format, LaneValue pointer,
                       LaneValue offset)
{
    assert(lane_type(b, pointer) == LANE_POINTER && lane_type(b, offset) == LANE_I32);
    assert(op == LANE_GATHER || op == LANE_SCATTER || op == LANE_ATOMIC ||
           !lane_is_varying(b, offset));
    (void)b;
    LaneType type = format >= LANE_U8 ? LANE_I32 : format;
    if (LANE_OP_TABLE[op].result == LANE_RESULT_NONE) type = LANE_VOID;
    return (LaneInst){.op = op, .type = type, .format = format, .arg = {pointer, offset}};
}

static LaneValue load(LaneBuilder *b, LaneInst inst, LaneMemory memory)
{
    return memory == LANE_FIXED ? lane_number_value(b, inst) : append(b, inst);
}

LaneValue lane_load(LaneBuilder *b, LaneType format, LaneValue pointer, LaneValue offset,
                    LaneMemory memory)
{
    LaneOp op = lane_is_varying(b, offset) ? LANE_GATHER : LANE_LOAD;
    assert(op == LANE_LOAD || format != LANE_POINTER);
    LaneInst inst = access(b, op, format, pointer, offset);
    if (op == LANE_GATHER && memory == LANE_RARE) inst.bits = LANE_GATHER_RARE;
    return load(b, inst, memory);
}

void lane_store(LaneBuilder *b, LaneType format, LaneValue pointer, LaneValue offset,
                LaneValue value, LaneValue mask)
{
    if (is_constant_zero(b, mask)) return;
    bool is_varying = lane_is_varying(b, offset) || lane_is_varying(b, value);
    LaneInst inst = access(b, is_varying ? LANE_SCATTER : LANE_STORE, format, pointer, offset);
    inst.arg[2] = value;
    if (is_varying) {
        inst.arg[3] = mask;
        append(b, inst);
        return;
    }
    LaneRegion guard = lane_block(b);
    lane_break_unless(b, guard, lane_any(b, mask));
    append(b, inst);
    lane_end(b);
}

LaneValue lane_load_lanes(LaneBuilder *b, LaneType type, LaneValue pointer, LaneValue offset,
                          LaneMemory memory)
{
    return load(b, access(b, LANE_LOAD_LANES, type, pointer, offset), memory);
}

void lane_store_lanes(LaneBuilder *b, LaneValue pointer, LaneValue offset, LaneValue value)
{
    LaneInst inst = access(b, LANE_STORE_LANES, lane_type(b, value), pointer, offset);
    inst.arg[2] = value;
    append(b, inst);
}

static LaneValue offset_in_row(LaneBuilder *b, LaneType type, LaneValue row)
{
    return lane_add(b, row, lane_scale(b, lane_index(b), lane_type_size(type)));
}

LaneValue lane_load_row(LaneBuilder *b, LaneType type, LaneValue pointer, LaneValue offset)
{
    if (!lane_is_varying(b, offset)) return lane_load_lanes(b, type, pointer, offset, LANE_MUTABLE);
    return lane_load(b, type, pointer, offset_in_row(b, type, offset), LANE_MUTABLE);
}

void lane_store_row(LaneBuilder *b, LaneValue pointer, LaneValue offset, LaneValue value,
                    LaneValue mask)
{
    LaneType type = lane_type(b, value);
    if (lane_is_varying(b, offset))
        lane_store(b, type, pointer, offset_in_row(b, type, offset), value, mask);
    else
        lane_store_lanes(b, pointer, offset,
                         lane_select(b, mask, value, lane_load_row(b, type, pointer, offset)));
}

void lane_store_block(LaneBuilder *b, LaneValue pointer, LaneValue offset, LaneValue stride,
                      LaneValue value)
{
    LaneInst inst = access(b, LANE_STORE_BLOCK, lane_type(b, value), pointer, offset);
    inst.arg[2] = value;
    inst.arg[3] = stride;
    append(b, inst);
}

static LaneValue atomic_operand(LaneBuilder *b, const LaneAtomic *atomic)
{
    switch (atomic->kind) {
    case ATOMIC_READ: return lane_int(b, 0);
    case ATOMIC_INCREMENT: return lane_int(b, 1);
    case ATOMIC_DECREMENT: return lane_int(b, -1);
    case ATOMIC_SUBTRACT: return lane_unary(b, LANE_NEG, atomic->value);
    default: return atomic->value;
    }
}

LaneValue lane_atomic(LaneBuilder *b, const LaneAtomic *atomic)
{
    LaneValue value = atomic_operand(b, atomic);
    LaneInst inst = access(b, LANE_ATOMIC, lane_type(b, value), atomic->pointer, atomic->offset);
    bool adds = atomic->kind == ATOMIC_SUBTRACT || atomic->kind >= ATOMIC_READ;
    inst.bits = (adds ? ATOMIC_ADD : atomic->kind) | (atomic->is_signed ? LANE_ATOMIC_SIGNED : 0);
    inst.arg[2] = value;
    inst.arg[3] = atomic->mask;
    inst.arg[4] = atomic->kind == ATOMIC_COMPARE_SWAP ? atomic->expected : value;
    LaneValue old = append(b, inst);
    if (atomic->kind != ATOMIC_DECREMENT) return old;
    return lane_select(b, atomic->mask, lane_add(b, old, value), lane_int(b, 0));
}

/* Variables. */

LaneVariable lane_variable(LaneBuilder *b, LaneValue initial, LaneSpread spread)
{
    LaneVariable variable = b->variables.count;
    LaneVariableInfo info = {lane_type(b, initial), spread == LANE_VARYING};
    ARRAY_PUSH(b->arena, &b->variables, info);
    ARRAY_PUSH(b->arena, &b->known, (KnownValue){0});
    lane_set(b, variable, initial);
    return variable;
}

static LaneValue known_value(const LaneBuilder *b, LaneVariable variable)
{
    const KnownValue *known = &b->known.items[variable];
    const Region *home = &b->regions.items[known->region];
    const Region *loop = &b->regions.items[current_region(b)->loop];
    return home->is_open && loop->depth <= home->depth ? known->value : LANE_NONE;
}

LaneValue lane_get(LaneBuilder *b, LaneVariable variable)
{
    LaneValue value = known_value(b, variable);
    if (value) return value;
    LaneVariableInfo info = b->variables.items[variable];
    value = append(
        b, (LaneInst){
               .op = LANE_GET, .type = info.type, .is_varying = info.is_varying, .bits = variable});
    b->known.items[variable] = (KnownValue){value, b->region, true};
    return value;
}

void lane_set(LaneBuilder *b, LaneVariable variable, LaneValue value)
{
    if (value == known_value(b, variable) || current_region(b)->is_left) return;
    LaneVariableInfo *info = &b->variables.items[variable];
    KnownValue *known = &b->known.items[variable];
    assert(lane_type(b, value) == info->type);
    assert(info->is_varying || !known->was_read || !lane_is_varying(b, value));
    info->is_varying |= lane_is_varying(b, value);
    known->value = value;
    known->region = b->region;
    append(b, (LaneInst){.op = LANE_SET, .bits = variable, .arg = {value}});
}

/* Control. */

static LaneRegion open_region(LaneBuilder *b, LaneOp op)
{
    LaneRegion id = b->regions.count;
    const Region *parent = current_region(b);
    Region region = {.parent = b->region,
                     .loop = op == LANE_LOOP ? id : parent->loop,
                     .depth = parent->depth + 1,
                     .is_open = true};
    ARRAY_PUSH(b->arena, &b->regions, region);
    b->region = id;
    append(b, (LaneInst){.op = op, .bits = id});
    return id;
}

static void close_region(LaneBuilder *b)
{
    assert(b->region > REGION_BODY);
    Region *region = current_region(b);
    region->is_left = false;
    append(b, (LaneInst){.op = LANE_END, .bits = b->region});
    region->is_open = false;
    b->region = region->parent;
    if (!current_region(b)->is_left) add_to_list(b, current_region(b), region->first, region->last);
}

LaneRegion lane_block(LaneBuilder *b)
{
    return open_region(b, LANE_BLOCK);
}

LaneRegion lane_loop(LaneBuilder *b)
{
    return open_region(b, LANE_LOOP);
}

void lane_if(LaneBuilder *b, LaneValue condition)
{
    lane_block(b);
    LaneRegion inner = lane_block(b);
    current_region(b)->is_inner = true;
    lane_break_unless(b, inner, condition);
}

void lane_else(LaneBuilder *b)
{
    assert(current_region(b)->is_inner);
    lane_break_if(b, current_region(b)->parent, lane_bool(b, true));
    close_region(b);
}

void lane_end(LaneBuilder *b)
{
    if (current_region(b)->is_inner) close_region(b);
    close_region(b);
}

static void leave(LaneBuilder *b, LaneRegion region, LaneValue condition, bool when)
{
    assert(b->regions.items[region].is_open && !lane_is_varying(b, condition));
    LaneValue negated = lane_negated_operand(b, condition);
    if (negated) {
        condition = negated;
        when = !when;
    }
    bool is_certain = lane_is_constant(b, condition);
    if (is_certain && is_constant_zero(b, condition) == when) return;
    LaneOp op = when ? LANE_BREAK_IF : LANE_BREAK_UNLESS;
    append(b, (LaneInst){.op = op, .bits = region, .arg = {condition}});
    current_region(b)->is_left |= is_certain;
}

void lane_break_if(LaneBuilder *b, LaneRegion region, LaneValue condition)
{
    leave(b, region, condition, true);
}

void lane_break_unless(LaneBuilder *b, LaneRegion region, LaneValue condition)
{
    leave(b, region, condition, false);
}

void lane_stop_if(LaneBuilder *b, LaneValue condition, LaneExit reason)
{
    assert(!lane_is_varying(b, condition));
    if (is_constant_zero(b, condition)) return;
    append(b, (LaneInst){.op = LANE_STOP_IF, .bits = reason, .arg = {condition}});
}

void lane_suspend_for(LaneBuilder *b, LaneExit reason)
{
    append(b, (LaneInst){.op = LANE_SUSPEND, .bits = reason});
}
