/* fold_move.c - rules for what only moves data: swizzles, constructors, parts and places.
 *
 * A vector is taken apart into the components that it comes from, and put together again in the one
 * simplest way.  So chains of moves never form, and equal vectors get equal numbers. */
#include "ir/fold.h"
#include "lang/eval.h"

Component component_of(const Builder *b, Ref value, uint32_t index)
{
    for (;;) {
        const Inst *inst = builder_inst(b, value);
        if (inst->type->kind == TYPE_SCALAR) index = 0;
        if (inst->op == OP_SWIZZLE) {
            index = swizzle_get((Swizzle)inst->index, index);
            value = inst->arg[0];
        } else if (inst->op == OP_CONSTRUCT) {
            uint32_t part = 0;
            while (part + 1 < inst->arg_count && index >= builder_type(b, inst->arg[part])->rows)
                index -= builder_type(b, inst->arg[part++])->rows;
            value = inst->arg[part];
        } else {
            return (Component){value, index};
        }
    }
}

/* Components that all have one source. */
static Ref build_run(Builder *b, const Component *components, uint32_t count)
{
    Ref source = components[0].source;
    Swizzle swizzle = SWIZZLE_EMPTY;
    for (uint32_t i = 0; i < count; i++)
        swizzle = swizzle_append(swizzle, components[i].index);
    return build_swizzle(b, source, swizzle);
}

/* Constants stay scalars, which is how a constructor is written. */
static uint32_t run_length(const Builder *b, const Component *components, uint32_t count)
{
    Ref source = components[0].source;
    if (ref_is_leaf(source) || builder_type(b, source)->kind == TYPE_SCALAR) return 1;
    uint32_t length = 1;
    while (length < count && components[length].source == source)
        length++;
    return length;
}

Ref build_from_components(Builder *b, const Component *components, uint32_t count)
{
    const Type *type = type_vector(builder_type(b, components[0].source)->scalar, count);
    Scalar values[4];
    uint32_t constant_count = 0;
    bool is_splat = true;
    for (uint32_t i = 0; i < count; i++) {
        const Scalar *value = component_constant(b, components[i]);
        if (value) values[constant_count++] = *value;
        is_splat &= components_equal(b, components[i], components[0]);
    }
    if (constant_count == count) return ir_constant(b->module, type, values);
    if (run_length(b, components, count) == count) return build_run(b, components, count);

    Ref parts[4];
    uint32_t part_count = 0;
    for (uint32_t i = 0; i < (is_splat ? 1 : count);) {
        uint32_t length = run_length(b, components + i, count - i);
        parts[part_count++] = build_run(b, components + i, length);
        i += length;
    }
    return builder_keep(
        b, &(Inst){.op = OP_CONSTRUCT, .type = type, .arg = parts, .arg_count = part_count});
}

static bool is_vector_move(const Builder *b, Ref value)
{
    Op op = builder_inst(b, value)->op;
    return op == OP_SWIZZLE || op == OP_CONSTRUCT;
}

NO_INLINE static Ref fold_swizzle(Builder *b, const Inst *in)
{
    Ref vector = in->arg[0];
    if (!builder_constant(b, vector) &&
        !(is_vector_move(b, vector) && rules_allow(b->rules, OPT_SWIZZLES)))
        return REF_NONE;
    Component picked[4] = {0};
    for (uint32_t i = 0; i < in->type->rows; i++)
        picked[i] = component_of(b, vector, swizzle_get((Swizzle)in->index, i));

    /* A constant among them keeps the precision that it was given in the vector. */
    Site site = b->site;
    b->site.precision = MAX(site.precision, builder_inst(b, vector)->precision);
    Ref folded = build_from_components(b, picked, in->type->rows);
    b->site = site;
    return folded;
}

static bool all_constant(const Builder *b, const Inst *in)
{
    for (uint32_t i = 0; i < in->arg_count; i++) {
        if (!builder_constant(b, in->arg[i])) return false;
    }
    return true;
}

