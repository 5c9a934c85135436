// The world's own materials: pictures that repeat, blended by their weights. See vt/splat.go. It needs compose.glsl and detail.glsl.

layout(set = 0, binding = 6) uniform sampler2DArray colourPictures;
layout(set = 0, binding = 7) uniform sampler2DArray normalPictures;
layout(set = 0, binding = 8) uniform sampler2DArray roughnessPictures;

const float DEFAULT_ROUGHNESS = 0.85;

// Sums over the materials at a texel, each times its weight.
struct Splatted {
    float weight, contrast;
    vec3 colour, mean; // in sRGB, as the cooker mixes them
    vec2 slope;    // across the pictures, and up them
    float surface; // see surface.glsl
};

// at is in the source's texels.
float weightAt(Job job, Splat s, vec2 at) {
    at = 0.5 * at + 1.5 - vec2(job.firstWeight);
    ivec2 first = clamp(ivec2(floor(at)), 0, job.weightSide - 2);
    vec2 f = clamp(at - vec2(first), 0.0, 1.0);
    ivec4 places = s.weights + first.y * job.weightSide + first.x + ivec4(0, 1, job.weightSide, job.weightSide + 1);
    uvec4 words = uvec4(weights[places.x >> 2], weights[places.y >> 2], weights[places.z >> 2], weights[places.w >> 2]);
    vec4 corners = vec4(words >> 8 * (places & 3) & 255u) / 255.0;
    return mix(mix(corners.x, corners.y, f.x), mix(corners.z, corners.w, f.x), f.y);
}

// Which copy of the pictures shows at a place, in repeats. It wanders from 0 to SHUFFLE_COPIES, and each copy is shifted by another amount.
// The cooker paints the same into the baked levels: see internal/cook/input/paint/pattern.go.
float copyAt(vec2 uv) {
    vec2 f = fract(0.5 * uv), t = f * f * (3.0 - 2.0 * f);
    uvec4 cell = uvec4(ivec2(floor(0.5 * uv)).xxyy + ivec4(0, 1, 0, 1)) % uint(SHUFFLE_PERIOD / 2);
    vec4 corners;
    for (int i = 0; i < 4; i++) corners[i] = float(scramble((cell[i & 1] | cell[2 + (i >> 1)] << 16) * 0x9e3779b1u) >> 24) / 255.0;
    return float(SHUFFLE_COPIES) * mix(mix(corners.x, corners.y, t.x), mix(corners.z, corners.w, t.x), t.y);
}

// metres is from the page's corner. On a cliff, along is the axis on the map that runs along it, 0 or 1; elsewhere it is -1. blur is
// the mips by which a cliff's texels are larger.
Splatted splat(Job job, vec2 at, vec2 metres, int along, float height, float blur) {
    Splatted sum = Splatted(0.0, 0.0, vec3(0.0), vec3(0.0), vec2(0.0), 0.0);
    for (int i = job.splats; i < job.splatsEnd; i++) {
        Splat s = splats[i];
        float weight = weightAt(job, s, at);
        if (weight <= 0.0) continue;
        vec2 uv = s.phase.xy + metres * vec2(s.perWidth, s.perDepth);
        if (along >= 0) uv = vec2(along == 0 ? uv.x : s.phase.z + metres.y * s.perWidth, -height * s.perDepth);
        vec3 mip = clamp(s.mip + blur, s.finest, s.coarsest), mean = toLight(unpackUnorm4x8(s.mean).rgb), colour = vec3(0.0);
        vec2 tilt = vec2(0.0);
        float roughness = 0.0, copy = copyAt(uv), next = smoothstep(0.3, 0.7, fract(copy));

        // The pictures as they repeat, and the two nearest of the shifted copies.
        float shuffle = mix(s.shuffle, s.steepShuffle, min(blur, 1.0));
        vec3 shares = vec3(1.0 - shuffle, shuffle * (1.0 - next), shuffle * next);
        for (int tap = 0; tap < (shuffle > 0.0 ? 3 : 1); tap++) {
            vec2 place = fract(uv) + (tap == 0 ? vec2(0.0) : (floor(copy) + float(tap)) * vec2(SHUFFLE_EAST, SHUFFLE_SOUTH));
            colour += shares[tap] * (s.pictures.x < 0 ? mean : textureLod(colourPictures, vec3(place, s.pictures.x), mip.x).rgb);
            if (s.pictures.y >= 0) tilt += shares[tap] * (2.0 * textureLod(normalPictures, vec3(place, s.pictures.y), mip.y).rg - 1.0);
            roughness += shares[tap] * (s.pictures.z < 0 ? DEFAULT_ROUGHNESS : textureLod(roughnessPictures, vec3(place, s.pictures.z), mip.z).r);
        }
        sum.weight += weight;
        sum.colour += weight * toSRGB(mix(mean, colour, s.contrast));
        sum.mean += weight * unpackUnorm4x8(s.mean).rgb;
        sum.contrast += weight * s.contrast;
        sum.slope -= weight * s.contrast * tilt * inversesqrt(max(1.0 - dot(tilt, tilt), 0.1));
        sum.surface += weight * surfaceOf(roughness, s.layer < 0 ? 0.0 : materials[s.layer].cover);
    }
    return sum;
}
