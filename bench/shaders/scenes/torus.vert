#version 430
// Places a mesh before the camera.

uniform mat4 projection = mat4(2.2, 0, 0, 0, 0, 3.91, 0, 0, 0, 0, -1.2, -1, 0, 0, -2.2, 0);
uniform mat4 model = mat4(1, 0, 0, 0, 0, 0.5, -0.866, 0, 0, 0.866, 0.5, 0, 0, 0.15, -3.6, 1);
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
out vec3 eye, facing;
out vec2 coordinate;

void main()
{
    eye = (model * vec4(position, 1)).xyz;
    facing = mat3(model) * normal;
    coordinate = uv * vec2(6, 2);
    gl_Position = projection * vec4(eye, 1);
}
