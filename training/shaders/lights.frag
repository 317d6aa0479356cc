#version 330 core
// Deferred lighting: blocks, arrays of structs, and loops that cannot all be unrolled.
#define MAX_LIGHTS 16
#define CASCADES 3

struct Light {
    vec4 positionAndRange;
    vec4 colorAndPower;
    vec3 direction;
    float cone;
};

layout(std140) uniform Scene {
    mat4 screenToWorld;
    mat4 worldToShadow[CASCADES];
    vec4 cascadeEnds;
    vec3 eye;
    int lightCount;
    Light lights[MAX_LIGHTS];
} scene;

uniform sampler2D albedoBuffer;
uniform sampler2D normalBuffer;
uniform sampler2D depthBuffer;
uniform sampler2DArrayShadow shadowMaps;
uniform samplerCube surroundings;
uniform float exposure = 1.0;

in vec2 screen;
layout(location = 0) out vec4 lit;
layout(location = 1) out vec4 bright;

const float PI = 3.14159265359;
const vec2 DISC[4] = vec2[4](vec2(-0.94, -0.40), vec2(0.95, -0.77), vec2(-0.09, -0.93), vec2(0.34, 0.29));

vec3 worldPosition(vec2 at)
{
    vec4 position = scene.screenToWorld * vec4(vec3(at, texture(depthBuffer, at).r) * 2.0 - 1.0, 1.0);
    return position.xyz / position.w;
}

float shadowAt(vec3 position, float depth)
{
    int cascade = 0;
    while (cascade < CASCADES - 1 && depth > scene.cascadeEnds[cascade])
        cascade++;
    vec4 coordinate = scene.worldToShadow[cascade] * vec4(position, 1.0);
    float sum = 0.0;
    for (int i = 0; i < 4; ++i)
        sum += texture(shadowMaps, vec4(coordinate.xy + DISC[i] / 700.0, cascade, coordinate.z));
    return sum / 4.0;
}

vec3 reflectance(vec3 n, vec3 v, vec3 l, vec3 albedo, float roughness, float metal)
{
    vec3 h = normalize(v + l);
    float nl = max(dot(n, l), 0.0), nv = max(dot(n, v), 0.0), nh = max(dot(n, h), 0.0);
    float a2 = roughness * roughness * roughness * roughness;
    float d = nh * nh * (a2 - 1.0) + 1.0;
    float k = (roughness + 1.0) * (roughness + 1.0) / 8.0;
    vec3 f0 = mix(vec3(0.04), albedo, metal);
    vec3 fresnel = f0 + (1.0 - f0) * pow(1.0 - max(dot(h, v), 0.0), 5.0);
    float geometry = nv / (nv * (1.0 - k) + k) * nl / (nl * (1.0 - k) + k);
    vec3 specular = a2 / (PI * d * d) * geometry * fresnel / (4.0 * nv * nl + 0.0001);
    return ((1.0 - fresnel) * (1.0 - metal) * albedo / PI + specular) * nl;
}

void main()
{
    vec4 albedo = texture(albedoBuffer, screen);
    vec4 stored = texture(normalBuffer, screen);
    if (albedo.a < 0.01) discard;
    vec3 position = worldPosition(screen);
    vec3 normal = normalize(stored.xyz * 2.0 - 1.0);
    vec3 view = normalize(scene.eye - position);

    vec3 color = textureLod(surroundings, reflect(-view, normal), stored.w * 6.0).rgb * albedo.rgb * 0.2;
    for (int i = 0; i < scene.lightCount; i++) {
        Light light = scene.lights[i];
        vec3 toLight = light.positionAndRange.xyz - position;
        float reach = 1.0 - length(toLight) / light.positionAndRange.w;
        if (reach <= 0.0) continue;
        toLight = normalize(toLight);
        float strength = reach * reach * light.colorAndPower.w;
        if (light.cone > 0.0) {
            strength *= smoothstep(light.cone, light.cone + 0.05, dot(-toLight, light.direction));
        } else if (i == 0) {
            strength *= shadowAt(position, distance(scene.eye, position));
        }
        color += reflectance(normal, view, toLight, albedo.rgb, stored.w, albedo.a) * light.colorAndPower.rgb * strength;
    }
    lit.rgb = vec3(1.0) - exp(-color * exposure);
    lit.a = 1.0;
    bright = dot(color, vec3(0.299, 0.587, 0.114)) > 1.0 ? vec4(color, 1.0) : vec4(0.0);
}
