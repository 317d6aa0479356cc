//! vulkan
#version 450
layout(constant_id = 0) const int TAPS = 3;
layout(set = 0, binding = 0) uniform texture2D image;
layout(set = 0, binding = 1) uniform sampler smoothing;
layout(input_attachment_index = 0, set = 1, binding = 0) uniform subpassInput below;
layout(push_constant) uniform Push { vec2 stride; float weights[4]; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main()
{
    color = subpassLoad(below);
    for (int i = 0; i < TAPS; i++) {
        color += weights[i] * texture(sampler2D(image, smoothing), uv + float(i) * stride);
    }
}
