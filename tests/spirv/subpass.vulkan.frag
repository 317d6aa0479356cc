#version 450
#extension GL_EXT_multiview : enable
#extension GL_EXT_device_group : enable
#extension GL_EXT_debug_printf : enable
layout(input_attachment_index = 0, binding = 0) uniform subpassInput albedo;
layout(input_attachment_index = 1, binding = 1) uniform isubpassInputMS ids;
layout(location = 0) out vec4 color;

void main()
{
    color = subpassLoad(albedo) * subpassLoad(ids, gl_ViewIndex + gl_DeviceIndex);
    debugPrintfEXT("%v4f %d\n", color, gl_FrontFacing);
}
