/* build.h - the builder of lane programs.
 *
 * It folds constants, reuses equal values, moves what a loop does not change out of it and what a
 * draw does not change into the set-up, and in the end drops what nothing uses.  So callers emit
 * the general case plainly.  No rule changes a bit of a result.  Uniform and varying values mix.
 *
 *     LaneBuilder *b = lane_builder_new(arena, width);
 *     LaneVariable x = lane_variable(b, lane_int(b, 0), LANE_UNIFORM);
 *     LaneRegion span = lane_loop(b);
 *     lane_break_unless(b, span, lane_less(b, lane_get(b, x), end));
 *     ...
 *     lane_set(b, x, lane_add(b, lane_get(b, x), lane_uint(b, width)));
 *     lane_end(b);
 *     const LaneProgram *program = lane_finish(b, arena);
 *
 * C leaves the order of a call's arguments open.  That cannot change a result, as long as no more
 * than one of them stores, sets or branches. */
#ifndef SHALE_EXEC_LANES_BUILD_H
#define SHALE_EXEC_LANES_BUILD_H

#include "exec/lanes/program.h"
#include "lang/builtin.h"

typedef struct LaneBuilder LaneBuilder;

/* `width` is a power of two: the one that the engine asks for, in exec/kernel.h. */
NEVER_NULL LaneBuilder *lane_builder_new(Arena *arena, uint32_t width);

/* The program is put in `arena`, so the builder's own may then be closed. */
NEVER_NULL const LaneProgram *lane_finish(LaneBuilder *b, Arena *arena);

uint32_t lane_width(const LaneBuilder *b);
uint32_t lane_size(const LaneBuilder *b); /* instructions so far */
Arena *lane_arena(const LaneBuilder *b);

/* The instructions that follow come from this place in the source. */
void lane_set_position(LaneBuilder *b, SourcePos pos);

/* Valid until the next instruction is built. */
const LaneInst *lane_inst(const LaneBuilder *b, LaneValue value);

static inline LaneType lane_type(const LaneBuilder *b, LaneValue value)
{
    return lane_inst(b, value)->type;
}

static inline bool lane_is_varying(const LaneBuilder *b, LaneValue value)
{
    return lane_inst(b, value)->is_varying;
}

static inline bool lane_is_constant(const LaneBuilder *b, LaneValue value)
{
    return lane_inst(b, value)->op == LANE_CONSTANT;
}

/* What a constant of 32 bits holds. */
uint32_t lane_known_uint(const LaneBuilder *b, LaneValue constant);

/* Sources. */

LaneValue lane_constant(LaneBuilder *b, LaneType type, uint64_t bits);
LaneValue lane_bool(LaneBuilder *b, bool value);
LaneValue lane_int(LaneBuilder *b, int32_t value);
LaneValue lane_uint(LaneBuilder *b, uint32_t value);
LaneValue lane_float(LaneBuilder *b, float value);
LaneValue lane_number(LaneBuilder *b, LaneType type, double value); /* of any type of number */

LaneValue lane_index(LaneBuilder *b);        /* from 0 to width - 1 */
LaneValue lane_block_column(LaneBuilder *b); /* lane_column() and lane_row() of that */
LaneValue lane_block_row(LaneBuilder *b);

LaneValue lane_draw(LaneBuilder *b); /* the pointer given to kernel_begin() */
LaneValue lane_call(LaneBuilder *b); /* the pointer given to kernel_run() */
LaneValue lane_data(LaneBuilder *b, const void *bytes, uint32_t size); /* a copy, to be read */
LaneValue lane_scratch(LaneBuilder *b, uint32_t size); /* unset memory in the kernel's frame */

/* Arithmetic: see ops.def.  Both operands have one type. */

