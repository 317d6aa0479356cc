#version 430
layout(local_size_x = 4) in;
layout(std430, binding = 0) buffer Out { uint squares[]; };
void main()
{
    uint i = gl_GlobalInvocationID.x;
    squares[i] = i * i;
}
