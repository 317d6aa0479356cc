#version 430
// A prefix sum within each work group, with 16 barriers.

layout(local_size_x = 256) in;
layout(std430, binding = 0) readonly buffer Input { float items[]; };
layout(std430, binding = 1) writeonly buffer Output { float results[]; };
shared float sums[256];

void main()
{
    uint own = gl_LocalInvocationIndex;
    float sum = items[gl_GlobalInvocationID.x];
    for (uint span = 1u; span < 256u; span *= 2u) {
        sums[own] = sum;
        barrier();
        if (own >= span) sum += sums[own - span];
        barrier();
    }
    results[gl_GlobalInvocationID.x] = sum;
}
