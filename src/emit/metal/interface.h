/* interface.h - where each global variable of a shader is in Metal, and under which number. */
#ifndef SHALE_EMIT_METAL_INTERFACE_H
#define SHALE_EMIT_METAL_INTERFACE_H

#include "emit/namer.h"
#include "emit/survey.h"
#include "lang/memory_layout.h"

/* Metal's type for a component. */
typedef enum Element {
    ELEMENT_NONE, /* of a struct; or of a literal, which can be written as any */
    ELEMENT_BOOL,
    ELEMENT_SHORT,
    ELEMENT_USHORT,
    ELEMENT_INT,
    ELEMENT_UINT,
    ELEMENT_HALF,
    ELEMENT_FLOAT,
} Element;

typedef enum Home {
    HOME_PORT,     /* a member of the input or output struct */
    HOME_PORTS,    /* an array with constant indices only: each element is such a member */
    HOME_COPY,     /* a variable of the entry point, copied from or to such members */
    HOME_ARGUMENT, /* a built-in parameter of the entry point */
    HOME_UNIFORM,  /* a member of the uniform struct */
    HOME_CONSTANT, /* a specialization constant */
    HOME_TEXTURE,  /* also an image, a subpass input, or a sampler that is apart from its texture */
    HOME_BUFFER,
    HOME_PRIVATE, /* a variable of the entry point, like the next: Metal has no globals to write */
    HOME_SHARED,
} Home;

/* A member of the input or output struct, which can only be a scalar or a vector. */
typedef struct Port {
    const char *name;      /* NULL for an element that is left out */
    const char *path;      /* from the variable, as in `[1].color` */
    const char *attribute; /* what goes in its double brackets; may be empty */
    const Type *type;
    Element element;
    Element copy_element; /* of that part of a HOME_COPY */
} Port;

typedef struct Global {
    const Variable *variable;
    Home home;
    const char *name;
    Element element;
    /* Its first attribute, colour, texture or buffer; or the offset of a uniform; or -1. */
    int32_t number;
    uint32_t size;              /* of a uniform, in bytes */
    const char *attribute;      /* of a HOME_ARGUMENT */
    const MemoryLayout *layout; /* of a buffer */
    ARRAY(Port) ports;
} Global;

typedef struct MetalInterface {
    ARRAY(Global *) globals; /* in order of declaration */
    PointerMap by_variable;
    Namer members;             /* of the three structs of the entry point */
    PointerMap depth_textures; /* the variables and parameters of TYPE_TEXTURE that are compared */
    bool passes_textures;      /* to functions, so that all of one kind must have one type */
} MetalInterface;

enum {
    METAL_SIZES_BUFFER = 30,     /* holds the size of each other buffer, for length() */
    METAL_MOST_COPIED = 1 << 20, /* components in a value that may be taken apart */
};

/* Takes the names of the globals from `namer`.  Reports what Metal cannot express, as fatal. */
void metal_plan(MetalInterface *interface, Arena *arena, const Survey *survey, Namer *namer);

/* Of a variable, parameter or member.  Arrays and integers have 32 bits at any precision: Metal
 * cannot convert arrays, and it computes with scalar shorts as ints. */
Element metal_element(const Type *type, Precision precision);

/* Whether only an element at a time can be copied, because it is declared as a C array. */
static inline bool global_is_c_array(const Global *global)
{
    return global->variable->type->kind == TYPE_ARRAY &&
           (global->home == HOME_UNIFORM || global->home == HOME_PORT);
}

/* ---- words.c ---- */

/* What no member may be called; and what nothing else may, since it would hide the library. */
bool metal_is_keyword(const Name *word);
bool metal_is_reserved(const Name *word);

/* Of a member of a struct or block. */
const char *metal_member_name(Arena *arena, const Member *member);

/* ---- vulkan.c ---- */

/* Fills `depth_textures`.  Returns whether the module loads a subpass input. */
bool metal_study_vulkan(MetalInterface *interface, Arena *arena, const Module *module);

/* ---- support.c ---- */

/* Report the first thing that Metal cannot express, as a fatal error. */
void metal_check_code(const Module *module);
void metal_check_variable(const Module *module, const Variable *variable);
_Noreturn void metal_refuse(const Module *module, SourcePos pos, const char *what);

#endif
