/* match.h - whether two declarations of one global agree (GLSL 4.60 sections 4.3 and 4.3.9). */
#ifndef SHALE_LINK_MATCH_H
#define SHALE_LINK_MATCH_H

#include "link/linker.h"

/* Globals by the names that they link by.  Blocks have a name space for each storage. */
typedef struct GlobalMap {
    PointerMap variables; /* a member of a block with no instance name gives its block */
    PointerMap blocks[STORAGE_SHARED + 1];
} GlobalMap;

/* The variable in the map that declares the same thing; or NULL, after adding this one. */
Variable *global_map_enter(Linker *linker, GlobalMap *map, Variable *variable);

typedef enum Relation {
    RELATION_UNITS,    /* in two units of one stage */
    RELATION_UNIFORMS, /* a uniform or buffer in two stages */
    RELATION_VARYINGS, /* an output, and then the input that it feeds */
} Relation;

typedef struct Declared {
    Variable *variable;
    const Unit *unit;
} Declared;

/* Reports the first difference.  But for varyings, an array with no size takes that of its partner,
 * or learns how much of it the partner uses. */
bool match_variables(Linker *linker, Relation relation, Declared earlier, Declared later);

/* The same test of two resources of Vulkan, which reports and changes nothing. */
bool match_is_same_resource(Linker *linker, Declared earlier, Declared later);

/* Whether two constants of the type are equal. */
bool match_values(const Type *type, const Scalar *a, const Scalar *b);

/* As in a message: "uniform 'tint'", "output block 'Data'". */
NEVER_NULL const char *variable_describe(Linker *linker, const Variable *variable);

/* "flat", "noperspective", "smooth" or "unqualified". */
NEVER_NULL const char *interpolation_describe(Interpolation interpolation);

/* A member's qualifiers, with the flags and interpolation that it inherits from its block. */
Qualifiers member_qualifiers(const Variable *block, const Member *member);

#endif
