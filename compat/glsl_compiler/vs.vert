// With fs.frag, what glsl_compiler draws when it is given no arguments.
uniform mat4 uTransform;
attribute vec4 aPosition;
attribute vec4 aTexCoord;
attribute vec4 aNormal;
varying vec4 vTexCoord;
varying vec4 vNormal;

void main()
{
    vTexCoord = aTexCoord;
    vNormal = aNormal;
    gl_Position = uTransform * aPosition;
}