LaneValue lane_unary(LaneBuilder *b, LaneOp op, LaneValue x);
LaneValue lane_binary(LaneBuilder *b, LaneOp op, LaneValue x, LaneValue y);
LaneValue lane_ternary(LaneBuilder *b, LaneOp op, LaneValue x, LaneValue y, LaneValue z);
LaneValue lane_cast(LaneBuilder *b, LaneOp op, LaneType type, LaneValue x);

LaneValue lane_add(LaneBuilder *b, LaneValue x, LaneValue y);
LaneValue lane_sub(LaneBuilder *b, LaneValue x, LaneValue y);
LaneValue lane_mul(LaneBuilder *b, LaneValue x, LaneValue y);
LaneValue lane_div(LaneBuilder *b, LaneValue x, LaneValue y);
LaneValue lane_min(LaneBuilder *b, LaneValue x, LaneValue y);
LaneValue lane_max(LaneBuilder *b, LaneValue x, LaneValue y);
LaneValue lane_umin(LaneBuilder *b, LaneValue x, LaneValue y);
LaneValue lane_and(LaneBuilder *b, LaneValue x, LaneValue y);
LaneValue lane_or(LaneBuilder *b, LaneValue x, LaneValue y);
LaneValue lane_xor(LaneBuilder *b, LaneValue x, LaneValue y);
LaneValue lane_and_not(LaneBuilder *b, LaneValue x, LaneValue y);
LaneValue lane_equal(LaneBuilder *b, LaneValue x, LaneValue y);
LaneValue lane_not_equal(LaneBuilder *b, LaneValue x, LaneValue y);
LaneValue lane_less(LaneBuilder *b, LaneValue x, LaneValue y);
LaneValue lane_less_equal(LaneBuilder *b, LaneValue x, LaneValue y);
LaneValue lane_uless(LaneBuilder *b, LaneValue x, LaneValue y);

LaneValue lane_fma(LaneBuilder *b, LaneValue x, LaneValue y, LaneValue z);
LaneValue lane_select(LaneBuilder *b, LaneValue condition, LaneValue if_true, LaneValue if_false);

/* NaN gives `low`. */
LaneValue lane_clamp(LaneBuilder *b, LaneValue x, LaneValue low, LaneValue high);

LaneValue lane_convert(LaneBuilder *b, LaneType type, LaneValue x);
LaneValue lane_bitcast(LaneBuilder *b, LaneType type, LaneValue x);
LaneValue lane_not(LaneBuilder *b, LaneValue x);

/* `op` is SHL, SHR or USHR. */
LaneValue lane_shift(LaneBuilder *b, LaneOp op, LaneValue x, uint32_t count);

/* These two give an I32. */
LaneValue lane_scale(LaneBuilder *b, LaneValue index, uint32_t factor);
LaneValue lane_zero_or_one(LaneBuilder *b, LaneValue condition);

/* The halves of an I64, and back. */
LaneValue lane_low(LaneBuilder *b, LaneValue x);
LaneValue lane_high(LaneBuilder *b, LaneValue x);
LaneValue lane_join(LaneBuilder *b, LaneValue low, LaneValue high);

/* Across lanes. */

/* The four lanes of each quad take the values of its lanes i, j, k and l. */
#define LANE_QUAD_PATTERN(i, j, k, l) ((i) | (j) << 2 | (k) << 4 | (l) << 6)
LaneValue lane_quad(LaneBuilder *b, LaneValue x, uint32_t pattern);
LaneValue lane_any(LaneBuilder *b, LaneValue mask); /* uniform */
LaneValue lane_all(LaneBuilder *b, LaneValue mask);

/* Memory.  An offset is an I32 count of bytes, below 2^31.  Only atomics need alignment.  Nothing
 * here checks bounds, and loads have no mask: the caller keeps the offset of every lane
 * in range. */

typedef enum LaneMemory {
    LANE_MUTABLE, /* read where the load stands */
    /* Not written during the draw; or, if reached through lane_call(), during the call.  The load
     * may move, even out of a branch that guards it, so its address must always be valid. */
    LANE_FIXED,
    LANE_RARE, /* as LANE_MUTABLE, in a branch that is seldom taken */
} LaneMemory;

