/* operations.c - the IR's values and effects, as atoms.  Unrolling binds indices to constants, so
 * operations on constants are folded here once more, by the one evaluator. */
#include "emit/vec4/select.h"

#include "lang/eval.h"

enum { MAX_EXACT_INTEGER = 1 << 24, MAX_OPERANDS = 4 };

/* Refuses a type that the registers cannot hold. */
static void check_type(Generator *g, const Type *type)
{
    bool is_held = type_is_basic(type) ? type->scalar == SCALAR_FLOAT || type->scalar <= SCALAR_INT
                                       : type->kind <= TYPE_STRUCT || type->kind == TYPE_SAMPLER;
    if (!is_held) REFUSE(g, "a vec4 target has no type '%s'", type_name(&g->arena, type));
}

void select_constant(Generator *g, const Type *type, const Scalar *value, Atom *result)
{
    check_type(g, type);
    if (!type_is_basic(type)) {
        for (uint32_t i = 0, at = 0; i < type_part_count(type); i++) {
            select_constant(g, type_part(type, i), value + at, result + at);
            at += type_part(type, i)->components;
        }
        return;
    }
    for (uint32_t i = 0; i < type->components; i++) {
        int32_t whole = scalar_int(value[i]);
        if (type->scalar == SCALAR_INT && (whole > MAX_EXACT_INTEGER || whole < -MAX_EXACT_INTEGER))
            REFUSE(g, "a vec4 target holds integers in floats, where %d does not fit", (int)whole);
        result[i] =
            atom_number(type->scalar == SCALAR_FLOAT ? scalar_float(value[i]) : (float)whole);
    }
}

const Atom *select_value(Selector *s, Ref ref)
{
    if (!ref_is_leaf(ref)) return s->meanings[ref].value;
    Meaning *known = &s->leaves[ref_leaf_index(ref)];
    if (!known->value) {
        const Inst *leaf = selector_inst(s, ref);
        Atom *atoms = generator_atoms(s->g, leaf->type->components);
        if (leaf->op == OP_CONSTANT) select_constant(s->g, leaf->type, leaf->value, atoms);
        known->value = atoms;
    }
    return known->value;
}

static bool fold(Selector *s, const Inst *inst, Atom *result)
{
    Scalar values[MAX_OPERANDS + 1][MAX_BASIC_COMPONENTS];
    Constant args[MAX_OPERANDS];
    if (inst->arg_count > MAX_OPERANDS || !type_is_basic(inst->type) ||
        op_has(inst->op, OPF_INTRINSIC))
        return false;
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        const Type *type = selector_inst(s, inst->arg[i])->type;
        const Atom *atoms = select_value(s, inst->arg[i]);
        if (!type_is_basic(type)) return false;
        for (uint32_t j = 0; j < type->components; j++) {
            if (atoms[j].kind != ATOM_CONSTANT) return false;
            values[i][j] =
                eval_convert(scalar_from_float(atoms[j].number), SCALAR_FLOAT, type->scalar);
        }
        args[i] = (Constant){type, values[i]};
    }
    Constant folded = {inst->type, values[MAX_OPERANDS]};
    if (!eval_op(inst->op, inst->type, args, values[MAX_OPERANDS]) || !constant_is_finite(folded))
        return false;
    select_constant(s->g, inst->type, folded.value, result);
    return true;
}

static Vec convert(Generator *g, const Vec *args, ScalarKind from, ScalarKind to)
{
    if (to == SCALAR_BOOL) return vec_compare(g, OP_NOT_EQUAL, args[0], vec_number(g, 0));
    return from == SCALAR_FLOAT && to == SCALAR_INT ? vec_operate(g, OP_TRUNC, from, args)
                                                    : args[0];
}

