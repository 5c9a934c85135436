// A plant is a tuft of blades, a flower or a stone. scatter.comp works out once what all of its vertices share. It needs light.glsl.
#include "grass/grid.glsl"

struct Plant {
    vec3 root;
    uint seedAndGust; // 16 bits each
    uint colourAndSize;
    uint tiltAndLight; // x and z of the ground's normal, and landLight
    uvec2 air;
};

// Sizes are kept as shares of this many metres.
const float TALLEST = 0.9;
// The low bits of a seed are the plant's grid, and the next is set for a flower.
const uint LEVEL_BITS = 3u, FLOWER_BIT = 4u;

const vec2 WIND = vec2(0.8, -0.6); // the way that it blows

uint mixBits(uint h) {
    h = (h ^ h >> 16) * 0x7feb352du;
    h = (h ^ h >> 15) * 0x846ca68bu;
    return h ^ h >> 16;
}

// Four numbers from 0 to 1.
vec4 dice(uint h) { return unpackUnorm4x8(mixBits(h)); }

// A wave of about so many turns a second, which has come a whole number of them when the clock starts again.
float sway(float hertz, float phase) {
    return sin(6.2831853 * (fract(daylight.seconds * (round(hertz * float(WAVE_SECONDS)) / float(WAVE_SECONDS))) + phase));
}

struct Unpacked {
    vec3 root, albedo, ground; // the colour and the normal are those of the ground that it stands on
    float size, gust;
    vec2 land;
    vec4 air;
    uint seed;
};

Unpacked unpack(Plant p) {
    vec4 colour = unpackUnorm4x8(p.colourAndSize), rest = unpackUnorm4x8(p.tiltAndLight);
    vec2 tilt = 2.0 * rest.xy - 1.0;
    return Unpacked(p.root, colour.rgb * colour.rgb, vec3(tilt.x, sqrt(max(1.0 - dot(tilt, tilt), 0.1)), tilt.y), colour.a * TALLEST,
                    unpackUnorm2x16(p.seedAndGust).y, rest.zw, vec4(unpackHalf2x16(p.air.x), unpackHalf2x16(p.air.y)), p.seedAndGust & 0xffffu);
}
