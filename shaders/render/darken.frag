#version 460
// Takes from each pixel the light that the occlusion pass has found to be hidden.
#include "common/frame.glsl"
#include "common/light.glsl"
#include "render/screen.glsl"
#include "render/occluded.glsl"

layout(location = 0) out vec4 colour;

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    vec4 pixel = texelFetch(picture, at, 0);
    float depth = texelFetch(depths, at, 0).r;
    vec3 hidden = hiddenAt(at, depth), p = pointAt(gl_FragCoord.xy, depth);
    vec4 air = hazeAlong(normalize(p), length(p));

    // The share was the green's. The sun has more of the red, and less of the blue.
    float share = sunShareIn(pixel.a);
    vec3 sun = share * (SUN_LIGHT + 1e-4) / (SUN_LIGHT.g + 1e-4), ambient = (1.0 - share) * SKY_LIGHT / SKY_LIGHT.g;
    vec3 kept = (sun * (1.0 - hidden.x) * (1.0 - 0.25 * hidden.y) + ambient * (1.0 - hidden.y)) / (sun + ambient);
    vec3 light = pixel.rgb;
    if (depth > 0.0 && pixel.a != ALPHA_OF_GLOW) light -= max(light - air.rgb, 0.0) * (1.0 - kept);
    light = max(light - hazeLost(air, hidden.z), 0.0);
    colour = vec4(dithered(light, gl_FragCoord.xy), 1.0);
}
