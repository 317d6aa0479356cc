/* builder.c - makes values and effects: settles an instruction's flags and precision, offers it to
 * the rules, and then looks for an equal one that is still visible.  Control is in control.c. */
#include "ir/builder.h"

#include "base/hash.h"
#include "ir/fold.h"
#include "lang/eval.h"

#include <assert.h>

NO_INLINE void builder_grow(Builder *b, uint32_t extra)
{
    ARRAY_RESERVE(&b->out.storage, &b->out.insts, extra);
    Facts *facts = ARENA_TAKE_N(&b->scratch, Facts, b->out.insts.capacity);
    if (b->facts) memcpy(facts, b->facts, b->out.insts.count * sizeof *facts);
    b->facts = facts;
}

void builder_begin(Builder *b, Module *module, Rules rules, uint32_t expected_size)
{
    Heap *heap = module->context->heap;
    *b = (Builder){.module = module,
                   .out.storage = arena_open(heap),
                   .rules = rules,
                   .has_precision = dialect_has_precision(&module->interface->dialect),
                   .is_reachable = true,
                   .scratch = arena_open(heap)};
    builder_grow(b, expected_size);
    if (rules_allow(rules, OPT_NUMBERING))
        table_reserve(&b->scratch, &b->numbering, expected_size / 2);
    builder_append(b, &(Inst){.op = OP_NONE, .type = type_void()}); /* REF_NONE */
}

void builder_finish(Builder *b, Func *func)
{
    assert(!b->open.count && !b->is_reachable);
    if (!b->region_has_jump) builder_append(b, &(Inst){.op = OP_UNREACHABLE, .type = type_void()});
    arena_close(&func->storage);
    func->storage = b->out.storage;
    func->insts = b->out.insts;
    func->contents = b->out.contents;
    arena_close(&b->scratch);
}

_Static_assert(sizeof(void *) <= 2 * sizeof(Ref), "`next` and `end` cover the union of an Inst");

/* Returns the greatest operand, leaves aside.  The fields are copied one by one, as they were just
 * written: a wider load would stall the processor. */
static inline Ref fill_draft(Builder *b, Inst *draft, const Inst *inst)
{
    static const Ref NO_ARG = REF_NONE;
    Ref *args = builder_take_args(b, inst);
    uint32_t count = inst->arg_count;
    const Ref *given = count ? inst->arg : &NO_ARG;
    Ref first = given[0];
    Ref second = given[count > 1] * (count > 1);
    Ref newest = MAX(ref_unless_leaf(first), ref_unless_leaf(second));
    args[0] = first;
    args[1] = second;
    for (uint32_t i = MIN_STORED_ARGS; i < count; i++) {
        args[i] = inst->arg[i];
        newest = MAX(newest, ref_unless_leaf(args[i]));
    }
    draft->op = inst->op;
    draft->arg_count = count;
    draft->index = inst->index;
    draft->pos = b->site.pos;
    draft->type = inst->type;
    draft->arg = args;
    draft->name = inst->name;
    draft->next = inst->next;
    draft->end = inst->end;
    return newest;
}

Ref builder_append(Builder *b, const Inst *inst)
{
    Inst *draft = builder_draft(b);
    fill_draft(b, draft, inst);
    draft->precision = inst->precision;
    draft->compare = inst->compare;
    draft->flags = inst->flags;
    return b->out.insts.count++;
}

Truth builder_truth(const Builder *b, Ref condition)
{
    if (!ref_is_leaf(condition)) return (Truth)b->facts[condition].truth;
    const Scalar *value = builder_constant(b, condition);
    if (!value) return TRUTH_UNKNOWN;
    return value->bits ? TRUTH_TRUE : TRUTH_FALSE;
}

void builder_name(Builder *b, Ref value, const Name *name)
{
    Inst *inst = ref_is_leaf(value) ? &b->module->leaves.items[ref_leaf_index(value)]
                                    : &b->out.insts.items[value];
    /* One leaf serves every `1.0` in the module, so only a large constant has a name of its own. */
    if (!inst->name && !(ref_is_leaf(value) && type_is_vector_or_scalar(inst->type)))
        inst->name = name;
}

/* ---- Flags and precision ---- */

