void mainImage(out vec4 color, vec2 pixel)
{
    vec2 p = (2.0 * pixel - iResolution.xy) / iResolution.y;
    float spot = 1.0 - smoothstep(0.1, 0.2, distance(p, 0.7 * vec2(cos(iTime), sin(iTime))));
    color = vec4(spot * vec3(1.0, 0.6, 0.2), 1.0);
}
