#version 330
// Sunset over ranges of layered rock, mirrored in a lake.

uniform vec2 resolution = vec2(1280.0, 720.0);
uniform float time = 0.0;
out vec4 color;

const int RANGES = 6;
const bool FILM_GRAIN = false;
const vec2 SUN = vec2(0.27, 0.235);
const vec3 GLOW = vec3(1.0, 0.42, 0.13);

// Smooth noise along a line, at four points at once.
vec4 noise(vec4 x)
{
    vec4 left = fract(sin(floor(x) * 1.27) * 437.5);
    vec4 right = fract(sin(floor(x + 1.0) * 1.27) * 437.5);
    return mix(left, right, smoothstep(0.0, 1.0, fract(x)));
}

float ridge(float x)
{
    return dot(noise(x * vec4(1.0, 2.7, 9.1, 31.0)), vec4(0.64, 0.25, 0.08, 0.03));
}

// Hard beds stand as cliffs, and soft ones wear to slopes.
float terrace(float height, float beds)
{
    float bed = height * beds;
    return mix(height, (floor(bed) + smoothstep(0.35, 0.65, fract(bed))) / beds, 0.7);
}

vec3 sky(vec2 p)
{
    float away = distance(p, SUN);
    float night = smoothstep(-0.1, 0.75, p.y * 1.15 + away * 0.18);
    vec3 air = mix(vec3(1.0, 0.36, 0.17), vec3(0.02, 0.05, 0.17), night);
    float cloud = ridge(p.y * 17.0 + sin(p.x * 2.3 + p.y * 9.0 + time * 0.05) * 0.45);
    air += GLOW * vec3(0.5, 0.3, 0.9) * smoothstep(0.5, 0.9, cloud) * exp(-1.6 * away);
    float disc = 1.0 - smoothstep(0.042, 0.046, away);
    return air + GLOW * 1.6 * exp(-6.5 * away) + vec3(6.0, 4.2, 2.0) * disc;
}

vec3 landscape(vec2 p, float pixel)
{
    vec3 scene = sky(p);
    vec3 haze = vec3(0.42, 0.16, 0.2) + GLOW * 1.1 * exp(-3.4 * distance(p, SUN));
    for (int i = 0; i < RANGES; i++) {
        float near = float(i) / float(RANGES - 1);
        float valley = mix(1.0, smoothstep(0.05, 0.95, abs(p.x - 0.2)) * 2.3, near);
        float height = ridge(p.x * (3.6 - 1.5 * near) + float(i) * 17.3 + time * 0.02 * near);
        float top = terrace((0.11 - 0.05 * near + 0.15 * height) * valley, 34.0 - 20.0 * near);
        float strata = ridge((p.y + 0.012 * height) * (110.0 - 60.0 * near) + float(i));
        vec3 rock = mix(vec3(0.008, 0.006, 0.02), vec3(0.085, 0.028, 0.03), strata * strata);
        rock += GLOW * 0.16 * exp(-abs(top - p.y) * 90.0);
        float mist = pow(1.0 - near, 1.7) * 0.72 + 0.2 * exp(-p.y * 22.0) * (1.15 - near);
        scene = mix(scene, mix(rock, haze, mist), smoothstep(-pixel, pixel, top - p.y));
    }
    return scene;
}

void main()
{
    vec2 p = (gl_FragCoord.xy - resolution * vec2(0.5, 0.33)) / resolution.y;
    float depth = max(-p.y, 0.0);
    float ripple = ridge(9.0 / (depth + 0.07) + sin(p.x * 7.0 + depth * 40.0) * 0.3 + time) - 0.5;
    vec2 seen = vec2(p.x + ripple * depth * 0.2, abs(p.y) * (1.0 + ripple * depth * 0.7));
    vec3 light = landscape(seen, 0.8 / resolution.y);
    if (p.y < 0.0)
        light *= mix(vec3(0.72, 0.7, 0.76), vec3(0.12, 0.2, 0.36), smoothstep(0.0, 0.38, depth));
    if (FILM_GRAIN)
        light *= 0.95 + 0.1 * ridge(p.x * 9000.0 + p.y * 70000.0);
    color = vec4(pow(1.0 - exp(-1.25 * light), vec3(1.0 / 2.2)), 1.0);
}
