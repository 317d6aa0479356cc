#version 450 compatibility
layout(points, invocations = 2) in;
layout(points, max_vertices = 2) out;
layout(stream = 1, xfb_buffer = 1, xfb_offset = 4) out Kept { float a; ivec2 b; } kept;
layout(xfb_buffer = 0, xfb_offset = 0, xfb_stride = 32) out vec3 loose;

void emit()
{
    gl_Position = gl_in[0].gl_Position;
    gl_FrontColor = gl_in[0].gl_FrontColor;
    gl_BackColor = vec4(gl_in[0].gl_ClipDistance[0]);
    gl_TexCoord[2] = vec4(gl_PrimitiveIDIn);
    gl_Layer = gl_ViewportIndex = gl_InvocationID;
    EmitVertex();
}

void main()
{
    loose = vec3(1.0);
    emit();
    kept.a = 2.0;
    EmitStreamVertex(1);
    EndStreamPrimitive(1);
}
