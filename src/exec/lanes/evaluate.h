/* evaluate.h - the meaning of each lane operation, for one lane.  The builder folds with it, the
 * interpreter runs its rare operations with it, and the tests hold both engines to it. */
#ifndef SHALE_EXEC_LANES_EVALUATE_H
#define SHALE_EXEC_LANES_EVALUATE_H

#include "exec/lanes/program.h"
#include "lang/builtin.h"

/* For a LANE_FOLDS operation whose result has type `to` and whose first operand has type `from`. */
uint64_t lane_evaluate(LaneOp op, LaneType to, LaneType from, const uint64_t args[3]);

/* The `bits` of an ATOMIC are its AtomicKind, plus this.  The builder has already turned the kinds
 * from ATOMIC_READ on, and ATOMIC_SUBTRACT, into additions. */
enum { LANE_ATOMIC_SIGNED = 1 << 8 };

/* Does the operation on `*address`, and returns what was there. */
uint64_t lane_evaluate_atomic(void *address, uint32_t type, uint32_t kind, uint64_t value,
                              uint64_t expected);

#endif
