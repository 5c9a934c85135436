// A stand-in is a few flat triangles, a card that turns to the camera and shows an impostor, or a grove of many such cards.
#include "common/frame.glsl"
#include "common/light.glsl"
#include "proxies/grove.glsl"

layout(constant_id = 1) const int TYPE = PROXY_CARDS; // of the records
layout(constant_id = 4) const bool TRIANGLES = false; // a card is one triangle that holds its rectangle
const bool SOLID = TYPE == PROXY_SOLIDS;

// The Card, Grove and Vertex of internal/proxy. A Grove is two records. All start with their place, and have their tint in byte 15.
layout(set = 2, binding = 0) uniform usamplerBuffer records;

// The share of each view of each sheet that its model covers.
layout(set = 1, binding = 1) uniform Fills { vec4 fills[MAX_IMPOSTORS]; };

// The instance is one proxy: the stand-ins for a square of cells.
layout(location = 0) in vec4 origin; // from the camera; and the metres that a record's x and z count in
layout(location = 1) in vec2 dither;
layout(location = 2) in vec3 detail; // the distances within which its cards, and its solids, are not sharp; its level

layout(location = 0) out vec2 within;       // a card, from 0 to 1; or a grove, in slots
layout(location = 1) flat out vec4 air;
layout(location = 2) flat out vec4 surface; // a solid's light, or the way to the sun in a card's frame; then the tint, or a grove's seed
layout(location = 3) flat out vec4 sheet;   // its layer, and 1/4 for a plant; the elevation, in views; the mip; 1 + the level, negative unless it is sharp
layout(location = 4) flat out vec4 landAndDither; // a card's landLight, or a solid's sunShare; the dither range
layout(location = 5) flat out vec4 grove;   // a Grove, the view that a card shows, or a wall as windows.glsl takes it
layout(location = 6) out vec3 inBlock;      // of a solid, in metres

// The top bit of a card's radius says that it leans, and that of its height that it is a plant.
const uint FLAG = 1u << 15;

vec3 fromOctahedral(vec2 p) {
    float y = 1.0 - abs(p.x) - abs(p.y);
    if (y < 0.0) p = (1.0 - abs(p.yx)) * mix(vec2(-1.0), vec2(1.0), greaterThanEqual(p, vec2(0.0)));
    return normalize(vec3(p.x, y, p.y));
}

// How one plant is seen.
struct Card {
    vec3 right, up, back;
    vec2 extent; // metres from its middle
    float sine;  // of the elevation
    float range;
    float area, crown; // of its outline from here, and from above
};

// The elevations from which a sheet's views were drawn.
const vec4 VIEW_SINES = vec4(0.0, 0.5, 0.866, 1.0), VIEW_COSINES = VIEW_SINES.wzyx;

// Returns the area of a plant's outline, given that in each view. Between two views it is that of an ellipsoid.
float outlineArea(vec4 areas, float sine) {
    vec3 beyond = clamp((sine * sine - vec3(0.0, 0.25, 0.75)) * vec3(4.0, 2.0, 4.0), 0.0, 1.0);
    areas *= areas;
    return sqrt(areas.x + dot(beyond, areas.yzw - areas.xyz) + 1e-12);
}

// Returns the way from a grove's middle to a corner of its quad, which lies along the ground, and sets `within` and `grove`.
vec3 groveCorner(uvec4 record, Card c, float fill, vec2 corner) {
    float plants = uintBitsToFloat(record.x), side = uintBitsToFloat(record.y), crowding = uintBitsToFloat(record.z);
    vec2 slope = vec2(int(record.w << 16) >> 16, int(record.w) >> 16) / 4096.0;
    // Two ways along the ground. The first goes straight up the picture.
    vec3 normal = normalize(vec3(-slope.x, 1.0, -slope.y)), away = normalize(cross(normal, c.right)), across = cross(away, normal);
    vec2 seen = vec2(dot(across, c.right), dot(away, c.up)), shortened = max(abs(seen), 1e-3);

    // Slots smaller than a pixel would only sparkle.
    vec2 slot = max(2.0 * c.extent, c.range / frame.focal);
    float covered = c.area * plants;
    // Plants that keep their distance do so on the ground. The longer their outlines are on it, the less that matters.
    crowding = mix(1.0 - 1.0 / plants, crowding, min(c.crown * shortened.x * shortened.y / c.area, 1.0));
    covered *= seemingPlants(max(covered / (side * shortened.x * (side * shortened.y + c.extent.y * (1.0 - c.sine))), 1e-3), crowding);

    // While finer proxies are late, a grove is kept from smearing across the picture.
    float whole = GROVE_RADIUS * side, reach = min(whole, 0.1 * c.range);
    vec2 radii = reach * shortened / slot, play = min(2.0 * radii, 1.0), disc = whole * shortened;
    grove = vec4(radii, covered * play.x * play.y / (radians(90.0) * disc.x * disc.y), fill);
    within = corner * (radii + 0.5);
    return across * (within.x * slot.x / shortened.x) + away * (corner.y * reach * sign(seen.y)) + c.up * (0.5 * corner.y * slot.y);
}

