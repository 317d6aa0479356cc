/* instrument.h - adds the probes that find faults and count costs to a module that was lowered with
 * probes.  No bit of what the shader computes changes. */
#ifndef SHALE_DEBUG_INSTRUMENT_H
#define SHALE_DEBUG_INSTRUMENT_H

#include "ir/ir.h"

typedef struct InstrumentOptions {
    bool finds_faults;
    bool counts_costs;
    bool narrows; /* mediump will have 16 bits, so that passing a value on can overflow */
} InstrumentOptions;

void debug_instrument(Module *module, InstrumentOptions options);

/* The variable that a value of a PROBE_UNSET stands for. */
const Variable *unset_origin(const Module *module, float mark);

#endif
