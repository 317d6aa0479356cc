/* ir.h - the one IR: SSA values in a flat array, inside structured regions.
 *
 * VALUES.  A Ref names an instruction of the function, or a leaf of the module.  Leaves (CONSTANT,
 * UNDEFINED, VARIABLE) are interned and visible everywhere.  Any other value is visible from its
 * instruction to the end of the region that holds it, so definitions always precede uses.
 *
 *     CONSTANT              `value`
 *     UNDEFINED             passed to a slot where nobody will read it; never used otherwise
 *     PARAM                 the `in` parameter number `index`; these come first in a function
 *     CONSTRUCT parts       a vector from one scalar, or from scalars and vectors of its scalar
 *                           kind that fill it exactly; anything else from exactly its type_part()s
 *     SWIZZLE vector        by the Swizzle in `index`; one component gives a scalar
 *     EXTRACT value         part number `index` of a matrix, array or struct
 *     INDEX value, i        a part of a vector, matrix or array
 *     CALL args             of `callee`: a value for each `in` parameter, and for the others a
 *                           place of the parameter's type, copied in before the call and out after
 *     CALL_SUBROUTINE f, args   the same, of the function that the value `f` names
 *
 * Samplers, images and counters are values too: loaded from their uniform, or passed as parameters.
 *
 * VULKAN.  A specialization constant is a uniform (see variable.h), so it is read by a LOAD and is
 * never folded.  An array that one sizes has a formula (formula.h), and a constant index may lie
 * past its present length.  Textures, samplers and subpass inputs are opaque values as above.
 *
 *     COMBINE texture, sampler   `sampler2D(t, s)`, of TYPE_SAMPLER.  It is pure, so it may be far
 *                                from its users, which are all intrinsics.  Those that filter
 *                                nothing may also take the texture itself
 *     SUBPASS_LOAD input         an intrinsic; a multisampled input adds the sample
 *     NONUNIFORM i               an intrinsic that gives `i`.  It stands only as the index that
 *                                picks from an array of descriptors, where invocations may differ
 *
 * PLACES name memory, and have the type of what is there.  They never pass through a slot.
 *
 *     VARIABLE              `variable`; the `out` and `inout` parameters are variables
 *     MEMBER place          member number `index`
 *     ELEMENT place, i      of an array, matrix or vector
 *     LOAD place            never of a whole block.  A local or global that was never set reads 0
 *     STORE place, value    if `index` is a Swizzle, to those components of a vector; else it is 0
 *     ARRAY_LENGTH place    of the last member of a buffer
 *
 * CONTROL.  A construct is an opener, regions, and END.  Each region, like the function's own, ends
 * with exactly one jump.  Values leave a region through the construct's slots, which are its phis:
 * the last operands of the opener (but not of IF) and all operands of a jump write the slots, and
 * SLOT number `index` reads one.  All of a construct's SLOTs follow, in order, its END, the opener
 * of a loop, and a CASE that can be fallen into; they stand nowhere else.
 *
 *     IF c  ... ELSE ... END                    YIELD goes to END, from a region of this IF alone
 *     LOOP  ... END                             CONTINUE goes to the top, BREAK to END
 *     FOR start, bound, step  ... END           the same, but the FOR is itself a value: the index.
 *                                               It goes to END, with the slots as they are, unless
 *                                               `index <compare> bound`; CONTINUE adds the step
 *     SWITCH x  CASE labels ... CASE ... END    FALL_THROUGH goes to the next CASE, BREAK to END;
 *                                               exactly one CASE is also the default
 *
 * As in GLSL, BREAK leaves the innermost loop or switch and CONTINUE repeats the innermost loop.
 * RETURN takes the result, if any.  UNREACHABLE ends a region whose end cannot be reached.  DISCARD
 * is no jump: it is an effect, after which nothing that the invocation does can be seen. */
#ifndef SHALE_IR_IR_H
#define SHALE_IR_IR_H