static inline uint8_t flags_of(const Builder *b, const Inst *in)
{
    unsigned precise = b->site.is_precise ? INST_PRECISE : 0;
    unsigned flags = OP_FLAGS[in->op] & (INST_READS_QUAD | INST_READS_MEMORY | INST_EFFECT);
    if (in->op == OP_LOAD)
        return builder_inst(b, in->arg[0])->flags & INST_READ_ONLY ? 0 : INST_READS_MEMORY;
    if (in->op == OP_MEMBER || in->op == OP_ELEMENT)
        return builder_inst(b, in->arg[0])->flags & INST_READ_ONLY;
    if (in->op == OP_TEXTURE && b->module->interface->dialect.stage == STAGE_FRAGMENT &&
        lookup_has_implicit_level(in->builtin->variant))
        flags |= INST_READS_QUAD;
    bool only_picks = (in->op == OP_SWIZZLE) | (in->op == OP_EXTRACT) | (in->op == OP_CONSTRUCT);
    return (uint8_t)(flags | (only_picks ? 0 : precise));
}

/* The least precision that holds the number exactly (ES 3.20 section 4.7.1). */
static Precision precision_to_hold(ScalarKind scalar, Scalar value)
{
    if (scalar == SCALAR_BOOL) return PRECISION_NONE;
    double number = scalar_as_double(scalar, value);
    double steps = scalar_is_float(scalar) ? number * 256 : number;
    if (!(steps > -2048 && steps < 2048) || steps != (int32_t)steps) return PRECISION_HIGH;
    return steps >= -256 && steps <= 256 ? PRECISION_LOW : PRECISION_MEDIUM;
}

/* A constructor computes nothing, so it needs no more precision than its parts have.  A constant
 * part has lost its own, and counts for what it needs of the site's. */
static Precision precision_of_parts(const Builder *b, const Inst *in)
{
    Precision precision = PRECISION_NONE;
    for (uint32_t i = 0; i < in->arg_count; i++) {
        const Inst *part = builder_inst(b, in->arg[i]);
        Precision needed = part->precision ? part->precision : b->site.precision;
        if (part->op == OP_CONSTANT && part->type->kind == TYPE_SCALAR)
            needed = MIN(needed, precision_to_hold(part->type->scalar, part->value[0]));
        precision = MAX(precision, needed);
    }
    return precision;
}

NO_INLINE static Precision precision_of_move(const Builder *b, const Inst *in)
{
    switch (in->op) {
    case OP_CONSTRUCT: return precision_of_parts(b, in);
    case OP_MEMBER:
    case OP_EXTRACT:
    case OP_ELEMENT:
    case OP_INDEX:
    case OP_SWIZZLE:
    case OP_LOAD: {
        const Inst *whole = builder_inst(b, in->arg[0]);
        if (in->op != OP_LOAD && type_has_members(whole->type))
            return whole->type->record->members[in->index].qualifiers.precision;
        return whole->op == OP_CONSTANT ? b->site.precision : whole->precision;
    }
    default: return b->site.precision;
    }
}

static Precision precision_of(const Builder *b, const Inst *in)
{
    if (!b->has_precision) return PRECISION_NONE;
    return op_only_moves(in->op) ? precision_of_move(b, in) : b->site.precision;
}

/* ---- Value numbering ---- */

/* The first two operands count in either order. */
static uint32_t hash_inst(const Inst *in)
{
    uint64_t state = (in->op | (uint64_t)in->index << 8) << 32 ^
                     ((uint64_t)in->arg[0] * in->arg[1] + in->arg[0] + in->arg[1]);
    for (uint32_t i = MIN_STORED_ARGS; i < in->arg_count; i++)
        state = hash_mix(state, in->arg[i]);
    return hash_finish(state);
}

static inline bool same_inst(const Inst *x, const Inst *y)
{
    /* One branch settles nearly all that differ. */
    Ref sum = x->arg[0] + x->arg[1];
    if ((x->op ^ y->op) | (x->index ^ y->index) | (sum ^ (y->arg[0] + y->arg[1]))) return false;
    bool is_mirrored = x->arg[0] == y->arg[1] && op_has(x->op, OPF_COMMUTES);
    if (!ir_same_operation(x, y) || (x->arg[0] != y->arg[0] && !is_mirrored)) return false;
    for (uint32_t i = MIN_STORED_ARGS; i < x->arg_count; i++) {
        if (x->arg[i] != y->arg[i]) return false;
    }
    return true;
}

