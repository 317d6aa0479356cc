#version 450
layout(constant_id = 0) const float HAZE = 0.25;
layout(push_constant) uniform Push { float time; } push;
layout(set = 0, binding = 0) uniform sampler2D clouds;
layout(location = 0) out vec4 color;
void main()
{
    color = HAZE + texture(clouds, gl_FragCoord.xy / 256.0 + 0.1 * push.time);
}