#include "base/context.h"
#include "lang/builtin.h"
#include "lang/limits.h"
#include "lang/variable.h"

typedef uint32_t Ref;
#define REF_NONE ((Ref)0)
#define REF_FIRST ((Ref)1)
#define REF_LEAF_BIT ((Ref)1 << 31)

typedef enum InstFlag {
    /* As in OpFlag, but for this very instruction: a load from a uniform has none of the three, and
     * a lookup has the first only if it picks its own level. */
    INST_READS_QUAD = OPF_READS_QUAD,
    INST_READS_MEMORY = OPF_READS_MEMORY,
    INST_EFFECT = OPF_EFFECT,
    INST_PRECISE = 1 << 3,   /* feeds a `precise` or `invariant` value: its bits must not change */
    INST_READ_ONLY = 1 << 4, /* a place whose contents are fixed while the shader runs */
    INST_DEFAULT = 1 << 5,   /* the default CASE */
    /* Hints from one pass to the next; they may be out of date, and mean nothing to a back end. */
    INST_UNSHARED = 1 << 6, /* it has one use, so a rule that replaces the user saves it too */
    INST_SETTLED = 1 << 7,  /* every rule has seen it with these operands */
    INST_HINTS = INST_UNSHARED | INST_SETTLED,
} InstFlag;

typedef struct Func Func;

enum { MIN_STORED_ARGS = 2 };

typedef struct Inst {
    Op op : 8;
    /* The least that the operation may run at, whatever its operands have become; for a LOAD,
     * PARAM or SLOT, that of the declaration.  Constants have none. */
    Precision precision : 8;
    Op compare : 8; /* of a FOR */
    uint8_t flags;  /* InstFlag */
    uint32_t arg_count;
    uint32_t index; /* see above; on an opener, the number of slots */
    SourcePos pos;
    const Type *type; /* void if there is no value */
    Ref *arg;         /* in a function, padded with REF_NONE to MIN_STORED_ARGS */
    const Name *name; /* of a variable that held the value in the source, or NULL */
    union {
        const Scalar *value;
        Variable *variable;
        const Builtin *builtin; /* of an intrinsic */
        Func *callee;
        const char *format; /* of a DEBUG_PRINT: see lang/print_format.h */
        const struct Probe *probe;
        struct {
            Ref next; /* of an opener, ELSE or CASE: the marker after the region that it starts */
            union {
                Ref end;    /* of an opener */
                Ref opener; /* of ELSE, CASE, END, SLOT, and a jump that writes slots */
            };
        };
    };
} Inst;

/* What a function may contain, so that a walk in search of it can be saved. */
typedef enum Content {
    CONTAINS_MEMORY_READ = INST_READS_MEMORY,
    CONTAINS_CALL = 1 << 3, /* an OP_CALL */
    CONTAINS_CONSTRUCT = 1 << 4,
    CONTAINS_LOOP = 1 << 5,
} Content;

struct Func {
    const Signature *signature;
    Arena storage;     /* holds the instructions, and is replaced with them */
    ARRAY(Inst) insts; /* from REF_FIRST on; none if another unit defines the function */
    uint32_t index;    /* in Module.funcs */
    uint8_t contents;  /* Content */
    bool is_exported;  /* can be called from outside: `main`, a subroutine, or any in a lone unit */
};

/* One linked stage. */
typedef struct Module {
    Context *context;
    Types *types;
    const Interface *interface;
    const Limits *limits;
    ARRAY(Func *) funcs; /* callees before their callers */
    Func *main;          /* sets the globals that have initializers first */
    bool is_lone_unit;   /* other units will join it, and use its globals; `main` may be NULL */
    ARRAY(Inst) leaves;
    Table leaf_table;
    uint8_t name_is_taken[OP_COUNT]; /* a Truth for each function: see may_call() */
} Module;

static inline bool ref_is_leaf(Ref ref)
{
    return ref & REF_LEAF_BIT;
}

