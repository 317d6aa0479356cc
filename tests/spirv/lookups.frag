#version 450 compatibility
#extension GL_EXT_texture_shadow_lod : enable
#extension GL_EXT_shader_image_load_formatted : enable
#extension GL_NV_shader_atomic_float : enable
// Every way to read a texture or an image.
uniform sampler1DShadow line;
uniform sampler2D plain;
uniform sampler2DShadow shadow;
uniform sampler2DRect rectangle;
uniform sampler2DRectShadow rectangleShadow;
uniform isampler2DArray layers;
uniform samplerCubeArrayShadow cubes;
uniform usamplerBuffer texels;
uniform sampler2DMSArray samples;
layout(rg16f) uniform image1D narrow;
layout(r32i) coherent uniform iimage2DMSArray counts;
layout(r32f) uniform imageCubeArray sums;
layout(r32ui) uniform uimageBuffer words[2][3];
uniform image2DRect formatless;
in vec4 p;
flat in ivec3 i;

void main()
{
    const ivec2 corners[4] = ivec2[](ivec2(0), ivec2(1, 0), ivec2(0, 1), ivec2(1));
    vec4 c = shadow1D(line, p.xyz, 1.0) + shadow2DProjLod(shadow, p, 2.0);
    c += textureProj(plain, p) + textureProjGradOffset(plain, p.xyz, p.xy, p.zw, ivec2(1));
    c += textureGather(plain, p.xy, 2) + textureGatherOffset(shadow, p.xy, p.z, i.xy);
    c += textureGatherOffsets(plain, p.xy, corners) + texelFetchOffset(plain, i.xy, i.z, ivec2(2));
    c += textureGrad(rectangle, p.xy, p.xy, p.zw) + texelFetch(rectangle, i.xy);
    c += textureProj(rectangleShadow, p) + textureLod(cubes, p, 0.5, 1.0) + texture(cubes, p, 0.5);
    c += vec4(texture(layers, p.xyz)) + vec4(texelFetch(texels, i.x)) + texelFetch(samples, i, 1);
    c.xy += textureQueryLod(plain, p.xy) + textureSize(rectangle) + textureSize(layers, 1).yz;
    c.z += textureQueryLevels(plain) + textureSamples(samples) + textureSize(texels);
    c += imageLoad(narrow, i.x) + imageLoad(formatless, i.xy) + imageLoad(counts, i, 2);
    imageStore(formatless, i.xy, c);
    imageStore(counts, i, 3, ivec4(c));
    c.x += imageAtomicMin(counts, i, 0, 7) + imageAtomicAdd(sums, i, c.y);
    c.y += imageAtomicCompSwap(words[i.x][i.y], i.z, 1u, 2u);
    c.z += imageSamples(counts) + imageSize(sums).z + imageSize(formatless).x;
    gl_FragColor = c;
}