/* Whether an equal instruction can stand for the draft, which it then does. */
static bool reuse(Builder *b, Ref known)
{
    if (known == REF_NONE || b->facts[b->facts[known].region].has_ended) return false;
    b->out.insts.items[known].flags &= (uint8_t)~INST_UNSHARED;
    return true;
}

Ref builder_commit_slowly(Builder *b, Ref newest)
{
    const Inst *insts = b->out.insts.items;
    const Inst *draft = &insts[b->out.insts.count];
    Ref *first_user = &b->facts[newest].first_user;
    if (same_inst(&insts[*first_user], draft))
        return reuse(b, *first_user) ? *first_user : (*first_user = b->out.insts.count++);

    table_reserve(&b->scratch, &b->numbering, b->numbering.count + 1);
    TableProbe probe = table_probe(&b->numbering, hash_inst(draft));
    Ref known = table_next(&probe);
    while (known != REF_NONE && !same_inst(&insts[known], draft))
        known = table_next(&probe);
    if (reuse(b, known)) return known;
    table_put(&b->numbering, &probe, b->out.insts.count);
    return b->out.insts.count++;
}

static inline Ref commit_settled(Builder *b, Inst *draft, const Inst *in, Precision precision,
                                 Ref newest)
{
    draft->precision = precision;
    draft->compare = OP_NONE;
    draft->flags = in->flags | (rules_simplify(b->rules) ? INST_SETTLED : 0);
    return builder_commit(b, in, newest);
}

Ref builder_keep(Builder *b, const Inst *in)
{
    Precision precision = precision_of(b, in);
    Inst *draft = builder_draft(b);
    return commit_settled(b, draft, in, precision, fill_draft(b, draft, in));
}

/* ---- Instructions ---- */

/* These are inline, so that they shrink where the operation is known. */
ALWAYS_INLINE static inline Ref offer_to_rules(Builder *b, Inst *shape)
{
    assert(b->is_reachable && !op_has(shape->op, OPF_CONTROL));
    shape->name = NULL;
    shape->flags = flags_of(b, shape);
    Ref folded = fold_may_apply(b, shape) ? fold(b, shape) : REF_NONE;
    assert(folded == REF_NONE || builder_type(b, folded) == shape->type);
    return folded;
}

ALWAYS_INLINE static inline Ref build_shape(Builder *b, Inst *shape)
{
    Ref folded = offer_to_rules(b, shape);
    return folded != REF_NONE ? folded : builder_keep(b, shape);
}

Ref build_inst(Builder *b, Inst *shape)
{
    return build_shape(b, shape);
}

Ref build_again(Builder *b, const Inst *inst, Ref *args, Ref newest)
{
    Inst shape = *inst;
    shape.arg = args;
    Ref folded = offer_to_rules(b, &shape);
    if (folded != REF_NONE) return folded;

    Precision precision = precision_of(b, &shape);
    Inst *draft = builder_draft(b);
    *draft = *inst;
    draft->arg = args;
    return commit_settled(b, draft, &shape, precision, newest);
}

ALWAYS_INLINE static inline Ref build_indexed(Builder *b, Op op, const Type *type, const Ref *args,
                                              uint32_t count, uint32_t index)
{
    /* The cast is safe: operands are copied before anything is written. */
    Inst shape = {.op = op, .type = type, .arg = (Ref *)args, .arg_count = count, .index = index};
    return build_shape(b, &shape);
}

NO_INLINE Ref build_op(Builder *b, Op op, const Type *type, const Ref *args, uint32_t count)
{
    return build_indexed(b, op, type, args, count, 0);
}

static Ref build_by_component(Builder *b, Op op, const Ref *args, uint32_t count)
{
    const Type *first = builder_type(b, args[0]);
    const Type *widest = first;
    for (uint32_t i = 1; i < count; i++) {
        const Type *type = builder_type(b, args[i]);
        if (type->components > widest->components) widest = type;
    }
    ScalarKind scalar = op_info(op)->typing == TYPING_COMPARE ? SCALAR_BOOL : first->scalar;
    const Type *type = type_is_basic(first) ? type_with_scalar(widest, scalar) : first;
    return build_op(b, op, type, args, count);
}

Ref build_unary(Builder *b, Op op, Ref x)
{
    return build_by_component(b, op, &x, 1);
}

