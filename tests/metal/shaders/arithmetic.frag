#version 450
// Operations whose meaning or spelling differs in Metal.
uniform mat2 m2;
uniform mat3 m3;
uniform mat4 m4;
uniform mat3x2 wide;
uniform ivec3 whole;
uniform bvec2 flags;
in vec4 v;
out vec4 result[8];

struct Pair { vec2 a[2]; mat2 m; };

void main()
{
    result[0] = vec4(mod(v.xy - 3.0, 1.25), atan(v.x, v.y), degrees(v.z) + radians(v.w));
    mat2 by_component = matrixCompMult(m2 + v.x, 1.5 - m2) / (m2 + 3.0) * v.y;
    by_component *= -m2;
    by_component += 2.0;
    result[1] = vec4(by_component[0], wide * v.xyz + outerProduct(v.xy, v.zw)[1]);
    result[2] = inverse(m4 + mat4(7.0)) * v + vec4(v.xyz * inverse(m3 + mat3(5.0)), determinant(m4));
    result[3] = vec4(inverse(m2 + mat2(5.0))[1], inversesqrt(abs(v.x)), round(v.y * 9.0));
    result[4] = vec4(length(v.x), normalize(v.y) + reflect(v.x, v.y), refract(v.x, 1.0, v.z),
                     faceforward(v.x, v.y, v.z) + distance(v.x, v.w));
    Pair p = Pair(vec2[](v.xy, vec2(whole.xy)), m2);
    Pair q = Pair(vec2[](v.xy, vec2(whole.yx)), m2);
    result[5] = vec4(p == q, whole.xy != whole.yz, flags.x ^^ flags.y, any(not(flags)));
    vec2 integer_part;
    ivec2 exponent;
    result[6] = vec4(modf(v.xy * 5.0, integer_part), frexp(v.zw, exponent));
    result[6] += vec4(integer_part, exponent);
    result[7] = vec4(mix(v.xy, v.zw, flags), sign(whole.x - 1), step(0.5, v.x)) +
                smoothstep(-3.0, 3.0, v) + clamp(v, 0.25, 0.5) + vec4(dFdx(v.xy), fwidth(v.zw));
}
