/* variable.h - variables, signatures and a shader's interface: the declarations that the AST, the
 * linker and the IR all point at. */
#ifndef SHALE_LANG_VARIABLE_H
#define SHALE_LANG_VARIABLE_H

#include "lang/builtin_variable.h"
#include "lang/constant.h"
#include "lang/dialect.h"
#include "lang/formula.h"

typedef enum Usage {
    USAGE_READ = 1 << 0, /* anywhere in the source, whether or not `main` gets there */
    USAGE_WRITTEN = 1 << 1,
    USAGE_DYNAMIC_INDEX = 1 << 2, /* of an array that it is or holds */
    USAGE_SIZES_ARRAY = 1 << 3,   /* a specialization constant that is in a formula */
} Usage;

/* Where the linker put an interface variable, whether or not the source said so; -1 if nowhere. */
typedef struct Placement {
    int32_t location;
    int32_t component;
    int32_t binding;
} Placement;

/* An interface block is one variable, of a TYPE_BLOCK or an array of one.  If it has no instance
 * name, its members' names stand for members of that variable.  The members of the unnamed
 * gl_PerVertex are the exception: each is a built-in variable, also when the block is
 * redeclared. */
typedef struct Variable {
    const Name *name; /* NULL for a block with no instance name, and for an unnamed parameter */
    const Type *type; /* changes when an implicit array size is settled */
    Qualifiers qualifiers;
    Span span;
    const Scalar *value; /* of a constant; the initializer of a uniform or a lone unit's global */
    struct Variable *merged_into; /* the same global in an earlier unit of the stage */
    BuiltinVariableId builtin : 16;
    uint8_t usage;            /* Usage */
    bool is_redeclared;       /* a built-in that the source declares again, or makes invariant */
    bool is_implicitly_sized; /* declared `[]`, and given its size by the linker */
    bool in_redeclared_block; /* a built-in that a redeclared, unnamed gl_PerVertex lists */
    /* An array of descriptors whose length the application chooses (EXT_nonuniform_qualifier).
     * The length that the linker gives its type is only for running it here. */
    bool is_runtime_array;
    /* Writes other than assignment statements that run once for each time the declaration does.
     * With none, the variable's value is always the last one that the text gave it. */
    uint32_t irregular_writes;
    /* Dense from 1 in its context; 0 for a block, a built-in, or one that the compiler makes up. */
    uint32_t number;
    uint32_t length_used; /* the greatest constant index, plus one */
    Placement placement;
    /* Vulkan lets two stages give one name to different resources.  The linker then gives the later
     * one this name for the host to use, such as `Camera@fragment`; else it is NULL. */
    const Name *host_name;
} Variable;

typedef struct Signature {
    const Name *name;
    Span span;
    const Type *result;
    Qualifiers qualifiers; /* the result's precision and `precise`; a subroutine's index */
    Variable **params;
    uint32_t param_count;
    ARRAY(const Type *) subroutine_types; /* those that the function implements */
} Signature;

/* An `#extension` or `#pragma` line that the output must repeat, without its newline. */
typedef struct Directive {
    const char *text;
    Span span;
} Directive;

/* All that a shader declares besides its code. */
typedef struct Interface {
    Dialect dialect; /* as at the end of the source */
    ARRAY(Directive) directives;
    /* In order of declaration; a built-in joins when it is first used or redeclared. */
    ARRAY(Variable *) globals;
    Layout input_layout;  /* every `layout(...) in;` merged */
    Layout output_layout; /* every `layout(...) out;`, less the keys that variables inherit */
    ARRAY(const Layout *) xfb_strides; /* from `layout(xfb_buffer = B, xfb_stride = N) out;` */
    const Layout *per_vertex_layout;   /* of a redeclared, unnamed gl_PerVertex */
    bool all_outputs_invariant;        /* by `#pragma STDGL invariant(all)` */
    ARRAY(Formula *) formulas;         /* all that array lengths are made of, operands first */
    /* The specialization constant of each axis that has a `local_size_*_id`, or NULL.  Each is a
     * `uint` among the globals: BUILTIN_WORK_GROUP_SIZE, named as in "gl_WorkGroupSize.x". */
    Variable *work_group_size[3];
} Interface;

