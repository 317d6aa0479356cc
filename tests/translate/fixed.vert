// The fixed-function pipeline.  Fits: all
uniform float flat, sampler;
attribute vec2 texture;

void main()
{
    gl_Position = ftransform() * flat;
    gl_TexCoord[2] = gl_TextureMatrix[1] * gl_MultiTexCoord1 + texture.xyxy;
    gl_FrontColor = gl_Color * 3.0;
    gl_FrontColor *= gl_LightSource[1].diffuse * sampler;
    gl_FogFragCoord = dot(gl_Normal, gl_NormalMatrix[0]) + gl_DepthRange.far;
}
