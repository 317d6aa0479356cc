#version 450
#extension GL_EXT_demote_to_helper_invocation : enable
#extension GL_ARB_shader_stencil_export : enable
#extension GL_ARB_post_depth_coverage : enable
// What only a fragment shader can read, write or do.
layout(post_depth_coverage) in;
layout(pixel_center_integer) in vec4 gl_FragCoord;
layout(depth_less) out float gl_FragDepth;
in float gl_ClipDistance[2];
in Varyings { sample vec2 a; centroid noperspective float b[2]; flat dvec3 wide; } v;
layout(location = 0, index = 0) out vec4 color;
layout(location = 0, index = 1) out vec4 weight;

void main()
{
    if (v.wide.z > 1.0) demote;
    for (int n = 0; n < gl_SampleID; n++) {
        switch (gl_Layer + n) {
        case 1: continue;
        case 2: discard;
        default: weight.x = 1.0;
        case 4: weight.yz = gl_SamplePosition; break;
        }
        if (gl_HelperInvocation || helperInvocationEXT()) discard;
    }
    color.xy = interpolateAtOffset(v.a, gl_PointCoord) + interpolateAtSample(v.a.y, gl_PrimitiveID);
    color.z = interpolateAtCentroid(v.b[gl_ViewportIndex]) + dFdyFine(v.b[0]) + fwidthCoarse(v.b[1]);
    color.w = gl_FrontFacing ? gl_ClipDistance[1] : gl_FragCoord.y * gl_DepthRange.diff;
    gl_SampleMask[0] = gl_SampleMaskIn[0] & gl_NumSamples;
    gl_FragStencilRefARB = 1;
    gl_FragDepth = 0.0;
}
