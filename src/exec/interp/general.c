/* general.c - the interpreter's instructions that have no vector code: sources, memory, and the
 * rarer arithmetic.  One copy serves every vector width. */
#include "exec/interp/interp.h"
#include "exec/lanes/evaluate.h"

/* A register, seen as words. */
typedef struct Words {
    uint32_t *low;
    uint32_t *high;     /* NULL unless the value has 64 bits */
    uint32_t lane_mask; /* 0 if it is uniform */
} Words;

enum { UNIFORM_WORDS = UNIFORM_PLANE_SIZE / 4 };

static Words words_of(const Machine *machine, LaneValue value)
{
    const LaneInst *inst = &machine->code->program->insts[value];
    uint32_t *low = (uint32_t *)(machine->registers + machine->code->homes[value]);
    uint32_t *high = low + interp_plane_size(inst->is_varying) / sizeof *low;
    return (Words){low, lane_type_is_wide(inst->type) ? high : NULL,
                   inst->is_varying ? INTERP_LANES - 1 : 0};
}

static uint64_t read_lane(Words words, uint32_t lane)
{
    lane &= words.lane_mask;
    return words.low[lane] | (words.high ? (uint64_t)words.high[lane] << 32 : 0);
}

uint64_t interp_uniform_bits(const Machine *machine, LaneValue value)
{
    return read_lane(words_of(machine, value), 0);
}

static void write_lane(Words words, uint32_t lane, uint64_t bits)
{
    words.low[lane] = (uint32_t)bits;
    if (words.high) words.high[lane] = (uint32_t)(bits >> 32);
}

static void write_uniform(Words words, uint64_t bits)
{
    for (uint32_t i = 0; i < UNIFORM_WORDS; i++)
        words.low[i] = (uint32_t)bits;
    for (uint32_t i = 0; words.high && i < UNIFORM_WORDS; i++)
        words.high[i] = (uint32_t)(bits >> 32);
}

static uint64_t read_memory(const unsigned char *address, uint32_t size)
{
    uint16_t half;
    uint32_t word;
    uint64_t pair;
    switch (size) {
    case 1: return *address;
    case 2: memcpy(&half, address, sizeof half); return half;
    case 4: memcpy(&word, address, sizeof word); return word;
    default: memcpy(&pair, address, sizeof pair); return pair;
    }
}

static void write_memory(unsigned char *address, uint32_t size, uint64_t bits)
{
    switch (size) {
    case 1: *address = (unsigned char)bits; break;
    case 2: memcpy(address, &(uint16_t){(uint16_t)bits}, size); break;
    case 4: memcpy(address, &(uint32_t){(uint32_t)bits}, size); break;
    default: memcpy(address, &bits, sizeof bits);
    }
}

/* The two common sizes have loops of their own, since textures are read with these. */
static void gather(Words to, const unsigned char *base, const uint32_t *offsets, uint32_t size)
{
    if (size == 4) {
        for (uint32_t lane = 0; lane < INTERP_LANES; lane++)
            to.low[lane] = (uint32_t)read_memory(base + offsets[lane], 4);
    } else if (to.high) {
        for (uint32_t lane = 0; lane < INTERP_LANES; lane++)
            write_lane(to, lane, read_memory(base + offsets[lane], 8));
    } else {
        for (uint32_t lane = 0; lane < INTERP_LANES; lane++)
            to.low[lane] = (uint32_t)read_memory(base + offsets[lane], size);
    }
}

static void move_lanes(Words words, unsigned char *address, uint32_t size, bool stores)
{
    if (size == 4 && words.lane_mask) {
        memcpy(stores ? (void *)address : words.low, stores ? (void *)words.low : address,
               VARYING_PLANE_SIZE);
        return;
    }
    for (uint32_t lane = 0; lane < INTERP_LANES; lane++, address += size) {
        if (stores)
            write_memory(address, size, read_lane(words, lane));
        else
            write_lane(words, lane, read_memory(address, size));
    }
}

