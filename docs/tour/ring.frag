#version 330
out vec4 color;
vec2 direction(vec2 v) { return normalize(v); }
void main()
{
    vec2 d = direction(gl_FragCoord.xy - 2.5);
    color = vec4(d * 0.5 + 0.5, 0.0, 1.0);
}
