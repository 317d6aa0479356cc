/* float_mode.h - keeps the host's floating-point mode and ours apart.
 *
 * Games flush subnormals to zero, and some hosts round another way or trap on exceptions.  None of
 * that may reach a folded constant or a pixel, and the host gets its mode and its flags back.  So
 * each public function that computes with floats does it between these two calls. */
#ifndef SHALE_BASE_FLOAT_MODE_H
#define SHALE_BASE_FLOAT_MODE_H

#include "base/attributes.h"

#include <fenv.h>

typedef struct FloatMode {
    bool was_standard;
    unsigned flags;     /* if it was, only these need to go back */
    fenv_t environment; /* otherwise */
} FloatMode;

/* Sets IEEE 754's default mode on this thread, and saves the host's. */
void float_mode_enter(FloatMode *hosts);
void float_mode_leave(const FloatMode *hosts);

#endif
