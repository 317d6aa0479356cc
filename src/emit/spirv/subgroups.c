/* subgroups.c - the functions of KHR_shader_subgroup, which SPIR-V has from 1.3 on. */
#include "emit/spirv/writer.h"

#include "lang/subgroup.h"

_Static_assert(SpvOpGroupNonUniformElect + SUBGROUP_SHUFFLE_DOWN ==
                       SpvOpGroupNonUniformShuffleDown &&
                   (int)SCAN_CLUSTER == (int)SpvGroupOperationClusteredReduce,
               "actions and scans are in SPIR-V's order");

static SpvOp op_of(SubgroupAction action, ScalarKind kind)
{
    uint32_t is_float = scalar_is_float(kind);
    uint32_t order = is_float ? 2 : kind == SCALAR_UINT; /* signed, unsigned, float */
    switch (action) {
    case SUBGROUP_ADD: return SpvOpGroupNonUniformIAdd + is_float;
    case SUBGROUP_MUL: return SpvOpGroupNonUniformIMul + is_float;
    case SUBGROUP_MIN: return SpvOpGroupNonUniformSMin + order;
    case SUBGROUP_MAX: return SpvOpGroupNonUniformSMax + order;
    case SUBGROUP_AND:
    case SUBGROUP_OR:
    case SUBGROUP_XOR:
        return (kind == SCALAR_BOOL ? SpvOpGroupNonUniformLogicalAnd
                                    : SpvOpGroupNonUniformBitwiseAnd) +
               (action - SUBGROUP_AND);
    case SUBGROUP_QUAD_BROADCAST: return SpvOpGroupNonUniformQuadBroadcast;
    case SUBGROUP_QUAD_SWAP: return SpvOpGroupNonUniformQuadSwap;
    default: return SpvOpGroupNonUniformElect + action;
    }
}

static SpvCapability capability_of(const Builtin *row)
{
    SubgroupAction action = subgroup_action(row);
    if (action == SUBGROUP_ELECT || action >= SUBGROUP_BARRIER) return SpvCapabilityGroupNonUniform;
    if (action <= SUBGROUP_ALL_EQUAL) return SpvCapabilityGroupNonUniformVote;
    if (action <= SUBGROUP_FIND_MSB) return SpvCapabilityGroupNonUniformBallot;
    if (action <= SUBGROUP_SHUFFLE_XOR) return SpvCapabilityGroupNonUniformShuffle;
    if (action <= SUBGROUP_SHUFFLE_DOWN) return SpvCapabilityGroupNonUniformShuffleRelative;
    if (action >= SUBGROUP_QUAD_BROADCAST) return SpvCapabilityGroupNonUniformQuad;
    return subgroup_is_clustered(row) ? SpvCapabilityGroupNonUniformClustered
                                      : SpvCapabilityGroupNonUniformArithmetic;
}

void spirv_need_subgroups(const Writer *w, const char *name)
{
    if (w->plan->version < SPIRV_1_3)
        diag_fatal(&w->plan->context->diag, span_at(w->pos), "'%s' needs Vulkan 1.1 or later",
                   name);
}

Id spirv_subgroup(Writer *w, const Inst *inst)
{
    const Builtin *row = inst->builtin;
    SubgroupAction action = subgroup_action(row);
    spirv_need_subgroups(w, builtin_name(row));
    spirv_require(w, capability_of(row));
    Id words[4] = {spirv_uint(w, SpvScopeSubgroup)};
    if (action >= SUBGROUP_BARRIER) {
        bool waits = action == SUBGROUP_BARRIER;
        words[1] = words[0];
        words[2] = spirv_uint(w, SpvMemorySemanticsAcquireReleaseMask |
                                     spirv_fence_semantics(w, (Fence)subgroup_detail(row)));
        spirv_do(w, waits ? SpvOpControlBarrier : SpvOpMemoryBarrier, words + !waits, 2 + waits);
        return 0;
    }
    uint32_t count = 1;
    if (subgroup_combines(action) || action == SUBGROUP_BIT_COUNT)
        words[count++] = subgroup_detail(row);
    for (uint32_t i = 0; i < inst->arg_count; i++)
        words[count++] = spirv_value(w, inst->arg[i]);
    if (action == SUBGROUP_QUAD_SWAP) words[count++] = spirv_uint(w, subgroup_detail(row) - 1);
    return spirv_op(w, op_of(action, inst->type->scalar), inst->type, words, count);
}
