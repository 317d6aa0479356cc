/* expression.c - lowers expressions, with their operands from left to right. */
#include "lower/probes.h"

#include "lang/eval.h"

/* The most operations that are run needlessly, to save the branch of an `&&`, `||` or `?:`. */
enum { MAX_SPECULATED = 6 };

/* ---- Places ---- */

Target lower_target(Lowering *l, const Expr *expr)
{
    Builder *b = l->b;
    uint32_t base = l->pending.count;
    for (; expr->kind != EXPR_VARIABLE; expr = expr->operands[0])
        ARRAY_PUSH(&l->scratch, &l->pending, expr);

    Target target = {lower_variable(l, expr->variable), SWIZZLE_EMPTY};
    while (l->pending.count > base) {
        expr = ARRAY_POP(&l->pending);
        if (expr->kind == EXPR_MEMBER) {
            target.place = build_member(b, target.place, expr->member);
        } else if (expr->kind == EXPR_INDEX) {
            Ref index = lower_value(l, expr->operands[1]);
            lower_set_site(l, expr);
            if (target.swizzle) {
                Scalar picked[4];
                for (uint32_t i = 0; i < swizzle_count(target.swizzle); i++)
                    picked[i] = scalar_from_uint(swizzle_get(target.swizzle, i));
                const Type *type = type_vector(SCALAR_INT, swizzle_count(target.swizzle));
                index = build_index(b, ir_constant(l->module, type, picked), index);
            }
            target = (Target){build_element(b, target.place, index), SWIZZLE_EMPTY};
        } else if (expr->operands[0]->type->kind == TYPE_VECTOR) {
            target.swizzle =
                target.swizzle ? swizzle_compose(target.swizzle, expr->swizzle) : expr->swizzle;
        }
    }
    return target;
}

Ref lower_read(Lowering *l, Target target)
{
    Ref whole = build_load(l->b, target.place);
    return target.swizzle ? build_swizzle(l->b, whole, target.swizzle) : whole;
}

/* Whether the expression names memory, so that only the part that it names need be loaded. */
static bool is_in_memory(Lowering *l, const Expr *expr)
{
    while (expr->kind == EXPR_MEMBER || expr->kind == EXPR_INDEX)
        expr = expr->operands[0];
    return expr->kind == EXPR_VARIABLE &&
           ir_is_place(builder_inst(l->b, lower_variable(l, expr->variable)));
}

/* ---- Assignments ---- */

static Ref lower_assignment(Lowering *l, const Expr *expr)
{
    Target target = lower_target(l, expr->operands[0]);
    Ref value = lower_value(l, expr->operands[1]);
    lower_set_site(l, expr);
    if (expr->op != OP_NONE)
        value = build_op(l->b, expr->op, expr->type, (Ref[]){lower_read(l, target), value}, 2);
    build_store(l->b, target.place, target.swizzle, value);
    lower_probe(l, PROBE_ASSIGNMENT, expr->span, target.place);
    return value;
}

static Ref lower_step(Lowering *l, const Expr *expr)
{
    Target target = lower_target(l, expr->operands[0]);
    lower_set_site(l, expr);
    Ref before = lower_read(l, target);
    Ref one = build_number(l->b, type_scalar(expr->type->scalar), 1);
    Ref after = build_binary(l->b, expr->op, before, one);
    build_store(l->b, target.place, target.swizzle, after);
    lower_probe(l, PROBE_ASSIGNMENT, expr->span, target.place);
    return expr->kind == EXPR_PRE_STEP ? after : before;
}

/* ---- Choices ---- */

/* A debugger must see only what the source runs. */
static uint32_t speculation_budget(const Lowering *l)
{
    return l->is_probed ? 0 : MAX_SPECULATED;
}

/* Whether the expression is harmless to run when its value is not wanted, and fits the budget. */
static bool is_cheap(const Expr *expr, uint32_t *budget)
{
    if (is_pure_constant(expr) || expr->kind == EXPR_VARIABLE) return true;
    if (expr->has_effects || !*budget) return false;
    if (expr->kind == EXPR_INDEX && !expr->operands[1]->value) return false;
    if (expr->kind == EXPR_OPERATION &&
        (op_has(expr->op, OPF_INTRINSIC) || expr->op == OP_DIV || expr->op == OP_REM))
        return false;
    --*budget;
    for (uint32_t i = 0; i < expr->operand_count; i++) {
        if (!is_cheap(expr->operands[i], budget)) return false;
    }
    return true;
}

