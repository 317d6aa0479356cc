#version 460
#extension GL_ARB_gpu_shader_int64 : enable
#extension GL_ARB_shader_ballot : enable
#extension GL_ARB_shader_clock : enable
#extension GL_AMD_shader_trinary_minmax : enable
// Buffers, atomics, barriers, subgroups and wide numbers.
layout(local_size_x = 8, local_size_y = 2) in;
struct Cell { bvec2 flags; mat2x3 turn; float weights[2]; };
layout(std140, row_major) uniform Fixed { Cell first; Cell table[2]; } fixeds[2];
layout(std430) restrict buffer Cells { volatile int top; bool done; dmat2 wide; Cell cells[]; };
layout(binding = 0, offset = 8) uniform atomic_uint tickets[2][2];
layout(binding = 1) uniform atomic_uint spare;
shared uvec3 votes;

uint draw(atomic_uint counter, inout Cell cell, out vec2 rest)
{
    cell.weights[1] = modf(cell.turn[1].z, rest.y) + frexp(cell.weights[0], top);
    return atomicCounterIncrement(counter) + atomicCounterDecrement(spare);
}

void main()
{
    uint at = gl_GlobalInvocationID.x + gl_LocalInvocationIndex + gl_NumWorkGroups.y;
    cells[at] = at > 3u ? fixeds[gl_WorkGroupID.x].first : fixeds[0].table[at];
    vec2 rest;
    votes.xz = uvec2(draw(tickets[at][1], cells[at + 1u], rest), cells.length());
    memoryBarrierShared();
    barrier();
    done = cells[0] == cells[1] || anyInvocation(at > 1u) || allInvocationsEqual(done);
    uint64_t mask = ballotARB(done) & gl_SubGroupLtMaskARB ^ clockARB();
    int64_t signedMask = int64_t(mask) >> gl_SubGroupInvocationARB;
    atomicMax(top, int(signedMask) + readInvocationARB(top, at) + readFirstInvocationARB(top));
    atomicCompSwap(votes.y, uint(mask), atomicCounterXor(spare, atomicCounter(spare)));
    uint carry, high;
    umulExtended(uaddCarry(at, votes.x, carry), mid3(at, votes.y, votes.z), high, at);
    wide = -inverse(wide) / dmat2(mat2(rest, carry, high)) + double(at);
    groupMemoryBarrier();
}
