#version 330
// A Julia set: a short loop that neighbouring pixels leave at different times.

uniform vec2 resolution;
uniform vec2 seed = vec2(-0.52, 0.57);
out vec4 color;

void main()
{
    vec2 z = (2.0 * gl_FragCoord.xy - resolution) / resolution.y;
    int rounds = 0;
    while (rounds < 160 && dot(z, z) < 256.0) {
        z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + seed;
        rounds++;
    }
    float escape = float(rounds) - log2(log2(max(dot(z, z), 256.0)));
    color = vec4(0.5 + 0.5 * cos(0.05 * escape + vec3(3.0, 3.6, 4.1)), 1.0);
}
