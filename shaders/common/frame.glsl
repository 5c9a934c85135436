// What every pass knows about the frame. Positions are metres from the camera, with the world's axes.
#ifndef FRAME_GLSL
#define FRAME_GLSL
#include "common/constants.glsl"

layout(constant_id = 0) const bool DAYLIT = true; // otherwise the sun is a plain light that nothing hides
layout(constant_id = 2) const bool HIGH = false;  // the quality; only ever with DAYLIT

layout(set = 0, binding = 0) uniform Frame {
    vec3 right;    float tanX;
    vec3 up;       float tanY;
    vec3 forward;  float nearPlane;

    // Terrain vertices lie on an integer grid, 2^-FINEST_LEVEL points to a height sample.
    ivec2 gridCamera; // the point nearest to the camera
    ivec2 gridLast;   // the world's far corner
    vec2 gridStep;    // metres between points
    vec2 gridOffset;  // of gridCamera from the camera

    vec2 cellPhase; // the camera's place within its cell, 0 to 1
    float cellSize;
    float clearance; // radius within which the ground is pressed below the camera; far below 0 for none
    ivec2 cell;     // the camera's
    vec2 jitter;    // by which temporal anti-aliasing moves the picture, in clip space
    float focal;     // pixels that a metre covers at a metre's distance
    float height;    // the camera's
    float curvature; // 1 / the earth's radius, or 0 for a flat world
    float phase;     // from 0 to 1; with temporal anti-aliasing it differs in every frame, and turns the patterns of dithering
    vec2 perPixel;   // of clip space
    vec2 shadowTap;  // the first lookup's offset in the shadow map, in texels
    float lowest;    // the height of the lowest ground
} frame;

// Positions are those of the flat map. The earth's curve has them drawn lower with distance, and so what comes from depth is bent.
vec3 bend(vec3 p) {
    precise float y = p.y - 0.5 * frame.curvature * (p.x * p.x + p.z * p.z);
    return vec3(p.x, y, p.z);
}

// Bending shears a sphere a little. This one round its bent centre holds it.
float bentRadius(vec3 centre, float radius) { return radius * (1.0 + frame.curvature * (length(centre.xz) + radius)); }

vec3 unbend(vec3 p) { return vec3(p.x, p.y + 0.5 * frame.curvature * dot(p.xz, p.xz), p.z); }

// Depth is reversed and has no far plane: nearPlane / distance.
vec4 projectBent(vec3 p) {
    precise vec4 clip = vec4(dot(p, frame.right) / frame.tanX, -dot(p, frame.up) / frame.tanY, frame.nearPlane, dot(p, frame.forward));
    clip.xy += frame.jitter * clip.w;
    return clip;
}

// The ray through a place in clip space, without the jitter, one metre along the view axis.
vec3 rayThrough(vec2 clip) { return frame.forward + frame.right * (clip.x * frame.tanX) - frame.up * (clip.y * frame.tanY); }

vec4 project(vec3 p) { return projectBent(bend(p)); }
#endif
