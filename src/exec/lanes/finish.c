/* finish.c - turns a builder's lists into a program, without what nothing needs.
 *
 * Stores, stops and loops are needed.  So are the operands of what is needed, the region that holds
 * it, every break to the end of such a region, and every SET of a variable that a needed GET reads.
 * Each instruction is visited once. */
#include "exec/lanes/builder.h"

#include <assert.h>

typedef struct Liveness {
    const LaneBuilder *b;
    LaneValue *renamed; /* at first, only whether it is needed */
    LaneValue *pending;
    uint32_t pending_count;
    /* Lists, linked by `sibling`, of what becomes needed along with a region or a variable. */
    LaneValue *of_region;
    LaneValue *of_variable;
    LaneValue *sibling;
} Liveness;

static void need(Liveness *live, LaneValue value)
{
    if (live->renamed[value]) return;
    live->renamed[value] = true;
    live->pending[live->pending_count++] = value;
}

static void need_list(Liveness *live, LaneValue *list)
{
    for (; *list; *list = live->sibling[*list])
        need(live, *list);
}

static void enlist(Liveness *live, LaneValue *list, LaneValue value)
{
    live->sibling[value] = *list;
    *list = value;
}

static void find_roots(Liveness *live)
{
    const LaneBuilder *b = live->b;
    for (LaneValue at = b->regions.items[REGION_BODY].first; at; at = b->next.items[at]) {
        const LaneInst *inst = &b->insts.items[at];
        switch (inst->op) {
        case LANE_SET: enlist(live, &live->of_variable[inst->bits], at); break;
        case LANE_BLOCK:
        case LANE_END:
        case LANE_BREAK_IF:
        case LANE_BREAK_UNLESS: enlist(live, &live->of_region[inst->bits], at); break;
        default:
            if (lane_op_has(inst->op, LANE_ACTS)) need(live, at);
        }
    }
}

static void propagate(Liveness *live)
{
    const LaneBuilder *b = live->b;
    while (live->pending_count) {
        const LaneInst *inst = &b->insts.items[live->pending[--live->pending_count]];
        for (uint32_t i = 0; i < LANE_OP_TABLE[inst->op].arg_count; i++)
            need(live, inst->arg[i]);
        need_list(live, &live->of_region[inst->region]);
        if (inst->op == LANE_GET) need_list(live, &live->of_variable[inst->bits]);
        if (inst->op == LANE_END)
            need_list(live, &live->of_region[b->regions.items[inst->region].parent]);
    }
}

static void copy_region(const Liveness *live, LaneRegion region, LaneProgram *program,
                        LaneInst *insts)
{
    const LaneBuilder *b = live->b;
    for (LaneValue at = b->regions.items[region].first; at; at = b->next.items[at]) {
        if (!live->renamed[at]) continue;
        LaneInst *inst = &insts[program->count];
        *inst = b->insts.items[at];
        for (uint32_t i = 0; i < LANE_OP_TABLE[inst->op].arg_count; i++)
            inst->arg[i] = live->renamed[inst->arg[i]];
        program->suspends |= inst->op == LANE_SUSPEND;
        live->renamed[at] = program->count++;
    }
}

const LaneProgram *lane_finish(LaneBuilder *b, Arena *arena)
{
    assert(b->region == REGION_BODY);
    Arena scratch = arena_open(b->arena->heap);
    Liveness live = {
        .b = b,
        .renamed = ARENA_NEW_N(&scratch, LaneValue, b->insts.count),
        .pending = ARENA_TAKE_N(&scratch, LaneValue, b->insts.count),
        .of_region = ARENA_NEW_N(&scratch, LaneValue, b->regions.count),
        .of_variable = ARENA_NEW_N(&scratch, LaneValue, b->variables.count),
        .sibling = ARENA_TAKE_N(&scratch, LaneValue, b->insts.count),
    };
    find_roots(&live);
    propagate(&live);

    uint32_t count = 1;
    ARRAY_FOR(value, &b->insts)
        count += live.renamed[value];
    LaneInst *insts = ARENA_TAKE_N(arena, LaneInst, count);
    insts[0] = (LaneInst){0};
    LaneProgram *program = ARENA_NEW(arena, LaneProgram);
    *program = (LaneProgram){
        .width = b->width,
        .insts = insts,
        .count = 1,
        .variables =
            arena_copy(arena, b->variables.items, b->variables.count * sizeof(LaneVariableInfo)),
        .variable_count = b->variables.count,
        .region_count = b->regions.count,
        .scratch_size = b->scratch_size,
        .data = arena_copy(arena, b->data.items, b->data.count),
    };
    copy_region(&live, REGION_SETUP, program, insts);
    program->body = program->count;
    copy_region(&live, REGION_BODY, program, insts);
    arena_close(&scratch);
    return program;
}
