/* compute.h - arithmetic on vectors of atoms, in the instructions that the hardware has.
 *
 * A vector of size 1 stands for all components.  Steps that turn out not to be needed are pruned
 * later, so these functions are free to make them. */
#ifndef SHALE_EMIT_VEC4_COMPUTE_H
#define SHALE_EMIT_VEC4_COMPUTE_H

#include "emit/vec4/steps.h"

/* A vector never changes, and lasts until the next IR instruction is selected. */
typedef const struct Vector {
    uint32_t size;
    Atom at[4];
} * Vec;

/* Of up to four atoms. */
Vec vec_read(Generator *g, const Atom *atoms, uint32_t count);
void vec_write(Atom *atoms, uint32_t count, Vec vec);

Vec vec_scalar(Generator *g, Atom atom);
Vec vec_number(Generator *g, float number);
Vec vec_negated(Generator *g, Vec x);

/* Adds a step at the current position. */
void step_add(Generator *g, const Step *step);
void step_add_effect(Generator *g, ShaleVec4Opcode opcode, Atom source);

/* Skips each component that has no source or no destination. */
void step_add_moves(Generator *g, const Atom *to, const Atom *from, uint32_t count);

/* One opcode, on each component. */
Vec vec_unary(Generator *g, ShaleVec4Opcode opcode, Vec a);
Vec vec_binary(Generator *g, ShaleVec4Opcode opcode, Vec a, Vec b);

Vec vec_add(Generator *g, Vec x, Vec y);
Vec vec_sub(Generator *g, Vec x, Vec y);
Vec vec_mul(Generator *g, Vec x, Vec y);
Vec vec_div(Generator *g, Vec x, Vec y);
Vec vec_mad(Generator *g, Vec x, Vec y, Vec z);
Vec vec_abs(Generator *g, Vec x);
Vec vec_clamp(Generator *g, Vec x, Vec low, Vec high);
Vec vec_mix(Generator *g, Vec x, Vec y, Vec weight);
Vec vec_dot(Generator *g, Vec x, Vec y);

/* One of the six comparisons of the IR. */
Vec vec_compare(Generator *g, Op op, Vec x, Vec y);
Vec vec_select(Generator *g, Vec condition, Vec if_true, Vec if_false);

/* The same on `count` atoms.  One that is ATOM_NONE gives way to the other. */
void atoms_select(Generator *g, Atom condition, const Atom *if_true, const Atom *if_false,
                  uint32_t count, Atom *result);

/* These fold constants, on which the end of unrolling depends. */
Atom atom_compare(Generator *g, Op op, Atom x, Atom y);
Atom atom_and(Generator *g, Atom x, Atom y);
Atom atom_or(Generator *g, Atom x, Atom y);
Atom atom_not(Generator *g, Atom x);

/* functions.c: a by-component operation of the IR, on operands of one scalar kind. */
Vec vec_operate(Generator *g, Op op, ScalarKind scalar, const Vec *args);

#endif
