uniform sampler2DShadow shadow;

void main()
{
    gl_FragData[0] = gl_Color * shadow2DProj(shadow, gl_TexCoord[1] + vec4(0, 0, 0, 3));
    gl_FragData[2] = vec4(gl_DepthRange.far);
}
