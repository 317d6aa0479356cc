#version 130
// Of the three ways to give a colour, one is written and the others are only read.
out vec3 own;

void main()
{
    gl_FragColor = own.xyzz + gl_FragData[0];
}
