// Keeps the brighter of channel 0 and a faded channel 1.
void mainImage(out vec4 color, vec2 pixel)
{
    vec2 uv = pixel / iResolution.xy;
    color = max(texture(iChannel0, uv), 0.9 * texture(iChannel1, uv));
}
