// The pages that a frame composes: see vt/job.go. Positions are metres from the corner of the page.
#include "common/constants.glsl"

struct Job {
    uvec2 origin;    // of the page, in 1 / GROUND_UNITS metres, wrapping
    vec2 texel;      // metres
    vec2 within;     // the page's corner, in the source's texels
    float scale;     // the source's texels in one of the page's
    uint slot;       // the source's: x, y and layer, a byte each
    ivec2 firstNode; // the first height sample that is given, counted from the source's corner
    int relief, nodes;
    int decals, decalsEnd;
    int splats, splatsEnd;
    ivec2 firstWeight;
    int weightSide, unused;
};

struct Decal {
    vec2 from, direction;
    float span, halfWidth, along;
    uint style; // sRGB in three bytes, then the surface and the flags
};

// See vt/splat.go.
struct Splat {
    vec3 phase;     int weights;
    uint mean;      float steepShuffle, unused; int layer;
    vec3 mip;       float shuffle;
    vec3 finest;    float contrast;
    vec3 coarsest;  float perWidth;
    ivec3 pictures; float perDepth;
};

layout(set = 0, binding = 1) readonly buffer Jobs {
    Job jobs[COMPOSE_JOBS];
    Decal decals[COMPOSE_DECALS];
    float relief[COMPOSE_HEIGHTS];
    Splat splats[COMPOSE_SPLATS];
    uint weights[]; // four to a word
};

vec3 toLight(vec3 srgb) {
    return mix(srgb / 12.92, pow((srgb + 0.055) / 1.055, vec3(2.4)), step(0.04045, srgb));
}

vec3 toSRGB(vec3 light) {
    return mix(light * 12.92, 1.055 * pow(max(light, 1e-6), vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light));
}
