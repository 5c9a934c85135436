// How plants are lit. Models and impostors share this, so that they match under any sun. It needs light.glsl.

// From 0 for bark and stone to 1 for leaves, which lack blue and have no more red than green. Their colour tells them apart
// on an impostor as well as on a model.
float leafiness(vec3 albedo) { return clamp(2.0 - (1.25 * albedo.b + 0.75 * albedo.r) / max(albedo.g, 1e-4), 0.0, 1.0); }

// How far a surface faces the sun, from the cosine of its normal. scatter widens that for the mean of many small faces, some of
// which face the sun whichever way the mean points.
float sunwardShare(float facing, float scatter) { return 0.5 * (facing + sqrt(facing * facing + scatter)); }

// The light that leaves a surface, and the sun's share of it.
struct Shaded {
    vec3 light;
    float sunShare;
};

// A point of a plant or an impostor. Its directions may be in any frame.
struct PlantPoint {
    vec3 albedo;
    vec3 normal; // shorter than 1 if it is the mean of many
    float openness;
    float random; // of the whole plant, from 0 to 1
    float leaf;   // its leafiness; 0 on what is no plant
};

// against is the cosine between the line of sight and the way to the sun.
Shaded shadePlant(PlantPoint p, vec3 toSun, vec3 toSky, float against, vec2 land) {
    float facing = dot(p.normal, toSun), openness = p.openness, scatter = 0.25 * max(1.0 - dot(p.normal, p.normal), 0.0);
    vec3 albedo = p.albedo * tint(p.random), through = vec3(0.0);
    if (HIGH) {
        // Trees differ in hue, from a bluish green to a yellowish one.
        albedo *= 1.0 + p.leaf * (fract(p.random * 37.0 + 0.002) - 0.5) * vec3(0.34, 0.04, -0.25);
        scatter += 0.1 * p.leaf;
        openness *= mix(1.0, 0.55 + 0.45 * openness, p.leaf);
        // A leaf passes on a yellower light than it reflects, and most of it forwards. Deep in a crown little of that is left.
        float forwards = max(against, 0.0), behind = clamp(0.6 - 0.6 * facing, 0.0, 1.0);
        forwards *= forwards;
        through = SUN_LIGHT * vec3(1.35, 1.25, 0.45) * (p.leaf * land.x * openness * behind * (0.25 + 0.9 * forwards * forwards));
    }
    Light lit = illuminateBy(sunwardShare(facing, scatter), dot(p.normal, toSky), openness, land);
    vec3 light = total(lit) + through;
    return Shaded(albedo * light, (SUN_LIGHT.g * lit.sun + through.g) / max(light.g, 1e-6));
}
