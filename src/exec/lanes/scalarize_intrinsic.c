/* scalarize_intrinsic.c - the built-ins that write an argument, look across lanes, or need the
 * host. */
#include "exec/lanes/scalarizer.h"

#include <float.h>

/* Those with results in `out` arguments.  Each takes one component of its operands. */

static LaneValue split_exponent(LaneBuilder *b, LaneValue x, LaneValue *exponent)
{
    enum { SUBNORMAL_SHIFT = 64 };
    LaneType type = lane_type(b, x);
    bool is_wide = type == LANE_F64;
    LaneType integer = is_wide ? LANE_I64 : LANE_I32;
    uint32_t mantissa_bits = is_wide ? 52 : 23;
    uint64_t field_mask = is_wide ? 0x7FF : 0xFF;
    uint64_t half_field = field_mask / 2 - 1; /* of a number from 0.5 to 1 */

    LaneValue size = lane_unary(b, LANE_ABS, x);
    LaneValue is_tiny = lane_less(b, size, lane_number(b, type, is_wide ? DBL_MIN : FLT_MIN));
    LaneValue normal = lane_select(b, is_tiny, lane_mul(b, x, lane_number(b, type, 0x1p64)), x);
    LaneValue bits = lane_bitcast(b, integer, normal);
    LaneValue field = lane_and(b, bits, lane_constant(b, integer, field_mask << mantissa_bits));
    LaneValue bias =
        lane_select(b, is_tiny, lane_constant(b, LANE_I32, half_field + SUBNORMAL_SHIFT),
                    lane_constant(b, LANE_I32, half_field));
    LaneValue splits = lane_less(b, lane_number(b, type, 0), size); /* zero and NaN do not */
    *exponent = lane_sub(b, lane_low(b, lane_shift(b, LANE_USHR, field, mantissa_bits)), bias);
    *exponent = lane_select(b, splits, *exponent, lane_int(b, 0));
    bits = lane_or(b, lane_xor(b, bits, field),
                   lane_constant(b, integer, half_field << mantissa_bits));
    return lane_select(b, splits, lane_bitcast(b, type, bits), x);
}

/* Returns the result, or the low half of an extended product. */
static LaneValue two_results(LaneBuilder *b, Op op, const LaneOperand *args, uint32_t i,
                             LaneValue *second)
{
    LaneValue x = args[0].value[i];
    if (op == OP_FREXP) return split_exponent(b, x, second);
    if (op == OP_MODF) {
        *second = lane_unary(b, LANE_TRUNC, x);
        LaneValue zero = lane_number(b, lane_type(b, x), 0); /* also for an infinity */
        return lane_select(b, lane_equal(b, x, *second), zero, lane_sub(b, x, *second));
    }
    LaneValue y = args[1].value[i];
    if (op == OP_ADD_CARRY) {
        *second = lane_zero_or_one(b, lane_uless(b, lane_add(b, x, y), x));
        return lane_add(b, x, y);
    }
    if (op == OP_SUB_BORROW) {
        *second = lane_zero_or_one(b, lane_uless(b, x, y));
        return lane_sub(b, x, y);
    }
    LaneOp widen = args[0].type->scalar == SCALAR_INT ? LANE_CONVERT : LANE_UCONVERT;
    *second = lane_high(
        b, lane_mul(b, lane_cast(b, widen, LANE_I64, x), lane_cast(b, widen, LANE_I64, y)));
    return lane_mul(b, x, y);
}

static void scalarize_with_outputs(LaneShader *s, const Inst *inst, const LaneOperand *args,
                                   LaneValue *result)
{
    LaneValue *first = inst->op == OP_MUL_EXTENDED ? scalarizer_new_value(s, args[0].type) : result;
    LaneValue *second = scalarizer_new_value(s, args[0].type);
    for (uint32_t i = 0; i < args[0].type->components; i++)
        first[i] = two_results(s->b, inst->op, args, i, &second[i]);
    uint32_t out = intrinsic_takes_place(inst->op, 1) ? 1 : 2;
    scalarize_store(s, scalarize_place(s, inst->arg[out]), second, s->mask);
    if (inst->op == OP_MUL_EXTENDED)
        scalarize_store(s, scalarize_place(s, inst->arg[3]), first, s->mask);
}

