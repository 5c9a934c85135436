#version 460
// One instance is a patch of the land beyond the world's edge, or a wall that hangs from one.
#include "common/frame.glsl"
#include "common/light.glsl"
#include "vt/pages.glsl"
#include "horizon/backdrop.glsl"

layout(location = 0) in ivec4 place; // its corner on the grid, its level, and for a wall its side of the world

layout(location = 0) out vec3 position;
layout(location = 1) out vec4 air;
layout(location = 2) out vec2 inPatch; // these three are terrain/surface.glsl's, and mean nothing here
layout(location = 3) flat out ivec2 patchFacts;
layout(location = 4) out vec2 slopeChange;
layout(location = 8) out vec4 displaced; // and the share of the relief that is left
layout(location = 9) flat out vec3 seaColour;

vec3 colourOfOpenSea() {
    vec2 at = clamp((backdrop.openSea - daylight.camera - window.offset) * window.perMetre, window.low, window.high);
    Page page = pageAt(at, max(window.top - 5, 0)); // the world on one page, which is always resident
    return textureLod(colourPages, inCache(entryOf(page), page.within * float(PAGE_TEXELS)), 0.0).rgb;
}

void main() {
    Land land = backdrop.land;
    ivec2 v = ivec2(gl_VertexIndex % (BACKDROP_QUADS + 1), gl_VertexIndex / (BACKDROP_QUADS + 1));
    bool hangs = place.w > 0 && v.y > 0;
    if (place.w > 0) v = ((place.w & 1) == 1 ? ivec2(v.x, 0) : ivec2(0, v.x)) * (place.w > 2 ? -1 : 1);
    ivec2 point = place.xy + (v << place.z);

    // With distance, odd vertices slide onto even ones. Those that two patches share must come out the same in both.
    precise vec2 grid = vec2(point - backdrop.gridCamera);
    precise float away = length(vec3(grid * backdrop.quad + backdrop.gridOffset - backdrop.chosenFrom, backdrop.above)) * backdrop.perMorph;
    grid -= vec2(point & 1 << place.z) * smoothstep(0.76, 0.99, away / float(1 << place.z));
    precise vec2 ground = grid * backdrop.quad + backdrop.gridOffset;

    vec2 at = ground + daylight.camera;
    displaced.xyz = displacement(land, at);
    vec2 source = mirrored(land, at + displaced.xy);
    float layer = layerFor(land, source);
    float height = mix(heightOn(land, floor(layer), source), heightOn(land, ceil(layer), source), fract(layer));
    // Where the quads grow as large as the world's mountains, they would only show noise.
    float quad = length(vec3(ground - backdrop.chosenFrom, backdrop.above)) * backdrop.perMorph * 2.0 * backdrop.quad.x;
    float outside = distanceOutside(land, at);
    displaced.w = 1.0 - smoothstep(0.08, 0.3, min(quad / magnification(land, outside), outside) / min(land.size.x, land.size.y));
    height = land.finest > land.coarsest ? land.low : sunk(land, mix(backdrop.mean, height, displaced.w), displaced.z);

    float y = min(height - frame.height, max(length(ground) - backdrop.clearance, 0.0) * CLEARANCE_SLOPE - CLEARANCE_DEPTH);
    position = vec3(ground.x, hangs ? min(y, land.low - frame.height) - backdrop.quad.x : y, ground.y);
    gl_Position = project(position);
    air = haze(position);
    seaColour = colourOfOpenSea();
    inPatch = slopeChange = vec2(0.0);
    patchFacts = ivec2(0);
}
