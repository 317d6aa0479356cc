#version 100
// A cheap last pass: one lookup, colour grading and a vignette.  It is about 1 KB.
precision highp float;

uniform vec2 resolution;
uniform sampler2D picture;

const vec3 LUMINANCE = vec3(0.2126, 0.7152, 0.0722);
const vec3 SHADOW_TINT = vec3(0.9, 1.0, 1.15);
const vec3 HIGHLIGHT_TINT = vec3(1.1, 1.02, 0.88);

vec3 saturate(vec3 color, float amount)
{
    return mix(vec3(dot(color, LUMINANCE)), color, amount);
}

vec3 split_tone(vec3 color)
{
    float brightness = smoothstep(0.1, 0.9, dot(color, LUMINANCE));
    return color * mix(SHADOW_TINT, HIGHLIGHT_TINT, brightness);
}

float vignette(vec2 at)
{
    vec2 from_center = at - 0.5;
    return 1.0 - 0.9 * dot(from_center, from_center);
}

void main()
{
    vec2 at = gl_FragCoord.xy / resolution;
    vec3 color = texture2D(picture, at).rgb;
    color = split_tone(saturate(color * color, 1.2)) * vignette(at);
    gl_FragColor = vec4(sqrt(max(color, 0.0)), 1.0);
}