/* A matrix goes a column at a time. */
static void by_component(Selector *s, const Inst *inst, Atom *result)
{
    uint32_t rows = inst->type->rows;
    ScalarKind scalar = selector_inst(s, inst->arg[0])->type->scalar;
    for (uint32_t first = 0; first < inst->type->components; first += rows) {
        Vec args[MAX_OPERANDS] = {NULL};
        for (uint32_t i = 0; i < inst->arg_count; i++) {
            const Atom *atoms = select_value(s, inst->arg[i]);
            bool is_scalar = selector_inst(s, inst->arg[i])->type->kind == TYPE_SCALAR;
            args[i] = is_scalar ? vec_scalar(s->g, *atoms) : vec_read(s->g, atoms + first, rows);
        }
        vec_write(result + first, rows,
                  inst->op == OP_CONVERT ? convert(s->g, args, scalar, inst->type->scalar)
                                         : vec_operate(s->g, inst->op, scalar, args));
    }
}

static void construct(Selector *s, const Inst *inst, Atom *result)
{
    uint32_t filled = 0;
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        uint32_t count = selector_inst(s, inst->arg[i])->type->components;
        memcpy(result + filled, select_value(s, inst->arg[i]), count * sizeof *result);
        filled += count;
    }
    for (; filled < inst->type->components; filled++)
        result[filled] = result[0];
}

/* The number of true components, compared with `bound`. */
static Atom count_is(Generator *g, Vec truths, Op op, float bound)
{
    return atom_compare(g, op, vec_dot(g, truths, truths)->at[0], atom_number(bound));
}

static Atom any_unequal(Selector *s, const Inst *inst)
{
    const Atom *x = select_value(s, inst->arg[0]);
    const Atom *y = select_value(s, inst->arg[1]);
    const Type *type = selector_inst(s, inst->arg[0])->type;
    uint32_t size = type_is_basic(type) ? type->rows : 4;
    Vec count = vec_number(s->g, 0);
    for (uint32_t i = 0; i < type->components; i += size) {
        uint32_t left = MIN(size, type->components - i);
        Vec differs = vec_compare(s->g, OP_NOT_EQUAL, vec_read(s->g, x + i, left),
                                  vec_read(s->g, y + i, left));
        Vec more = vec_dot(s->g, differs, differs);
        count = i ? vec_add(s->g, count, more) : more;
    }
    return atom_compare(s->g, inst->op == OP_ALL_EQUAL ? OP_LESS : OP_GREATER, count->at[0],
                        atom_number(0.5F));
}

static Vec first_operand(Selector *s, const Inst *inst)
{
    return vec_read(s->g, select_value(s, inst->arg[0]),
                    selector_inst(s, inst->arg[0])->type->rows);
}

static Vec derivative(Generator *g, Op op, Vec x)
{
    if (op != OP_FWIDTH) return vec_unary(g, op == OP_DFDX ? SHALE_VEC4_DDX : SHALE_VEC4_DDY, x);
    Vec across = vec_abs(g, vec_unary(g, SHALE_VEC4_DDX, x));
    return vec_add(g, across, vec_abs(g, vec_unary(g, SHALE_VEC4_DDY, x)));
}

static Vec split_fraction(Selector *s, const Inst *inst)
{
    Vec args[3] = {first_operand(s, inst)};
    Vec whole = vec_operate(s->g, OP_TRUNC, SCALAR_FLOAT, args);
    place_store(s, select_place(s, inst->arg[1]), whole->at);
    return vec_sub(s->g, args[0], whole);
}

static Vec vector_operation(Selector *s, const Inst *inst)
{
    Generator *g = s->g;
    switch (inst->op) {
    case OP_ANY: return vec_scalar(g, count_is(g, first_operand(s, inst), OP_GREATER, 0));
    case OP_ALL: {
        Vec truths = first_operand(s, inst);
        return vec_scalar(g, count_is(g, truths, OP_GREATER_EQUAL, (float)truths->size));
    }
    case OP_ALL_EQUAL:
    case OP_ANY_UNEQUAL: return vec_scalar(g, any_unequal(s, inst));
    case OP_DFDX:
    case OP_DFDY:
    case OP_FWIDTH: return derivative(g, inst->op, first_operand(s, inst));
    case OP_MODF: return split_fraction(s, inst);
    case OP_NOISE: return vec_number(g, 0); /* GLSL 4.60 section 8.15 */
    default: break;
    }
    if (op_has(inst->op, OPF_INTRINSIC))
        REFUSE(g, "a vec4 target has no '%s'", builtin_name(inst->builtin));
    if (*op_spelling(inst->op)) REFUSE(g, "a vec4 target has no '%s'", op_spelling(inst->op));
    REFUSE(g, "a vec4 target has no subroutines or buffers");
}

