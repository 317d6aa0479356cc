#version 330
out vec4 color;
float falloff(float d)
{
    if (d < 1.0) return 1.0;
    return 1.0 / (1.0 + d);
}

void main()
{
    float sum = 0.0;
    for (int i = 0; i < 1; i++)
        sum += falloff(gl_FragCoord.x);
    color = vec4(sum);
}
