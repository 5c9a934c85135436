#version 460
// Once every pixel has been counted, puts each page's count beside it in the list, and clears it for the next frame.
#include "feedback.glsl"

layout(local_size_x = FEEDBACK_GROUP * FEEDBACK_GROUP) in;

void main() {
    uint at = gl_GlobalInvocationID.x;
    if (at >= min(result.found, FEEDBACK_PAGES)) return;
    uint entry = result.pages[at].x;
    result.pages[at].y = counts[entry];
    counts[entry] = 0u;
}
