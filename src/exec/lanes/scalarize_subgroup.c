/* scalarize_subgroup.c - votes, ballots and the rest of KHR_shader_subgroup.  A subgroup is a quad
 * of lanes, so each function looks at the four in turn, and keeps what it wants of each. */
#include "exec/lanes/scalarizer.h"

#include "lang/subgroup.h"

#include <math.h>

typedef struct Quad {
    LaneShader *s;
    LaneBuilder *b;
    LaneValue position; /* of each lane in its quad */
    LaneValue is_active[LANE_SUBGROUP_SIZE];
} Quad;

static LaneValue value_in(LaneBuilder *b, LaneValue x, uint32_t member)
{
    return lane_quad(b, x, LANE_QUAD_PATTERN(member, member, member, member));
}

static LaneValue first_active(const Quad *quad)
{
    LaneBuilder *b = quad->b;
    LaneValue first = lane_uint(b, 0);
    for (uint32_t i = LANE_SUBGROUP_SIZE; i--;)
        first = lane_select(b, quad->is_active[i], lane_uint(b, i), first);
    return first;
}

static LaneValue shuffle(const Quad *quad, LaneValue x, LaneValue source)
{
    LaneBuilder *b = quad->b;
    LaneValue result = x;
    for (uint32_t i = 0; i < LANE_SUBGROUP_SIZE; i++)
        result = lane_select(b, lane_equal(b, source, lane_uint(b, i)), value_in(b, x, i), result);
    return result;
}

/* Where a lane takes its value from.  `given` is the second argument, if there is one. */
static LaneValue source_of(const Quad *quad, const Builtin *row, LaneValue given)
{
    LaneBuilder *b = quad->b;
    switch (subgroup_action(row)) {
    case SUBGROUP_BROADCAST_FIRST: return first_active(quad);
    case SUBGROUP_SHUFFLE_XOR: return lane_xor(b, quad->position, given);
    case SUBGROUP_SHUFFLE_UP: return lane_sub(b, quad->position, given);
    case SUBGROUP_SHUFFLE_DOWN: return lane_add(b, quad->position, given);
    case SUBGROUP_QUAD_SWAP: return lane_xor(b, quad->position, lane_uint(b, subgroup_detail(row)));
    default: return given;
    }
}

/* ---- Reductions and scans ---- */

static LaneValue identity_of(LaneBuilder *b, SubgroupAction action, ScalarKind kind)
{
    LaneType type = lane_type_of_scalar(kind);
    bool is_min = action == SUBGROUP_MIN;
    if (kind == SCALAR_BOOL) return lane_bool(b, action == SUBGROUP_AND);
    if (!is_min && action != SUBGROUP_MAX && action != SUBGROUP_AND)
        return lane_number(b, type, action == SUBGROUP_MUL);
    if (scalar_is_float(kind)) return lane_number(b, type, is_min ? INFINITY : -INFINITY);
    if (kind == SCALAR_INT && action != SUBGROUP_AND)
        return lane_int(b, is_min ? INT32_MAX : INT32_MIN);
    return lane_uint(b, action == SUBGROUP_MAX ? 0 : UINT32_MAX);
}

static LaneValue combine(const Quad *quad, SubgroupAction action, ScalarKind kind, LaneValue x,
                         LaneValue y)
{
    switch (action) {
    case SUBGROUP_ADD: return lane_add(quad->b, x, y);
    case SUBGROUP_MUL: return lane_mul(quad->b, x, y);
    case SUBGROUP_AND: return lane_and(quad->b, x, y);
    case SUBGROUP_OR: return lane_or(quad->b, x, y);
    case SUBGROUP_XOR: return lane_xor(quad->b, x, y);
    default:
        return scalarize_component(quad->s, action == SUBGROUP_MIN ? OP_MIN : OP_MAX, kind, kind,
                                   (LaneValue[]){x, y});
    }
}

/* Whether a lane's scan takes in a member of its quad. */
static LaneValue reaches(const Quad *quad, Scan scan, uint32_t member, LaneValue cluster_size)
{
    LaneBuilder *b = quad->b;
    LaneValue other = lane_uint(b, member);
    switch (scan) {
    case SCAN_INCLUSIVE: return lane_less_equal(b, other, quad->position);
    case SCAN_EXCLUSIVE: return lane_less(b, other, quad->position);
    case SCAN_CLUSTER: return lane_uless(b, lane_xor(b, other, quad->position), cluster_size);
    default: return lane_bool(b, true);
    }
}

typedef struct Reduction {
    SubgroupAction action;
    ScalarKind kind;
    Scan scan;
    LaneValue cluster_size;
} Reduction;

static LaneValue reduce(const Quad *quad, Reduction how, LaneValue x)
{
    LaneBuilder *b = quad->b;
    LaneValue result = identity_of(b, how.action, how.kind);
    for (uint32_t i = 0; i < LANE_SUBGROUP_SIZE; i++) {
        LaneValue counts =
            lane_and(b, quad->is_active[i], reaches(quad, how.scan, i, how.cluster_size));
        result = lane_select(
            b, counts, combine(quad, how.action, how.kind, result, value_in(b, x, i)), result);
    }
    return result;
}

static LaneValue vote(const Quad *quad, SubgroupAction action, LaneValue x)
{
    return reduce(quad, (Reduction){action, SCALAR_BOOL, SCAN_ALL, LANE_NONE}, x);
}