void placeVertex() {
    int at = SOLID ? gl_VertexIndex : TYPE == PROXY_GROVES ? gl_VertexIndex >> 2 << 1 : gl_VertexIndex >> 2;
    uvec4 record = texelFetch(records, at);
    vec3 position = origin.xyz + vec3(float(record.x & 0xffffu) * origin.w, uintBitsToFloat(record.y), float(record.x >> 16) * origin.w);
    vec2 corner = vec2((gl_VertexIndex + 1) & 2, gl_VertexIndex & 2) - 1.0;
    if (TRIANGLES && TYPE == PROXY_CARDS) corner = corner.y > 0.0 ? vec2(0.0, 3.0) : vec2(2.0 * corner.x, -1.0);
    vec4 albedoAndTint = unpackUnorm4x8(record.w);
    float range = max(length(position), 0.01);
    air = haze(position);
    vec2 land = landLight(position);
    within = corner * vec2(0.5, -0.5) + 0.5;
    sheet = grove = vec4(0.0);
    bool sharp = range >= (SOLID ? detail.y : detail.x);
    surface.w = albedoAndTint.a;

    if (SOLID) {
        vec4 normal = unpackSnorm4x8(record.z);
        vec3 albedo = decodeSRGB(albedoAndTint.rgb);
        Light lit = illuminate(normal.xyz, abs(normal.w), land);
        surface.rgb = albedo * tint(surface.w) * total(lit);
        land.x = sunShare(lit);
        inBlock = vec3(float(record.x & 0xffffu) * origin.w, uintBitsToFloat(record.y), float(record.x >> 16) * origin.w);
        if (normal.w < 0.0) grove = vec4(-normal.z, normal.x, 1.0 + float(record.z >> 24 & 1u), exp2(max(detail.z - 1.0, 0.0))); // see assets.WithWindows
    } else {
        vec3 back = -position / range;
        vec3 axis = TYPE == PROXY_CARDS && (record.z & FLAG) != 0u ? fromOctahedral(unpackSnorm4x8(record.z).zw) : vec3(0.0, 1.0, 0.0);
        vec3 right = normalize(cross(axis, back) + 1e-5 * frame.right), up = cross(back, right);
        float radius = float(record.z & FLAG - 1u) / 16.0, halfHeight = float(record.w & FLAG - 1u) / 16.0, sine = dot(back, axis);
        uint layer = record.w >> 16 & 255u;
        vec4 fill = fills[layer], areas = 4.0 * radius * (radius * VIEW_SINES + halfHeight * VIEW_COSINES) * fill;
        Card c = Card(right, up, back, vec2(radius, radius * abs(sine) + halfHeight * dot(up, axis)), sine, range, outlineArea(areas, sine), areas.w);
        float view = asin(clamp(sine, 0.0, 1.0)) / radians(90.0) * float(IMPOSTOR_VIEWS - 1), front = 0.5 * radius;
        // Between two views, each card changes from one to the other at an angle of its own, so a wood changes gradually.
        float shown = TYPE == PROXY_GROVES ? view : min(floor(view + fract(surface.w * 59.0)), float(IMPOSTOR_VIEWS - 1));
        float shownFill = max(dot(fill, max(1.0 - abs(vec4(0.0, 1.0, 2.0, 3.0) - shown), 0.0)), 1e-3);
        if (TYPE == PROXY_GROVES) {
            uvec4 more = texelFetch(records, at + 1);
            position += groveCorner(more, c, shownFill, corner);
            front += 0.35 * uintBitsToFloat(more.y) * clamp(4.0 * sine - 0.25, 0.0, 1.0); // from low down it would come through ridges
            surface.w = float(hashOfSlot(ivec2(record.xy), record.w >> 24) >> 8);
        } else {
            // A view is stretched to the outline from here, which would change its area.
            vec2 extent = c.extent * min(sqrt(c.area / (4.0 * c.extent.x * c.extent.y * shownFill)), 1.25);
            position += right * (corner.x * extent.x) + up * (corner.y * extent.y);
            grove.x = shown;
        }
        // Moved to the front of what it stands for, along the line of sight, so that the ground does not cut it.
        position *= max(1.0 - front / range, 0.5);

        surface.xyz = vec3(dot(SUN, right), dot(SUN, up), dot(SUN, back));
        float pixels = 2.0 * max(c.extent.x, c.extent.y) * frame.focal / range;
        float mip = clamp(round(log2(float(IMPOSTOR_SIDE) / pixels)), 0.0, float(IMPOSTOR_MIPS - 1));
        sheet.xyz = vec3(float(layer) + ((record.w & FLAG) != 0u ? 0.25 : 0.0), view, mip);
        sharp = sharp && 2.0 * max(radius, halfHeight) * frame.focal <= float(SHARP_PIXELS * IMPOSTOR_SIDE) * range;
    }
    sheet.w = sharp ? 1.0 + detail.z : -1.0 - detail.z;
    landAndDither = vec4(land, dither);
    gl_Position = project(position);
}
