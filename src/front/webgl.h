/* webgl.h - what WebGL forbids on top of GLSL ES: WebGL 1 for ES 1.00, and WebGL 2 for ES 3.00. */
#ifndef SHALE_FRONT_WEBGL_H
#define SHALE_FRONT_WEBGL_H

#include "base/context.h"
#include "front/ast.h"

enum { WEBGL_STRUCT_NESTING = 4, WEBGL_1_NAME_LENGTH = 256, WEBGL_2_NAME_LENGTH = 1024 };

/* Reports each broken rule as an error.  The unit must otherwise be free of them. */
void webgl_check(Context *context, const Unit *unit);

/* The extensions of the language that browsers offer. */
ExtensionSet webgl_extensions(void);

#endif
