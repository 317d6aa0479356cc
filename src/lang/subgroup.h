/* subgroup.h - the variant of OP_SUBGROUP, which stands for all of KHR_shader_subgroup. */
#ifndef SHALE_LANG_SUBGROUP_H
#define SHALE_LANG_SUBGROUP_H

#include "lang/builtin.h"

/* In the order of SPIR-V's instructions. */
typedef enum SubgroupAction {
    SUBGROUP_ELECT,
    SUBGROUP_ALL,
    SUBGROUP_ANY,
    SUBGROUP_ALL_EQUAL,
    SUBGROUP_BROADCAST,
    SUBGROUP_BROADCAST_FIRST,
    SUBGROUP_BALLOT,
    SUBGROUP_INVERSE_BALLOT,
    SUBGROUP_BIT_EXTRACT,
    SUBGROUP_BIT_COUNT, /* its detail is a Scan */
    SUBGROUP_FIND_LSB,
    SUBGROUP_FIND_MSB,
    SUBGROUP_SHUFFLE,
    SUBGROUP_SHUFFLE_XOR,
    SUBGROUP_SHUFFLE_UP,
    SUBGROUP_SHUFFLE_DOWN,
    SUBGROUP_ADD, /* the detail of these seven is a Scan */
    SUBGROUP_MUL,
    SUBGROUP_MIN,
    SUBGROUP_MAX,
    SUBGROUP_AND,
    SUBGROUP_OR,
    SUBGROUP_XOR,
    SUBGROUP_QUAD_BROADCAST,
    SUBGROUP_QUAD_SWAP, /* its detail is 1 across, 2 up or down, and 3 for both */
    SUBGROUP_BARRIER,
    SUBGROUP_FENCE, /* its detail is a Fence */
} SubgroupAction;

/* Whose values an invocation combines. */
typedef enum Scan { SCAN_ALL, SCAN_INCLUSIVE, SCAN_EXCLUSIVE, SCAN_CLUSTER } Scan;

#define SUBGROUP_VARIANT(action, detail) ((action) | (detail) << 8)

static inline SubgroupAction subgroup_action(const Builtin *row)
{
    return (SubgroupAction)(row->variant & UINT8_MAX);
}

static inline uint32_t subgroup_detail(const Builtin *row)
{
    return row->variant >> 8;
}

static inline bool subgroup_combines(SubgroupAction action)
{
    return action >= SUBGROUP_ADD && action <= SUBGROUP_XOR;
}

static inline bool subgroup_is_clustered(const Builtin *row)
{
    return subgroup_combines(subgroup_action(row)) && subgroup_detail(row) == SCAN_CLUSTER;
}

#endif