/* A null arm gives `shortcut`. */
static Ref lower_branches(Lowering *l, const Expr *expr, Ref condition, const Expr *const arms[2],
                          Ref shortcut)
{
    Builder *b = l->b;
    SlotDecl result = {.type = expr->type, .precision = b->site.precision};
    uint32_t count = expr->type != type_void();
    build_if(b, condition, &result, count);
    for (uint32_t i = 0; i < 2; i++) {
        if (i) build_else(b);
        Ref value = arms[i] ? lower_value(l, arms[i]) : shortcut;
        build_jump(b, OP_YIELD, &value, count);
    }
    build_end(b);
    return count ? builder_slot(b, 0) : REF_NONE;
}

static Ref lower_short_circuit(Lowering *l, const Expr *expr, Ref left)
{
    const Expr *right = expr->operands[1];
    if (is_cheap(right, &(uint32_t){speculation_budget(l)})) {
        Ref value = lower_value(l, right);
        lower_set_site(l, expr);
        return build_binary(l->b, expr->op, left, value);
    }
    bool is_or = expr->op == OP_OR;
    const Expr *arms[2] = {is_or ? NULL : right, is_or ? right : NULL};
    return lower_branches(l, expr, left, arms, build_number(l->b, expr->type, is_or));
}

static Ref lower_conditional(Lowering *l, const Expr *expr, Ref condition)
{
    const Expr *arms[2] = {expr->operands[1], expr->operands[2]};
    uint32_t budget = speculation_budget(l);
    if (!type_is_basic(expr->type) || !is_cheap(arms[0], &budget) || !is_cheap(arms[1], &budget))
        return lower_branches(l, expr, condition, arms, REF_NONE);
    Ref if_true = lower_value(l, arms[0]);
    Ref if_false = lower_value(l, arms[1]);
    lower_set_site(l, expr);
    return build_select(l->b, condition, if_true, if_false);
}

/* ---- Operations ---- */

static Ref lower_operation(Lowering *l, const Expr *expr, Ref first)
{
    if (expr->kind == EXPR_OPERATION && expr->op == OP_NONE) return first;
    Ref few[4] = {REF_NONE};
    Ref *args = expr->operand_count <= COUNT_OF(few)
                    ? few
                    : ARENA_TAKE_N(&l->scratch, Ref, expr->operand_count);
    args[0] = first;
    for (uint32_t i = 1; i < expr->operand_count; i++)
        args[i] = lower_value(l, expr->operands[i]);

    lower_set_site(l, expr);
    switch (expr->kind) {
    case EXPR_INDEX: return build_index(l->b, first, args[1]);
    case EXPR_CONSTRUCT: return lower_constructor(l->b, expr->type, args, expr->operand_count);
    default: return build_op(l->b, expr->op, expr->type, args, expr->operand_count);
    }
}

/* The rest of an expression, given the value of its first operand. */
static Ref lower_after_first(Lowering *l, const Expr *expr, Ref first)
{
    lower_set_site(l, expr);
    switch (expr->kind) {
    case EXPR_MEMBER: return build_part(l->b, first, expr->member);
    case EXPR_SWIZZLE: return build_swizzle(l->b, first, expr->swizzle);
    case EXPR_SHORT_CIRCUIT: return lower_short_circuit(l, expr, first);
    case EXPR_CONDITIONAL: return lower_conditional(l, expr, first);
    case EXPR_SEQUENCE: return lower_value(l, expr->operands[1]);
    default: return lower_operation(l, expr, first);
    }
}

/* Evaluates the indices in an array's name, for their effects. */
static void lower_for_effects(Lowering *l, const Expr *expr)
{
    if (is_in_memory(l, expr))
        lower_target(l, expr);
    else
        lower_value(l, expr);
}

