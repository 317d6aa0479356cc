#version 450 compatibility
#extension GL_ARB_shader_draw_parameters : enable
// With the other files of this name: built-in varyings through all five stages.
layout(location = 0) in dvec4 wide;
layout(location = 1) in vec2 near;
out Data { layout(location = 3) vec2 uv; layout(location = 1) float depth; } data;

void main()
{
    gl_Position = ftransform() + vec4(wide) * gl_InstanceID + gl_BaseInstanceARB + gl_DrawIDARB;
    gl_FrontColor = gl_Color * gl_LightSource[gl_VertexID].diffuse;
    gl_TexCoord[1] = gl_TextureMatrix[1] * gl_MultiTexCoord1;
    gl_PointSize = gl_Point.size;
    data.uv = near;
}
