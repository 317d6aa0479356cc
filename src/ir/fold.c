/* fold.c - offers an instruction to each family of rules in turn, and folds constants. */
#include "ir/fold.h"

#include "lang/eval.h"

/* Rules build through the builder, so they nest.  This bounds the stack that they take. */
enum { MAX_FOLD_DEPTH = 12 };

/* Whether every implementation gives the evaluator's bits, so that folding rounds nothing anew. */
static bool folds_exactly(const Builder *b, const Inst *in)
{
    switch (in->op) {
    case OP_NEG:
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_DIV:
    case OP_ABS:
    case OP_SIGN:
    case OP_FLOOR:
    case OP_TRUNC:
    case OP_ROUND_EVEN:
    case OP_CEIL:
    case OP_MIN:
    case OP_MAX:
    case OP_CLAMP:
    case OP_STEP:
    case OP_SELECT:
    case OP_CONVERT:
    case OP_BITCAST:
    case OP_TRANSPOSE: return true;
    default: return may_round(b, in);
    }
}

Ref fold_constants(Builder *b, const Inst *in)
{
    Constant args[4];
    if (!in->arg_count || in->arg_count > COUNT_OF(args) || !type_is_basic(in->type))
        return REF_NONE;
    for (uint32_t i = 0; i < in->arg_count; i++) {
        args[i].value = builder_constant(b, in->arg[i]);
        if (!args[i].value) return REF_NONE;
        args[i].type = builder_type(b, in->arg[i]);
    }
    Scalar result[MAX_BASIC_COMPONENTS];
    if (!folds_exactly(b, in) || !eval_op(in->op, in->type, args, result)) return REF_NONE;
    /* Older versions cannot spell an infinity or a NaN, and drivers differ on how they arise. */
    if (!constant_is_finite((Constant){in->type, result})) return REF_NONE;
    return ir_constant(b->module, in->type, result);
}

static Ref fold_operation(Builder *b, const Inst *in)
{
    return rules_allow(b->rules, OPT_CONSTANTS) ? fold_constants(b, in) : REF_NONE;
}

Ref fold(Builder *b, const Inst *in)
{
    /* Moves come first and always: some of their rules keep the output legal. */
    if (in->op <= OP_INDEX) return fold_move(b, in);
    if (b->fold_depth == MAX_FOLD_DEPTH) return fold_constants(b, in);
    b->fold_depth++;
    Ref folded = fold_operation(b, in);
    b->fold_depth--;
    return folded;
}
