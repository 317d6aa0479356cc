/* harness.h - wraps a shader in a lane program that runs it once, in a World, in every lane.
 *
 * The program's draw pointer is the uniform memory, and its call pointer the cells. */
#ifndef SHALE_EXEC_VERIFY_HARNESS_H
#define SHALE_EXEC_VERIFY_HARNESS_H

#include "exec/lanes/shader.h"
#include "exec/verify/world.h"

/* A region that only some runs enter. */
typedef struct Branch {
    uint32_t cell; /* not zero in the lanes that have entered it */
    uint32_t size; /* in instructions */
    bool is_reached;
} Branch;

typedef struct Subject {
    const Module *module;
    Side side;
    uint32_t step_limit;
    Limit passed_limit; /* if it was too large to build */
    ARRAY(Branch *) branches;
    PointerMap branch_of_marker;
} Subject;

/* Gives the module's branches and outputs their cells. */
void subject_init(Subject *subject, World *world, const Module *module, Side side);

/* NULL if the shader is too large.  With `jitters`, the program rounds a little differently for
 * each JITTER_SEED, as another correct implementation might; it then needs no new slot. */
const LaneProgram *harness_build(World *world, Subject *subject, bool jitters);

/* For the harness's own files. */

typedef struct Harness {
    World *world;
    const Subject *subject;
    LaneBuilder *b;

    /* For jitter.c. */
    uint32_t jitter_sites;
    bool is_among_operands;
    LaneValue took_nan; /* the latest operation that could hide one */
} Harness;

LaneValue harness_uniform(Harness *harness, LaneType type, LaneValue index);

/* One component of a slot, which may be any number: it wraps around. */
LaneValue harness_read(Harness *harness, Slot *slot, ScalarKind kind, LaneValue component);
void harness_write(Harness *harness, Slot *slot, LaneValue component, LaneValue value,
                   LaneValue mask);

/* The slot of a place, and the place's component in it. */
Slot *harness_locate(Harness *harness, const LanePlace *place, LaneValue *component);

/* Ends a vertex of a geometry shader by copying its outputs. */
void harness_copy_outputs(Harness *harness, LaneValue vertex, LaneValue mask);

/* Mixes the bits of an I32. */
LaneValue harness_scramble(LaneBuilder *b, LaneValue x);

/* A float from 0 to 1, from the high bits of an I32. */
LaneValue harness_fraction(LaneBuilder *b, LaneValue bits);

/* The hooks of LaneHost that are in intrinsics.c and jitter.c. */
void harness_intrinsic(void *user, const LaneIntrinsic *call, LaneValue *result);
LaneValue harness_jitter(void *user, const Inst *inst, LaneValue value, bool is_result,
                         LaneValue mask);

#endif
