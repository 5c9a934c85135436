#version 460
// One thread tests the proxy of one draw against the depth pyramid, in the same two phases as clusters are.
#include "common/frame.glsl"
#include "common/pyramid.glsl"

layout(local_size_x = CULL_GROUP) in;

// Indirect commands of five words, and then the two corners of each proxy's box.
layout(set = 1, binding = 0) buffer Draws { uint words[]; };

layout(push_constant) uniform Pass {
    vec3 moved; // the camera, since the pyramid was made
    uint count; // of commands
    bool late;  // it is the second phase
} pass;

vec3 cornerAt(uint at) { return uintBitsToFloat(uvec3(words[at], words[at + 1u], words[at + 2u])) + pass.moved; }

void main() {
    if (gl_GlobalInvocationID.x >= pass.count) return;
    uint command = 5u * gl_GlobalInvocationID.x, box = 5u * pass.count + 6u * words[command + 4u];
    bool drawn = pass.late && words[command + 1u] != 0u;
    words[command + 1u] = drawn || boxOccluded(cornerAt(box), cornerAt(box + 3u)) ? 0u : 1u;
}
