/* fold_components.c - rules that choose how wide an operation is.
 *
 * An operation computes only the components that differ and take work: splats become scalars,
 * repeats are computed once, and a component that folds is left out.  In the other direction, like
 * operations whose results only meet in a vector become one. */
#include "ir/fold.h"

enum { MAX_OPERANDS = 4, MAX_VECTORIZED_DEPTH = 6 };

/* The operands of one component of an operation. */
typedef struct Lane {
    Component operand[MAX_OPERANDS];
} Lane;

static void find_lane(const Builder *b, const Inst *inst, uint32_t index, Lane *lane)
{
    for (uint32_t i = 0; i < inst->arg_count; i++)
        lane->operand[i] = component_of(b, inst->arg[i], index);
}

static bool lanes_equal(const Builder *b, const Lane *x, const Lane *y, uint32_t operand_count)
{
    for (uint32_t i = 0; i < operand_count; i++) {
        if (!components_equal(b, x->operand[i], y->operand[i])) return false;
    }
    return true;
}

static bool is_uniform(const Builder *b, const Lane *lanes, uint32_t count, uint32_t operand)
{
    for (uint32_t i = 1; i < count; i++) {
        if (!components_equal(b, lanes[i].operand[operand], lanes[0].operand[operand]))
            return false;
    }
    return true;
}

/* One operation for these lanes; an operand that is the same in all of them is a scalar. */
static Ref build_lanes(Builder *b, const Inst *like, const Lane *lanes, uint32_t count)
{
    Ref args[MAX_OPERANDS];
    for (uint32_t i = 0; i < like->arg_count; i++) {
        Component operand[4];
        uint32_t size = is_uniform(b, lanes, count, i) ? 1 : count;
        for (uint32_t j = 0; j < size; j++)
            operand[j] = lanes[j].operand[i];
        vectorize_components(b, operand, size);
        args[i] = build_from_components(b, operand, size);
    }
    return build_op(b, like->op, type_vector(like->type->scalar, count), args, like->arg_count);
}

/* ---- Narrower ---- */

static bool component_is(const Builder *b, Component component, double number)
{
    const Scalar *value = component_constant(b, component);
    return value && scalar_as_double(builder_type(b, component.source)->scalar, *value) == number;
}

/* Whether the lane, on its own, would fold to a constant or to an operand. */
static bool is_free(const Builder *b, const Inst *in, const Lane *lane)
{
    const Component *operand = lane->operand;
    bool is_constant = true;
    for (uint32_t i = 0; i < in->arg_count; i++)
        is_constant &= component_constant(b, operand[i]) != NULL;
    if (!may_round(b, in)) return false;
    if (is_constant) return true;
    switch (in->op) {
    case OP_ADD: return component_is(b, operand[0], 0) || component_is(b, operand[1], 0);
    case OP_SUB:
        return component_is(b, operand[1], 0) || components_equal(b, operand[0], operand[1]);
    case OP_MUL:
        return component_is(b, operand[0], 0) || component_is(b, operand[1], 0) ||
               component_is(b, operand[0], 1) || component_is(b, operand[1], 1);
    case OP_DIV: return component_is(b, operand[0], 0) || component_is(b, operand[1], 1);
    case OP_POW: return component_is(b, operand[1], 1);
    case OP_MIX:
        return component_is(b, operand[2], 0) || component_is(b, operand[2], 1) ||
               components_equal(b, operand[0], operand[1]);
    case OP_MIN:
    case OP_MAX: return components_equal(b, operand[0], operand[1]);
    case OP_SELECT: return component_constant(b, operand[2]) != NULL;
    default: return false;
    }
}

static bool has_splat_operand(const Builder *b, const Inst *in, const Lane *lanes)
{
    for (uint32_t i = 0; i < in->arg_count; i++) {
        if (builder_type(b, in->arg[i])->kind == TYPE_VECTOR &&
            is_uniform(b, lanes, in->type->rows, i))
            return true;
    }
    return false;
}

/* Whether the components of a value are all different, and none is a constant. */
static bool is_plainly_distinct(const Builder *b, const Inst *vector)
{
    if (vector->op != OP_SWIZZLE) return vector->op != OP_CONSTANT && vector->op != OP_CONSTRUCT;
    Op source = builder_inst(b, vector->arg[0])->op;
    unsigned mask = swizzle_mask((Swizzle)vector->index);
    unsigned picked = (mask & 1) + (mask >> 1 & 1) + (mask >> 2 & 1) + (mask >> 3);
    return picked == vector->type->rows && source != OP_CONSTANT && source != OP_CONSTRUCT &&
           source != OP_SWIZZLE;
}

/* A quick test, which most operations fail. */
static bool may_be_narrowed(const Builder *b, const Inst *in)
{
    bool is_assembled = false;
    bool is_distinct = true;
    for (uint32_t i = 0; i < in->arg_count; i++) {
        const Inst *operand = builder_inst(b, in->arg[i]);
        if (operand->type->kind != TYPE_VECTOR) {
            is_distinct &= !is_number(b, in->arg[i], 0) && !is_number(b, in->arg[i], 1);
            continue;
        }
        is_assembled |=
            operand->op == OP_CONSTANT || operand->op == OP_SWIZZLE || operand->op == OP_CONSTRUCT;
        is_distinct &= is_plainly_distinct(b, operand);
    }
    if (!is_assembled || !is_distinct) return is_assembled;
    /* A lane of these is also free if two of its operands are equal. */
    bool cares_for_equals =
        in->op == OP_SUB || in->op == OP_MIX || in->op == OP_MIN || in->op == OP_MAX;
    return cares_for_equals &&
           component_of(b, in->arg[0], 0).source == component_of(b, in->arg[1], 0).source;
}