/* Moves two pixels at a time, which are neighbours both in memory and among the lanes. */
static void store_block(Words words, unsigned char *corner, Words stride)
{
    ptrdiff_t row_size = (int32_t)*stride.low;
    for (uint32_t row = 0; row < lane_block_rows(INTERP_LANES); row++, corner += row_size) {
        uint32_t first = (row & 1) << 1 | (row & 2) << 2 | (row & 4) << 3;
        for (uint32_t pair = 0; pair < lane_block_columns(INTERP_LANES) / 2; pair++) {
            uint32_t lane = first | (pair & 1) << 2 | (pair & 2) << 3;
            memcpy(corner + 8 * pair, &words.low[lane & words.lane_mask], 8);
        }
    }
}

static void scatter(const LaneInst *inst, unsigned char *base, const Words *args)
{
    uint32_t size = lane_type_size(inst->format);
    for (uint32_t lane = 0; lane < INTERP_LANES; lane++)
        if (read_lane(args[3], lane))
            write_memory(base + read_lane(args[1], lane), size, read_lane(args[2], lane));
}

static void run_atomic(const LaneInst *inst, Words to, unsigned char *base, const Words *args)
{
    for (uint32_t lane = 0; lane < INTERP_LANES; lane++) {
        uint64_t old = 0;
        if (read_lane(args[3], lane))
            old = lane_evaluate_atomic(base + read_lane(args[1], lane), inst->type,
                                       (uint32_t)inst->bits, read_lane(args[2], lane),
                                       read_lane(args[4], lane));
        write_lane(to, lane, old);
    }
}

static void access_memory(const LaneInst *inst, Words to, const Words *args)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): registers hold pointers as words */
    unsigned char *base = (unsigned char *)(uintptr_t)read_lane(args[0], 0);
    uint32_t offset = *args[1].low;
    uint32_t size = lane_type_size(inst->format);
    switch (inst->op) {
    case LANE_OFFSET: write_uniform(to, (uintptr_t)base + (uintptr_t)(int32_t)offset); break;
    case LANE_LOAD: write_uniform(to, read_memory(base + offset, size)); break;
    case LANE_GATHER: gather(to, base, args[1].low, size); break;
    case LANE_LOAD_LANES: move_lanes(to, base + offset, size, false); break;
    case LANE_STORE: write_memory(base + offset, size, read_lane(args[2], 0)); break;
    case LANE_SCATTER: scatter(inst, base, args); break;
    case LANE_STORE_LANES: move_lanes(args[2], base + offset, size, true); break;
    case LANE_STORE_BLOCK: store_block(args[2], base + (int32_t)offset, args[3]); break;
    default: run_atomic(inst, to, base, args);
    }
}

static void evaluate_lanes(const LaneInst *inst, LaneType from, Words to, const Words *args)
{
    for (uint32_t lane = 0; lane <= to.lane_mask; lane++) {
        const uint64_t bits[3] = {read_lane(args[0], lane), read_lane(args[1], lane),
                                  read_lane(args[2], lane)};
        uint64_t result = lane_evaluate(inst->op, inst->type, from, bits);
        if (to.lane_mask)
            write_lane(to, lane, result);
        else
            write_uniform(to, result);
    }
}

void interp_general(const Machine *machine, LaneValue value)
{
    const LaneProgram *program = machine->code->program;
    const LaneInst *inst = &program->insts[value];
    Words to = words_of(machine, value);
    switch (inst->op) {
    case LANE_CONSTANT: write_uniform(to, inst->bits); return;
    case LANE_DRAW: write_uniform(to, (uintptr_t)machine->draw); return;
    case LANE_CALL: write_uniform(to, (uintptr_t)machine->call); return;
    case LANE_DATA: write_uniform(to, (uintptr_t)(program->data + inst->bits)); return;
    case LANE_SCRATCH: write_uniform(to, (uintptr_t)(machine->scratch + inst->bits)); return;
    case LANE_INDEX:
        for (uint32_t lane = 0; lane < INTERP_LANES; lane++)
            to.low[lane] = lane;
        return;
    default: break;
    }
    Words args[LANE_MAX_ARGS] = {words_of(machine, inst->arg[0])};
    for (uint32_t i = 1; i < LANE_MAX_ARGS; i++)
        args[i] = inst->arg[i] ? words_of(machine, inst->arg[i]) : args[0];
    if (lane_op_has(inst->op, LANE_FOLDS))
        evaluate_lanes(inst, program->insts[inst->arg[0]].type, to, args);
    else
        access_memory(inst, to, args);
}
