/* spirv.h - writes a stage as a SPIR-V module. */
#ifndef SHALE_EMIT_SPIRV_SPIRV_H
#define SHALE_EMIT_SPIRV_SPIRV_H

#include "emit/spirv/plan.h"

/* Appends little-endian words.  `strips` leaves out all names and lines. */
void spirv_write(Text *out, const Plan *plan, const Module *source, bool strips);

#endif
