// One instance is one patch: a square grid of quads whose heights come from a tile.
//
// Two patches that share a vertex must compute the very same position for it, or light shows between them.
// So coordinates stay integers until the last step, and the float arithmetic is precise.
#include "common/frame.glsl"

layout(constant_id = 1) const int VARIANT = 0;
// The patches are below level 0, and may lie between their tiles' samples. Others take a quarter of the reads.
const bool SUBDIVIDED = VARIANT > 0;
// Their tiles may be below level 0 too.
const bool FINE_TILES = VARIANT > 1;

layout(set = 1, binding = 0) readonly buffer Slab { uint tileWords[]; };

layout(location = 0) in ivec4 place;     // the patch's corner and its tile's, on the grid
layout(location = 1) in ivec4 facts;     // level, the tile's first word, edge steps (a byte each), quads << 8 | the tile's levels below 0 << 4 | coarse quarters
layout(location = 2) in vec4 edgeMorph;  // west, east, north, south
layout(location = 3) in float morph;

float heightSample(ivec2 s) {
    s = min(s + 1, TILE_SAMPLES - 1);
    return uintBitsToFloat(tileWords[facts.y + s.y * TILE_SAMPLES + s.x]);
}

int fineLevels() { return FINE_TILES ? facts.w >> 4 & 15 : 0; }

// Returns the log2 of the grid's points from one of the tile's samples to the next.
int sampleShift() { return max(facts.x, 0) - fineLevels() - FINEST_LEVEL; }

// Interpolates between every 2^skip-th sample of the tile.
float interpolateHeight(ivec2 inTile, int skip) {
    int shift = sampleShift() + skip, next = 1 << skip;
    ivec2 s = inTile >> shift << skip;
    precise vec2 f = vec2(inTile & ((1 << shift) - 1)) / float(1 << shift);
    precise float north = heightSample(s) * (1.0 - f.x) + heightSample(s + ivec2(next, 0)) * f.x;
    precise float south = heightSample(s + ivec2(0, next)) * (1.0 - f.x) + heightSample(s + next) * f.x;
    precise float between = north * (1.0 - f.y) + south * f.y;
    return between;
}

float heightAt(ivec2 point) {
    ivec2 inTile = point - place.zw;
    if (!SUBDIVIDED) return heightSample(inTile >> sampleShift());
    precise float height = interpolateHeight(inTile, 0);
    if (fineLevels() == 0) return height;
    // Away from its road, a fine tile is level 0's surface, rounded. Its neighbour may have no tile, and so no rounding.
    // A fine tile holds level 0's samples too, so it computes that very surface, and takes it wherever it is close.
    precise float unshaped = interpolateHeight(inTile, fineLevels());
    return abs(height - unshaped) <= FINE_TOLERANCE + abs(unshaped) / 1048576.0 ? unshaped : height;
}

vec2 slopeSample(ivec2 s) {
    s = min(s, SLOPE_SIDE - 1);
    int i = s.y * SLOPE_SIDE + s.x;
    return unpackSnorm4x8(tileWords[facts.y + TILE_SAMPLES * TILE_SAMPLES + i / 2] >> 16 * (i & 1)).xy;
}

// Returns what a road or a pad adds to the rise that the pages' normals give: see assets.SlopeChanges.
vec2 slopeChangeAt(ivec2 point) {
    if (fineLevels() == 0) return vec2(0.0);
    int shift = sampleShift();
    ivec2 inTile = point - place.zw, s = inTile >> shift;
    vec2 f = vec2(inTile & ((1 << shift) - 1)) / float(1 << shift);
    vec2 north = mix(slopeSample(s), slopeSample(s + ivec2(1, 0)), f.x), south = mix(slopeSample(s + ivec2(0, 1)), slopeSample(s + 1), f.x);
    return mix(north, south, f.y) * float(MAX_SLOPE_CHANGE) * (facts.x == -1 ? 1.0 - morph : 1.0);
}

struct Vertex {
    vec3 position;
    ivec2 inPatch, point; // quads from the patch's corner, and its place on the grid
    float height;         // before it is morphed
};

Vertex patchVertex() {
    ivec2 v = ivec2(uint(gl_VertexIndex) % uint(PATCH_ROW), uint(gl_VertexIndex) / uint(PATCH_ROW) % uint(PATCH_ROW));
    int quads = facts.w >> 8, side = v.x == 0 ? 0 : v.x == quads ? 1 : v.y == 0 ? 2 : v.y == quads ? 3 : -1;
    int coarser = side < 0 ? 0 : (facts.z >> (8 * side)) & 255;
    float t = side < 0 ? morph : side < 2 ? (side == 0 ? edgeMorph.x : edgeMorph.y) : (side == 2 ? edgeMorph.z : edgeMorph.w);

    // On an edge with a coarser neighbour, the vertices that it lacks collapse onto those that it has.
    v = (v >> coarser) << coarser;
    int shift = facts.x - FINEST_LEVEL;
    ivec2 point = place.xy + (v << shift);

    // An odd vertex morphs to the middle of the parent's edge or diagonal on which it lies.
    precise float sampled = heightAt(point), h = sampled;
    ivec2 reach = ((v >> coarser) & 1) << (coarser + shift);
    if (t > 0.0 && reach != ivec2(0)) {
        h = h + t * (0.5 * (heightAt(point - reach) + heightAt(point + reach)) - h);
    }

    precise vec2 ground = vec2(min(point, frame.gridLast) - frame.gridCamera) * frame.gridStep + frame.gridOffset;
    precise float y = h - frame.height;
    // No branch: Mesa 22.3's lavapipe compiles a shader anew, and leaks it, whenever uniforms that it branches on change.
    y = min(y, max(sqrt(ground.x * ground.x + ground.y * ground.y) - frame.clearance, 0.0) * CLEARANCE_SLOPE - CLEARANCE_DEPTH);
    y = gl_VertexIndex < PATCH_SKIRT ? y : min(y, min(frame.lowest - frame.height, 0.0) - 2.0 * CLEARANCE_DEPTH);
    return Vertex(vec3(ground.x, y, ground.y), v, point, sampled);
}
