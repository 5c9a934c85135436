#version 460
// Temporal anti-aliasing, after Karis, "High Quality Temporal Supersampling" (2014), with Salvi's variance clipping (2016).
// Each frame samples another place in its pixels. This pass adds those samples to the history of the same surface, which it finds
// by the surface's motion. The result may have more pixels than the frame, which upscales it.
//
// It blends the colours that the screen is sent, so that one bright sample cannot outweigh the rest. Its alpha is the weight
// that a pixel has gathered, over MOST_SAMPLES, or 0 on a moving instance.
#include "common/frame.glsl"
#include "common/light.glsl"
#include "render/screen.glsl"
#include "render/temporal.glsl"

layout(location = 0) out vec4 colour;

const float MOST_SAMPLES = 16.0;

vec3 toYCoCg(vec3 c) { return vec3(dot(c, vec3(0.25, 0.5, 0.25)), 0.5 * (c.r - c.b), 0.5 * c.g - 0.25 * (c.r + c.b)); }

vec3 fromYCoCg(vec3 c) { return vec3(c.x + c.y - c.z, c.x + c.z, c.x - c.y - c.z); }

// A Catmull-Rom filter in five bilinear taps. A plain bilinear one would blur the history more in every frame.
vec3 readHistory(vec2 uv, vec2 size) {
    vec2 centre = floor(uv * size - 0.5) + 0.5, f = uv * size - centre;
    vec2 first = f * (f * (1.0 - 0.5 * f) - 0.5), last = 0.5 * f * f * (f - 1.0), middle = 1.0 - first - last;
    vec2 at = (centre + f * (0.5 + f * (2.0 - 1.5 * f)) / middle) / size, low = (centre - 1.0) / size, high = (centre + 2.0) / size;
    vec4 sum = vec4(textureLod(history, at, 0.0).rgb, 1.0) * (middle.x * middle.y) +
        vec4(textureLod(history, vec2(low.x, at.y), 0.0).rgb, 1.0) * (first.x * middle.y) +
        vec4(textureLod(history, vec2(high.x, at.y), 0.0).rgb, 1.0) * (last.x * middle.y) +
        vec4(textureLod(history, vec2(at.x, low.y), 0.0).rgb, 1.0) * (middle.x * first.y) +
        vec4(textureLod(history, vec2(at.x, high.y), 0.0).rgb, 1.0) * (middle.x * last.y);
    return sum.rgb / sum.a;
}

void main() {
    ivec2 pixels = textureSize(depths, 0);
    vec2 size = vec2(textureSize(history, 0)), uv = gl_FragCoord.xy / size, scale = size / vec2(pixels);
    vec2 place = (uv + 0.5 * frame.jitter) * vec2(pixels); // of this pixel's middle in the jittered frame

    // The samples round it, weighted by how near they lie, and their spread.
    vec4 fresh = vec4(0.0);
    vec3 mean = vec3(0.0), squares = vec3(0.0);
    for (int i = 0; i < 9; i++) {
        ivec2 at = clamp(ivec2(place) + ivec2(i % 3, i / 3) - 1, ivec2(0), pixels - 1);
        vec3 c = toYCoCg(min(display(texelFetch(shaded, at, 0).rgb).rgb, 1.0));
        vec2 off = (vec2(at) + 0.5 - place) * scale;
        float weight = 1.0 / (1.0 + dot(off, off));
        weight *= weight;
        fresh += vec4(c, 1.0) * (weight * weight);
        mean += c / 9.0;
        squares += c * c / 9.0;
    }

    // An edge moves with what is in front, so the motion is that of the nearest of four samples.
    vec4 depth = textureGather(depths, place / vec2(pixels));
    vec3 upper = depth.z > depth.w ? vec3(0.5, -0.5, depth.z) : vec3(-0.5, -0.5, depth.w), lower = depth.y > depth.x ? vec3(0.5, 0.5, depth.y) : vec3(-0.5, 0.5, depth.x);
    vec3 nearest = upper.z > lower.z ? upper : lower;
    vec3 motion = texelFetch(picture, clamp(ivec2(place + nearest.xy), ivec2(0), pixels - 1), 0).xyz * before.movers;
    vec2 was = mix(placeBefore(rayThrough(2.0 * uv - 1.0) + before.moved * (nearest.z / frame.nearPlane)), uv + motion.xy, motion.z);

    // The history is worth less the more often it has been resampled. Where a moving instance was, it is worth nothing to what
    // that has uncovered.
    vec4 counts = textureGather(history, was, 3) * MOST_SAMPLES;
    float travel = length((was - uv) * size), count = mix(min(min(counts.x, counts.y), min(counts.z, counts.w)), 5.0, motion.z);
    count = mix(min(count, mix(before.kept, 5.0, min(travel / 3.0, 1.0))), texelFetch(history, ivec2(gl_FragCoord.xy), 0).a * MOST_SAMPLES, before.still);
    count = min(count, before.kept) * float(was == clamp(was, 0.0, 1.0));

    // A history that lies outside the spread of the new samples shows something else, and is drawn in towards them.
    vec3 old = toYCoCg(readHistory(was, size)) - mean;
    vec3 spread = sqrt(max(squares - mean * mean, 0.0)) * mix(1.6, 1.0, min(travel, 1.0)) + 0.004 + before.still, outside = abs(old) / spread;
    old = mean + old / max(max(outside.x, outside.y), max(outside.z, 1.0));

    // Rounding at random keeps small changes from being lost in eight bits.
    vec3 blended = fromYCoCg((old * count + fresh.rgb) / (count + fresh.a)) + (fract(scatterAt(gl_FragCoord.xy) + frame.phase) - 0.5) / 255.0;
    colour = vec4(blended, (count + fresh.a) / MOST_SAMPLES * (1.0 - motion.z));
}
