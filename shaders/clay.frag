#version 460
#include "pixel.glsl"

layout(location = 0) in vec4 shown;
layout(location = 0) out vec4 colour;
layout(location = 1) out uvec4 note;

void main() {
    colour = shown;
    note = uvec4(0, 0, 0, verdict(shown.a > 0.5));
}
