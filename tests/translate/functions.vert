#version 300 es
// Functions that GLSL 1.10 and ES 1.00 lack.  Fits: all
uniform mat2 m2;
uniform mat3 m3;
uniform mat4 m4;
uniform ivec3 k;
in vec4 v;
out vec4 rounded, hyperbolic, inverted, integers, chosen, parts;

void main()
{
    vec4 halves = floor(v * 16.0) * 0.5 - 2.0;
    rounded = roundEven(halves) + 8.0 * trunc(halves) + 64.0 * round(halves + 0.25);
    float x = clamp(v.x, 0.1, 0.9);
    hyperbolic = vec4(sinh(x) + cosh(x), tanh(-x), asinh(-x) + acosh(x + 1.5), atanh(x));
    mat4 steady = mat4(8.0) + mat4(clamp(m4[0], -1.0, 1.0), sin(m4[1]), cos(m4[2]), sin(m4[3]));
    inverted = inverse(steady) * vec4(1.0, 2.0, 3.0, 4.0);
    parts = vec4(determinant(steady), determinant(m2), (transpose(m3) * v.xyz).y,
                 outerProduct(v.xy, v.zw)[1][0]);
    ivec3 n = clamp(k, -50, 50);
    ivec3 sum = abs(n) + 3 * sign(n) + min(n, 4) - max(n, n.zxy) + abs(n) % 7;
    integers = vec4(sum, (n.x >> 2) + (n.y << 3) + (n.z & 7) + ~n.x);
    float whole;
    chosen = mix(v, halves, lessThan(v, vec4(0.5))) + modf(halves.x, whole) + 3.0 * whole;
    gl_Position = vec4(isnan(x), isinf(x), 0.0, 1.0);
}