NO_INLINE static Ref fold_vector_constructor(Builder *b, const Inst *in)
{
    if (!rules_allow(b->rules, OPT_SWIZZLES) && !all_constant(b, in)) return REF_NONE;
    Component components[4] = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; count < in->type->rows; i = (i + 1) % in->arg_count) {
        for (uint32_t j = 0; j < builder_type(b, in->arg[i])->rows; j++)
            components[count++] = component_of(b, in->arg[i], j);
    }
    vectorize_components(b, components, count);
    return build_from_components(b, components, count);
}

static Ref join_constants(Builder *b, const Inst *in)
{
    Scalar *value = ARENA_TAKE_N(&b->scratch, Scalar, in->type->components);
    Scalar *next = value;
    for (uint32_t i = 0; i < in->arg_count; i++) {
        const Inst *part = builder_inst(b, in->arg[i]);
        memcpy(next, part->value, part->type->components * sizeof *next);
        next += part->type->components;
    }
    return ir_constant(b->module, in->type, value);
}

/* What the value is part number `index` of: another value, or the read-only place that it was
 * loaded from. */
static Ref whole_of(const Builder *b, Ref part, uint32_t index)
{
    const Inst *inst = builder_inst(b, part);
    if (inst->op == OP_EXTRACT) return inst->index == index ? inst->arg[0] : REF_NONE;
    if (inst->op != OP_LOAD || inst->flags & INST_READS_MEMORY) return REF_NONE;
    const Inst *place = builder_inst(b, inst->arg[0]);
    if (place->op == OP_MEMBER) return place->index == index ? place->arg[0] : REF_NONE;
    if (place->op != OP_ELEMENT) return REF_NONE;
    const Scalar *element = builder_constant(b, place->arg[1]);
    return element && element->bits == index ? place->arg[0] : REF_NONE;
}

/* T(x[0], x[1], ...) -> x */
NO_INLINE static Ref fold_aggregate_constructor(Builder *b, const Inst *in)
{
    if (all_constant(b, in)) return join_constants(b, in);
    if (!rules_allow(b->rules, OPT_SWIZZLES)) return REF_NONE;
    Ref whole = whole_of(b, in->arg[0], 0);
    if (whole == REF_NONE || builder_type(b, whole) != in->type) return REF_NONE;
    for (uint32_t i = 1; i < in->arg_count; i++) {
        if (whole_of(b, in->arg[i], i) != whole) return REF_NONE;
    }
    return ir_is_place(builder_inst(b, whole)) ? build_load(b, whole) : whole;
}

/* The place that a value was loaded from, if it still holds that value. */
static Ref fixed_place_of(const Builder *b, Ref value)
{
    const Inst *load = builder_inst(b, value);
    return load->op == OP_LOAD && !(load->flags & INST_READS_MEMORY) ? load->arg[0] : REF_NONE;
}

static Ref index_constant(Builder *b, uint32_t index)
{
    Scalar value = scalar_from_uint(index);
    return ir_constant(b->module, type_scalar(SCALAR_INT), &value);
}

NO_INLINE static Ref fold_extract(Builder *b, const Inst *in)
{
    const Inst *whole = builder_inst(b, in->arg[0]);
    if (whole->op == OP_CONSTANT)
        return ir_constant(b->module, in->type,
                           whole->value + type_part_offset(whole->type, in->index));
    if (whole->op == OP_CONSTRUCT) return whole->arg[in->index];
    Ref place = fixed_place_of(b, in->arg[0]);
    if (place == REF_NONE) return REF_NONE;
    if (type_has_members(whole->type)) return build_load(b, build_member(b, place, in->index));
    return build_load(b, build_element(b, place, index_constant(b, in->index)));
}

/* An index out of range is undefined when it is computed, but an error when it is a constant.  So
 * one that has become a constant is clamped. */
static uint32_t clamped_index(const Inst *whole, double number)
{
    const Formula *formula = whole->type->formula;
    bool may_grow = (formula && formula->op != OP_CONSTANT) ||
                    (whole->op == OP_VARIABLE && whole->variable->is_runtime_array);
    uint32_t count = may_grow ? 0 : type_part_count(whole->type);
    return (uint32_t)MAX(0, MIN(number, (count ? count : INT32_MAX) - 1));
}

