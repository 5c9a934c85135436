#version 460
#include "common/frame.glsl"
#include "common/light.glsl"
#include "common/shadow.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 sunlit;
layout(location = 2) in vec3 ambient;
layout(location = 3) flat in vec4 air;

layout(location = 0) out vec4 colour;
layout(location = 1) out uvec4 feedback;

void main() {
    vec3 sun = sunlit * nearShadow(position, vec3(0.0)), light = sun + ambient;
    colour = finish(light, sun.g / max(light.g, 1e-9), air);
    feedback = uvec4(0u, 0u, 0u, PIXEL_GRASS);
}
