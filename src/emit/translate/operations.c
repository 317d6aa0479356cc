/* operations.c - puts a formula in place of each operation that the target lacks, and the target's
 * own function on each lookup and other intrinsic.  What is left over is for check.c. */
#include "emit/expand.h"
#include "emit/translate/translator.h"
#include "lang/builtin_gate.h"
#include "lang/builtin_lookup.h"

/* shadow2D() gives (r, r, r, 1) where texture() gives r. */
static Ref build_lookup(Builder *b, Inst *shape, const Builtin *row)
{
    const Type *wanted = shape->type;
    bool is_compared = builder_type(b, shape->arg[LOOKUP_SAMPLER_ARG])->is_shadow;
    shape->builtin = row;
    if (is_compared) shape->type = type_vector(SCALAR_FLOAT, row->pattern[0] == 'G' ? 4 : 1);
    Ref result = build_inst(b, shape);
    if (shape->type == wanted) return result;
    if (wanted->kind == TYPE_SCALAR) return build_part(b, result, 0);
    Ref grey = build_splat(b, type_vector(SCALAR_FLOAT, 3), result);
    return build_op(b, OP_CONSTRUCT, wanted, (Ref[]){grey, build_number(b, shape->type, 1)}, 2);
}

/* A rectangle that has become a 2D texture is fetched from, and measured, at level 0. */
static Ref add_missing_level(Builder *b, Inst *shape)
{
    bool is_fetch = shape->op == OP_TEXTURE &&
                    (shape->builtin->variant & (LOOKUP_FETCH | LOOKUP_LEVEL)) == LOOKUP_FETCH;
    bool is_size = shape->op == OP_TEXTURE_SIZE && shape->arg_count == 1;
    if ((!is_fetch && !is_size) || builder_type(b, shape->arg[0])->dimension != DIM_2D)
        return REF_NONE;
    Ref args[4] = {0};
    uint32_t level = is_fetch ? 2 : 1;
    for (uint32_t i = 0; i < shape->arg_count; i++)
        args[i + (i >= level)] = shape->arg[i];
    args[level] = ir_zero(b->module, type_scalar(SCALAR_INT));
    Inst leveled = *shape;
    leveled.arg = args;
    leveled.arg_count++;
    leveled.builtin =
        is_fetch ? fetch_row(shape->builtin->variant | LOOKUP_LEVEL) : builtin_find("textureSize");
    return build_inst(b, &leveled);
}

static Ref rewrite_function(Translator *t, Builder *b, Inst *shape, const Builtin *row)
{
    Availability availability = builtin_availability(row);
    /* GLSL 1.40 has inverse(), but glslang and the drivers built on it do not. */
    bool is_unsafe = shape->op == OP_INVERSE && !dialect_since(t->target, 150, 300);
    if (is_unsafe || !target_takes(t, &availability, REACH_INHERITED)) {
        Ref value = formula_for(b, shape);
        if (!value && target_has(t, FEATURE_INTEGER_OPERATORS))
            value = formula_on_bits(
                b, shape, target_reach(t, &GATE_TABLE[GATE_BIT_ENCODING]) <= REACH_INHERITED);
        if (value) return value;
    }
    /* Some results have a precision of their own, which the printer must know. */
    Precision fixed = builtin_precision(row, (Precision[]){PRECISION_NONE, PRECISION_NONE}, 2);
    if (t->target->es && fixed) b->site.precision = fixed;
    if (shape->op == OP_TEXTURE) return build_lookup(b, shape, row);
    if (op_has(shape->op, OPF_INTRINSIC)) shape->builtin = row;
    return build_inst(b, shape);
}

static bool needs_array_values(Translator *t, const Type *type)
{
    return type->traits & HOLDS_ARRAY && !target_has(t, FEATURE_ARRAY_VALUES);
}

/* REF_NONE if the instruction stays. */
static Ref rewrite_value(Translator *t, Rebuild *rb, Ref ref)
{
    const Inst *inst = rebuild_source(rb, ref);
    if (inst->op < OP_REM) return REF_NONE;
    Inst shape = translator_shape(rb, ref);
    Ref leveled = add_missing_level(rb->b, &shape);
    if (leveled) return leveled;
    const Builtin *row = function_of(t, rb->source, inst);
    if (row) return rewrite_function(t, rb->b, &shape, row);
    if (op_is_integer_operator(inst->op) && !target_has(t, FEATURE_INTEGER_OPERATORS))
        return formula_for_operator(rb->b, &shape);
    /* GLSL 1.10 has no `?:` of arrays, and browsers none of structs either. */
    if (inst->op == OP_SELECT && !type_is_basic(inst->type) &&
        (t->target->es || needs_array_values(t, inst->type)))
        return expand_select(rb->b, inst, shape.arg);
    if ((inst->op == OP_ALL_EQUAL || inst->op == OP_ANY_UNEQUAL) &&
        needs_array_values(t, operand_type(t, rb->source, inst, 0)))
        return expand_whole_comparison(rb->b, inst->op, shape.arg[0], shape.arg[1]);
    return REF_NONE;
}

/* `state` has, for each function that cannot return its array, the global that takes it instead. */
static bool rewrite_operation(Translator *t, Rebuild *rb, Ref ref, void *state)
{
    const Ref *results = state;
    const Inst *inst = rebuild_source(rb, ref);
    if (inst->op == OP_RETURN && results[rb->source->index]) {
        build_store(rb->b, results[rb->source->index], SWIZZLE_EMPTY,
                    rebuild_value(rb, inst->arg[0]));
        build_jump(rb->b, OP_RETURN, NULL, 0);
        return true;
    }
    Ref value = rewrite_value(t, rb, ref);
    if (inst->op == OP_CALL && results[inst->callee->index]) {
        Inst call = translator_shape(rb, ref);
        call.type = type_void();
        build_inst(rb->b, &call);
        value = build_load(rb->b, results[inst->callee->index]);
    }
    if (value) rebuild_set(rb, ref, value);
    return value;
}

static Ref result_variable(Translator *t, Func *func)
{
    Signature *signature = arena_copy(&t->context->arena, func->signature, sizeof *signature);
    Variable *result =
        variable_new(&t->context->arena, signature->name, signature->result, STORAGE_GLOBAL);
    result->qualifiers.precision = signature->qualifiers.precision;
    signature->result = type_void();
    signature->qualifiers.precision = PRECISION_NONE;
    func->signature = signature;
    return ir_variable(t->module, result);
}

void translate_operations(Translator *t)
{
    Ref *results = ARENA_NEW_N(&t->scratch, Ref, t->module->funcs.count);
    ARRAY_FOR(i, &t->module->funcs) {
        Func *func = t->module->funcs.items[i];
        if (!needs_array_values(t, func->signature->result)) continue;
        if (t->module->is_lone_unit)
            target_need_feature(t, FEATURE_ARRAY_VALUES, func->signature->span, "");
        else
            results[i] = result_variable(t, func);
    }
    translator_rewrite_all(t, rewrite_operation, results);
}
