/* fold.c - offers an instruction to each family of rules in turn, and folds constants.
 *
 * The families are told apart by the groups of ops.def. */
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

NO_INLINE static Ref fold_constants(Builder *b, const Inst *in)
{
    Constant args[4];
    if (in->arg_count > COUNT_OF(args) || !type_is_basic(in->type)) return REF_NONE;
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

static Ref fold_algebra(Builder *b, const Inst *in)
{
    if (in->op <= OP_SHIFT_RIGHT) return fold_arithmetic(b, in);
    if (in->op <= OP_BITCAST) return fold_logic(b, in);
    return in->op < OP_LENGTH ? fold_function(b, in) : fold_linear(b, in);
}

static Ref fold_operation(Builder *b, const Inst *in)
{
    Rules rules = b->rules;
    bool may_be_constant = in->arg_count && ref_is_leaf(in->arg[0] & in->arg[in->arg_count - 1]);
    Ref folded =
        may_be_constant && rules_allow(rules, OPT_CONSTANTS) ? fold_constants(b, in) : REF_NONE;
    if (b->fold_depth > MAX_FOLD_DEPTH) return folded;
    if (!folded && in->type->kind == TYPE_VECTOR && rules_allow(rules, OPT_COMPONENTS))
        folded = fold_components(b, in);
    if (!folded && rules_allow(rules, OPT_ALGEBRA)) folded = fold_algebra(b, in);
    if (!folded && rules_allow(rules, OPT_RANGES)) folded = fold_range(b, in);
    if (!folded && rules_allow(rules, OPT_IDIOMS)) folded = fold_idiom(b, in);
    return folded;
}

/* Rules build instructions, which are folded in turn, and may change the site. */
NO_INLINE static Ref fold_nested(Builder *b, const Inst *in)
{
    Site site = b->site;
    b->fold_depth++;
    Ref folded = fold_operation(b, in);
    b->fold_depth--;
    b->site = site;
    return folded;
}

Ref fold(Builder *b, const Inst *in)
{
    /* Moves are folded whatever the rules allow: some of their rules keep the output legal. */
    if (op_only_moves(in->op)) return fold_move(b, in);
    return fold_nested(b, in);
}

/* ---- What rules ask ---- */

bool is_constant_within(const Builder *b, Ref value, double low, double high)
{
    const Scalar *components = builder_constant(b, value);
    if (!components) return false;
    const Type *type = builder_type(b, value);
    for (uint32_t i = 0; i < type->components; i++) {
        double number = scalar_as_double(type->scalar, components[i]);
        if (!(number >= low && number <= high)) return false;
    }
    return true;
}

bool is_number(const Builder *b, Ref value, double number)
{
    return ref_is_leaf(value) && is_constant_within(b, value, number, number);
}

bool is_moderate_constant(const Builder *b, Ref value)
{
    const Scalar *components = builder_constant(b, value);
    if (!components) return false;
    const Type *type = builder_type(b, value);
    Precision precision = b->site.precision;
    double limit = precision == PRECISION_LOW ? 2 : precision == PRECISION_MEDIUM ? 1024 : 1e9;
    for (uint32_t i = 0; i < type->components; i++) {
        double number = scalar_as_double(type->scalar, components[i]);
        double size = number < 0 ? -number : number;
        if (size != 0 && !(size < limit && size * limit > 1)) return false;
    }
    return true;
}

static bool type_declares(const Type *type, const Name *name)
{
    const Record *record = type_innermost(type)->record;
    for (uint32_t i = 0; record && i < record->member_count; i++) {
        if (type_declares(record->members[i].type, name)) return true;
    }
    return record && record->name == name;
}

static bool variable_declares(const Variable *variable, const Name *name)
{
    const Record *record = type_innermost(variable->type)->record;
    for (uint32_t i = 0; record && !variable->name && i < record->member_count; i++) {
        if (record->members[i].name == name) return true;
    }
    return variable->name == name || type_declares(variable->type, name);
}

static bool signature_declares(const Signature *signature, const Name *name)
{
    bool declares = signature->name == name || type_declares(signature->result, name);
    for (uint32_t i = 0; i < signature->param_count; i++)
        declares |= type_declares(signature->params[i]->type, name);
    ARRAY_FOR(i, &signature->subroutine_types)
        declares |= type_declares(signature->subroutine_types.items[i], name);
    return declares;
}

/* A function that is the module's own affair is renamed when it is printed. */
static bool module_declares(const Module *module, const Name *name)
{
    ARRAY_FOR(i, &module->interface->globals) {
        if (variable_declares(module->interface->globals.items[i], name)) return true;
    }
    ARRAY_FOR(i, &module->funcs) {
        const Func *func = module->funcs.items[i];
        if ((func->is_exported || !func->insts.count) && signature_declares(func->signature, name))
            return true;
    }
    return false;
}

bool may_call(Builder *b, Op op)
{
    Module *module = b->module;
    if (module->name_is_taken[op] == TRUTH_UNKNOWN) {
        const char *text = op_spelling(op);
        const Name *name = name_find(&module->context->names, text, strlen(text));
        module->name_is_taken[op] =
            name && module_declares(module, name) ? TRUTH_TRUE : TRUTH_FALSE;
    }
    return module->name_is_taken[op] == TRUTH_FALSE;
}
