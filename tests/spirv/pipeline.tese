#version 450 compatibility
layout(quads, fractional_odd_spacing, cw, point_mode) in;
patch in vec4 middle;

void main()
{
    gl_Position = gl_in[1].gl_Position * gl_TessCoord.x + middle * gl_TessLevelOuter[1];
    gl_FrontColor = gl_in[2].gl_FrontColor;
    gl_ClipDistance[0] = gl_in[0].gl_PointSize;
}
