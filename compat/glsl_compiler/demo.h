/* demo.h - what Android's glsl_compiler does after linking. */
#ifndef SHALE_GLSL_COMPILER_DEMO_H
#define SHALE_GLSL_COMPILER_DEMO_H

#include "io/report.h"
#include "shale/shale.h"

/* Lists the program's interface, runs it on the JIT and writes mesa.bmp.  android.tga is looked
 * for in the working folder, and then in `folder`, which ends with a slash. */
ExitStatus demo_run(ShaleProgram *program, const char *folder);

#endif
