#version 460
// Reads the main pass's notes. Every pixel counts towards sharpness; one in each square is asked for its page.
#include "feedback.glsl"
#include "pixel.glsl"

layout(local_size_x = FEEDBACK_GROUP, local_size_y = FEEDBACK_GROUP) in;

layout(push_constant) uniform Jitter { int asked; } jitter; // which pixel of the square, ASK_ALL or ASK_NONE

shared uint groupGround, groupSharp;

void want(uvec3 page) {
    if (page.z == 0u || page.z >= NOTE_OBJECT) return;
    uint entry = ((page.z - 1u) * TABLE_SIDE + page.y) * TABLE_SIDE + page.x;
    if (atomicAdd(counts[entry], 1u) == 0u) {
        uint at = atomicAdd(result.found, 1u);
        if (at < FEEDBACK_PAGES) result.pages[at].x = entry;
    }
}

void main() {
    if (gl_LocalInvocationIndex == 0u) groupGround = groupSharp = 0u;
    barrier();

    ivec2 size = textureSize(notes, 0), corner = ivec2(gl_GlobalInvocationID.xy) * FEEDBACK_STRIDE;
    uint ground = 0u, sharp = 0u;
    for (int i = 0; i < FEEDBACK_STRIDE * FEEDBACK_STRIDE; i++) {
        ivec2 pixel = corner + ivec2(i % FEEDBACK_STRIDE, i / FEEDBACK_STRIDE);
        uvec4 note = all(lessThan(pixel, size)) ? texelFetch(notes, pixel, 0) : uvec4(0u);
        ground += uint(note.w != VERDICT_SKY);
        sharp += uint(note.w == VERDICT_SHARP);
        if (jitter.asked == ASK_ALL || jitter.asked == i) want(note.xyz);
    }

    atomicAdd(groupGround, ground);
    atomicAdd(groupSharp, sharp);
    barrier();
    if (gl_LocalInvocationIndex == 0u) {
        atomicAdd(result.ground, groupGround);
        atomicAdd(result.sharp, groupSharp);
    }
}
