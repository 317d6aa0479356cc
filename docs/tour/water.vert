#version 100
uniform mat4 mvp;
attribute vec4 position;
attribute vec2 texcoord;
varying vec2 uv;

void main()
{
    uv = texcoord;
    gl_Position = mvp * position;
}
