#version 450 compatibility

void main()
{
    gl_FragData[1] = mix(gl_Color, gl_Fog.color, gl_TexCoord[0].x + gl_FragCoord.y);
}
