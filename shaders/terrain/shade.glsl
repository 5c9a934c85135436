// The light on a pixel of terrain. It needs frame.glsl and light.glsl.
#include "common/shadow.glsl"
#include "common/water.glsl"
#include "terrain/canopy.glsl"
#include "terrain/relief.glsl"

struct Terrain {
    vec3 albedo; // linear
    vec3 normal; // without the relief
    Relief relief;
    float roughness, grassy; // from 0 to 1
};

// The sun's glint on dry ground, for each unit of its light: GGX, with the visibility term of Kelemen and Szirmay-Kalos.
float sheen(vec3 normal, vec3 toEye, float roughness) {
    vec3 halfway = normalize(SUN + toEye);
    float a = max(roughness * roughness, 0.04), facing = max(dot(normal, halfway), 0.0), incidence = max(dot(SUN, halfway), 0.52);
    float lobe = a / (facing * facing * (a * a - 1.0) + 1.0);
    // Ground shades its own glints where the light grazes it, and the roughest has none.
    return lobe * lobe * fresnel(0.04, incidence) / (4.0 * incidence * incidence) * (1.0 - smoothstep(0.4, 1.0, roughness));
}

// Returns the finished pixel, given the ground, its place, and the haze in front of it.
// It takes derivatives, so all of a quad must call it.
vec4 shadeGround(Terrain t, vec3 position, vec4 air) {
    vec3 albedo = t.albedo, normal = t.relief.normal;
    if (!DAYLIT) return finish(shade(albedo, normal, 1.0), 0.0, air);
    float range = length(position);
    vec3 toEye = -position / range;
    Shore shore = findShore(albedo, position, range);
    normal = mix(normal, vec3(0.0, 1.0, 0.0), shore.water);

    // Faces of the relief that the sun misses get some of it back from those beside them.
    float sunward = mix(max(dot(normal, SUN), 0.0) * t.relief.sun, max(dot(t.normal, SUN), 0.0), 0.22 * (1.0 - shore.water));
    Light lit = illuminateBy(sunward, normal.y, 1.0, landLight(position) * vec2(nearShadow(position, vec3(0.0)), 1.0));
    lit.ambient *= t.relief.sky;
    vec3 light = shore.albedo * total(lit);
    if (!HIGH) return finish(mix(light, stillMirror(toEye), shore.water * waterMirrors(toEye.y)), 0.0, air);

    light += shore.albedo * SUN_LIGHT * backlight(toEye, normal) * (t.grassy * lit.sun / max(dot(normal, SUN), 0.15));
    // The water pass adds what the water mirrors.
    vec4 pixel = finish(light + SUN_LIGHT * (lit.sun * sheen(normal, toEye, t.roughness) * (1.0 - shore.water)), sunShare(lit), air);
    return vec4(pixel.rgb, shore.water > 0.02 ? alphaOfWater(shore.water < 1.0 ? shore.water : 1.0 + 3.0 * shore.surf) : pixel.a);
}
