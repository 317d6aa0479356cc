#version 450
uniform sampler1D line;
uniform sampler1DArray lines;
uniform sampler1DShadow line_shadow;
uniform sampler2D flat_ones[2];
uniform sampler2DArray layers;
uniform sampler3D volume;
uniform samplerCube cube;
uniform samplerCubeArray cubes;
uniform sampler2DRect rectangle;
uniform samplerBuffer list;
uniform sampler2DMS samples;
uniform isampler2DMSArray sample_layers;
uniform usampler2D numbers;
uniform sampler2DShadow shadow;
uniform sampler2DArrayShadow shadows;
uniform samplerCubeShadow cube_shadow;
uniform samplerCubeArrayShadow cube_shadows;
uniform int which;
in vec4 v;
flat in ivec3 at;
out vec4 result[8];

vec4 biased(sampler2D image, vec2 uv)
{
    return textureOffset(image, uv, ivec2(1, -2), v.w);
}

void main()
{
    vec4 q = vec4(v.xyz, 2.0 + abs(v.w));
    result[0] = texture(line, v.x) + textureLod(lines, v.xy * 3.0, v.z) +
                textureGradOffset(line, v.x, v.y, v.z, 2) + textureProj(line_shadow, q);
    result[1] = biased(flat_ones[which & 1], v.xy) + textureProjLod(flat_ones[1], q, v.x) +
                textureGrad(layers, v.xyz * 3.0, v.zw, v.yx);
    result[2] = textureProjGradOffset(volume, q, v.xyz, v.wzy, ivec3(1, 2, 3)) +
                textureGrad(cube, v.xyz, v.yzw, v.wxy) + texture(cubes, v * 2.0, v.x);
    result[3] = texture(rectangle, v.xy * 20.0) + textureGrad(rectangle, v.xy, v.zw * 9.0, v.yx) +
                texelFetch(rectangle, at.xy) + texelFetch(list, at.x) + texelFetch(lines, at.xy, 1);
    result[4] = texelFetch(samples, at.xy, at.z) + vec4(texelFetch(sample_layers, at, 2)) +
                vec4(texelFetchOffset(numbers, at.xy, at.z, ivec2(3, 1)));
    result[5] = vec4(textureProjLod(shadow, q, 0.0), texture(shadows, v * 2.0),
                     texture(cube_shadow, v), texture(cube_shadows, v, v.x));
    result[6] = textureGather(layers, v.xyz, 2) + textureGather(cube, v.xyz, 1) +
                textureGatherOffset(shadow, v.xy, v.z, at.xy) +
                textureGatherOffsets(flat_ones[0], v.xy,
                                     ivec2[](ivec2(0, 1), ivec2(2, 0), ivec2(-1), ivec2(3)), 3);
    result[7] = vec4(textureSize(layers, at.x) + textureSize(volume, 1), textureSamples(samples)) +
                vec4(textureSize(lines, 0), textureQueryLod(cube, v.xyz)) + textureQueryLevels(line);
}
