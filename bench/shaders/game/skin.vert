#version 300 es
// A skinned character with morph targets, as an engine would write it.

#define BONES 48
#define MORPHS 2

uniform mat4 view_projection, world, light_space;
uniform mat4 bones[BONES];
uniform float morph_weights[MORPHS];
uniform vec4 uv_transform;

in vec3 position, normal, morph_0, morph_1;
in vec4 tangent, bone_weights;
in uvec4 bone_indices;
in vec2 uv;

out vec3 world_position;
out mat3 tangent_frame;
out vec4 shadow_position;
out vec2 coordinate;

mat4 blend_bones()
{
    mat4 sum = mat4(0.0);
    for (int i = 0; i < 4; i++)
        sum += bones[bone_indices[i]] * bone_weights[i];
    return sum;
}

vec3 morph(vec3 rest)
{
    vec3 targets[MORPHS] = vec3[](morph_0, morph_1);
    for (int i = 0; i < MORPHS; i++)
        rest += targets[i] * morph_weights[i];
    return rest;
}

void main()
{
    mat4 to_world = world * blend_bones();
    vec4 placed = to_world * vec4(morph(position), 1.0);
    vec3 n = normalize(mat3(to_world) * normal);
    vec3 t = normalize(mat3(to_world) * tangent.xyz);
    world_position = placed.xyz;
    tangent_frame = mat3(t, cross(n, t) * tangent.w, n);
    shadow_position = light_space * placed;
    coordinate = uv * uv_transform.xy + uv_transform.zw;
    gl_Position = view_projection * placed;
}
