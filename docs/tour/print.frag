#version 330
#extension GL_EXT_debug_printf : enable
out vec4 color;
void main()
{
    float depth = gl_FragCoord.x - 2.0;
    if (depth < 0.0) debugPrintfEXT("depth %.3f at %.1v2f", depth, gl_FragCoord.xy);
    color = vec4(depth);
}