static inline bool storage_is_param(Storage storage)
{
    return storage >= STORAGE_PARAM_IN && storage <= STORAGE_PARAM_INOUT;
}

/* Whether anything but the invocation itself sees the variable. */
static inline bool storage_is_interface(Storage storage)
{
    return storage >= STORAGE_INPUT;
}

static inline bool storage_is_in_or_out(Storage storage)
{
    return storage == STORAGE_INPUT || storage == STORAGE_OUTPUT;
}

/* Of an input or output: whether it is an attribute or a colour, which no other stage sees. */
static inline bool storage_is_outermost(Storage storage, Stage stage)
{
    return stage == (storage == STORAGE_INPUT ? STAGE_VERTEX : STAGE_FRAGMENT);
}

/* Whether the host provides it. */
static inline bool storage_is_resource(Storage storage)
{
    return storage == STORAGE_UNIFORM || storage == STORAGE_BUFFER;
}

NEVER_NULL static inline Variable *variable_new(Arena *arena, const Name *name, const Type *type,
                                                Storage storage)
{
    Variable *variable = ARENA_NEW(arena, Variable);
    variable->name = name;
    variable->type = type;
    variable->qualifiers.storage = storage;
    variable->placement = (Placement){-1, -1, -1};
    return variable;
}

/* The variable that stands for this one in the linked stage. */
static inline Variable *variable_linked(Variable *variable)
{
    return variable->merged_into ? variable->merged_into : variable;
}

/* A specialization constant is a scalar of STORAGE_UNIFORM, since it is fixed while the shader
 * runs but not known before.  Its `value` is its default. */
static inline bool variable_is_specialization_constant(const Variable *variable)
{
    return layout_has(variable->qualifiers.layout, LAYOUT_CONSTANT_ID);
}

static inline bool variable_is_push_constant(const Variable *variable)
{
    return layout_has(variable->qualifiers.layout, LAYOUT_PUSH_CONSTANT);
}

/* In Vulkan, whether a descriptor backs it.  Its layout then has LAYOUT_BINDING, which serves the
 * whole of an array; LAYOUT_SET, unless that is 0; and for a block, LAYOUT_PACKING. */
static inline bool variable_is_descriptor(const Variable *variable)
{
    Storage storage = variable->qualifiers.storage;
    const Type *type = type_innermost(variable->type);
    return storage_is_resource(storage) && (type_is_opaque(type) || type->kind == TYPE_BLOCK) &&
           !variable_is_push_constant(variable);
}

/* Equal for two descriptors, or blocks of push constants, exactly if the same memory is behind
 * both. */
static inline uint64_t variable_descriptor_key(const Variable *variable)
{
    const Layout *layout = variable->qualifiers.layout;
    return (uint64_t)layout_get(layout, LAYOUT_SET, 0) << 32 |
           (uint32_t)layout_get(layout, LAYOUT_BINDING, -1);
}

/* By which the host knows a uniform or buffer: for a block, not the name of its instance. */
static inline const Name *variable_host_name(const Variable *variable)
{
    const Type *type = type_innermost(variable->type);
    if (variable->host_name) return variable->host_name;
    return type->kind == TYPE_BLOCK ? type->record->name : variable->name;
}

/* gl_FragCoord, or NULL.  A shader that calls subpassLoad() has it, whether or not code
 * reads it. */
static inline Variable *interface_fragment_position(const Interface *interface)
{
    ARRAY_FOR(i, &interface->globals)
        if (interface->globals.items[i]->builtin == BUILTIN_FRAG_COORD)
            return interface->globals.items[i];
    return NULL;
}

static inline bool signature_implements(const Signature *signature, const Type *subroutine_type)
{
    ARRAY_FOR(i, &signature->subroutine_types)
        if (signature->subroutine_types.items[i] == subroutine_type) return true;
    return false;
}

#endif
