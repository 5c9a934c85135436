// The inputs and outputs of terrain's fragment shaders, and the ground that they shade.
#include "common/frame.glsl"
#include "common/light.glsl"
#include "common/feedback.glsl"
#include "terrain/shade.glsl"
#include "vt/virtual.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 air;
layout(location = 2) in vec2 inPatch;
layout(location = 3) flat in ivec2 patchFacts; // level, quads << 8 | coarse quarters
layout(location = 4) in vec2 slopeChange;       // what a road or a pad adds to the rise along x and z

layout(location = 0) out vec4 colour;
layout(location = 1) out uvec4 feedback;

// Samples the virtual texture, and writes the feedback texel. The sample is sharp only if the geometry is too.
VirtualSample sampleGround() {
    float quads = float(patchFacts.y >> 8);
    int quarter = int(inPatch.x >= quads / 2.0) + 2 * int(inPatch.y >= quads / 2.0);
    VirtualSample s = sampleVirtual(position.xz);
    s.sharp = s.sharp && (patchFacts.y >> quarter & 1) == 0;
    feedback = uvec4(feedbackOf(s.wanted), sharpness(s.sharp));
    return s;
}

vec4 shadeSample(Ground g, vec3 position) {
    vec3 normal = vec3(g.tilt.x, sqrt(max(1.0 - dot(g.tilt, g.tilt), 0.0)), g.tilt.y);
    normal = normalize(normal - vec3(slopeChange.x, 0.0, slopeChange.y) * normal.y);
    float range = length(position), pixel = range / frame.focal;
    if (!HIGH) g.surface = guessSurface(g.albedo); // which spares a software driver the reading of the third plane
    Terrain t = Terrain(g.albedo, normal, Relief(normal, 1.0, 1.0, 1.0), roughnessOf(g.surface), grassiness(g.surface));
    // Under blades the ground is in their shade, until they are too few to cast any.
    t.albedo *= 1.0 - 0.5 * t.grassy * (1.0 - smoothstep(0.1, 0.5, range / (window.coverReach + 1e-3)));
    if (HIGH) {
        float snowy, slant = max(abs(dot(normal, position)) / range, 0.1);
        uvec3 place = window.camera + uvec3(ivec3(round(clamp(position, -1e6, 1e6) * float(RELIEF_UNITS))));
        t.relief = addRelief(t.albedo, normal, place, pixel * 0.5 * (inversesqrt(slant) + 1.0 / slant), bareness(g.surface), snowy);
        // A road's glint has gone before the baked pages, which know no roughness, take over.
        t.roughness = mix(mix(t.roughness, 1.0, smoothstep(0.3, 2.5, pixel / slant)), 0.6, snowy);
        t.albedo *= mix(vec3(1.0), meadowTint(position, pixel * inversesqrt(slant)), t.grassy);
    }
    return shadeGround(t, position, air);
}

vec4 shadeSample(Ground g) { return shadeSample(g, position); }
