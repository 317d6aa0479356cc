/* compare.h - sets the cells that two runs leave side by side, and describes where they part. */
#ifndef SHALE_EXEC_VERIFY_COMPARE_H
#define SHALE_EXEC_VERIFY_COMPARE_H

#include "exec/verify/inputs.h"

/* One result of one invocation. */
typedef struct Probe {
    const Slot *slot;
    uint32_t copy; /* as in slot_copy_cell() */
    uint32_t component;
    uint32_t lane;
} Probe;

typedef ARRAY(Probe) Probes;

/* Lists the results that differ by more than a little, or with `exact` at all. */
void compare_runs(const World *world, Cell *const runs[SIDES], bool exact, Probes *differences);

/* Whether a jittered run of one side moved the result so far that rounding explains its
 * difference. */
bool compare_explains(const World *world, Cell *const runs[SIDES], const Probe *difference,
                      Side side, const Cell *jittered);

void compare_print_difference(Text *out, Cell *const runs[SIDES], const Probe *difference);
void compare_print_inputs(Text *out, const Inputs *inputs, uint32_t lane);

#endif
