/* call.c - lowers calls of functions, subroutines and intrinsics, whose arguments may be written.
 *
 * GLSL 4.60 section 6.1.1: arguments are evaluated once, from left to right; what is written is
 * copied back when the call returns, and converted on the way. */
#include "lower/probes.h"

/* An argument that is passed in a temporary. */
typedef struct CopyBack {
    Target target;
    Ref temporary;
} CopyBack;

typedef struct Arguments {
    Ref *values;
    ARRAY(CopyBack) copies;
    Swizzle result_swizzle;
} Arguments;

static Ref pass_in_temporary(Lowering *l, Arguments *args, Target target, const Variable *param)
{
    Ref temporary = ir_local(l->module, param->name, param->type, param->qualifiers.precision);
    if (param->qualifiers.storage == STORAGE_PARAM_INOUT) {
        Ref value = lower_read(l, target);
        if (type_is_basic(param->type)) value = build_convert(l->b, value, param->type->scalar);
        build_store(l->b, temporary, SWIZZLE_EMPTY, value);
    }
    ARRAY_PUSH(&l->scratch, &args->copies, (CopyBack){target, temporary});
    return temporary;
}

static void copy_back(Lowering *l, const Arguments *args)
{
    ARRAY_FOR(i, &args->copies) {
        Target target = args->copies.items[i].target;
        const Type *type = builder_type(l->b, target.place);
        Ref value = build_load(l->b, args->copies.items[i].temporary);
        l->b->site.precision = builder_inst(l->b, value)->precision;
        if (type_is_basic(type)) value = build_convert(l->b, value, type->scalar);
        build_store(l->b, target.place, target.swizzle, value);
    }
}

static bool has_later_effects(const Expr *call, uint32_t operand)
{
    for (uint32_t i = operand + 1; i < call->operand_count; i++) {
        if (call->operands[i]->has_effects) return true;
    }
    return false;
}

static Ref lower_argument(Lowering *l, const Expr *call, uint32_t operand, const Variable *param,
                          Arguments *args)
{
    const Expr *expr = call->operands[operand];
    if (param->qualifiers.storage == STORAGE_PARAM_IN) return lower_value(l, expr);
    Target target = lower_target(l, expr);
    lower_set_site(l, expr);
    /* Once one argument is copied back here, later ones are too, to keep their order. */
    bool is_direct = !target.swizzle && expr->type == param->type && !args->copies.count &&
                     !has_later_effects(call, operand);
    return is_direct ? target.place : pass_in_temporary(l, args, target, param);
}

/* The type that an intrinsic writes through a place. */
static const Type *written_type(const Expr *call)
{
    const Type *first = call->operands[0]->type;
    return call->op == OP_FREXP ? type_with_scalar(first, SCALAR_INT) : first;
}

/* An interpolated input, or the variable of an atomic, cannot be copied. */
static Ref lower_memory_argument(Lowering *l, const Expr *call, Arguments *args)
{
    Target target = lower_target(l, call->operands[0]);
    if (!target.swizzle) return target.place;
    if (call->op != OP_ATOMIC) {
        args->result_swizzle = target.swizzle;
        return target.place;
    }
    Ref component = build_number(l->b, type_scalar(SCALAR_INT), swizzle_get(target.swizzle, 0));
    return build_element(l->b, target.place, component);
}

static Ref lower_intrinsic_argument(Lowering *l, const Expr *call, uint32_t operand,
                                    Arguments *args)
{
    const Expr *expr = call->operands[operand];
    if (!intrinsic_takes_place(call->op, operand)) return lower_value(l, expr);
    if (operand == 0) return lower_memory_argument(l, call, args);
    /* Always a temporary, so that the author's variable can become a value. */
    Variable param = {.type = written_type(call), .qualifiers.storage = STORAGE_PARAM_OUT};
    param.qualifiers.precision = precision_higher(call->precision, expr->precision);
    return pass_in_temporary(l, args, lower_target(l, expr), &param);
}

static void lower_arguments(Lowering *l, const Expr *call, Arguments *args)
{
    uint32_t first = 0;
    const Signature *signature = NULL;
    if (call->kind == EXPR_CALL) signature = &function_linked(call->function)->signature;
    if (call->kind == EXPR_CALL_SUBROUTINE) {
        signature = call->operands[0]->type->record->signature;
        args->values[first++] = lower_value(l, call->operands[0]);
    }
    for (uint32_t i = first; i < call->operand_count; i++)
        args->values[i] = signature ? lower_argument(l, call, i, signature->params[i - first], args)
                                    : lower_intrinsic_argument(l, call, i, args);
}

static void probe_written(Lowering *l, const Expr *call, const Arguments *args)
{
    uint32_t copied = 0;
    for (uint32_t i = 0; i < call->operand_count; i++) {
        Ref place = args->values[i];
        if (copied < args->copies.count && place == args->copies.items[copied].temporary)
            place = args->copies.items[copied++].target.place;
        const Inst *inst = builder_inst(l->b, place);
        if (ir_is_place(inst) && !(inst->flags & INST_READ_ONLY))
            lower_probe(l, PROBE_ASSIGNMENT, call->span, place);
    }
}

Ref lower_call(Lowering *l, const Expr *call)
{
    Arguments args = {.values = ARENA_TAKE_N(&l->scratch, Ref, call->operand_count)};
    lower_arguments(l, call, &args);

    Inst shape = {.type = call->type, .arg = args.values, .arg_count = call->operand_count};
    if (call->kind == EXPR_CALL) {
        shape.op = OP_CALL;
        shape.callee = lower_function_reference(l, call->function);
    } else if (call->kind == EXPR_CALL_SUBROUTINE) {
        shape.op = OP_CALL_SUBROUTINE;
    } else if (call->kind == EXPR_PRINT) {
        shape.op = OP_DEBUG_PRINT;
        shape.format = call->format;
    } else {
        shape.op = call->op;
        shape.builtin = call->builtin;
        if (args.result_swizzle) shape.type = builder_type(l->b, args.values[0]);
    }
    lower_set_site(l, call);
    bool enters = shape.op == OP_CALL || shape.op == OP_CALL_SUBROUTINE;
    if (enters) lower_probe(l, PROBE_STATEMENT, call->span, REF_NONE);
    Ref result = build_inst(l->b, &shape);
    if (args.result_swizzle) result = build_swizzle(l->b, result, args.result_swizzle);
    copy_back(l, &args);
    if (UNLIKELY(l->is_probed)) probe_written(l, call, &args);
    return call->type == type_void() ? REF_NONE : result;
}
