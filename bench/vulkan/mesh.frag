#version 450
// Microfacet lighting from a few lamps, the first of which casts a soft shadow.
layout(constant_id = 0) const int LAMP_COUNT = 4;
struct Lamp { vec3 position; float radius; vec3 color; };
layout(set = 0, binding = 0) uniform Camera { mat4 viewProjection; vec3 eye; } camera;
layout(set = 0, binding = 1) uniform Lamps { mat4 toShadow; Lamp lamps[16]; };
layout(set = 0, binding = 2) uniform sampler2DShadow shadows;
layout(set = 2, binding = 0) uniform sampler smoothly;
layout(set = 2, binding = 1) uniform texture2D albedoMap;
layout(set = 2, binding = 2) uniform texture2D finishMap;

layout(location = 0) in Surface { vec3 position; vec3 normal; vec2 uv; } surface;
layout(location = 0) out vec4 color;

const float PI = 3.14159265;

float visibility(vec3 position)
{
    vec4 at = toShadow * vec4(position, 1.0);
    vec2 texel = at.w / vec2(textureSize(shadows, 0));
    float sum = 0.0;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++) sum += textureProj(shadows, at + vec4(vec2(x, y) * texel, 0, 0));
    return sum / 9.0;
}

vec3 reflected(vec3 n, vec3 v, vec3 l, vec3 albedo, vec2 finish)
{
    vec3 h = normalize(v + l);
    float a2 = pow(finish.x, 4.0);
    float nh = max(dot(n, h), 0.0), nl = max(dot(n, l), 0.0), nv = max(dot(n, v), 1e-4);
    float spread = nh * nh * (a2 - 1.0) + 1.0;
    float masking = 0.5 / mix(2.0 * nl * nv, nl + nv, sqrt(a2));
    vec3 fresnel = mix(mix(vec3(0.04), albedo, finish.y), vec3(1.0), pow(1.0 - dot(v, h), 5.0));
    return (albedo * (1.0 - finish.y) / PI + fresnel * masking * a2 / (PI * spread * spread)) * nl;
}

void main()
{
    vec4 albedo = texture(sampler2D(albedoMap, smoothly), surface.uv);
    if (albedo.a < 0.5) discard;
    vec2 finish = texture(sampler2D(finishMap, smoothly), surface.uv).gb;
    vec3 n = normalize(surface.normal), v = normalize(camera.eye - surface.position);
    float lit = visibility(surface.position);
    vec3 sum = 0.03 * albedo.rgb;
    for (int i = 0; i < LAMP_COUNT; i++) {
        vec3 toLamp = lamps[i].position - surface.position;
        float falloff = smoothstep(lamps[i].radius, 0.0, length(toLamp)) * (i == 0 ? lit : 1.0);
        sum += lamps[i].color * falloff * reflected(n, v, normalize(toLamp), albedo.rgb, finish);
    }
    color = vec4(pow(sum / (sum + 1.0), vec3(1.0 / 2.2)), 1.0);
}
