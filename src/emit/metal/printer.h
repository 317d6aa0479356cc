/* printer.h - what the files of the Metal printer share.
 *
 *     interface.c     where each global lives, and its name and number
 *     lower.c         expands what Metal lacks, in a copy of the module
 *     metal.c         the order of the output
 *     types.c         types, and the structs of the source and of its buffers
 *     function.c      signatures, and the entry point's first and last statements
 *     statement.c     function bodies
 *     element.c       whether an expression is `half` or `float`
 *     expression.c    operators, constructors and places, with the casts that Metal requires
 *     library.c       calls of Metal's library, and helpers for what it lacks
 *
 * Metal has no variables outside functions that a shader can write or the host can set.  So all
 * globals belong to the entry point, which hands each function those that it needs. */
#ifndef SHALE_EMIT_METAL_PRINTER_H
#define SHALE_EMIT_METAL_PRINTER_H

#include "emit/metal/lower.h"
#include "emit/printer.h"

/* Something of the entry point's that is handed to functions. */
typedef struct Carrier {
    const char *parameters; /* as declared */
    const char *arguments;
    const Func *last_taker;
} Carrier;

typedef struct Callee {
    Element *params;
    ARRAY(Carrier *) carriers;
} Callee;

typedef enum Helper {
    HELPER_SHADOW_SAMPLER,
    HELPER_INVERSE_2,
    HELPER_INVERSE_3,
    HELPER_INVERSE_4,
    HELPER_FIND_LSB,
    HELPER_FIND_MSB,
    HELPER_COMPARE_SWAP,
    HELPER_ALL_EQUAL,
    HELPER_COUNT
} Helper;

typedef struct Metal {
    Printer printer; /* first, for metal_of() */
    MetalInterface interface;
    const char *entry;

    Text definitions;          /* of structs, as they are needed */
    PointerMap buffer_structs; /* from a MemoryLayout to what types.c knows of its struct */
    uint32_t helpers;          /* a bit for each Helper that is called */
    Carrier inputs, outputs, uniforms, sizes;
    PointerMap carriers; /* the others, by their Global */
    Callee *callees;     /* by Func.index */
    uint8_t *elements;   /* by Ref, in the current body: its Element plus one, once known */
} Metal;

static inline Metal *metal_of(const Printer *printer)
{
    return (Metal *)printer;
}

static inline const Global *metal_global(const Printer *printer, const Inst *inst)
{
    if (inst->op != OP_VARIABLE) return NULL;
    return pointer_map_get(&metal_of(printer)->interface.by_variable, inst->variable);
}

/* Of what is declared with a precision of the source. */
static inline Element declared_element(const Printer *printer, const Type *type,
                                       const Qualifiers *qualifiers)
{
    return metal_element(type, ir_precision(printer->module, qualifiers->precision));
}

#define PUT_FORMAT(printer, ...) text_format(&(printer)->text, __VA_ARGS__)

/* ---- types.c ---- */

/* `half3`, `array<Light, 4>`.  A struct is defined when it is first named. */
const char *metal_type(Printer *printer, const Type *type, Element element);

/* `[4][2]`, or nothing. */
const char *metal_dimensions(Printer *printer, const Type *type);

/* Of a sampler or image, or of an array of them. */
const char *metal_texture_type(Printer *printer, const Variable *variable, Element element);
const char *metal_sampler_type(Printer *printer, const Type *type);

/* The struct whose bytes lie as those of a block do, or as those of a struct in one. */
const char *metal_buffer_struct(Printer *printer, const MemoryLayout *layout);

/* ---- function.c ---- */

/* Callees first. */
void metal_print_function(Printer *printer, const Func *func);

void metal_print_prologue(Printer *printer);
void metal_print_epilogue(Printer *printer);

/* ---- statement.c ---- */

void metal_print_body(Printer *printer);

/* ---- element.c ---- */

/* What the expression has when it is printed with no cast. */
Element metal_element_of(const Printer *printer, Ref ref);

/* ELEMENT_HALF or ELEMENT_FLOAT: what an operation on floats takes its operands as. */
Element metal_working_element(const Printer *printer, const Inst *inst);

bool metal_fits_half(const Type *type, const Scalar *value);

/* Of a place; NULL unless it is in a buffer. */
const MemoryLayout *metal_layout_at(const Printer *printer, Ref ref);

/* Whether it is a vec3 that is a member in a buffer, and so takes just 12 bytes. */
bool metal_is_packed(const Printer *printer, Ref ref);

/* ---- expression.c ---- */

/* With a cast, unless it has that element by itself. */
void metal_print_as(Printer *printer, Ref ref, Element element, Binding binding);

/* The same, for an operand whose floats are to be `real`; a scalar is spread over `rows`. */
void metal_print_operand(Printer *printer, Ref ref, Element real, uint32_t rows, Binding binding);

void metal_print_expression(Printer *printer, Ref ref, Binding binding);

/* As the target of an assignment. */
void metal_print_uncast(Printer *printer, Ref ref, Binding binding);

/* The same, with any padding that the place has in a buffer. */
void metal_print_storage(Printer *printer, Ref ref);

void metal_print_operator(Printer *printer, const Inst *inst, Binding binding);
void metal_print_literal(Printer *printer, const Type *type, const Scalar *value, Element element,
                         Binding binding);

/* ---- library.c ---- */

/* Any operation that is no operator and does more than move data. */
void metal_print_library_call(Printer *printer, const Inst *inst);

void metal_define_helpers(Printer *printer);

/* ---- vulkan.c ---- */

void metal_define_constants(Printer *printer);

#endif
