#version 460
#include "terrain/patch.glsl"
#include "common/light.glsl"

layout(location = 0) out vec3 position;
layout(location = 1) out vec4 air;
layout(location = 2) out vec2 inPatch;   // quads from its corner
layout(location = 3) flat out ivec2 patchFacts;
layout(location = 4) out vec2 slopeChange;

// Patches that share an edge may be drawn by different pipelines.
invariant gl_Position;

void main() {
    Vertex v = patchVertex();
    position = v.position;
    gl_Position = project(position);
    air = haze(position);
    inPatch = vec2(v.inPatch);
    patchFacts = facts.xw;
    slopeChange = slopeChangeAt(v.point);
}
