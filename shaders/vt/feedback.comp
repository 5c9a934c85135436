#version 460
// Reduces the feedback image to a list of distinct pages, in two passes. The first counts the sharp pixels, and for one
// pixel in each square counts the page that it wants. The second, with GATHER, puts each page's count beside it in the list.
#include "common/feedback.glsl"

layout(local_size_x = FEEDBACK_GROUP, local_size_y = FEEDBACK_GROUP) in;

layout(constant_id = 0) const bool GATHER = false;
layout(push_constant) uniform Jitter { int pixel; } jitter; // which pixel of the square to sample, SAMPLE_ALL or SAMPLE_NONE

layout(set = 0, binding = 0) uniform usampler2D feedback;
layout(set = 0, binding = 1) buffer Counts { uint counts[]; }; // how many sampled pixels want each page table entry

// What the CPU reads back.
layout(set = 0, binding = 2) buffer Result {
    uint ground, sharp; // pixels that are neither sky nor grass, and those of them that are sharp
    uint found;         // distinct pages; may exceed FEEDBACK_PAGES
    uint unused;
    uvec2 pages[];      // entry and count
} result;

shared uint groupGround, groupSharp;

void countPage(uvec3 page) {
    if (page.z == 0u || page.z >= FEEDBACK_TEXTURE_PAGE) return;
    uint entry = ((page.z - 1u) * TABLE_SIDE + page.y) * TABLE_SIDE + page.x;
    if (atomicAdd(counts[entry], 1u) == 0u) {
        uint at = atomicAdd(result.found, 1u);
        if (at < FEEDBACK_PAGES) result.pages[at].x = entry;
    }
}

void count() {
    if (gl_LocalInvocationIndex == 0u) groupGround = groupSharp = 0u;
    barrier();

    ivec2 size = textureSize(feedback, 0), corner = ivec2(gl_GlobalInvocationID.xy) * FEEDBACK_STRIDE;
    uint ground = 0u, sharp = 0u;
    for (int i = 0; i < FEEDBACK_STRIDE * FEEDBACK_STRIDE; i++) {
        ivec2 pixel = corner + ivec2(i % FEEDBACK_STRIDE, i / FEEDBACK_STRIDE);
        uvec4 texel = all(lessThan(pixel, size)) ? texelFetch(feedback, pixel, 0) : uvec4(0u);
        ground += uint(texel.w != PIXEL_SKY && texel.w != PIXEL_GRASS);
        sharp += uint(texel.w == PIXEL_SHARP);
        if (jitter.pixel == SAMPLE_ALL || jitter.pixel == i) countPage(texel.xyz);
    }

    atomicAdd(groupGround, ground);
    atomicAdd(groupSharp, sharp);
    barrier();
    if (gl_LocalInvocationIndex == 0u) {
        atomicAdd(result.ground, groupGround);
        atomicAdd(result.sharp, groupSharp);
    }
}

// Also clears each count for the next frame.
void gather() {
    uint at = gl_WorkGroupID.x * FEEDBACK_GROUP * FEEDBACK_GROUP + gl_LocalInvocationIndex;
    if (at >= min(result.found, FEEDBACK_PAGES)) return;
    uint entry = result.pages[at].x;
    result.pages[at].y = counts[entry];
    counts[entry] = 0u;
}

void main() {
    if (GATHER) gather();
    else count();
}
