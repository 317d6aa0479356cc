#version 300 es
// Depth of field: 24 filtered lookups along a spiral, wider away from the middle.
precision highp float;

uniform vec2 resolution;
uniform sampler2D picture;
out vec4 color;

const int TAPS = 24;
const float GOLDEN_ANGLE = 2.39996323;

void main()
{
    vec2 at = gl_FragCoord.xy / resolution;
    float radius = 0.03 * distance(at, vec2(0.5));
    vec4 sum = vec4(0.0);
    for (int i = 0; i < TAPS; i++) {
        float angle = float(i) * GOLDEN_ANGLE;
        vec2 offset = vec2(cos(angle), sin(angle)) * sqrt((float(i) + 0.5) / float(TAPS));
        vec3 tap = texture(picture, at + radius * offset).rgb;
        sum += vec4(tap, 1.0) * (1.0 + 3.0 * tap.g * tap.g);
    }
    color = vec4(sum.rgb / sum.a, 1.0);
}
