/* builder.h - the one way to make instructions.
 *
 * Asking for an instruction gives a value that equals it: a constant, an earlier instruction, or
 * something simpler.  So callers never fold, and copying a function optimizes it.
 *
 * Instructions that a rule made unnecessary stay behind until dead code is removed. */
#ifndef SHALE_IR_BUILDER_H
#define SHALE_IR_BUILDER_H

#include "ir/ir.h"
#include "ir/optimization.h"

/* What new instructions inherit from the source operation that they stand for. */
typedef struct Site {
    SourcePos pos;
    Precision precision;
    bool is_precise;
} Site;

typedef enum Truth { TRUTH_UNKNOWN, TRUTH_FALSE, TRUTH_TRUE } Truth;

/* What is known about an instruction at the point that building has reached. */
typedef struct Facts {
    Ref region;     /* the marker that began it; the value is visible until that `has_ended` */
    Ref first_user; /* of the numbered instructions whose newest operand this is */
    bool has_ended; /* of a marker */
    uint8_t truth;  /* Truth: of a condition, inside a branch on it */
} Facts;

typedef struct SlotDecl {
    const Type *type;
    const Name *name;
    Precision precision;
    Ref first; /* the value on entry; unused by IF */
} SlotDecl;

typedef struct OpenConstruct {
    Ref opener;
    Ref marker; /* the one that began the current region */
    const SlotDecl *slots;
    uint32_t first_jump; /* in Builder.jumps */
    uint32_t outer_breakable, outer_loop;
} OpenConstruct;

typedef struct Builder {
    Module *module;
    Func out;
    Rules rules;
    Site site;
    bool has_precision; /* as the dialect says */
    bool is_reachable;  /* if not, only markers may be built */
    Arena scratch;      /* lasts until builder_finish(); the caller may use it */

    Ref last_marker;
    Ref region; /* the marker that began the current one */
    bool region_has_jump;
    uint32_t fold_depth;
    Table numbering;
    Facts *facts; /* by instruction */
    ARRAY(OpenConstruct) open;
    uint32_t breakable, loop; /* the innermost of each in `open`, plus one */
    ARRAY(Ref) jumps;         /* those that write slots of open constructs */
    ARRAY(Ref) slot_values;
} Builder;

/* A builder is never moved.  `expected_size` only saves time. */
void builder_begin(Builder *b, Module *module, Rules rules, uint32_t expected_size);

void builder_grow(Builder *b, uint32_t extra);

/* Makes what was built the function's body, in place of any that it had. */
void builder_finish(Builder *b, Func *func);

/* The pointer stays readable as more is built. */
static inline const Inst *builder_inst(const Builder *b, Ref ref)
{
    return ir_inst(b->module, &b->out, ref);
}

static inline const Type *builder_type(const Builder *b, Ref ref)
{
    return builder_inst(b, ref)->type;
}

/* NULL unless the value is a constant. */
static inline const Scalar *builder_constant(const Builder *b, Ref ref)
{
    if (!ref_is_leaf(ref)) return NULL;
    const Inst *leaf = builder_inst(b, ref);
    return leaf->op == OP_CONSTANT ? leaf->value : NULL;
}

static inline bool builder_is_unshared(const Builder *b, Ref ref)
{
    return builder_inst(b, ref)->flags & INST_UNSHARED;
}

/* Of a scalar boolean. */
Truth builder_truth(const Builder *b, Ref condition);

/* Names a value after a variable that holds it, unless it has a name. */
void builder_name(Builder *b, Ref value, const Name *name);

/* ---- Values and effects ---- */

/* Takes the op, type, operands, `index` and pointer from `shape`, and fills in the rest of it. */
Ref build_inst(Builder *b, Inst *shape);

/* Copying an instruction that no rule need see is most of what passes do, so it takes no detour:
 * fill in builder_take_args() and builder_draft(), and then call builder_commit(). */
static inline Ref *builder_take_args(Builder *b, const Inst *inst)
{
    return arena_take(&b->out.storage, ir_stored_arg_count(inst) * sizeof(Ref));
}

