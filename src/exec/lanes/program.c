/* program.c - the table of lane operations, the text form of a program, and its live ranges. */
#include "exec/lanes/program.h"

#include <inttypes.h>

const LaneOpInfo LANE_OP_TABLE[LANE_OP_COUNT] = {
    {0, LANE_RESULT_NONE, 0, "NOP"},
#define LANE_OP(id, args, result, flags) {args, LANE_RESULT_##result, flags, #id},
#include "exec/lanes/ops.def"
#undef LANE_OP
};

static const char TYPE_NAMES[][8] = {"", "bool", "i32", "f32", "i64", "f64", "pointer"};

void lane_program_dump(Text *out, const LaneProgram *program)
{
    size_t depth = 0;
    for (LaneValue value = 1; value < program->count; value++) {
        const LaneInst *inst = &program->insts[value];
        if (value == program->body) text_add(out, "body:\n");
        if (inst->op == LANE_END) depth--;
        text_add_repeated(out, ' ', 2 * depth + 2);
        if (inst->type != LANE_VOID)
            text_format(out, "%s%s %%%" PRIu32 " = ", inst->is_varying ? "" : "uniform ",
                        TYPE_NAMES[inst->type], value);
        text_add(out, LANE_OP_TABLE[inst->op].name);
        for (uint32_t i = 0; i < LANE_OP_TABLE[inst->op].arg_count; i++)
            text_format(out, " %%%" PRIu32, inst->arg[i]);
        if (inst->op == LANE_CONSTANT || inst->op >= LANE_GET || inst->bits)
            text_format(out, " #%" PRIx64, inst->bits);
        text_add_char(out, '\n');
        if (inst->op == LANE_BLOCK || inst->op == LANE_LOOP) depth++;
    }
}

LaneValue *lane_last_uses(Arena *arena, const LaneProgram *program)
{
    LaneValue *last = ARENA_NEW_N(arena, LaneValue, program->count);
    LaneValue *starts = ARENA_NEW_N(arena, LaneValue, program->region_count); /* of loops */
    LaneValue *open_ends = ARENA_TAKE_N(arena, LaneValue, program->region_count);
    uint32_t depth = 0;
    for (LaneValue at = program->body; at < program->count; at++)
        if (program->insts[at].op == LANE_LOOP) starts[program->insts[at].bits] = at;

    for (LaneValue at = program->count - 1; at > 0; at--) {
        const LaneInst *inst = &program->insts[at];
        if (inst->op == LANE_END && starts[inst->bits]) open_ends[depth++] = at;
        if (inst->op == LANE_LOOP) depth--;
        last[at] = MAX(last[at], at);
        for (uint32_t i = 0; i < LANE_OP_TABLE[inst->op].arg_count; i++) {
            LaneValue arg = inst->arg[i];
            LaneValue use = inst->op == LANE_BITCAST ? last[at] : at;
            for (uint32_t d = depth; d-- && starts[program->insts[open_ends[d]].bits] > arg;)
                use = MAX(use, open_ends[d]);
            last[arg] = MAX(last[arg], use);
        }
    }
    return last;
}