/* The value of a tree of constants, even one that is not folded, such as int(1.0 / 0.0);
 * or NULL. */
static const Scalar *value_of_tree(Builder *b, Ref ref, uint32_t *budget)
{
    const Inst *inst = builder_inst(b, ref);
    if (inst->op == OP_CONSTANT) return inst->value;
    Constant args[4];
    bool is_move = inst->op == OP_CONSTRUCT || inst->op == OP_SWIZZLE || inst->op == OP_EXTRACT;
    if ((!is_move && inst->op <= OP_CALL_SUBROUTINE) || !type_is_basic(inst->type) ||
        inst->arg_count > COUNT_OF(args) || !inst->arg_count || !*budget)
        return NULL;
    --*budget;
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        args[i] = (Constant){builder_type(b, inst->arg[i]), value_of_tree(b, inst->arg[i], budget)};
        if (!args[i].value || !type_is_basic(args[i].type)) return NULL;
    }
    if (inst->op == OP_EXTRACT) return args[0].value + inst->index * inst->type->components;
    Scalar *result = ARENA_TAKE_N(&b->scratch, Scalar, inst->type->components);
    if (inst->op == OP_CONSTRUCT) eval_constructor(inst->type, args, inst->arg_count, result);
    for (uint32_t i = 0; inst->op == OP_SWIZZLE && i < inst->type->components; i++)
        result[i] = args[0].value[swizzle_get((Swizzle)inst->index, i)];
    return is_move || eval_op(inst->op, inst->type, args, result) ? result : NULL;
}

/* False unless the index is a constant, or would be printed as one that is out of range. */
static bool find_constant_index(Builder *b, const Inst *in, uint32_t *clamped)
{
    enum { MAX_TREE_SIZE = 16 };
    const Inst *index = builder_inst(b, in->arg[1]);
    const Scalar *value = value_of_tree(b, in->arg[1], &(uint32_t){MAX_TREE_SIZE});
    if (!value) return false;
    double number = scalar_as_double(index->type->scalar, *value);
    *clamped = clamped_index(builder_inst(b, in->arg[0]), number);
    return index->op == OP_CONSTANT || *clamped != number;
}

NO_INLINE static Ref fold_index(Builder *b, const Inst *in)
{
    const Type *whole = builder_type(b, in->arg[0]);
    uint32_t index;
    if (!whole->formula && find_constant_index(b, in, &index))
        return build_part(b, in->arg[0], index);
    Ref place = fixed_place_of(b, in->arg[0]);
    if (place == REF_NONE || whole->kind == TYPE_VECTOR) return REF_NONE;
    return build_load(b, build_element(b, place, in->arg[1]));
}

NO_INLINE static Ref fold_element(Builder *b, const Inst *in)
{
    uint32_t index;
    if (!find_constant_index(b, in, &index)) return REF_NONE;
    Ref clamped = index_constant(b, index);
    return clamped == in->arg[1] ? REF_NONE : build_element(b, in->arg[0], clamped);
}

/* v[2] -> v.z */
NO_INLINE static Ref fold_load(Builder *b, const Inst *in)
{
    const Inst *place = builder_inst(b, in->arg[0]);
    if (place->op != OP_ELEMENT || builder_type(b, place->arg[0])->kind != TYPE_VECTOR)
        return REF_NONE;
    const Scalar *index = builder_constant(b, place->arg[1]);
    if (!index || in->flags & INST_READS_MEMORY) return REF_NONE;
    return build_part(b, build_load(b, place->arg[0]), scalar_uint(*index));
}

Ref fold_move(Builder *b, const Inst *in)
{
    switch (in->op) {
    case OP_SWIZZLE: return fold_swizzle(b, in);
    case OP_CONSTRUCT:
        return in->type->kind == TYPE_VECTOR ? fold_vector_constructor(b, in)
                                             : fold_aggregate_constructor(b, in);
    case OP_EXTRACT: return fold_extract(b, in);
    case OP_INDEX: return fold_index(b, in);
    case OP_ELEMENT: return fold_element(b, in);
    case OP_LOAD: return fold_load(b, in);
    default: return REF_NONE;
    }
}
