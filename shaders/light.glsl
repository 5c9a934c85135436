// Sun, sky and haze, in linear light, and the way from there to the screen.

const vec3 SUN = vec3(-0.5657, 0.6, 0.5657); // towards it: south-west, 37 degrees up
const vec3 SUN_LIGHT = vec3(2.05, 1.86, 1.58);
const vec3 SKY_LIGHT = vec3(0.42, 0.52, 0.72);
const vec3 BOUNCE_LIGHT = vec3(0.26, 0.26, 0.21);

// sunward and upward are how far the surface faces the sun, from 0, and the sky, from -1.
vec3 shadeBy(vec3 albedo, float sunward, float upward, float openness) {
    vec3 ambient = mix(BOUNCE_LIGHT, SKY_LIGHT, upward * 0.5 + 0.5);
    return albedo * (SUN_LIGHT * sunward * (0.4 + 0.6 * openness) + ambient * openness);
}

vec3 shade(vec3 albedo, vec3 normal, float openness) {
    return shadeBy(albedo, max(dot(normal, SUN), 0.0), normal.y, openness);
}

// Instances differ a little in brightness, so that a wood does not look stamped.
float tint(float random) {
    return 0.86 + 0.28 * random;
}

// The colour of deep air in a direction: the horizon's, warmer towards the sun.
vec3 hazeColour(vec3 direction) {
    float toSun = max(dot(direction, SUN), 0.0);
    toSun *= toSun;
    return vec3(0.56, 0.70, 0.92) + vec3(0.42, 0.26, 0.06) * toSun * toSun;
}

// What the air does to the light from p: how much of it is replaced (a), and by what (rgb, premultiplied).
vec4 haze(vec3 p) {
    const float SCALE_HEIGHT = 2500.0;
    float range = max(length(p), 1e-3);
    // Density at the two ends and the middle of the ray: Simpson's rule.
    vec3 heights = max(frame.height - frame.hazeBase + p.y * vec3(0.0, 0.5, 1.0), 0.0);
    float density = dot(exp(-heights / SCALE_HEIGHT), vec3(1.0, 4.0, 1.0) / 6.0);
    float amount = 1.0 - exp(-range * density / frame.hazeRange);
    // Thin haze is bluer than thick.
    return vec4(hazeColour(p / range) * mix(vec3(0.55, 0.72, 1.0), vec3(1.0), amount) * amount, amount);
}

vec3 encodeSRGB(vec3 c) {
    return mix(c * 12.92, 1.055 * pow(max(c, 1e-6), vec3(1.0 / 2.4)) - 0.055, step(0.0031308, c));
}

// A cubic that is within 0.002 of the true curve.
vec3 decodeSRGB(vec3 c) {
    return c * (c * (c * 0.3053 + 0.6822) + 0.0125);
}

// A shoulder that leaves mid tones nearly alone and keeps sunlit snow from clipping.
vec4 display(vec3 light) {
    return vec4(encodeSRGB(light * inversesqrt(0.75 + light * light)), 1.0);
}

// Colours for levels, mips and cells in the debugging views.
vec3 palette(float i) {
    return 0.32 + 0.3 * cos(6.2832 * (i * 0.27 + vec3(0.0, 0.33, 0.67)));
}

vec3 verdictColour(bool sharp) {
    return sharp ? vec3(0.05, 0.35, 0.08) : vec3(0.7, 0.03, 0.02);
}

vec3 cellColour(ivec2 cell) {
    return palette(float((cell.x + 2 * cell.y) & 7));
}
