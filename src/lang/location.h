/* location.h - how many locations a type takes (GLSL 4.60 sections 4.4.1 to 4.4.3).  Counts stop
 * growing at INT32_MAX, and an array with no size counts as one element. */
#ifndef SHALE_LANG_LOCATION_H
#define SHALE_LANG_LOCATION_H

#include "lang/variable.h"

typedef enum LocationKind {
    LOCATION_VARYING,   /* one for each vector or column, but two for a dvec3 or dvec4 */
    LOCATION_ATTRIBUTE, /* one for each vector or column: a vertex shader's inputs */
    LOCATION_UNIFORM,   /* one for each vector, matrix or opaque handle */
} LocationKind;

uint32_t location_count(const Type *type, LocationKind kind);

/* Whether the outermost dimension of an input or output runs over the vertices of a primitive, and
 * so takes no locations. */
bool variable_is_per_vertex(const Variable *variable, Stage stage);

/* The variable's type without that dimension. */
static inline const Type *variable_vertex_type(const Variable *variable, Stage stage)
{
    return variable_is_per_vertex(variable, stage) ? variable->type->element : variable->type;
}

/* The location of a member of an input or output block, given where the member before it ended. */
static inline int32_t member_location(const Member *member, int32_t next)
{
    return layout_get(member->qualifiers.layout, LAYOUT_LOCATION, next);
}

/* A block is `patch` also if its members are. */
bool variable_is_patch(const Variable *variable);

/* The length of the per-vertex arrays of inputs or of outputs; 0 if no layout has given it. */
uint32_t interface_vertex_count(const Interface *interface, Storage storage,
                                uint32_t most_in_patch);

#endif
