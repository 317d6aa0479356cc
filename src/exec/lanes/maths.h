/* maths.h - elementary functions of F32 values, emitted as lane IR.  docs/engines.md gives their
 * error bounds.  They use only exact operations, so their bits are the same on every processor. */
#ifndef SHALE_EXEC_LANES_MATHS_H
#define SHALE_EXEC_LANES_MATHS_H

#include "exec/lanes/build.h"

LaneValue lane_exp2(LaneBuilder *b, LaneValue x);
LaneValue lane_log2(LaneBuilder *b, LaneValue x);
LaneValue lane_exp(LaneBuilder *b, LaneValue x);
LaneValue lane_log(LaneBuilder *b, LaneValue x);
LaneValue lane_pow(LaneBuilder *b, LaneValue x, LaneValue y);

LaneValue lane_sin(LaneBuilder *b, LaneValue x);
LaneValue lane_cos(LaneBuilder *b, LaneValue x);
LaneValue lane_tan(LaneBuilder *b, LaneValue x);
LaneValue lane_asin(LaneBuilder *b, LaneValue x);
LaneValue lane_acos(LaneBuilder *b, LaneValue x);
LaneValue lane_atan(LaneBuilder *b, LaneValue x);
LaneValue lane_atan2(LaneBuilder *b, LaneValue y, LaneValue x);

LaneValue lane_sinh(LaneBuilder *b, LaneValue x);
LaneValue lane_cosh(LaneBuilder *b, LaneValue x);
LaneValue lane_tanh(LaneBuilder *b, LaneValue x);
LaneValue lane_asinh(LaneBuilder *b, LaneValue x);
LaneValue lane_acosh(LaneBuilder *b, LaneValue x);
LaneValue lane_atanh(LaneBuilder *b, LaneValue x);

/* Between F32 and a half float in the low 16 bits of an I32, rounding to even. */
LaneValue lane_float_to_half(LaneBuilder *b, LaneValue x);
LaneValue lane_half_to_float(LaneBuilder *b, LaneValue half);

#endif