static inline Inst *builder_draft(Builder *b)
{
    if (UNLIKELY(b->out.insts.count == b->out.insts.capacity)) builder_grow(b, 1);
    b->facts[b->out.insts.count] = (Facts){.region = b->region};
    return &b->out.insts.items[b->out.insts.count];
}

Ref builder_commit_slowly(Builder *b, Ref newest);

/* The draft, or an equal value.  `newest` is its greatest operand, leaves aside.  An equal value
 * would use that one too, and most values have one user: so most need no hash table. */
static inline Ref builder_commit(Builder *b, const Inst *inst, Ref newest)
{
    if (inst->flags & (INST_READS_MEMORY | INST_EFFECT)) {
        b->out.contents |= ir_contents_of_operation(inst);
    } else if (rules_allow(b->rules, OPT_NUMBERING)) {
        if (b->facts[newest].first_user != REF_NONE) return builder_commit_slowly(b, newest);
        b->facts[newest].first_user = b->out.insts.count;
    }
    return b->out.insts.count++;
}

/* As build_inst(), for the copy of an instruction whose site is the builder's.  It keeps `args`,
 * which are from builder_take_args(). */
Ref build_again(Builder *b, const Inst *inst, Ref *args, Ref newest);

Ref build_op(Builder *b, Op op, const Type *type, const Ref *args, uint32_t count);

/* By-component operations, whose type follows from their operands. */
Ref build_unary(Builder *b, Op op, Ref x);
Ref build_binary(Builder *b, Op op, Ref x, Ref y);
Ref build_ternary(Builder *b, Op op, Ref x, Ref y, Ref z);
Ref build_select(Builder *b, Ref condition, Ref if_true, Ref if_false);
Ref build_convert(Builder *b, Ref value, ScalarKind scalar);

/* A constant scalar, vector or matrix with `number` in every component. */
Ref build_number(Builder *b, const Type *type, double number);

/* The scalar in every component of a vector or matrix; a value of that type is left as it is. */
Ref build_splat(Builder *b, const Type *type, Ref value);

/* Of a vector or a scalar. */
Ref build_swizzle(Builder *b, Ref value, Swizzle swizzle);

/* A component, column, element or member. */
Ref build_part(Builder *b, Ref value, uint32_t index);
Ref build_index(Builder *b, Ref value, Ref index);

/* `whole` with the part, or the components, replaced. */
Ref build_with_part(Builder *b, Ref whole, uint32_t index, Ref part);
Ref build_with_components(Builder *b, Ref whole, Swizzle swizzle, Ref components);

/* Some components of the product of a matrix and a vector, in either order, computed alone. */
Ref build_product_components(Builder *b, Ref x, Ref y, Swizzle wanted);

Ref build_member(Builder *b, Ref place, uint32_t index);
Ref build_element(Builder *b, Ref place, Ref index);
Ref build_load(Builder *b, Ref place);
void build_store(Builder *b, Ref place, Swizzle swizzle, Ref value);

/* ---- Control ---- */

/* Opens IF, LOOP, FOR or SWITCH.  Reads the op, type, header operands, `compare` and `name` of
 * `shape`.  The slots must last until build_end(). */
Ref build_open(Builder *b, const Inst *shape, const SlotDecl *slots, uint32_t slot_count);
void build_if(Builder *b, Ref condition, const SlotDecl *slots, uint32_t slot_count);

/* Each of these ends a region, which must have been left by a jump or be unreachable. */
void build_else(Builder *b);
void build_case(Builder *b, const Ref *labels, uint32_t label_count, bool is_default);
void build_end(Builder *b);

/* Does nothing where it cannot be reached. */
void build_jump(Builder *b, Op op, const Ref *values, uint32_t count);

/* Ends the current region of an IF with no slots, and then the IF. */
void build_end_if(Builder *b);

/* The value of a slot, after the opener of a loop, a CASE or an END. */
static inline Ref builder_slot(const Builder *b, uint32_t index)
{
    return b->slot_values.items[index];
}

#endif
