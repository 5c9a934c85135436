#version 460
// Takes the picture from light to what the screen is sent.
#include "common/frame.glsl"
#include "common/light.glsl"
#include "render/screen.glsl"

layout(location = 0) out vec4 colour;

void main() { colour = min(display(texelFetch(shaded, ivec2(gl_FragCoord.xy), 0).rgb), 1.0); }
