#version 460
// Takes from each pixel the light that the occlusion pass has found to be hidden.
#include "common/frame.glsl"
#include "common/light.glsl"
#include "render/screen.glsl"

layout(location = 0) out vec4 colour;

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy), from = at - occlusionCorner(), last = textureSize(occlusion, 0) - 1;
    vec4 pixel = texelFetch(picture, at, 0);
    float depth = texelFetch(depths, at, 0).r, log2Depth = log2(max(depth, 1e-9));

    // Of the four nearest samples, those at the pixel's own depth count most.
    vec2 between = 0.5 * vec2(from & 1);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 4; i++) {
        ivec2 corner = ivec2(i & 1, i >> 1);
        vec4 found = texelFetch(occlusion, clamp((from >> 1) + corner, ivec2(0), last), 0);
        vec2 near = abs(vec2(1 - corner) - between) + 0.02;
        float apart = found.z - log2Depth;
        sum += vec4(found.xyw, 1.0) * (near.x * near.y / (0.002 + apart * apart));
    }
    vec3 found = sum.xyz / sum.w;

    // The share was the green's. The sun has more of the red, and less of the blue.
    float share = sunShareIn(pixel.a);
    vec3 sun = share * (SUN_LIGHT + 1e-4) / (SUN_LIGHT.g + 1e-4), ambient = (1.0 - share) * SKY_LIGHT / SKY_LIGHT.g;
    vec3 kept = (sun * (1.0 - found.x) * (1.0 - 0.25 * found.y) + ambient * (1.0 - found.y)) / (sun + ambient);
    // The haze in front of the pixel stays. It has about the sky's colour.
    vec3 light = pixel.rgb, air = found.z * SKY_LIGHT / SKY_LIGHT.g;
    if (depth > 0.0 && pixel.a != ALPHA_OF_GLOW) light -= max(light - air, 0.0) * (1.0 - kept);
    colour = vec4(dithered(light, gl_FragCoord.xy), 1.0);
}
