// A shader with mainImage() runs as it would on Shadertoy.  Press Play.

const int ORBS = 5;

vec3 palette(float t)
{
    return 0.55 + 0.45 * cos(6.2832 * (t + vec3(0.0, 0.33, 0.67)));
}

void mainImage(out vec4 fragColor, in vec2 fragCoord)
{
    vec2 p = (2.0 * fragCoord - iResolution.xy) / iResolution.y;
    vec3 light = vec3(0.01, 0.015, 0.04);
    for (int i = 0; i < ORBS; i++) {
        float turn = float(i) / float(ORBS);
        float angle = 6.2832 * turn + 0.6 * iTime;
        vec2 center = vec2(1.2 * cos(angle), 0.6 * sin(2.0 * angle));
        light += palette(turn) * 0.03 / dot(p - center, p - center);
    }
    fragColor = vec4(sqrt(light / (1.0 + light)), 1.0);
}
