#version 330
in vec2 corners[3];
noperspective centroid in mat2 basis;
in Extra { flat int half4; vec2 uv; } extra;
layout(location = 0, index = 0) out vec4 color;
layout(location = 0, index = 1) out vec4 coverage;

void main()
{
    switch (extra.half4) {
    case 0: if (corners[0].x < -1.0) discard;
    case 1: color = vec4(basis * corners[extra.half4], extra.uv); break;
    default: color = gl_FrontFacing ? gl_FragCoord : gl_PointCoord.xyxy;
    }
    coverage = color.wzyx;
    gl_FragDepth = gl_FragCoord.z * 0.5;
}