/* REF_NONE for a leaf.  Whether an operand is a leaf cannot be predicted, so hot loops use this in
 * place of a branch, and let the spare first entry of their table stand for all leaves. */
static inline Ref ref_unless_leaf(Ref ref)
{
    return (Ref)MAX((int32_t)ref, 0);
}

/* Loops with `i` over the operands of an instruction of a function, and over their padding. Whether
 * there is a second operand cannot be predicted either, so for hot loops this is quicker. */
#define IR_FOR_STORED_ARGS(i, inst)                                                                \
    for (uint32_t i = 0, i##_end = ir_stored_arg_count(inst); (i) < i##_end; (i)++)

static inline uint32_t ir_stored_arg_count(const Inst *inst)
{
    return MAX(inst->arg_count, MIN_STORED_ARGS);
}

/* A leaf itself, or else its entry in a table whose first is REF_NONE. */
static inline Ref ref_look_up(const Ref *table, Ref ref)
{
    Ref inst = ref_unless_leaf(ref);
    return table[inst] | (ref ^ inst);
}

/* Dense from 0, for tables about variables and constants. */
static inline uint32_t ref_leaf_index(Ref ref)
{
    return ref & ~REF_LEAF_BIT;
}

static inline const Inst *ir_leaf(const Module *module, Ref leaf)
{
    return &module->leaves.items[ref_leaf_index(leaf)];
}

/* For a Ref that is known to be no leaf. */
static inline const Inst *ir_at(const Func *func, Ref ref)
{
    return &func->insts.items[ref];
}

static inline const Inst *ir_inst(const Module *module, const Func *func, Ref ref)
{
    const Inst *leaves = module->leaves.items;
    const Inst *insts = func->insts.items;
    return (ref_is_leaf(ref) ? leaves : insts) + ref_leaf_index(ref);
}

static inline bool ir_is_place(const Inst *inst)
{
    return inst->op == OP_VARIABLE || inst->op == OP_MEMBER || inst->op == OP_ELEMENT;
}

/* False if no operand can be part of a local variable. */
static inline bool ir_may_touch_local(const Inst *inst)
{
    return (inst->flags & INST_EFFECT) | (inst->op == OP_LOAD) | ir_is_place(inst);
}

/* The VARIABLE leaf that a place is part of. */
static inline Ref ir_place_root(const Func *func, Ref place)
{
    while (!ref_is_leaf(place))
        place = func->insts.items[place].arg[0];
    return place;
}

/* The operands of an opener that are not the slots' first values. */
static inline uint32_t ir_header_arg_count(Op opener)
{
    return opener == OP_FOR ? 3 : opener == OP_LOOP ? 0 : 1;
}

static inline bool op_is_loop(Op op)
{
    return op == OP_LOOP || op == OP_FOR;
}

/* Whether the operation only names, loads or rearranges data. */
static inline bool op_only_moves(Op op)
{
    return op <= OP_INDEX;
}

/* An opener, marker, SLOT or jump. */
static inline bool op_shapes_control(Op op)
{
    return op >= OP_IF && op <= OP_UNREACHABLE;
}

/* Whether two values that are not control would be equal if their operands were. */
static inline bool ir_same_operation(const Inst *x, const Inst *y)
{
    return x->op == y->op && x->type == y->type && x->index == y->index &&
           !((x->flags ^ y->flags) & ~INST_HINTS) && x->precision == y->precision &&
           x->arg_count == y->arg_count && x->builtin == y->builtin;
}

static inline bool op_writes_slots(Op op)
{
    return op == OP_YIELD || op == OP_FALL_THROUGH || op == OP_BREAK || op == OP_CONTINUE;
}

static inline uint8_t ir_contents_of_opener(Op opener)
{
    return CONTAINS_CONSTRUCT | op_is_loop(opener) * CONTAINS_LOOP;
}

static inline uint8_t ir_contents_of_operation(const Inst *inst)
{
    return (uint8_t)((inst->flags & CONTAINS_MEMORY_READ) | (inst->op == OP_CALL) * CONTAINS_CALL);
}

/* The Content bits that an instruction accounts for. */
static inline uint8_t ir_contents_of(const Inst *inst)
{
    return op_has(inst->op, OPF_OPENS) ? ir_contents_of_opener(inst->op)
                                       : ir_contents_of_operation(inst);
}

/* SLOT number `index` after a marker. */
static inline Ref ir_slot(Ref marker, uint32_t index)
{
    return marker + 1 + index;
}

/* The opener of the construct that a region belongs to.  `marker` is the region's instruction. */
static inline Ref ir_region_opener(Ref region, const Inst *marker)
{
    return op_has(marker->op, OPF_OPENS) ? region : marker->opener;
}

/* The marker whose slots a jump writes. */
static inline Ref ir_jump_destination(const Func *func, Ref ref)
{
    const Inst *jump = &func->insts.items[ref];
    if (jump->op == OP_CONTINUE) return jump->opener;
    return jump->op == OP_FALL_THROUGH ? ref + 1 : func->insts.items[jump->opener].end;
}

static inline Precision precision_higher(Precision x, Precision y)
{
    return x > y ? x : y;
}

static inline bool precision_is_reduced(Precision precision)
{
    return precision == PRECISION_LOW || precision == PRECISION_MEDIUM;
}

/* In desktop GLSL, precision qualifiers have a meaning only for Vulkan (4.60 section 4.7). */
static inline Precision ir_precision(const Module *module, Precision declared)
{
    return dialect_has_precision(&module->interface->dialect) ? declared : PRECISION_NONE;
}

NEVER_NULL Module *ir_module_new(Context *context, Types *types, const Interface *interface);

/* A module with no functions yet, in which each leaf of the source has the same Ref. */
NEVER_NULL Module *ir_module_fork(const Module *source);

/* A function with no body, which is not in the module's list yet. */
NEVER_NULL Func *ir_func_new(Module *module, const Signature *signature);

/* Gives a function with no body the instructions of another, with operands of its own. */
void ir_copy_body(Func *func, const Func *source);

/* Puts callees before their callers, and drops the functions that no exported one reaches. */
void ir_order_functions(Module *module);

/* For each instruction, the opener, ELSE or CASE that begins its region; REF_NONE for the
 * function's own.  The markers of a construct lie in the region around it. */
const Ref *ir_find_regions(const Func *func, Arena *arena);

/* For each instruction, its user if it has just one, in its own region; else REF_NONE. */
const Ref *ir_find_sole_users(const Func *func, Arena *arena);

/* Leaves.  ir_constant() copies the value. */
Ref ir_constant(Module *module, const Type *type, const Scalar *value);
Ref ir_zero(Module *module, const Type *type);
Ref ir_undefined(Module *module, const Type *type);
Ref ir_variable(Module *module, Variable *variable);

/* The leaf of a new local variable. */
Ref ir_local(Module *module, const Name *name, const Type *type, Precision precision);

/* The same, with the name, type, precision and `precise` of another variable. */
Ref ir_local_like(Module *module, const Variable *model);

/* The leaf of a local that nothing may set.  It reads zero, but unlike a constant it is printed as
 * unset, so a driver makes of it what it would have made of the source. */
Ref ir_unset(Module *module, const Name *name, const Type *type, Precision precision);

/* Sets INST_PRECISE on all that can feed a `precise` or `invariant` variable. */
void ir_mark_precise(Module *module);

void ir_dump(Text *out, const Module *module);

/* The same, with the 16-bit operations and the conversions of narrow.h. */
void ir_dump_narrowed(Text *out, const Module *module);

/* NULL if the module keeps every rule above, or else which one it breaks, and where. */
const char *ir_validate(const Module *module);

/* In debug builds, stops with an error if the step has left the module invalid. */
void ir_check(const Module *module, const char *step);

#endif
