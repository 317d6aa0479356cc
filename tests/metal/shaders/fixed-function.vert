void main()
{
    gl_Position = ftransform();
    gl_TexCoord[1] = gl_TextureMatrix[1] * gl_MultiTexCoord0;
    gl_FrontColor = gl_Color * gl_LightSource[0].diffuse * (gl_NormalMatrix * gl_Normal).z;
}
