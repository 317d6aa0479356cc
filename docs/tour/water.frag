#version 100
precision mediump float;
#include "lib.glsl"
uniform float time;
uniform bool foam;
varying vec2 uv;

void main()
{
    float height = 0.0;
    for (int i = 1; i <= 2; i++)
        height += sin(twice(uv[i - 1]) * 10.0 + time) / float(i);
    vec3 color = hue(0.5) * (0.6 + 0.2 * height);
    if (foam) color.r += smoothstep(1.2, 1.5, height);
    gl_FragColor = vec4(color, 1.0);
}
