#version 300 es
// One variant of a physically based material, as an engine would write it.
precision highp float;
precision highp sampler2DShadow;

#define LIGHTS 4
#define HAS_NORMAL_MAP 1
#define HAS_SHADOWS 1
#define HAS_CLEAR_COAT 0
#define PI 3.14159265
#define SATURATE(x) clamp(x, 0.0, 1.0)

struct Light {
    vec4 position; // w is 0 for the sun
    vec3 color;
    float range;
};

struct Surface {
    vec3 normal, view, diffuse, specular;
    float roughness;
};

uniform Light lights[LIGHTS];
uniform vec3 camera, fog_color;
uniform vec4 tint;
uniform float fog_density, exposure, shadow_texel, alpha_cutoff, coat;
uniform sampler2D base_map, normal_map, finish_map;
uniform samplerCube surroundings;
uniform sampler2DShadow shadow_map;

in vec3 world_position;
in mat3 tangent_frame;
in vec4 shadow_position;
in vec2 coordinate;
out vec4 color;

float square(float x) { return x * x; }
vec3 to_linear(vec3 encoded) { return pow(encoded, vec3(2.2)); }
vec3 to_display(vec3 linear) { return pow(linear / (linear + 1.0), vec3(1.0 / 2.2)); }

float facet_density(float n_h, float roughness)
{
    float spread = square(square(roughness));
    return spread / (PI * square(square(n_h) * (spread - 1.0) + 1.0));
}

float facet_visibility(float n_v, float n_l, float roughness)
{
    return 0.5 / max(mix(2.0 * n_l * n_v, n_l + n_v, square(roughness)), 1e-4);
}

vec3 fresnel(vec3 head_on, float cosine)
{
    return head_on + (1.0 - head_on) * pow(1.0 - cosine, 5.0);
}

float shadow()
{
#if HAS_SHADOWS
    vec3 at = shadow_position.xyz / shadow_position.w * 0.5 + 0.5;
    if (any(greaterThan(abs(at - 0.5), vec3(0.5)))) return 1.0;
    float lit = 0.0;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            lit += textureLod(shadow_map, at + vec3(vec2(x, y) * shadow_texel, -0.002), 0.0);
    return lit / 9.0;
#else
    return 1.0;
#endif
}

vec3 reflected(Surface surface, Light light)
{
    vec3 way = light.position.xyz - world_position * light.position.w;
    float reach = SATURATE(1.0 - square(dot(way, way) / square(light.range)));
    float falloff = light.position.w == 0.0 ? 1.0 : square(reach) / max(dot(way, way), 0.01);
    way = normalize(way);
    vec3 middle = normalize(way + surface.view);
    float n_l = SATURATE(dot(surface.normal, way));
    float n_v = SATURATE(dot(surface.normal, surface.view));
    float n_h = SATURATE(dot(surface.normal, middle));
    vec3 gloss = fresnel(surface.specular, SATURATE(dot(way, middle))) *
                 facet_density(n_h, surface.roughness) *
                 facet_visibility(n_v, n_l, surface.roughness);
#if HAS_CLEAR_COAT
    gloss += coat * fresnel(vec3(0.04), n_v) * facet_density(n_h, 0.1);
#endif
    return (surface.diffuse / PI + gloss) * light.color * falloff * n_l;
}

Surface read_surface(vec3 base)
{
    vec2 finish = texture(finish_map, coordinate).gb;
    Surface surface;
#if HAS_NORMAL_MAP
    surface.normal = normalize(tangent_frame * (texture(normal_map, coordinate).xyz * 2.0 - 1.0));
#else
    surface.normal = normalize(tangent_frame[2]);
#endif
    if (!gl_FrontFacing) surface.normal = -surface.normal;
    surface.view = normalize(camera - world_position);
    surface.diffuse = base * (1.0 - finish.y);
    surface.specular = mix(vec3(0.04), base, finish.y);
    surface.roughness = max(finish.x, 0.05);
    return surface;
}

void main()
{
    vec4 base = texture(base_map, coordinate) * tint;
    if (base.a < alpha_cutoff) discard;
    Surface surface = read_surface(to_linear(base.rgb));

    vec3 mirror = reflect(-surface.view, surface.normal);
    vec3 sum = textureLod(surroundings, surface.normal, 8.0).rgb * surface.diffuse +
               textureLod(surroundings, mirror, 8.0 * surface.roughness).rgb * surface.specular;
    for (int i = 0; i < LIGHTS; i++)
        sum += reflected(surface, lights[i]) * (i == 0 ? shadow() : 1.0);

    float haze = exp2(-square(fog_density * distance(camera, world_position)));
    color = vec4(to_display(mix(fog_color, sum, haze) * exposure), base.a);
}
