/* interp.h - the interpreter: a lane program as steps on registers of 64 lanes.
 *
 * A register is an offset into the frame.  A varying one holds a 32-bit word for each lane.  A
 * uniform one holds a single vector, filled with its word, which a step reads again and again with
 * a stride of zero; so one handler serves every mix of operands, and constants take little cache.
 * A 64-bit value is two such planes in a row: the low words, then the high. */
#ifndef SHALE_EXEC_INTERP_INTERP_H
#define SHALE_EXEC_INTERP_INTERP_H

#include "exec/lanes/program.h"

enum {
    INTERP_LANES = 64,
    UNIFORM_PLANE_SIZE = 32,
    VARYING_PLANE_SIZE = 4 * INTERP_LANES,
};

#define COMMON_STEP(run, op, a, b, c) STEP_##run##_##op##_##a##b##c

typedef enum StepCode {
    STEP_GENERAL, /* interp_general() runs the instruction */
    STEP_JUMP,
    STEP_JUMP_IF,
    STEP_JUMP_UNLESS,
    STEP_STOP_IF,
    STEP_RETURN,
    STEP_ANY,
    STEP_QUAD,
    STEP_COPY,
    STEP_TO_FLOAT,
    STEP_UNSIGNED_TO_FLOAT,
    STEP_TO_INT,
    /* These two start runs that are indexed by LaneOp, for 32-bit operands. */
    STEP_FLOAT,
    STEP_INT = STEP_FLOAT + LANE_QUAD,
    STEP_BEFORE_COMMON = STEP_INT + LANE_QUAD,
#define COMMON(run, op, a, b, c, ...) COMMON_STEP(run, op, a, b, c),
#include "exec/interp/common.def"
#undef COMMON
} StepCode;

typedef struct Step {
    uint8_t code; /* StepCode */
    bool is_varying;
    uint8_t stride[3]; /* bytes from one vector of each operand to the next */
    uint32_t to;       /* a register; for a jump, a step */
    uint32_t from[3];
    LaneValue inst;
} Step;

typedef struct Bytecode Bytecode;

typedef struct Machine {
    const Bytecode *code;
    unsigned char *registers;
    unsigned char *scratch;
    const void *draw;
    void *call;
    const atomic_int *halt;
} Machine;

/* Runs from `step` on, and returns the step that has ended the run. */
typedef const Step *Execute(const Machine *machine, const Step *step);

typedef struct Executor {
    Execute *execute;
    uint8_t vector_size;
} Executor;

struct Bytecode {
    const LaneProgram *program;
    Executor executor;
    const Step *steps; /* the set-up starts here */
    const Step *body;
    uint32_t *homes; /* the register of each value */
    uint32_t register_size;
};

Executor interp_portable_executor(void);
Executor interp_best_executor(void);

/* Translates the instructions before `end`, which is the program's `body` or its `count`. */
NEVER_NULL Bytecode *interp_translate(Arena *arena, const LaneProgram *program, LaneValue end,
                                      Executor executor);

/* Runs an instruction that has no vector code, a lane at a time. */
void interp_general(const Machine *machine, LaneValue value);

uint64_t interp_uniform_bits(const Machine *machine, LaneValue value);

static inline uint32_t interp_plane_size(bool is_varying)
{
    return is_varying ? VARYING_PLANE_SIZE : UNIFORM_PLANE_SIZE;
}

#endif
