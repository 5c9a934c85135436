#version 460
// Two triangles for each tile of the picture. They have no area unless the tile has water.
#include "common/frame.glsl"
#include "render/screen.glsl"

layout(set = 1, binding = 7) readonly buffer WaterTiles { uint waterTiles[]; };

void main() {
    int tile = gl_VertexIndex / 6, corner = gl_VertexIndex % 6, across = (textureSize(depths, 0).x - 1) / WATER_TILE + 1;
    corner -= 2 * (corner / 3);
    ivec2 at = ivec2(tile % across, tile / across) + ivec2(corner & 1, corner >> 1) * int(waterTiles[tile]);
    gl_Position = vec4(vec2(at * WATER_TILE) * frame.perPixel - 1.0, 0.0, 1.0);
}
