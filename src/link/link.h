/* link.h - joins checked units into a program. */
#ifndef SHALE_LINK_LINK_H
#define SHALE_LINK_LINK_H

#include "base/context.h"
#include "front/ast.h"

typedef struct Program {
    Unit *stages[STAGE_COUNT]; /* NULL where the program lacks the stage */
} Program;

#endif
