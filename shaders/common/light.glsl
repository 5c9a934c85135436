// How a surface is lit, in linear light, and the way from there to the screen. It needs frame.glsl.
#include "common/daylight.glsl"
#include "common/noise.glsl"
#include "common/air.glsl"
#include "common/clouds.glsl"
#include "common/horizon.glsl"

// The shares of the sun (x) and of the sky (y) that mountains and clouds leave to p.
vec2 landLight(vec3 p) {
    if (!DAYLIT) return vec2(1.0);
    vec2 land = mountainLight(p);
    if (HIGH) land.x *= cloudShadow(p);
    return land;
}

// The light that falls on a surface. The sun's part is kept apart for as long as a shadow may still take it away.
struct Light {
    float sun;
    vec3 ambient;
};

vec3 total(Light l) { return SUN_LIGHT * l.sun + l.ambient; }

float sunShare(Light l) { return SUN_LIGHT.g * l.sun / max(total(l).g, 1e-6); }

// sunward and upward are how far the surface faces the sun, from 0, and the sky, from -1. openness is the share of
// the sky that its own model leaves it. A slope that hides the sky gives back some light of its own.
Light illuminateBy(float sunward, float upward, float openness, vec2 land) {
    vec3 ambient = mix(BOUNCE_LIGHT * (0.6 + 0.4 * land.x), SKY_LIGHT, (upward * 0.5 + 0.5) * (0.3 + 0.7 * land.y)) + daylight.glowLight * sunward;
    return Light(sunward * land.x * (0.4 + 0.6 * openness), ambient * (0.15 + 0.85 * openness) * (0.45 + 0.55 * land.y));
}

Light illuminate(vec3 normal, float openness, vec2 land) {
    return illuminateBy(max(dot(normal, SUN), 0.0), normal.y, openness, land);
}

// What a surface that nothing overshadows gives back.
vec3 shade(vec3 albedo, vec3 normal, float openness) {
    return albedo * total(illuminate(normal, openness, vec2(1.0)));
}

// Instances differ a little in brightness, so that a wood does not look stamped.
float tint(float random) {
    return 0.86 + 0.28 * random;
}

vec3 encodeSRGB(vec3 c) {
    return mix(c * 12.92, 1.055 * pow(max(c, 1e-6), vec3(1.0 / 2.4)) - 0.055, step(0.0031308, c));
}

// A cubic that is within 0.002 of the true curve.
vec3 decodeSRGB(vec3 c) {
    return c * (c * (c * 0.3053 + 0.6822) + 0.0125);
}

vec3 decodeSRGBExactly(vec3 c) { return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), step(0.04045, c)); }

// The tone curve goes straight from light to what the screen is sent. It is as steep as sRGB in the mid tones, has a
// toe below them, and a shoulder that reaches white at 2.5, which is snow that faces the sun. Its inverse gives the
// light with which an unlit material shows its own colour.
const float TONE_GAIN = 1.21, TONE_MIDDLE = 0.42;

vec4 display(vec3 light) {
    light = max(light, 0.0);
    vec3 bent = sqrt(light * sqrt(light));
    return vec4(TONE_GAIN * bent / (bent + TONE_MIDDLE), 1.0);
}

vec3 undoDisplay(vec3 shown) { return pow(max(TONE_MIDDLE * shown / (TONE_GAIN - shown), 1e-9), vec3(4.0 / 3.0)); }

// The lit view is drawn as light, and a later pass takes it to the screen. The debug views go there at once.
vec3 toTarget(vec3 light) { return DAYLIT ? max(light, 0.0) : display(light).rgb; }

// Light beyond this looks no different, and a floating-point target holds 64 times as much.
const float BRIGHTEST = 1000.0;

// Hides the bands of a gradient in floats of 11, 11 and 10 bits.
vec3 dithered(vec3 light, vec2 pixel) { return light * (1.0 + (scatterAt(pixel) - 0.25) / vec3(64.0, 64.0, 32.0)); }

// A pixel of the main pass: the light that leaves a surface, seen through the air. At high quality its alpha tells the
// later passes about it. From 1 down to 0.5, more of that light is the sun's; from there down to 0, it is water.
vec4 finish(vec3 light, float sunShare, vec4 air) {
    return vec4(toTarget(light * (1.0 - air.a) + air.rgb), HIGH ? 1.0 - 0.49 * sunShare : 1.0);
}

// The alpha of what shines by itself, which nothing can shade.
const float ALPHA_OF_GLOW = 2.0;

// Water is 1 once it covers a pixel, and goes on to 4 at the outer edge of the surf.
float alphaOfWater(float water) { return 0.49 - 0.12 * water; }

float waterIn(float alpha) { return max((0.49 - alpha) / 0.12, 0.0); }

bool isWater(float alpha) { return alpha < 0.49; }

float sunShareIn(float alpha) { return alpha < 0.5 ? 0.0 : min((1.0 - alpha) / 0.49, 1.0); }
