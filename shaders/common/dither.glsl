// Two things fade into each other by sharing out the pixels. Each pixel has a threshold from 0 to 1, and each thing a
// range of thresholds. The ranges meet exactly, so there is neither a gap nor a double, and nothing needs sorting.
// Temporal anti-aliasing turns the thresholds from frame to frame, and so blends the two.
#include "common/frame.glsl"

float threshold() {
    ivec2 p = ivec2(gl_FragCoord.xy);
    int mixed = p.x ^ p.y; // a 4x4 Bayer matrix is these bits and y's, interleaved and reversed
    return fract((float((mixed & 1) << 3 | (p.y & 1) << 2 | mixed & 2 | p.y >> 1 & 1) + 0.5) / 16.0 + frame.phase);
}

bool showsAt(vec2 range) {
    float t = threshold();
    return t >= range.x && t < range.y;
}
