/* printer.h - what the files of the GLSL printer share.
 *
 *     glsl.c          the order of the output
 *     names.c         what is global, and its names
 *     declaration.c   types, variables and signatures
 *     statement.c     function bodies
 *     array_copy.c    assignments of arrays, in the versions that have none
 *     expression.c    operators, calls and constructors
 *     hidden.c        calls of built-in functions whose names are taken
 *     clashes.c       names that two units of a stage use for different things
 *     literal.c       constants
 *     formula.c       specialization constants, and the array sizes that are made of them */
#ifndef SHALE_EMIT_GLSL_PRINTER_H
#define SHALE_EMIT_GLSL_PRINTER_H

#include "emit/glsl/glsl.h"

/* How a name of the interface, or of a member, is printed. */
static inline const char *public_name(const Printer *printer, const Name *name)
{
    Renames *renames = printer->options.renames;
    if (!renames || name_starts_with(name, "gl_") || name_is(name, "main")) return name->text;
    return renames_apply(renames, name);
}

static inline bool has_layout(const Variable *variable)
{
    return variable->qualifiers.layout && variable->qualifiers.layout->given;
}

static inline bool is_loose_uniform(const Variable *variable)
{
    TypeKind kind = type_innermost(variable->type)->kind;
    return variable->qualifiers.storage == STORAGE_UNIFORM && kind != TYPE_BLOCK &&
           kind != TYPE_SUBROUTINE;
}

/* The operands of ftransform() only tell the optimizer what it reads. */
static inline uint32_t glsl_printed_arg_count(const Inst *call)
{
    return call->op == OP_FTRANSFORM ? 0 : call->arg_count;
}

/* ---- names.c ---- */

/* Fills `leaf_names` and `func_names`. */
void glsl_name_globals(Printer *printer);

/* Whether the variable is declared as a part of the interface. */
bool glsl_is_kept(const Printer *printer, const Variable *variable);

/* Whether the leaf is declared outside functions, but is no part of the interface. */
bool glsl_is_private_global(const Printer *printer, uint32_t index);

/* ---- declaration.c ---- */

RecordUse *glsl_record_use(Printer *printer, const Type *type);

/* Gives a name to each struct that the type is or holds, as a constructor of it needs. */
void glsl_name_records(Printer *printer, const Type *type);

/* As in a constructor: `vec3`, `Light[4]`. */
void glsl_print_type(Printer *printer, const Type *type);

/* `[4][2]`, or nothing. */
void glsl_print_dimensions(Printer *printer, const Type *type);

/* The precision if it is not the default, and the type without its dimensions, ready for a name. */
void glsl_print_specifier(Printer *printer, const Type *type, Precision precision);

/* `params` has the parameters of a definition, which get their names here; else it is NULL. */
void glsl_print_signature(Printer *printer, const Signature *signature, const char *name,
                          Local *params);

/* Defines each struct that the type is or holds, unless that has been done. */
void glsl_define_records(Printer *printer, const Type *type);

/* A statement such as `layout(triangles) in;`, unless the layout is empty. */
void glsl_declare_layout(Printer *printer, const Layout *layout, const char *storage);

/* Any variable outside a function, with its initializer. */
void glsl_declare_global(Printer *printer, const Variable *variable, const char *name);

/* Repeats what the source said about `gl_` variables. */
void glsl_redeclare_builtins(Printer *printer);

/* The name of member number `index`. */
const char *glsl_member_name(const Printer *printer, const Record *record, uint32_t index);

/* ---- statement.c ---- */

/* From `{` to `}`. */
void glsl_print_body(Printer *printer);

/* `for (int i = 0; i < count; i++)`, with a new name for the index, which it returns. */
const Name *glsl_print_counting_header(Printer *printer, const char *wish, const char *count);

/* ---- array_copy.c ---- */

/* Whether the statement gives an array a value, and the version cannot say so. */
bool glsl_needs_copy_by_parts(const Printer *printer, const Statement *statement);
void glsl_print_copy_by_parts(Printer *printer, const Statement *statement);

/* ---- expression.c ---- */

void glsl_print_expression(Printer *printer, Ref ref, Binding binding);

/* The operand of an operator that applies a scalar to every component by itself. */
void glsl_print_spread_operand(Printer *printer, Ref ref, Binding binding);

/* ---- hidden.c ---- */

/* For each name that the output has to declare as the source did. */
void glsl_note_hiding(Printer *printer, const Name *name);

/* What to call in place of the built-in function `name`, with the instruction's operands as they
 * are; NULL unless that name is hidden. */
const char *glsl_forwarder_name(Printer *printer, const Inst *inst, const char *name);
void glsl_define_forwarders(Printer *printer);

/* ---- clashes.c ---- */

/* Reports them as errors, once all is printed. */
void glsl_refuse_clashes(Printer *printer);

/* ---- formula.c ---- */

/* Fills `formula_names`. */
void glsl_name_formulas(Printer *printer);
void glsl_declare_specialization_constants(Printer *printer);

/* What stands in the brackets of an array type that has a length. */
void glsl_print_length(Printer *printer, const Type *array);

/* ---- literal.c ---- */

void glsl_print_literal(Printer *printer, const Type *type, const Scalar *value, Binding binding);

/* Scalars as arguments of a constructor, which converts them to `kind`. */
void glsl_print_components(Printer *printer, ScalarKind kind, const Scalar *value, uint32_t count);

#endif
