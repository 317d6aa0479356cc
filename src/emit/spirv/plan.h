/* plan.h - where the interface of a whole program goes in SPIR-V.
 *
 * Every uniform, input and output gets a Home in a new variable, whose layout has its location, set
 * and binding, and which is `builtin` only if SPIR-V has that built-in.  The plan follows from the
 * declarations alone, so each stage that is written from it agrees with the others. */
#ifndef SHALE_EMIT_SPIRV_PLAN_H
#define SHALE_EMIT_SPIRV_PLAN_H

#include "shale/spirv.h"

#include "ir/ir.h"
#include "lang/descriptor.h"
#include "lang/memory_layout.h"
#include "link/link.h"

enum { COUNTER_BYTES = 4 };

typedef enum SpirvVersion {
    SPIRV_1_0 = 0x10,
    SPIRV_1_3 = 0x13,
    SPIRV_1_4 = 0x14,
    SPIRV_1_5 = 0x15,
    SPIRV_1_6 = 0x16,
} SpirvVersion;

/* A struct that holds a sampler, and gl_PerVertex, are split: each member has its own home.  The
 * arrays around the member become one dimension of that home, as do all those of a descriptor. */
typedef struct Home {
    const char *name;           /* as the source would write it, without indices */
    const struct Home *members; /* if it is split; the fields below are then unused */
    const Type *type;
    const Scalar *value; /* the initializer */
    Variable *variable;
    int32_t member; /* of the variable, if that is a block in which it was gathered; else -1 */
    uint32_t first; /* the element at which a counter starts, in the array of its buffer */
    bool is_array;  /* has that one dimension */
    bool flattens;  /* the arrays of its own type are part of it */
    StageSet stages;
} Home;

/* An input or output whose value differs between the shader and SPIR-V.  The code uses `inner`,
 * which is set when `main` begins, or passed on when a vertex is complete. */
typedef struct Bridge {
    BuiltinVariableId builtin; /* BUILTIN_LAST_FRAG_DATA also for an `inout` colour */
    Variable *inner;
    Variable *outer;
    Variable *other;  /* the back colour, or gl_BaseInstance */
    uint32_t element; /* of `inner`, if that is an array of fetched colours */
} Bridge;

typedef struct Subroutine {
    const Signature *signature;
    uint32_t index;
} Subroutine;

typedef struct StagePlan {
    ARRAY(Home *) ports;             /* the inputs and outputs that have locations */
    ARRAY(Variable *) for_fragments; /* the former built-in outputs that the rasterizer is given */
    ARRAY(Bridge) bridges;
    ARRAY(Subroutine) subroutines;
    Variable *front_facing;
} StagePlan;

typedef struct Plan {
    Context *context;
    Types *types;
    const Program *program;
    ShaleSpirvOptions options;
    SpirvVersion version;
    bool is_vulkan;
    bool mirrors_window; /* the fragment stage must undo a flip of y */

    PointerMap homes;       /* by the Variable of the source */
    PointerMap captures;    /* by Variable, new or old, and by Member */
    ARRAY(Home *) uniforms; /* with the blocks and samplers; none is split */
    Home *gathered;         /* the block of the loose uniforms, or NULL */
    ARRAY(Member) gathered_members;
    ARRAY(Home *) counter_buffers; /* by OpenGL's binding; NULL where there is none */
    const Home *target_height;     /* if gl_FragCoord needs it */
    StagePlan stages[STAGE_COUNT];
} Plan;

/* For a program whose stages have been matched.  It lasts as long as the compilation. */
NEVER_NULL Plan *spirv_plan(Context *context, Types *types, const Program *program,
                            const ShaleSpirvOptions *options);

/* The list of shale_spirv_places(), from places.c. */
const ShaleSpirvPlace *spirv_places(const Plan *plan);

/* Of a uniform or a buffer of the plan. */
ShaleSpirvKind spirv_kind_of(const Variable *variable);

/* These end the work with an error: the first always, and the second if the target is OpenGL. */
_Noreturn void spirv_refuse(const Plan *plan, Span span, const char *what);
void spirv_need_vulkan(const Plan *plan, Span span, const char *what);

/* ---- Between plan.c, ports.c and numbers.c ---- */

/* A copy with a layout of its own.  Only the first may stay a built-in. */
NEVER_NULL Variable *plan_copy(Plan *plan, const Variable *model);
NEVER_NULL Variable *plan_copy_as_ordinary(Plan *plan, const Variable *model);

/* For those copies. */
static inline void plan_give(Variable *copy, LayoutKey key, uint32_t value)
{
    layout_set((Layout *)copy->qualifiers.layout, key, (int32_t)value);
}

NEVER_NULL Home *plan_home(Plan *plan, const char *name, Variable *variable, Stage stage);

/* Adds a uniform that the source lacks. */
NEVER_NULL Home *plan_add_uniform(Plan *plan, const char *name, const Type *type, Stage stage);

void plan_ports(Plan *plan);
void plan_numbers(Plan *plan);

#endif
