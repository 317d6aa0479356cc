/* reflection.h - the lists of resources that reflect.h hands out. */
#ifndef SHALE_API_REFLECTION_H
#define SHALE_API_REFLECTION_H

#include "shale/reflect.h"

#include "api/program.h"

enum { RESOURCE_LIST_COUNT = SHALE_RESOURCES_SPECIALIZATION_CONSTANTS + 1 };

typedef struct ResourceList {
    ARRAY(ShaleResource *) resources;
    /* The first resource of each Name.  Storage blocks have the second name space. */
    PointerMap by_name[2];
} ResourceList;

typedef struct Reflection {
    Phase phase; /* when it was made: optimizing changes what is used */
    ResourceList lists[RESOURCE_LIST_COUNT];
} Reflection;

/* Makes `program->reflection` fit the program as it is now.  Only within program_run(). */
void reflection_update(ShaleProgram *program);

ShaleStageInfo reflection_stage_info(const Unit *unit);

/* `statistics` has an entry for each stage. */
void reflection_print_json(Text *out, const ShaleProgram *program,
                           const ShaleStatistics *statistics);

#endif
