/* interface.h - the list that --do-jit prints before it draws. */
#ifndef SHALE_GLSL_COMPILER_INTERFACE_H
#define SHALE_GLSL_COMPILER_INTERFACE_H

#include "shale/shale.h"

/* `fragment_alone` is the program's fragment shader, linked by itself; null if it has none. */
void interface_list(ShaleProgram *program, ShaleProgram *fragment_alone);

#endif
