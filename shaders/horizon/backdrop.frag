#version 460
// The backdrop shows the pages of the ground that it mirrors, and requests them. It is no part of the world, so to sharpness it is sky.
#include "terrain/surface.glsl"
#include "horizon/backdrop.glsl"

layout(location = 8) in vec4 displaced;
layout(location = 9) flat in vec3 seaColour;

void main() {
    Land land = backdrop.land;
    // All four pixels of a quad take the mirror of its first, or their derivatives would ask for the finest pages along every fold.
    vec2 warped = position.xz + displaced.xy, odd = vec2(ivec2(gl_FragCoord.xy) & 1);
    vec2 first = warped - dFdx(warped) * odd.x - dFdy(warped) * odd.y + daylight.camera;
    vec4 band = bandOf(land, first);
    vec2 copy = floor((first - band.xy) / band.zw), isMirror = mod(copy, 2.0), flip = 1.0 - 2.0 * isMirror;
    vec2 source = flip * warped + (isMirror * (band.zw + 2.0 * (band.xy - daylight.camera)) - flip * copy * band.zw);
    VirtualSample s = sampleVirtual(source);

    source = clamp(source + daylight.camera, vec2(0.0), land.size);
    float height = mix(backdrop.mean, heightOn(land, floor(layerFor(land, source)), source), displaced.w);
    float flooded = smoothstep(0.0, 12.0 + fwidth(height), min(land.sea + displaced.z - height, displaced.z));
    s.ground.albedo = mix(s.ground.albedo, seaColour, flooded);
    // Slopes turn round only gradually, or the light would draw the world's edge as a straight crease.
    vec2 at = position.xz + daylight.camera, outside = max(-at, at - land.size);
    s.ground.tilt *= mix(vec2(1.0), flip, smoothstep(0.0, 0.06 * length(position), outside)) * (1.0 - flooded);
    s.ground.surface = flooded > 0.0 ? guessSurface(s.ground.albedo) : s.ground.surface;

    // The mesh is coarser than the heights, and would lift valleys out of their shadows.
    vec3 ground = vec3(position.x, min(position.y, sunk(land, height, displaced.z) - frame.height), position.z);
    colour = shadeSample(s.ground, ground);
    feedback = uvec4(flooded < 1.0 ? feedbackOf(s.wanted) : uvec3(0), PIXEL_SKY);
}
