// What the ground's shading shares with that of the blades which stand on it, so that the one can take over from the other.

// What a leaf lets through, against what it reflects. That light has passed more chlorophyll, and is yellower.
const vec3 TRANSMITTED = vec3(1.25, 1.2, 0.45);

// The sun that shines through grass towards the eye, for each unit of its albedo. It shows where the ground is seen at a slant.
vec3 backlight(vec3 toEye, vec3 ground) {
    float against = max(-dot(toEye, SUN), 0.0), slant = 1.0 - abs(dot(toEye, ground));
    return TRANSMITTED * (0.22 * against * against * slant);
}

// A factor on the albedo of grass at p, whose mean is 1: no meadow is equally lush all over. pixel is the metres that a pixel covers.
vec3 meadowTint(vec3 p, float pixel) {
    if (!HIGH) return vec3(1.0);
    vec2 near = OCTAVE * (p.xz + daylight.nearby) / 4.0, far = OCTAVE * (p.xz + daylight.camera) / 23.0;
    float dry = (smoothNoise(near) - 0.5) * (1.0 - smoothstep(0.3, 1.5, pixel)) + (smoothNoise(far + 0.4 * sin(far.yx * 2.0)) - 0.5) * (1.0 - smoothstep(1.0, 8.0, pixel));
    return 1.0 + dry * vec3(0.42, 0.22, 0.12);
}
