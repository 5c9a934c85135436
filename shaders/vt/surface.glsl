// The third plane of a composed page has one number for a texel. Up to NATURAL_FROM the ground is made, as a road is, or is water, and
// the number is its roughness. Above that it is natural ground, and the number is its cover: 0 is bare rock or snow, 0.2 the stoniest,
// plants start at 0.35, and 1 is a meadow. So one channel does for both, and filtering across a road's edge gives a verge of gravel
// and then of thin grass.
const float NATURAL_FROM = 0.76, ROUGHEST = 0.7;

float surfaceOf(float roughness, float cover) { return cover > 0.0 ? mix(NATURAL_FROM, 1.0, cover) : ROUGHEST * min(roughness, 1.0); }

float roughnessOf(float surface) { return min(surface / ROUGHEST, 1.0); }

float coverOf(float surface) { return max(surface - NATURAL_FROM, 0.0) / (1.0 - NATURAL_FROM); }

// How much of the ground is rock, scree or snow, how thickly stones lie on it, and how thickly grass grows, each from 0 to 1.
float bareness(float surface) { return smoothstep(ROUGHEST, NATURAL_FROM, surface) * (1.0 - smoothstep(0.15, 0.5, coverOf(surface))); }
float stoniness(float surface) { return max(1.0 - abs(coverOf(surface) - 0.23) / 0.16, 0.0); }
float grassiness(float surface) { return smoothstep(0.35, 0.95, coverOf(surface)); }

// Baked pages have no such plane. What is green is taken for grass, what is blue for water, and the rest for bare ground.
float guessSurface(vec3 albedo) {
    float green = (albedo.g - albedo.b - 2.0 * max(albedo.r - albedo.g, 0.0)) / (albedo.g + 0.004);
    return mix(NATURAL_FROM, 1.0, smoothstep(0.15, 0.5, green)) - 0.1 * step(1.6 * albedo.r, albedo.b);
}
