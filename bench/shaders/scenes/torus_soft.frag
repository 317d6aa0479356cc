#version 430
// As torus.frag, but the highlight fades where the normal turns quickly.  That takes a derivative.

uniform sampler2D picture;
in vec3 eye, facing;
in vec2 coordinate;
out vec4 color;

void main()
{
    vec3 n = normalize(facing), light = vec3(0.48, 0.6, 0.64);
    float gloss = pow(max(dot(n, normalize(light - normalize(eye))), 0.0), 40.0);
    gloss /= 1.0 + length(fwidth(n));
    vec3 base = texture(picture, coordinate).rgb;
    color = vec4(base * (0.15 + 0.85 * max(dot(n, light), 0.0)) + 0.5 * gloss, 1);
}
