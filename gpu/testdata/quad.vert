#version 460
// One instance is a rectangle, wound counter-clockwise in the picture.
layout(set = 0, binding = 0) uniform Scale { float depth; } scale;

layout(location = 0) in vec2 corner;
layout(location = 1) in ivec4 area; // corner and size, in pixels of a picture 8 square
layout(location = 2) in vec4 ink;
layout(location = 3) in float depth;

layout(location = 0) flat out vec4 tint;

void main() {
    gl_Position = vec4((vec2(area.xy) + corner * vec2(area.zw)) / 4.0 - 1.0, depth * scale.depth, 1.0);
    tint = ink;
}
