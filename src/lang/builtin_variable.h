/* builtin_variable.h - the `gl_` variables and constants, each made when a shader first
 * names it. */
#ifndef SHALE_LANG_BUILTIN_VARIABLE_H
#define SHALE_LANG_BUILTIN_VARIABLE_H

#include "lang/limits.h"
#include "lang/type.h"

/* What a variable means.  An input and an output of one meaning share an id, and so do the
 * spellings of extensions: gl_FragDepthEXT is BUILTIN_FRAG_DEPTH. */
typedef enum BuiltinVariableId {
    BUILTIN_NONE,
    BUILTIN_LIMIT, /* any of the gl_Max and gl_Min constants */
#define VARIABLE(id, ...) BUILTIN_##id,
#define ALSO(...)
#include "lang/builtin_variables.def"
#undef VARIABLE
#undef ALSO
    BUILTIN_VARIABLE_COUNT
} BuiltinVariableId;

typedef struct BuiltinVariable BuiltinVariable;

/* What built-in variables are made from. */
typedef struct BuiltinEnvironment {
    Names *names;
    Types *types; /* whose arena holds what is made */
    const Dialect *dialect;
    const Limits *limits;
} BuiltinEnvironment;

/* The row of this name that the dialect has; failing that, one that it lacks, for the message that
 * dialect_require() gives; NULL if no dialect has the name. */
const BuiltinVariable *builtin_variable_find(const Dialect *dialect, const char *name);
Availability builtin_variable_availability(const BuiltinVariable *row);

/* A new variable, with its precision in ES.
 *  - A constant is STORAGE_GLOBAL with QUALIFIER_CONST and a value; but the value of
 *    gl_WorkGroupSize is left to the caller.
 *  - gl_in and gl_out are arrays of a new gl_PerVertex block, with the members that the dialect
 *    has.  They have no size yet, but for the gl_in of a tessellation stage.
 *  - gl_TexCoord, gl_ClipDistance and gl_CullDistance have no size yet.
 *  - gl_LastFragData is an input. */
NEVER_NULL struct Variable *builtin_variable_make(const BuiltinEnvironment *environment,
                                                  const BuiltinVariable *row);

/* The type that a name such as gl_LightSourceParameters stands for in the dialect, or NULL.  Each
 * is made once for all the units that share `types`. */
const Type *builtin_struct(const BuiltinEnvironment *environment, const char *name);

/* The meaning of a member of gl_PerVertex; BUILTIN_NONE if it can have no member of the name. */
BuiltinVariableId builtin_per_vertex_member(const char *name);

/* What bounds the size of an array that the shader sizes, or LIMIT_NONE. */
Limit builtin_variable_size_limit(BuiltinVariableId id);

/* The names of all rows, in any dialect, from index 0 until NULL: for suggesting a spelling. */
const char *builtin_variable_name_at(uint32_t index);

#endif
