uniform vec4 tint;
void main()
{
    float fade;
    gl_FragColor = tnit * fade;
}
