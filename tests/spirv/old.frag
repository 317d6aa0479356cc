#version 120
struct Switches { bvec2 on; bool each[2]; };
uniform Switches switches;
varying vec4 gl_TexCoord[3];

void main()
{
    gl_FragColor = switches.on.y ? gl_TexCoord[0] : gl_TexCoord[1];
}
