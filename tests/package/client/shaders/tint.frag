#include <palette.glsl>

void main()
{
    gl_FragColor = vec4(RED, gl_FragCoord.x * 0.4 * 2.0, BLUE, 1.0);
}
