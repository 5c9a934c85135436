#version 460
// One triangle over the whole picture, at infinite distance.
#include "common/frame.glsl"

layout(location = 0) out vec3 ray;

void main() {
    vec2 p = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0;
    gl_Position = vec4(p, 0.0, 1.0);
    ray = rayThrough(p - frame.jitter);
}
