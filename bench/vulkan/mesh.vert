#version 450
// A skinned, instanced mesh.
layout(set = 0, binding = 0) uniform Camera { mat4 viewProjection; vec3 eye; } camera;
layout(set = 1, binding = 0) readonly buffer Joints { mat4 joints[]; };
layout(push_constant) uniform Draw { mat4 model; uint jointCount; } draw;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in uvec4 bones;
layout(location = 4) in vec4 weights;

layout(location = 0) out Surface { vec3 position; vec3 normal; vec2 uv; } surface;

mat4 skin()
{
    uint first = gl_InstanceIndex * draw.jointCount;
    mat4 sum = mat4(0.0);
    for (int i = 0; i < 4; i++) sum += weights[i] * joints[first + bones[i]];
    return sum;
}

void main()
{
    mat4 world = draw.model * skin();
    vec4 placed = world * vec4(position, 1.0);
    surface.position = placed.xyz;
    surface.normal = normalize(transpose(inverse(mat3(world))) * normal);
    surface.uv = uv;
    gl_Position = camera.viewProjection * placed;
}
