#version 460
// Bare terrain, lit at its vertices by one light.
#include "terrain/patch.glsl"
#include "common/light.glsl"
#include "common/feedback.glsl"

layout(location = 0) out vec4 shown; // and in alpha, its sharpness

invariant gl_Position;

void main() {
    Vertex v = patchVertex();
    gl_Position = project(v.position);
    int apart = 1 << sampleShift();
    vec2 fall = (v.height - vec2(heightAt(v.point + ivec2(apart, 0)), heightAt(v.point + ivec2(0, apart)))) / (float(apart) * frame.gridStep);
    int quarter = int(v.inPatch.x >= facts.w >> 9) + 2 * int(v.inPatch.y >= facts.w >> 9);
    shown = vec4(display(shade(vec3(0.36, 0.31, 0.26), normalize(vec3(fall.x, 1.0, fall.y)), 1.0)).rgb, float(sharpness((facts.w >> quarter & 1) == 0)) / 255.0);
}
