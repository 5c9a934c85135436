// What a vertex shader hands to surface.glsl, whatever geometry it draws. A plain material is lit here, unless PER_PIXEL is
// defined, as it must be with FULL. It needs frame.glsl.
#include "common/light.glsl"
#include "materials/table.glsl"

// A corner of a triangle, in metres from the camera.
struct Corner {
    uint material;
    vec3 position;
    vec4 normal;  // and its openness
    vec4 tangent; // and its sign; zero for none
    vec2 uv;
    vec4 colour;  // sRGB and opacity
};

layout(location = 0) out vec2 uv;
layout(location = 1) out vec3 light; // or with PER_PIXEL, the random number and the landLight
layout(location = 2) out vec4 air;
// With FULL, the material's number. A plain one is looked up here, which a software driver does far faster than at each
// pixel: then this is its texture's number and place, or else its colour.
layout(location = 3) flat out uvec3 material;
layout(location = 4) flat out vec4 facts; // 1 if the mesh is too coarse to be sharp; its level; the dither range
#ifdef PER_PIXEL
layout(location = 5) out vec3 place;
layout(location = 6) out vec4 normalAndOpenness;
#endif
#ifdef FULL
layout(location = 7) out vec4 tangent;
layout(location = 8) out vec4 vertexColour;
#endif

invariant gl_Position;

// random is the instance's own number, from which its tint follows.
void emitCorner(Corner c, float random, vec4 hazeThere, vec2 land, vec4 meshFacts) {
    gl_Position = project(c.position);
    uv = c.uv;
    air = hazeThere;
    facts = meshFacts;
#ifdef FULL
    material = uvec3(c.material);
    tangent = c.tangent;
    vertexColour = (materials[c.material].flags & MATERIAL_VERTEX_COLOURS) != 0u ? vec4(decodeSRGBExactly(c.colour.rgb), c.colour.a) : vec4(1.0);
#else
    uint number = materials[c.material].maps[COLOUR_MAP].texture;
    material = hasMap(COLOUR_MAP) ? uvec3(number, places[number]) : floatBitsToUint(materials[c.material].colour.rgb);
#endif
#ifdef PER_PIXEL
    light = vec3(random, land);
    place = c.position;
    normalAndOpenness = c.normal;
#else
    light = tint(random) * total(illuminate(c.normal.xyz, c.normal.w, land));
#endif
}
