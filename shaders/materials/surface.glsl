// The surface that objects' fragment shaders shade. Both ways to do that give a Surface with the same first fields,
// objectSurface, which writes the feedback texel or discards the pixel, and shadeSurface.
#include "common/frame.glsl"
#include "common/light.glsl"
#include "common/feedback.glsl"
#include "common/foliage.glsl"
#include "common/shadow.glsl"
#include "materials/inputs.glsl"

layout(location = 0) out vec4 colour;
layout(location = 1) out uvec4 feedback;

// The feedback texel of a blended surface's pixel belongs to what lies behind, so such a surface lists its requests itself.
#ifdef LISTS_REQUESTS
#define REQUESTS_SET 3
#include "materials/requests.glsl"
layout(early_fragment_tests) in;
#endif

// Reports whether a fade or a hole leaves the fragment out. After the prepass only one that shares its very depth with another can be.
// Its pipeline writes no depth, so the test costs it nothing, and is lenient so that rounding cannot undo the prepass's choice.
bool dropped(float opacity, float cutoff) {
    return (DISCARDS || PLANT || MASKED) && (!showsAt(facts.zw) || MASKED && opacity < (DISCARDS ? cutoff : 0.8 * cutoff));
}

// Tells which texture or texture page the pixel shows or waits for, and returns whether it is sharp.
bool report(uint number, Texel t, uint request) {
    bool sharp = t.sharp && facts.x == 0.0;
    int mip = (KIND & KIND_MAPS) == 0 ? FEEDBACK_NO_TEXTURE : min(int(t.ideal), FEEDBACK_NO_TEXTURE - 1);
    feedback = uvec4(number & 255u, number >> 8 & 255u, FEEDBACK_OBJECT + mip, sharpness(sharp));
    if (PAGED && request != NO_REQUEST) {
        feedback.xyz = uvec3(request & 255u, request >> 8 & 255u, FEEDBACK_TEXTURE_PAGE + (request >> 16));
#ifdef LISTS_REQUESTS
        listRequest(request);
#endif
    }
    return sharp;
}

#ifdef PER_PIXEL
// The shares of the sun and the sky that reach the pixel. Leaves pass some of the sun on to each other, so their shadows begin
// further in and are never complete.
vec2 lightHere(vec3 normal, float leaf) {
    return light.yz * vec2(mix(nearShadow(place, mix(normal, SUN, leaf)), 1.0, 0.2 * leaf * normalAndOpenness.w), 1.0);
}

Shaded shadePlantHere(vec3 albedo, vec3 normal, float leaf, vec2 land) {
    return shadePlant(PlantPoint(albedo, normal, normalAndOpenness.w, light.x, leaf), SUN, vec3(0.0, 1.0, 0.0), dot(normalize(place), SUN), land);
}
#endif

#ifdef FULL
#include "materials/full.glsl"
#else
#include "materials/plain.glsl"
#endif
