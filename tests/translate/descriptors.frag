#version 450
#extension GL_EXT_samplerless_texture_functions : require
// What only Vulkan has.  Fits: 130, 330, 300es, 450, 450vulkan
layout(constant_id = 0) const int TAPS = 3;
layout(set = 1, binding = 0) uniform texture2D images[2];
layout(set = 0, binding = 0) uniform sampler filters[2];
layout(input_attachment_index = 0, set = 0, binding = 1) uniform subpassInput before;
layout(push_constant) uniform Push { int which; float weights[TAPS]; } push;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

vec4 tap(texture2D image, vec2 at)
{
    return texture(sampler2D(image, filters[push.which & 1]), at);
}

void main()
{
    color = subpassLoad(before) + vec4(textureSize(images[0], 0), 0.0, 0.0);
    for (int i = 0; i < TAPS; i++)
        color += tap(images[1], uv + float(i)) * push.weights[i];
}