static void compute(Selector *s, const Inst *inst, Atom *result)
{
    Generator *g = s->g;
    const Ref *arg = inst->arg;
    if (inst->op == OP_CONSTRUCT) {
        construct(s, inst, result);
    } else if (inst->op == OP_SWIZZLE) {
        for (uint32_t i = 0; i < inst->type->rows; i++)
            result[i] = select_value(s, arg[0])[swizzle_get((Swizzle)inst->index, i)];
    } else if (inst->op == OP_SELECT && selector_inst(s, arg[2])->type->kind == TYPE_SCALAR &&
               selector_inst(s, arg[0])->type == selector_inst(s, arg[1])->type) {
        values_select(g, inst->type, *select_value(s, arg[2]), select_value(s, arg[1]),
                      select_value(s, arg[0]), result);
    } else if (inst->op == OP_AND || inst->op == OP_OR) {
        *result = (inst->op == OP_AND ? atom_and : atom_or)(g, *select_value(s, arg[0]),
                                                            *select_value(s, arg[1]));
    } else if (inst->op == OP_TEXTURE) {
        select_lookup(s, inst, result);
    } else if (inst->op > OP_CALL_SUBROUTINE && fold(s, inst, result)) {
        return;
    } else if (op_is_by_component(inst->op)) {
        by_component(s, inst, result);
    } else if (!select_linear(s, inst, result)) {
        vec_write(result, inst->type->components, vector_operation(s, inst));
    }
}

static void store(Selector *s, const Inst *inst)
{
    const Atom *value = select_value(s, inst->arg[1]);
    Swizzle swizzle = (Swizzle)inst->index;
    Atom spread[4] = {{.kind = ATOM_NONE}};
    for (uint32_t i = 0; i < swizzle_count(swizzle); i++)
        spread[swizzle_get(swizzle, i)] = value[i];
    place_store(s, select_place(s, inst->arg[0]), swizzle ? spread : value);
}

static Atom index_of(Selector *s, const Inst *inst)
{
    if (inst->arg_count == 1) return atom_number((float)inst->index);
    const Inst *index = selector_inst(s, inst->arg[1]);
    /* The constant may be a uint, which has no other use here. */
    if (index->op == OP_CONSTANT) return atom_number((float)scalar_int(*index->value));
    return *select_value(s, inst->arg[1]);
}

Meaning select_operation(Selector *s, const Inst *inst)
{
    const Ref *arg = inst->arg;
    switch (inst->op) {
    case OP_MEMBER:
    case OP_ELEMENT: {
        const Place *whole = select_place(s, arg[0]);
        return (Meaning){.place = place_part(s, whole, index_of(s, inst))};
    }
    case OP_EXTRACT:
    case OP_INDEX: {
        const Atom *whole = select_value(s, arg[0]);
        return (Meaning){
            value_part(s->g, selector_inst(s, arg[0])->type, whole, index_of(s, inst))};
    }
    case OP_LOAD:
        check_type(s->g, inst->type);
        return (Meaning){place_load(s, select_place(s, arg[0]))};
    case OP_STORE: store(s, inst); return (Meaning){0};
    case OP_DEBUG_PRINT: return (Meaning){0}; /* there is nowhere to print to */
    case OP_DISCARD:
    case OP_DEMOTE:
        step_add_effect(s->g, SHALE_VEC4_KIL, atom_negated(s->active));
        return (Meaning){0};
    default: break;
    }
    check_type(s->g, inst->type);
    Atom *result = generator_atoms(s->g, inst->type->components);
    compute(s, inst, result);
    return (Meaning){result};
}
