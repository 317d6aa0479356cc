/* vulkan.h - the rules that GL_KHR_vulkan_glsl and its extensions add to the checker. */
#ifndef SHALE_FRONT_CHECK_VULKAN_H
#define SHALE_FRONT_CHECK_VULKAN_H

#include "front/check/declaration.h"
#include "lang/memory_layout.h"

/* vulkan.c: resources. */

void vulkan_begin_unit(Checker *c);

/* For a variable or block of the interface, once it has its layout. */
void vulkan_check_global(Checker *c, const Variable *variable);

/* Members may be in any order, but no two share a byte. */
void vulkan_check_overlaps(Checker *c, const MemoryLayout *layout);

/* `sampler2D(texture, sampler)` and its kin. */
Expr *vulkan_combine(Checker *c, const Type *type, Arguments arguments);
void vulkan_check_samplerless(Checker *c, const Builtin *builtin, const Expr *texture);

/* `nonuniformEXT(operand)`. */
Expr *vulkan_nonuniform(Checker *c, Expr *operand, Span span);

/* The index, inside an OP_NONUNIFORM if it picks a descriptor and any part of it is nonuniform. */
Expr *vulkan_mark_index(Checker *c, const Expr *array, Expr *index);

/* specialization.c: specialization constants.  An expression that depends on one has no `value`. */

/* Makes an initialized constant with a `constant_id` what variable.h describes. */
void specialization_declare(Checker *c, const QualifierList *list, Variable *variable);

/* `layout(constant_id = 3) gl_MaxClipDistances;` */
void specialization_declare_builtin(Checker *c, const QualifierList *list, Identifier identifier);

/* After each `layout(...) in;`, once one has had a `local_size_*_id`. */
void specialization_declare_work_group(Checker *c, Span span);

/* A use of gl_WorkGroupSize. */
Expr *specialization_work_group_size(Checker *c, Variable *whole, Span span);

/* Whether the expression is constant once the specialization constants are known. */
bool specialization_is_constant(Checker *c, const Expr *expr);

/* If the variable is `const` and its initializer is such an expression, lets it stand in others
 * from now on, and returns true. */
bool specialization_derive(Checker *c, const Variable *variable, const Expr *initializer);

/* The formula of such an expression of `int` or `uint`; NULL if it has none. */
const Formula *specialization_formula(Checker *c, const Expr *expr);

#endif
