/* scalarizer.h - the state of lane_lower_shader(), shared by the scalarize_*.c files.
 *
 * The IR is walked once, in order, with explicit stacks of calls and constructs, so deep nesting
 * takes no C stack.  `mask` is always the set of lanes that are at the current instruction. */
#ifndef SHALE_EXEC_LANES_SCALARIZER_H
#define SHALE_EXEC_LANES_SCALARIZER_H

#include "exec/lanes/shader.h"

/* A variable that only the invocation sees.  It is lane variables, one for each component, unless
 * it is large or has an array that is indexed at run time. */
typedef struct Private {
    LaneVariable first;
    LaneValue memory; /* else a row of `row_size` bytes for each component */
    uint32_t row_size;
    bool is_indexed;
} Private;

typedef struct Place {
    LanePlace path;
    /* If an index is not a constant, the components that the place lies within.  There are none
     * otherwise, nor in an array that has no size. */
    uint32_t range_start;
    uint32_t range_count;
} Place;

/* Facts about one instruction. */
typedef struct Survey {
    uint32_t cost_before; /* of all earlier instructions of the function */
    uint8_t use_count;    /* stops at 2 */
    bool continues_early; /* a loop with a CONTINUE that is not its last instruction */
    bool is_broken;       /* a loop that some BREAK leaves */
    bool has_return;      /* a loop that holds one */
} Survey;

typedef struct Construct Construct;

typedef struct Binding {
    const LaneValue *value;
    const Place *place;
    Construct *construct;
} Binding;

/* One inlined call. */
typedef struct Activation {
    struct Activation *caller;
    const Func *func;
    const Survey *survey;
    Binding *bindings;
    Ref at;
    const LaneValue **params; /* by number; only the `in` ones */
    Construct *call;
    uint32_t loop_depth;
    const LaneCall *described; /* once lane_shader_call() has asked */
} Activation;

/* The handle of an opaque value is an index into these. */
typedef struct Handle {
    LaneResource resource;
    const Type *type;
} Handle;

struct LaneShader {
    LaneBuilder *b;
    Arena *arena;
    const Module *module;
    LaneHost host;
    uint64_t work; /* counts towards the limit on size */

    const LaneValue **leaves;
    PointerMap privates;     /* by Variable */
    PointerMap first_handle; /* by Variable */
    PointerMap flat_types;   /* by Type */
    PointerMap surveys;      /* by Func */
    ARRAY(Handle) handles;

    Activation *activation;
    Construct *construct;
    LaneValue mask;
    LaneValue entry_mask;
    bool fuses;     /* the current instruction may join a multiply and an add */
    bool is_narrow; /* it runs in 16 bits */

    LaneValue shared[2]; /* its first operands, if other instructions see them too */

    bool discards;
    LaneValue first_survivors;
    LaneVariable survivors;
    LaneVariable discarded; /* these leave every loop; demoted lanes do not */
    LaneRegion whole;       /* a block around `main`, if it discards */
    LaneVariable steps_left;
    LaneVariable clock;
};

/* scalarize.c */
const Inst *scalarizer_inst(const LaneShader *s, Ref ref);
const LaneValue *scalarizer_value(LaneShader *s, Ref ref);
NEVER_NULL LaneValue *scalarizer_new_value(LaneShader *s, const Type *type);
const Type *const *scalarizer_flat_types(LaneShader *s, const Type *type); /* of each component */
LaneType scalarizer_lane_type(const Type *component);
LaneValue scalarizer_effect_mask(LaneShader *s);

/* One for each component, in a row; they start as zero if `initial` is NULL. */
LaneVariable scalarizer_new_variables(LaneShader *s, const Type *type, const LaneValue *initial,
                                      LaneSpread spread);

/* scalarize_survey.c */
const Survey *scalarize_survey(LaneShader *s, const Func *func);
bool scalarize_is_worth_a_branch(const LaneShader *s, Ref begin, Ref end);

/* The least that `work` will come to.  It takes time linear in the module, where the walk that
 * inlines may take exponential time. */
uint64_t scalarize_least_work(Arena *arena, const Module *module);

/* For a FOR whose lanes all go round together: whether each slot may vary, or NULL if all may. */
const bool *scalarize_find_varying_slots(LaneShader *s, Ref ref);

/* scalarize_control.c */
void scalarize_control(LaneShader *s, Ref ref, const Inst *inst);
void scalarize_enter_main(LaneShader *s);
void scalarize_leave_function(LaneShader *s);

/* scalarize_memory.c */
bool scalarize_declare_variables(LaneShader *s); /* false if they are too large */
const Place *scalarize_place(LaneShader *s, Ref ref);
NEVER_NULL Place *scalarize_whole_variable(LaneShader *s, const Variable *variable);
NEVER_NULL Place *scalarize_part(LaneShader *s, const Place *whole, LaneValue index);
void scalarize_load(LaneShader *s, const Place *place, LaneValue *result);
void scalarize_store(LaneShader *s, const Place *place, const LaneValue *value, LaneValue mask);
void scalarize_index(LaneShader *s, LaneOperand whole, LaneValue index, LaneValue *result);
LaneValue scalarize_array_length(LaneShader *s, const Place *place);

/* Calls `access` once; or, if the place is in a block that is picked at run time, once for each
 * that it could be.  Returns what that gave, which may be LANE_NONE, for each lane's own block. */
typedef LaneValue BlockAccess(LaneShader *s, const LanePlace *path, LaneValue mask,
                              const void *data);
LaneValue scalarize_for_each_block(LaneShader *s, const LanePlace *path, LaneValue mask,
                                   BlockAccess *access, const void *data);

/* scalarize_component.c: `kind` is that of the first operand, and `to` that of the result. */
LaneValue scalarize_component(LaneShader *s, Op op, ScalarKind to, ScalarKind kind,
                              const LaneValue *x);
LaneValue scalarize_add(LaneShader *s, LaneValue x, LaneValue y);
LaneValue scalarize_subtract(LaneShader *s, LaneValue x, LaneValue y);

/* scalarize_vector.c: the operations from PACK_UNORM_2X16 to INVERSE. */
void scalarize_vector(LaneShader *s, Op op, const LaneOperand *args, LaneValue *result);

/* scalarize_precision.c */
LaneValue scalarize_narrow(LaneShader *s, ScalarKind scalar, LaneValue x);
const LaneValue *scalarize_at_precision(LaneShader *s, Precision precision, LaneOperand operand);
Precision scalarize_operand_precision(const LaneShader *s, const Inst *inst, uint32_t arg);
Precision scalarize_result_precision(const Inst *inst);

static inline bool scalarizer_narrows(const LaneShader *s, Precision precision)
{
    return s->host.narrows && precision_is_reduced(precision);
}

/* scalarize_subgroup.c */
void scalarize_subgroup(LaneShader *s, const Inst *inst, const LaneOperand *args,
                        LaneValue *result);

/* scalarize_intrinsic.c */
void scalarize_intrinsic(LaneShader *s, const Inst *inst, const LaneOperand *args,
                         LaneValue *result);

#endif
