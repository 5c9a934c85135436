#version 460
// Makes the air table. One thread follows a ray from the camera through all the slices. internal/render/sky has the same
// atmosphere for the CPU. Lengths are in kilometres.
#include "common/constants.glsl"
#include "common/slices.glsl"

layout(local_size_x = AIR_GROUP, local_size_y = AIR_GROUP) in;

layout(set = 0, binding = 0) uniform sampler2D sunlight;
layout(set = 0, binding = 1, rgba16f) uniform writeonly image2D table;

layout(push_constant) uniform Air {
    vec3 exposure;
    float sunSine;  // of its elevation
    float altitude; // the camera's
    float skyline;  // the sine of the horizon's elevation
};

vec3 readSunlight(float sine, float height, int firstRow, int rows) {
    vec2 at = vec2(0.5 + 0.5 * sign(sine) * sqrt(abs(sine)), sqrt(min(height / AIR_HEIGHT, 1.0))) * vec2(SUNLIGHT_COLUMNS - 1, rows - 1);
    vec3 root = textureLod(sunlight, (at + vec2(0, firstRow) + 0.5) / vec2(SUNLIGHT_COLUMNS, TRANSMITTANCE_ROWS + SCATTERED_ROWS), 0.0).rgb;
    return root * root * root * root;
}

void main() {
    const int STEPS = 2; // in each slice
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    vec2 at = vec2(texel) / vec2(AIR_COLUMNS - 1, AIR_ROWS - 1) * vec2(1.0, 2.0) - vec2(0.0, 1.0);
    float rise = max(skyline + at.y * abs(at.y) * (1.0 - skyline), -1.0), sunward = 1.0 - 2.0 * at.x * at.x;
    float cosine = rise * sunSine + sunward * sqrt(max((1.0 - rise * rise) * (1.0 - sunSine * sunSine), 0.0));
    const float G = MIE_ASYMMETRY;
    float rayleighPhase = 3.0 / 16.0 * (1.0 + cosine * cosine), miePhase = 0.25 * (1.0 - G * G) / pow(1.0 + G * G - 2.0 * G * cosine, 1.5);

    // A ray that meets the ground goes on through the thickest air, so that land at any height has its haze.
    float start = EARTH_RADIUS + altitude, from = 0.0;
    vec3 light = vec3(0.0), transmittance = vec3(1.0);
    imageStore(table, texel, vec4(0.0));
    for (int i = 1; i <= STEPS * (AIR_SLICES - 1); i++) {
        float share = float(i) / float(STEPS * (AIR_SLICES - 2)), reach = hazeReach(rise, skyline);
        float to = share <= 1.0 ? reach * pow(share, 4.0) : mix(reach, AIR_REACH, (share - 1.0) * float(AIR_SLICES - 2)), middle = 0.5 * (from + to);
        float radius = sqrt(max(start * start + middle * (middle + 2.0 * start * rise), 1.0)), height = max(radius - EARTH_RADIUS, 0.0);
        float sine = clamp((start * sunSine + middle * cosine) / radius, -1.0, 1.0), haze = exp(-height / MIE_HEIGHT);
        vec3 rayleigh = vec3(RAYLEIGH_RED, RAYLEIGH_GREEN, RAYLEIGH_BLUE) * exp(-height / RAYLEIGH_HEIGHT);
        vec3 ozone = vec3(OZONE_RED, OZONE_GREEN, OZONE_BLUE) * max(1.0 - abs(height - OZONE_ALTITUDE) / OZONE_HALF_WIDTH, 0.0);
        vec3 extinction = rayleigh + ozone + haze * MIE_EXTINCTION + 1e-9, depth = extinction * (to - from);
        vec3 scattered = (rayleigh * rayleighPhase + haze * MIE_SCATTERING * miePhase) * readSunlight(sine, height, 0, TRANSMITTANCE_ROWS) +
            (rayleigh + haze * MIE_SCATTERING) * readSunlight(sine, height, TRANSMITTANCE_ROWS, SCATTERED_ROWS);
        // The series keeps its digits where a step is very thin.
        vec3 lost = mix(1.0 - exp(-depth), depth - 0.5 * depth * depth, lessThan(depth, vec3(0.01)));
        light += transmittance * scattered * lost / extinction;
        transmittance -= transmittance * lost;
        from = to;
        if (i % STEPS == 0) imageStore(table, texel + ivec2(i / STEPS * AIR_COLUMNS, 0), vec4(min(light * exposure, 500.0), 1.0 - transmittance.g));
    }
}
