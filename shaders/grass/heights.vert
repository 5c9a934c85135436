#version 460
// Draws the terrain from straight above, for the grass to stand on.
#include "terrain/patch.glsl"
#include "grass/grid.glsl"

void main() {
    vec3 p = patchVertex().position;
    gl_Position = vec4((p.xz - grid.mapCentre) / grid.mapRadius, 0.5 + p.y / MAP_DEPTH, 1.0);
}
