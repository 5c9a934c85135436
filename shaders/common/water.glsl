// Water is terrain: the cooker raises the ground to the water's level, and paints it by its depth. So it streams, and
// has levels of detail, like any other ground, and needs no second surface. It needs light.glsl.

// Schlick's fit to the share of light that a surface mirrors, given that share head on.
float fresnel(float headOn, float cosine) {
    float grazing = 1.0 - clamp(cosine, 0.0, 1.0), squared = grazing * grazing;
    return headOn + (1.0 - headOn) * squared * squared * grazing;
}

// Waves too small to see turn their faces to the eye, so water is never a full mirror.
float waterMirrors(float cosine) { return fresnel(0.025, 0.07 + 0.93 * cosine); }

// What water mirrors at low quality: the sky, from as high up as those waves show it.
vec3 stillMirror(vec3 toEye) { return SKY_LIGHT * mix(vec3(0.95, 1.05, 1.1), vec3(0.2, 0.34, 0.52), min(2.5 * abs(toEye.y), 1.0)); }

// Where a pattern of so many cells to the metre has drifted to. It has come a whole number of periods in WAVE_SECONDS.
vec2 drift(vec2 cells, vec2 quartersPerSecond) { return cells + quartersPerSecond * (daylight.seconds * 256.0 / float(WAVE_SECONDS)); }

struct Shore {
    vec3 albedo;
    float water; // the share of the pixel that is water
    float surf;  // how far out it lies, from 0 at the shoreline to 1 beyond the surf
};

// The paint's blueness rises smoothly from the beach into the deep. A threshold on it, as on a distance field, gives a
// shoreline that is sharp however large a texel is. The height keeps other blue things dry.
Shore findShore(vec3 albedo, vec3 p, float range) {
    const float WATERLINE = 0.2;
    float blueness = (albedo.b - albedo.r) / (albedo.b + albedo.r + 0.004);
    float low = clamp(3.0 - (p.y - daylight.water) / (0.4 + range * 2.0 / frame.focal), 0.0, 1.0);
    float inward = blueness - WATERLINE, water = low * clamp((HIGH ? inward / (fwidth(inward) + 0.004) : 8.0 * inward) + 0.5, 0.0, 1.0);
    // The paint stands for water with the sky in it. Without that it is darker, and the deep more so.
    vec3 body = albedo * mix(vec3(0.85, 0.80, 0.62), vec3(0.42, 0.50, 0.46), clamp(3.0 * (blueness - 0.35), 0.0, 1.0));
    return Shore(mix(albedo, body, water), water, clamp(inward / 0.2, 0.0, 1.0));
}
