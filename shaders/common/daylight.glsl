// The light of the time of day, and where the camera is in it. The colours are those of sky.Light in internal/render/sky.
#ifndef DAYLIGHT_GLSL
#define DAYLIGHT_GLSL

// How to read the horizon map: see horizon.glsl.
struct Horizon {
    vec2 perMetre; float halfTexel; // texture coordinates on its finest level
    float softness;                 // texels of height over which a shadow's edge is blurred
    vec3 focus; float perRadius;    // the middle of its windows, and 1 / the metres round that which the finest shows
    float finest, levels;           // the first that is shown, with a fraction while one fades in, and their number
    float perTexel;                 // 1 / the metres of the finest
    float middleHeight, halfRelief; // the ground's range, from the camera
};

layout(set = 0, binding = 1) uniform Daylight {
    vec3 sunLight;   float night;   // from 0 to 1
    vec3 skyLight;   float skyline; // the sine of the horizon's elevation in the air table
    vec3 bounceLight;
    vec3 cloudLight;
    vec3 glowLight;
    vec2 sunAzimuth;  // the true sun's, also at night, as a unit vector in x and z
    vec2 cloudOffset; // the camera's place in the clouds' texture
    vec3 sun;
    vec3 sunRight;   float hasShadows;  // the shadow map's axes are these two and the sun
    vec3 sunUp;      float seconds;     // that the water has been moving, modulo WAVE_SECONDS
    vec4 cascades[CASCADES];            // each one's middle along those axes, and its texel, in metres
    vec2 camera;     // metres from the world's corner
    vec2 nearby;     // the same modulo 1024, which is exact enough for ripples anywhere
    float water;     // its level above the camera; far below everything in a world without
    float cloudBase; // above the camera
    Horizon horizon;
} daylight;

// At night these are the moon's.
#define SUN daylight.sun // the unit vector towards it
#define SUN_LIGHT daylight.sunLight

#define SKY_LIGHT daylight.skyLight
#define BOUNCE_LIGHT daylight.bounceLight

// A point along the shadow map's axes, in metres.
vec3 fromSun(vec3 p) { return vec3(dot(p, daylight.sunRight), dot(p, daylight.sunUp), dot(p, SUN)); }

// The same in a cascade, which reaches from -1 to 1 along each.
vec3 inCascade(vec3 seen, vec4 cascade) {
    return (seen - cascade.xyz) / (0.5 * cascade.w * vec3(CASCADE_WIDTH, CASCADE_HEIGHT, CASCADE_DEPTH));
}
#endif