LaneValue lane_offset(LaneBuilder *b, LaneValue pointer, LaneValue uniform_offset);

/* One value if the offset is uniform, and otherwise a gather. */
LaneValue lane_load(LaneBuilder *b, LaneType format, LaneValue pointer, LaneValue offset,
                    LaneMemory memory);

/* A member of a C struct. */
LaneValue lane_field(LaneBuilder *b, LaneType format, LaneValue pointer, size_t offset);

/* From the lanes of `mask`, lowest first.  One plain store if all of the operands are uniform. */
void lane_store(LaneBuilder *b, LaneType format, LaneValue pointer, LaneValue offset,
                LaneValue value, LaneValue mask);

/* `width` values in a row, of 32 or 64 bits, from a uniform offset on. */
LaneValue lane_load_lanes(LaneBuilder *b, LaneType type, LaneValue pointer, LaneValue offset,
                          LaneMemory memory);
void lane_store_lanes(LaneBuilder *b, LaneValue pointer, LaneValue offset, LaneValue value);

/* The same for memory that changes, where each lane may pick a row of its own. */
LaneValue lane_load_row(LaneBuilder *b, LaneType type, LaneValue pointer, LaneValue offset);
void lane_store_row(LaneBuilder *b, LaneValue pointer, LaneValue offset, LaneValue value,
                    LaneValue mask);

/* A whole block of 32-bit pixels, whose rows are `stride` bytes apart; that may be negative. */
void lane_store_block(LaneBuilder *b, LaneValue pointer, LaneValue offset, LaneValue stride,
                      LaneValue value);

typedef struct LaneAtomic {
    AtomicKind kind;
    bool is_signed;
    LaneValue pointer;
    LaneValue offset;
    LaneValue value;    /* I32, I64 or F32; LANE_NONE for the kinds that take none */
    LaneValue expected; /* of ATOMIC_COMPARE_SWAP */
    LaneValue mask;
} LaneAtomic;

/* What was there before (but see ATOMIC_DECREMENT), or zero outside the mask. */
LaneValue lane_atomic(LaneBuilder *b, const LaneAtomic *atomic);

/* Variables.  Setting one sets all lanes: to spare some, set it to a lane_select(). */

typedef uint32_t LaneVariable;

/* A uniform variable becomes varying when it is set to a varying value, which must not happen
 * after a lane_get(): so declare it varying if a loop carries varying values in it. */
typedef enum LaneSpread { LANE_UNIFORM, LANE_VARYING } LaneSpread;

LaneVariable lane_variable(LaneBuilder *b, LaneValue initial, LaneSpread spread);
LaneValue lane_get(LaneBuilder *b, LaneVariable variable);
void lane_set(LaneBuilder *b, LaneVariable variable, LaneValue value);

/* Control.  Conditions are uniform: see lane_any(). */

typedef uint32_t LaneRegion;

LaneRegion lane_block(LaneBuilder *b);
LaneRegion lane_loop(LaneBuilder *b);
void lane_if(LaneBuilder *b, LaneValue condition);
void lane_else(LaneBuilder *b);
void lane_end(LaneBuilder *b); /* of the innermost block, loop or if */

/* To the end of any region that is open. */
void lane_break_if(LaneBuilder *b, LaneRegion region, LaneValue condition);
void lane_break_unless(LaneBuilder *b, LaneRegion region, LaneValue condition);

/* Ends the call, which reports `reason` and the current position. */
void lane_stop_if(LaneBuilder *b, LaneValue condition, LaneExit reason);

/* Returns `reason` and the position; the next call on the frame goes on from here. */
void lane_suspend_for(LaneBuilder *b, LaneExit reason);

static inline void lane_suspend(LaneBuilder *b)
{
    lane_suspend_for(b, LANE_SUSPENDED);
}

#endif
