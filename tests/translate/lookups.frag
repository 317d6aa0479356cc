#version 120
// Old lookups and outputs.  Fits: 110, 130, 330, 300es, 450vulkan
uniform sampler2DShadow shadows;
uniform samplerCube sky;
uniform sampler3D volume;
uniform sampler2D layers[2];

void main()
{
    vec4 at = gl_TexCoord[1];
    gl_FragData[0] = shadow2DProj(shadows, at) * gl_Color + textureCube(sky, at.xyz, 1.0);
    gl_FragData[2] = texture3D(volume, at.xyz) + noise1(at.x);
    for (int i = 0; i < 2; i++)
        gl_FragData[2] += texture2D(layers[i], at.xy);
}