Ref build_binary(Builder *b, Op op, Ref x, Ref y)
{
    return build_by_component(b, op, (Ref[]){x, y}, 2);
}

Ref build_ternary(Builder *b, Op op, Ref x, Ref y, Ref z)
{
    return build_by_component(b, op, (Ref[]){x, y, z}, 3);
}

Ref build_select(Builder *b, Ref condition, Ref if_true, Ref if_false)
{
    return build_ternary(b, OP_SELECT, if_false, if_true, condition);
}

Ref build_convert(Builder *b, Ref value, ScalarKind scalar)
{
    const Type *type = builder_type(b, value);
    if (type->scalar == scalar) return value;
    return build_op(b, OP_CONVERT, type_with_scalar(type, scalar), &value, 1);
}

Ref build_number(Builder *b, const Type *type, double number)
{
    Scalar value[MAX_BASIC_COMPONENTS];
    Scalar converted = eval_convert(scalar_from_double(number), SCALAR_DOUBLE, type->scalar);
    for (uint32_t i = 0; i < type->components; i++)
        value[i] = converted;
    return ir_constant(b->module, type, value);
}

Ref build_splat(Builder *b, const Type *type, Ref value)
{
    if (builder_type(b, value) == type) return value;
    Ref column = build_op(b, OP_CONSTRUCT, type_vector(type->scalar, type->rows), &value, 1);
    if (type->kind == TYPE_VECTOR) return column;
    return build_op(b, OP_CONSTRUCT, type, (Ref[]){column, column, column, column}, type->columns);
}

Ref build_swizzle(Builder *b, Ref value, Swizzle swizzle)
{
    const Type *whole = builder_type(b, value);
    const Type *type = type_vector(whole->scalar, swizzle_count(swizzle));
    if (whole->kind == TYPE_SCALAR) return build_splat(b, type, value);
    if (swizzle == swizzle_range(0, whole->rows)) return value;
    return build_indexed(b, OP_SWIZZLE, type, &value, 1, swizzle);
}

Ref build_part(Builder *b, Ref value, uint32_t index)
{
    const Type *whole = builder_type(b, value);
    if (type_is_vector_or_scalar(whole)) return build_swizzle(b, value, swizzle_range(index, 1));
    return build_indexed(b, OP_EXTRACT, type_part(whole, index), &value, 1, index);
}

Ref build_index(Builder *b, Ref value, Ref index)
{
    return build_op(b, OP_INDEX, type_part(builder_type(b, value), 0), (Ref[]){value, index}, 2);
}

Ref build_with_part(Builder *b, Ref whole, uint32_t index, Ref part)
{
    const Type *type = builder_type(b, whole);
    uint32_t count = type_part_count(type);
    Ref *parts = ARENA_TAKE_N(&b->scratch, Ref, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = i == index ? part : build_part(b, whole, i);
    return build_op(b, OP_CONSTRUCT, type, parts, count);
}

Ref build_with_components(Builder *b, Ref whole, Swizzle swizzle, Ref components)
{
    uint32_t size = builder_type(b, whole)->rows;
    Component merged[4];
    for (uint32_t i = 0; i < size; i++)
        merged[i] = component_of(b, whole, i);
    for (uint32_t i = 0; i < swizzle_count(swizzle); i++)
        merged[swizzle_get(swizzle, i)] = component_of(b, components, i);
    return build_from_components(b, merged, size);
}

Ref build_member(Builder *b, Ref place, uint32_t index)
{
    return build_indexed(b, OP_MEMBER, type_part(builder_type(b, place), index), &place, 1, index);
}

Ref build_element(Builder *b, Ref place, Ref index)
{
    return build_op(b, OP_ELEMENT, type_part(builder_type(b, place), 0), (Ref[]){place, index}, 2);
}

Ref build_load(Builder *b, Ref place)
{
    return build_indexed(b, OP_LOAD, builder_type(b, place), &place, 1, 0);
}

void build_store(Builder *b, Ref place, Swizzle swizzle, Ref value)
{
    const Type *type = builder_type(b, place);
    if (swizzle == swizzle_range(0, type->rows)) swizzle = SWIZZLE_EMPTY;
    build_indexed(b, OP_STORE, type_void(), (Ref[]){place, value}, 2, swizzle);
}
