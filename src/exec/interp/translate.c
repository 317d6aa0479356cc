/* translate.c - from a lane program to steps, giving out registers in the same linear pass.
 *
 * A register is free again after its value's last use, and the one freed last is taken first, which
 * keeps the busy ones in the first-level cache.  Most copies vanish: a BITCAST shares its operand's
 * register, and a value lives in the variable that it is got from, or is about to be put in,
 * wherever nothing could tell. */
#include "exec/interp/interp.h"

enum { REGISTER_CLASSES = 4, STEPS_PER_INST = 2 };

typedef struct VariableState {
    uint32_t home;
    bool has_home;
    LaneValue busy_until; /* the last use of any value that lives in it */
    LaneValue seen_at;    /* while scanning: the nearest GET or SET */
} VariableState;

typedef struct RegionState {
    uint32_t top; /* of a loop: its first step */
    bool is_loop;
    uint32_t breaks; /* one more than the last jump to its end, whose `to` goes on likewise */
} RegionState;

typedef struct Translation {
    Arena scratch;
    const LaneInst *insts;
    Bytecode *code;
    Step *steps;
    uint32_t step_count;
    LaneValue *last_use;
    LaneValue *next_set;    /* for a GET or SET: the next SET of its variable, or the end */
    LaneValue *destination; /* for a value: a SET of it, with nothing in between that could tell */
    LaneValue *dying;       /* for an instruction: the first value that it frees... */
    LaneValue *dying_next;  /* ...and the rest */
    VariableState *variables;
    RegionState *regions;
    ARRAY(uint32_t) free[REGISTER_CLASSES];
} Translation;

static void find_next_sets(Translation *t, LaneValue end)
{
    for (LaneValue at = end - 1; at > 0; at--) {
        const LaneInst *inst = &t->insts[at];
        if (inst->op != LANE_GET && inst->op != LANE_SET) continue;
        VariableState *variable = &t->variables[inst->bits];
        t->next_set[at] = variable->seen_at ? variable->seen_at : end;
        if (inst->op == LANE_SET) variable->seen_at = at;
    }
}

static void find_destinations(Translation *t, LaneValue end)
{
    const LaneProgram *program = t->code->program;
    for (uint32_t i = 0; i < program->variable_count; i++)
        t->variables[i].seen_at = LANE_NONE;
    LaneValue last_branch = program->body - 1;
    for (LaneValue at = program->body; at < end; at++) {
        const LaneInst *inst = &t->insts[at];
        if (inst->op >= LANE_BLOCK && inst->op <= LANE_BREAK_UNLESS) last_branch = at;
        if (inst->op != LANE_GET && inst->op != LANE_SET) continue;
        VariableState *variable = &t->variables[inst->bits];
        LaneValue value = inst->arg[0];
        if (value > MAX(last_branch, variable->seen_at) && t->last_use[value] < t->next_set[at] &&
            t->insts[value].is_varying == program->variables[inst->bits].is_varying)
            t->destination[value] = at;
        variable->seen_at = at;
    }
}

/* Registers. */

static uint32_t register_class(LaneType type, bool is_varying)
{
    return 2 * (uint32_t)is_varying + lane_type_is_wide(type);
}

static uint32_t new_register(Translation *t, LaneType type, bool is_varying)
{
    uint32_t home = t->code->register_size;
    if (home > INT32_MAX / 2) heap_abandon(t->scratch.heap, OUTCOME_OUT_OF_MEMORY);
    t->code->register_size += interp_plane_size(is_varying) << lane_type_is_wide(type);
    return home;
}

static uint32_t variable_home(Translation *t, uint64_t number)
{
    VariableState *variable = &t->variables[number];
    LaneVariableInfo info = t->code->program->variables[number];
    if (!variable->has_home) variable->home = new_register(t, info.type, info.is_varying);
    variable->has_home = true;
    return variable->home;
}

static uint32_t share_variable(Translation *t, uint64_t number, LaneValue value)
{
    t->variables[number].busy_until = MAX(t->variables[number].busy_until, t->last_use[value]);
    return variable_home(t, number);
}

