#version 450 compatibility
layout(vertices = 3) out;
in Data { layout(location = 3) vec2 uv; layout(location = 1) float depth; } data[];
patch out vec4 middle;

void main()
{
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    gl_out[gl_InvocationID].gl_FrontColor = gl_in[0].gl_FrontColor + gl_in[1].gl_TexCoord[1];
    gl_out[gl_InvocationID].gl_PointSize = gl_in[gl_PatchVerticesIn - 1].gl_PointSize;
    barrier();
    middle.xy = data[0].uv + gl_out[2].gl_Position.xy;
    gl_TessLevelOuter = float[](1.0, 2.0, 3.0, 4.0);
    gl_TessLevelInner[0] = gl_PrimitiveID;
}
