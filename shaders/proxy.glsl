// One proxy: the stand-ins for a square of cells.
layout(push_constant) uniform Proxy {
    vec3 corner;  float level;
    vec2 dither;
    float sharpFrom; // nearer than this many metres, it is more than one level too coarse
} proxy;
