#version 460
// Makes texels of one level of the horizon map: see common/horizon.glsl.
#include "common/constants.glsl"
#define LAND_SET 0
#include "horizon/land.glsl"

layout(local_size_x = HORIZON_GROUP, local_size_y = HORIZON_GROUP) in;

layout(set = 0, binding = 2) uniform sampler2DArray coarser; // the same image
layout(set = 0, binding = 3, rgba16f) uniform image2DArray map;

layout(push_constant) uniform Job {
    Land land;
    ivec2 corner, kept; // of the window, and of the one that the level holds now, in texels
    vec2 texel;         // metres
    vec2 stride;        // a step towards the sun
    vec2 slope;         // of the rays to its lower and its upper edge
    int level, steps;
    float layer; // of heights
    float curvature;
    bool backdrop;
    int keeps; // in the kept window: 0 nothing, 1 the share of the sky, 2 all
} job;

float groundAt(vec2 at, vec3 displaced) {
    bool inside = all(equal(at, clamp(at, vec2(0.0), job.land.size)));
    vec2 source = inside ? at : mirrored(job.land, at + displaced.xy);
    float height = heightOn(job.land, inside ? job.layer : max(job.layer, floor(layerFor(job.land, source))), source);
    return inside ? height : job.backdrop ? sunk(job.land, height, displaced.z) : job.land.low;
}

bool hasCoarser() { return job.level + 1 < textureSize(coarser, 0).z; }

vec4 coarserAt(vec2 at) {
    return textureLod(coarser, vec3((at / (2.0 * job.texel) + 0.5) / vec2(textureSize(coarser, 0).xy), job.level + 1), 0.0);
}

// The heights at which the shadow of the sun's lower edge ends, and that of its upper edge.
vec2 shadowTops(vec2 at, vec3 displaced) {
    vec2 end = at + job.stride * float(job.steps - 1), tops = vec2(-1e30);
    vec3 displacedEnd = displacement(job.land, end);
    float stride = length(job.stride), marched = stride * float(job.steps - 1);
    // The earth falls away ever faster. The finer levels, which lead up to this one, have together gone about as far as it goes.
    vec2 slope = job.slope + job.curvature * 1.5 * marched;
    for (int i = 1; i <= job.steps; i++) {
        float height = groundAt(at + job.stride * float(i), mix(displaced, displacedEnd, float(i) / float(job.steps - 1)));
        tops = max(tops, height - slope * (stride * float(i)));
    }
    vec4 rest = coarserAt(end);
    vec2 restTops = job.land.low + job.land.relief * (0.5 + 0.5 * rest.w) + rest.xy * (2.0 * job.texel.x);
    return hasCoarser() ? max(tops, restTops - slope * marched) : tops;
}

// The share of the sky's solid angle that lies above the horizon, from eight directions.
float skyShare(vec2 at, float ground, vec3 displaced) {
    float hidden = 0.0;
    vec2 direction = vec2(0.9239, 0.3827);
    for (int i = 0; i < 8; i++, direction = mat2(0.70711, 0.70711, -0.70711, 0.70711) * direction) {
        float steepest = 0.0;
        for (float reach = 1.0; reach <= 16.0; reach *= 4.0) {
            vec2 way = direction * job.texel * reach;
            steepest = max(steepest, (groundAt(at + way, displaced) - ground) / length(way));
        }
        hidden += steepest * inversesqrt(1.0 + steepest * steepest) / 8.0;
    }
    // The coarser level sees what is farther away, but blurs ridges into their valleys.
    return hasCoarser() ? min(1.0 - hidden, mix(1.0 - hidden, coarserAt(at).z, 0.9)) : 1.0 - hidden;
}

void main() {
    int side = imageSize(map).x;
    ivec2 texel = job.corner + ivec2(gl_GlobalInvocationID.xy);
    ivec3 place = ivec3(texel & side - 1, job.level);
    bool kept = all(lessThan(uvec2(texel - job.kept), uvec2(side)));
    if (kept && job.keeps == 2) return;

    vec2 at = vec2(texel) * job.texel;
    vec3 displaced = displacement(job.land, at);
    float ground = groundAt(at, displaced);
    float sky = kept && job.keeps == 1 ? imageLoad(map, place).z : skyShare(at, ground, displaced);
    vec2 depths = clamp((shadowTops(at, displaced) - ground) / job.texel.x, -6e4, 6e4);
    imageStore(map, place, vec4(depths, sky, 2.0 * (ground - job.land.low) / job.land.relief - 1.0));
}
