/* builtin_rules.c - what a call to a built-in function means besides its types: the precision of
 * its result, whether it is constant, and what its arguments must be. */
#include "lang/builtin_gate.h"
#include "lang/builtin_lookup.h"
#include "lang/subgroup.h"

static Precision highest(const Precision *args, uint32_t count)
{
    Precision precision = PRECISION_NONE;
    for (uint32_t i = 0; i < count; i++)
        precision = MAX(precision, args[i]);
    return precision;
}

Precision builtin_precision(const Builtin *row, const Precision *args, uint32_t count)
{
    switch (row->op) {
    case OP_BIT_COUNT:
    case OP_FIND_LSB:
    case OP_FIND_MSB: return PRECISION_LOW;
    case OP_UNPACK_HALF_2X16:
    case OP_UNPACK_UNORM_4X8:
    case OP_UNPACK_SNORM_4X8: return PRECISION_MEDIUM;
    case OP_BITCAST:
    case OP_FREXP:
    case OP_LDEXP:
    case OP_PACK_UNORM_2X16:
    case OP_PACK_SNORM_2X16:
    case OP_PACK_UNORM_4X8:
    case OP_PACK_SNORM_4X8:
    case OP_PACK_HALF_2X16:
    case OP_UNPACK_UNORM_2X16:
    case OP_UNPACK_SNORM_2X16:
    case OP_BITFIELD_REVERSE:
    case OP_ADD_CARRY:
    case OP_SUB_BORROW:
    case OP_MUL_EXTENDED:
    case OP_TEXTURE_SIZE:
    case OP_IMAGE_SIZE:
    case OP_IMAGE_ATOMIC:
    case OP_ATOMIC:
    case OP_COUNTER_ATOMIC: return PRECISION_HIGH;
    case OP_TEXTURE:
    case OP_IMAGE_LOAD:
    case OP_SUBPASS_LOAD:
    case OP_BITFIELD_EXTRACT:
    case OP_INTERPOLATE_AT_SAMPLE:
    case OP_INTERPOLATE_AT_OFFSET: return args[0];
    case OP_SUBGROUP: return row->pattern[0] == 'T' ? args[0] : PRECISION_HIGH;
    case OP_BITFIELD_INSERT: return highest(args, 2);
    default: return highest(args, count);
    }
}

/* GLSL 1.20 and ES 3.00, section 4.3.3.  The derivative of a constant is the constant zero. */
bool builtin_is_constant(const Builtin *row, const Dialect *dialect)
{
    if (!dialect_since(dialect, 120, 100)) return false;
    return !op_has(row->op, OPF_INTRINSIC) || (row->op >= OP_DFDX && row->op <= OP_FWIDTH);
}

static ArgumentRule constant_between(int32_t min, int32_t max)
{
    return (ArgumentRule){ARGUMENT_CONSTANT, min, max};
}

/* GLSL 4.60 sections 8.9.2 and 8.9.3. */
static ArgumentRule lookup_rule(const Candidate *chosen, uint32_t arg, const Dialect *dialect,
                                const Limits *limits)
{
    if (arg <= LOOKUP_COORDINATE_ARG) return (ArgumentRule){0};
    unsigned lookup = chosen->builtin->variant;
    LookupOperands at = lookup_operands(lookup, chosen->params[0], chosen->params[1]);
    if (arg == at.component) return constant_between(0, 3);
    if (arg != at.offset) return (ArgumentRule){0};

    if (!(lookup & LOOKUP_GATHER))
        return constant_between(limits->value[LIMIT_MIN_PROGRAM_TEXEL_OFFSET],
                                limits->value[LIMIT_MAX_PROGRAM_TEXEL_OFFSET]);
    if ((lookup & LOOKUP_OFFSET) && dialect_has(dialect, &GATE_TABLE[GATE_GPU_SHADER5]))
        return (ArgumentRule){0};
    return constant_between(limits->value[LIMIT_MIN_PROGRAM_TEXTURE_GATHER_OFFSET],
                            limits->value[LIMIT_MAX_PROGRAM_TEXTURE_GATHER_OFFSET]);
}

/* KHR_shader_subgroup: a cluster has a constant size, and a broadcast a constant source. */
static ArgumentRule subgroup_rule(const Builtin *row)
{
    if (subgroup_is_clustered(row))
        return (ArgumentRule){ARGUMENT_CONSTANT | ARGUMENT_POWER_OF_TWO, 1, INT32_MAX};
    SubgroupAction action = subgroup_action(row);
    bool broadcasts = action == SUBGROUP_BROADCAST || action == SUBGROUP_QUAD_BROADCAST;
    return broadcasts ? constant_between(0, INT32_MAX) : (ArgumentRule){0};
}

static unsigned first_argument_needs(Op op)
{
    switch (op) {
    case OP_ATOMIC: return ARGUMENT_MEMORY;
    case OP_INTERPOLATE_AT_CENTROID:
    case OP_INTERPOLATE_AT_SAMPLE:
    case OP_INTERPOLATE_AT_OFFSET: return ARGUMENT_INTERPOLANT;
    case OP_IMAGE_LOAD: return ARGUMENT_IMAGE_READ;
    case OP_IMAGE_STORE: return ARGUMENT_IMAGE_WRITE;
    case OP_IMAGE_ATOMIC: return ARGUMENT_IMAGE_READ | ARGUMENT_IMAGE_WRITE;
    default: return 0;
    }
}

ArgumentRule builtin_argument_rule(const Candidate *chosen, uint32_t arg, const Dialect *dialect,
                                   const Limits *limits)
{
    Op op = chosen->builtin->op;
    if (op == OP_TEXTURE) return lookup_rule(chosen, arg, dialect, limits);
    if (op == OP_SUBGROUP && arg == 1) return subgroup_rule(chosen->builtin);
    /* A stream that does not exist is for the linker to refuse. */
    if (op == OP_EMIT_VERTEX || op == OP_END_PRIMITIVE)
        return constant_between(INT32_MIN, INT32_MAX);
    return (ArgumentRule){.needs = arg == 0 ? first_argument_needs(op) : 0};
}
