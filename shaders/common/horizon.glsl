// Reading the horizon map, which horizon/build.comp makes. It needs frame.glsl and daylight.glsl.
//
// Each layer is a window round the camera that wraps, with texels twice as large as those of the layer before. A texel holds how far
// above the ground the shadow begins (x) and is complete (y), in texels; the share of the sky (z); and the ground's height (w).

layout(set = 0, binding = 2) uniform sampler2DArray horizonMap;

vec2 mountainLightOn(float level, vec3 p) {
    Horizon h = daylight.horizon;
    float scale = intBitsToFloat(127 - int(level) << 23); // 2^-level
    vec4 texel = textureLod(horizonMap, vec3((p.xz + daylight.camera) * h.perMetre * scale + h.halfTexel, level), 0.0);
    // A gully that is too small for this level is lit as its rim is. So is what only the rounding of a half float puts above it.
    float metres = max(p.y - h.middleHeight - (texel.w + 0.0005) * h.halfRelief, 0.0);
    float sun = smoothstep(min(texel.x, texel.y) - h.softness, texel.x + h.softness, metres * h.perTexel * scale);
    return level < h.levels ? vec2(sun, mix(texel.z, 1.0, metres / (metres + 300.0))) : vec2(1.0);
}

// The shares of the sun (x) and of the sky (y) that the terrain leaves to a point on or above it.
vec2 mountainLight(vec3 p) {
    // Height counts for less, since the windows lie under the camera however high it is.
    float away = length((p - daylight.horizon.focus) * vec3(1.0, 0.4, 1.0)) * daylight.horizon.perRadius;
    // A float's bits are its logarithm, with straight lines between the powers of two.
    float lod = clamp(float(floatBitsToInt(away)) / 8388608.0 - 126.0, daylight.horizon.finest, daylight.horizon.levels), level = floor(lod);
    float share = 1.0 - smoothstep(HIGH ? 0.3 : 0.6, 1.0, lod - level);
    // A loop, because a software driver takes both sides of a branch.
    vec2 light = vec2(0.0);
    for (float left = 1.0; left > 0.0; left -= share, share = left, level++) light += share * mountainLightOn(level, p);
    return light;
}