static LaneValue all_equal(const Quad *quad, const LaneOperand *x)
{
    LaneBuilder *b = quad->b;
    LaneValue agrees = lane_bool(b, true);
    for (uint32_t i = 0; i < x->type->components; i++)
        agrees = lane_and(
            b, agrees, lane_equal(b, x->value[i], shuffle(quad, x->value[i], first_active(quad))));
    return vote(quad, SUBGROUP_AND, agrees);
}

/* ---- Ballots, of which only the lowest bits count ---- */

static LaneValue has_bit(LaneBuilder *b, LaneValue ballot, LaneValue index)
{
    LaneValue bit = lane_and(b, lane_binary(b, LANE_USHR, ballot, index), lane_uint(b, 1));
    return lane_not_equal(b, bit, lane_uint(b, 0));
}

static LaneValue survey_ballot(const Quad *quad, const Builtin *row, LaneValue ballot)
{
    LaneBuilder *b = quad->b;
    SubgroupAction action = subgroup_action(row);
    LaneValue result = lane_uint(b, 0);
    for (uint32_t step = 0; step < LANE_SUBGROUP_SIZE; step++) {
        uint32_t i = action == SUBGROUP_FIND_LSB ? LANE_SUBGROUP_SIZE - 1 - step : step;
        LaneValue counts = lane_and(b, has_bit(b, ballot, lane_uint(b, i)),
                                    reaches(quad, (Scan)subgroup_detail(row), i, LANE_NONE));
        LaneValue next =
            action == SUBGROUP_BIT_COUNT ? lane_add(b, result, lane_uint(b, 1)) : lane_uint(b, i);
        result = lane_select(b, counts, next, result);
    }
    return result;
}

static LaneValue cast_ballot(const Quad *quad, LaneValue x)
{
    LaneBuilder *b = quad->b;
    LaneValue own = lane_binary(b, LANE_SHL, lane_uint(b, 1), quad->position);
    return reduce(quad, (Reduction){SUBGROUP_OR, SCALAR_UINT, SCAN_ALL, LANE_NONE},
                  lane_select(b, x, own, lane_uint(b, 0)));
}

static LaneValue component_of_result(const Quad *quad, const Inst *inst, const LaneOperand *args,
                                     uint32_t i)
{
    LaneBuilder *b = quad->b;
    const Builtin *row = inst->builtin;
    SubgroupAction action = subgroup_action(row);
    LaneValue given = inst->arg_count > 1 ? *args[1].value : LANE_NONE;
    if (subgroup_combines(action))
        return reduce(quad,
                      (Reduction){action, inst->type->scalar, (Scan)subgroup_detail(row), given},
                      args->value[i]);
    switch (action) {
    case SUBGROUP_ELECT: return lane_equal(b, quad->position, first_active(quad));
    case SUBGROUP_ALL: return vote(quad, SUBGROUP_AND, *args->value);
    case SUBGROUP_ANY: return vote(quad, SUBGROUP_OR, *args->value);
    case SUBGROUP_ALL_EQUAL: return all_equal(quad, args);
    case SUBGROUP_BALLOT: return i ? lane_uint(b, 0) : cast_ballot(quad, *args->value);
    case SUBGROUP_INVERSE_BALLOT: return has_bit(b, *args->value, quad->position);
    case SUBGROUP_BIT_EXTRACT: return has_bit(b, *args->value, given);
    case SUBGROUP_BIT_COUNT:
    case SUBGROUP_FIND_LSB:
    case SUBGROUP_FIND_MSB: return survey_ballot(quad, row, *args->value);
    default: return shuffle(quad, args->value[i], source_of(quad, row, given));
    }
}

/* The older functions: those of ARB_shader_group_vote and ARB_shader_ballot. */
static LaneValue component_of_older(const Quad *quad, const Inst *inst, const LaneOperand *args,
                                    uint32_t i)
{
    switch (inst->op) {
    case OP_VOTE_ALL: return vote(quad, SUBGROUP_AND, *args->value);
    case OP_VOTE_ANY: return vote(quad, SUBGROUP_OR, *args->value);
    case OP_VOTE_EQUAL: return all_equal(quad, args);
    case OP_BALLOT:
        return lane_cast(quad->b, LANE_UCONVERT, LANE_I64, cast_ballot(quad, *args->value));
    default:
        return shuffle(quad, args->value[i],
                       inst->arg_count > 1 ? *args[1].value : first_active(quad));
    }
}

/* A barrier has no result, and nothing to do: the lanes of a quad run in step. */
void scalarize_subgroup(LaneShader *s, const Inst *inst, const LaneOperand *args, LaneValue *result)
{
    LaneBuilder *b = s->b;
    Quad quad = {s, b, lane_and(b, lane_index(b), lane_uint(b, LANE_SUBGROUP_SIZE - 1)), {0}};
    for (uint32_t i = 0; i < LANE_SUBGROUP_SIZE; i++)
        quad.is_active[i] = value_in(b, s->mask, i);
    for (uint32_t i = 0; i < inst->type->components; i++)
        result[i] = inst->op == OP_SUBGROUP ? component_of_result(&quad, inst, args, i)
                                            : component_of_older(&quad, inst, args, i);
}