/* Across a quad. */

static LaneValue difference(LaneBuilder *b, LaneValue x, bool is_vertical, Derivative kind)
{
    uint32_t from = is_vertical ? LANE_QUAD_PATTERN(0, 1, 0, 1) : LANE_QUAD_PATTERN(0, 0, 2, 2);
    if (kind == DERIVATIVE_COARSE) from = LANE_QUAD_PATTERN(0, 0, 0, 0);
    uint32_t to =
        from | (is_vertical ? LANE_QUAD_PATTERN(2, 2, 2, 2) : LANE_QUAD_PATTERN(1, 1, 1, 1));
    return lane_sub(b, lane_quad(b, x, to), lane_quad(b, x, from));
}

static LaneValue derivative(LaneBuilder *b, const Builtin *builtin, LaneValue x)
{
    Derivative kind = (Derivative)builtin->variant;
    if (builtin->op != OP_FWIDTH) return difference(b, x, builtin->op == OP_DFDY, kind);
    return lane_add(b, lane_unary(b, LANE_ABS, difference(b, x, false, kind)),
                    lane_unary(b, LANE_ABS, difference(b, x, true, kind)));
}

/* The clock ticks when it is read: it never goes back, and it is the same in every run. */
static void read_clock(LaneShader *s, const Type *type, LaneValue *result)
{
    LaneBuilder *b = s->b;
    LaneValue now = lane_add(b, lane_get(b, s->clock), lane_zero_or_one(b, s->mask));
    lane_set(b, s->clock, now);
    result[0] = lane_cast(b, LANE_UCONVERT, lane_type_of_scalar(type->scalar), now);
    if (type->rows == 2) result[1] = lane_int(b, 0);
}

/* The host's. */

static LaneValue call_on_place(LaneShader *s, const LanePlace *path, LaneValue mask,
                               const void *data)
{
    LaneIntrinsic call = *(const LaneIntrinsic *)data;
    call.place = *path;
    call.type = path->type;
    call.mask = mask;
    LaneValue result = LANE_NONE;
    s->host.intrinsic(s->host.user, &call, &result);
    return result;
}

static void call_with_place(LaneShader *s, const LaneIntrinsic *call, const Place *place,
                            LaneValue *result)
{
    bool is_vector = place->path.type->kind == TYPE_VECTOR;
    for (uint32_t i = 0; i < call->type->components; i++) {
        const Place *scalar = is_vector ? scalarize_part(s, place, lane_uint(s->b, i)) : place;
        result[i] = scalarize_for_each_block(s, &scalar->path, call->mask, call_on_place, call);
    }
}

/* What a call takes that is opaque: a resource, and then any sampler that is combined with it. */
typedef struct Opaques {
    LaneOperand operands[2];
    uint32_t count; /* of those that the call has not been told about yet */
} Opaques;

static void call_with_resources(LaneShader *s, LaneIntrinsic call, Opaques opaques,
                                LaneValue *result);

/* Settles the last of them. */
static void call_with_handle(LaneShader *s, LaneIntrinsic call, Opaques opaques, uint32_t handle,
                             LaneValue *result)
{
    *(--opaques.count ? &call.sampler : &call.resource) = s->handles.items[handle].resource;
    if (opaques.count)
        call_with_resources(s, call, opaques, result);
    else
        s->host.intrinsic(s->host.user, &call, result);
}

