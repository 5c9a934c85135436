#version 460
// Finds, at half the resolution, the light that the rest of the picture hides from a pixel: the sky's in corners, and the sun's
// beyond the shadow map, where there are too many trees to draw them all a second time. Mountains also hide the sun from the haze.
#include "common/frame.glsl"
#include "common/light.glsl"
#include "render/screen.glsl"

layout(set = 1, binding = 7) writeonly buffer WaterTiles { uint waterTiles[]; };

// The shares that are hidden, as occluded.glsl reads them, and log2 of the depth.
layout(location = 0) out vec4 found;

// The share of the sun that is hidden from p by what stands within a tree's shadow of it.
float farShadow(vec3 p, float range, float jitter) {
    const int STEPS = 12;
    const float THICKNESS = 9.0; // metres
    float pixel = range / frame.focal, reach = min(22.0 / max(SUN.y, 0.01), 110.0), hidden = 0.0;
    p += vec3(0.0, 0.3 + 0.6 * pixel, 0.0); // clear of the ground's own facets
    vec4 from = projectBent(p + SUN * (2.0 + pixel)), way = projectBent(p + SUN * (2.0 + pixel + reach)) - from;
    for (int i = 0; i < STEPS; i++) {
        float t = (float(i) + jitter) / float(STEPS);
        vec4 clip = from + way * t;
        vec2 at = clip.xy / clip.w * 0.5 + 0.5;
        float behind = clip.w - frame.nearPlane / max(depthAt(at), 1e-9);
        if (behind > 0.5 * pixel && behind < THICKNESS + 3.0 * pixel && at == clamp(at, 0.0, 1.0)) hidden = max(hidden, 1.0 - t * t * t);
    }
    return hidden;
}

// The share of the haze in front of p that lies in a mountain's shadow. What is very far away counts as lit.
float shadedHaze(vec3 p, float range, float jitter) {
    const int STEPS = 3;
    const float REACH = 25e3; // metres
    float near = min(REACH / range, 1.0), hidden = 0.0;
    for (int i = 0; i < STEPS; i++) hidden += 1.0 - mountainLight(unbend(p * (near * (float(i) + jitter) / float(STEPS)))).x;
    return hidden / float(STEPS) * max(near, 0.25);
}

// The way from p to what a pixel shows, as a unit vector; w fades with its length.
vec4 towards(vec3 p, ivec2 pixel, float radius) {
    ivec2 inside = clamp(pixel, ivec2(0), textureSize(depths, 0) - 1);
    vec3 way = pointAt(vec2(pixel) + 0.5, texelFetch(depths, inside, 0).r) - p;
    float metres = max(length(way), 1e-6);
    return vec4(way / metres, pixel == inside ? clamp(2.0 - metres / (2.0 * radius), 0.0, 1.0) : 0.0);
}

// The share of the sky that is hidden. On a plane, the ways to two opposite neighbours cancel; in a corner their sum
// points at the eye. So no normal is needed. The first pairs find corners, and the last reach across a street or under a crown.
float corners(vec3 p, ivec2 pixel, float range, int phase) {
    const int PAIRS = 6, NEAR_PAIRS = 4;
    vec2 reach = clamp((vec2(0.9, 7.0) + 0.012 * range) * frame.focal / range, vec2(2.0), vec2(0.08, 0.4) * frame.focal); // pixels
    vec2 hidden = vec2(0.0), weights = vec2(0.8, 0.4);
    for (int i = 0; i < PAIRS; i++) {
        float n = float(4 * i + phase), angle = 1.2 * n + 3.1416 * frame.phase; // half the golden angle, since each is also taken backwards
        vec2 scale = i < NEAR_PAIRS ? vec2(1.0, 0.0) : vec2(0.0, 1.0);
        float pixels = dot(reach, scale), radius = pixels * range / frame.focal, outward = dot(scale, (n + vec2(0.5, -13.0)) / vec2(16.0, 10.0));
        ivec2 apart = ivec2(round(vec2(cos(angle), sin(angle)) * (1.0 + pixels * outward)));
        vec4 a = towards(p, pixel + apart, radius), b = towards(p, pixel - apart, radius);
        float weight = max(a.w, b.w) * (dot(a.xyz, p) < 0.0 ? a.w : 1.0) * (dot(b.xyz, p) < 0.0 ? b.w : 1.0);
        hidden += scale * weight * max(-0.5 * dot(a.xyz + b.xyz, p) / range - 0.04, 0.0);
        weights += scale * weight;
    }
    vec2 open = 1.0 - min(vec2(2.2, 1.3) * hidden / weights, vec2(0.8, 0.55));
    return 1.0 - open.x * open.y;
}

// The mean over the pixel's quad, but for neighbours at another distance.
float overQuad(float value, float range) {
    vec2 side = 0.5 - vec2(ivec2(gl_FragCoord.xy) & 1);
    value += dFdxFine(value) * side.x * step(abs(dFdxFine(range)), 0.04 * range);
    return value + dFdyFine(value) * side.y * step(abs(dFdyFine(range)), 0.04 * range);
}

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy), size = textureSize(depths, 0), pixel = min(2 * at + occlusionCorner(), size - 1);
    float depth = texelFetch(depths, pixel, 0).r;
    vec3 p = pointAt(vec2(pixel) + 0.5, depth);
    float range = length(p);

    // The four pixels of a quad look in different places, and pool what they find.
    int phase = 2 * ((at.x ^ at.y) & 1) + (at.y & 1);
    float jitter = fract(0.25 * float(phase) + frame.phase + 0.125);
    vec2 hidden = vec2(0.0);
    if (depth > 0.0) hidden.y = corners(p, pixel, range, phase);
    if (depth > 0.0 && range > 100.0) hidden.x = farShadow(p, range, jitter) * smoothstep(100.0, 220.0, range);
    found = vec4(hidden.x, overQuad(hidden.y, range), overQuad(shadedHaze(p, range, jitter), range), log2(max(depth, 1e-9)));

    vec4 alphas = textureGather(picture, vec2(2 * at + 1) / vec2(size), 3);
    if (isWater(min(min(alphas.x, alphas.y), min(alphas.z, alphas.w)))) waterTiles[tileAt(pixel)] = 1u;
}
