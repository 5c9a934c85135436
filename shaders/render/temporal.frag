#version 460
// Temporal anti-aliasing, after Karis, "High Quality Temporal Supersampling" (2014), with Salvi's variance clipping (2016).
// Each frame samples another place in its pixels. This pass adds those samples to the history of the same surface, which it finds
// by the surface's motion. The result may have more pixels than the frame, which upscales it.
//
// It blends the colours that the screen is sent, so that one bright sample cannot outweigh the rest.
#include "common/frame.glsl"
#include "common/light.glsl"
#include "render/screen.glsl"
#include "render/temporal.glsl"

layout(location = 0) out vec4 colour;

// The history's alpha has two bits, which say how long it has been gathering at that pixel. They are 0 on a moving instance.
layout(location = 1) out vec4 nextHistory;

// The samples that a history of each age counts for. With more it is steadier, but follows the light more slowly.
float samplesOfAge(float age) { return age * (1.0 + age * age); }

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
        float weight = 1.0 / (1.0 + 1.5 * dot(off, off));
        weight *= weight;
        fresh += vec4(c, 1.0) * (weight * weight);
        mean += c / 9.0;
        squares += c * c / 9.0;
    }

    // An edge moves with what is in front, so the motion is that of the nearest of four samples.
    vec4 depth = textureGather(depths, place / vec2(pixels));
    vec3 upper = depth.z > depth.w ? vec3(0.5, -0.5, depth.z) : vec3(-0.5, -0.5, depth.w), lower = depth.y > depth.x ? vec3(0.5, 0.5, depth.y) : vec3(-0.5, 0.5, depth.x);
    vec3 nearest = upper.z > lower.z ? upper : lower;
    vec3 motion = mix(vec3(0.0), texelFetch(picture, clamp(ivec2(place + nearest.xy), ivec2(0), pixels - 1), 0).xyz, bvec3(before.movers > 0.0));
    vec2 was = mix(placeBefore(rayThrough(2.0 * uv - 1.0) + before.moved * (nearest.z / frame.nearPlane)), uv + motion.xy, motion.z);

    // The history is worth less the more often it has been resampled. Where a moving instance was, it is worth nothing to what
    // that has uncovered.
    vec4 ages = textureGather(history, was, 3) * 3.0;
    float age = max(max(ages.x, ages.y), max(ages.z, ages.w)) * min(min(min(ages.x, ages.y), min(ages.z, ages.w)), 1.0);
    age = mix(age, 2.0, motion.z) * float(was == clamp(was, 0.0, 1.0)) * min(before.samples, 1.0);
    float travel = length((was - uv) * size), count = min(min(samplesOfAge(age), before.samples), 5.0 + 25.0 / (1.0 + travel * travel));
    // Blades of grass sway, and have no motion vectors.
    if (texelFetch(feedbackImage, min(ivec2(place), pixels - 1), 0).w == PIXEL_GRASS) count = min(count, 8.0);
    count = mix(count, before.samples, before.still);

    // A history that lies outside the spread of the new samples shows something else, and is drawn in towards them.
    vec3 remembered = readHistory(was, size), old = toYCoCg(remembered) - mean;
    vec3 spread = sqrt(max(squares - mean * mean, 0.0)) * mix(2.5, 1.1, min(travel, 1.0)) + 0.004 + before.still, outside = abs(old) / spread;
    old = mean + old / max(max(outside.x, outside.y), max(outside.z, 1.0));

    // Rounding at random keeps small changes from being lost in ten bits. Likewise a pixel ages by chance, ever more slowly.
    float random = fract(scatterAt(gl_FragCoord.xy) + frame.phase);
    colour = vec4(fromYCoCg((old * count + fresh.rgb) / (count + fresh.a)), 1.0);
    age = max(age + step(random, 1.0 / (1.0 + 3.0 * age * age)), 3.0 * before.still);
    nextHistory = vec4(colour.rgb + (random - 0.5) / 1023.0, age / 3.0 * (1.0 - motion.z));

    // Averaging softens the picture, and following the motion more so. What is shown gets back some of that contrast.
    vec3 around = vec3(0.0);
    for (int i = 0; i < 4; i++) around += 0.25 * textureLod(history, was + (vec2(i & 1, i >> 1) * 1.2 - 0.6) / size, 0.0).rgb;
    float sharpening = (0.8 - 0.2 * before.still) * min(count / 5.0, 1.0) / max(max(outside.x, outside.y), max(outside.z, 1.0));
    colour.rgb += clamp(remembered - around, -0.08, 0.08) * sharpening + (scatterAt(gl_FragCoord.xy) - 0.5) / 255.0;
}
