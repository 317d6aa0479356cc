#version 300 es
#extension GL_EXT_shader_framebuffer_fetch : require
layout(location = 0) inout mediump vec4 color;
layout(location = 1) inout highp vec4 others[2];
uniform int which;

void main()
{
    color.rgb *= 0.5;
    others[which & 1] += color;
}
