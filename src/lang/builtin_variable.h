/* builtin_variable.h - the `gl_` variables and constants. */
#ifndef SHALE_LANG_BUILTIN_VARIABLE_H
#define SHALE_LANG_BUILTIN_VARIABLE_H

typedef enum BuiltinVariableId { BUILTIN_NONE } BuiltinVariableId;

#endif
