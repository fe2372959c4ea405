// An engine's lighting: a metal and roughness model with GGX highlights, for directional, point and spot lights.

static const float PI = 3.14159265;

enum LightKind { DIRECTIONAL, POINT, SPOT };

struct Light {
    float3 position;
    float range;
    float3 direction;
    LightKind kind;
    float3 color;
    float intensity;
    // The cosines of a spot's inner and outer angles.
    float2 cone;
};

cbuffer Scene : register(b1) {
    float3 eye;
    uint light_count;
    float3 sky_color;
    float exposure;
    float3 ground_color;
    float fog_density;
};
StructuredBuffer<Light> lights : register(t8);

struct Surface {
    float3 position;
    float3 normal;
    float3 albedo;
    float roughness;
    float metalness;
};

float distribution(float n_dot_h, float roughness) {
    float alpha = roughness * roughness;
    float spread = n_dot_h * n_dot_h * (alpha * alpha - 1) + 1;
    return alpha * alpha / (PI * spread * spread);
}

float visibility(float n_dot_v, float n_dot_l, float roughness) {
    float alpha = roughness * roughness;
    float towards_eye = n_dot_l * lerp(n_dot_v, 1, alpha);
    float towards_light = n_dot_v * lerp(n_dot_l, 1, alpha);
    return 0.5 / max(towards_eye + towards_light, 1e-4);
}

float3 fresnel(float3 head_on, float cosine) {
    return head_on + (1 - head_on) * pow(1 - cosine, 5);
}

float3 reflectance(Surface surface) {
    return lerp(0.04, surface.albedo, surface.metalness);
}

// The light that arrives at a place, and the direction that it comes from.
float3 incoming(Light light, float3 position, out float3 to_light) {
    float3 radiance = light.color * light.intensity;
    if (light.kind == DIRECTIONAL) {
        to_light = -light.direction;
        return radiance;
    }
    float3 offset = light.position - position;
    float distance_squared = max(dot(offset, offset), 1e-4);
    to_light = offset * rsqrt(distance_squared);
    float reach = distance_squared / (light.range * light.range);
    float window = saturate(1 - reach * reach);
    radiance *= window * window / distance_squared;
    if (light.kind == SPOT) radiance *= smoothstep(light.cone.y, light.cone.x, dot(-to_light, light.direction));
    return radiance;
}

float3 direct(Surface surface, float3 to_eye, Light light) {
    float3 to_light;
    float3 radiance = incoming(light, surface.position, to_light);
    float3 halfway = normalize(to_eye + to_light);
    float n_dot_l = saturate(dot(surface.normal, to_light));
    float n_dot_v = saturate(dot(surface.normal, to_eye));
    float3 mirrored = fresnel(reflectance(surface), saturate(dot(halfway, to_eye)));
    float highlight = distribution(saturate(dot(surface.normal, halfway)), surface.roughness)
        * visibility(n_dot_v, n_dot_l, surface.roughness);
    float3 diffuse = (1 - mirrored) * (1 - surface.metalness) * surface.albedo / PI;
    return (diffuse + mirrored * highlight) * radiance * n_dot_l;
}

float3 hemisphere(float3 direction) {
    return lerp(ground_color, sky_color, direction.y * 0.5 + 0.5);
}

float3 ambient(Surface surface, float3 to_eye) {
    float3 mirrored = fresnel(reflectance(surface), saturate(dot(surface.normal, to_eye))) * (1 - surface.roughness);
    float3 diffuse = surface.albedo * (1 - surface.metalness) * hemisphere(surface.normal);
    return diffuse + mirrored * hemisphere(reflect(-to_eye, surface.normal));
}

float3 through_fog(float3 color, float3 position) {
    return lerp(sky_color, color, exp(-fog_density * distance(eye, position)));
}

float3 tone_mapped(float3 color) {
    color *= exposure;
    return color / (1 + color);
}

float4 shade(Surface surface) {
    surface.normal = normalize(surface.normal);
    surface.roughness = clamp(surface.roughness, 0.05, 1);
    float3 to_eye = normalize(eye - surface.position);
    float3 color = ambient(surface, to_eye);
    for (uint i = 0; i < light_count; i++) color += direct(surface, to_eye, lights[i]);
    return float4(tone_mapped(through_fog(color, surface.position)), 1);
}

float4 shade_unlit(float3 color, float3 position) {
    return float4(tone_mapped(through_fog(color, position)), 1);
}
