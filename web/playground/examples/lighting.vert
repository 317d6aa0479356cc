#version 120
// Two lights for each vertex.  The ARB tab shows it as assembly.

uniform vec3 directions[2];
uniform vec3 colors[2];
uniform float shininess;

const bool TWO_SIDED = false;

vec3 shade(vec3 normal, vec3 direction, vec3 color)
{
    float facing = dot(normal, direction);
    float diffuse = TWO_SIDED ? abs(facing) : max(facing, 0.0);
    vec3 halfway = normalize(direction + vec3(0.0, 0.0, 1.0));
    return color * (diffuse + pow(max(dot(normal, halfway), 0.0), shininess));
}

void main()
{
    vec3 light = vec3(0.0);
    for (int i = 0; i < 2; i++)
        light += shade(normalize(gl_NormalMatrix * gl_Normal), directions[i], colors[i]);
    gl_FrontColor = vec4(light, 1.0) * gl_Color;
    gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex;
}
