// With vs.vert, what glsl_compiler draws when it is given no arguments.
precision mediump float;

uniform sampler2D samp2D;
uniform samplerCube sampCube;
varying vec4 vTexCoord;
varying vec4 vNormal;

// A ball that mirrors the cube map, in front of the picture.
void main()
{
    vec2 offset = (vTexCoord.xy - 0.5) * vec2(4.0, 2.5);
    float depth = 1.0 - dot(offset, offset);
    vec3 normal = vec3(offset, sqrt(max(depth, 0.0)));
    vec3 mirrored = textureCube(sampCube, reflect(vec3(0.0, 0.0, -1.0), normal)).rgb;
    float light = 0.6 + 0.4 * dot(normal, vNormal.xyz);
    vec3 backdrop = texture2D(samp2D, vTexCoord.xy).rgb;
    gl_FragColor = vec4(depth > 0.0 ? mirrored * light : backdrop, 1.0);
}
