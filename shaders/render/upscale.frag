#version 460
// Stretches a frame's colour and depth over an output with more pixels.
#include "common/frame.glsl"
#include "render/screen.glsl"

layout(location = 0) in vec3 ray;

layout(location = 0) out vec4 colour;

void main() {
    vec2 uv = onScreen(ray).xy;
    colour = textureLod(finished, uv, 0.0);
    gl_FragDepth = depthAt(uv);
}
