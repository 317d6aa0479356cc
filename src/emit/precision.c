/* precision.c - keeps each printed operation at the precision that it had in the source.
 *
 * ES 3.20 section 4.7.3: an operation runs at the greatest precision among its operands.  Once the
 * variable that gave it that precision is gone, what is left may have less: `v * cells` has become
 * `v * 4099.0`.  Then one operand goes back into a variable. */
#include "emit/steps.h"

typedef enum Rule {
    RULE_STATED,   /* the result has its own precision, whatever the operands have */
    RULE_SELECTS,  /* it only passes values on, so loses nothing by having less */
    RULE_COMPUTES, /* it rounds to the precision of its operands */
} Rule;

/* The precision comes from the first `count` operands. */
typedef struct Inheritance {
    Rule rule;
    uint32_t count;
} Inheritance;

static Inheritance inheritance_of(const Body *body, const Inst *inst)
{
    switch (inst->op) {
    case OP_EXTRACT:
        if (type_has_members(body_type(body, inst->arg[0]))) return (Inheritance){RULE_STATED, 0};
        return (Inheritance){RULE_SELECTS, 1};
    case OP_INDEX:
        /* An indexed constant is declared with the precision of its users. */
        if (ref_is_leaf(inst->arg[0])) return (Inheritance){RULE_STATED, 0};
        return (Inheritance){RULE_SELECTS, 1};
    case OP_COMBINE: return (Inheritance){RULE_STATED, 0};
    case OP_SWIZZLE:
    case OP_TEXTURE: return (Inheritance){RULE_SELECTS, 1};
    case OP_CONSTRUCT:
    case OP_SELECT: return (Inheritance){RULE_SELECTS, inst->arg_count};
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT:
    case OP_BITFIELD_EXTRACT:
    case OP_DFDX:
    case OP_DFDY:
    case OP_FWIDTH: return (Inheritance){RULE_COMPUTES, 1};
    case OP_BITFIELD_INSERT: return (Inheritance){RULE_COMPUTES, 2};
    case OP_BITCAST:
    case OP_LDEXP:
    case OP_BITFIELD_REVERSE:
    case OP_BIT_COUNT:
    case OP_FIND_LSB:
    case OP_FIND_MSB: return (Inheritance){RULE_STATED, 0};
    default: break;
    }
    bool packs = inst->op >= OP_PACK_UNORM_2X16 && inst->op <= OP_UNPACK_UINT_2X32;
    if (inst->op <= OP_CALL_SUBROUTINE || packs || op_has(inst->op, OPF_INTRINSIC | OPF_EFFECT))
        return (Inheritance){RULE_STATED, 0};
    return (Inheritance){RULE_COMPUTES, inst->arg_count};
}

/* What gives an operand its precision: itself, or the vector that it is a swizzle of. */
static Ref precision_source(const Body *body, Ref ref)
{
    if (ref_is_leaf(ref)) return ref;
    const Node *node = body_node(body, ref);
    return node->inst.op == OP_SWIZZLE && node->form == FORM_REPEATED ? node->inst.arg[0] : ref;
}

static Precision operand_precision(const Body *body, Ref ref)
{
    ref = precision_source(body, ref);
    if (ref_is_leaf(ref) || body_type(body, ref)->scalar == SCALAR_BOOL) return PRECISION_NONE;
    return body_node(body, ref)->precision;
}

/* ES 3.20 section 4.7.1: lowp holds at least the multiples of 1/256 up to 1, and 8-bit integers. */
static bool fits_any_precision(const Inst *constant)
{
    for (uint32_t i = 0; i < constant->type->components; i++) {
        Scalar value = constant->value[i];
        float steps = constant->type->scalar == SCALAR_FLOAT ? scalar_float(value) * 256.0F
                                                             : (float)scalar_int(value);
        if (!(steps >= -256.0F && steps <= 256.0F) || steps != (float)(int)steps) return false;
    }
    return true;
}

/* A constant takes on the precision of the values beside it, which may be too little for it. */
static bool would_round_a_constant(const Body *body, const Inst *inst, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const Inst *arg = body_inst(body, inst->arg[i]);
        if (arg->op == OP_CONSTANT && type_is_numeric(arg->type) && !fits_any_precision(arg))
            return true;
    }
    return false;
}

/* How little a variable for this operand disturbs the text; 0 if it cannot have one. */
static int fitness_to_hold(const Body *body, Ref ref)
{
    const Inst *inst = body_inst(body, ref);
    if (!type_is_numeric(inst->type) || inst->op == OP_UNDEFINED) return 0;
    if (inst->op == OP_CONSTANT) return inst->name ? 4 : 2;
    if (body_is_in_arm(body, body_node(body, ref))) return 0;
    if (body_node(body, ref)->form >= FORM_HELD) return 5;
    return inst->name ? 3 : 1;
}

/* Returns the node that must now be held. */
static Ref raise_an_operand(Body *body, Ref user, uint32_t count)
{
    Inst inst = *body_inst(body, user);
    uint32_t best = 0;
    int best_fitness = 0;
    for (uint32_t i = 0; i < count; i++) {
        int fitness = fitness_to_hold(body, precision_source(body, inst.arg[i]));
        if (fitness <= best_fitness) continue;
        best = i;
        best_fitness = fitness;
    }
    if (!best_fitness) return REF_NONE;

    body_node(body, user)->precision = inst.precision;
    Ref arg = inst.arg[best];
    if (ref_is_leaf(arg)) {
        body_replace_arg(body, user, best, body_hold_constant(body, arg, inst.precision));
        return REF_NONE;
    }
    if (!ref_is_leaf(precision_source(body, arg))) arg = precision_source(body, arg);
    body_node(body, arg)->precision = inst.precision;
    return arg;
}

Ref precision_settle(Body *body, Ref ref)
{
    Node *node = body_node(body, ref);
    const Inst *inst = &node->inst;
    Inheritance inheritance = inheritance_of(body, inst);
    if (inheritance.rule == RULE_STATED) {
        node->precision = inst->precision;
        return REF_NONE;
    }

    Precision given = PRECISION_NONE;
    for (uint32_t i = 0; i < inheritance.count; i++)
        given = precision_higher(given, operand_precision(body, inst->arg[i]));
    node->precision = given;
    if (inst->precision && inst->precision < given) node->precision = inst->precision;
    if (given >= inst->precision) return REF_NONE;
    if (inheritance.rule == RULE_SELECTS &&
        (!given || !would_round_a_constant(body, inst, inheritance.count)))
        return REF_NONE;
    return raise_an_operand(body, ref, inheritance.count);
}

Precision precision_to_hold(const Body *body, const Node *node)
{
    if (!body->target.has_precision || !type_is_numeric(type_innermost(node->inst.type)))
        return PRECISION_NONE;
    if (node->precision) return node->precision;
    return node->inst.precision ? node->inst.precision : body->survey->highest_precision;
}
