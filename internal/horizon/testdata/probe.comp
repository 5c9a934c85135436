#version 460
// Replaces each of some points by the light that mountainLight gives it.
#include "common/constants.glsl"
const bool HIGH = false; // the narrower blend between levels
#include "common/daylight.glsl"

layout(local_size_x = 64) in;
layout(set = 0, binding = 0) buffer Points { vec4 points[]; };
layout(push_constant) uniform Probe { Horizon horizon; vec2 camera; } probe;

#define daylight probe
#include "common/horizon.glsl"

void main() { points[gl_GlobalInvocationID.x].xy = mountainLight(points[gl_GlobalInvocationID.x].xyz); }
