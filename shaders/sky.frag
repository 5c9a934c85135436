#version 460
#include "frame.glsl"
#include "light.glsl"
#include "pixel.glsl"

layout(location = 0) in vec3 ray;

layout(location = 0) out vec4 colour;
layout(location = 1) out uvec4 note;

void main() {
    const vec3 ZENITH = vec3(0.09, 0.24, 0.62);
    vec3 direction = normalize(ray);
    vec3 light = mix(ZENITH, hazeColour(direction), exp(-4.0 * max(direction.y, 0.0)));
    light *= 1.0 + 0.35 * max(direction.y, -0.6) * float(direction.y < 0.0); // beyond the world's edge
    float fromSun = 1.0 - dot(direction, SUN);
    light += SUN_LIGHT * (0.0006 / (fromSun + 0.0012) + 4.0 * (1.0 - smoothstep(0.00005, 0.00009, fromSun)));
    colour = display(light);
    // Half a step of noise hides the bands of an 8-bit gradient.
    colour.rgb += (fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698))) - 0.5) / 255.0;
    note = uvec4(0, 0, 0, VERDICT_SKY);
}