/* `known` has the operands that have been built, since a formula may share them. */
static Ref lower_formula(Lowering *l, const Formula *formula, PointerMap *known)
{
    if (formula->op == OP_CONSTANT) return ir_constant(l->module, formula->type, &formula->value);
    const Ref *earlier = pointer_map_get(known, formula);
    if (earlier) return *earlier;
    Ref args[COUNT_OF(formula->arg)];
    uint32_t count = op_info(formula->op)->arg_count;
    for (uint32_t i = 0; i < count; i++)
        args[i] = lower_formula(l, formula->arg[i], known);
    Ref value = count ? build_op(l->b, formula->op, formula->type, args, count)
                      : lower_variable(l, formula->variable);
    if (ir_is_place(builder_inst(l->b, value))) value = build_load(l->b, value);
    pointer_map_put(&l->scratch, known, formula, arena_copy(&l->scratch, &value, sizeof value));
    return value;
}

static Ref lower_array_length(Lowering *l, const Expr *expr)
{
    const Formula *formula = expr->operands[0]->type->formula;
    if (formula) {
        if (expr->has_effects) lower_for_effects(l, expr->operands[0]);
        l->b->site = (Site){expr->span.begin, ir_precision(l->module, PRECISION_HIGH), false};
        return build_convert(l->b, lower_formula(l, formula, &(PointerMap){0}), SCALAR_INT);
    }
    Ref place = lower_target(l, expr->operands[0]).place;
    uint32_t settled = builder_type(l->b, place)->length;
    lower_set_site(l, expr);
    if (settled) return build_number(l->b, expr->type, settled);
    return build_op(l->b, OP_ARRAY_LENGTH, expr->type, &place, 1);
}

static Ref lower_constant(Lowering *l, const Expr *expr)
{
    if (expr->kind == EXPR_LITERAL && expr->operand_count) lower_for_effects(l, expr->operands[0]);
    return ir_constant(l->module, expr->type, expr->value);
}

/* What gives an infinity or a NaN is left for the driver to compute. */
static bool is_folded(const Expr *expr)
{
    if (expr->kind == EXPR_LITERAL) return true;
    return is_pure_constant(expr) && expr->kind != EXPR_VARIABLE &&
           constant_is_finite((Constant){expr->type, expr->value});
}

/* Lowers an expression that does not begin with the value of its first operand, and
 * returns true. */
static bool lower_whole(Lowering *l, const Expr *expr, Ref *value)
{
    if (is_folded(expr)) {
        *value = lower_constant(l, expr);
        return true;
    }
    switch (expr->kind) {
    case EXPR_VARIABLE:
        *value = lower_variable(l, expr->variable);
        lower_set_site(l, expr);
        if (ir_is_place(builder_inst(l->b, *value))) *value = build_load(l->b, *value);
        return true;
    case EXPR_MEMBER:
    case EXPR_INDEX:
        if (!is_in_memory(l, expr)) return false;
        lower_set_site(l, expr);
        *value = lower_read(l, lower_target(l, expr));
        return true;
    case EXPR_ASSIGN: *value = lower_assignment(l, expr); return true;
    case EXPR_PRE_STEP:
    case EXPR_POST_STEP: *value = lower_step(l, expr); return true;
    case EXPR_PRINT:
    case EXPR_CALL:
    case EXPR_CALL_SUBROUTINE: *value = lower_call(l, expr); return true;
    case EXPR_OPERATION:
        if (expr->op == OP_ARRAY_LENGTH)
            *value = lower_array_length(l, expr);
        else if (op_has(expr->op, OPF_INTRINSIC))
            *value = lower_call(l, expr);
        else
            return false;
        return true;
    default: return false;
    }
}

Ref lower_value(Lowering *l, const Expr *expr)
{
    uint32_t base = l->pending.count;
    Ref value = REF_NONE;
    for (; !lower_whole(l, expr, &value); expr = expr->operands[0])
        ARRAY_PUSH(&l->scratch, &l->pending, expr);
    while (l->pending.count > base)
        value = lower_after_first(l, ARRAY_POP(&l->pending), value);
    return value;
}
