/* shader.h - lowers a shader's IR into the lane program that is being built.
 *
 * The caller builds a kernel for a stage, and somewhere in it, usually inside a loop over batches,
 * asks for one run of `main`.  The lowering keeps all that is private to an invocation, and reaches
 * everything else through a LaneHost, one scalar at a time.
 *
 * A value of a GLSL type is `type->components` lane values, in the flat order of constants. */
#ifndef SHALE_EXEC_LANES_SHADER_H
#define SHALE_EXEC_LANES_SHADER_H

#include "exec/lanes/build.h"
#include "ir/ir.h"

typedef struct LaneShader LaneShader;

/* Picks a part of `whole`.  The index is in range in every lane, unless the array has no size.  It
 * is a constant for a member, and for an element of an array of uniform or buffer blocks. */
typedef struct LaneStep {
    const Type *whole;
    LaneValue index;
} LaneStep;

/* One scalar, or subroutine uniform, inside an interface variable. */
typedef struct LanePlace {
    const Variable *variable;
    const LaneStep *steps; /* a matrix takes two: the column, then the row */
    uint32_t step_count;
    const Type *type;
    LaneValue component; /* the same, as a position in the variable's flat order */
} LanePlace;

/* A sampler, image or counter.  It is always known here: where the shader picks one while it runs,
 * the host is asked about each that it could be, under a narrower mask. */
typedef struct LaneResource {
    const Variable *variable;
    uint32_t component; /* in the variable's flat order */
} LaneResource;

typedef struct LaneOperand {
    const Type *type;
    const LaneValue *value; /* not to be used for a resource or a place */
} LaneOperand;

/* A call of TEXTURE to COUNTER_ATOMIC, INTERPOLATE_AT_*, BARRIER, EMIT_VERTEX or END_PRIMITIVE. */
typedef struct LaneIntrinsic {
    const Builtin *builtin;
    const Type *type; /* of the result */
    const LaneOperand *args;
    uint32_t arg_count;
    LaneResource resource; /* the first argument, if that is opaque */
    LaneResource sampler;  /* if that is a COMBINE, its second half; else it has no variable */
    LanePlace place;       /* or if it is a place: a vector is interpolated a scalar at a time */
    LaneValue mask;        /* the lanes that may have effects */
    LaneShader *shader;
} LaneIntrinsic;

/* A PROBE or a DEBUG_PRINT. */
typedef struct LaneProbe {
    const Inst *inst;
    const LaneOperand *values;
    uint32_t value_count;
    LaneValue mask; /* the lanes in which it happens */
    LaneShader *shader;
} LaneProbe;

/* One of the calls that an instruction has been inlined through. */
typedef struct LaneCall {
    const struct LaneCall *caller; /* NULL if it is made in `main` */
    const Name *callee;
    SourcePos pos;
    uint32_t depth; /* from 1 */
} LaneCall;

/* A boolean is a LANE_BOOL and a subroutine is an I32.  A store's mask leaves out helpers. */
typedef struct LaneHost {
    void *user;
    LaneValue (*load)(void *user, const LanePlace *place);
    void (*store)(void *user, const LanePlace *place, LaneValue value, LaneValue mask);
    LaneValue (*array_length)(void *user, const LanePlace *unsized_array);
    void (*intrinsic)(void *user, const LaneIntrinsic *call, LaneValue *result);
    uint32_t (*subroutine_index)(void *user, const Signature *function);

    /* Optional: `mask` is entering the region that starts at this IF, ELSE, CASE, LOOP or FOR. */
    void (*enter_region)(void *user, const Inst *marker, LaneValue mask);

    /* Optional: may replace each float or double that arithmetic or a derivative takes or gives. */
    LaneValue (*adjust)(void *user, const Inst *inst, LaneValue value, bool is_result,
                        LaneValue mask);

    /* Optional: without it, probes and prints do nothing. */
    void (*probe)(void *user, const LaneProbe *probe);

    /* Outputs go through `load` and `store`, as tessellation control needs.  Otherwise the lowering
     * keeps them for lane_shader_output(), and loads only the QUALIFIER_FETCHED ones, at first. */
    bool holds_outputs;
    bool is_exact;       /* fuse no multiply with an add, as if everything were `precise` */
    bool narrows;        /* mediump and lowp have 16 bits */
    uint32_t step_limit; /* rounds of all loops in one run of `main`; 0 for the module's MaxSteps */
    Limit *passed_limit; /* optional: learns why the shader was too large */
} LaneHost;

/* Votes and ballots see a quad, so that no width shows in a result. */
enum { LANE_SUBGROUP_SIZE = 4 };

/* Emits one run of `main` in the lanes of `mask`.  Of those, the `helpers` only feed derivatives.
 * Every call is inlined.  NULL if that, or the shader's arrays, would pass the limits on size; the
 * builder is then of no more use.  The module is only read, so threads may share it. */
LaneShader *lane_lower_shader(LaneBuilder *b, const Module *module, const LaneHost *host,
                              LaneValue mask, LaneValue helpers);

/* What an output holds at this point of the kernel; zero if it was never written. */
LaneValue lane_shader_output(LaneShader *shader, const Variable *variable, uint32_t component);

/* The lanes that ran, are not helpers, and have not been discarded. */
LaneValue lane_shader_survivors(LaneShader *shader);

/* The innermost call at this point, or NULL in `main`.  What is new of it is put in `arena`. */
const LaneCall *lane_shader_call(LaneShader *shader, Arena *arena);

/* How many components the steps of a place skip, from step `first` on. */
LaneValue lane_place_offset(LaneBuilder *b, const LanePlace *place, uint32_t first);

/* Whether the shader has a derivative, or a lookup that may pick its own level. */
bool lane_module_reads_quads(const Module *module);

static inline LaneType lane_type_of_scalar(ScalarKind scalar)
{
    switch (scalar) {
    case SCALAR_BOOL: return LANE_BOOL;
    case SCALAR_INT64:
    case SCALAR_UINT64: return LANE_I64;
    case SCALAR_FLOAT: return LANE_F32;
    case SCALAR_DOUBLE: return LANE_F64;
    default: return LANE_I32;
    }
}

#endif
