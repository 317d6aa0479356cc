//! jit
#version 450
struct Light { vec3 direction; float weights[2]; };
layout(std140) uniform Scene { mat4 view; Light lights[3]; };
uniform sampler2D albedo;
uniform int count;
flat in uint mode;
in vec2 uv;
out vec4 color;
const float scales[] = float[](1.0, 2.5);

float shade(inout Light light, out int used)
{
    used = count * 2;
    light.weights[count & 1] += scales[1];
    if (light.direction.x > 0.0 && ++used < 4) return light.weights[0];
    return length(light.direction);
}

void main()
{
    Light light = lights[count & 1];
    int left = 0;
    color = view * texture(albedo, uv);
    for (int i = 0; i < 3; i++) {
        if (i == count) continue;
        color[i] *= shade(light, left);
    }
    switch (mode >> 1) {
    case 0u: color.xy = uv;
    case 1u: color = -color; break;
    default: discard;
    }
    do {
        color /= 2.0;
    } while (left-- > 0 && color.x > 1.0);
}