static void call_with_each_handle(LaneShader *s, LaneIntrinsic call, Opaques opaques,
                                  LaneValue *result)
{
    LaneBuilder *b = s->b;
    LaneOperand opaque = opaques.operands[opaques.count - 1];
    LaneValue effect_mask = call.mask;
    uint32_t count = call.type->components;
    LaneVariable first = scalarizer_new_variables(s, call.type, NULL, LANE_VARYING);
    ARRAY_FOR(handle, &s->handles) {
        if (s->handles.items[handle].type != opaque.type) continue;
        LaneValue chosen = lane_equal(b, *opaque.value, lane_uint(b, handle));
        call.mask = lane_and(b, effect_mask, chosen);
        lane_if(b, lane_any(b, lane_and(b, s->mask, chosen)));
        call_with_handle(s, call, opaques, handle, result);
        for (uint32_t i = 0; i < count; i++)
            lane_set(b, first + i, lane_select(b, chosen, result[i], lane_get(b, first + i)));
        lane_end(b);
    }
    for (uint32_t i = 0; i < count; i++)
        result[i] = lane_get(b, first + i);
}

static void call_with_resources(LaneShader *s, LaneIntrinsic call, Opaques opaques,
                                LaneValue *result)
{
    LaneOperand opaque = opaques.operands[opaques.count - 1];
    const LaneInst *handle = lane_inst(s->b, *opaque.value);
    if (handle->op == LANE_CONSTANT && handle->bits < s->handles.count &&
        s->handles.items[handle->bits].type == opaque.type)
        call_with_handle(s, call, opaques, (uint32_t)handle->bits, result);
    else
        call_with_each_handle(s, call, opaques, result);
}

static Opaques opaques_of(LaneShader *s, Ref operand)
{
    const Inst *inst = scalarizer_inst(s, operand);
    const Ref *parts = inst->op == OP_COMBINE ? inst->arg : &operand;
    Opaques opaques = {.count = inst->op == OP_COMBINE ? 2 : 1};
    for (uint32_t i = 0; i < opaques.count; i++)
        opaques.operands[i] =
            (LaneOperand){scalarizer_inst(s, parts[i])->type, scalarizer_value(s, parts[i])};
    return opaques;
}

static void call_host(LaneShader *s, const Inst *inst, const LaneOperand *args, LaneValue *result)
{
    LaneIntrinsic call = {.builtin = inst->builtin,
                          .type = inst->type,
                          .args = args,
                          .arg_count = inst->arg_count,
                          .mask = scalarizer_effect_mask(s),
                          .shader = s};
    if (intrinsic_takes_place(inst->op, 0))
        call_with_place(s, &call, scalarize_place(s, inst->arg[0]), result);
    else if (inst->arg_count && type_is_opaque(args[0].type))
        call_with_resources(s, call, opaques_of(s, inst->arg[0]), result);
    else
        s->host.intrinsic(s->host.user, &call, result);
}

void scalarize_intrinsic(LaneShader *s, const Inst *inst, const LaneOperand *args,
                         LaneValue *result)
{
    LaneBuilder *b = s->b;
    uint32_t count = inst->type->components;
    switch (inst->op) {
    case OP_MODF:
    case OP_FREXP:
    case OP_ADD_CARRY:
    case OP_SUB_BORROW:
    case OP_MUL_EXTENDED: scalarize_with_outputs(s, inst, args, result); break;
    case OP_NOISE: /* GLSL 4.60 section 8.15: always zero */
        for (uint32_t i = 0; i < count; i++)
            result[i] = lane_float(b, 0);
        break;
    case OP_NONUNIFORM: *result = *args[0].value; break;
    case OP_FTRANSFORM: scalarize_vector(s, OP_MATMUL, args, result); break;
    case OP_DFDX:
    case OP_DFDY:
    case OP_FWIDTH:
        for (uint32_t i = 0; i < count; i++)
            result[i] = derivative(b, inst->builtin, args[0].value[i]);
        break;
    case OP_MEMORY_BARRIER: break; /* loads and stores stay in order anyway */
    case OP_VOTE_ANY:
    case OP_VOTE_ALL:
    case OP_VOTE_EQUAL:
    case OP_BALLOT:
    case OP_READ_INVOCATION:
    case OP_SUBGROUP: scalarize_subgroup(s, inst, args, result); break;
    case OP_IS_HELPER: *result = lane_not(b, lane_shader_survivors(s)); break;
    case OP_CLOCK: read_clock(s, inst->type, result); break;
    default: call_host(s, inst, args, result);
    }
}
