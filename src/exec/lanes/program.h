/* program.h - the lane IR: what both engines run.
 *
 * A program works on a batch of `width` lanes at once.  Each value is a scalar in every lane, and
 * is either uniform (the same in all lanes, so it is computed once) or varying.  Operations ignore
 * masks and run in all lanes; a mask is an ordinary boolean value that selects and stores are
 * given.
 *
 * Control is real branches on uniform conditions.  A BLOCK runs once and a LOOP repeats, each until
 * a break leaves it.  A value is visible to the end of the region that holds it, so what outlives a
 * region, or a round of a loop, goes through a variable.
 *
 * The instructions before `body` are the set-up, which runs once for a draw.  It is straight-line
 * and uniform, and its values are visible everywhere. */
#ifndef SHALE_EXEC_LANES_PROGRAM_H
#define SHALE_EXEC_LANES_PROGRAM_H

#include "base/source.h"
#include "base/text.h"

typedef enum LaneType {
    LANE_VOID,
    LANE_BOOL,
    LANE_I32,
    LANE_F32,
    LANE_I64,
    LANE_F64,
    LANE_POINTER, /* always uniform */
    LANE_U8,      /* these two exist only in memory: their values are I32 */
    LANE_U16,
} LaneType;

typedef enum LaneOp {
    LANE_NOP,
#define LANE_OP(id, ...) LANE_##id,
#include "exec/lanes/ops.def"
#undef LANE_OP
    LANE_OP_COUNT
} LaneOp;

typedef enum LaneResult {
    LANE_RESULT_NONE,
    LANE_RESULT_SAME, /* the first operand's type */
    LANE_RESULT_BOOL,
    LANE_RESULT_GIVEN,
} LaneResult;

typedef enum LaneOpFlag {
    LANE_FOLDS = 1 << 0,    /* each lane's result follows from that lane's operands */
    LANE_COMMUTES = 1 << 1, /* in its first two operands */
    LANE_VARIES = 1 << 2,   /* whatever its operands */
    LANE_READS = 1 << 3,
    LANE_ACTS = 1 << 4, /* kept even if nothing uses it */
} LaneOpFlag;

typedef struct LaneOpInfo {
    uint8_t arg_count;
    LaneResult result : 8;
    uint8_t flags; /* LaneOpFlag */
    char name[13];
} LaneOpInfo;

extern const LaneOpInfo LANE_OP_TABLE[LANE_OP_COUNT];

/* Why a kernel has returned. */
typedef enum LaneExit {
    LANE_FINISHED,
    LANE_SUSPENDED,
    LANE_PROBED, /* also suspended, but for an observer and not at a barrier */
    LANE_OUT_OF_STEPS,
    LANE_BARRIER_MISSED,
} LaneExit;

/* Names an instruction. */
typedef uint32_t LaneValue;
#define LANE_NONE ((LaneValue)0)

enum { LANE_MAX_ARGS = 5, LANE_MIN_WIDTH = 8, LANE_MAX_WIDTH = 64 };

enum { LANE_GATHER_RARE = 1 }; /* as `bits`: it seldom runs, so short code beats fast code */

typedef struct LaneInst {
    LaneOp op : 8;
    LaneType type : 8;
    LaneType format : 8;
    bool is_varying;
    SourcePos pos;
    uint64_t bits; /* see ops.def; a true constant has the low 32 set */
    LaneValue arg[LANE_MAX_ARGS];
    uint32_t region; /* that holds it */
} LaneInst;

typedef struct LaneVariableInfo {
    LaneType type : 8;
    bool is_varying;
} LaneVariableInfo;

typedef struct LaneProgram {
    uint32_t width;
    const LaneInst *insts; /* in the order that they run, from 1 on */
    uint32_t count;
    LaneValue body;
    const LaneVariableInfo *variables;
    uint32_t variable_count;
    uint32_t region_count;
    uint32_t scratch_size;
    const unsigned char *data;
    bool suspends;
} LaneProgram;

void lane_program_dump(Text *out, const LaneProgram *program);

/* For each value, the last instruction that needs it or a BITCAST of it: its last user, or the END
 * of a loop that uses it but does not hold it. */
NEVER_NULL LaneValue *lane_last_uses(Arena *arena, const LaneProgram *program);

static inline bool lane_op_has(LaneOp op, unsigned flags)
{
    return LANE_OP_TABLE[op].flags & flags;
}

static inline bool lane_type_is_float(LaneType type)
{
    return type == LANE_F32 || type == LANE_F64;
}

static inline bool lane_type_is_wide(LaneType type)
{
    return type >= LANE_I64 && type <= LANE_POINTER;
}

/* The bits that a value of this type has. */
static inline uint64_t lane_type_mask(LaneType type)
{
    return lane_type_is_wide(type) ? UINT64_MAX : UINT32_MAX;
}

/* Bytes in memory. */
static inline uint32_t lane_type_size(LaneType type)
{
    if (type == LANE_POINTER) return sizeof(void *);
    return type == LANE_U8 ? 1 : type == LANE_U16 ? 2 : lane_type_is_wide(type) ? 8 : 4;
}

/* A batch of fragments is a block of 4x2, 4x4, 8x4 or 8x8 pixels.  Each four lanes are a quad, in
 * the order (0, 0), (1, 0), (0, 1), (1, 1), and each eight are two quads side by side. */
static inline uint32_t lane_block_columns(uint32_t width)
{
    return width < 32 ? 4 : 8;
}

static inline uint32_t lane_block_rows(uint32_t width)
{
    return width / lane_block_columns(width);
}

static inline uint32_t lane_column(uint32_t lane)
{
    return (lane & 1) | (lane >> 1 & 2) | (lane >> 2 & 4);
}

static inline uint32_t lane_row(uint32_t lane)
{
    return (lane >> 1 & 1) | (lane >> 2 & 2) | (lane >> 3 & 4);
}

#endif
