#version 330
// A ray marcher: a hall of columns, with soft shadows and occlusion.

uniform vec2 resolution;
out vec4 color;

const vec3 SUN = vec3(0.6, 0.64, -0.48);
const float FAR = 30.0;

float box(vec3 at, vec3 size)
{
    vec3 past = abs(at) - size;
    return length(max(past, 0.0)) + min(max(past.x, max(past.y, past.z)), 0.0);
}

float melt(float a, float b, float reach)
{
    float overlap = max(reach - abs(a - b), 0.0);
    return min(a, b) - overlap * overlap / (4.0 * reach);
}

float hall(vec3 at)
{
    vec3 cell = vec3(mod(at.x, 4.0) - 2.0, at.y, mod(at.z, 4.0) - 2.0);
    float shaft = max(length(cell.xz) - 0.3, cell.y - 2.2);
    float base = box(cell, vec3(0.5, 0.2, 0.5)) - 0.02;
    float ball = length(cell - vec3(0.0, 2.5, 0.0)) - 0.45;
    return min(at.y, melt(melt(shaft, base, 0.2), ball, 0.3));
}

vec3 normal_at(vec3 at)
{
    const vec2 STEP = vec2(0.01, 0.0);
    vec3 ahead = vec3(hall(at + STEP.xyy), hall(at + STEP.yxy), hall(at + STEP.yyx));
    return normalize(ahead - hall(at));
}

float march(vec3 from, vec3 way)
{
    float along = 0.0;
    for (int i = 0; i < 80 && along < FAR; i++) {
        float room = hall(from + way * along);
        if (room < 0.001 * along) break;
        along += room;
    }
    return along;
}

float sunlight(vec3 from)
{
    float light = 1.0;
    for (float along = 0.05; along < 5.0 && light > 0.01;) {
        float room = hall(from + SUN * along);
        light = min(light, 8.0 * room / along);
        along += clamp(room, 0.05, 0.5);
    }
    return smoothstep(0.01, 1.0, light);
}

void main()
{
    vec3 from = vec3(0.3, 1.6, 0.0);
    vec3 way = normalize(vec3((2.0 * gl_FragCoord.xy - resolution) / resolution.y, 1.7));
    vec3 shade = mix(vec3(0.8, 0.85, 0.9), vec3(0.3, 0.5, 0.9), max(way.y, 0.0));
    float along = march(from, way);
    if (along < FAR) {
        vec3 at = from + way * along, normal = normal_at(at);
        float openness = clamp(hall(at + 0.3 * normal) / 0.3, 0.0, 1.0);
        vec3 lit = vec3(0.9, 0.75, 0.55) * max(dot(normal, SUN), 0.0) * sunlight(at);
        shade = mix(lit + vec3(0.1, 0.14, 0.2) * openness, shade, smoothstep(0.0, FAR, along));
    }
    color = vec4(pow(shade, vec3(1.0 / 2.2)), 1.0);
}
