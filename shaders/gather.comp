#version 460
// Once every pixel has been counted, puts each page's count beside it in the list.
#include "feedback.glsl"

layout(local_size_x = FEEDBACK_GROUP * FEEDBACK_GROUP) in;

void main() {
    uint at = gl_GlobalInvocationID.x;
    if (at < min(result.found, FEEDBACK_PAGES)) result.pages[at].y = counts[result.pages[at].x];
}
