#version 460
// Adds to the water's pixels what they mirror: the sun, the sky, and whatever else is in the picture. Near the shore it adds foam.
#include "common/frame.glsl"
#include "common/light.glsl"
#include "render/screen.glsl"
#include "common/water.glsl"
#include "render/occluded.glsl"

layout(location = 0) out vec4 colour;

// The slope of the ripples (xy), and the mean square of those too small for the pixel to show (z).
vec3 ripples(vec2 p, float pixel) {
    float breeze = 0.25 + smoothstep(0.3, 0.8, smoothNoise((p + daylight.camera) / vec2(170.0, 60.0)));
    mat2 turned = mat2(0.25, 0.0, 0.0, 0.5);
    vec3 sum = vec3(0.0);
    float metres = 3.0;
    for (int i = 0; i < 5; i++, turned = OCTAVE * turned, metres /= 2.236) {
        vec2 slope = noiseAndSlope(drift(turned * (p + daylight.nearby), vec2(2 - i, 1 + i))).yz * turned * metres;
        float seen = clamp(metres / pixel - 0.5, 0.0, 1.0), steep = 0.03 * breeze;
        sum += vec3(slope * (steep * seen), steep * steep * (1.0 - seen));
    }
    return sum;
}

// Follows a ray across the picture, from p to where it vanishes or leaves. Returns the light that it meets, and how far
// that can be trusted.
vec4 trace(vec3 p, vec3 direction) {
    const int STEPS = 40, HALVINGS = 5;
    if (dot(direction, frame.forward) < 0.05) return vec4(0.0);
    vec3 from = onScreen(p), way = vec3(onScreen(direction).xy, 0.0) - from;
    vec2 room = abs(step(0.0, way.xy) - from.xy) / max(abs(way.xy), 1e-6);
    way *= min(min(room.x, room.y), 1.0);

    float before = 0.0, after = -1.0;
    for (int i = 1; i <= STEPS && after < 0.0; i++) {
        float t = float(i) / float(STEPS), depth = depthAt(from.xy + way.xy * t);
        // What is much nearer than the last step is something that the ray passes behind.
        if (depth > from.z + way.z * t && depth < 1.25 * (from.z + way.z * before)) after = t; else before = t;
    }
    if (after < 0.0) return vec4(0.0);
    for (int i = 0; i < HALVINGS; i++) {
        float t = 0.5 * (before + after);
        if (depthAt(from.xy + way.xy * t) > from.z + way.z * t) after = t; else before = t;
    }
    vec2 uv = from.xy + way.xy * after;
    // Water does not mirror water. A ray that leaves the picture at once takes steps of less than a pixel, and meets its own start.
    if (waterIn(texelFetch(picture, min(ivec2(2.0 * uv / frame.perPixel), textureSize(picture, 0) - 1), 0).a) > 0.0) return vec4(0.0);
    vec3 met = pointAt(2.0 * uv / frame.perPixel, depthAt(uv));
    vec3 light = textureLod(picture, uv, 0.0).rgb - hazeLost(hazeAlong(normalize(met), length(met)), textureLod(occlusion, uv, 0.0).z);
    return vec4(clamp(light, 0.0, 4.0), smoothstep(0.0, 0.08, uv.y));
}

// The share of the water that foam covers. It comes and goes with the waves.
float foamAt(vec2 p, float surf, float range) {
    vec2 at = p + daylight.nearby;
    float lap = sin(6.2832 * (daylight.seconds / 4.0 + 1.5 * smoothNoise(at * 0.25)));
    float lace = 0.6 * smoothNoise(drift(at * 4.0, vec2(1.0, 0.0))) + 0.4 * smoothNoise(drift(OCTAVE * at * 8.0, vec2(0.0, -2.0)));
    return 0.7 * clamp(1.5 - range * 6.0 / frame.focal, 0.0, 1.0) * smoothstep(0.0, 0.35, 0.8 * lace - 0.2 - 0.8 * surf - 0.12 * lap);
}

void main() {
    vec4 pixel = texelFetch(picture, ivec2(gl_FragCoord.xy), 0);
    float water = waterIn(pixel.a);
    if (water == 0.0) discard;
    float depth = texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r;
    vec3 p = pointAt(gl_FragCoord.xy, depth);
    float range = length(p);
    vec3 toEye = -p / range;

    // A pixel covers a long strip of level water. Ripples as long as the mean of its two sides still read as ripples.
    vec3 waves = ripples(p.xz, range / frame.focal * inversesqrt(max(toEye.y, 1e-3)));
    vec3 normal = normalize(vec3(-waves.x, 1.0, -waves.y)), mirrored = reflect(-toEye, normal);
    mirrored = normalize(vec3(mirrored.x, max(mirrored.y, 0.3 * toEye.y) + 0.25 * sqrt(waves.z), mirrored.z));
    vec4 met = trace(p, mirrored);
    vec3 seen = mix(cloudySky(p, mirrored), met.rgb, met.a);

    vec3 halfway = normalize(SUN + toEye);
    vec2 tilt = halfway.xz / halfway.y + waves.xy;
    float spread = 0.0004 + 2.0 * waves.z;
    vec2 land = landLight(unbend(p));
    seen += SUN_LIGHT * (land.x * 0.05 / spread * exp(-dot(tilt, tilt) / spread));

    vec4 air = hazeAlong(-toEye, range);
    float cover = min(water, 1.0), foam = foamAt(p.xz, max(water - 1.0, 0.0) / 3.0, range);
    vec3 light = mix(pixel.rgb, seen * (1.0 - air.a) + air.rgb, cover * waterMirrors(dot(normal, toEye)));
    light = mix(light, 0.62 * total(illuminate(vec3(0.0, 1.0, 0.0), 1.0, land)), cover * foam);
    light = max(light - hazeLost(air, hiddenAt(ivec2(gl_FragCoord.xy), depth).z), 0.0);
    colour = vec4(dithered(light, gl_FragCoord.xy), 1.0);
}
