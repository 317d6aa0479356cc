/* yuv.h - the colour standards of EXT_YUV_target, and the conversions that take one. */
#ifndef SHALE_FRONT_CHECK_YUV_H
#define SHALE_FRONT_CHECK_YUV_H

#include "front/check/expr.h"

/* yuvCscStandardEXT. */
const Type *yuv_standard_type(Checker *c);

/* The constant that a KEYWORD_YUV_STANDARD names. */
Expr *yuv_standard(Checker *c, Identifier keyword);

/* A call to rgb_2_yuv() or yuv_2_rgb(); NULL if the name is neither. */
Expr *yuv_convert(Checker *c, Identifier callee, Arguments arguments);

#endif
