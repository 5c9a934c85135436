// The sky, and the same air in front of the land. Both come from the air table, so the horizon has no seam.
#include "common/slices.glsl"

layout(set = 0, binding = 5) uniform sampler2D airTable;

// A direction's place in the table's first slice, in texels. They are closest together near the horizon.
vec2 airTexel(vec3 direction) {
    float sunward = dot(direction.xz, daylight.sunAzimuth) * inversesqrt(dot(direction.xz, direction.xz) + 1e-12);
    float rise = (direction.y - daylight.skyline) / (1.0 - daylight.skyline);
    vec2 at = sqrt(clamp(vec2(0.5 - 0.5 * sunward, abs(rise)), 0.0, 1.0));
    return vec2(at.x, 0.5 + 0.5 * sign(rise) * at.y) * vec2(AIR_COLUMNS - 1, AIR_ROWS - 1) + 0.5;
}

vec4 airAt(vec2 texel, float slice) {
    return textureLod(airTable, vec2(texel.x + slice * float(AIR_COLUMNS), texel.y) / vec2(AIR_COLUMNS * AIR_SLICES, AIR_ROWS), 0.0);
}

vec3 clearSky(vec3 direction) {
    if (!DAYLIT) return mix(vec3(0.5, 0.62, 0.86), vec3(0.08, 0.19, 0.48), sqrt(max(direction.y, 0.0)));
    return airAt(airTexel(direction), float(AIR_SLICES - 1)).rgb;
}

// What the air does to the light from some metres away: how much of it is replaced (a), and by what (rgb, premultiplied).
vec4 hazeAlong(vec3 direction, float range) {
    const float LAST = float(AIR_SLICES - 2);
    float place = min(range / (1000.0 * hazeReach(direction.y, daylight.skyline)), 0.999) * (LAST * LAST * LAST * LAST), slice = floor(sqrt(sqrt(place)));
    vec2 ends = vec2(slice, slice + 1.0), texel = airTexel(direction);
    ends *= ends * ends * ends;
    return mix(airAt(texel, slice), airAt(texel, slice + 1.0), (place - ends.x) / (ends.y - ends.x));
}

vec4 haze(vec3 p) {
    if (!DAYLIT) return vec4(0.0);
    p = bend(p);
    float range = max(length(p), 1e-3);
    return hazeAlong(p / range, range);
}
