#version 430
// The pull of 48 bodies on each point of a line.

layout(local_size_x = 256) in;
layout(std430, binding = 0) readonly buffer Input { float items[]; };
layout(std430, binding = 1) writeonly buffer Output { float results[]; };

void main()
{
    float own = items[gl_GlobalInvocationID.x], pull = 0.0;
    for (uint i = 0u; i < 48u; i++) {
        float apart = items[gl_WorkGroupID.x + i] - own;
        pull += apart * inversesqrt(apart * apart + 0.01);
    }
    results[gl_GlobalInvocationID.x] = pull;
}
