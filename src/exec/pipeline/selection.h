/* selection.h - the part of a uniform, or the block of an array, that a host names. */
#ifndef SHALE_EXEC_PIPELINE_SELECTION_H
#define SHALE_EXEC_PIPELINE_SELECTION_H

#include "exec/pipeline/bindings.h"

/* A part of a variable. */
typedef struct Selection {
    const Type *type;
    uint32_t component; /* its first, in flat order */
    uint32_t room;      /* components from there to the end of the array that it is an element of */
} Selection;

/* Follows what comes after the path's first name.  False if the type has no such part. */
bool selection_by_path(const Type *type, const char *path, Selection *selection);

/* The block that a name such as `Lights[1]` stands for, or NULL.  Arrays of arrays count
 * as flat. */
Binding *bindings_find_block(const Bindings *bindings, const char *name, uint32_t *element);

/* The loose uniform at a location, or NULL. */
Binding *bindings_find_location(const Bindings *bindings, uint32_t location, Selection *selection);

#endif