NO_INLINE static Ref narrow_lanes(Builder *b, const Inst *in)
{
    uint32_t size = in->type->rows;
    Lane lanes[4];
    Lane computed[4];
    uint32_t computed_count = 0;
    Component result[4] = {0}; /* a source of REF_NONE stands for the computed lanes */
    for (uint32_t i = 0; i < size; i++) {
        find_lane(b, in, i, &lanes[i]);
        if (is_free(b, in, &lanes[i])) {
            result[i] = component_of(b, build_lanes(b, in, &lanes[i], 1), 0);
            continue;
        }
        while (result[i].index < computed_count &&
               !lanes_equal(b, &lanes[i], &computed[result[i].index], in->arg_count))
            result[i].index++;
        if (result[i].index == computed_count) computed[computed_count++] = lanes[i];
    }
    if (computed_count == size && !has_splat_operand(b, in, lanes)) return REF_NONE;

    Ref narrow = computed_count ? build_lanes(b, in, computed, computed_count) : REF_NONE;
    for (uint32_t i = 0; i < size; i++) {
        if (result[i].source == REF_NONE) result[i] = component_of(b, narrow, result[i].index);
    }
    return build_from_components(b, result, size);
}

Ref fold_components(Builder *b, const Inst *in)
{
    return op_is_by_component(in->op) && may_be_narrowed(b, in) ? narrow_lanes(b, in) : REF_NONE;
}

/* ---- Wider ---- */

/* Every version has these for vectors.  A vector `&` is left out: it crashes some drivers. */
static bool can_be_widened(const Builder *b, Ref value)
{
    const Inst *inst = builder_inst(b, value);
    bool is_plain = op_info(inst->op)->typing == TYPING_SAME && inst->type->scalar != SCALAR_BOOL;
    return is_plain && inst->op != OP_BIT_AND && !(inst->flags & INST_PRECISE) &&
           builder_is_unshared(b, value);
}

/* How many of the components, from the first, are whole results of like operations. */
static uint32_t like_run(const Builder *b, const Component *components, uint32_t count)
{
    const Inst *first = builder_inst(b, components[0].source);
    uint32_t length = 0;
    while (length < count && can_be_widened(b, components[length].source)) {
        Ref source = components[length].source;
        const Inst *inst = builder_inst(b, source);
        if (inst->op != first->op || inst->precision != first->precision) break;
        uint32_t taken = 0;
        while (length + taken < count && components[length + taken].source == source &&
               components[length + taken].index == taken)
            taken++;
        if (taken != inst->type->rows) break;
        length += taken;
    }
    return length;
}

static void lanes_of_run(const Builder *b, const Component *components, uint32_t count, Lane *lanes)
{
    for (uint32_t i = 0; i < count; i++)
        find_lane(b, builder_inst(b, components[i].source), components[i].index, &lanes[i]);
}

/* Whether the operands of a run would be vectors that exist already, or can be widened in turn. */
static bool operands_line_up(const Builder *b, const Component *components, uint32_t count,
                             uint32_t depth)
{
    Lane lanes[4];
    lanes_of_run(b, components, count, lanes);
    for (uint32_t i = 0; i < builder_inst(b, components[0].source)->arg_count; i++) {
        Component operand[4];
        bool has_one_source = true;
        bool is_constant = true;
        for (uint32_t j = 0; j < count; j++) {
            operand[j] = lanes[j].operand[i];
            has_one_source &= operand[j].source == operand[0].source;
            is_constant &= component_constant(b, operand[j]) != NULL;
        }
        if (has_one_source || is_constant) continue;
        if (depth == MAX_VECTORIZED_DEPTH || like_run(b, operand, count) != count ||
            !operands_line_up(b, operand, count, depth + 1))
            return false;
    }
    return true;
}

void vectorize_components(Builder *b, Component *components, uint32_t count)
{
    if (!rules_allow(b->rules, OPT_VECTORIZE)) return;
    for (uint32_t i = 0; i + 1 < count; i++) {
        Component *run = components + i;
        uint32_t length = like_run(b, run, count - i);
        if (length < 2 || run[0].source == run[length - 1].source ||
            !operands_line_up(b, run, length, 0))
            continue;
        Lane lanes[4];
        lanes_of_run(b, run, length, lanes);
        const Inst *like = builder_inst(b, run[0].source);
        if (lanes_equal(b, &lanes[0], &lanes[length - 1], like->arg_count)) continue;

        Site site = b->site;
        b->site = (Site){like->pos, like->precision, false};
        Ref wide = build_lanes(b, like, lanes, length);
        b->site = site;
        if (!ref_is_leaf(wide)) b->out.insts.items[wide].flags |= INST_UNSHARED;
        for (uint32_t j = 0; j < length; j++)
            run[j] = component_of(b, wide, j);
    }
}
