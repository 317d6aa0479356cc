/* link.h - joins checked units into a program.
 *
 * After a link with no errors:
 *  - Each stage is one Unit that has `main`, no recursion, and a definition for every function that
 *    `main` can call.  Expressions still point at the variables and functions of their own unit:
 *    follow variable_linked() and function_linked().
 *  - Every array has a size, but for the last member of a storage block.  Expressions keep the
 *    types that they were checked with, so take an array's type from its variable or member.
 *  - Each input, output and loose uniform of the user's has a `placement.location`, which is the
 *    same on both sides of an interface and in all stages.  `patch` variables are numbered among
 *    the others.  The members of a block follow on from it: see member_location().  An
 *    attribute or a colour that is never used has none if none is left.
 *  - `placement.binding` is what any stage's source says; else -1, unless bindings are assigned. */
#ifndef SHALE_LINK_LINK_H
#define SHALE_LINK_LINK_H

#include "base/context.h"
#include "front/ast.h"
#include "lang/limits.h"

enum { RUNTIME_ARRAY_LENGTH = 32 }; /* what Variable.is_runtime_array is given */

/* A uniform or a block of the user's, with its declaration in each stage that has one. */
typedef struct Uniform {
    Variable *first;
    Variable *in_stage[STAGE_COUNT];
} Uniform;

/* An output, or a member of an output block, that transform feedback writes. */
typedef struct Capture {
    const Variable *variable;
    const Member *member; /* or NULL; in an array of blocks, it is captured once for each element */
    uint32_t buffer;
    uint32_t offset;
} Capture;

typedef struct Program {
    Unit *stages[STAGE_COUNT]; /* NULL where the program lacks the stage */
    ARRAY(Uniform *) uniforms; /* all but the subroutine uniforms, in order of declaration */
    ARRAY(Capture) captures;
    ARRAY(uint32_t) feedback_strides; /* by buffer */
} Program;

/* Loops with `unit` over the stages that a program has, in pipeline order. */
#define FOR_EACH_STAGE(unit, program)                                                              \
    /* NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration */                                \
    for (const Unit *unit = program_stage_from(program, STAGE_VERTEX); (unit);                     \
         (unit) = program_stage_from(program, unit_stage(unit) + 1))

static inline Stage unit_stage(const Unit *unit)
{
    return unit->interface.dialect.stage;
}

/* The first stage that the program has from this one on, or NULL. */
Unit *program_stage_from(const Program *program, unsigned stage);

typedef enum LinkMode {
    LINK_PARTIAL,  /* a missing stage is whatever suits its neighbours */
    LINK_COMPLETE, /* as glLinkProgram */
    /* Each stage is joined so that it can be lowered, and nothing else is checked or assigned: the
     * driver that gets the output will link it. */
    LINK_STAGES_APART,
    LINK_LONE_UNIT, /* the same, but other units may yet bring `main` and any other definition */
} LinkMode;

typedef struct LinkOptions {
    LinkMode mode;
    bool is_separable;
    bool assigns_bindings;  /* to the samplers, images and blocks that have none */
    bool is_interface_only; /* the units have no code, and all arrays have their sizes */
    const Limits *limits;
} LinkOptions;

/* Links units that have no errors, and changes them in doing so.  Returns false if it reported an
 * error. */
bool link_program(Context *context, Types *types, Unit *const *units, uint32_t unit_count,
                  const LinkOptions *options, Program *program);

/* The bytes that transform feedback writes for a value. */
uint64_t feedback_size(const Type *type);

#endif
