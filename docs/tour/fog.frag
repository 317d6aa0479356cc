#version 330
uniform vec3 surface;
uniform float depth;
out vec4 color;
void main() { color = vec4(mix(vec3(0.5), surface, exp2(-depth)), 1.0); }
