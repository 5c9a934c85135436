// The page table and the page cache. Levels are numbered as in the world file: 0 is the finest baked level, and composed levels
// are negative. A position is given in pages of the bottom level from the centre of the page table's windows, which keeps
// float32 exact enough anywhere in the world.

#include "vt/surface.glsl"

layout(set = 2, binding = 0) uniform Window {
    ivec2 centre;   // a whole page of the bottom level,
    vec2 fraction;  // and a fraction of one
    vec2 perMetre;
    vec2 offset;    // of the centre from the camera, in metres; 0 unless the camera is outside the world
    vec2 low, high; // the texture's corners
    int top, bottom, finest; // the coarsest level, the finest that exists, and the finest in use
    int anisotropy;
    float bias;
    int coverLevel;   // whose pages are all kept,
    float coverReach; // this far round the camera; 0 where no grass is drawn
    uvec3 camera;     // in 1 / RELIEF_UNITS metres, wrapping
} window;
layout(set = 2, binding = 1) uniform usampler2DArray pageTable; // one layer for each level
layout(set = 2, binding = 2) uniform sampler2DArray colourPages;
layout(set = 2, binding = 3) uniform sampler2DArray normalPages;
layout(set = 2, binding = 4) uniform sampler2DArray surfacePages;

struct Page {
    int level;
    ivec2 id;
    vec2 within; // 0 to 1
};

// Returns a level's layer of the page table. A page on that level is 2^layer pages of the bottom level wide.
int layerOf(int level) {
    return level - window.bottom;
}

Page pageAt(vec2 at, int level) {
    int layer = layerOf(level);
    vec2 p = (vec2(window.centre & ((1 << layer) - 1)) + window.fraction + at) / float(1 << layer);
    vec2 whole = floor(p);
    return Page(level, (window.centre >> layer) + ivec2(whole), p - whole);
}

// Returns the first three bytes of the feedback texel of a pixel that wants a page: its page table entry.
uvec3 feedbackOf(Page page) {
    return uvec3(page.id & (TABLE_SIDE - 1), layerOf(page.level) + 1);
}

// An entry is a slot (x and y in 4 bits each, then layer + 1 in 8), the steps that it has yet to fade in (2), and some
// bits of the page's x and z that the window's wrapping loses. Checking those lets the window move without any entry
// being rewritten.
uint entryOf(Page page) {
    uint entry = texelFetch(pageTable, ivec3(page.id & (TABLE_SIDE - 1), layerOf(page.level)), 0).r;
    uvec2 tag = uvec2(page.id) / uint(TABLE_SIDE) & (1u << TAG_BITS) - 1u;
    return entry >> 18 == (tag.x | tag.y << TAG_BITS) ? entry : 0u;
}

struct Ground {
    vec3 albedo;
    vec2 tilt; // x and z of the normal
    float surface; // see surface.glsl
};

vec3 inCache(uint entry, vec2 texel) {
    // Rounded to the 8 bits that filtering resolves, so that adding the slot's corner loses nothing.
    vec2 corner = vec2(uvec2(entry, entry >> 4) & 15u) * float(PAGE_SIDE) + float(PAGE_BORDER);
    return vec3((corner + floor(texel * 256.0) / 256.0) / float(ATLAS_SIDE), float(entry >> 8 & 255u) - 1.0);
}

// Returns the ground at a place within coverReach, for what stands on it. present is how far its page has faded in. Where there is
// none, nothing grows.
Ground sampleCover(vec2 metres, out float present) {
    vec2 at = (metres - window.offset) * window.perMetre;
    Page page = pageAt(at, window.coverLevel);
    uint entry = at == clamp(at, window.low, window.high) ? entryOf(page) : 0u;
    present = 1.0 - float(entry >> 16 & 3u) / float(FADE_STEPS);
    vec3 uv = inCache(entry, page.within * float(PAGE_TEXELS));
    return Ground(textureLod(colourPages, uv, 0.0).rgb, textureLod(normalPages, uv, 0.0).rg * 2.0 - 1.0,
                  entry == 0u ? 0.0 : textureLod(surfacePages, uv, 0.0).r);
}