static uint32_t choose_home(Translation *t, LaneValue value)
{
    const LaneInst *inst = &t->insts[value];
    if (inst->op == LANE_BITCAST) return t->code->homes[inst->arg[0]];
    if (inst->op == LANE_GET && t->last_use[value] < t->next_set[value])
        return share_variable(t, inst->bits, value);
    const LaneInst *set = &t->insts[t->destination[value]];
    if (set->op == LANE_SET && t->variables[set->bits].busy_until <= value)
        return share_variable(t, set->bits, value);

    /* The body runs many times on what the set-up has left, so that is never freed. */
    LaneValue body = t->code->program->body;
    LaneValue last = t->last_use[value];
    if (value >= body || last < body) {
        t->dying_next[value] = t->dying[last];
        t->dying[last] = value;
    }
    uint32_t kind = register_class(inst->type, inst->is_varying);
    if (t->free[kind].count) return ARRAY_POP(&t->free[kind]);
    return new_register(t, inst->type, inst->is_varying);
}

static void free_registers(Translation *t, LaneValue at)
{
    for (LaneValue value = t->dying[at]; value; value = t->dying_next[value]) {
        uint32_t kind = register_class(t->insts[value].type, t->insts[value].is_varying);
        ARRAY_PUSH(&t->scratch, &t->free[kind], t->code->homes[value]);
    }
    t->dying[at] = LANE_NONE;
}

/* Steps. */

static void set_operand(const Translation *t, Step *step, uint32_t i, uint32_t home, bool varies)
{
    step->from[i] = home;
    step->stride[i] = varies ? t->code->executor.vector_size : 0;
}

static Step *add_step(Translation *t, uint32_t code, LaneValue at)
{
    const LaneInst *inst = &t->insts[at];
    Step *step = &t->steps[t->step_count++];
    *step = (Step){.code = (uint8_t)code,
                   .is_varying = inst->is_varying,
                   .to = t->code->homes[at],
                   .inst = at};
    for (uint32_t i = 0; i < COUNT_OF(step->from) && inst->arg[i]; i++)
        set_operand(t, step, i, t->code->homes[inst->arg[i]], t->insts[inst->arg[i]].is_varying);
    return step;
}

/* Moves a step that treats each plane alike on to the high ones of the first `count` operands. */
static void move_to_high_planes(Step *step, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        step->from[i] += interp_plane_size(step->stride[i]);
}

static void repeat_for_high_planes(Translation *t, uint32_t operand_count)
{
    Step *step = &t->steps[t->step_count++];
    *step = step[-1];
    step->to += interp_plane_size(step->is_varying);
    move_to_high_planes(step, operand_count);
}

static void add_variable_copy(Translation *t, LaneValue at)
{
    const LaneInst *inst = &t->insts[at];
    LaneVariableInfo info = t->code->program->variables[inst->bits];
    uint32_t home = variable_home(t, inst->bits);
    if (home == t->code->homes[inst->op == LANE_GET ? at : inst->arg[0]]) return;
    Step *step = add_step(t, STEP_COPY, at);
    step->is_varying = info.is_varying;
    if (inst->op == LANE_GET)
        set_operand(t, step, 0, home, info.is_varying);
    else
        step->to = home;
    if (lane_type_is_wide(info.type)) repeat_for_high_planes(t, 1);
}

static void add_control(Translation *t, LaneValue at)
{
    const LaneInst *inst = &t->insts[at];
    RegionState *region = &t->regions[inst->bits];
    if (inst->op == LANE_LOOP) {
        *region = (RegionState){.top = t->step_count, .is_loop = true};
    } else if (inst->op == LANE_END) {
        if (region->is_loop) add_step(t, STEP_JUMP, at)->to = region->top;
        while (region->breaks) {
            Step *jump = &t->steps[region->breaks - 1];
            region->breaks = jump->to;
            jump->to = t->step_count;
        }
    } else if (inst->op != LANE_BLOCK) {
        add_step(t, inst->op == LANE_BREAK_IF ? STEP_JUMP_IF : STEP_JUMP_UNLESS, at)->to =
            region->breaks;
        region->breaks = t->step_count;
    }
}

static uint32_t arithmetic_code(const LaneInst *inst, LaneType from)
{
    if (!lane_op_has(inst->op, LANE_FOLDS) || lane_type_is_wide(inst->type)) return STEP_GENERAL;

    if (from == LANE_I64 && inst->type == LANE_I32) return STEP_COPY;
    if (lane_type_is_wide(from)) return STEP_GENERAL;
    if (inst->op == LANE_UCONVERT) return from == LANE_I32 ? STEP_UNSIGNED_TO_FLOAT : STEP_GENERAL;
    if (inst->op == LANE_CONVERT) return from == LANE_F32 ? STEP_TO_INT : STEP_TO_FLOAT;
    return (from == LANE_F32 ? STEP_FLOAT : STEP_INT) + inst->op;
}

