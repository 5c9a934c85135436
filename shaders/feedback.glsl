// What the two feedback passes share.
#include "constants.glsl"

layout(set = 0, binding = 0) uniform usampler2D notes;

// How many of the pixels asked want each page-table entry.
layout(set = 0, binding = 1) buffer Counts { uint counts[]; };

// What the CPU reads back.
layout(set = 0, binding = 2) buffer Result {
    uint ground, sharp; // pixels that are not sky, and those of them that are sharp
    uint found;         // distinct pages; may pass FEEDBACK_PAGES
    uint unused;
    uvec2 pages[];      // entry and count
} result;
