// The one function through which every texture of an object is sampled. It needs table.glsl.
#include "common/frame.glsl"
#include "materials/pages.glsl"

// Where the device can index an array of images, all of them are bound at once. Elsewhere a draw has one for each map.
layout(constant_id = 4) const int IMAGES = MAP_COUNT;
layout(set = 2, binding = 2) uniform sampler2DArray images[IMAGES];

struct Texel {
    vec4 value;
    float ideal, shown; // mips; those of pages lie below 0
    bool sharp;
    Paged paged;
};

Texel flatTexel(vec4 value) { return Texel(value, 0.0, 0.0, true, NOT_PAGED); }

// perPixel is how uv changes along x and y. With coarse set, it keeps to the mips that are always resident.
//
// Mips are numbered as in the whole texture, however much of it is resident. Those between the layer's first and the
// finest may be on their way, and must not be touched.
Texel sampleTexture(int map, uint number, uvec2 place, uint sampling, vec2 uv, mat2 perPixel, bool coarse) {
    float side = float(TAIL_SIDE << (place.y & 255u)), tailMip = float(place.y & 255u);
    float layerMip = float(place.y >> 8 & 255u), finestMip = float(place.y >> 16);
    vec2 dx = perPixel[0] * side, dy = perPixel[1] * side;
    float ideal = 0.5 * log2(max(max(dot(dx, dx), dot(dy, dy)), 1.0));
    // Rounded so that subtracting layerMip is exact, and a texture looks the same in any class of layer.
    float shown = coarse ? max(round(ideal), tailMip) : max(floor(ideal * 256.0) / 256.0, finestMip);
    // On leaves the step from one mip to the next does not show, and a software driver reads one in half the time.
    if (PLANT && DAYLIT && !HIGH) shown = round(shown);

    // The one sampler repeats and filters. The other modes follow from moving the coordinates.
    uvec2 wrap = uvec2(sampling, sampling >> 8) & 255u;
    bool nearest = sampling >> 16 != 0u;
    if ((KIND & KIND_SAMPLERS) != 0) uv = mix(uv, 1.0 - abs(mod(uv, 2.0) - 1.0), equal(wrap, uvec2(WRAP_MIRROR)));
    Paged paged = NOT_PAGED;
    if (PAGED && !coarse) paged = samplePages(map, number, equal(wrap, uvec2(WRAP_REPEAT)), nearest, uv, perPixel);
    if ((KIND & KIND_SAMPLERS) != 0) {
        // A clamped edge is stretched over all that lies beyond it, and a small mip has the picture's inside in its edge.
        if (mix(uv, clamp(uv, 0.0, 1.0), equal(wrap, uvec2(WRAP_CLAMP))) != uv) shown = min(shown, tailMip);
        float texels = max(side * exp2(-ceil(shown)), 4.0);
        if (nearest && ideal == 0.0 && paged.ideal == 0.0) uv = (floor(uv * texels) + 0.5) / texels;
        uv = mix(clamp(uv, 0.5 / texels, 1.0 - 0.5 / texels), uv, equal(wrap, uvec2(WRAP_REPEAT)));
    }

    vec3 at = vec3(uv, place.x & 0xffffu);
    float mip = shown - layerMip;
    vec4 value = IMAGES > MAP_COUNT ? textureLod(images[place.x >> 16], at, mip)
        : map == 0 ? textureLod(images[0], at, mip)
        : map == 1 ? textureLod(images[1], at, mip)
        : map == 2 ? textureLod(images[2], at, mip) : textureLod(images[3], at, mip);
    bool sharp = finestMip <= floor(ideal) + 1.0;
    if (PAGED && paged.ideal < float(paged.levels)) {
        // As on the ground, at least half of the sample must come from within a level of the ideal one.
        bool mipsAreNear = paged.levels <= int(paged.ideal) + 1 && finestMip <= floor(ideal);
        sharp = paged.near + (mipsAreNear ? paged.left : 0.0) >= 0.5;
        value = paged.value + paged.left * value;
        if (paged.shown < paged.levels) shown = float(paged.shown - paged.levels);
    }
    return Texel(value, ideal, shown, sharp, paged);
}

// The alpha of the nearest texel in the largest mip that is always resident, of a colour map that repeats. A shadow map is filtered when
// it is read, and a software driver decodes one texel in a third of the time of four.
float tailAlpha(uvec2 place, vec2 uv) {
    ivec3 at = ivec3(ivec2(floor(uv * float(TAIL_SIDE))) & TAIL_SIDE - 1, place.x & 0xffffu);
    int mip = int(place.y & 255u) - int(place.y >> 8 & 255u);
    return IMAGES > MAP_COUNT ? texelFetch(images[place.x >> 16], at, mip).a : texelFetch(images[0], at, mip).a;
}

// One map of a material, at a vertex's coordinates. A map that it lacks is white.
Texel sampleMap(uint material, int map, vec2 uv, bool coarse) {
    if (!hasMap(map)) return flatTexel(vec4(1.0));
    uint sampling = 0u;
    // Taken before the transform: the oldest software driver reads no buffers for the pixels of a quad that lie outside the triangle.
    mat2 perPixel = mat2(dFdx(uv), dFdy(uv));
    if ((KIND & KIND_SAMPLERS) != 0) {
        sampling = materials[material].maps[map].sampling;
        vec3 toU = materials[material].maps[map].toU, toV = materials[material].maps[map].toV;
        uv = vec3(1.0, uv) * mat2x3(toU, toV);
        perPixel = mat2(toU.y, toV.y, toU.z, toV.z) * perPixel;
    }
    uint number = materials[material].maps[map].texture;
    return sampleTexture(map, number, places[number], sampling, uv, perPixel, coarse);
}
