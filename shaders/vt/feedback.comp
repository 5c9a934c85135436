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

const uint GROUP = FEEDBACK_GROUP * FEEDBACK_GROUP;

// A workgroup's pixels want only a few pages between them, and many workgroups want the same. So it first counts them in a small hash
// table of its own, and adds to the counts that all share only once for each page.
shared uint groupEntries[GROUP], groupCounts[GROUP]; // an entry is kept plus 1
shared uint groupPixels;                             // the ground in the low half, and the sharp in the high

void addCount(uint entry, uint pixels) {
    if (atomicAdd(counts[entry], pixels) == 0u) {
        uint at = atomicAdd(result.found, 1u);
        if (at < FEEDBACK_PAGES) result.pages[at].x = entry;
    }
}

void countPage(uvec3 page) {
    if (page.z == 0u || page.z >= FEEDBACK_TEXTURE_PAGE) return;
    uint entry = ((page.z - 1u) * TABLE_SIDE + page.y) * TABLE_SIDE + page.x, slot = (page.x + 5u * page.y + 23u * page.z) % GROUP;
    uint holder = atomicCompSwap(groupEntries[slot], 0u, entry + 1u);
    if (holder == 0u || holder == entry + 1u) atomicAdd(groupCounts[slot], 1u);
    else addCount(entry, 1u);
}

// Returns one of the pixels of this invocation's square.
uvec4 ofSquare(int i) {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy) * FEEDBACK_STRIDE + ivec2(i % FEEDBACK_STRIDE, i / FEEDBACK_STRIDE);
    return all(lessThan(pixel, textureSize(feedback, 0))) ? texelFetch(feedback, pixel, 0) : uvec4(0u);
}

void count() {
    uint own = gl_LocalInvocationIndex;
    groupEntries[own] = groupCounts[own] = 0u;
    if (own == 0u) groupPixels = 0u;
    barrier();

    uint pixels = 0u;
    for (int i = 0; i < FEEDBACK_STRIDE * FEEDBACK_STRIDE; i++) {
        uvec4 texel = ofSquare(i);
        pixels += uint(texel.w != PIXEL_SKY && texel.w != PIXEL_GRASS) + (uint(texel.w == PIXEL_SHARP) << 16);
    }
    int end = jitter.pixel == SAMPLE_ALL ? FEEDBACK_STRIDE * FEEDBACK_STRIDE : jitter.pixel + 1;
    for (int i = max(jitter.pixel, 0); i < end; i++) countPage(ofSquare(i).xyz);
    atomicAdd(groupPixels, pixels);
    barrier();

    if (groupCounts[own] > 0u) addCount(groupEntries[own] - 1u, groupCounts[own]);
    if (own == 0u && groupPixels > 0u) {
        atomicAdd(result.ground, groupPixels & 0xffffu);
        atomicAdd(result.sharp, groupPixels >> 16);
    }
}

// Also clears each count for the next frame.
void gather() {
    uint at = gl_WorkGroupID.x * GROUP + gl_LocalInvocationIndex;
    if (at >= min(result.found, FEEDBACK_PAGES)) return;
    uint entry = result.pages[at].x;
    result.pages[at].y = counts[entry];
    counts[entry] = 0u;
}

void main() {
    if (GATHER) gather();
    else count();
}
