#version 420
// Blocks, structs between stages, and names that others keep.  Fits: all
struct Wave { vec2 phase; float sizes[2]; };
layout(std140, binding = 1) uniform Camera { mat4 view; float texture2D; } camera;
uniform Lights { vec3 direction; } lights[2];
uniform Loose { float gain; };
layout(location = 3) in vec4 position;
out Surface { vec3 normal; smooth vec2 uv; } surface;
out Wave wave;

void main()
{
    surface.normal = lights[1].direction * gain;
    surface.uv = position.xy + camera.texture2D;
    wave = Wave(position.zw, float[2](gain, 2.0));
    gl_Position = camera.view * position;
}
