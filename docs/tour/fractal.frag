#version 330
uniform vec2 u_resolution;
out vec4 color;
void main()
{
    vec2 c = 2.5 * gl_FragCoord.xy / u_resolution.y - vec2(2.8, 1.25);
    vec2 z = c;
    int n = 0;
    for (; n < 32 && dot(z, z) < 4.0; n++)
        z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
    color = vec4(sqrt(float(n) / 32.0));
}