static void add_instruction(Translation *t, LaneValue at)
{
    const LaneInst *inst = &t->insts[at];
    switch (inst->op) {
    case LANE_BITCAST: break;
    case LANE_GET:
    case LANE_SET: add_variable_copy(t, at); break;
    case LANE_BLOCK:
    case LANE_LOOP:
    case LANE_END:
    case LANE_BREAK_IF:
    case LANE_BREAK_UNLESS: add_control(t, at); break;
    case LANE_STOP_IF: add_step(t, STEP_STOP_IF, at); break;
    case LANE_SUSPEND: add_step(t, STEP_RETURN, at); break;
    case LANE_ANY: add_step(t, STEP_ANY, at); break;
    case LANE_HIGH: move_to_high_planes(add_step(t, STEP_COPY, at), 1); break;
    case LANE_SELECT:
    case LANE_QUAD:
        add_step(t, inst->op == LANE_QUAD ? STEP_QUAD : STEP_INT + LANE_SELECT, at);
        if (lane_type_is_wide(inst->type)) repeat_for_high_planes(t, inst->op == LANE_QUAD ? 1 : 2);
        break;
    default: add_step(t, arithmetic_code(inst, t->insts[inst->arg[0]].type), at);
    }
}

#define MIX(code, a, b, c) ((code) << 3 | (a) << 2 | (b) << 1 | (c))

/* Its own code, unless common.def has a faster one. */
static uint8_t fastest_code(const Step *step)
{
    switch (MIX(step->code, step->stride[0] != 0, step->stride[1] != 0, step->stride[2] != 0)) {
#define COMMON(run, op, a, b, c, ...)                                                              \
    case MIX(STEP_##run + LANE_##op, a, b, c):                                                     \
        return COMMON_STEP(run, op, a, b, c);
#include "exec/interp/common.def"
#undef COMMON
    default: return step->code;
    }
}

/* A result may take the register of an operand that dies: no step reads a lane after writing it. */
static void translate_range(Translation *t, LaneValue begin, LaneValue end)
{
    for (LaneValue at = begin; at < end; at++) {
        free_registers(t, at);
        if (t->insts[at].type != LANE_VOID) t->code->homes[at] = choose_home(t, at);
        add_instruction(t, at);
        free_registers(t, at);
    }
    add_step(t, STEP_RETURN, LANE_NONE);
}

Bytecode *interp_translate(Arena *arena, const LaneProgram *program, LaneValue end,
                           Executor executor)
{
    Bytecode *code = ARENA_NEW(arena, Bytecode);
    code->program = program;
    code->executor = executor;
    code->homes = ARENA_NEW_N(arena, uint32_t, program->count);

    Translation t = {.scratch = arena_open(arena->heap), .insts = program->insts, .code = code};
    t.steps = ARENA_TAKE_N(&t.scratch, Step, STEPS_PER_INST * ((size_t)end + 1));
    t.last_use = lane_last_uses(&t.scratch, program);
    t.next_set = ARENA_NEW_N(&t.scratch, LaneValue, program->count);
    t.destination = ARENA_NEW_N(&t.scratch, LaneValue, program->count);
    t.dying = ARENA_NEW_N(&t.scratch, LaneValue, program->count);
    t.dying_next = ARENA_NEW_N(&t.scratch, LaneValue, program->count);
    t.variables = ARENA_NEW_N(&t.scratch, VariableState, program->variable_count);
    t.regions = ARENA_NEW_N(&t.scratch, RegionState, program->region_count);
    find_next_sets(&t, end);
    find_destinations(&t, end);

    translate_range(&t, 1, program->body);
    uint32_t body = t.step_count;
    translate_range(&t, program->body, end);
    for (Step *step = t.steps; step < t.steps + t.step_count; step++)
        step->code = fastest_code(step);
    code->steps = arena_copy(arena, t.steps, t.step_count * sizeof(Step));
    code->body = code->steps + body;
    arena_close(&t.scratch);
    return code;
}
