#version 450
#extension GL_EXT_nonuniform_qualifier : enable
#extension GL_EXT_samplerless_texture_functions : enable
// What only Vulkan's GLSL can declare.
layout(local_size_x_id = 7, local_size_y = 2) in;
layout(constant_id = 0) const int TAPS = 3;
layout(constant_id = 1) const bool WIDE = true;
layout(constant_id = 2) const double SCALE = 0.5;
layout(push_constant) uniform Push { layout(offset = 16) vec2 step; float weights[TAPS]; } push;
layout(set = 1, binding = 0) uniform texture2D textures[];
layout(set = 1, binding = 1) uniform samplerShadow compare;
layout(set = 1, binding = 2) uniform sampler filters[2];
layout(set = 1, binding = 3) uniform textureBuffer texels;
layout(binding = 0) buffer Sums { mediump vec4 sums[]; } outputs[];
shared float tile[WIDE && TAPS > 1 ? gl_WorkGroupSize.x * 2u : uint(-TAPS) + uint(WIDE)];

vec4 tap(texture2D image, sampler how, vec2 at)
{
    return texture(sampler2D(image, how), at);
}

void main()
{
    uint id = gl_LocalInvocationIndex;
    vec4 sum = texelFetch(textures[1], ivec2(id), 0) + texelFetch(samplerBuffer(texels, filters[0]), 1);
    for (int n = 0; n < TAPS; n++)
        sum += push.weights[n] * tap(textures[nonuniformEXT(id)], filters[n & 1], push.step * n);
    tile[id] = texture(sampler2DShadow(textures[0], compare), sum.xyz) * float(SCALE);
    outputs[nonuniformEXT(id)].sums[tile.length()] = sum + tile[0];
}
